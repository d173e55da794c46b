//! Finds the examples that are nearest to a requirement, by the cosine of their TF-IDF vectors.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use super::terms::{stem, terms, words};
use super::{EXAMPLES, Example};
use crate::fsm;

/// Below this score, a requirement and an example may share only stray words.
const CLOSE_SCORE: f32 = 0.18;
/// How many times a word counts when it names the example, as its title and keywords do.
const NAMING_WEIGHT: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Match {
    pub example: &'static Example,
    /// From 0, with no word in common, to 1.
    pub score: f32,
}

impl Match {
    pub fn is_close(&self) -> bool {
        self.score >= CLOSE_SCORE
    }
}

/// The `count` best of [`ranked`], whether or not they are close.
pub fn closest(requirement: &str, count: usize) -> Vec<Match> {
    ranked(requirement).take(count).collect()
}

/// Every example, the closest first, and equals in the order of `EXAMPLES`. Filter it to leave out
/// a `kind`.
pub fn ranked(requirement: &str) -> impl Iterator<Item = Match> + use<> {
    let wanted = INDEX.rarity.weigh(count_terms(requirement));
    let matches = EXAMPLES.iter().zip(&INDEX.vectors).map(|(example, vector)| {
        let shared = vector.iter().filter_map(|(term, weight)| Some(weight * wanted.get(term)?));
        Match { example, score: shared.fold(0.0, |sum, product| sum + product) }
    });
    let mut matches: Vec<_> = matches.collect();
    matches.sort_by(|a, b| b.score.total_cmp(&a.score));
    matches.into_iter()
}

/// The examples in which every word of `query` starts a word, the closest first. So it can follow
/// a person's typing. If there is none, those that are close to it.
pub fn search(query: &str) -> Vec<&'static Example> {
    let typed = words(query);
    let has_all = |example: &&Example| {
        let found = words(&format!("{} {}", example.category, prose(example)));
        typed
            .iter()
            .all(|it| found.iter().any(|word| word.starts_with(it) || stem(word) == stem(it)))
    };
    let found: Vec<_> = ranked(query).map(|it| it.example).filter(has_all).collect();
    if !found.is_empty() {
        return found;
    }
    ranked(query).take_while(Match::is_close).map(|it| it.example).collect()
}

type Vector = BTreeMap<String, f32>;

struct Index {
    rarity: Rarity,
    /// One for each example.
    vectors: Vec<Vector>,
}

static INDEX: LazyLock<Index> = LazyLock::new(|| {
    let text = |example| format!("{} {}", prose(example), names(example));
    let counts: Vec<_> = EXAMPLES.iter().map(|example| count_terms(&text(example))).collect();
    let rarity = Rarity(tally(counts.iter().flat_map(|terms| terms.keys().cloned())));
    let vectors = counts.into_iter().map(|terms| rarity.weigh(terms)).collect();
    Index { rarity, vectors }
});

/// The number of examples that have each term.
struct Rarity(Vector);

impl Rarity {
    /// A vector of length 1. A term that no example has counts too: it makes all of them less close.
    fn weigh(&self, mut counts: Vector) -> Vector {
        for (term, count) in &mut counts {
            let holders = self.0.get(term).copied().unwrap_or(1.0);
            *count = (1.0 + count.ln()) * (1.0 + EXAMPLES.len() as f32 / holders).ln();
        }
        let length = counts.values().map(|weight| weight * weight).sum::<f32>().sqrt();
        counts.values_mut().for_each(|weight| *weight /= length);
        counts
    }
}

fn count_terms(text: &str) -> Vector {
    tally(terms(text))
}

fn tally(terms: impl Iterator<Item = String>) -> Vector {
    let mut counts = Vector::new();
    terms.for_each(|term| *counts.entry(term).or_default() += 1.0);
    counts
}

fn prose(Example { title, kind, keywords, summary, requirement, .. }: &Example) -> String {
    let naming = format!("{title} {kind} {keywords} ").repeat(NAMING_WEIGHT);
    format!("{naming} {summary} {requirement}")
}

fn names(example: &Example) -> String {
    let fsm = fsm::read(example.machine).fsm.unwrap_or_default();
    let functions = fsm.functions.iter().map(|function| function.name.as_str());
    let variables = fsm.variables.iter().map(|variable| variable.name.as_str());
    let fields = fsm.items.iter().flat_map(|item| &item.fields).map(|field| field.name.as_str());
    functions.chain(variables).chain(fields).collect::<Vec<_>>().join(" ")
}
