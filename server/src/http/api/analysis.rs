//! solc, Slither and the prover, each in its turn.

use axum::extract::State;
use axum::http::header::CONTENT_TYPE;
use axum::response::{IntoResponse, Response};
use axum::{Extension, Json};
use shared::wire::{AnalysisRequest, ProofRequest, ProofResult};

use super::{JsonBody, Shared};
use crate::analysis::{Project, Run, Work};
use crate::http::App;
use crate::http::error::ApiError;
use crate::queue::Student;

pub async fn analyze(
    State(app): Shared,
    Extension(student): Extension<Student>,
    body: JsonBody<AnalysisRequest>,
) -> Result<Response, ApiError> {
    let AnalysisRequest { source, artifacts } = body?.0;
    answer(&app, &student, source, Work { artifacts, slither: true }).await
}

pub async fn compile(
    State(app): Shared,
    Extension(student): Extension<Student>,
    body: JsonBody<AnalysisRequest>,
) -> Result<Response, ApiError> {
    answer(&app, &student, body?.0.source, Work { artifacts: true, slither: false }).await
}

pub async fn prove(
    State(app): Shared,
    Extension(student): Extension<Student>,
    body: JsonBody<ProofRequest>,
) -> Result<Json<ProofResult>, ApiError> {
    let request = body?.0;
    Project::of_source(&request.source).check_size()?;
    let ticket = app.queues.proofs.join(&student)?;
    Ok(Json(ticket.run(|_| {}, app.analyzer.prove_source(request)).await?))
}

async fn answer(
    app: &App,
    student: &Student,
    source: String,
    work: Work,
) -> Result<Response, ApiError> {
    let project = Project::of_source(&source);
    drop(source);
    project.check_size()?;
    let (json, cache) = loop {
        if let Some(json) = app.cache.get(&project, work) {
            break (json, "hit");
        }
        let run = app.cache.run_once(&project, work, app.analyzer.run(&project, work));
        let twin = match app.queues.tools.join(student)?.run(|_| {}, run).await? {
            Run::Done(json) => break (json, "miss"),
            Run::UnderWay(twin) => twin,
        };
        // It waits outside the queue, so that one slow source sent by a whole class takes one slot.
        let _room = app.queues.twins.take(1)?;
        if let Some(outcome) = twin.outcome().await {
            break (outcome?, "hit");
        }
    };
    Ok(([(CONTENT_TYPE.as_str(), "application/json"), ("x-cache", cache)], json).into_response())
}
