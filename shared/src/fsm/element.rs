//! Names for the parts of a machine, shared by diagnostics, the diagram and the selection.

use serde::{Deserialize, Serialize};

use super::{Fsm, Occurrence, Property, Transition};

/// A transition, by its source state's index and its index within that state.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct TransitionId {
    pub state: usize,
    pub index: usize,
}

/// Parts go by index, since a machine that is being edited may hold one name twice.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub enum Element {
    Contract,
    State(usize),
    Transition(TransitionId),
    Variable(usize),
    Function(usize),
    Event(usize),
    Item(usize),
}

impl Fsm {
    pub fn transitions(&self) -> impl Iterator<Item = (TransitionId, &Transition)> {
        self.states.iter().enumerate().flat_map(|(state, source)| {
            let with_id = move |(index, transition)| (TransitionId { state, index }, transition);
            source.transitions.iter().enumerate().map(with_id)
        })
    }

    pub fn transition(&self, id: TransitionId) -> Option<&Transition> {
        self.states.get(id.state)?.transitions.get(id.index)
    }

    /// Each state's index by name. Of two states with one name, the first wins.
    pub fn state_indices(&self) -> std::collections::HashMap<&str, usize> {
        let states = self.states.iter().enumerate().rev();
        states.map(|(index, state)| (state.name.as_str(), index)).collect()
    }
}

/// The slots of a property, borrowed in the way that the property is.
macro_rules! slots {
    ($property:expr) => {
        match $property {
            Property::NeverAfter { a, b }
            | Property::OnlyAfter { a, b }
            | Property::CanFollow { a, b }
            | Property::AlwaysFollows { a, b } => vec![a, b],
            Property::AfterOnlyAfter { a, b, c } => vec![a, b, c],
            Property::CanFinish => Vec::new(),
        }
    };
}

impl Property {
    /// A, B and C, as far as the property has them.
    pub fn occurrences(&self) -> Vec<&Occurrence> {
        slots!(self)
    }

    pub fn occurrences_mut(&mut self) -> Vec<&mut Occurrence> {
        slots!(self)
    }
}
