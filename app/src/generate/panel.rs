//! The left pane: the requirement, the controls of a run, and its timeline.

use leptos::{ev::KeyboardEvent, prelude::*};
use shared::examples::{self, Match};

use super::change::{Change, ChangeForm};
use super::options::OptionsForm;
use super::{ModelPicker, runner::Runner, timeline::Timeline};
use crate::exercise::ExercisePanel;
use crate::teacher::Membership;
use crate::ui::{Button, icons};

#[component]
pub fn Panel() -> impl IntoView {
    let runner = expect_context::<Runner>();
    let change = expect_context::<Change>();
    let workspace = runner.workspace;
    let busy = Signal::derive(move || runner.live.busy.get() || change.is_open());
    let no_requirement =
        Signal::derive(move || busy.get() || workspace.requirement.read().trim().is_empty());
    let machine_fault = Memo::new(move |_| {
        let document = workspace.document.read();
        document.fsm.is_none() || document.diagnostics.iter().any(|found| found.is_error())
    });
    let on_key = move |event: KeyboardEvent| {
        let is_shortcut = event.key() == "Enter" && (event.ctrl_key() || event.meta_key());
        if is_shortcut && !no_requirement.get_untracked() {
            runner.generate(false);
        }
    };
    view! {
        <div class="generate">
            <div class="generate-scroll">
                <ExercisePanel />
                <div class="stack padded">
                    <label class="field">
                        <h2>"Requirement"</h2>
                        <textarea
                            class="input requirement"
                            placeholder="Who takes part, what each may do, and when. For example: a raffle that sells tickets for a week, then pays one winner."
                            bind:value=workspace.requirement
                            on:keydown=on_key
                        ></textarea>
                    </label>
                    <ClosestExample />
                    <ModelPicker />
                    <OptionsForm />
                    <div class="generate-actions">
                        <Button class="primary" glyph=icons::SPARKLES disabled=no_requirement on_press=move || runner.generate(false)>
                            "Generate"
                        </Button>
                        <Button
                            glyph=icons::FILE_CODE
                            disabled=Signal::derive(move || busy.get() || machine_fault.get())
                            on_press=move || runner.generate(true)
                        >
                            "Code this machine"
                        </Button>
                    </div>
                    <Membership />
                </div>
                <Timeline />
            </div>
            <ChangeForm />
        </div>
    }
}

/// A tested design may be all that someone needs, and it takes no model.
#[component]
fn ClosestExample() -> impl IntoView {
    let workspace = expect_context::<Runner>().workspace;
    let closest = Memo::new(move |_| {
        let requirement = workspace.requirement.read();
        let found = examples::ranked(&requirement).next().filter(Match::is_close)?;
        Some(found.example).filter(|example| example.requirement != requirement.trim())
    });
    move || {
        closest.get().map(|example| {
            view! {
                <p class="hint">
                    "Or start from the closest example: "
                    <button type="button" class="link" on:click=move |_| workspace.open_example(example)>{example.title}</button>
                </p>
            }
        })
    }
}
