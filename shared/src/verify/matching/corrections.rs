//! What a person says about the match, which overrules what is found.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::fsm::Fsm;
use crate::verify::VerifyError;

/// Each maps a name in the machine to one in the code. An empty one says that there is none.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default)]
pub struct Corrections {
    /// From the name of an item, or of the contract, to the path of its state variable.
    pub variables: BTreeMap<String, String>,
    /// To an enum's member, a constant, `true`, `false` or a number.
    pub states: BTreeMap<String, String>,
    pub actions: BTreeMap<String, String>,
    pub triggers: BTreeMap<String, String>,
}

impl Corrections {
    /// Adds one that is written `KIND:NAME=CODE`, such as `state:Open=Created`.
    pub fn add(&mut self, written: &str) -> Result<(), VerifyError> {
        let malformed = || {
            VerifyError::Correction(format!(
                "cannot read the match `{written}`; write variable:MACHINE=PATH, \
                 state:NAME=VALUE, action:NAME=FUNCTION or trigger:NAME=EVENT"
            ))
        };
        let (kind, pair) = written.split_once(':').ok_or_else(malformed)?;
        let (name, code) = pair.rsplit_once('=').ok_or_else(malformed)?;
        let list = match kind {
            "variable" => &mut self.variables,
            "state" => &mut self.states,
            "action" => &mut self.actions,
            "trigger" => &mut self.triggers,
            _ => return Err(malformed()),
        };
        list.insert(name.into(), code.trim().into());
        Ok(())
    }

    pub(super) fn check_names(&self, fsm: &Fsm) -> Result<(), VerifyError> {
        let machines: Vec<_> = fsm.machines().into_iter().map(|it| it.name(fsm)).collect();
        let states: Vec<_> = fsm.states.iter().map(|it| it.name.as_str()).collect();
        self.variables.keys().try_for_each(|name| among("machine", name, &machines))?;
        self.states.keys().try_for_each(|name| among("state", name, &states))
    }
}

/// Fails with the choices unless `name` is one of them.
pub(super) fn among(kind: &str, name: &str, choices: &[&str]) -> Result<(), VerifyError> {
    if choices.contains(&name) {
        return Ok(());
    }
    let choices = if choices.is_empty() { "none".into() } else { choices.join(", ") };
    Err(VerifyError::Correction(format!("there is no {kind} `{name}`; the choices are {choices}")))
}
