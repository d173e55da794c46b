//! However a training is spread out or interrupted, it learns the same.

use std::net::TcpListener;

use serde_json::Value;
use tokio::io::{AsyncBufReadExt, BufReader};

use crate::support::{Folder, unlocked};
use crate::{TRAIN, assert_near, losses, train, workshop};

/// Kills a training in the middle of its second epoch, and gives the files of its checkpoint.
async fn kill_midway(folder: &Folder, flags: &str, out: &str) -> Vec<String> {
    let arguments = format!("{TRAIN} {flags} --out {out} --save-minutes 0");
    let mut child = folder.command(&arguments).spawn().unwrap();
    let mut lines = BufReader::new(child.stderr.take().unwrap()).lines();
    while !lines.next_line().await.unwrap().unwrap().starts_with("[6 of") {}
    child.kill().await.unwrap();
    unlocked(&folder.path(&format!("{out}/train.log"))).await;
    let record: Value =
        serde_json::from_str(&folder.read(&format!("{out}/training.json"))).unwrap();
    let checkpoint = folder.path(&format!("{out}/work/checkpoint-{}", record["saved_step"]));
    checkpoint
        .read_dir()
        .unwrap()
        .map(|it| it.unwrap().file_name().into_string().unwrap())
        .collect()
}

async fn sharded_and_resumed(folder: &Folder, flags: &str) -> Value {
    let flags = format!("{flags} --processes 2");
    let files = kill_midway(folder, &flags, "sharded").await;
    assert!(files.iter().any(|name| name.contains("fsdp")), "{files:?}");
    train(folder, &format!("{flags} --out sharded")).await
}

#[track_caller]
fn assert_alike(record: &Value, expected: &Value) {
    for list in ["losses", "held_out"] {
        assert_near(&losses(record, list), &losses(expected, list));
    }
}

#[tokio::test]
async fn a_killed_run_resumes_exactly_and_two_processes_learn_what_one_does() {
    let folder = workshop().await;
    let plain = train(&folder, "--epochs 2 --out plain").await;

    kill_midway(&folder, "--epochs 2", "killed").await;
    assert_eq!(train(&folder, "--epochs 2 --out killed").await, plain);
    let weights = |out: &str| std::fs::read(folder.path(out).join("model.safetensors")).unwrap();
    assert!(weights("killed") == weights("plain"));

    assert_alike(&sharded_and_resumed(&folder, "--epochs 2").await, &plain);
    crate::serving::assert_weights_give(&folder, "sharded", &plain).await;
}

#[tokio::test]
async fn lora_learns_the_same_sharded_and_on_two_machines() {
    let folder = workshop().await;
    let port = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
    let flags = format!(
        "--epochs 2 --lora --out both --strategy ddp --machines 2 --main-address 127.0.0.1:{port}"
    );
    let second = format!("{TRAIN} {flags} --machine-rank 1");
    let second = async { folder.run(&second).await.with_status(0) };
    let (both, _) = tokio::join!(train(&folder, &flags), second);

    assert_alike(&sharded_and_resumed(&folder, "--epochs 2 --lora").await, &both);
    crate::serving::assert_weights_give(&folder, "sharded", &both).await;
}
