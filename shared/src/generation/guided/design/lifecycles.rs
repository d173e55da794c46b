//! Checks the lifecycles of a design, and draws the sound ones as states.
//!
//! A state that was made up would make honest calls revert, so a lifecycle that is ill-formed, or
//! that the requirement has no place for, is left out whole. The bodies then make its checks.

use serde_json::Value;

use super::assembly::Assembly;
use super::form::{entries, text};
use super::implied::take_item;
use super::items::{item, keep_as_struct, take_over_declarations, without_key};
use crate::examples::words;
use crate::fsm::{Function, Item, Parameter, State, Transition};
use crate::generation::guided::events::pair_with_functions;
use crate::generation::guided::spelling::{REQUIRES, condition, is_alike};
use crate::mend::survey::capitalised;

/// The state of a contract that has no phases.
const ONLY_STATE: &str = "Active";

struct Lifecycle {
    item: Option<Item>,
    initial: String,
    /// Each with the state that it leaves. A trigger is still the design's text.
    moves: Vec<(String, Transition)>,
    /// What must hold for an item to be created.
    admission: Option<String>,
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
    let is_implied = sound.is_empty() && assembly.given.is_bare_list;
    if let Some(item) = is_implied.then(|| take_item(&mut assembly.fsm)).flatten() {
        let takes_key = |it: &&Function| it.parameters.contains(&item.key);
        let users = assembly.fsm.functions.iter().filter(|it| !it.view && it.name != item.action);
        let moves =
            users.filter(takes_key).map(|it| staying(&item.initial_state, &it.name)).collect();
        sound.push(Lifecycle {
            initial: item.initial_state.clone(),
            moves,
            item: Some(item),
            admission: None,
        });
    }
    if sound.is_empty() {
        let moves = assembly.emissions.iter().map(|(action, _)| staying(ONLY_STATE, action));
        let mut moves: Vec<_> = moves.collect();
        moves.dedup();
        sound.push(Lifecycle { item: None, initial: ONLY_STATE.into(), moves, admission: None });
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

fn staying(state: &str, action: &str) -> (String, Transition) {
    (
        state.into(),
        Transition { target: state.into(), action: action.into(), ..Transition::default() },
    )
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
        let (mut item, mut admission) = (item(entry), None);
        let mut initial = moves.first().map(|(from, _)| from.clone()).unwrap_or_default();
        if let Some(item) = item.as_mut().filter(|_| !moves.is_empty() && initial.is_empty()) {
            let (_, creation) = moves.remove(0);
            admission = condition(&creation).filter(|it| it != "true");
            (item.action, item.trigger) = (creation.action, creation.trigger);
            item.initial_state.clone_from(&creation.target);
            initial = creation.target;
        }
        Self { item, initial, moves, admission }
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
        // In the order in which the design goes through them.
        reached[1..].sort_by_key(|state| {
            self.moves.iter().position(|(from, _)| from == state).unwrap_or(usize::MAX)
        });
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
            // An item has no guard, so its creator's body makes the check.
            let creator = assembly.fsm.functions.iter_mut().find(|it| it.name == item.action);
            if let Some((creator, test)) = creator.zip(self.admission) {
                creator.description =
                    format!("{} {REQUIRES}{test}`.", creator.description).trim().into();
            }
            assembly.fsm.items.push(item);
        }
    }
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
