//! All the items: cleaned, grouped by likeness, and the most complete of each group kept.
//!
//! Their text is on disk. Memory holds an id, a rank and a signature for each.

use std::cmp::Reverse;
use std::collections::HashMap;

use serde::Serialize;
use server::analysis::MAX_SOURCE_BYTES;

use super::Options;
use super::dropped::{Dropped, Reason};
use super::exclusion::Exclusions;
use super::folder::Folder;
use super::lines::Spool;
use super::similar::{Code, Index, Signature, fingerprint};
use super::source::{self, Form, Item, Unread, clean, licence_in};
use super::tally::Tally;

pub const EXAMPLES_SOURCE: &str = "the built-in examples";

/// How much of a contract with labels an item is.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Standing {
    NoContract,
    Unlabelled,
    Labelled,
    Example,
}

pub struct Entry {
    pub id: String,
    /// An index into the corpus's sources.
    pub source: usize,
    pub fingerprint: u64,
    /// The index of the entry that was kept of its group.
    pub kept: usize,
    pub standing: Standing,
    /// Tokens of code, and then bytes with comments.
    size: (usize, usize),
}

#[derive(Serialize)]
pub struct Source {
    pub name: String,
    pub read: usize,
    /// Those that are in a set.
    pub used: usize,
}

pub struct Corpus {
    pub sources: Vec<Source>,
    pub entries: Vec<Entry>,
    /// The entries that go on, one of a group.
    pub kept: Vec<usize>,
    /// By the index of their entry.
    pub items: Spool<Item>,
}

struct Reading<'a> {
    corpus: Corpus,
    signatures: Vec<Signature>,
    /// Why, by entry.
    excluded: Vec<(usize, String)>,
    exclusions: &'a Exclusions,
    dropped: &'a mut Dropped,
    tally: Tally,
}

impl Entry {
    pub fn code_name(&self) -> String {
        format!("{:016x}", self.fingerprint)
    }
}

impl Corpus {
    pub fn read(
        options: &Options,
        folder: &Folder,
        exclusions: &Exclusions,
        dropped: &mut Dropped,
    ) -> anyhow::Result<Self> {
        let items = Spool::new(&folder.work())?;
        let corpus = Self { sources: Vec::new(), entries: Vec::new(), kept: Vec::new(), items };
        let tally = Tally::start("Reading the sources", None);
        let (signatures, excluded) = (Vec::new(), Vec::new());
        let mut reading = Reading { corpus, signatures, excluded, exclusions, dropped, tally };
        let paths = options.sources.iter().map(Some);
        for path in options.examples.then_some(None).into_iter().chain(paths) {
            let name = path.map_or(EXAMPLES_SOURCE.into(), |path| path.display().to_string());
            reading.corpus.sources.push(Source { name, read: 0, used: 0 });
            let mut take = |found| reading.take(found);
            match path {
                Some(path) => source::read(path, folder.path(), &mut take)?,
                None => source::read_examples(&mut take)?,
            }
        }
        reading.group()
    }

    /// The name of an entry's group.
    pub fn group(&self, entry: usize) -> String {
        self.entries[self.entries[entry].kept].code_name()
    }
}

impl Reading<'_> {
    fn take(&mut self, found: Result<Item, Unread>) -> anyhow::Result<()> {
        self.tally.count();
        let source = self.corpus.sources.len() - 1;
        self.corpus.sources[source].read += 1;
        let mut item = match found {
            Ok(item) if item.text.len() <= MAX_SOURCE_BYTES => item,
            Ok(item) => {
                let detail = format!("It is larger than {} KiB", MAX_SOURCE_BYTES >> 10);
                return self.dropped.add(&item.id, Reason::TOO_LARGE, &detail);
            }
            Err(Unread { id, reason, detail }) => return self.dropped.add(&id, reason, &detail),
        };
        item.text = clean(&item.text);
        item.licence = licence_in(&item.text, item.licence.as_deref());
        let code = Code::of(&item.text);
        let standing = match standing(&item, &code) {
            Ok(standing) => standing,
            Err(reason) => return self.dropped.add(&item.id, reason, ""),
        };
        let (hashes, index) = (code.hashes(), self.corpus.items.push(&item)?);
        let signature = Signature::of_code(&hashes);
        let by_requirement = || self.exclusions.close_to_requirement(item.requirement.as_ref()?);
        let why = self.exclusions.close_to_code(&code, &signature).or_else(by_requirement);
        self.excluded.extend(why.map(|why| (index, why)));
        self.signatures.push(signature);
        let (fingerprint, size) = (fingerprint(&hashes), (hashes.len(), item.text.len()));
        let entry = Entry { id: item.id, source, fingerprint, kept: index, standing, size };
        self.corpus.entries.push(entry);
        Ok(())
    }

    fn group(self) -> anyhow::Result<Corpus> {
        let Self { mut corpus, signatures, excluded, dropped, tally, .. } = self;
        drop(tally);
        eprintln!("Grouping near-duplicates");
        let (groups, entries) = (Index::new(signatures).groups(), &mut corpus.entries);
        let mut best: Vec<_> = (0..entries.len()).collect();
        let rank = |at: usize| (entries[at].standing, entries[at].size, Reverse(at));
        for (index, &group) in groups.iter().enumerate() {
            best[group] = std::cmp::max_by_key(best[group], index, |at| rank(*at));
        }
        let excluded: HashMap<_, _> = excluded.into_iter().map(|it| (groups[it.0], it)).collect();
        for (index, group) in groups.into_iter().enumerate() {
            entries[index].kept = best[group];
            let id = |at: usize| &entries[at].id;
            match excluded.get(&group) {
                Some((close, why)) if *close == index => {
                    dropped.add(id(index), Reason::EXCLUDED, why)?
                }
                Some((close, why)) => {
                    let detail = format!("A near-duplicate of {}. {why}", id(*close));
                    dropped.add(id(index), Reason::EXCLUDED, &detail)?;
                }
                None if best[group] == index => corpus.kept.push(index),
                None => {
                    let detail = format!("Kept instead: {}", id(best[group]));
                    dropped.add(id(index), Reason::DUPLICATE, &detail)?;
                }
            }
        }
        Ok(corpus)
    }
}

fn standing(item: &Item, code: &Code) -> Result<Standing, Reason> {
    let (mut depth, mut previous, mut has_code, mut has_contract) = (0_usize, "", false, false);
    for token in code.tokens() {
        match token {
            "{" => depth += 1,
            "}" => depth = depth.checked_sub(1).ok_or(Reason::CUT_OFF)?,
            "contract" => has_contract |= previous != "abstract",
            _ => {}
        }
        has_code |= token == ";" || token == "}";
        previous = token;
    }
    Ok(match item.form {
        _ if depth > 0 => return Err(Reason::CUT_OFF),
        _ if !has_code => return Err(Reason::NO_CODE),
        Form::Example(_) => Standing::Example,
        Form::Imported | Form::Function { .. } => Standing::NoContract,
        _ if !has_contract => Standing::NoContract,
        _ if item.is_labelled() => Standing::Labelled,
        _ => Standing::Unlabelled,
    })
}
