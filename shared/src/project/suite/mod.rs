//! The tests of a project, in no language yet. Each says what was seen on the chain.

mod reader;
mod refusals;
mod stage;
mod violations;
mod witnesses;

use alloy_json_abi::Event;

pub use self::reader::{ABSENT, Access, Reader};
use self::stage::Stage;
use crate::evm::{B256, DynSolValue, NFT, Program, TOKEN, Target, U256};
use crate::fsm::Fsm;
use crate::verify::{Callee, Input, Report, Subject, VerifyError, chain_for};

pub struct Suite {
    pub program: Program,
    /// One for each machine whose state was found.
    pub readers: Vec<Reader>,
    pub tests: Vec<Test>,
    /// What a deploy script starts from.
    pub deployment: Input,
    pub uses_tokens: bool,
    /// A sentence for each transition or violation that has no test.
    pub left_out: Vec<String>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Group {
    Transitions,
    Refusals,
    Violations,
}

pub struct Test {
    pub group: Group,
    pub title: String,
    /// The deployment, then the calls. The expectation is about the last.
    pub inputs: Vec<Input>,
    pub approval: Approval,
    pub expectation: Expectation,
}

/// When the accounts let the contract move their test tokens.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Approval {
    Never,
    /// Its constructor takes some.
    BeforeDeployment,
    AfterDeployment,
}

pub enum Expectation {
    Succeeds {
        before: Option<Position>,
        events: Vec<Logged>,
        after: Option<Position>,
    },
    Reverts {
        before: Option<Position>,
        reason: Reason,
    },
    /// The call is refused, or else meets the demand. Today it does neither.
    Amends {
        demand: Demand,
        message: String,
    },
}

/// Where a machine or an item is.
#[derive(Clone, PartialEq)]
pub struct Position {
    /// The index in `Suite::readers`.
    pub reader: usize,
    pub key: Vec<DynSolValue>,
    pub state: String,
}

#[derive(PartialEq)]
pub struct Logged {
    pub event: Event,
    pub values: Vec<DynSolValue>,
    /// Its values do not depend on the block, which the frameworks count in their own ways.
    pub is_exact: bool,
}

#[derive(Clone, PartialEq)]
pub enum Reason {
    Text(String),
    Custom(alloy_json_abi::Error),
    Other,
}

pub enum Demand {
    /// Nothing but a refusal will do.
    Refusal,
    Reach(Position),
    /// The call inside it is refused.
    NoReentry,
    /// It emits this event, and not as the log whose topics and data have this hash.
    Emit {
        selector: B256,
        wrong: B256,
    },
}

impl Group {
    pub const ALL: [Self; 3] = [Self::Transitions, Self::Refusals, Self::Violations];

    pub fn title(self) -> &'static str {
        match self {
            Self::Transitions => "Transitions",
            Self::Refusals => "Refusals",
            Self::Violations => "Violations",
        }
    }

    pub fn meaning(self) -> &'static str {
        match self {
            Self::Transitions => "Each takes one transition, and checks its states and events.",
            Self::Refusals => {
                "Calls that revert: in the wrong state, too early or late, or from another caller."
            }
            Self::Violations => "The contract breaks its machine. These fail until it is repaired.",
        }
    }
}

impl Suite {
    pub fn new(fsm: &Fsm, subject: &Subject, report: &Report) -> Result<Self, VerifyError> {
        let program = Program::new(subject.artifacts).map_err(|it| VerifyError::CannotRun(it.0))?;
        let machines = report.matching.machines.iter();
        let readers: Vec<_> = machines.filter_map(|it| Reader::new(it, &program)).collect();
        let stage = Stage { fsm, report, program: &program, readers: &readers };
        let mut left_out = Vec::new();
        let witnesses = stage.witnesses(&mut left_out);
        let violations = stage.violations(&mut left_out);
        let longest = witnesses.iter().map(|it| &it.test).chain(&violations);
        let longest = longest.max_by_key(|test| test.inputs.len());
        let deployment = longest.map_or_else(|| blank(&program), |test| test.inputs[0].clone());
        let refusals = stage.refusals(&witnesses);
        let mut tests = Vec::from_iter(stage.start(&deployment));
        tests.extend(witnesses.into_iter().map(|it| it.test).chain(refusals).chain(violations));
        let inputs = tests.iter().flat_map(|test| &test.inputs);
        let uses_tokens = inputs.chain([&deployment]).any(involves_tokens);
        Ok(Self { program, readers, tests, deployment, uses_tokens, left_out })
    }

    pub fn of(&self, group: Group) -> impl Iterator<Item = &Test> {
        self.tests.iter().filter(move |test| test.group == group)
    }

    pub fn deployment_takes_tokens(&self) -> bool {
        let mut early = self.tests.iter().filter(|it| it.approval == Approval::BeforeDeployment);
        involves_tokens(&self.deployment) && early.any(|test| test.inputs[0] == self.deployment)
    }

    pub fn reenters(&self) -> bool {
        self.tests.iter().flat_map(|test| &test.inputs).any(|input| input.reenter.is_some())
    }
}

pub fn involves_tokens(input: &Input) -> bool {
    let is_token = |value: &DynSolValue| matches!(value.as_address(), Some(TOKEN | NFT));
    matches!(input.callee, Callee::Function(Target::Token | Target::Nft, _))
        || input.leaves().into_iter().any(is_token)
        || input.reenter.as_deref().is_some_and(involves_tokens)
}

/// A deployment whose arguments are all zero or empty, for a machine with nothing to search for.
fn blank(program: &Program) -> Input {
    use crate::evm::DynSolType::{Array, Bytes, FixedArray, String, Tuple};
    fn zero(kind: &crate::evm::DynSolType) -> DynSolValue {
        match kind {
            Array(_) => DynSolValue::Array(Vec::new()),
            FixedArray(item, length) => DynSolValue::FixedArray(vec![zero(item); *length]),
            Tuple(fields) => DynSolValue::Tuple(fields.iter().map(zero).collect()),
            Bytes => DynSolValue::Bytes(Vec::new()),
            String => DynSolValue::String(Default::default()),
            word => word.abi_decode(&[0; 32]).unwrap_or(U256::ZERO.into()),
        }
    }
    let arguments = program.constructor.inputs.iter().map(zero).collect();
    Input::new(Callee::Constructor { approve: false }, arguments)
}

impl Test {
    /// Names the addresses in its calls.
    pub fn chain(&self) -> crate::evm::Chain {
        chain_for(self.inputs[0].from)
    }
}
