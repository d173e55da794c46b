//! Measures and wraps text without a browser, from the advance widths of the page's font, Inter.

use unicode_width::UnicodeWidthChar;

/// A text that needs more lines than this ends in an ellipsis. Its tooltip has all of it.
pub const MAX_LINES: usize = 5;

const JOINER: char = '\u{200d}';

/// Hundredths of an em for the characters from space to tilde, at weights 400 and 600.
const REGULAR: [u8; 95] = [
    29, 29, 47, 64, 65, 99, 65, 30, 37, 37, 51, 67, 29, 46, 29, 37, 64, 41, 61, 62, 65, 60, 63, 57,
    62, 63, 29, 31, 67, 67, 67, 52, 97, 69, 66, 74, 73, 61, 60, 75, 75, 27, 58, 68, 57, 91, 76, 77,
    64, 77, 65, 65, 65, 75, 69, 99, 69, 68, 63, 37, 37, 37, 48, 46, 33, 57, 62, 58, 62, 59, 38, 62,
    60, 25, 25, 55, 25, 88, 60, 60, 62, 62, 38, 53, 33, 60, 57, 82, 55, 57, 56, 43, 34, 43, 67,
];
const SEMIBOLD: [u8; 95] = [
    26, 33, 53, 65, 66, 101, 67, 33, 38, 38, 54, 68, 32, 47, 32, 38, 66, 43, 63, 64, 67, 62, 64,
    58, 65, 64, 32, 33, 68, 68, 68, 55, 100, 73, 66, 74, 73, 61, 59, 75, 75, 28, 58, 71, 57, 93,
    76, 77, 65, 78, 66, 66, 67, 74, 73, 103, 72, 72, 66, 38, 38, 38, 49, 47, 36, 58, 63, 59, 63,
    60, 39, 63, 62, 27, 27, 57, 27, 91, 62, 61, 63, 63, 40, 55, 36, 62, 59, 84, 57, 59, 57, 46, 36,
    46, 68,
];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Style {
    StateName,
    Action,
    /// A guard, a condition or a deadline.
    Detail,
}

impl Style {
    pub fn font_size(self) -> f64 {
        match self {
            Self::StateName => 15.0,
            Self::Action => 13.0,
            Self::Detail => 12.0,
        }
    }

    pub fn line_height(self) -> f64 {
        self.font_size() + 3.0
    }

    fn max_width(self) -> f64 {
        if self == Self::StateName { 190.0 } else { 164.0 }
    }

    fn advance(self, previous: char, character: char) -> f64 {
        let table = if self == Self::Detail { &REGULAR } else { &SEMIBOLD };
        let hundredths = match character {
            ' '..='~' => table[character as usize - 32],
            // Joined emoji and skin tones merge into the picture before them.
            _ if previous == JOINER => 0,
            '\u{1f3fb}'..='\u{1f3ff}' => 0,
            '\u{2600}'..='\u{27bf}' | '\u{1f000}'..='\u{1faff}' => 125,
            '…' | '→' | '—' => 95,
            _ => match character.width() {
                Some(0) => 0,
                Some(2..) => 100,
                _ if character.is_uppercase() => 74,
                _ => 60,
            },
        };
        f64::from(hundredths) * self.font_size() / 100.0
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Line {
    pub text: String,
    pub style: Style,
    pub width: u32,
}

impl Line {
    fn new(text: String, style: Style) -> Self {
        let previous = std::iter::once(' ').chain(text.chars());
        let width: f64 = previous.zip(text.chars()).map(|(a, b)| style.advance(a, b)).sum();
        Self { width: width.ceil() as u32, text, style }
    }
}

/// Breaks at a space, or else between the words of an identifier, or else anywhere.
pub fn wrap(text: &str, style: Style) -> Vec<Line> {
    let is_blank =
        |c: char| c.is_whitespace() || c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}');
    let words: Vec<&str> = text.split(is_blank).filter(|word| !word.is_empty()).collect();
    let text = words.join(" ");
    let mut rest = text.as_str();
    let mut lines = Vec::new();
    while !rest.is_empty() && lines.len() < MAX_LINES {
        let (line, after) = rest.split_at(line_end(rest, style));
        rest = after.trim_start();
        let ellipsis = if lines.len() + 1 == MAX_LINES && !rest.is_empty() { "…" } else { "" };
        lines.push(Line::new([line, ellipsis].concat(), style));
    }
    lines
}

fn line_end(text: &str, style: Style) -> usize {
    let (mut width, mut previous) = (0.0, ' ');
    let (mut space, mut seam) = (None, None);
    for (at, character) in text.char_indices() {
        let is_seam = (previous.is_lowercase() && character.is_uppercase())
            || matches!(previous, '_' | '.' | '(' | '[' | '-');
        if character == ' ' {
            space = Some(at);
        } else if is_seam {
            seam = Some(at);
        }
        width += style.advance(previous, character);
        if width > style.max_width() {
            return space.or(seam).unwrap_or(at);
        }
        previous = character;
    }
    text.len()
}
