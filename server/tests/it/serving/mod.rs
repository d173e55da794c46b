//! The model proxy, the local model and the HTTP routes, against mock servers on loopback.

mod class;
mod config;
mod hub;
mod local;
mod mock;
mod replies;
mod requests;
mod routes;
mod running;

use serde_json::{Value, json};
use shared::wire::{ChatEvent, ChatRequest, Failure, Message, Reply, Role};

fn question(text: &str) -> ChatRequest {
    let messages = vec![Message { role: Role::User, content: text.into() }];
    ChatRequest { messages, ..ChatRequest::default() }
}

fn error_body(message: &str) -> Value {
    json!({"error": {"message": message}})
}

/// Every event of one chat.
#[derive(Debug)]
struct Heard(Vec<ChatEvent>);

impl Heard {
    #[track_caller]
    fn end(&self) -> &ChatEvent {
        let is_end = |event: &ChatEvent| matches!(event, ChatEvent::Done(_) | ChatEvent::Failed(_));
        assert_eq!(self.0.iter().position(is_end), Some(self.0.len() - 1), "{self:?}");
        self.0.last().unwrap()
    }

    #[track_caller]
    fn reply(&self) -> &Reply {
        let ChatEvent::Done(reply) = self.end() else { panic!("{:?}", self.end()) };
        reply
    }

    #[track_caller]
    fn failure(&self) -> &Failure {
        let ChatEvent::Failed(failure) = self.end() else { panic!("{:?}", self.end()) };
        failure
    }

    fn progress(&self) -> String {
        let messages = self.0.iter().filter_map(|event| match event {
            ChatEvent::Progress(progress) => Some(format!("{}\n", progress.message)),
            _ => None,
        });
        messages.collect()
    }
}

#[track_caller]
fn assert_says(text: impl ToString, part: &str) {
    let text = text.to_string();
    assert!(text.contains(part), "expected {part:?} in {text:?}");
}
