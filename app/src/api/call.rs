//! One request: it says who is asking, waits when the server is busy, and hangs up when dropped.

use std::{pin::pin, time::Duration};

use futures::future::{Either, select};
use gloo_net::http::{Method, RequestBuilder, Response};
use leptos::prelude::*;
use serde::{Serialize, de::DeserializeOwned};
use shared::wire::{Failure, FailureKind, Lane, Place};
use web_sys::AbortController;

use super::server;
use crate::task::sleep;

/// After this many answers of 429 in a row, the person is told instead.
const MAX_RETRIES: usize = 100;
/// In seconds. The first also stands in for a `Retry-After` that is missing.
const RETRY_WAITS: (u32, u32) = (1, 300);
const QUEUE_INTERVAL: Duration = Duration::from_secs(1);

pub(super) struct Call {
    method: Method,
    path: String,
    body: Option<String>,
    header: Option<(&'static str, String)>,
    asks_for_code: bool,
    connection: Option<AbortController>,
}

impl Call {
    pub fn new(method: Method, path: String) -> Self {
        let connection = AbortController::new().ok();
        Self { method, path, body: None, header: None, asks_for_code: false, connection }
    }

    pub fn post(path: &str, body: String) -> Self {
        Self::new(Method::POST, path.into()).with_body(body)
    }

    pub fn with_body(mut self, json: String) -> Self {
        self.body = Some(json);
        self
    }

    /// It takes the place of the browser's own header of that name.
    pub fn with(mut self, name: &'static str, value: &str) -> Self {
        self.header = Some((name, value.into()));
        self
    }

    /// For what a person has asked for. Work in the background must not raise a dialog.
    pub fn asking_for_the_code(mut self) -> Self {
        self.asks_for_code = true;
        self
    }

    pub async fn send(&self) -> Result<Response, Failure> {
        success(self.answer().await?).await
    }

    pub async fn text(self) -> Result<String, Failure> {
        self.send().await?.text().await.map_err(|_| broken_off())
    }

    /// What is gone already needs no removing.
    pub async fn remove(self) -> Result<(), Failure> {
        let response = self.answer().await?;
        let is_gone = response.status() == 404;
        match success(response).await {
            Err(failure) if !is_gone || failure.kind == FailureKind::Network => Err(failure),
            _ => Ok(()),
        }
    }

    /// As `text`, and meanwhile shows the place in the queue.
    pub async fn queued(self) -> Result<String, Failure> {
        let (Either::Left((answer, _)) | Either::Right((answer, _))) =
            select(pin!(self.text()), pin!(show_place())).await;
        answer
    }

    async fn answer(&self) -> Result<Response, Failure> {
        for _ in 0..MAX_RETRIES {
            let response = self.attempt().await?;
            match response.status() {
                429 => wait_to_retry(&response).await,
                401 => {
                    server().refresh();
                    if !(self.asks_for_code && server().ask_for_code().await) {
                        return Ok(response);
                    }
                }
                _ => return Ok(response),
            }
        }
        self.attempt().await
    }

    async fn attempt(&self) -> Result<Response, Failure> {
        let signal = self.connection.as_ref().map(AbortController::signal);
        let mut request = RequestBuilder::new(&self.path).method(self.method.clone());
        for (name, value) in server().headers().into_iter().chain(self.header.clone()) {
            // The browser throws on anything else, and a pasted code may hold anything.
            let value: String = value.chars().filter(char::is_ascii_graphic).collect();
            if !value.is_empty() {
                request = request.header(name, &value);
            }
        }
        let request = request.abort_signal(signal.as_ref());
        let request = match &self.body {
            Some(json) => request.header("content-type", "application/json").body(json.as_str()),
            None => request.build(),
        };
        let sent = async { request?.send().await }.await;
        sent.map_err(|_| network("Check that `fsm-scg serve` is still running."))
    }
}

/// Hanging up is what makes the server cancel the work.
impl Drop for Call {
    fn drop(&mut self) {
        self.connection.iter().for_each(AbortController::abort);
    }
}

/// A line in `Server::waits`, for as long as this lives.
struct Wait(Option<String>);

impl Wait {
    fn show(words: Option<String>) -> Self {
        server().waits.write().extend(words.clone());
        Self(words)
    }
}

impl Drop for Wait {
    fn drop(&mut self) {
        let server = server();
        let mut waits = server.waits.write();
        if let Some(at) = waits.iter().position(|words| Some(words) == self.0.as_ref()) {
            waits.remove(at);
        }
    }
}

async fn wait_to_retry(response: &Response) {
    let (least, most) = RETRY_WAITS;
    let asked = response.headers().get("retry-after").and_then(|it| it.parse().ok());
    // A class that was turned away together should not come back together.
    let second = Duration::from_millis(1000 + (js_sys::Math::random() * 250.0) as u64);
    for left in (1..=asked.unwrap_or(least).clamp(least, most)).rev() {
        let _shown = Wait::show(Some(format!("The server is busy. Trying again in {left} s")));
        sleep(second).await;
    }
}

/// It goes on until it is dropped.
async fn show_place() -> Result<String, Failure> {
    let mut _shown = Wait(None);
    loop {
        sleep(QUEUE_INTERVAL).await;
        let call = Call::new(Method::GET, "api/queue".into());
        let places = async { call.attempt().await.ok()?.json::<Vec<Place>>().await.ok() }.await;
        let mut places = places.into_iter().flatten();
        // A chat is told its own place.
        let place = places.find(|place| place.position > 0 && place.lane != Lane::Model);
        _shown = Wait::show(place.map(|place| place.to_string()));
    }
}

async fn success(response: Response) -> Result<Response, Failure> {
    if response.ok() {
        return Ok(response);
    }
    let ours = read(&response.text().await.unwrap_or_default());
    Err(ours.unwrap_or_else(|not_ours| match response.status() {
        413 => Failure::new(FailureKind::Refused, "A proxy refused the request as too large."),
        502..=504 => network("The proxy got no answer from `fsm-scg serve`."),
        _ => not_ours,
    }))
}

pub(super) fn to_json(body: &impl Serialize) -> String {
    serde_json::to_string(body).expect("every key is a string")
}

pub(super) fn read<T: DeserializeOwned>(json: &str) -> Result<T, Failure> {
    serde_json::from_str(json).map_err(|_| not_ours())
}

fn network(message: &str) -> Failure {
    Failure::new(FailureKind::Network, message)
}

pub(super) fn broken_off() -> Failure {
    network("The connection broke before the reply was finished.")
}

pub(super) fn not_ours() -> Failure {
    network("There is no FSM-SCG server at this address.")
}
