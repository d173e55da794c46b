//! Local variables: their data locations, their types, and names that they declare again.

use super::{Site, conversions};
use crate::mend::MendKind::{Duplicate, Location, Type as Retyped};
use crate::mend::code::among;
use crate::mend::repair::Repair;
use crate::mend::survey::Local;
use crate::mend::types::{LOCATIONS, Type};

fn declared<'a>(site: &Site<'a>) -> Option<&'a Local> {
    site.snippet.locals.iter().find(|local| local.tokens.start == site.tokens.start)
}

fn located(site: &Site, local: &Local, location: &str) -> Repair {
    let name = local.tokens.end - 1;
    let type_end = name - usize::from(among(LOCATIONS, site.code.before(name)));
    let words = [site.code.slice(local.tokens.start..type_end), location, &local.name];
    let words: Vec<_> = words.into_iter().filter(|word| !word.is_empty()).collect();
    site.snippet.replace(Location, local.tokens.clone(), words.join(" "))
}

/// The later uses of a local: whether each writes, and whether it goes to a part of it.
fn later_uses(site: &Site, local: &Local) -> Vec<(bool, bool)> {
    let later = local.tokens.end..site.code.len();
    let references =
        later.filter(|at| site.code.at(*at) == local.name && site.code.is_reference(*at));
    references
        .map(|at| site.snippet.use_at(at, at + 1))
        .map(|it| (it.writes, !it.steps.is_empty()))
        .collect()
}

/// A copy of stored data would lose what is written to it, so that is `storage`.
pub fn location(site: &Site) -> Option<Repair> {
    let (code, local) = (site.code, declared(site)?);
    if site.message.contains("can only be specified") {
        return Some(located(site, local, ""));
    }
    let value = code.expression_from(local.tokens.end + 1);
    let is_path = code.at(local.tokens.end) == "="
        && code.operand_from(value.start) == value
        && code.outermost(value.clone()).all(|at| code.at(at) != "(");
    let root = code.at(value.start);
    let is_parameter = site.snippet.function().is_some_and(|it| {
        it.parameters.iter().any(|it| it.name == root && !it.type_name.contains("storage"))
    });
    let is_copy = site
        .snippet
        .locals
        .iter()
        .any(|it| it.name == root && among("memory calldata", code.before(it.tokens.end - 1)));
    let is_stored = is_path && !is_parameter && !is_copy && site.snippet.is_declared(root);
    let is_changed = later_uses(site, local).contains(&(true, true));
    let needs_storage =
        (is_stored && is_changed) || site.snippet.names.holds_mapping(&local.of_type);
    Some(located(site, local, if needs_storage { "storage" } else { "memory" }))
}

pub fn to_storage(site: &Site) -> Option<Repair> {
    let local = declared(site).filter(|it| site.snippet.names.holds_mapping(&it.of_type))?;
    Some(located(site, local, "storage"))
}

/// A declaration whose value has another type or location.
pub fn initialiser(site: &Site) -> Option<Repair> {
    let (code, snippet, local) = (site.code, site.snippet, declared(site)?);
    let value = code.expression_from(local.tokens.end + 1);
    let (from, to) = conversions::types(site)?;
    let found = snippet.type_of(value.clone());
    if (to.ends_with("storage pointer") || to.ends_with("calldata"))
        && found.is_known()
        && local.of_type.holds(&found)
    {
        let is_lost = to.ends_with("pointer") && later_uses(site, local).contains(&(true, true));
        return (!is_lost && !snippet.names.holds_mapping(&local.of_type))
            .then(|| located(site, local, "memory"));
    }
    if from == "uint256" && to.starts_with("uint") && Type::named(to).is_integer() {
        return Some(snippet.replace(
            Retyped,
            local.tokens.clone(),
            format!("uint256 {}", local.name),
        ));
    }
    conversions::converted(site, value, from, to)
}

/// Neither the body nor an event that the printer emits could read it, and it could be stored.
fn is_unused(site: &Site, local: &Local) -> bool {
    let fsm = site.survey.fsm;
    let mut logged = fsm.events.iter().flat_map(|event| &event.parameters);
    later_uses(site, local).is_empty()
        && !logged.any(|it| it.name == local.name || it.value.contains(&local.name))
        && site.snippet.function().is_none_or(|function| !function.view)
        && fsm.variables.iter().any(|variable| variable.name == local.name)
}

/// A local with the name of an earlier one, a named result, or a variable that it was meant to set.
pub fn redeclared(site: &Site) -> Option<Repair> {
    let (code, snippet, local) = (site.code, site.snippet, declared(site)?);
    let name = &*local.name;
    let mut earlier =
        snippet.locals.iter().filter(|it| it.name == name && it.tokens.start < local.tokens.start);
    let is_result = snippet.returns().iter().any(|it| it.name == name);
    let is_in_tuple = !code.starts_statement(local.tokens.start);
    let hidden = match (earlier.next_back(), snippet.given.iter().find(|it| it.0 == name)) {
        (Some(first), _) if site.message.contains("already declared") => &first.of_type,
        (None, Some((_, given))) if is_result => given,
        // A local that is read is a copy, and only one that is not can be a mistaken assignment.
        (None, None) if is_unused(site, local) => snippet.names.values.get(name)?,
        _ => return None,
    };
    let is_assigned = code.at(local.tokens.end) == "=" || code.reads(local.tokens.end, ", ) =");
    let is_loop_counter = is_in_tuple && code.at(local.tokens.end) == "=";
    (*hidden == local.of_type && is_assigned && !is_loop_counter)
        .then(|| snippet.replace(Duplicate, local.tokens.clone(), name))
}
