//! The drafts in one browser, which several tabs use at once with no lock.
//!
//! No key is ever written twice. A save adds a new key and then removes the one that it started
//! from, so however two tabs interleave, neither can remove work that it has not seen.

use super::{
    Draft, Millis, RecordError, Store, StoreError, Version, history, record, shelf::Shelf,
};

/// Followed by `<draft id>.<unique>`.
const DRAFTS: &str = "fsm-scg.draft.";
/// Followed by `<draft id>.<time>-<unique>`.
const VERSIONS: &str = "fsm-scg.version.";

/// Names one saved state of one draft.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Revision(String);

/// What a list of drafts shows.
#[derive(Clone, Debug, PartialEq)]
pub struct Entry {
    pub revision: Revision,
    pub id: String,
    pub name: String,
    pub changed_at: Millis,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Listing {
    /// The most recently changed comes first.
    pub drafts: Vec<Entry>,
    pub unreadable: Vec<(Revision, RecordError)>,
}

pub struct Saved {
    pub revision: Revision,
    /// Another tab had changed the draft, so the work was saved as this new one.
    pub fork: Option<Draft>,
}

pub struct Library<S> {
    shelf: Shelf<S>,
    tab: u64,
    issued: u64,
}

impl<S: Store> Library<S> {
    /// `tab` is a random number, which keeps this tab's keys apart from all others.
    pub fn new(store: S, tab: u64) -> Self {
        Self { shelf: Shelf::new(store), tab, issued: 0 }
    }

    pub fn new_id(&mut self) -> String {
        self.issued += 1;
        format!("{:x}-{:06x}", self.tab, self.issued)
    }

    pub fn list(&self) -> Listing {
        let mut listing = Listing::default();
        for revision in self.shelf.keys(DRAFTS).into_iter().map(Revision) {
            match self.load(&revision) {
                Ok(Draft { id, name, changed_at, .. }) => {
                    listing.drafts.push(Entry { revision, id, name, changed_at });
                }
                Err(RecordError::Gone) => {}
                Err(error) => listing.unreadable.push((revision, error)),
            }
        }
        listing.drafts.sort_by_key(|entry| std::cmp::Reverse(entry.changed_at));
        listing
    }

    pub fn load(&self, revision: &Revision) -> Result<Draft, RecordError> {
        record::read(&self.raw(revision).ok_or(RecordError::Gone)?)
    }

    /// The record exactly as it is stored.
    pub fn raw(&self, revision: &Revision) -> Option<String> {
        self.shelf.get(&revision.0)
    }

    /// A revision of the draft other than `known`: another tab's work.
    pub fn rival(&self, id: &str, known: Option<&Revision>) -> Option<Revision> {
        let revisions = self.shelf.keys(&format!("{DRAFTS}{id}.")).into_iter().map(Revision);
        revisions.into_iter().find(|revision| Some(revision) != known)
    }

    /// Replaces `base`, the revision that the work started from. `write` makes it last.
    pub fn save(&mut self, draft: &Draft, base: Option<&Revision>) -> Saved {
        let contested = self.rival(&draft.id, base).is_some();
        let fork = contested.then(|| draft.clone().copy(self.new_id(), "second tab"));
        let draft = fork.as_ref().unwrap_or(draft);
        let key = format!("{DRAFTS}{}.{}", draft.id, self.new_id());
        self.shelf.put(key.clone(), record::write(draft), base.map(|base| base.0.as_str()));
        Saved { revision: Revision(key), fork }
    }

    /// Stores all that is only in memory. When room is short, the oldest versions yield to drafts.
    pub fn write(&mut self) -> Result<(), StoreError> {
        let mut versions = self.shelf.keys(VERSIONS);
        versions.sort_by_key(|key| version_time(key));
        self.shelf.write(DRAFTS, &versions)?;
        // A version that finds no room stays in memory; the work itself is safe.
        _ = self.shelf.write(VERSIONS, &versions);
        Ok(())
    }

    /// Removes a draft, and its history unless another tab's revision still needs that.
    pub fn delete(&mut self, revision: &Revision) {
        self.shelf.remove(&revision.0);
        let id = revision.0[DRAFTS.len()..].split('.').next().unwrap_or_default();
        if self.rival(id, None).is_none() {
            self.version_keys(id).iter().for_each(|key| self.shelf.remove(key));
        }
    }

    /// The newest comes first.
    pub fn versions(&self, id: &str) -> Vec<Version> {
        self.version_keys(id).iter().rev().filter_map(|key| self.version(key)).collect()
    }

    /// Adds to a draft's history, unless that already ends with the same content.
    pub fn keep_version(&mut self, id: &str, version: &Version) {
        let last = self.version_keys(id).last().and_then(|key| self.version(key));
        if last.is_some_and(|last| {
            last.text == version.text && last.requirement == version.requirement
        }) {
            return;
        }
        let key = format!("{VERSIONS}{id}.{}-{}", version.changed_at, self.new_id());
        self.shelf.put(key, record::write(version), None);
        let keys = self.version_keys(id);
        let times: Vec<_> = keys.iter().map(|key| version_time(key)).collect();
        if let Some(index) = history::surplus(&times) {
            self.shelf.remove(&keys[index]);
        }
    }

    fn version(&self, key: &str) -> Option<Version> {
        record::read(&self.shelf.get(key)?).ok()
    }

    fn version_keys(&self, id: &str) -> Vec<String> {
        let mut keys = self.shelf.keys(&format!("{VERSIONS}{id}."));
        keys.sort_by_key(|key| version_time(key));
        keys
    }
}

fn version_time(key: &str) -> Millis {
    let time = key.rsplit('.').next().and_then(|end| end.split('-').next());
    time.and_then(|time| time.parse().ok()).unwrap_or_default()
}
