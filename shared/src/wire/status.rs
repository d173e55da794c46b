//! `GET api/status`: what this server offers, and to whom.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub struct Status {
    pub version: String,
    /// The first is the default. A visitor is told of none.
    pub models: Vec<ModelChoice>,
    /// Sentences for the user, such as why the default model is not the one in use.
    pub notes: Vec<String>,
    /// What the code sent with this request allows.
    #[serde(default)]
    pub access: Access,
    /// The address that links should be built on, where it is better than the one asked. It ends
    /// in a slash.
    #[serde(default)]
    pub share_url: Option<String>,
    /// No other machine can reach this server, so its short links work only here.
    #[serde(default)]
    pub local_only: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum Access {
    /// A code is needed, and none or a wrong one was sent. The page and links can be read.
    Visitor,
    /// The model, the tools and the store can be used: the code was right, or none is needed.
    #[default]
    Student,
    /// The teacher's key was sent.
    Teacher,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct ModelChoice {
    /// What a chat request names to pick this model.
    pub id: String,
    pub name: String,
    /// The endpoint's name in the config file, never its address.
    pub endpoint: String,
    /// It runs on a model server that we start ourselves.
    pub local: bool,
}
