//! The tokens that the class has spent, and the cap on them.

use leptos::{ev::SubmitEvent, prelude::*};
use shared::wire::{TokenSettings, Tokens};

use super::page::{Desk, part};
use crate::{
    api,
    ui::{Button, Notice, Tone},
};

pub fn tokens(desk: Desk) -> AnyView {
    let tokens = Memo::new(move |_| desk.overview.read().tokens);
    let typed = RwSignal::new(tokens.get().cap.map(|cap| cap.to_string()).unwrap_or_default());
    let set =
        move |cap, reset| desk.command(Box::pin(api::set_tokens(TokenSettings { cap, reset })));
    let submit = move |event: SubmitEvent| {
        event.prevent_default();
        match typed.read_untracked().replace([',', ' '], "").as_str() {
            "" => set(None, false),
            digits => match digits.parse() {
                Ok(cap) => set(Some(cap), false),
                Err(_) => {
                    desk.refusal.set(Some("The cap is a whole number, such as 500000.".into()))
                }
            },
        }
    };
    let summary = Signal::derive(move || match tokens.get() {
        Tokens { spent, cap: Some(cap) } => format!("{spent} of {cap} spent"),
        Tokens { spent, cap: None } => format!("{spent} spent, no cap"),
    });
    let gauge = move || {
        let Tokens { spent, cap } = tokens.get();
        Some(match cap? {
            cap if spent < cap => view! { <progress aria-label="Tokens spent" value=spent max=cap></progress> }.into_any(),
            _ => view! { <Notice tone=Tone::Warning>"The cap is reached, so the model takes no more requests."</Notice> }.into_any(),
        })
    };
    let content = view! {
        {gauge}
        <form class="stack" on:submit=submit>
            <label class="field">
                <span class="field-label">"Cap on prompts and replies together"</span>
                <input class="input" inputmode="numeric" placeholder="No cap" bind:value=typed />
            </label>
            <div class="dialog-actions">
                <Button on_press=move || set(tokens.get_untracked().cap, true)>"Count from zero"</Button>
                <button class="button primary">"Set the cap"</button>
            </div>
        </form>
    };
    part("Tokens", summary, content.into_any())
}
