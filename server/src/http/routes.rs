//! The API's routes, each once: the router and the OpenAPI description are both made from them.

use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Instant;

use axum::extract::{ConnectInfo, Request, State};
use axum::handler::Handler;
use axum::http::{Method, StatusCode};
use axum::middleware::{Next, from_fn_with_state};
use axum::response::{IntoResponse, Response};
use axum::routing::{MethodFilter, MethodRouter, on};
use futures::StreamExt;
use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde_json::{Map, Value};
use shared::link::MAX_BUNDLE_BYTES;
use shared::wire::Access::{self, Student, Teacher, Visitor};
use shared::wire::{self, Analysis, AnalysisRequest};

use super::api::{analysis, chat, links, status, teacher};
use super::error::ApiError;
use super::{App, access, compression, openapi};

type Describe = fn(&mut SchemaGenerator) -> Schema;
/// A format with a description of its own.
type Document = Map<String, Value>;

pub struct Route {
    pub method: Method,
    pub path: &'static str,
    pub needs: Access,
    pub name: &'static str,
    pub summary: &'static str,
    pub body: Option<Describe>,
    pub status: StatusCode,
    pub answer: Option<Describe>,
    handler: MethodRouter<Arc<App>>,
}

pub fn all() -> Vec<Route> {
    vec![
        Route::new(Method::GET, "/api/status", Visitor, status::status)
            .named("status", "What this server offers, and what the caller's code allows")
            .gives::<wire::Status>(),
        Route::new(Method::POST, "/api/chat", Student, chat::chat)
            .named("chat", "Ask a model; the answer is one event a line")
            .takes::<wire::ChatRequest>()
            .gives::<wire::ChatEvent>(),
        Route::new(Method::POST, "/api/analyze", Student, analysis::analyze)
            .named("analyze", "Compile a source and run Slither on it")
            .takes::<AnalysisRequest>()
            .gives::<Analysis>(),
        Route::new(Method::POST, "/api/compile", Student, analysis::compile)
            .named("compile", "Compile a source, with artifacts and without Slither")
            .takes::<AnalysisRequest>()
            .gives::<Analysis>(),
        Route::new(Method::POST, "/api/prove", Student, analysis::prove)
            .named("prove", "Ask the SMTChecker whether a contract obeys its machine")
            .takes::<wire::ProofRequest>()
            .gives::<wire::ProofResult>(),
        Route::new(Method::GET, "/api/queue", Student, status::places)
            .named("places", "Where the caller's own requests stand")
            .gives::<Vec<wire::Place>>(),
        Route::new(Method::POST, "/api/links", Student, links::create)
            .named("createLink", "Store a generation file under a short link")
            .takes::<Document>()
            .gives::<wire::CreatedLink>()
            .with_status(StatusCode::CREATED),
        Route::new(Method::GET, "/api/links/{id}", Visitor, links::read.layer(compression()))
            .named("readLink", "A link's generation file, as it was sent")
            .gives::<Document>(),
        Route::new(Method::DELETE, "/api/links/{id}", Visitor, links::delete)
            .named("deleteLink", "Delete a link, with its token or the teacher's key"),
        Route::new(Method::GET, "/api/teacher", Teacher, teacher::overview)
            .named("overview", "The join link, the queues, the tokens spent and the store's size")
            .gives::<wire::Overview>(),
        Route::new(Method::DELETE, "/api/teacher/jobs/{id}", Teacher, teacher::cancel)
            .named("cancelJob", "Cancel a job that waits or runs"),
        Route::new(Method::GET, "/api/teacher/links", Teacher, teacher::links)
            .named("listLinks", "The stored links, the newest first")
            .gives::<wire::LinkList>(),
        Route::new(Method::PUT, "/api/teacher/tokens", Teacher, teacher::set_tokens)
            .named("setTokens", "Cap the tokens spent, or count them from zero")
            .takes::<wire::TokenSettings>()
            .gives::<wire::Tokens>(),
        Route::new(Method::GET, "/api/openapi.json", Visitor, openapi::serve)
            .named("openapi", "This description")
            .gives::<Document>(),
        Route::new(Method::GET, "/smartfsm.schema.json", Visitor, status::machine_schema)
            .named("machineSchema", "The JSON Schema of a SmartFSM")
            .gives::<Document>(),
    ]
}

impl Route {
    fn new<T: 'static>(
        method: Method,
        path: &'static str,
        needs: Access,
        handler: impl Handler<T, Arc<App>>,
    ) -> Self {
        let filter = MethodFilter::try_from(method.clone()).expect("the routes use usual methods");
        let (handler, status) = (on(filter, handler), StatusCode::NO_CONTENT);
        Self {
            method,
            path,
            needs,
            name: "",
            summary: "",
            body: None,
            status,
            answer: None,
            handler,
        }
    }

    fn named(self, name: &'static str, summary: &'static str) -> Self {
        Self { name, summary, ..self }
    }

    fn takes<T: JsonSchema>(self) -> Self {
        Self { body: Some(SchemaGenerator::subschema_for::<T>), ..self }
    }

    fn gives<T: JsonSchema>(self) -> Self {
        Self { answer: Some(SchemaGenerator::subschema_for::<T>), status: StatusCode::OK, ..self }
    }

    fn with_status(self, status: StatusCode) -> Self {
        Self { status, ..self }
    }

    /// The handler, behind the check of what it needs.
    pub fn guarded(self, app: &Arc<App>) -> MethodRouter<Arc<App>> {
        match self.needs {
            Visitor => self.handler,
            needs => self.handler.route_layer(from_fn_with_state((app.clone(), needs), let_in)),
        }
    }
}

/// Runs before a body is read, and leaves the `Student` for the handler.
async fn let_in(
    State((app, needs)): State<(Arc<App>, Access)>,
    ConnectInfo(peer): ConnectInfo<SocketAddr>,
    mut request: Request,
    next: Next,
) -> Response {
    let (door, headers, now) = (&app.door, request.headers(), Instant::now());
    let checked = access::identify(headers, peer.ip()).and_then(|student| {
        if door.access(headers, &student, now)? < needs {
            return Err(door.refusal(needs, headers));
        }
        if request.method() == Method::POST {
            door.count_request(&student, now)?;
        }
        Ok(student)
    });
    match checked {
        Ok(student) => {
            request.extensions_mut().insert(student);
            next.run(request).await
        }
        Err(error) => refuse_unread(request, error).await.into_response(),
    }
}

/// Hanging up on a client that is still sending would reset its connection, and hide the reason.
pub async fn refuse_unread(request: Request, error: ApiError) -> ApiError {
    let mut chunks = request.into_body().into_data_stream();
    let mut discarded = 0;
    while discarded <= 2 * MAX_BUNDLE_BYTES
        && let Some(Ok(chunk)) = chunks.next().await
    {
        discarded += chunk.len();
    }
    error
}
