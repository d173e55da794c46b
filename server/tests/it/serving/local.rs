//! The real Ollama, with the smallest real model.

use std::path::PathBuf;
use std::process::Command;

use rustix::process::Signal;
use serde_json::json;
use server::config::ModelFlags;
use server::model::Models;
use server::tools::{ToolSet, Tools};
use shared::wire::{ChatRequest, FailureKind};
use tempfile::TempDir;

use super::running::{Running, eventually, read_until, send};
use super::{assert_says, question};

const MODEL: &str = "HuggingFaceTB/SmolLM2-135M-Instruct";

/// Prints how many tokens the model's own tokenizer makes of each question, in the model's template.
const COUNT_TOKENS: &str = r#"
import sys
from tokenizers import Tokenizer
tokenizer = Tokenizer.from_file(sys.argv[1]).compile()
system = "You are a helpful AI assistant named SmolLM, trained by Hugging Face"
for text in sys.argv[2:]:
    turns = f"<|im_start|>system\n{system}<|im_end|>\n<|im_start|>user\n{text}<|im_end|>\n"
    print(len(tokenizer.encode(turns + "<|im_start|>assistant\n").ids))
"#;

/// A question whose answer can only be short.
pub fn quick(text: &str) -> ChatRequest {
    ChatRequest { schema: Some(json!({"const": 1})), temperature: Some(0.0), ..question(text) }
}

/// Prepares the model among the user's tools, and gives the GGUF file that this made.
pub async fn prepared_weights() -> PathBuf {
    let (tools, empty) = (Tools::locate().unwrap(), tempfile::NamedTempFile::new().unwrap());
    let data = TempDir::new().unwrap();
    let flags = ModelFlags {
        model: Some(MODEL.into()),
        config: Some(empty.path().into()),
        data_dir: Some(data.path().into()),
        llm_url: None,
    };
    Models::new(&flags, tools.clone()).unwrap().fetch(&|_| {}).await.unwrap();
    let entries = |folder: PathBuf| folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
    let mut folders = entries(tools.root().join("models"));
    let folder = folders.find(|path| path.to_string_lossy().contains(&MODEL.replace('/', "--")));
    let blobs = entries(folder.unwrap().join("store/blobs"));
    blobs.max_by_key(|blob| blob.metadata().unwrap().len()).unwrap()
}

fn model_server_python() -> PathBuf {
    Tools::locate().unwrap().installed(ToolSet::ModelServer).unwrap().join("bin/python")
}

/// The id and command of each live process that descends from `root`.
fn descendants(root: u32) -> Vec<(u32, String)> {
    let all = processes();
    let mut found = vec![(root, String::new())];
    let mut next = 0;
    while let Some(&(parent, _)) = found.get(next) {
        let children = all.iter().filter(|process| process.1 == parent);
        found.extend(children.map(|(id, _, command)| (*id, command.clone())));
        next += 1;
    }
    found.split_off(1)
}

/// Id, parent and command.
fn processes() -> Vec<(u32, u32, String)> {
    let listing = Command::new("ps").args(["-axww", "-o", "pid=,ppid=,stat=,args="]).output();
    let listing = String::from_utf8_lossy(&listing.unwrap().stdout).into_owned();
    let rows = listing.lines().map(|line| line.split_whitespace().collect::<Vec<_>>());
    let live = rows.filter(|row| !row[2].starts_with('Z'));
    live.map(|row| (row[0].parse().unwrap(), row[1].parse().unwrap(), row[3..].join(" "))).collect()
}

async fn all_end(family: &[(u32, String)]) {
    assert!(family.iter().any(|(_, command)| command.contains("ollama runner")), "{family:?}");
    let is_member = |id: u32| family.iter().any(|member| member.0 == id);
    eventually("every child ended", || !processes().iter().any(|it| is_member(it.0))).await;
}

#[tokio::test]
async fn the_served_model_tokenizes_solidity_as_its_own_tokenizer_does() {
    let sources = [
        "buyer = msg.sender;",
        "balances[to] += amount; total -= 1000000;",
        "require(state == State.Open && block.timestamp <= deadline, \"Closed\");",
        "    mapping(address => uint256) public bids; // 合约 é",
        include_str!("../../../../cases/escrow.sol"),
    ];
    let server = Running::start(&["--model", MODEL], &[]).await;
    let mut served = String::new();
    for source in sources {
        served +=
            &format!("{}\n", server.ask(&quick(source)).await.reply().usage.unwrap().prompt_tokens);
    }

    let hub = server::config::HubAccess::from_environment().unwrap().url;
    let client = server::tools::http_client().build().unwrap();
    let response = client.get(format!("{hub}/{MODEL}/resolve/main/tokenizer.json")).send().await;
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, response.unwrap().bytes().await.unwrap()).unwrap();
    let python = model_server_python();
    let own =
        Command::new(python).args(["-c", COUNT_TOKENS]).arg(file.path()).args(sources).output();
    let own = own.unwrap();
    assert_eq!(served.as_bytes(), own.stdout, "{served} {own:?}");
}

#[tokio::test]
async fn it_needs_no_hub_once_prepared_survives_a_crash_and_leaves_no_child() {
    prepared_weights().await;
    let hub = super::mock::Mock::answering([]).await;
    let mut server = Running::start(&["--model", MODEL], &[("HF_ENDPOINT", &hub.url)]).await;
    assert_eq!(server.status().await.notes, [""; 0]);
    assert_says(server.ask(&quick("Hi")).await.progress(), "Loading");

    // A cancelled reply frees the model, which stays loaded.
    let mut long = server.begin(&question("Count from 1 to 1000.")).await;
    read_until(&mut long, "\"text\"").await;
    drop(long);
    let heard = server.ask(&quick("Hi")).await;
    assert_eq!(heard.reply().text.trim(), "1");
    assert!(!heard.progress().contains("Loading"));

    let heard = server.ask(&quick(&"word ".repeat(8192))).await;
    assert_eq!(heard.failure().kind, FailureKind::PromptTooLong);

    let mut family = descendants(server.id);
    family.retain(|(_, command)| command.contains("bin/ollama"));
    send(family.iter().find(|it| it.1.ends_with("ollama serve")).unwrap().0, Signal::KILL);
    assert_eq!(server.ask(&quick("Hi")).await.reply().text.trim(), "1");
    all_end(&family).await;

    let family = descendants(server.id);
    assert_eq!(server.stop(Signal::TERM).await, Some(0));
    all_end(&family).await;
    assert!(hub.seen().is_empty());
}

#[tokio::test]
async fn a_gguf_file_runs_within_its_limits_and_ollama_ends_when_we_are_killed() {
    let (folder, tools) = (TempDir::new().unwrap(), super::hub::tools_without_models().await);
    let file = folder.path().join("my modèle.gguf");
    std::fs::copy(prepared_weights().await, &file).unwrap();
    // With a context of 64 tokens, the output cap is 32 and is reached quickly.
    let python = model_server_python();
    let shorten = ["-m", "gguf.scripts.gguf_set_metadata", "--force"];
    let shortened =
        Command::new(python).args(shorten).arg(&file).args(["llama.context_length", "64"]).output();
    assert!(shortened.unwrap().status.success());
    let variables = [("FSM_SCG_TOOLS_DIR", tools.path().to_str().unwrap())];
    let mut server = Running::start(&["--model", file.to_str().unwrap()], &variables).await;

    let endless = json!({"type": "array", "items": {"const": "a b"}, "minItems": 100});
    let endless = |text: &str| ChatRequest { schema: Some(endless.clone()), ..quick(text) };
    let reply = server.ask(&endless("Hi")).await.reply().clone();
    assert_eq!((&*reply.model, reply.cut_off), ("my modèle.gguf", true));
    assert_eq!(reply.usage.unwrap().reply_tokens, 32);
    let crowded = server.ask(&endless(&"word ".repeat(28))).await;
    assert_eq!(crowded.failure().kind, FailureKind::PromptTooLong);
    let unusable = ChatRequest { schema: Some(json!({"$ref": "#/nowhere"})), ..quick("Hi") };
    assert!(server.ask(&unusable).await.reply().text.starts_with('{'));

    let family = descendants(server.id);
    server.stop(Signal::KILL).await;
    all_end(&family).await;
}
