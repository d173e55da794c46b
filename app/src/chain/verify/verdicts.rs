//! Each transition's verdict, as the diagram, the code and the list show it.

use leptos::prelude::*;
use shared::verify::{Proof, Status, TransitionReport};

use super::Verifier;
use crate::{
    chain::Overlay,
    diagram::{Mark, Mode},
    shell::Tab,
    ui::{CodeNote, Tone},
};

pub fn verdict(transition: &TransitionReport) -> (Mark, Tone, &'static str) {
    match (transition.status, transition.proof) {
        (Status::Broken, _) => (Mark::Broken, Tone::Danger, "Broken"),
        (Status::Untested, _) => (Mark::Untested, Tone::Neutral, "Untested"),
        (Status::Works, Proof::Proved) => (Mark::Proved, Tone::Success, "Proved"),
        (Status::Works, _) => (Mark::Works, Tone::Success, "Works"),
    }
}

pub fn route(TransitionReport { from, to, .. }: &TransitionReport) -> String {
    if from.is_empty() { format!("creates in {to}") } else { format!("{from} → {to}") }
}

impl Verifier {
    pub fn overlay(self) -> Option<Overlay> {
        let workspace = self.build.workspace;
        let is_open =
            workspace.layout.tab.get() == Tab::Verify && workspace.preview.read().is_none();
        let report = &is_open.then(|| self.fresh())??.report;
        Some(Overlay {
            mode: Mode::View,
            marks: report.transitions.iter().map(|it| (it.element, verdict(it).0)).collect(),
            moves: report.extra_moves().into_iter().cloned().collect(),
        })
    }

    pub fn notes(self, source: &str) -> Vec<CodeNote> {
        let Some(verified) = self.fresh().filter(|it| it.inputs.source == source) else {
            return Vec::new();
        };
        let verdicts = verified.report.transitions.iter().filter_map(|transition| {
            let (_, tone, word) = verdict(transition);
            Some(CodeNote {
                at: transition.span?.start,
                tone,
                text: format!("{word}: {}", route(transition)),
            })
        });
        let violations = verified.report.violations.iter().filter_map(|violation| {
            let text = violation.message.replace('`', "");
            Some(CodeNote { at: violation.span?.start, tone: Tone::Danger, text })
        });
        // That recorded bytecode works says nothing for these lines.
        verdicts.filter(|_| !verified.is_recorded).chain(violations).collect()
    }
}
