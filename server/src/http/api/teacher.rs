//! What only the teacher's key opens.

use axum::Json;
use axum::extract::rejection::QueryRejection;
use axum::extract::{Path, Query, State};
use axum::http::StatusCode;
use serde::Deserialize;
use shared::wire::{LinkList, Overview, TokenSettings, Tokens};

use super::{Id, JsonBody, Shared};
use crate::http::error::ApiError;

#[derive(Deserialize)]
pub struct Page {
    before: Option<u64>,
}

pub async fn overview(State(app): Shared) -> Result<Json<Overview>, ApiError> {
    let access_code = app.door.code.as_ref().map(|code| code.text.clone());
    Ok(Json(Overview {
        join_url: access_code.as_ref().map(|code| app.site.join_url(code)),
        access_code,
        tokens: app.store.tokens().await?,
        store: app.store.usage().await?,
        jobs: app.queues.all().iter().flat_map(|queue| queue.jobs()).collect(),
    }))
}

pub async fn cancel(State(app): Shared, id: Id<u64>) -> Result<StatusCode, ApiError> {
    if id.is_ok_and(|Path(id)| app.queues.all().iter().any(|queue| queue.cancel(id))) {
        return Ok(StatusCode::NO_CONTENT);
    }
    Err(ApiError::refused(StatusCode::NOT_FOUND, "There is no such job; it may have ended."))
}

pub async fn links(
    State(app): Shared,
    page: Result<Query<Page>, QueryRejection>,
) -> Result<Json<LinkList>, ApiError> {
    let page = page.map_err(|it| ApiError::refused(it.status(), format!("{}.", it.body_text())))?;
    Ok(Json(app.store.list_links(page.before).await?))
}

pub async fn set_tokens(
    State(app): Shared,
    body: JsonBody<TokenSettings>,
) -> Result<Json<Tokens>, ApiError> {
    Ok(Json(app.store.set_tokens(body?.0).await?))
}
