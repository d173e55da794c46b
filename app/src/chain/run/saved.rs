//! Runs that are kept in the draft, to be opened again and to seed the search.

use leptos::prelude::*;
use shared::{
    evm::{Sequence, Step},
    session::Showing,
    text::count_of,
};

use super::{Change, Run};
use crate::{
    inspector::Section,
    ui::{Button, IconButton, Tone, download_text, icons},
};

impl Run {
    /// Saves the steps up to the current one.
    pub(super) fn save(self) {
        let Some(shown) = self.shown.get_untracked() else { return };
        let (workspace, mut sequence) = (self.build.workspace, shown.showing.sequence.clone());
        sequence.steps.truncate(shown.showing.position);
        if !workspace.hints.read_untracked().sequences.contains(&sequence) {
            workspace.hints.write().sequences.push(sequence);
        }
        workspace
            .toasts
            .show(Tone::Success, "Saved in the draft. Verify starts from this run too.");
    }

    fn open_saved(self, sequence: Sequence) {
        self.clear();
        let position = sequence.steps.len();
        self.change(Change::Look, move |_| {
            Some(Showing { sequence, position, ..Showing::default() })
        });
    }
}

#[component]
pub fn SavedRuns(run: Run) -> impl IntoView {
    let hints = run.build.workspace.hints;
    let row = move |(index, sequence): (usize, Sequence)| {
        let calls = sequence.steps.iter().filter_map(|step| match step {
            Step::Call(call) => Some(call.name()),
            Step::Wait(_) => None,
        });
        let words = ["deploy"].into_iter().chain(calls).collect::<Vec<_>>().join(", ");
        let length = count_of(sequence.steps.len(), "step");
        view! {
            <li class="row">
                <button type="button" class="list-row" on:click=move |_| run.open_saved(sequence.clone())>
                    <span class="grow truncate">{words}</span>
                    <span class="hint">{length}</span>
                </button>
                <IconButton
                    class="small"
                    glyph=icons::TRASH
                    label=format!("Delete saved run {}", index + 1)
                    on_press=move || _ = hints.write().sequences.remove(index)
                />
            </li>
        }
    };
    let download = move || {
        if let Ok(json) = serde_json::to_string_pretty(&hints.read_untracked().sequences) {
            download_text("calls.json", "application/json", &(json + "\n"));
        }
    };
    let tools = move || view! { <Button class="ghost small" glyph=icons::DOWNLOAD on_press=download>"Download"</Button> };
    view! {
        <Show when=move || !hints.read().sequences.is_empty()>
            <Section title="Saved runs" action=tools().into_any()>
                <ul class="element-list" aria-label="Saved runs">
                    {move || hints.get().sequences.into_iter().enumerate().map(row).collect_view()}
                </ul>
                <p class="hint">"They seed the search here, and as a file for " <code class="name">"fsm-scg verify --calls"</code> "."</p>
            </Section>
        </Show>
    }
}
