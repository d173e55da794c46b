//! Autosave: soon after an edit, outside its frame, and at once when the page goes away.

use std::time::Duration;

use leptos::{ev, prelude::*};
use shared::draft::{Draft, Library, Millis, Revision, StoreError, VERSION_INTERVAL, Version};
use shared::generation::Generation;

use super::{Workspace, now, store::BrowserStore, switching::Origin};
use crate::ui::Tone;

const SAVE_DELAY: Duration = Duration::from_millis(400);

#[derive(Clone, Copy, PartialEq)]
pub enum SaveStatus {
    /// An example or a blank draft, which is not stored until it is changed.
    Untouched,
    Saving,
    Saved,
    /// Another tab deleted it, so this tab holds the only copy.
    Deleted,
    Failed(StoreError),
}

/// The open draft as it was last saved.
#[derive(Default)]
pub(super) struct Baseline {
    pub draft: Draft,
    pub revision: Option<Revision>,
    /// The change that led to it.
    pub label: String,
    pub version_due: Millis,
}

#[derive(Clone, Copy)]
pub struct Storage {
    pub library: StoredValue<Library<BrowserStore>, LocalStorage>,
    pub status: RwSignal<SaveStatus>,
    /// What another tab has saved over the open draft.
    pub rival: RwSignal<Option<Revision>>,
    pub(super) baseline: StoredValue<Baseline>,
    last_change: StoredValue<String>,
}

impl Storage {
    pub(super) fn open() -> Self {
        let tab = (js_sys::Math::random() * 2f64.powi(52)) as u64;
        Self {
            library: StoredValue::new_local(Library::new(BrowserStore::open(), tab)),
            status: RwSignal::new(SaveStatus::Untouched),
            rival: RwSignal::default(),
            baseline: StoredValue::default(),
            last_change: StoredValue::default(),
        }
    }

    pub(super) fn note_change(self, label: &str) {
        self.last_change.set_value(label.into());
    }

    /// Stores what the library holds only in memory, and reports how that went.
    pub fn write(self) {
        let written = self.library.write_value().write();
        let baseline = self.baseline.read_value();
        self.status.set(match written {
            Err(error) => SaveStatus::Failed(error),
            Ok(()) if baseline.revision.is_some() => SaveStatus::Saved,
            Ok(()) => SaveStatus::Untouched,
        });
        self.look_for_rival();
    }

    fn look_for_rival(self) {
        let baseline = self.baseline.read_value();
        let rival = self.library.read_value().rival(&baseline.draft.id, baseline.revision.as_ref());
        let is_gone = |revision| self.library.read_value().raw(revision).is_none();
        if rival.is_none()
            && self.status.get_untracked() == SaveStatus::Saved
            && baseline.revision.as_ref().is_some_and(is_gone)
        {
            self.status.set(SaveStatus::Deleted);
        }
        if rival != self.rival.get_untracked() {
            self.rival.set(rival);
        }
    }

    /// The open draft's earlier versions, newest first.
    pub fn versions(self) -> Vec<Version> {
        self.library.read_value().versions(&self.baseline.read_value().draft.id)
    }

    /// Whether the open draft is among this browser's drafts.
    pub fn is_stored(self) -> bool {
        self.status.track();
        self.baseline.read_value().revision.is_some()
    }

    pub fn is_open(self, revision: &Revision) -> bool {
        self.baseline.read_value().revision.as_ref() == Some(revision)
    }
}

impl Workspace {
    pub(super) fn save_automatically(self) {
        let storage = self.storage;
        let scheduled = StoredValue::new(false);
        Effect::new(move || {
            let saved = &storage.baseline.read_value().draft;
            let changes = [
                *self.contract.read() != saved.contract,
                *self.text.read() != saved.text,
                *self.requirement.read() != saved.requirement,
                self.rules.get() != saved.rules,
            ];
            if !changes.contains(&true) || std::mem::replace(&mut *scheduled.write_value(), true) {
                return;
            }
            if !matches!(storage.status.get_untracked(), SaveStatus::Failed(_)) {
                storage.status.set(SaveStatus::Saving);
            }
            let save = move || {
                scheduled.set_value(false);
                self.save();
            };
            set_timeout(save, SAVE_DELAY);
        });
        Effect::watch(move || self.generations.track(), move |_, _, _| self.save(), false);
        Effect::watch(move || self.hints.track(), move |_, _, _| self.save(), false);
        Effect::watch(move || self.exercise.track(), move |_, _, _| self.save(), false);
        window_event_listener(ev::storage, move |_| storage.look_for_rival());
        // Phones close a hidden page without any further event.
        window_event_listener_untyped("visibilitychange", move |_| self.save());
        window_event_listener_untyped("pagehide", move |_| self.save());
        window_event_listener_untyped("beforeunload", move |event| {
            self.save();
            if matches!(storage.status.get_untracked(), SaveStatus::Failed(_) | SaveStatus::Deleted)
            {
                event.prevent_default();
            }
        });
    }

    /// The open draft as it stands, stamped as it was last saved.
    pub fn draft(self) -> Draft {
        let saved = &self.storage.baseline.read_value().draft;
        Draft {
            id: saved.id.clone(),
            name: self.name.get_untracked(),
            named: self.given_name.read_untracked().is_some(),
            contract: self.contract.get_untracked(),
            changed_at: saved.changed_at,
            requirement: self.requirement.get_untracked(),
            text: self.text.get_untracked(),
            rules: self.rules.get_untracked(),
            generations: self.generations.get_untracked(),
            hints: self.hints.get_untracked(),
            exercise: self.exercise.get_untracked(),
        }
    }

    /// Saves now, if anything has changed.
    pub fn save(self) {
        let draft = self.draft();
        if draft != self.storage.baseline.read_value().draft {
            self.store(Draft { changed_at: now(), ..draft });
        }
        self.storage.write();
    }

    /// Changes a run on nobody's behalf, so that a draft which is not stored stays so.
    pub fn amend_run(self, index: usize, change: impl FnOnce(&mut Generation)) {
        self.generations.write().get_mut(index).map(change);
        let mut baseline = self.storage.baseline.write_value();
        if baseline.revision.is_none() {
            baseline.draft.generations = self.generations.get_untracked();
        }
    }

    /// Saves, and has the history keep this state when it is next changed.
    pub(super) fn save_as_milestone(self) {
        self.save();
        self.storage.baseline.write_value().version_due = 0;
    }

    pub(super) fn store(self, draft: Draft) {
        let mut library = self.storage.library.write_value();
        let mut baseline = self.storage.baseline.write_value();
        let saved = library.save(&draft, baseline.revision.as_ref());
        if let Some(fork) = &saved.fork {
            self.given_name.set(Some(fork.name.clone()));
            let message = format!(
                "Another tab changed this draft, so your work here goes on as “{}”.",
                fork.name
            );
            self.toasts.show(Tone::Info, message);
        }
        let draft = saved.fork.unwrap_or(draft);
        Origin::Draft(&draft.id).remember();
        baseline.revision = Some(saved.revision);
        let Draft { changed_at, requirement, text, .. } = std::mem::take(&mut baseline.draft);
        let label = if draft.text != text {
            Some(self.storage.last_change.get_value())
        } else {
            (draft.requirement != requirement).then(|| "Edit the requirement".into())
        };
        if let Some(label) = label {
            let label = std::mem::replace(&mut baseline.label, label);
            if draft.changed_at >= baseline.version_due {
                baseline.version_due = draft.changed_at + VERSION_INTERVAL;
                library.keep_version(&draft.id, &Version { changed_at, label, requirement, text });
            }
        }
        baseline.draft = draft;
    }
}
