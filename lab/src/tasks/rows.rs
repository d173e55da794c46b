//! Reads JSON objects that follow one another, a line each or not, or that fill an array.

use std::path::Path;

use anyhow::{anyhow, ensure};
use serde::de::{DeserializeOwned, Error};
use serde::{Deserialize, Deserializer};
use serde_json::Value;
use serde_json::value::RawValue;
use server::cli::input::read_text_up_to;

/// Room for all the samples behind one of the paper's tables.
pub const MAX_FILE_BYTES: u64 = 512 << 20;

pub struct Row<T> {
    /// Where it starts, counted from 1.
    pub line: usize,
    pub fields: T,
}

/// The same task, whether a file spells it `7`, `7.0` or `"7"`.
pub struct Id(pub String);

impl<'de> Deserialize<'de> for Id {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match Value::deserialize(deserializer)? {
            Value::String(id) if !id.trim().is_empty() => Ok(Self(id.trim().into())),
            Value::Number(id) => Ok(Self(id.to_string().trim_end_matches(".0").into())),
            _ => Err(D::Error::custom("`task_id` must be a number or a name")),
        }
    }
}

pub fn read<T: DeserializeOwned>(path: &Path) -> anyhow::Result<Vec<Row<T>>> {
    let text = read_text_up_to(path, MAX_FILE_BYTES)?;
    let values: Result<Vec<&RawValue>, _> = match text.trim_start().starts_with('[') {
        true => serde_json::from_str(&text),
        false => serde_json::Deserializer::from_str(&text).into_iter().collect(),
    };
    let values = values.map_err(|error| anyhow!("it is not JSON or JSONL: {error}"))?;
    ensure!(!values.is_empty(), "it has no rows");
    let (mut line, mut counted) = (1, 0);
    let rows = values.into_iter().map(|value| {
        let start = value.get().as_ptr().addr() - text.as_ptr().addr();
        line += text[counted..start].matches('\n').count();
        counted = start;
        ensure!(value.get().starts_with('{'), "line {line}: a row must be a JSON object");
        // Through a value, so that the message has no position within the row.
        let fields = serde_json::from_str(value.get()).and_then(serde_json::from_value);
        Ok(Row { line, fields: fields.map_err(|error| anyhow!("line {line}: {error}"))? })
    });
    rows.collect()
}
