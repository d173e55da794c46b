//! One reply from our Ollama, through its own API: `/v1` would cut a long prompt silently.

use std::time::Duration;

use futures::StreamExt;
use reqwest::Url;
use serde_json::{Value, json};
use shared::wire::{ChatRequest, Failure, FailureKind, Reply, Usage};
use tokio::time::timeout;

use super::card::Card;
use super::library::MODEL_TAG;
use crate::model::draft::Draft;
use crate::model::transport;

/// A slow CPU may take this long to load a model and read a full context.
const IDLE_TIMEOUT: Duration = Duration::from_secs(30 * 60);

pub enum Trouble {
    /// Ollama or its runner died or hung. A new one may do better.
    Broken(String),
    Final(Failure),
}

pub struct Completion<'a> {
    name: &'a str,
    card: &'a Card,
    /// The most tokens that the reply may have.
    limit: u64,
    body: Value,
}

impl<'a> Completion<'a> {
    pub fn new(name: &'a str, card: &'a Card, request: &ChatRequest) -> anyhow::Result<Self> {
        let (turns, start) = request.turns_and_start();
        let limit = request.max_tokens.map_or(u64::MAX, u64::from).min(card.output_tokens());
        let options = json!({
            "num_ctx": card.context_tokens(),
            "num_predict": limit,
            "num_thread": thread_limit(),
            "stop": ([&card.stop_tokens[..], &request.stop].concat()),
            "temperature": request.temperature,
            "top_p": request.top_p,
            "seed": request.seed,
        });
        let body = json!({
            "model": MODEL_TAG,
            "prompt": card.prompt(turns)? + start.unwrap_or_default(),
            "raw": true,
            "truncate": false,
            "shift": false,
            "format": request.schema,
            "options": options,
        });
        Ok(Self { name, card, limit, body })
    }

    pub async fn run(&mut self, ollama: &Url, draft: &mut Draft) -> Result<Reply, Trouble> {
        match self.attempt(ollama, draft).await {
            Err(Trouble::Broken(words)) if words.contains("format") && draft.is_empty() => {
                // It cannot make a grammar of this schema.
                self.body["format"] = json!("json");
                self.attempt(ollama, draft).await
            }
            outcome => outcome,
        }
    }

    async fn attempt(&self, ollama: &Url, draft: &mut Draft) -> Result<Reply, Trouble> {
        let broken = |error| Trouble::Broken(transport::cause(error));
        let silent = |_| Trouble::Broken("it went silent".into());
        let client = transport::client_for(ollama).build().map_err(broken)?;
        let post = client.post(format!("{ollama}api/generate")).json(&self.body).send();
        let response = timeout(IDLE_TIMEOUT, post).await.map_err(silent)?.map_err(broken)?;
        let mut lines = transport::lines(response);
        while let Some(line) = timeout(IDLE_TIMEOUT, lines.next()).await.map_err(silent)? {
            let line = line.map_err(|_| Trouble::Broken("it stopped mid-reply".into()))?;
            let chunk: Value = serde_json::from_str(&line).map_err(|_| Trouble::Broken(line))?;
            match chunk["error"].as_str() {
                Some(words) if words.contains("exceeds the context") => return Err(self.too_long()),
                Some(words) => return Err(Trouble::Broken(words.into())),
                None => {}
            }
            let text = |name: &str| chunk[name].as_str().unwrap_or_default();
            draft.push(text("thinking"), text("response")).map_err(Trouble::Final)?;
            if chunk["done"] == true {
                return self.finish(&chunk, draft);
            }
        }
        // Ollama ends the stream cleanly, with no last chunk, when one token repeats 30 times.
        Ok(draft.finish(self.name, true, None))
    }

    fn finish(&self, last: &Value, draft: &Draft) -> Result<Reply, Trouble> {
        let count = |name: &str| last[name].as_u64().unwrap_or(0);
        let usage =
            Usage { prompt_tokens: count("prompt_eval_count"), reply_tokens: count("eval_count") };
        let cut_off = last["done_reason"] != "stop";
        if cut_off && usage.prompt_tokens + self.limit > self.card.context_tokens() {
            return Err(self.too_long());
        }
        Ok(draft.finish(self.name, cut_off, Some(usage)))
    }

    fn too_long(&self) -> Trouble {
        let message = format!(
            "The prompt and its reply do not fit the {} tokens that {} holds. \
             Shorten the prompt or connect a larger model.",
            self.card.context_tokens(),
            self.name
        );
        Trouble::Final(Failure::new(FailureKind::PromptTooLong, message))
    }
}

/// Ollama takes a thread for each of the machine's cores, even in a container that may use fewer.
fn thread_limit() -> Option<usize> {
    let allowed = std::thread::available_parallelism().ok()?.get();
    (allowed < sysinfo::System::physical_core_count().ok()?).then_some(allowed)
}
