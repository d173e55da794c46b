//! `eval` against a scripted model, with the real solc, Slither and Hardhat.

use std::collections::HashSet;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use rustix::process::{Pid, Signal, kill_process};
use serde_json::{Value, json};

use crate::model::{Answer, Model, mentions};
use crate::support::{DOOR, Folder, assert_has, door_task};

const TOO_LONG: &str = "This model's maximum context length is 8192 tokens.";

fn machine() -> String {
    let open = json!({ "trigger": "Opened", "target": "Open", "action": "open" });
    json!({
        "contractName": "Door",
        "initialState": "Shut",
        "states": [{ "name": "Shut", "transitions": [open] }, { "name": "Open", "transitions": [] }],
        "functions": [{ "name": "open" }],
        "events": ["Opened"],
    })
    .to_string()
}

fn typo() -> String {
    DOOR.replace("isOpen = true", "isOpne = true")
}

/// Its first contract never compiles, and its repair is right.
fn careless(request: &Value) -> Answer {
    Answer::Says(match request.get("response_format") {
        Some(_) => machine(),
        None if mentions(request, "isOpne") => format!("```solidity\n{DOOR}```"),
        None => typo(),
    })
}

fn untested_tasks(names: &[&str]) -> Folder {
    let folder = Folder::new();
    let rows = names.iter().map(|name| json!({ "user_requirement": format!("A {name} door.") }));
    folder.write_rows("tasks.jsonl", rows);
    folder
}

#[track_caller]
fn assert_none_repeated(requests: &[Value], count: usize) {
    let distinct: HashSet<_> = requests.iter().map(Value::to_string).collect();
    assert_eq!((requests.len(), distinct.len()), (count, count));
}

#[tokio::test]
async fn methods_are_compared_and_share_their_replies() {
    let (folder, model) = (Folder::new(), Model::start(careless).await);
    folder.write_rows("tasks.jsonl", [door_task(7)]);
    folder.write("rules.txt", "Keep every variable public.\r\n");
    let flags = "--method direct,fsm,fsm-scg --feedback 0,1 --samples 2 --conventions rules.txt";
    let run = folder.run(&model.eval(flags)).await.with_status(0);

    let summary = folder.summary();
    assert_eq!(summary.as_array().unwrap().len(), 5);
    let failing =
        json!({ "cpr": 0, "complete": 0, "vrs": 10, "tests_passed": 0, "tests_floor": 0 });
    (0..4).for_each(|arm| assert_has(&summary[arm], failing.clone()));
    assert_has(&summary[0], json!({ "method": "direct", "feedback": null, "fsm_passed": null }));
    assert_has(
        &summary[4],
        json!({
            "method": "fsm-scg", "model": "m", "feedback": 1, "samples": 2, "partial": false,
            "cpr": 1, "complete": 1, "vrs": 0, "fsm_passed": 1, "pass@2": 1,
            "tests_passed": 1, "groups_passed": 1, "tests_floor": 0.25, "groups_floor": 0.5,
            "calls": 3, "prompt_tokens": 15_000, "reply_tokens": 300,
        }),
    );
    // For each sample: the direct contract, then one machine, contract and repair for four arms.
    let requests = model.requests();
    assert_none_repeated(&requests, 8);
    assert!(requests.iter().all(|request| mentions(request, "Keep every variable public.")));
    assert!(!requests.iter().any(|request| mentions(request, "refuses a stranger")));
    assert!(run.stdout.contains("Conventions: Keep every variable public."));
    let page = folder.read("out/report.html");
    let settings = "Rules: default. Feedback: 0, 1. JSON schema: on. Seed: 0. 2 samples a task";
    assert!(run.stdout.contains(settings), "{}", run.stdout);
    assert!(settings.split(". ").all(|setting| page.contains(&format!("<li>{setting}</li>"))));
    for shown in ["By feedback count", "Keep every variable public.", "<title>Door</title>"] {
        assert!(page.contains(shown), "{shown}");
    }
    assert_eq!(folder.read("out/generations.jsonl").lines().count(), 10);

    let scoring = "score out/samples.jsonl --tasks tasks.jsonl --cache cache --json";
    let scored: Value =
        serde_json::from_str(&folder.run(scoring).await.with_status(0).stdout).unwrap();
    for arm in 0..5 {
        for key in
            ["method", "rules", "feedback", "cpr", "complete", "fsm_passed", "vrs", "intervals"]
        {
            assert_eq!(scored[arm][key], summary[arm][key], "{key} of arm {arm}");
        }
    }
}

#[tokio::test]
async fn violations_are_always_scored_and_repaired_on_request() {
    let model = Model::start(|request| {
        Answer::Says(match request.get("response_format") {
            Some(_) => machine(),
            None if mentions(request, "shortest calls") => DOOR.into(),
            None => DOOR.replace("require(!isOpen);", "").replace("= true", "= !isOpen"),
        })
    });
    let (folder, model) = (untested_tasks(&["red"]), model.await);
    folder.run(&model.eval("--method fsm-scg")).await.with_status(0);
    assert_has(&folder.summary()[0], json!({ "obeys": 0, "verified": 1, "calls": 2 }));

    folder.run(&model.eval("--method fsm,fsm-scg --fix-violations")).await.with_status(0);
    assert_has(&folder.summary()[0], json!({ "obeys": 0, "calls": 2 }));
    assert_has(&folder.summary()[1], json!({ "obeys": 1, "calls": 3, "fix_violations": true }));
    // The option changed no earlier question, so their replies came from the cache.
    assert_none_repeated(&model.requests(), 3);
}

#[tokio::test]
async fn a_stopped_or_killed_run_resumes_with_nothing_lost_or_repeated() {
    let mut count = 0;
    let model = Model::start(move |request| {
        count += 1;
        if [6, 9].contains(&count) { Answer::Hangs } else { careless(request) }
    });
    let (folder, model) = (untested_tasks(&["red", "green", "blue"]), model.await);
    let eval = model.eval("--method direct,fsm-scg --jobs 1");
    for (signal, status) in [(Signal::INT, Some(2)), (Signal::KILL, None)] {
        let mut child = folder.command(&eval).spawn().unwrap();
        tokio::select! {
            () = model.hung.notified() => {}
            status = child.wait() => panic!("it ended early: {status:?}"),
        }
        kill_process(Pid::from_raw(child.id().unwrap() as i32).unwrap(), signal).unwrap();
        assert_eq!(child.wait_with_output().await.unwrap().status.code(), status);
        assert_has(&folder.summary()[0], json!({ "partial": true, "samples": 2, "planned": 3 }));
        assert!(folder.read("out/report.html").contains("partial: 3 of 6"));
    }
    folder.run(&eval).await.with_status(0);
    assert_none_repeated(&model.requests(), 12);
    let summary = folder.summary();
    assert_has(&summary[1], json!({ "partial": false, "samples": 3, "cpr": 1, "calls": 3 }));

    folder.run(&eval).await.with_status(0);
    assert_eq!((model.requests().len(), folder.summary()), (12, summary));
}

#[tokio::test]
async fn only_a_failure_of_the_server_is_counted_apart_and_tried_again() {
    let is_mended = Arc::new(AtomicBool::new(false));
    let mended = is_mended.clone();
    let model = Model::start(move |request| match request {
        _ if mentions(request, "flaky") && !mended.load(Ordering::SeqCst) => {
            Answer::Refuses(403, "quota spent")
        }
        _ if mentions(request, "wordy") => Answer::Refuses(400, TOO_LONG),
        _ if mentions(request, "rambling") => Answer::CutOff(DOOR[..120].into()),
        _ => Answer::Says(DOOR.into()),
    });
    let (folder, model) = (untested_tasks(&["plain", "flaky", "wordy", "rambling"]), model.await);
    let eval = model.eval("--method direct");
    let run = folder.run(&eval).await.with_status(2);
    assert!(run.stderr.contains("quota spent") && run.stdout.contains("partial: 3 of 4"));
    let counts = json!({ "failures": 1, "prompt_too_long": 1, "cut_off": 1, "samples": 3 });
    assert_has(&folder.summary()[0], counts);
    assert_has(&folder.summary()[0], json!({ "cpr": 1.0 / 3.0, "vrs": 20.0 / 3.0 }));
    assert_eq!(folder.read("out/samples.jsonl").lines().count(), 3);

    is_mended.store(true, Ordering::SeqCst);
    folder.run(&eval).await.with_status(0);
    assert_has(&folder.summary()[0], json!({ "failures": 0, "cpr": 0.5, "tests_passed": null }));
    assert_has(&folder.summary()[0], json!({ "prompt_too_long": 1 }));
    assert_eq!(model.requests().iter().filter(|request| mentions(request, "wordy")).count(), 1);
}

#[tokio::test]
async fn a_server_that_cuts_the_prompt_has_failed_and_is_asked_again() {
    // The scripted server always says that it read 5,000 tokens.
    let model = Model::start(|_| Answer::Says(DOOR.into())).await;
    let folder = untested_tasks(&[&"a ".repeat(6000)]);
    for asked in [1, 2] {
        let run = folder.run(&model.eval("--method direct")).await.with_status(2);
        assert!(run.stderr.contains("OLLAMA_CONTEXT_LENGTH"), "{}", run.stderr);
        let expected = json!({ "failures": 1, "prompt_too_long": 0, "cpr": null });
        assert_has(&folder.summary()[0], expected);
        assert_eq!(model.requests().len(), asked);
    }
}

#[tokio::test]
async fn a_model_that_keeps_failing_is_left_for_the_next() {
    let model = Model::start(|request| match request["model"] == "m" {
        true => Answer::Refuses(403, "no access"),
        false => Answer::Says(DOOR.into()),
    });
    let (folder, model) = (untested_tasks(&["a", "b", "c", "d", "e"]), model.await);
    folder.run(&model.eval("--model other --method direct --jobs 1")).await.with_status(2);
    let summary = folder.summary();
    assert_has(&summary[0], json!({ "model": "m", "failures": 3, "cpr": null, "vrs": null }));
    assert_has(&summary[1], json!({ "model": "other", "samples": 5, "cpr": 1 }));
}

#[tokio::test]
async fn bad_arguments_and_broken_tests_cost_no_tokens() {
    let (folder, model) = (Folder::new(), Model::start(careless).await);
    let broken = json!([{ "test": "typo", "code": "describe(" }]);
    let rows = [
        json!({ "task_id": "a", "user_requirement": "A door.", "test_codes": broken }),
        json!({ "task_id": "b", "user_requirement": "long ".repeat(5000) }),
    ];
    folder.write_rows("tasks.jsonl", rows);
    for (flags, message) in [
        ("--tasks a", "`typo` of task a: it cannot be loaded"),
        ("--tasks b", "task b: The requirement is longer"),
        ("--tasks c", "there is no task c"),
        ("--feedback 6", "--feedback"),
        ("--samples 1001", "--samples"),
        ("--jobs 257", "--jobs"),
        ("--conventions lost.txt", "there is no file lost.txt"),
    ] {
        let run = folder.run(&model.eval(flags)).await.with_status(2);
        assert!(run.stderr.contains(message), "{}", run.stderr);
    }
    assert!(model.requests().is_empty());
}
