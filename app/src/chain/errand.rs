//! One piece of work on a source, in a worker of its own.

use std::sync::Arc;

use serde::de::DeserializeOwned;
use shared::session::{Inputs, Request};

use super::thread::{Setup, Worker};
use crate::api;

/// Ends the worker when the work is done or dropped.
struct Hired(Worker);

impl Drop for Hired {
    fn drop(&mut self) {
        self.0.stop();
    }
}

/// Compiles the source on the server, and answers the request here. The error is a sentence.
pub async fn errand<T: DeserializeOwned>(inputs: Inputs, request: Request) -> Result<T, String> {
    let analysis = api::artifacts(&inputs.source).await.map_err(|failure| failure.message)?;
    errand_on(inputs, &analysis, request).await
}

/// As `errand`, for a source that has been compiled already.
pub async fn errand_on<T: DeserializeOwned>(
    inputs: Inputs,
    analysis: &str,
    request: Request,
) -> Result<T, String> {
    let setup = Arc::new(Setup { inputs: Arc::new(inputs), analysis: analysis.into() });
    let worker = Hired(Worker::new());
    worker.0.ask(&setup, &request, drop).await
}
