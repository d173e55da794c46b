//! Calls to the server. Dropping one of these futures cancels its request.

use futures::StreamExt;
use gloo_net::http::{Request, RequestBuilder, Response};
use serde::{Serialize, de::DeserializeOwned};
use shared::wire::{
    Analysis, AnalysisRequest, ChatEvent, ChatRequest, Failure, FailureKind, ProofRequest,
    ProofResult, Reply, Status,
};
use web_sys::AbortController;

pub async fn status() -> Result<Status, Failure> {
    json(checked(Request::get("api/status").send().await).await?).await
}

pub async fn analyze(request: &AnalysisRequest) -> Result<Analysis, Failure> {
    let connection = Connection::new();
    json(connection.send(Request::post("api/analyze"), request).await?).await
}

/// An analysis with its artifacts, as JSON. It is large, so it is left for the worker to read.
pub async fn artifacts(source: &str) -> Result<String, Failure> {
    let request = AnalysisRequest { source: source.into(), artifacts: true };
    let connection = Connection::new();
    let response = connection.send(Request::post("api/analyze"), &request).await?;
    response.text().await.map_err(|_| broken_off())
}

pub async fn prove(request: &ProofRequest) -> Result<ProofResult, Failure> {
    let connection = Connection::new();
    json(connection.send(Request::post("api/prove"), request).await?).await
}

/// `on_event` sees everything that comes before the end of the reply.
pub async fn chat(
    request: &ChatRequest,
    mut on_event: impl FnMut(ChatEvent),
) -> Result<Reply, Failure> {
    let connection = Connection::new();
    let response = connection.send(Request::post("api/chat"), request).await?;
    let body = response.body().ok_or_else(broken_off)?;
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

/// Hangs up when dropped, which is what makes the server cancel the model.
struct Connection(Option<AbortController>);

impl Connection {
    fn new() -> Self {
        Self(AbortController::new().ok())
    }

    async fn send(&self, to: RequestBuilder, body: &impl Serialize) -> Result<Response, Failure> {
        let signal = self.0.as_ref().map(AbortController::signal);
        checked(async { to.abort_signal(signal.as_ref()).json(body)?.send().await }.await).await
    }
}

impl Drop for Connection {
    fn drop(&mut self) {
        self.0.iter().for_each(AbortController::abort);
    }
}

async fn checked(sent: Result<Response, gloo_net::Error>) -> Result<Response, Failure> {
    let response = sent.map_err(|_| network("Check that `fsm-scg serve` is still running."))?;
    if response.ok() { Ok(response) } else { Err(json(response).await?) }
}

async fn json<T: DeserializeOwned>(response: Response) -> Result<T, Failure> {
    response.json().await.map_err(|_| not_ours())
}

fn network(message: &str) -> Failure {
    Failure::new(FailureKind::Network, message)
}

fn broken_off() -> Failure {
    network("The connection broke before the reply was finished.")
}

fn not_ours() -> Failure {
    network("This address did not answer as `fsm-scg serve` does.")
}
