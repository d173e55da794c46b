//! What a verification found: violations, stranded ether, each transition, and what it left open.

use leptos::prelude::*;
use shared::{
    evm::Sequence,
    fsm::Element,
    verify::{Stranded, TransitionReport, Violation},
};

use super::{
    Verifier,
    verdicts::{route, verdict},
};
use crate::{
    chain::{Evidence, run::Replay},
    inspector::Section,
    ui::{Badge, Button, Icon, IconButton, Tone, icons, prose},
};

#[component]
pub fn Findings(verifier: Verifier) -> impl IntoView {
    let evidence = expect_context::<Evidence>();
    move || {
        let (verified, is_stale) = (verifier.verified.get()?, verifier.fresh().is_none());
        let report = verified.report.clone();
        let toned = move |tone| if is_stale { Tone::Neutral } else { tone };
        let violation = move |Violation { message, extra_move, sequence, .. }| {
            let line = Signal::derive(move || evidence.line_for(extra_move.as_ref()?));
            let replay = Replay { tone: toned(Tone::Danger), title: "Violation", message };
            finding(evidence, replay, sequence, line)
        };
        let stranded = move |Stranded { message, sequence, .. }| {
            let replay = Replay { tone: toned(Tone::Warning), title: "Stranded ether", message };
            finding(evidence, replay, sequence, Signal::default())
        };
        let unchecked = report.unchecked.into_iter().map(|it| it.message).collect();
        let unproved = match &verified.proof {
            Some(proof) => proof.unknown.clone(),
            None => Vec::new(),
        };
        Some(view! {
            {list("Violations", "verdicts", report.violations, violation)}
            {list("Stranded ether", "verdicts", report.stranded, stranded)}
            {list("Transitions", "element-list", report.transitions, move |it| transition(evidence, it, is_stale))}
            {list("Not checked", "verify-notes", unchecked, note)}
            {list("Not proved", "verify-notes", unproved, note)}
        })
    }
}

/// Nothing is shown of an empty list.
fn list<T: Clone + Send + Sync + 'static>(
    title: &'static str,
    class: &'static str,
    items: Vec<T>,
    row: impl Fn(T) -> AnyView + Copy + Send + Sync + 'static,
) -> Option<AnyView> {
    let count = Signal::stored(items.len());
    (!items.is_empty()).then(|| {
        let rows = move || items.iter().cloned().map(row).collect_view();
        view! { <Section title count><div class="stack"><ul class=class>{rows()}</ul></div></Section> }.into_any()
    })
}

fn note(message: String) -> AnyView {
    view! { <li><Icon glyph=icons::CIRCLE_DASHED /><span>{prose(&message)}</span></li> }.into_any()
}

fn finding(
    evidence: Evidence,
    replay: Replay,
    sequence: Sequence,
    line: Signal<Option<Element>>,
) -> AnyView {
    let selection = evidence.verifier.build.workspace.selection;
    let is_selected = move || line.get().is_some_and(|line| selection.read().contains(&line));
    let steps = [sequence.deployment.to_string()]
        .into_iter()
        .chain(sequence.steps.iter().map(ToString::to_string));
    let steps = steps.map(|words| view! { <li>{words}</li> }).collect_view();
    let (tone, message) = (replay.tone, prose(&replay.message));
    let play = move || evidence.run.play(sequence.clone(), replay.clone());
    view! {
        <li class=format!("verdict card {}", tone.class()) aria-current=move || is_selected().then_some("true")>
            <Icon glyph=tone.glyph() />
            <div class="verdict-words">
                <p>{message}</p>
                <ol class="verify-steps mono">{steps}</ol>
                <Button class="small" glyph=icons::PLAY on_press=play>"Replay"</Button>
            </div>
        </li>
    }
    .into_any()
}

fn transition(evidence: Evidence, report: TransitionReport, is_stale: bool) -> AnyView {
    let (workspace, (_, tone, word)) = (evidence.verifier.build.workspace, verdict(&report));
    let (tone, word) = if is_stale { (Tone::Neutral, "Stale") } else { (tone, word) };
    let (element, route) = (report.element, route(&report));
    let message = format!("These calls take `{}`: {route}.", report.action);
    let replay = report.witness.map(|sequence| {
        let label = format!("Replay {}: {route}", report.action);
        let replay = Replay { tone: Tone::Info, title: "Example", message };
        let play = move || evidence.run.play(sequence.clone(), replay.clone());
        view! { <IconButton class="small" glyph=icons::PLAY label on_press=play /> }
    });
    view! {
        <li class="verify-transition">
            <button
                type="button"
                class="list-row"
                disabled=is_stale
                aria-current=move || (!is_stale && workspace.selected() == Some(element)).to_string()
                on:click=move |_| workspace.select(Some(element))
            >
                <span class="truncate">{report.action}</span>
                <span class="hint grow truncate">{route}</span>
                <Badge tone>{word}</Badge>
            </button>
            {replay}
        </li>
    }
    .into_any()
}
