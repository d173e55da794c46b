//! The repairs that need no compiler.

mod declarations;
mod namesakes;
mod old_syntax;
mod punctuation;
mod values;
mod wrappers;

pub use declarations::retyped;
pub use values::is_deployers_role;

use super::repair::{Repair, Workshop};
use super::survey::{Snippet, Survey};
use crate::print::print;

/// Each sweep repairs one level of a nest, such as one call of `a.mul(b).div(c)`.
const MAX_SWEEPS: usize = 32;

/// In this order, because each reads what the earlier ones have made readable.
const PASSES: [fn(&Survey) -> Vec<Repair>; 8] = [
    wrappers::repairs,
    |survey| at_each_token(survey, punctuation::RULES),
    namesakes::duplicates,
    |survey| at_each_token(survey, old_syntax::RULES),
    declarations::repairs,
    namesakes::getters,
    namesakes::clashes,
    values::repairs,
];

type Rule = fn(&Snippet, usize) -> Option<Repair>;

/// Returns whether anything changed.
pub fn all(workshop: &mut Workshop) -> bool {
    let mut sweeps = 0;
    while sweeps < MAX_SWEEPS && sweep(workshop) {
        sweeps += 1;
    }
    sweeps > 0
}

fn sweep(workshop: &mut Workshop) -> bool {
    let (mut printed, mut has_changed) = (print(workshop.fsm), false);
    for pass in PASSES {
        if workshop.apply(pass(&Survey::new(workshop.fsm, &printed))) {
            (printed, has_changed) = (print(workshop.fsm), true);
        }
    }
    has_changed
}

fn at_each_token(survey: &Survey, rules: &[Rule]) -> Vec<Repair> {
    let tokens =
        survey.snippets.iter().flat_map(|it| it.code.outside_assembly().map(move |at| (it, at)));
    tokens.filter_map(|(snippet, at)| rules.iter().find_map(|rule| rule(snippet, at))).collect()
}
