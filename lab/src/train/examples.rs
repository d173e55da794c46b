//! Writes the tokenized examples that the trainer reads, and counts those that are too long.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::Path;

use anyhow::Context;
use serde::{Deserialize, Serialize};
use serde_json::json;
use server::model::ChatTemplate;

use super::sequence::{self, Sequence};
use super::sets::{Conversation, Set, Split};
use super::settings::Settings;
use crate::cache::digest;

pub const TRAINING_FILE: &str = "train.jsonl";
pub const TOO_LONG_FILE: &str = "too-long.jsonl";
/// Enough to keep the tokenizer's threads busy.
const ROWS_AT_ONCE: usize = 64;

pub fn held_out_file(set: &str) -> String {
    format!("test-{set}.jsonl")
}

/// What became of one split of one set.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Count {
    pub set: String,
    pub split: Split,
    pub rows: usize,
    pub too_long: usize,
    /// The tokens of the longest row, whether it is used or not.
    pub longest: usize,
    pub used: usize,
    pub sequences: usize,
    pub tokens: usize,
    pub reply_tokens: usize,
}

pub struct Maker<'a, Encode> {
    pub template: &'a ChatTemplate,
    pub encode: Encode,
    pub max_tokens: usize,
    pub settings: &'a Settings,
}

impl<Encode: AsyncFnMut(Vec<String>) -> anyhow::Result<Vec<Vec<u32>>>> Maker<'_, Encode> {
    pub async fn write(&mut self, sets: &[Set], folder: &Path) -> anyhow::Result<Vec<Count>> {
        let create = |name: &str| File::create(folder.join(name)).map(BufWriter::new);
        let (mut training, mut too_long) = (create(TRAINING_FILE)?, create(TOO_LONG_FILE)?);
        let mut counts = Vec::new();
        for set in sets {
            counts.push(self.write_split(set, Split::Train, &mut training, &mut too_long).await?);
            let mut held_out = create(&held_out_file(&set.name))?;
            counts.push(self.write_split(set, Split::Test, &mut held_out, &mut too_long).await?);
        }
        Ok(counts)
    }

    async fn write_split(
        &mut self,
        set: &Set,
        split: Split,
        out: &mut impl Write,
        too_long: &mut impl Write,
    ) -> anyhow::Result<Count> {
        // The held-out rows do not follow the seed, so that runs can be compared.
        let (limit, seed) = match split {
            Split::Train => (self.settings.limit, self.settings.seed),
            Split::Test => (Some(self.settings.test_limit), 0),
        };
        let mut count = Count { set: set.name.clone(), split, ..Count::default() };
        let mut drawn = BTreeMap::new();
        let mut rows = set.read(split)?.peekable();
        while rows.peek().is_some() {
            let chunk: Vec<_> = rows.by_ref().take(ROWS_AT_ONCE).collect::<Result<_, _>>()?;
            let tokenized = self.tokenize(&chunk).await;
            let tokenized = tokenized.with_context(|| set.path(split).display().to_string())?;
            for (Conversation { line, .. }, sequences) in chunk.iter().zip(tokenized) {
                let tokens = sequences.iter().map(|it| it.input_ids.len()).max().unwrap_or(0);
                count.rows += 1;
                count.longest = count.longest.max(tokens);
                if tokens > self.max_tokens {
                    count.too_long += 1;
                    let row =
                        json!({"set": set.name, "split": split, "line": line, "tokens": tokens});
                    writeln!(too_long, "{row}")?;
                } else if let Some(limit) = limit {
                    drawn.insert(digest(&json!([seed, set.name, count.rows])), sequences);
                    if drawn.len() > limit {
                        drawn.pop_last();
                    }
                } else {
                    count.write(&sequences, out)?;
                }
            }
        }
        drawn.values().try_for_each(|sequences| count.write(sequences, out))?;
        out.flush()?;
        too_long.flush()?;
        Ok(count)
    }

    async fn tokenize(&mut self, rows: &[Conversation]) -> anyhow::Result<Vec<Vec<Sequence>>> {
        let texts = rows.iter().map(|Conversation { line, turns }| {
            sequence::texts(self.template, turns).with_context(|| format!("line {line}"))
        });
        let texts: Vec<_> = texts.collect::<Result<_, _>>()?;
        let mut tokens = (self.encode)(texts.concat()).await?.into_iter();
        let of_row = |texts: &Vec<_>| tokens.by_ref().take(texts.len()).collect::<Vec<_>>();
        Ok(texts.iter().map(of_row).map(|tokens| sequence::join(&tokens)).collect())
    }
}

impl Count {
    fn write(&mut self, sequences: &[Sequence], out: &mut impl Write) -> anyhow::Result<()> {
        self.used += 1;
        for sequence in sequences {
            self.sequences += 1;
            self.tokens += sequence.input_ids.len();
            self.reply_tokens += sequence.reply_tokens();
            serde_json::to_writer(&mut *out, sequence)?;
            writeln!(out)?;
        }
        Ok(())
    }
}
