//! Finds the JSON messages in a response's lines.
//!
//! Stricter readers of server-sent events lose what real servers send: llama.cpp's `error:` field,
//! a last event with no blank line after it, and a plain JSON body where a stream was asked for.

use serde_json::{Value, json};

use crate::model::transport::MAX_MESSAGE_BYTES;

pub enum Event {
    Message(Value),
    Done,
    /// It is neither JSON nor an error, or it is too large.
    Unreadable,
}

#[derive(Default)]
pub struct Events {
    data: String,
    is_error: bool,
    /// The response is one JSON body, in which a blank line ends nothing.
    is_plain: bool,
    has_started: bool,
}

impl Events {
    pub fn push(&mut self, line: &str) -> Option<Event> {
        let line = line.trim_start_matches('\u{feff}');
        if !self.has_started && !line.trim().is_empty() {
            self.has_started = true;
            self.is_plain = line.trim_start().starts_with(['{', '[', '<']);
        }
        let data = match line.split_once(':') {
            _ if self.is_plain => line,
            _ if line.is_empty() => return self.flush(),
            Some(("data", data)) => data,
            Some(("error", data)) => {
                self.is_error = true;
                data
            }
            Some(("event", name)) => {
                self.is_error = name.trim() == "error";
                return None;
            }
            _ => return None,
        };
        let is_first = self.data.is_empty();
        self.data.extend([data, "\n"]);
        if self.data.len() > MAX_MESSAGE_BYTES {
            return Some(Event::Unreadable);
        }
        // An event nearly always has one line, and some servers send no blank line after it.
        if is_first && serde_json::from_str::<serde::de::IgnoredAny>(data).is_ok() {
            return self.flush();
        }
        None
    }

    pub fn flush(&mut self) -> Option<Event> {
        let is_error = std::mem::take(&mut self.is_error);
        let data = std::mem::take(&mut self.data);
        Some(match (data.trim(), serde_json::from_str::<Value>(data.trim())) {
            ("", _) => return None,
            ("[DONE]", _) => Event::Done,
            (_, Ok(value)) if is_error && value.get("error").is_none() => {
                Event::Message(json!({"error": value}))
            }
            (_, Ok(value)) => Event::Message(value),
            (text, Err(_)) if is_error => Event::Message(json!({"error": text})),
            (_, Err(error)) if error.is_eof() => Event::Done,
            (_, Err(_)) => Event::Unreadable,
        })
    }
}
