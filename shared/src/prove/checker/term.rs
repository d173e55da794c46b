//! Formulas over 256-bit numbers and truth values. Equal formulas are stored once.

use std::collections::HashMap;

use alloy_primitives::U256;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Term(pub(super) usize);

/// Steps for all the functions of a contract together, with their callees written out.
const MAX_WORK: usize = 2_000_000;

pub const FALSE: Term = Term(0);
pub const TRUE: Term = Term(1);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Sort {
    Truth,
    Number,
}

/// Arithmetic wraps around.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Form {
    Truth(bool),
    Number(U256),
    /// Any value at all.
    Input(usize),
    Not(Term),
    /// With Solidity's operator.
    Binary(Term, &'static str, Term),
    Choice(Term, Term, Term),
}

pub struct Terms {
    /// Each comes after its parts.
    forms: Vec<(Form, Sort)>,
    known: HashMap<Form, Term>,
    /// A count of the steps taken to build them, by which a limit is kept.
    pub work: usize,
}

impl Default for Terms {
    fn default() -> Self {
        let mut terms = Self { forms: Vec::new(), known: HashMap::new(), work: 0 };
        for truth in [false, true] {
            terms.make(Form::Truth(truth), Sort::Truth);
        }
        terms
    }
}

impl Terms {
    pub fn check_size(&self) -> Result<(), String> {
        if self.work > MAX_WORK { Err(super::TOO_LARGE.into()) } else { Ok(()) }
    }

    pub fn form(&self, term: Term) -> Form {
        self.forms[term.0].0
    }

    pub fn sort(&self, term: Term) -> Sort {
        self.forms[term.0].1
    }

    pub fn constant(&self, term: Term) -> Option<U256> {
        match self.form(term) {
            Form::Number(number) => Some(number),
            Form::Truth(truth) => Some(U256::from(truth)),
            _ => None,
        }
    }

    fn make(&mut self, form: Form, sort: Sort) -> Term {
        self.work += 1;
        *self.known.entry(form).or_insert_with(|| {
            self.forms.push((form, sort));
            Term(self.forms.len() - 1)
        })
    }

    pub fn any(&mut self, sort: Sort) -> Term {
        self.make(Form::Input(self.forms.len()), sort)
    }

    pub fn number(&mut self, number: U256) -> Term {
        self.make(Form::Number(number), Sort::Number)
    }

    pub fn small(&mut self, number: u64) -> Term {
        self.number(U256::from(number))
    }

    pub fn zero(&mut self, sort: Sort) -> Term {
        if sort == Sort::Truth { FALSE } else { self.small(0) }
    }

    /// A truth value counts as 0 or 1.
    pub fn as_number(&mut self, term: Term) -> Term {
        if self.sort(term) == Sort::Number {
            return term;
        }
        let (one, zero) = (self.small(1), self.small(0));
        self.choose(term, one, zero)
    }

    pub fn not(&mut self, term: Term) -> Term {
        match self.form(term) {
            Form::Truth(truth) => Term(usize::from(!truth)),
            Form::Not(inner) => inner,
            _ => self.make(Form::Not(term), Sort::Truth),
        }
    }

    pub fn and(&mut self, a: Term, b: Term) -> Term {
        self.connect(a, "&&", b, FALSE)
    }

    pub fn or(&mut self, a: Term, b: Term) -> Term {
        self.connect(a, "||", b, TRUE)
    }

    /// Either operand decides the result by being `decisive`.
    fn connect(&mut self, a: Term, operator: &'static str, b: Term, decisive: Term) -> Term {
        let (a, b) = (a.min(b), a.max(b));
        if a == decisive || b == decisive || self.form(b) == Form::Not(a) {
            decisive
        } else if a <= TRUE || a == b {
            b
        } else {
            self.make(Form::Binary(a, operator, b), Sort::Truth)
        }
    }

    pub fn and_not(&mut self, a: Term, b: Term) -> Term {
        let b = self.not(b);
        self.and(a, b)
    }

    pub fn implies(&mut self, a: Term, b: Term) -> Term {
        let a = self.not(a);
        self.or(a, b)
    }

    pub fn all(&mut self, terms: impl IntoIterator<Item = Term>) -> Term {
        terms.into_iter().fold(TRUE, |all, term| self.and(all, term))
    }

    pub fn equal(&mut self, a: Term, b: Term) -> Term {
        if a == b {
            TRUE
        } else if self.sort(a) != self.sort(b) {
            let (a, b) = (self.as_number(a), self.as_number(b));
            self.equal(a, b)
        } else if self.constant(a).and(self.constant(b)).is_some() {
            FALSE
        } else {
            self.make(Form::Binary(a.min(b), "==", a.max(b)), Sort::Truth)
        }
    }

    pub fn is(&mut self, term: Term, number: u64) -> Term {
        let number = self.small(number);
        self.equal(term, number)
    }

    /// Whether the lists agree, as far as the shorter one goes.
    pub fn agree(&mut self, a: &[Term], b: &[Term]) -> Term {
        let pairs: Vec<_> = a.iter().zip(b).map(|(a, b)| self.equal(*a, *b)).collect();
        self.all(pairs)
    }

    pub fn less(&mut self, a: Term, b: Term) -> Term {
        match self.constant(a).zip(self.constant(b)) {
            Some((a, b)) => Term(usize::from(a < b)),
            None => self.make(Form::Binary(a, "<", b), Sort::Truth),
        }
    }

    pub fn at_most(&mut self, a: Term, b: Term) -> Term {
        let is_more = self.less(b, a);
        self.not(is_more)
    }

    pub fn within(&mut self, term: Term, least: U256, most: U256) -> Term {
        let (least, most) = (self.number(least), self.number(most));
        let bounds = [self.at_most(least, term), self.at_most(term, most)];
        self.all(bounds)
    }

    /// With `+`, `-`, `*`, or `/` by a constant other than zero.
    pub fn compute(&mut self, a: Term, operator: &'static str, b: Term) -> Term {
        match (self.constant(a), operator, self.constant(b)) {
            (Some(a), "+", Some(b)) => self.number(a.wrapping_add(b)),
            (Some(a), "-", Some(b)) => self.number(a.wrapping_sub(b)),
            (Some(a), "*", Some(b)) => self.number(a.wrapping_mul(b)),
            (Some(a), "/", Some(b)) => self.number(a.checked_div(b).unwrap_or_default()),
            _ => self.make(Form::Binary(a, operator, b), Sort::Number),
        }
    }

    pub fn choose(&mut self, condition: Term, then: Term, otherwise: Term) -> Term {
        match condition {
            TRUE => then,
            FALSE => otherwise,
            _ if then == otherwise => then,
            _ => self.make(Form::Choice(condition, then, otherwise), self.sort(then)),
        }
    }
}
