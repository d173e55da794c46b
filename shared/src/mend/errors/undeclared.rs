//! Names that nothing declares: respelt if they nearly match, or else declared as they are used.

use serde_json::Value;

use super::Site;
use super::signatures::declared_as_used;
use crate::fsm::{Element, Variable};
use crate::mend::MendKind::{Declaration, Mutability, Spelling};
use crate::mend::code::among;
use crate::mend::repair::Repair;
use crate::mend::slot::Slot;
use crate::mend::survey::{Use, singular};
use crate::mend::tidy::is_deployers_role;
use crate::mend::types::Type;

/// The one name that differs only in case, underscores or a plural. A slip of one letter is not
/// taken, since `tokenA` and `tokenB` are different things.
pub fn near_miss<'a>(written: &str, names: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let key = |name: &str| singular(&name.replace('_', "").to_lowercase());
    let mut near: Vec<_> =
        names.into_iter().filter(|name| *name != written && key(name) == key(written)).collect();
    near.sort_unstable();
    near.dedup();
    (near.len() == 1).then(|| near[0])
}

pub fn repair(site: &Site) -> Option<Repair> {
    let (code, at, names) = (site.code, site.tokens.start, &site.survey.names);
    let name = code.at(at);
    // It is declared, but in another block or further down.
    if site.tokens.len() > 1 || site.snippet.is_declared(name) {
        return None;
    }
    let respell = |right: &str| site.replace(Spelling, right);
    let fsm = site.survey.fsm;
    let is_type = site.snippet.locals.iter().any(|it| it.tokens.start == at);
    match (code.before(at), code.at(at + 1)) {
        ("emit", _) => near_miss(name, fsm.events.iter().map(|it| &*it.name))
            .map(respell)
            .or_else(|| declared_as_used(site.survey, "emit", name)),
        ("revert", _) => near_miss(name, fsm.errors.iter().map(|it| &*it.name))
            .map(respell)
            .or_else(|| declared_as_used(site.survey, "revert", name)),
        _ if is_type || code.reads(at + 1, "( {") => {
            let spelt = Some(names.read(name))
                .filter(|it| it.is_built_in() && it.is_known())
                .map(|it| respell(&it.to_string()));
            let types = names.structs.keys().chain(names.enums.keys()).map(String::as_str);
            spelt.or_else(|| near_miss(name, types).map(respell)).or_else(|| structure(site, name))
        }
        (_, "(") if among("min max", name) => Some(respell(&format!("Math.{name}"))),
        (_, "(") => {
            // `_burn` inside `burn` is a helper that is missing, not a call of itself.
            let is_helper = |it: &&str| name.starts_with('_') && !it.starts_with('_');
            let others = fsm.functions.iter().map(|it| &*it.name).filter(|it| {
                !is_helper(it) && site.snippet.function().is_none_or(|own| own.name != *it)
            });
            near_miss(name, others).map(respell)
        }
        _ => {
            let uses = site.survey.uses(name);
            respelt(site, &uses).map(|right| respell(&right)).or_else(|| variable(site, &uses))
        }
    }
}

/// What is in scope and was evidently meant.
fn respelt(site: &Site, uses: &[Use]) -> Option<String> {
    let (snippet, code, names, name) = (site.snippet, site.code, &site.survey.names, site.text());
    let here = snippet.use_at(site.tokens.start, site.tokens.end);
    // What is stored anywhere is no parameter, and `a = _a` does not mean `a = a`.
    let is_stored = uses.iter().any(|it| it.writes);
    let is_beside = |other: &str| {
        here.steps.is_empty()
            && code
                .statement_around(site.tokens.start)
                .any(|at| code.at(at) == other && code.is_reference(at))
    };
    let suits =
        |(other, of_type): &(&String, &Type)| names.fits(of_type, &here) && !is_beside(other);
    let earlier = snippet
        .locals
        .iter()
        .filter(|it| it.tokens.end <= site.tokens.start)
        .map(|it| (&it.name, &it.of_type));
    let locals =
        earlier.chain(snippet.given.iter().map(|(name, it)| (name, it))).filter(|_| !is_stored);
    let values =
        names.values.iter().filter(|(_, of_type)| uses.iter().all(|it| names.fits(of_type, it)));
    let near = near_miss(name, locals.filter(suits).map(|it| &**it.0))
        .or_else(|| near_miss(name, values.filter(suits).map(|it| &**it.0)));
    let enumeration = near_miss(name, names.enums.keys().map(String::as_str))
        .filter(|_| code.at(site.tokens.end) == ".");
    if let Some(near) = enumeration.or(near) {
        return Some(near.into());
    }
    // The field of an item in scope, or an enum's member, without what it belongs to.
    let items = names.printed.names.machines.iter().filter_map(|it| it.item.as_ref());
    let items = items.filter(|it| snippet.local(&it.reference).is_some());
    let fields = items
        .filter(|it| names.field(&Type::named(&it.struct_name), name).is_some())
        .map(|it| &it.reference);
    let enums = names
        .enums
        .iter()
        .filter(|(_, members)| !is_stored && members.contains(&name))
        .map(|it| it.0);
    match fields.chain(enums).collect::<Vec<_>>()[..] {
        [holder] => Some(format!("{holder}.{name}")),
        _ => None,
    }
}

fn variable(site: &Site, uses: &[Use]) -> Option<Repair> {
    let (survey, name) = (site.survey, site.text().to_owned());
    let inferred = survey.names.infer(&name, Type::Unknown, uses)?;
    let is_deployer = inferred.of_type.is_address() && is_deployers_role(survey, &name);
    // The machine's state is the printer's to write.
    if !(is_deployer || uses.iter().any(|it| it.fills)) || among("state currentState", &name) {
        return None;
    }
    if site.snippet.function().is_some_and(|it| it.view)
        && uses.iter().all(|it| it.slot == site.snippet.slot)
    {
        return local(site, &inferred.of_type);
    }
    let start = if is_deployer { ", and starts as the deployer" } else { "" };
    let sentence = format!("`{} {name}` was declared as it is used{start}.", inferred.of_type);
    Some(Repair::change(
        Declaration,
        Element::Variable(survey.fsm.variables.len()),
        sentence,
        move |fsm| {
            inferred.declare_structs(fsm);
            let initial_value = if is_deployer { "msg.sender".into() } else { Value::Null };
            let (type_name, private) = (inferred.of_type.to_string(), name.starts_with('_'));
            if fsm.variables.iter().all(|it| it.name != name) {
                fsm.variables.push(Variable {
                    name,
                    type_name,
                    initial_value,
                    private,
                    ..Variable::default()
                });
            }
        },
    ))
}

/// A view stores nothing, so what it alone assigns to is a local.
fn local(site: &Site, of_type: &Type) -> Option<Repair> {
    let (code, at) = (site.code, site.tokens.start);
    let is_first = (0..at).all(|earlier| code.at(earlier) != site.text());
    let is_outermost =
        code.outermost(code.all()).any(|it| it == at) && code.starts_block_statement(at);
    let is_loop_counter = at >= 2 && code.reads(at - 2, "for (");
    (is_first && (is_outermost || is_loop_counter) && code.at(at + 1) == "=")
        .then(|| site.replace(Declaration, format!("{of_type} {}", site.text())))
}

fn structure(site: &Site, name: &str) -> Option<Repair> {
    let inferred = site.survey.names.infer_struct(name, &site.survey.field_uses(name))?;
    let sentence = format!("The struct `{name}` was declared with the fields that are used.");
    Some(Repair::change(Declaration, Element::Contract, sentence, move |fsm| {
        inferred.declare_structs(fsm)
    }))
}

/// A constant that the constructor sets.
pub fn not_constant(site: &Site) -> Option<Repair> {
    let fsm = site.survey.fsm;
    let constant = fsm
        .constants
        .iter()
        .find(|it| it.name == site.text() && site.snippet.slot == Slot::Constructor)?;
    let (name, type_name) = (constant.name.clone(), constant.type_name.clone());
    let text = serde_json::from_str(&constant.value).ok().filter(Value::is_string);
    let initial_value = text.unwrap_or_else(|| constant.value.clone().into());
    let sentence =
        format!("The constant `{name}` became a variable, since it is set at deployment.");
    Some(Repair::change(Mutability, Element::Variable(fsm.variables.len()), sentence, move |fsm| {
        fsm.constants.retain(|it| it.name != name);
        fsm.variables.push(Variable { name, type_name, initial_value, ..Variable::default() });
    }))
}
