//! Which settings a run tries, and the seed of each sample.

use serde_json::json;
use shared::check::Rules;
use shared::generation::{Method, Settings};

use crate::cache::digest;
use crate::sample::Arm;

/// Every combination, once. Rules and feedback mean nothing to a method without a SmartFSM.
pub fn settings(
    methods: &[Method],
    rules: &[Rules],
    feedback: &[u8],
    common: &Settings,
) -> Vec<Settings> {
    let mut all = Vec::new();
    for &method in methods {
        for (&rules, &feedback) in rules.iter().flat_map(|it| feedback.iter().map(move |n| (it, n)))
        {
            let plain = Settings { method, ..common.clone() };
            let one =
                if method.uses_machine() { Settings { rules, feedback, ..plain } } else { plain };
            if !all.contains(&one) {
                all.push(one);
            }
        }
    }
    all
}

pub fn arm(model: &str, settings: &Settings) -> Arm {
    let applies = settings.method.uses_machine();
    Arm {
        method: settings.method.to_string(),
        model: model.into(),
        rules: applies.then_some(settings.rules),
        feedback: applies.then_some(settings.feedback),
    }
}

/// The same for every method, so that methods share the replies to the questions that they share.
pub fn seed(run: u32, task: &str, sample: usize) -> u32 {
    let [a, b, c, d, ..] = digest(&json!([run, task, sample]));
    // Some servers take a signed 32-bit seed, and each further question adds one.
    u32::from_be_bytes([a, b, c, d]) >> 2
}
