//! Imports and exports.

mod edits;
mod imports;
mod limits;
mod round_trip;

use shared::exchange::{Format, ImportError, import};
use shared::fsm::Fsm;

const TWO_WAY: [Format; 3] = [Format::Mermaid, Format::XState, Format::Scxml];
const AWKWARD_NAMES: &str = include_str!("../../../../cases/awkward-names.json");
const SAMPLES: [(Format, &str); 3] = [
    (Format::Mermaid, include_str!("samples/order.md")),
    (Format::XState, include_str!("samples/order.xstate.json")),
    (Format::Scxml, include_str!("samples/order.scxml")),
];

fn machine(text: &str) -> Fsm {
    import(text).unwrap().fsm
}

fn refusal(text: &str) -> ImportError {
    import(text).map(|imported| imported.fsm.states.len()).unwrap_err()
}

/// The graph in short, a line for the start, each transition and each final state.
fn outline(fsm: &Fsm) -> Vec<String> {
    let transitions = fsm.transitions().map(|(id, it)| {
        let source = &fsm.states[id.state].name;
        format!("{source} -> {}: {} [{}] {}", it.target, it.action, it.condition, it.trigger)
    });
    let finals = fsm.states.iter().filter(|state| state.is_final);
    let finals = finals.map(|state| format!("final {}", state.name));
    [format!("start {}", fsm.initial_state)].into_iter().chain(transitions).chain(finals).collect()
}
