//! Reads a list of parameters as people write one: with types, with names, or with both.

use crate::fsm::Parameter;
use crate::fsm::code::is_identifier;
use crate::print::text::identifier;

/// As in "the owner(s)".
const WORD_ENDINGS: [&str; 7] = ["s", "es", "ies", "n", "e", "a", "en"];

/// `None` for prose. A type or a name that is not given is empty.
pub fn parameters(text: &str) -> Option<Vec<Parameter>> {
    match text.trim() {
        "" => Some(Vec::new()),
        text if WORD_ENDINGS.contains(&text) => None,
        text => text.split(',').map(parameter).collect(),
    }
}

fn parameter(text: &str) -> Option<Parameter> {
    if let Some((name, type_name)) = text.split_once(':') {
        return parameter(&format!("{type_name} {}", name.replace(':', " ")));
    }
    let mut words: Vec<_> = text.split_whitespace().collect();
    let indexed = words.contains(&"indexed");
    let payable = if words.contains(&"payable") { " payable" } else { "" };
    words.retain(|word| !["indexed", "payable", "memory", "calldata", "storage"].contains(word));
    let (type_name, name) = match words[..] {
        [one] if is_elementary_type(one) => (one, ""),
        [one] => ("", one),
        [first, name] if is_type(first) => (first, name),
        _ => return None,
    };
    (name.is_empty() || is_identifier(name)).then(|| Parameter {
        name: name.into(),
        type_name: format!("{type_name}{payable}"),
        indexed,
        ..Parameter::default()
    })
}

fn is_type(word: &str) -> bool {
    let stem = word.split('[').next().unwrap_or(word);
    is_elementary_type(word) || (is_identifier(stem) && stem.starts_with(char::is_uppercase))
}

/// Lists of such types count.
pub fn is_elementary_type(word: &str) -> bool {
    identifier::is_elementary_type(word.split('[').next().unwrap_or(word))
}
