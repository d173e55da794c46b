//! The body of a request, adjusted to what a server has refused.

use serde_json::{Value, json};
use shared::wire::{ChatRequest, Message};

use super::fault::Complaint;

/// Parameters that a reply can do without, and the words by which a refusal names each.
const OPTIONAL: [(&str, &[&str]); 5] = [
    ("stop", &["stop"]),
    ("temperature", &["temperature"]),
    ("top_p", &["top_p", "topp"]),
    ("seed", &["seed"]),
    ("stream_options", &["stream_options", "include_usage"]),
];
const FORMAT_WORDS: [&str; 5] =
    ["response_format", "schema", "grammar", "json_object", "json mode"];
const CAP_WORDS: [&str; 6] = [
    "max_tokens",
    "max_completion_tokens",
    "output tokens",
    "output_tokens",
    "in the completion",
    "in the output",
];

/// What holds for every request to one model.
#[derive(Clone, Default)]
pub struct Dialect {
    refused: Vec<&'static str>,
    /// `max_tokens` is tried first, because Ollama ignores the other spelling without a word.
    needs_completion_tokens: bool,
    /// It will not continue a reply that has been started for it.
    refuses_start: bool,
}

pub struct Question<'a> {
    pub dialect: Dialect,
    model: &'a str,
    request: &'a ChatRequest,
    cap: Option<u32>,
    /// The ways left to ask for JSON; the last is the strongest.
    formats: Vec<Value>,
}

impl<'a> Question<'a> {
    pub fn new(model: &'a str, request: &'a ChatRequest, cap: u32, dialect: Dialect) -> Self {
        let formats = request.schema.iter().flat_map(|schema| {
            let named = json!({"name": "reply", "strict": is_strict(schema), "schema": schema});
            [json!({"type": "json_object"}), json!({"type": "json_schema", "json_schema": named})]
        });
        let cap = request.max_tokens.unwrap_or(cap).min(cap);
        Self { dialect, model, request, cap: Some(cap), formats: formats.collect() }
    }

    pub fn body(&self) -> Value {
        let cap = if self.dialect.needs_completion_tokens { CAP_WORDS[1] } else { CAP_WORDS[0] };
        let fields = [
            ("model", json!(self.model)),
            ("messages", json!(self.messages())),
            ("stream", json!(true)),
            ("stream_options", json!({"include_usage": true})),
            (cap, json!(self.cap)),
            ("temperature", json!(self.request.temperature)),
            ("top_p", json!(self.request.top_p)),
            ("seed", json!(self.request.seed)),
            ("stop", json!(Some(&self.request.stop).filter(|stop| !stop.is_empty()))),
            ("response_format", json!(self.formats.last())),
        ];
        let is_wanted = |(name, value): &(&str, Value)| {
            !value.is_null() && !self.dialect.refused.contains(name)
        };
        fields.into_iter().filter(is_wanted).collect()
    }

    fn messages(&self) -> &[Message] {
        match self.dialect.refuses_start {
            true => self.request.turns_and_start().0,
            false => &self.request.messages,
        }
    }

    /// Gives up one thing that the server objects to, if any is left. So this cannot loop.
    pub fn adapt(&mut self, complaint: &Complaint) -> bool {
        let is_about_format = complaint.mentions(&FORMAT_WORDS);
        match complaint.status {
            None | Some(400 | 422) => {}
            // llama.cpp and Ollama answer 500, and OpenRouter 404, to a schema that they cannot use.
            Some(404 | 500 | 501) => return is_about_format && self.formats.pop().is_some(),
            Some(_) => return false,
        }
        if self.cap.is_some() && complaint.mentions(&CAP_WORDS) {
            let wants_other_spelling = !self.dialect.needs_completion_tokens
                && complaint.mentions(&["unsupported", "not supported", "instead"]);
            if wants_other_spelling {
                self.dialect.needs_completion_tokens = true;
            } else {
                // It is more than the model or its context allows, so the server's own limit holds.
                self.cap = None;
            }
            return true;
        }
        if complaint.is_about_context() {
            return false;
        }
        let body = self.body();
        let mut sent = OPTIONAL.iter().rev().filter(|(name, _)| body.get(name).is_some());
        // From the end, so that "temperature and top_p cannot both be given" keeps the first.
        if let Some((name, _)) = sent.find(|(_, words)| complaint.mentions(words)) {
            self.dialect.refused.push(name);
            return true;
        }
        // Each server has its own words for this refusal.
        if self.messages().len() > self.request.turns_and_start().0.len() {
            self.dialect.refuses_start = true;
            return true;
        }
        // A bare "invalid argument" is most often about the schema.
        (is_about_format || complaint.status.is_some()) && self.formats.pop().is_some()
    }
}

/// Whether OpenAI's strict mode takes the schema: closed objects whose properties are all required.
fn is_strict(schema: &Value) -> bool {
    fn is_closed(value: &Value) -> bool {
        match value {
            Value::Array(items) => items.iter().all(is_closed),
            Value::Object(fields) => {
                let required = value["required"].as_array().map_or(0, Vec::len);
                let properties = value["properties"].as_object().map_or(0, |all| all.len());
                let is_open = value["additionalProperties"] != false || required != properties;
                !(value["type"] == "object" && is_open) && fields.values().all(is_closed)
            }
            _ => true,
        }
    }
    schema["type"] == "object" && is_closed(schema)
}
