//! One run of solc through its standard JSON interface.

use std::collections::BTreeMap;
use std::time::Instant;

use semver::Version;
use serde::Deserialize;
use serde_json::value::RawValue;
use serde_json::{Value, json};
use shared::solidity::MAX_CONTRACT_BYTES;
use shared::text::Span;
use shared::wire::CompilerMessage;

use super::limits::MAX_SYNTAX_DEPTH;
use super::worker::{Fault, Pool};

/// The name that the user's source goes by inside the tools.
pub const OWN_FILE: &str = "Contract.sol";
const DEPLOYED_CODE: &str = "evm.deployedBytecode.object";

#[derive(Clone, Copy)]
pub struct Attempt<'a> {
    pub source: &'a str,
    pub compiler: &'a Version,
    /// The major version of OpenZeppelin that imports resolve to.
    pub openzeppelin: u8,
    pub wanted: Wanted,
}

#[derive(Clone, Copy)]
pub enum Wanted {
    Trees,
    Code { pipeline: Pipeline, artifacts: bool },
}

#[derive(Clone, Copy, PartialEq)]
pub enum Pipeline {
    Plain,
    Optimized,
    ViaIr,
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
struct Message {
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
}

impl Attempt<'_> {
    pub async fn run(self, pool: &Pool, deadline: Instant) -> Result<Output, Fault> {
        let mut settings = json!({});
        settings["outputSelection"] = match self.wanted {
            Wanted::Trees => json!({ "*": { "": ["ast"] } }),
            Wanted::Code { artifacts: false, .. } => json!({ OWN_FILE: { "*": [DEPLOYED_CODE] } }),
            Wanted::Code { artifacts: true, .. } => {
                json!({ OWN_FILE: { "*": [DEPLOYED_CODE, "abi", "evm.bytecode.object", "storageLayout"] } })
            }
        };
        if let Wanted::Code { pipeline, .. } = self.wanted {
            settings["optimizer"] = json!({ "enabled": pipeline != Pipeline::Plain, "runs": 200 });
            if pipeline == Pipeline::ViaIr {
                settings["viaIR"] = true.into();
            }
        }
        let job = json!({
            "compiler": format!("solc-0.{}", self.compiler.minor),
            "library": format!("openzeppelin-{}", self.openzeppelin),
            "maxDepth": MAX_SYNTAX_DEPTH,
            "input": {
                "language": "Solidity",
                "sources": { OWN_FILE: { "content": self.source } },
                "settings": settings,
            },
        });
        pool.run(&job, deadline.saturating_duration_since(Instant::now())).await
    }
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
        let mut contracts = self.contracts[OWN_FILE].as_object().into_iter().flatten();
        contracts.all(|(name, _)| self.code_size(name) <= MAX_CONTRACT_BYTES)
    }

    pub fn code_size(&self, contract: &str) -> usize {
        let code = &self.contracts[OWN_FILE][contract]["evm"]["deployedBytecode"]["object"];
        code.as_str().unwrap_or_default().len() / 2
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

    /// Errors first. Warnings about imported files are left out: the user cannot act on them.
    pub fn messages(&self) -> Vec<CompilerMessage> {
        let mut messages: Vec<_> = self.errors.iter().filter_map(Message::for_user).collect();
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

    fn for_user(&self) -> Option<CompilerMessage> {
        let text = self.message.trim();
        let message = match &self.source_location {
            Some(place) if place.file != OWN_FILE && !place.file.is_empty() => {
                self.is_error().then(|| format!("{text} (in {})", place.file))?
            }
            _ => text.to_owned(),
        };
        let mut places = self.source_location.iter().chain(&self.secondary_source_locations);
        Some(CompilerMessage {
            error: self.is_error(),
            kind: self.kind.clone(),
            code: self.error_code.clone(),
            message,
            span: places.find_map(Location::own_span),
        })
    }
}

impl Location {
    fn own_span(&self) -> Option<Span> {
        let span = Span::new(self.start.try_into().ok()?, self.end.try_into().ok()?);
        (self.file == OWN_FILE).then_some(span)
    }
}
