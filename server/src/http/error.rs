//! Every error leaves as a `Failure` in JSON.

use axum::Json;
use axum::extract::rejection::JsonRejection;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use shared::wire::{Failure, FailureKind};

use super::MAX_BODY_BYTES;

pub struct ApiError(StatusCode, Failure);

impl ApiError {
    pub fn refused(status: StatusCode, message: impl Into<String>) -> Self {
        Self(status, Failure::new(FailureKind::Refused, message))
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
        Self(status, failure)
    }
}

impl From<JsonRejection> for ApiError {
    fn from(rejection: JsonRejection) -> Self {
        let message = match rejection.status() {
            StatusCode::PAYLOAD_TOO_LARGE => {
                format!("The request is larger than {} MiB.", MAX_BODY_BYTES >> 20)
            }
            _ => format!("{}.", rejection.body_text()),
        };
        Self::refused(rejection.status(), message)
    }
}

impl IntoResponse for ApiError {
    fn into_response(self) -> Response {
        (self.0, Json(self.1)).into_response()
    }
}
