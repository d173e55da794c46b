//! Why one attempt failed, and what to make of it.

use std::time::{Duration, SystemTime};

use reqwest::Response;
use reqwest::header::HeaderMap;
use serde_json::Value;
use shared::wire::{Failure, FailureKind};

use crate::config::Endpoint;
use crate::model::transport;

/// How much of a server's own words a message repeats.
const MAX_QUOTE_CHARS: usize = 500;

const CONTEXT_PHRASES: [&str; 9] = [
    "context length",
    "context_length",
    "context size",
    "context window",
    "maximum model length",
    "prompt is too long",
    "input is too long",
    "input token count",
    "too many tokens in",
];

pub enum Fault {
    Complaint(Complaint),
    Unreachable(String),
    /// The stream ended without a finish reason, which is how Ollama reports a failure.
    Unfinished,
    Silent,
    /// Nothing is to be tried again, and the message is ready.
    Final(Failure),
}

/// An error in a server's own words, from a response or from inside a stream.
pub struct Complaint {
    pub status: Option<u16>,
    message: String,
    /// The message with the error's code, type and parameter, in lower case.
    searchable: String,
    pub retry_after: Option<Duration>,
}

impl Complaint {
    pub async fn from_response(response: Response) -> Self {
        let status = Some(response.status().as_u16());
        let retry_after = retry_after(response.headers());
        let body = transport::text(response).await;
        // A gateway's HTML page says no more than its status does.
        let plain = if body.trim_start().starts_with('<') { "" } else { &body };
        let value = serde_json::from_str(&body).unwrap_or_else(|_| Value::from(plain));
        Self { status, retry_after, ..Self::from_value(&value) }
    }

    pub fn from_value(value: &Value) -> Self {
        // Gemini wraps its error in a list.
        let value = value.get(0).unwrap_or(value);
        let error = value.get("error").filter(|error| !error.is_null()).unwrap_or(value);
        let words =
            [error, &error["message"], &error["detail"]].into_iter().find_map(Value::as_str);
        let code = &error["code"];
        let status = code.as_u64().or_else(|| code.as_str()?.parse().ok());
        Self {
            status: status.filter(|status| (400..600).contains(status)).map(|status| status as u16),
            message: words.map_or_else(|| error.to_string(), str::to_owned),
            searchable: error.to_string().to_lowercase(),
            retry_after: None,
        }
    }

    pub fn mentions(&self, phrases: &[&str]) -> bool {
        phrases.iter().any(|phrase| self.searchable.contains(phrase))
    }

    pub fn is_about_context(&self) -> bool {
        self.status == Some(413) || (self.status != Some(429) && self.mentions(&CONTEXT_PHRASES))
    }

    fn may_pass(&self) -> bool {
        matches!(self.status, Some(408 | 409 | 429 | 500..))
            && !self.mentions(&["insufficient_quota"])
            && !self.is_about_context()
    }

    fn advice(&self, endpoint: &Endpoint) -> String {
        match (self.status, &endpoint.key_variable) {
            (Some(300..=399), _) => "Redirects are not followed: give the final URL.".into(),
            (Some(401 | 403), Some(variable)) => format!("Check the key in {variable}."),
            (Some(401 | 403), None) => "Check the endpoint's key in the config file.".into(),
            (Some(404 | 405), _) => {
                "Check the model's name and the URL, which usually ends in /v1.".into()
            }
            _ if self.is_about_context() => "Shorten the prompt or raise the context.".into(),
            _ => self.retry_after.map_or_else(String::new, |wait| {
                format!("It asks for a wait of {} s.", wait.as_secs())
            }),
        }
    }
}

impl Fault {
    pub fn may_pass(&self) -> bool {
        match self {
            Self::Complaint(complaint) => complaint.may_pass(),
            Self::Unreachable(_) | Self::Unfinished => true,
            Self::Silent | Self::Final(_) => false,
        }
    }

    /// The only way from a server's words to the user, so that no key gets through.
    pub fn failure(&self, endpoint: &Endpoint) -> Failure {
        let mut kind = FailureKind::Model;
        let what = match self {
            Self::Final(failure) => return failure.clone(),
            Self::Unreachable(cause) => format!("could not be reached: {}", quote(cause, endpoint)),
            Self::Unfinished => "stopped before the reply was finished.".into(),
            Self::Silent => format!("sent nothing for {} s.", endpoint.idle_timeout.as_secs()),
            Self::Complaint(complaint) => {
                if complaint.is_about_context() {
                    kind = FailureKind::PromptTooLong;
                }
                let verb = complaint.status.map_or("failed".into(), |n| format!("answered {n}"));
                let quote = quote(&complaint.message, endpoint);
                let colon = if quote == "." { "" } else { ": " };
                format!("{verb}{colon}{quote} {}", complaint.advice(endpoint))
            }
        };
        let message = match endpoint.name.as_str() {
            Endpoint::FROM_FLAG => format!("The model server {what}"),
            name => format!("The model server {name} {what}"),
        };
        Failure::new(kind, message.trim_end())
    }
}

/// A server's words as one short sentence, without the key or terminal control codes.
fn quote(words: &str, endpoint: &Endpoint) -> String {
    let printable = words.chars().map(|c| if c.is_control() { ' ' } else { c });
    let mut text: String = printable.take(4 * MAX_QUOTE_CHARS).collect();
    if let Some(key) = &endpoint.key {
        text = key.redact(&text);
    }
    let text: String = text.chars().take(MAX_QUOTE_CHARS).collect();
    format!("{}.", text.trim().trim_end_matches('.'))
}

fn retry_after(headers: &HeaderMap) -> Option<Duration> {
    let header = |name| headers.get(name)?.to_str().ok();
    let seconds = |name| Duration::try_from_secs_f64(header(name)?.parse().ok()?).ok();
    let date = || {
        let date = httpdate::parse_http_date(header("retry-after")?).ok()?;
        Some(date.duration_since(SystemTime::now()).unwrap_or_default())
    };
    seconds("retry-after-ms").map(|wait| wait / 1000).or(seconds("retry-after")).or_else(date)
}
