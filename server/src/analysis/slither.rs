//! One run of Slither on solc's output, and its results as findings.

use std::collections::BTreeMap;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use serde_json::Value;
use serde_json::value::RawValue;
use shared::text::Span;
use shared::wire::{Finding, Level, Security};

use super::compile::Checked;
use super::description::tidy;
use super::project::Project;
use super::worker::{Fault, Pool};

#[derive(Serialize)]
struct Job<'a> {
    solc: &'a str,
    sources: Option<&'a RawValue>,
    texts: BTreeMap<&'a str, &'a str>,
}

#[derive(Deserialize)]
pub struct Report {
    pub version: String,
    results: Vec<Detection>,
}

#[derive(Deserialize)]
struct Detection {
    check: String,
    impact: Level,
    confidence: Level,
    description: String,
    elements: Vec<Value>,
}

/// A finding with the place by which it is ordered and merged.
struct Placed {
    file: String,
    first_line: u64,
    last_line: u64,
    finding: Finding,
}

pub async fn run(pool: &Pool, checked: &Checked, limit: Duration) -> Result<Report, Fault> {
    let output = &checked.output;
    let texts = checked.project.files.iter().chain(&output.imports);
    let texts = texts.map(|(path, text)| (path.as_str(), text.as_str())).collect();
    pool.run(&Job { solc: output.version(), sources: output.sources.as_deref(), texts }, limit)
        .await
}

impl Report {
    /// Gravest first, then in the order of the source.
    pub fn security(self, project: &Project) -> Security {
        let mut placed: Vec<_> = self.results.into_iter().map(|it| it.place(project)).collect();
        placed.sort_by(|a, b| a.merge_order().cmp(&b.merge_order()));
        placed.dedup_by(|next, kept| kept.absorb(next));
        placed.sort_by_cached_key(|Placed { finding, .. }| {
            (
                std::cmp::Reverse((finding.impact, finding.confidence)),
                finding.file.clone(),
                finding.span,
            )
        });
        let (own, library): (Vec<_>, _) =
            placed.into_iter().partition(|one| project.is_own(&one.file));
        let findings = |placed: Vec<Placed>| placed.into_iter().map(|one| one.finding).collect();
        Security::Analysed { findings: findings(own), library_findings: findings(library) }
    }
}

impl Detection {
    /// A result belongs to a library only when none of its elements is in the user's source.
    fn place(self, project: &Project) -> Placed {
        let is_own = |element: &&Value| {
            let file = element["source_mapping"]["filename_relative"].as_str();
            file.is_some_and(|file| project.is_own(file))
        };
        let element = self.elements.iter().find(is_own).or(self.elements.first());
        let element = element.unwrap_or(&Value::Null);
        let mapping = &element["source_mapping"];
        let file = mapping["filename_relative"].as_str().unwrap_or(&project.roots[0]);
        let own_file = Some(file).filter(|file| project.is_own(file));
        let lines = || mapping["lines"].as_array().into_iter().flatten().filter_map(Value::as_u64);
        let bytes = mapping["start"].as_u64().zip(mapping["length"].as_u64());
        let span =
            bytes.map(|(start, length)| Span::new(start as usize, (start + length) as usize));
        Placed {
            file: file.to_owned(),
            first_line: lines().min().unwrap_or(0),
            last_line: lines().max().unwrap_or(0),
            finding: Finding {
                detector: self.check,
                impact: self.impact,
                confidence: self.confidence,
                description: tidy(&self.description, own_file.unwrap_or_default()),
                subject: subject(element),
                span: span.filter(|_| own_file.is_some()),
                file: own_file.and_then(|file| project.label(file)),
            },
        }
    }
}

impl Placed {
    fn merge_order(&self) -> impl Ord {
        let Finding { detector, span, description, .. } = &self.finding;
        (&self.file, detector, self.first_line, span, description)
    }

    /// Takes in the next finding if it is of the same detector and their lines overlap.
    fn absorb(&mut self, next: &Self) -> bool {
        let (kept, other) = (&mut self.finding, &next.finding);
        if (&self.file, &kept.detector) != (&next.file, &other.detector)
            || next.first_line > self.last_line
        {
            return false;
        }
        self.last_line = self.last_line.max(next.last_line);
        if let (Some(span), Some(other)) = (&mut kept.span, other.span) {
            span.end = span.end.max(other.end);
        }
        kept.description.extend(["\n", &other.description]);
        true
    }
}

/// Such as `Jar.take()`. A statement goes by the function that holds it.
fn subject(element: &Value) -> String {
    let fields = &element["type_specific_fields"];
    let parent = fields.get("parent").map(subject);
    let name = fields["signature"].as_str().or(element["name"].as_str()).unwrap_or_default();
    match parent {
        Some(parent) if element["type"] == "node" => parent,
        Some(parent) => format!("{parent}.{name}"),
        None => name.to_owned(),
    }
}
