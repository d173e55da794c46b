//! The form of a design, in which declarations are strings of Solidity.
//!
//! It takes about a third of the tokens that SmartFSM's JSON does.

use serde_json::{Map, Value, json};

use crate::fsm::{Fsm, Function, Item, Machine, Parameter, Struct, Transition, Variable};
use crate::generation::given::Given;
use crate::generation::guided::spelling::{initial_value, list, traits};
use crate::print::print;

const FUNCTIONS_IN_A_PLAIN_EXAMPLE: usize = 4;

pub fn text<'a>(object: &'a Value, key: &str) -> &'a str {
    object[key].as_str().unwrap_or_default().trim()
}

pub fn entries<'a>(object: &'a Value, key: &str) -> impl Iterator<Item = &'a Value> + use<'a> {
    object[key].as_array().into_iter().flatten()
}

/// A list of strings, or one string in its place.
pub fn texts<'a>(object: &'a Value, key: &str) -> impl Iterator<Item = &'a str> + use<'a> {
    let all = entries(object, key).chain([&object[key]]).filter_map(Value::as_str);
    all.map(str::trim).filter(|text| !text.is_empty())
}

/// A machine as the answer to a question whose schema has slots for `given`.
pub fn in_form(fsm: &Fsm, given: &Given) -> Value {
    let fsm = &if given.is_bare_list { without_lifecycles(fsm) } else { fsm.clone() };
    let calls = || fsm.constructor.iter().flat_map(|it| &it.base_calls);
    let with_call =
        |base| calls().find(|call| call.starts_with(&format!("{base}("))).unwrap_or(base);
    let structs = fsm.structs.iter().map(|it| {
        let fields = it.fields.iter().map(|field| format!("{} {}; ", field.type_name, field.name));
        format!("struct {} {{ {}}}", it.name, fields.collect::<String>())
    });
    let enums =
        fsm.enums.iter().map(|it| format!("enum {} {{ {} }}", it.name, it.members.join(", ")));
    let constants =
        fsm.constants.iter().map(|it| format!("{}: {} = {}", it.name, it.type_name, it.value));
    let variables = fsm
        .variables
        .iter()
        .map(|it| format!("{}: {}{}", it.name, it.type_name, initial_value(it).replace('"', "'")));
    let constructor = fsm.constructor.clone().unwrap_or_default();
    let payable = if constructor.payable { " payable" } else { "" };
    let mut lifecycles = fsm.machines();
    lifecycles
        .retain(|it| !given.is_bare_list && (it.item.is_some() || fsm.states_of(*it).len() > 1));

    let mut form = Map::new();
    let mut put = |key: &str, value: Value| form.insert(key.into(), value);
    put("contractName", json!(fsm.contract_name));
    put("inherits", fsm.inherited_contracts.iter().map(with_call).cloned().collect());
    put("variables", constants.chain(variables).collect());
    if !given.variables.is_empty() {
        put("moreVariables", json!([]));
    }
    put("types", structs.chain(enums).collect());
    put("constructor", json!(format!("constructor({}){payable}", list(&constructor.parameters))));
    let functions = fsm.functions.iter().filter(|it| !it.internal);
    put("functions", functions.map(|it| function(fsm, it)).collect());
    if !given.functions.is_empty() {
        put("moreFunctions", json!([]));
    }
    put("lifecycles", lifecycles.into_iter().map(|it| lifecycle(fsm, it)).collect());
    form.into()
}

/// A small model copies a lifecycle whether or not it is asked for. A strong one needs no pattern.
fn without_lifecycles(fsm: &Fsm) -> Fsm {
    let mut plain = fsm.clone();
    let printed = print(fsm);
    for names in printed.names.machines.iter().filter_map(|machine| machine.item.as_ref()) {
        let Item { name, key, fields, .. } = fsm.items[names.index].clone();
        let type_name = format!("mapping({} => {name})", key.type_name);
        plain.variables.push(Variable {
            name: names.collection.clone(),
            type_name,
            ..Variable::default()
        });
        plain.structs.push(Struct { name, fields, ..Struct::default() });
    }
    for function in &mut plain.functions {
        function.only_in.clear();
        function.callers.retain(|caller| !caller.contains('.'));
    }
    plain.functions.truncate(FUNCTIONS_IN_A_PLAIN_EXAMPLE);
    plain
}

fn function(fsm: &Fsm, function: &Function) -> Value {
    let event = crate::generation::guided::events::emitted_by(fsm, function).into_iter().next();
    let mut entry = json!({
        "signature": format!("{}({}){}", function.name, list(&function.parameters), traits(function)),
        "does": function.description,
        "callers": function.callers,
        "emits": event.map(|it| format!("{}({})", it.name, list(&it.parameters))).unwrap_or_default(),
    });
    if !function.only_in.is_empty() {
        entry["onlyIn"] = json!(function.only_in);
    }
    entry
}

fn lifecycle(fsm: &Fsm, machine: Machine) -> Value {
    let item = machine.item.map(|index| &fsm.items[index]);
    let creation = item.map(|it| json!({"from": "", "action": it.action, "to": it.initial_state}));
    let mut states = fsm.states_of(machine);
    states.sort_by_key(|state| *state != machine.initial);
    let moves = states
        .into_iter()
        .map(|index| &fsm.states[index])
        .flat_map(|state| state.transitions.iter().map(|it| transition(fsm, &state.name, it)));
    let declared = |it: &Parameter| format!("{} {}", it.type_name, it.name);
    let name = item.map(|it| match it.key.value.as_str() {
        "" => format!("{}({})", it.name, declared(&it.key)),
        value => format!("{}({} = {value})", it.name, declared(&it.key)),
    });
    let fields =
        item.iter().flat_map(|it| &it.fields).map(|it| format!("{}: {}", it.name, it.type_name));
    json!({
        "item": name.unwrap_or_default(),
        "fields": fields.collect::<Value>(),
        "transitions": creation.into_iter().chain(moves).collect::<Value>(),
    })
}

fn transition(fsm: &Fsm, from: &str, it: &Transition) -> Value {
    let mut entry = json!({"from": from, "action": it.action, "to": it.target});
    let first = fsm.transitions().find(|(_, other)| other.action == it.action);
    let is_own = first.is_some_and(|(_, first)| first.trigger != it.trigger);
    let emits = if is_own { format!("{}()", it.trigger) } else { String::new() };
    let optional =
        [("guard", &it.guard), ("after", &it.after), ("before", &it.before), ("emits", &emits)];
    for (key, value) in optional.into_iter().filter(|(_, it)| !it.is_empty() && *it != "true") {
        entry[key] = json!(value);
    }
    entry
}
