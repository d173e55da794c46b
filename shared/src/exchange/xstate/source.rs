//! Finds an XState configuration: JSON, or a plain object literal passed to `createMachine`.

use jsonc_parser::{CollectOptions, ParseOptions, parse_to_ast};
use serde_json::Value;

use crate::exchange::ImportError;
use crate::text::Span;

const CALL: &str = "createMachine(";

/// Its `states` are an object where SmartFSM has a list.
pub fn is_machine(text: &str) -> bool {
    match parse(text) {
        Ok(machine) => machine["states"].is_object() && machine.get("initialState").is_none(),
        Err(_) => looks_like_machine(text),
    }
}

/// For text that does not parse, so that the right reader explains why.
fn looks_like_machine(text: &str) -> bool {
    let after_key = |key: &'static str| {
        text.match_indices(key).filter_map(move |(at, _)| {
            let rest = text[at + key.len()..].trim_start_matches(['"', '\'']).trim_start();
            Some(rest.strip_prefix(':')?.trim_start())
        })
    };
    let opens_object = after_key("states").next().is_some_and(|value| value.starts_with('{'));
    // A model may write SmartFSM with its states keyed by name.
    let is_smart_fsm =
        after_key("initialState").next().is_some() && after_key("initial").next().is_none();
    opens_object && !is_smart_fsm
}

pub fn parse(text: &str) -> Result<Value, ImportError> {
    let call = text.find(CALL).filter(|_| !text.trim_start().starts_with('{'));
    let start = call.map_or(0, |at| at + CALL.len());
    let end = call.and(text.rfind('}')).map_or(text.len(), |at| start.max(at + 1));
    let parsed =
        parse_to_ast(&text[start..end], &CollectOptions::default(), &ParseOptions::default());
    parsed.map(|parsed| parsed.value.map_or(Value::Null, Value::from)).map_err(|error| {
        let span = Span::new(start + error.range().start, start + error.range().end);
        let message = format!("XState is read as JSON, with no code in it: {}", error.kind());
        ImportError::new(message).or_at(span)
    })
}
