//! Walks a requirement and notes the functions, events and variables that it names.

use super::parameters::{is_elementary_type, parameters};
use super::tokens::{Token, Word};
use super::{Given, Named};
use crate::fsm::code::is_identifier;

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Function,
    Event,
    Variable,
    /// Errors, modifiers and structs, which are the model's to declare.
    Other,
}

const KINDS: [(Kind, &[&str]); 4] = [
    (Kind::Function, &["function", "functions", "method", "methods", "getter", "getters"]),
    (Kind::Event, &["event", "events", "emit", "emits", "emitting"]),
    (Kind::Variable, &["variable", "variables", "storage"]),
    (Kind::Other, &["error", "errors", "modifier", "modifiers", "struct", "revert", "reverts"]),
];
/// After one of these, plain words may be names.
const INTRODUCTIONS: [&str; 7] = ["are", "is", "be", "include", "includes", "including", "namely"];
const FILLERS: [&str; 11] =
    ["the", "a", "an", "following", "these", "should", "must", "will", "such", "as", "with"];
const QUALIFIERS: [&str; 9] = [
    "public",
    "external",
    "private",
    "internal",
    "constant",
    "immutable",
    "payable",
    "view",
    "pure",
];
/// Words that take brackets in Solidity without naming anything of the contract.
const BUILT_IN: [&str; 19] = [
    "assert",
    "blockhash",
    "ecrecover",
    "for",
    "function",
    "if",
    "keccak256",
    "mapping",
    "max",
    "min",
    "payable",
    "require",
    "return",
    "returns",
    "revert",
    "selfdestruct",
    "sha256",
    "type",
    "while",
];
/// Fewer plain words in a row may be prose, as in "the functions are simple and safe".
const PLAIN_WORDS_IN_A_LIST: usize = 3;

/// The names that follow a word such as "events".
struct List {
    kind: Kind,
    introduced: bool,
    /// It is surely a list of names.
    certain: bool,
    /// It may go on with the next line.
    has_heading: bool,
    /// The next word may be an entry.
    expecting: bool,
    entries: Vec<Named>,
}

#[derive(Default)]
struct Walker {
    given: Given,
    list: Option<List>,
}

pub fn members(tokens: &[Token]) -> Given {
    let mut walker = Walker::default();
    let mut at = 0;
    while let Some(token) = tokens.get(at) {
        let rest = &tokens[at + 1..];
        at += 1 + match *token {
            Token::Word(word) => walker.word(word, rest),
            Token::Mark(mark) => {
                walker.mark(mark, rest);
                0
            }
        };
    }
    walker.close_list();
    walker.given
}

impl Walker {
    fn mark(&mut self, mark: char, rest: &[Token]) {
        let Some(list) = &mut self.list else { return };
        let is_unstarted = list.expecting && list.entries.is_empty();
        let goes_on = matches!(rest.first(), Some(Token::Mark('\n')));
        match mark {
            ':' if is_unstarted => {
                (list.introduced, list.certain, list.has_heading) = (true, true, goes_on);
            }
            '\n' if list.has_heading && (is_unstarted || !goes_on) => list.expecting = true,
            _ if list.has_heading && mark != '\n' => {}
            ',' | ';' | '&' if !is_unstarted => list.expecting = true,
            '[' | ']' | ')' => {}
            _ => self.close_list(),
        }
    }

    /// Returns how many of the tokens after it were used too.
    fn word(&mut self, word: Word, rest: &[Token]) -> usize {
        if let Some(kind) = kind_named(word) {
            self.close_list();
            let (introduced, certain, has_heading) = (false, false, false);
            let entries = Vec::new();
            self.list =
                Some(List { kind, introduced, certain, has_heading, expecting: true, entries });
            return 0;
        }
        if let Some(list) = &mut self.list {
            if list.skips(word) {
                return 0;
            }
            if let Some((entry, used)) = list.entry(word, rest) {
                list.entries.push(entry);
                list.expecting = false;
                return used;
            }
            list.expecting = false;
            if !list.has_heading {
                self.close_list();
            }
        }
        self.lone_word(word, rest)
    }

    fn lone_word(&mut self, word: Word, rest: &[Token]) -> usize {
        let noun = first_word(rest).filter(|noun| !noun.text.ends_with('s')).and_then(kind_named);
        let is_capital = word.text.starts_with(char::is_uppercase);
        if let Some((named, used)) = signature(word, rest, false) {
            let is_typed = named.parameters.iter().flatten().any(|it| !it.type_name.is_empty());
            match noun {
                Some(kind) => self.add(kind, named),
                None if !is_capital => self.add(Kind::Function, named),
                None if is_typed && !word.spaced => self.add(Kind::Event, named),
                None => {}
            }
            return used;
        }
        let is_emit = first_word(rest).is_some_and(|next| next.text.starts_with("emit"));
        if let Some(kind) = noun.filter(|_| word.looks_like_code() && !is_emit) {
            self.add(kind, Named::plain(word.text));
        }
        0
    }

    fn close_list(&mut self) {
        let Some(list) = self.list.take() else { return };
        if list.certain || list.entries.len() >= PLAIN_WORDS_IN_A_LIST {
            list.entries.into_iter().for_each(|entry| self.add(list.kind, entry));
        }
    }

    fn add(&mut self, kind: Kind, named: Named) {
        let known = match kind {
            _ if !is_identifier(&named.name) => return,
            Kind::Function if named.name == "constructor" => {
                self.given.constructor = named.parameters;
                return;
            }
            Kind::Function => &mut self.given.functions,
            Kind::Event => &mut self.given.events,
            Kind::Variable => &mut self.given.variables,
            Kind::Other => return,
        };
        let is_full = known.len() == super::MAX_GIVEN_NAMES;
        match known.iter_mut().find(|earlier| earlier.name == named.name) {
            Some(earlier) if earlier.detail() < named.detail() => *earlier = named,
            None if !is_full => known.push(named),
            _ => {}
        }
    }
}

impl List {
    /// Whether it is a word between entries, such as "are" or "and".
    fn skips(&mut self, word: Word) -> bool {
        let is_unstarted = self.expecting && self.entries.is_empty();
        if is_unstarted && word.is_any(&["called", "named"]) {
            (self.introduced, self.certain) = (true, true);
        } else if is_unstarted && word.is_any(&INTRODUCTIONS) {
            self.introduced = true;
        } else if !self.entries.is_empty() && !self.has_heading && word.is_any(&["and", "or"]) {
            self.expecting = true;
        } else {
            let is_number = word.text.chars().all(|digit| digit.is_ascii_digit());
            return self.expecting && word.group.is_none() && (word.is_any(&FILLERS) || is_number);
        }
        true
    }

    fn entry(&mut self, word: Word, rest: &[Token]) -> Option<(Named, usize)> {
        if !self.expecting {
            return None;
        }
        // In "emits Paid(x), and withdraw() pays", the second is no event.
        let is_capital = word.text.starts_with(char::is_uppercase);
        if !(self.introduced || self.entries.is_empty() || is_capital || self.kind != Kind::Event) {
            return None;
        }
        let typed = match self.kind {
            Kind::Variable => typed_variable(word, rest),
            _ => signature(word, rest, self.introduced),
        };
        if typed.is_some() {
            self.certain = true;
            return typed;
        }
        let ends = first_word(rest).is_none_or(|next| next.is_any(&["and", "or"]));
        let is_named = self.certain && self.entries.is_empty() && !self.has_heading;
        let is_code = word.looks_like_code() || (is_capital && self.kind == Kind::Event);
        let is_call = self.kind == Kind::Variable && word.group.is_some() && !word.spaced;
        let is_name = is_code || (self.introduced && (ends || is_named));
        (is_name && !is_call && !word.is_any(&QUALIFIERS)).then(|| {
            self.certain |= is_code;
            (Named::plain(word.text), 0)
        })
    }
}

fn kind_named(word: Word) -> Option<Kind> {
    let found = KINDS.iter().find(|(_, words)| word.is_any(words));
    found.filter(|_| word.group.is_none() || word.spaced).map(|(kind, _)| *kind)
}

fn first_word<'a>(tokens: &[Token<'a>]) -> Option<Word<'a>> {
    match tokens.first()? {
        Token::Word(word) => Some(*word),
        Token::Mark(_) => None,
    }
}

fn qualifiers<'a>(tokens: &[Token<'a>]) -> Vec<&'a str> {
    let words = (0..tokens.len()).map_while(|at| first_word(&tokens[at..]));
    words.take_while(|word| word.is_any(&QUALIFIERS)).map(|word| word.text).collect()
}

/// With a space before the bracket, only types or a list around it tell a signature from an aside.
fn signature(word: Word, rest: &[Token], is_listed: bool) -> Option<(Named, usize)> {
    let parameters = parameters(word.group?)?;
    let is_typed =
        parameters.iter().all(|it| is_elementary_type(&it.type_name) && !it.name.is_empty());
    let is_aside = word.spaced && !is_typed && !(is_listed && parameters.len() > 1);
    if is_aside || BUILT_IN.contains(&word.text) || is_elementary_type(word.text) {
        return None;
    }
    let said = qualifiers(rest);
    let returns = first_word(&rest[said.len()..]).filter(|next| next.text == "returns");
    let returns = returns.and_then(|next| super::parameters::parameters(next.group?));
    let returns = returns.filter(|list| list.iter().all(|it| !it.type_name.is_empty()));
    let used = said.len() + usize::from(returns.is_some());
    let named = Named {
        parameters: Some(parameters),
        returns: returns.unwrap_or_default(),
        payable: said.contains(&"payable"),
        view: said.contains(&"view") || said.contains(&"pure"),
        ..Named::plain(word.text)
    };
    Some((named, used))
}

/// `uint256 public total`, `total: uint256`, `total (uint256)` or `stakes (a mapping)`.
fn typed_variable(word: Word, rest: &[Token]) -> Option<(Named, usize)> {
    let spelled = |word: Word| match word.group {
        Some(group) if word.text == "mapping" => Some(format!("mapping({group})")),
        _ => (word.text == "mapping" || is_elementary_type(word.text)).then(|| word.text.into()),
    };
    let typed = |name: &str, type_name| Named { type_name, ..Named::plain(name) };
    let used = qualifiers(rest).len();
    let name = first_word(&rest[used..]).filter(|name| !name.is_any(&["and", "or", "of"]));
    if let Some((type_name, name)) = spelled(word).zip(name) {
        return Some((typed(name.text, type_name), used + 1));
    }
    if let [Token::Mark(':'), Token::Word(type_name), ..] = rest {
        return Some((typed(word.text, spelled(*type_name)?), 2));
    }
    let aside = word.group?.trim();
    let mentions = |noun| aside.split(|it: char| !it.is_alphabetic()).any(|word| word == noun);
    let type_name = match aside {
        _ if aside.starts_with("mapping") && aside.contains("=>") => aside,
        _ if mentions("mapping") || mentions("map") => "mapping",
        _ if is_elementary_type(aside) => aside,
        _ => return None,
    };
    Some((typed(word.text, type_name.into()), 0))
}
