//! Reads the TOML config file. No error quotes a value from it, since any may be a misplaced key.

use std::num::NonZeroU32;
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, anyhow, ensure};
use serde::Deserialize;
use shared::text::{LineIndex, normalize};

use super::{Config, Endpoint, Key};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    model: Option<String>,
    token_cap: Option<u64>,
    #[serde(default)]
    endpoint: Vec<Entry>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Entry {
    name: String,
    url: String,
    key: Option<String>,
    key_env: Option<String>,
    #[serde(default)]
    models: Vec<String>,
    max_output_tokens: Option<NonZeroU32>,
    idle_timeout_seconds: Option<NonZeroU32>,
}

/// What the file sets; the rest is left at its default.
pub fn read(path: &Path) -> anyhow::Result<Config> {
    let text = normalize(&std::fs::read_to_string(path)?);
    let file: File = toml::from_str(&text).map_err(|error| describe(&error, &text))?;
    let mut endpoints: Vec<Endpoint> = Vec::new();
    for entry in file.endpoint {
        let name = entry.name.clone();
        ensure!(endpoints.iter().all(|other| other.name != name), "two endpoints are named {name}");
        endpoints.push(entry.into_endpoint().with_context(|| format!("endpoint {name}"))?);
    }
    Ok(Config { endpoints, model: file.model, token_cap: file.token_cap, ..Config::default() })
}

fn describe(error: &toml::de::Error, text: &str) -> anyhow::Error {
    let line = LineIndex::new(text).line_column(error.span().unwrap_or_default().start).line;
    let message = error.message();
    match message.rsplit_once(", expected ").filter(|_| message.starts_with("invalid ")) {
        Some((_value, expected)) => anyhow!("line {line}: expected {expected}"),
        None => anyhow!("line {line}: {message}"),
    }
}

impl Entry {
    fn into_endpoint(self) -> anyhow::Result<Endpoint> {
        ensure!(
            !self.name.is_empty() && !self.name.contains(':') && self.name != Endpoint::FROM_FLAG,
            "a name cannot be empty, hold a colon or be {}",
            Endpoint::FROM_FLAG
        );
        ensure!(self.key.is_none() || self.key_env.is_none(), "give key or key_env, not both");
        let mut endpoint = Endpoint::new(&self.name, &self.url)?;
        endpoint.key = Key::new(&self.key.unwrap_or_default())?;
        if let Some(variable) = self.key_env {
            let is_usual = |c: char| c.is_ascii_uppercase() || c.is_ascii_digit() || c == '_';
            ensure!(
                !variable.is_empty() && variable.chars().all(is_usual),
                "key_env must name an environment variable, such as OPENAI_API_KEY; \
                 the key itself goes in key"
            );
            endpoint.read_key_from(&variable)?;
        }
        endpoint.models = self.models;
        if let Some(tokens) = self.max_output_tokens {
            endpoint.max_output_tokens = tokens.get();
        }
        if let Some(seconds) = self.idle_timeout_seconds {
            endpoint.idle_timeout = Duration::from_secs(seconds.get().into());
        }
        Ok(endpoint)
    }
}
