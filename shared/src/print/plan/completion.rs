//! Fills in what a machine implies and does not declare. Indices stay as they are.

use std::collections::HashSet;

use serde_json::Value;

use super::bases::Bases;
use super::lifecycle::lifecycles;
use crate::fsm::{Constructor, Event, Fsm, Function};

/// Inherited functions that do the same, by base. The second does not go through the first.
const TWINS: [(&str, &str, &str); 7] = [
    ("ERC20", "transfer", "transferFrom"),
    ("ERC20", "transferFrom", "transfer"),
    ("ERC20Burnable", "burn", "burnFrom"),
    ("ERC721", "safeTransferFrom", "transferFrom"),
    ("ERC1155", "safeTransferFrom", "safeBatchTransferFrom"),
    ("ERC1155", "safeBatchTransferFrom", "safeTransferFrom"),
    ("ERC1155Burnable", "burn", "burnBatch"),
];

pub fn completed(fsm: &Fsm) -> Fsm {
    let mut completed = fsm.clone();
    let mut functions: HashSet<_> = fsm.functions.iter().map(|it| it.name.as_str()).collect();
    for action in fsm.actions().filter(|action| functions.insert(action)) {
        completed.functions.push(Function { name: action.into(), ..Function::default() });
    }
    let mut events: HashSet<_> = fsm.events.iter().map(|it| &it.name).collect();
    let triggers = fsm.items.iter().map(|item| &item.trigger);
    let triggers = triggers.chain(fsm.transitions().map(|(_, it)| &it.trigger));
    for trigger in triggers.filter(|trigger| !trigger.is_empty() && events.insert(trigger)) {
        completed.events.push(Event { name: trigger.clone(), ..Event::default() });
    }
    if let Some(function) = constructor_function(fsm).map(|index| &fsm.functions[index]) {
        completed.constructor.get_or_insert_with(|| Constructor {
            parameters: function.parameters.clone(),
            payable: function.payable,
            body: function.body.clone().unwrap_or_default(),
            ..Constructor::default()
        });
    }
    for item in &mut completed.items {
        for (text, default) in [(&mut item.key.name, "id"), (&mut item.key.type_name, "uint256")] {
            if text.trim().is_empty() {
                *text = default.into();
            }
        }
        let own = fsm.structs.iter().filter(|it| it.name == item.name).flat_map(|it| &it.fields);
        let listed: HashSet<_> = item.fields.iter().map(|field| field.name.clone()).collect();
        item.fields.extend(own.filter(|field| !listed.contains(&field.name)).cloned());
    }
    complete_from_bases(&mut completed);
    completed
}

/// The function that stands for the constructor, as it does in machines with only the paper's keys.
pub fn constructor_function(fsm: &Fsm) -> Option<usize> {
    let index = fsm.functions.iter().position(|it| it.name == "constructor")?;
    fsm.actions().all(|action| action != "constructor").then_some(index)
}

fn complete_from_bases(fsm: &mut Fsm) {
    let bases = Bases::of(fsm);
    for function in &mut fsm.functions {
        // A switch that anyone may throw is not assumed: the machine has to say so, with a body.
        let is_meant =
            function.body.as_ref().map_or(!function.callers.is_empty(), |it| it.trim().is_empty());
        if bases.has("Pausable") && matches!(&*function.name, "pause" | "unpause") && is_meant {
            function.body = Some(format!("_{}();", function.name));
        }
    }
    let decimals = fsm.variables.iter().find(|it| it.name == "decimals").and_then(|it| {
        match &it.initial_value {
            Value::String(text) => text.parse::<u64>().ok(),
            value => value.as_u64(),
        }
    });
    if let Some(decimals) = decimals.filter(|it| *it != 18 && bases.has("ERC20"))
        && fsm.functions.iter().all(|it| it.name != "decimals")
    {
        let body = Some(format!("return {decimals};"));
        fsm.functions.push(Function { name: "decimals".into(), body, ..Function::default() });
    }
    close_side_doors(fsm, &bases);
    let mut declared: HashSet<_> = fsm.functions.iter().map(|it| it.name.clone()).collect();
    for function in bases.overridable().filter(|it| bases.definers(&it.name).len() > 1) {
        if declared.insert(function.name.clone()) {
            fsm.functions.push(Function { name: function.name.clone(), ..Function::default() });
        }
    }
}

/// A token that may only be moved in some states must not move through a twin that the machine
/// leaves out, so the twin is held to the same states.
fn close_side_doors(fsm: &mut Fsm, bases: &Bases) {
    let contract_wide = lifecycles(fsm).into_iter().find(|it| it.item.is_none());
    let states = contract_wide.map(|it| it.states).unwrap_or_default();
    for (_, name, twin) in TWINS.into_iter().filter(|(base, ..)| bases.has(base)) {
        let declared = |name: &str| fsm.functions.iter().find(|it| it.name == name);
        let (Some(function), None) = (declared(name), declared(twin)) else { continue };
        let allowing = states.iter().map(|&at| &fsm.states[at]).filter(|state| {
            function.only_in.contains(&state.name)
                || state.transitions.iter().any(|it| it.action == name)
        });
        let only_in: Vec<_> = allowing.map(|state| state.name.clone()).collect();
        if (1..states.len()).contains(&only_in.len()) {
            let state_message = function.state_message.clone();
            let twin =
                Function { name: twin.into(), only_in, state_message, ..Function::default() };
            fsm.functions.push(twin);
        }
    }
}
