//! A person's decisions on items: made at the terminal, or written into `review.jsonl`.

use std::collections::HashMap;
use std::fs::{self, OpenOptions};
use std::io::{Write, stdin};
use std::path::PathBuf;

use anyhow::Context;
use serde::{Deserialize, Serialize};
use serde_json::json;
use server::cli::snippet::inert;
use shared::generation::Verification;
use tokio::sync::oneshot;

use super::corpus::Entry;
use super::label::Triple;
use super::lines::cannot_write;
use crate::cache::digest;
use crate::tasks::rows;

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Decision {
    Accept,
    Reject,
}

#[derive(Serialize, Deserialize)]
struct Row {
    id: String,
    decision: Decision,
    /// The name of its code. With one, a decision follows the code wherever it moves.
    group: Option<String>,
    /// A hash of what the person saw.
    seen: Option<String>,
}

pub struct Review {
    path: PathBuf,
    /// By group, or else by id, each after its place in the file.
    rows: HashMap<String, (usize, Row)>,
    count: usize,
}

fn seen(triple: &Triple) -> String {
    hex::encode(&digest(&json!([triple.requirement, triple.machine, triple.code]))[..8])
}

impl Review {
    /// Of two decisions on one item, the later stands.
    pub fn load(path: PathBuf) -> anyhow::Result<Self> {
        let is_empty = fs::read(&path).map_or(!path.exists(), |it| it.trim_ascii().is_empty());
        let rows = if is_empty { Ok(Vec::new()) } else { rows::read::<Row>(&path) };
        let rows = rows.with_context(|| format!("cannot use {}", path.display()))?;
        let mut review = Self { path, rows: HashMap::new(), count: 0 };
        rows.into_iter().for_each(|row| review.add(row.fields));
        Ok(review)
    }

    fn add(&mut self, row: Row) {
        self.count += 1;
        self.rows.insert(row.group.clone().unwrap_or(row.id.clone()), (self.count, row));
    }

    /// The ids of the decisions that are about none of these.
    pub fn strays(&self, entries: &[Entry]) -> Vec<&str> {
        let mut rows: HashMap<_, _> = self.rows.iter().collect();
        for entry in entries {
            rows.remove(&entry.id);
            rows.remove(&entry.code_name());
        }
        rows.into_values().map(|(_, row)| row.id.as_str()).collect()
    }

    fn about(&self, entry: &Entry) -> Option<&Row> {
        let rows = [self.rows.get(&entry.id), self.rows.get(&entry.code_name())];
        rows.into_iter().flatten().max_by_key(|(place, _)| *place).map(|(_, row)| row)
    }

    pub fn rejects(&self, entry: &Entry) -> bool {
        self.about(entry).is_some_and(|row| row.decision == Decision::Reject)
    }

    /// An acceptance lapses when the labels or the code change.
    pub fn accepts(&self, entry: &Entry, triple: &Triple) -> bool {
        let row = self.about(entry).filter(|row| row.decision == Decision::Accept);
        row.is_some_and(|row| row.seen.as_ref().is_none_or(|it| *it == seen(triple)))
    }

    /// Shows an item and saves the answer at once. False when the person has had enough.
    pub async fn ask(
        &mut self,
        entry: &Entry,
        triple: &Triple,
        place: &str,
    ) -> anyhow::Result<bool> {
        eprintln!("{}", inert(&page(&entry.id, triple, place)));
        let decision = loop {
            eprint!("[a]ccept, [r]eject, [s]kip, [q]uit reviewing? ");
            match read_line().await?.unwrap_or("q".into()).trim().to_lowercase().as_str() {
                "a" | "accept" => break Decision::Accept,
                "r" | "reject" => break Decision::Reject,
                "s" | "skip" => return Ok(true),
                "q" | "quit" => return Ok(false),
                _ => {}
            }
        };
        let row = Row {
            id: entry.id.clone(),
            group: Some(entry.code_name()),
            decision,
            seen: Some(seen(triple)),
        };
        let file = OpenOptions::new().create(true).append(true).open(&self.path);
        let saved =
            file.and_then(|mut file| file.write_all(format!("{}\n", json!(row)).as_bytes()));
        saved.with_context(|| cannot_write(&self.path))?;
        self.add(row);
        Ok(true)
    }
}

/// On a thread that nothing waits for, so that Ctrl-C ends the program.
async fn read_line() -> anyhow::Result<Option<String>> {
    let (sender, line) = oneshot::channel();
    std::thread::spawn(|| sender.send(stdin().lines().next().transpose()));
    Ok(line.await??)
}

/// The labels come last, since they are what must be on the screen.
fn page(id: &str, triple: &Triple, place: &str) -> String {
    let Triple { code, machine, requirement, .. } = triple;
    let states = machine.states.iter().map(|state| {
        let moves = state.transitions.iter().map(|it| {
            format!("\n    {} -> {}, emits {}  {}", it.action, it.target, it.trigger, it.condition)
        });
        let start = if state.name == machine.initial_state { " (initial)" } else { "" };
        format!("  {}{start}{}\n", state.name, moves.collect::<String>())
    });
    let verdict = match &triple.verification {
        Some(Verification::NotVerified { reason }) => format!("Not verified: {reason}"),
        _ => "No call was found that breaks the machine.".into(),
    };
    let scores = triple.scores.map_or("none".into(), |scores| scores.to_string());
    format!(
        "\n{code}\nRequirement:\n{requirement}\n\nMachine:\n{}\n{verdict}\nScores: {scores}\n{place}: {id}",
        states.collect::<String>()
    )
    .replace('\t', "    ")
}
