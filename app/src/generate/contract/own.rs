//! The machine's own contract, printed or detached: its analysis, its holes and its verdict.

use std::sync::Arc;

use leptos::prelude::*;
use shared::generation::Generation;
use shared::print::Hole;
use shared::text::{LineIndex, Span, count_of};
use shared::wire::{Analysis, AnalysisRequest, Failure, FailureKind};

use super::shown::{Contracts, Origin};
use super::verdict_report;
use crate::api;
use crate::generate::runner::TYPING_PAUSE;
use crate::generate::verdict::Details;
use crate::shell::Tab;
use crate::task::{sleep, spawn_until_cleanup};
use crate::ui::{
    Badge, Button, CodeEditor, CodeMark, Dialog, Language, Notice, Tone, download_text, prose,
};

/// A longer list of holes is cut; each is still marked in the source.
const MAX_LISTED_HOLES: usize = 50;

#[derive(Clone, Copy)]
pub struct Checking {
    /// The source in the editor as the one revision of a run, once it is analysed.
    pub judged: Memo<Option<(Arc<Generation>, usize)>>,
    failure: Memo<Option<Failure>>,
    retry: Trigger,
}

impl Checking {
    /// Analyses the source whenever it has stayed the same for a moment.
    pub fn start(contracts: Contracts, source: Memo<String>) -> Self {
        let (workspace, retry) = (contracts.workspace(), Trigger::new());
        let answer = RwSignal::new(None::<(String, Result<Analysis, Failure>)>);
        let is_own = Memo::new(move |_| {
            contracts.origin.get() != Origin::Generated && !contracts.streaming.get()
        });
        Effect::new(move || {
            retry.track();
            api::server().is_usable.track();
            if !is_own.get() {
                return;
            }
            let request = AnalysisRequest { source: source.get(), ..AnalysisRequest::default() };
            answer.write().take_if(|(_, answer)| answer.is_err());
            let work = async move {
                sleep(TYPING_PAUSE).await;
                let analysis = api::analyze(&request).await;
                answer.try_set(Some((request.source, analysis)));
            };
            spawn_until_cleanup(Box::pin(work));
        });
        let current = move || answer.get().filter(|(asked, _)| *asked == *source.read());
        let judged = Memo::new(move |_| {
            let (source, analysis) = current()?;
            let (requirement, machine) = (workspace.requirement.read(), workspace.text.read());
            let mut run =
                Generation::of_source(&requirement, &machine, workspace.rules.get(), &source);
            run.record_analysis(&source, &analysis.ok()?);
            run.accepted.clone_from(&workspace.contract.read().accepted);
            let step = run.steps.len() - 1;
            Some((Arc::new(run), step))
        });
        Self { judged, failure: Memo::new(move |_| current()?.1.err()), retry }
    }
}

pub fn hole_mark(hole: &Hole) -> CodeMark {
    CodeMark { span: hole.span, tone: Tone::Warning, message: hole.message.clone(), action: None }
}

#[component]
pub fn OwnReport(
    contracts: Contracts,
    checking: Checking,
    reveal: RwSignal<Option<Span>>,
) -> impl IntoView {
    let holes = Memo::new(move |_| contracts.mapped.get().map_or(0, |it| it.holes.len()));
    let verdict = move || match (checking.judged.get(), checking.failure.get()) {
        // The holes say the same as "incomplete", and say where.
        (Some((run, step)), _)
            if holes.get() > 0
                && run.revisions().iter().all(|it| it.step == step && it.compiles()) =>
        {
            ().into_any()
        }
        (Some((run, step)), _) => {
            verdict_report(&run, step, false, ().into_any(), ().into_any()).into_any()
        }
        (None, Some(failure)) => {
            let lead = if failure.kind == FailureKind::Network {
                "Compiling needs the server. "
            } else {
                ""
            };
            view! {
                <Notice tone=Tone::Neutral>
                    <div class="row">
                        <strong class="grow">"Not checked"</strong>
                        <Button class="small" on_press=move || checking.retry.notify()>"Try again"</Button>
                    </div>
                    <p class="hint">{lead}{failure.message}</p>
                </Notice>
            }
            .into_any()
        }
        (None, None) => {
            view! { <Notice tone=Tone::Neutral><strong>"Checking…"</strong></Notice> }.into_any()
        }
    };
    let notes =
        Memo::new(move |_| contracts.mapped.get().map(|it| it.notes.clone()).unwrap_or_default());
    let notes = move || {
        let lines = Some(notes.get()).filter(|it| !it.is_empty())?;
        let summary = format!("{} from the printer", count_of(lines.len(), "note"));
        Some(
            view! { <details><summary class="hint">{summary}</summary><Details lines most=MAX_LISTED_HOLES /></details> },
        )
    };
    view! {
        <Show when=move || contracts.origin.get() == Origin::Detached>
            <Detached contracts />
        </Show>
        <Show when=move || { holes.get() > 0 }>
            <Notice tone=Tone::Warning>
                <strong>{move || format!("Incomplete: {}", count_of(holes.get(), "hole"))}</strong>
                <p class="hint">"A function with a hole reverts. Type a body here, fill in the inspector, or let a model do it."</p>
            </Notice>
            <Holes contracts reveal />
        </Show>
        {verdict}
        {notes}
    }
}

#[component]
fn Holes(contracts: Contracts, reveal: RwSignal<Option<Span>>) -> impl IntoView {
    let workspace = contracts.workspace();
    let rows = move || {
        let printed = contracts.mapped.get()?;
        let index = LineIndex::new(&printed.source);
        let row = |&Hole { element, span, ref message, .. }: &Hole| {
            let inspect = move |_| {
                workspace.select(Some(element).filter(|it| *it != shared::fsm::Element::Contract));
                workspace.show(Tab::Inspector);
            };
            view! {
                <li class="hole row">
                    <span class="grow">{prose(message)}</span>
                    <button type="button" class="link" on:click=move |_| reveal.set(Some(span))>
                        {format!("Line {}", index.line_column(span.start).line)}
                    </button>
                    <button type="button" class="link" on:click=inspect>"Inspect"</button>
                </li>
            }
        };
        Some(printed.holes.iter().take(MAX_LISTED_HOLES).map(row).collect_view())
    };
    view! { <ul class="holes" aria-label="Holes">{rows}</ul> }
}

#[component]
fn Detached(contracts: Contracts) -> impl IntoView {
    let (workspace, comparing) = (contracts.workspace(), RwSignal::new(false));
    let edited = Signal::derive(move || workspace.contract.read().edited.clone());
    let printed = Signal::derive(move || contracts.printed.read().source.clone());
    let download = move || {
        let name = format!("{}.sol", contracts.printed.read_untracked().names.contract);
        download_text(&name, "text/plain", &edited.get_untracked().unwrap_or_default());
    };
    let replace = move || {
        comparing.set(false);
        contracts.reattach();
    };
    view! {
        <Notice tone=Tone::Info>
            <div class="row">
                <p class="grow">"You changed more than a body, so this source no longer follows the machine."</p>
                <Button class="small" on_press=move || comparing.set(true)>"Print again…"</Button>
            </div>
        </Notice>
        <Dialog open=comparing title="Print over your edits?" wide=true>
            <p class="hint">"Lines that are struck out are yours, and will go."</p>
            <div class="card reprint">
                <CodeEditor label="What printing changes" language=Language::Solidity text=printed original=edited read_only=true />
            </div>
            <div class="dialog-actions">
                <Button class="ghost" on_press=download>"Download mine"</Button>
                <Button on_press=move || comparing.set(false)>"Keep mine"</Button>
                <Button class="primary" on_press=replace>"Print over it"</Button>
            </div>
        </Dialog>
    }
}

#[component]
pub fn OriginBadge(contracts: Contracts) -> impl IntoView {
    move || match contracts.origin.get() {
        Origin::Detached => view! { <Badge tone=Tone::Warning>"Edited by hand"</Badge> }.into_any(),
        _ => view! { <Badge tone=Tone::Info>"Follows the machine"</Badge> }.into_any(),
    }
}
