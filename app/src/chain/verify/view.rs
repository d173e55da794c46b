//! The Verify tab's layout: the button, the progress, the headline and the three views.

use leptos::prelude::*;
use shared::{
    text::count_of,
    verify::{Progress, Status},
};

use super::{Activity, Verified, Verifier, findings::Findings, names::Names};
use crate::{
    chain::{Evidence, build::WhenBuilt, source::SourceLine},
    ui::{CodeEditor, EmptyState, Language, Notice, Tabs, Tone, icons, prose},
};

#[derive(Clone, Copy, PartialEq)]
enum Part {
    Verdicts,
    Code,
    Names,
}

#[component]
pub fn VerifyView() -> impl IntoView {
    let verifier = expect_context::<Evidence>().verifier;
    let part = RwSignal::new(Part::Verdicts);
    let parts = [(Part::Verdicts, "Verdicts"), (Part::Code, "Code"), (Part::Names, "Names")];
    let content = move || match part.get() {
        Part::Verdicts => view! {
            <Show when=move || verifier.verified.read().is_some() fallback=Introduction>
                <Findings verifier />
            </Show>
        }
        .into_any(),
        Part::Code => view! { <Code verifier /> }.into_any(),
        Part::Names => view! { <Names /> }.into_any(),
    };
    view! {
        <WhenBuilt>
            <Controls verifier />
            <div class="verify-tabs"><Tabs label="Verification" tabs=parts.to_vec() selected=part /></div>
            <div class="verify-part" role="group" aria-label="Results" tabindex="0">{content}</div>
        </WhenBuilt>
    }
}

#[component]
fn Introduction() -> impl IntoView {
    view! {
        <EmptyState glyph=icons::LIST_CHECKS title="Does the code obey the diagram?">
            <p>
                "A search tries to take each transition, and tries every function in every state, with other "
                "callers, values and times. The server then tries to prove that no other move is possible."
            </p>
        </EmptyState>
    }
}

#[component]
fn Controls(verifier: Verifier) -> impl IntoView {
    let is_busy = Memo::new(move |_| {
        matches!(*verifier.activity.read(), Activity::Searching(_) | Activity::Proving)
    });
    let name = move || Some(verifier.build.built.get()?.description.matching.contract.clone());
    // A correction takes a moment to reach the worker.
    let lags = move || {
        verifier.build.built.get().map(|it| it.setup.inputs.clone()) != verifier.build.inputs.get()
    };
    let label = move || match (is_busy.get(), verifier.verified.read().is_some()) {
        (true, _) => "Cancel",
        (false, true) => "Verify again",
        (false, false) => "Verify",
    };
    let press =
        move |_| if is_busy.get_untracked() { verifier.cancel() } else { verifier.verify() };
    let activity = move || match verifier.activity.get() {
        Activity::Idle => None,
        Activity::Failed(why) => {
            Some(view! { <Notice tone=Tone::Danger>{prose(&why)}</Notice> }.into_any())
        }
        Activity::Searching(progress) => Some(working(Some(progress)).into_any()),
        Activity::Proving => Some(working(None).into_any()),
    };
    let headline = move || {
        let verified = verifier
            .verified
            .get()
            .filter(|_| !matches!(*verifier.activity.read(), Activity::Searching(_)))?;
        let (tone, title) = match verifier.fresh() {
            Some(_) => headline(&verified),
            None => (Tone::Neutral, "Stale: the code, the machine or the names have changed"),
        };
        Some(
            view! { <Notice tone><strong>{title}</strong><p class="hint">{verified.report.summary()}</p></Notice> },
        )
    };
    view! {
        <div class="section stack verify-controls">
            <div class="row">
                <div class="grow"><h2 class="chain-title truncate">{name}</h2><SourceLine /></div>
                <button type="button" class="button" class:primary=move || !is_busy.get() disabled=move || !is_busy.get() && lags() on:click=press>
                    {label}
                </button>
            </div>
            {headline}
            {activity}
        </div>
    }
}

/// Without progress, it is the server that works.
fn working(progress: Option<Progress>) -> impl IntoView {
    let words = progress.map_or("Proving on the server…".into(), |it| match it.transitions {
        0 => "Searching…".into(),
        all => format!(
            "Searching: {}, {} of {} taken, {}",
            count_of(it.calls as usize, "call"),
            it.taken,
            count_of(all, "transition"),
            count_of(it.violations, "violation"),
        ),
    });
    view! {
        <div class="field">
            <progress aria-label="Progress" max=progress.map(|it| it.max_calls.max(1)) value=progress.map(|it| it.calls)></progress>
            <span class="hint">{words}</span>
        </div>
    }
}

fn headline(Verified { report, proof, is_recorded, .. }: &Verified) -> (Tone, &'static str) {
    if *is_recorded && report.obeys() {
        (Tone::Neutral, "No violation found in the recorded bytecode")
    } else if *is_recorded {
        (Tone::Danger, "The recorded bytecode breaks its machine")
    } else if !report.obeys() {
        (Tone::Danger, "The contract breaks its machine")
    } else if report.count(Status::Untested) > 0 {
        (Tone::Warning, "No violation found, but not every transition was taken")
    } else if proof.as_ref().is_some_and(|proof| proof.proves(report)) {
        (Tone::Success, "Proved: the contract makes only the machine's moves")
    } else {
        (Tone::Success, "Every transition works, and no violation was found")
    }
}

#[component]
fn Code(verifier: Verifier) -> impl IntoView {
    let source = Memo::new(move |_| {
        verifier.build.inputs.get().map(|it| it.source.clone()).unwrap_or_default()
    });
    let reveal = move || {
        let report = &verifier.fresh()?.report;
        let selected =
            verifier.build.workspace.selected().and_then(|it| report.transition(it)?.span);
        selected.or_else(|| report.violations.first()?.span)
    };
    view! {
        <CodeEditor
            label="Verified source"
            language=Language::Solidity
            text=source
            read_only=true
            notes=Signal::derive(move || verifier.notes(&source.read()))
            reveal=Signal::derive(reveal)
        />
    }
}
