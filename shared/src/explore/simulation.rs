//! Steps through one machine by hand.

use super::Counterexample;
use crate::fsm::{Fsm, Machine, Trace, TransitionId};

/// A run so far. It holds indices, so it is good for the machine that it was started on.
#[derive(Clone, Debug, PartialEq)]
pub struct Simulation {
    machine: Machine,
    log: Vec<TransitionId>,
    /// The state before each step of the log, and the one after the last.
    states: Vec<usize>,
    position: usize,
}

impl Simulation {
    pub fn start(machine: Machine) -> Self {
        Self { machine, log: Vec::new(), states: vec![machine.initial], position: 0 }
    }

    /// The counterexample as a log, standing at its start, to be played with `step_forward`.
    pub fn replay(fsm: &Fsm, counterexample: &Counterexample) -> Self {
        let mut simulation = Self::along(fsm, counterexample.machine, &counterexample.steps);
        simulation.jump_to(0);
        simulation
    }

    /// Fires `steps` in turn, as far as they are possible.
    pub fn along(fsm: &Fsm, machine: Machine, steps: &[TransitionId]) -> Self {
        let mut simulation = Self::start(machine);
        for &step in steps {
            if !simulation.fire(fsm, step) {
                break;
            }
        }
        simulation
    }

    pub fn machine(&self) -> Machine {
        self.machine
    }

    /// The index of the current state.
    pub fn state(&self) -> usize {
        self.states[self.position]
    }

    /// Every step, including those that were stepped back over.
    pub fn log(&self) -> &[TransitionId] {
        &self.log
    }

    /// How many steps of the log have been taken.
    pub fn position(&self) -> usize {
        self.position
    }

    /// The steps taken so far, as a trace to accept. An item's run starts with its creation.
    pub fn trace(&self, fsm: &Fsm) -> Trace {
        let creation = self.machine.item.and_then(|item| fsm.items.get(item)).map(|it| &it.action);
        let steps = self.log[..self.position].iter().filter_map(|&id| fsm.transition(id));
        let actions = creation.into_iter().chain(steps.map(|it| &it.action)).cloned().collect();
        Trace { actions, accept: true }
    }

    pub fn last_step(&self) -> Option<TransitionId> {
        self.log[..self.position].last().copied()
    }

    /// The transitions out of the current state that lead somewhere.
    pub fn enabled(&self, fsm: &Fsm) -> Vec<TransitionId> {
        let (state, indices) = (self.state(), fsm.state_indices());
        let transitions = fsm.states.get(state).into_iter().flat_map(|it| &it.transitions);
        let leading_on =
            transitions.enumerate().filter(|(_, it)| indices.contains_key(&*it.target));
        leading_on.map(|(index, _)| TransitionId { state, index }).collect()
    }

    /// Takes a transition if it is enabled, and forgets any steps that were stepped back over.
    pub fn fire(&mut self, fsm: &Fsm, id: TransitionId) -> bool {
        let transition = fsm.transition(id).filter(|_| id.state == self.state());
        let target =
            transition.and_then(|it| fsm.states.iter().position(|to| to.name == it.target));
        let Some(target) = target else { return false };
        self.log.truncate(self.position);
        self.log.push(id);
        self.position += 1;
        self.states.truncate(self.position);
        self.states.push(target);
        true
    }

    /// Goes to the moment after `position` steps of the log, or to its end.
    pub fn jump_to(&mut self, position: usize) {
        self.position = position.min(self.log.len());
    }

    pub fn step_back(&mut self) {
        self.jump_to(self.position.saturating_sub(1));
    }

    pub fn step_forward(&mut self) {
        self.jump_to(self.position + 1);
    }

    pub fn reset(&mut self) {
        *self = Self::start(self.machine);
    }
}
