//! Which compiler and library a source gets, and what solc is kept from doing.

use std::process::Command;

use serde_json::{Value, json};
use server::analysis::{COMPILERS, MAX_SOURCE_BYTES, MAX_SYNTAX_DEPTH};
use server::tools::ToolSet;
use shared::solidity::MAX_CONTRACT_BYTES;
use shared::text::LineIndex;
use shared::wire::FailureKind;

use super::*;

fn errors(analysis: &Analysis) -> Vec<&str> {
    let errors = analysis.messages.iter().filter(|message| message.error);
    errors.map(|error| error.message.as_str()).collect()
}

#[test]
fn an_error_marks_its_bytes_however_the_file_was_saved() {
    let source = case("non-ascii");
    let analysis = analyze(&source);
    let span = analysis.messages[0].span.unwrap();
    let (index, line) = (LineIndex::new(&source), source[..span.start].rfind('\n').unwrap());
    assert_eq!(&source[span.within(&source)], "totl");
    assert_eq!(index.utf16_offset(span.start) - index.utf16_offset(line), 24);
    assert_eq!(span.start - line, 36);
    assert_eq!((analysis.compiles, analysis.vrs()), (false, Some(10.0)));
    for saved in [format!("\u{feff}{}", source.replace('\n', "\r\n")), source.replace('\n', "\r")] {
        assert_eq!(analyze(&saved).messages, analysis.messages);
    }
}

#[test]
fn a_source_with_nothing_to_deploy_is_not_clean() {
    for source in [&case("interface-only"), "", "abstract contract A {}", "library L {}"] {
        let analysis = compiled(source);
        assert_eq!(analysis.main_contract(None), None);
        assert_eq!((analysis.findings(), analysis.vrs()), (None, Some(10.0)));
    }
}

#[test]
fn every_series_compiles_a_pinned_pragma_with_spans_in_place() {
    for compiler in COMPILERS {
        let function = "function f() public view { require(tx.origin == owner); }";
        let source = format!(
            "// é\npragma solidity 0.{}.1;\ncontract A {{ address owner = msg.sender; {function} }}",
            compiler.minor
        );
        let analysis = compiled(&source);
        assert_eq!(analysis.tools.solc, compiler.to_string());
        assert!(analysis.notes[0].contains("widened"));
        assert_eq!(detectors(&analysis), ["tx-origin"]);
        let span = analysis.findings().unwrap()[0].span.unwrap();
        assert_eq!(&source[span.within(&source)], function);
    }
}

#[test]
fn a_wide_pragma_gets_the_newest_compiler_that_accepts_the_code() {
    let source = "pragma solidity >=0.4.22; contract A { uint t = now; }";
    assert_eq!(compiled(source).tools.solc, "0.6.12");
    assert_eq!(analyze(&source.replace("now", "never")).tools.solc, "0.8.39");
}

#[test]
fn a_pragma_outside_every_series_is_explained() {
    let analysis = analyze("pragma solidity ^0.3.0; contract A {}");
    assert!(!analysis.compiles && analysis.notes[0].contains("0.4 to 0.8"));
}

#[test]
fn openzeppelin_4_code_compiles_on_4_and_names_the_versions() {
    let analysis = compiled(&case("openzeppelin-4"));
    assert_eq!(analysis.tools.openzeppelin.as_deref(), Some("4.9.6"));
    assert_eq!(analysis.tools.slither.as_deref(), Some("0.11.6"));
    assert!(analysis.notes[0].contains("0.8.4; it was widened"));
}

#[test]
fn openzeppelin_follows_the_code_even_when_it_has_errors() {
    let source = |base: &str, body: &str| {
        format!(
            "pragma solidity ^0.8.20; import '@openzeppelin/contracts/access/Ownable.sol';
             contract A is {base} {{ uint x; function f() public onlyOwner {{ {body} }} }}"
        )
    };
    for (base, release) in [("Ownable", "4.9.6"), ("Ownable(msg.sender)", "5.7.0")] {
        assert_eq!(compiled(&source(base, "x = 1;")).tools.openzeppelin.unwrap(), release);
        let broken = analyze(&source(base, "x = true;"));
        assert!(matches!(errors(&broken)[..], [only] if only.contains("bool")), "{broken:#?}");
    }
    let typo =
        case("openzeppelin-4").replace("0.8.4", "^0.8.20").replace("issued.inc", "isued.inc");
    assert!(matches!(errors(&analyze(&typo))[..], [only] if only.contains("Undeclared")));
}

#[test]
fn an_import_reads_no_other_file() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("Secret.sol").display().to_string();
    std::fs::write(&file, "contract Secret {}").unwrap();
    let up = "../".repeat(20);
    for pragma in ["^0.8.0", "^0.4.0"] {
        for path in [
            &file,
            &format!("{up}{file}"),
            &format!("@openzeppelin/contracts/{up}{file}"),
            "@openzeppelin/contracts/package.json",
        ] {
            let analysis = analyze(&format!("pragma solidity {pragma}; import '{path}';"));
            assert!(
                matches!(errors(&analysis)[..], [only] if only.contains("not found")),
                "{path}"
            );
        }
    }
}

#[test]
fn a_stack_too_deep_is_compiled_through_the_ir_pipeline() {
    let names: Vec<_> = (0..18).map(|n| format!("a{n}")).collect();
    let locals: String = names.iter().map(|name| format!("uint {name} = x++;")).collect();
    let sum = names.join(" + ");
    let source = format!("contract A {{ uint x; function f() public {{ {locals} x = {sum}; }} }}");
    let old = analyze(&format!("pragma solidity ^0.7.0; {source}"));
    assert!(!old.compiles && old.findings().is_none() && errors(&old)[0].contains("too deep"));
    let analysis = compiled(&source);
    assert!(analysis.notes[0].contains("viaIR"));
    assert!(analysis.contracts[0].size > 0 && analysis.findings().is_some());
}

#[test]
fn nesting_is_limited_and_the_next_source_is_unharmed() {
    let sum = |terms| {
        let sum = vec!["a"; terms].join(" + ");
        format!(
            "contract A {{ function f(uint a) public pure returns (uint) {{ return {sum}; }} }}"
        )
    };
    for terms in [MAX_SYNTAX_DEPTH, 1_000, 20_000] {
        let analysis = analyze(&sum(terms));
        assert!(matches!(errors(&analysis)[..], [only] if only.contains("Split")), "{analysis:#?}");
        assert_eq!(detectors(&compiled(&case("escrow"))), [""; 0]);
    }
    let deepest = AnalysisRequest { source: sum(MAX_SYNTAX_DEPTH - 15), artifacts: true };
    let analysis = RUNTIME.block_on(ANALYZER.analyze(deepest)).unwrap();
    assert!(analysis.findings().is_some());
    assert!(serde_json::to_string(&analysis).unwrap().contains("BinaryOperation"));
}

#[test]
fn the_size_of_a_source_is_limited() {
    assert!(analyze(&" ".repeat(MAX_SOURCE_BYTES)).compiles);
    let failure = try_analyze(&ANALYZER, &" ".repeat(MAX_SOURCE_BYTES + 1)).unwrap_err();
    assert_eq!(failure.kind, FailureKind::Refused);
}

/// `solc_calls.js` changes how solc is called, and must change nothing in what it gives.
#[test]
fn the_bytecode_is_that_of_the_stock_compiler() {
    let source = case("escrow");
    let request = AnalysisRequest { source: source.clone(), artifacts: true };
    let ours = RUNTIME.block_on(ANALYZER.analyze(request)).unwrap().contracts.remove(0);
    let input = json!({
        "language": "Solidity",
        "sources": { "Contract.sol": { "content": source } },
        "settings": { "optimizer": { "enabled": true }, "outputSelection": { "*": { "*": ["evm.bytecode"] } } },
    });
    let prefix = Tools::locate().unwrap().installed(ToolSet::Analysis).unwrap();
    let mut node = Command::new(prefix.join("bin/node"));
    node.current_dir(prefix).args(["-p", "require('solc-0.8').compile(process.argv[1])"]);
    let stock: Value =
        serde_json::from_slice(&node.arg(input.to_string()).output().unwrap().stdout).unwrap();
    let bytecode = &stock["contracts"]["Contract.sol"]["Escrow"]["evm"]["bytecode"]["object"];
    assert_eq!(*bytecode, ours.artifacts.unwrap().bytecode);
}

#[test]
fn a_contract_that_fits_only_when_optimized_is_deployable() {
    let size = |copies: usize| {
        let body = "a = b; ".repeat(copies);
        let source =
            format!("contract A {{ uint8 a; uint8 b = 1; function f() public {{ {body} }} }}");
        compiled(&source).contracts[0].size
    };
    assert!((size(100) - size(0)) * 8 > MAX_CONTRACT_BYTES, "800 copies do not fit as they are");
    assert!(size(800) <= MAX_CONTRACT_BYTES);
}

#[test]
fn artifacts_come_only_on_request() {
    let plain = compiled(&case("escrow"));
    assert!(plain.ast.is_none() && plain.contracts[0].artifacts.is_none());
    let request = AnalysisRequest { source: case("escrow"), artifacts: true };
    let full = RUNTIME.block_on(ANALYZER.analyze(request)).unwrap();
    let artifacts = full.contracts[0].artifacts.as_ref().unwrap();
    assert_eq!(full.ast.as_ref().unwrap()["nodeType"], "SourceUnit");
    assert_eq!(artifacts.abi[0]["type"], "constructor");
    assert_eq!(artifacts.deployed_bytecode.len(), 2 * full.contracts[0].size);
    assert!(artifacts.bytecode.len() > artifacts.deployed_bytecode.len());
    assert_eq!(artifacts.storage_layout.as_ref().unwrap()["storage"][0]["label"], "stage");
}
