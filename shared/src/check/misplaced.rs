//! States and transitions that are written where they would be ignored.

use super::{Checker, Diagnostic};
use crate::fsm::Element;

const HOMES: [(&str, &str); 2] = [
    ("states", "list every state, an item's too, in the top-level `states`; they do not nest"),
    ("transitions", "put each transition in the `transitions` of the state that it leaves"),
];

impl Checker<'_> {
    pub(super) fn check_misplaced_keys(&mut self) {
        let fsm = self.fsm;
        let states = fsm.states.iter().enumerate().map(|(at, it)| (Element::State(at), &it.other));
        let items = fsm.items.iter().enumerate().map(|(at, it)| (Element::Item(at), &it.other));
        for (element, keys) in
            [(Element::Contract, &fsm.other)].into_iter().chain(states).chain(items)
        {
            for (key, help) in HOMES.into_iter().filter(|(key, _)| keys.contains_key(*key)) {
                let message = format!("`{key}` does not belong here");
                let diagnostic = Diagnostic::error("misplaced-key", message, help);
                self.report(element, &format!("/{key}"), diagnostic);
            }
        }
    }
}
