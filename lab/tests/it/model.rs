//! An OpenAI-compatible server on loopback that answers as a test tells it to.

use std::sync::{Arc, Mutex};

use axum::http::StatusCode;
use axum::{Json, Router};
use serde_json::{Value, json};
use tokio::sync::Notify;

pub enum Answer {
    Says(String),
    CutOff(String),
    Refuses(u16, &'static str),
    Hangs,
}

pub struct Model {
    pub url: String,
    /// The body of each request, but for those that were left hanging.
    requests: Arc<Mutex<Vec<Value>>>,
    pub hung: Arc<Notify>,
}

impl Model {
    pub async fn start(answer: impl FnMut(&Value) -> Answer + Send + 'static) -> Self {
        let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
        let url = format!("http://{}", listener.local_addr().unwrap());
        let model = Self { url, requests: Arc::default(), hung: Arc::default() };
        let (requests, hung) = (model.requests.clone(), model.hung.clone());
        let answer = Arc::new(Mutex::new(answer));
        let handler = move |Json(request): Json<Value>| async move {
            let answer = answer.lock().unwrap()(&request);
            let response = match answer {
                Answer::Says(text) => reply(&text, "stop"),
                Answer::CutOff(text) => reply(&text, "length"),
                Answer::Refuses(status, message) => {
                    let body = json!({ "error": { "message": message } });
                    (StatusCode::from_u16(status).unwrap(), body.to_string())
                }
                Answer::Hangs => {
                    hung.notify_one();
                    std::future::pending().await
                }
            };
            requests.lock().unwrap().push(request);
            response
        };
        tokio::spawn(axum::serve(listener, Router::new().fallback(handler)).into_future());
        model
    }

    pub fn requests(&self) -> Vec<Value> {
        self.requests.lock().unwrap().clone()
    }

    /// A command that evaluates this model on `tasks.jsonl`.
    pub fn eval(&self, flags: &str) -> String {
        format!("eval tasks.jsonl --out out --cache cache --llm-url {} --model m {flags}", self.url)
    }
}

fn reply(text: &str, reason: &str) -> (StatusCode, String) {
    let choices = json!([{ "delta": { "content": text }, "finish_reason": reason }]);
    let usage = json!({ "prompt_tokens": 5000, "completion_tokens": 100 });
    let event = json!({ "choices": choices, "usage": usage });
    (StatusCode::OK, format!("data: {event}\n\ndata: [DONE]\n\n"))
}

pub fn mentions(request: &Value, words: &str) -> bool {
    request["messages"].to_string().contains(words)
}
