//! SmartFSM itself: its text, edits, checks and properties.

mod checking;
mod comparing;
mod editing;
mod exploring;
mod oracle;
pub mod random;
mod reading;
mod replies;
mod writing;

use serde_json::Value;
use shared::fsm::{self, Element, Event, Fsm, Function, State, Transition, TransitionId};

const ESCROW: &str = include_str!("../../../../cases/escrow.json");

pub fn escrow() -> Fsm {
    parsed(ESCROW)
}

#[track_caller]
pub fn parsed(text: &str) -> Fsm {
    let document = fsm::read(text);
    document.fsm.unwrap_or_else(|| panic!("{:?} in {text}", document.diagnostics))
}

/// A machine from arrows such as `A pay B, B close C`. The first state is the initial one.
fn sketch(arrows: &str) -> Fsm {
    let mut fsm = Fsm { contract_name: "Sketch".into(), ..Fsm::default() };
    for arrow in arrows.split(',') {
        let [from, action, to] = arrow.split_whitespace().collect::<Vec<_>>()[..] else {
            panic!("`{arrow}` is not an arrow")
        };
        for name in [from, to] {
            if !fsm.state_indices().contains_key(name) {
                fsm.states.push(State { name: name.into(), ..State::default() });
            }
        }
        let (trigger, target, action) = (action.to_uppercase(), to.into(), action.to_owned());
        if fsm.functions.iter().all(|function| function.name != action) {
            fsm.functions.push(Function { name: action.clone(), ..Function::default() });
            fsm.events.push(Event { name: trigger.clone(), ..Event::default() });
        }
        let source = fsm.state_indices()[from];
        let transition = Transition { trigger, target, action, ..Transition::default() };
        fsm.states[source].transitions.push(transition);
    }
    fsm.initial_state = fsm.states[0].name.clone();
    fsm
}

/// The machine with the value at a JSON pointer set, or appended if the pointer ends in `-`.
pub fn with(fsm: Fsm, pointer: &str, value: Value) -> Fsm {
    let mut json = serde_json::to_value(fsm).unwrap();
    let (parent, key) = pointer.rsplit_once('/').unwrap();
    match (json.pointer_mut(parent).unwrap(), key.parse::<usize>()) {
        (Value::Array(list), Ok(index)) => list[index] = value,
        (Value::Array(list), Err(_)) => list.push(value),
        (object, _) => object[key] = value,
    }
    serde_json::from_value(json).unwrap()
}

/// A pause for the contract, beside a machine for each order.
fn market() -> Fsm {
    let fsm = sketch("Open pause Paused, Paused resume Open, Listed buy Sold, Listed drop Gone");
    let item = serde_json::json!([{
        "name": "Order", "key": { "name": "id", "type": "uint256" },
        "initialState": "Listed", "action": "list", "trigger": "LIST",
    }]);
    let mut fsm = with(fsm, "/items", item);
    let only_in = vec!["Open".into()];
    fsm.functions.push(Function { name: "list".into(), only_in, ..Function::default() });
    fsm.events.push(Event { name: "LIST".into(), ..Event::default() });
    fsm
}

fn id(state: usize, index: usize) -> TransitionId {
    TransitionId { state, index }
}

pub fn arrow(state: usize, index: usize) -> Element {
    Element::Transition(id(state, index))
}
