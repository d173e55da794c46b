//! Checks the lifecycles of a design, and draws the sound ones as states.
//!
//! A state that was made up would make honest calls revert, so a lifecycle that is ill-formed, or
//! that the requirement has no place for, is left out whole. The bodies then make its checks.

use serde_json::Value;

use super::assembly::{Assembly, variable};
use super::form::{entries, text, texts};
use crate::examples::words;
use crate::fsm::{Function, Item, Parameter, State, Struct, Transition, Variable};
use crate::generation::given::parameters;
use crate::generation::guided::events::pair_with_functions;
use crate::generation::guided::spelling::is_alike;
use crate::mend::survey::{capitalised, singular};

/// The state of a contract that has no phases.
const ONLY_STATE: &str = "Active";

struct Lifecycle {
    item: Option<Item>,
    initial: String,
    /// Each with the state that it leaves. A trigger is still the design's text.
    moves: Vec<(String, Transition)>,
}

pub fn add(assembly: &mut Assembly, design: &Value) {
    let mut sound: Vec<Lifecycle> = Vec::new();
    for entry in entries(design, "lifecycles") {
        let mut lifecycle = Lifecycle::read(entry, &assembly.fsm.functions);
        match lifecycle.fault(assembly, &sound) {
            None => sound.push(lifecycle),
            Some(fault) => {
                let owner = lifecycle
                    .item
                    .as_ref()
                    .map_or("the contract".into(), |it| format!("`{}`", it.name));
                assembly.notes.push(format!("Left out the lifecycle of {owner}: {fault}."));
                lifecycle.item.into_iter().for_each(|item| keep_as_struct(assembly, item));
            }
        }
    }
    pair_with_functions(&assembly.fsm, assembly.given, &mut assembly.emissions);
    if sound.is_empty() {
        let moves = assembly.emissions.iter().map(|(action, _)| {
            let (target, action) = (ONLY_STATE.into(), action.clone());
            (ONLY_STATE.to_owned(), Transition { target, action, ..Transition::default() })
        });
        let mut moves: Vec<_> = moves.collect();
        moves.dedup();
        sound.push(Lifecycle { item: None, initial: ONLY_STATE.into(), moves });
    }
    sound.sort_by_key(|lifecycle| lifecycle.item.is_some());
    assembly.fsm.initial_state.clone_from(&sound[0].initial);
    sound.into_iter().for_each(|lifecycle| lifecycle.draw(assembly));
    let fsm = &mut assembly.fsm;
    for function in &mut fsm.functions {
        function
            .only_in
            .retain(|name| fsm.states.len() > 1 && fsm.states.iter().any(|it| it.name == *name));
    }
    // The prompt for a body shows its events, and only the description can hold these.
    for (action, event) in &assembly.emissions {
        let is_trigger = fsm.triggers_of(action).contains(&event.as_str());
        let function = fsm.functions.iter_mut().find(|it| it.name == *action);
        if let Some(function) = function.filter(|_| !is_trigger) {
            function.description = format!("{} Emits {event}.", function.description).trim().into();
        }
    }
}

impl Lifecycle {
    fn read(entry: &Value, functions: &[Function]) -> Self {
        let code = |entry, key| text(entry, key).replace('\'', "\"");
        let moves =
            entries(entry, "transitions").filter(|it| !text(it, "to").is_empty()).map(|it| {
                let action = text(it, "action").split('(').next().unwrap_or_default();
                let function = functions.iter().find(|function| is_alike(&function.name, action));
                let transition = Transition {
                    action: function.map_or(action, |it| &it.name).into(),
                    target: text(it, "to").into(),
                    trigger: text(it, "emits").into(),
                    guard: code(it, "guard"),
                    after: code(it, "after"),
                    before: code(it, "before"),
                    ..Transition::default()
                };
                (text(it, "from").to_owned(), transition)
            });
        let mut moves: Vec<_> = moves.collect();
        moves.dedup();
        let mut item = item(entry);
        let mut initial = moves.first().map(|(from, _)| from.clone()).unwrap_or_default();
        if let Some(item) = item.as_mut().filter(|_| !moves.is_empty() && initial.is_empty()) {
            let (_, creation) = moves.remove(0);
            (item.action, item.trigger) = (creation.action, creation.trigger);
            item.initial_state.clone_from(&creation.target);
            initial = creation.target;
        }
        Self { item, initial, moves }
    }

    fn states(&self) -> Vec<&str> {
        let mut reached = vec![self.initial.as_str()];
        let mut next = 0;
        while let Some(&state) = reached.get(next) {
            for (_, transition) in self.moves.iter().filter(|(from, _)| from == state) {
                if !reached.contains(&transition.target.as_str()) {
                    reached.push(&transition.target);
                }
            }
            next += 1;
        }
        reached
    }

    fn fault(&mut self, assembly: &Assembly, earlier: &[Self]) -> Option<String> {
        let functions = &assembly.fsm.functions;
        let function = |name: &str| functions.iter().find(|it| it.name == name && !it.view);
        let creators = self.item.iter().map(|item| &item.action);
        let mut actions = creators.chain(self.moves.iter().map(|(_, it)| &it.action));
        if self.initial.is_empty() || self.item.as_ref().is_some_and(|it| it.action.is_empty()) {
            return Some("it has no start".into());
        }
        if let Some(action) = actions.find(|action| function(action).is_none()) {
            return Some(format!("`{action}` is no function that changes anything"));
        }
        let movers: Vec<_> = self.moves.iter().filter_map(|(_, it)| function(&it.action)).collect();
        if let Some(item) = &mut self.item
            && let Some(function) = without_key(item, &movers)
        {
            return Some(format!("`{}` does not say which one it means", function.name));
        }
        let states = self.states();
        if let Some((from, _)) = self.moves.iter().find(|(from, _)| !states.contains(&&**from)) {
            return Some(format!("nothing leads to `{from}`"));
        }
        let clashes = |other: &Self| {
            other.item.as_ref().map(|it| &it.name) == self.item.as_ref().map(|it| &it.name)
                || other.states().iter().any(|state| states.contains(state))
        };
        if earlier.iter().any(clashes) {
            return Some("it overlaps another".into());
        }
        if let Some(action) = self.undecided() {
            return Some(format!("nothing chooses between the transitions of `{action}`"));
        }
        // Its own variables will do, unless the design has a place for every function and more to
        // say than that they are called in turn.
        let is_placed = |it: &Function| {
            it.view
                || !it.only_in.is_empty()
                || movers.contains(&it)
                || self.item.iter().any(|item| item.action == it.name)
        };
        let is_chain = self.moves.len() < states.len()
            && self.moves.windows(2).all(|pair| pair[0].0 != pair[1].0);
        if assembly.given.is_bare_list && (is_chain || !functions.iter().all(is_placed)) {
            return Some("the requirement lists the variables, and asks for no such order".into());
        }
        let moves_all = |((from, it), function): &(&(String, Transition), &&Function)| {
            let is_id = |it: &Parameter| words(&it.name).last().is_some_and(|word| word == "id");
            *from != it.target && it.guard.is_empty() && function.parameters.iter().any(is_id)
        };
        let (_, function) =
            self.moves.iter().zip(&movers).find(moves_all).filter(|_| self.item.is_none())?;
        Some(format!("`{}` is about one item, yet would move the whole contract", function.name))
    }

    /// An action with a transition that always comes before another from the same state.
    fn undecided(&self) -> Option<&str> {
        self.moves.iter().enumerate().find_map(|(index, (from, it))| {
            let is_free = [&it.guard, &it.after, &it.before].iter().all(|test| test.is_empty());
            let mut later = self.moves[index + 1..].iter();
            (is_free && later.any(|(state, other)| state == from && other.action == it.action))
                .then_some(&*it.action)
        })
    }

    fn draw(mut self, assembly: &mut Assembly) {
        let first = assembly.fsm.states.len();
        let states =
            self.states().into_iter().map(|name| State { name: name.into(), ..State::default() });
        assembly.fsm.states.extend(states.collect::<Vec<_>>());
        let key = self.item.as_ref().map(|item| Parameter {
            indexed: true,
            value: String::new(),
            ..item.key.clone()
        });
        for (from, mut transition) in self.moves {
            let name =
                if from == transition.target { &transition.action } else { &transition.target };
            transition.trigger =
                trigger(assembly, &transition.action, &transition.trigger, name, &key);
            let state = assembly.fsm.states[first..].iter_mut().find(|it| it.name == from);
            state.into_iter().for_each(|state| state.transitions.push(transition.clone()));
        }
        let states = &mut assembly.fsm.states[first..];
        let has_phases = states.len() > 1;
        states
            .iter_mut()
            .for_each(|state| state.is_final = has_phases && state.transitions.is_empty());
        if let Some(mut item) = self.item.take() {
            item.trigger =
                trigger(assembly, &item.action, &item.trigger, &item.initial_state, &key);
            take_over_declarations(assembly, &mut item);
            assembly.fsm.items.push(item);
        }
    }
}

fn item(entry: &Value) -> Option<Item> {
    let whole = Some(text(entry, "item")).filter(|it| !it.is_empty())?;
    let (name, key) = whole.trim_end_matches(')').split_once('(').unwrap_or((whole, ""));
    let (key, value) = key.split_once('=').unwrap_or((key, ""));
    let key = parameters(key).and_then(|mut list| list.pop()).filter(|it| !it.type_name.is_empty());
    let key = key.unwrap_or(Parameter {
        name: "id".into(),
        type_name: "uint256".into(),
        ..Parameter::default()
    });
    let fields = texts(entry, "fields").filter_map(variable).filter(|it| it.name != "state");
    let fields = fields.map(|it| Parameter {
        name: it.name,
        type_name: it.type_name,
        ..Parameter::default()
    });
    let key = Parameter { value: value.trim().into(), ..key };
    Some(Item { name: capitalised(name.trim()), key, fields: fields.collect(), ..Item::default() })
}

/// The key takes the name that the functions agree on, if it has another.
fn without_key<'a>(item: &mut Item, movers: &[&'a Function]) -> Option<&'a Function> {
    let lacks = |name: &str| {
        movers
            .iter()
            .copied()
            .find(|it| it.parameters.iter().all(|parameter| parameter.name != name))
    };
    let lacking = lacks(&item.key.name).filter(|_| item.key.value.is_empty())?;
    let is_key = |it: &&Parameter| it.type_name == item.key.type_name && lacks(&it.name).is_none();
    let Some(agreed) = lacking.parameters.first().filter(is_key) else { return Some(lacking) };
    item.key.name = agreed.name.clone();
    None
}

/// The transition's own event, or else its function's, or else a new one that is called `name`.
fn trigger(
    assembly: &mut Assembly,
    action: &str,
    own: &str,
    name: &str,
    key: &Option<Parameter>,
) -> String {
    let of_function = assembly.emissions.iter().find(|(function, _)| function == action);
    let of_function = of_function.map(|(_, event)| event.clone());
    let key = key.as_ref().map(|it| format!("{} indexed {}", it.type_name, it.name));
    let new = format!("{}({})", capitalised(name), key.unwrap_or_default());
    let event =
        assembly.declare_event(own).or(of_function).or_else(|| assembly.declare_event(&new));
    event.unwrap_or_default()
}

/// A design often declares an item's struct and mapping as well, which the printer does itself.
fn take_over_declarations(assembly: &mut Assembly, item: &mut Item) {
    let fsm = &mut assembly.fsm;
    for declared in fsm.structs.extract_if(.., |it| it.name == item.name) {
        let is_new = |field: &Parameter| {
            field.name != "state" && item.fields.iter().all(|it| it.name != field.name)
        };
        let fields: Vec<_> = declared.fields.into_iter().filter(is_new).collect();
        item.fields.extend(fields);
    }
    let holds_them = |it: &Variable| {
        let is_keyed = it.type_name.matches("=>").count() == 1 || it.type_name.ends_with("[]");
        is_keyed && is_alike(&singular(&it.name), &item.name)
    };
    if let Some(at) = fsm.variables.iter().position(holds_them) {
        item.collection = fsm.variables.remove(at).name;
    }
}

fn keep_as_struct(assembly: &mut Assembly, item: Item) {
    let fsm = &mut assembly.fsm;
    if assembly.given.is_bare_list
        || item.fields.is_empty()
        || fsm.structs.iter().any(|it| it.name == item.name)
    {
        return;
    }
    let name = format!("{}s", item.name.to_lowercase());
    let type_name = format!("mapping({} => {})", item.key.type_name, item.name);
    if !fsm.variables.iter().any(|it| is_alike(&singular(&it.name), &item.name)) {
        fsm.variables.push(Variable { name, type_name, ..Variable::default() });
    }
    fsm.structs.push(Struct { name: item.name, fields: item.fields, ..Struct::default() });
}
