//! Says where the contract comes from, and lets a file take its place.

use leptos::{prelude::*, task::spawn_local};
use shared::text::normalize;
use web_sys::HtmlInputElement;

use crate::{
    exchange::text_of,
    generate::{Contracts, Origin},
    ui::{Toasts, Tone},
};

#[component]
pub fn SourceLine() -> impl IntoView {
    let (contracts, toasts) = (expect_context::<Contracts>(), expect_context::<Toasts>());
    let origin = move || {
        Some(match contracts.shown.get()?.origin {
            Origin::Printed => "Printed from the machine",
            Origin::Detached => "Your own source",
            Origin::Generated => "Generated",
        })
    };
    let open = move |event| {
        let input = event_target::<HtmlInputElement>(&event);
        let Some(file) = input.files().and_then(|files| files.get(0)) else { return };
        input.set_value("");
        spawn_local(async move {
            match text_of(&file).await {
                Ok(text) => contracts.open(normalize(&text)),
                Err(cause) => {
                    toasts.show(Tone::Danger, format!("Could not open {}: {cause}.", file.name()))
                }
            }
        });
    };
    view! {
        <p class="hint">
            {origin} " · "
            <label class="chain-open">
                "Open a .sol file"
                <input type="file" class="visually-hidden" accept=".sol,.txt" on:change=open />
            </label>
        </p>
    }
}
