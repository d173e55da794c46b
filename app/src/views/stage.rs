//! Connects the canvas to the open draft, to a preview or to a run.

use std::collections::HashMap;

use leptos::prelude::*;
use shared::fsm::{Edit, Element};

use super::BrokenNotice;
use crate::{
    chain::{Evidence, RunBar},
    diagram::{Diagram, Mark, Mode},
    explore::{PlaybackBar, Player},
    inspector::commit_typed_name,
    workspace::Workspace,
};

#[component]
pub fn Stage() -> impl IntoView {
    let (workspace, player) = (expect_context::<Workspace>(), expect_context::<Player>());
    let preview = workspace.preview;
    let evidence = expect_context::<Evidence>();
    let fsm = Signal::derive(move || match &*preview.read() {
        Some(preview) => preview.fsm.clone(),
        None => evidence.drawn().unwrap_or_else(|| workspace.drawn.get()),
    });
    let mode = Memo::new(move |_| match (&*preview.read(), &*player.run.read()) {
        (Some(_), _) => Mode::View,
        (None, Some(_)) => Mode::Simulate,
        (None, None) => evidence.mode().unwrap_or(Mode::Edit),
    });
    let marks = Memo::new(move |_| match &*preview.read() {
        Some(preview) => preview.marks.iter().map(|(&at, &mark)| (at, mark.into())).collect(),
        None => run_marks(player).or_else(|| evidence.marks()).unwrap_or_else(|| faults(workspace)),
    });
    let on_fire = Callback::new(move |element| match element {
        Element::Transition(id) if player.run.read_untracked().is_some() => player.fire(id),
        _ => evidence.fire(element),
    });
    let on_edit = Callback::new(move |edits: Vec<Edit>| {
        workspace.try_edit(step_label(edits.last()), edits, None)
    });
    view! {
        <div class="stage" on:pointerdown:capture=|_| commit_typed_name()>
            <Diagram
                fsm
                selection=workspace.selection
                marks
                mode
                on_edit
                on_fire
                opened=Signal::derive(move || format!("{} {}", workspace.id.get(), workspace.replacements.get()))
            />
            <Show when=move || mode.get() == Mode::Edit>
                <BrokenNotice>"This is the last valid diagram."</BrokenNotice>
            </Show>
            <PlaybackBar />
            <RunBar />
        </div>
    }
}

fn faults(workspace: Workspace) -> HashMap<Element, Mark> {
    // Errors come first in the list, so they are put in last.
    let document = workspace.document.read();
    let marks = document.diagnostics.iter().rev().filter_map(|diagnostic| {
        Some((diagnostic.element?, if diagnostic.is_error() { Mark::Error } else { Mark::Warning }))
    });
    marks.collect()
}

fn run_marks(player: Player) -> Option<HashMap<Element, Mark>> {
    let run = player.run.get()?;
    let taken =
        if player.counterexample.read().is_some() { Mark::Counterexample } else { Mark::Visited };
    let path = run.log()[..run.position()].iter().map(|&id| (Element::Transition(id), taken));
    let enabled = player.enabled().into_iter().map(|id| (Element::Transition(id), Mark::Enabled));
    Some(path.chain(enabled).chain([(Element::State(run.state()), Mark::Current)]).collect())
}

/// What the undo button and the history call an edit made on the canvas.
fn step_label(edit: Option<&Edit>) -> &'static str {
    match edit {
        Some(Edit::AddState { .. }) => "Add a state",
        Some(Edit::AddTransition { .. }) => "Add a transition",
        Some(Edit::MoveStates(_)) => "Move",
        Some(Edit::ClearPositions) => "Arrange",
        Some(Edit::SetSource { .. } | Edit::SetTarget { .. }) => "Reconnect a transition",
        Some(Edit::Rename { .. } | Edit::SetAction { .. }) => "Rename",
        Some(Edit::Delete(_)) => "Delete",
        _ => "Edit the diagram",
    }
}
