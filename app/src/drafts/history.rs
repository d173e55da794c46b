//! The open draft's earlier versions, each shown as the change that restoring it would make.

use leptos::prelude::*;
use shared::{draft::Version, fsm};

use super::when;
use crate::{
    ui::{Button, CodeEditor, EmptyState, Language, icons},
    workspace::Workspace,
};

#[component]
pub fn History(workspace: Workspace, open: RwSignal<bool>) -> impl IntoView {
    workspace.save();
    let versions = workspace.storage.versions();
    let Some(newest) = versions.first() else {
        return view! {
            <EmptyState glyph=icons::HISTORY title="No earlier versions">
                "As you edit, a version is kept every minute, and before anything replaces the machine."
            </EmptyState>
        }
        .into_any();
    };
    let chosen = RwSignal::new(newest.clone());
    let row = move |version: Version| {
        let (label, time) = (version.label.clone(), when(version.changed_at));
        let version = StoredValue::new(version);
        view! {
            <li>
                <button
                    type="button"
                    class="list-row"
                    aria-current=move || (*chosen.read() == *version.read_value()).to_string()
                    on:click=move |_| chosen.set(version.get_value())
                >
                    <span class="grow truncate">{label}</span>
                    <span class="hint">{time}</span>
                </button>
            </li>
        }
    };
    let current = workspace.draft();
    let texts = Memo::new(move |_| comparable([&current.text, &chosen.read().text]));
    let is_same = move || texts.with(|[now, then]| now == then);
    let requirement = move || {
        let requirement = chosen.read().requirement.clone();
        (requirement != current.requirement).then(|| {
            view! { <p class="hint">"The requirement then: “" {requirement} "”"</p> }
        })
    };
    let restore = move || {
        workspace.restore(chosen.get_untracked());
        open.set(false);
    };
    view! {
        <div class="chooser">
            <ul aria-label="Versions">{versions.into_iter().map(row).collect_view()}</ul>
            <div class="card chooser-preview">
                <CodeEditor
                    label="Changes that restoring would make"
                    language=Language::Json
                    text=Signal::derive(move || texts.read()[1].clone())
                    original=Signal::derive(move || (!is_same()).then(|| texts.read()[0].clone()))
                    read_only=true
                />
            </div>
        </div>
        <Show when=is_same>
            <p class="hint">"Apart from its layout and comments, this is the machine that you have now."</p>
        </Show>
        {requirement}
        <div class="dialog-actions">
            <p class="hint grow">"What you have now stays in the history."</p>
            <Button class="primary" glyph=icons::ROTATE_CCW on_press=restore>"Restore"</Button>
        </div>
    }
    .into_any()
}

/// Without positions and routes, which would bury the real changes, if both texts can be read.
fn comparable(texts: [&String; 2]) -> [String; 2] {
    match texts.map(|text| fsm::read(text).fsm) {
        [Some(now), Some(then)] => [now, then].map(|mut machine| {
            machine.clear_drawing();
            fsm::write(&machine)
        }),
        _ => texts.map(String::clone),
    }
}
