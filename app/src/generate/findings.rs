//! The compiler's messages and Slither's findings for one revision, and accepting a finding.

use leptos::{html, prelude::*};
use shared::generation::{Acceptance, Generation, accepted_for};
use shared::lesson::{Explanation, explain};
use shared::text::{LineIndex, Span, count_of};
use shared::wire::{Finding, Level, Security};

use super::Contracts;
use crate::ui::{Badge, Button, CodeMark, Tone, prose};

#[derive(Clone, PartialEq)]
pub struct Issue {
    tone: Tone,
    label: String,
    title: String,
    text: String,
    span: Option<Span>,
    line: Option<usize>,
    /// Present for the contract's own findings, which a person may accept.
    finding: Option<Finding>,
    accepted: Option<String>,
    in_library: bool,
}

impl Issue {
    pub fn fault(&self) -> Option<Span> {
        self.span.filter(|_| self.tone == Tone::Danger)
    }

    pub fn mark(&self) -> Option<CodeMark> {
        let message = format!("{}: {}", self.title, self.text);
        Some(CodeMark { span: self.span?, tone: self.tone, message, action: None })
    }
}

/// Errors, then findings from the worst down, then warnings.
pub fn issues(run: &Generation, step: usize) -> Vec<Issue> {
    let Some((contract, analysis)) =
        run.contract(step).and_then(|c| Some((c, c.analysis.as_ref()?)))
    else {
        return Vec::new();
    };
    let index = LineIndex::new(&contract.source);
    let line = |span: Option<Span>| span.map(|span| index.line_column(span.start).line);
    let messages = |error: bool| {
        analysis.messages.iter().filter(move |message| message.error == error).map(move |message| {
            Issue {
                tone: if error { Tone::Danger } else { Tone::Neutral },
                label: if error { "Error" } else { "Warning" }.into(),
                title: if error { message.kind.clone() } else { "solc".into() },
                text: message.message.clone(),
                span: message.span,
                line: line(message.span),
                finding: None,
                accepted: None,
                in_library: false,
            }
        })
    };
    let mut findings = Vec::new();
    if let Security::Analysed { findings: own, library_findings } = &analysis.security {
        findings.extend(own.iter().map(|finding| (finding, false)));
        findings.extend(library_findings.iter().map(|finding| (finding, true)));
    }
    findings.sort_by_key(|(finding, _)| std::cmp::Reverse(finding.impact));
    let findings = findings.into_iter().map(|(finding, in_library)| {
        let accepted = accepted_for(&run.accepted, finding).map(|it| it.reason.clone());
        // A finding often spans a whole function; its first line is enough to point at it.
        let span = finding.span.map(|span| span.first_line(&contract.source));
        Issue {
            tone: match finding.impact {
                _ if accepted.is_some() || in_library => Tone::Neutral,
                Level::Low => Tone::Warning,
                Level::Medium | Level::High => Tone::Danger,
            },
            label: format!("{:?}", finding.impact),
            title: finding.detector.clone(),
            text: finding.description.trim().replace('\t', "  "),
            span,
            line: line(span),
            finding: (!in_library).then(|| finding.clone()),
            accepted,
            in_library,
        }
    });
    messages(true).chain(findings).chain(messages(false)).collect()
}

#[component]
pub fn Issues(
    issues: Memo<Vec<Issue>>,
    /// Absent where they are not the shown contract's, and so are only to be read.
    #[prop(optional)]
    reveal: Option<RwSignal<Option<Span>>>,
) -> impl IntoView {
    let list = move |issues: Vec<Issue>| {
        let rows = issues.into_iter().map(|issue| view! { <IssueRow issue reveal /> });
        view! { <ul class="issues">{rows.collect_view()}</ul> }
    };
    move || {
        let (library, own): (Vec<_>, Vec<_>) =
            issues.get().into_iter().partition(|it| it.in_library);
        let summary =
            format!("{} in imported libraries, not counted", count_of(library.len(), "finding"));
        view! {
            {(!own.is_empty()).then(|| list(own))}
            {(!library.is_empty()).then(|| view! { <details><summary class="hint">{summary}</summary>{list(library)}</details> })}
        }
    }
}

#[component]
fn IssueRow(issue: Issue, reveal: Option<RwSignal<Option<Span>>>) -> impl IntoView {
    let Issue { tone, label, title, text, span, line, finding, accepted, .. } = issue;
    let place = line.map(|line| format!("Line {line}")).map(|line| match reveal {
        Some(reveal) => {
            view! { <button type="button" class="link" on:click=move |_| reveal.set(span)>{line}</button> }.into_any()
        }
        None => view! { <span class="hint">{line}</span> }.into_any(),
    });
    let own_words = view! { <p class="issue-text">{text}</p> };
    let words = match explain(&title) {
        Some(Explanation { meaning, remedy }) => view! {
            <p class="issue-meaning">{prose(meaning)} " " <strong>{prose(remedy)}</strong></p>
            <details open=reveal.is_some()><summary class="hint">"In Slither's words"</summary>{own_words}</details>
        }
        .into_any(),
        None => own_words.into_any(),
    };
    let ending = match (reveal, finding) {
        (Some(_), Some(finding)) => view! { <Accepting finding accepted /> }.into_any(),
        _ => {
            accepted.map(|reason| view! { <p><strong>"Accepted: "</strong>{reason}</p> }).into_any()
        }
    };
    view! {
        <li class="issue card">
            <div class="row">
                <Badge tone>{label}</Badge>
                <code class="grow truncate">{title}</code>
                {place}
            </div>
            {words}
            {ending}
        </li>
    }
}

#[component]
fn Accepting(finding: Finding, accepted: Option<String>) -> impl IntoView {
    let contracts = expect_context::<Contracts>();
    let finding = StoredValue::new(finding);
    if let Some(reason) = accepted {
        return view! {
            <div class="row">
                <p class="grow"><strong>"Accepted: "</strong>{reason}</p>
                <Button class="small" on_press=move || contracts.reopen(&finding.get_value())>"Reopen"</Button>
            </div>
        }
        .into_any();
    }
    let (asking, reason) = (RwSignal::new(false), RwSignal::new(String::new()));
    let acceptance = move || Acceptance::of(&finding.read_value(), &reason.read());
    let input = NodeRef::<html::Input>::new();
    Effect::new(move || _ = input.get().map(|input| input.focus()));
    let submit = move |event: leptos::ev::SubmitEvent| {
        event.prevent_default();
        untrack(acceptance).into_iter().for_each(|acceptance| contracts.accept(acceptance));
    };
    let ask = move || view! { <div><Button class="small" on_press=move || asking.set(true)>"Accept…"</Button></div> };
    view! {
        <Show when=move || asking.get() fallback=ask>
            <form class="row" on:submit=submit>
                <input node_ref=input class="input" aria-label="Reason" placeholder="Why is this safe?" bind:value=reason />
                <button class="button" disabled=move || acceptance().is_none()>"Accept"</button>
                <Button class="ghost" on_press=move || asking.set(false)>"Cancel"</Button>
            </form>
        </Show>
    }
    .into_any()
}
