//! Takes snippets out of the fences, braces, headers and `require`s that they came in.

use crate::fsm::{Element, Function};
use crate::mend::code::among;
use crate::mend::repair::Repair;
use crate::mend::slot::Slot;
use crate::mend::survey::{Snippet, Survey};
use crate::mend::{MendKind, functions_in};

pub fn repairs(survey: &Survey) -> Vec<Repair> {
    let repair = |it: &Snippet| {
        fence(it).or_else(|| braces(it)).or_else(|| header(it)).or_else(|| check(it))
    };
    survey.snippets.iter().filter_map(repair).collect()
}

fn unwrapped(snippet: &Snippet, inside: String, wrapper: &str) -> Repair {
    let repair = snippet.replace_bytes(MendKind::Syntax, 0..snippet.code.text.len(), inside);
    repair.saying(snippet, &format!("the code was taken out of {wrapper}"))
}

fn fence(snippet: &Snippet) -> Option<Repair> {
    let code = &snippet.code;
    let mark = code.at(0);
    if !among("` ```", mark) {
        return None;
    }
    let start = 1 + usize::from(among("solidity sol", code.at(1)));
    let end = (start..code.len()).find(|at| code.at(*at) == mark).unwrap_or(code.len());
    // A second block, or an unfenced rest, may hold more of the code.
    let is_all = (end + 1..code.len()).all(|at| !among("; ``` {", code.at(at)));
    let inside = code.block(start..end);
    (is_all && !inside.is_empty()).then(|| unwrapped(snippet, inside, "its fence"))
}

fn braces(snippet: &Snippet) -> Option<Repair> {
    let code = &snippet.code;
    let inside = code.inside(0).filter(|it| code.at(0) == "{" && it.end + 1 == code.len())?;
    snippet.slot.is_body().then(|| unwrapped(snippet, code.block(inside), "its braces"))
}

/// The header also supplies what the declaration lacks.
fn header(snippet: &Snippet) -> Option<Repair> {
    let code = &snippet.code;
    let open = code.outermost(code.all()).find(|at| among("{ ;", code.at(*at)))?;
    if !among("function constructor receive fallback", code.at(0)) || code.next(open) != code.len()
    {
        return None;
    }
    let reply = functions_in(code.text);
    let sentence = format!(
        "In {}, the code was taken out of its header.",
        snippet.slot.describe(snippet.names.fsm)
    );
    if snippet.slot == Slot::Constructor {
        let written = reply.constructor?;
        return Some(Repair::change(MendKind::Syntax, Element::Contract, sentence, move |fsm| {
            let own = fsm.constructor.get_or_insert_default();
            fill(&mut own.parameters, written.parameters);
            fill(&mut own.base_calls, written.base_calls);
            (own.body, own.payable) = (written.body, own.payable || written.payable);
        }));
    }
    let Slot::Body(index) = snippet.slot else { return None };
    let (written, unknown) = reply.with_modifiers(reply.function(&snippet.function()?.name)?);
    let Function { parameters, returns, callers, body, payable, .. } = written;
    unknown.is_empty().then(|| {
        Repair::change(MendKind::Syntax, Element::Function(index), sentence, move |fsm| {
            let own = &mut fsm.functions[index];
            fill(&mut own.parameters, parameters);
            fill(&mut own.returns, returns);
            fill(&mut own.callers, callers);
            (own.body, own.payable) = (body, own.payable || payable);
        })
    })
}

fn fill<T>(own: &mut Vec<T>, written: Vec<T>) {
    if own.is_empty() {
        *own = written;
    }
}

/// A guard written as `require(condition, "message");`.
fn check(snippet: &Snippet) -> Option<Repair> {
    let (code, Slot::Guard(id)) = (&snippet.code, snippet.slot) else { return None };
    let is_all = (code.next(1)..code.len()).all(|at| code.at(at) == ";");
    let arguments = code.arguments(1).filter(|_| code.at(0) == "require" && is_all)?;
    let guard = code.slice(arguments.first()?.clone()).to_owned();
    let message = arguments.get(1).and_then(|it| serde_json::from_str(code.slice(it.clone())).ok());
    let sentence = format!(
        "In {}, the condition was taken out of its `require`.",
        snippet.slot.describe(snippet.names.fsm)
    );
    Some(Repair::change(MendKind::Syntax, Element::Transition(id), sentence, move |fsm| {
        let transition = &mut fsm.states[id.state].transitions[id.index];
        transition.guard = guard;
        if transition.message.is_empty() {
            transition.message = message.unwrap_or_default();
        }
    }))
}
