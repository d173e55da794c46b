//! Buttons. `class` takes `primary`, `ghost`, `danger` and `small`.

use leptos::prelude::*;

use super::{Glyph, Icon};

#[component]
pub fn Button(
    #[prop(into)] on_press: UnsyncCallback<()>,
    #[prop(optional)] glyph: Option<Glyph>,
    #[prop(optional)] class: &'static str,
    #[prop(optional, into)] disabled: Signal<bool>,
    children: Children,
) -> impl IntoView {
    view! {
        <button
            type="button"
            class=format!("button {class}")
            disabled=move || disabled.get()
            on:click=move |_| on_press.run(())
        >
            {glyph.map(|glyph| view! { <Icon glyph /> })}
            {children()}
        </button>
    }
}

/// A button that shows only an icon; `label` is its name and its tooltip.
#[component]
pub fn IconButton(
    #[prop(into)] glyph: Signal<Glyph>,
    #[prop(into)] label: Signal<String>,
    #[prop(into)] on_press: UnsyncCallback<()>,
    #[prop(optional)] class: &'static str,
    #[prop(optional, into)] disabled: Signal<bool>,
) -> impl IntoView {
    view! {
        <button
            type="button"
            class=format!("button ghost icon-only {class}")
            aria-label=move || label.get()
            title=move || label.get()
            disabled=move || disabled.get()
            on:click=move |_| on_press.run(())
        >
            <Icon glyph />
        </button>
    }
}
