//! The one rule, for every method, that says whether a contract is finished.

use std::collections::HashSet;

use super::given::Given;
use crate::fsm::Fsm;
use crate::print::text::identifier::spelled;
use crate::solidity::MAX_CONTRACT_BYTES;
use crate::wire::{Body, Contract};

pub struct Required {
    name: String,
    /// It makes a transition, so an internal function of that name will not do.
    is_action: bool,
    /// It may leave the state as it is, so taking ether can be all that it does.
    may_stay: bool,
}

/// The functions that the machine, or a signature in the requirement, names.
pub fn required_functions(requirement: &str, fsm: Option<&Fsm>) -> Vec<Required> {
    let mut names = Vec::new();
    if let Some(fsm) = fsm {
        names.extend(fsm.transitions().map(|(_, transition)| (transition.action.as_str(), true)));
        names.extend(fsm.items.iter().map(|item| (item.action.as_str(), true)));
        names.extend(fsm.functions.iter().map(|function| (function.name.as_str(), false)));
    }
    let given = Given::in_requirement(requirement);
    let signatures = given.functions.iter().filter(|function| function.parameters.is_some());
    names.extend(signatures.map(|function| (function.name.as_str(), false)));
    // Every contract has a constructor, written or not.
    let mut seen = HashSet::from([String::new(), "constructor".to_owned()]);
    let loops = fsm.iter().flat_map(|fsm| &fsm.states).flat_map(|state| {
        state.transitions.iter().filter(|transition| transition.target == state.name)
    });
    let loops: HashSet<_> = loops.map(|transition| transition.action.as_str()).collect();
    let required = names.into_iter().map(|(name, is_action)| Required {
        may_stay: !is_action || loops.contains(name),
        name: name.split('(').next().unwrap_or(name).trim().into(),
        is_action,
    });
    required.filter(|function| seen.insert(letters(&function.name).collect())).collect()
}

/// A sentence for each thing that a compiled source lacks.
pub fn gaps(contract: Option<&Contract>, required: &[Required]) -> Vec<String> {
    let Some(contract) = contract else {
        return vec!["There is no contract to deploy.".into()];
    };
    let mut gaps: Vec<_> = required.iter().filter_map(|wanted| gap(contract, wanted)).collect();
    let works = contract.functions.iter().any(|function| {
        function.callable && function.name != "constructor" && function.body == Body::Implemented
    });
    if gaps.is_empty() && !works {
        gaps.push("The contract has no working function.".into());
    }
    let setup = contract.functions.iter().find(|function| function.name == "constructor");
    if setup.is_some_and(|constructor| constructor.body == Body::AlwaysReverts) {
        gaps.push("The constructor always reverts.".into());
    }
    if contract.size > MAX_CONTRACT_BYTES {
        let size = contract.size;
        gaps.push(format!(
            "Its code is {size} bytes; at most {MAX_CONTRACT_BYTES} can be deployed."
        ));
    }
    gaps
}

/// A printed source knows its holes, which say more than that a function always reverts.
pub fn with_holes(mut gaps: Vec<String>, holes: &[String]) -> Vec<String> {
    let subject = |sentence: &'_ str| sentence.split('`').nth(1).map(String::from);
    gaps.retain(|gap| subject(gap).is_none() || holes.iter().all(|it| subject(it) != subject(gap)));
    holes.iter().cloned().chain(gaps).collect()
}

fn gap(contract: &Contract, Required { name, is_action, may_stay }: &Required) -> Option<String> {
    let named = contract.functions.iter().filter(|function| same_name(name, &function.name));
    let (callable, internal): (Vec<_>, Vec<_>) = named.partition(|function| function.callable);
    let functions = match (callable.is_empty(), internal.is_empty()) {
        (true, true) if !is_action && contract.modifiers.iter().any(|it| same_name(name, it)) => {
            return None;
        }
        (true, true) => return Some(format!("The function `{name}` is missing.")),
        (true, false) if *is_action => {
            return Some(format!("The function `{name}` cannot be called from outside."));
        }
        (true, false) => internal,
        (false, _) => callable,
    };
    functions.iter().find_map(|function| match function.body {
        Body::Implemented if *may_stay || !function.payments.only_receives => None,
        Body::Implemented | Body::Placeholder => {
            Some(format!("The function `{name}` is only a placeholder."))
        }
        Body::AlwaysReverts => Some(format!("The function `{name}` always reverts.")),
    })
}

/// A drawn name need not be an identifier: `open poll` is `openPoll`, and `réclamer` is `reclamer`.
fn same_name(wanted: &str, identifier: &str) -> bool {
    let has_ascii = letters(wanted).any(|letter| letter.is_ascii());
    let is_alike = has_ascii
        && letters(wanted).count() == letters(identifier).count()
        && letters(wanted).zip(letters(identifier)).all(|(a, b)| a == b || !a.is_ascii());
    is_alike || spelled(wanted, "action") == identifier
}

fn letters(name: &str) -> impl Iterator<Item = char> {
    name.chars().filter(|letter| letter.is_alphanumeric()).map(|l| l.to_ascii_lowercase())
}
