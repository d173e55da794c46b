//! The form that starts a comparison, and two runs side by side.

use std::sync::Arc;

use leptos::prelude::*;
use shared::generation::{Generation, Method, Next, Revision, Verdict};

use super::Comparison;
use super::figures::{ROWS, figures};
use crate::api::server;
use crate::generate::{Activity, CheckRow, Choice, Report, tone};
use crate::present::Picture;
use crate::ui::{
    Button, CodeEditor, Dialog, EmptyState, Icon, Language, Notice, Select, Tone, icons,
};

/// One of the open draft's runs.
#[derive(Clone, Copy)]
struct Side {
    label: &'static str,
    chosen: RwSignal<Option<usize>>,
    index: Memo<usize>,
    run: Memo<Option<Arc<Generation>>>,
    is_live: Memo<bool>,
}

#[component]
pub fn CompareDialog() -> impl IntoView {
    let comparison = expect_context::<Comparison>();
    let workspace = comparison.runner.workspace;
    let empty = || {
        view! {
            <EmptyState glyph=icons::COLUMNS title="Two methods, one requirement">
                "Both use the same model and options, one after the other. The two runs are kept in a new draft."
            </EmptyState>
        }
    };
    let has_pair = Memo::new(move |_| workspace.generations.read().len() > 1);
    view! {
        <Dialog open=comparison.open title="Compare methods">
            <Form comparison />
            <Show when=move || has_pair.get() fallback=empty>
                {move || {
                    workspace.id.track();
                    view! { <Sides comparison /> }
                }}
            </Show>
        </Dialog>
    }
    .into_any()
}

#[component]
fn Form(comparison: Comparison) -> impl IntoView {
    let Comparison { runner, options, .. } = comparison;
    let runs = runner.workspace.generations;
    let requirement = RwSignal::new(runner.workspace.requirement.get_untracked());
    let methods = match &runs.read_untracked()[..] {
        [.., first, second] => [first.settings.method, second.settings.method],
        _ => [Method::Direct, Method::default()],
    };
    let methods = methods.map(RwSignal::new);
    let refusal = RwSignal::new(None);
    let run = move || {
        let begun =
            comparison.begin(&requirement.get_untracked(), methods.map(|it| it.get_untracked()));
        refusal.set(begun.err().map(|error| error.to_string()));
    };
    let is_offline = Signal::derive(move || options.model().is_none());
    let is_unfinished = move || {
        runs.read().len() == 2
            && runs.read().iter().any(|it| !matches!(it.next(), Next::Done | Next::AwaitApproval))
    };
    let idle = move || {
        view! {
            {is_unfinished().then(|| view! { <Button glyph=icons::ROTATE_CCW on_press=move || comparison.resume()>"Resume"</Button> })}
            <Button class="primary" glyph=icons::SPARKLES disabled=is_offline on_press=run>"Run both"</Button>
        }
    };
    view! {
        <div class="compare-form">
            <label class="field">
                <span class="field-label">"Requirement for both"</span>
                <textarea class="input" rows="3" bind:value=requirement></textarea>
            </label>
            <div class="stack">
                <div class="row">
                    <Choice label="First method" values=Method::ALL.to_vec() chosen=methods[0] disabled=false />
                    <Choice label="Second method" values=Method::ALL.to_vec() chosen=methods[1] disabled=false />
                </div>
                <div class="row">
                    <span class="hint grow truncate">{move || options.model().map_or("This needs a server with a model.".into(), |it| it.name)}</span>
                    <Show when=move || runner.live.busy.get() fallback=idle>
                        <Button glyph=icons::SQUARE on_press=move || runner.stop()>"Stop"</Button>
                    </Show>
                </div>
            </div>
        </div>
        {move || refusal.get().map(|text| view! { <Notice tone=Tone::Warning>{text}</Notice> })}
    }
    .into_any()
}

#[component]
fn Sides(comparison: Comparison) -> impl IntoView {
    let runner = comparison.runner;
    let runs = runner.workspace.generations;
    let sides = [("Left run", 2), ("Right run", 1)].map(|(label, from_end)| {
        let chosen = RwSignal::new(None);
        let index =
            Memo::new(move |_| chosen.get().unwrap_or(runs.read().len().saturating_sub(from_end)));
        let run = Memo::new(move |_| runs.read().get(index.get()).cloned().map(Arc::new));
        let is_live =
            Memo::new(move |_| runner.live.busy.get() && runner.index.get() == Some(index.get()));
        Side { label, chosen, index, run, is_live }
    });
    let figures = sides.map(|side| Memo::new(move |_| side.run.get().map(|run| figures(&run))));
    let heading = move |Side { label, chosen, index, .. }| {
        view! {
            <th scope="col">
                <Select label options=Signal::derive(move || runner.run_names()) chosen=Signal::derive(move || Some(index.get())) on_choose=move |index| chosen.set(Some(index)) />
            </th>
        }
    };
    let row = move |(at, name): (usize, &'static str)| {
        let cell = move |of: Memo<Option<[String; 7]>>| view! { <td>{move || of.get().map(|it| it[at].clone())}</td> };
        view! { <tr><th scope="row">{name}</th>{figures.map(cell)}</tr> }
    };
    let differ = move || {
        let [left, right] = sides.map(|side| side.run.get().map(|run| run.requirement.clone()));
        (left != right).then(|| view! { <Notice tone=Tone::Warning>"These two runs have different requirements."</Notice> })
    };
    view! {
        {differ}
        <table class="compare-table" aria-label="Comparison">
            <thead><tr><td></td>{sides.map(heading)}</tr></thead>
            <tbody>
                <tr><th scope="row">"Verdict"</th>{sides.map(|side| view! { <td>{move || standing(comparison, side)}</td> })}</tr>
                {ROWS.into_iter().enumerate().map(row).collect_view()}
            </tbody>
        </table>
        <p class="hint">"One run of each is an example, not a measurement. " {Verdict::CAVEAT}</p>
        <div class="compare-sides">{sides.map(|side| move || work(comparison, side))}</div>
    }
    .into_any()
}

fn standing(comparison: Comparison, side: Side) -> Option<AnyView> {
    let (run, live) = (side.run.get()?, comparison.runner.live);
    let line = |tone: Tone, text: String| {
        view! {
            <div class=format!("check-row {}", tone.class())><span class="toned"><Icon glyph=tone.glyph() /></span>{text}</div>
        }
        .into_any()
    };
    Some(match run.next() {
        _ if side.is_live.get() => match live.purpose.get() {
            Some(purpose) => {
                view! { {line(Tone::Info, purpose.title().into())} <Activity live /> }.into_any()
            }
            None => {
                let wait = server().waits.read().first().cloned();
                line(Tone::Info, wait.unwrap_or_else(|| "Checking the contract".into()))
            }
        },
        Next::Done => run.result().map(|it| line(tone(it.standing), it.headline))?,
        Next::Failed(_) => view! { <CheckRow check=run.timeline().pop()?.outcome /> }.into_any(),
        _ if comparison.is_running() => line(Tone::Neutral, "Waiting for its turn".into()),
        _ => line(Tone::Neutral, "Not finished".into()),
    })
}

fn work(comparison: Comparison, side: Side) -> Option<AnyView> {
    let (run, live) = (side.run.get()?, comparison.runner.live);
    let method = run.settings.method;
    let code = |label, language, text: Signal<String>, follow_end: Signal<bool>| {
        view! { <div class="exhibit card"><CodeEditor label language text read_only=true follow_end /></div> }.into_any()
    };
    let judged = Revision::best(&run.revisions()).and_then(|best| run.fsm_at(best.step));
    let design = match (judged.or(run.fsm()), run.sketch()) {
        (Some(fsm), _) => view! { <Picture fsm=Arc::new(fsm.clone()).into() /> }.into_any(),
        (_, Some(sketch)) => {
            code("Model of the contract", Language::Plain, sketch.text.clone().into(), false.into())
        }
        _ => view! { <div class="exhibit card"><p class="empty">"No machine"</p></div> }.into_any(),
    };
    let step = Revision::best(&run.revisions()).map(|best| best.step);
    let is_arriving = Signal::derive(move || {
        side.is_live.get() && live.purpose.get().is_some_and(|it| it.makes_contract())
    });
    let source = Signal::derive(move || {
        let text = side.run.get().and_then(|run| match is_arriving.get() {
            true => Some(run.arriving_source(&live.text.read())),
            false => Some(run.contract(step?)?.source.clone()),
        });
        text.unwrap_or_default()
    });
    let take =
        move || _ = side.run.get_untracked().map(|it| comparison.take_into_draft((*it).clone()));
    let view = view! {
        <section class="stack" aria-label=format!("{}: {method}", side.label)>
            <div class="row">
                <h3 class="grow">{method.name()}</h3>
                <Button class="small" glyph=icons::PENCIL disabled=live.busy on_press=take>"Take into a draft"</Button>
            </div>
            {design}
            {code("Contract", Language::Solidity, source, is_arriving)}
            {step.map(|step| view! { <Report run step /> })}
        </section>
    };
    Some(view.into_any())
}
