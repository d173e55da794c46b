//! Takes what a reply wrote into the machine, and nothing that was not asked for.

use super::spelling::{REQUIRES, is_alike};
use super::{Blank, Brief, bookkeeping, events};
use crate::fsm::code::references;
use crate::fsm::{Constructor, Fsm, Function, Parameter};
use crate::mend::code::Code;
use crate::mend::survey::Names;
use crate::mend::{Reply, WrittenFunction};
use crate::print::print;

/// Returns a sentence for each change that was made to what the model wrote.
pub fn adopt(fsm: &mut Fsm, reply: &Reply, asked: &[Blank], brief: &Brief) -> Vec<String> {
    let printed = print(fsm);
    let mut written = Vec::new();
    for blank in asked {
        let name = blank.as_function(fsm, &printed).name;
        let is_it = |it: &&WrittenFunction| {
            is_alike(&it.function.name, &name) && it.function.body.is_some()
        };
        let found = reply.function(&name).or_else(|| reply.functions.iter().find(is_it));
        let (Some(found), Some((index, _))) = (found, blank.function(fsm)) else { continue };
        let theirs = with_checks(reply, found);
        let condition = theirs.body.as_deref().and_then(returned).map(String::from);
        match (blank, condition) {
            (Blank::Body(_), _) => {
                take_body(&mut fsm.functions[index], theirs, brief);
                written.push(index);
            }
            (Blank::Guard(id), Some(guard)) => {
                let it = &mut fsm.states[id.state].transitions[id.index];
                (it.guard, it.after, it.before) = (guard, String::new(), String::new());
            }
            (Blank::Callers(_), Some(condition)) if condition.contains("msg.sender") => {
                fsm.functions[index].callers = vec![condition];
            }
            _ => {}
        }
    }
    let is_open = asked.contains(&Blank::Constructor) || Blank::Constructor.code(fsm).is_none();
    if let Some(theirs) = reply.constructor.as_ref().filter(|_| is_open) {
        take_constructor(fsm, theirs, brief);
    }
    while take_declarations(fsm, reply) {}
    let mut mends = Vec::new();
    for index in written {
        mends.extend(leave_state_alone(fsm, index));
        mends.extend(bookkeeping::put_right(fsm, index));
        mends.extend(events::complete(fsm, index, &brief.given));
    }
    mends
}

/// Puts in each check that a design asks of a body, and that the body lacks.
pub fn add_required_checks(fsm: &mut Fsm, written: &[Blank]) -> Vec<String> {
    let functions =
        fsm.functions.iter_mut().filter(|it| written.contains(&Blank::Body(it.name.clone())));
    let added = functions.filter_map(|function| {
        let (test, _) = function.description.split_once(REQUIRES)?.1.split_once('`')?;
        let body = function.body.as_mut().filter(|body| !body.contains(test))?;
        *body = format!("require({test}, \"Not allowed\");\n{body}").trim().into();
        Some(format!("In `{}`, added the design's check `{test}`.", function.name))
    });
    added.collect()
}

/// Only transitions write the state, or the contract would not obey its machine.
fn leave_state_alone(fsm: &mut Fsm, index: usize) -> Option<String> {
    let has_states = fsm.states.len() > 1 || !fsm.items.is_empty();
    let function = &mut fsm.functions[index];
    let body = function.body.as_mut().filter(|_| has_states)?;
    let writes = |code: &Code| {
        let at = code
            .all()
            .find(|at| code.reads(*at, "state =") && code.at(at + 2).ends_with("State"))?;
        let statement = code.statement_around(at);
        let is_alone = code.operand_before(at + 1)?.start == statement.start;
        is_alone.then(|| code.bytes(statement.start..statement.end + 1))
    };
    let length = body.len();
    while let Some(bytes) = writes(&Code::new(body)) {
        body.replace_range(bytes, "");
    }
    (body.len() < length).then(|| {
        format!("In `{}`, left the writing of the state to its transitions.", function.name)
    })
}

/// A modifier that is not defined stays as a call, so that the compiler objects to it.
fn with_checks(reply: &Reply, written: &WrittenFunction) -> Function {
    let (mut function, unknown) = reply.with_modifiers(written);
    for modifier in unknown.iter().rev() {
        let brackets = if modifier.contains('(') { "" } else { "()" };
        function.body = function.body.map(|body| format!("{modifier}{brackets};\n{body}"));
    }
    function
}

fn returned(body: &str) -> Option<&str> {
    let code = Code::new(body);
    let is_lone = code.at(0) == "return" && code.expression_from(1).end + 1 == code.len();
    is_lone.then(|| code.slice(1..code.len() - 1))
}

/// The body with our names for its parameters, where the lists agree in all else.
fn renamed(body: &str, theirs: &[Parameter], ours: &[Parameter]) -> String {
    let is_renaming = theirs.len() == ours.len();
    let pairs =
        theirs.iter().zip(ours).filter(|(_, new)| theirs.iter().all(|it| it.name != new.name));
    pairs.filter(|_| is_renaming).fold(body.into(), |mut body: String, (old, new)| {
        for place in references(&body, &old.name).into_iter().rev() {
            body.replace_range(place, &new.name);
        }
        body
    })
}

fn take_body(ours: &mut Function, theirs: Function, brief: &Brief) {
    let given = brief.given.function(&ours.name);
    let drawn = brief.kept.and_then(|kept| kept.functions.iter().find(|it| it.name == ours.name));
    // A machine with only the paper's keys says nothing of parameters.
    if ours.parameters.is_empty()
        && brief.kept.is_some()
        && given.is_none_or(|it| it.parameters.as_ref().is_none_or(|it| !it.is_empty()))
    {
        ours.parameters.clone_from(&theirs.parameters);
    }
    let has_results = given.is_some_and(|it| !it.returns.is_empty())
        || drawn.is_some_and(|it| !it.returns.is_empty());
    if !has_results && !theirs.returns.is_empty() {
        ours.returns = theirs.returns;
    }
    ours.payable |= theirs.payable && !ours.view;
    ours.view |= theirs.view && !ours.payable && !ours.returns.is_empty();
    if ours.callers.is_empty() {
        ours.callers = theirs.callers;
    }
    ours.body = theirs.body.map(|body| renamed(&body, &theirs.parameters, &ours.parameters));
}

fn take_constructor(fsm: &mut Fsm, theirs: &Constructor, brief: &Brief) {
    let mut ours = fsm.constructor.clone().unwrap_or_default();
    if ours.parameters.is_empty() && brief.kept.is_some() && brief.given.constructor.is_none() {
        ours.parameters.clone_from(&theirs.parameters);
    }
    if ours.parameters.len() == theirs.parameters.len() {
        ours.body = renamed(&theirs.body, &theirs.parameters, &ours.parameters);
        ours.payable |= theirs.payable;
        if ours.base_calls.is_empty() && !fsm.inherited_contracts.is_empty() {
            ours.base_calls.clone_from(&theirs.base_calls);
        }
        fsm.constructor = Some(ours);
    }
}

/// Declares what the machine's code uses and only the reply declares. True if there was any.
fn take_declarations(fsm: &mut Fsm, reply: &Reply) -> bool {
    let before = fsm.clone();
    let printed = print(&before);
    let (names, words) = (Names::new(&before, &printed), words_used(&before));
    let is_wanted = |name: &str| words.contains(name) && !names.is_declared(name);
    fsm.variables.extend(once_each(&reply.variables, |it| &it.name, is_wanted));
    fsm.constants.extend(once_each(&reply.constants, |it| &it.name, is_wanted));
    fsm.structs.extend(once_each(&reply.structs, |it| &it.name, is_wanted));
    fsm.enums.extend(once_each(&reply.enums, |it| &it.name, is_wanted));
    fsm.events.extend(once_each(&reply.events, |it| &it.name, is_wanted));
    fsm.errors.extend(once_each(&reply.errors, |it| &it.name, is_wanted));
    let is_called =
        |name: &str| is_wanted(name) && before.code().any(|it| !references(it, name).is_empty());
    let helpers = once_each(&reply.functions, |it| &it.function.name, is_called);
    fsm.functions.extend(helpers.iter().map(|helper| with_checks(reply, helper)));
    let holders = fsm.structs.iter_mut().map(|it| (&it.name, &mut it.fields));
    for (name, fields) in holders.chain(fsm.items.iter_mut().map(|it| (&it.name, &mut it.fields))) {
        let theirs = reply.structs.iter().filter(|it| it.name == *name).flat_map(|it| &it.fields);
        for field in theirs.filter(|it| it.name != "state" && words.contains(&*it.name)) {
            if fields.iter().all(|it| it.name != field.name) {
                fields.push(field.clone());
            }
        }
    }
    *fsm != before
}

fn once_each<T: Clone>(
    all: &[T],
    name: fn(&T) -> &String,
    is_wanted: impl Fn(&str) -> bool,
) -> Vec<T> {
    let mut seen = std::collections::HashSet::new();
    all.iter().filter(|it| is_wanted(name(it)) && seen.insert(name(it))).cloned().collect()
}

/// The words of the machine's snippets, initial values and types.
pub fn words_used(fsm: &Fsm) -> std::collections::HashSet<&str> {
    let signatures = fsm.functions.iter().flat_map(|it| [&it.parameters, &it.returns]);
    let lists = signatures
        .chain(fsm.structs.iter().map(|it| &it.fields))
        .chain(fsm.items.iter().map(|it| &it.fields))
        .chain(fsm.events.iter().map(|it| &it.parameters))
        .chain(fsm.constructor.iter().map(|it| &it.parameters));
    let of_variables = fsm
        .variables
        .iter()
        .flat_map(|it| [&it.type_name, it.initial_value.as_str().unwrap_or_default()]);
    let texts = lists.flatten().map(|it| it.type_name.as_str()).chain(of_variables);
    let mut words = fsm.words_in_code();
    words.extend(texts.flat_map(|text| crate::fsm::code::words(text).map(|word| &text[word])));
    words
}
