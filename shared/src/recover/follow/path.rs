//! One way through a function, and how ways that agree are joined.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use crate::fsm::code::words;
use crate::recover::term::Term;

/// With more ways than this, those that differ only in their locals are joined too.
const MAX_PATHS: usize = 32;

#[derive(Clone, Default)]
pub struct Path {
    pub state: u64,
    pub locals: BTreeMap<i64, Term>,
    pub facts: Vec<Fact>,
    /// The id of each event so far, and whether it came after a write to the state.
    pub events: Vec<(i64, bool)>,
    /// The places in storage that may have been written, and the variables and fields among them.
    pub places: BTreeSet<Rc<str>>,
    pub names: BTreeSet<Rc<str>>,
    pub wrote: Wrote,
    /// Another contract may have run.
    pub called_out: bool,
    pub flow: Flow,
    pub result: Option<Term>,
}

/// Something that must hold to come this way.
#[derive(Clone, PartialEq)]
pub struct Fact {
    pub term: Term,
    /// It holds as written when the function is called.
    pub is_precondition: bool,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Wrote {
    #[default]
    Nothing,
    State,
    /// The whole struct that holds it.
    Record,
    /// A new element of its array.
    Element,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Flow {
    #[default]
    Running,
    /// After `break` or `continue`.
    Left,
    Returned,
}

impl Path {
    /// `None` if the term cannot be true here.
    pub fn assuming(mut self, term: &Term) -> Option<Self> {
        if let Some(known) = term.known {
            return (known != 0).then_some(self);
        }
        let has_effects = self.called_out || !self.names.is_empty();
        for term in term.split("&&") {
            let text = &*term.text;
            let is_stale = words(text).any(|word| self.names.contains(&text[word]))
                || has_effects && text.contains('(')
                || self.called_out;
            let fact = Fact { is_precondition: term.is_exact && !is_stale, term };
            if !self.facts.contains(&fact) {
                self.facts.push(fact);
            }
        }
        Some(self)
    }

    /// Keeps what holds on both ways.
    pub fn join(&mut self, other: Self) {
        self.locals
            .retain(|id, term| other.locals.get(id).is_some_and(|it| it.known == term.known));
        for (id, term) in &mut self.locals {
            term.is_exact &= other.locals[id] == *term;
        }
        self.facts.retain(|fact| other.facts.contains(fact));
        self.events.retain(|(id, _)| other.events.iter().any(|(it, _)| it == id));
        self.places.extend(other.places);
        self.names.extend(other.names);
        self.wrote = self.wrote.max(other.wrote);
        self.called_out |= other.called_out;
        if self.result != other.result {
            let known = |path: Option<&Term>| path.and_then(|it| it.known);
            let shared =
                known(self.result.as_ref()).filter(|it| Some(*it) == known(other.result.as_ref()));
            self.result = Some(Term::new("…", false).valued(shared));
        }
    }

    fn knowledge(&self) -> impl Iterator<Item = (i64, u64)> {
        let result = self.result.iter().map(|term| (&-1, term));
        self.locals.iter().chain(result).filter_map(|(id, term)| Some((*id, term.known?)))
    }
}

/// Joins the ways that what follows cannot tell apart.
pub fn joined(paths: Vec<Path>) -> Vec<Path> {
    let are_alike = |a: &Path, b: &Path| (a.state, a.flow) == (b.state, b.flow);
    let paths = joined_by(paths, |a, b| are_alike(a, b) && a.knowledge().eq(b.knowledge()));
    if paths.len() > MAX_PATHS { joined_by(paths, are_alike) } else { paths }
}

pub fn joined_by(paths: Vec<Path>, are_alike: impl Fn(&Path, &Path) -> bool) -> Vec<Path> {
    let mut kept: Vec<Path> = Vec::new();
    for path in paths {
        match kept.iter_mut().find(|old| are_alike(old, &path)) {
            Some(old) => old.join(path),
            None => kept.push(path),
        }
    }
    kept
}
