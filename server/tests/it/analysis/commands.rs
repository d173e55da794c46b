//! `fsm-scg analyze` and `fsm-scg doctor`, as a shell sees them.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::process::Command;

use serde_json::{Value, json};
use server::tools::ToolSet;
use shared::solidity::MAX_CONTRACT_BYTES;
use tempfile::TempDir;

use super::*;

struct Shell(TempDir);

impl Shell {
    fn new() -> Self {
        RUNTIME.block_on(Tools::locate().unwrap().ensure(ToolSet::Analysis, &|_| {})).unwrap();
        Self(TempDir::new().unwrap())
    }

    fn file(&self, name: &str, text: &str) -> String {
        let path = self.0.path().join(name);
        fs::write(&path, text).unwrap();
        path.display().to_string()
    }

    /// The exit status, stdout and stderr.
    fn run(&self, arguments: &[&str], variables: &[&str]) -> (i32, String, String) {
        let mut command = Command::new(env!("CARGO_BIN_EXE_fsm-scg"));
        // Each named variable points at this shell's own, otherwise empty, folder.
        let folders = ["XDG_CONFIG_HOME", "XDG_DATA_HOME"].iter().chain(variables);
        command.args(arguments).envs(folders.map(|name| (name, self.0.path())));
        let output = command.output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        (output.status.code().unwrap(), text(output.stdout), text(output.stderr))
    }

    fn json(&self, arguments: &[&str], variables: &[&str]) -> (i32, Value) {
        let (status, stdout, stderr) = self.run(&[arguments, &["--json"]].concat(), variables);
        (status, serde_json::from_str(&stdout).unwrap_or_else(|_| panic!("{stderr}")))
    }
}

#[test]
fn the_exit_status_is_the_verdict() {
    let shell = Shell::new();
    let data = "a".repeat(MAX_CONTRACT_BYTES);
    let large = format!("contract A {{ string public constant DATA = '{data}'; }}");
    let mild = "contract A { address public a; function set(address b) public { a = b; } }";
    for (path, status, words) in [
        (case_path("escrow"), 0, "passes. 0 findings"),
        (shell.file("mild.sol", mild), 0, "passes. 1 finding"),
        (case_path("silenced"), 1, "error[reentrancy-eth]"),
        (case_path("interface-only"), 1, "nothing to deploy"),
        (shell.file("large.sol", &large), 1, "too large to deploy"),
        (shell.file("odd.sol", "contract SlitherInternalTopLevelContract {}"), 2, "Not analysed"),
        (case_path("absent"), 2, "cannot open"),
    ] {
        let (actual, stdout, stderr) = shell.run(&["analyze", &path], &[]);
        let printed = stdout + &stderr;
        assert!(actual == status && printed.contains(words), "{path}: {actual}\n{printed}");
    }
}

#[test]
fn json_has_lines_and_character_columns() {
    let (status, report) = Shell::new().json(&["analyze", &case_path("non-ascii")], &[]);
    assert_eq!((status, &report["compiles"]), (1, &json!(false)));
    assert_eq!(report["messages"][0]["start"], json!({ "line": 8, "column": 23 }));
    assert_eq!(report["messages"][0]["end"], json!({ "line": 8, "column": 27 }));
}

#[test]
fn doctor_runs_each_tool() {
    let (_, report) = Shell::new().json(&["doctor"], &[]);
    let checks = report["checks"].as_array().unwrap();
    for (name, version) in
        [("solc 0.4", "0.4.26"), ("OpenZeppelin 5", "5.7.0"), ("Slither", "0.11.6")]
    {
        assert!(
            checks.contains(&json!({ "name": name, "ok": true, "detail": version, "fix": null }))
        );
    }
}

#[test]
fn a_failed_install_is_explained_and_is_not_taken_for_a_whole_one() {
    let shell = Shell::new();
    let manager =
        shell.file("micromamba", "#!/bin/sh\necho 'no route to the channel' >&2\nexit 1\n");
    fs::set_permissions(manager, fs::Permissions::from_mode(0o755)).unwrap();
    let empty = ["FSM_SCG_TOOLS_DIR", "PATH"];
    let (status, _, stderr) = shell.run(&["analyze", &case_path("escrow")], &empty);
    assert!(status == 2 && stderr.contains("no route to the channel"), "{stderr}");

    let (status, report) = shell.json(&["doctor"], &empty);
    assert_eq!((status, &report["checks"][0]["detail"]), (1, &json!("not installed")));
    assert!(report["checks"][0]["fix"].as_str().unwrap().contains("--fetch"));
}
