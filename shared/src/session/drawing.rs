//! Adds to a diagram the moves that only the contract makes.

use crate::diagram::pin;
use crate::fsm::{Element, Fsm, State, Transition, TransitionId};
use crate::verify::Move;

/// Stands for an item that does not exist, and for a value that is no state of the diagram.
const NO_STATE: &str = "(no state)";

/// The machine with a transition for each move, and those transitions. Nothing else is displaced.
pub fn with_moves(fsm: &Fsm, moves: &[Move]) -> (Fsm, Vec<Element>) {
    let (mut drawn, outside) = (fsm.clone(), fsm.states.len());
    pin(&mut drawn);
    let index = |state: Option<usize>| state.filter(|at| *at < outside).unwrap_or(outside);
    if moves.iter().any(|it| index(it.from) == outside || index(it.to) == outside) {
        drawn.states.push(State { name: NO_STATE.into(), ..State::default() });
    }
    let add = |made: &Move| {
        let (state, target) = (index(made.from), drawn.states[index(made.to)].name.clone());
        let transitions = &mut drawn.states[state].transitions;
        transitions.push(Transition {
            action: made.function.clone(),
            target,
            condition: "not in the diagram".into(),
            ..Transition::default()
        });
        Element::Transition(TransitionId { state, index: transitions.len() - 1 })
    };
    let added = moves.iter().map(add).collect();
    (drawn, added)
}
