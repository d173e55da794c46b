//! Describes the contracts of a source that compiled.

use std::sync::Arc;
use std::thread;

use serde::Deserialize;
use serde_json::Value;
use shared::solidity::{SourceUnit, outline};
use shared::wire::{Artifacts, Contract};
use tokio::sync::oneshot;

use super::compile::Checked;
use super::solc::{OWN_FILE, Output};

/// Parsing and outlining recurse over a tree of up to `MAX_SYNTAX_DEPTH` levels, across calls.
const STACK_BYTES: usize = 64 << 20;

pub struct Described {
    pub contracts: Vec<Contract>,
    pub ast: Option<Value>,
}

pub async fn describe(checked: Arc<Checked>, artifacts: bool) -> anyhow::Result<Described> {
    let (sender, receiver) = oneshot::channel();
    thread::Builder::new().stack_size(STACK_BYTES).spawn(move || {
        let _ = sender.send(describe_now(&checked, artifacts));
    })?;
    receiver.await?
}

fn describe_now(checked: &Checked, artifacts: bool) -> anyhow::Result<Described> {
    let output = &checked.output;
    let trees = output.sources.as_deref().map_or("{}", |raw| raw.get());
    let mut parser = serde_json::Deserializer::from_str(trees);
    parser.disable_recursion_limit();
    let trees = Value::deserialize(&mut parser)?;

    let own = SourceUnit { ast: &trees[OWN_FILE]["ast"], text: &checked.source };
    let imports = output.imports.iter();
    let imports = imports.map(|(path, text)| SourceUnit { ast: &trees[path]["ast"], text });
    let contracts = outline(own, &imports.collect::<Vec<_>>());
    Ok(Described { contracts, ast: artifacts.then(|| own.ast.clone()) })
}

/// Adds what is known only once code has been generated.
pub fn add_code(contracts: &mut [Contract], output: &Output, artifacts: bool) {
    for contract in contracts {
        let built = &output.contracts[OWN_FILE][&contract.name];
        let code = |kind: &str| built["evm"][kind]["object"].as_str().unwrap_or_default();
        contract.size = output.code_size(&contract.name);
        contract.concrete &= contract.size > 0;
        contract.artifacts = artifacts.then(|| Artifacts {
            abi: built["abi"].clone(),
            bytecode: code("bytecode").to_owned(),
            deployed_bytecode: code("deployedBytecode").to_owned(),
            storage_layout: built.get("storageLayout").cloned(),
        });
    }
}
