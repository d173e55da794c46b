//! `POST api/prove`: what solc's SMTChecker says about a contract and its machine.

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize};

use crate::evm::Sequence;
use crate::fsm::{Element, Fsm};
use crate::verify::Corrections;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct ProofRequest {
    pub source: String,
    /// A machine, as `smartfsm.schema.json` describes it.
    #[serde(deserialize_with = "as_the_editor_reads")]
    #[cfg_attr(feature = "schema", schemars(with = "serde_json::Value"))]
    pub fsm: Fsm,
    /// The same as the search was given.
    #[serde(default)]
    pub corrections: Corrections,
    /// Saves time where the search has found a violation already.
    #[serde(default)]
    pub skip_counterexample: bool,
}

fn as_the_editor_reads<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Fsm, D::Error> {
    let text = serde_json::Value::deserialize(deserializer)?.to_string();
    let imported = crate::exchange::import(&text).map_err(|error| Error::custom(error.message))?;
    Ok(imported.fsm)
}

/// It is no verdict yet: [`ProofResult::apply`] joins it with a search's report.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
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
