//! A student's machine as a link or a file, under their name.

use leptos::prelude::*;
use shared::draft::Draft;
use shared::link::{Bundle, Design};

use super::{Exercises, link_to};
use crate::shell::remembered;
use crate::ui::{Button, Dialog, Notice, Tone, download_text, icons};

#[component]
pub fn HandInDialog() -> impl IntoView {
    let exercises = expect_context::<Exercises>();
    let (workspace, student) = (exercises.workspace, remembered("student", String::new()));
    let answer =
        move || Draft { name: student.read().trim().into(), named: true, ..workspace.draft() };
    let download = move || {
        let bundle = Bundle { draft: Design::of(&untrack(answer)), generation: None };
        let name = format!("{}.{}", bundle.title(), Bundle::EXTENSION);
        match bundle.write() {
            Ok(text) => download_text(&name, "application/json", &text),
            Err(error) => {
                workspace.toasts.show(Tone::Danger, format!("There is no file: {error}."))
            }
        }
    };
    let progress = move || {
        let (tone, words) = exercises.progress();
        view! { <Notice tone><strong>{words}</strong></Notice> }
    };
    let unnamed = || view! { <p class="hint">"Give your name to get the link and the file."</p> };
    view! {
        <Dialog open=exercises.handing_in title="Hand in">
            {progress}
            <label class="field">
                <span class="field-label">"Your name"</span>
                <input class="input" autofocus autocomplete="name" bind:value=student />
            </label>
            <Show when=move || !student.read().trim().is_empty() fallback=unnamed>
                <p>"Nothing is sent from here. Give your teacher this link or the file: each holds your name and your draft as it is now."</p>
                {move || link_to(&answer())}
                <div class="dialog-actions">
                    <Button glyph=icons::DOWNLOAD on_press=download>"Download the file"</Button>
                </div>
            </Show>
        </Dialog>
    }
    .into_any()
}
