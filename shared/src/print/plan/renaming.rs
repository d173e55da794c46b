//! Notes each name that had to change, and has snippets follow it.

use std::collections::HashSet;

use super::{Plan, Wishes};
use crate::print::text::identifier::is_legal;

/// What a snippet's word becomes, and where.
#[derive(Clone)]
pub enum Alias {
    /// Wherever it is not called.
    Value(String),
    /// After this keyword.
    After(&'static str, String),
    /// Before a dot and one of these fields.
    Owner(Vec<String>, String),
}

impl<'a> Plan<'a> {
    pub(super) fn note_renaming(&mut self, noun: &str, written: &str, printed: &str) {
        if written != printed && !written.is_empty() {
            self.notes.push(format!("The {noun} `{written}` is printed as `{printed}`."));
        }
    }

    pub(super) fn follow_renamings(&mut self) {
        let (fsm, names) = (self.fsm, self.names.clone());
        let mut follow = |noun: &str,
                          written: Vec<&'a String>,
                          printed: &[String],
                          alias: Option<fn(String) -> Alias>| {
            let mut seen = HashSet::new();
            for (written, printed) in written.into_iter().zip(printed) {
                self.note_renaming(noun, written, printed);
                if let Some(alias) = alias
                    .filter(|_| seen.insert(written) && written != printed && is_legal(written))
                {
                    self.aliases.entry(written).or_default().push(alias(printed.clone()));
                }
            }
        };
        let [value, emit, revert]: [fn(_) -> _; 3] =
            [Alias::Value, |it| Alias::After("emit", it), |it| Alias::After("revert", it)];
        follow(
            "function",
            fsm.functions.iter().map(|it| &it.name).collect(),
            &names.functions,
            None,
        );
        follow(
            "variable",
            fsm.variables.iter().map(|it| &it.name).collect(),
            &names.variables,
            Some(value),
        );
        follow(
            "constant",
            fsm.constants.iter().map(|it| &it.name).collect(),
            &names.constants,
            Some(value),
        );
        follow("struct", fsm.structs.iter().map(|it| &it.name).collect(), &names.structs, None);
        follow("enum", fsm.enums.iter().map(|it| &it.name).collect(), &names.enums, None);
        follow("event", fsm.events.iter().map(|it| &it.name).collect(), &names.events, Some(emit));
        follow(
            "error",
            fsm.errors.iter().map(|it| &it.name).collect(),
            &names.errors,
            Some(revert),
        );
        for machine in &names.machines {
            for (state, member) in machine.members.iter().filter_map(|(at, it)| Some(((*at)?, it)))
            {
                self.note_renaming("state", &fsm.states[state].name, member);
            }
            if let Some(item) = &machine.item {
                self.note_renaming("item", &fsm.items[item.index].name, &item.struct_name);
                self.note_renaming(
                    "collection",
                    &Wishes::of(&fsm.items[item.index]).collection,
                    &item.collection,
                );
            }
        }
        // `owner` in a snippet means what the base's `owner()` returns.
        for getter in self.bases.overridable().filter(|it| it.view && it.parameters.is_empty()) {
            let call = || vec![Alias::Value(format!("{}()", getter.name))];
            self.aliases.entry(&getter.name).or_insert_with(call);
        }
    }
}
