//! Connects the canvas to the open draft.

use std::collections::HashMap;

use leptos::prelude::*;
use shared::{check::Severity, fsm::Edit};

use crate::{
    diagram::{Diagram, Mark, Mode},
    workspace::Workspace,
};

#[component]
pub fn Stage() -> impl IntoView {
    let workspace = expect_context::<Workspace>();
    let preview = workspace.preview;
    let fsm = Signal::derive(move || {
        preview.read().as_ref().map_or_else(|| workspace.fsm.get(), |preview| preview.fsm.clone())
    });
    let mode = Memo::new(move |_| if preview.read().is_some() { Mode::View } else { Mode::Edit });
    let marks = Memo::new(move |_| match &*preview.read() {
        Some(preview) => preview.marks.iter().map(|(&at, &mark)| (at, mark.into())).collect(),
        None => faults(workspace),
    });
    let on_edit =
        Callback::new(move |edits: Vec<Edit>| workspace.try_edit("Edit the diagram", edits, None));
    let on_fire = Callback::new(|_| ());
    view! {
        <div class="stage">
            <Diagram fsm selection=workspace.selection marks mode on_edit on_fire opened=workspace.id />
        </div>
    }
}

fn faults(workspace: Workspace) -> HashMap<shared::fsm::Element, Mark> {
    let mut marks = HashMap::new();
    for diagnostic in &workspace.document.read().diagnostics {
        match (diagnostic.element, diagnostic.severity) {
            (Some(element), Severity::Error) => _ = marks.insert(element, Mark::Error),
            (Some(element), Severity::Warning) => _ = marks.entry(element).or_insert(Mark::Warning),
            (None, _) => {}
        }
    }
    marks
}
