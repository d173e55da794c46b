//! Finds the machine in a model's reply, whether that is whole or still arriving.

use std::collections::HashSet;

use jsonc_parser::tokens::Token;
use jsonc_parser::{Scanner, ScannerOptions};

use super::read::read_what_fits;
use crate::fsm::{Fsm, State};
use crate::text::Span;

const REASONING_TAGS: [(&str, &str); 3] =
    [("<think>", "</think>"), ("<thinking>", "</thinking>"), ("<reasoning>", "</reasoning>")];
const FENCE: &str = "```";
/// An object with none of these is no machine, though it may be a piece of one.
const MACHINE_WORDS: [&str; 3] = ["contractname", "initialstate", "states"];
/// The more of these it holds too, the more it looks like a whole one.
const SECTION_WORDS: [&str; 4] = ["transitions", "variables", "functions", "events"];

/// The machine's JSON in a reply. With none there, the answer as it is, for `read` to report on.
pub fn json_in_reply(reply: &str) -> &str {
    match machine_span(reply) {
        Some(span) => &reply[span.start..span.end],
        None => reply[answer_start(reply)..].trim(),
    }
}

/// What has arrived of a machine, with no half names. While it is incomplete, a state is there as
/// soon as a transition leads to it.
pub fn read_partial(reply_so_far: &str) -> Option<Fsm> {
    let span = machine_span(reply_so_far)?;
    let (json, is_complete) = closed_off(&reply_so_far[span.start..span.end]);
    let mut fsm = read_what_fits(&json).fsm?;
    if is_complete {
        return Some(fsm);
    }
    fsm.states.retain(|state| !state.name.is_empty());
    fsm.variables.retain(|variable| !variable.name.is_empty());
    fsm.functions.retain(|function| !function.name.is_empty());
    fsm.events.retain(|event| !event.name.is_empty());
    fsm.items.retain(|item| !item.name.is_empty());
    for state in &mut fsm.states {
        state.transitions.retain(|transition| !transition.target.is_empty());
    }
    let mut known: HashSet<_> = fsm.states.iter().map(|state| &state.name).collect();
    let targets = fsm.transitions().map(|(_, transition)| &transition.target);
    let awaited: Vec<_> = targets.filter(|target| known.insert(target)).cloned().collect();
    fsm.states.extend(awaited.into_iter().map(|name| State { name, ..State::default() }));
    Some(fsm)
}

/// What has arrived of the object in a reply that looks most like a machine, in whatever form.
pub(crate) fn value_in_reply(reply_so_far: &str) -> Option<serde_json::Value> {
    let span = machine_span(reply_so_far)?;
    let (json, _) = closed_off(&reply_so_far[span.start..span.end]);
    let parsed = jsonc_parser::parse_to_ast(&json, &Default::default(), &Default::default());
    Some(parsed.ok()?.value?.into())
}

/// The JSON up to its last whole value, with its open brackets closed, and whether none was open.
fn closed_off(json: &str) -> (String, bool) {
    let mut scanner = Scanner::new(json, &ScannerOptions::default());
    let mut closers = Vec::new();
    let mut after_colon = false;
    let mut end = 0;
    while let Ok(Some(token)) = scanner.scan() {
        let is_value = after_colon || closers.last() == Some(&']');
        let is_whole = match token {
            Token::CommentLine(_) | Token::CommentBlock(_) => continue,
            Token::OpenBrace | Token::OpenBracket => {
                closers.push(if token == Token::OpenBrace { '}' } else { ']' });
                true
            }
            Token::CloseBrace | Token::CloseBracket => closers.pop().is_some(),
            Token::String(_) | Token::Boolean(_) | Token::Null => is_value,
            Token::Number(_) => is_value && scanner.token_end() < json.len(),
            Token::Comma | Token::Colon | Token::Word(_) => false,
        };
        after_colon = token == Token::Colon;
        if is_whole {
            end = scanner.token_end();
        }
    }
    (json[..end].chars().chain(closers.iter().rev().copied()).collect(), closers.is_empty())
}

/// The object that looks most like a whole machine. Of equals the last wins, as a correction does.
pub(super) fn machine_span(reply: &str) -> Option<Span> {
    let mut at = answer_start(reply);
    let objects = std::iter::from_fn(|| {
        loop {
            let start = at + reply[at..].find('{')?;
            at = skip_trivia(reply, start + 1);
            if starts_with_key(&reply[at..]) {
                at = object_end(reply, start);
                return Some(Span::new(start, at));
            }
        }
    });
    let scored = objects.filter_map(|span| {
        let text = reply[span.start..span.end].to_ascii_lowercase();
        let count = |words: &[&str]| words.iter().filter(|word| text.contains(**word)).count();
        let score = Some(count(&MACHINE_WORDS)).filter(|&score| score > 0)?;
        Some((score + count(&SECTION_WORDS), span))
    });
    scored.max().map(|(_, span)| span)
}

/// Where the reasoning ends. Some servers leave out its opening tag.
fn answer_start(reply: &str) -> usize {
    let stands_first = |at: usize| {
        let before = reply[..at].trim_end_matches([' ', '\t', '\u{feff}']);
        before.is_empty() || before.ends_with('\n')
    };
    let ends = REASONING_TAGS.iter().filter_map(|(open, close)| {
        // A line break cannot stand in a JSON string, so these tags are not the machine's text.
        let opened = reply.find(open).filter(|&at| stands_first(at));
        let closed = reply.match_indices(close).map(|(at, _)| at).find(|&at| {
            let ends_line = reply[at + close.len()..].starts_with(['\r', '\n']);
            opened.is_some() || stands_first(at) || ends_line
        });
        closed.map(|at| at + close.len()).or(opened.map(|_| reply.len()))
    });
    ends.max().unwrap_or(0)
}

fn starts_with_key(text: &str) -> bool {
    let after_word = text.trim_start_matches(|it: char| it.is_alphanumeric() || it == '_');
    text.starts_with(['"', '\'', '“']) || after_word.trim_start().starts_with(':')
}

/// Where the object at `start` ends, even if it is not valid: at its closing brace or at a fence.
fn object_end(text: &str, start: usize) -> usize {
    let bytes = text.as_bytes();
    let (mut at, mut depth) = (start, 0_usize);
    while let Some(&byte) = bytes.get(at) {
        at = match byte {
            b'"' | b'\'' => string_end(bytes, at),
            b'`' if text[at..].starts_with(FENCE) => return at,
            b'/' => skip_trivia(text, at).max(at + 1),
            _ => at + 1,
        };
        match byte {
            b'{' => depth += 1,
            b'}' if depth > 1 => depth -= 1,
            b'}' => {
                // After a brace too many the keys go on, and stopping here would hide them.
                let rest = text[at..].trim_start().strip_prefix(',');
                if !rest.is_some_and(|rest| starts_with_key(&rest[skip_trivia(rest, 0)..])) {
                    return at;
                }
            }
            _ => {}
        }
    }
    text.len()
}

fn string_end(bytes: &[u8], start: usize) -> usize {
    let mut at = start + 1;
    while let Some(&byte) = bytes.get(at) {
        at += if byte == b'\\' { 2 } else { 1 };
        if byte == bytes[start] || byte == b'\n' {
            break;
        }
    }
    at
}

/// The first byte from `at` on that is not space, a byte-order mark or a comment.
pub(super) fn skip_trivia(text: &str, at: usize) -> usize {
    let mut rest = &text[at..];
    loop {
        rest = rest.trim_start_matches(|it: char| it.is_whitespace() || it == '\u{feff}');
        match crate::fsm::code::comment_length(rest) {
            Some(length) => rest = &rest[length..],
            None => return text.len() - rest.len(),
        }
    }
}
