//! Adds, labels and reconnects transitions, and keeps the declarations in step.

use std::collections::HashSet;

use super::{Created, EditError, Kind, at, take};
use crate::fsm::{Element, Event, Fsm, Function, Occurrence, Transition, TransitionId};

impl Fsm {
    pub(super) fn transition_mut(
        &mut self,
        id: TransitionId,
    ) -> Result<&mut Transition, EditError> {
        at(&mut at(&mut self.states, id.state)?.transitions, id.index)
    }

    pub(super) fn add_transition(&mut self, from: usize, to: usize) -> Created {
        let target = at(&mut self.states, to)?.name.clone();
        let (action, trigger) = (self.fresh_name(Kind::Function), self.fresh_name(Kind::Event));
        self.declare(Kind::Function, &action);
        self.declare(Kind::Event, &trigger);
        self.attach(from, Transition { trigger, target, action, ..Transition::default() })
    }

    pub(super) fn set_source(&mut self, id: TransitionId, state: usize) -> Created {
        self.transition_mut(id)?;
        if state == id.state {
            return Ok(Some(Element::Transition(id)));
        }
        let transition = take(&mut self.states[id.state].transitions, id.index)?;
        self.attach(state, transition)
    }

    fn attach(&mut self, state: usize, transition: Transition) -> Created {
        let transitions = &mut at(&mut self.states, state)?.transitions;
        transitions.push(transition);
        Ok(Some(Element::Transition(TransitionId { state, index: transitions.len() - 1 })))
    }

    /// Sets the action, or for `Kind::Event` the trigger.
    pub(super) fn label(
        &mut self,
        id: TransitionId,
        kind: Kind,
        name: &str,
    ) -> Result<(), EditError> {
        let declared = self.names(kind).contains(&name);
        let name = if declared { name } else { name.trim() };
        if name.is_empty() {
            return Err(EditError::EmptyName);
        }
        let transition = self.transition_mut(id)?;
        let label =
            if kind == Kind::Event { &mut transition.trigger } else { &mut transition.action };
        let old = std::mem::replace(label, name.into());
        self.hand_over(kind, &old, name);
        self.declare(kind, name);
        Ok(())
    }

    pub(super) fn replace_transition(
        &mut self,
        id: TransitionId,
        new: Transition,
    ) -> Result<(), EditError> {
        let old = std::mem::replace(self.transition_mut(id)?, new.clone());
        if old.target != new.target {
            self.declare(Kind::State, &new.target);
        }
        self.hand_over(Kind::Function, &old.action, &new.action);
        self.hand_over(Kind::Event, &old.trigger, &new.trigger);
        Ok(())
    }

    /// Settles the declarations after one use of `old` has become a use of `new`.
    pub(super) fn hand_over(&mut self, kind: Kind, old: &str, new: &str) {
        if old == new {
            return;
        }
        let old_names = HashSet::from([old.into()]);
        let is_new = !new.is_empty() && !self.names(kind).contains(&new);
        match (self.left_over(kind, &old_names).first(), kind) {
            (Some(&index), Kind::Event) if is_new => self.events[index].name = new.into(),
            (Some(&index), _) if is_new => self.functions[index].name = new.into(),
            _ => self.remove_left_over(kind, &old_names),
        }
        self.declare(kind, new);
        // Properties and traces follow once the old name means nothing any more.
        let is_used = self.uses_mut(kind).iter().any(|name| *name == old);
        if !(is_used || old.is_empty() || new.is_empty() || self.names(kind).contains(&old)) {
            self.redirect(kind, old, new);
        }
    }

    /// Removes the functions or events among `names` that hold nothing and that nothing mentions.
    pub(super) fn remove_left_over(&mut self, kind: Kind, names: &HashSet<String>) {
        let mut names = names.clone();
        if kind == Kind::Function {
            for occurrence in self.properties.iter().flat_map(|it| it.occurrences()) {
                if let Occurrence::Action(name) = occurrence {
                    names.remove(name);
                }
            }
            for name in self.traces.iter().flat_map(|trace| &trace.actions) {
                names.remove(name);
            }
        }
        let doomed = self.left_over(kind, &names).into_iter().map(|it| kind.element(it)).collect();
        super::delete::remove(&mut self.functions, Element::Function, &doomed);
        super::delete::remove(&mut self.events, Element::Event, &doomed);
    }

    /// The indices of the declarations among `names` that are only a name, and are not used.
    fn left_over(&mut self, kind: Kind, names: &HashSet<String>) -> Vec<usize> {
        let mut unused: HashSet<&str> = names.iter().map(String::as_str).collect();
        for name in self.uses_mut(kind) {
            unused.remove(name.as_str());
        }
        let in_code = self.words_in_code();
        let is_bare = |index: usize, name: &str| match kind {
            Kind::Event => self.events[index] == Event { name: name.into(), ..Event::default() },
            _ => self.functions[index] == Function { name: name.into(), ..Function::default() },
        };
        let declared = self.names(kind).into_iter().enumerate();
        declared
            .filter(|&(at, name)| {
                unused.contains(name) && !in_code.contains(name) && is_bare(at, name)
            })
            .map(|(index, _)| index)
            .collect()
    }
}
