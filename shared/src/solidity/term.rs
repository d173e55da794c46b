//! What is known of an expression's value, and what comparing two of them means.

use std::cmp::Ordering;
use std::collections::BTreeSet;
use std::rc::Rc;

use super::condition::{Condition, Fact};

/// Keeps a chain of variables that each use the last one twice from growing without bound.
const MAX_TEXT_BYTES: usize = 256;
pub(super) const CALLER: &str = "@caller";
/// A hash that the caller's address went into, as a Merkle leaf or a signed message is.
pub(super) const CALLER_HASH: &str = "@hash";
/// The block's time or number.
pub(super) const CLOCK: &str = "@clock";

/// Names of variables and fields, parameter numbers, and the words above.
pub(super) type Reads = BTreeSet<Rc<str>>;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Origin {
    /// A literal or an enum member.
    Constant,
    Storage,
    Computed,
}

#[derive(Clone)]
pub(super) struct Term {
    /// Spelled in state variables and parameter numbers, whatever locals it went through.
    pub text: Rc<str>,
    pub origin: Origin,
    /// What its value depends on.
    pub reads: Rc<Reads>,
    /// For a bool made of other terms: what holds when it is true, and when it is false.
    truth: Option<Rc<(Condition, Condition)>>,
}

impl Term {
    pub fn new(text: &str, origin: Origin) -> Self {
        let text = text[..text.floor_char_boundary(MAX_TEXT_BYTES)].into();
        Self { text, origin, reads: Rc::default(), truth: None }
    }

    /// A value that depends on nothing but itself.
    pub fn input(name: &str, origin: Origin) -> Self {
        Self { reads: Rc::new([name.into()].into()), ..Self::new(name, origin) }
    }

    /// A helper's result, spelled `{a,b}` by what it reads, since the helper's name says nothing.
    pub fn derived(reads: &Reads) -> Self {
        let names: Vec<_> = reads.iter().map(|name| &**name).collect();
        Self { text: format!("{{{}}}", names.join(",")).into(), ..Self::new("", Origin::Storage) }
    }

    pub fn unknown() -> Self {
        Self::new("?", Origin::Computed)
    }

    /// Unknown, but for what it depends on.
    pub fn blurred(&self) -> Self {
        Self { reads: self.reads.clone(), ..Self::unknown() }
    }

    pub fn caller() -> Self {
        Self::input(CALLER, Origin::Computed)
    }

    pub fn boolean(when_true: Condition, when_false: Condition) -> Self {
        Self { truth: Some(Rc::new((when_true, when_false))), ..Self::unknown() }
    }

    /// A bool that tests who calls.
    pub fn access(text: &str) -> Self {
        Self::test(text, Fact::Access)
    }

    pub fn is_caller(&self) -> bool {
        &*self.text == CALLER
    }

    pub fn hashes_caller(&self) -> bool {
        self.reads.contains(CALLER_HASH)
    }

    pub fn is_zero(&self) -> bool {
        self.origin == Origin::Constant && matches!(&*self.text, "0" | "0x0" | "false" | "''")
    }

    /// Whether it says more than the call that returned it would.
    pub fn is_informative(&self) -> bool {
        match &self.truth {
            Some(truth) => !truth.0.guards_nothing() || !truth.1.guards_nothing(),
            None => !self.text.contains('?'),
        }
    }

    /// What holds when this bool has that value.
    pub fn when(&self, value: bool) -> Condition {
        if let Some(truth) = &self.truth {
            return if value { truth.0.clone() } else { truth.1.clone() };
        }
        let word = if value { "true" } else { "false" };
        match self.origin {
            Origin::Constant if &*self.text == word => Condition::default(),
            Origin::Constant => Condition::never(),
            // Being on a list is a right. Not being on one, such as those who have voted, is a state.
            Origin::Storage if value && self.text.contains(&format!("[{CALLER}]")) => {
                Condition::any([Fact::Access(self.text.clone())])
            }
            Origin::Storage => Condition::any([self.is(word, 2)]),
            Origin::Computed => Condition::any([Fact::Other]),
        }
    }

    pub fn not(&self) -> Self {
        Self::boolean(self.when(false), self.when(true))
    }

    pub fn and(&self, other: &Self) -> Self {
        Self::boolean(
            self.when(true).and(&other.when(true)),
            self.when(false).or(&other.when(false)),
        )
    }

    pub fn or(&self, other: &Self) -> Self {
        self.not().and(&other.not()).not()
    }

    fn is(&self, value: &str, values: usize) -> Fact {
        Fact::State { subject: self.text.clone(), value: value.into(), values }
    }

    fn test(text: &str, fact: fn(Rc<str>) -> Fact) -> Self {
        let holds = |text: &str| Condition::any([fact(text.into())]);
        Self::boolean(holds(text), holds(&format!("!({text})")))
    }
}

/// The type of a comparison's operands.
pub(super) enum Domain<'a> {
    Bool,
    Enum(Vec<&'a str>),
    Other,
}

pub(super) fn compare(left: &Term, operator: &str, right: &Term, domain: &Domain) -> Term {
    let is_backwards = |a: &Term, b: &Term| {
        (a.origin == Origin::Constant, !a.is_caller(), a.origin != Origin::Storage)
            > (b.origin == Origin::Constant, !b.is_caller(), b.origin != Origin::Storage)
    };
    match operator {
        "!=" => compare(left, "==", right, domain).not(),
        ">=" => compare(left, "<", right, domain).not(),
        "<=" => compare(left, ">", right, domain).not(),
        "==" if is_backwards(left, right) => compare(right, "==", left, domain),
        "<" if is_backwards(left, right) => compare(right, ">", left, domain),
        ">" if is_backwards(left, right) => compare(right, "<", left, domain),
        "<" => compare_in_order(left, Ordering::Less, right, domain),
        ">" => compare_in_order(left, Ordering::Greater, right, domain),
        _ => compare_in_order(left, Ordering::Equal, right, domain),
    }
}

/// The caller or stored value is on the left, and a constant on the right.
fn compare_in_order(left: &Term, order: Ordering, right: &Term, domain: &Domain) -> Term {
    let sign = ["<", "==", ">"][(order as i8 + 1) as usize];
    let text = format!("{} {sign} {}", left.text, right.text);
    match domain {
        Domain::Bool => left.and(right).or(&left.not().and(&right.not())),
        Domain::Enum(members) if left.origin == Origin::Storage => {
            let named = members.iter().position(|member| **member == *right.text);
            let index = named.or_else(|| right.text.parse().ok());
            let Some(index) = index.filter(|_| right.origin == Origin::Constant) else {
                return Term::test(&text, Fact::Relation);
            };
            let values = |holds: bool| {
                let all = members.iter().enumerate();
                let kept = all.filter(|(at, _)| (at.cmp(&index) == order) == holds);
                Condition::any(kept.map(|(_, member)| left.is(member, members.len())))
            };
            Term::boolean(values(true), values(false))
        }
        // No call comes from address zero, so that test keeps nobody out.
        _ if left.is_caller() && !right.is_zero() => Term::access(&text),
        _ if order.is_eq() && left.hashes_caller() != right.hashes_caller() => {
            let expected = if left.hashes_caller() { right } else { left };
            match expected.origin {
                Origin::Constant => Term::unknown(),
                _ => Term::access(&format!("{CALLER_HASH} == {}", expected.text)),
            }
        }
        _ => Term::unknown(),
    }
}
