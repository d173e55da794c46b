//! `GET api/status`: what this server offers.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Status {
    pub version: String,
    /// The first is the default.
    pub models: Vec<ModelChoice>,
    /// Sentences for the user, such as why the default model is not the one in use.
    pub notes: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ModelChoice {
    /// What a chat request names to pick this model.
    pub id: String,
    pub name: String,
    /// The endpoint's name in the config file, never its address.
    pub endpoint: String,
    /// It runs on a model server that we start ourselves.
    pub local: bool,
}
