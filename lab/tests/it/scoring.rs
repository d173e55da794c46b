//! `score` and `check-tasks`.

use serde_json::json;

use crate::support::{DOOR, Folder, OWNER_CHECK, assert_has, door_task};

#[tokio::test]
async fn a_correct_contract_passes_a_task_that_broken_ones_fail() {
    let pays_anyone = "function pay(address payable to) external { to.transfer(1 ether); } bool";
    let machine =
        "```StateMachine/json\n{\"initialState\": \"A\", \"states\": [{\"name\": \"A\"}]}\n```";
    let samples = [
        ("correct", format!("Here:\r\n```solidity\r\n{DOOR}```")),
        ("renamed", DOOR.replace("contract Door", "contract Gate")),
        ("unguarded", DOOR.replace(OWNER_CHECK, "")),
        ("reopens", DOOR.replace("require(!isOpen);", "")),
        ("needs an argument", DOOR.replace("bool", "constructor(uint) {} bool")),
        ("loops", DOOR.replace("isOpen = true;", "while (true) isOpen = !isOpen;")),
        ("unsafe", DOOR.replace("bool", pays_anyone)),
        ("interface", "interface Door { function open() external; }".into()),
        ("runaway", format!("{DOOR}{}", "contract A {\n}\n".repeat(40_000))),
        ("=1+1<script>", DOOR.replace("not the owner", "</pre><script>")),
    ];
    let folder = Folder::new();
    folder.write_rows("tasks.jsonl", [door_task(0)]);
    let rows = samples.map(|(model, code)| {
        let machine = if model == "correct" { machine } else { "" };
        json!({ "task_id": "0", "model": model, "code": code, "FSM": machine })
    });
    folder.write_rows("samples.jsonl", rows);
    folder
        .run("score samples.jsonl --tasks tasks.jsonl --cache cache --out out")
        .await
        .with_status(0);

    let expected = [
        json!({ "tests_passed": 1, "pass@1": 1, "complete": 1, "zrcp": 1, "fsm_passed": 1 }),
        json!({ "tests_passed": 1, "renamed": 1, "fsm_passed": null }),
        json!({ "tests_passed": 0.75, "groups_passed": 0.5, "pass@1": 0, "renamed": 0 }),
        json!({ "tests_passed": 0.75, "groups_passed": 0.5, "pass@1": 0 }),
        json!({ "cpr": 1, "tests_passed": 0, "tests_floor": 0 }),
        json!({ "tests_passed": 0.5, "tests_floor": 0.25, "failures": 0 }),
        // Ether sent to anyone is High × Medium, and no check for the zero address Low × Medium.
        json!({ "tests_passed": 1, "vrs": 4, "hrcp": 1, "zrcp": 0 }),
        json!({ "cpr": 0, "vrs": 10, "zrcp": 0, "zrcp_compiled": null, "tests_passed": 0 }),
        json!({ "cpr": 0, "failures": 0 }),
    ];
    for (arm, expected) in expected.into_iter().enumerate() {
        assert_has(&folder.summary()[arm], expected);
    }
    let page = folder.read("out/report.html");
    assert!(page.contains("arbitrary-send-eth") && page.contains("Door refuses a stranger"));
    assert!(page.contains("&lt;script&gt;") && !page.contains("<script"));
    for table in ["out/summary.csv", "out/samples.csv"] {
        assert!(folder.read(table).contains(",'=1+1<script>,"));
    }
}

#[tokio::test]
async fn rows_are_judged_as_given_and_the_rules_are_stated() {
    let source = "error Shut();\ninterface I {\n}\ncontract A { function f() external pure { revert Shut(); } }";
    let machine = json!({ "initialState": "A", "states": [{ "name": "A" }] });
    let folder = Folder::new();
    let rows = [
        json!({ "method": "fsm-scg", "code": source }),
        json!({ "method": "fsm", "code": source, "FSM": "" }),
        json!({ "code": source, "FSM": machine }),
        json!({ "code": source }),
        json!({ "method": "direct", "code": source }),
    ];
    folder.write_rows("samples.jsonl", rows);
    let score = "score samples.jsonl --rules paper --cache cache --out out";
    let run = folder.run(score).await.with_status(0);

    let summary = folder.summary();
    assert_has(&summary[0], json!({ "cpr": 1, "fsm_passed": null }));
    assert_has(&summary[1], json!({ "fsm_passed": 0 }));
    assert_has(&summary[2], json!({ "samples": 2, "rules": "paper", "fsm_passed": 0 }));
    assert_has(&summary[3], json!({ "method": "direct", "rules": null }));
    assert!(run.stdout.contains("Rules: paper."), "{}", run.stdout);
    let written = folder.read("out/samples.jsonl");
    let first = serde_json::from_str(written.lines().next().unwrap()).unwrap();
    assert_has(&first, json!({ "code": source, "FSM": null }));
}

#[tokio::test]
async fn the_share_that_obeys_leaves_out_what_was_not_verified() {
    let (machine, escrow) =
        (include_str!("../../../cases/escrow.json"), include_str!("../../../cases/escrow.sol"));
    let sources = [
        escrow.into(),
        escrow.replace("msg.sender == seller,", "msg.sender == seller && price == 0,"),
        include_str!("../../../cases/escrow-missing-guard.sol").into(),
        escrow.replace("price_ > 0", "price_ > 0 && price_ == 0"),
        "contract Escrow {".into(),
    ];
    let rows = sources.map(|code| json!({ "method": "fsm", "code": code, "FSM": machine }));
    let folder = Folder::new();
    folder.write_rows(
        "samples.jsonl",
        rows.into_iter().chain([json!({ "method": "direct", "code": escrow })]),
    );
    let run = folder.run("score samples.jsonl --cache cache --out out").await.with_status(0);

    let summary = folder.summary();
    assert_has(
        &summary[0],
        json!({ "obeys": 2.0 / 3.0, "verified": 3, "partly_tested": 1, "not_verified": 1 }),
    );
    assert_has(&summary[1], json!({ "obeys": null, "verified": 0, "not_verified": 0 }));
    assert!(run.stdout.contains("66.7% (21-94)"), "{}", run.stdout);
    assert!(folder.read("out/summary.csv").contains("obeys_low,obeys_high"));
    let page = folder.read("out/report.html");
    for shown in ["Obeys its FSM", "Breaks the machine: 1 violation", "deployment succeeded"] {
        assert!(page.contains(shown), "{shown}");
    }
}

#[tokio::test]
async fn samples_that_cannot_be_scored_are_refused_with_their_line() {
    let folder = Folder::new();
    folder.write_rows("tasks.jsonl", [door_task(0)]);
    for (row, message) in [
        (json!({ "task_id": 0 }), "line 2: missing field `code`"),
        (json!({ "task_id": 1, "code": DOOR }), "line 2: --tasks has no task 1"),
        (json!({ "code": DOOR }), "line 2: it has no `task_id`"),
        (json!({ "task_id": 0, "code": DOOR }), "would replace samples.jsonl"),
    ] {
        folder.write_rows("samples.jsonl", [json!({ "task_id": 0, "code": null }), row]);
        let run = folder.run("score samples.jsonl --tasks tasks.jsonl --cache cache --out .").await;
        assert!(run.stderr.contains(message), "{}", run.stderr);
        run.with_status(2);
    }
}

#[tokio::test]
async fn every_built_in_reference_passes_its_tests() {
    let count = lab::tasks::load(None).unwrap().len();
    let run = Folder::new().run("check-tasks").await.with_status(0);
    assert!(count >= 20 && run.stdout.ends_with(&format!("{count} of {count} tasks are sound.\n")));
}

#[tokio::test]
async fn a_wrong_reference_and_a_group_that_only_expects_reverts_are_faults() {
    let (folder, mut task) = (Folder::new(), door_task("door"));
    task["reference"] = DOOR.replace("require(!isOpen);", "").into();
    folder.write_rows("tasks.jsonl", [task]);
    let run = folder.run("check-tasks tasks.jsonl").await.with_status(1);
    for said in
        ["3 of 4 tests pass; the floor passes 1", "Door opens once", "access: a contract that only"]
    {
        assert!(run.stdout.contains(said), "{}", run.stdout);
    }
}
