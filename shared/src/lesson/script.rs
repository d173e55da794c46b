//! Replies that come from a script. The mark is in each reply, so it goes wherever the run does.

use std::collections::HashSet;

use crate::generation::{Generation, Step};
use crate::wire::Reply;

/// Stands where a model's name would, in words that are true even to a reader that shows it as one.
const NO_MODEL: &str = "scripted reply (no model ran)";

impl Reply {
    /// It has no model, time or tokens.
    pub fn scripted(text: &str) -> Self {
        Self { model: NO_MODEL.into(), text: text.into(), ..Self::default() }
    }

    pub fn is_scripted(&self) -> bool {
        self.model == NO_MODEL
    }
}

impl Generation {
    pub fn replies(&self) -> impl Iterator<Item = &Reply> {
        self.steps.iter().filter_map(Step::exchange).map(|exchange| &exchange.reply)
    }

    /// Who wrote the replies, in the order of their first. `None` if there is no reply.
    pub fn models(&self) -> Option<String> {
        let mut seen = HashSet::new();
        let names = self.replies().map(|it| it.model.as_str()).filter(|name| seen.insert(*name));
        Some(names.collect::<Vec<_>>().join(", ")).filter(|names| !names.is_empty())
    }

    /// What must be said wherever the run is shown, if any of its replies is scripted.
    pub fn script_note(&self) -> Option<&'static str> {
        self.replies().any(Reply::is_scripted).then(|| {
            match self.replies().all(Reply::is_scripted) {
                true => {
                    "The replies are a script, model-written in advance for a lesson. No model ran."
                }
                false => {
                    "The replies marked as scripted were model-written in advance for a lesson."
                }
            }
        })
    }
}
