//! A model's chat template. Serving and training both render with it, so their prompts agree.

use anyhow::Context;
use minijinja::{Environment, Error, ErrorKind, context};
use serde::Deserialize;
use shared::wire::{Message, Role};

#[derive(Clone, Debug, Default, Deserialize)]
pub struct ChatTemplate {
    pub text: String,
    pub start_token: String,
    pub end_token: String,
}

impl ChatTemplate {
    /// The text that the model continues with its reply.
    pub fn prompt(&self, messages: &[Message]) -> anyhow::Result<String> {
        self.render(messages, true)
    }

    /// The text of a conversation that is over.
    pub fn transcript(&self, messages: &[Message]) -> anyhow::Result<String> {
        self.render(messages, false)
    }

    fn render(&self, messages: &[Message], asks: bool) -> anyhow::Result<String> {
        match (self.apply(messages, asks), messages) {
            // Some templates refuse a system message.
            (Err(_), [system, next, rest @ ..]) if system.role == Role::System => {
                let content = format!("{}\n\n{}", system.content, next.content);
                self.apply(&[&[Message { role: next.role, content }], rest].concat(), asks)
            }
            (rendered, _) => rendered,
        }
        .context("its chat template failed")
    }

    /// Renders as the `transformers` library does.
    fn apply(&self, messages: &[Message], add_generation_prompt: bool) -> Result<String, Error> {
        let mut jinja = Environment::new();
        jinja.set_trim_blocks(true);
        jinja.set_lstrip_blocks(true);
        jinja.set_unknown_method_callback(minijinja_contrib::pycompat::unknown_method_callback);
        jinja.add_function("raise_exception", |message: String| {
            Err::<String, _>(Error::new(ErrorKind::InvalidOperation, message))
        });
        // These tags only mark what training learns from.
        let template =
            self.text.replace(" endgeneration ", " endif ").replace("% generation ", "% if true ");
        let template = template.replace("%- generation ", "%- if true ");
        let variables = context! {
            messages,
            add_generation_prompt,
            enable_thinking => false,
            bos_token => self.start_token,
            eos_token => self.end_token,
        };
        jinja.render_str(&template, variables)
    }
}
