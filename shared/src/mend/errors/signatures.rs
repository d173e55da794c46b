//! Headers that disagree with their bodies: mutability, results, and the parameters of events.

use super::Site;
use crate::fsm::{CustomError, Element, Event, Parameter};
use crate::mend::MendKind::{Declaration, Mutability, Signature};
use crate::mend::code::{Tokens, among};
use crate::mend::repair::Repair;
use crate::mend::slot::{Slot, emitters};
use crate::mend::survey::{Snippet, Survey};
use crate::mend::types::Type;

pub fn not_view(site: &Site) -> Option<Repair> {
    let index = site.function?;
    let sentence = format!(
        "`{}` is no longer a view, since it changes the state.",
        site.survey.fsm.functions[index].name
    );
    Some(Repair::change(Mutability, Element::Function(index), sentence, move |fsm| {
        fsm.functions[index].view = false
    }))
}

pub fn payable(site: &Site) -> Option<Repair> {
    let Some(index) = site.function else {
        let sentence = "The constructor became payable, since it reads `msg.value`.".into();
        return Some(Repair::change(Mutability, Element::Contract, sentence, |fsm| {
            fsm.constructor.get_or_insert_default().payable = true
        }));
    };
    let function = &site.survey.fsm.functions[index];
    let sentence = format!("`{}` became payable, since it reads `msg.value`.", function.name);
    // Ether that is only logged or returned would be taken for nothing.
    let is_meant = !function.view && !matches!(site.snippet.slot, Slot::EventValue(..));
    is_meant.then(|| {
        Repair::change(Mutability, Element::Function(index), sentence, move |fsm| {
            fsm.functions[index].payable = true
        })
    })
}

/// The types that all these lists of values have.
fn common_types(lists: &[(&Snippet, Vec<Tokens>)]) -> Option<Vec<Type>> {
    let count = lists.first()?.1.len();
    lists.iter().all(|(_, values)| values.len() == count).then_some(())?;
    let column = |index: usize| {
        let types: Vec<_> =
            lists.iter().map(|(it, values)| it.type_of(values[index].clone())).collect();
        let common = Type::common(types.clone());
        let common = if common.is_address() { Type::named("address") } else { common };
        let is_value = common.is_known() && !lists[0].0.names.holds_mapping(&common);
        (is_value && types.iter().all(|it| common.holds(it))).then_some(common)
    };
    (0..count).map(column).collect()
}

fn listed(parameters: &[Parameter]) -> String {
    let written =
        parameters.iter().map(|it| format!("{} {}", it.type_name, it.name).trim().to_owned());
    written.collect::<Vec<_>>().join(", ")
}

pub fn returns(site: &Site) -> Option<Repair> {
    let (code, snippet, Slot::Body(index)) = (site.code, site.snippet, site.snippet.slot) else {
        return None;
    };
    let returned = code.outside_assembly().filter(|at| code.at(*at) == "return").map(|at| {
        let value = code.expression_from(at + 1);
        let tuple = code.arguments(value.start).filter(|_| code.next(value.start) == value.end);
        (snippet, tuple.unwrap_or_else(|| code.split(value, ",")))
    });
    let types = common_types(&returned.collect::<Vec<_>>())?;
    let old = snippet.returns();
    let result =
        |(at, found): (usize, &Type)| match old.get(at).filter(|_| old.len() == types.len()) {
            Some(old) if snippet.names.read(&old.type_name).holds(found) => old.clone(),
            Some(old) => found.parameter(&old.name),
            None => found.parameter(""),
        };
    let new: Vec<_> = types.iter().enumerate().map(result).collect();
    let is_used = |it: &Parameter| !new.contains(it) && code.all().any(|at| code.at(at) == it.name);
    if new.is_empty() || old.iter().any(is_used) {
        return None;
    }
    let sentence = format!(
        "`{}` now returns `({})`, as its body does.",
        snippet.function()?.name,
        listed(&new)
    );
    Some(Repair::change(Signature, Element::Function(index), sentence, move |fsm| {
        fsm.functions[index].returns = new
    }))
}

/// `return;` where the results have names.
pub fn bare_return(site: &Site) -> Option<Repair> {
    let names: Vec<_> = site.snippet.returns().iter().map(|it| &*it.name).collect();
    let values = match &names[..] {
        _ if names.contains(&"") => return None,
        [name] => (*name).into(),
        _ => format!("({})", names.join(", ")),
    };
    let start = site.tokens.start;
    Some(site.snippet.replace(Signature, start..start + 1, format!("return {values}")))
}

/// The name of the event or error whose call, or one of whose arguments, the site is.
fn signalled<'a>(site: &Site<'a>) -> Option<usize> {
    let name = site
        .snippet
        .call_around(&site.tokens)
        .map_or(site.tokens.start, |(open, _)| open.saturating_sub(1));
    among("emit revert", site.code.before(name)).then_some(name)
}

pub fn signal(site: &Site) -> Option<Repair> {
    let name = signalled(site)?;
    declared_as_used(site.survey, site.code.before(name), site.code.at(name))
}

/// Declares an event or error as all its uses agree. One that has parameters keeps their number.
pub fn declared_as_used(survey: &Survey, keyword: &str, name: &str) -> Option<Repair> {
    let fsm = survey.fsm;
    let places = survey.places(|it, at| it.code.at(at) == name && it.code.before(at) == keyword);
    let calls: Vec<_> = places
        .iter()
        .map(|(it, at)| Some((*it, it.code.arguments(at + 1)?)))
        .collect::<Option<_>>()?;
    let types = common_types(&calls)?;
    let old = survey.names.callables.get(name).copied().unwrap_or_default();
    // The printer emits it in these, and could not fill new parameters.
    let is_printed = emitters(fsm, name).any(|action| {
        calls.iter().all(|(it, _)| it.function().is_none_or(|it| it.name != *action))
    });
    let old_types: Vec<_> = survey.names.fields(old).into_iter().map(|it| it.1).collect();
    // Arguments in another order are the call's fault.
    let is_shuffled = old_types.iter().all(|old| types.iter().any(|it| old.holds(it)));
    if is_printed || (!old.is_empty() && (old.len() != types.len() || is_shuffled)) {
        return None;
    }
    let (snippet, arguments) = &calls[0];
    let mut new: Vec<Parameter> = Vec::new();
    for (at, found) in types.iter().enumerate() {
        let last = snippet
            .code
            .outermost(arguments[at].clone())
            .filter(|it| snippet.code.is_name(*it))
            .last();
        let wish = last.map(|it| snippet.code.at(it).trim_start_matches('_'));
        let wish = wish.filter(|it| {
            crate::print::text::identifier::is_legal(it)
                && new.iter().all(|taken| taken.name != *it)
        });
        new.push(match old.get(at) {
            Some(old) if old_types[at].holds(found) => old.clone(),
            Some(old) => Parameter { type_name: found.to_string(), ..old.clone() },
            None => found.parameter(&wish.map_or_else(|| format!("value{}", at + 1), Into::into)),
        });
    }
    let (name, is_event) = (name.to_owned(), keyword == "emit");
    let noun = if is_event { "event" } else { "error" };
    let sentence = format!("The {noun} `{name}({})` was declared as it is used.", listed(&new));
    let event = fsm.events.iter().position(|it| it.name == name).unwrap_or(fsm.events.len());
    let element = if is_event { Element::Event(event) } else { Element::Contract };
    Some(Repair::change(Declaration, element, sentence, move |fsm| {
        if !is_event {
            fsm.errors.retain(|it| it.name != name);
            fsm.errors.push(CustomError { name, parameters: new, ..CustomError::default() });
        } else if let Some(event) = fsm.events.iter_mut().find(|it| it.name == name) {
            event.parameters = new;
        } else {
            fsm.events.push(Event { name, parameters: new, ..Event::default() });
        }
    }))
}

/// An `emit` that stops short takes the rest from the event's values, or from names in scope.
pub fn missing_arguments(site: &Site) -> Option<Repair> {
    let (code, name) = (site.code, signalled(site)?);
    let (given, declared) =
        (code.arguments(name + 1)?, site.survey.names.callables.get(code.at(name))?);
    let mut arguments = Vec::new();
    for (at, parameter) in declared.iter().enumerate() {
        let value = if parameter.value.is_empty() { &parameter.name } else { &parameter.value };
        let is_at_hand = !parameter.value.is_empty()
            || site.snippet.given.iter().any(|it| it.0 == *value)
            || site.survey.names.values.contains_key(value);
        arguments.push(match given.get(at) {
            Some(run)
                if site
                    .survey
                    .names
                    .read(&parameter.type_name)
                    .holds(&site.snippet.type_of(run.clone())) =>
            {
                code.slice(run.clone())
            }
            None if is_at_hand && !arguments.contains(&&**value) => value,
            _ => return None,
        });
    }
    let call = format!("{}({})", code.at(name), arguments.join(", "));
    (given.len() < declared.len())
        .then(|| site.snippet.replace(Signature, name..code.next(name + 1), call))
}
