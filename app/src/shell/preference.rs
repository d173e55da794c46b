//! Small choices, such as the theme, that the browser remembers.

use std::str::FromStr;

use leptos::prelude::*;
use shared::draft::Store;

use crate::workspace::BrowserStore;

/// A text that all tabs share. Where the store refuses it, it lasts as long as the page.
#[derive(Clone, Copy)]
pub struct Kept {
    key: StoredValue<String>,
    /// What the store refused.
    held: StoredValue<String>,
}

impl Kept {
    pub fn new(name: &str) -> Self {
        Self { key: StoredValue::new(format!("fsm-scg.{name}")), held: StoredValue::default() }
    }

    /// Empty if there is none.
    pub fn get(self) -> String {
        BrowserStore::open().get(&self.key.read_value()).unwrap_or_else(|| self.held.get_value())
    }

    pub fn set(self, text: &str) {
        let (store, key) = (BrowserStore::open(), self.key.read_value());
        let is_stored = !text.is_empty() && store.set(&key, text).is_ok();
        if !is_stored {
            store.remove(&key);
        }
        self.held.set_value(if is_stored { "" } else { text }.into());
    }
}

/// A signal whose changes outlive the page. A blocked store only means that they do not.
pub fn remembered<T>(name: &str, default: T) -> RwSignal<T>
where
    T: FromStr + ToString + Send + Sync + 'static,
{
    let kept = Kept::new(name);
    let stored = Some(kept.get()).filter(|text| !text.is_empty());
    let value = RwSignal::new(stored.and_then(|text| text.parse().ok()).unwrap_or(default));
    Effect::watch(move || value.with(T::to_string), move |text, _, _| kept.set(text), false);
    value
}
