//! The read-only view that other sites may frame. It reads no drafts and keeps nothing.

use std::{collections::HashMap, sync::Arc};

use leptos::prelude::*;
use shared::{
    draft::Draft,
    fsm::{self, Fsm},
    generation::{Generation, Recheck, Revision, Step, accepted_for},
    print::print,
};

use super::{
    address::{self, Link},
    claims::{Checker, Due, discrepancies},
};
use crate::{
    api::server,
    diagram::{Diagram, Mode},
    generate::{CheckRow, headline},
    task::spawn_until_cleanup,
    ui::{CodeEditor, EmptyState, Language, Notice, Tabs, icons, prose},
};

const TABS: [&str; 3] = ["Diagram", "Contract", "About"];

#[component]
pub fn Embed() -> impl IntoView {
    server().refresh();
    let moved = Trigger::new();
    address::watch(move || moved.notify());
    let opened = RwSignal::new(None::<Result<Draft, String>>);
    Effect::new(move || {
        moved.track();
        spawn_until_cleanup(Box::pin(async move {
            opened.set(Some(match Link::in_address() {
                Some(link) => link.open().await,
                None => Err("its address names no draft and no run.".into()),
            }));
        }));
    });
    let content = move || match opened.get() {
        None => view! { <p class="empty" role="status">"Opening the link…"</p> }.into_any(),
        Some(Ok(draft)) => untrack(|| shown(draft)),
        Some(Err(cause)) => view! {
            <EmptyState glyph=icons::TRIANGLE_ALERT title="This link cannot be opened">
                <p role="alert">{prose(&cause)}</p>
            </EmptyState>
        }
        .into_any(),
    };
    view! { <main class="shell embed">{content}</main> }
}

fn shown(mut draft: Draft) -> AnyView {
    document().set_title(&format!("{} · FSM-SCG", draft.name));
    let run = RwSignal::new(draft.generations.pop());
    let due = Memo::new(move |_| Some((String::new(), 0, run.read().as_ref()?.next_claim()?)));
    let settle = move |((_, _, claim), found): (Due, Recheck)| {
        if let Some(run) = &mut *run.write() {
            run.settle(&claim, found);
        }
    };
    let checker = Checker::start(due, UnsyncCallback::new(settle));

    let pointed = address::step();
    let step = pointed.and_then(|at| run.read().as_ref()?.steps.get(at).cloned());
    let tab = RwSignal::new(usize::from(matches!(step, Some(Step::Contract(_)))));
    let fsm = Arc::new(match step {
        Some(Step::Machine(machine)) => machine.salvage(),
        _ => fsm::read(&draft.text).fsm.unwrap_or_default(),
    });
    let Draft { name, requirement, contract, .. } = draft;
    let panel = move || match tab.get() {
        0 => diagram(fsm.clone()),
        1 => match run.read().as_ref().and_then(|run| revision(run, pointed, &fsm)) {
            Some(revision) => revision,
            None => code(contract.edited.clone().unwrap_or_else(|| print(&fsm).source)),
        },
        _ => about(requirement.clone(), run.read().as_ref()),
    };
    let notices = move || {
        let run = run.read();
        let run = run.as_ref()?;
        Some((discrepancies(run, ().into_any()), checker.progress(run)))
    };
    view! {
        <div class="embed-bar row">
            <span class="logo"></span>
            <h1 class="grow truncate">{name}</h1>
            <Tabs label="Views" tabs={TABS.into_iter().enumerate().collect::<Vec<_>>()} selected=tab />
            <a class="button small" href=address::unembedded() target="_blank" rel="noopener" title="Open in FSM-SCG">"Open"</a>
        </div>
        <div class="page-notices shared">{notices}</div>
        <div class="tab-panel" role="tabpanel" tabindex="0" aria-label=move || TABS[tab.get()]>{panel}</div>
    }
    .into_any()
}

fn diagram(fsm: Arc<Fsm>) -> AnyView {
    let on_edit = Callback::new(|_| Err("this view is read-only".into()));
    view! {
        <div class="stage">
            <Diagram
                fsm=Signal::stored(fsm)
                selection=RwSignal::default()
                marks=Signal::stored(HashMap::new())
                mode=Signal::stored(Mode::View)
                on_edit
                on_fire=Callback::new(drop)
            />
        </div>
    }
    .into_any()
}

fn code(text: String) -> AnyView {
    view! { <CodeEditor label="Solidity source" language=Language::Solidity text read_only=true /> }
        .into_any()
}

/// The revision at `step`, or else the result.
fn revision(run: &Generation, step: Option<usize>, drawn: &Fsm) -> Option<AnyView> {
    let revisions = run.revisions();
    let pointed = revisions.iter().find(|revision| Some(revision.step) == step);
    let revision = pointed.or(Revision::best(&revisions))?;
    let is_stale = run.is_stale_for(drawn) || run.is_for_another(revision.step, drawn);
    let (tone, words) = headline(&run.verdict(revision), is_stale);
    let findings = revision.findings().unwrap_or_default().iter();
    let accepted = findings.filter_map(|finding| {
        let reason = &accepted_for(&run.accepted, finding)?.reason;
        Some(format!(
            ". Accepted by its author: {:?}, {} ({reason})",
            finding.impact, finding.detector
        ))
    });
    let words = format!("Revision {}. {words}{}", revision.number, accepted.collect::<String>());
    let source = code(revision.record.source.clone());
    Some(
        view! { {source} <div class="embed-verdict"><Notice tone>{words}</Notice></div> }
            .into_any(),
    )
}

fn about(requirement: String, run: Option<&Generation>) -> AnyView {
    let entries = run.map(Generation::timeline).unwrap_or_default();
    let step = |entry: shared::generation::Entry| {
        view! { <h2>{format!("{}. {}", entry.step + 1, entry.title)}</h2> <CheckRow check=entry.outcome /> }
    };
    let note =
        run.and_then(Generation::script_note).map(|note| view! { <p class="hint">{note}</p> });
    view! {
        <div class="stack padded">
            <h2>"Requirement"</h2>
            <p class="embed-requirement">{if requirement.is_empty() { "None was given.".into() } else { requirement }}</p>
            {note}
            {entries.into_iter().map(step).collect_view()}
        </div>
    }
    .into_any()
}
