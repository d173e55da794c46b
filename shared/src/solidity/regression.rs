//! Finds what a repair took away.

use std::collections::{BTreeSet, HashMap};

use super::condition::OR;
use crate::wire::{Asset, Body, Contract, FunctionOutline, Guard, GuardKind};

/// Bounds the search for what a vanished name became.
const MAX_RENAME_TRIALS: usize = 400;

/// A sentence for each callable function, guard or payment that was removed or weakened.
///
/// A check that is only spelled another way, moved, or made stricter has been kept.
pub fn regressions(before: &Contract, after: &Contract) -> Vec<String> {
    let mut comparison = Comparison { before, after, renames: HashMap::new() };
    comparison.find_renames();
    comparison.losses()
}

struct Comparison<'a> {
    before: &'a Contract,
    after: &'a Contract,
    renames: HashMap<&'a str, &'a str>,
}

impl<'a> Comparison<'a> {
    /// Pairs each name that is no longer declared with the new name that explains most.
    fn find_renames(&mut self) {
        let only_in = |one: &'a Contract, other: &Contract| -> BTreeSet<&'a str> {
            let others: BTreeSet<_> = other.names.iter().collect();
            one.names.iter().filter(|name| !others.contains(name)).map(String::as_str).collect()
        };
        let mut added = only_in(self.after, self.before);
        let mut vanished = only_in(self.before, self.after);
        let mut trials = MAX_RENAME_TRIALS;
        while !vanished.is_empty() && !added.is_empty() {
            let pairs = vanished.iter().flat_map(|old| added.iter().map(move |new| (*old, *new)));
            let pairs: Vec<_> = pairs.take(trials).collect();
            trials -= pairs.len();
            let baseline = self.likeness();
            let scored = pairs.into_iter().map(|(old, new)| {
                self.renames.insert(old, new);
                let likeness = self.likeness();
                self.renames.remove(old);
                (likeness, (strsim::jaro(old, new) * 100.0) as u8, old, new)
            });
            let Some((_, _, old, new)) = scored.max().filter(|best| best.0 > baseline) else {
                return;
            };
            self.renames.insert(old, new);
            vanished.remove(old);
            added.remove(new);
        }
    }

    /// How much of the old contract is found in the new. It counts words and not whole guards, so
    /// that each of several renamed words in one guard earns something.
    fn likeness(&self) -> usize {
        let pairs = self.callable().filter_map(|old| Some((old, self.counterpart(old)?)));
        let scores = pairs.map(|(old, new)| {
            let shared_words = old.guards.iter().map(|guard| {
                let key = self.renamed(&guard.key);
                let own: BTreeSet<_> = words(&key).collect();
                let shared = |other: &Guard| words(&other.key).filter(|w| own.contains(w)).count();
                new.guards.iter().map(shared).max().unwrap_or(0)
            });
            1 + shared_words.sum::<usize>()
        });
        scores.sum()
    }

    fn losses(&self) -> Vec<String> {
        let mut losses = Vec::new();
        for old in self.callable() {
            let name = format!("`{}({})`", old.name, old.parameters.join(","));
            match self.counterpart(old) {
                // An import's own getters and constants go with it, and are no loss.
                None if old.span.is_none() && self.is_variable(old) => {}
                None => losses.push(format!("The function {name} was removed.")),
                Some(new) if is_emptied(old, new) => {
                    losses.push(format!("The function {name} no longer does anything."));
                }
                Some(new) if old.body == Body::Implemented && new.body == Body::AlwaysReverts => {
                    losses.push(format!("The function {name} now always reverts."));
                }
                Some(new) if new.body == Body::AlwaysReverts => {}
                Some(new) => {
                    let lost = old.guards.iter().filter(|guard| !self.is_kept(guard, new));
                    losses.extend(lost.map(|Guard { kind, text, .. }| {
                        let what = match kind {
                            GuardKind::State => "state guard",
                            GuardKind::Access => "access check",
                            GuardKind::Time => "time check",
                        };
                        format!("The {what} `{text}` of {name} was removed or weakened.")
                    }));
                    let unpaid = old.payments.pays.difference(&new.payments.pays);
                    let unpaid = unpaid.filter(|asset| !self.is_paid_later(**asset, old, new));
                    losses.extend(unpaid.map(|asset| {
                        let what = if *asset == Asset::Ether { "ether" } else { "tokens" };
                        format!("The function {name} no longer pays {what}.")
                    }));
                }
            }
        }
        losses.dedup();
        losses
    }

    fn callable(&self) -> impl Iterator<Item = &'a FunctionOutline> {
        self.before.functions.iter().filter(|function| function.callable)
    }

    fn is_variable(&self, function: &FunctionOutline) -> bool {
        self.before.names.contains(&function.name)
    }

    /// The same function, or the getter of the same variable under its new name.
    fn counterpart(&self, old: &FunctionOutline) -> Option<&'a FunctionOutline> {
        let named = |name: &str| {
            let mut functions = self.after.functions.iter();
            functions
                .find(|new| new.callable && new.name == name && new.parameters == old.parameters)
        };
        named(&old.name).or_else(|| named(self.renames.get(old.name.as_str())?))
    }

    /// A guard is kept by one that allows nothing more.
    fn is_kept(&self, guard: &Guard, new: &FunctionOutline) -> bool {
        let key = self.renamed(&guard.key);
        let allowed: BTreeSet<_> = key.split(OR).collect();
        let is_allowed = |fact: &str| {
            allowed.contains(fact) || allowed.iter().any(|old| reads_no_less(old, fact))
        };
        new.guards.iter().any(|other| other.key.split(OR).all(is_allowed))
    }

    /// Whether the payment became a pull payment: a new function pays, or a new credit is paid out.
    fn is_paid_later(&self, asset: Asset, old: &FunctionOutline, new: &FunctionOutline) -> bool {
        let pays = |it: &&FunctionOutline| it.callable && it.payments.pays.contains(&asset);
        let paid_before = self.before.functions.iter().filter(pays);
        let paid_before: Vec<_> = paid_before.filter_map(|it| self.counterpart(it)).collect();
        let is_newly_credited = |name: &String| {
            let before = old.payments.credits.iter().filter(|it| self.renamed(it) == *name);
            new.payments.credits.iter().filter(|it| *it == name).count() > before.count()
        };
        self.after.functions.iter().filter(pays).any(|payer| {
            let is_new = payer.span.is_some() && !paid_before.contains(&payer);
            is_new || payer.payments.debits.iter().any(is_newly_credited)
        })
    }

    fn renamed(&self, key: &str) -> String {
        let pieces = key.split_inclusive(|character| !in_word(character)).flat_map(|piece| {
            let (word, rest) = piece.split_at(piece.trim_end_matches(|c| !in_word(c)).len());
            [self.renames.get(word).copied().unwrap_or(word), rest]
        });
        pieces.collect()
    }
}

fn is_emptied(old: &FunctionOutline, new: &FunctionOutline) -> bool {
    let now_only_receives = new.payments.only_receives && !old.payments.only_receives;
    old.body == Body::Implemented
        && (new.body == Body::Placeholder || new.body == Body::Implemented && now_only_receives)
}

/// Whether `new` says the same as `old` of a helper's result, `{a,b}`, that reads all it did.
fn reads_no_less(old: &str, new: &str) -> bool {
    let compare = || {
        let (before, rest) = new.split_once('{')?;
        let (reads, after) = rest.split_once('}')?;
        let subject = old.strip_prefix(before)?.strip_suffix(after)?;
        // A stored state may become a computed one; a plain access check says more than its reads.
        let is_comparable = subject.starts_with('{') || after.starts_with(" is ");
        Some(is_comparable && words(subject).all(|word| words(reads).any(|read| read == word)))
    };
    compare().unwrap_or(false)
}

/// The key's own words start with `@` or `#`, so that no variable is taken for one.
fn in_word(character: char) -> bool {
    character.is_alphanumeric() || "_$@#".contains(character)
}

fn words(key: &str) -> impl Iterator<Item = &str> {
    key.split(|character| !in_word(character)).filter(|word| !word.is_empty())
}
