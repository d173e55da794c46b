//! The form for the access code or the teacher's key, and what the page says of this browser's standing.

use leptos::{ev::SubmitEvent, prelude::*, task::spawn_local};
use shared::wire::Access;

use crate::{
    api::server,
    ui::{Notice, Tone, prose},
};

const MAX_NAME_LENGTH: usize = 40;
const WITHOUT_SERVER: &str = " Editing, draft links, files, lessons and running a recorded contract \
    work without one. Generating, compiling, Slither, proofs and short links need `fsm-scg serve`.";

#[component]
pub fn Membership() -> impl IntoView {
    let server = server();
    let join = move |words| {
        view! { <button type="button" class="link" on:click=move |_| server.joining.set(true)>{words}</button> }
    };
    move || {
        server.joining.track();
        Some(match server.status.read().as_ref()?.as_ref().map(|status| status.access) {
            Err(_) => view! {
                <Notice tone=Tone::Neutral><strong>"No server can be reached."</strong>{prose(WITHOUT_SERVER)}</Notice>
            }
            .into_any(),
            Ok(Access::Visitor) => view! {
                <Notice tone=Tone::Info>"Generating, compiling and short links need this server's access code. "{join("Enter the code")}</Notice>
            }
            .into_any(),
            Ok(Access::Student) if server.code.get().is_empty() => return None,
            Ok(Access::Student) => {
                let (words, offer) = match server.name.get() {
                    name if name.is_empty() => ("You are in the class. ".into(), "Give your name"),
                    name => (format!("You are in the class as {name}. "), "Change"),
                };
                view! { <p class="hint membership">{words}{join(offer)}</p> }.into_any()
            }
            Ok(Access::Teacher) => {
                view! { <p class="hint">"You are the teacher here. "<a href="#teacher">"Teacher's page"</a></p> }.into_any()
            }
        })
    }
}

pub fn form(wanted: Access) -> AnyView {
    let server = server();
    let is_student = wanted == Access::Student;
    let (code, name) = (RwSignal::new(String::new()), RwSignal::new(server.name.get()));
    let (failure, is_busy) = (RwSignal::new(None::<String>), RwSignal::new(false));
    let needs_code = move || server.access.get() < Some(wanted);
    let submit = move |event: SubmitEvent| {
        event.prevent_default();
        server.name.set(name.read_untracked().trim());
        let code = untrack(needs_code).then(|| code.get_untracked());
        is_busy.set(true);
        spawn_local(async move {
            let joined = match code {
                Some(code) => server.join(&code, wanted).await,
                None => Ok(()),
            };
            is_busy.try_set(false);
            match joined {
                Ok(()) => server.joining.set(false),
                Err(cause) => _ = failure.try_set(Some(cause.message)),
            }
        });
    };
    let (words, label, kind) = match wanted {
        Access::Teacher => (
            "`fsm-scg serve` prints the teacher's link, with the key in it, when it starts.",
            "Teacher's key",
            "password",
        ),
        _ => (
            "This server needs an access code for its model, its compiler and short links. Your teacher has it.",
            "Access code",
            "text",
        ),
    };
    let code_field = move || {
        needs_code().then(|| {
            view! {
                <p>{prose(words)}</p>
                <label class="field">
                    <span class="field-label">{label}</span>
                    <input class="input mono" type=kind required autofocus autocomplete="off" spellcheck="false" bind:value=code />
                </label>
            }
            .into_any()
        })
    };
    let failure = move || {
        let text = failure.get()?;
        Some(view! { <Notice tone=Tone::Danger>{prose(&text)}</Notice> }.into_any())
    };
    view! {
        <form class="stack" on:submit=submit>
            {code_field}
            <label class="field" hidden=!is_student>
                <span class="field-label">"Your name, for the teacher's queue (optional)"</span>
                <input class="input" maxlength=MAX_NAME_LENGTH bind:value=name />
            </label>
            {failure}
            <div class="dialog-actions">
                <p class="hint grow">{move || server.waits.read().first().cloned()}</p>
                <button class="button primary" disabled=is_busy>"Continue"</button>
            </div>
        </form>
    }
    .into_any()
}
