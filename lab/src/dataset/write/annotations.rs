//! A2C: each function with the comment above it.
//!
//! Files that are no near-duplicates still share functions, so leaks are also sought one by one.

use std::collections::HashSet;
use std::path::Path;

use futures::{Stream, StreamExt, TryStreamExt, stream};
use serde::{Deserialize, Serialize};

use super::{Row, Rows, fenced};
use crate::dataset::dropped::{Dropped, Reason};
use crate::dataset::functions::{Function, functions, lone_function};
use crate::dataset::lines::Spool;
use crate::dataset::similar::Index;
use crate::dataset::source::{Form, Item};
use crate::dataset::tally::Tally;
use crate::dataset::{Set, prompts};

/// About 2,000 tokens, which is the paper's length for a whole row.
const MAX_PAIR_BYTES: usize = 8 << 10;

#[derive(Serialize, Deserialize)]
struct Pair {
    entry: usize,
    id: String,
    licence: Option<String>,
    comment: String,
    code: String,
}

/// Decides which functions of one split make pairs.
struct Sieve<'a> {
    excluded: &'a Index,
    seen: HashSet<u64>,
}

/// `trained_code` gives the contracts of the other sets' training split, with their imports.
pub async fn write_annotations(
    entries: &[usize],
    trained_code: impl Iterator<Item = anyhow::Result<String>>,
    excluded: &Index,
    scratch: &Path,
    rows: &mut Rows<'_>,
    dropped: &mut Dropped,
) -> anyhow::Result<()> {
    let tally = Tally::start("Extracting functions", Some(entries.len()));
    let (corpus, test) = (rows.corpus, rows.test);
    let side = |is_test: bool| {
        let entries = entries.iter().filter(move |entry| test.contains(entry) == is_test);
        parsed(entries.map(|&entry| Ok((entry, corpus.items.get(entry)?))))
            .inspect(|_| tally.count())
    };

    let (mut held, mut signatures) = (Spool::new(scratch)?, Vec::new());
    let (mut files, mut sieve) = (side(true), Sieve { excluded, seen: HashSet::new() });
    while let Some((entry, item, found)) = files.try_next().await? {
        for (pair, function) in sieve.pairs(entry, &item, found.as_deref(), dropped)? {
            held.push(&pair)?;
            signatures.push(function.signature.clone());
        }
    }

    let mut leaked = vec![false; signatures.len()];
    let index = Index::new(signatures);
    let mut mark = |found: Option<Vec<Function>>| {
        for function in found.iter().flatten() {
            index.near(&function.signature).for_each(|at| leaked[at] = true);
        }
    };
    let (mut files, mut sieve) = (side(false), Sieve { excluded, seen: HashSet::new() });
    while let Some((entry, item, found)) = files.try_next().await? {
        let pairs = sieve.pairs(entry, &item, found.as_deref(), dropped)?;
        pairs.into_iter().try_for_each(|(pair, _)| pair.write(rows))?;
        mark(found);
    }
    let mut files =
        parsed(trained_code.map(|text| Ok((0, Item { text: text?, ..Item::default() }))));
    while let Some((.., found)) = files.try_next().await? {
        mark(found);
    }

    leaked.into_iter().enumerate().try_for_each(|(at, is_leaked)| {
        let pair: Pair = held.get(at)?;
        if is_leaked {
            dropped.add(&pair.id, Reason::LEAKED_FUNCTION, "")
        } else {
            pair.write(rows)
        }
    })
}

/// On every core, in order.
fn parsed(
    items: impl Iterator<Item = anyhow::Result<(usize, Item)>>,
) -> impl Stream<Item = anyhow::Result<(usize, Item, Option<Vec<Function>>)>> + Unpin {
    let parse = |(entry, item): (usize, Item)| {
        let found = match &item.form {
            Form::Function { comment } => lone_function(&item.text, comment),
            _ => functions(&item.text),
        };
        (entry, item, found)
    };
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    let tasks =
        stream::iter(items).map(move |item| tokio::task::spawn_blocking(move || item.map(parse)));
    tasks.buffered(2 * cores).map(|joined| joined?)
}

impl Sieve<'_> {
    fn pairs<'a>(
        &mut self,
        entry: usize,
        item: &Item,
        found: Option<&'a [Function]>,
        dropped: &mut Dropped,
    ) -> anyhow::Result<Vec<(Pair, &'a Function)>> {
        let mut pairs = Vec::new();
        match found {
            None => dropped.add(&item.id, Reason::SYNTAX, "")?,
            Some(found) if found.iter().all(|function| function.comment.is_none()) => {
                dropped.add(&item.id, Reason::NO_COMMENTS, "")?;
            }
            Some(_) => {}
        }
        for function in found.unwrap_or_default() {
            let Function { comment: Some(comment), code, name, .. } = function else { continue };
            let id = format!("{}#{name}", item.id);
            let reason = match () {
                () if function.has_error => Reason::SYNTAX,
                () if comment.len() + code.len() > MAX_PAIR_BYTES => Reason::LONG_FUNCTION,
                () if !self.seen.insert(function.fingerprint) => Reason::REPEATED_FUNCTION,
                () if self.excluded.near(&function.signature).next().is_some() => {
                    Reason::EXCLUDED_FUNCTION
                }
                () => {
                    let (licence, comment, code) =
                        (item.licence.clone(), comment.clone(), code.clone());
                    pairs.push((Pair { entry, id, licence, comment, code }, function));
                    continue;
                }
            };
            dropped.add(&id, reason, "")?;
        }
        Ok(pairs)
    }
}

impl Pair {
    fn write(self, rows: &mut Rows) -> anyhow::Result<()> {
        let Self { entry, id, licence, comment, code } = &self;
        let (prompt, reply, licence) =
            (prompts::function(comment), fenced(code), licence.as_deref());
        rows.add(Row { set: Set::A2c, entry: *entry, id, licence, step: None, prompt, reply })
    }
}
