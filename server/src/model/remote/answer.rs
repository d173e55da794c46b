//! Reads one response of a chat completion into a draft.

use std::time::Duration;

use futures::{Stream, StreamExt};
use serde_json::Value;
use shared::wire::{Failure, FailureKind, Message, Usage};
use tokio::time::{Instant, timeout_at};
use tokio_util::codec::LinesCodecError;

use super::events::{Event, Events};
use super::fault::{Complaint, Fault};
use crate::model::draft::Draft;

/// How long a finished reply waits for its usage figures.
const USAGE_TIMEOUT: Duration = Duration::from_secs(3);
/// No context is smaller, so a lower count is a server that does not really count.
const SMALLEST_CONTEXT: u64 = 250;

#[derive(Default)]
pub struct Ending {
    reason: Option<String>,
    pub usage: Option<Usage>,
    is_ollama: bool,
}

pub async fn read(
    mut lines: impl Stream<Item = Result<String, LinesCodecError>> + Unpin,
    idle_timeout: Duration,
    draft: &mut Draft,
) -> Result<Ending, Fault> {
    let mut events = Events::default();
    let mut ending = Ending::default();
    // Only a reply's own pieces put this off: comments and empty chunks can come for ever.
    let mut deadline = Instant::now() + idle_timeout;
    loop {
        let (event, is_last) = match timeout_at(deadline, lines.next()).await {
            Ok(Some(Ok(line))) if Instant::now() < deadline => (events.push(&line), false),
            Ok(Some(Err(LinesCodecError::MaxLineLengthExceeded))) => {
                (Some(Event::Unreadable), true)
            }
            Ok(None | Some(Err(_))) => (events.flush(), true),
            _ if ending.reason.is_some() => break,
            _ => return Err(Fault::Silent),
        };
        match event {
            Some(Event::Message(chunk)) => {
                if ending.take(&chunk, draft)? {
                    let wait = if ending.reason.is_some() { USAGE_TIMEOUT } else { idle_timeout };
                    deadline = Instant::now() + wait;
                }
            }
            Some(Event::Done) => break,
            Some(Event::Unreadable) => {
                return Err(complaint("its answer is not a chat completion; check the URL"));
            }
            None => {}
        }
        if is_last {
            break;
        }
    }
    match ending.reason.as_deref() {
        Some("stop" | "length") => Ok(ending),
        Some(reason) => Err(complaint(&format!("it ended the reply with \"{reason}\""))),
        None => Err(Fault::Unfinished),
    }
}

fn complaint(words: &str) -> Fault {
    Fault::Complaint(Complaint::from_value(&words.into()))
}

impl Ending {
    /// Takes in one chunk, and says whether the reply moved on.
    fn take(&mut self, chunk: &Value, draft: &mut Draft) -> Result<bool, Fault> {
        let choice = &chunk["choices"][0];
        let has_error = |part: &&Value| !part["error"].is_null() || part["object"] == "error";
        if let Some(part) = [chunk, choice, &chunk[0]].into_iter().find(has_error) {
            return Err(Fault::Complaint(Complaint::from_value(part)));
        }
        let delta = choice.get("delta").unwrap_or(&choice["message"]);
        let field = |name: &str| delta[name].as_str().filter(|text| !text.is_empty());
        let reasoning = field("reasoning").or(field("reasoning_content"));
        // A model that declines a request with a schema says why in `refusal`.
        let content = field("content").or(field("refusal"));
        draft.push(reasoning.unwrap_or(""), content.unwrap_or("")).map_err(Fault::Final)?;

        let count = |name: &str| chunk["usage"][name].as_u64();
        if let Some(prompt_tokens) = count("prompt_tokens") {
            let reply_tokens = count("completion_tokens").unwrap_or(0);
            self.usage = Some(Usage { prompt_tokens, reply_tokens });
        }
        self.is_ollama |= chunk["system_fingerprint"] == "fp_ollama";
        let was_open = self.reason.is_none();
        if let Some(reason) = choice["finish_reason"].as_str().filter(|text| !text.is_empty()) {
            // A later "stop" does not mend a reply that was cut off.
            self.reason = self.reason.take().filter(|old| old != "stop").or(Some(reason.into()));
        }
        Ok(reasoning.or(content).is_some() || (was_open && self.reason.is_some()))
    }

    pub fn is_cut_off(&self) -> bool {
        self.reason.as_deref() == Some("length")
    }

    /// Ollama drops what does not fit its context and answers the rest. Only its count shows it.
    pub fn check_prompt_was_read(&self, messages: &[Message]) -> Result<(), Failure> {
        let read = self.usage.map_or(0, |usage| usage.prompt_tokens);
        let texts = || messages.iter().map(|message| message.content.as_str());
        // Every tokenizer spends at least a token on each word.
        let words = texts().flat_map(|text| text.split(|c: char| !c.is_alphanumeric()));
        let words = words.filter(|word| !word.is_empty()).count() as u64;
        let bytes = texts().map(str::len).sum::<usize>() as u64;
        let fills_context =
            self.is_ollama && read >= 2048 && read.is_power_of_two() && bytes > read;
        if fills_context || (SMALLEST_CONTEXT..words * 9 / 10).contains(&read) {
            let message = format!(
                "The model server read only {read} tokens of the prompt and dropped the rest. \
                 Raise its context; for Ollama, set OLLAMA_CONTEXT_LENGTH."
            );
            // The model itself may well hold the prompt: it is the server that is set too small.
            return Err(Failure::new(FailureKind::Model, message));
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use futures::channel::mpsc;
    use futures::stream;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;
    use serde_json::json;
    use shared::wire::ChatEvent;

    use super::*;
    use crate::model::transport;

    const PIECES: [&str; 10] =
        ["<think>", "</think>", "<", "</th", "\n", " ", "\"", "{a}", "合é🎉", "data: "];

    /// The reasoning and the text, first as previewed and then as final.
    async fn hear(content: &str, characters: usize, bytes: usize, line_end: &str) -> [String; 4] {
        let content: Vec<char> = content.chars().collect();
        let deltas =
            content.chunks(characters).map(|part| json!({"content": String::from_iter(part)}));
        let choices =
            deltas.map(|delta| json!({"delta": delta})).chain([json!({"finish_reason": "stop"})]);
        let events =
            choices.map(|choice| format!(": hi\ndata: {}\n\n", json!({"choices": [choice]})));
        let wire = events.collect::<String>().replace('\n', line_end).into_bytes();
        let packets: Vec<std::io::Result<_>> =
            wire.chunks(bytes).map(|it| Ok(it.to_vec())).collect();
        let response = axum::http::Response::new(reqwest::Body::wrap_stream(stream::iter(packets)));

        let (sender, events) = mpsc::unbounded();
        let mut draft = Draft::new(sender);
        let lines = transport::lines(response.into());
        assert!(read(lines, Duration::from_secs(600), &mut draft).await.is_ok());
        let reply = draft.finish("m", false, None);
        drop(draft);
        let mut heard = [String::new(), String::new(), reply.reasoning, reply.text];
        for event in events.collect::<Vec<_>>().await {
            match event {
                ChatEvent::Reasoning(text) => heard[0] += &text,
                ChatEvent::Text(text) => heard[1] += &text,
                other => panic!("{other:?}"),
            }
        }
        heard
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn chunking_does_not_change_the_result(
            start in prop::sample::select(&["", "<think>", "\n<think>"][..]),
            pieces in prop::collection::vec(prop::sample::select(&PIECES[..]), 0..12),
            characters in 1..9usize,
            bytes in 1..80usize,
            line_end in prop::sample::select(&["\n", "\r\n"][..]),
        ) {
            let content = format!("{start}{}", pieces.concat());
            let runtime = tokio::runtime::Builder::new_current_thread().enable_time().build().unwrap();
            let whole = runtime.block_on(hear(&content, usize::MAX, usize::MAX, "\n"));
            prop_assert_eq!(&runtime.block_on(hear(&content, characters, bytes, line_end)), &whole);
            if !content.contains("think>") {
                prop_assert_eq!(&whole[3], &content);
            }
        }
    }
}
