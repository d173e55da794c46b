//! How a search is run, and how far it has come.

use serde::{Deserialize, Serialize};

use super::Corrections;
use crate::evm::Sequence;

pub const DEFAULT_MAX_CALLS: u64 = 30_000;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Settings {
    pub seed: u64,
    /// A call that burns much gas counts as several.
    pub max_calls: u64,
    /// End at the first violation.
    pub stop_at_first: bool,
    pub corrections: Corrections,
    /// Saved calls, which are run first and searched on from.
    pub sequences: Vec<Sequence>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            seed: 0,
            max_calls: DEFAULT_MAX_CALLS,
            stop_at_first: false,
            corrections: Corrections::default(),
            sequences: Vec::new(),
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Progress {
    pub calls: u64,
    /// It ends sooner once every transition is taken and nothing new turns up.
    pub max_calls: u64,
    pub taken: usize,
    pub transitions: usize,
    pub violations: usize,
    pub done: bool,
}

/// Reads a file of saved calls: one sequence, or a list of them.
pub fn read_sequences(text: &str) -> serde_json::Result<Vec<Sequence>> {
    let text = crate::text::normalize(text);
    if text.trim_start().starts_with('[') {
        serde_json::from_str(&text)
    } else {
        serde_json::from_str(&text).map(|only| vec![only])
    }
}
