//! Declarations that nothing uses.

use std::collections::HashSet;

use super::{Checker, Diagnostic};
use crate::fsm::{Edit, Function, Kind};
use crate::print::Wishes;

/// The paper's keys cannot say that a function stands outside the lifecycle, but its name may.
const STANDALONE_VERBS: [&str; 9] =
    ["get", "is", "has", "total", "allowance", "set", "update", "withdraw", "claim"];

impl Checker<'_> {
    pub(super) fn check_unused_members(&mut self) {
        let in_code = self.fsm.words_in_code();
        self.check_unused_events(&in_code);
        self.check_unused_functions(&in_code);
        self.check_unused_variables(&in_code);
    }

    fn check_unused_events(&mut self, in_code: &HashSet<&str>) {
        let fsm = self.fsm;
        let creations = fsm.items.iter().map(|item| item.trigger.as_str());
        let triggers = creations.chain(fsm.transitions().map(|(_, it)| it.trigger.as_str()));
        let triggers: HashSet<_> = triggers.collect();
        for (index, event) in fsm.events.iter().enumerate() {
            if !triggers.contains(event.name.as_str()) && !in_code.contains(event.name.as_str()) {
                let help = "make it a transition's `trigger`, emit it in a `body`, or remove it";
                self.report_unused(Kind::Event, index, &event.name, help);
            }
        }
    }

    fn check_unused_functions(&mut self, in_code: &HashSet<&str>) {
        for (index, function) in self.fsm.functions.iter().enumerate() {
            let name = function.name.as_str();
            if !self.actions.contains(name) && !in_code.contains(name) && !stands_alone(function) {
                let help = "make it a transition's `action`; if it stands outside the lifecycle, \
                            give it `view`, `callers`, `onlyIn` or a `body`";
                self.report_unused(Kind::Function, index, name, help);
            }
        }
    }

    /// Prose cannot show that a variable is unused, so this waits until all the code is there.
    fn check_unused_variables(&mut self, in_code: &HashSet<&str>) {
        let functions = &self.fsm.functions;
        if functions.is_empty() || functions.iter().any(|function| function.body.is_none()) {
            return;
        }
        let emitted = self.fsm.events.iter().flat_map(|event| &event.parameters);
        let emitted = emitted.filter(|it| it.value.is_empty()).map(|it| it.name.clone());
        let items =
            self.fsm.items.iter().map(Wishes::of).flat_map(|it| [it.collection, it.counter]);
        let printed: HashSet<_> = emitted.chain(items).collect();
        for (index, variable) in self.fsm.variables.iter().enumerate() {
            if variable.type_name == "State" || printed.contains(&variable.name) {
                continue;
            }
            // One with a value may be there only to be read from outside, as a token's symbol is.
            if variable.initial_value.is_null() && !in_code.contains(variable.name.as_str()) {
                let help = "use it in a `guard` or a `body`, or remove it";
                self.report_unused(Kind::Variable, index, &variable.name, help);
            }
        }
    }

    fn report_unused(&mut self, kind: Kind, index: usize, name: &str, help: &str) {
        if name.trim().is_empty() || self.suggested.contains(name) {
            return;
        }
        let (noun, element) = (kind.noun(), kind.element(index));
        let message = format!("the {noun} `{name}` is never used");
        let diagnostic = Diagnostic::warning(&format!("unused-{noun}"), message, help)
            .repaired_by(format!("Remove `{name}`"), Edit::Delete(vec![element]));
        self.report(element, "/name", diagnostic);
    }
}

/// Whether the function shows that it has a use outside the lifecycle.
fn stands_alone(function: &Function) -> bool {
    let Function { name, view, payable, body, returns, callers, only_in, .. } = function;
    let verb = name.split(|letter: char| !letter.is_lowercase()).next().unwrap_or_default();
    let is_named_so = STANDALONE_VERBS.contains(&verb) || name.ends_with("Of");
    let is_typed = !(returns.is_empty() && callers.is_empty() && only_in.is_empty());
    *view || *payable || body.is_some() || is_typed || is_named_so
}
