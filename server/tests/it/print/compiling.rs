//! Whatever is printed compiles, and what the printer wrote draws no complaint.

use std::collections::BTreeSet;
use std::fs;

use serde_json::json;
use server::analysis::Project;
use shared::check::Rules;
use shared::fsm::{self, Fsm};
use shared::generation::Generation;
use shared::print::print;
use shared::wire::CompilerMessage;

use super::random::Dice;
use super::{machine, market};
use crate::analysis::{ANALYZER, RUNTIME, compiled, detectors};

const BATCH: usize = 50;

/// Compiles the contracts as one file, and gives each message with the line that it points at.
fn complaints(machines: &[Fsm], matters: fn(&CompilerMessage) -> bool) -> Vec<String> {
    let (mut header, mut contracts) = (BTreeSet::new(), String::new());
    for fsm in machines {
        let source = print(fsm).source;
        let (head, contract) = source.split_at(source.find("/// @title").unwrap());
        header.extend(head.lines().map(String::from));
        contracts += contract;
    }
    let source = Vec::from_iter(header).join("\n") + "\n" + &contracts;
    let mut project = Project::of_source(&source);
    project.settings.optimize = Some(false);
    let analysis = RUNTIME.block_on(ANALYZER.compile(&project)).unwrap();
    assert!(!analysis.compiles || analysis.contracts.len() == machines.len());
    let describe = |message: &CompilerMessage| {
        let at = message.span.map_or(0, |span| span.start);
        let line = source[source[..at].rfind('\n').unwrap_or(0)..].trim().lines().next();
        let title = source[source[..at].rfind("@title").unwrap_or(0)..].lines().next();
        format!("{}: {} in {}", title.unwrap(), message.message, line.unwrap())
    };
    // `error` is a legal name, and so is kept, though solc means to reserve it one day.
    let is_ours = |it: &&CompilerMessage| !it.message.starts_with("\"error\" will be promoted");
    analysis.messages.iter().filter(is_ours).filter(|it| matters(it)).map(describe).collect()
}

#[test]
fn five_hundred_random_typed_machines_compile_without_a_hole_or_a_warning() {
    let mut dice = Dice(5);
    let machines: Vec<_> = (0..500).map(|number| dice.typed_machine(number)).collect();
    let holes = machines.iter().flat_map(|fsm| print(fsm).holes).map(|hole| hole.message);
    let mut found: Vec<_> = holes.collect();
    // One contract's imports are in scope for its neighbours in the file, which they may hide.
    let imports = |fsm: &Fsm| print(fsm).source.contains("\nimport ");
    let (importing, plain): (Vec<_>, Vec<_>) = machines.into_iter().partition(imports);
    found.extend(plain.chunks(BATCH).flat_map(|it| complaints(it, |_| true)));
    let matters = |it: &CompilerMessage| {
        it.code.as_deref() != Some("2519") && it.code.as_deref() != Some("5574")
    };
    found.extend(importing.chunks(BATCH).flat_map(|it| complaints(it, matters)));
    assert!(found.is_empty(), "{found:#?}");
}

#[test]
fn machines_with_only_the_papers_keys_compile_however_sloppy() {
    let mut dice = Dice(6);
    let machines: Vec<_> = (0..150).map(|number| dice.sloppy_machine(number)).collect();
    let found: Vec<_> =
        machines.chunks(BATCH).flat_map(|it| complaints(it, |it| it.error)).collect();
    assert!(found.is_empty(), "{found:#?}");
}

#[test]
fn every_case_compiles() {
    let cases = fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../cases")).unwrap();
    let paths = cases
        .map(|it| it.unwrap().path())
        .filter(|it| it.extension().is_some_and(|it| it == "json"));
    let machines: Vec<_> =
        paths.filter_map(|it| fsm::read(&fs::read_to_string(it).unwrap()).fsm).collect();
    assert!(machines.len() >= 5);
    for fsm in machines {
        assert_eq!(complaints(&[fsm], |it| it.error), [""; 0]);
    }
}

#[test]
fn slither_finds_only_the_deadlines_that_the_machine_asks_for() {
    let analysis = compiled(&print(&machine(&market())).source);
    assert_eq!(analysis.messages, []);
    assert_eq!(BTreeSet::from_iter(detectors(&analysis)), BTreeSet::from(["timestamp"]));
}

fn gaps(fsm: &Fsm) -> Vec<String> {
    let source = print(fsm).source;
    let mut run = Generation::of_source("", &fsm::write(fsm), Rules::Default, &source);
    run.record_analysis(&source, &compiled(&source));
    run.revisions().remove(0).gaps
}

#[test]
fn any_hole_makes_the_contract_incomplete() {
    let door = json!({
        "contractName": "Door", "initialState": "Shut",
        "states": [
            { "name": "Shut", "transitions": [{ "target": "Open", "action": "开", "trigger": "Moved", "guard": "true" }] },
            { "name": "Open", "transitions": [{ "target": "Shut", "action": "开", "trigger": "Moved", "condition": "", "guard": "" }] },
        ],
        "variables": [{ "name": "keeper", "type": "address", "initialValue": "msg.sender" }],
        "functions": [{ "name": "开", "callers": ["keeper"], "body": "" }],
    });
    assert_eq!(gaps(&machine(&door)), [""; 0]);
    for (pointer, value, gap) in [
        ("/functions/0/body", json!(null), "The function `开` always reverts."),
        (
            "/functions/0/body",
            json!("} function x() external {"),
            "The function `开` always reverts.",
        ),
        ("/functions/0/callers/0", json!("the keeper"), "The function `开` always reverts."),
        (
            "/states/1/transitions/0/condition",
            json!("at night"),
            "The function `开` always reverts.",
        ),
        ("/states/1/transitions/0/guard", json!("true) { /*"), "The function `开` always reverts."),
        ("/variables/0/initialValue", json!("whoever deploys"), "The constructor always reverts."),
    ] {
        let mut json = door.clone();
        *json.pointer_mut(pointer).unwrap() = value;
        assert_eq!(gaps(&machine(&json)), [gap], "{pointer}");
    }
}
