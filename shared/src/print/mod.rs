//! Prints a machine as a Solidity contract, with no model. docs/printer.md says what each key means.

mod plan;
mod printed;
mod text;
mod write;

pub use printed::*;

use crate::fsm::Fsm;

/// Whatever the machine leaves open becomes a [`Hole`], so this never fails.
pub fn print(fsm: &Fsm) -> Printed {
    let completed = plan::completed(fsm);
    write::contract(&plan::Plan::new(&completed, fsm))
}
