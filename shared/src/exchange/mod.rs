//! Machines to and from other tools' formats.
//!
//! An importer reads its format into a [`chart::Chart`], which alone knows how to become SmartFSM.

mod chart;
mod design;
mod detect;
mod dot;
mod format;
mod graph;
mod mermaid;
mod scxml;
mod tikz;
mod tokens;
mod xstate;

pub use detect::{contract_in, detect};
pub use format::{Format, UnknownFormat};

use crate::check::Diagnostic;
use crate::fsm::{self, Document, Fsm};
use crate::text::{Span, normalize};

/// An export holds a machine twice, drawn and carried, and escapes lengthen both.
pub const MAX_IMPORT_BYTES: usize = 3 * fsm::MAX_BYTES;
/// How deep states, or XML elements, may lie inside one another.
pub const MAX_NESTING: usize = 32;
/// On one XML element. The parser compares each with every other.
pub const MAX_XML_ATTRIBUTES: usize = 64;
/// Renames in an edited export that the carried design follows. Each costs a pass over it.
pub const MAX_FOLLOWED_RENAMES: usize = 100;

#[derive(Clone, Debug, PartialEq)]
pub struct Imported {
    pub fsm: Fsm,
    pub format: Format,
    /// SmartFSM text to edit. It is the original when that was SmartFSM, so comments stay.
    pub json: String,
    /// What was left out or changed, a sentence each.
    pub notes: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{message}")]
pub struct ImportError {
    pub message: String,
    /// A place in the text, once [`normalize`]d.
    pub span: Option<Span>,
}

impl ImportError {
    fn new(message: impl Into<String>) -> Self {
        Self { message: message.into(), span: None }
    }

    fn or_at(self, span: Span) -> Self {
        Self { span: self.span.or(Some(span)), ..self }
    }

    /// For an error in a part of the text that starts at `offset`.
    fn shifted(self, offset: usize) -> Self {
        Self {
            span: self.span.map(|span| Span::new(span.start + offset, span.end + offset)),
            ..self
        }
    }

    fn too_deep() -> Self {
        Self::new(format!("the machine is nested more than {MAX_NESTING} levels deep"))
    }

    /// For what no flat machine can express: leaving it out would change the behaviour.
    fn unsupported(what: &str, name: &str) -> Self {
        Self::new(format!(
            "`{name}` is {what}, which SmartFSM cannot represent; redraw it with plain states"
        ))
    }
}

pub fn export(fsm: &Fsm, format: Format) -> String {
    match format {
        Format::Json => fsm::write(fsm),
        Format::Solidity => crate::print::print(fsm).source,
        Format::Mermaid => mermaid::export(fsm),
        Format::XState => xstate::export(fsm),
        Format::Scxml => scxml::export(fsm),
        Format::Dot => dot::export(fsm),
        Format::Svg => crate::diagram::to_svg(fsm),
        Format::Tikz => tikz::export(fsm),
    }
}

/// Reads a machine in whichever format the text is in.
pub fn import(text: &str) -> Result<Imported, ImportError> {
    if text.len() > MAX_IMPORT_BYTES {
        let limit = MAX_IMPORT_BYTES >> 20;
        return Err(ImportError::new(format!("the text is larger than {limit} MiB")));
    }
    let text = normalize(text);
    let (format, body) = detect::locate(&text).ok_or_else(|| {
        ImportError::new("this is not SmartFSM JSON, a Mermaid state diagram, XState JSON or SCXML")
    })?;
    let read = match format {
        Format::Json => return import_smart_fsm(text),
        Format::Mermaid => mermaid::import,
        Format::XState => xstate::import,
        Format::Scxml => scxml::import,
        Format::Solidity => {
            let help = "`fsm-scg recover` reads the machine out of one";
            return Err(ImportError::new(format!("this is a contract, not a machine; {help}")));
        }
        Format::Svg | Format::Dot | Format::Tikz => {
            return Err(ImportError::new(format!(
                "{} is only exported; import SmartFSM, Mermaid, XState or SCXML",
                format.label()
            )));
        }
    };
    let mut chart = read(&text[body.clone()]).map_err(|error| error.shifted(body.start))?;
    if detect::count_fenced(&text, format) > 1 {
        chart.notes.add("The text holds more than one machine. Only the first was read.");
    }
    let (fsm, notes) = chart.into_fsm()?;
    let json = fsm::write(&fsm);
    // The editor works on this text, so it must be within the reader's limits.
    read_smart_fsm(&json).map_err(|error| ImportError::new(error.message))?;
    Ok(Imported { fsm, format, json, notes })
}

fn import_smart_fsm(text: String) -> Result<Imported, ImportError> {
    Ok(Imported {
        fsm: read_smart_fsm(&text)?,
        format: Format::Json,
        json: text,
        notes: Vec::new(),
    })
}

fn read_smart_fsm(text: &str) -> Result<Fsm, ImportError> {
    let Document { fsm, diagnostics, .. } = fsm::read(text);
    fsm.ok_or_else(|| match diagnostics.into_iter().find(Diagnostic::is_error) {
        Some(Diagnostic { message, help, span, .. }) => {
            ImportError { message: format!("{message}; {help}"), span }
        }
        None => ImportError::new("there is no machine in this text"),
    })
}
