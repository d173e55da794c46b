//! Finds where operands, expressions and statements start and end.

use super::{Code, Tokens, among};
use crate::print::text::identifier::UNITS;

pub const ASSIGNMENTS: &str = "= += -= *= /= %= |= &= ^= <<= >>=";
pub const COMPARISONS: &str = "== != < > <= >=";
pub const ARITHMETIC: &str = "+ - * / % ** << >> & | ^";

impl Code<'_> {
    /// The brace of `call{value: 1}`, as against that of a block.
    pub fn opens_options(&self, index: usize) -> bool {
        self.at(index) == "{" && self.at(index + 2) == ":"
    }

    /// The parenthesis that ends the head of an `if` or a loop.
    pub fn closes_head(&self, index: usize) -> bool {
        let open = self.partner(index).filter(|_| self.at(index) == ")");
        open.is_some_and(|open| among("if for while", self.before(open)))
    }

    pub fn ends_operand(&self, index: usize) -> bool {
        match self.at(index) {
            ")" | "]" => self.partner(index).is_some() && !self.closes_head(index),
            "}" => self.partner(index).is_some_and(|open| self.opens_options(open)),
            _ => self.is_name(index) || self.is_number(index) || self.is_string(index),
        }
    }

    /// The operand, such as `a.b[c](d)`, that ends just before `end`.
    pub fn operand_before(&self, end: usize) -> Option<Tokens> {
        let mut start = end;
        loop {
            let last = start.checked_sub(1).filter(|last| self.ends_operand(*last))?;
            start = self.partner(last).unwrap_or(last);
            let previous = start.wrapping_sub(1);
            if self.at(previous) == "."
                || (self.is_number(previous) && among(UNITS, self.at(start)))
            {
                start -= usize::from(self.at(previous) == ".");
            } else if start == last || !self.ends_operand(previous) {
                return Some(start..end);
            }
        }
    }

    /// The operand that starts at `start`.
    pub fn operand_from(&self, start: usize) -> Tokens {
        let has_unit = self.is_number(start) && among(UNITS, self.at(start + 1));
        let has_prefix = among("unicode hex", self.at(start)) && self.is_string(start + 1);
        let mut end = self.next(start) + usize::from(has_unit || has_prefix);
        loop {
            end = match self.at(end) {
                "." if self.is_name(end + 1) => end + 2,
                "(" | "[" => self.next(end),
                "{" if self.opens_options(end) => self.next(end),
                _ => return start..end.min(self.len()),
            };
        }
    }

    fn until(&self, start: usize, stops: impl Fn(&str) -> bool) -> Tokens {
        let end = self.outermost(start..self.len()).find(|at| stops(self.at(*at)));
        start..end.unwrap_or(self.len()).max(start)
    }

    /// The whole expression that starts at `start`.
    pub fn expression_from(&self, start: usize) -> Tokens {
        self.until(start, |token| among("; , ) ] }", token))
    }

    /// The right side of a comparison.
    pub fn side_from(&self, start: usize) -> Tokens {
        self.until(start, |token| among("; , ) ] } && || ? :", token) || among(COMPARISONS, token))
    }

    /// Nothing around these tokens binds to them, so any expression can take their place.
    pub fn stands_alone(&self, tokens: &Tokens) -> bool {
        let before = self.before(tokens.start);
        (tokens.start == 0 || among("( [ , : return", before) || among(ASSIGNMENTS, before))
            && (tokens.end == self.len() || among("; , ) ] }", self.at(tokens.end)))
    }

    /// `expression`, as it can stand in place of these tokens.
    pub fn fitted(&self, tokens: &Tokens, expression: String) -> String {
        if self.stands_alone(tokens) { expression } else { format!("({expression})") }
    }

    /// The tokens' text, as it can stand beside any operator.
    pub fn as_operand(&self, tokens: Tokens) -> String {
        let text = self.slice(tokens.clone());
        if self.operand_from(tokens.start).end >= tokens.end {
            text.into()
        } else {
            format!("({text})")
        }
    }

    /// A statement starts here, in a block, so that another can be put before it.
    pub fn starts_block_statement(&self, index: usize) -> bool {
        index == 0 || (among("; { }", self.before(index)) && !self.ends_operand(index - 1))
    }

    pub fn starts_statement(&self, index: usize) -> bool {
        self.starts_block_statement(index)
            || self.before(index) == "else"
            || self.closes_head(index - 1)
    }

    /// The tokens around `index`, up to the nearest semicolons or blocks.
    pub fn statement_around(&self, index: usize) -> Tokens {
        let start = (0..=index).rfind(|at| self.starts_block_statement(*at)).unwrap_or(0);
        start..(index..self.len()).find(|at| self.at(*at) == ";").unwrap_or(self.len())
    }

    /// The indices of all tokens but those of assembly blocks, which are another language.
    pub fn outside_assembly(&self) -> impl Iterator<Item = usize> {
        let after = |at: &usize| match self.at(*at) {
            "assembly" => Some(self.next(self.until(*at, |token| token == "{").end)),
            _ => Some(at + 1),
        };
        std::iter::successors(Some(0), after).take_while(|at| *at < self.len())
    }

    /// What starts a new line as deeply indented as the one that `index` is on.
    pub fn line_break(&self, index: usize) -> String {
        let line = self.text[..self.start_of(index)].rsplit('\n').next().unwrap_or_default();
        format!("\n{}", &line[..line.len() - line.trim_start().len()])
    }

    /// `0`, `0x0`, `false`, `""` or `address(0)`.
    pub fn is_zero(&self, tokens: Tokens) -> bool {
        let text = self.slice(tokens);
        let digits = text.strip_prefix("0x").unwrap_or(text);
        among("false \"\" '' address(0) address(0x0)", text)
            || (!text.is_empty() && digits.chars().all(|digit| digit == '0'))
    }
}
