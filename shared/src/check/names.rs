//! Everything that is declared has a name of its own.

use std::collections::HashSet;

use super::{Checker, Diagnostic};
use crate::fsm::{Edit, Element, Fsm, Kind};

impl Checker<'_> {
    pub(super) fn check_names(&mut self) {
        for kind in Kind::ALL {
            let mut seen = HashSet::new();
            for (index, name) in self.fsm.names(kind).into_iter().enumerate() {
                if name.trim().is_empty() {
                    self.report_missing_name(kind, index);
                } else if !seen.insert(name) {
                    self.report_duplicate(kind, index, name);
                }
            }
        }
        let structs = self.fsm.structs.iter().map(|it| &it.name).collect();
        let constants = self.fsm.constants.iter().map(|it| &it.name).collect();
        self.check_definition_names("struct", structs);
        self.check_definition_names("constant", constants);
        self.check_definition_names("enum", self.fsm.enums.iter().map(|it| &it.name).collect());
        self.check_definition_names("error", self.fsm.errors.iter().map(|it| &it.name).collect());
    }

    fn report_missing_name(&mut self, kind: Kind, index: usize) {
        let message = format!("this {} has no name", kind.noun());
        let diagnostic = Diagnostic::error("missing-name", message, "give it a `name`");
        self.report(kind.element(index), "/name", diagnostic);
    }

    fn report_duplicate(&mut self, kind: Kind, index: usize, name: &str) {
        let element = kind.element(index);
        let mut diagnostic = duplicate(kind.noun(), name);
        if self.speller.may_guess() {
            diagnostic = if adds_nothing(self.fsm, element) {
                diagnostic.repaired_by("Remove the copy", Edit::Delete(vec![element]))
            } else {
                let name = self.fsm.unused_name(kind, name.trim());
                diagnostic
                    .repaired_by(format!("Rename it `{name}`"), Edit::Rename { element, name })
            };
        }
        self.report(element, "/name", diagnostic);
    }

    fn check_definition_names(&mut self, noun: &str, names: Vec<&String>) {
        let mut seen = HashSet::new();
        for (index, name) in names.into_iter().enumerate().filter(|(_, it)| !seen.insert(*it)) {
            self.report(
                Element::Contract,
                &format!("/{noun}s/{index}/name"),
                duplicate(noun, name),
            );
        }
    }
}

fn duplicate(noun: &str, name: &str) -> Diagnostic {
    let message = format!("the {noun} `{name}` is declared more than once");
    Diagnostic::error("duplicate-name", message, "merge the declarations, or rename one")
}

/// Whether an earlier declaration is the same in every way.
fn adds_nothing(fsm: &Fsm, element: Element) -> bool {
    fn repeats<T: PartialEq>(list: &[T], index: usize) -> bool {
        list[..index].contains(&list[index])
    }
    match element {
        Element::State(index) => repeats(&fsm.states, index),
        Element::Variable(index) => repeats(&fsm.variables, index),
        Element::Function(index) => repeats(&fsm.functions, index),
        Element::Event(index) => repeats(&fsm.events, index),
        Element::Item(index) => repeats(&fsm.items, index),
        Element::Contract | Element::Transition(_) => false,
    }
}
