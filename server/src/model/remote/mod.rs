//! The client for any OpenAI-compatible server.

mod answer;
mod dialect;
mod events;
mod fault;

use std::collections::HashMap;
use std::time::Duration;

use reqwest::{Client, RequestBuilder, Response, redirect};
use serde_json::Value;
use shared::wire::{ChatRequest, Failure, Reply};
use tokio::sync::{Mutex, OnceCell};
use tokio::time::{sleep, timeout};

use self::answer::Ending;
use self::dialect::{Dialect, Question};
use self::fault::{Complaint, Fault};
use super::draft::Draft;
use super::transport;
use crate::config::Endpoint;

pub const MAX_RETRIES: u32 = 3;
/// It doubles with each retry, unless the server says how long to wait.
const FIRST_WAIT: Duration = Duration::from_millis(500);
/// A server that asks for longer is reported, since a person is waiting.
const MAX_WAIT: Duration = Duration::from_secs(60);
const LIST_TIMEOUT: Duration = Duration::from_secs(10);
/// Servers list these beside their chat models, and one must not become the default.
const NOT_FOR_CHAT: [&str; 7] =
    ["embed", "rerank", "whisper", "tts", "dall-e", "moderation", "transcribe"];

pub struct Remote {
    pub endpoint: Endpoint,
    client: Client,
    listed: OnceCell<Vec<String>>,
    dialects: Mutex<HashMap<String, Dialect>>,
}

impl Remote {
    pub fn new(endpoint: Endpoint) -> anyhow::Result<Self> {
        // A redirect could take the key, or the user's requirement, to another server.
        let client =
            transport::client_for(&endpoint.url).redirect(redirect::Policy::none()).build()?;
        Ok(Self { endpoint, client, listed: OnceCell::new(), dialects: Mutex::default() })
    }

    /// The configured models, or else the server's own list. Never empty.
    pub async fn models(&self) -> Result<&[String], Failure> {
        if !self.endpoint.models.is_empty() {
            return Ok(&self.endpoint.models);
        }
        let list = || async {
            let late = || Fault::Unreachable(format!("no answer in {} s", LIST_TIMEOUT.as_secs()));
            timeout(LIST_TIMEOUT, self.list()).await.unwrap_or_else(|_| Err(late()))
        };
        let listed = self.listed.get_or_try_init(list).await;
        listed.map(Vec::as_slice).map_err(|fault| fault.failure(&self.endpoint))
    }

    async fn list(&self) -> Result<Vec<String>, Fault> {
        let response = self.send(self.client.get(self.endpoint.route("models"))).await?;
        let list: Value =
            serde_json::from_str(&transport::text(response).await).unwrap_or_default();
        let entries = list.get("data").unwrap_or(&list).as_array().into_iter().flatten();
        let names: Vec<String> = entries
            .filter_map(|entry| entry["id"].as_str())
            .filter(|name| !NOT_FOR_CHAT.iter().any(|word| name.to_lowercase().contains(word)))
            .map(str::to_owned)
            .collect();
        if names.is_empty() {
            let words = "it lists no chat model; name one with --model or in the config file";
            return Err(Fault::Complaint(Complaint::from_value(&words.into())));
        }
        Ok(names)
    }

    pub async fn chat(
        &self,
        model: &str,
        request: &ChatRequest,
        draft: &mut Draft,
    ) -> Result<Reply, Failure> {
        let dialect = self.dialects.lock().await.get(model).cloned().unwrap_or_default();
        let mut question = Question::new(model, request, self.endpoint.max_output_tokens, dialect);
        let mut retries = 0;
        let ending = loop {
            let fault = match self.attempt(&question, draft).await {
                Ok(ending) => break ending,
                Err(fault) => fault,
            };
            let mut wait = FIRST_WAIT * 2u32.pow(retries);
            if let Fault::Complaint(complaint) = &fault {
                if draft.is_empty() && question.adapt(complaint) {
                    continue;
                }
                wait = complaint.retry_after.unwrap_or(wait);
            }
            let failure = fault.failure(&self.endpoint);
            if !draft.is_empty() || !fault.may_pass() || retries == MAX_RETRIES || wait > MAX_WAIT {
                return Err(failure);
            }
            retries += 1;
            let message = format!(
                "{failure} Trying again in {:.1} s ({retries} of {MAX_RETRIES}).",
                wait.as_secs_f64()
            );
            draft.say(message);
            sleep(wait).await;
        };
        self.dialects.lock().await.insert(model.into(), question.dialect);
        ending.check_prompt_was_read(&request.messages)?;
        Ok(draft.finish(model, ending.is_cut_off(), ending.usage))
    }

    async fn attempt(&self, question: &Question<'_>, draft: &mut Draft) -> Result<Ending, Fault> {
        let idle_timeout = self.endpoint.idle_timeout;
        let post = self.client.post(self.endpoint.route("chat/completions")).json(&question.body());
        let response =
            timeout(idle_timeout, self.send(post)).await.map_err(|_| Fault::Silent)??;
        answer::read(transport::lines(response), idle_timeout, draft).await
    }

    async fn send(&self, mut request: RequestBuilder) -> Result<Response, Fault> {
        if let Some(key) = &self.endpoint.key {
            request = key.authorize(request);
        }
        match request.send().await {
            Ok(response) if response.status().is_success() => Ok(response),
            Ok(response) => Err(Fault::Complaint(Complaint::from_response(response).await)),
            Err(error) => Err(Fault::Unreachable(transport::cause(error))),
        }
    }

    /// The id by which a request picks one of this endpoint's models.
    pub fn id_of(&self, model: &str) -> String {
        match self.endpoint.name.as_str() {
            Endpoint::FROM_FLAG => model.into(),
            name => format!("{name}:{model}"),
        }
    }
}
