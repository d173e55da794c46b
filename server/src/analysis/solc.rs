//! One run of solc through its standard JSON interface.

use std::collections::BTreeMap;
use std::time::Instant;

use semver::Version;
use serde::Deserialize;
use serde_json::value::RawValue;
use serde_json::{Map, Value, json};
use shared::prove::Remark;
use shared::solidity::MAX_CONTRACT_BYTES;
use shared::text::Span;
use shared::wire::CompilerMessage;

use super::limits::MAX_SYNTAX_DEPTH;
use super::project::Project;
use super::worker::{Fault, Pool};

const OPTIMIZER_RUNS: u32 = 200;
const DEPLOYED_CODE: &str = "evm.deployedBytecode.object";

#[derive(Clone, Copy)]
pub struct Attempt<'a> {
    pub project: &'a Project,
    pub compiler: &'a Version,
    /// The major version of OpenZeppelin that imports resolve to.
    pub openzeppelin: u8,
    pub wanted: Wanted,
}

#[derive(Clone, Copy)]
pub enum Wanted {
    Trees,
    Code { optimize: bool, via_ir: bool, artifacts: bool },
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Output {
    version: String,
    pub library_version: String,
    /// The text of each imported file.
    pub imports: BTreeMap<String, String>,
    #[serde(default)]
    errors: Vec<Message>,
    /// Left unparsed, as it may nest too deeply for this thread's stack.
    pub sources: Option<Box<RawValue>>,
    #[serde(default)]
    pub contracts: Value,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Message {
    severity: String,
    #[serde(rename = "type")]
    kind: String,
    error_code: Option<String>,
    message: String,
    source_location: Option<Location>,
    #[serde(default)]
    secondary_source_locations: Vec<Location>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Location {
    file: String,
    start: i64,
    end: i64,
    message: String,
}

impl Attempt<'_> {
    pub async fn run(self, pool: &Pool, deadline: Instant) -> Result<Output, Fault> {
        let Project { files, roots, remappings, settings: chosen, .. } = self.project;
        let mut settings = json!({ "remappings": remappings });
        if let Some(version) = &chosen.evm_version {
            settings["evmVersion"] = json!(version);
        }
        match self.wanted {
            Wanted::Trees => settings["outputSelection"] = json!({ "*": { "": ["ast"] } }),
            Wanted::Code { optimize, via_ir, artifacts } => {
                let all = [DEPLOYED_CODE, "abi", "evm.bytecode.object", "storageLayout"];
                let parts = if artifacts { &all[..] } else { &all[..1] };
                let selection = roots.iter().map(|root| (root, json!({ "*": parts })));
                settings["outputSelection"] = selection.collect();
                let runs = chosen.optimizer_runs.unwrap_or(OPTIMIZER_RUNS);
                settings["optimizer"] = json!({ "enabled": optimize, "runs": runs });
                if via_ir {
                    settings["viaIR"] = true.into();
                }
            }
        }
        let sources: Value =
            files.iter().map(|(name, text)| (name, json!({ "content": text }))).collect();
        let job = json!({
            "compiler": format!("solc-0.{}", self.compiler.minor),
            "library": format!("openzeppelin-{}", self.openzeppelin),
            "maxDepth": MAX_SYNTAX_DEPTH,
            "input": {
                "language": "Solidity",
                "sources": sources,
                "settings": settings,
            },
        });
        pool.run(&job, deadline.saturating_duration_since(Instant::now())).await
    }
}

/// Of one contract in [`Output::contracts`].
pub fn code_size(built: &Value) -> usize {
    built["evm"]["deployedBytecode"]["object"].as_str().unwrap_or_default().len() / 2
}

impl Output {
    /// Such as `0.8.39`, without the commit.
    pub fn version(&self) -> &str {
        self.version.split('+').next().unwrap_or_default()
    }

    pub fn compiles(&self) -> bool {
        self.errors().next().is_none()
    }

    pub fn fits_on_chain(&self) -> bool {
        let files = self.contracts.as_object().into_iter().flat_map(Map::values);
        let mut contracts = files.filter_map(Value::as_object).flat_map(Map::values);
        contracts.all(|built| code_size(built) <= MAX_CONTRACT_BYTES)
    }

    /// This error has no code.
    pub fn is_stack_too_deep(&self) -> bool {
        self.errors().any(|error| {
            let message = error.message.to_lowercase();
            message.contains("stack too deep") || message.contains("too deep in")
        })
    }

    /// Greater for a run that failed at a later stage of the compiler, then with fewer errors.
    pub fn progress(&self) -> impl Ord + use<> {
        const STAGES: [&str; 4] = ["ParserError", "SyntaxError", "DeclarationError", "TypeError"];
        let stage = |error: &Message| STAGES.iter().position(|kind| *kind == error.kind);
        let earliest = self.errors().map(|error| stage(error).unwrap_or(STAGES.len())).min();
        (earliest.unwrap_or(usize::MAX), std::cmp::Reverse(self.errors().count()))
    }

    /// Errors first. Warnings about libraries are left out: the user cannot act on them.
    pub fn messages(&self, project: &Project) -> Vec<CompilerMessage> {
        let mut messages: Vec<_> =
            self.errors.iter().filter_map(|it| it.for_user(project)).collect();
        messages.sort_by_key(|message| !message.error);
        messages
    }

    fn errors(&self) -> impl Iterator<Item = &Message> {
        self.errors.iter().filter(|message| message.is_error())
    }
}

impl Message {
    fn is_error(&self) -> bool {
        self.severity == "error"
    }

    /// As the prover reads it. An error means that nothing was checked.
    pub fn into_remark(self) -> Result<Remark, String> {
        if self.is_error() {
            return Err(self.message);
        }
        let details = self.secondary_source_locations.into_iter().map(|place| place.message + "\n");
        Ok(Remark {
            code: self.error_code.unwrap_or_default(),
            start: self.source_location.as_ref().and_then(Location::span).map(|span| span.start),
            details: details.collect(),
        })
    }

    fn for_user(&self, project: &Project) -> Option<CompilerMessage> {
        let text = self.message.trim();
        let message = match &self.source_location {
            Some(place) if !project.is_own(&place.file) && !place.file.is_empty() => {
                self.is_error().then(|| format!("{text} (in {})", place.file))?
            }
            _ => text.to_owned(),
        };
        let places = self.source_location.iter().chain(&self.secondary_source_locations);
        let own = places.filter(|place| project.is_own(&place.file));
        let place = own.min_by_key(|place| place.span().is_none());
        Some(CompilerMessage {
            error: self.is_error(),
            kind: self.kind.clone(),
            code: self.error_code.clone(),
            message,
            span: place.and_then(Location::span),
            file: place.and_then(|place| project.label(&place.file)),
        })
    }
}

impl Location {
    fn span(&self) -> Option<Span> {
        Some(Span::new(self.start.try_into().ok()?, self.end.try_into().ok()?))
    }
}
