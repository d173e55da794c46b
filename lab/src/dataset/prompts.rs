//! The questions that only the dataset asks, from the templates in `lab/prompts`.

use shared::generation::{Generation, Method, Next, Purpose, Settings, fill, recovery_request};
use shared::wire::{ChatRequest, Message, Reply, Role};

use super::label::Triple;
use super::plain::plain_text;

pub fn requirement(source: &str, settings: &Settings) -> ChatRequest {
    chat(include_str!("../../prompts/requirement.md"), &[("source", source.trim_end())], settings)
}

pub fn score(triple: &Triple, settings: &Settings) -> ChatRequest {
    let values = [
        ("requirement", &*triple.requirement),
        ("machine", &plain_text(&triple.machine)),
        ("source", triple.code.trim_end()),
    ];
    let chat = chat(include_str!("../../prompts/score.md"), &values, settings);
    ChatRequest { temperature: Some(0.0), ..chat }
}

/// The turns that follow a drafted machine in `fsm-scg`, if it fails the checks.
pub fn machine_feedback(reply: &Reply) -> Option<Vec<Message>> {
    let settings = Settings { method: Method::FsmScg, ..Settings::default() };
    let mut run = Generation::start("Not given.", None, settings).ok()?;
    let Next::Ask(draft) = run.next() else { return None };
    let asked = draft.chat.messages.len();
    run.record_reply(draft, reply.clone());
    let Next::Ask(mut next) = run.next() else { return None };
    (next.purpose == Purpose::RepairMachine).then(|| next.chat.messages.split_off(asked))
}

/// The product never asks for a function by its comment alone, so A2C has a prompt of its own.
pub fn function(comment: &str) -> Vec<Message> {
    let template = include_str!("../../prompts/function.md");
    chat(template, &[("comment", comment)], &Settings::default()).messages
}

/// With the product's system prompt and sampling.
fn chat(template: &str, values: &[(&str, &str)], settings: &Settings) -> ChatRequest {
    let mut chat = recovery_request("", &Settings { schema: false, ..settings.clone() });
    chat.messages.retain(|message| message.role == Role::System);
    chat.messages.push(Message { role: Role::User, content: fill(template.trim_end(), values) });
    chat
}
