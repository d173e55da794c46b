//! Finds a dataset's sets, and reads their conversations a line at a time.

use std::fs::{self, File};
use std::io::BufReader;
use std::path::{Path, PathBuf};

use anyhow::{Context, anyhow, ensure};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use sha2::{Digest, Sha256};
use shared::text::normalize;
use shared::wire::{Message, Role};

use crate::jsonl;

#[derive(clap::Args)]
pub struct SetChoice {
    /// Train only on these sets [default: every set of the dataset]
    #[arg(long, value_name = "NAME,...", value_delimiter = ',')]
    sets: Vec<String>,

    /// Leave these sets out, such as a2c for the paper's ablation
    #[arg(long, value_name = "NAME,...", value_delimiter = ',')]
    without: Vec<String>,
}

pub struct Set {
    pub name: String,
    folder: PathBuf,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Split {
    #[default]
    Train,
    Test,
}

pub struct Conversation {
    /// Counted from 1.
    pub line: usize,
    pub turns: Vec<Turn>,
}

#[derive(Serialize, Deserialize)]
pub struct Turn {
    #[serde(flatten)]
    pub message: Message,
    /// 0 marks a reply that is only a part of the prompt, such as a worked example.
    pub weight: Option<f64>,
}

impl Turn {
    pub fn is_learned(&self) -> bool {
        self.message.role == Role::Assistant && self.weight != Some(0.0)
    }
}

impl SetChoice {
    /// A set is a folder with a `train.jsonl`: one in `dataset`, or else `dataset` itself.
    pub fn find(&self, dataset: &Path) -> anyhow::Result<Vec<Set>> {
        let shown = dataset.display();
        let entries = fs::read_dir(dataset)
            .with_context(|| format!("cannot open {shown} as the folder of a dataset"))?;
        let mut sets: Vec<_> = entries.flatten().filter_map(|it| Set::at(it.path())).collect();
        if sets.is_empty() {
            sets.extend(Set::at(dataset.canonicalize()?));
        }
        ensure!(!sets.is_empty(), "{shown} has no train.jsonl; `fsm-scg-lab dataset` makes them");
        sets.sort_by(|a, b| a.name.cmp(&b.name));
        let is = |set: &Set, name: &String| set.name.eq_ignore_ascii_case(name.trim());
        for name in self.sets.iter().chain(&self.without) {
            let known: Vec<_> = sets.iter().map(|set| set.name.as_str()).collect();
            let exists = sets.iter().any(|set| is(set, name));
            ensure!(exists, "{shown} has no set {name}; it has {}", known.join(", "));
        }
        sets.retain(|set| {
            let is_among = |names: &[String]| names.iter().any(|name| is(set, name));
            (self.sets.is_empty() || is_among(&self.sets)) && !is_among(&self.without)
        });
        ensure!(!sets.is_empty(), "--without leaves no set");
        Ok(sets)
    }
}

impl Set {
    fn at(folder: PathBuf) -> Option<Self> {
        let set = Self { name: folder.file_name()?.to_string_lossy().into(), folder };
        set.path(Split::Train).is_file().then_some(set)
    }

    pub fn path(&self, split: Split) -> PathBuf {
        self.folder.join(match split {
            Split::Train => "train.jsonl",
            Split::Test => "test.jsonl",
        })
    }

    /// A split with no file is empty.
    pub fn read(
        &self,
        split: Split,
    ) -> anyhow::Result<impl Iterator<Item = anyhow::Result<Conversation>> + use<>> {
        let path = self.path(split);
        let file = path.exists().then(|| File::open(&path)).transpose();
        let file = file.with_context(|| format!("cannot open {}", path.display()))?;
        let rows = file.into_iter().flat_map(|file| jsonl::rows(BufReader::new(file)));
        Ok(rows.map(move |(line, row)| {
            let turns = row.map_err(anyhow::Error::msg).and_then(turns_of);
            let turns = turns.with_context(|| format!("{}, line {line}", path.display()))?;
            Ok(Conversation { line, turns })
        }))
    }
}

fn turns_of(row: Value) -> anyhow::Result<Vec<Turn>> {
    #[derive(Deserialize)]
    struct Row {
        messages: Vec<Turn>,
    }
    let Row { messages: mut turns } = serde_json::from_value(row)
        .map_err(|error| anyhow!("each line must be a JSON object with `messages`: {error}"))?;
    let roles: Vec<_> = turns.iter().map(|turn| turn.message.role).collect();
    let roles = roles.strip_prefix(&[Role::System]).unwrap_or(&roles);
    ensure!(
        roles.chunks(2).all(|pair| pair == [Role::User, Role::Assistant]),
        "after a system message, if any, user and assistant must take turns, and the assistant last"
    );
    ensure!(turns.iter().any(Turn::is_learned), "it has no reply to learn from");
    let is_blank = |turn: &Turn| turn.is_learned() && turn.message.content.trim().is_empty();
    ensure!(!turns.iter().any(is_blank), "a reply is empty");
    for Turn { message, weight } in &mut turns {
        ensure!(weight.is_none_or(|it| it == 0.0 || it == 1.0), "a weight must be 0 or 1");
        message.content = normalize(&message.content);
    }
    Ok(turns)
}

/// Reads every row, so that a fault shows before anything is installed, and gives their hash.
pub async fn check(sets: &[Set]) -> anyhow::Result<String> {
    let (mut hash, mut to_train_on) = (Sha256::new(), 0);
    for (set, split) in sets.iter().flat_map(|set| [(set, Split::Train), (set, Split::Test)]) {
        for conversation in set.read(split)? {
            hash.update(serde_json::to_vec(&(&set.name, split, conversation?.turns))?);
            to_train_on += usize::from(split == Split::Train);
            // Lets Ctrl-C be heard.
            tokio::task::coop::consume_budget().await;
        }
    }
    ensure!(to_train_on > 0, "the chosen sets have no training example");
    Ok(hex::encode(&hash.finalize()[..8]))
}
