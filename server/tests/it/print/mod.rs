//! Printed contracts, against the real solc and Slither and on the chain.

mod behaviour;
mod compiling;
mod random;

use serde_json::Value;
use shared::fsm::{self, Fsm};

#[track_caller]
fn machine(json: &Value) -> Fsm {
    let document = fsm::read(&json.to_string());
    document.fsm.unwrap_or_else(|| panic!("{:?}", document.diagnostics))
}

fn market() -> Value {
    serde_json::from_str(include_str!("../../../../cases/typed-market.json")).unwrap()
}
