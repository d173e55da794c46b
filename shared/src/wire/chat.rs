//! `POST api/chat`: one question to a model, answered by one JSON [`ChatEvent`] a line.

use serde::{Deserialize, Serialize};

use super::Failure;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ChatRequest {
    /// An id from the status; the default model when absent.
    pub model: Option<String>,
    pub messages: Vec<Message>,
    pub temperature: Option<f64>,
    pub top_p: Option<f64>,
    pub seed: Option<u32>,
    /// A JSON Schema for the reply, enforced where the model server can. Validate the reply anyway.
    pub schema: Option<serde_json::Value>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Message {
    pub role: Role,
    pub content: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Role {
    System,
    User,
    Assistant,
}

/// A stream ends with exactly one `Done` or `Failed`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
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
pub struct Progress {
    pub message: String,
    pub bytes: Option<ByteCount>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct ByteCount {
    pub done: u64,
    pub total: u64,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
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
#[serde(rename_all = "camelCase")]
pub struct Usage {
    pub prompt_tokens: u64,
    pub reply_tokens: u64,
}
