//! The compiled contract that is verified.

use serde::Deserialize;

use super::layout::Layout;
use crate::solidity::SourceUnit;
use crate::solidity::ast::{Node, Program};
use crate::text::Span;
use crate::wire::{Analysis, Artifacts, Contract};

/// Why nothing can be said about a contract.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum VerifyError {
    #[error("the source does not compile")]
    DoesNotCompile,
    #[error("the source has no contract to deploy")]
    NothingToDeploy,
    #[error("the analysis has no bytecode; ask for its artifacts")]
    NoArtifacts,
    #[error("the machine has no initial state")]
    NoMachine,
    #[error("{0}")]
    Correction(String),
    #[error("{0}")]
    CannotRun(String),
}

pub struct Subject<'a> {
    pub contract: &'a Contract,
    pub artifacts: &'a Artifacts,
    /// Absent from compilers before 0.5.13.
    pub(super) layout: Option<Layout>,
    pub(crate) program: Program<'a>,
    /// The syntax tree of its file.
    #[cfg(feature = "evm")]
    pub(super) unit: Node<'a>,
    /// The contract's definition, then those of its bases.
    pub(crate) lineage: Vec<Node<'a>>,
}

impl<'a> Subject<'a> {
    /// The contract called `name`, or else the main one, of an analysis with artifacts.
    pub fn new(analysis: &'a Analysis, source: &'a str, name: &str) -> Result<Self, VerifyError> {
        if !analysis.compiles {
            return Err(VerifyError::DoesNotCompile);
        }
        let contract = analysis.main_contract(Some(name)).ok_or(VerifyError::NothingToDeploy)?;
        let (artifacts, ast) = contract
            .artifacts
            .as_ref()
            .zip(analysis.ast.as_ref())
            .ok_or(VerifyError::NoArtifacts)?;
        let program = Program::new(SourceUnit { ast, text: source }, &analysis.imported_units());
        let definition = Node(ast).list("nodes").find(|node| node.name() == contract.name);
        let lineage = definition.map(|node| program.lineage(node)).unwrap_or_default();
        let layout = artifacts.storage_layout.as_ref().and_then(|it| Layout::deserialize(it).ok());
        Ok(Self {
            contract,
            artifacts,
            layout,
            program,
            #[cfg(feature = "evm")]
            unit: Node(ast),
            lineage,
        })
    }

    /// The names by which it can be called, with `receive` and `fallback`.
    pub fn function_names(&self) -> Vec<&'a str> {
        self.abi_names(&["function", "receive", "fallback"])
    }

    pub fn event_names(&self) -> Vec<&'a str> {
        self.abi_names(&["event"])
    }

    /// Where a function stands, unless it is inherited from an import.
    pub fn span_of(&self, function: &str) -> Option<Span> {
        self.contract.functions.iter().filter(|it| it.name == function).find_map(|it| it.span)
    }

    /// What the contract and its bases declare, the most derived first.
    pub(super) fn members(&self) -> impl Iterator<Item = Node<'a>> {
        self.lineage.iter().flat_map(|contract| contract.list("nodes"))
    }

    fn abi_names(&self, kinds: &[&str]) -> Vec<&'a str> {
        let entries = self.artifacts.abi.as_array().into_iter().flatten().map(Node);
        let wanted = entries.filter(|entry| kinds.contains(&entry.string("type")));
        let name = |it: Node<'a>| if it.name().is_empty() { it.string("type") } else { it.name() };
        let mut names: Vec<_> = wanted.map(name).collect();
        names.sort_unstable();
        names.dedup();
        names
    }
}
