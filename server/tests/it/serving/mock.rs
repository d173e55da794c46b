//! A server that gives prepared answers and records what it was asked.

use std::sync::{Arc, Mutex};

use axum::Router;
use axum::body::{Body, Bytes};
use axum::http::{HeaderMap, Uri};
use axum::response::Response;
use futures::channel::mpsc::{self, UnboundedSender};
use futures::{StreamExt, stream};
use serde_json::{Value, json};
use server::config::{Config, Endpoint};
use server::model::Models;
use server::tools::Tools;
use shared::wire::ChatRequest;

use super::Heard;

/// Sends the rest of a body that is held open. An error breaks the connection.
pub type Tap = UnboundedSender<std::io::Result<Bytes>>;

#[derive(Clone)]
pub struct Seen {
    pub path: String,
    pub headers: HeaderMap,
    pub body: Value,
}

pub struct Mock {
    pub url: String,
    seen: Arc<Mutex<Vec<Seen>>>,
}

impl Mock {
    pub async fn with(answer: impl FnMut(&Seen) -> Response + Send + 'static) -> Self {
        let seen = Arc::new(Mutex::new(Vec::new()));
        let (record, answer) = (seen.clone(), Arc::new(Mutex::new(answer)));
        let handler = move |uri: Uri, headers: HeaderMap, body: Bytes| async move {
            let body = serde_json::from_slice(&body).unwrap_or_default();
            let request = Seen { path: uri.path().into(), headers, body };
            record.lock().unwrap().push(request.clone());
            answer.lock().unwrap()(&request)
        };
        let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
        let url = format!("http://{}", listener.local_addr().unwrap());
        tokio::spawn(axum::serve(listener, Router::new().fallback(handler)).into_future());
        Self { url, seen }
    }

    pub async fn answering(answers: impl IntoIterator<Item = Response>) -> Self {
        let mut answers = answers.into_iter().collect::<Vec<_>>().into_iter();
        Self::with(move |_| answers.next().unwrap_or_else(|| answer(410, "no answer left"))).await
    }

    pub fn seen(&self) -> Vec<Seen> {
        self.seen.lock().unwrap().clone()
    }

    pub fn last_body(&self) -> Value {
        self.seen().pop().unwrap().body
    }

    pub fn endpoint(&self, name: &str) -> Endpoint {
        Endpoint { models: vec!["m".into()], ..Endpoint::new(name, &self.url).unwrap() }
    }

    pub async fn ask(&self, request: ChatRequest) -> Heard {
        ask(&models([self.endpoint("mock")]), request).await
    }
}

pub fn models(endpoints: impl Into<Vec<Endpoint>>) -> Models {
    let config = Config { endpoints: endpoints.into(), ..Config::default() };
    Models::from_config(config, Tools::locate().unwrap()).unwrap()
}

pub async fn ask(models: &Models, request: ChatRequest) -> Heard {
    Heard(models.chat(request).collect().await)
}

pub fn answer(status: u16, body: impl ToString) -> Response {
    Response::builder().status(status).body(body.to_string().into()).unwrap()
}

pub fn with_header(mut response: Response, name: &'static str, value: &str) -> Response {
    response.headers_mut().insert(name, value.parse().unwrap());
    response
}

/// An answer that starts with `body` and stays open.
pub fn held(body: impl Into<Bytes>) -> (Response, Tap) {
    let (tap, rest) = mpsc::unbounded();
    (Response::new(Body::from_stream(stream::iter([Ok(body.into())]).chain(rest))), tap)
}

pub fn event(data: Value) -> String {
    format!("data: {data}\n\n")
}

pub fn delta(field: &str, text: &str) -> String {
    event(json!({"choices": [{"delta": {field: text}, "finish_reason": null}]}))
}

pub fn finish(reason: &str) -> String {
    event(json!({"choices": [{"delta": {}, "finish_reason": reason}]}))
}

pub fn says(text: &str) -> Response {
    answer(200, delta("content", text) + &finish("stop") + "data: [DONE]\n\n")
}
