//! What a requirement says of the contract as a whole, such as its name.

use super::tokens::{Token, Word};
use crate::fsm::code::is_identifier;

const NAMING: [&str; 5] = ["called", "named", "name", "call", "titled"];
/// These may stand between the verb and the name, as in "name the contract as".
const LINKS: [&str; 12] =
    ["the", "this", "it", "smart", "contract", "as", "is", "be", "should", "must", "will", "of"];
/// Written as contract names are, but not the name of the one that is wanted.
const WELL_KNOWN: [&str; 7] =
    ["OpenZeppelin", "MetaMask", "OpenSea", "DeFi", "ReentrancyGuard", "AccessControl", "SafeMath"];

pub fn name(tokens: &[Token]) -> Option<String> {
    let sentences = || sentences(tokens).map(words);
    let said = sentences().find_map(|words| {
        (0..words.len()).filter(|at| words[*at].is_any(&NAMING)).find_map(|at| {
            let links = words[at + 1..].iter().take_while(|word| word.is_any(&LINKS)).count();
            let around = &words[at.saturating_sub(1)..=at + links];
            let is_of_contract = around.iter().any(|word| word.is_any(&["contract", "it"]));
            words.get(at + links + 1).copied().filter(|word| is_of_contract && could_be_name(word))
        })
    });
    let is_compound = |word: &Word| could_be_name(word) && word.looks_like_code();
    let beside = || {
        sentences().find_map(|words| {
            let pairs = words.windows(2).flat_map(|pair| [(pair[0], pair[1]), (pair[1], pair[0])]);
            let mut named =
                pairs.filter(|(noun, it)| noun.is_any(&["contract"]) && is_compound(it));
            named.next().map(|(_, word)| word)
        })
    };
    let opening = || sentences().next()?.first().copied().filter(is_compound);
    said.or_else(beside).or_else(opening).map(|word| word.text.into())
}

/// As in "no constructor arguments", "deployed without parameters" or "the constructor takes nothing".
pub fn takes_no_arguments(tokens: &[Token]) -> bool {
    sentences(tokens).map(words).any(|words| {
        (0..words.len()).filter(|at| words[*at].is_any(&["no", "without", "nothing"])).any(|at| {
            let near = &words[at.saturating_sub(4)..words.len().min(at + 5)];
            let is_of_deployment = near.iter().any(|word| {
                word.is_any(&["constructor"]) || word.text.to_lowercase().starts_with("deploy")
            });
            let is_arguments = |word: &Word| {
                word.is_any(&["arguments", "argument", "args", "parameters", "params"])
            };
            let takes = words[at.saturating_sub(1)].is_any(&["takes"])
                || words.get(at + 1).is_some_and(|word| word.is_any(&["passed"]));
            let is_nothing = takes && words[at].is_any(&["nothing"]);
            is_of_deployment && (is_nothing || words[at + 1..].iter().take(2).any(is_arguments))
        })
    })
}

pub fn speaks_of_order(tokens: &[Token]) -> bool {
    let said = "after before once until then while when phase phases stage stages states lifecycle";
    let said: Vec<_> = said.split(' ').collect();
    words(tokens).iter().any(|word| word.is_any(&said)) || tokens.contains(&Token::Mark('→'))
}

fn could_be_name(word: &Word) -> bool {
    is_identifier(word.text)
        && word.text.starts_with(char::is_uppercase)
        && (word.group.is_none() || word.spaced)
        && !WELL_KNOWN.contains(&word.text)
}

fn sentences<'a>(tokens: &'a [Token<'a>]) -> impl Iterator<Item = &'a [Token<'a>]> {
    tokens.split(|token| matches!(token, Token::Mark('.' | '!' | '?' | '\n')))
}

fn words<'a>(tokens: &[Token<'a>]) -> Vec<Word<'a>> {
    let words = tokens.iter().filter_map(|token| match token {
        Token::Word(word) => Some(*word),
        Token::Mark(_) => None,
    });
    words.collect()
}
