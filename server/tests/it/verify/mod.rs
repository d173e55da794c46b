//! Verification by running, on contracts from the real solc.

mod command;
mod faults;
mod harmless;
mod limits;
mod sound;

use serde_json::{Value, json};
use shared::fsm::Fsm;
use shared::verify::{Report, Search, Settings, Status, Subject, VerifyError, ViolationKind};

use crate::analysis::built;

/// Enough for the small contracts of these tests.
fn quick() -> Settings {
    Settings { max_calls: 3_000, ..Settings::default() }
}

fn case(name: &str) -> String {
    std::fs::read_to_string(format!("{}/cases/{name}", crate::command::ROOT)).unwrap()
}

fn read(machine: &str) -> Fsm {
    shared::exchange::import(machine).unwrap().fsm
}

fn start(fsm: &Fsm, source: &str, settings: &Settings) -> Result<Search, VerifyError> {
    Search::new(fsm, &Subject::new(&built(source), source, &fsm.contract_name)?, settings)
}

#[track_caller]
fn verify(fsm: &Fsm, source: &str, settings: &Settings) -> Report {
    start(fsm, source, settings).and_then(Search::finish).unwrap()
}

/// `Open --close--> Closed`, with more keys for that transition and for its function.
fn door(transition: Value, function: Value) -> Fsm {
    let join = |mut first: Value, more: Value| {
        first.as_object_mut().unwrap().extend(more.as_object().cloned().unwrap_or_default());
        first
    };
    let close = join(json!({ "action": "close", "target": "Closed" }), transition);
    let machine = json!({
        "contractName": "Door",
        "initialState": "Open",
        "states": [{ "name": "Open", "transitions": [close] }, { "name": "Closed" }],
        "functions": [join(json!({ "name": "close" }), function)],
    });
    read(&machine.to_string())
}

fn plain_door() -> Fsm {
    door(Value::Null, Value::Null)
}

fn door_code(members: &str) -> String {
    format!("contract Door {{ enum State {{ Open, Closed }} State state; {members} }}")
}

const CLOSE: &str = "require(state == State.Open); state = State.Closed;";

fn kinds(report: &Report) -> Vec<ViolationKind> {
    report.violations.iter().map(|violation| violation.kind).collect()
}

#[track_caller]
fn assert_sound(name: &str, report: &Report) {
    let faults: Vec<_> = report.violations.iter().map(|it| (&it.message, &it.sequence)).collect();
    assert!(faults.is_empty(), "{name}: {faults:#?}");
    let untested = report.transitions.iter().find(|it| it.status != Status::Works);
    assert_eq!(untested, None, "{name}");
}
