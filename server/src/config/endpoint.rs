//! One OpenAI-compatible server that somebody else runs.

use std::time::Duration;

use anyhow::{Context, ensure};
use reqwest::Url;

use super::Key;

/// Room for a long contract after a reasoning model's thoughts, yet an end to a model that loops.
const DEFAULT_OUTPUT_TOKENS: u32 = 16_384;
/// Long, because some models think in silence and a CPU reads a prompt slowly.
const DEFAULT_IDLE_TIMEOUT: Duration = Duration::from_secs(300);

#[derive(Clone, Debug)]
pub struct Endpoint {
    pub name: String,
    pub url: Url,
    pub key: Option<Key>,
    /// The variable that holds the key, or was meant to.
    pub key_variable: Option<String>,
    /// When empty, the server is asked for its models.
    pub models: Vec<String>,
    pub max_output_tokens: u32,
    pub idle_timeout: Duration,
}

impl Endpoint {
    /// The name of the endpoint that `--llm-url` makes.
    pub const FROM_FLAG: &str = "llm-url";

    /// Errors never repeat the URL, which may hold a secret.
    pub fn new(name: &str, url: &str) -> anyhow::Result<Self> {
        let url = Url::parse(url.trim())
            .ok()
            .filter(|url| matches!(url.scheme(), "http" | "https"))
            .context("the URL must look like https://host/v1 or http://localhost:11434/v1")?;
        ensure!(
            url.username().is_empty() && url.password().is_none(),
            "the URL must not hold a user name or a password; give a key instead"
        );
        Ok(Self {
            name: name.into(),
            url,
            key: None,
            key_variable: None,
            models: Vec::new(),
            max_output_tokens: DEFAULT_OUTPUT_TOKENS,
            idle_timeout: DEFAULT_IDLE_TIMEOUT,
        })
    }

    /// A route under the base URL. Nothing is assumed about that: Gemini's has no `/v1`.
    pub fn route(&self, route: &str) -> Url {
        let base = self.url.path().trim_end_matches('/').trim_end_matches("/chat/completions");
        let mut url = self.url.clone();
        url.set_path(&format!("{base}/{route}"));
        url
    }

    pub(super) fn read_key_from(&mut self, variable: &str) -> anyhow::Result<()> {
        self.key = Key::from_variable(variable)?;
        self.key_variable = Some(variable.into());
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn routes_go_under_the_base_url_as_given() {
        for (base, expected) in [
            ("http://host", "http://host/models"),
            ("http://host/v1", "http://host/v1/models"),
            ("https://host/v1beta/openai/", "https://host/v1beta/openai/models"),
            ("https://host/v1/chat/completions", "https://host/v1/models"),
            ("https://host/ai?api-version=2", "https://host/ai/models?api-version=2"),
        ] {
            assert_eq!(Endpoint::new("e", base).unwrap().route("models").as_str(), expected);
        }
    }
}
