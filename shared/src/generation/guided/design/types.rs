//! Gives everything in a design a type that is declared.

use super::assembly::Assembly;
use crate::fsm::code::{is_identifier, words};
use crate::fsm::{Fsm, Function, Parameter, Struct, Variable};
use crate::generation::given::{Named, is_elementary_type};
use crate::generation::guided::library::{stems, usual_type};
use crate::generation::guided::spelling::is_alike;
use crate::mend::types::Type;

/// A type that nothing declares gives way to the one that the examples have for that name.
pub fn settle(fsm: &mut Fsm) {
    declare_missing_structs(fsm);
    unhide_variables(fsm);
    let Fsm { variables, functions, events, structs, items, enums, constructor, .. } = fsm;
    let declared =
        structs.iter().map(|it| it.name.clone()).chain(enums.iter().map(|it| it.name.clone()));
    let of_items = items.iter().flat_map(|it| [it.name.clone(), format!("{}State", it.name)]);
    let declared: Vec<_> = declared.chain(of_items).chain(["State".into()]).collect();
    let lists = functions.iter_mut().flat_map(|it| [&mut it.parameters, &mut it.returns]);
    let lists = lists
        .chain(events.iter_mut().map(|it| &mut it.parameters))
        .chain(structs.iter_mut().map(|it| &mut it.fields))
        .chain(items.iter_mut().map(|it| &mut it.fields))
        .chain(constructor.iter_mut().map(|it| &mut it.parameters));
    let parameters = lists.flatten().map(|it| {
        name_before_type(it);
        (&it.name, &mut it.type_name)
    });
    let typed = parameters.chain(variables.iter_mut().map(|it| (&it.name, &mut it.type_name)));
    for (name, type_name) in typed.filter(|(_, type_name)| !type_name.contains('.')) {
        let found = Type::read(type_name, &|name| declared.iter().any(|it| it == name));
        let is_declared = |name: &str| {
            let is_imported = name.starts_with("IERC");
            is_imported || declared.iter().any(|it| it == name)
        };
        *type_name = known(found, name, &is_declared).to_string();
    }
}

/// A lone word that is no type, as in `Paid(buyer)`, is a name.
pub fn name_before_type(parameter: &mut Parameter) {
    let word = &parameter.type_name;
    let is_name =
        is_identifier(word) && !is_elementary_type(word) && !word.starts_with(char::is_uppercase);
    if parameter.name.is_empty() && is_name {
        parameter.name = std::mem::take(&mut parameter.type_name);
    }
}

fn known(found: Type, name: &str, is_declared: &dyn Fn(&str) -> bool) -> Type {
    match found {
        Type::Mapping(key, value) => {
            Type::mapping(known(*key, "", is_declared), known(*value, "", is_declared))
        }
        Type::Array(element, length) => {
            Type::Array(known(*element, "", is_declared).into(), length)
        }
        _ if found.is_built_in() || is_declared(found.name()) => found,
        _ => Type::read(&usual_type(name), &|_| false),
    }
}

/// A struct that a variable holds, and nothing declares, stores what its first function is given.
pub fn declare_missing_structs(fsm: &mut Fsm) {
    for variable in fsm.variables.iter().filter(|it| it.type_name.contains(['[', '('])) {
        let Some(name) = words(&variable.type_name).last().map(|it| &variable.type_name[it]) else {
            continue;
        };
        let structs =
            fsm.structs.iter().map(|it| &it.name).chain(fsm.items.iter().map(|it| &it.name));
        let mut declared = structs.chain(fsm.enums.iter().map(|it| &it.name));
        if !name.starts_with(char::is_uppercase) || declared.any(|it| it == name) {
            continue;
        }
        let makes_one = |it: &&Function| {
            !it.view
                && !it.parameters.is_empty()
                && stems(name).iter().all(|stem| stems(&it.name).contains(stem))
        };
        if let Some(maker) = fsm.functions.iter().find(makes_one) {
            let field =
                |it: &Parameter| Parameter { name: it.name.trim_matches('_').into(), ..it.clone() };
            let fields = maker.parameters.iter().map(field).collect();
            fsm.structs.push(Struct { name: name.into(), fields, ..Struct::default() });
        }
    }
}

/// Where every function takes the same first parameter and nothing is stored under it, the
/// variables that the requirement lists without types are meant to be.
pub fn store_under_common_key(Assembly { fsm, given, notes, .. }: &mut Assembly) {
    let Some(key) = fsm.functions.first().and_then(|it| it.parameters.first()) else { return };
    let is_common = fsm.functions.iter().all(|it| it.parameters.first() == Some(key));
    let is_key = key.type_name == "address" || stems(&key.name).last().is_some_and(|it| it == "id");
    let keyed = format!("mapping({} =>", key.type_name);
    let is_used = |it: &Variable| {
        it.type_name.contains(&keyed) || (key.type_name != "address" && it.type_name.ends_with(']'))
    };
    if !given.is_bare_list
        || !is_common
        || !is_key
        || !fsm.items.is_empty()
        || fsm.variables.iter().any(is_used)
    {
        return;
    }
    let nouns: Vec<_> = fsm.functions.iter().flat_map(|it| stems(&it.name)).collect();
    for variable in &mut fsm.variables {
        let is_open =
            |it: &Named| it.name == variable.name && ["", "mapping"].contains(&&*it.type_name);
        let said = stems(&variable.name);
        let is_of_each = said.iter().any(|it| nouns.contains(it))
            && !is_alike(&variable.name, &key.name)
            && !variable.name.starts_with("total")
            && variable.initial_value.is_null();
        variable.type_name = match variable.type_name.split_once("=>") {
            _ if !given.variables.iter().any(is_open) => continue,
            Some((_, value)) => format!("{keyed}{value}"),
            None if is_of_each => format!("{keyed} {})", variable.type_name),
            None => continue,
        };
        notes.push(format!(
            "`{}` is kept for each `{}`, which every function takes.",
            variable.name, key.name
        ));
    }
}

/// A result that is named after a variable would hide it, and so always be zero.
fn unhide_variables(fsm: &mut Fsm) {
    for result in fsm.functions.iter_mut().flat_map(|it| &mut it.returns) {
        if let Some(variable) = fsm.variables.iter().find(|it| it.name == result.name) {
            result.name.clear();
            if is_elementary_type(&variable.type_name) {
                result.type_name.clone_from(&variable.type_name);
            }
        }
    }
}
