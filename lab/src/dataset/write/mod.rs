//! Writes the sets as chat rows, and counts what went into them.

mod annotations;
pub mod card;
mod contracts;
mod guided;

use std::collections::{BTreeMap, HashSet};

use serde::Serialize;
use serde_json::{Value, json};
use shared::generation::Purpose;
use shared::wire::{Message, Role};

pub use self::annotations::write_annotations;
pub use self::contracts::Contracts;
pub use self::guided::write_steps;
use super::Set;
use super::corpus::Corpus;
use super::folder::{Folder, file_of};
use super::lines::Lines;

pub const NO_LICENCE: &str = "not stated";

#[derive(Serialize)]
pub struct Size {
    pub set: Set,
    pub train: usize,
    pub test: usize,
}

pub struct Rows<'a> {
    corpus: &'a Corpus,
    test: &'a HashSet<usize>,
    /// For training, and for the test.
    files: BTreeMap<Set, [Lines; 2]>,
    /// The licence of each entry that has a row.
    used: BTreeMap<usize, String>,
}

/// A question and the reply that is to be learnt.
pub struct Row<'a> {
    pub set: Set,
    pub entry: usize,
    pub id: &'a str,
    pub licence: Option<&'a str>,
    /// Which question of a method it is, in a set that has several.
    pub step: Option<Purpose>,
    pub prompt: Vec<Message>,
    pub reply: String,
}

pub fn fenced(code: &str) -> String {
    format!("```solidity\n{}\n```", code.trim_end())
}

impl<'a> Rows<'a> {
    pub fn create(
        folder: &Folder,
        sets: &[Set],
        corpus: &'a Corpus,
        test: &'a HashSet<usize>,
    ) -> anyhow::Result<Self> {
        let mut files = BTreeMap::new();
        for &set in sets {
            files.insert(
                set,
                [folder.lines(&file_of(set, false))?, folder.lines(&file_of(set, true))?],
            );
        }
        Ok(Self { corpus, test, files, used: BTreeMap::new() })
    }

    /// A row of a set that was not chosen is passed over.
    pub fn add(&mut self, row: Row) -> anyhow::Result<()> {
        let Row { set, entry, id, licence, step, prompt, reply } = row;
        let Some(files) = self.files.get_mut(&set) else { return Ok(()) };
        // An earlier reply is a worked example in the prompt, and a weight of 0 tells trainers so.
        let prompt = prompt.into_iter().map(|message| match message.role {
            Role::Assistant => {
                json!({ "role": message.role, "content": message.content, "weight": 0 })
            }
            _ => json!(message),
        });
        let messages: Value =
            prompt.chain([json!(Message { role: Role::Assistant, content: reply })]).collect();
        let licence = licence.unwrap_or(NO_LICENCE);
        let group = self.corpus.group(entry);
        let mut row = json!({ "messages": messages, "id": id, "group": group, "license": licence });
        if let Some(step) = step {
            row["step"] = json!(step);
        }
        self.used.entry(entry).or_insert_with(|| licence.into());
        files[usize::from(self.test.contains(&entry))].add(&row)
    }

    pub fn finish(self) -> anyhow::Result<(Vec<Size>, BTreeMap<usize, String>)> {
        let sizes = self.files.into_iter().map(|(set, [train, test])| {
            Ok(Size { set, train: train.finish()?, test: test.finish()? })
        });
        Ok((sizes.collect::<anyhow::Result<_>>()?, self.used))
    }
}
