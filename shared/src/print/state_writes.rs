//! Tells whether a body writes a machine's state, which only printed code may do.

use std::collections::HashSet;

use super::plan::Wishes;
use super::text::tokens::Tokens;
use crate::fsm::{Fsm, Function};

pub struct StateWrites {
    variable: Option<String>,
    references: HashSet<String>,
    collections: HashSet<String>,
    structs: HashSet<String>,
}

impl StateWrites {
    pub fn new(fsm: &Fsm) -> Self {
        let declared = fsm.variables.iter().find(|it| it.type_name.trim() == "State");
        let is_free = fsm.variables.iter().all(|it| it.name != "state");
        let variable = declared.map(|it| it.name.clone()).or(is_free.then(|| "state".into()));
        let names = fsm.items.iter().map(Wishes::of).map(|it| (it.reference, it.collection));
        let (references, collections) = names.unzip();
        let structs = fsm.items.iter().map(|it| Wishes::of(it).name).collect();
        Self { variable, references, collections, structs }
    }

    pub fn are_in(&self, function: &Function) -> bool {
        let tokens = Tokens::new(function.body.as_deref().unwrap_or_default());
        let is_reference = |at: &usize| {
            tokens.before(*at) == "storage" && self.structs.contains(tokens.before(*at - 1))
        };
        let handed = function.parameters.iter().filter(|it| {
            it.type_name.strip_suffix("storage").is_some_and(|it| self.structs.contains(it.trim()))
        });
        let locals = tokens.all().filter(is_reference).map(|at| tokens.at(at));
        let own: HashSet<_> = locals.chain(handed.map(|it| it.name.as_str())).collect();
        let mut written = tokens.all().filter(|&at| tokens.is_name(at) && tokens.is_written(at));
        written.any(|at| {
            let (name, is_state) =
                (tokens.at(at), |dot| tokens.at(dot) == "." && tokens.at(dot + 1) == "state");
            if self.collections.contains(name) {
                // Assigning or deleting a whole item sets its state too.
                tokens
                    .after_brackets(at + 1)
                    .is_some_and(|next| is_state(next) || tokens.at(next) != ".")
            } else {
                self.variable.as_deref() == Some(name)
                    || ((self.references.contains(name) || own.contains(name)) && is_state(at + 1))
            }
        })
    }
}
