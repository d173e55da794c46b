//! The list of lessons.

use leptos::{prelude::*, task::spawn_local};
use shared::lesson::Listing;

use super::{Lessons, fetch};
use crate::ui::{Dialog, Icon, Notice, Tone, icons};

#[component]
pub fn LessonsDialog() -> impl IntoView {
    let Lessons { open, failure, .. } = expect_context();
    let listed = RwSignal::new(Vec::<Listing>::new());
    Effect::new(move || match open.get() {
        true => spawn_local(async move {
            match fetch("index").await {
                Ok(index) => listed.set(index),
                Err(message) => failure.set(Some(message)),
            }
        }),
        false => failure.set(None),
    });
    let card = |(number, Listing { id, title, summary }): (usize, Listing)| {
        view! {
            <li>
                <a class="lesson choice card" href=format!("#lesson={id}")>
                    <span class="step-number">{number}</span>
                    <span class="grow"><strong>{title}</strong><span class="muted">{summary}</span></span>
                    <Icon glyph=icons::ARROW_RIGHT />
                </a>
            </li>
        }
    };
    view! {
        <Dialog open title="Lessons">
            {move || failure.get().map(|message| view! { <Notice tone=Tone::Danger>{message}</Notice> })}
            <p>"Each follows one fault from the requirement to its repair, a step at a time. None needs a model, a key or the internet."</p>
            <ol class="choices">{move || (1..).zip(listed.get()).map(card).collect_view()}</ol>
            <p class="hint">"The replies are a script, model-written in advance. What the compiler, Slither and the search say about them is real."</p>
        </Dialog>
    }
    .into_any()
}
