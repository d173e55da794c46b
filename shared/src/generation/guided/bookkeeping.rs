//! Puts right the bookkeeping that a body gets wrong: new items' fields, and the numbering of things.

use super::events::{statements, with_statement};
use super::spelling::is_alike;
use crate::examples::words;
use crate::fsm::{Fsm, Function, Item};
use crate::mend::code::{Code, Tokens, among};
use crate::print::{ItemNames, print};

/// The last words of names that stand for a time or an amount.
const MEASURES: &str = "block timestamp time deadline duration amount price";

/// For a body that the model has just written. A sentence for each change.
pub fn put_right(fsm: &mut Fsm, index: usize) -> Vec<String> {
    let function = &fsm.functions[index];
    let Some(mut body) = function.body.clone() else { return Vec::new() };
    let mut changes = Vec::from_iter(drop_repeated_checks(&mut body));
    for names in print(fsm).names.machines.iter().filter_map(|machine| machine.item.as_ref()) {
        let item = &fsm.items[names.index];
        if item.action == function.name {
            changes.extend(leave_counter_alone(&mut body, names));
            changes.extend(store_parameters(&mut body, function, item, names));
        }
    }
    let numbers = fsm.variables.iter().filter(|it| it.type_name.starts_with("uint"));
    for number in numbers.filter(|it| words(&it.name).last().is_some_and(|it| it == "id")) {
        if function.parameters.iter().all(|it| it.name != number.name) {
            changes.extend(count_up(&mut body, function, &number.name));
        }
    }
    let said = changes.iter().map(|change| format!("In `{}`, {change}.", function.name)).collect();
    fsm.functions[index].body = Some(body);
    said
}

/// Replaces the first top-level statement that `is_it`, and returns its text.
fn replace(body: &mut String, is_it: impl Fn(&Code, &Tokens) -> bool, new: &str) -> Option<String> {
    let code = Code::new(body);
    let statement = statements(&code).into_iter().find(|it| is_it(&code, it))?;
    let (old, bytes) = (code.slice(statement.clone()).to_owned(), code.bytes(statement));
    let rest = if new.is_empty() { body[bytes.end..].trim_start() } else { &body[bytes.end..] };
    *body = [&body[..bytes.start], new, rest].concat().trim_end().into();
    Some(old)
}

fn drop_repeated_checks(body: &mut String) -> Option<String> {
    // A check that calls a function may have an effect each time.
    let is_repeated = |code: &Code, it: &Tokens| {
        let text = code.slice(it.clone());
        code.at(it.start) == "require"
            && it.clone().filter(|at| code.at(*at) == "(").count() == 1
            && code.text[code.end_before(it.end)..].trim_start().starts_with(text)
    };
    let first = replace(body, is_repeated, "")?;
    while replace(body, is_repeated, "").is_some() {}
    Some(format!("left one of several `{first}`"))
}

/// The printer has taken the next number already, so counting again would skip one.
fn leave_counter_alone(body: &mut String, names: &ItemNames) -> Option<String> {
    let counter = names.counter.as_deref()?;
    let forms = [format!("{counter} ++ ;"), format!("++ {counter} ;"), format!("{counter} += 1 ;")];
    let is_step = |code: &Code, it: &Tokens| forms.iter().any(|form| code.reads(it.start, form));
    let code = Code::new(body);
    let step = statements(&code).into_iter().find(|it| is_step(&code, it))?;
    // Before its step the counter is the new key. After it, it is the count, unless it names the item.
    let is_key = |at: &usize| {
        let names_item = among("emit return", code.at(code.statement_around(*at).start))
            && among("( , return", code.before(*at))
            && among(") , ;", code.at(at + 1));
        let is_index = code.before(*at) == "[" && code.at(at + 1) == "]";
        *at < step.start || (*at >= step.end && (names_item || is_index))
    };
    let uses = code.all().filter(|at| code.is_reference(*at) && code.at(*at) == counter);
    let keys: Vec<_> = uses.filter(is_key).map(|at| code.bytes(at..at + 1)).collect();
    for place in keys.into_iter().rev() {
        body.replace_range(place, &names.key);
    }
    replace(body, is_step, "");
    Some(format!("left `{counter}` to the printer, which numbers each new {}", names.struct_name))
}

fn store_parameters(
    body: &mut String,
    function: &Function,
    item: &Item,
    names: &ItemNames,
) -> Vec<String> {
    let pairs = item.fields.iter().filter_map(|field| {
        let mut fitting = function.parameters.iter().filter(|it| it.type_name == field.type_name);
        Some((&field.name, &fitting.find(|it| is_alike(&it.name, &field.name))?.name))
    });
    let stored = pairs.filter_map(|(field, parameter)| {
        let code = Code::new(body);
        let may_set = |at: usize| {
            code.reads(at, &format!(". {field}"))
                || code.reads(at, &format!("{} (", names.struct_name))
                || (code.at(at) == names.reference && among(", )", code.at(at + 1)))
        };
        let statement = format!("{}.{field} = {parameter};", names.reference);
        (!code.all().any(may_set)).then_some(())?;
        *body = with_statement(body, &statement);
        Some(format!("added `{statement}`, since nothing stored it"))
    });
    stored.collect()
}

/// An id that is made of a time or an amount is the same for two things sooner or later.
fn count_up(body: &mut String, function: &Function, id: &str) -> Option<String> {
    let is_made_up = |code: &Code, it: &Tokens| {
        let value = || (it.start + 2..it.end).filter(|at| code.is_name(*at)).map(|at| code.at(at));
        let is_unrelated = |name: &str| words(name).last().is_some_and(|it| among(MEASURES, it));
        code.reads(it.start, &format!("{id} =")) && value().count() > 0 && value().all(is_unrelated)
    };
    // A setter of the id means what it says.
    let is_its_setter = words(&function.name).iter().any(|it| it == "id");
    let old =
        replace(body, |code, it| !is_its_setter && is_made_up(code, it), &format!("{id}++;"))?;
    Some(format!("counted `{id}` up in place of `{old}`"))
}
