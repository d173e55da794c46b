//! Conditions in one normal form, so that two spellings of a check compare equal.
//!
//! A condition is a list of clauses that all hold, and a clause a set of facts of which one holds.
//! Facts about neither the state nor the caller are all the same fact, [`Fact::Other`].

use std::collections::BTreeSet;
use std::rc::Rc;

use super::lexical::on_one_line;
use crate::wire::{Guard, GuardKind};

/// Past this, clauses are dropped: the condition then says less, but nothing false.
const MAX_CLAUSES: usize = 64;
/// Between the facts of a [`Guard::key`].
pub(super) const OR: &str = " or ";

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Fact {
    /// A stored enum or bool has this value, one of so many.
    State {
        subject: Rc<str>,
        value: Rc<str>,
        values: usize,
    },
    /// A stored enum or bool compares so with something that is no constant.
    Relation(Rc<str>),
    Access(Rc<str>),
    Other,
}

#[derive(Clone)]
struct Clause {
    facts: BTreeSet<Fact>,
    /// The check that it comes from, as written.
    text: Option<Rc<str>>,
}

/// The default always holds.
#[derive(Clone, Default)]
pub(super) struct Condition(Vec<Clause>);

impl Condition {
    pub fn never() -> Self {
        Self::any([])
    }

    pub fn any(facts: impl IntoIterator<Item = Fact>) -> Self {
        let mut condition = Self::default();
        condition.add(Clause { facts: facts.into_iter().collect(), text: None });
        condition
    }

    pub fn is_never(&self) -> bool {
        self.0.iter().any(|clause| clause.facts.is_empty())
    }

    pub fn guards_nothing(&self) -> bool {
        self.0.iter().flat_map(|clause| &clause.facts).all(|fact| *fact == Fact::Other)
    }

    pub fn and(mut self, other: &Self) -> Self {
        other.0.iter().for_each(|clause| self.add(clause.clone()));
        self
    }

    pub fn or(&self, other: &Self) -> Self {
        let pairs = self.0.iter().flat_map(|a| other.0.iter().map(move |b| (a, b)));
        let mut either = Self::default();
        for (a, b) in pairs.take(MAX_CLAUSES) {
            let text = b.text.clone().or_else(|| a.text.clone());
            either.add(Clause { facts: &a.facts | &b.facts, text });
        }
        either
    }

    /// Only the clauses that speak of the state or the caller, named `text` if they have no name.
    pub fn into_check(mut self, text: &str) -> Self {
        self.0.retain(|clause| !clause.facts.iter().eq([&Fact::Other]));
        for clause in self.0.iter_mut().filter(|clause| !clause.facts.is_empty()) {
            clause.text.get_or_insert_with(|| text.into());
        }
        self
    }

    pub fn named(mut self, text: &str) -> Self {
        self.0.iter_mut().for_each(|clause| clause.text = None);
        self.into_check(text)
    }

    pub fn without_subject(mut self, subject: &str) -> Self {
        self.0.retain(|clause| clause.sole_subject() != Some(subject));
        self
    }

    pub fn guards(&self) -> Vec<Guard> {
        let mut merged: Vec<Clause> = Vec::new();
        for clause in &self.0 {
            if !merged.iter_mut().any(|earlier| earlier.narrow(clause)) {
                merged.push(clause.clone());
            }
        }
        merged.iter().filter_map(Clause::guard).collect()
    }

    fn add(&mut self, clause: Clause) {
        if clause.always_holds() || self.0.iter().any(|kept| kept.facts.is_subset(&clause.facts)) {
            return;
        }
        self.0.retain(|kept| !clause.facts.is_subset(&kept.facts));
        if self.0.len() < MAX_CLAUSES {
            self.0.push(clause);
        }
    }
}

impl Clause {
    fn always_holds(&self) -> bool {
        let facts: Vec<_> = self.facts.iter().collect();
        let mut by_subject = facts.chunk_by(|a, b| a.subject() == b.subject());
        by_subject.any(|run| matches!(run[0], Fact::State { values, .. } if *values == run.len()))
    }

    fn sole_subject(&self) -> Option<&str> {
        let subject = self.facts.first()?.subject();
        subject.filter(|_| self.facts.iter().all(|fact| fact.subject() == subject))
    }

    /// Makes `a != X` and `a != Y` one clause, which lists the values that remain.
    fn narrow(&mut self, other: &Self) -> bool {
        let same = self.sole_subject().is_some() && self.sole_subject() == other.sole_subject();
        if !same || self.facts.is_disjoint(&other.facts) {
            return false;
        }
        self.facts = &self.facts & &other.facts;
        if let (Some(text), Some(more)) = (&self.text, &other.text)
            && text != more
        {
            self.text = Some(format!("{text}; {more}").into());
        }
        true
    }

    fn guard(&self) -> Option<Guard> {
        let is_access = self.facts.iter().any(|fact| matches!(fact, Fact::Access(_)));
        let facts = self.facts.iter().map(|fact| match fact {
            Fact::State { subject, value, .. } => format!("{subject} is {value}"),
            Fact::Relation(text) | Fact::Access(text) => text.to_string(),
            Fact::Other => "@other".to_owned(),
        });
        let kind = if is_access { GuardKind::Access } else { GuardKind::State };
        Some(Guard::new(kind, facts.collect::<Vec<_>>().join(OR), self.text.as_deref()?))
    }
}

impl Guard {
    pub(super) fn new(kind: GuardKind, key: String, text: &str) -> Self {
        Self { kind, key, text: on_one_line(text) }
    }
}

impl Fact {
    fn subject(&self) -> Option<&str> {
        match self {
            Self::State { subject, .. } => Some(subject),
            _ => None,
        }
    }
}
