//! Matches the names in a machine to the code: where the state is kept, and what makes each move.

mod corrections;
mod names;
mod states;
mod variables;
mod writes;

use serde::{Deserialize, Serialize};

pub use self::corrections::Corrections;

pub(crate) use self::names::STATE_WORDS;
#[cfg(feature = "evm")]
pub(super) use self::names::plain;
pub(super) use self::variables::candidates;
pub use self::variables::{Existence, StateVariable, Step, ValueKind};
pub(super) use self::writes::Writes;
use super::{Subject, VerifyError};
use crate::fsm::{Fsm, Machine};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Matching {
    pub contract: String,
    pub machines: Vec<MachineMatch>,
    /// Each action and each function of the machine, with the contract's function.
    pub actions: Vec<NameMatch>,
    pub triggers: Vec<NameMatch>,
    /// What a correction can choose from: paths of variables, and names.
    pub variables: Vec<String>,
    pub functions: Vec<String>,
    pub events: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct MachineMatch {
    pub machine: Machine,
    /// The item's name, or the contract's.
    pub name: String,
    /// Without one, the machine is judged by which calls succeed.
    pub variable: Option<StateVariable>,
    pub states: Vec<StateMatch>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct StateMatch {
    /// The index in `Fsm::states`.
    pub state: usize,
    pub name: String,
    /// Absent when the code has nothing for this state.
    pub value: Option<StateValue>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct StateValue {
    /// An enum's member, a constant, `true`, `false` or a number.
    pub name: String,
    /// As it is stored.
    pub number: u64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct NameMatch {
    pub name: String,
    /// Absent when the contract has nothing of the kind.
    pub code: Option<String>,
}

impl Matching {
    pub fn find(
        fsm: &Fsm,
        subject: &Subject,
        corrections: &Corrections,
    ) -> Result<Self, VerifyError> {
        let (functions, events) = (subject.function_names(), subject.event_names());
        let public = fsm.functions.iter().filter(|it| !it.internal);
        let actions = fsm.actions().chain(public.map(|it| it.name.as_str()));
        let creations = fsm.items.iter().map(|item| item.trigger.as_str());
        let triggers = creations.chain(fsm.transitions().map(|(_, it)| it.trigger.as_str()));
        let variables = candidates(subject);
        let mut matching = Self {
            contract: subject.contract.name.clone(),
            machines: Vec::new(),
            actions: names::pair("action", actions, &functions, &corrections.actions)?,
            triggers: names::pair("trigger", triggers, &events, &corrections.triggers)?,
            variables: variables.iter().map(|it| it.path.clone()).collect(),
            functions: functions.into_iter().map(Into::into).collect(),
            events: events.into_iter().map(Into::into).collect(),
        };
        let machines = fsm.machines();
        if machines.is_empty() {
            return Err(VerifyError::NoMachine);
        }
        corrections.check_names(fsm)?;
        let writes = Writes::read(subject);
        for machine in machines {
            let finder = states::Finder::new(fsm, machine, &matching, &writes, corrections);
            matching.machines.push(finder.choose(&variables)?);
        }
        Ok(matching)
    }

    /// The contract's function for an action.
    pub fn function(&self, action: &str) -> Option<&str> {
        self.actions.iter().find(|it| it.name == action)?.code.as_deref()
    }

    /// The contract's event for a trigger.
    pub fn event(&self, trigger: &str) -> Option<&str> {
        self.triggers.iter().find(|it| it.name == trigger)?.code.as_deref()
    }
}

impl MachineMatch {
    pub fn value_of(&self, state: usize) -> Option<&StateValue> {
        self.states.iter().find(|it| it.state == state)?.value.as_ref()
    }

    /// The index in `Fsm::states` of the state that a stored number stands for.
    pub fn state_of(&self, number: u64) -> Option<usize> {
        let holds = |it: &&StateMatch| it.value.as_ref().is_some_and(|it| it.number == number);
        self.states.iter().find(holds).map(|it| it.state)
    }
}
