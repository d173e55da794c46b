//! The handlers. They only pass requests on: the browser steers.

pub mod analysis;
pub mod chat;
pub mod links;
pub mod status;
pub mod teacher;

use std::sync::Arc;

use axum::Json;
use axum::extract::rejection::{JsonRejection, PathRejection};
use axum::extract::{Path, State};

use super::App;

type Shared = State<Arc<App>>;
type JsonBody<T> = Result<Json<T>, JsonRejection>;
/// One that cannot be read names nothing.
type Id<T> = Result<Path<T>, PathRejection>;
