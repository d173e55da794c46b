//! `api/teacher`: what the teacher sees and sets.

use serde::{Deserialize, Serialize};

use super::Place;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub struct Overview {
    /// Absent where none is needed.
    pub access_code: Option<String>,
    /// The link that lets a student in, with the code in it.
    pub join_url: Option<String>,
    /// Lane by lane: those that run, then those that wait, in their order.
    pub jobs: Vec<Job>,
    pub tokens: Tokens,
    pub store: StoreUse,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Job {
    pub id: u64,
    /// The name that the student gave, or else a short tag that stays the same for their browser.
    pub student: String,
    /// The network address that it came from.
    pub address: String,
    pub place: Place,
    /// How long it has run, or else waited.
    pub seconds: u64,
}

/// Prompts and replies together, since the count was last reset. It survives a restart.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Tokens {
    pub spent: u64,
    /// Once this many are spent, chats are refused.
    pub cap: Option<u64>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(extend("required" = ["cap"])))]
#[serde(deny_unknown_fields)]
pub struct TokenSettings {
    /// `null` lifts the cap. It must be given, so that it is never lifted by oversight.
    #[serde(deserialize_with = "Option::deserialize")]
    pub cap: Option<u64>,
    /// Count from zero again.
    #[serde(default)]
    pub reset: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub struct StoreUse {
    pub links: u64,
    pub bytes: u64,
    pub max_bytes: u64,
}
