//! A contract and its machine, held open to be run by hand and verified.
//!
//! The requests and their answers are always here. The session that answers them needs the feature
//! `evm`; the page keeps it in a worker.

mod drawing;
mod view;

#[cfg(feature = "evm")]
mod host;

use std::collections::BTreeMap;

pub use drawing::with_moves;
#[cfg(feature = "evm")]
pub use host::Session;
use serde::{Deserialize, Serialize};
pub use view::*;

use crate::evm::Sequence;
use crate::fsm::Fsm;
use crate::project::Product;
use crate::verify::Corrections;

/// All that a result depends on. When this changes, the result is stale.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Inputs {
    pub fsm: Fsm,
    pub source: String,
    pub corrections: Corrections,
}

/// What a person has added to a draft to help verify it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Hints {
    /// Saved runs, which seed the search.
    pub sequences: Vec<Sequence>,
    pub corrections: Corrections,
}

impl Hints {
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }
}

/// Each is answered with a `Result` whose error is a sentence.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Request {
    /// Answered with a [`Description`].
    Describe,
    /// Answered with a [`Snapshot`].
    Show(Showing),
    /// Answered with a report, and meanwhile with its progress.
    Verify { seeds: Vec<Sequence> },
    /// Answered with a [`crate::project::Download`]. A project's tests come from a search.
    Make { product: Product, seeds: Vec<Sequence> },
    /// Answered with what [`crate::recover::recover`] returns. It needs no machine, and so no session.
    Recover,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Showing {
    pub sequence: Sequence,
    /// How many of its steps have been made.
    pub position: usize,
    /// By machine: the key of the item to follow, and the position at which it was picked. It is
    /// followed until a call is about another one.
    pub picked: BTreeMap<usize, (String, usize)>,
    /// The caller to offer where several would do.
    pub account: String,
}
