//! `summary.json`: one object for each arm. The table, the CSV and the page all read from it.

use std::collections::BTreeMap;

use serde_json::json;
use shared::score::{Cost, Estimate, Scores, SecurityScores};

use super::{Object, Report, object};
use crate::sample::Judged;

impl Report {
    pub fn summaries(&self) -> Vec<Object> {
        (0..self.arms.len()).map(|arm| self.summary(arm)).collect()
    }

    fn summary(&self, index: usize) -> Object {
        let (arm, planned) = &self.arms[index];
        let scored: Vec<_> = self.scored().filter(|(sample, _)| sample.arm == index).collect();
        let mut tasks: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for (sample, judged) in &scored {
            tasks.entry(sample.task).or_default().push(&judged.outcome);
        }
        let tasks: Vec<_> = tasks.into_values().collect();
        let finished = self.samples.iter().filter(|sample| sample.arm == index).count();
        let count = |is: fn(&Judged) -> bool| scored.iter().filter(|(_, it)| is(it)).count();
        let mean = |of: fn(Cost) -> Option<f64>| {
            let values: Vec<_> = scored.iter().filter_map(|(_, it)| of(it.cost?)).collect();
            (!values.is_empty()).then(|| values.iter().sum::<f64>() / values.len() as f64)
        };
        let estimates = estimates(&Scores::of(&tasks));
        let intervals = estimates.iter().map(|(key, estimate)| {
            (key.clone(), json!(estimate.map(|estimate| [estimate.low, estimate.high])))
        });

        let mut summary = object(arm);
        summary.extend(object(json!({
            "partial": scored.len() < *planned,
            "planned": planned,
            "samples": scored.len(),
            "tasks": tasks.len(),
            "failures": finished - scored.len(),
        })));
        summary
            .extend(estimates.iter().map(|(key, it)| (key.clone(), json!(it.map(|it| it.value)))));
        summary.extend(object(json!({
            "calls": mean(|cost| Some(cost.calls as f64)),
            "prompt_tokens": mean(|cost| Some(cost.prompt_tokens? as f64)),
            "reply_tokens": mean(|cost| Some(cost.reply_tokens? as f64)),
            "seconds": mean(|cost| Some(cost.seconds)),
            "cut_off": count(|judged| judged.cut_off),
            "prompt_too_long": count(|judged| judged.prompt_too_long),
            "not_analysed": count(|judged| judged.outcome.is_unanalysed()),
            "verified": count(|judged| judged.outcome.obeys.is_some()),
            "partly_tested": count(|judged| judged.outcome.partly_tested),
            "not_verified": count(|judged| judged.outcome.not_verified),
            "renamed": count(Judged::is_renamed),
            "seed": self.setup.map(|setup| setup.seed),
            "schema": self.setup.map(|setup| setup.schema),
            "other_kinds_only": self.setup.map(|setup| setup.other_kinds_only),
            "fix_violations": self.setup.map(|setup| setup.fix_violations),
            "conventions": self.conventions().join("\n\n"),
            "intervals": intervals.collect::<Object>(),
        })));
        summary
    }
}

fn estimates(scores: &Scores) -> Vec<(String, Option<Estimate>)> {
    let mut all = Vec::from(
        [
            ("cpr", scores.cpr),
            ("complete", scores.complete),
            ("fsm_passed", scores.fsm_passed),
            ("obeys", scores.obeys),
            ("tests_passed", scores.tests_passed),
            ("tests_floor", scores.tests_floor),
            ("groups_passed", scores.groups_passed),
            ("groups_floor", scores.groups_floor),
        ]
        .map(|(key, estimate)| (key.to_owned(), estimate)),
    );
    all.extend(security(&scores.security, ""));
    all.extend(security(&scores.security_with_libraries, "_with_libraries"));
    for at in &scores.pass_at_k {
        all.push((format!("pass@{}", at.k), Some(at.contract)));
        all.push((format!("group_pass@{}", at.k), Some(at.group)));
    }
    all
}

fn security(scores: &SecurityScores, suffix: &str) -> [(String, Option<Estimate>); 5] {
    [
        ("vrs", scores.vrs),
        ("zrcp", scores.zrcp),
        ("hrcp", scores.hrcp),
        ("zrcp_compiled", scores.zrcp_compiled),
        ("hrcp_compiled", scores.hrcp_compiled),
    ]
    .map(|(key, estimate)| (format!("{key}{suffix}"), estimate))
}
