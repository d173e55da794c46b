//! `fsm-scg export`, through the real command.

use std::fs;

use shared::fsm;

use crate::command::{Finished, run};

const DOOR: &str = "stateDiagram-v2\n[*] --> Open\nOpen --> Shut : close\nclass Shut dim\n";

#[test]
fn the_result_goes_to_stdout_and_notes_to_stderr() {
    let Finished { status, stdout, stderr } = run(&["export", "-", "--to", "json"], DOOR);
    assert_eq!((status, &*stderr), (0, "note: Left out the styles and links of the machine.\n"));
    assert!(stdout.starts_with('{'));
    assert_eq!(fsm::read(&stdout).fsm.unwrap().states[0].transitions[0].action, "close");
}

#[test]
fn solidity_is_printed_with_its_holes_named_on_stderr() {
    let Finished { status, stdout, stderr } = run(&["export", "-", "--to", "solidity"], DOOR);
    assert_eq!(status, 0);
    assert!(stdout.contains("function close() external inState(State.Open)"), "{stdout}");
    assert!(stderr.contains("hole: `close` has no body yet."), "{stderr}");
}

#[test]
fn a_machine_with_errors_is_exported_with_a_note() {
    let finished = run(&["export", "cases/isolated-state.json", "--to", "dot"], "");
    assert_eq!(finished.status, 0);
    assert!(finished.stdout.contains("Disputed") && finished.stderr.contains("1 error"));
}

#[test]
fn out_is_written_only_on_success_and_never_over_the_input() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("door.scxml");
    let out = path.to_str().unwrap();
    let finished = run(&["export", "-", "--to", "scxml", "--out", out], DOOR);
    assert_eq!((finished.status, &*finished.stdout), (0, ""));
    let written = fs::read_to_string(&path).unwrap();
    assert!(written.contains(r#"<transition event="close" target="Shut""#));

    let refused = run(&["export", "-", "--to", "dot", "--out", out], "stateDiagram-v2\nA -> B");
    assert_eq!(refused.status, 1);
    assert!(refused.stderr.contains("<stdin>:2:1"), "{}", refused.stderr);
    assert_eq!(run(&["export", out, "--to", "dot", "--out", out], "").status, 2);
    assert_eq!(fs::read_to_string(&path).unwrap(), written);
}

#[test]
fn a_missing_file_or_an_unknown_format_cannot_run() {
    assert_eq!(run(&["export", "missing.json", "--to", "dot"], "").status, 2);
    let finished = run(&["export", "cases/escrow.json", "--to", "pdf"], "");
    assert_eq!(finished.status, 2);
    assert!(finished.stderr.contains("mermaid"));
}
