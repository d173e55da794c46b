//! Performs the requests of a generation outside the browser.

use futures::StreamExt;
use shared::generation::{Generation, Next, Question};
use shared::wire::{ChatEvent, Progress};

use crate::analysis::Analyzer;
use crate::model::Models;

pub struct Host {
    pub models: Models,
    pub analyzer: Analyzer,
}

impl Host {
    /// Takes one step and records it. False when the generation is done, failed or waiting.
    pub async fn advance(
        &self,
        generation: &mut Generation,
        progress: &(dyn Fn(Progress) + Sync),
    ) -> bool {
        match generation.next() {
            Next::Ask(question) => self.ask(generation, question, progress).await,
            Next::Analyze(request) => match self.analyzer.analyze(request.clone()).await {
                Ok(analysis) => generation.record_analysis(&request.source, &analysis),
                Err(failure) => generation.record_failure(None, failure, String::new()),
            },
            Next::AwaitApproval | Next::Failed(_) | Next::Done => return false,
        }
        true
    }

    async fn ask(
        &self,
        generation: &mut Generation,
        question: Question,
        progress: &(dyn Fn(Progress) + Sync),
    ) {
        let mut events = self.models.chat(question.chat.clone());
        let mut partial = String::new();
        while let Some(event) = events.next().await {
            match event {
                ChatEvent::Progress(step) => progress(step),
                ChatEvent::Reasoning(_) => {}
                ChatEvent::Text(text) => partial.push_str(&text),
                ChatEvent::Done(reply) => return generation.record_reply(question, reply),
                ChatEvent::Failed(failure) => {
                    return generation.record_failure(Some(question.purpose), failure, partial);
                }
            }
        }
    }
}
