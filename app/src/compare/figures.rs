//! The rows of the table that compares two runs.

use shared::generation::{Generation, Revision, Verification};
use shared::score::Cost;
use shared::text::count_of;
use shared::wire::{Finding, Level};

pub const ROWS: [&str; 7] =
    ["Findings", "Obeys its machine", "Model", "Model calls", "Model time", "Tokens", "Tool time"];

/// In the order of [`ROWS`].
pub fn figures(run: &Generation) -> [String; 7] {
    let revisions = run.revisions();
    let best = Revision::best(&revisions).filter(|best| !best.record.claimed);
    let obeys = match best.and_then(|best| best.record.verification.as_ref()) {
        _ if !run.settings.method.uses_machine() => "This method has none".into(),
        Some(Verification::Obeys { untested: 0, .. }) => "Yes".into(),
        Some(Verification::Obeys { untested, .. }) => {
            format!("{} untested", count_of(*untested, "transition"))
        }
        Some(Verification::Violates { breaches }) => {
            format!("No: {}", count_of(breaches.len(), "violation"))
        }
        _ => "Not verified".into(),
    };
    let cost = Cost::of(run);
    let tokens = cost.prompt_tokens.zip(cost.reply_tokens);
    let [calls, time, tokens] = [
        cost.calls.to_string(),
        format!("{:.1} s", cost.seconds),
        tokens.map_or("Not reported".into(), |(prompt, reply)| format!("{prompt} in, {reply} out")),
    ]
    .map(|figure| if run.script_note().is_some() { "Scripted".into() } else { figure });
    let analyses = revisions.iter().filter_map(Revision::analysis);
    [
        best.and_then(Revision::findings).map_or("Not analysed".into(), by_impact),
        obeys,
        run.models().unwrap_or_else(|| "None".into()),
        calls,
        time,
        tokens,
        format!("{:.1} s", analyses.fold(0.0, |sum, it| sum + it.millis as f64) / 1000.0),
    ]
}

fn by_impact(findings: &[Finding]) -> String {
    let count =
        |level| format!("{} {level:?}", findings.iter().filter(|it| it.impact == level).count());
    [Level::High, Level::Medium, Level::Low].map(count).join(", ")
}
