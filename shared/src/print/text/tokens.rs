//! A snippet's tokens, and what can be told from them without parsing it.

use std::ops::Range;

use super::identifier::among;
use crate::fsm::code::{comment_length, is_word_character, string_length};

const OPERATORS: &str = "<<= >>= == != <= >= && || ++ -- += -= *= /= %= |= &= ^= => := ** << >>";
const ASSIGNMENTS: &str = "= += -= *= /= %= |= &= ^= <<= >>= ++ --";

/// Comments and spaces are left out. An index outside the list reads as an empty token.
pub struct Tokens<'a> {
    code: &'a str,
    places: Vec<Range<usize>>,
    /// How many brackets enclose each token. A bracket lies outside its own pair.
    depths: Vec<usize>,
    /// For each token, the opening bracket around it; for that bracket, `closers` has its partner.
    openers: Vec<Option<usize>>,
    closers: Vec<Option<usize>>,
    /// Why the snippet would run on into the code around it.
    pub fault: Option<&'static str>,
}

impl<'a> Tokens<'a> {
    pub fn new(code: &'a str) -> Self {
        let (places, depths, openers, closers) = Default::default();
        let mut tokens = Self { code, places, depths, openers, closers, fault: None };
        let (mut at, mut open) = (0, Vec::new());
        while let Some(first) = code[at..].chars().next() {
            let rest = &code[at..];
            if let Some(length) = comment_length(rest) {
                if rest.starts_with("/*") && !rest[2..length].ends_with("*/") {
                    tokens.fault = Some("has a comment that is never closed");
                }
                at += length;
            } else if first.is_ascii_whitespace() {
                at += 1;
            } else {
                let length = tokens.length_of_first(rest, first);
                tokens.push(at..at + length, &mut open);
                at += length;
            }
        }
        if !open.is_empty() {
            tokens.fault.get_or_insert("has a bracket that is never closed");
        }
        tokens
    }

    fn length_of_first(&mut self, rest: &str, first: char) -> usize {
        if is_word_character(first) {
            rest.find(|it| !is_word_character(it)).unwrap_or(rest.len())
        } else if matches!(first, '"' | '\'') {
            let length = string_length(rest);
            if length.is_none_or(|length| rest[..length].contains('\n')) {
                self.fault.get_or_insert("has a string that is never closed");
            }
            length.unwrap_or(rest.len())
        } else {
            OPERATORS.split(' ').find(|it| rest.starts_with(it)).map_or(first.len_utf8(), str::len)
        }
    }

    fn push(&mut self, place: Range<usize>, open: &mut Vec<usize>) {
        let (index, text) = (self.len(), &self.code[place.clone()]);
        if among(") ] }", text) {
            match open.pop().filter(|&it| among("() [] {}", &[self.at(it), text].concat())) {
                Some(opener) => self.closers[opener] = Some(index),
                None => _ = self.fault.get_or_insert("closes a bracket that it never opened"),
            }
        }
        self.places.push(place);
        self.depths.push(open.len());
        self.openers.push(open.last().copied());
        self.closers.push(None);
        if among("( [ {", text) {
            open.push(index);
        }
    }

    pub fn len(&self) -> usize {
        self.places.len()
    }

    pub fn all(&self) -> Range<usize> {
        0..self.len()
    }

    pub fn at(&self, index: usize) -> &'a str {
        self.places.get(index).map_or("", |place| &self.code[place.clone()])
    }

    pub fn before(&self, index: usize) -> &'a str {
        self.at(index.wrapping_sub(1))
    }

    pub fn place(&self, index: usize) -> Range<usize> {
        self.places[index].clone()
    }

    pub fn is_outermost(&self, index: usize) -> bool {
        self.depths[index] == 0
    }

    /// The tokens that no bracket encloses.
    pub fn outermost(&self) -> impl Iterator<Item = usize> {
        self.all().filter(|&index| self.is_outermost(index))
    }

    pub fn is_word(&self, index: usize) -> bool {
        self.at(index).starts_with(is_word_character)
    }

    pub fn is_number(&self, index: usize) -> bool {
        self.at(index).starts_with(|first: char| first.is_ascii_digit())
    }

    /// A word that is no number, member or label, and so names something in scope.
    pub fn is_name(&self, index: usize) -> bool {
        let is_label = among("{ ,", self.before(index)) && self.at(index + 1) == ":";
        self.is_word(index) && !self.is_number(index) && self.before(index) != "." && !is_label
    }

    pub fn names(&self) -> impl Iterator<Item = &'a str> {
        self.all().filter(|&index| self.is_name(index)).map(|index| self.at(index))
    }

    /// Whether a call follows the word, with options such as `{value: 1}` or without.
    pub fn is_called(&self, index: usize) -> bool {
        self.is_word(index) && (self.at(index + 1) == "(" || self.opens_options(index + 1))
    }

    fn opens_options(&self, index: usize) -> bool {
        self.at(index) == "{" && self.at(index + 2) == ":"
    }

    /// Whether the word is the name in a local variable's declaration.
    pub fn is_declared(&self, index: usize) -> bool {
        let before = self.before(index);
        let follows_type = before == "]" || (index > 0 && self.is_word(index - 1));
        self.is_name(index)
            && follows_type
            && !self.is_number(index - 1)
            && !among("return delete else do new", before)
            && among("= ; , )", self.at(index + 1))
    }

    pub fn declared(&self) -> impl Iterator<Item = &'a str> {
        self.all().filter(|&index| self.is_declared(index)).map(|index| self.at(index))
    }

    /// Whether the word stands alone on one side of `==` or `!=`, with `msg.sender` on the other.
    pub fn is_compared_with_caller(&self, index: usize) -> bool {
        let is_caller = |at: usize| [0, 1, 2].map(|it| self.at(at + it)) == ["msg", ".", "sender"];
        let follows = index >= 4 && among("== !=", self.before(index)) && is_caller(index - 4);
        let leads = among("== !=", self.at(index + 1)) && is_caller(index + 2);
        self.is_name(index) && (leads || (follows && !among(". [ (", self.at(index + 1))))
    }

    /// The token after the partner of the opening bracket at `index`.
    pub fn after_brackets(&self, index: usize) -> Option<usize> {
        Some((*self.closers.get(index)?)? + 1)
    }

    /// Whether the word, or an element or member of it, is assigned to or deleted.
    pub fn is_written(&self, index: usize) -> bool {
        let mut next = index + 1;
        loop {
            next = match (self.at(next), self.after_brackets(next)) {
                ("[", Some(after)) => after,
                (".", _) if among("push pop slot", self.at(next + 1)) => return true,
                (".", _) => next + 2,
                _ => break,
            };
        }
        let closer = self.openers[index].and_then(|opener| self.closers[opener]);
        let in_tuple = closer.is_some_and(|it| self.at(it) == ")" && self.at(it + 1) == "=");
        !self.is_declared(index)
            && (in_tuple
                || among(ASSIGNMENTS, self.at(next))
                || among("delete ++ --", self.before(index)))
    }

    pub fn written(&self) -> impl Iterator<Item = &'a str> {
        let is_written = |index: &usize| self.is_name(*index) && self.is_written(*index);
        self.all().filter(is_written).map(|index| self.at(index))
    }

    /// The top-level statements, as ranges of tokens.
    pub fn statements(&self) -> Vec<Range<usize>> {
        let (mut statements, mut start) = (Vec::new(), 0);
        let (mut in_options, mut open_loops) = (false, 0);
        for index in self.outermost() {
            let ends = match self.at(index) {
                "{" => {
                    in_options = self.opens_options(index);
                    false
                }
                "do" => {
                    open_loops += 1;
                    false
                }
                "while" if open_loops > 0 => {
                    open_loops -= 1;
                    false
                }
                token => token == ";" || (token == "}" && !in_options),
            };
            let goes_on = open_loops > 0 || among("else catch", self.at(index + 1));
            if (ends && !goes_on) || index + 1 == self.len() {
                statements.push(start..index + 1);
                start = index + 1;
            }
        }
        statements
    }

    /// The code, with the tokens for which `replacement` has a text replaced.
    pub fn rewritten(&self, replacement: impl Fn(usize) -> Option<String>) -> String {
        let (mut code, mut copied) = (String::new(), 0);
        for (index, new) in self.all().filter_map(|index| Some((index, replacement(index)?))) {
            code.extend([&self.code[copied..self.places[index].start], &new]);
            copied = self.places[index].end;
        }
        code + &self.code[copied..]
    }
}
