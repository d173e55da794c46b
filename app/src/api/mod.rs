//! Calls to the server. Dropping one of these futures cancels its request.

mod call;
mod server;

use futures::StreamExt;
use gloo_net::http::Method;
use shared::wire::{
    Analysis, AnalysisRequest, ChatEvent, ChatRequest, CreatedLink, Failure, LinkList, Overview,
    ProofRequest, ProofResult, Reply, TokenSettings, header,
};

use call::{Call, broken_off, not_ours, read, to_json};
pub use server::{Server, server};

pub async fn analyze(request: &AnalysisRequest) -> Result<Analysis, Failure> {
    read(&Call::post("api/analyze", to_json(request)).queued().await?)
}

/// An analysis with its artifacts, as JSON. It is large, so it is left for the worker to read.
pub async fn artifacts(source: &str) -> Result<String, Failure> {
    let request = AnalysisRequest { source: source.into(), artifacts: true };
    Call::post("api/compile", to_json(&request)).queued().await
}

pub async fn prove(request: &ProofRequest) -> Result<ProofResult, Failure> {
    read(&Call::post("api/prove", to_json(request)).queued().await?)
}

/// `on_event` sees everything that comes before the end of the reply.
pub async fn chat(
    request: &ChatRequest,
    mut on_event: impl FnMut(ChatEvent),
) -> Result<Reply, Failure> {
    let call = Call::post("api/chat", to_json(request)).asking_for_the_code();
    let body = call.send().await?.body().ok_or_else(broken_off)?;
    let mut chunks = wasm_streams::ReadableStream::from_raw(body).into_stream();
    let mut pending = Vec::new();
    while let Some(Ok(chunk)) = chunks.next().await {
        pending.extend(js_sys::Uint8Array::new(&chunk).to_vec());
        let whole = pending.iter().rposition(|byte| *byte == b'\n').map_or(0, |end| end + 1);
        for event in serde_json::Deserializer::from_slice(&pending[..whole]).into_iter() {
            match event.map_err(|_| not_ours())? {
                ChatEvent::Done(reply) => return Ok(reply),
                ChatEvent::Failed(failure) => return Err(failure),
                event => on_event(event),
            }
        }
        pending.drain(..whole);
    }
    Err(broken_off())
}

pub async fn create_link(bundle: String) -> Result<CreatedLink, Failure> {
    read(&Call::post("api/links", bundle).asking_for_the_code().text().await?)
}

/// The text of its bundle.
pub async fn link(id: &str) -> Result<String, Failure> {
    Call::new(Method::GET, link_path(id)).text().await
}

/// The teacher needs no token.
pub async fn delete_link(id: &str, token: &str) -> Result<(), Failure> {
    Call::new(Method::DELETE, link_path(id)).with(header::DELETE_TOKEN, token).remove().await
}

pub async fn overview() -> Result<Overview, Failure> {
    read(&Call::new(Method::GET, "api/teacher".into()).text().await?)
}

pub async fn cancel_job(id: u64) -> Result<(), Failure> {
    Call::new(Method::DELETE, format!("api/teacher/jobs/{id}")).remove().await
}

pub async fn links(before: Option<u64>) -> Result<LinkList, Failure> {
    let query = before.map(|before| format!("?before={before}")).unwrap_or_default();
    read(&Call::new(Method::GET, format!("api/teacher/links{query}")).text().await?)
}

pub async fn set_tokens(settings: TokenSettings) -> Result<(), Failure> {
    let call = Call::new(Method::PUT, "api/teacher/tokens".into());
    call.with_body(to_json(&settings)).send().await.map(drop)
}

fn link_path(id: &str) -> String {
    format!("api/links/{}", String::from(js_sys::encode_uri_component(id)))
}
