//! `fsm-scg export`, through the real command.

use std::fs;

use shared::fsm;

use crate::command::{Finished, run, run_in};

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

#[test]
fn a_project_is_never_written_over_a_file() {
    let folder = tempfile::tempdir().unwrap();
    let export = |out: &str| {
        let source = ["--source", "cases/escrow.sol"];
        run(
            &[&["export", "cases/escrow.json", "--to", "foundry", "--out", out], &source[..]]
                .concat(),
            "",
        )
    };
    let (readme, zip) = (folder.path().join("README.md"), folder.path().join("mine.zip"));
    for (mine, out) in [(&readme, folder.path()), (&zip, &*zip)] {
        fs::write(mine, "mine").unwrap();
        let refused = export(out.to_str().unwrap());
        assert!(refused.status == 2 && refused.stderr.contains("exists"), "{}", refused.stderr);
        assert_eq!(fs::read_to_string(mine).unwrap(), "mine");
    }
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 2);
}

#[test]
fn the_abi_and_the_bytecode_are_those_of_the_given_contract() {
    let export =
        |to| run(&["export", "cases/escrow.json", "--to", to, "--source", "cases/escrow.sol"], "");
    let program =
        shared::evm::Program::from_parts(&export("abi").stdout, export("bytecode").stdout.trim());
    assert_eq!(program.unwrap().constructor.canonical(), "constructor(address,uint256)");
    assert_eq!(export("dot").status, 2);
}

#[test]
fn a_project_has_at_most_sixty_tests_of_calls_in_wrong_states() {
    let state = |at: usize| {
        let (action, target) = (format!("step{at}"), format!("S{}", (at + 1) % 9));
        serde_json::json!({ "name": format!("S{at}"), "transitions": [{ "action": action, "target": target }] })
    };
    let function = |at| serde_json::json!({ "name": format!("step{at}"), "body": "" });
    let ring = serde_json::json!({
        "contractName": "Ring",
        "initialState": "S0",
        "states": Vec::from_iter((0..9).map(state)),
        "functions": Vec::from_iter((0..9).map(function)),
    });
    let folder = tempfile::tempdir().unwrap();
    let finished = run_in(folder.path(), &["export", "-", "--to", "hardhat"], &ring.to_string());
    assert_eq!((finished.status, &*finished.stdout), (0, "Ring-hardhat\n"), "{}", finished.stderr);
    let tests = fs::read_to_string(folder.path().join("Ring-hardhat/test/Ring.test.js")).unwrap();
    assert_eq!(tests.matches(" is refused in ").count(), 60);
}
