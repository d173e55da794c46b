//! Import by file, drop or paste. Whatever comes in becomes a new draft.

use leptos::{ev, prelude::*, task::spawn_local};
use shared::{
    draft::read_backup,
    exchange::{ImportError, MAX_IMPORT_BYTES, contract_in, import},
    exercise::Exercise,
    generation::Generation,
    link::Bundle,
    text::{LineIndex, count_of, normalize},
};
use wasm_bindgen_futures::JsFuture;
use web_sys::{DragEvent, File, FileList, HtmlInputElement};

use super::recover::{Reading, Recovery};
use crate::{
    shell::{Pane, is_typing},
    ui::{Button, Icon, Notice, Tone, icons, prose},
    workspace::Workspace,
};

/// What became of one file or one paste.
#[derive(Clone)]
struct Report {
    tone: Tone,
    headline: String,
    details: Vec<String>,
}

#[derive(Clone, Copy)]
pub struct Import {
    /// Whether the dialog is open.
    pub open: RwSignal<bool>,
    reports: RwSignal<Vec<Report>>,
    recovery: Recovery,
    workspace: Workspace,
}

impl Import {
    /// Takes files dropped anywhere on the page, and anything pasted outside a text field.
    pub fn listen(workspace: Workspace) -> Self {
        let (open, reports, recovery) =
            (RwSignal::default(), RwSignal::default(), Recovery::new(workspace));
        let this = Self { open, reports, recovery, workspace };
        let files = |event: &DragEvent| {
            event.data_transfer().filter(|it| it.types().includes(&"Files".into(), 0))
        };
        window_event_listener(ev::dragover, move |event| {
            _ = files(&event).map(|_| event.prevent_default())
        });
        window_event_listener(ev::drop, move |event| {
            if let Some(dropped) = files(&event) {
                event.prevent_default();
                this.read_files(dropped.files());
            }
        });
        window_event_listener(ev::paste, move |event| {
            let Some(pasted) = event.clipboard_data().filter(|_| !is_typing(&event)) else {
                return;
            };
            match pasted.files().filter(|files| files.length() > 0) {
                Some(files) => this.read_files(Some(files)),
                None => this.read_pasted(&pasted.get_data("text/plain").unwrap_or_default()),
            }
        });
        Effect::new(move || {
            if !open.get() {
                reports.set(Vec::new());
                recovery.stop();
            }
        });
        this
    }

    fn read_files(self, list: Option<FileList>) {
        let files: Vec<_> =
            list.iter().flat_map(|list| (0..list.length()).filter_map(|at| list.get(at))).collect();
        spawn_local(async move {
            let mut reports = Vec::new();
            for file in files {
                let Some(report) = self.take(&file.name(), text_of(&file).await).await else {
                    return;
                };
                reports.push(report);
            }
            self.report(reports);
        });
    }

    fn read_pasted(self, text: &str) {
        if !text.trim().is_empty() {
            let taken = self.take("the pasted text", Ok(text.into()));
            spawn_local(async move { _ = taken.await.map(|report| self.report(vec![report])) });
        }
    }

    /// `None` if the person stopped it.
    async fn take(self, source: &str, text: Result<String, String>) -> Option<Report> {
        let opened = match text.as_deref().ok().and_then(contract_in) {
            Some(contract) => {
                self.open.set(true);
                self.reports.set(Vec::new());
                let notes = self.recovery.open(contract).await?;
                self.workspace.layout.show_pane(Pane::Diagram);
                notes.map(|notes| ("Solidity".into(), notes))
            }
            None => text.and_then(|text| self.open_drafts(&text)),
        };
        Some(match opened {
            Ok((what, notes)) if notes.is_empty() => Report {
                tone: Tone::Success,
                headline: format!("Imported {source} ({what})."),
                details: notes,
            },
            Ok((what, details)) => Report {
                tone: Tone::Warning,
                headline: format!("Imported {source} ({what}), with these notes:"),
                details,
            },
            Err(cause) => Report {
                tone: Tone::Danger,
                headline: format!("Could not import {source}."),
                details: vec![format!("{}.", cause.trim_end_matches('.'))],
            },
        })
    }

    /// What the text turned out to be, and the importer's notes.
    fn open_drafts(self, text: &str) -> Result<(String, Vec<String>), String> {
        if let Some(exercise) = Exercise::read(text) {
            self.workspace.add_draft(exercise.map_err(|error| error.to_string())?.blank_draft());
            return Ok(("an exercise".into(), Vec::new()));
        }
        if let Some(backup) = read_backup(text) {
            let mut drafts = backup.map_err(|error| error.to_string())?;
            // Anyone may have written the file.
            drafts
                .iter_mut()
                .flat_map(|draft| &mut draft.generations)
                .for_each(Generation::receive);
            let what = count_of(drafts.len(), "draft");
            drafts.into_iter().rev().for_each(|draft| self.workspace.add_draft(draft));
            return Ok((what, Vec::new()));
        }
        if let Some(bundle) = Bundle::find(text) {
            let draft = bundle.map_err(|error| error.to_string())?.into_draft();
            let what = if draft.generations.is_empty() { "a draft" } else { "a run" };
            self.workspace.add_draft(draft);
            self.workspace.layout.show_pane(Pane::Diagram);
            return Ok((what.into(), Vec::new()));
        }
        let imported = import(text).map_err(|error| with_line(error, text))?;
        self.workspace.new_draft("", imported.json);
        self.workspace.layout.show_pane(Pane::Diagram);
        Ok((imported.format.label().into(), imported.notes))
    }

    /// Notes and failures stay in the dialog until they are read.
    fn report(self, reports: Vec<Report>) {
        let needs_reading = reports.iter().any(|report| report.tone != Tone::Success);
        self.open.set(needs_reading);
        if needs_reading {
            self.reports.set(reports);
        } else {
            reports.into_iter().for_each(|it| self.workspace.toasts.show(it.tone, it.headline));
        }
    }
}

pub async fn text_of(file: &File) -> Result<String, String> {
    if file.size() > MAX_IMPORT_BYTES as f64 {
        return Err(format!("the file is larger than {} MiB", MAX_IMPORT_BYTES >> 20));
    }
    let bytes =
        JsFuture::from(file.array_buffer()).await.map_err(|_| "the file could not be read")?;
    String::from_utf8(js_sys::Uint8Array::new(&bytes).to_vec())
        .map_err(|_| "the file is not UTF-8 text; save it as UTF-8 and try again".into())
}

fn with_line(ImportError { message, span }: ImportError, text: &str) -> String {
    let line = span.map(|span| LineIndex::new(&normalize(text)).line_column(span.start).line);
    line.map_or(message.clone(), |line| format!("line {line}: {message}"))
}

#[component]
pub fn ImportForm(import: Import) -> impl IntoView {
    let pasted = RwSignal::new(String::new());
    let report = |Report { tone, headline, details }| {
        let details = details.iter().map(|it| view! { <li>{prose(it)}</li> }).collect_view();
        view! { <Notice tone><strong>{headline}</strong><ul>{details}</ul></Notice> }
    };
    let choose = move |event| {
        let input = event_target::<HtmlInputElement>(&event);
        import.read_files(input.files());
        // So that choosing the same file again, once it is mended, is a change too.
        input.set_value("");
    };
    let is_done = move || {
        import.reports.with(|all| !all.is_empty() && all.iter().all(|it| it.tone != Tone::Danger))
    };
    let done = move || {
        view! {
            <div class="dialog-actions">
                <Button class="primary" on_press=move || import.open.set(false)>"Done"</Button>
            </div>
        }
    };
    view! {
        {move || import.reports.get().into_iter().map(report).collect_view()}
        <Show when=move || import.recovery.is_busy()>
            <Reading recovery=import.recovery open=import.open />
        </Show>
        <Show when=move || !is_done() fallback=done>
            <label class="drop-zone">
                <Icon glyph=icons::UPLOAD />
                <strong>"Choose a file, or drop one anywhere"</strong>
                <span class="hint">"SmartFSM, Mermaid stateDiagram-v2, XState JSON, SCXML, a Solidity contract or a saved run"</span>
                <input type="file" multiple class="visually-hidden" on:change=choose />
            </label>
            <label class="field">
                <span class="field-label">"Or paste the text"</span>
                <textarea class="input mono" rows="7" spellcheck="false" bind:value=pasted></textarea>
            </label>
            <div class="dialog-actions">
                <p class="hint grow">"It opens as a new draft."</p>
                <Button
                    class="primary"
                    disabled=Signal::derive(move || pasted.read().trim().is_empty())
                    on_press=move || import.read_pasted(&pasted.get_untracked())
                >
                    "Import"
                </Button>
            </div>
        </Show>
    }
}
