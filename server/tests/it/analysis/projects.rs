//! Projects of several files, as `fsm-scg analyze` gathers them.

use std::fs;
use std::path::Path;

use serde_json::{Value, json};
use server::analysis::{MAX_PROJECT_BYTES, MAX_PROJECT_FILES, MAX_SOURCE_BYTES, Project};
use server::cli::project::{MAX_FOLDER_ENTRIES, ProjectFlags};
use tempfile::TempDir;

use super::*;
use crate::command::run_in;

#[derive(clap::Parser)]
struct Flags {
    #[command(flatten)]
    project: ProjectFlags,
}

fn folder_of(files: &[(&str, &str)]) -> TempDir {
    let folder = TempDir::new().unwrap();
    for (name, text) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    folder
}

fn flags(words: &[&str]) -> ProjectFlags {
    <Flags as clap::Parser>::parse_from([&["test"], words].concat()).project
}

fn compile(path: &Path, words: &[&str]) -> Result<Analysis, String> {
    let project = flags(words).read(path).map_err(|error| format!("{error:#}"))?;
    RUNTIME.block_on(ANALYZER.compile(&project)).map_err(|failure| failure.message)
}

#[track_caller]
fn contract_names(path: &Path, words: &[&str]) -> Vec<String> {
    let analysis = compile(path, words).unwrap();
    assert!(analysis.compiles, "{:#?}", analysis.messages);
    analysis.contracts.into_iter().map(|contract| contract.name).collect()
}

const KILL: &str = "function kill() public { selfdestruct(payable(msg.sender)); }";

#[test]
fn findings_and_errors_name_their_own_file_and_libraries_stand_apart() {
    let folder = folder_of(&[
        ("foundry.toml", "\u{feff}[profile.default]\r\nsrc = 'code'\r\n"),
        ("remappings.txt", "\r\n# Ours\r\n@parts/=code/parts\r\n"),
        (
            "code/Shop.sol",
            "import '@parts/Till.sol'; import 'kit/Kit.sol'; contract Shop is Till {}",
        ),
        ("code/parts/Till.sol", &format!("\u{feff}// é\r\nabstract contract Till {{\r\n{KILL} }}")),
        ("lib/kit/src/Kit.sol", &format!("pragma solidity 0.8.4; contract Kit {{ {KILL} }}")),
        ("test/Shop.t.sol", "not Solidity"),
    ]);
    let finished = run_in(folder.path(), &["analyze", ".", "--json"], "");
    let report: Value = serde_json::from_str(&finished.stdout).expect(&finished.stderr);
    let findings = report["security"]["findings"].as_array().expect(&finished.stdout);
    let places: Vec<_> = findings.iter().map(|it| (&it["file"], &it["start"]["line"])).collect();
    assert_eq!((finished.status, places), (1, vec![(&json!("code/parts/Till.sol"), &json!(3))]));
    assert_eq!(report["security"]["libraryFindings"][0]["subject"], "Kit.kill()");

    fs::write(folder.path().join("code/parts/Till.sol"), "\ncontract Till { uint a = b; }")
        .unwrap();
    let printed = run_in(&folder.path().join("code"), &["analyze", "Shop.sol"], "").stdout;
    assert!(printed.contains("code/parts/Till.sol:2:26") && printed.contains("a = b"), "{printed}");
}

#[test]
fn a_file_reached_in_several_ways_is_compiled_once() {
    let main = "import '../base/Base.sol'; import 'base/Base.sol'; import '@x/pack/Pack.sol';
                import 'far/Base.sol'; import '@openzeppelin/contracts/utils/Pausable.sol';
                contract Main is Base, Pack, Pausable {}";
    let folder = folder_of(&[
        ("package.json", "{}"),
        ("contracts/Main.sol", main),
        ("base/Base.sol", "import './Real.sol';"),
        ("base/Real.sol", "import './Real.sol' as Same; contract Base {}"),
        ("node_modules/@x/pack/Pack.sol", "import './Deep.sol'; contract Pack is Deep {}"),
        ("node_modules/@x/pack/Deep.sol", "contract Deep {}"),
    ]);
    let remap = format!("far={}/base", folder.path().display());
    let analysis = compile(folder.path(), &["--remap", &remap]).unwrap();
    assert!(analysis.compiles, "{:#?}", analysis.messages);
    assert_eq!(analysis.contracts[0].bases, ["Pausable", "Context", "Pack", "Deep", "Base"]);
    assert_eq!((analysis.imported_units().len(), analysis.findings()), (6, None));
}

#[test]
fn a_missing_or_foreign_file_is_not_found_and_nothing_stands_in_for_it() {
    for (import, words) in [
        ("./Gone.sol", "Gone.sol"),
        ("./key.txt", "key.txt"),
        ("@openzeppelin/contracts/access/Ownable.sol", "lib/oz/access/Ownable.sol"),
    ] {
        let folder = folder_of(&[
            ("A.sol", &format!("import '{import}';")),
            ("key.txt", "secret"),
            ("remappings.txt", "@openzeppelin/contracts/=lib/oz/"),
        ]);
        let messages = compile(&folder.path().join("A.sol"), &[]).unwrap().messages;
        let message = &messages[0].message;
        assert!(message.contains(words) && message.contains("not found"), "{message}");
    }
}

#[test]
fn a_contract_is_chosen_by_name_and_by_file() {
    let folder = folder_of(&[
        ("new/A.sol", "import './B.sol'; contract A {}"),
        ("new/B.sol", "contract B {}"),
        ("old/A.sol", "pragma solidity ^0.6.0; contract A {} contract Old {}"),
    ]);
    let path = folder.path();
    assert_eq!(contract_names(&path.join("new"), &[]), ["A", "B"]);
    assert_eq!(contract_names(&path.join("new/A.sol"), &["--contract", "B"]), ["B"]);
    let mut old = compile(path, &["--contract", "old/A.sol:A"]).unwrap();
    flags(&["--contract", "old/A.sol:A"]).narrow(&mut old).unwrap();
    assert_eq!((old.tools.solc.as_str(), old.contracts.len()), ("0.6.12", 1));
    assert!(compile(path, &["--contract", "A"]).unwrap_err().contains("FILE:A"));
    assert!(compile(path, &["--contract", "C"]).unwrap_err().contains("no contract C"));

    assert_eq!(flags(&[]).read_one(path, "B").unwrap().source(), "contract B {}");
    assert!(flags(&[]).read_one(path, "C").unwrap_err().to_string().contains("A.sol:Old"));
}

#[test]
fn settings_change_the_code_and_flags_win_over_the_file() {
    let source = "contract A { uint public x; function f(uint y) public { x = y * 2 + 1; } }";
    let folder = folder_of(&[("A.sol", source)]);
    let code = |words: &[&str]| {
        let mut analysis = compile(folder.path(), words).unwrap();
        analysis.contracts.remove(0).artifacts.unwrap().deployed_bytecode
    };
    let chosen = ["--optimizer-runs", "1", "--via-ir", "--evm-version", "paris"];
    let (usual, plain, special) = (code(&[]), code(&["--no-optimize"]), code(&chosen));
    assert!(plain.len() > usual.len() && special != usual);

    let toml = "[profile.default]\noptimizer_runs = 1\nvia_ir = true\nevm_version = 'paris'";
    fs::write(folder.path().join("foundry.toml"), toml).unwrap();
    assert_eq!(code(&[]), special);
    assert_ne!(code(&["--evm-version", "cancun"]), special);
    let refusal = compile(folder.path(), &["--evm-version", "atlantis"]).unwrap_err();
    assert!(refusal.contains("refuses the settings"), "{refusal}");
}

#[test]
fn broken_settings_and_empty_folders_are_explained() {
    for (file, text, words) in [
        ("foundry.toml", "[profile", "foundry.toml"),
        ("remappings.txt", "lib/oz", "`lib/oz` is no remapping"),
        ("notes.md", "", "has no Solidity file"),
    ] {
        let error = compile(folder_of(&[(file, text)]).path(), &[]).unwrap_err();
        assert!(error.contains(words), "{error}");
    }
}

#[test]
fn a_project_is_limited_in_files_and_bytes() {
    let half = MAX_SOURCE_BYTES / 2;
    for (count, bytes, extension, words) in [
        (MAX_PROJECT_FILES + 1, 0, "sol", "more than 500 files"),
        (MAX_PROJECT_BYTES / half + 1, half, "sol", "larger than 4 MiB"),
        (1, MAX_SOURCE_BYTES + 1, "sol", "0.sol is larger than 512 KiB"),
        (MAX_FOLDER_ENTRIES + 1, 0, "txt", "name the folder"),
    ] {
        let folder = TempDir::new().unwrap();
        for number in 0..count {
            fs::write(folder.path().join(format!("{number}.{extension}")), " ".repeat(bytes))
                .unwrap();
        }
        let error = compile(folder.path(), &[]).unwrap_err();
        assert!(error.contains(words), "{error}");
    }
    assert_eq!(Project::check_totals(MAX_PROJECT_FILES, MAX_PROJECT_BYTES), Ok(()));
}
