//! Performs the requests of a generation outside the browser.

use futures::StreamExt;
use shared::generation::{Generation, Next, Verification};
use shared::session::{Inputs, Session};
use shared::wire::{
    Analysis, AnalysisRequest, ChatEvent, ChatRequest, Failure, FailureKind, Progress, Reply,
};

use crate::analysis::{Analyzer, Project};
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
        let analyze = async |request| self.analyzer.analyze(request).await;
        let verify =
            async |inputs| verify(&self.analyzer, inputs).await.unwrap_or_else(not_verified);
        advance(generation, ask, analyze, verify).await
    }
}

/// [`Host::advance`] for a caller that has its own way to answer, such as a cache.
pub async fn advance(
    generation: &mut Generation,
    ask: impl AsyncFnOnce(ChatRequest) -> Result<Reply, Unanswered>,
    analyze: impl AsyncFnOnce(AnalysisRequest) -> Result<Analysis, Failure>,
    verify: impl AsyncFnOnce(Inputs) -> Verification,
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
        Next::Verify(inputs) => {
            let verification = verify(Inputs::clone(&inputs)).await;
            generation.record_verification(&inputs, &verification);
        }
        Next::AwaitApproval | Next::Failed(_) | Next::Done => return false,
    }
    true
}

/// It fails only where a tool did, so that another try may go better.
pub async fn verify(analyzer: &Analyzer, inputs: Inputs) -> Result<Verification, Failure> {
    let analysis = analyzer.compile(&Project::of_source(&inputs.source)).await?;
    let search = move || Session::open(inputs, analysis)?.search(Vec::new(), &|_| {});
    let searched = tokio::task::spawn_blocking(search).await;
    searched
        .map(Verification::of)
        .map_err(|_| Failure::new(FailureKind::Tool, "The search broke off."))
}

/// A verification that cannot run does not fail its generation.
pub fn not_verified(failure: Failure) -> Verification {
    Verification::NotVerified { reason: failure.message }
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
