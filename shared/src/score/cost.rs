//! What a run asked of its model.

use serde::Serialize;

use crate::generation::Generation;
use crate::wire::Usage;

/// As the replies recorded it, so a cached reply costs what it did at first.
#[derive(Clone, Copy, Serialize)]
pub struct Cost {
    pub calls: usize,
    /// Absent unless the server counted every reply.
    pub prompt_tokens: Option<u64>,
    pub reply_tokens: Option<u64>,
    pub seconds: f64,
}

impl Cost {
    pub fn of(run: &Generation) -> Self {
        // A run from a link may hold any numbers.
        let tokens = |of: fn(Usage) -> u64| {
            run.replies().try_fold(0, |sum: u64, it| sum.checked_add(of(it.usage?)))
        };
        Self {
            calls: run.replies().count(),
            prompt_tokens: tokens(|usage| usage.prompt_tokens),
            reply_tokens: tokens(|usage| usage.reply_tokens),
            seconds: run.replies().map(|it| it.millis as f64).sum::<f64>() / 1000.0,
        }
    }
}
