//! What the page asks about the server, and about its own place.

use std::net::SocketAddr;
use std::time::Instant;

use axum::extract::{ConnectInfo, State};
use axum::http::HeaderMap;
use axum::{Extension, Json};
use serde_json::Value;
use shared::wire::{Access, Place, Status};

use super::Shared;
use crate::http::error::ApiError;
use crate::http::{access, guard, site};
use crate::queue::Student;

pub async fn status(
    State(app): Shared,
    ConnectInfo(peer): ConnectInfo<SocketAddr>,
    headers: HeaderMap,
) -> Result<Json<Status>, ApiError> {
    let student = access::identify(&headers, peer.ip())?;
    let access = app.door.access(&headers, &student, Instant::now())?;
    let offer = match access {
        Access::Visitor => Status {
            version: env!("CARGO_PKG_VERSION").into(),
            notes: vec![app.door.refusal(Access::Student, &headers).failure.message],
            ..Status::default()
        },
        _ => app.models.status().await,
    };
    let local_only = app.site.outside_urls().is_empty();
    let is_asked_here =
        guard::asked_url(&headers).is_some_and(|url| site::names_this_machine(&url));
    let has_better = app.site.public_url.is_some() || is_asked_here && !local_only;
    Ok(Json(Status {
        access,
        share_url: has_better.then(|| app.site.best_url()),
        local_only,
        ..offer
    }))
}

pub async fn places(
    State(app): Shared,
    Extension(student): Extension<Student>,
) -> Json<Vec<Place>> {
    Json(app.queues.all().iter().flat_map(|queue| queue.places_of(&student.client)).collect())
}

pub async fn machine_schema() -> Json<Value> {
    Json(shared::fsm::schema())
}
