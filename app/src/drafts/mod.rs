//! The drafts menu with its dialogs, and what the page says about saving.

mod history;
mod menu;
mod notices;

pub use menu::DraftsMenu;
pub use notices::{SaveIndicator, StorageNotices};

use leptos::prelude::*;
use shared::draft::{Millis, write_backup};
use wasm_bindgen::JsValue;

use crate::{ui::download_text, workspace::Workspace};

/// Every draft, stored or not, as one file that Import reads back.
fn download_backup(workspace: Workspace) {
    workspace.save();
    let library = workspace.storage.library.read_value();
    let stored = library.list().drafts;
    let mut drafts: Vec<_> =
        stored.iter().filter_map(|it| library.load(&it.revision).ok()).collect();
    if drafts.is_empty() {
        drafts.push(workspace.draft());
    }
    download_text("fsm-scg-drafts.json", "application/json", &write_backup(&drafts));
}

/// The time of day for today, and the date as well for earlier days.
pub fn when(time: Millis) -> String {
    let date = js_sys::Date::new(&(time as f64).into());
    let options = if date.to_date_string() == js_sys::Date::new_0().to_date_string() {
        r#"{"timeStyle":"short"}"#
    } else {
        r#"{"dateStyle":"medium","timeStyle":"short"}"#
    };
    date.to_locale_string("default", &js_sys::JSON::parse(options).unwrap_or(JsValue::UNDEFINED))
        .into()
}
