//! `POST api/analyze` and `api/compile`: what solc and Slither say about a source.
//!
//! Spans are bytes of the source after [`crate::text::normalize`].

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::text::Span;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct AnalysisRequest {
    pub source: String,
    /// Also return the ABI, bytecode, AST and storage layout.
    #[serde(default)]
    pub artifacts: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Analysis {
    pub compiles: bool,
    pub tools: ToolVersions,
    /// Sentences on what was adjusted to compile it, such as a widened pragma.
    pub notes: Vec<String>,
    pub messages: Vec<CompilerMessage>,
    /// The contracts that the source itself defines, in its order. Empty unless it compiles.
    pub contracts: Vec<Contract>,
    pub security: Security,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub ast: Option<Value>,
    /// With artifacts, every other file that was compiled, by its path.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub imports: BTreeMap<String, ImportedFile>,
    pub millis: u64,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct ImportedFile {
    pub ast: Value,
    pub text: String,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct ToolVersions {
    pub solc: String,
    pub slither: Option<String>,
    pub openzeppelin: Option<String>,
}

impl std::fmt::Display for ToolVersions {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(formatter, "solc {}", self.solc)?;
        for (name, version) in [("OpenZeppelin", &self.openzeppelin), ("Slither", &self.slither)] {
            version.iter().try_for_each(|version| write!(formatter, ", {name} {version}"))?;
        }
        Ok(())
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct CompilerMessage {
    /// False for a warning.
    pub error: bool,
    /// solc's kind, such as `DeclarationError`.
    pub kind: String,
    pub code: Option<String>,
    pub message: String,
    pub span: Option<Span>,
    /// The file that `span` is in, where a project has several.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub struct Contract {
    pub name: String,
    /// The file that declares it, where a project has several.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
    /// It has bytecode, and is no interface, library or abstract contract.
    pub concrete: bool,
    /// Bytes of deployed code: optimized if that was needed to fit, or artifacts were asked for.
    pub size: usize,
    /// Inherited functions and the getters of public variables are included.
    pub functions: Vec<FunctionOutline>,
    /// Every contract that it inherits from.
    #[serde(default)]
    pub bases: Vec<String>,
    /// Its state variables, struct fields and enum members, by which a renaming is recognised.
    #[serde(default)]
    pub names: Vec<String>,
    #[serde(default)]
    pub modifiers: Vec<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub artifacts: Option<Artifacts>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub struct Artifacts {
    pub abi: Value,
    pub bytecode: String,
    pub deployed_bytecode: String,
    /// Absent from compilers before 0.5.13.
    pub storage_layout: Option<Value>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct FunctionOutline {
    /// `constructor`, `receive` and `fallback` go by those words.
    pub name: String,
    /// Parameter types.
    pub parameters: Vec<String>,
    /// It is public or external.
    pub callable: bool,
    pub body: Body,
    /// What it checks before it acts: in its body, its modifiers and the functions that it calls.
    pub guards: Vec<Guard>,
    #[serde(default)]
    pub payments: Payments,
    /// Absent when it is inherited from an import.
    pub span: Option<Span>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
pub enum Body {
    #[default]
    Implemented,
    /// It has no effect and returns nothing of its own: it is empty, or has only checks or a TODO.
    Placeholder,
    AlwaysReverts,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Guard {
    pub kind: GuardKind,
    /// The same however the check is spelled, so that a rewrite is not taken for a removal.
    pub key: String,
    /// The check as the source has it.
    pub text: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum GuardKind {
    State,
    Access,
    Time,
}

/// How a function moves funds. Variables and struct fields go by their names.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, rename_all = "camelCase")]
pub struct Payments {
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    pub pays: BTreeSet<Asset>,
    /// What it lowers, and what the amounts that it pays are read from.
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    pub debits: BTreeSet<String>,
    /// What it may raise, once for each write.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub credits: Vec<String>,
    /// Taking ether is its only effect.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub only_receives: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum Asset {
    Ether,
    Token,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(tag = "status", rename_all = "kebab-case", rename_all_fields = "camelCase")]
pub enum Security {
    Analysed {
        findings: Vec<Finding>,
        library_findings: Vec<Finding>,
    },
    /// It did not compile, or Slither failed or timed out. This is never "clean".
    NotAnalysed {
        reason: String,
    },
}

impl Default for Security {
    fn default() -> Self {
        Self::NotAnalysed { reason: "It does not compile.".into() }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Finding {
    /// Slither's name for the check, such as `reentrancy-eth`.
    pub detector: String,
    pub impact: Level,
    pub confidence: Level,
    pub description: String,
    /// The function, contract or variable that it is about, such as `Jar.take()`.
    pub subject: String,
    /// Its first element. Absent for a finding in a library.
    pub span: Option<Span>,
    /// The file that `span` is in, where a project has several.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub enum Level {
    Low = 1,
    Medium = 2,
    High = 3,
}
