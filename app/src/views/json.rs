//! The machine's text, with its diagnostics in place and its cursor tied to the selection.

use leptos::prelude::*;
use shared::{check::Diagnostic, fsm::Element};

use super::{problems::MAX_LISTED, tone_of};
use crate::{
    ui::{CodeEditor, CodeMark, Language},
    workspace::Workspace,
};

#[component]
pub fn JsonView() -> impl IntoView {
    let workspace = expect_context::<Workspace>();
    let mark = |diagnostic: &Diagnostic| CodeMark {
        span: diagnostic.span.unwrap_or_default(),
        tone: tone_of(diagnostic),
        message: format!("{}\n{}", diagnostic.message, diagnostic.help),
        action: diagnostic.repair.as_ref().map(|repair| repair.label.replace('`', "")),
    };
    let marks =
        move || workspace.document.read().diagnostics.iter().take(MAX_LISTED).map(mark).collect();
    let reveal = move || {
        let document = workspace.document.get();
        if document.fsm.is_none() {
            return document.diagnostics.first()?.span;
        }
        document.places.span(workspace.selected().filter(|&it| it != Element::Contract)?)
    };
    let on_cursor = move |byte| {
        if !workspace.broken.get_untracked() {
            let element = workspace.document.read_untracked().places.element_at(byte);
            workspace.select(element.filter(|&it| it != Element::Contract));
        }
    };
    view! {
        <CodeEditor
            label="The machine's JSON"
            language=Language::Json
            text=workspace.text
            marks=Signal::derive(marks)
            reveal=Signal::derive(reveal)
            page_history=true
            on_change=move |text| workspace.type_text(text)
            on_cursor
            on_action=move |index| workspace.repair(index)
        />
    }
}
