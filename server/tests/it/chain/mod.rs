//! The chain, on contracts from the real solc.

mod calls;
mod session;
mod values;

use shared::evm::Program;

use crate::analysis::with_artifacts;

pub fn program(source: &str) -> Program {
    let analysis = with_artifacts(source);
    Program::new(analysis.main_contract(None).unwrap().artifacts.as_ref().unwrap()).unwrap()
}
