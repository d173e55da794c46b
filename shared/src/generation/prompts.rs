//! Fills in the templates of `shared/prompts`.
//!
//! Stable text comes first, and a repair extends the conversation that it repairs, so a model
//! server's prefix cache is used. Earlier failed attempts are left out, which bounds the length.

use serde_json::Value;

use super::{Breach, ContractStep, Exchange, Generation, MachineStep, Method, Revision};
use crate::check::Rules;
use crate::fsm::{self, Fsm};
use crate::text::LineIndex;
use crate::wire::{Message, Role};

/// Later problems are mostly echoes of the first, and they crowd a small context.
const MAX_PROBLEMS: usize = 12;
const MAX_PROBLEM_CHARACTERS: usize = 700;

macro_rules! template {
    ($name:literal) => {
        include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/prompts/", $name, ".md")).trim_end()
    };
}
pub(super) use template;

pub fn machine_schema() -> Value {
    serde_json::from_str(include_str!("../../prompts/machine.schema.json")).unwrap_or_default()
}

pub fn machine(generation: &Generation) -> Vec<Message> {
    let shape = match generation.settings.rules {
        Rules::Default => template!("shape-default"),
        Rules::Paper => template!("shape-paper"),
    };
    let values = [("shape", shape), ("requirement", &generation.requirement)];
    opening(fill(template!("machine"), &values))
}

pub fn machine_repair(generation: &Generation, step: &MachineStep) -> Vec<Message> {
    let problems = list(step.errors().map(|error| format!("{} {}", error.message, error.help)));
    let feedback = fill(template!("machine-repair"), &[("problems", &problems)]);
    follow_up(machine(generation), step.text.clone(), step.exchange.as_ref(), feedback)
}

pub fn machine_change(fsm: &Fsm, change: &str) -> Vec<Message> {
    let values = [("machine", &*design_text(fsm)), ("change", change)];
    opening(fill(template!("machine-change"), &values))
}

/// A baseline's notation, and how it maps to Solidity.
pub fn machine_of_contract(source: &str) -> Vec<Message> {
    opening(fill(template!("machine-of-contract"), &[("source", source)]))
}

fn notation(method: Method) -> Option<(&'static str, &'static str)> {
    Some(match method {
        Method::Cml => (template!("baselines/cml"), template!("baselines/cml-mapping")),
        Method::Icontractml => {
            (template!("baselines/icontractml"), template!("baselines/icontractml-mapping"))
        }
        Method::Mealy => (template!("baselines/mealy"), template!("baselines/mealy-mapping")),
        Method::Direct | Method::Fsm | Method::FsmScg | Method::Guided => return None,
    })
}

/// `None` for a method that has no notation of its own.
pub fn sketch(generation: &Generation) -> Option<Vec<Message>> {
    let (notation, _) = notation(generation.settings.method)?;
    let values = [("notation", notation), ("requirement", &generation.requirement)];
    Some(opening(fill(template!("baselines/sketch"), &values)))
}

/// Without a machine that can be read, the requirement alone is what there is to go on.
pub fn contract(generation: &Generation) -> Vec<Message> {
    let machine = generation.fsm().map(design_text);
    let requirement = Some(generation.requirement.as_str()).filter(|text| !text.is_empty());
    let sketch = generation.sketch().map(|sketch| sketch.text.as_str());
    let template = match (&machine, sketch) {
        (Some(_), _) => template!("contract-from-machine"),
        (None, Some(_)) => template!("baselines/contract"),
        (None, None) => template!("contract-direct"),
    };
    let values = [
        ("rules", template!("contract-rules")),
        ("requirement", requirement.unwrap_or("As the state machine describes.")),
        ("machine", machine.as_deref().unwrap_or_default()),
        ("model", sketch.unwrap_or_default()),
        ("mapping", notation(generation.settings.method).unwrap_or_default().1),
    ];
    opening(fill(template, &values))
}

pub fn compile_feedback(generation: &Generation, step: &ContractStep) -> Vec<Message> {
    let index = LineIndex::new(&step.source);
    let messages = step.analysis.iter().flat_map(|analysis| &analysis.messages);
    let errors = messages.filter(|message| message.error).map(|error| {
        let place = error.span.map(|span| {
            let line = index.line_column(span.start).line;
            let code = step.source.lines().nth(line - 1).unwrap_or_default().trim();
            format!("\n  Line {line}: {code}")
        });
        format!("{}: {}{}", error.kind, error.message, place.unwrap_or_default())
    });
    repair(generation, step, feedback(template!("compile-feedback"), errors))
}

pub fn completeness_feedback(
    generation: &Generation,
    revision: &Revision,
    all: &[Revision],
) -> Vec<Message> {
    let feedback = feedback(template!("completeness-feedback"), revision.gaps.iter().cloned());
    repair(generation, revision.record, with_rejections(feedback, revision, all))
}

pub fn security_feedback(
    generation: &Generation,
    revision: &Revision,
    all: &[Revision],
) -> Vec<Message> {
    let index = LineIndex::new(&revision.record.source);
    let mut findings: Vec<_> = revision.open_findings(&generation.accepted).collect();
    findings.sort_by_key(|finding| std::cmp::Reverse(finding.impact));
    let findings = findings.into_iter().map(|finding| {
        let lines = finding.span.map(|span| {
            let [first, last] = [span.start, span.end].map(|at| index.line_column(at).line);
            format!(", lines {first} to {last}")
        });
        let (detector, impact, lines) =
            (&finding.detector, finding.impact, lines.unwrap_or_default());
        format!("{detector} ({impact:?} impact{lines}): {}", finding.description.trim())
    });
    let feedback = feedback(template!("security-feedback"), findings);
    repair(generation, revision.record, with_rejections(feedback, revision, all))
}

pub fn violation_feedback(
    generation: &Generation,
    revision: &Revision,
    all: &[Revision],
) -> Vec<Message> {
    let violations = revision.record.breaches().iter().map(violation);
    let feedback = feedback(template!("violation-feedback"), violations);
    repair(generation, revision.record, with_rejections(feedback, revision, all))
}

pub fn violation(breach: &Breach) -> String {
    let values = [("message", &*breach.message), ("calls", &breach.calls.join("; "))];
    fill(template!("violation"), &values)
}

fn with_rejections(feedback: String, revision: &Revision, all: &[Revision]) -> String {
    match all.last().filter(|last| last.step != revision.step && !last.regressions.is_empty()) {
        Some(last) => {
            let problems = list(last.regressions.iter().cloned());
            format!(
                "{feedback}\n\n{}",
                fill(template!("rejected-repair"), &[("problems", &problems)])
            )
        }
        None => feedback,
    }
}

fn feedback(template: &str, problems: impl Iterator<Item = String>) -> String {
    fill(template, &[("problems", &list(problems)), ("keep", template!("keep"))])
}

fn repair(generation: &Generation, step: &ContractStep, feedback: String) -> Vec<Message> {
    let answer = format!("```solidity\n{}\n```", step.source.trim_end());
    follow_up(contract(generation), answer, step.exchange.as_ref(), feedback)
}

fn opening(question: String) -> Vec<Message> {
    vec![
        Message { role: Role::System, content: template!("system").into() },
        Message { role: Role::User, content: question },
    ]
}

pub fn follow_up(
    mut messages: Vec<Message>,
    answer: String,
    exchange: Option<&Exchange>,
    mut feedback: String,
) -> Vec<Message> {
    if exchange.is_some_and(|exchange| exchange.reply.cut_off) {
        feedback = format!("{}\n\n{feedback}", template!("cut-off"));
    }
    // Some servers refuse an empty turn.
    let answer = if answer.trim().is_empty() { "(no answer)".into() } else { answer };
    messages.push(Message { role: Role::Assistant, content: answer });
    messages.push(Message { role: Role::User, content: feedback });
    messages
}

fn design_text(fsm: &Fsm) -> String {
    fsm::write(&fsm.design()).trim_end().to_owned()
}

pub fn list(problems: impl Iterator<Item = String>) -> String {
    let clipped =
        |problem: String| problem.chars().take(MAX_PROBLEM_CHARACTERS).collect::<String>();
    let mut seen = std::collections::HashSet::new();
    let problems = problems.filter(|problem| seen.insert(problem.clone()));
    let lines: Vec<_> = problems.take(MAX_PROBLEMS).map(|p| format!("- {}", clipped(p))).collect();
    lines.join("\n")
}

/// One pass over the template, so that `{{...}}` in a person's text stays as they wrote it.
pub fn fill(template: &str, values: &[(&str, &str)]) -> String {
    let mut parts = template.split("{{");
    let mut text = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        let (name, rest) = part.split_once("}}").unwrap_or((part, ""));
        let value = values.iter().find(|(key, _)| *key == name);
        debug_assert!(value.is_some(), "no value for {name}");
        text.extend(value.map(|(_, value)| *value));
        text.push_str(rest);
    }
    text
}
