//! A reply as it arrives, whichever kind of server sends it.

use std::time::Instant;

use futures::channel::mpsc::UnboundedSender;
use shared::wire::{ChatEvent, Failure, FailureKind, Progress, Reply, Usage};

use super::thinking;

/// Text and reasoning together: about 250,000 tokens.
pub const MAX_REPLY_BYTES: usize = 1 << 20;

pub struct Draft {
    events: UnboundedSender<ChatEvent>,
    started: Instant,
    content: String,
    reasoning: String,
    preview: thinking::Preview,
}

impl Draft {
    pub fn new(events: UnboundedSender<ChatEvent>) -> Self {
        Self {
            events,
            started: Instant::now(),
            content: String::new(),
            reasoning: String::new(),
            preview: thinking::Preview::default(),
        }
    }

    /// While this holds, asking again shows the listener nothing twice.
    pub fn is_empty(&self) -> bool {
        self.content.is_empty() && self.reasoning.is_empty()
    }

    pub fn report(&self, progress: Progress) {
        send(&self.events, ChatEvent::Progress(progress));
    }

    pub fn say(&self, message: impl Into<String>) {
        self.report(Progress { message: message.into(), bytes: None });
    }

    /// A download or a queue is no part of a reply's time.
    pub fn restart_clock(&mut self) {
        self.started = Instant::now();
    }

    pub fn push(&mut self, reasoning: &str, content: &str) -> Result<(), Failure> {
        self.reasoning.push_str(reasoning);
        self.content.push_str(content);
        if self.reasoning.len() + self.content.len() > MAX_REPLY_BYTES {
            let message = format!("The reply grew past {} MiB.", MAX_REPLY_BYTES >> 20);
            return Err(Failure::new(FailureKind::Model, message));
        }
        if !reasoning.is_empty() {
            send(&self.events, ChatEvent::Reasoning(reasoning.into()));
        }
        self.preview.push(content, |event| send(&self.events, event));
        Ok(())
    }

    pub fn finish(&self, model: &str, cut_off: bool, usage: Option<Usage>) -> Reply {
        let (inline, text) = thinking::split(&self.content);
        Reply {
            model: model.into(),
            text,
            reasoning: format!("{}{inline}", self.reasoning),
            cut_off,
            usage,
            millis: self.started.elapsed().as_millis() as u64,
        }
    }
}

fn send(events: &UnboundedSender<ChatEvent>, event: ChatEvent) {
    // The listener and the work are dropped together, so there is nobody to tell of a failure.
    let _ = events.unbounded_send(event);
}
