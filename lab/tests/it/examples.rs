//! `check-tasks` on machines: the examples, and designs that must not pass for one.

use serde_json::json;
use shared::examples::EXAMPLES;

use crate::support::{Folder, test_file};

#[tokio::test]
async fn every_example_prints_a_clean_contract_that_passes_its_tests() {
    let folder = Folder::new();
    let examples = concat!(env!("CARGO_MANIFEST_DIR"), "/../examples");
    let output = folder.command("check-tasks").arg(examples).output().await.unwrap();
    let (said, count) = (String::from_utf8_lossy(&output.stdout), EXAMPLES.len());
    let is_sound = said.ends_with(&format!("{count} of {count} tasks are sound.\n"));
    assert!(is_sound, "{said}{}", String::from_utf8_lossy(&output.stderr));
}

#[tokio::test]
async fn a_hole_a_warning_and_a_serious_finding_are_faults_of_a_machine() {
    let folder = Folder::new();
    let cases = [
        ("hole", None, "machine.json: "),
        ("warning", Some("uint256 unused;"), "solc warns: Unused local variable"),
        ("finding", Some("require(tx.origin == address(1) || block.number > 0);"), "`tx-origin`"),
    ];
    for (id, body, _) in cases {
        let opening = json!({ "trigger": "Opened", "target": "Open", "action": "open" });
        let machine = json!({
            "contractName": "Door",
            "initialState": "Shut",
            "states": [{ "name": "Shut", "transitions": [opening] }, { "name": "Open" }],
            "functions": [{ "name": "open", "body": body }],
            "events": ["Opened"],
        });
        let write = |name, text: &str| folder.write(&format!("tasks/{id}/{name}"), text);
        write("machine.json", &machine.to_string());
        write("requirement.txt", "A door that opens.");
        write("tests/opening.js", &test_file(r#"it("opens", () => door.open());"#));
    }
    let run = folder.run("check-tasks tasks").await.with_status(1);
    for (id, _, said) in cases {
        let report = run.stdout.split("FAILED  ").find(|report| report.starts_with(id));
        assert!(report.is_some_and(|report| report.contains(said)), "{}", run.stdout);
    }
}
