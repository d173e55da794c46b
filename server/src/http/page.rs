//! Serves the built page: from inside a release binary, and from `dist/` in a debug one.

use std::sync::Arc;

use axum::extract::State;
use axum::http::header::{CACHE_CONTROL, CONTENT_TYPE, ETAG, IF_NONE_MATCH};
use axum::http::{HeaderMap, StatusCode, Uri};
use axum::response::{Html, IntoResponse, Response};
use percent_encoding::percent_decode_str;
use rust_embed::Embed;
use shared::link::parameter;

use super::error::ApiError;
use super::{App, preview};

#[derive(Embed)]
#[folder = "../dist"]
#[allow_missing = true]
struct Dist;

const INDEX: &str = "index.html";
const NOT_BUILT: &str = "This binary has no page. Start it with `./task run`, or build it with \
                         `./task build`. For a debug build, `./task page` is enough.";

/// What to tell the user when there is no page to serve.
pub fn missing_page_note() -> Option<&'static str> {
    Dist::get(INDEX).is_none().then_some(NOT_BUILT)
}

pub fn page_file(path: &str) -> anyhow::Result<std::borrow::Cow<'static, [u8]>> {
    Ok(Dist::get(path).ok_or_else(|| anyhow::anyhow!(NOT_BUILT))?.data)
}

pub fn page_paths() -> impl Iterator<Item = std::borrow::Cow<'static, str>> {
    Dist::iter()
}

/// The page is read-only at such an address, so another site gains nothing by framing it.
pub fn is_embed(uri: &Uri) -> bool {
    matches!(uri.path().trim_start_matches('/'), "" | INDEX) && query(uri, "embed").is_some()
}

fn query<'a>(uri: &'a Uri, key: &str) -> Option<&'a str> {
    parameter(uri.query()?, key)
}

pub async fn file(
    State(app): State<Arc<App>>,
    uri: Uri,
    headers: HeaderMap,
) -> Result<Response, ApiError> {
    let path = percent_decode_str(uri.path().trim_start_matches('/')).decode_utf8_lossy();
    let path = if path.is_empty() { INDEX } else { &path };
    let is_inside = path.split('/').all(|part| !part.is_empty() && !part.starts_with('.'));
    let Some(file) = is_inside.then(|| Dist::get(path)).flatten() else {
        return match path {
            INDEX => Ok((StatusCode::SERVICE_UNAVAILABLE, NOT_BUILT).into_response()),
            _ => Err(ApiError::refused(StatusCode::NOT_FOUND, "There is nothing at this address.")),
        };
    };
    // The page itself says so if the link is gone or cannot be read.
    if let Some(id) = query(&uri, "g").filter(|_| path == INDEX)
        && let Ok(Some(preview)) = app.store.preview(id.into()).await
    {
        let page = preview::insert(&String::from_utf8_lossy(&file.data), &preview);
        return Ok(Html(page).into_response());
    }
    // Weak, because the bytes differ with the compression.
    let tag = format!("W/\"{}\"", hex::encode(&file.metadata.sha256_hash()[..16]));
    let is_cached = headers.get(IF_NONE_MATCH).is_some_and(|cached| cached == &tag);
    let lifetime = if has_hash(path) { "public, max-age=31536000, immutable" } else { "no-cache" };
    let caching = [(ETAG, tag), (CACHE_CONTROL, lifetime.into())];
    if is_cached {
        return Ok((StatusCode::NOT_MODIFIED, caching).into_response());
    }
    let kind = file.metadata.mimetype();
    let charset = if kind.starts_with("text/") { "; charset=utf-8" } else { "" };
    Ok((caching, [(CONTENT_TYPE, format!("{kind}{charset}"))], file.data).into_response())
}

/// Trunk puts a hash of the content in the names of top-level files. The hash in the name of a
/// `snippets/` folder is not of its content.
fn has_hash(path: &str) -> bool {
    let is_hash = |part: &str| part.len() >= 12 && part.bytes().all(|b| b.is_ascii_hexdigit());
    !path.contains('/') && path.split(['-', '_', '.']).any(is_hash)
}

#[cfg(test)]
mod tests {
    use super::has_hash;

    #[test]
    fn only_files_named_by_their_content_are_cached_for_good() {
        assert!(has_hash("fsm-scg-app-905e0077a27c1ab6_bg.wasm"));
        assert!(!has_hash("index.html"));
        assert!(!has_hash("snippets/fsm-scg-app-905e0077a27c1ab6/editor.js"));
    }
}
