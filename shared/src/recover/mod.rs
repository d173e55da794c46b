//! Reads a contract's machine out of its code: the paper's contract-to-FSM.
//!
//! Each function is followed once for each value of an enum, so no model is needed where the state
//! is one. For other contracts, [`crate::generation::recovery_request`] asks a model.

mod declarations;
mod follow;
mod holder;
mod lifecycle;
mod machine;
mod term;

use serde::{Deserialize, Serialize};

pub use self::follow::{MAX_DEPTH, MAX_STEPS};
use self::holder::Holder;
use self::lifecycle::Lifecycle;
use crate::fsm::Fsm;
use crate::solidity::SourceUnit;
use crate::solidity::ast::{Node, Program};
use crate::wire::Analysis;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Recovered {
    pub fsm: Fsm,
    /// What was not understood or cannot be drawn, a sentence each.
    pub notes: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, thiserror::Error)]
pub enum RecoverError {
    #[error("it does not compile: {0}")]
    DoesNotCompile(String),
    #[error("it has no contract to deploy")]
    NothingToDeploy,
    /// A model may still find a machine in the contract of this name.
    #[error("{0} keeps no state in an enum")]
    NoEnumState(String),
    #[error("its code is too long or too deeply nested to follow")]
    TooComplex,
}

/// The contract that is read.
struct Code<'a> {
    program: Program<'a>,
    /// Its definition, then those of its bases.
    lineage: Vec<Node<'a>>,
}

/// Of the main contract. `analysis` is of `source`, with artifacts.
pub fn recover(analysis: &Analysis, source: &str) -> Result<Recovered, RecoverError> {
    if let Some(error) = analysis.messages.iter().find(|message| message.error) {
        return Err(RecoverError::DoesNotCompile(error.message.clone()));
    }
    let found = analysis.main_contract(None).zip(analysis.ast.as_ref());
    let (contract, ast) = found.ok_or(RecoverError::NothingToDeploy)?;
    let program = Program::new(SourceUnit { ast, text: source }, &analysis.imported_units());
    let definition = Node(ast).list("nodes").find(|node| node.name() == contract.name);
    let lineage = program.lineage(definition.ok_or(RecoverError::NothingToDeploy)?);
    let code = Code { program, lineage };

    let (holders, mut steps_left) = (Holder::all(&code), MAX_STEPS);
    let lifecycles = holders.iter().map(|holder| Lifecycle::read(&code, holder, &mut steps_left));
    let mut lifecycles = lifecycles.collect::<Option<Vec<_>>>().ok_or(RecoverError::TooComplex)?;
    lifecycles.retain(Lifecycle::is_a_machine);
    lifecycles.sort_by_key(|lifecycle| std::cmp::Reverse(lifecycle.rank()));
    machine::assemble(&code, &lifecycles)
        .ok_or_else(|| RecoverError::NoEnumState(contract.name.clone()))
}

impl<'a> Code<'a> {
    /// What it and its bases declare, from the most basic.
    fn members(&self, kind: &'a str) -> impl Iterator<Item = Node<'a>> {
        let all = self.lineage.iter().rev().flat_map(|contract| contract.list("nodes"));
        all.filter(move |member| member.kind() == kind)
    }

    /// The functions that can be called from outside, as they are last overridden.
    fn entries(&self) -> Vec<Node<'a>> {
        let is_entry = |function: &Node| {
            function.function_name() != "constructor"
                && matches!(function.string("visibility"), "public" | "external")
                && function.get("body").present().is_some()
        };
        let mut entries: Vec<Node> = Vec::new();
        let mut places = std::collections::HashMap::new();
        for function in self.members("FunctionDefinition").filter(is_entry) {
            let signature = (function.function_name(), function.parameter_types());
            let at = *places.entry(signature).or_insert(entries.len());
            entries.splice(at..entries.len().min(at + 1), [function]);
        }
        entries
    }

    /// Whether it stands in the source itself, and not in an import.
    fn is_own(&self, node: Node) -> bool {
        self.program.own_span(node).is_some()
    }
}
