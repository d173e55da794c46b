//! A store that may refuse writes, with what it refused held in memory until it accepts them.

use std::collections::{BTreeMap, BTreeSet};

/// The host's keys and values: in the page, `localStorage`.
pub trait Store {
    fn keys(&self) -> Vec<String>;
    fn get(&self, key: &str) -> Option<String>;
    fn set(&self, key: &str, value: &str) -> Result<(), StoreError>;
    fn remove(&self, key: &str);
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum StoreError {
    #[error("this browser's storage is full")]
    Full,
    #[error("this browser blocks storage")]
    Blocked,
}

struct Held {
    value: String,
    /// A stored key to remove once this one is safely written.
    replaces: Option<String>,
}

pub(super) struct Shelf<S> {
    store: S,
    held: BTreeMap<String, Held>,
}

impl<S: Store> Shelf<S> {
    pub fn new(store: S) -> Self {
        Self { store, held: BTreeMap::new() }
    }

    /// In ascending order.
    pub fn keys(&self, prefix: &str) -> Vec<String> {
        let mut keys: BTreeSet<_> = self.store.keys().into_iter().collect();
        for (key, held) in &self.held {
            keys.insert(key.clone());
            held.replaces.as_ref().map(|replaced| keys.remove(replaced));
        }
        keys.into_iter().filter(|key| key.starts_with(prefix)).collect()
    }

    pub fn get(&self, key: &str) -> Option<String> {
        self.held.get(key).map(|held| held.value.clone()).or_else(|| self.store.get(key))
    }

    /// Holds a value until `write` stores it.
    pub fn put(&mut self, key: String, value: String, replaces: Option<&str>) {
        let replaces = replaces.and_then(|old| match self.held.remove(old) {
            Some(never_stored) => never_stored.replaces,
            None => Some(old.to_owned()),
        });
        self.held.insert(key, Held { value, replaces });
    }

    pub fn remove(&mut self, key: &str) {
        let replaced = self.held.remove(key).and_then(|held| held.replaces);
        self.store.remove(replaced.as_deref().unwrap_or(key));
    }

    /// Stores the held keys under `prefix`. To make room it gives up the `spare` keys, in order,
    /// but only if that is enough.
    pub fn write(&mut self, prefix: &str, spare: &[String]) -> Result<(), StoreError> {
        let mut outcome = Ok(());
        self.held.retain(|key, held| {
            if !key.starts_with(prefix) {
                return true;
            }
            let written = set_making_room(&self.store, key, &held.value, spare);
            if let (Ok(()), Some(replaced)) = (written, &held.replaces) {
                self.store.remove(replaced);
            }
            outcome = outcome.and(written);
            written.is_err()
        });
        outcome
    }
}

fn set_making_room(
    store: &impl Store,
    key: &str,
    value: &str,
    spare: &[String],
) -> Result<(), StoreError> {
    let mut given_up = Vec::new();
    let mut spare = spare.iter().filter_map(|key| Some((key, store.get(key)?)));
    loop {
        let Err(error) = store.set(key, value) else { return Ok(()) };
        let Some((key, value)) = spare.next().filter(|_| error == StoreError::Full) else {
            given_up
                .into_iter()
                .try_for_each(|(key, value): (&String, String)| store.set(key, &value))?;
            return Err(error);
        };
        store.remove(key);
        given_up.push((key, value));
    }
}
