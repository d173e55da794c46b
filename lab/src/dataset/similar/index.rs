//! Locality-sensitive hashing: signatures that agree on a whole band are compared, and no others.

use petgraph::unionfind::UnionFind;

use super::{NEAR_DUPLICATE, PERMUTATIONS, Signature, fingerprint};

/// With 32 bands of 4, a pair at the threshold shares none about once in twenty million times.
const VALUES_IN_A_BAND: usize = 4;
const BANDS: usize = PERMUTATIONS / VALUES_IN_A_BAND;
/// Thousands of contracts share the bands of common code. Comparing them all would be quadratic,
/// and a near pair also meets in the bands of the code that is its own.
const MAX_COMPARISONS_IN_A_BAND: usize = 64;

pub struct Index {
    signatures: Vec<Signature>,
    /// For each band, the hash of its values and the signature's index, sorted.
    bands: [Vec<(u32, u32)>; BANDS],
}

fn key(signature: &Signature, band: usize) -> u32 {
    let values: [u64; VALUES_IN_A_BAND] =
        std::array::from_fn(|at| signature.0[band * VALUES_IN_A_BAND + at].into());
    (fingerprint(&values) >> 32) as u32
}

impl Index {
    pub fn new(signatures: Vec<Signature>) -> Self {
        let bands = std::array::from_fn(|band| {
            let mut keys: Vec<_> = signatures.iter().map(|it| key(it, band)).zip(0..).collect();
            keys.sort_unstable();
            keys
        });
        Self { signatures, bands }
    }

    fn candidates(&self, signature: &Signature) -> impl Iterator<Item = usize> {
        self.bands.iter().enumerate().flat_map(move |(band, keys)| {
            let wanted = key(signature, band);
            let from = keys[keys.partition_point(|(key, _)| *key < wanted)..].iter();
            let bucket = from.take_while(move |(key, _)| *key == wanted);
            bucket.take(MAX_COMPARISONS_IN_A_BAND).map(|(_, index)| *index as usize)
        })
    }

    fn is_near(&self, index: usize, signature: &Signature) -> bool {
        self.signatures[index].similarity(signature) >= NEAR_DUPLICATE
    }

    /// The indices of its near-duplicates, with repeats.
    pub fn near(&self, signature: &Signature) -> impl Iterator<Item = usize> {
        self.candidates(signature).filter(|index| self.is_near(*index, signature))
    }

    /// For each signature, the index of one member of its group. A chain of near-duplicates is one
    /// group, or its ends could fall on both sides of the split.
    pub fn groups(&self) -> Vec<usize> {
        let mut groups = UnionFind::new(self.signatures.len());
        for (index, signature) in self.signatures.iter().enumerate() {
            for other in self.candidates(signature) {
                if groups.find_mut(index) != groups.find_mut(other)
                    && self.is_near(other, signature)
                {
                    groups.union(index, other);
                }
            }
        }
        groups.into_labeling()
    }
}

#[cfg(test)]
mod tests {
    use super::super::tests::numbers;
    use super::*;

    #[test]
    fn a_chain_of_near_duplicates_is_one_group_and_a_stranger_is_alone() {
        let chain = (0..12).map(|link| numbers(link * 10..link * 10 + 300));
        let index = Index::new(chain.chain([numbers(900..1200)]).collect());
        assert!(!index.is_near(0, &index.signatures[11]));
        let groups = index.groups();
        assert!(groups[..12].iter().all(|group| *group == groups[0]) && groups[12] != groups[0]);
    }

    #[test]
    fn copies_beyond_the_comparisons_of_a_band_still_join_their_group() {
        let groups = Index::new(vec![numbers(0..50); 3 * MAX_COMPARISONS_IN_A_BAND]).groups();
        assert!(groups.iter().all(|group| *group == groups[0]));
    }
}
