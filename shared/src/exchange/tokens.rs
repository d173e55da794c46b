//! Identifiers that stand in for names which a format cannot hold as they are.

use std::collections::{HashMap, HashSet};

/// Gives out distinct identifiers. A name that the format accepts is its own.
pub struct Tokens {
    accepts: fn(&str) -> bool,
    taken: HashSet<String>,
    last_suffix: HashMap<String, usize>,
    shared: HashMap<String, String>,
}

impl Tokens {
    pub fn new(accepts: fn(&str) -> bool) -> Self {
        Self { accepts, taken: HashSet::new(), last_suffix: HashMap::new(), shared: HashMap::new() }
    }

    /// A new identifier, even for a name that already has one.
    pub fn fresh(&mut self, name: &str) -> String {
        let stem = if (self.accepts)(name) { name.to_owned() } else { plain(name) };
        let mut token = stem.clone();
        if !(self.accepts)(&token) {
            token.push('_');
        }
        while !self.taken.insert(token.clone()) {
            let suffix = self.last_suffix.entry(stem.clone()).or_insert(1);
            *suffix += 1;
            token = format!("{stem}_{suffix}");
        }
        token
    }

    /// The same identifier each time for one name.
    pub fn shared(&mut self, name: &str) -> String {
        if !self.shared.contains_key(name) {
            let token = self.fresh(name);
            self.shared.insert(name.to_owned(), token);
        }
        self.shared[name].clone()
    }
}

/// The name recorded beside an identifier, unless someone has since edited the identifier.
pub fn name_behind(token: &str, recorded: Option<&str>) -> String {
    let is_suffix = |rest: &str| {
        let digits = rest.strip_prefix('_');
        rest.is_empty() || digits.is_some_and(|digits| digits.bytes().all(|b| b.is_ascii_digit()))
    };
    let grew_from = |stem: &str| token.strip_prefix(stem).is_some_and(is_suffix);
    recorded.filter(|name| grew_from(name) || grew_from(&plain(name))).unwrap_or(token).to_owned()
}

pub fn is_plain(name: &str) -> bool {
    plain(name) == name
}

/// A name made of what XML, Mermaid and XState all allow in an identifier.
pub fn plain(name: &str) -> String {
    let is_kept = |c: char| match c {
        '\u{c0}'..='\u{2af}' | '\u{386}'..='\u{1fff}' | '\u{3041}'..='\u{d7a3}' => {
            c.is_alphabetic()
        }
        _ => c.is_ascii_alphanumeric(),
    };
    let body: String = name.chars().map(|c| if is_kept(c) { c } else { '_' }).collect();
    if body.starts_with(char::is_alphabetic) { body } else { format!("n{body}") }
}
