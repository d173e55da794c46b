//! Draws lifecycles as one SmartFSM: at most one for the contract, and one for each kind of item.

use std::collections::{BTreeMap, BTreeSet};

use super::declarations::{declare, fields};
use super::follow::Path;
use super::lifecycle::{Behaviour, Lifecycle};
use super::term::SENDER;
use super::{Code, Recovered};
use crate::fsm::{Event, Fsm, Item, Parameter, State, Transition};
use crate::print::text::identifier::upper_first;
use crate::solidity::ast::Node;

const CLOCK: &str = "block.timestamp";

/// What has been drawn so far.
pub struct Drawing<'a> {
    pub code: &'a Code<'a>,
    pub fsm: Fsm,
    pub drawn: Vec<&'a Lifecycle<'a>>,
    /// By function, the states that it is restricted to without being a transition.
    pub only_in: BTreeMap<&'a str, Vec<String>>,
    pub triggers: Vec<Node<'a>>,
    notes: Vec<String>,
    /// The functions that change some state.
    movers: BTreeSet<&'a str>,
}

/// `lifecycles` start with the likeliest.
pub fn assemble<'a>(code: &'a Code<'a>, lifecycles: &'a [Lifecycle<'a>]) -> Option<Recovered> {
    let behaviours = lifecycles.iter().flat_map(|lifecycle| &lifecycle.behaviours);
    let movers = behaviours.filter(|it| it.changes()).map(Behaviour::name).collect();
    let (fsm, drawn, only_in, triggers, notes) = Default::default();
    let mut drawing = Drawing { code, fsm, drawn, only_in, triggers, notes, movers };
    if let Some(wide) = lifecycles.iter().find(|lifecycle| !lifecycle.holder.is_keyed()) {
        drawing.add_plain(wide);
    }
    for lifecycle in lifecycles.iter().filter(|lifecycle| lifecycle.holder.is_keyed()) {
        drawing.add_item(lifecycle);
    }
    if drawing.drawn.is_empty() {
        let only = lifecycles.first()?;
        drawing.add_plain(only);
        let path = only.holder.path();
        drawing.notes.push(format!("No one function creates the entries of `{path}`, so the diagram shows the life of any one."));
    }
    for lifecycle in
        lifecycles.iter().filter(|it| !drawing.drawn.iter().any(|drawn| std::ptr::eq(*drawn, *it)))
    {
        let why = match lifecycle.holder.is_keyed() {
            true => "no one function creates its entries in one state",
            false => "a contract has one machine of its own",
        };
        drawing.notes.push(format!("`{}` is not drawn: {why}.", lifecycle.holder.path()));
    }
    declare(&mut drawing);
    drawing.name_silent_moves();
    let mut seen = BTreeSet::new();
    drawing.notes.retain(|note| seen.insert(note.clone()));
    Some(Recovered { fsm: drawing.fsm, notes: drawing.notes })
}

impl<'a> Drawing<'a> {
    fn add_plain(&mut self, lifecycle: &'a Lifecycle<'a>) {
        let initial = lifecycle.starts.first().copied().unwrap_or_default();
        self.fsm.initial_state = self.add_states(lifecycle, "", initial, false);
        if lifecycle.starts.len() > 1 {
            let first = &self.fsm.initial_state;
            self.notes.push(format!(
                "It can start in several states. Only `{first}` is drawn as the first."
            ));
        }
    }

    /// An item has one creation, into one state, and is never removed.
    fn add_item(&mut self, lifecycle: &'a Lifecycle<'a>) {
        let (holder, is_absent) = (lifecycle.holder, lifecycle.zero_is_absent());
        let moves = lifecycle
            .behaviours
            .iter()
            .flat_map(|it| it.moves.iter().map(move |(from, path)| (it, *from, path)));
        let is_creation = |(behaviour, from, path): &(&Behaviour, u64, &Path)| {
            behaviour.creates || is_absent && *from == 0 && path.state > 0
        };
        let mut creations: Vec<_> = moves.clone().filter(is_creation).collect();
        // An unguarded function that could also be called on a blank entry is no way to create one.
        let is_meant = |it: &Behaviour| it.creates || it.sources().len() < holder.members.len();
        if creations.iter().any(|(behaviour, ..)| is_meant(behaviour)) {
            for (behaviour, ..) in creations.extract_if(.., |(it, ..)| !is_meant(it)) {
                let (name, path) = (behaviour.name(), holder.path());
                self.notes.push(format!(
                    "`{name}` may also succeed on an entry of `{path}` that does not exist."
                ));
            }
        }
        let is_removed =
            is_absent && moves.clone().any(|(_, from, path)| from > 0 && path.state == 0);
        let (&[(creation, _, path)], false) = (&creations[..], is_removed) else { return };

        let name = holder.record.unwrap_or(holder.enumeration).name();
        let stem = ["State", "Status"].iter().find_map(|it| name.strip_suffix(it)).unwrap_or(name);
        let name =
            if stem.is_empty() { upper_first(holder.root.name()) + "Item" } else { stem.into() };
        let initial_state = self.add_states(lifecycle, &name, path.state, is_absent);
        let (key, value) = match lifecycle.key.as_deref() {
            Some(SENDER) => ("account", SENDER),
            key => (key.unwrap_or("id"), ""),
        };
        let type_name = holder.keys[0].clone();
        let item = Item {
            name,
            key: Parameter {
                name: key.into(),
                type_name,
                value: value.into(),
                ..Parameter::default()
            },
            collection: holder.root.name().into(),
            initial_state,
            action: creation.name().into(),
            trigger: self.trigger(path),
            fields: holder
                .record
                .map(|it| fields(self.code, it, holder.leaf.id()))
                .unwrap_or_default(),
            ..Item::default()
        };
        if self.fsm.initial_state.is_empty() {
            self.fsm.initial_state.clone_from(&item.initial_state);
        }
        self.fsm.items.push(item);
    }

    /// Returns the name of the initial state. `prefix` tells a state from another machine's.
    fn add_states(
        &mut self,
        lifecycle: &'a Lifecycle<'a>,
        prefix: &str,
        initial: u64,
        skips_zero: bool,
    ) -> String {
        let members = &lifecycle.holder.members;
        let acting = || lifecycle.behaviours.iter().filter(|it| !it.creates || prefix.is_empty());
        let mut reached = BTreeSet::from([initial]);
        for _ in members {
            let moves =
                acting().flat_map(|it| &it.moves).filter(|(from, _)| reached.contains(from));
            let targets: BTreeSet<_> = moves.map(|(_, path)| path.state).collect();
            if targets.is_subset(&reached) {
                break;
            }
            reached.extend(targets);
        }
        let is_taken = |member: &str| self.fsm.states.iter().any(|state| state.name == member);
        let names: Vec<_> = members
            .iter()
            .map(|it| format!("{}{it}", if is_taken(it) { prefix } else { "" }))
            .collect();
        for unused in
            (u64::from(skips_zero)..members.len() as u64).filter(|it| !reached.contains(it))
        {
            self.notes.push(format!(
                "No call leads to `{}`, so it is not drawn.",
                members[unused as usize]
            ));
        }
        let mut transitions: BTreeMap<u64, Vec<Transition>> = BTreeMap::new();
        for behaviour in acting() {
            let sources = &behaviour.sources() & &reached;
            let is_action =
                !behaviour.function.is_read_only() && !self.movers.contains(behaviour.name());
            if behaviour.changes() || is_action && sources.len() == 1 && reached.len() > 1 {
                for (from, path) in
                    behaviour.moves.iter().filter(|(from, _)| reached.contains(from))
                {
                    let transition = self.transition(behaviour, *from, path, &names);
                    let known = transitions.entry(*from).or_default();
                    // Overloads may make the same move, each on its own terms.
                    match known.iter_mut().find(|it| {
                        (&it.action, &it.target) == (&transition.action, &transition.target)
                    }) {
                        Some(same) => {
                            *same = Transition {
                                action: transition.action,
                                target: transition.target,
                                ..Transition::default()
                            }
                        }
                        None => known.push(transition),
                    }
                }
            } else if sources.is_empty() && !behaviour.function.is_read_only() {
                self.notes.push(format!("`{}` succeeds in no state.", behaviour.name()));
            } else if sources != reached && !(skips_zero && behaviour.sources().contains(&0)) {
                let allowed = sources.iter().map(|state| names[*state as usize].clone());
                self.only_in.entry(behaviour.name()).or_default().extend(allowed);
            }
        }
        for state in reached {
            let (name, transitions) =
                (names[state as usize].clone(), transitions.remove(&state).unwrap_or_default());
            let is_final = transitions.iter().all(|transition| transition.target == name);
            self.fsm.states.push(State { name, is_final, transitions, ..State::default() });
        }
        self.notes.extend(lifecycle.notes.iter().cloned());
        self.drawn.push(lifecycle);
        names[initial as usize].clone()
    }

    /// Guards choose among an action's targets, and what was read of them may be only a part. So
    /// where there are several targets, they are given in words.
    fn transition(
        &mut self,
        behaviour: &Behaviour,
        from: u64,
        path: &Path,
        names: &[String],
    ) -> Transition {
        let (action, target) = (behaviour.name().into(), names[path.state as usize].clone());
        let mut transition =
            Transition { action, target, trigger: self.trigger(path), ..Transition::default() };
        let caller_check = behaviour.caller_check().map(|(fact, _)| fact);
        let facts = path.facts.iter().filter(|fact| Some(*fact) != caller_check);
        if behaviour.moves.iter().filter(|(source, _)| *source == from).count() > 1 {
            let said: Vec<_> =
                facts.map(|fact| fact.term.conjunct()).filter(|it| !it.contains('…')).collect();
            transition.condition =
                if said.is_empty() { "otherwise".into() } else { said.join(" and ") };
            return transition;
        }
        let mut guards = Vec::new();
        for term in facts.filter(|fact| fact.is_precondition).map(|fact| &fact.term) {
            match (term.compared_with(CLOCK, ">="), term.compared_with(CLOCK, "<")) {
                (Some(time), _) if transition.after.is_empty() => {
                    transition.after = time.to_string()
                }
                (_, Some(time)) if transition.before.is_empty() => {
                    transition.before = time.to_string()
                }
                _ => guards.push(term),
            }
        }
        transition.guard = match guards[..] {
            [only] => only.to_string(),
            _ => guards.iter().map(|term| term.conjunct()).collect::<Vec<_>>().join(" && "),
        };
        transition
    }

    /// A machine needs a trigger for each move. One that is made up must be no event of the contract,
    /// or the contract would be held to emit it.
    fn name_silent_moves(&mut self) {
        let Fsm { items, states, events, .. } = &mut self.fsm;
        let creations = items.iter_mut().map(|item| (&item.action, &mut item.trigger));
        let transitions = states.iter_mut().flat_map(|state| &mut state.transitions);
        let all = creations.chain(transitions.map(|it| (&it.action, &mut it.trigger)));
        let mut silent = BTreeSet::new();
        for (action, trigger) in all.filter(|(_, trigger)| trigger.is_empty()) {
            *trigger = upper_first(action) + "Called";
            while self
                .code
                .members("EventDefinition")
                .any(|it| it.name().eq_ignore_ascii_case(trigger))
            {
                *trigger += "Silently";
            }
            if silent.insert(format!("`{action}`")) {
                events.push(Event { name: trigger.clone(), ..Event::default() });
            }
        }
        if !silent.is_empty() {
            let actions = Vec::from_iter(silent).join(", ");
            self.notes.push(format!(
                "No event marks the moves of {actions}, so their triggers are made up."
            ));
        }
    }

    /// The contract's own first event after the move, else its last before it, else a base's.
    fn trigger(&mut self, path: &Path) -> String {
        let events = path
            .events
            .iter()
            .filter_map(|(id, is_after)| Some((self.code.program.declaration(*id)?, *is_after)));
        let is_moved = events.clone().any(|(_, is_after)| is_after);
        let ranked = events.enumerate().max_by_key(|(at, (event, is_after))| {
            (
                self.code.is_own(*event),
                *is_after,
                if *is_after || !is_moved { usize::MAX - at } else { *at },
            )
        });
        self.triggers.extend(ranked.map(|(_, (event, _))| event));
        ranked.map(|(_, (event, _))| event.name().into()).unwrap_or_default()
    }
}
