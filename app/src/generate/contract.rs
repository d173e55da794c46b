//! The Contract tab: the source, printed or generated, with its verdict and its faults in place.

mod own;
mod shown;

use std::sync::Arc;

use leptos::prelude::*;
use shared::fsm::Element;
use shared::generation::{Generation, Standing, Verdict};
use shared::text::Span;

use self::own::{Checking, OriginBadge, OwnReport, hole_mark};
pub use self::shown::{Contracts, Origin, ShownContract};
use super::findings::{Issue, Issues, issues};
use super::runner::Runner;
use super::verdict::{CheckRow, headline};
use crate::chain::Evidence;
use crate::shell::Pane;
use crate::ui::{
    Badge, Button, CodeEditor, CopyButton, EmptyState, IconButton, Language, Notice, Select, Tone,
    download_text, icons,
};

#[component]
pub fn ContractPane() -> impl IntoView {
    let contracts = expect_context::<Contracts>();
    let empty = move || {
        view! {
            <EmptyState glyph=icons::FILE_CODE title="No contract yet">
                <p>"Draw a machine and its contract is printed here as you go, or generate both from a requirement."</p>
                <span class="narrow-only">
                    <Button on_press=move || contracts.workspace().layout.show_pane(Pane::Generate)>"Go to Generate"</Button>
                </span>
            </EmptyState>
        }
    };
    view! {
        <Show when=move || contracts.streaming.get() || contracts.shown.read().is_some() fallback=empty>
            <Contract contracts />
        </Show>
    }
}

/// One editor serves every origin, so that a keystroke which changes the origin keeps the cursor.
#[component]
fn Contract(contracts: Contracts) -> impl IntoView {
    let Contracts { runner, streaming, mapped, origin, .. } = contracts;
    let (workspace, evidence) = (runner.workspace, expect_context::<Evidence>());
    let is_generated = Memo::new(move |_| origin.get() == Origin::Generated);
    let source = Memo::new(move |_| {
        let arriving = runner.run.get().filter(|_| streaming.get());
        let arriving = arriving.map(|run| run.arriving_source(&runner.live.text.read()));
        let typed = || Some(mapped.get()?.source.clone());
        let stored = || Some(contracts.shown.get()?.source.clone());
        arriving
            .filter(|source| !source.is_empty())
            .or_else(typed)
            .or_else(stored)
            .unwrap_or_default()
    });
    let checking = Checking::start(contracts, source);
    let judged: Memo<Option<(Arc<Generation>, usize)>> =
        Memo::new(move |_| match is_generated.get() {
            _ if streaming.get() => None,
            true => runner.run.get().zip(runner.shown_step.get()),
            false => checking.judged.get(),
        });
    let issues =
        Memo::new(move |_| judged.get().map(|(run, step)| issues(&run, step)).unwrap_or_default());
    let marks = Signal::derive(move || {
        let (issues, printed) = (issues.read(), mapped.get());
        let holes = printed.iter().flat_map(|it| &it.holes).map(hole_mark);
        issues.iter().filter_map(Issue::mark).chain(holes).collect()
    });
    let is_own_edit = move || {
        judged.get().is_some_and(|(run, step)| run.contract(step).is_some_and(|it| it.is_edit()))
    };
    let reveal = RwSignal::new(None::<Span>);
    // A model's worst fault comes into view. A person's own would move the text under their hands.
    Effect::new(move || {
        let worst = issues.read().first().and_then(Issue::fault);
        reveal.set(worst.filter(|_| !untrack(is_own_edit)));
    });
    Effect::watch(move || workspace.selection.track(), move |_, _, _| reveal.set(None), false);
    let highlight = Signal::derive(move || {
        let selected = workspace.selected().filter(|it| *it != Element::Contract);
        selected
            .zip(mapped.get())
            .map(|(element, printed)| printed.spans_of(element))
            .unwrap_or_default()
    });
    let on_cursor = move |byte| {
        if let Some(printed) = mapped.get_untracked() {
            workspace.select(
                printed.part_at(byte).map(|it| it.element).filter(|it| *it != Element::Contract),
            );
        }
    };
    let read_only = Signal::derive(move || {
        streaming.get() || (runner.live.busy.get() && !(is_generated.get() && is_own_edit()))
    });
    let download = move || {
        let name = match judged.get_untracked() {
            Some((run, step)) => run.file_name(step),
            None => format!("{}.sol", contracts.printed.read_untracked().names.contract),
        };
        download_text(&name, "text/plain", &source.get_untracked());
    };
    on_cleanup(move || contracts.stop_typing());
    view! {
        <div class="contract">
            <div class="contract-bar row">
                <Show when=move || !streaming.get() fallback=|| view! { <Badge tone=Tone::Info>"The model is writing"</Badge> }>
                    <OriginPicker contracts is_generated />
                </Show>
                <span class="grow"></span>
                <CopyButton text=source class="small ghost" />
                <IconButton glyph=icons::DOWNLOAD label="Download the contract" class="small" on_press=download />
            </div>
            <div class="contract-source" on:focusout=move |_| contracts.stop_typing()>
                <CodeEditor
                    label="Solidity source"
                    language=Language::Solidity
                    text=source
                    read_only
                    marks
                    notes=Signal::derive(move || evidence.notes(&source.read()))
                    reveal
                    highlight
                    follow_end=streaming
                    on_change=move |text| contracts.edit(text)
                    on_cursor
                />
            </div>
            <Show when=move || !streaming.get()>
                <section class="contract-report stack" class:steady=move || !is_generated.get() aria-label="Verdict" tabindex="0">
                    <Show when=move || is_generated.get() fallback=move || view! { <OwnReport contracts checking reveal /> }>
                        {move || run_report(runner)}
                    </Show>
                    <Issues issues reveal />
                    <p class="hint">{Verdict::CAVEAT} " " {move || judged.get().and_then(|(run, step)| provenance(&run, step))}</p>
                </section>
            </Show>
        </div>
    }
}

#[component]
fn OriginPicker(contracts: Contracts, is_generated: Memo<bool>) -> impl IntoView {
    let runner = contracts.runner;
    view! {
        <Show when=move || runner.shown_step.get().is_some()>
            <Select
                label="Contract to show"
                options=vec!["Generated".to_owned(), "Printed".to_owned()]
                chosen=Signal::derive(move || Some(usize::from(!is_generated.get())))
                on_choose=move |index: usize| contracts.show_generated(index == 0)
            />
        </Show>
        <Show when=move || is_generated.get() fallback=move || view! { <OriginBadge contracts /> }>
            <RevisionPicker runner />
        </Show>
    }
}

#[component]
fn RevisionPicker(runner: Runner) -> impl IntoView {
    let revisions = Memo::new(move |_| {
        let entries = runner.run.get().map(|run| run.timeline()).unwrap_or_default();
        let named = entries.into_iter().filter_map(|entry| {
            let result = if entry.best { " (result)" } else { "" };
            Some((entry.step, format!("Revision {}: {}{result}", entry.revision?, entry.title)))
        });
        named.unzip::<_, _, Vec<_>, Vec<_>>()
    });
    let shown =
        move || revisions.read().0.iter().position(|at| Some(*at) == runner.shown_step.get());
    let choose = move |index: usize| {
        runner.chosen_step.set(revisions.read_untracked().0.get(index).copied())
    };
    view! {
        <Select
            label="Revision"
            options=Signal::derive(move || revisions.get().1)
            chosen=Signal::derive(shown)
            on_choose=Callback::new(choose)
        />
    }
}

fn run_report(runner: Runner) -> Option<impl IntoView> {
    let (run, step) = (runner.run.get()?, runner.shown_step.get()?);
    let stale = runner.is_stale_at(step);
    let revisions = run.revisions();
    let revision = revisions.iter().find(|revision| revision.step == step)?;
    let busy = runner.live.busy;
    let renew = stale.then(|| {
        view! {
            <div class="row wrap">
                <Button class="small" disabled=busy on_press=move || runner.generate(true)>"Write it again"</Button>
                <Button class="small" disabled=busy on_press=move || runner.restore_machine()>"Restore its machine"</Button>
            </div>
        }
    });
    let is_unanalysed = revision.contract.is_some() && revision.findings().is_none();
    let is_unverified = revision.record.verification.is_some() && revision.record.obeys().is_none();
    let recheck = ((is_unanalysed || is_unverified) && run.can_analyse_again(step)).then(|| {
        view! { <Button class="small" disabled=busy on_press=move || runner.analyse_again(step)>"Analyse again"</Button> }
    });
    verdict_report(&run, step, stale, recheck.into_any(), renew.into_any())
}

/// The verdict and the faults of a revision of any run, to read only.
#[component]
pub fn Report(run: Arc<Generation>, step: usize) -> impl IntoView {
    let verdict = verdict_report(&run, step, false, ().into_any(), ().into_any());
    let issues = Memo::new(move |_| issues(&run, step));
    view! { {verdict} <Issues issues /> }.into_any()
}

/// `beside` and `below` are buttons for the headline.
fn verdict_report(
    run: &Generation,
    step: usize,
    stale: bool,
    beside: AnyView,
    below: AnyView,
) -> Option<impl IntoView + use<>> {
    let verdict = run.verdict(run.revisions().iter().find(|revision| revision.step == step)?);
    let (tone, headline) = headline(&verdict, stale);
    let score = verdict.vrs.filter(|_| !stale).map(|vrs| {
        view! { <span class="hint" title="Vulnerability risk score: 0 with no findings, 10 if it does not compile">{format!("VRS {vrs:.1}")}</span> }
    });
    let (plain, explained) = checks(verdict, stale);
    Some(view! {
        <Notice tone>
            <div class="row"><strong class="grow">{headline}</strong>{score}{beside}</div>
            {below}
        </Notice>
        <div class="checks-passed row wrap">{plain}</div>
        {explained}
    })
}

/// Passed checks share a line. Errors and findings are listed below, with their lines.
fn checks(verdict: Verdict, stale: bool) -> (impl IntoView, impl IntoView) {
    let checks = verdict.checks.into_iter().map(|mut check| {
        if check.lists_issues {
            check.details.clear();
        }
        if stale && check.standing == Standing::Pass {
            check.standing = Standing::Unknown;
        }
        check
    });
    let checks = checks
        .filter(|check| stale || check.summary != verdict.headline || !check.details.is_empty());
    let (plain, explained): (Vec<_>, Vec<_>) = checks.partition(|check| check.details.is_empty());
    let rows = |checks: Vec<_>| {
        checks.into_iter().map(|check| view! { <CheckRow check /> }).collect_view()
    };
    (rows(plain), rows(explained))
}

fn provenance(run: &Generation, step: usize) -> Option<String> {
    let step = run.contract(step)?;
    let (tools, verb) =
        (&step.analysis.as_ref()?.tools, if step.claimed { "Recorded" } else { "Checked" });
    let unguided = if run.fsm().is_none() { " It was written without a machine." } else { "" };
    Some(format!("{verb} with {tools}.{unguided}"))
}
