//! revm on a world that is cheap to copy.
//!
//! revm is generic, so it is compiled in the crate that calls it. As a crate of its own it is
//! compiled once, and optimised, however often `shared` changes.

mod signature;
mod trace;
mod world;

use std::cell::Cell;

pub use revm;
use revm::context::result::{ExecutionResult, HaltReason};
use revm::context::{BlockEnv, TxEnv};
use revm::handler::MainnetContext;
use revm::primitives::hardfork::SpecId;
use revm::primitives::{Address, Bytes, Log, TxKind, U256, keccak256};
use revm::{ExecuteEvm, InspectEvm, MainBuilder, MainnetEvm};
pub use signature::sign;
pub use trace::{Changes, Comparison, Trace};
pub use world::World;

/// Hardhat's and Anvil's, so that a signature made there holds here.
pub const CHAIN_ID: u64 = 31_337;
/// The most that one transaction may use, as on Ethereum (EIP-7825).
pub const GAS_LIMIT: u64 = 1 << 24;

/// What a [`revm::Inspector`] is given.
pub type Context = MainnetContext<World>;
pub type DynInspector<'a> = dyn revm::Inspector<Context> + 'a;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Transaction {
    pub from: Address,
    /// Without one, `data` is deployed.
    pub to: Option<Address>,
    pub value: U256,
    pub data: Bytes,
    pub gas: u64,
}

impl Transaction {
    pub fn call(from: Address, to: Address, data: impl Into<Bytes>) -> Self {
        Self { from, to: Some(to), value: U256::ZERO, data: data.into(), gas: GAS_LIMIT }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Status {
    Success,
    Reverted,
    Halted(HaltReason),
    /// It never ran, and why.
    Refused(String),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Receipt {
    pub status: Status,
    /// What it returned, or reverted with.
    pub output: Bytes,
    pub logs: Vec<Log>,
    pub gas: u64,
}

impl Receipt {
    pub fn succeeded(&self) -> bool {
        self.status == Status::Success
    }
}

thread_local! {
    /// Building an EVM allocates its stacks, which costs more than most calls do.
    static IDLE: Cell<Option<MainnetEvm<Context>>> = const { Cell::new(None) };
}

impl World {
    /// Runs a transaction, and keeps its effects if it succeeds. Gas is counted but free.
    pub fn send(&mut self, sent: &Transaction, inspector: Option<&mut DynInspector>) -> Receipt {
        let mut evm = IDLE.take().unwrap_or_else(new_evm);
        evm.ctx.block = self.block_env();
        std::mem::swap(&mut evm.ctx.journaled_state.database, self);
        let transaction = TxEnv {
            caller: sent.from,
            kind: sent.to.map_or(TxKind::Create, TxKind::Call),
            value: sent.value,
            data: sent.data.clone(),
            gas_limit: sent.gas.min(GAS_LIMIT),
            chain_id: Some(CHAIN_ID),
            ..TxEnv::default()
        };
        let result = match inspector {
            None => evm.transact_one(transaction),
            Some(inspector) => {
                let mut inspected = evm.with_inspector(inspector);
                let result = inspected.inspect_one_tx(transaction);
                evm = inspected.with_inspector(());
                result
            }
        };
        let changes = evm.finalize();
        std::mem::swap(&mut evm.ctx.journaled_state.database, self);
        IDLE.set(Some(evm));

        let receipt = result.map_or_else(|error| refusal(error.to_string()), receipt);
        if receipt.succeeded() {
            self.commit(changes, sent.to.map(|_| sent.from));
        }
        receipt
    }

    fn block_env(&self) -> BlockEnv {
        BlockEnv {
            number: U256::from(self.block),
            timestamp: U256::from(self.time),
            gas_limit: GAS_LIMIT,
            prevrandao: Some(keccak256(self.time.to_be_bytes())),
            ..BlockEnv::default()
        }
    }
}

fn new_evm() -> MainnetEvm<Context> {
    let mut context = Context::new(World::default(), SpecId::OSAKA);
    context.cfg.chain_id = CHAIN_ID;
    context.cfg.disable_nonce_check = true;
    // An account that re-enters has code, as EIP-7702 allows any account to.
    context.cfg.disable_eip3607 = true;
    context.build_mainnet()
}

fn receipt(result: ExecutionResult) -> Receipt {
    let gas = result.tx_gas_used();
    let (status, output, logs) = match result {
        ExecutionResult::Success { output, logs, .. } => {
            (Status::Success, output.into_data(), logs)
        }
        ExecutionResult::Revert { output, .. } => (Status::Reverted, output, Vec::new()),
        ExecutionResult::Halt { reason, .. } => (Status::Halted(reason), Bytes::new(), Vec::new()),
    };
    Receipt { status, output, logs, gas }
}

fn refusal(reason: String) -> Receipt {
    Receipt { status: Status::Refused(reason), output: Bytes::new(), logs: Vec::new(), gas: 0 }
}
