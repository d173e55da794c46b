//! A model that is asked each question once, however often a run is started.

use serde::{Deserialize, Serialize};
use serde_json::json;
use server::host::{self, Unanswered};
use server::model::{Identity, Models};
use shared::wire::{ChatRequest, Failure, FailureKind, Reply};

use super::Progress;
use crate::cache::Cache;

const REMOTE_JOBS: usize = 4;

pub struct Respondent<'a> {
    pub models: &'a Models,
    pub identity: &'a Identity,
    pub replies: &'a Cache,
    pub progress: &'a Progress,
}

/// What a model would say again to the same question, and so is cached.
#[derive(Serialize, Deserialize)]
#[serde(untagged)]
enum Answer {
    Reply(Reply),
    TooLong { failure: Failure, partial: String },
}

impl Respondent<'_> {
    /// How many questions it takes at once, unless the user knows better.
    pub fn usual_jobs(&self) -> usize {
        if self.identity.local { 1 } else { REMOTE_JOBS }
    }

    pub async fn ask(&self, chat: ChatRequest) -> Result<Reply, Unanswered> {
        let Self { models, identity, replies, progress } = self;
        let key = json!([identity.key, chat]);
        let ask = async || {
            progress.work_begins();
            match host::ask(models, chat, &|step| progress.note(&step.message)).await {
                Err(Unanswered { failure, partial })
                    if failure.kind == FailureKind::PromptTooLong =>
                {
                    Ok(Answer::TooLong { failure, partial })
                }
                other => other.map(Answer::Reply),
            }
        };
        match replies.get_or(key, ask, |_| true).await? {
            Answer::Reply(reply) => Ok(reply),
            Answer::TooLong { failure, partial } => Err(Unanswered { failure, partial }),
        }
    }
}
