//! What is known of a value while a function is followed: the value itself, or else its source.

use std::fmt;
use std::rc::Rc;

pub const SENDER: &str = "msg.sender";
/// Locals are replaced by what they were given, so a term can double with each statement.
const MAX_TEXT_BYTES: usize = 240;
/// From the loosest.
const PRECEDENCE: [&str; 11] =
    ["||", "&&", "== !=", "< > <= >=", "|", "^", "&", "<< >>", "+ -", "* / %", "**"];
const OPPOSITES: [(&str, &str); 3] = [("==", "!="), ("<", ">="), (">", "<=")];

#[derive(Clone, Debug, PartialEq)]
pub struct Term {
    pub text: Rc<str>,
    /// A number, the index of an enum's member, 0 or 1 for a bool, or a struct's state.
    pub known: Option<u64>,
    /// Its text means the same at the start of the function that was called.
    pub is_exact: bool,
    shape: Shape,
}

#[derive(Clone, Debug, PartialEq)]
enum Shape {
    Atom,
    Not(Rc<Term>),
    Binary(&'static str, Rc<[Term; 2]>),
}

impl Term {
    pub fn new(text: &str, is_exact: bool) -> Self {
        let fits = text.len() <= MAX_TEXT_BYTES;
        let text = if fits { text } else { "…" };
        Self { text: text.into(), known: None, is_exact: is_exact && fits, shape: Shape::Atom }
    }

    pub fn valued(self, known: Option<u64>) -> Self {
        Self { known, ..self }
    }

    /// Made of other terms.
    pub fn from_parts(text: &str, parts: &[Self]) -> Self {
        Self::new(text, parts.iter().all(|part| part.is_exact))
    }

    pub fn binary(operator: &str, left: Self, right: Self) -> Self {
        let Some((level, operator)) = rank(operator) else { return Self::new("…", false) };
        let known = match (operator, left.known, right.known) {
            ("&&", Some(1), _) | ("||", Some(0), _) => return right,
            ("&&", _, Some(1)) | ("||", _, Some(0)) => return left,
            ("&&", Some(0), _) | ("&&", _, Some(0)) => Some(0),
            ("||", Some(1), _) | ("||", _, Some(1)) => Some(1),
            (_, Some(a), Some(b)) => compute(operator, a, b),
            _ => None,
        };
        // `&&` and `||` need no brackets to be regrouped.
        let right_level = level + usize::from(level > 1);
        let text = format!("{} {operator} {}", left.bracketed(level), right.bracketed(right_level));
        let parts = [left, right];
        Self::from_parts(&text, &parts).shaped(Shape::Binary(operator, parts.into())).valued(known)
    }

    pub fn negated(&self) -> Self {
        let known = self.known.map(|value| u64::from(value == 0));
        let opposite = |operator| {
            let mut pairs = OPPOSITES.into_iter().flat_map(|(a, b)| [(a, b), (b, a)]);
            pairs.find(|(one, _)| *one == operator).map(|(_, other)| other)
        };
        match &self.shape {
            Shape::Not(inner) => (**inner).clone(),
            Shape::Binary(operator @ ("&&" | "||"), parts) => {
                let dual = if *operator == "&&" { "||" } else { "&&" };
                Self::binary(dual, parts[0].negated(), parts[1].negated())
            }
            Shape::Binary(operator, parts) if let Some(opposite) = opposite(*operator) => {
                Self::binary(opposite, parts[0].clone(), parts[1].clone())
            }
            _ => {
                let text = format!("!{}", self.operand());
                Self::new(&text, self.is_exact).shaped(Shape::Not(self.clone().into()))
            }
        }
        .valued(known)
    }

    /// The terms that `&&` or `||` joins into this one.
    pub fn split(&self, joint: &str) -> Vec<Self> {
        match &self.shape {
            Shape::Binary(operator, parts) if *operator == joint => {
                parts.iter().flat_map(|part| part.split(joint)).collect()
            }
            _ => vec![self.clone()],
        }
    }

    /// The `x` of `subject OPERATOR x`, whichever way round it is written.
    pub fn compared_with(&self, subject: &str, wanted: &str) -> Option<&Self> {
        let Shape::Binary(operator, parts) = &self.shape else { return None };
        let mirror = |it| {
            if it == '<' {
                '>'
            } else if it == '>' {
                '<'
            } else {
                it
            }
        };
        let mirrored: String = wanted.chars().map(mirror).collect();
        let forwards = (*operator == wanted && &*parts[0].text == subject).then_some(&parts[1]);
        forwards.or((*operator == mirrored && &*parts[1].text == subject).then_some(&parts[0]))
    }

    /// As an entry of a function's `callers`: an address, or a membership such as `isSigner[msg.sender]`.
    pub fn as_caller(&self) -> Option<String> {
        let is_membership = self.shape == Shape::Atom && self.text.contains(SENDER);
        let address = self.compared_with(SENDER, "==").filter(|it| !it.text.contains(SENDER));
        address.or(is_membership.then_some(self)).map(Self::to_string)
    }

    /// As it stands before `.`, `[` or after `!`.
    pub fn operand(&self) -> String {
        self.bracketed(PRECEDENCE.len())
    }

    /// As it stands beside `&&`.
    pub fn conjunct(&self) -> String {
        self.bracketed(1)
    }

    fn bracketed(&self, level: usize) -> String {
        match &self.shape {
            Shape::Binary(operator, _) if rank(operator).is_some_and(|(own, _)| own < level) => {
                format!("({self})")
            }
            _ => self.to_string(),
        }
    }

    /// One that has grown too long keeps no parts either.
    fn shaped(self, shape: Shape) -> Self {
        if &*self.text == "…" { self } else { Self { shape, ..self } }
    }
}

impl fmt::Display for Term {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.text)
    }
}

fn rank(operator: &str) -> Option<(usize, &'static str)> {
    let mut levels = PRECEDENCE.iter().enumerate();
    levels.find_map(|(level, all)| Some((level, all.split(' ').find(|it| *it == operator)?)))
}

fn compute(operator: &str, a: u64, b: u64) -> Option<u64> {
    match operator {
        "==" => Some((a == b).into()),
        "!=" => Some((a != b).into()),
        "<" => Some((a < b).into()),
        ">" => Some((a > b).into()),
        "<=" => Some((a <= b).into()),
        ">=" => Some((a >= b).into()),
        "+" => a.checked_add(b),
        "-" => a.checked_sub(b),
        "%" => a.checked_rem(b),
        _ => None,
    }
}
