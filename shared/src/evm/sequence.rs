//! Deployments and calls, with every value as a person would type it.

use std::fmt;

use serde::{Deserialize, Deserializer, Serialize};
use serde_json::Value;

/// The funded accounts.
pub const ACCOUNT_NAMES: [&str; 5] = ["deployer", "alice", "bob", "carol", "dave"];
pub const CONTRACT_NAME: &str = "contract";
pub const TOKEN_NAME: &str = "token";
pub const NFT_NAME: &str = "nft";
/// The time of every deployment: 15 January 2027.
pub const START_TIME: u64 = 1_800_000_000;
/// The most steps in one sequence.
pub const MAX_STEPS: usize = 500;

/// A deployment on a new chain, and what was done after it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct Sequence {
    pub deployment: Deployment,
    pub steps: Vec<Step>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct Deployment {
    pub from: String,
    #[serde(deserialize_with = "texts", skip_serializing_if = "Vec::is_empty")]
    pub arguments: Vec<String>,
    /// Empty for none.
    #[serde(deserialize_with = "text", skip_serializing_if = "String::is_empty")]
    pub value: String,
    /// Every account first lets the contract move its test tokens.
    #[serde(skip_serializing_if = "Clone::clone")]
    pub approve: bool,
}

impl Default for Deployment {
    fn default() -> Self {
        Self { from: first_account(), arguments: Vec::new(), value: String::new(), approve: true }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum Step {
    Call(Call),
    /// Seconds. Nothing else moves the clock.
    Wait(u64),
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Call {
    #[serde(default = "first_account")]
    pub from: String,
    #[serde(default, skip_serializing_if = "Target::is_contract")]
    pub to: Target,
    /// A name, or a signature such as `bid(uint256)` where the name is overloaded.
    pub function: String,
    #[serde(default, deserialize_with = "texts", skip_serializing_if = "Vec::is_empty")]
    pub arguments: Vec<String>,
    /// Empty for none.
    #[serde(default, deserialize_with = "text", skip_serializing_if = "String::is_empty")]
    pub value: String,
    /// The call that its `from` makes when it is first paid or called during this one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reenter: Option<Box<Call>>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum Target {
    #[default]
    Contract,
    /// The test ERC-20.
    Token,
    /// The test ERC-721.
    Nft,
}

impl Target {
    pub const ALL: [Self; 3] = [Self::Contract, Self::Token, Self::Nft];

    pub fn is_contract(&self) -> bool {
        *self == Self::Contract
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Contract => CONTRACT_NAME,
            Self::Token => TOKEN_NAME,
            Self::Nft => NFT_NAME,
        }
    }
}

impl Sequence {
    /// The deployment and each step, in words.
    pub fn lines(&self) -> impl Iterator<Item = String> {
        [self.deployment.to_string()].into_iter().chain(self.steps.iter().map(Step::to_string))
    }
}

impl Call {
    pub fn new(from: &str, function: &str, arguments: &[&str]) -> Self {
        let arguments = arguments.iter().map(|&argument| argument.into()).collect();
        Self { from: from.into(), function: function.into(), arguments, ..Self::default() }
    }

    pub fn paying(self, value: &str) -> Self {
        Self { value: value.into(), ..self }
    }

    /// The function's name without its parameter types.
    pub fn name(&self) -> &str {
        self.function.split('(').next().unwrap_or_default().trim()
    }

    /// Such as `token.approve(contract, 5)`.
    pub fn invocation(&self) -> String {
        let call = format!("{}({})", self.name(), self.arguments.join(", "));
        if self.to.is_contract() { call } else { format!("{}.{call}", self.to.name()) }
    }
}

impl fmt::Display for Deployment {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{} deploys", self.from)?;
        if !self.arguments.is_empty() {
            write!(formatter, " ({})", self.arguments.join(", "))?;
        }
        write_value(formatter, &self.value)
    }
}

impl fmt::Display for Call {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{} calls {}", self.from, self.invocation())?;
        write_value(formatter, &self.value)?;
        self.reenter.iter().try_for_each(|inner| write!(formatter, ", during which {inner}"))
    }
}

impl fmt::Display for Step {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        const UNITS: [(u64, &str); 4] =
            [(86_400, "day"), (3_600, "hour"), (60, "minute"), (1, "second")];
        let mut left = match self {
            Self::Call(call) => return call.fmt(formatter),
            Self::Wait(0) => return formatter.write_str("wait 0 seconds"),
            Self::Wait(seconds) => *seconds,
        };
        formatter.write_str("wait")?;
        for (length, unit) in UNITS {
            match left / length {
                0 => {}
                1 => write!(formatter, " 1 {unit}")?,
                count => write!(formatter, " {count} {unit}s")?,
            }
            left %= length;
        }
        Ok(())
    }
}

fn write_value(formatter: &mut fmt::Formatter, value: &str) -> fmt::Result {
    match value.trim() {
        "" | "0" => Ok(()),
        wei if wei.bytes().all(|byte| byte.is_ascii_digit()) => {
            write!(formatter, " with {wei} wei")
        }
        amount => write!(formatter, " with {amount}"),
    }
}

fn first_account() -> String {
    ACCOUNT_NAMES[0].into()
}

/// A file written by hand may give a number, a boolean or a list as such.
fn as_typed<E: serde::de::Error>(value: Value) -> Result<String, E> {
    fn is_inexact(value: &Value) -> bool {
        value.is_f64() || value.as_array().is_some_and(|items| items.iter().any(is_inexact))
    }
    match value {
        Value::String(text) => Ok(text),
        _ if is_inexact(&value) => Err(E::custom("put a large or fractional number in quotes")),
        _ => Ok(value.to_string()),
    }
}

fn text<'de, D: Deserializer<'de>>(deserializer: D) -> Result<String, D::Error> {
    as_typed(Value::deserialize(deserializer)?)
}

fn texts<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<String>, D::Error> {
    Vec::deserialize(deserializer)?.into_iter().map(as_typed).collect()
}
