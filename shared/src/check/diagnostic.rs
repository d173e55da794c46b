//! A fault in a machine: what it is, where it is, and how to put it right.

use serde::{Deserialize, Serialize};

use crate::fsm::{Edit, Element};
use crate::text::Span;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    Error,
    Warning,
}

/// In `message` and `help`, names stand between backticks.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Diagnostic {
    /// The rule's name, such as `unreachable-state`.
    pub code: String,
    pub severity: Severity,
    pub message: String,
    pub help: String,
    /// Its place on the diagram and in the inspector.
    pub element: Option<Element>,
    /// Its place in the text, if the machine was checked from one.
    pub span: Option<Span>,
    pub repair: Option<Repair>,
}

/// The one obvious way to remove a diagnostic, for `Fsm::apply_all`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Repair {
    pub label: String,
    pub edits: Vec<Edit>,
}

impl Diagnostic {
    pub fn error(code: &str, message: impl Into<String>, help: impl Into<String>) -> Self {
        Self {
            code: code.into(),
            severity: Severity::Error,
            message: message.into(),
            help: help.into(),
            element: None,
            span: None,
            repair: None,
        }
    }

    pub fn warning(code: &str, message: impl Into<String>, help: impl Into<String>) -> Self {
        Self { severity: Severity::Warning, ..Self::error(code, message, help) }
    }

    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }

    pub fn at(self, span: Span) -> Self {
        Self { span: Some(span), ..self }
    }

    pub(super) fn repaired_by(self, label: impl Into<String>, edit: Edit) -> Self {
        Self { repair: Some(Repair { label: label.into(), edits: vec![edit] }), ..self }
    }
}
