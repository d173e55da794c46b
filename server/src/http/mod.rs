//! The HTTP server: the API, the page's files, and who may use them.

mod access;
mod api;
mod error;
mod guard;
mod openapi;
mod page;
mod preview;
mod routes;
mod site;

use std::sync::Arc;

use axum::Router;
use axum::extract::{DefaultBodyLimit, Request, State};
use axum::http::header::{CACHE_CONTROL, CONTENT_SECURITY_POLICY, X_FRAME_OPTIONS};
use axum::http::{HeaderValue, StatusCode};
use axum::middleware::{self, Next};
use axum::response::{IntoResponse, Redirect, Response};
use axum::routing::get;
use tower_http::CompressionLevel;
use tower_http::compression::CompressionLayer;

pub use self::access::{AccessCode, Door, code_letters, identify, is_plain};
use self::error::ApiError;
pub use self::page::{missing_page_note, page_file, page_paths};
pub use self::site::Site;
use crate::analysis::{Analyzer, Cache};
use crate::model::Models;
use crate::queue::Queues;
use crate::store::Store;

/// Of any request but a new link: more than a model's context or the largest source holds.
pub const MAX_BODY_BYTES: usize = 2 << 20;

macro_rules! policy {
    ($more:literal) => {
        concat!(
            "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'; style-src 'self'; \
             img-src 'self' data: blob:; object-src 'none'; base-uri 'self'; form-action 'self'",
            $more
        )
    };
}

const SAFETY_HEADERS: [(&str, &str); 5] = [
    ("content-security-policy", policy!("; frame-ancestors 'none'")),
    ("cross-origin-resource-policy", "same-origin"),
    ("referrer-policy", "same-origin"),
    ("x-content-type-options", "nosniff"),
    ("x-frame-options", "DENY"),
];

/// All that the handlers share.
pub struct App {
    pub site: Site,
    pub door: Door,
    pub store: Store,
    pub models: Models,
    pub analyzer: Analyzer,
    pub cache: Cache,
    pub queues: Queues,
    /// Files are read one at a time, since one takes many times its size while that lasts.
    pub link_reader: Arc<tokio::sync::Mutex<()>>,
}

/// It must be served with the peer's `SocketAddr` as its connect info.
pub fn router(app: App) -> Router {
    let app = Arc::new(app);
    let files = get(page::file).layer(compression());
    let routes = routes::all()
        .into_iter()
        .fold(Router::new(), |router, route| router.route(route.path, route.guarded(&app)))
        .route("/", files.clone())
        .route("/{*file}", files)
        .method_not_allowed_fallback(wrong_method)
        .layer(DefaultBodyLimit::max(MAX_BODY_BYTES))
        .layer(middleware::from_fn_with_state(app.clone(), guard::refuse_other_sites))
        .layer(middleware::from_fn(add_safety_headers))
        .with_state(app.clone());
    // A router of its own, since a layer runs after its router has picked the route.
    Router::new()
        .fallback_service(routes)
        .layer(middleware::from_fn_with_state(app, strip_sub_path))
}

fn compression() -> CompressionLayer {
    // A debug build's page is many times larger, and is only ever served to its developer.
    let level =
        if cfg!(debug_assertions) { CompressionLevel::Fastest } else { CompressionLevel::Default };
    CompressionLayer::new().quality(level)
}

async fn wrong_method() -> ApiError {
    ApiError::refused(StatusCode::METHOD_NOT_ALLOWED, "This address does not take that method.")
}

/// A proxy may pass the public URL's path on, or strip it.
async fn strip_sub_path(State(app): State<Arc<App>>, mut request: Request, next: Next) -> Response {
    let sub_path = app.site.public_url.as_ref().map_or("", |url| url.path().trim_end_matches('/'));
    // Under `/api`, a path that the proxy has stripped could not be told from one that it has not.
    let whole = request.uri().path_and_query().filter(|_| !matches!(sub_path, "" | "/api"));
    match whole.and_then(|whole| whole.as_str().strip_prefix(sub_path)) {
        // Without the slash, the page's relative addresses would leave the sub-path.
        Some(rest) if rest.is_empty() || rest.starts_with('?') => {
            return Redirect::temporary(&format!("{sub_path}/{rest}")).into_response();
        }
        Some(rest) if rest.starts_with('/') => {
            if let Ok(uri) = rest.parse() {
                *request.uri_mut() = uri;
            }
        }
        _ => {}
    }
    next.run(request).await
}

async fn add_safety_headers(request: Request, next: Next) -> Response {
    let may_be_framed = page::is_embed(request.uri());
    let mut response = next.run(request).await;
    let headers = response.headers_mut();
    for (name, value) in SAFETY_HEADERS {
        headers.insert(name, HeaderValue::from_static(value));
    }
    if may_be_framed {
        // `frame-ancestors *` would leave out slides that are opened from a file.
        headers.insert(CONTENT_SECURITY_POLICY, HeaderValue::from_static(policy!("")));
        headers.remove(X_FRAME_OPTIONS);
    }
    headers.entry(CACHE_CONTROL).or_insert(HeaderValue::from_static("no-store"));
    response
}
