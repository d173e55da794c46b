//! Tells code from comments and strings, for text that has not been compiled.

/// The source with each byte of its comments and strings replaced by a space.
pub fn without_comments_and_strings(source: &str) -> String {
    let mut code = String::with_capacity(source.len());
    let mut rest = source;
    while let Some(first) = rest.chars().next() {
        let hidden = match first {
            '/' if rest.starts_with("//") => rest.find('\n').unwrap_or(rest.len()),
            '/' if rest.starts_with("/*") => rest[2..].find("*/").map_or(rest.len(), |end| end + 4),
            '"' | '\'' => string_length(rest, first),
            _ => 0,
        };
        if hidden == 0 {
            let later = rest.bytes().skip(1).position(|byte| matches!(byte, b'/' | b'"' | b'\''));
            code.push_str(&rest[..later.map_or(rest.len(), |at| at + 1)]);
        }
        code.push_str(&" ".repeat(hidden));
        rest = &source[code.len()..];
    }
    code
}

pub(crate) fn on_one_line(code: &str) -> String {
    code.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// A string that is never closed ends with its line.
pub(crate) fn string_length(text: &str, quote: char) -> usize {
    let mut characters = text.char_indices().skip(1);
    while let Some((at, character)) = characters.next() {
        if character == '\\' {
            characters.next();
        } else if character == quote || character == '\n' {
            return at + 1;
        }
    }
    text.len()
}
