//! Machines read out of contracts from the real solc.

use std::collections::BTreeSet;
use std::fs;

use shared::check::{Rules, check};
use shared::examples::EXAMPLES;
use shared::fsm::Fsm;
use shared::print::print;
use shared::recover::{MAX_DEPTH, RecoverError, Recovered, recover};
use shared::verify::{Search, Settings, Subject};

use crate::analysis::built;
use crate::command::{ROOT, run};

fn recovered(source: &str) -> Result<Recovered, RecoverError> {
    recover(&built(source), source)
}

fn file(path: &str) -> String {
    fs::read_to_string(format!("{ROOT}/{path}")).unwrap()
}

/// Each creation and each change of state, as `from action to`.
fn moves(fsm: &Fsm) -> BTreeSet<String> {
    let creations = fsm.items.iter().map(|it| format!("new {} {}", it.action, it.initial_state));
    let moves = fsm.transitions().map(|(id, it)| (&fsm.states[id.state].name, it));
    let moves = moves.filter(|(from, it)| **from != it.target);
    creations.chain(moves.map(|(from, it)| format!("{from} {} {}", it.action, it.target))).collect()
}

#[track_caller]
fn assert_moves(source: &str, expected: &[&str]) -> Recovered {
    let found = recovered(source).unwrap();
    assert_eq!(Vec::from_iter(moves(&found.fsm)), expected);
    found
}

/// The errors of the machine, and the ways in which the contract breaks it.
fn faults(fsm: &Fsm, source: &str) -> Vec<String> {
    let (analysis, settings) =
        (built(source), Settings { max_calls: 1_000, ..Settings::default() });
    let subject = Subject::new(&analysis, source, &fsm.contract_name).unwrap();
    let report = Search::new(fsm, &subject, &settings).and_then(Search::finish).unwrap();
    let errors = check(fsm, Rules::Default).into_iter().filter(|it| it.is_error());
    errors.map(|it| it.message).chain(report.violations.into_iter().map(|it| it.message)).collect()
}

#[test]
fn each_example_is_read_back_from_its_contract() {
    let mut wrong = Vec::new();
    for example in EXAMPLES {
        let truth = shared::exchange::import(example.machine).unwrap().fsm;
        if truth.transitions().all(|(id, it)| truth.states[id.state].name == it.target) {
            continue;
        }
        let source = print(&truth).source;
        let found = recovered(&source).unwrap_or_else(|why| panic!("{}: {why}", example.id));
        let differences = &moves(&found.fsm) ^ &moves(&truth);
        let all = differences.into_iter().chain(found.notes).chain(faults(&found.fsm, &source));
        wrong.extend(all.map(|fault| format!("{}: {fault}", example.id)));
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn contracts_in_other_styles_obey_what_is_read_from_them() {
    let list =
        |folder| fs::read_dir(format!("{ROOT}/{folder}")).unwrap().map(|it| it.unwrap().path());
    let styles = list("cases/styles").filter(|path| path.extension().is_some_and(|it| it == "sol"));
    let paths = list("lab/tasks").map(|task| task.join("reference.sol")).chain(styles);
    let sources = paths.filter_map(|path| fs::read_to_string(path).ok());
    let (mut read, mut wrong) = (0, Vec::new());
    for source in sources.filter(|source| source.contains("enum ")) {
        let Ok(Recovered { fsm, .. }) = recovered(&source) else { continue };
        read += 1;
        wrong.extend(
            faults(&fsm, &source).into_iter().map(|it| format!("{}: {it}", fsm.contract_name)),
        );
    }
    assert!(read >= 17 && wrong.is_empty(), "{read} {wrong:#?}");
}

#[test]
fn the_escrow_gives_its_machine_with_callers_guards_and_events() {
    let expected = ["Funded confirm Released", "Funded refund Refunded", "Open pay Funded"];
    let Recovered { fsm, notes } = assert_moves(&file("cases/escrow.sol"), &expected);
    let (pay, transition) = (&fsm.functions[0], &fsm.states[0].transitions[0]);
    assert_eq!((&*fsm.initial_state, notes.len()), ("Open", 0));
    assert_eq!((&*transition.trigger, &*transition.guard), ("Paid", "msg.value == price"));
    assert_eq!((&pay.callers, pay.payable), (&vec!["buyer".to_owned()], true));
    let variables: Vec<_> = fsm.variables.iter().map(|it| &it.name).collect();
    assert_eq!(variables, ["buyer", "seller", "price"]);
    assert_eq!(fsm.constructor.unwrap().parameters[1].type_name, "uint256");
}

#[test]
fn a_missing_guard_shows_as_more_transitions() {
    let fsm = recovered(&file("cases/escrow-missing-guard.sol")).unwrap().fsm;
    assert!(moves(&fsm).contains("Released refund Refunded"));
}

#[test]
fn old_syntax_timed_modifiers_and_arithmetic_are_followed() {
    let source = "pragma solidity ^0.4.24; contract Sale {
        enum Stages { Setup, Bids, Reveal, Done } Stages stage = Stages.Bids; uint end;
        modifier at(Stages wanted) { if (stage != wanted) throw; _; }
        modifier timed { if (stage == Stages.Bids && now > end) next(); _; }
        modifier thenNext { _; next(); }
        function next() internal { stage = Stages(uint(stage) + 1); }
        function reveal() public timed at(Stages.Reveal) {}
        function close() public at(Stages.Reveal) thenNext { return; } }";
    let found = assert_moves(source, &["Bids reveal Reveal", "Reveal close Done"]);
    assert_eq!(found.notes[0], "No call leads to `Setup`, so it is not drawn.");
    assert!(found.notes[1].starts_with("No event marks the moves of `close`, `reveal`"));
}

#[test]
fn a_state_given_as_an_argument_takes_each_value_that_is_allowed() {
    let source = "contract Steps { enum Phase { A, B, C } Phase phase;
        function set(Phase next) public { require(next > phase); phase = next; } }";
    assert_moves(source, &["A set B", "A set C", "B set C"]);
}

#[test]
fn a_call_that_moves_two_items_is_followed_for_each() {
    let expected = [
        "Claimed reject InUse",
        "Claimed repair InUse",
        "Claimed replace Voided",
        "InUse openClaim Claimed",
        "Unregistered register InUse",
        "Unregistered replace InUse",
    ];
    assert_moves(&file("lab/tasks/warranty-claims/reference.sol"), &expected);
}

#[test]
fn what_is_not_understood_is_said() {
    let source = "contract Odd { enum State { A, B } State state;
        function raw(uint8 to) public { require(state == State.A); state = State(to); }
        function low() public { assembly { sstore(0, 0) } } }";
    let notes = assert_moves(source, &["A raw B"]).notes;
    assert!(notes[0].starts_with("`raw` sets the state to a value that was not understood"));
    assert!(notes[1].starts_with("`low` writes storage in assembly"));
}

#[test]
fn code_that_nests_too_deep_is_refused() {
    let call = |at| format!("function f{at}() internal {{ f{}(); }}", at + 1);
    let calls: String = (0..MAX_DEPTH).map(call).collect();
    let source = format!(
        "contract Deep {{ enum State {{ A, B }} State state; function go() public {{ f0(); }}
        {calls} function f{MAX_DEPTH}() internal {{ state = State.B; }} }}"
    );
    assert_eq!(recovered(&source), Err(RecoverError::TooComplex));
}

#[test]
fn code_that_takes_too_many_steps_is_refused() {
    let call =
        |at| format!("function f{at}() internal {{ f{0}(); f{0}(); f{0}(); f{0}(); }}", at + 1);
    let calls: String = (0..12).map(call).collect();
    let source = format!(
        "contract Wide {{ enum State {{ A, B }} State state; function go() public {{ f0(); }}
        {calls} function f12() internal {{ state = State.B; }} }}"
    );
    assert_eq!(recovered(&source), Err(RecoverError::TooComplex));
}

#[test]
fn the_command_prints_a_machine_or_says_why_there_is_none() {
    let saved_on_windows = format!("\u{feff}{}", file("cases/escrow.sol").replace('\n', "\r\n"));
    let finished = run(&["recover", "-"], &saved_on_windows);
    assert_eq!((finished.status, &*finished.stderr), (0, ""));
    let read = shared::exchange::import(&finished.stdout).unwrap().fsm;
    assert_eq!(read, recovered(&file("cases/escrow.sol")).unwrap().fsm);

    let finished = run(&["recover", "cases/silenced.sol", "--no-model"], "");
    assert_eq!((finished.status, &*finished.stdout), (1, ""));
    assert!(finished.stderr.contains("keeps no state in an enum"), "{}", finished.stderr);
}
