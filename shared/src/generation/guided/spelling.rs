//! Spells the parts of a machine as Solidity, for prompts.

use serde_json::Value;

use crate::fsm::{Function, Parameter, Transition, Variable};

/// In a description, this leads a check that the body must make. A backtick ends it.
pub const REQUIRES: &str = "First requires `";

pub fn list(parameters: &[Parameter]) -> String {
    let each = parameters.iter().map(|it| {
        let indexed = if it.indexed { " indexed" } else { "" };
        format!("{}{indexed} {}", it.type_name, it.name).trim().to_owned()
    });
    each.collect::<Vec<_>>().join(", ")
}

/// What follows a function's parameters, less its visibility.
pub fn traits(function: &Function) -> String {
    let mutability = match (function.payable, function.view) {
        (true, _) => " payable",
        (_, true) => " view",
        _ => "",
    };
    match function.returns.as_slice() {
        [] => mutability.into(),
        returns => format!("{mutability} returns ({})", list(returns)),
    }
}

/// With its ` = `, or empty.
pub fn initial_value(variable: &Variable) -> String {
    match &variable.initial_value {
        Value::Null => String::new(),
        Value::String(text) if text.is_empty() => String::new(),
        Value::String(text) if variable.type_name != "string" => format!(" = {text}"),
        literal => format!(" = {literal}"),
    }
}

pub fn indented(code: &str) -> String {
    code.lines().map(|line| format!("    {line}\n")).collect()
}

/// Names that differ only by case or by underscores, as `_fee` and `fee` do.
pub fn is_alike(a: &str, b: &str) -> bool {
    a.trim_matches('_').eq_ignore_ascii_case(b.trim_matches('_'))
}

/// Its guard and deadlines as one expression.
pub fn condition(it: &Transition) -> Option<String> {
    let is_loose = it.guard.contains(['|', '?']) && !(it.after.is_empty() && it.before.is_empty());
    let guard = if is_loose { format!("({})", it.guard) } else { it.guard.clone() };
    let tests =
        [("", &guard), ("block.timestamp >= ", &it.after), ("block.timestamp < ", &it.before)];
    let tests = tests.iter().filter(|(_, code)| !code.is_empty());
    Some(tests.map(|(lead, code)| format!("{lead}{code}")).collect::<Vec<_>>().join(" && "))
        .filter(|it| !it.is_empty())
}
