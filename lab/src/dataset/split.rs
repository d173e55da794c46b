//! Chooses the groups of the test split.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::corpus::Corpus;
use super::similar::{Index, Signature, fingerprint, hash};

/// A contract as its rows hold it: in one file with its imports.
pub struct Contract {
    /// The fingerprints of the files that it is made of.
    pub parts: Vec<u64>,
    pub signature: Signature,
}

/// The kept entries of the test split. `contracts` are the entries that have labels.
///
/// Contracts get their share apart from the other files, which may far outnumber them.
pub fn test_entries(
    corpus: &Corpus,
    contracts: &BTreeMap<usize, Contract>,
    share: f64,
    seed: u32,
) -> HashSet<usize> {
    let kept: HashMap<_, _> = corpus.entries.iter().map(|it| (it.fingerprint, it.kept)).collect();
    // One contract's code within another's would be on both sides, so both stay in training.
    let mut tied = HashSet::new();
    for (&entry, Contract { parts, .. }) in contracts {
        let groups = parts.iter().filter_map(|part| kept.get(part));
        for &other in groups.filter(|it| **it != entry && contracts.contains_key(it)) {
            tied.extend([entry, other]);
        }
    }
    // Files that differ may be near-duplicates once their imports are in them.
    let entries: Vec<_> = contracts.keys().copied().collect();
    let groups = Index::new(contracts.values().map(|it| it.signature.clone()).collect()).groups();
    for (at, first) in groups.into_iter().enumerate().filter(|(at, first)| at != first) {
        tied.extend([entries[at], entries[first]]);
    }
    let salt = hash(&seed.to_string());
    let (labelled, rest) = corpus.kept.iter().partition(|entry| contracts.contains_key(entry));
    let chosen = [labelled, rest].into_iter().flat_map(|mut entries: Vec<usize>| {
        let count = test_count(entries.len(), share);
        entries.retain(|entry| !tied.contains(entry));
        entries.sort_by_key(|entry| fingerprint(&[salt, corpus.entries[*entry].fingerprint]));
        entries.into_iter().take(count)
    });
    chosen.collect()
}

/// At least one, unless none is wanted or it would leave nothing to train on.
fn test_count(groups: usize, share: f64) -> usize {
    let count = ((groups as f64 * share).round() as usize).max(usize::from(share > 0.0));
    count.min(groups.saturating_sub(1))
}

#[cfg(test)]
mod tests {
    #[test]
    fn both_splits_get_a_group_where_they_can() {
        let counts = [(0, 0.5), (1, 0.5), (2, 0.01), (2, 0.9), (100, 0.0), (100, 0.07)];
        assert_eq!(
            counts.map(|(groups, share)| super::test_count(groups, share)),
            [0, 0, 1, 1, 0, 7]
        );
    }
}
