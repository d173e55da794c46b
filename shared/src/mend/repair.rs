//! Repairs as data, and the one place that applies them.

use std::collections::{BTreeSet, HashSet};
use std::ops::Range;

use serde_json::Value;

use super::code::{Code, Tokens};
use super::slot::Slot;
use super::survey::Snippet;
use super::{Mend, MendKind};
use crate::fsm::{Element, Fsm};
use crate::solidity::on_one_line;

/// Code that a sentence quotes is cut after so many characters.
const MAX_QUOTED: usize = 60;

pub struct Repair {
    mend: Mend,
    action: Action,
}

enum Action {
    Replace(Slot, Range<usize>, String),
    Change(Box<dyn FnOnce(&mut Fsm)>),
}

impl Repair {
    /// A change to the declarations. It runs after the replacements of its round.
    pub fn change(
        kind: MendKind,
        element: Element,
        sentence: String,
        change: impl FnOnce(&mut Fsm) + 'static,
    ) -> Self {
        Self { mend: Mend { kind, element, sentence }, action: Action::Change(Box::new(change)) }
    }

    /// Puts other words after "In `f`, ".
    pub fn saying(mut self, snippet: &Snippet, clause: &str) -> Self {
        self.mend.sentence = format!("In {}, {clause}.", snippet.slot.describe(snippet.names.fsm));
        self
    }
}

impl Snippet<'_> {
    pub fn replace(&self, kind: MendKind, tokens: Tokens, new: impl Into<String>) -> Repair {
        self.replace_bytes(kind, self.code.bytes(tokens), new.into())
    }

    pub fn replace_bytes(&self, kind: MendKind, bytes: Range<usize>, new: String) -> Repair {
        let clause = format!("{} became {}", quoted(&self.code.text[bytes.clone()]), quoted(&new));
        let mend = Mend { kind, element: self.slot.element(), sentence: String::new() };
        Repair { mend, action: Action::Replace(self.slot, bytes, new) }.saying(self, &clause)
    }
}

pub fn quoted(code: &str) -> String {
    let line = on_one_line(code).replace('`', "'");
    let cut = line.char_indices().nth(MAX_QUOTED);
    cut.map_or_else(|| format!("`{line}`"), |(end, _)| format!("`{}…`", &line[..end]))
}

/// Rewrites a slot token by token: `new` gives a token's new text, or `None` to keep it.
pub fn rewrite(fsm: &mut Fsm, slot: Slot, new: impl Fn(&Code, usize) -> Option<String>) {
    let Some(text) = slot.text_mut(fsm) else { return };
    let code = Code::new(text);
    let mut rewritten = String::new();
    for at in code.all() {
        rewritten += &text[code.end_before(at)..code.start_of(at)];
        rewritten += new(&code, at).as_deref().unwrap_or(code.at(at));
    }
    *text = rewritten + &text[code.end_before(code.len())..];
}

/// A machine under repair.
pub struct Workshop<'a> {
    pub fsm: &'a mut Fsm,
    /// What a person wrote and the machine still says.
    kept: BTreeSet<String>,
    /// With the names of their elements, whose indices a later removal may shift.
    mends: Vec<(Mend, Option<String>)>,
}

impl<'a> Workshop<'a> {
    pub fn new(fsm: &'a mut Fsm, kept: Option<&Fsm>) -> Self {
        let kept = kept.map(|kept| &facts(kept) & &facts(fsm)).unwrap_or_default();
        Self { fsm, kept, mends: Vec::new() }
    }

    /// Applies the repairs, but for overlaps and changes to what is kept. True if any was made.
    pub fn apply(&mut self, repairs: Vec<Repair>) -> bool {
        let (mut replacements, mut changes) = (Vec::new(), Vec::new());
        for Repair { mend, action } in repairs {
            let named = (name_of(self.fsm, mend.element), mend);
            match action {
                Action::Replace(slot, bytes, new) => replacements.push((slot, bytes, new, named)),
                Action::Change(change) => changes.push((change, named)),
            }
        }
        // Of two that overlap, the outer goes first, and the inner is found again.
        replacements.sort_by_key(|(slot, bytes, ..)| (*slot, bytes.start, usize::MAX - bytes.end));
        replacements
            .dedup_by(|later, earlier| later.0 == earlier.0 && later.1.start <= earlier.1.end);
        let start = self.mends.len();
        for (slot, bytes, new, (name, mend)) in replacements.into_iter().rev() {
            if self.replace(slot, bytes, &new) {
                self.mends.push((mend, name));
            }
        }
        self.mends[start..].reverse();
        let mut said = HashSet::new();
        for (change, (name, mend)) in changes {
            if said.insert(mend.sentence.clone()) && self.change(change) {
                self.mends.push((mend, name));
            }
        }
        self.mends.len() > start
    }

    fn replace(&mut self, slot: Slot, bytes: Range<usize>, new: &str) -> bool {
        let Some(text) = slot.text_mut(self.fsm).filter(|text| text[bytes.clone()] != *new) else {
            return false;
        };
        let old = text.clone();
        text.replace_range(bytes, new);
        let is_allowed = self.keeps(self.fsm);
        if let Some(text) = slot.text_mut(self.fsm).filter(|_| !is_allowed) {
            *text = old;
        }
        is_allowed
    }

    fn change(&mut self, change: impl FnOnce(&mut Fsm)) -> bool {
        let mut changed = self.fsm.clone();
        change(&mut changed);
        let is_made = changed != *self.fsm && self.keeps(&changed);
        if is_made {
            *self.fsm = changed;
        }
        is_made
    }

    fn keeps(&self, fsm: &Fsm) -> bool {
        self.kept.is_empty() || self.kept.is_subset(&facts(fsm))
    }

    /// The repairs made, each sentence once.
    pub fn finish(self) -> Vec<Mend> {
        let mut said = HashSet::new();
        let mends = self.mends.into_iter().filter(|(mend, _)| said.insert(mend.sentence.clone()));
        let fsm = &*self.fsm;
        let placed = mends.map(|(mend, name)| {
            let kind: fn(usize) -> Element = match mend.element {
                Element::Variable(_) => Element::Variable,
                Element::Function(_) => Element::Function,
                Element::Event(_) => Element::Event,
                _ => return mend,
            };
            let names = (0..).map_while(|index| name_of(fsm, kind(index)));
            let names: Vec<_> = names.collect();
            let by_name = names.iter().position(|it| Some(it) == name.as_ref()).map(kind);
            // A renamed element is still at its index, and a new one was given the next.
            let by_index = name_of(fsm, mend.element).map(|_| mend.element);
            Mend { element: by_name.or(by_index).unwrap_or(Element::Contract), ..mend }
        });
        placed.collect()
    }
}

fn name_of(fsm: &Fsm, element: Element) -> Option<String> {
    match element {
        Element::Variable(index) => fsm.variables.get(index).map(|it| it.name.clone()),
        Element::Function(index) => fsm.functions.get(index).map(|it| it.name.clone()),
        Element::Event(index) => fsm.events.get(index).map(|it| it.name.clone()),
        _ => None,
    }
}

/// One line for each thing that a machine says, by names rather than indices. What is empty says
/// nothing, so it may be filled in.
fn facts(fsm: &Fsm) -> BTreeSet<String> {
    fn collect(path: &str, value: &Value, facts: &mut BTreeSet<String>) {
        let is_signature = path.ends_with("/parameters") || path.ends_with("/returns");
        match value {
            Value::Object(object) => {
                let name = object.get("name").or(object.get("action")).unwrap_or(&Value::Null);
                // A function that has its body is finished, so what it leaves unsaid counts too.
                if object.get("body").is_some_and(|body| body != "") {
                    let keys = ["payable", "view", "parameters", "returns"];
                    facts.insert(format!("{path}{name} {:?}", keys.map(|key| object.get(key))));
                }
                object
                    .iter()
                    .for_each(|(key, it)| collect(&format!("{path}{name}/{key}"), it, facts));
            }
            Value::Array(items) => {
                if is_signature && !items.is_empty() {
                    facts.insert(format!("{path} {}", items.len()));
                }
                for (index, item) in items.iter().enumerate() {
                    let place = if is_signature { format!("{path}/{index}") } else { path.into() };
                    // An event is written as its name alone until it has parameters.
                    match item.as_str().filter(|_| path.ends_with("/events")) {
                        Some(_) => collect(&format!("{path}{item}/name"), item, facts),
                        None => collect(&place, item, facts),
                    }
                }
            }
            _ if value == "" => {}
            _ => drop(facts.insert(format!("{path} {value}"))),
        }
    }
    let mut found = BTreeSet::new();
    collect("", &serde_json::to_value(fsm).unwrap_or_default(), &mut found);
    found
}
