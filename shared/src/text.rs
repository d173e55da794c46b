//! Places in a text. Everything is measured in UTF-8 bytes and converted only for display.

use std::ops::Range;

use serde::{Deserialize, Serialize};

/// A half-open range of UTF-8 bytes.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize,
)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Span {
    pub start: usize,
    pub end: usize,
}

impl Span {
    pub fn new(start: usize, end: usize) -> Self {
        Self { start, end }
    }

    /// The span as a range that can always slice `text`, even if it was recorded for another text.
    pub fn within(self, text: &str) -> Range<usize> {
        let start = text.floor_char_boundary(self.start);
        start..text.ceil_char_boundary(self.end).max(start)
    }

    pub fn first_line(self, text: &str) -> Self {
        let range = self.within(text);
        let length = text[range.clone()].find('\n').unwrap_or(range.len());
        Self::new(range.start, range.start + length)
    }
}

/// A place as people count it: both numbers start at 1, and a column is a character.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct LineColumn {
    pub line: usize,
    pub column: usize,
}

/// Converts byte offsets in one text to lines, columns and the UTF-16 offsets of JavaScript.
pub struct LineIndex<'a> {
    text: &'a str,
    starts: Vec<LineStart>,
}

#[derive(Clone, Copy)]
struct LineStart {
    byte: usize,
    utf16: usize,
}

impl<'a> LineIndex<'a> {
    pub fn new(text: &'a str) -> Self {
        let mut starts = vec![LineStart { byte: 0, utf16: 0 }];
        let mut utf16 = 0;
        for (byte, character) in text.char_indices() {
            utf16 += character.len_utf16();
            if character == '\n' {
                starts.push(LineStart { byte: byte + 1, utf16 });
            }
        }
        Self { text, starts }
    }

    pub fn line_column(&self, byte: usize) -> LineColumn {
        let (line, before) = self.line_up_to(byte);
        LineColumn { line: line + 1, column: before.chars().count() + 1 }
    }

    pub fn utf16_offset(&self, byte: usize) -> usize {
        let (line, before) = self.line_up_to(byte);
        self.starts[line].utf16 + before.encode_utf16().count()
    }

    pub fn byte_offset(&self, utf16: usize) -> usize {
        let start = self.starts[self.starts.partition_point(|start| start.utf16 <= utf16) - 1];
        let mut at = start.utf16;
        for (byte, character) in self.text[start.byte..].char_indices() {
            if at >= utf16 {
                return start.byte + byte;
            }
            at += character.len_utf16();
        }
        self.text.len()
    }

    fn line_up_to(&self, byte: usize) -> (usize, &'a str) {
        let byte = self.text.floor_char_boundary(byte);
        let line = self.starts.partition_point(|start| start.byte <= byte) - 1;
        (line, &self.text[self.starts[line].byte..byte])
    }
}

/// Text as every tool here expects it: no byte-order mark, and `\n` alone between lines.
pub fn normalize(text: &str) -> String {
    text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n")
}

/// A JSON object without the fence or the note that may stand around it.
pub(crate) fn outer_braces(text: &str) -> &str {
    let json = &text[text.find('{').unwrap_or(0)..];
    json.rfind('}').map_or(json, |end| &json[..=end])
}

/// A cell of a CSV file that no spreadsheet runs.
pub fn without_formula(text: &str) -> String {
    let is_formula = text.trim_start().starts_with(['=', '+', '-', '@']);
    format!("{}{text}", if is_formula { "'" } else { "" })
}

/// "1 error", "2 errors".
pub fn count_of(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn offsets_convert_between_bytes_characters_and_utf16() {
        let text = "é\n合🎉x";
        let index = LineIndex::new(text);
        let byte = text.find('x').unwrap();
        assert_eq!(index.line_column(byte), LineColumn { line: 2, column: 3 });
        assert_eq!(index.utf16_offset(byte), 5);
        assert_eq!(index.byte_offset(5), byte);
        assert_eq!(index.byte_offset(99), text.len());
    }

    #[test]
    fn a_span_from_another_text_still_slices() {
        assert_eq!(Span::new(1, 99).within("合a"), 0..4);
        assert_eq!(Span::new(3, 0).within("合a"), 3..3);
    }

    #[test]
    fn windows_and_old_mac_files_normalize() {
        assert_eq!(normalize("\u{feff}a\r\nb\rc\n"), "a\nb\nc\n");
    }
}
