//! The Contract tab: the source as it streams in, its verdict, and its errors on their lines.

use leptos::prelude::*;
use shared::generation::{Standing, Verdict, source_in_reply};
use shared::text::Span;

use super::findings::{Issue, Issues, issues};
use super::runner::Runner;
use super::verdict::{CheckRow, headline};
use crate::shell::Pane;
use crate::ui::{
    Badge, Button, CodeEditor, CopyButton, EmptyState, IconButton, Language, Notice, Select, Tone,
    download_text, icons,
};

#[component]
pub fn ContractPane() -> impl IntoView {
    let runner = expect_context::<Runner>();
    let streaming =
        Memo::new(move |_| runner.live.purpose.get().is_some_and(|p| p.makes_contract()));
    let empty = move || {
        view! {
            <EmptyState glyph=icons::FILE_CODE title="No contract yet">
                <p>"Generate one from the requirement, or from the machine as it is drawn. It is compiled and analysed here."</p>
                <span class="narrow-only">
                    <Button on_press=move || runner.workspace.layout.show_pane(Pane::Generate)>"Go to Generate"</Button>
                </span>
            </EmptyState>
        }
    };
    view! {
        <Show when=move || streaming.get() || runner.shown_step.get().is_some() fallback=empty>
            <Contract runner streaming />
        </Show>
    }
}

#[component]
fn Contract(runner: Runner, streaming: Memo<bool>) -> impl IntoView {
    let source = Memo::new(move |_| {
        let stored = || Some(runner.run.get()?.contract(runner.shown_step.get()?)?.source.clone());
        let arriving = streaming.get().then(|| source_in_reply(&runner.live.text.read()));
        arriving.filter(|source| !source.is_empty()).or_else(stored).unwrap_or_default()
    });
    let issues = Memo::new(move |_| {
        let shown = runner.run.get().zip(runner.shown_step.get()).filter(|_| !streaming.get());
        shown.map(|(run, step)| issues(&run, step)).unwrap_or_default()
    });
    let marks = Signal::derive(move || issues.read().iter().filter_map(|it| it.mark()).collect());
    let reveal = RwSignal::new(None::<Span>);
    let is_own_edit = move || {
        let shown = runner.run.get().zip(runner.shown_step.get());
        shown.is_some_and(|(run, step)| run.steps[step].exchange().is_none())
    };
    // The worst fault comes into view, except under the hands of someone who is typing.
    Effect::new(move || {
        let worst = issues.read().first().and_then(Issue::fault);
        reveal.set(worst.filter(|_| !untrack(is_own_edit)));
    });
    let read_only =
        Signal::derive(move || streaming.get() || (runner.live.busy.get() && !is_own_edit()));
    let download = move || {
        let shown = runner.run.get_untracked().zip(runner.shown_step.get_untracked());
        let name = shown.map(|(run, step)| run.file_name(step));
        download_text(
            name.as_deref().unwrap_or("Contract.sol"),
            "text/plain",
            &source.get_untracked(),
        );
    };
    view! {
        <div class="contract">
            <div class="contract-bar row">
                <Show when=move || !streaming.get() fallback=|| view! { <Badge tone=Tone::Info>"The model is writing"</Badge> }>
                    <RevisionPicker runner />
                </Show>
                <span class="grow"></span>
                <CopyButton text=source class="small ghost" />
                <IconButton glyph=icons::DOWNLOAD label="Download the contract" class="small" on_press=download />
            </div>
            <div class="contract-source">
                <CodeEditor
                    label="Solidity source"
                    language=Language::Solidity
                    text=source
                    read_only
                    marks
                    reveal
                    follow_end=streaming
                    on_change=Callback::new(move |text: String| runner.edit_source(&text))
                />
            </div>
            <Show when=move || !streaming.get()>
                <section class="contract-report stack" aria-label="Verdict" tabindex="0">
                    {move || report(runner)}
                    <Issues issues reveal />
                    <p class="hint">{Verdict::CAVEAT} " " {move || provenance(runner)}</p>
                </section>
            </Show>
        </div>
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

fn report(runner: Runner) -> Option<impl IntoView> {
    let (run, step, stale) = (runner.run.get()?, runner.shown_step.get()?, runner.stale.get());
    let revisions = run.revisions();
    let revision = revisions.iter().find(|revision| revision.step == step)?;
    let verdict = run.verdict(revision);
    let (tone, headline) = headline(&verdict, stale);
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
    let recheck = (is_unanalysed && run.can_analyse_again(step)).then(|| {
        view! { <Button class="small" disabled=busy on_press=move || runner.analyse_again(step)>"Analyse again"</Button> }
    });
    let score = verdict.vrs.filter(|_| !stale).map(|vrs| {
        view! { <span class="hint" title="Vulnerability risk score: 0 with no findings, 10 if it does not compile">{format!("VRS {vrs:.1}")}</span> }
    });
    let (plain, explained) = checks(verdict, stale);
    Some(view! {
        <Notice tone>
            <div class="row"><strong class="grow">{headline}</strong>{score}{recheck}</div>
            {renew}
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

fn provenance(runner: Runner) -> Option<String> {
    let run = runner.run.get()?;
    let tools = &run.contract(runner.shown_step.get()?)?.analysis.as_ref()?.tools;
    let unguided = if run.fsm().is_none() { " It was written without a machine." } else { "" };
    Some(format!("Checked with {tools}.{unguided}"))
}
