//! Keys that work in every view.

use leptos::{ev, prelude::*};
use wasm_bindgen::JsCast;
use web_sys::{Element, Event};

use crate::workspace::Workspace;

const TEXT_FIELD: &str = "textarea, input:not([type=checkbox], [type=radio]), .code-editor";

pub fn listen(workspace: Workspace) {
    window_event_listener(ev::keydown, move |event| {
        let is_command = (event.ctrl_key() || event.meta_key()) && !event.alt_key();
        if !is_command || event.default_prevented() {
            return;
        }
        let command = match (event.key().to_lowercase().as_str(), event.shift_key()) {
            ("s", false) => Workspace::save,
            _ if has_own_history(&event) => return,
            ("z", false) => Workspace::undo,
            ("z", true) | ("y", false) => Workspace::redo,
            _ => return,
        };
        event.prevent_default();
        command(workspace);
    });
}

pub fn is_typing(event: &Event) -> bool {
    innermost(event, TEXT_FIELD).is_some()
}

/// Text that is not the machine's, such as the requirement, keeps the browser's own undo.
fn has_own_history(event: &Event) -> bool {
    innermost(event, &format!("dialog, {TEXT_FIELD}"))
        .is_some_and(|field| !field.has_attribute("data-page-history"))
}

/// The nearest match around an event's target, looking inside shadow roots too.
fn innermost(event: &Event, selector: &str) -> Option<Element> {
    let mut path = event.composed_path().into_iter().filter_map(|it| it.dyn_into::<Element>().ok());
    path.find(|element| element.matches(selector).unwrap_or(false))
}
