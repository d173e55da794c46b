//! The HTTP routes. Handlers only pass requests on: the browser steers.

mod error;
mod guard;
mod page;

use std::convert::Infallible;
use std::sync::Arc;

use axum::body::Body;
use axum::extract::rejection::JsonRejection;
use axum::extract::{DefaultBodyLimit, State};
use axum::http::header::{CACHE_CONTROL, CONTENT_TYPE};
use axum::http::{HeaderValue, StatusCode};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Json, Router, middleware};
use futures::StreamExt;
use serde_json::{Value, json};
use shared::wire::{Analysis, AnalysisRequest, ChatRequest, ProofRequest, ProofResult, Status};
use tower_http::CompressionLevel;
use tower_http::compression::CompressionLayer;

use self::error::ApiError;
pub use self::guard::Site;
pub use self::page::{missing_page_note, page_file};
use crate::analysis::{Analyzer, Project};
use crate::model::Models;

/// Of any request: more than a model's context or the largest source holds.
pub const MAX_BODY_BYTES: usize = 2 << 20;

const CONTENT_SECURITY_POLICY: &str = "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'; \
    style-src 'self'; img-src 'self' data: blob:; object-src 'none'; base-uri 'self'; \
    form-action 'self'; frame-ancestors 'none'";

const SAFETY_HEADERS: [(&str, &str); 5] = [
    ("content-security-policy", CONTENT_SECURITY_POLICY),
    ("cross-origin-resource-policy", "same-origin"),
    ("referrer-policy", "same-origin"),
    ("x-content-type-options", "nosniff"),
    ("x-frame-options", "DENY"),
];

type JsonBody<T> = Result<Json<T>, JsonRejection>;

pub fn router(site: Site, models: Models, analyzer: Analyzer) -> Router {
    // A debug build's page is many times larger, and is only ever served to its developer.
    let level =
        if cfg!(debug_assertions) { CompressionLevel::Fastest } else { CompressionLevel::Default };
    let files = get(page::file).layer(CompressionLayer::new().quality(level));
    Router::new()
        .route("/api/status", get(status))
        .route("/api/chat", post(chat))
        .with_state(models)
        .route("/api/analyze", post(analyze))
        .route("/api/compile", post(compile))
        .route("/api/prove", post(prove))
        .with_state(analyzer)
        .route("/smartfsm.schema.json", get(schema))
        .route("/", files.clone())
        .route("/{*file}", files)
        .method_not_allowed_fallback(wrong_method)
        .layer(DefaultBodyLimit::max(MAX_BODY_BYTES))
        .layer(middleware::from_fn_with_state(Arc::new(site), guard::refuse_other_sites))
        .layer(middleware::map_response(add_safety_headers))
}

async fn status(State(models): State<Models>) -> Json<Status> {
    Json(models.status().await)
}

/// A closed connection drops the stream, and that cancels the request to the model server.
async fn chat(
    State(models): State<Models>,
    body: JsonBody<ChatRequest>,
) -> Result<Response, ApiError> {
    let lines =
        models.chat(body?.0).map(|event| Ok::<_, Infallible>(format!("{}\n", json!(event))));
    // Without the second header, nginx holds the reply back until it is whole.
    let headers = [(CONTENT_TYPE.as_str(), "application/x-ndjson"), ("x-accel-buffering", "no")];
    Ok((headers, Body::from_stream(lines)).into_response())
}

async fn analyze(
    State(analyzer): State<Analyzer>,
    body: JsonBody<AnalysisRequest>,
) -> Result<Json<Analysis>, ApiError> {
    Ok(Json(analyzer.analyze(body?.0).await?))
}

async fn compile(
    State(analyzer): State<Analyzer>,
    body: JsonBody<AnalysisRequest>,
) -> Result<Json<Analysis>, ApiError> {
    Ok(Json(analyzer.compile(&Project::of_source(&body?.0.source)).await?))
}

async fn prove(
    State(analyzer): State<Analyzer>,
    body: JsonBody<ProofRequest>,
) -> Result<Json<ProofResult>, ApiError> {
    Ok(Json(analyzer.prove_source(body?.0).await?))
}

async fn schema() -> Json<Value> {
    Json(shared::fsm::schema())
}

async fn wrong_method() -> ApiError {
    ApiError::refused(StatusCode::METHOD_NOT_ALLOWED, "This address does not take that method.")
}

async fn add_safety_headers(mut response: Response) -> Response {
    let headers = response.headers_mut();
    for (name, value) in SAFETY_HEADERS {
        headers.insert(name, HeaderValue::from_static(value));
    }
    headers.entry(CACHE_CONTROL).or_insert(HeaderValue::from_static("no-store"));
    response
}
