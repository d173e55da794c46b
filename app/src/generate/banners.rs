//! The questions that wait above the diagram.

use leptos::prelude::*;
use shared::generation::Next;
use shared::text::count_of;

use super::change::{Change, ProposalBanner};
use super::runner::Runner;
use crate::exercise::ExerciseBanner;
use crate::ui::{Button, Notice, Tone, icons};

#[component]
pub fn Banners() -> impl IntoView {
    let runner = expect_context::<Runner>();
    let change = expect_context::<Change>();
    view! {
        <ExerciseBanner />
        <Show when=move || *runner.next.read() == Some(Next::AwaitApproval) && !change.is_open()>
            <Approval runner />
        </Show>
        <ProposalBanner />
    }
}

#[component]
pub fn Approval(runner: Runner) -> impl IntoView {
    let workspace = runner.workspace;
    let state = Memo::new(move |_| {
        let errors =
            workspace.document.read().diagnostics.iter().filter(|it| it.is_error()).count();
        (errors, workspace.broken.get() || workspace.fsm.read().states.is_empty())
    });
    move || {
        let (errors, unusable) = state.get();
        let (tone, title, advice, label) = match errors {
            _ if unusable => (
                Tone::Danger,
                "There is no machine to approve".into(),
                "Draw one, correct the JSON, or generate again.",
                "Approve",
            ),
            0 => (
                Tone::Info,
                "Is this the contract that you meant?".into(),
                "Edit it as you like; the code is written from what you approve.",
                "Approve",
            ),
            count => (
                Tone::Warning,
                format!("The machine has {}", count_of(count, "error")),
                "Correct it first, or the code will inherit its faults.",
                "Approve anyway",
            ),
        };
        let class = if errors == 0 { "primary" } else { "" };
        view! {
            <Notice tone>
                <div class="banner row wrap">
                    <div class="grow"><strong>{title}</strong><p class="hint">{advice}</p></div>
                    <Button class glyph=icons::CHECK disabled=unusable on_press=move || runner.approve()>{label}</Button>
                </div>
            </Notice>
        }
    }
}
