//! `POST api/prove`: what solc's SMTChecker says about a contract and its machine.

use serde::{Deserialize, Serialize};

use crate::evm::Sequence;
use crate::fsm::{Element, Fsm};
use crate::verify::Corrections;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct ProofRequest {
    pub source: String,
    pub fsm: Fsm,
    /// The same as the search was given.
    #[serde(default)]
    pub corrections: Corrections,
    /// Saves time where the search has found a violation already.
    #[serde(default)]
    pub skip_counterexample: bool,
}

/// It is no verdict yet: [`ProofResult::apply`] joins it with a search's report.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct ProofResult {
    /// The transitions and creations whose every assertion the checker called safe.
    pub safe: Vec<Element>,
    /// How many assertions it called safe.
    pub assertions: usize,
    /// A sentence on each thing that is not proved. There is none when all is.
    pub unknown: Vec<String>,
    /// Calls that may break the machine. Only a run on the EVM makes them a violation.
    pub counterexample: Option<Sequence>,
    pub millis: u64,
}
