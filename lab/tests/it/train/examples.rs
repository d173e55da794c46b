//! What the trainer is given.

use serde_json::{Value, json};

use super::{assert_refused, command, json_in, script, train, workshop};
use crate::support::{Finished, Folder, assert_has, conversation};

/// The text of each example that carries a loss.
fn learned(folder: &Folder, file: &str) -> Vec<String> {
    let of_row = |row: &str| {
        let row: Value = serde_json::from_str(row).unwrap();
        let labels = row["labels"].as_array().unwrap().iter().filter_map(Value::as_u64);
        String::from_utf8(labels.map(|byte| byte as u8).collect()).unwrap()
    };
    folder.read(&format!("mock/seen/{file}")).lines().map(of_row).collect()
}

#[tokio::test]
async fn the_defaults_are_the_papers_and_only_replies_are_learned() {
    let folder = workshop();
    script(&folder, json!({"steps_per_epoch": 1}));
    let mut command = command(&folder, "--out out");
    command.env("FSM_SCG_API_KEY", "secret").env("NCCL_DEBUG", "INFO");
    Finished::of(command).await.with_status(0);

    assert_eq!(learned(&folder, "train.jsonl"), ["é$", "é$", "f$c$", "f$c$"]);
    assert_eq!(learned(&folder, "test-r2f2c.jsonl"), ["f$c$"]);
    let job = json_in(&folder, "mock/seen/job.json");
    assert_has(&job, json!({"lora": null, "resume": null, "save_seconds": 1800}));
    let papers = json!({
        "num_train_epochs": 3, "learning_rate": 5e-5, "lr_scheduler_type": "cosine",
        "weight_decay": 0.1, "adam_beta2": 0.95, "gradient_accumulation_steps": 128,
        "max_length": null, "fsdp": null,
    });
    assert_has(&job["trainer"], papers);
    assert_eq!(json_in(&folder, "out/training.json")["max_tokens"], 2048);
    let variables = &json_in(&folder, "mock/seen/start.json")["env"];
    assert!(variables["NCCL_DEBUG"] == "INFO" && variables["FSM_SCG_API_KEY"].is_null());
}

/// Two exchanges, the first with this weight.
fn weighted(weight: f64) -> Value {
    let mut row = conversation(&["S", "Like this?", "example", "Now", "own"]);
    row["messages"][2]["weight"] = json!(weight);
    row
}

#[tokio::test]
async fn a_reply_of_weight_zero_is_read_but_not_learned() {
    let folder = workshop();
    script(&folder, json!({"steps_per_epoch": 1}));
    folder.write_rows("data/a2c/train.jsonl", [weighted(0.0), weighted(1.0)]);
    train(&folder, "--out out --sets a2c").await.with_status(0);
    assert_eq!(learned(&folder, "train.jsonl"), ["own$", "example$own$"]);
    let tokens = 2 * "s:S$u:Like this?$a:example$u:Now$a:own$".len();
    assert_eq!(json_in(&folder, "out/training.json")["examples"][0]["tokens"], tokens);
}

#[tokio::test]
async fn lora_a_choice_of_sets_and_several_processes_reach_the_trainer() {
    let folder = workshop();
    script(&folder, json!({"steps_per_epoch": 1}));
    let flags = "--out out --without A2C --lora --lora-rank 4 --processes 2";
    train(&folder, flags).await.with_status(0);
    assert_eq!(learned(&folder, "train.jsonl"), ["f$c$"; 2]);
    let job = json_in(&folder, "mock/seen/job.json");
    assert_has(&job["lora"], json!({"r": 4, "lora_alpha": 8}));
    assert_has(&job["trainer"], json!({"fsdp": true, "gradient_accumulation_steps": 64}));
    assert!(folder.read("mock/seen/start.json").contains("--nproc-per-node=2"));

    train(&folder, "--out other --sets a2c --test-limit 0").await.with_status(0);
    assert_eq!(learned(&folder, "train.jsonl"), ["é$"; 2]);
    assert_eq!(json_in(&folder, "other/training.json")["held_out"], json!([]));
    assert_refused(train(&folder, "--out x --sets a2f").await, "no set a2f; it has a2c, r2f2c");
}

#[tokio::test]
async fn an_example_over_the_limit_is_reported_and_not_cut() {
    let folder = workshop();
    script(&folder, json!({"steps_per_epoch": 1}));
    // The template adds 11 tokens to these replies.
    let rows = [2037, 2038].map(|length| conversation(&["S", "A", &"x".repeat(length)]));
    folder.write_rows("data/a2c/train.jsonl", rows);
    let finished = train(&folder, "--out out --sets a2c").await.with_status(0);
    assert_eq!(learned(&folder, "train.jsonl"), ["x".repeat(2037) + "$"]);
    assert!(finished.stdout.contains("1 example over 2048 tokens"), "{}", finished.stdout);
    let listed = json!({"set": "a2c", "split": "train", "line": 2, "tokens": 2049});
    assert_eq!(json_in(&folder, "out/too-long.jsonl"), listed);
    let counts = json!({"rows": 2, "too_long": 1, "used": 1, "longest": 2049, "tokens": 2048});
    assert_has(&json_in(&folder, "out/training.json")["examples"][0], counts);

    folder.write("base/config.json", r#"{"max_position_embeddings": 20}"#);
    assert_refused(train(&folder, "--out x --sets a2c").await, "fits in 20 tokens");
}

#[tokio::test]
async fn a_limit_draws_by_the_seed_and_the_held_out_examples_stay() {
    let folder = workshop();
    script(&folder, json!({"steps_per_epoch": 1}));
    let rows = || (0..150).map(|number| conversation(&["S", "A", &number.to_string()]));
    folder.write_rows("data/a2c/train.jsonl", rows());
    folder.write_rows("data/a2c/test.jsonl", rows());
    let mut draws = Vec::new();
    for seed in [1, 1, 2] {
        let flags = "--out out --overwrite --sets a2c --limit 5 --test-limit 3";
        train(&folder, &format!("{flags} --seed {seed}")).await.with_status(0);
        draws.push((learned(&folder, "train.jsonl"), learned(&folder, "test-a2c.jsonl")));
    }
    assert_eq!((draws[0].0.len(), draws[0].1.len()), (5, 3));
    assert_eq!(draws[0], draws[1]);
    assert!(draws[0].0 != draws[2].0 && draws[0].1 == draws[2].1);
}

#[tokio::test]
async fn a_file_from_windows_is_the_same_dataset() {
    let folder = workshop();
    train(&folder, "--out out --batch 2").await.with_status(0);
    let clean = folder.read("data/a2c/train.jsonl");
    folder.write("data/a2c/train.jsonl", &format!("\u{feff}{}", clean.replace('\n', "\r\n\r\n")));
    let again = train(&folder, "--out out --batch 2").await.with_status(0);
    assert!(again.stderr.contains("is finished"), "{}", again.stderr);
}

#[tokio::test]
async fn bad_input_is_refused_before_anything_is_written() {
    let folder = workshop();
    let good = conversation(&["S", "A", "c"]);
    let faults = [
        ("{".into(), "line 2: not JSON"),
        (json!({"text": "a"}).to_string(), "missing field `messages`"),
        (conversation(&["S", "A"]).to_string(), "must take turns"),
        (conversation(&[]).to_string(), "no reply to learn"),
        (conversation(&["S", "A", " "]).to_string(), "a reply is empty"),
        (weighted(0.5).to_string(), "weight must be 0 or 1"),
        ("x".repeat((16 << 20) + 1), "line 2: the row is larger than 16 MiB"),
    ];
    for (row, words) in faults {
        folder.write("data/a2c/test.jsonl", &format!("{good}\n{row}"));
        assert_refused(train(&folder, "--out out").await, words);
    }
    for flag in [
        "epochs 101",
        "batch 65537",
        "lora --lora-rank 1025",
        "processes 1025",
        "learning-rate NaN",
    ] {
        assert_refused(train(&folder, &format!("--out out --{flag}")).await, "invalid value");
    }
    assert_refused(folder.run("train data --model ./bass --out out").await, "neither a folder");
    assert_refused(folder.run("train base --model base --out out").await, "has no train.jsonl");
    assert!(!folder.path("out").exists());
}
