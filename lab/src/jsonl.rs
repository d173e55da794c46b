//! Reads JSON a line at a time, in bounded memory.

use std::io::{BufRead, Read};
use std::iter;

use serde_json::Value;

pub const MAX_ROW_BYTES: u64 = 16 << 20;

pub fn too_large() -> String {
    format!("the row is larger than {} MiB", MAX_ROW_BYTES >> 20)
}

/// Each line that is not blank: its number, counted from 1, and its value or why it has none.
pub fn rows(input: impl BufRead) -> impl Iterator<Item = (usize, Result<Value, String>)> {
    let mut input = Some(input);
    let lines = iter::from_fn(move || {
        let line = next_line(input.as_mut()?);
        // A reader that has failed may do so for ever.
        input.take_if(|_| line.is_err());
        line.map_err(|error| error.to_string()).transpose()
    });
    (1..).zip(lines).filter_map(|(number, line)| {
        Some((number, line.and_then(|line| parse(&line)).transpose()?))
    })
}

/// No more of it than shows that it is too large.
fn next_line(input: &mut impl BufRead) -> std::io::Result<Option<Vec<u8>>> {
    let mut line = Vec::new();
    if input.take(MAX_ROW_BYTES).read_until(b'\n', &mut line)? == 0 {
        return Ok(None);
    }
    if is_cut(&line) {
        input.skip_until(b'\n')?;
    }
    Ok(Some(line))
}

fn is_cut(line: &[u8]) -> bool {
    line.len() as u64 == MAX_ROW_BYTES && !line.ends_with(b"\n")
}

fn parse(line: &[u8]) -> Result<Option<Value>, String> {
    if is_cut(line) {
        return Err(too_large());
    }
    let text = str::from_utf8(line).map_err(|_| "it is not UTF-8 text; save it as UTF-8")?;
    let text = text.trim_start_matches('\u{feff}').trim_ascii();
    let value = (!text.is_empty()).then(|| serde_json::from_str(text));
    value.transpose().map_err(|error| format!("not JSON: {error}"))
}
