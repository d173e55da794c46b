//! Describes the contracts of a source that compiled.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::thread;

use serde::Deserialize;
use serde_json::Value;
use shared::solidity::{SourceUnit, outline};
use shared::wire::{Artifacts, Contract, ImportedFile};
use tokio::sync::oneshot;

use super::compile::Checked;
use super::project::Project;
use super::solc::{Output, code_size};

/// Parsing and outlining recurse over a tree of up to `MAX_SYNTAX_DEPTH` levels, across calls.
const STACK_BYTES: usize = 64 << 20;

pub struct Described {
    pub contracts: Vec<Contract>,
    pub ast: Option<Value>,
    pub imports: BTreeMap<String, ImportedFile>,
}

pub async fn describe(checked: Arc<Checked>, artifacts: bool) -> anyhow::Result<Described> {
    on_deep_stack(move || describe_now(&checked, artifacts)).await?
}

/// Does work that recurses over syntax trees.
pub async fn on_deep_stack<T: Send + 'static>(
    work: impl FnOnce() -> T + Send + 'static,
) -> anyhow::Result<T> {
    let (sender, receiver) = oneshot::channel();
    thread::Builder::new().stack_size(STACK_BYTES).spawn(move || {
        let _ = sender.send(work());
    })?;
    Ok(receiver.await?)
}

fn describe_now(checked: &Checked, artifacts: bool) -> anyhow::Result<Described> {
    let Checked { project, output, .. } = checked;
    let trees = output.sources.as_deref().map_or("{}", |raw| raw.get());
    let mut parser = serde_json::Deserializer::from_str(trees);
    parser.disable_recursion_limit();
    let mut trees = Value::deserialize(&mut parser)?;

    let texts = || project.files.iter().chain(&output.imports);
    let units: Vec<_> =
        texts().map(|(path, text)| SourceUnit { ast: &trees[path]["ast"], text }).collect();
    let mut contracts = Vec::new();
    for root in &project.roots {
        let own = SourceUnit { ast: &trees[root]["ast"], text: &project.files[root] };
        let labelled = |contract| Contract { file: project.label(root), ..contract };
        contracts.extend(outline(own, &units).into_iter().map(labelled));
    }
    let mut imports = BTreeMap::new();
    for (path, text) in texts().filter(|_| artifacts) {
        let file = ImportedFile { ast: trees[path]["ast"].take(), text: text.clone() };
        imports.insert(path.clone(), file);
    }
    let ast = imports.remove(&project.roots[0]).map(|file| file.ast);
    Ok(Described { contracts, ast, imports })
}

/// Adds what is known only once code has been generated.
pub fn add_code(contracts: &mut [Contract], project: &Project, output: &Output, artifacts: bool) {
    for contract in contracts {
        let file = contract.file.as_ref().unwrap_or(&project.roots[0]);
        let built = &output.contracts[file][&contract.name];
        let code = |kind: &str| built["evm"][kind]["object"].as_str().unwrap_or_default();
        contract.size = code_size(built);
        contract.concrete &= contract.size > 0;
        contract.artifacts = artifacts.then(|| Artifacts {
            abi: built["abi"].clone(),
            bytecode: code("bytecode").to_owned(),
            deployed_bytecode: code("deployedBytecode").to_owned(),
            storage_layout: built.get("storageLayout").cloned(),
        });
    }
}
