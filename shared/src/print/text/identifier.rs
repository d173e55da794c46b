//! Makes any name a Solidity identifier that nothing else has.

use std::collections::{HashMap, HashSet};

use crate::fsm::code::is_identifier;

const KEYWORDS: &str = "_ abstract after alias anonymous apply as assembly auto break byte \
    calldata case catch constant constructor continue contract copyof default define delete do \
    else emit enum event external fallback false final fixed for function hex if immutable \
    implements import in indexed inline interface internal is let library macro mapping match \
    memory modifier mutable new null of override partial payable pragma private promise public \
    pure receive reference relocatable return returns sealed sizeof static storage struct super \
    supports switch this throw true try type typedef typeof ufixed unchecked unicode using var \
    view virtual while years";
pub const UNITS: &str = "wei gwei ether seconds minutes hours days weeks";
/// A declaration may hide one of these, but printed code and bodies need them.
const BUILT_IN: &str = "abi addmod assert blobhash block blockhash ecrecover erc7201 gasleft \
    keccak256 msg mulmod now require revert ripemd160 selfdestruct sha256 sha3 suicide tx";

/// Whether `word` is among the words of `list`.
pub fn among(list: &str, word: &str) -> bool {
    list.split(' ').any(|entry| entry == word)
}

pub fn is_elementary_type(word: &str) -> bool {
    let stem = word.trim_end_matches(|it: char| it.is_ascii_digit());
    let size = &word[stem.len()..];
    let fits = |step: u16| size.parse::<u16>().is_ok_and(|it| it % step == 0 && it <= 32 * step);
    match stem {
        _ if size.starts_with('0') => false,
        "uint" | "int" => size.is_empty() || fits(8),
        "bytes" => size.is_empty() || fits(1),
        _ => among("address bool string", word),
    }
}

/// Whether the language itself gives the word a meaning.
pub fn is_reserved(word: &str) -> bool {
    [KEYWORDS, UNITS, BUILT_IN].iter().any(|list| among(list, word)) || is_elementary_type(word)
}

pub fn is_legal(name: &str) -> bool {
    is_identifier(name) && !is_reserved(name)
}

pub fn upper_first(name: &str) -> String {
    let mut letters = name.chars();
    letters.next().map(|first| first.to_ascii_uppercase()).into_iter().chain(letters).collect()
}

/// `Order` is `order`, `NFT` is `nft`, and `NFTSale` is `nftSale`.
pub fn lower_first(name: &str) -> String {
    let capitals = name.bytes().take_while(u8::is_ascii_uppercase).count();
    let starts_word = capitals > 1 && name[capitals..].starts_with(char::is_lowercase);
    let (head, tail) = name.split_at(capitals - usize::from(starts_word));
    head.to_ascii_lowercase() + tail
}

fn without_accent(letter: char) -> Option<char> {
    const PLAIN: [&str; 15] = [
        "aàáâãäåāăą",
        "cçćč",
        "dďđ",
        "eèéêëēėęě",
        "gğ",
        "iìíîïīı",
        "lł",
        "nñńň",
        "oòóôõöøōő",
        "rř",
        "sßśşšș",
        "tťț",
        "uùúûüūůű",
        "yýÿ",
        "zźżž",
    ];
    let lower = letter.to_lowercase().next()?;
    let plain = PLAIN.iter().find(|letters| letters.contains(lower))?.chars().next()?;
    Some(if letter.is_uppercase() { plain.to_ascii_uppercase() } else { plain })
}

/// `open poll` is `openPoll`. A letter with no Latin form goes by its code point, and a name with
/// no letter at all by `stem`.
pub fn spelled(name: &str, stem: &str) -> String {
    if is_identifier(name) {
        return name.into();
    }
    let (mut spelling, mut starts_word) = (String::new(), false);
    for letter in name.chars().filter(|it| !matches!(it, '\u{300}'..='\u{36f}')) {
        let is_kept = letter.is_ascii_alphanumeric() || letter == '_';
        match is_kept.then_some(letter).or_else(|| without_accent(letter)) {
            Some(plain) if starts_word => spelling.push(plain.to_ascii_uppercase()),
            Some(plain) => spelling.push(plain),
            None if letter.is_alphanumeric() => spelling += &format!("U{:04X}", letter as u32),
            None => {}
        }
        starts_word = !spelling.is_empty() && !is_kept && !letter.is_alphanumeric();
    }
    if is_identifier(&spelling) { spelling } else { format!("{stem}{spelling}") }
}

#[derive(Clone, Default)]
pub struct Namespace {
    taken: HashSet<String>,
    /// The last number that was added to each spelling.
    numbers: HashMap<String, usize>,
}

impl Namespace {
    pub fn has(&self, name: &str) -> bool {
        self.taken.contains(name)
    }

    /// Takes exactly this name, if it is legal and free.
    pub fn take(&mut self, name: &str) -> bool {
        is_legal(name) && self.taken.insert(name.into())
    }

    pub fn claim(&mut self, name: &str, stem: &str) -> String {
        self.claim_unless(name, stem, |_| false)
    }

    /// Takes the free identifier that is closest to `name`.
    pub fn claim_unless(&mut self, name: &str, stem: &str, avoid: impl Fn(&str) -> bool) -> String {
        let spelling = spelled(name, stem);
        let mut candidate = spelling.clone();
        while avoid(&candidate) || !self.take(&candidate) {
            let number = self.numbers.entry(spelling.clone()).or_default();
            *number += 1;
            candidate =
                if *number == 1 { format!("{spelling}_") } else { format!("{spelling}_{number}") };
        }
        candidate
    }

    /// Takes names with their stems. Legal ones go first, so that no awkward one displaces them.
    pub fn claim_all(&mut self, wishes: &[(&str, &str)]) -> Vec<String> {
        let kept: Vec<_> = wishes.iter().map(|(name, _)| self.take(name)).collect();
        let claim = |(&(name, stem), is_kept): (&(&str, &str), bool)| {
            if is_kept { name.into() } else { self.claim(name, stem) }
        };
        wishes.iter().zip(kept).map(claim).collect()
    }
}
