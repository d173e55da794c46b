//! Text inside a Mermaid diagram: its entities, and the parts of an arrow's label.

use std::fmt::Write;

use crate::exchange::graph::Label;

const NAMED: [(&str, char); 6] =
    [("lt", '<'), ("gt", '>'), ("amp", '&'), ("quot", '"'), ("apos", '\''), ("nbsp", '\u{a0}')];
/// From `#` to `;`, as in `#1114111;`.
const LONGEST_ENTITY: usize = 9;

/// Hides all that Mermaid, or the Markdown and HTML inside it, would take for syntax.
pub fn escape(text: &str) -> String {
    let mut escaped = String::new();
    for (at, c) in text.char_indices() {
        let (before, after) = (&text[..at], &text[at + c.len_utf8()..]);
        let is_inside_word =
            before.ends_with(char::is_alphanumeric) && after.starts_with(char::is_alphanumeric);
        let is_syntax = match c {
            ' ' => before.is_empty() || after.is_empty(),
            '_' => !is_inside_word,
            '-' | '+' | '=' => before.is_empty() || before.ends_with('-'),
            '.' => before.ends_with(|c: char| c.is_ascii_digit()) && !is_inside_word,
            ')' => after.is_empty() || before.ends_with(|c: char| c.is_ascii_digit()),
            // A line with `direction LR` anywhere in it can pass for that statement.
            'd' | 'D' => after.get(..8).is_some_and(|rest| rest.eq_ignore_ascii_case("irection")),
            _ => c.is_control() || c.is_whitespace() || "\"#$%&*/:;<>[\\]`{}~\u{feff}".contains(c),
        };
        let _ = match NAMED.iter().find(|(_, named)| *named == c) {
            _ if !is_syntax => escaped.write_char(c),
            Some((name, _)) => write!(escaped, "#{name};"),
            None => write!(escaped, "#{};", c as u32),
        };
    }
    escaped
}

pub fn unescape(text: &str) -> String {
    let breaks = ["<br>", "<br/>", "<br />", "\\n"];
    let text =
        breaks.iter().fold(text.to_owned(), |text, line_break| text.replace(line_break, " "));
    let (mut plain, mut rest) = (String::new(), text.trim());
    while let Some(first) = rest.chars().next() {
        let (c, length) = entity(rest).unwrap_or((first, first.len_utf8()));
        plain.push(c);
        rest = &rest[length..];
    }
    plain
}

/// The character that `text` opens with, if written as an entity, and that entity's length.
fn entity(text: &str) -> Option<(char, usize)> {
    let head = text[..text.floor_char_boundary(LONGEST_ENTITY)].strip_prefix(['#', '&'])?;
    let (name, _) = head.split_once(';')?;
    let named = NAMED.iter().find(|(known, _)| *known == name).map(|(_, c)| *c);
    let numbered = || char::from_u32(name.trim_start_matches('#').parse().ok()?);
    Some((named.or_else(numbered)?, name.len() + 2))
}

/// A statement may end in `;`, but so does an entity.
pub fn without_terminator(line: &str) -> &str {
    let last_entity = line.rfind(['#', '&']).map(|at| &line[at..]);
    let ends_in_entity =
        last_entity.is_some_and(|tail| entity(tail).is_some_and(|(_, end)| end == tail.len()));
    if ends_in_entity { line } else { line.strip_suffix(';').unwrap_or(line).trim_end() }
}

/// The label with the colon that leads it, or nothing.
pub fn write_label(Label { trigger, condition, action }: &Label) -> String {
    let parts = [(" ", trigger, ""), (" [", condition, "]"), (" / ", action, "")];
    let present = parts.iter().filter(|(_, text, _)| !text.is_empty());
    let label: String =
        present.map(|(open, text, close)| [open, &*escape(text), close].concat()).collect();
    if label.is_empty() { label } else { format!(" :{label}") }
}

/// The label, and the arguments that were written after its names, as in `bid(amount)`.
pub fn read_label(text: &str) -> (Label, Vec<&str>) {
    let bracketed = text.split_once('[').and_then(|(trigger, rest)| {
        let (condition, after) = rest.rsplit_once(']')?;
        let action = if after.trim().is_empty() { "" } else { after.trim().strip_prefix('/')? };
        Some((trigger, condition, action))
    });
    let (trigger, condition, action) = bracketed.unwrap_or_else(|| {
        // The slash of a line break does not start an action.
        let mut slashes = text.match_indices('/').map(|(at, _)| at);
        let slash = slashes.find(|&at| !text[at..].starts_with("/>"));
        slash.map_or((text, "", ""), |at| (&text[..at], "", &text[at + 1..]))
    });
    let mut arguments = Vec::new();
    let [trigger, action] = [trigger, action].map(|name| {
        let call = name.trim().strip_suffix(')').and_then(|name| name.split_once('('));
        let (name, inside) = call.unwrap_or((name, ""));
        arguments.extend(Some(inside.trim()).filter(|inside| !inside.is_empty()));
        unescape(name)
    });
    (Label { trigger, condition: unescape(condition), action }, arguments)
}
