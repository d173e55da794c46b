//! What changed between two versions of a machine, in a form that can be drawn.

use std::collections::{BTreeMap, HashMap};
use std::hash::Hash;

use super::{Element, Fsm, State, Transition, TransitionId};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Mark {
    Added,
    Removed,
    Changed,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Diff {
    /// The new version, with the removed states and transitions after its own.
    pub merged: Fsm,
    /// Elements of `merged`. One with no mark is unchanged.
    pub marks: BTreeMap<Element, Mark>,
    /// The changes that a diagram cannot show, one sentence each.
    pub sentences: Vec<String>,
}

impl Diff {
    pub fn mark(&self, element: Element) -> Option<Mark> {
        self.marks.get(&element).copied()
    }

    pub fn is_empty(&self) -> bool {
        self.marks.is_empty() && self.sentences.is_empty()
    }
}

/// Compares the designs: positions, properties and traces are not changes. Parts go by name.
pub fn diff(before: &Fsm, after: &Fsm) -> Diff {
    let mut diff = Diff { merged: after.clone(), ..Diff::default() };
    diff.merged.adopt_drawing(before);
    diff.states(before, after);
    diff.settings(before, after);
    let (b, a) = (before, after);
    diff.list("variable", &b.variables, &a.variables, |it| &it.name, Some(Element::Variable));
    diff.list("function", &b.functions, &a.functions, |it| &it.name, Some(Element::Function));
    diff.list("event", &b.events, &a.events, |it| &it.name, Some(Element::Event));
    diff.list("item", &b.items, &a.items, |it| &it.name, Some(Element::Item));
    diff.list("struct", &b.structs, &a.structs, |it| &it.name, None);
    diff.list("enum", &b.enums, &a.enums, |it| &it.name, None);
    diff.list("error", &b.errors, &a.errors, |it| &it.name, None);
    diff.list("constant", &b.constants, &a.constants, |it| &it.name, None);
    diff.list("base contract", &b.inherited_contracts, &a.inherited_contracts, |it| it, None);
    diff
}

impl Diff {
    fn states(&mut self, before: &Fsm, after: &Fsm) {
        let pairing = Pairing::new(&before.states, &after.states).by(|state| &state.name);
        for (index, new, old) in pairing.pairs() {
            let is_changed = |old: &State| old.is_final != new.is_final || old.other != new.other;
            self.note(Element::State(index), old.map(is_changed));
            self.transitions(index, old.map_or(&[], |old| &old.transitions), &new.transitions);
        }
        for old in pairing.removed() {
            let index = self.merged.states.len();
            self.merged.states.push(State { transitions: Vec::new(), ..old.clone() });
            self.marks.insert(Element::State(index), Mark::Removed);
            self.transitions(index, &old.transitions, &[]);
        }
    }

    /// A transition that leads somewhere else is a new arrow, so it is removed and added.
    fn transitions(&mut self, state: usize, before: &[Transition], after: &[Transition]) {
        let element = |index| Element::Transition(TransitionId { state, index });
        let pairing = Pairing::new(before, after)
            .by(|it| [&it.target, &it.action, &it.trigger, &it.guard, &it.condition])
            .by(|it| [&it.target, &it.action])
            .by(|it| [&it.target, &it.trigger]);
        for (index, new, old) in pairing.pairs() {
            self.note(
                element(index),
                old.map(|old| Transition { route: new.route.clone(), ..old.clone() } != *new),
            );
        }
        for old in pairing.removed() {
            let transitions = &mut self.merged.states[state].transitions;
            self.marks.insert(element(transitions.len()), Mark::Removed);
            transitions.push(old.clone());
        }
    }

    fn settings(&mut self, before: &Fsm, after: &Fsm) {
        for (what, old, new) in [
            ("contract's name", &before.contract_name, &after.contract_name),
            ("initial state", &before.initial_state, &after.initial_state),
        ] {
            if old != new {
                self.sentences.push(format!("Changes the {what} from `{old}` to `{new}`."));
            }
        }
        let changes = [
            ("the description", before.description != after.description),
            ("the constructor", before.constructor != after.constructor),
            ("keys that are not part of SmartFSM", before.other != after.other),
        ];
        let changed = changes.iter().filter(|(_, is_changed)| *is_changed);
        self.sentences.extend(changed.map(|(what, _)| format!("Changes {what}.")));
    }

    fn list<T: PartialEq>(
        &mut self,
        noun: &str,
        before: &[T],
        after: &[T],
        name: fn(&T) -> &String,
        element: Option<fn(usize) -> Element>,
    ) {
        let pairing = Pairing::new(before, after).by(name);
        for (index, new, old) in pairing.pairs().filter(|(_, new, old)| *old != Some(new)) {
            let verb = if old.is_some() { "Changes" } else { "Adds" };
            self.sentences.push(format!("{verb} the {noun} `{}`.", name(new)));
            if let Some(element) = element {
                self.note(element(index), old.map(|_| true));
            }
        }
        let removed = pairing.removed().map(|old| format!("Removes the {noun} `{}`.", name(old)));
        self.sentences.extend(removed);
    }

    /// `is_changed` is `None` for an element with no earlier version.
    fn note(&mut self, element: Element, is_changed: Option<bool>) {
        let mark = is_changed.map_or(Some(Mark::Added), |it| it.then_some(Mark::Changed));
        self.marks.extend(mark.map(|mark| (element, mark)));
    }
}

/// Which old entry each new entry continues.
struct Pairing<'a, T> {
    unpaired: Vec<Option<&'a T>>,
    pairs: Vec<(&'a T, Option<&'a T>)>,
}

impl<'a, T> Pairing<'a, T> {
    fn new(before: &'a [T], after: &'a [T]) -> Self {
        let pairs = after.iter().map(|new| (new, None)).collect();
        Self { unpaired: before.iter().map(Some).collect(), pairs }
    }

    /// Pairs those of the remaining entries that have the same key.
    fn by<K: Eq + Hash>(mut self, key: impl Fn(&'a T) -> K) -> Self {
        let mut waiting: HashMap<K, Vec<usize>> = HashMap::new();
        for (index, old) in self.unpaired.iter().enumerate().rev() {
            if let Some(old) = old {
                waiting.entry(key(old)).or_default().push(index);
            }
        }
        for (new, old) in self.pairs.iter_mut().filter(|(_, old)| old.is_none()) {
            let index = waiting.get_mut(&key(new)).and_then(Vec::pop);
            *old = index.and_then(|index| self.unpaired[index].take());
        }
        self
    }

    fn pairs(&self) -> impl Iterator<Item = (usize, &'a T, Option<&'a T>)> {
        self.pairs.iter().enumerate().map(|(index, &(new, old))| (index, new, old))
    }

    fn removed(&self) -> impl Iterator<Item = &'a T> {
        self.unpaired.iter().flatten().copied()
    }
}
