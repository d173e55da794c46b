//! Builds JSON Schemas from the keywords that model servers turn into grammars.

use serde_json::{Map, Value, json};

pub type Field = (&'static str, Value);

pub fn object(
    required: impl IntoIterator<Item = Field>,
    optional: impl IntoIterator<Item = Field>,
) -> Value {
    let named = |(key, schema): Field| (key.to_owned(), schema);
    let mut properties: Map<_, _> = required.into_iter().map(named).collect();
    let required: Vec<_> = properties.keys().cloned().collect();
    properties.extend(optional.into_iter().map(named));
    json!({"type": "object", "properties": properties, "required": required, "additionalProperties": false})
}

pub fn list_of(entry: Value, least: usize, most: usize) -> Value {
    json!({"type": "array", "items": entry, "minItems": least, "maxItems": most})
}

pub fn tuple(entries: Vec<Value>) -> Value {
    json!({"type": "array", "minItems": entries.len(), "maxItems": entries.len(), "prefixItems": entries})
}

pub fn matching(pattern: &str) -> Value {
    json!({"type": "string", "pattern": format!("^{pattern}$")})
}

/// A pattern that matches any of these patterns.
pub fn choice(patterns: impl IntoIterator<Item = String>) -> String {
    format!("({})", patterns.into_iter().collect::<Vec<_>>().join("|"))
}

/// A pattern that matches this very text.
pub fn escaped(text: &str) -> String {
    let escape = |mark| r".^$*+?()[]{}|\".contains(mark).then_some('\\').into_iter().chain([mark]);
    text.chars().flat_map(escape).collect()
}
