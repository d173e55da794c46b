//! Labelling, the filters, review and resuming, with a scripted model and the real solc and chain.

use std::collections::HashSet;
use std::fs::File;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use serde_json::{Value, json};
use shared::examples::EXAMPLES;

use super::{prompt, reply, text};
use crate::model::{Answer, Model, mentions};
use crate::support::Folder;

const SETS: &str = "--sets r2f2c,r2f,f2c,c2f,r2c";

/// Each has names of its own throughout, so that none is a near-duplicate of another.
fn latch(name: &str) -> String {
    format!(
        "pragma solidity 0.8.4;\ncontract {name} {{\n    enum {name}State {{ Shut, Open }}\n    \
         {name}State public state;\n    event Opened();\n    function open() external {{\n        \
         require(state == {name}State.Shut);\n        state = {name}State.Open;\n        \
         emit Opened();\n    }}\n}}\n"
    )
}

fn machine(name: &str, action: &str, target: &str) -> String {
    let open = json!({ "trigger": "Opened", "target": target, "action": action });
    let states = json!([{ "name": "Shut", "transitions": [open] }, { "name": "Open" }]);
    let functions = json!([{ "name": action, "function": "Opens it." }]);
    json!({ "contractName": name, "initialState": "Shut", "states": states, "functions": functions, "events": ["Opened"] })
        .to_string()
}

fn requirement(name: &str) -> String {
    format!(
        "The {name} starts shut. {}",
        "Anybody may open it, and nobody may do so twice. ".repeat(2)
    )
    .trim()
    .into()
}

/// It goes by the name of the contract in the question.
fn labeller(request: &Value) -> Answer {
    let question = text(&request["messages"][1]["content"]);
    let name = question.rsplit("\ncontract ").next().unwrap().split(' ').next().unwrap();
    Answer::Says(match name {
        "Failing" => return Answer::Refuses(400, "Not today."),
        _ if question.starts_with("Describe") => match name {
            "Unreachable" => machine(name, "open", "Shut"),
            "First" if request["messages"][3].is_null() => machine(name, "open", "Shut"),
            "Lacking" => machine(name, "unlock", "Open"),
            _ => machine(name, "open", "Open"),
        },
        "Terse" => "A door.".into(),
        _ if question.starts_with("Write the requirement") => requirement(name),
        _ => {
            let security = if name == "Poor" { 8 } else { 9 };
            json!({ "effectiveness": 10, "security": security, "correctness": 9 }).to_string()
        }
    })
}

fn command(model: &Model, flags: &str) -> String {
    format!("dataset in --out out --cache cache --llm-url {} --model m {SETS} {flags}", model.url)
}

#[tokio::test]
async fn only_sound_triples_are_kept_and_a_person_has_the_last_word() {
    let (folder, model) = (Folder::new(), Model::start(labeller).await);
    for name in ["Sound", "Unreachable", "Lacking", "Terse", "Poor", "Failing"] {
        folder.write(&format!("in/{name}.sol"), &latch(name));
    }
    let changed = |name: &str, from: &str, to: &str| {
        assert!(latch(name).contains(from));
        folder.write(&format!("in/{name}.sol"), &latch(name).replace(from, to))
    };
    changed("Broken", "emit Opened", "emit Opend");
    changed("Unguarded", "require(state == UnguardedState.Shut);", "");
    changed(
        "Undeployable",
        "event",
        "constructor(uint key) { require(keccak256(abi.encode(key)) == 0); } event",
    );
    changed("Long", "event", &format!("/* {} */ event", "x".repeat(24_000)));
    changed("Importer", "contract Importer", "import './lib/Base.sol';\ncontract Importer is Base");
    folder.write(
        "in/lib/Base.sol",
        "// SPDX-License-Identifier: MIT\nabstract contract Base { uint x; }",
    );
    let old = latch("Old").replace("0.8.4", "^0.4.24").replace("emit ", "");
    let fenced = format!("```StateMachine/json\n{}\n```", machine("Old", "open", "Open"));
    folder.write_rows(
        "in/rows.jsonl",
        [json!({ "user_requirement": "An old door.", "FSM": fenced, "code": old })],
    );

    let run = folder.run(&command(&model, "--test-share 0")).await.with_status(2);
    assert!(
        run.stderr.contains("[12 of 12]") && run.stderr.contains("lacks 1 item"),
        "{}",
        run.stderr
    );
    folder.assert_reasons(&[
        ("in/Broken.sol", "does-not-compile"),
        ("in/Failing.sol", "failed"),
        ("in/Lacking.sol", "incomplete"),
        ("in/Long.sol", "too-long"),
        ("in/Poor.sol", "low-score"),
        ("in/Terse.sol", "bad-requirement"),
        ("in/Unguarded.sol", "contradicted"),
        ("in/Unreachable.sol", "bad-machine"),
        ("in/lib/Base.sol", "no-contract"),
        ("in/rows.jsonl:1", "old-solidity"),
    ]);
    let kept = ["in/Importer.sol", "in/Sound.sol", "in/Undeployable.sol", "in/rows.jsonl:1"];
    assert_eq!(folder.ids("r2f/train"), kept);
    assert_eq!(folder.ids("r2c/train"), kept[..3]);
    let verdicts: Vec<_> =
        folder.rows("items").iter().map(|it| text(&it["verification"]["result"])).collect();
    assert_eq!(verdicts[..3], ["obeys", "obeys", "not-verified"]);
    let start = "```solidity\n// SPDX-License-Identifier: MIT\npragma solidity ^0.8.20;\n\nabstract contract Base";
    assert!(reply(&folder.rows("r2c/train")[0]).starts_with(start));
    assert!(!model.requests().iter().any(|it| mentions(it, "Broken") || mentions(it, "OldState")));

    std::fs::remove_file(folder.path("in/Failing.sol")).unwrap();
    let asked = model.requests().len();
    let mut review = folder
        .command(&command(&model, "--test-share 0 --review --only-accepted --keep-old-solidity"));
    review.stdin(File::open(folder.write("answers", "what\nr\na\ns\nr\naccept\n")).unwrap());
    let output = review.output().await.unwrap();
    assert!(String::from_utf8_lossy(&output.stderr).contains("security 8"));
    assert_eq!(folder.ids("r2c/train"), ["in/Poor.sol", "in/rows.jsonl:1"]);
    let reasons = folder.reasons();
    assert_eq!(
        [&reasons["in/Importer.sol"], &reasons["in/Sound.sol"]],
        ["rejected", "not-accepted"]
    );
    assert_eq!(model.requests().len(), asked);

    // An acceptance is of what was seen, and a rejection stays.
    changed("Poor", "event", "uint more; event");
    folder.run(&command(&model, "--test-share 0")).await.with_status(0);
    assert_eq!(folder.ids("r2c/train"), ["in/Sound.sol"]);
}

#[tokio::test]
async fn a_killed_run_resumes_and_its_rows_are_the_prompts_that_eval_sends() {
    let (folder, hangs) = (Folder::new(), Arc::new(AtomicBool::new(true)));
    let is_hanging = hangs.clone();
    let model = Model::start(move |request| {
        let is_second = mentions(request, "Second") && mentions(request, "Write the requirement");
        if is_second && is_hanging.load(Ordering::SeqCst) {
            Answer::Hangs
        } else {
            labeller(request)
        }
    })
    .await;
    for name in ["First", "Second"] {
        folder.write(&format!("in/{name}.sol"), &latch(name));
    }
    let mut killed = folder.command(&command(&model, "--jobs 1")).spawn().unwrap();
    tokio::select! {
        () = model.hung.notified() => killed.kill().await.unwrap(),
        status = killed.wait() => panic!("it ended first: {status:?}"),
    }
    hangs.store(false, Ordering::SeqCst);
    folder.run(&command(&model, "--jobs 1")).await.with_status(0);
    let requests = model.requests();
    assert_eq!(
        (requests.len(), requests.iter().map(Value::to_string).collect::<HashSet<_>>().len()),
        (7, 7)
    );

    assert!(text(&requests[1]["messages"][3]["content"]).contains("`Open`"));

    let row = |set: &str, at: usize| folder.rows(&format!("{set}/test")).remove(at);
    assert!(requests.iter().any(|request| request["messages"] == prompt(&row("c2f", 0))));
    assert_eq!(row("r2f", 0)["messages"], row("r2f2c", 0)["messages"]);
    assert!(mentions(&row("f2c", 0), "initialState") && !mentions(&row("f2c", 0), "Anybody"));
    let rows = [row("r2f2c", 0), row("r2f2c", 1), row("r2c", 0)];
    let pupil = Model::start(move |request| {
        match rows.iter().find(|row| prompt(row) == request["messages"]) {
            Some(row) => Answer::Says(reply(row)),
            None => Answer::Refuses(400, "No row has this prompt."),
        }
    })
    .await;
    let eval = format!(
        "eval out/tasks.jsonl --method direct,fsm-scg --out results --cache cache --json --llm-url {} --model m",
        pupil.url
    );
    let summary: Value =
        serde_json::from_str(&folder.run(&eval).await.with_status(0).stdout).unwrap();
    assert_eq!([&summary[0]["complete"], &summary[1]["complete"]], [1.0, 1.0]);
    assert_eq!(pupil.requests().len(), 3);
}

#[tokio::test]
async fn a_server_that_keeps_failing_ends_the_run_and_leaves_the_last_dataset() {
    let (folder, model) = (Folder::new(), Model::start(|_| Answer::Refuses(400, "Down.")).await);
    let rows = (0..6).map(|number| json!({ "code": format!("contract A{number} {{}}") }));
    folder.write_rows("in/rows.jsonl", rows);
    folder.run("dataset --examples --sets a2c --out out").await.with_status(0);
    let before = folder.read("out/dropped.jsonl");
    let run = folder.run(&command(&model, "--jobs 1")).await.with_status(2);
    assert!(run.stderr.contains("5 items in a row failed"), "{}", run.stderr);
    let was_asked = |name| model.requests().iter().any(|request| mentions(request, name));
    assert!(was_asked("contract A4") && !was_asked("contract A5"));
    assert_eq!(folder.read("out/dropped.jsonl"), before);
}

#[tokio::test]
async fn guided_learns_from_a_run_of_the_model_and_a_contract_within_another_is_not_tested_on() {
    let design = json!({
        "contractName": "Latch",
        "functions": [{ "signature": "open()", "does": "Opens it.", "emits": "Opened()" }],
        "lifecycles": [{ "item": "", "transitions": [{ "from": "Shut", "action": "open", "to": "Open" }] }],
    });
    let model = Model::start(move |request| match () {
        () if mentions(request, "You design Solidity") => Answer::Says(design.to_string()),
        () if mentions(request, "You write the functions") => {
            Answer::Says("```solidity\nfunction open() public { emit Opened(); }\n```".into())
        }
        () => labeller(request),
    })
    .await;
    let folder = Folder::new();
    folder.write("in/Base.sol", &latch("Base"));
    folder.write("in/Heir.sol", "import './Base.sol';\ncontract Heir is Base {}");
    folder.write("in/Late.sol", &latch("Late"));
    let others = EXAMPLES.iter().filter(|example| example.id != "bets");
    folder
        .write_rows("others.jsonl", others.map(|it| json!({ "user_requirement": it.requirement })));
    folder
        .run(&command(
            &model,
            "--sets guided --exclude others.jsonl --limit 2 --min-score 0 --test-share 0.5",
        ))
        .await
        .with_status(0);
    folder.assert_reasons(&[("in/Late.sol", "unlabelled")]);
    assert_eq!((folder.rows("tasks").len(), folder.rows("r2c/train").len()), (0, 2));
    let rows = folder.rows("guided/train");
    let bets = EXAMPLES.iter().find(|example| example.id == "bets").unwrap();
    assert_eq!(rows[0]["messages"][1]["content"], bets.requirement);
    assert!(reply(&rows[0]).starts_with("{\"contractName\": \"Latch\", \"inherits\": []"));
    assert_eq!(
        reply(&rows[1]),
        "```solidity\nfunction open() public {\n    emit Opened();\n}\n```"
    );
    assert!(!model.requests().iter().any(|request| mentions(request, "effectiveness")));
}

#[tokio::test]
async fn a_contract_with_its_import_and_the_same_in_one_file_are_not_split() {
    let (folder, model) = (Folder::new(), Model::start(labeller).await);
    let base = latch("Base").replace("contract", "abstract contract");
    folder.write("in/Base.sol", &base);
    folder.write("in/Thin.sol", "import './Base.sol';\ncontract Thin is Base {}");
    folder.write("in/Whole.sol", &format!("{base}contract Thin is Base {{}}"));
    folder.run(&command(&model, "--min-score 0 --test-share 0.5")).await.with_status(0);
    assert_eq!(folder.ids("r2c/train"), ["in/Thin.sol", "in/Whole.sol"]);
}
