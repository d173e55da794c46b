//! A machine in the form that the product's prompts and schema ask a model for: the paper's keys.

use serde_json::{Value, json};
use shared::fsm::{Fsm, Transition};

pub fn plain_text(fsm: &Fsm) -> String {
    let states = fsm.states.iter().map(|state| {
        let transitions = state.transitions.iter().map(|it| {
            let Transition { trigger, target, action, .. } = it;
            json!({ "trigger": trigger, "target": target, "action": action, "condition": condition(fsm, it) })
        });
        json!({ "name": state.name, "final": state.is_final, "transitions": transitions.collect::<Value>() })
    });
    let variables = fsm.variables.iter().map(|variable| {
        let value = match &variable.initial_value {
            Value::Null => String::new(),
            Value::String(text) => text.clone(),
            literal => literal.to_string(),
        };
        json!({ "name": variable.name, "type": variable.type_name, "initialValue": value })
    });
    let functions = fsm.functions.iter().filter(|function| !function.internal);
    let functions = functions.map(|it| json!({ "name": it.name, "function": it.description }));
    let machine = json!({
        "contractName": fsm.contract_name,
        "description": fsm.description,
        "inherited contracts": fsm.inherited_contracts,
        "initialState": fsm.initial_state,
        "states": states.collect::<Value>(),
        "variables": variables.collect::<Value>(),
        "functions": functions.collect::<Value>(),
        "events": fsm.events.iter().map(|event| event.name.clone()).collect::<Value>(),
    });
    format!("{machine:#}")
}

/// Who may call and when, which a typed machine keeps under keys of their own.
fn condition(fsm: &Fsm, transition: &Transition) -> String {
    let function = fsm.functions.iter().find(|function| function.name == transition.action);
    let callers = function.map(|function| function.callers.join(" or ")).unwrap_or_default();
    let Transition { condition, guard, after, before, .. } = transition;
    let mut parts = vec![("only ", &callers), ("", condition)];
    if condition.is_empty() {
        parts.extend([("", guard), ("from ", after), ("before ", before)]);
    }
    let parts = parts.into_iter().filter(|(_, text)| !text.is_empty() && *text != "true");
    parts.map(|(lead, text)| format!("{lead}{text}")).collect::<Vec<_>>().join("; ")
}
