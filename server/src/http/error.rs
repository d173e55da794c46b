//! Every error leaves as a `Failure` in JSON.

use axum::Json;
use axum::extract::rejection::JsonRejection;
use axum::http::StatusCode;
use axum::http::header::RETRY_AFTER;
use axum::response::{AppendHeaders, IntoResponse, Response};
use shared::wire::{Failure, FailureKind};

use super::MAX_BODY_BYTES;
use crate::queue::Busy;
use crate::store::StoreError;

#[derive(Debug)]
pub struct ApiError {
    pub status: StatusCode,
    pub failure: Failure,
    retry_seconds: Option<u64>,
}

impl ApiError {
    pub fn refused(status: StatusCode, message: impl Into<String>) -> Self {
        Self { status, failure: Failure::new(FailureKind::Refused, message), retry_seconds: None }
    }

    pub fn locked(message: &str) -> Self {
        Failure::new(FailureKind::Locked, message).into()
    }

    pub fn too_large(limit: usize) -> Self {
        let message = format!("The request is larger than {} MiB.", limit >> 20);
        Self::refused(StatusCode::PAYLOAD_TOO_LARGE, message)
    }
}

impl From<Failure> for ApiError {
    fn from(failure: Failure) -> Self {
        let status = match failure.kind {
            FailureKind::Refused | FailureKind::PromptTooLong => StatusCode::BAD_REQUEST,
            FailureKind::Model | FailureKind::Network => StatusCode::BAD_GATEWAY,
            FailureKind::Tool | FailureKind::Stopped => StatusCode::SERVICE_UNAVAILABLE,
            FailureKind::Locked => StatusCode::UNAUTHORIZED,
            FailureKind::Busy => StatusCode::TOO_MANY_REQUESTS,
        };
        Self { status, failure, retry_seconds: None }
    }
}

impl From<Busy> for ApiError {
    fn from(Busy { cause, retry_after }: Busy) -> Self {
        let seconds = (retry_after.as_secs_f64().ceil() as u64).max(1);
        let failure = Failure::new(FailureKind::Busy, format!("{cause} Try again in {seconds} s."));
        Self { retry_seconds: Some(seconds), ..failure.into() }
    }
}

impl From<StoreError> for ApiError {
    fn from(error: StoreError) -> Self {
        let status = match error {
            StoreError::Full(_) => StatusCode::INSUFFICIENT_STORAGE,
            StoreError::Broken(_) => StatusCode::INTERNAL_SERVER_ERROR,
        };
        Self::refused(status, error.to_string())
    }
}

impl From<JsonRejection> for ApiError {
    fn from(rejection: JsonRejection) -> Self {
        match rejection.status() {
            StatusCode::PAYLOAD_TOO_LARGE => Self::too_large(MAX_BODY_BYTES),
            status => Self::refused(status, format!("{}.", rejection.body_text())),
        }
    }
}

impl IntoResponse for ApiError {
    fn into_response(self) -> Response {
        let retry = AppendHeaders(self.retry_seconds.map(|seconds| (RETRY_AFTER, seconds)));
        (self.status, retry, Json(self.failure)).into_response()
    }
}
