//! Parses XML, once it is known to be of a shape that the parser handles quickly and safely.

use roxmltree::Document;

use crate::exchange::detect::trimmed_lines;
use crate::exchange::{ImportError, MAX_NESTING, MAX_XML_ATTRIBUTES};
use crate::text::Span;

/// The root element, a transition and its content lie around and inside the deepest state.
const MAX_ELEMENT_DEPTH: usize = MAX_NESTING + 8;

pub fn parse(text: &str) -> Result<Document<'_>, ImportError> {
    check_shape(text)?;
    Document::parse(text).map_err(|error| {
        let line = trimmed_lines(text).nth((error.pos().row as usize).saturating_sub(1));
        let message = format!("this is not well-formed XML: {error}");
        ImportError { message, span: line.map(|(_, span)| span) }
    })
}

/// The parser recurses for each level of elements, with no limit of its own.
fn check_shape(text: &str) -> Result<(), ImportError> {
    let (mut at, mut depth) = (0, 0usize);
    while let Some(found) = text[at..].find('<') {
        let start = at + found;
        let tag = &text[start..];
        let skipped = [("<!--", "-->"), ("<![CDATA[", "]]>"), ("<?", "?>")];
        if let Some((open, close)) = skipped.iter().find(|(open, _)| tag.starts_with(open)) {
            at = tag[open.len()..].find(close).map_or(text.len(), |end| start + open.len() + end);
            continue;
        }
        let (length, attributes) = measure_tag(tag);
        at = start + length;
        if tag.starts_with("</") {
            depth = depth.saturating_sub(1);
        } else if !tag[..length].ends_with("/>") {
            depth += 1;
        }
        let error = if tag.starts_with("<!DOCTYPE") {
            ImportError::new("SCXML needs no DOCTYPE, and its entities are not read; remove it")
        } else if depth > MAX_ELEMENT_DEPTH {
            ImportError::too_deep()
        } else if attributes > MAX_XML_ATTRIBUTES {
            ImportError::new(format!("an element has more than {MAX_XML_ATTRIBUTES} attributes"))
        } else {
            continue;
        };
        return Err(error.or_at(Span::new(start, at)));
    }
    Ok(())
}

/// The length of the tag that `text` opens with, and how many attributes it has.
fn measure_tag(text: &str) -> (usize, usize) {
    let (mut quote, mut attributes) = (None, 0);
    for (at, byte) in text.bytes().enumerate() {
        match (quote, byte) {
            (None, b'>') => return (at + 1, attributes),
            (None, b'"' | b'\'') => (quote, attributes) = (Some(byte), attributes + 1),
            (Some(open), _) if open == byte => quote = None,
            _ => {}
        }
    }
    (text.len(), attributes)
}
