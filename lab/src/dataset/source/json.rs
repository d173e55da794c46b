//! Takes JSON values from a stream one by one: its lines, its values, or the members of its array.

use std::cell::Cell;
use std::fmt;
use std::io::{self, BufRead, Read};

use serde::Deserializer as _;
use serde::de::{Error, SeqAccess, Visitor};
use serde_json::{Deserializer, Value};

use crate::jsonl::{self, MAX_ROW_BYTES, too_large};

const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

/// Gets a row's line, or its place counted from 1, and the row or why it cannot be read.
type Take<'a> = &'a mut dyn FnMut(usize, Result<Value, String>) -> anyhow::Result<()>;

/// With `by_line`, a broken line costs only itself, unless the text is plainly not JSONL.
pub fn each_row(mut input: impl BufRead, by_line: bool, take: Take) -> anyhow::Result<()> {
    if input.fill_buf().is_ok_and(|start| start.starts_with(BYTE_ORDER_MARK)) {
        input.consume(BYTE_ORDER_MARK.len());
    }
    let start = input.fill_buf().unwrap_or_default().trim_ascii_start();
    match start {
        [0xff, 0xfe, ..] | [0xfe, 0xff, ..] => {
            take(1, Err("it is UTF-16; save it as UTF-8".into()))
        }
        [b'[', ..] => values(input, true, take),
        [b'{', b'\r' | b'\n', ..] => values(input, false, take),
        _ if by_line => jsonl::rows(input).try_for_each(|(line, row)| take(line, row)),
        _ => values(input, false, take),
    }
}

fn values(input: impl BufRead, is_array: bool, take: Take) -> anyhow::Result<()> {
    let room = Cell::new(MAX_ROW_BYTES);
    let mut parser = Deserializer::from_reader(Rationed { input, room: &room });
    let mut rows = Rows { take, room: &room, count: 0, outcome: Ok(()) };
    let parsed = match is_array {
        true => (&mut parser).deserialize_seq(&mut rows).and_then(|()| parser.end()),
        false => parser.into_iter().try_for_each(|row| rows.pass_on(row?)),
    };
    let Rows { take, count, outcome, .. } = rows;
    outcome?;
    parsed.or_else(|error| take(count + 1, Err(format!("nothing is read from here on: {error}"))))
}

struct Rows<'a, 'b> {
    take: Take<'a>,
    room: &'b Cell<u64>,
    count: usize,
    /// Of `take`, whose errors are not the input's.
    outcome: anyhow::Result<()>,
}

impl Rows<'_, '_> {
    fn pass_on<E: Error>(&mut self, row: Value) -> Result<(), E> {
        self.count += 1;
        self.room.set(MAX_ROW_BYTES);
        self.outcome = (self.take)(self.count, Ok(row));
        self.outcome.as_ref().map_err(E::custom).copied()
    }
}

impl<'de> Visitor<'de> for &mut Rows<'_, '_> {
    type Value = ();

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("an array of rows")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut array: A) -> Result<(), A::Error> {
        while let Some(row) = array.next_element()? {
            self.pass_on(row)?;
        }
        Ok(())
    }
}

/// Fails once it has given `room` bytes.
struct Rationed<'a, R> {
    input: R,
    room: &'a Cell<u64>,
}

impl<R: Read> Read for Rationed<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.input.read(buffer)?;
        let room = self.room.get().checked_sub(length as u64);
        self.room.set(room.ok_or_else(|| io::Error::other(too_large()))?);
        Ok(length)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn rows(text: &str, by_line: bool) -> Vec<String> {
        let mut rows = Vec::new();
        let mut take = |number, row: Result<Value, String>| {
            rows.push(format!("{number} {}", row.map_or_else(|cause| cause, |it| it.to_string())));
            Ok(())
        };
        each_row(text.as_bytes(), by_line, &mut take).unwrap();
        rows
    }

    #[test]
    fn rows_read_alike_in_every_layout() {
        for text in ["\u{feff}{}\r\n[2]\r\n\r\n", " [{},\n[2]]\n", "{\n}\n[\n2\n]"] {
            assert_eq!(rows(text, true), ["1 {}", "2 [2]"], "{text}");
            assert_eq!(rows(text, false), ["1 {}", "2 [2]"], "{text}");
        }
    }

    #[test]
    fn a_broken_or_oversized_line_costs_only_itself() {
        let found = rows(&format!("{{x\n\"{}\"\n3", " ".repeat(MAX_ROW_BYTES as usize)), true);
        assert!(found[0].starts_with("1 not JSON"), "{found:?}");
        assert_eq!(found[1..], ["2 the row is larger than 16 MiB", "3 3"]);
    }

    #[test]
    fn an_array_keeps_its_rows_up_to_where_it_breaks() {
        let found = rows("[1, 2, {", false);
        assert_eq!(found[..2], ["1 1", "2 2"]);
        assert!(found[2].starts_with("3 nothing is read from here on: EOF"), "{found:?}");
    }

    #[test]
    fn a_value_may_take_only_its_room() {
        let parser =
            Deserializer::from_reader(Rationed { input: &b"[1, 2]"[..], room: &Cell::new(4) })
                .into_iter::<Value>()
                .next();
        assert!(parser.unwrap().unwrap_err().to_string().contains("larger than 16 MiB"));
    }
}
