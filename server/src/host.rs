//! Performs the requests of a generation outside the browser.

use futures::StreamExt;
use shared::generation::{Generation, Next};
use shared::wire::{
    Analysis, AnalysisRequest, ChatEvent, ChatRequest, Failure, FailureKind, Progress, Reply,
};

use crate::analysis::Analyzer;
use crate::model::Models;

pub struct Host {
    pub models: Models,
    pub analyzer: Analyzer,
}

/// A question that got no whole reply.
pub struct Unanswered {
    pub failure: Failure,
    /// What had arrived of the reply.
    pub partial: String,
}

impl Host {
    /// Takes one step and records it. False when the generation is done, failed or waiting.
    pub async fn advance(
        &self,
        generation: &mut Generation,
        progress: &(dyn Fn(Progress) + Sync),
    ) -> bool {
        let ask = async |chat| ask(&self.models, chat, progress).await;
        advance(generation, ask, async |request| self.analyzer.analyze(request).await).await
    }
}

/// [`Host::advance`] for a caller that has its own way to answer, such as a cache.
pub async fn advance(
    generation: &mut Generation,
    ask: impl AsyncFnOnce(ChatRequest) -> Result<Reply, Unanswered>,
    analyze: impl AsyncFnOnce(AnalysisRequest) -> Result<Analysis, Failure>,
) -> bool {
    match generation.next() {
        Next::Ask(question) => match ask(question.chat.clone()).await {
            Ok(reply) => generation.record_reply(question, reply),
            Err(Unanswered { failure, partial }) => {
                generation.record_failure(Some(question.purpose), failure, partial);
            }
        },
        Next::Analyze(request) => match analyze(request.clone()).await {
            Ok(analysis) => generation.record_analysis(&request.source, &analysis),
            Err(failure) => generation.record_failure(None, failure, String::new()),
        },
        Next::AwaitApproval | Next::Failed(_) | Next::Done => return false,
    }
    true
}

pub async fn ask(
    models: &Models,
    chat: ChatRequest,
    progress: &(dyn Fn(Progress) + Sync),
) -> Result<Reply, Unanswered> {
    let mut events = models.chat(chat);
    let mut partial = String::new();
    while let Some(event) = events.next().await {
        match event {
            ChatEvent::Progress(step) => progress(step),
            ChatEvent::Reasoning(_) => {}
            ChatEvent::Text(text) => partial.push_str(&text),
            ChatEvent::Done(reply) => return Ok(reply),
            ChatEvent::Failed(failure) => return Err(Unanswered { failure, partial }),
        }
    }
    Err(Unanswered { failure: Failure::new(FailureKind::Model, "The reply never ended."), partial })
}
