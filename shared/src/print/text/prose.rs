//! People's words as comments and string literals, from which they cannot escape.

use super::code::{Code, WIDTH};

/// Characters that end a line for solc, or that reorder the text around them on the screen.
pub fn is_treacherous(character: char) -> bool {
    character.is_control()
        || matches!(character, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{feff}')
        || matches!(character, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// A comment of as many lines as it needs. `marker` is `//` or `///`; `lead` is the printer's own.
pub fn comment(marker: &str, lead: &str, text: &str) -> Code {
    // solc takes an at sign anywhere for a tag, and a second licence anywhere for an error.
    let text = text.replace(is_treacherous, " ").replace('@', "＠").replace("*/", "* /");
    let text = text.replace("SPDX-License", "SPDX License");
    let (mut lines, mut line) = (Vec::new(), format!("{marker} {lead}").trim_end().to_owned());
    let mut has_words = false;
    for word in text.split_whitespace() {
        if has_words && line.len() + word.len() + 9 > WIDTH {
            lines.push(std::mem::replace(&mut line, marker.into()));
        }
        line.extend([" ", word]);
        has_words = true;
    }
    Code::lines(lines.into_iter().chain(has_words.then_some(line)))
}

pub fn string_literal(text: &str) -> String {
    let mut literal = String::new();
    for character in text.chars() {
        match character {
            '"' | '\\' => literal.extend(['\\', character]),
            '\n' => literal.push_str("\\n"),
            _ if is_treacherous(character) => literal += &format!("\\u{:04x}", character as u32),
            _ => literal.push(character),
        }
    }
    format!("{}\"{literal}\"", if literal.is_ascii() { "" } else { "unicode" })
}
