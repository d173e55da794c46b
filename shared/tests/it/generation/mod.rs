//! The methods and verdicts, driven with made-up replies and analyses.

mod claims;
mod completeness;
mod designs;
mod drafts;
mod methods;
mod ranking;
mod verifying;

use shared::generation::{Generation, Method, Next, Purpose, Question, Revision, Settings};
use shared::wire::*;

const ESCROW: &str = include_str!("../../../../cases/escrow.json");
const ISOLATED: &str = include_str!("../../../../cases/isolated-state.json");

fn start(method: Method, feedback: u8) -> Generation {
    let settings = Settings { method, feedback, ..Settings::default() };
    Generation::start("An escrow.", None, settings).unwrap()
}

fn papers_method() -> Settings {
    Settings { method: Method::FsmScg, ..Settings::default() }
}

fn from_escrow(feedback: u8) -> Generation {
    Generation::start("", Some(ESCROW), Settings { feedback, ..papers_method() }).unwrap()
}

#[track_caller]
fn question(generation: &Generation) -> Question {
    match generation.next() {
        Next::Ask(question) => question,
        other => panic!("expected a question, got {other:?}"),
    }
}

#[track_caller]
fn last_message(generation: &Generation) -> String {
    question(generation).chat.messages.pop().unwrap().content
}

#[track_caller]
fn answer(generation: &mut Generation, purpose: Purpose, text: &str) {
    let question = question(generation);
    assert_eq!(question.purpose, purpose);
    generation.record_reply(question, Reply { text: text.into(), ..Reply::default() });
}

/// Answers with a source of its own, and gives that source this analysis.
#[track_caller]
fn revise(generation: &mut Generation, purpose: Purpose, analysis: Analysis) {
    let source = format!("contract Escrow{} {{}}", generation.steps.len());
    revise_to(generation, purpose, &source, analysis);
}

#[track_caller]
fn revise_to(generation: &mut Generation, purpose: Purpose, source: &str, analysis: Analysis) {
    answer(generation, purpose, source);
    let Next::Analyze(request) = generation.next() else { panic!("every source is analysed") };
    generation.record_analysis(&request.source, &analysis);
}

fn best(generation: &Generation) -> usize {
    Revision::best(&generation.revisions()).unwrap().number
}

fn verdict(generation: &Generation) -> shared::generation::Verdict {
    generation.verdict(Revision::best(&generation.revisions()).unwrap())
}

fn broken() -> Analysis {
    let message = "Undeclared identifier.".into();
    let error = CompilerMessage { error: true, message, ..CompilerMessage::default() };
    Analysis { messages: vec![error], ..Analysis::default() }
}

fn function(name: &str) -> FunctionOutline {
    FunctionOutline { name: name.into(), callable: true, ..FunctionOutline::default() }
}

fn compiled(functions: Vec<FunctionOutline>, impacts: &[Level]) -> Analysis {
    let finding = |impact: &Level| Finding {
        detector: format!("detector-{impact:?}"),
        impact: *impact,
        confidence: Level::Medium,
        description: "Something is risky.".into(),
        subject: "Escrow.pay()".into(),
        span: None,
        file: None,
    };
    let findings = impacts.iter().map(finding).collect();
    let contract =
        Contract { name: "Escrow".into(), concrete: true, functions, ..Contract::default() };
    Analysis {
        compiles: true,
        contracts: vec![contract],
        security: Security::Analysed { findings, library_findings: Vec::new() },
        ..Analysis::default()
    }
}

fn escrow(impacts: &[Level]) -> Analysis {
    compiled(["pay", "confirm", "refund"].map(function).into(), impacts)
}
