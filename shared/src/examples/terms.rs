//! Turns prose and identifiers into the stems that texts are compared by.

/// Words that say nothing of what a contract is for.
const STOP_WORDS: &str = "a about after again all allow allows also an and any anyone are as at be \
    been before but by can cannot contract contracts create do does each else emit ensure event \
    every for from function functions has have how if implement in include into is it its make may \
    more must need never no nobody not of on once one only or other out over own provide set \
    should smart so solidity some such than that the their them then there these they this those \
    to uint until up use used user users using want was we what when where whether which while who \
    will with without would write";

/// Tried in order. A stem keeps at least `SHORTEST_STEM` letters.
const ENDINGS: [&str; 9] = ["ing", "ment", "ion", "ed", "er", "or", "al", "e", "y"];
const SHORTEST_STEM: usize = 3;

pub fn terms(text: &str) -> impl Iterator<Item = String> {
    let is_telling = |word: &String| {
        word.len() > 1 && !STOP_WORDS.split_ascii_whitespace().any(|stop| stop == word)
    };
    words(text).into_iter().filter(is_telling).map(|word| stem(&word).to_owned())
}

/// In lower case. `placeBid`, `PLACE_BID` and `ERC20` are two words each.
pub fn words(text: &str) -> Vec<String> {
    let mut spaced = String::with_capacity(text.len());
    let mut last = ' ';
    for next in text.chars() {
        if (last.is_lowercase() && next.is_uppercase()) || last.is_numeric() != next.is_numeric() {
            spaced.push(' ');
        }
        spaced.push(if next.is_alphanumeric() { next.to_ascii_lowercase() } else { ' ' });
        last = next;
    }
    spaced.split_whitespace().map(String::from).collect()
}

/// `bids`, `bidder` and `bidding` all give `bid`. A stem need not be a word.
pub fn stem(word: &str) -> &str {
    let strip = |word: &str, ending: &str| {
        word.strip_suffix(ending).map(str::len).filter(|length| *length >= SHORTEST_STEM)
    };
    let plural = ["ies", "ied", "s"].iter().find_map(|ending| strip(word, ending));
    let mut stem = &word[..plural.unwrap_or(word.len())];
    for ending in ENDINGS {
        stem = &stem[..strip(stem, ending).unwrap_or(stem.len())];
    }
    match stem.as_bytes() {
        [_, _, .., a, b] if a == b && b.is_ascii_alphabetic() => &stem[..stem.len() - 1],
        _ => stem,
    }
}
