//! `GET api/queue`: where the caller's own requests stand.

use serde::{Deserialize, Serialize};

/// Each has a queue of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum Lane {
    /// Chats.
    Model,
    /// Analyses and compilations.
    Tools,
    Proofs,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub struct Place {
    pub lane: Lane,
    /// 1 is next, and 0 is running.
    pub position: usize,
    /// Until it starts, judged by recent jobs. Absent until one has finished.
    pub wait_seconds: Option<u64>,
}

impl std::fmt::Display for Place {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        let awaited = match self.lane {
            Lane::Model => "the model",
            Lane::Tools => "the compiler",
            Lane::Proofs => "the prover",
        };
        match self.position {
            0 => return write!(formatter, "It is your turn with {awaited}"),
            1 => write!(formatter, "Waiting for {awaited}: you are next")?,
            position => write!(formatter, "Waiting for {awaited}: number {position} in the queue")?,
        }
        match self.wait_seconds {
            None => Ok(()),
            Some(seconds @ ..90) => write!(formatter, ", about {} s", seconds.max(1)),
            Some(seconds) => write!(formatter, ", about {} min", seconds.saturating_add(30) / 60),
        }
    }
}
