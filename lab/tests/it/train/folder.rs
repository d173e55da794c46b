//! What a training leaves, and how it goes on or is replaced.

use std::fs;

use serde_json::json;
use tokio::io::{AsyncBufReadExt, BufReader};

use super::{CONFIG, assert_refused, command, json_in, names_in, script, train, workshop};
use crate::support::{Folder, assert_has, conversation, unlocked};

const FLAGS: &str = "--out out --batch 2";

/// The trainer says this at step 5, one past the second epoch, and waits.
fn stop_saying(folder: &Folder, saying: serde_json::Value) {
    script(folder, json!({"steps_per_epoch": 2, "stop_at": 5, "saying": saying}));
}

#[tokio::test]
async fn each_epoch_is_a_whole_model_and_the_folder_is_the_last() {
    let folder = workshop();
    let stdout = train(&folder, FLAGS).await.with_status(0).stdout;
    assert_eq!(
        names_in(&folder, "out"),
        "config.json epoch-1 epoch-2 epoch-3 loss.svg model.safetensors tokenizer.json \
         tokenizer_config.json too-long.jsonl train.log training.json"
    );
    for (model, weights) in [("out/epoch-1", "step 2"), ("out", "step 6")] {
        assert_eq!(folder.read(&format!("{model}/model.safetensors")), weights);
        assert_eq!(folder.read(&format!("{model}/config.json")), CONFIG);
    }
    let mode = |name: &str| fs::metadata(folder.path(name)).unwrap().permissions();
    assert_eq!(mode("out/model.safetensors"), mode("out/train.log"));
    assert_eq!(folder.read("out/train.log"), "A library says something\n");

    // a2c has 3 held-out examples with a loss of 8, and r2f2c has 1 with 16.
    assert_has(&json_in(&folder, "out/training.json")["held_out"][0], json!({"loss": 10}));
    let lines: Vec<_> =
        stdout.lines().map(|it| it.split_whitespace().collect::<Vec<_>>()).collect();
    assert!(lines.contains(&vec!["Before", "10.000", "8.000", "16.000"]), "{stdout}");
    assert!(lines.contains(&vec!["After", "epoch", "3", "1.429", "1.143", "2.286"]), "{stdout}");
    // Both axes start at 0, and end at 3 epochs and a loss of 10.
    let plot = folder.read("out/loss.svg");
    assert!(plot.contains(r#"points="106.7,60.0 213.3,180.0 "#), "{plot}");
    assert!(plot.contains(r#"<circle cx="0.0" cy="0.0""#), "{plot}");
}

#[tokio::test]
async fn a_killed_training_ends_its_trainer_and_resumes_from_its_checkpoint() {
    let folder = workshop();
    train(&folder, "--out whole --batch 2").await.with_status(0);
    stop_saying(&folder, json!(["waiting", 0]));
    let mut child = command(&folder, FLAGS).spawn().unwrap();
    let mut lines = BufReader::new(child.stderr.take().unwrap()).lines();
    while !lines.next_line().await.unwrap().unwrap().starts_with("[5 of 6") {}
    assert_refused(train(&folder, FLAGS).await, "another training is using out");
    child.kill().await.unwrap();
    unlocked(&folder.path("out/train.log")).await;
    assert!(
        !folder.path("out/work/checkpoint-2").exists() && !folder.path("out/config.json").exists()
    );

    script(&folder, json!({"steps_per_epoch": 2}));
    assert!(train(&folder, FLAGS).await.with_status(0).stderr.contains("Resuming after step 4"));
    assert_eq!(json_in(&folder, "mock/seen/job.json")["resume"], "checkpoint-4");
    assert_eq!(folder.read("out/training.json"), folder.read("whole/training.json"));
}

#[tokio::test]
async fn a_failure_names_its_cause_and_keeps_the_epochs() {
    let folder = workshop();
    stop_saying(&folder, json!(["failed", "CUDA out of memory"]));
    assert_refused(train(&folder, FLAGS).await, "CUDA out of memory\nTry --lora");
    unlocked(&folder.path("out/train.log")).await;
    stop_saying(&folder, json!(["step", {"step": 6, "loss": null}]));
    assert_refused(train(&folder, FLAGS).await, "lower --learning-rate");
    assert_eq!(folder.read("out/epoch-2/model.safetensors"), "step 4");
}

#[tokio::test]
async fn another_training_replaces_one_only_when_told_to_and_able_to() {
    let folder = workshop();
    train(&folder, FLAGS).await.with_status(0);
    folder.write("out/notes.txt", "mine");
    let with = async |flags: &str| train(&folder, &format!("{FLAGS} {flags}")).await;
    assert_refused(with("--epochs 1 --lora").await, "it had no --lora; it had --epochs 3");
    folder.write_rows("data/a2c/test.jsonl", [conversation(&["S", "A", "new"])]);
    assert_refused(with("--json").await, "its examples were different");
    folder.write("base/model.safetensors", "retrained");
    assert_refused(with("--json").await, "its model's files were different");
    assert_refused(with("--overwrite --max-tokens 1").await, "no training example fits");
    assert_eq!(folder.read("out/model.safetensors"), "step 6");

    with("--overwrite --epochs 1").await.with_status(0);
    assert_eq!(folder.read("out/model.safetensors"), "step 2");
    assert!(!folder.path("out/epoch-2").exists() && folder.read("out/notes.txt") == "mine");
}

#[tokio::test]
async fn no_other_folder_is_written_over() {
    let folder = workshop();
    assert_refused(train(&folder, "--out data --overwrite").await, "files that no training made");
    assert_refused(train(&folder, "--out base --overwrite").await, "would replace the model");
    folder.write("foreign/training.json", "{}");
    assert_refused(train(&folder, "--out foreign --overwrite").await, "choose another --out");
}
