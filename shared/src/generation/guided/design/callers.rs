//! Turns the roles that a design lists as callers into addresses and conditions.

use super::assembly::Assembly;
use crate::fsm::code::is_identifier;
use crate::fsm::{Element, Fsm, Variable};
use crate::generation::guided::spelling::is_alike;
use crate::mend::survey::Names;
use crate::mend::types::Type;
use crate::print::print;

const ANYONE: [&str; 7] = ["anyone", "any", "all", "everyone", "public", "*", "msg.sender"];
const DEPLOYER: [&str; 3] = ["owner", "admin", "deployer"];

pub fn check(Assembly { fsm, given, notes, .. }: &mut Assembly) {
    for index in 0..fsm.functions.len() {
        let function = fsm.functions[index].clone();
        let is_open = function.callers.iter().any(|it| ANYONE.contains(&&*it.to_lowercase()));
        let mut callers = Vec::new();
        for role in function.callers.iter().filter(|_| !is_open) {
            let is_parameter = function.parameters.iter().any(|it| is_alike(&it.name, role));
            match resolved(fsm, index, role) {
                // Small models list a function's parameters here.
                _ if is_parameter && given.is_bare_list => notes.push(format!(
                    "Left out `{role}` as a caller of `{}`: it is the function's own parameter.",
                    function.name
                )),
                Some(caller) if callers.contains(&caller) => {}
                Some(caller) => callers.push(caller),
                None => notes.push(format!(
                    "Left out `{role}` as a caller of `{}`: it is no address that could call.",
                    function.name
                )),
            }
        }
        fsm.functions[index].callers = callers;
    }
}

fn resolved(fsm: &mut Fsm, index: usize, role: &str) -> Option<String> {
    let printed = print(fsm);
    let names = Names::new(fsm, &printed);
    let locals = printed.locals.get(&Element::Function(index)).into_iter().flatten();
    let locals: Vec<_> = locals.map(|it| (it.name.clone(), names.read(&it.type_name))).collect();
    if !is_identifier(role) {
        let root = role.split('.').next().unwrap_or(role);
        let is_stray = is_identifier(root)
            && !["msg", "tx"].contains(&root)
            && !names.values.contains_key(root)
            && locals.iter().all(|it| it.0 != root);
        // Only a contract that makes calls of others' choosing can call itself.
        let takes_calls = fsm
            .functions
            .iter()
            .flat_map(|it| &it.parameters)
            .any(|it| it.type_name.starts_with("bytes"));
        let is_prose = role.chars().all(|it| it.is_alphabetic() || it == ' ');
        let is_nobody = role == "address(0)" || (role == "address(this)" && !takes_calls);
        return (!is_stray && !is_prose && !is_nobody).then(|| role.replace('\'', "\""));
    }
    let fields = locals.iter().flat_map(|(holder, of_type)| {
        let fields = names.structs.get(of_type.name()).into_iter().flatten();
        fields.map(move |(field, of_type)| (format!("{holder}.{field}"), of_type.clone()))
    });
    let fields: Vec<_> = fields.collect();
    let mut places = fields.into_iter().chain(names.values.clone()).chain(locals);
    let found = places.find(|(place, _)| is_alike(place.rsplit('.').next().unwrap_or(place), role));
    let is_ownable = fsm.inherited_contracts.iter().any(|base| base.starts_with("Ownable"));
    match found {
        Some((place, of_type)) if of_type.is_address() => Some(place),
        Some((place, Type::Mapping(key, value))) if key.is_address() && value.name() == "bool" => {
            Some(format!("{place}[msg.sender]"))
        }
        None if role == "owner" && is_ownable => Some("owner()".into()),
        None if DEPLOYER.contains(&role) => {
            let (name, type_name, initial_value) =
                (role.into(), "address".into(), "msg.sender".into());
            fsm.variables.push(Variable { name, type_name, initial_value, ..Variable::default() });
            Some(role.into())
        }
        _ => None,
    }
}
