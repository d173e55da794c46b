//! Storage as the list of writes made to it, so that it can be read as it was at any moment.

use std::collections::HashMap;

use super::value::Value;
use crate::prove::checker::term::{FALSE, Sort, Term, Terms};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Part {
    Field(String),
    /// Of a mapping or an array.
    Key,
}

/// A place, whatever its keys.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Path {
    /// The id of the state variable.
    root: i64,
    parts: Vec<Part>,
}

impl Path {
    fn contains(&self, inner: &Self) -> bool {
        self.root == inner.root && inner.parts.starts_with(&self.parts)
    }

    pub fn overlaps(&self, other: &Self) -> bool {
        self.contains(other) || other.contains(self)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Place {
    pub path: Path,
    pub keys: Vec<Term>,
}

impl Place {
    pub fn variable(root: i64) -> Self {
        Self { path: Path { root, parts: Vec::new() }, keys: Vec::new() }
    }

    pub fn field(&self, name: &str) -> Self {
        let mut place = self.clone();
        place.path.parts.push(Part::Field(name.into()));
        place
    }

    pub fn at(&self, key: Term) -> Self {
        let mut place = self.clone();
        place.path.parts.push(Part::Key);
        place.keys.push(key);
        place
    }

    pub fn length(&self) -> Self {
        self.field("length")
    }
}

pub enum Change {
    Set(Place, Value),
    /// Anything may have been written here, under any keys.
    Forget(Path),
    /// Other code ran, and may have called back any number of times.
    OutsideCall,
}

pub struct Write {
    pub when: Term,
    pub change: Change,
}

#[derive(Default)]
pub struct Storage {
    /// Before the first write all is zero. Otherwise all is arbitrary.
    pub starts_empty: bool,
    pub writes: Vec<Write>,
    /// The arbitrary values that were read after so many writes, each with its keys.
    guesses: HashMap<(usize, Path, Sort), Guesses>,
}

type Guesses = Vec<(Vec<Term>, Term)>;

impl Storage {
    pub fn empty() -> Self {
        Self { starts_empty: true, ..Self::default() }
    }

    /// The moment after the last write.
    pub fn now(&self) -> usize {
        self.writes.len()
    }

    /// Each outside call's condition, with the moment just before it.
    pub fn outside_calls(&self) -> Vec<(Term, usize)> {
        let writes = self.writes.iter().enumerate();
        let calls = writes.filter(|(_, write)| matches!(write.change, Change::OutsideCall));
        calls.map(|(moment, write)| (write.when, moment)).collect()
    }

    pub fn read(&mut self, terms: &mut Terms, place: &Place, sort: Sort, moment: usize) -> Term {
        terms.work += moment;
        // Past the limit nothing is asked any more, so the work can stop.
        if terms.check_size().is_err() {
            return terms.any(sort);
        }
        let mut value =
            if self.starts_empty { terms.zero(sort) } else { self.guess(terms, place, sort, 0) };
        for index in 0..moment {
            let Write { when, change } = &self.writes[index];
            let (hits, written) = match change {
                Change::Set(target, written) if target.path.contains(&place.path) => {
                    let is_same = terms.agree(&target.keys, &place.keys);
                    let inner = &place.path.parts[target.path.parts.len()..];
                    (terms.and(*when, is_same), word_within(terms, written, inner, sort))
                }
                Change::Forget(path) if path.contains(&place.path) => (*when, None),
                Change::OutsideCall => (*when, None),
                _ => continue,
            };
            if hits != FALSE {
                let written = written.unwrap_or_else(|| self.guess(terms, place, sort, index + 1));
                value = terms.choose(hits, written, value);
            }
        }
        value
    }

    /// An arbitrary value that is the same for the same keys.
    fn guess(&mut self, terms: &mut Terms, place: &Place, sort: Sort, moment: usize) -> Term {
        let earlier = self.guesses.entry((moment, place.path.clone(), sort)).or_default();
        terms.work += earlier.len();
        if let Some((_, value)) = earlier.iter().find(|(keys, _)| *keys == place.keys) {
            return *value;
        }
        let mut value = terms.any(sort);
        for (keys, other) in earlier.iter() {
            let is_same = terms.agree(keys, &place.keys);
            value = terms.choose(is_same, *other, value);
        }
        earlier.push((place.keys.clone(), value));
        value
    }
}

/// What writing a whole value leaves in one of its parts, where that is known.
fn word_within(terms: &mut Terms, value: &Value, parts: &[Part], sort: Sort) -> Option<Term> {
    match (value, parts) {
        // `delete` leaves mappings as they are.
        (Value::Zero, _) if !parts.contains(&Part::Key) => Some(terms.zero(sort)),
        (Value::Word(term), []) => Some(*term).filter(|term| terms.sort(*term) == sort),
        (_, [Part::Field(name), inner @ ..]) => word_within(terms, &value.field(name), inner, sort),
        _ => None,
    }
}
