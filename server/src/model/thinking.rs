//! Tells a model's inline `<think>` block from its answer.

use shared::wire::ChatEvent;

const OPEN: &str = "<think>";
const CLOSE: &str = "</think>";

/// The reasoning and the answer in a whole reply.
pub fn split(content: &str) -> (String, String) {
    if let Some(rest) = content.trim_start().strip_prefix(OPEN) {
        let (reasoning, answer) = rest.split_once(CLOSE).unwrap_or((rest, ""));
        return (reasoning.trim().into(), answer.trim_start().into());
    }
    // Some chat templates end in the opening tag, so that the reply holds only the closing one.
    match content.split_once(CLOSE) {
        Some((before, after)) if !is_quoted(before, after) => {
            let (lead, reasoning) = before.split_once(OPEN).unwrap_or(("", before));
            (reasoning.trim().into(), format!("{lead}{}", after.trim_start()))
        }
        _ => (String::new(), content.into()),
    }
}

/// Whether a tag between these texts is part of a string or a block of code.
fn is_quoted(before: &str, after: &str) -> bool {
    let is_odd = |text: &str, mark: &str| text.matches(mark).count() % 2 == 1;
    let line_start = before.rsplit('\n').next().unwrap_or_default();
    let line_end = after.split('\n').next().unwrap_or_default();
    (is_odd(before, "```") && is_odd(after, "```"))
        || (is_odd(line_start, "\"") && is_odd(line_end, "\""))
}

/// Sorts content as it arrives, holding back only what may be the start of a tag.
#[derive(Default)]
pub struct Preview {
    place: Place,
    held: String,
}

#[derive(Default, PartialEq)]
enum Place {
    #[default]
    Start,
    Thinking,
    Answering,
}

impl Preview {
    pub fn push(&mut self, piece: &str, mut emit: impl FnMut(ChatEvent)) {
        self.held.push_str(piece);
        if self.place == Place::Start {
            self.held = self.held.trim_start().into();
            if let Some(rest) = self.held.strip_prefix(OPEN) {
                (self.held, self.place) = (rest.into(), Place::Thinking);
            } else if !OPEN.starts_with(&self.held) {
                self.place = Place::Answering;
            }
        }
        if self.place == Place::Thinking {
            let close = self.held.find(CLOSE);
            let partial = (1..CLOSE.len()).find(|&length| self.held.ends_with(&CLOSE[..length]));
            let end = close.unwrap_or(self.held.len() - partial.unwrap_or(0));
            if end > 0 {
                emit(ChatEvent::Reasoning(self.held.drain(..end).collect()));
            }
            if close.is_some() {
                self.held.drain(..CLOSE.len());
                self.place = Place::Answering;
            }
        }
        if self.place == Place::Answering && !self.held.is_empty() {
            emit(ChatEvent::Text(std::mem::take(&mut self.held)));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reasoning_is_moved_out_of_the_answer() {
        for (content, reasoning, answer) in [
            ("\n<think>{ a }</think>\n{}", "{ a }", "{}"),
            ("maybe {\"a\": 1}</think>\n\n{}", "maybe {\"a\": 1}", "{}"),
            ("Well. <think>hm</think> Yes.", "hm", "Well. Yes."),
            ("<think>never ends", "never ends", ""),
        ] {
            assert_eq!(split(content), (reasoning.into(), answer.into()));
        }
    }

    #[test]
    fn a_tag_that_the_answer_quotes_stays() {
        for content in ["{\"name\": \"</think>\"}", "```solidity\n// </think>\ncontract A {}\n```"]
        {
            assert_eq!(split(content), (String::new(), content.into()));
        }
    }
}
