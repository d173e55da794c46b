//! The lines of a Mermaid diagram, apart from its front matter, directives and comments.

use super::DESIGN_COMMENT;
use super::text::without_terminator;
use crate::exchange::detect::trimmed_lines;
use crate::text::Span;

pub enum Line<'a> {
    Title(&'a str),
    Design(&'a str),
    Statement(&'a str),
}

pub fn lines(text: &str) -> impl Iterator<Item = (Line<'_>, Span)> {
    let mut in_front_matter = false;
    let mut in_directive = false;
    let filled = trimmed_lines(text).filter(|(line, _)| !line.is_empty());
    filled.enumerate().filter_map(move |(index, (line, span))| {
        let line = if line == "---" && (index == 0 || in_front_matter) {
            in_front_matter = !in_front_matter;
            None
        } else if in_front_matter {
            line.strip_prefix("title:").map(|title| Line::Title(title.trim()))
        } else if in_directive || line.starts_with("%%{") {
            in_directive = !line.contains("}%%");
            None
        } else if let Some(design) = line.strip_prefix(DESIGN_COMMENT) {
            design.starts_with('{').then_some(Line::Design(design))
        } else {
            let code = line.split_once("%%").map_or(line, |(code, _)| code.trim_end());
            Some(without_terminator(code)).filter(|code| !code.is_empty()).map(Line::Statement)
        };
        Some((line?, span))
    })
}

/// The first word of the first statement says what kind of diagram it is.
fn kind(text: &str) -> Option<&str> {
    lines(text).find_map(|(line, _)| match line {
        Line::Statement(statement) => statement.split_whitespace().next(),
        _ => None,
    })
}

pub fn is_header(word: &str) -> bool {
    matches!(word, "stateDiagram" | "stateDiagram-v2")
}

pub fn is_state_diagram(text: &str) -> bool {
    kind(text).is_some_and(is_header)
}

pub fn is_another_diagram(text: &str) -> bool {
    kind(text)
        .is_some_and(|kind| matches!(kind, "graph" | "flowchart") || kind.ends_with("Diagram"))
}
