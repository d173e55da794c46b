//! Fetching a model, from a mock of Hugging Face.

use axum::body::Bytes;
use axum::response::Response;
use serde_json::json;
use server::tools::{ToolSet, Tools};
use sha2::{Digest, Sha256};
use tempfile::TempDir;

use super::assert_says;
use super::local::{prepared_weights, quick};
use super::mock::{Mock, Seen, answer, held, with_header};
use super::running::{Running, eventually, read_until};

/// A tools folder that shares the installed programs, but none of the prepared models.
pub async fn tools_without_models() -> TempDir {
    let folder = TempDir::new().unwrap();
    for set in [ToolSet::Analysis, ToolSet::ModelServer] {
        let prefix = Tools::locate().unwrap().ensure(set, &|_| {}).await.unwrap();
        std::os::unix::fs::symlink(&prefix, folder.path().join(prefix.file_name().unwrap()))
            .unwrap();
    }
    folder
}

async fn serving(hub: &Mock, tools: &TempDir, flags: &[&str]) -> Running {
    let tools = ("FSM_SCG_TOOLS_DIR", tools.path().to_str().unwrap());
    Running::start(flags, &[("HF_ENDPOINT", &hub.url), ("HF_TOKEN", "hf_secret"), tools]).await
}

fn listing(content: &[u8]) -> String {
    let lfs = json!({"oid": hex::encode(Sha256::digest(content))});
    json!([{"path": "m-q4_k_m-q8_0.gguf", "size": content.len(), "lfs": lfs}]).to_string()
}

fn range(seen: &Seen) -> &str {
    seen.headers.get("range").map_or("", |range| range.to_str().unwrap())
}

#[tokio::test]
async fn a_download_outlives_its_request_and_resumes_after_a_break() {
    const FIRST: usize = 1 << 20;
    let weights = Bytes::from(std::fs::read(prepared_weights().await).unwrap());
    let files = listing(&weights);
    let (start, tap) = held(weights.slice(..FIRST));
    let mut start = Some(start);
    let storage = Mock::with(move |seen| match range(seen) {
        "" => start.take().unwrap(),
        "bytes=0-0" => answer(206, "G"),
        _ => Response::builder().status(206).body(weights.slice(FIRST..).into()).unwrap(),
    })
    .await;
    let location = storage.url.clone();
    let hub = Mock::with(move |seen| match seen.path.ends_with("/tree/main") {
        true => answer(200, &files),
        false => with_header(answer(302, ""), "location", &location),
    })
    .await;
    let tools = tools_without_models().await;
    let server = serving(&hub, &tools, &["--model", "someone/coder-GGUF"]).await;

    let mut cancelled = server.begin(&quick("Hi")).await;
    read_until(&mut cancelled, "\"total\":").await;
    drop(cancelled);
    let folder = tools.path().join("models").read_dir().unwrap().next().unwrap().unwrap().path();
    let part = folder.join("download/m-q4_k_m-q8_0.gguf.part");
    eventually("the start was saved", || part.metadata().unwrap().len() == FIRST as u64).await;
    tap.unbounded_send(Err(std::io::ErrorKind::BrokenPipe.into())).unwrap();
    eventually("it went on with nobody waiting", || storage.seen().len() == 3).await;

    assert_eq!(server.ask(&quick("Hi")).await.reply().model, "someone/coder-GGUF");
    let seen = storage.seen();
    assert_eq!(seen.iter().map(range).collect::<Vec<_>>(), ["bytes=0-0", "", "bytes=1048576-"]);
    assert_eq!(hub.seen()[0].headers["authorization"], "Bearer hf_secret");
    assert!(seen.iter().all(|seen| !seen.headers.contains_key("authorization")));
    assert_says(server.stderr(), "Downloading someone/coder-GGUF (145");
}

#[tokio::test]
async fn a_refused_default_falls_back_and_a_damaged_download_is_never_used() {
    let hub = Mock::with(|seen| match &seen.path {
        path if path.ends_with("/tree/main") => answer(200, listing(b"weights")),
        path if path.contains("Qwen") => answer(403, "Gated"),
        _ => answer(200, "damaged"),
    })
    .await;
    let tools = tools_without_models().await;
    let server = serving(&hub, &tools, &[]).await;

    let status = server.status().await;
    assert_eq!(status.models[0].name, "HuggingFaceTB/SmolLM2-1.7B-Instruct");
    assert_says(&status.notes[0], "Hugging Face refused Qwen/");
    for _each_try_starts_afresh in 0..2 {
        let heard = server.ask(&quick("Hi")).await;
        assert_says(heard.progress(), &status.notes[0]);
        assert_says(heard.failure(), "does not match its checksum");
    }
    assert_eq!(
        hub.seen()
            .iter()
            .filter(|seen| range(seen).is_empty() && seen.path.ends_with(".gguf"))
            .count(),
        2
    );
}

#[tokio::test]
async fn a_named_model_never_falls_back() {
    let (hub, tools) = (Mock::with(|_| answer(404, "")).await, tools_without_models().await);
    let server = serving(&hub, &tools, &["--model", "someone/typo"]).await;
    let heard = server.ask(&quick("Hi")).await;
    assert_says(heard.failure(), "Cannot run someone/typo: Hugging Face answered 404");
    assert_eq!(hub.seen().len(), 1);
}
