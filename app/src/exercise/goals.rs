//! What a student sees while drafting: the task, and each goal met or not.

use leptos::prelude::*;
use shared::exercise::{Goal, Marks, Name};
use shared::explore::SCOPE_NOTE;

use super::Exercises;
use crate::shell::Pane;
use crate::ui::{Button, Icon, Notice, Tone, icons, prose};

#[component]
pub fn ExercisePanel() -> impl IntoView {
    let Exercises { marks, workspace, .. } = expect_context();
    move || {
        let exercise = workspace.exercise.get()?;
        let view = view! {
            <section class="exercise stack padded" aria-label="Exercise">
                <div><p class="field-label">"Exercise"</p><h2>{exercise.title}</h2></div>
                <p class="exercise-task">{exercise.requirement}</p>
                {move || marks.get().map(goals)}
                <p class="hint">{SCOPE_NOTE}</p>
            </section>
        };
        Some(view.into_any())
    }
}

#[component]
pub fn ExerciseBanner() -> impl IntoView {
    let exercises = expect_context::<Exercises>();
    let workspace = exercises.workspace;
    let progress =
        Memo::new(move |_| workspace.exercise.read().is_some().then(|| exercises.progress()));
    move || {
        let (tone, words) = progress.get()?;
        let view = view! {
            <Notice tone>
                <div class="notice-row">
                    <strong class="grow">{words}</strong>
                    <span class="row" class:narrow-only=move || !workspace.layout.generate_collapsed.get()>
                        <Button class="small" on_press=move || workspace.layout.show_pane(Pane::Generate)>"Goals"</Button>
                    </span>
                    <Button class="small" glyph=icons::UPLOAD on_press=move || exercises.handing_in.set(true)>"Hand in"</Button>
                </div>
            </Notice>
        };
        Some(view.into_any())
    }
}

pub(super) fn goals(Marks { goals, names }: Marks) -> AnyView {
    let has_no_names = names.is_empty();
    let name = |(name, is_used): (Name, bool)| {
        let (kind, text) = name.kind_and_text();
        let tone = if is_used { Tone::Success } else { Tone::Neutral };
        view! {
            <li class=format!("chip {}", tone.class())>
                <span class="toned row"><Icon glyph=tone.glyph() /></span>
                {(kind != "action").then(|| view! { <span class="muted">{kind} " "</span> })}
                {text.to_owned()}
                <span class="visually-hidden">{if is_used { ", in use" } else { ", not in use yet" }}</span>
            </li>
        }
    };
    let goal = |Goal { claim, fault }| {
        let (tone, word) =
            if fault.is_none() { (Tone::Success, "Met: ") } else { (Tone::Danger, "Not met: ") };
        view! {
            <li class=format!("check-row {}", tone.class())>
                <span class="toned"><Icon glyph=tone.glyph() /></span>
                <div class="grow">
                    <p><span class="visually-hidden">{word}</span>{prose(&claim)}</p>
                    {fault.map(|fault| view! { <p class="hint">{prose(&fault)}</p> })}
                </div>
            </li>
        }
    };
    view! {
        <div class="field" hidden=has_no_names>
            <span class="field-label">"Names to use"</span>
            <ul class="chips" aria-label="Names to use">{names.into_iter().map(name).collect_view()}</ul>
        </div>
        <div class="field">
            <span class="field-label">"Goals"</span>
            <ol class="verdicts" aria-label="Goals">{goals.into_iter().map(goal).collect_view()}</ol>
        </div>
    }
    .into_any()
}
