//! `fsm-scg check`, through the real command.

use std::fs;
use std::path::Path;

use serde_json::{Value, json};
use shared::exchange::{Format, export};
use shared::fsm;

use crate::command::{ROOT, run};

/// The exit status, and stdout followed by stderr.
fn check(arguments: &str, stdin: &str) -> (i32, String) {
    let arguments: Vec<_> = ["check"].into_iter().chain(arguments.split(' ')).collect();
    let finished = run(&arguments, stdin);
    (finished.status, finished.stdout + &finished.stderr)
}

fn case(name: &str) -> String {
    fs::read_to_string(Path::new(ROOT).join("cases").join(name)).unwrap()
}

fn escrow_with(key: &str, value: Value) -> Value {
    let mut escrow: Value = serde_json::from_str(&case("escrow.json")).unwrap();
    escrow[key] = value;
    escrow
}

#[test]
fn the_sound_cases_pass() {
    for name in ["escrow.json", "self-loops.json", "awkward-names.json", "chatty-reply.txt"] {
        let expected = format!("cases/{name} passes: 0 errors, 0 warnings.\n");
        assert_eq!(check(&format!("cases/{name}"), ""), (0, expected));
    }
}

#[test]
fn the_papers_rules_refuse_an_escrow_and_self_loops() {
    let (status, printed) = check("cases/escrow.json --rules paper", "");
    assert_eq!(status, 1);
    assert!(printed.starts_with("error[no-cycle]: the graph has no cycle"), "{printed}");
    let (status, printed) = check("cases/self-loops.json --rules paper", "");
    assert_eq!((status, printed.matches("error[self-loop]").count()), (1, 3));
}

#[test]
fn an_isolated_state_is_shown_on_its_line() {
    let windows = format!("\u{feff}{}", case("isolated-state.json").replace('\n', "\r\n"));
    let (status, printed) = check("-", &windows);
    assert_eq!(status, 1);
    insta::assert_snapshot!(printed, @r#"
    error[unreachable-state]: the state `Disputed` is unreachable
      --> <stdin>:43:15
       |
    43 |       "name": "Disputed",
       |               ^^^^^^^^^^
       |
       = help: add a transition to it from a state that is reachable, or remove it

    <stdin> fails: 1 error, 0 warnings.
    "#);
}

#[test]
fn every_imported_format_is_checked() {
    let machine = |name| fsm::read(&case(name)).fsm.unwrap();
    for format in [Format::Mermaid, Format::XState, Format::Scxml] {
        assert_eq!(check("-", &export(&machine("escrow.json"), format)).0, 0);
        let (status, printed) = check("-", &export(&machine("isolated-state.json"), format));
        assert_eq!(status, 1);
        assert!(printed.contains("`Disputed` is unreachable"), "{printed}");
    }
    let (status, printed) = check("-", "stateDiagram-v2\n  [*] --> A\n  A --> \n");
    assert_eq!(status, 1);
    assert!(printed.starts_with("error[import]") && printed.contains("<stdin>:3:"), "{printed}");
}

#[test]
fn json_output_has_codes_places_and_repairs() {
    let (status, printed) = check("cases/isolated-state.json --json", "");
    let report: Value = serde_json::from_str(&printed).unwrap();
    assert_eq!((status, &report["passes"]), (1, &json!(false)));
    let diagnostic = &report["diagnostics"][0];
    assert_eq!(diagnostic["code"], "unreachable-state");
    assert_eq!(diagnostic["start"], json!({ "line": 43, "column": 15 }));
    assert_eq!(diagnostic["repair"]["edits"], json!([{ "delete": [{ "state": 4 }] }]));
}

#[test]
fn properties_and_traces_decide_the_status() {
    let property =
        json!({ "kind": "onlyAfter", "a": { "enter": "Refunded" }, "b": { "action": "confirm" } });
    let mut escrow = escrow_with("properties", json!([{ "kind": "canFinish" }, property]));
    let trace = json!([{ "actions": ["pay", "pay"], "accept": true }]);
    escrow["traces"] = trace.clone();
    let (status, printed) = check("-", &escrow.to_string());
    assert_eq!(status, 1);
    insta::assert_snapshot!(printed, @r"
    ok   A final state can always be reached.
    FAIL Entering `Refunded` happens only after `confirm`.
         Fails: entering `Refunded` can happen without `confirm` before it.
         Open -pay-> Funded -refund-> Refunded
    FAIL Accepts [pay, pay].
         Rejected at step 2, but it must be accepted: `pay` is not possible in `Funded`.
    Properties and traces cover the graph, not the values of guards: any transition may be taken.

    <stdin> fails: 0 errors, 0 warnings, 1 of 2 properties hold, 0 of 1 traces pass.
    ");
    let unchecked = json!([{ "kind": "canFollow", "a": { "enter": "X" }, "b": { "enter": "Y" } }]);
    assert_eq!(check("-", &escrow_with("properties", unchecked).to_string()).0, 1);
    assert_eq!(check("-", &escrow_with("traces", trace).to_string()).0, 1);
}

#[test]
fn warnings_pass_and_only_a_hundred_are_printed() {
    let events = ["Paid", "Confirmed", "Returned"].map(String::from).into_iter();
    let events = events.chain((0..130).map(|number| format!("Spare{number}")));
    let (status, printed) = check("-", &escrow_with("events", events.collect()).to_string());
    assert_eq!((status, printed.matches("warning[unused-event]").count()), (0, 100));
    assert!(printed.contains("30 more are not shown"));
}

#[test]
fn a_fault_on_a_very_long_line_is_given_by_position() {
    let text = format!("{{ description: '{}', states: 5 }}", "é".repeat(10_000));
    let (_, printed) = check("-", &text);
    assert!(printed.contains("<stdin>:1:10028") && !printed.contains('é'), "{printed}");
}

#[test]
fn names_cannot_steer_the_terminal() {
    let mut escrow = escrow_with("initialState", json!("Ope\rn\u{8}"));
    escrow["traces"] = json!([{ "actions": ["\r\u{7}"], "accept": true }]);
    let (_, printed) = check("-", &escrow.to_string());
    assert!(printed.contains("undefined-initial-state"));
    assert!(!printed.contains(|it: char| it.is_control() && it != '\n'), "{printed:?}");
}

#[test]
fn bad_text_is_a_fault_and_a_missing_file_is_a_failure_to_run() {
    assert_eq!(check("-", "").0, 1);
    assert_eq!(check("-", &case("escrow.json")[..200]).0, 1);
    assert_eq!(check("cases/escrow.sol", "").0, 1);
    assert_eq!(check("cases/absent.json", "").0, 2);
    assert_eq!(check("cases/escrow.json --rules strict", "").0, 2);
}

#[test]
fn the_published_schema_is_current() {
    let path = Path::new(ROOT).join("public/smartfsm.schema.json");
    let current = format!("{:#}\n", fsm::schema());
    if std::env::var_os("UPDATE_SCHEMA").is_some() {
        fs::write(&path, &current).unwrap();
    }
    let is_current = fs::read_to_string(path).unwrap() == current;
    assert!(is_current, "run `UPDATE_SCHEMA=1 ./task test rust published_schema`");
}
