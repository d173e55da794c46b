//! A fault in a machine: what it is, where it is, and how to put it right.

use serde::{Deserialize, Serialize};

use crate::fsm::{Edit, Element};
use crate::text::{Span, count_of};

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

/// Errors and warnings, each. More would only slow the page and swamp a prompt.
pub const MAX_DIAGNOSTICS: usize = 500;

/// Gathers diagnostics up to the limit, and counts the rest.
#[derive(Default)]
pub(crate) struct Collector {
    kept: Vec<Diagnostic>,
    counts: [usize; 2],
}

impl Collector {
    pub fn push(&mut self, diagnostic: Diagnostic) {
        let count = &mut self.counts[diagnostic.severity as usize];
        *count += 1;
        if *count <= MAX_DIAGNOSTICS {
            self.kept.push(diagnostic);
        }
    }

    pub fn error_count(&self) -> usize {
        self.counts[Severity::Error as usize]
    }

    /// Errors come first.
    pub fn finish(mut self) -> Vec<Diagnostic> {
        self.kept.sort_by_key(|diagnostic| diagnostic.severity);
        let omitted = self.counts.iter().sum::<usize>() - self.kept.len();
        if omitted > 0 {
            let message = format!("the list leaves out {}", count_of(omitted, "further fault"));
            self.kept.push(Diagnostic::warning("too-many", message, "fix these to see the rest"));
        }
        self.kept
    }
}
