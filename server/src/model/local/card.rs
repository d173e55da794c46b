//! How to prompt a prepared model, in the model's own terms.
//!
//! Ollama would guess a template of its own from a short list, so we render the model's instead.

use anyhow::Context;
use serde::{Deserialize, Serialize};
use shared::wire::Message;

use crate::model::ChatTemplate;

/// Below this many parameters a model loops easily, and gets the smaller limits.
const SMALL_MODEL: u64 = 3_000_000_000;
const SMALL_CONTEXT: u64 = 8192;
const LARGE_CONTEXT: u64 = 16_384;

/// As `describe_gguf.py` prints it.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Card {
    pub template: Option<String>,
    vocabulary: Option<String>,
    pub pre_tokenizer: Option<String>,
    start_token: Option<String>,
    adds_start_token: Option<bool>,
    pub stop_tokens: Vec<String>,
    context: Option<u64>,
    parameters: u64,
}

impl Card {
    pub fn context_tokens(&self) -> u64 {
        let wanted = if self.parameters < SMALL_MODEL { SMALL_CONTEXT } else { LARGE_CONTEXT };
        wanted.min(self.context.unwrap_or(wanted))
    }

    pub fn output_tokens(&self) -> u64 {
        (self.context_tokens() / 4).max(self.context_tokens().min(4096) / 2)
    }

    /// The same weights answer differently under other limits.
    pub fn identity_key(&self, weights: &str) -> String {
        format!("{weights} {} {}", self.context_tokens(), self.output_tokens())
    }

    /// It has a byte-level vocabulary, yet does not say how text is split before the merges.
    pub fn lacks_pre_tokenizer(&self) -> bool {
        self.vocabulary.as_deref() == Some("gpt2")
            && matches!(self.pre_tokenizer.as_deref(), None | Some("default"))
    }

    pub fn prompt(&self, messages: &[Message]) -> anyhow::Result<String> {
        let template = ChatTemplate {
            text: self.template.clone().context("it has no chat template")?,
            start_token: self.start_token.clone().unwrap_or_default(),
            end_token: self.stop_tokens.first().cloned().unwrap_or_default(),
        };
        let prompt = template.prompt(messages)?;
        // llama.cpp's defaults, for a file that does not say.
        let usually_adds = self.vocabulary.as_deref() == Some("llama")
            || matches!(self.pre_tokenizer.as_deref(), Some("llama-bpe" | "tekken"));
        let added =
            self.start_token.as_ref().filter(|_| self.adds_start_token.unwrap_or(usually_adds));
        Ok(added.and_then(|token| prompt.strip_prefix(token)).unwrap_or(&prompt).into())
    }
}

#[cfg(test)]
mod tests {
    use shared::wire::Role;

    use super::*;

    fn prompt(template: &str, adds_start_token: bool) -> String {
        let card = Card {
            template: Some(template.into()),
            start_token: Some("<s>".into()),
            adds_start_token: Some(adds_start_token),
            ..Card::default()
        };
        let messages = [(Role::System, "Be brief."), (Role::User, " a < b ")];
        card.prompt(&messages.map(|(role, text)| Message { role, content: text.into() })).unwrap()
    }

    #[test]
    fn the_start_token_is_sent_once() {
        let template = "{{ bos_token }}{{ messages[-1].content.strip() }}";
        assert_eq!(prompt(template, true), "a < b");
        assert_eq!(prompt(template, false), "<s>a < b");
    }

    #[test]
    fn a_refused_system_message_joins_the_first_question() {
        let template = "{% if messages[0].role == 'system' %}{{ raise_exception('no') }}{% endif %}\
                        {% generation %}{{ messages[0].content }}{% endgeneration %}";
        assert_eq!(prompt(template, true), "Be brief.\n\n a < b ");
    }

    #[test]
    fn the_limits_are_part_of_a_models_identity() {
        let card = Card { context: Some(2048), ..Card::default() };
        assert_eq!(card.identity_key("weights"), "weights 2048 1024");
    }

    #[test]
    fn limits_follow_the_model() {
        let limits = |parameters, context| {
            let card = Card { parameters, context: Some(context), ..Card::default() };
            (card.context_tokens(), card.output_tokens())
        };
        assert_eq!(limits(1_500_000_000, 32_768), (8192, 2048));
        assert_eq!(limits(7_000_000_000, 32_768), (16_384, 4096));
        assert_eq!(limits(1_100_000_000, 2048), (2048, 1024));
    }
}
