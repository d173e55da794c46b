//! Makes an exercise from the open draft, which is its solution.

use leptos::prelude::*;
use shared::exercise::{Exercise, ExerciseError};

use super::{Exercises, goals::goals, link_to};
use crate::shell::Tab;
use crate::ui::{Button, Dialog, EmptyState, Notice, Tone, download_text, icons};

const FILE: &str = "exercise.json";

#[component]
pub fn MakeDialog() -> impl IntoView {
    let exercises = expect_context::<Exercises>();
    view! { <Dialog open=exercises.making title="Make an exercise" wide=true><Maker exercises /></Dialog> }.into_any()
}

#[component]
fn Maker(exercises: Exercises) -> impl IntoView {
    let Exercises { workspace, making, .. } = exercises;
    // Both are the draft's own, so that closing the dialog loses neither.
    let (title, requirement) = (workspace.name, workspace.requirement);
    let made = Memo::new(move |_| {
        Exercise::of(
            &title.read(),
            &requirement.read(),
            workspace.rules.get(),
            &workspace.fsm.read(),
        )
    });
    if made.get_untracked() == Err(ExerciseError::NothingToMeet) {
        let show = move || {
            making.set(false);
            workspace.show(Tab::Properties);
        };
        return view! {
            <EmptyState glyph=icons::LIST_CHECKS title="Add what students must meet">
                <p>"Draw the solution in this draft, and give it ordering properties and traces. Students get those and the requirement, but not your machine."</p>
                <Button class="primary" on_press=show>"Go to Properties"</Button>
            </EmptyState>
        }
        .into_any();
    }
    let marks = move || {
        let marks = made.get().ok()?.mark(&workspace.fsm.read());
        let warning = "Your own machine does not meet every goal. Make sure that some machine can.";
        Some((
            (!marks.passes()).then(|| view! { <Notice tone=Tone::Warning>{warning}</Notice> }),
            goals(marks),
        ))
    };
    let outlets = move || {
        match made.get() {
        Err(error) => view! { <Notice tone=Tone::Warning>{format!("This is no exercise: {error}.")}</Notice> }.into_any(),
        Ok(exercise) if exercise.requirement.is_empty() => {
            view! { <p class="hint">"Write the requirement to get the link and the file."</p> }.into_any()
        }
        Ok(exercise) => view! {
            {link_to(&exercise.blank_draft())}
            <div><Button glyph=icons::DOWNLOAD on_press=move || download_text(FILE, "application/json", &exercise.write())>"Download the file"</Button></div>
            <p class="hint">"Give students the link or the file. Keep the file, to mark a folder of hand-ins:"</p>
            <pre class="command">{format!("fsm-scg check FOLDER --exercise {FILE} > marks.csv")}</pre>
        }
        .into_any(),
    }
    };
    view! {
        <div class="exercise-maker">
            <div class="stack">
                <label class="field">
                    <span class="field-label">"Title"</span>
                    <input class="input" prop:value=title.get_untracked() on:input=move |event| workspace.rename(&event_target_value(&event)) />
                </label>
                <label class="field">
                    <span class="field-label">"Requirement for students"</span>
                    <textarea class="input requirement" bind:value=requirement></textarea>
                </label>
                {outlets}
            </div>
            <div class="stack inset card">
                <p class="hint">"Students get these and an empty machine. Yours stays here."</p>
                {marks}
            </div>
        </div>
    }
    .into_any()
}
