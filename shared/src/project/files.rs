//! Puts a project together from a contract, its machine and what the search found.

use std::io::{Cursor, Write};

use serde_json::{Value, json};
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::suite::{Group, Suite};
use super::{Download, Framework, OPENZEPPELIN, OPENZEPPELIN_VERSION, foundry, hardhat, readme};
use crate::fsm::{self, Fsm};
use crate::solidity::ast::Node;
use crate::text::count_of;
use crate::verify::{Report, Subject, VerifyError};
use crate::wire::Analysis;

const TEST_TOKENS: &str = include_str!("../evm/runtime/tokens/TestTokens.sol");
const REENTERER: &str = include_str!("../../templates/Reenterer.sol");

pub struct Project {
    /// The contract's name, which is a Solidity identifier.
    name: String,
    pub files: Vec<File>,
    framework: Framework,
    tests: usize,
    /// How many of them fail, because the contract breaks its machine.
    failing: usize,
}

pub struct File {
    /// Relative, with slashes.
    pub path: String,
    pub text: String,
}

/// What every part of a project is written from.
pub(super) struct Plan<'a> {
    pub name: &'a str,
    pub fsm: &'a Fsm,
    pub analysis: &'a Analysis,
    pub subject: &'a Subject<'a>,
    pub report: &'a Report,
    pub suite: Suite,
    /// As it is exported, with a sentence for each change that this needed.
    pub source: String,
    pub changes: Vec<String>,
}

impl Project {
    /// `analysis` is of `source`, with artifacts, and `report` is of both and of `fsm`.
    pub fn new(
        framework: Framework,
        fsm: &Fsm,
        source: &str,
        analysis: &Analysis,
        report: &Report,
    ) -> Result<Self, VerifyError> {
        let solc = &analysis.tools.solc;
        if !solc.starts_with("0.8.") {
            let why = format!("a project needs Solidity 0.8, and this contract is for {solc}");
            return Err(VerifyError::CannotRun(why));
        }
        let subject = &Subject::new(analysis, source, &report.matching.contract)?;
        let (name, suite) = (&subject.contract.name, Suite::new(fsm, subject, report)?);
        let (source, changes) = portable(source, analysis);
        let plan = Plan { name, fsm, analysis, subject, report, suite, source, changes };
        let mut files = match framework {
            Framework::Foundry => foundry::files(&plan),
            Framework::Hardhat => hardhat::files(&plan),
        };
        files.push(File::new("machine.json", fsm::write(fsm)));
        files.push(File::new("README.md", readme::text(&plan, framework)));
        files.sort_by(|a, b| a.path.cmp(&b.path));
        let (tests, failing) = (plan.suite.tests.len(), plan.suite.of(Group::Violations).count());
        Ok(Self { name: name.clone(), files, framework, tests, failing })
    }

    /// Such as `Escrow-foundry`.
    pub fn folder(&self) -> String {
        format!("{}-{}", self.name, self.framework.label().to_lowercase())
    }

    pub fn summary(&self) -> String {
        let tests = count_of(self.tests, "test");
        format!("The project has {tests}. Run `npm install`, then `npm test`.")
    }

    pub fn warning(&self) -> Option<String> {
        let tests = count_of(self.failing, "test");
        (self.failing > 0)
            .then(|| format!("The contract breaks its machine, so {tests} will fail."))
    }

    pub fn download(&self) -> zip::result::ZipResult<Download> {
        let start = format!("test/{}.", self.name);
        let tests = self.files.iter().find(|file| file.path.starts_with(&start));
        Ok(Download {
            name: self.folder() + ".zip",
            bytes: self.zip()?,
            preview: tests.map(|file| file.text.clone()).unwrap_or_default(),
            summary: self.summary(),
            warning: self.warning(),
        })
    }

    /// An archive of one folder.
    pub fn zip(&self) -> zip::result::ZipResult<Vec<u8>> {
        let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
        for file in &self.files {
            let options = SimpleFileOptions::default().unix_permissions(file.mode());
            archive.start_file(format!("{}/{}", self.folder(), file.path), options)?;
            archive.write_all(file.text.as_bytes())?;
        }
        Ok(archive.finish()?.into_inner())
    }
}

impl File {
    pub(super) fn new(path: impl Into<String>, text: impl Into<String>) -> Self {
        Self { path: path.into(), text: text.into() }
    }

    /// Its Unix permissions.
    pub fn mode(&self) -> u32 {
        if self.text.starts_with("#!") { 0o755 } else { 0o644 }
    }
}

impl Plan<'_> {
    /// The pinned releases of solc and, if anything imports it, OpenZeppelin.
    pub fn packages(&self) -> Vec<(&str, &str)> {
        let imported = self.analysis.tools.openzeppelin.as_deref();
        let library = imported.or(self.suite.uses_tokens.then_some(OPENZEPPELIN_VERSION));
        let solc = ("solc", &*self.analysis.tools.solc);
        library.map(|version| (OPENZEPPELIN, version)).into_iter().chain([solc]).collect()
    }

    pub fn package_json(&self, scripts: Value, framework: &[(&str, &str)]) -> File {
        let mut pins = [framework, &self.packages()].concat();
        pins.sort_unstable();
        let words = self.name.split(['$', '_']).filter(|word| !word.is_empty());
        let name = words.chain(["contract"]).collect::<Vec<_>>().join("-").to_lowercase();
        let pins: Value = pins.into_iter().collect();
        let package =
            json!({ "name": name, "private": true, "scripts": scripts, "devDependencies": pins });
        File::new("package.json", format!("{package:#}\n"))
    }

    /// The contracts that the tests need beside their subject, in `folder`.
    pub fn helpers(&self, folder: &str) -> impl Iterator<Item = File> {
        let all = [
            (self.suite.uses_tokens, "TestTokens", TEST_TOKENS),
            (self.suite.reenters(), "Reenterer", REENTERER),
        ];
        let needed = all.into_iter().filter(|(is_needed, ..)| *is_needed);
        needed.map(move |(_, name, text)| File::new(format!("{folder}/{name}.sol"), text))
    }

    pub fn needs_via_ir(&self) -> bool {
        self.analysis.notes.iter().any(|note| note.contains("viaIR"))
    }
}

/// The source as it was compiled here: a pragma may have been widened, and an import's release
/// ignored.
fn portable(source: &str, analysis: &Analysis) -> (String, Vec<String>) {
    let (mut text, mut changes, solc) = (source.to_owned(), Vec::new(), &analysis.tools.solc);
    for node in analysis.ast.iter().flat_map(|ast| Node(ast).list("nodes")).rev() {
        let Some((span, _)) = node.place() else { continue };
        let range = span.within(source);
        let written = &source[range.clone()];
        if node.0["literals"] == json!(["solidity", "*"]) {
            text.replace_range(range, &format!("pragma solidity {solc};"));
            changes.push(format!("Its pragma now asks for solc {solc}, which verified it."));
        } else if let Some(rest) = node.string("file").strip_prefix(OPENZEPPELIN)
            && let Some((release, _)) = rest.split_once('/').filter(|_| rest.starts_with('@'))
        {
            let plain = written.replace(&format!("{OPENZEPPELIN}{release}"), OPENZEPPELIN);
            text.replace_range(range, &plain);
            changes.push("Its imports now use the OpenZeppelin of package.json.".into());
        }
    }
    changes.dedup();
    (text, changes)
}
