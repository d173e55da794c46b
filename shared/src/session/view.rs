//! What a session tells the page about a contract and a run of it.

use serde::{Deserialize, Serialize};

use crate::evm::{Call, Deployment, Outcome, Reading, Signature, Target};
use crate::fsm::Element;
use crate::verify::{Corrections, Matching, Violation};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Description {
    pub matching: Matching,
    /// Those that fit the code.
    pub corrections: Corrections,
    /// Why each correction that no longer fits the code was left out.
    pub ignored: Vec<String>,
    pub constructor: Form,
    /// One that succeeds, if one was found.
    pub deployment: Deployment,
    /// The contract's functions, then those of the test tokens.
    pub forms: Vec<Form>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Form {
    pub target: Target,
    pub signature: Signature,
    /// One for each input.
    pub fields: Vec<Field>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Field {
    pub initial: String,
    /// Those of an enum.
    pub members: Vec<String>,
}

/// The chain after some of a sequence's steps.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Snapshot {
    /// The deployment's, then one for each step that could be made, later ones included.
    pub entries: Vec<Entry>,
    /// Why the next step could not be made, or the deployment failed.
    pub stopped: Option<String>,
    pub time: u64,
    pub block: u64,
    /// One for each of the matching's machines.
    pub machines: Vec<Standing>,
    /// The transitions that the contract and the followed items have taken.
    pub visited: Vec<Element>,
    pub offers: Vec<Offer>,
    pub variables: Vec<Variable>,
    /// There are more variables than these.
    pub is_cut: bool,
    pub balances: Vec<Balance>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Entry {
    pub outcome: Outcome,
    /// Such as `Order 1: Listed → Sold`.
    pub moves: Vec<String>,
    /// How it broke the machine. These have no sequence of their own.
    pub faults: Vec<Violation>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Standing {
    /// There is one for each item.
    pub is_keyed: bool,
    /// The items that exist, or the one contract.
    pub instances: Vec<Instance>,
    /// The one that the diagram follows.
    pub picked: Option<usize>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Instance {
    pub key: String,
    /// The index in `Fsm::states`, unless the diagram has no such state.
    pub state: Option<usize>,
    pub state_name: String,
}

/// A call for a transition that leaves the current state, or for an item's creation.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Offer {
    pub element: Element,
    /// Seconds to let pass first.
    pub wait: u64,
    pub call: Call,
    /// What goes wrong, when no call was found that takes it.
    pub obstacle: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Variable {
    pub reading: Reading,
    /// By the last step.
    pub changed: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Balance {
    pub holder: String,
    pub ether: String,
    pub tokens: String,
    pub nfts: String,
    /// By the last step.
    pub changed: bool,
}

impl Description {
    pub fn form(&self, target: Target, function: &str) -> Option<&Form> {
        let named = |form: &&Form| form.target == target && form.signature.key == function;
        self.forms.iter().find(named)
    }
}

impl Standing {
    pub fn current(&self) -> Option<&Instance> {
        self.instances.get(self.picked?)
    }
}
