//! `train`, with a mock in the place of Python. `tests/training` runs the real one.

mod examples;
mod folder;

use std::fs;

use serde_json::{Value, json};

use crate::support::{Finished, Folder, conversation};

const TEMPLATE: &str = "{% for it in messages %}{{ it.role[0] }}:{{ it.content }}{{ eos_token }}\
                        {% endfor %}{% if add_generation_prompt %}a:{% endif %}";
const CONFIG: &str = r#"{"max_position_embeddings": 4096}"#;
const TRAIN: &str = "train data --model base --python mock/python --cpu";

/// A model, and the sets a2c and r2f2c with 2 training examples each, so 2 steps of `--batch 2`.
fn workshop() -> Folder {
    let folder = Folder::new();
    folder.write("base/config.json", CONFIG);
    folder.write("base/model.safetensors", "base");
    folder.write("base/tokenizer.json", "{}");
    let tokenizer = json!({"chat_template": TEMPLATE, "eos_token": "$"});
    folder.write("base/tokenizer_config.json", &tokenizer.to_string());
    let (short, long) = (conversation(&["S", "A", "é"]), conversation(&["S", "R", "f", "F", "c"]));
    folder.write_rows("data/a2c/train.jsonl", vec![short.clone(); 2]);
    folder.write_rows("data/a2c/test.jsonl", vec![short; 3]);
    folder.write_rows("data/r2f2c/train.jsonl", vec![long.clone(); 2]);
    folder.write_rows("data/r2f2c/test.jsonl", [long]);
    folder.write("data/work/state.jsonl", "no set");
    script(&folder, json!({"steps_per_epoch": 2}));
    let mock = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/it/train/mock_python.py");
    std::os::unix::fs::symlink(mock, folder.path("mock/python")).unwrap();
    folder
}

fn script(folder: &Folder, script: Value) {
    folder.write("mock/script.json", &script.to_string());
}

fn command(folder: &Folder, flags: &str) -> tokio::process::Command {
    let mut command = folder.command(&format!("{TRAIN} {flags}"));
    command.env("FSM_SCG_TOOLS_DIR", folder.path("tools"));
    command
}

async fn train(folder: &Folder, flags: &str) -> Finished {
    Finished::of(command(folder, flags)).await
}

#[track_caller]
fn assert_refused(finished: Finished, words: &str) {
    let stderr = finished.with_status(2).stderr;
    assert!(stderr.contains(words), "{stderr}");
}

fn json_in(folder: &Folder, name: &str) -> Value {
    serde_json::from_str(&folder.read(name)).unwrap()
}

fn names_in(folder: &Folder, name: &str) -> String {
    let entries = fs::read_dir(folder.path(name)).unwrap();
    let mut names: Vec<_> =
        entries.map(|it| it.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names.join(" ")
}
