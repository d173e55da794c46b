//! Analysis, against the real solc and Slither.

mod commands;
mod compiling;
mod findings;
mod guided;
mod mending;
mod outlines;
mod projects;
mod proofs;
mod regressions;
mod repairs;
mod violations;
#[cfg(target_os = "linux")]
pub mod workers;

use std::sync::LazyLock;

pub use guided::advance;
use server::analysis::Analyzer;
use server::tools::Tools;
use shared::wire::{Analysis, AnalysisRequest, Contract, Failure};
use tokio::runtime::Runtime;

/// Workers belong to the runtime that started them, so these tests share one.
pub static RUNTIME: LazyLock<Runtime> = LazyLock::new(|| Runtime::new().unwrap());
pub static ANALYZER: LazyLock<Analyzer> = LazyLock::new(|| Analyzer::new(Tools::locate().unwrap()));

fn request(source: &str) -> AnalysisRequest {
    AnalysisRequest { source: source.into(), artifacts: false }
}

fn try_analyze(analyzer: &Analyzer, source: &str) -> Result<Analysis, Failure> {
    RUNTIME.block_on(analyzer.analyze(request(source)))
}

fn analyze(source: &str) -> Analysis {
    try_analyze(&ANALYZER, source).unwrap()
}

#[track_caller]
pub fn compiled(source: &str) -> Analysis {
    let analysis = analyze(source);
    assert!(analysis.compiles, "{:#?}\n{source}", analysis.messages);
    analysis
}

/// With the ABI, bytecode, syntax tree and storage layout.
#[track_caller]
pub fn with_artifacts(source: &str) -> Analysis {
    let request = AnalysisRequest { artifacts: true, ..request(source) };
    let analysis = RUNTIME.block_on(ANALYZER.analyze(request)).unwrap();
    assert!(analysis.compiles, "{:#?}\n{source}", analysis.messages);
    analysis
}

/// As [`with_artifacts`], without Slither.
#[track_caller]
pub fn built(source: &str) -> Analysis {
    let project = server::analysis::Project::of_source(source);
    let analysis = RUNTIME.block_on(ANALYZER.compile(&project)).unwrap();
    assert!(analysis.compiles, "{:#?}\n{source}", analysis.messages);
    analysis
}

#[track_caller]
fn contract(source: &str) -> Contract {
    compiled(source).main_contract(None).unwrap().clone()
}

fn case_path(name: &str) -> String {
    format!("{}/../cases/{name}.sol", env!("CARGO_MANIFEST_DIR"))
}

pub fn case(name: &str) -> String {
    std::fs::read_to_string(case_path(name)).unwrap()
}

pub fn detectors(analysis: &Analysis) -> Vec<&str> {
    let findings = analysis.findings().unwrap_or_else(|| panic!("{:?}", analysis.security));
    findings.iter().map(|finding| finding.detector.as_str()).collect()
}
