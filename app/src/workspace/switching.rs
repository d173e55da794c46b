//! Opening, creating and removing drafts. The draft being left is always saved first.

use std::sync::Arc;

use leptos::prelude::*;
use shared::{
    draft::{Draft, Revision, UndoStack, Version},
    examples::{EXAMPLES, Example},
    fsm::{self, Fsm},
    text::normalize,
};

use super::{Workspace, now, saving::Baseline};
use crate::ui::Tone;

/// Where the open draft came from. Each tab remembers its own, for a reload.
pub(super) enum Origin<'a> {
    Blank,
    Example(&'a str),
    Draft(&'a str),
}

impl Origin<'_> {
    const KEY: &'static str = "fsm-scg.open";

    pub(super) fn remember(&self) {
        let text = match self {
            Self::Blank => "blank:".into(),
            Self::Example(id) => format!("example:{id}"),
            Self::Draft(id) => format!("draft:{id}"),
        };
        window().session_storage().ok().flatten().map(|tab| tab.set_item(Self::KEY, &text));
    }

    fn recall() -> Option<String> {
        window().session_storage().ok()??.get_item(Self::KEY).ok()?
    }
}

impl Workspace {
    /// Opens a new draft. With an empty `text` it holds an empty machine.
    pub fn new_draft(self, requirement: impl Into<String>, text: impl Into<String>) {
        let (requirement, text) = (requirement.into(), normalize(&text.into()));
        let is_blank = requirement.is_empty() && text.is_empty();
        let text = if text.is_empty() { Draft::empty_machine() } else { text };
        self.open_unstored(Draft { requirement, text, ..Draft::default() });
        if is_blank {
            Origin::Blank.remember();
        } else {
            self.keep();
        }
    }

    /// Stores the open draft, even if it is unchanged.
    pub fn keep(self) {
        self.store(Draft { changed_at: now(), ..self.draft() });
        self.storage.write();
    }

    pub fn open_example(self, example: &Example) {
        let (requirement, text) = (example.requirement.into(), example.machine.into());
        self.open_unstored(Draft { requirement, text, ..Draft::default() });
        Origin::Example(example.id).remember();
    }

    pub fn open(self, revision: &Revision) {
        if self.storage.is_open(revision) {
            return;
        }
        let loaded = self.storage.library.read_value().load(revision);
        match loaded {
            Ok(draft) => {
                let id = draft.id.clone();
                self.switch_to(draft, Some(revision.clone()));
                Origin::Draft(&id).remember();
            }
            Err(error) => {
                self.toasts.show(Tone::Danger, format!("That draft cannot be opened: {error}."))
            }
        }
    }

    /// Stores a draft under an id of its own, and opens it.
    pub fn add_draft(self, draft: Draft) {
        let draft = Draft { id: self.new_id(), changed_at: now(), ..draft };
        let saved = self.storage.library.write_value().save(&draft, None);
        self.open(&saved.revision);
    }

    pub fn duplicate(self) {
        self.add_draft(self.draft().copy(String::new(), "copy"));
    }

    /// With an empty name, the draft goes by its contract's again.
    pub fn rename(self, name: &str) {
        self.given_name.set(Some(name.trim().to_owned()).filter(|name| !name.is_empty()));
        self.save();
    }

    pub fn delete_draft(self) {
        self.save();
        let revision = self.storage.baseline.write_value().revision.take();
        if let Some(revision) = revision {
            self.storage.library.write_value().delete(&revision);
        }
        self.open_latest(None);
    }

    pub fn restore(self, version: Version) {
        self.replace(Some(version.requirement), &version.text, "Restore a version");
    }

    /// Opens what this tab last had open, not counting links.
    pub fn reopen(self) {
        let origin = Origin::recall().unwrap_or_default();
        match origin.split_once(':') {
            Some(("blank", _)) => self.new_draft("", ""),
            Some(("example", id)) => {
                self.open_example(EXAMPLES.iter().find(|it| it.id == id).unwrap_or(&EXAMPLES[0]));
            }
            other => self.open_latest(other.map(|(_, id)| id)),
        }
    }

    fn open_latest(self, preferred: Option<&str>) {
        let drafts = self.storage.library.read_value().list().drafts;
        match drafts.iter().find(|entry| Some(entry.id.as_str()) == preferred).or(drafts.first()) {
            Some(entry) => self.open(&entry.revision),
            None => self.open_example(&EXAMPLES[0]),
        }
    }

    /// It is stored once it is changed or kept.
    pub fn open_unstored(self, draft: Draft) {
        self.switch_to(Draft { id: self.new_id(), changed_at: now(), ..draft }, None);
    }

    fn switch_to(self, draft: Draft, revision: Option<Revision>) {
        if !self.id.read_untracked().is_empty() {
            self.save();
        }
        self.contract.set(draft.contract);
        self.exercise.set(draft.exercise);
        let Draft {
            id, name, named, changed_at, requirement, text, rules, generations, hints, ..
        } = draft;
        self.id.set(self.new_id());
        self.given_name.set(named.then_some(name));
        self.requirement.set(requirement);
        self.drawn_before_typing.set(None);
        self.set_text.set(text);
        self.rules.set(rules);
        if self.broken.get_untracked() {
            self.last_good.set_value(Arc::new(self.last_readable(&id)));
        }
        self.generations.set(generations);
        self.hints.set(hints);
        self.preview.set(None);
        self.select(None);
        self.undo_stack.set(UndoStack::default());
        let draft = Draft { id, changed_at, ..self.draft() };
        let baseline = Baseline { draft, revision, label: "As opened".into(), version_due: 0 };
        self.storage.baseline.set_value(baseline);
        self.storage.write();
    }

    /// What to draw for a draft that was left with its JSON broken.
    fn last_readable(self, id: &str) -> Fsm {
        let versions = self.storage.library.read_value().versions(id);
        versions.iter().find_map(|version| fsm::read(&version.text).fsm).unwrap_or_default()
    }

    fn new_id(self) -> String {
        self.storage.library.write_value().new_id()
    }
}
