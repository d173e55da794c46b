//! Bodies that write the state, behind the diagram's back.

use super::{Checker, Diagnostic};
use crate::fsm::Element;
use crate::print::StateWrites;

impl Checker<'_> {
    pub(super) fn check_bodies(&mut self) {
        let writes = StateWrites::new(self.fsm);
        for (index, function) in self.fsm.functions.iter().enumerate() {
            if writes.are_in(function) {
                let message = format!("the body of `{}` writes the state", function.name);
                let help = "draw the move as a transition, which the printer then makes; \
                            set an item's fields one by one";
                let diagnostic = Diagnostic::warning("body-writes-state", message, help);
                self.report(Element::Function(index), "/body", diagnostic);
            }
        }
    }
}
