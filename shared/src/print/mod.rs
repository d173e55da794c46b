//! Prints a machine as a Solidity contract, with no model. docs/printer.md says what each key means.

mod plan;
mod printed;
mod retype;
mod state_writes;
pub(crate) mod text;
mod write;

pub(crate) use plan::Wishes;
pub use printed::*;
pub use retype::Retyped;
pub(crate) use state_writes::StateWrites;

use crate::fsm::Fsm;

/// Whatever the machine leaves open becomes a [`Hole`], so this never fails.
pub fn print(fsm: &Fsm) -> Printed {
    let completed = plan::completed(fsm);
    let mut printed = write::contract(&plan::Plan::new(&completed, fsm));
    printed.place_bodies(fsm);
    printed
}
