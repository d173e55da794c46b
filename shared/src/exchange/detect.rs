//! Tells a text's format from its content, looking inside Markdown fences too.

use std::ops::Range;

use super::{Format, mermaid, xstate};
use crate::solidity::{declared_contracts, without_comments_and_strings};
use crate::text::{Span, normalize};

/// Any JSON object that is not XState counts as SmartFSM, whose reader explains what it lacks.
pub fn detect(text: &str) -> Option<Format> {
    locate(&normalize(text)).map(|(format, _)| format)
}

/// The Solidity source that a text is, or holds in a Markdown fence.
pub fn contract_in(text: &str) -> Option<String> {
    let text = normalize(text);
    let (_, body) = locate(&text).filter(|(format, _)| *format == Format::Solidity)?;
    Some(text[body].trim_start_matches('\n').into())
}

/// The format of a normalized text, and the part of it that holds the machine.
pub(super) fn locate(text: &str) -> Option<(Format, Range<usize>)> {
    let blocks = fenced_blocks(text).chain(std::iter::once(0..text.len()));
    let machines = blocks.filter_map(|block| Some((format_of(&text[block.clone()])?, block)));
    // Beside a picture of a machine, its SmartFSM says more.
    let told = machines.min_by_key(|(format, _)| *format != Format::Json);
    let holds_json = || text.contains('{') && !mermaid::is_another_diagram(text);
    told.or_else(|| holds_json().then_some((Format::Json, 0..text.len())))
}

pub(super) fn count_fenced(text: &str, format: Format) -> usize {
    fenced_blocks(text).filter(|block| format_of(&text[block.clone()]) == Some(format)).count()
}

fn format_of(text: &str) -> Option<Format> {
    let start = text.trim_start();
    let opens_with = |openings: &[&str]| openings.iter().any(|opening| start.starts_with(opening));
    if mermaid::is_state_diagram(text) {
        Some(Format::Mermaid)
    } else if opens_with(&["<"]) && (start.contains("<scxml") || start.contains(":scxml ")) {
        Some(Format::Scxml)
    } else if opens_with(&["<svg"]) || opens_with(&["<?xml"]) && start.contains("<svg") {
        Some(Format::Svg)
    } else if opens_with(&["%", "\\"]) && start.contains("\\begin{tikzpicture}") {
        Some(Format::Tikz)
    } else if opens_with(&["digraph", "strict digraph"]) {
        Some(Format::Dot)
    } else if opens_with(&["// SPDX-License-Identifier", "pragma solidity"]) {
        Some(Format::Solidity)
    } else if xstate::is_machine(text) {
        Some(Format::XState)
    } else if is_bare_contract(text) {
        Some(Format::Solidity)
    } else {
        (opens_with(&["{"]) && start.contains("initialState")).then_some(Format::Json)
    }
}

/// A source need not open with its licence or its pragma.
fn is_bare_contract(text: &str) -> bool {
    const OPENINGS: [&str; 6] =
        ["pragma", "import", "contract", "abstract", "interface", "library"];
    let code = without_comments_and_strings(text);
    code.split_whitespace().next().is_some_and(|word| OPENINGS.contains(&word))
        && code.trim_end().ends_with('}')
        && !declared_contracts(text).is_empty()
}

/// Each line without its indentation and trailing space, and where that is.
pub(super) fn trimmed_lines(text: &str) -> impl Iterator<Item = (&str, Span)> {
    text.split_inclusive('\n').scan(0, |offset, line| {
        let start = *offset + line.len() - line.trim_start().len();
        *offset += line.len();
        Some((line.trim(), Span::new(start, start + line.trim().len())))
    })
}

fn fenced_blocks(text: &str) -> impl Iterator<Item = Range<usize>> {
    let mut fences =
        trimmed_lines(text).filter(|(line, _)| line.starts_with("```") || line.starts_with("~~~"));
    std::iter::from_fn(move || {
        let (_, opening) = fences.next()?;
        Some(opening.end..fences.next().map_or(text.len(), |(_, closing)| closing.start))
    })
}
