//! A server that a class shares: joining it, waiting for it, and the teacher's page.

mod joining;
mod links;
mod page;
mod queue;
mod tokens;

use leptos::{prelude::*, task::spawn_local};
use shared::{link::parameter, wire::Access};

use crate::{
    api::server,
    share::address,
    ui::{Dialog, Icon, Toasts, Tone, icons},
};
pub use joining::Membership;

const CODE_KEY: &str = "code";
const TEACHER_KEY: &str = "teacher";

/// The dialogs, and the words on a request that waits.
#[component]
pub fn Classroom() -> impl IntoView {
    let toasts = expect_context::<Toasts>();
    let teaching = RwSignal::new(false);
    address::watch(move || follow(teaching, toasts));
    Effect::new(move || {
        if !teaching.get() && parameter(&address::fragment(), TEACHER_KEY).is_some() {
            address::replace_fragment("");
        }
    });
    let wait = move || {
        let words = server().waits.read().first()?.clone();
        Some(view! { <p class="toast row info"><Icon glyph=icons::LOADER_CIRCLE attr:class="icon spin" />{words}</p> }.into_any())
    };
    view! {
        <div class="waiting" role="status" aria-label="Queue">{wait}</div>
        <Dialog open=server().joining title="Join the class">{joining::form(Access::Student)}</Dialog>
        <Dialog open=teaching title="Teacher's page" wide=true>{page::page()}</Dialog>
    }
}

/// Takes a code out of the address at once, since that may be on a projector.
fn follow(teaching: RwSignal<bool>, toasts: Toasts) {
    let fragment = address::fragment();
    let key = parameter(&fragment, TEACHER_KEY);
    let (given, wanted, rest) = match key {
        Some(_) => (key, Access::Teacher, TEACHER_KEY),
        None => (parameter(&fragment, CODE_KEY), Access::Student, ""),
    };
    if given.is_some() {
        address::replace_fragment(rest);
    }
    teaching.set(key.is_some());
    let code = given.and_then(|code| js_sys::decode_uri_component(code).ok()).map(String::from);
    spawn_local(async move {
        server().ask_status().await;
        let Some(code) = code.filter(|code| !code.is_empty()) else { return };
        match server().join(&code, wanted).await {
            Ok(()) if wanted == Access::Teacher => {}
            Ok(()) => toasts.show(Tone::Success, "You have joined the class."),
            Err(failure) => toasts.show(Tone::Danger, failure.message),
        }
    });
}
