//! The published JSON Schema, derived from the model.

use schemars::generate::SchemaSettings;
use serde_json::{Value, json};

use crate::fsm::Fsm;

/// The model gives every key a default, so that a half-typed machine can be read. A finished one
/// needs these.
const REQUIRED: [(&str, &[&str]); 9] = [
    ("", &["initialState", "states"]),
    ("/definitions/State", &["name"]),
    ("/definitions/Transition", &["trigger", "target"]),
    ("/definitions/Variable", &["name", "type"]),
    ("/definitions/Function", &["name"]),
    ("/definitions/Parameter", &["type"]),
    ("/definitions/Item", &["name", "key", "initialState", "action", "trigger"]),
    ("/definitions/Struct", &["name", "fields"]),
    ("/definitions/Constant", &["name", "type", "value"]),
];

/// The standard form of a SmartFSM, in draft 7, which every editor understands.
pub fn schema() -> Value {
    let generator = SchemaSettings::draft07().into_generator();
    let mut schema = generator.into_root_schema_for::<Fsm>().to_value();
    schema["title"] = "SmartFSM".into();
    for (pointer, keys) in REQUIRED {
        let record = schema.pointer_mut(pointer).expect("the model has this record");
        record["required"] = json!(keys);
    }
    // JSON has no text of several lines, so a body reads best as a list of them.
    for record in ["Function", "Constructor"] {
        let body = &mut schema["definitions"][record]["properties"]["body"];
        let text = body.as_object_mut().and_then(|it| it.shift_remove("type"));
        let lines = json!({ "type": "array", "items": { "type": "string" } });
        body["anyOf"] = json!([{ "type": text }, lines]);
    }
    // Every JavaScript object inherits a `constructor`, which validators such as Ajv would judge
    // under `properties`. A pattern sees only the keys that were written.
    let constructor =
        schema["properties"].as_object_mut().and_then(|it| it.shift_remove("constructor"));
    schema["patternProperties"] = json!({ "^constructor$": constructor });
    schema
}
