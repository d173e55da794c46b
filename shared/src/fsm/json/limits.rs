//! How large a machine may be.

use crate::fsm::Fsm;

pub const MAX_BYTES: usize = 4 << 20;
/// Objects and lists inside one another. A transition stands at depth 5.
pub const MAX_DEPTH: usize = 32;
/// Strings, numbers, objects and so on. Each takes far more memory than its text does.
pub const MAX_VALUES: usize = 200_000;
pub const MAX_STATES: usize = 2_000;
pub const MAX_TRANSITIONS: usize = 10_000;
/// Properties, traces and items, each. Every one costs a search of the graph.
pub const MAX_CLAIMS: usize = 200;
/// The actions of one trace.
pub const MAX_TRACE_ACTIONS: usize = 200;

/// A count that is above its limit.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("the machine has {count} {things}, and the limit is {limit}")]
pub struct TooLarge {
    pub things: &'static str,
    pub count: usize,
    pub limit: usize,
}

impl Fsm {
    pub fn within_limits(&self) -> Result<(), TooLarge> {
        let transitions = self.states.iter().map(|state| state.transitions.len()).sum();
        let longest_trace = self.traces.iter().map(|trace| trace.actions.len()).max();
        let counts = [
            ("states", self.states.len(), MAX_STATES),
            ("transitions", transitions, MAX_TRANSITIONS),
            ("items", self.items.len(), MAX_CLAIMS),
            ("properties", self.properties.len(), MAX_CLAIMS),
            ("traces", self.traces.len(), MAX_CLAIMS),
            ("actions in one trace", longest_trace.unwrap_or(0), MAX_TRACE_ACTIONS),
        ];
        match counts.into_iter().find(|(_, count, limit)| count > limit) {
            Some((things, count, limit)) => Err(TooLarge { things, count, limit }),
            None => Ok(()),
        }
    }
}
