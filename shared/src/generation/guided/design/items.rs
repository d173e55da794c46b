//! Reads the items of a design, and reconciles them with its other declarations.

use serde_json::Value;

use super::assembly::{Assembly, variable};
use super::form::{text, texts};
use crate::fsm::{Function, Item, Parameter, Struct, Variable};
use crate::generation::given::parameters;
use crate::generation::guided::spelling::is_alike;
use crate::mend::survey::{capitalised, singular};

pub fn item(entry: &Value) -> Option<Item> {
    let whole = Some(text(entry, "item")).filter(|it| !it.is_empty())?;
    let (name, key) = whole.trim_end_matches(')').split_once('(').unwrap_or((whole, ""));
    let (key, value) = key.split_once('=').unwrap_or((key, ""));
    let key = parameters(key).and_then(|mut list| list.pop()).filter(|it| !it.type_name.is_empty());
    let key = key.unwrap_or(Parameter {
        name: "id".into(),
        type_name: "uint256".into(),
        ..Parameter::default()
    });
    let fields = texts(entry, "fields").filter_map(variable).filter(|it| it.name != "state");
    let fields = fields.map(|it| Parameter {
        name: it.name,
        type_name: it.type_name,
        ..Parameter::default()
    });
    let key = Parameter { value: value.trim().into(), ..key };
    Some(Item { name: capitalised(name.trim()), key, fields: fields.collect(), ..Item::default() })
}

/// The key takes the name that the functions agree on, if it has another.
pub fn without_key<'a>(item: &mut Item, movers: &[&'a Function]) -> Option<&'a Function> {
    let lacks = |name: &str| {
        movers
            .iter()
            .copied()
            .find(|it| it.parameters.iter().all(|parameter| parameter.name != name))
    };
    let lacking = lacks(&item.key.name).filter(|_| item.key.value.is_empty())?;
    let is_key = |it: &&Parameter| it.type_name == item.key.type_name && lacks(&it.name).is_none();
    let Some(agreed) = lacking.parameters.first().filter(is_key) else { return Some(lacking) };
    item.key.name = agreed.name.clone();
    None
}

/// A design often declares an item's struct and mapping as well, which the printer does itself.
pub fn take_over_declarations(assembly: &mut Assembly, item: &mut Item) {
    let fsm = &mut assembly.fsm;
    for declared in fsm.structs.extract_if(.., |it| it.name == item.name) {
        let is_new = |field: &Parameter| {
            field.name != "state" && item.fields.iter().all(|it| it.name != field.name)
        };
        let fields: Vec<_> = declared.fields.into_iter().filter(is_new).collect();
        item.fields.extend(fields);
    }
    let holds_them = |it: &Variable| {
        let is_keyed = it.type_name.matches("=>").count() == 1 || it.type_name.ends_with("[]");
        is_keyed && is_alike(&singular(&it.name), &item.name)
    };
    if let Some(at) = fsm.variables.iter().position(holds_them) {
        item.collection = fsm.variables.remove(at).name;
    }
}

pub fn keep_as_struct(assembly: &mut Assembly, item: Item) {
    let fsm = &mut assembly.fsm;
    if assembly.given.is_bare_list
        || item.fields.is_empty()
        || fsm.structs.iter().any(|it| it.name == item.name)
    {
        return;
    }
    let name = format!("{}s", item.name.to_lowercase());
    let type_name = format!("mapping({} => {})", item.key.type_name, item.name);
    if !fsm.variables.iter().any(|it| is_alike(&singular(&it.name), &item.name)) {
        fsm.variables.push(Variable { name, type_name, ..Variable::default() });
    }
    fsm.structs.push(Struct { name: item.name, fields: item.fields, ..Struct::default() });
}
