//! A secret that can be sent in a header and struck from a text, but not printed.

use std::fmt;

use anyhow::{Context, ensure};

/// A word that shares this many characters in a row with a key gives part of it away.
const TELLING_RUN: usize = 8;
const STRUCK: &str = "[key]";

#[derive(Clone)]
pub struct Key(String);

impl Key {
    /// A blank text is no key. Spaces and line ends around one come from pasting it.
    pub fn new(text: &str) -> anyhow::Result<Option<Self>> {
        let text = text.trim();
        ensure!(
            text.bytes().all(|byte| byte.is_ascii_graphic()),
            "the key holds a space or a character that is not ASCII"
        );
        Ok((!text.is_empty()).then(|| Self(text.into())))
    }

    pub fn from_variable(name: &str) -> anyhow::Result<Option<Self>> {
        let value = std::env::var_os(name).unwrap_or_default();
        Self::new(&value.to_string_lossy()).context(name.to_owned())
    }

    pub fn authorize(&self, request: reqwest::RequestBuilder) -> reqwest::RequestBuilder {
        request.bearer_auth(&self.0)
    }

    /// The text without the key. Servers echo it whole, shortened or partly masked.
    pub fn redact(&self, text: &str) -> String {
        let shares_a_run = |word: &str| {
            let mut runs = word.as_bytes().windows(TELLING_RUN);
            runs.any(|run| self.0.as_bytes().windows(TELLING_RUN).any(|own| own == run))
        };
        let text = text.replace(&self.0, STRUCK);
        let words = text.split(' ').map(|word| if shares_a_run(word) { STRUCK } else { word });
        words.collect::<Vec<_>>().join(" ")
    }
}

impl fmt::Debug for Key {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(STRUCK)
    }
}
