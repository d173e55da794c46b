//! Small choices, such as the theme, that the browser remembers.

use std::str::FromStr;

use leptos::prelude::*;

/// A signal whose changes outlive the page. A blocked store only means that they do not.
pub fn remembered<T>(name: &str, default: T) -> RwSignal<T>
where
    T: FromStr + ToString + Send + Sync + 'static,
{
    let key = format!("fsm-scg.{name}");
    let storage = window().local_storage().ok().flatten();
    let stored = storage.as_ref().and_then(|storage| storage.get_item(&key).ok()??.parse().ok());
    let value = RwSignal::new(stored.unwrap_or(default));
    let store =
        move |text: &String| _ = storage.as_ref().map(|storage| storage.set_item(&key, text));
    Effect::watch(move || value.with(T::to_string), move |text, _, _| store(text), false);
    value
}
