//! Deletes elements, and what cannot stand without them.

use std::collections::HashSet;

use super::{EditError, Kind};
use crate::fsm::{Element, Fsm, TransitionId};

impl Fsm {
    pub fn contains(&self, element: Element) -> bool {
        match element {
            Element::Contract => true,
            Element::State(index) => index < self.states.len(),
            Element::Transition(id) => self.transition(id).is_some(),
            Element::Variable(index) => index < self.variables.len(),
            Element::Function(index) => index < self.functions.len(),
            Element::Event(index) => index < self.events.len(),
            Element::Item(index) => index < self.items.len(),
        }
    }

    pub(super) fn delete(&mut self, elements: &[Element]) -> Result<(), EditError> {
        if !elements.iter().all(|&element| self.contains(element)) {
            return Err(EditError::Missing);
        }
        let mut doomed: HashSet<Element> = elements.iter().copied().collect();
        let [states, functions, events] =
            [Kind::State, Kind::Function, Kind::Event].map(|kind| self.vanishing(kind, &doomed));
        self.move_starts_off(&states);
        let (mut actions, mut triggers) = (HashSet::new(), HashSet::new());
        for (id, transition) in self.transitions() {
            if states.contains(&transition.target) || doomed.contains(&Element::State(id.state)) {
                doomed.insert(Element::Transition(id));
            }
            if doomed.contains(&Element::Transition(id)) {
                actions.insert(transition.action.clone());
                triggers.insert(transition.trigger.clone());
            }
        }
        for (state, source) in self.states.iter_mut().enumerate() {
            let element = |index| Element::Transition(TransitionId { state, index });
            remove(&mut source.transitions, element, &doomed);
        }
        remove(&mut self.states, Element::State, &doomed);
        remove(&mut self.variables, Element::Variable, &doomed);
        remove(&mut self.functions, Element::Function, &doomed);
        remove(&mut self.events, Element::Event, &doomed);
        remove(&mut self.items, Element::Item, &doomed);

        self.forget_states(&states);
        for (kind, gone, freed) in
            [(Kind::Function, functions, actions), (Kind::Event, events, triggers)]
        {
            let uses = self.uses_mut(kind).into_iter();
            uses.filter(|name| gone.contains(*name)).for_each(String::clear);
            self.remove_left_over(kind, &freed);
        }
        Ok(())
    }

    /// The names that no declaration will have any more.
    fn vanishing(&self, kind: Kind, doomed: &HashSet<Element>) -> HashSet<String> {
        let names = self.names(kind);
        let mut vanishing: HashSet<_> = names.iter().copied().collect();
        for (index, name) in names.iter().enumerate() {
            if !doomed.contains(&kind.element(index)) {
                vanishing.remove(name);
            }
        }
        vanishing.into_iter().map(String::from).collect()
    }

    /// A machine that loses its initial state starts in the next one, if there is one.
    fn move_starts_off(&mut self, gone: &HashSet<String>) {
        let starts = self.items.iter_mut().map(|item| &mut item.initial_state);
        for start in starts.chain([&mut self.initial_state]).filter(|it| gone.contains(*it)) {
            let state = self.states.iter().find(|state| state.name == *start);
            let mut onward = state.into_iter().flat_map(|state| &state.transitions);
            if let Some(next) = onward.find(|transition| !gone.contains(&transition.target)) {
                start.clone_from(&next.target);
            }
        }
    }

    fn forget_states(&mut self, gone: &HashSet<String>) {
        for function in &mut self.functions {
            // An empty list would open the function to every state, so the last names stay, for
            // the checks to report.
            if !function.only_in.iter().all(|name| gone.contains(name)) {
                function.only_in.retain(|name| !gone.contains(name));
            }
        }
        for item in self.items.iter_mut().filter(|item| gone.contains(&item.initial_state)) {
            item.initial_state.clear();
        }
        if gone.contains(&self.initial_state) {
            let first_item = self.items.first().map(|item| &item.initial_state);
            let first = first_item.or(self.states.first().map(|state| &state.name));
            self.initial_state = first.cloned().unwrap_or_default();
        }
    }
}

pub(super) fn remove<T>(
    list: &mut Vec<T>,
    element: impl Fn(usize) -> Element,
    doomed: &HashSet<Element>,
) {
    let mut indices = 0..;
    list.retain(|_| indices.next().is_some_and(|index| !doomed.contains(&element(index))));
}
