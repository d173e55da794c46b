//! Finds code that compiles and yet cannot do what was meant.

use std::cmp::Reverse;

use super::events::statements;
use super::library::stems;
use super::{Blank, Fault};
use crate::fsm::{Fsm, Variable};
use crate::generation::given::Given;
use crate::mend::code::{Code, among};
use crate::mend::slot::Slot;
use crate::mend::survey::{Snippet, Survey};
use crate::print::Printed;

pub fn can_receive(fsm: &Fsm) -> bool {
    fsm.functions.iter().any(|it| it.payable)
        || fsm.constructor.as_ref().is_some_and(|it| it.payable)
}

/// Where it might be set in a way that is not followed, as through a reference, it counts as set.
pub fn is_never_set(survey: &Survey, variable: &Variable) -> bool {
    let may_be_set = |(snippet, at): &(&Snippet, usize)| {
        let code = &snippet.code;
        let statement = code.statement_around(*at);
        let is_whole =
            survey.names.is_reference(&snippet.type_of(*at..at + 1)) && code.at(at + 1) != "[";
        statement.clone().any(|at| code.at(at) == "storage" || code.reads(at, ") ="))
            || (is_whole
                && !code.reads(at + 1, ". length")
                && !among("return emit", code.at(statement.start)))
    };
    !survey.uses(&variable.name).iter().any(|it| it.fills)
        && !survey.references(&variable.name).iter().any(may_be_set)
}

/// The first function that could set a variable, of those that share most words with its name.
fn setter(fsm: &Fsm, variable: &str) -> Option<usize> {
    let said = stems(variable);
    let functions = fsm.functions.iter().enumerate().filter(|(_, it)| !it.view && !it.internal);
    let fits = functions.filter_map(|(index, function)| {
        let names = function.parameters.iter().map(|it| &it.name).chain([&function.name]);
        let own: Vec<_> =
            names.flat_map(|it| stems(it)).filter(|it| !among("id addres", it)).collect();
        // A parameter of the same name hides it.
        let is_hidden = function.parameters.iter().any(|it| it.name == variable);
        let shared = said.iter().filter(|it| own.contains(it)).count();
        (shared > 0 && !is_hidden).then_some((Reverse(shared), index))
    });
    fits.min().map(|(_, index)| index)
}

/// A `require` in a function's body that reads the variable.
fn check_of(fsm: &Fsm, function: usize, variable: &str) -> Option<String> {
    let code = Code::new(fsm.functions[function].body.as_deref()?);
    let mut checks = statements(&code).into_iter().filter(|it| code.at(it.start) == "require");
    checks.find(|it| it.clone().any(|at| code.at(at) == variable)).map(|it| code.slice(it).into())
}

/// While a body is missing, it may be the one that sets a variable.
pub fn flaws(fsm: &Fsm, printed: &Printed, given: &Given, is_whole: bool) -> Vec<Fault> {
    let (survey, mut found) = (Survey::new(fsm, printed), Vec::new());
    let mut add = |slot: Slot, message: String, unset: Option<&str>, culprit: Option<&str>| {
        let name = |index: usize| fsm.functions[index].name.clone();
        let blank = match slot {
            Slot::Body(index) => Blank::Body(name(index)),
            Slot::Caller(index, _) => Blank::Callers(name(index)),
            Slot::Guard(id) | Slot::After(id) | Slot::Before(id) => Blank::Guard(id),
            Slot::Constructor => Blank::Constructor,
            _ => return,
        };
        let mut message = format!("{} {message}.", blank.describe(fsm));
        message[..1].make_ascii_uppercase();
        let fault = Fault {
            unset: unset.map(String::from),
            culprit: culprit.map(String::from),
            ..Fault::new(fsm, blank, message)
        };
        if !found.contains(&fault) {
            found.push(fault);
        }
    };
    for variable in fsm.variables.iter().filter(|it| is_whole && is_never_set(&survey, it)) {
        let name = &variable.name;
        if let Some(index) =
            setter(fsm, name).filter(|_| given.variables.iter().any(|it| it.name == *name))
        {
            add(
                Slot::Body(index),
                format!("leaves `{name}` as it is, and so does all else"),
                Some(name),
                check_of(fsm, index, name).as_deref(),
            );
            continue;
        }
        for used in survey.uses(name) {
            add(
                used.slot,
                format!("relies on `{name}`, which nothing ever sets"),
                None,
                Some(name),
            );
        }
    }
    // What only its own holder may set, as an owner is, needs a first holder.
    for Variable { name, .. } in fsm.variables.iter().filter(|_| is_whole) {
        let is_locked = |index: usize| {
            check_of(fsm, index, name)
                .is_some_and(|it| it.contains("== msg.sender") || it.contains("msg.sender =="))
        };
        let fills: Vec<_> = survey.uses(name).into_iter().filter(|it| it.fills).collect();
        let is_circular = fills.iter().all(|it| matches!(it.slot, Slot::Body(at) if is_locked(at)));
        let mut changers = (0..fsm.functions.len()).filter(|at| !fsm.functions[*at].view);
        let first = changers.next().filter(|at| !is_locked(*at) && given.is_bare_list);
        if let Some(first) = first.filter(|_| is_circular && !fills.is_empty()) {
            add(
                Slot::Body(first),
                format!("makes nobody the first `{name}`, and nor does anything else"),
                Some(name),
                None,
            );
        }
    }
    let pays = |it: &Snippet, at: usize| {
        let code = &it.code;
        let is_plain = among("transfer send", code.at(at))
            && code.arguments(at + 1).is_some_and(|it| it.len() == 1);
        code.before(at) == "."
            && (is_plain || code.at(at) == "sendValue" || code.reads(at, "call { value"))
    };
    for (snippet, at) in survey.places(pays).into_iter().filter(|_| !can_receive(fsm)) {
        add(
            snippet.slot,
            "pays ether, but the contract has no way to receive any".into(),
            None,
            Some(snippet.code.at(at)),
        );
    }
    for (index, function) in fsm.functions.iter().enumerate().filter(|(_, it)| it.body.is_some()) {
        let own = || survey.snippets.iter().filter(|it| it.function == Some(index));
        let is_used = |name: &str| {
            own().any(|it| it.code.all().any(|at| it.code.at(at) == name))
                || fsm.items.iter().any(|item| item.key.name == name)
                || super::events::emitted_by(fsm, function)
                    .iter()
                    .flat_map(|it| &it.parameters)
                    .any(|it| it.name == name)
        };
        // A hook has its parameters whether it needs them or not.
        let is_hook = function.name.starts_with("onERC") || !fsm.inherited_contracts.is_empty();
        for unused in function
            .parameters
            .iter()
            .filter(|it| !is_hook && !it.name.is_empty() && !is_used(&it.name))
        {
            add(Slot::Body(index), format!("ignores its parameter `{}`", unused.name), None, None);
        }
    }
    found
}
