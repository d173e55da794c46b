//! Short links. A file is checked for its form; its verdicts are for the reader's page to judge.

use std::time::Instant;

use axum::body::{Bytes, HttpBody, to_bytes};
use axum::extract::{Path, Request, State};
use axum::http::header::CONTENT_TYPE;
use axum::http::{HeaderMap, StatusCode};
use axum::response::{IntoResponse, Response};
use axum::{Extension, Json};
use shared::link::{Bundle, MAX_BUNDLE_BYTES};
use shared::wire::{CreatedLink, header};
use tokio::sync::OwnedSemaphorePermit;

use super::{Id, Shared};
use crate::http::error::ApiError;
use crate::http::preview;
use crate::http::routes::refuse_unread;
use crate::queue::Student;
use crate::store::{Deleter, Deletion, NewLink};

pub async fn create(
    State(app): Shared,
    Extension(student): Extension<Student>,
    request: Request,
) -> Result<(StatusCode, Json<CreatedLink>), ApiError> {
    let too_large = || ApiError::too_large(MAX_BUNDLE_BYTES);
    // Counted before it is read, so that the rate bounds memory too.
    let announced = request.body().size_hint().upper().map_or(MAX_BUNDLE_BYTES, |it| it as usize);
    if announced > MAX_BUNDLE_BYTES {
        return Err(refuse_unread(request, too_large()).await);
    }
    if let Err(busy) = app.door.count_upload(&student, announced, Instant::now()) {
        return Err(refuse_unread(request, busy.into()).await);
    }
    let body = to_bytes(request.into_body(), MAX_BUNDLE_BYTES).await.map_err(|_| too_large())?;
    let turn = app.link_reader.clone().lock_owned().await;
    let read = tokio::task::spawn_blocking(move || {
        let _turn = turn;
        let text = str::from_utf8(&body).map_err(|_| unreadable("it is not UTF-8 text"))?;
        let bundle = Bundle::read(text).map_err(unreadable)?;
        // JSON is served without a byte order mark.
        let document = text.trim_start_matches('\u{feff}').into();
        Ok::<_, ApiError>(NewLink { preview: preview::of(&bundle), author: student.name, document })
    });
    let link = read.await.map_err(unreadable)??;
    Ok((StatusCode::CREATED, Json(app.store.add_link(link).await?)))
}

pub async fn read(State(app): Shared, id: Id<String>) -> Result<Response, ApiError> {
    let Path(id) = id.map_err(|_| missing())?;
    let document = app.store.document(id).await?.ok_or_else(missing)?;
    let _room = app.queues.downloads.take((document.len() >> 20) as u32)?;
    let body = Bytes::from_owner(Download { document, _room });
    Ok(([(CONTENT_TYPE, "application/json")], body).into_response())
}

/// It holds its room until the last byte has been sent.
struct Download {
    document: Vec<u8>,
    _room: OwnedSemaphorePermit,
}

impl AsRef<[u8]> for Download {
    fn as_ref(&self) -> &[u8] {
        &self.document
    }
}

/// It needs no access code: an author may take a link back after the class has ended.
pub async fn delete(
    State(app): Shared,
    id: Id<String>,
    headers: HeaderMap,
) -> Result<StatusCode, ApiError> {
    let Path(id) = id.map_err(|_| missing())?;
    let token = headers.get(header::DELETE_TOKEN).and_then(|token| token.to_str().ok());
    let deleter = match app.door.is_teacher(&headers) {
        true => Deleter::Teacher,
        false => Deleter::Author(token.unwrap_or_default().into()),
    };
    match app.store.delete_link(id, deleter).await? {
        Deletion::Done => Ok(StatusCode::NO_CONTENT),
        Deletion::Missing => Err(missing()),
        Deletion::WrongToken => Err(ApiError::refused(
            StatusCode::FORBIDDEN,
            "Only its author or the teacher can delete this link.",
        )),
    }
}

fn missing() -> ApiError {
    let message = "There is no such link here. It was deleted, or its address was cut off.";
    ApiError::refused(StatusCode::NOT_FOUND, message)
}

fn unreadable(cause: impl std::fmt::Display) -> ApiError {
    ApiError::refused(StatusCode::UNPROCESSABLE_ENTITY, format!("This cannot be shared: {cause}."))
}
