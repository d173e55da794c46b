//! Finds the item that a design's signatures imply, where it draws no lifecycle.
//!
//! As an item, it gets its number and the check that it exists from the printer.

use super::types::declare_missing_structs;
use crate::fsm::code::words;
use crate::fsm::{Fsm, Function, Item, Parameter};
use crate::generation::guided::library::stems;

const MAKING: [&str; 7] = ["create", "add", "register", "new", "start", "open", "propose"];
const ONLY_STATE: &str = "Created";

/// Structs that are kept by number, with one function to make them and others that take their id.
/// The variable that held them goes, since the printer declares it.
pub fn take_item(fsm: &mut Fsm) -> Option<Item> {
    declare_missing_structs(fsm);
    let (index, item) = fsm.variables.iter().enumerate().find_map(|(index, variable)| {
        let held = &variable.type_name[words(&variable.type_name).last()?];
        let shapes = ["mapping(uint256 => {})", "mapping(uint => {})", "{}[]"];
        let is_numbered = shapes.iter().any(|it| it.replace("{}", held) == variable.type_name);
        let name = &fsm.structs.iter().find(|it| is_numbered && it.name == held)?.name;
        let id = [stems(name), stems("id")].concat();
        let mut parameters = fsm.functions.iter().flat_map(|it| &it.parameters);
        let key = parameters.find(|it| stems(&it.name) == id && it.type_name == "uint256")?;
        let makes_one = |it: &&Function| {
            let is_making = MAKING.iter().any(|verb| it.name.starts_with(verb));
            is_making && !it.view && stems(&it.name).ends_with(&stems(name))
        };
        let item = Item {
            name: name.clone(),
            key: Parameter::clone(key),
            collection: variable.name.clone(),
            initial_state: ONLY_STATE.into(),
            action: fsm.functions.iter().find(makes_one)?.name.clone(),
            ..Item::default()
        };
        Some((index, item))
    })?;
    fsm.variables.remove(index);
    Some(item)
}
