//! How alike two texts are: tokens, MinHash signatures, and an index that finds the near ones.

mod index;

use std::sync::LazyLock;

use shared::solidity::without_comments_and_strings;
use xxhash_rust::xxh3::xxh3_64;

pub use self::index::Index;

/// The number of permutations and the threshold are those of the paper's authors.
const PERMUTATIONS: usize = 128;
pub const NEAR_DUPLICATE: f32 = 0.8;
const TOKENS_IN_A_SHINGLE: usize = 5;
/// Shorter words are mostly those that every requirement has.
const MIN_WORD_LETTERS: usize = 4;

/// The odd factors and the offsets of `x * factor + offset`, which permutes the 32-bit numbers.
static SHUFFLES: LazyLock<[[i32; PERMUTATIONS]; 2]> = LazyLock::new(|| {
    [1, 0].map(|odd| std::array::from_fn(|index| xxh3_64(&[odd, index as u8]) as i32 | odd as i32))
});

/// The tokens of Solidity, without its comments and strings. Each is a slice of the source.
pub struct Code<'a>(Vec<&'a str>);

impl<'a> Code<'a> {
    pub fn of(source: &'a str) -> Self {
        let code = without_comments_and_strings(source);
        Self(tokens(&code).map(|token| &source[offset(&code, token)..][..token.len()]).collect())
    }

    pub fn tokens(&self) -> impl Iterator<Item = &'a str> {
        self.0.iter().copied()
    }

    pub fn hashes(&self) -> Vec<u64> {
        self.tokens().map(hash).collect()
    }
}

/// Where a slice of `text` starts.
pub fn offset(text: &str, slice: &str) -> usize {
    slice.as_ptr().addr() - text.as_ptr().addr()
}

/// Each word or number, and each mark by itself.
pub fn tokens(text: &str) -> impl Iterator<Item = &str> {
    let is_in_word =
        |byte: &u8| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'$' | 128..);
    let mut rest = text;
    std::iter::from_fn(move || {
        rest = rest.trim_ascii_start();
        let length = rest.bytes().take_while(is_in_word).count().max(1);
        let token;
        (token, rest) = rest.split_at_checked(length)?;
        Some(token)
    })
}

pub fn hash(token: &str) -> u64 {
    xxh3_64(token.as_bytes())
}

/// Equal for equal tokens in the same order.
pub fn fingerprint(hashes: &[u64]) -> u64 {
    let mix =
        |mixed: u64, next: &u64| (mixed.rotate_left(23) ^ next).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    hashes.iter().fold(0, mix)
}

/// The low bits of each permutation's least value. Two agree by chance once in 65,536 times.
#[derive(Clone)]
pub struct Signature([u16; PERMUTATIONS]);

impl Signature {
    /// By its runs of tokens.
    pub fn of_code(hashes: &[u64]) -> Self {
        Self::of_set(hashes.windows(hashes.len().clamp(1, TOKENS_IN_A_SHINGLE)).map(fingerprint))
    }

    /// By its words in any order, so that a rewording stays close.
    pub fn of_prose(text: &str) -> Self {
        let text = text.to_lowercase();
        let words = tokens(&text).filter(|word| word.len() >= MIN_WORD_LETTERS);
        // With the whole text as one more word, two texts of only short words still differ.
        Self::of_set(words.chain([text.as_str()]).map(hash))
    }

    fn of_set(members: impl Iterator<Item = u64>) -> Self {
        let [factors, offsets] = &*SHUFFLES;
        let mut least = [i32::MAX; PERMUTATIONS];
        for member in members.map(|hash| (hash >> 32) as i32) {
            for at in 0..PERMUTATIONS {
                least[at] =
                    least[at].min(member.wrapping_mul(factors[at]).wrapping_add(offsets[at]));
            }
        }
        Self(least.map(|value| value as u16))
    }

    /// An estimate of the share of their members that the two sets have in common.
    pub fn similarity(&self, other: &Self) -> f32 {
        let equal: u16 = self.0.iter().zip(&other.0).map(|(a, b)| u16::from(a == b)).sum();
        f32::from(equal) / PERMUTATIONS as f32
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    pub fn numbers(range: std::ops::Range<u64>) -> Signature {
        Signature::of_set(range.map(|number| hash(&number.to_string())))
    }

    #[test]
    fn the_estimate_is_unbiased_and_no_wider_than_theory_says() {
        for (shift, exact) in [(100, 0.8), (300, 0.5), (900, 0.0)] {
            let errors = (0..12).map(|run| {
                let start = run * 2000;
                numbers(start..start + 900).similarity(&numbers(start + shift..start + shift + 900))
                    - exact
            });
            let errors: Vec<f32> = errors.collect();
            assert!(errors.iter().all(|error| error.abs() < 0.14), "{errors:?}");
            assert!(errors.iter().sum::<f32>().abs() < 12.0 * 0.04, "{errors:?}");
        }
    }

    #[test]
    fn layout_comments_and_strings_make_no_difference() {
        let code = Code::of("a$_1+=é(\"x\") ; // b");
        assert_eq!(code.tokens().collect::<Vec<_>>(), ["a$_1", "+", "=", "é", "(", ")", ";"]);
        assert_eq!(code.hashes(), Code::of("/* c */ a$_1 +=\n\té ('y');").hashes());
    }
}
