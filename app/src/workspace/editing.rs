//! Every change to the machine's text, and the one undo stack behind them.

use leptos::prelude::*;
use shared::{
    diagram,
    draft::UndoStack,
    fsm::{Edit, Element, Fsm, rewrite_read},
    text::normalize,
};

use super::{Workspace, now};
use crate::ui::Tone;

impl Workspace {
    /// Replaces the whole text as one undo step. The history keeps both sides of the change.
    pub fn replace_text(self, text: impl Into<String>, label: &str) {
        self.replace(None, &text.into(), label);
    }

    /// Both change between two saves, so no version pairs a requirement with another's machine.
    pub(super) fn replace(self, requirement: Option<String>, text: &str, label: &str) {
        self.save_as_milestone();
        self.select(None);
        requirement.into_iter().for_each(|requirement| self.requirement.set(requirement));
        self.change_text(normalize(text), label, None);
        self.save_as_milestone();
    }

    /// A keystroke in the JSON view.
    pub fn type_text(self, text: String) {
        let drawn = self.drawn.get_untracked();
        self.change_text(text, "Edit the JSON", Some("json"));
        self.drawn_before_typing.set(Some(drawn));
    }

    /// Makes the edits as one undo step and selects what they created, or says why it cannot.
    pub fn edit(self, label: &str, edits: Vec<Edit>) -> Option<Element> {
        self.try_edit(label, edits, None).unwrap_or_else(|reason| {
            self.toasts.show(Tone::Warning, format!("Not changed: {reason}."));
            None
        })
    }

    /// As `edit`, but returns a refusal. Edits typed in one place in a row are one undo step.
    pub fn try_edit(
        self,
        label: &str,
        edits: Vec<Edit>,
        typed_in: Option<&str>,
    ) -> Result<Option<Element>, String> {
        if self.broken.get_untracked() {
            return Err("the JSON has an error, which must be fixed or undone first".into());
        }
        let mut fsm = Fsm::clone(&self.drawn.get_untracked());
        diagram::pin(&mut fsm);
        let before = fsm.clone();
        let created = fsm.apply_all(&edits).map_err(|error| error.to_string())?;
        if fsm != before {
            let text =
                rewrite_read(&self.text.read_untracked(), &self.document.get_untracked(), &fsm);
            self.change_text(text, label, typed_in);
        }
        // A deletion shifts the indices that the selection goes by.
        if created.is_some() || edits.iter().any(|edit| matches!(edit, Edit::Delete(_))) {
            self.select(created);
        }
        Ok(created)
    }

    /// Applies the repair of the diagnostic at `index`.
    pub fn repair(self, index: usize) {
        let document = self.document.get_untracked();
        if let Some(repair) = document.diagnostics.get(index).and_then(|it| it.repair.clone()) {
            self.edit(&repair.label.replace('`', ""), repair.edits);
        }
    }

    pub fn undo(self) {
        self.travel("Undo", UndoStack::undo);
    }

    pub fn redo(self) {
        self.travel("Redo", UndoStack::redo);
    }

    pub fn undo_label(self) -> Option<String> {
        self.undo_stack.read().undo_label().map(String::from)
    }

    pub fn redo_label(self) -> Option<String> {
        self.undo_stack.read().redo_label().map(String::from)
    }

    fn travel(self, label: &str, step: fn(&mut UndoStack, String) -> Option<String>) {
        let Some(text) = step(&mut self.undo_stack.write(), self.text.get_untracked()) else {
            return;
        };
        let before = shape(&self.fsm.get_untracked());
        self.storage.note_change(label);
        self.drawn_before_typing.set(None);
        self.set_text.set(text);
        if shape(&self.fsm.get_untracked()) != before {
            self.select(None);
        }
    }

    fn change_text(self, text: String, label: &str, typed_in: Option<&str>) {
        self.drawn_before_typing.set(None);
        if *self.text.read_untracked() == text {
            return;
        }
        let before = std::mem::replace(&mut *self.set_text.write(), text);
        self.storage.note_change(label);
        self.undo_stack.update(|stack| match typed_in {
            Some(place) => stack.record_typing(before, label, place, now()),
            None => stack.record(before, label),
        });
    }
}

/// The length of every list. While these stay, an index still means the same element.
fn shape(fsm: &Fsm) -> Vec<usize> {
    let members = [fsm.variables.len(), fsm.functions.len(), fsm.events.len(), fsm.items.len()];
    fsm.states.iter().map(|state| state.transitions.len()).chain(members).collect()
}
