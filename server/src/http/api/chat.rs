//! A question to a model, in its turn and within the cap on tokens.

use std::convert::Infallible;
use std::pin::pin;

use axum::Extension;
use axum::body::Body;
use axum::extract::State;
use axum::http::StatusCode;
use axum::http::header::CONTENT_TYPE;
use axum::response::{IntoResponse, Response};
use futures::{StreamExt, stream};
use serde_json::json;
use shared::wire::{ChatEvent, ChatRequest, Failure, FailureKind, Place, Progress, Reply, Tokens};
use tokio::sync::mpsc::{self, UnboundedSender};

use super::{JsonBody, Shared};
use crate::http::App;
use crate::http::error::ApiError;
use crate::queue::Student;
use crate::store::Store;

pub const LINES: &str = "application/x-ndjson";
/// For a reply that broke off, or whose server does not count.
const BYTES_A_TOKEN: u64 = 4;

pub async fn chat(
    State(app): Shared,
    Extension(student): Extension<Student>,
    body: JsonBody<ChatRequest>,
) -> Result<Response, ApiError> {
    let request = body?.0;
    let is_local = app.models.runs_here(request.model.as_deref());
    let queue = if is_local { &app.queues.local_model } else { &app.queues.remote_models };
    let ticket = queue.join(&student)?;
    check_cap(&app.store).await?;
    let (sender, mut events) = mpsc::unbounded_channel();
    // A task of its own, so that a client which stops reading does not hold on to its turn.
    tokio::spawn(async move {
        let tell = |place: Place| {
            let progress = Progress { message: place.to_string(), bytes: None };
            let _ = sender.send(ChatEvent::Progress(progress));
        };
        let mut unpaid = 0;
        let outcome = tokio::select! {
            outcome = ticket.run(tell, ask(&app, request, &sender, &mut unpaid)) => Some(outcome),
            () = sender.closed() => None,
        };
        pay(&app.store, &mut unpaid).await;
        if let Some(outcome) = outcome {
            let _ = sender.send(outcome.map_or_else(ChatEvent::Failed, ChatEvent::Done));
        }
    });
    let lines = stream::poll_fn(move |context| events.poll_recv(context))
        .map(|event| Ok::<_, Infallible>(format!("{}\n", json!(event))));
    // Without the second header, nginx holds the reply back until it is whole.
    let headers = [(CONTENT_TYPE.as_str(), LINES), ("x-accel-buffering", "no")];
    Ok((headers, Body::from_stream(lines)).into_response())
}

/// `unpaid` always holds what it has cost so far, since it may be dropped at any moment.
async fn ask(
    app: &App,
    request: ChatRequest,
    sender: &UnboundedSender<ChatEvent>,
    unpaid: &mut u64,
) -> Result<Reply, Failure> {
    check_cap(&app.store).await.map_err(|error| error.failure)?;
    let prompt_bytes: usize = request.messages.iter().map(|message| message.content.len()).sum();
    let estimate = |reply_bytes| ((prompt_bytes + reply_bytes) as u64).div_ceil(BYTES_A_TOKEN);
    let mut reply_bytes = 0;
    *unpaid = estimate(0);
    let mut events = pin!(app.models.chat(request));
    while let Some(event) = events.next().await {
        match event {
            ChatEvent::Done(reply) => {
                *unpaid = reply.usage.map_or_else(
                    || estimate(reply.text.len() + reply.reasoning.len()),
                    |usage| usage.prompt_tokens.saturating_add(usage.reply_tokens),
                );
                // Within the turn, so that the next in the queue meets the new count.
                pay(&app.store, unpaid).await;
                return Ok(reply);
            }
            ChatEvent::Failed(failure) => {
                if reply_bytes == 0 {
                    *unpaid = 0;
                }
                return Err(failure);
            }
            ChatEvent::Text(ref text) | ChatEvent::Reasoning(ref text) => {
                reply_bytes += text.len();
                *unpaid = estimate(reply_bytes);
            }
            ChatEvent::Progress(_) => {}
        }
        let _ = sender.send(event);
    }
    Err(Failure::new(FailureKind::Model, "The reply never ended."))
}

async fn check_cap(store: &Store) -> Result<(), ApiError> {
    match store.tokens().await? {
        Tokens { spent, cap: Some(cap) } if spent >= cap => Err(ApiError::refused(
            StatusCode::FORBIDDEN,
            format!("This server's cap of {cap} tokens is spent. The teacher's page can raise it."),
        )),
        _ => Ok(()),
    }
}

/// A reply is not withheld because it could not be counted.
async fn pay(store: &Store, unpaid: &mut u64) {
    let count = std::mem::take(unpaid);
    if count > 0
        && let Err(error) = store.spend_tokens(count).await
    {
        eprintln!("{count} tokens were not counted. {error}");
    }
}
