//! Writes the JSON that XState 5's `createMachine` takes.

use serde_json::{Value, json};

use super::META_KEY;
use crate::exchange::graph::{Graph, Label, Node};
use crate::exchange::tokens::Tokens;
use crate::fsm::Fsm;

pub fn export(fsm: &Fsm) -> String {
    let graph = Graph::new(fsm, is_key);
    let mut events = Tokens::new(is_key);
    let mut machine = json!({ "id": Tokens::new(is_key).fresh(&fsm.contract_name) });
    if let Some(initial) =
        graph.id(&fsm.initial_state).or(graph.nodes.first().map(|node| &*node.id))
    {
        machine["initial"] = initial.into();
    }
    let states = graph.nodes.iter().map(|node| (node.id.clone(), state(&graph, node, &mut events)));
    machine["states"] = Value::Object(states.collect());
    machine["meta"][META_KEY] = json!(fsm);
    format!("{machine:#}\n")
}

fn state<'a>(graph: &Graph<'a>, node: &Node<'a>, events: &mut Tokens) -> Value {
    let mut state = json!({});
    if node.halts() {
        state["type"] = "final".into();
    }
    for (transition, target) in graph.edges_from(node) {
        let Label { trigger, condition, action } = Label::of(transition);
        let event = events.shared(&action);
        let mut branch = json!({ "target": target });
        if !condition.is_empty() {
            branch["guard"] = condition.into();
        }
        branch["meta"][META_KEY]["trigger"] = trigger.into();
        if event != action {
            branch["meta"][META_KEY]["action"] = action.into();
        }
        match &mut state["on"][event] {
            Value::Array(branches) => branches.push(branch),
            none @ Value::Null => *none = branch,
            first => *first = json!([first.take(), branch]),
        }
    }
    if node.is_final && !node.halts() {
        state["meta"][META_KEY]["final"] = true.into();
    }
    if node.id != node.name {
        state["meta"][META_KEY]["name"] = node.name.into();
    }
    state
}

/// Dots, hashes, backslashes and stars are XState's path and wildcard syntax.
fn is_key(name: &str) -> bool {
    const OF_EVERY_OBJECT: [&str; 5] =
        ["__proto__", "constructor", "hasOwnProperty", "toString", "valueOf"];
    !name.is_empty() && !name.contains(['.', '#', '\\', '*']) && !OF_EVERY_OBJECT.contains(&name)
}
