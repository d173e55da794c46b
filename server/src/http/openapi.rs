//! The OpenAPI description, made from the routes and the wire types.

use axum::Json;
use schemars::SchemaGenerator;
use schemars::generate::SchemaSettings;
use serde_json::{Value, json};
use shared::wire::{Access, Failure, header};

use super::routes::{self, Route};

pub async fn serve() -> Json<Value> {
    let settings = SchemaSettings::draft2020_12();
    let mut schemas =
        settings.with(|it| it.definitions_path = "/components/schemas".into()).into_generator();
    let mut paths = json!({});
    for route in routes::all() {
        paths[route.path][route.method.as_str().to_lowercase()] = operation(&route, &mut schemas);
    }
    let code = |what| json!({ "type": "apiKey", "in": "header", "name": header::ACCESS_CODE, "description": what });
    Json(json!({
        "openapi": "3.1.0",
        "info": { "title": "FSM-SCG", "version": env!("CARGO_PKG_VERSION") },
        // Relative to this document, so that it holds under any sub-path.
        "servers": [{ "url": ".." }],
        "paths": paths,
        "components": {
            "schemas": schemas.take_definitions(true),
            "securitySchemes": {
                "student": code("The access code, where the server has one, or the teacher's key"),
                "teacher": code("The teacher's key"),
            },
        },
    }))
}

fn operation(route: &Route, schemas: &mut SchemaGenerator) -> Value {
    const JSON: &str = "application/json";
    let mut success = json!({ "description": route.status.canonical_reason() });
    if let Some(answer) = route.answer {
        let kind = if route.name == "chat" { super::api::chat::LINES } else { JSON };
        success["content"] = json!({ kind: { "schema": answer(schemas) } });
    }
    let mut operation = json!({
        "operationId": route.name,
        "summary": route.summary,
        "parameters": parameters(route),
        "security": match route.needs {
            Access::Visitor => json!([{}, { "student": [] }]),
            Access::Student => json!([{ "student": [] }]),
            Access::Teacher => json!([{ "teacher": [] }]),
        },
        "responses": {
            route.status.as_str(): success,
            "default": {
                "description": "A failure",
                "headers": { "Retry-After": {
                    "description": "With 429: the seconds after which to send it again",
                    "schema": { "type": "integer" },
                } },
                "content": { JSON: { "schema": schemas.subschema_for::<Failure>() } },
            },
        },
    });
    if let Some(body) = route.body {
        operation["requestBody"] =
            json!({ "required": true, "content": { JSON: { "schema": body(schemas) } } });
    }
    operation
}

fn parameters(route: &Route) -> Vec<Value> {
    let is_counted = route.needs == Access::Student;
    let all = [
        (route.path.contains("{id}"), "path", "id", "string", "Of the link or the job"),
        (is_counted, "header", header::CLIENT_ID, "string", "What places are counted by"),
        (is_counted, "header", header::CLIENT_NAME, "string", "For the teacher; percent-encoded"),
        (route.name == "deleteLink", "header", header::DELETE_TOKEN, "string", "The author's"),
        (route.name == "listLinks", "query", "before", "integer", "The last page's `next`"),
    ];
    let used = all.into_iter().filter(|(is_used, ..)| *is_used);
    used.map(|(_, place, name, kind, description)| {
        json!({
            "in": place,
            "name": name,
            "required": place == "path",
            "description": description,
            "schema": { "type": kind },
        })
    })
    .collect()
}
