//! What a training writes is served and measured as it is.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Stdio;

use serde_json::{Value, json};
use server::tools::{ToolSet, Tools, http_client};
use shared::wire::ChatEvent;
use tokio::io::{AsyncBufReadExt, BufReader};
use tokio::process::{Child, Command};

use crate::support::Folder;
use crate::{about, assert_near, losses, python, python_of, train, workshop, write_dataset};

const ROPE_BASE: &str = "import gguf, sys
print(gguf.GGUFReader(sys.argv[1]).get_field('llama.rope.freq_base').contents())";

/// The weights in `out` have the record's last held-out loss, counted on every reply and no prompt.
pub async fn assert_weights_give(folder: &Folder, out: &str, record: &Value) {
    let loss = python(folder, include_str!("reply_loss.py"), &[out, "data/r2f2c/test.jsonl"]).await;
    let held_out = losses(record, "held_out");
    assert!(held_out[held_out.len() - 1] < held_out[0] * 0.7, "{held_out:?}");
    assert_near(&[loss.trim().parse().unwrap()], &held_out[held_out.len() - 1..]);
}

/// A folder of tools that has no prepared model, and the user's programs.
async fn own_tools(folder: &Folder) -> PathBuf {
    let (tools, own) = (Tools::locate().unwrap(), folder.path("tools"));
    fs::create_dir(&own).unwrap();
    for set in [ToolSet::ModelServer, ToolSet::Analysis] {
        let prefix = tools.ensure(set, &|_| {}).await.unwrap();
        std::os::unix::fs::symlink(&prefix, own.join(prefix.file_name().unwrap())).unwrap();
    }
    own
}

async fn serve(folder: &Folder, tools: &Path) -> (Child, String) {
    let program = Path::new(env!("CARGO_BIN_EXE_fsm-scg-lab")).with_file_name("fsm-scg");
    let mut command = Command::new(program);
    command.args("serve --port 0 --model tuned --data-dir kept --config config.toml".split(' '));
    command.env("FSM_SCG_TOOLS_DIR", tools).env_remove("FSM_SCG_LLM_URL");
    command.current_dir(folder.path("")).stdout(Stdio::piped()).kill_on_drop(true);
    let mut child = command.spawn().unwrap();
    let url = BufReader::new(child.stdout.take().unwrap()).lines().next_line().await;
    (child, url.unwrap().unwrap())
}

/// The served model's reply to the first turns of the held-out conversation.
async fn reply(url: &str, turns: usize) -> String {
    let messages = about("", 9)["messages"].as_array().unwrap()[..turns].to_vec();
    let request = http_client().no_proxy().build().unwrap().post(format!("{url}api/chat"));
    let request = request.json(&json!({"messages": messages, "temperature": 0, "max_tokens": 20}));
    let events = request.send().await.unwrap().text().await.unwrap();
    match serde_json::from_str(events.lines().last().unwrap()) {
        Ok(ChatEvent::Done(reply)) => reply.text,
        _ => panic!("{events}"),
    }
}

/// Whether `eval` had to ask a model, for want of cached replies.
async fn eval_asks(folder: &Folder, tools: &Path, models: &str) -> bool {
    let flags = "--method direct --out out --cache cache --data-dir kept";
    let mut command = folder.command(&format!("eval tasks.jsonl {flags} --model {models}"));
    let output = command.env("FSM_SCG_TOOLS_DIR", tools).output().await.unwrap();
    let stderr = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success(), "{stderr}");
    stderr.contains("Loading")
}

#[tokio::test]
async fn a_tuned_folder_is_served_and_measured_and_never_stale() {
    let folder = workshop().await;
    let tools = own_tools(&folder).await;
    folder.write_rows("tasks.jsonl", [json!({"user_requirement": "A door."})]);

    let full = train(&folder, "--out tuned --epochs 4").await;
    assert_weights_give(&folder, "tuned", &full).await;
    let (_server, url) = serve(&folder, &tools).await;
    assert_eq!(reply(&url, 2).await, "Shut then Open");
    assert_eq!(reply(&url, 4).await, "contract Door {}");

    let files = walkdir::WalkDir::new(tools.join("models")).into_iter().flatten();
    let gguf = files.max_by_key(|file| file.metadata().unwrap().len()).unwrap();
    let prefix = Tools::locate().unwrap().installed(ToolSet::ModelServer).unwrap();
    let rope_base = python_of(&prefix, &folder, ROPE_BASE, &[gguf.path().to_str().unwrap()]).await;
    assert_eq!(rope_base, "10.0\n");

    assert!(eval_asks(&folder, &tools, "tuned,tuned/epoch-3").await);
    assert_eq!(folder.summary()[1]["model"], "tuned/epoch-3");
    assert!(!eval_asks(&folder, &tools, "tuned").await);

    write_dataset(&folder, "Gate");
    let lora = train(&folder, "--out tuned --epochs 6 --lora --overwrite").await;
    assert!(folder.path("tuned/epoch-6/adapter/adapter_model.safetensors").exists());
    assert_weights_give(&folder, "tuned", &lora).await;
    assert_eq!(reply(&url, 4).await, "contract Gate {}");
    assert!(eval_asks(&folder, &tools, "tuned").await);
}
