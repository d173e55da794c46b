//! A request that could not be carried out. It is never a verdict on a contract.

use serde::{Deserialize, Serialize};

/// The body of every error response, and the last event of a failed stream.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[error("{message}")]
pub struct Failure {
    pub kind: FailureKind,
    /// A full sentence that names the cause and, where there is one, the way out.
    pub message: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
pub enum FailureKind {
    /// The request is malformed, not allowed or past a limit.
    Refused,
    /// The prompt does not fit the model's context; a shorter one may.
    PromptTooLong,
    /// The model server failed or could not be reached.
    Model,
    /// solc or Slither could not be installed or started.
    Tool,
    /// The page could not reach its own server.
    Network,
    /// A person stopped it.
    Stopped,
    /// The access code or the teacher's key is missing or wrong.
    Locked,
    /// A queue is full or requests came too fast. The same request may be sent again shortly.
    Busy,
}

impl Failure {
    pub fn new(kind: FailureKind, message: impl Into<String>) -> Self {
        Self { kind, message: message.into() }
    }
}
