//! `POST api/chat`: one question to a model, answered by one JSON [`ChatEvent`] a line.

use serde::{Deserialize, Serialize};

use super::Failure;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct ChatRequest {
    /// An id from the status; the default model when absent.
    pub model: Option<String>,
    /// A last message from the assistant is a start that the reply continues, where the model
    /// server can do that. Elsewhere the reply starts afresh, so its reader must take either.
    pub messages: Vec<Message>,
    pub temperature: Option<f64>,
    pub top_p: Option<f64>,
    pub seed: Option<u32>,
    /// A JSON Schema for the reply, enforced where the model server can. Validate the reply anyway.
    pub schema: Option<serde_json::Value>,
    /// Lowers the server's own limit on the reply. Reasoning counts towards it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub max_tokens: Option<u32>,
    /// The reply ends before any of these, where the model server can do that.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub stop: Vec<String>,
}

impl ChatRequest {
    /// The conversation, and the start of the reply if one is given.
    pub fn turns_and_start(&self) -> (&[Message], Option<&str>) {
        match self.messages.split_last() {
            Some((last, turns)) if last.role == Role::Assistant && !turns.is_empty() => {
                (turns, Some(&last.content))
            }
            _ => (&self.messages, None),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Message {
    pub role: Role,
    pub content: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum Role {
    System,
    User,
    Assistant,
}

/// A stream ends with exactly one `Done` or `Failed`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum ChatEvent {
    /// Something other than the reply is under way: a download, a start-up, a wait to retry.
    Progress(Progress),
    Reasoning(String),
    /// A preview only: text that turns out to be reasoning is moved out of the final reply.
    Text(String),
    Done(Reply),
    Failed(Failure),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Progress {
    pub message: String,
    pub bytes: Option<ByteCount>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct ByteCount {
    pub done: u64,
    pub total: u64,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub struct Reply {
    /// The model's name.
    pub model: String,
    pub text: String,
    pub reasoning: String,
    /// The model reached its output limit, so the text is unfinished.
    pub cut_off: bool,
    pub usage: Option<Usage>,
    pub millis: u64,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub struct Usage {
    pub prompt_tokens: u64,
    pub reply_tokens: u64,
}
