//! Solidity that may not compile, as tokens with their brackets paired.

mod phrases;

use std::ops::Range;

use crate::fsm::code::{comment_length, is_identifier, is_word_character};
pub use crate::print::text::identifier::among;
use crate::solidity::string_length;
pub use phrases::{ARITHMETIC, ASSIGNMENTS, COMPARISONS};

/// Longest first. Some are not Solidity, but models write them.
const OPERATORS: &str =
    "``` === !== >>= <<= => -> == != <= >= && || ++ -- += -= *= /= %= |= &= ^= ** << >>";
/// Words that stand before or between operands, and are none.
const KEYWORDS: &str =
    "if else for while do return returns emit delete new try catch unchecked assembly and or not";

/// A run of tokens, by index.
pub type Tokens = Range<usize>;

/// An index outside the code reads as an empty token, so that patterns need no bounds checks.
pub struct Code<'a> {
    pub text: &'a str,
    tokens: Vec<Range<usize>>,
    partners: Vec<Option<usize>>,
}

impl<'a> Code<'a> {
    pub fn new(text: &'a str) -> Self {
        let (mut tokens, mut at) = (Vec::new(), 0);
        while let Some(first) = text[at..].chars().next() {
            let rest = &text[at..];
            let is_blank = first.is_whitespace() || first == '\u{feff}';
            let gap = comment_length(rest).or(is_blank.then(|| first.len_utf8()));
            let length = gap.unwrap_or_else(|| token_length(rest, first));
            if gap.is_none() {
                tokens.push(at..at + length);
            }
            at += length;
        }
        let mut code = Self { text, partners: vec![None; tokens.len()], tokens };
        code.pair_brackets();
        code
    }

    /// A parenthesis that is left open does not reach beyond its block.
    fn pair_brackets(&mut self) {
        let mut open: Vec<usize> = Vec::new();
        for index in self.all() {
            let opening = match self.at(index) {
                "(" | "[" | "{" => {
                    open.push(index);
                    continue;
                }
                ")" => "(",
                "]" => "[",
                "}" => "{",
                _ => continue,
            };
            while opening == "{" && open.pop_if(|last| self.at(*last) != "{").is_some() {}
            if let Some(partner) = open.pop_if(|last| self.at(*last) == opening) {
                (self.partners[partner], self.partners[index]) = (Some(index), Some(partner));
            }
        }
    }

    pub fn len(&self) -> usize {
        self.tokens.len()
    }

    pub fn all(&self) -> Tokens {
        0..self.len()
    }

    pub fn at(&self, index: usize) -> &'a str {
        self.tokens.get(index).map_or("", |bytes| &self.text[bytes.clone()])
    }

    pub fn before(&self, index: usize) -> &'a str {
        self.at(index.wrapping_sub(1))
    }

    /// Whether the tokens from `index` on are those of `pattern`, which has spaces between them.
    pub fn reads(&self, index: usize, pattern: &str) -> bool {
        pattern.split(' ').zip(index..).all(|(token, at)| self.at(at) == token)
    }

    pub fn is_name(&self, index: usize) -> bool {
        is_identifier(self.at(index)) && !among(KEYWORDS, self.at(index))
    }

    pub fn is_string(&self, index: usize) -> bool {
        self.at(index).starts_with(['"', '\''])
    }

    pub fn is_number(&self, index: usize) -> bool {
        self.at(index).starts_with(|first: char| first.is_ascii_digit())
    }

    /// A name that is no member, and no label of an argument.
    pub fn is_reference(&self, index: usize) -> bool {
        let is_label = among("{ ,", self.before(index)) && self.at(index + 1) == ":";
        self.is_name(index) && self.before(index) != "." && !is_label
    }

    pub fn start_of(&self, index: usize) -> usize {
        self.tokens.get(index).map_or(self.text.len(), |bytes| bytes.start)
    }

    /// Where the token before `index` ends.
    pub fn end_before(&self, index: usize) -> usize {
        self.tokens[..index.min(self.len())].last().map_or(0, |bytes| bytes.end)
    }

    /// An empty run lies just after the token before it.
    pub fn bytes(&self, tokens: Tokens) -> Range<usize> {
        let end = self.end_before(tokens.end);
        self.start_of(tokens.start).min(end)..end
    }

    pub fn slice(&self, tokens: Tokens) -> &'a str {
        &self.text[self.bytes(tokens)]
    }

    pub fn starts_line(&self, index: usize) -> bool {
        index == 0 || self.text[self.end_before(index)..self.start_of(index)].contains('\n')
    }

    pub fn partner(&self, index: usize) -> Option<usize> {
        *self.partners.get(index)?
    }

    /// The token after this one, or after the brackets that it opens.
    pub fn next(&self, index: usize) -> usize {
        self.partner(index).map_or(index, |partner| partner.max(index)) + 1
    }

    /// The tokens of a run that are inside none of its brackets.
    pub fn outermost(&self, tokens: Tokens) -> impl Iterator<Item = usize> {
        let indices = std::iter::successors(Some(tokens.start), |index| Some(self.next(*index)));
        indices.take_while(move |index| *index < tokens.end.min(self.len()))
    }

    /// The non-empty runs between outermost separators.
    pub fn split(&self, tokens: Tokens, separators: &str) -> Vec<Tokens> {
        let ends = self.outermost(tokens.clone()).filter(|at| among(separators, self.at(*at)));
        let mut start = tokens.start;
        let runs = ends.chain([tokens.end]).map(|end| std::mem::replace(&mut start, end + 1)..end);
        runs.filter(|run| !run.is_empty()).collect()
    }

    /// What is between the bracket at `open` and its partner.
    pub fn inside(&self, open: usize) -> Option<Tokens> {
        self.partner(open).filter(|close| *close > open).map(|close| open + 1..close)
    }

    pub fn arguments(&self, open: usize) -> Option<Vec<Tokens>> {
        Some(self.split(self.inside(open).filter(|_| self.at(open) == "(")?, ","))
    }

    /// The lines between two tokens, without the indentation that they share.
    pub fn block(&self, inside: Tokens) -> String {
        let end = self.start_of(inside.end);
        let text = self.text[self.end_before(inside.start).min(end)..end].trim_end();
        let indent = |line: &str| line.len() - line.trim_start_matches([' ', '\t']).len();
        let later = text.lines().skip(1).filter(|line| !line.trim().is_empty());
        let shared = later.map(indent).min().unwrap_or(0);
        let lines = text.lines().map(|line| line[indent(line).min(shared)..].trim_end());
        lines.collect::<Vec<_>>().join("\n").trim().into()
    }
}

fn token_length(text: &str, first: char) -> usize {
    let word = |text: &str| text.find(|it| !is_word_character(it)).unwrap_or(text.len());
    let is_digit = |character: char| character.is_ascii_digit();
    match first {
        '"' | '\'' => string_length(text, first),
        _ if is_word_character(first) => {
            let whole = word(text);
            let fraction = text[whole..].strip_prefix('.').filter(|it| it.starts_with(is_digit));
            whole + fraction.filter(|_| is_digit(first)).map_or(0, |it| 1 + word(it))
        }
        _ => {
            OPERATORS.split(' ').find(|it| text.starts_with(it)).map_or(first.len_utf8(), str::len)
        }
    }
}
