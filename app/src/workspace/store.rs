//! `localStorage` as a store for drafts. Being synchronous, it can be written as the page closes.

use leptos::prelude::window;
use shared::draft::{Store, StoreError};
use wasm_bindgen::JsCast;
use web_sys::DomException;

pub struct BrowserStore(Option<web_sys::Storage>);

impl BrowserStore {
    pub fn open() -> Self {
        Self(window().local_storage().ok().flatten())
    }
}

impl Store for BrowserStore {
    fn keys(&self) -> Vec<String> {
        let keys = self.0.iter().flat_map(|storage| js_sys::Object::keys(storage));
        keys.filter_map(|key| key.as_string()).collect()
    }

    fn get(&self, key: &str) -> Option<String> {
        self.0.as_ref()?.get_item(key).ok()?
    }

    fn set(&self, key: &str, value: &str) -> Result<(), StoreError> {
        self.0.as_ref().ok_or(StoreError::Blocked)?.set_item(key, value).map_err(
            |error| match error.dyn_ref().map(DomException::name).as_deref() {
                Some("QuotaExceededError") => StoreError::Full,
                _ => StoreError::Blocked,
            },
        )
    }

    fn remove(&self, key: &str) {
        self.0.as_ref().map(|storage| storage.remove_item(key));
    }
}
