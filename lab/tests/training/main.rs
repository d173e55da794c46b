//! Real training of a tiny model, through to serving it. `./task test training` runs these.

#[path = "../it/support.rs"]
#[expect(dead_code, reason = "the other test program uses the rest")]
mod support;

mod distributed;
mod serving;

use std::path::Path;

use serde_json::{Value, json};
use server::tools::Tools;
use tokio::process::Command;

use self::support::{Folder, conversation};

/// 8 examples, so 4 steps an epoch.
const TRAIN: &str = "train data --model base --cpu --batch 2 --learning-rate 1e-2 --json";

/// A folder with a tiny model in `base`, and a dataset in `data`.
async fn workshop() -> Folder {
    let folder = Folder::new();
    python(&folder, include_str!("tiny_model.py"), &["base"]).await;
    write_dataset(&folder, "Door");
    folder
}

fn about(contract: &str, number: u32) -> Value {
    let (requirement, code) = (format!("Thing {number}"), format!("contract {contract} {{}}"));
    conversation(&["Be brief.", &requirement, "Shut then Open", "Write it", &code])
}

fn write_dataset(folder: &Folder, contract: &str) {
    folder.write_rows("data/r2f2c/train.jsonl", (0..8).map(|number| about(contract, number)));
    folder.write_rows("data/r2f2c/test.jsonl", [about(contract, 9)]);
}

async fn python(folder: &Folder, script: &str, arguments: &[&str]) -> String {
    let prefix = Tools::locate().unwrap().ensure(lab::TRAINING_TOOLS, &|_| {}).await.unwrap();
    python_of(&prefix, folder, script, arguments).await
}

async fn python_of(prefix: &Path, folder: &Folder, script: &str, arguments: &[&str]) -> String {
    let mut command = Command::new(prefix.join("bin/python"));
    command.args(["-c", script]).args(arguments).current_dir(folder.path(""));
    let output = command.output().await.unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

/// The record of a training with these further flags.
async fn train(folder: &Folder, flags: &str) -> Value {
    let finished = folder.run(&format!("{TRAIN} {flags}")).await.with_status(0);
    serde_json::from_str(&finished.stdout).unwrap()
}

/// `list` is `losses` or `held_out`.
fn losses(record: &Value, list: &str) -> Vec<f64> {
    assert_ne!(record[list], json!([]));
    record[list].as_array().unwrap().iter().map(|it| it["loss"].as_f64().unwrap()).collect()
}

/// Processors and layouts round differently in bfloat16.
#[track_caller]
fn assert_near(found: &[f64], expected: &[f64]) {
    let is_near = |(a, b): (&f64, &f64)| (a - b).abs() <= 0.05 * b + 0.02;
    let agree = found.len() == expected.len() && found.iter().zip(expected).all(is_near);
    assert!(agree, "{found:?} is not {expected:?}");
}
