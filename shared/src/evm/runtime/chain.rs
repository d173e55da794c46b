//! Named accounts, one contract and a clock.

use std::sync::LazyLock;

use alloy_dyn_abi::{DynSolType, DynSolValue};
use alloy_primitives::{Address, B256, U256, address, b256, uint};
use engine::{DynInspector, GAS_LIMIT, Receipt, Transaction, World};

use super::{Error, Function, NFT, Program, TOKEN, format_amount, reentry, tokens};
use crate::evm::{
    ACCOUNT_NAMES, Call, Deployment, MAX_STEPS, Outcome, START_TIME, Sequence, Step, Target,
};

/// The addresses of [`ACCOUNT_NAMES`]: Hardhat's and Anvil's first five, whose keys are public.
pub const ACCOUNTS: [Address; ACCOUNT_NAMES.len()] = [
    address!("0xf39Fd6e51aad88F6F4ce6aB8827279cffFb92266"),
    address!("0x70997970C51812dc3A010C7d01b50e0d17dc79C8"),
    address!("0x3C44CdDdB6a900fa2b585dd299e03d12FA4293BC"),
    address!("0x90F79bf6EB2c4f870365E785982E1f101E93b906"),
    address!("0x15d34AAf54267DB7D7c367839AAf71A00a2C6A65"),
];
const KEYS: [B256; ACCOUNTS.len()] = [
    b256!("0xac0974bec39a17e36ba4a6b4d238ff944bacb478cbed5efcae784d7bf4f2ff80"),
    b256!("0x59c6995e998f97a5a0044966f0945389dc9e86dae88c7a8412f4603b6b78690d"),
    b256!("0x5de4111afa1a4b94908f83103eb1f1706367c2e68ca870fc3fb9a804cdab365a"),
    b256!("0x7c852118294e51e653712a81e05800f419141751be58f605c371e15141b007a6"),
    b256!("0x47e179ec197488593b187f80a00eb0da91f1b9d0b13f8733639f19c30a34926a"),
];
/// A million ether.
pub const STARTING_ETHER: U256 = uint!(1_000_000_000_000_000_000_000_000_U256);
/// The clock stops at the end of the year 9999.
pub const MAX_TIME: u64 = 253_402_300_799;
pub const SECONDS_PER_BLOCK: u64 = 12;

/// A clone is a snapshot: it shares everything, and copies only what it later changes.
#[derive(Clone, Debug)]
pub struct Chain {
    /// Balances, storage and the clock.
    pub world: World,
    /// Where the contract is, or will be.
    pub contract: Address,
}

/// A [`Call`] whose text has been read.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Prepared {
    pub transaction: Transaction,
    pub reentry: Option<Transaction>,
}

/// The 65 bytes with which one of [`ACCOUNTS`] signs a digest.
pub fn sign(account: usize, digest: B256) -> Option<Vec<u8>> {
    engine::sign(*KEYS.get(account)?, digest)
}

static GENESIS: LazyLock<Chain> = LazyLock::new(|| {
    let mut world = World::default();
    (world.time, world.block) = (START_TIME, 1);
    for account in ACCOUNTS {
        world.set_balance(account, STARTING_ETHER);
    }
    tokens::deploy(&mut world);
    Chain { contract: world.next_contract(ACCOUNTS[0]), world }
});

/// Funded accounts and the test tokens, with no contract yet.
impl Default for Chain {
    fn default() -> Self {
        GENESIS.clone()
    }
}

impl Chain {
    /// Runs a sequence on a new chain. The first outcome is the deployment's, and is the only
    /// one if that failed.
    pub fn replay(program: &Program, sequence: &Sequence) -> Result<(Self, Vec<Outcome>), Error> {
        if sequence.steps.len() > MAX_STEPS {
            return Err(Error(format!("A sequence has at most {MAX_STEPS} steps.")));
        }
        let mut chain = Self::default();
        let mut outcomes = vec![chain.deploy(program, &sequence.deployment)?];
        if outcomes[0].failure.is_none() {
            for (index, step) in sequence.steps.iter().enumerate() {
                let outcome = chain.step(program, step);
                outcomes.push(outcome.map_err(|why| Error(format!("Step {}: {why}", index + 1)))?);
            }
        }
        Ok((chain, outcomes))
    }

    pub fn deploy(&mut self, program: &Program, deployment: &Deployment) -> Result<Outcome, Error> {
        let Deployment { from, arguments, value, approve } = deployment;
        let mut next = self.clone();
        next.contract = self.world.next_contract(self.sender(from)?);
        let transaction = next.transaction(&program.constructor, from, None, arguments, value)?;
        if *approve {
            next.approve_tokens();
        }
        let receipt = next.world.send(&transaction, None);
        let outcome = next.outcome(program, &program.constructor, &receipt);
        if receipt.succeeded() {
            *self = next;
        }
        Ok(outcome)
    }

    /// Every account lets the contract move its test tokens.
    pub fn approve_tokens(&mut self) {
        tokens::approve(&mut self.world, self.contract);
    }

    pub fn step(&mut self, program: &Program, step: &Step) -> Result<Outcome, Error> {
        match step {
            Step::Call(call) => self.call(program, call),
            Step::Wait(seconds) => {
                self.wait(*seconds);
                Ok(Outcome::default())
            }
        }
    }

    pub fn call(&mut self, program: &Program, call: &Call) -> Result<Outcome, Error> {
        let prepared = self.prepare(program, call)?;
        let (receipt, reentered) = self.send(&prepared, None);
        let function = program.at(call.to).function(&call.function)?;
        Ok(Outcome { reentered, ..self.outcome(program, function, &receipt) })
    }

    /// Moves the clock on, and the block number with it.
    pub fn wait(&mut self, seconds: u64) {
        let seconds = seconds.min(MAX_TIME.saturating_sub(self.world.time));
        self.world.time += seconds;
        self.world.block += seconds.div_ceil(SECONDS_PER_BLOCK);
    }

    pub fn prepare(&self, program: &Program, call: &Call) -> Result<Prepared, Error> {
        let transaction = |call: &Call| {
            let function = program.at(call.to).function(&call.function)?;
            let to = Some(self.address(call.to));
            self.transaction(function, &call.from, to, &call.arguments, &call.value)
        };
        if call.reenter.as_ref().is_some_and(|inner| inner.reenter.is_some()) {
            return Err(Error("A call that re-enters cannot be re-entered in turn.".into()));
        }
        let reentry = call.reenter.as_deref().map(transaction).transpose()?;
        Ok(Prepared { transaction: transaction(call)?, reentry })
    }

    /// Also says whether the re-entering call succeeded, if one was made and the whole succeeded.
    pub fn send(
        &mut self,
        call: &Prepared,
        inspector: Option<&mut DynInspector>,
    ) -> (Receipt, Option<bool>) {
        match &call.reentry {
            None => (self.world.send(&call.transaction, inspector), None),
            Some(inner) => reentry::send(&mut self.world, &call.transaction, inner, inspector),
        }
    }

    /// What a function of the contract returns, if it succeeds. Nothing is changed.
    pub fn read(&self, function: &Function, arguments: &[DynSolValue]) -> Option<Vec<DynSolValue>> {
        self.read_at(Target::Contract, GAS_LIMIT, function, arguments)
    }

    pub fn read_at(
        &self,
        target: Target,
        gas: u64,
        function: &Function,
        arguments: &[DynSolValue],
    ) -> Option<Vec<DynSolValue>> {
        let call = Transaction::call(ACCOUNTS[0], self.address(target), function.encode(arguments));
        let receipt = self.world.clone().send(&Transaction { gas, ..call }, None);
        function.decode_output(&receipt.output).filter(|_| receipt.succeeded())
    }

    /// A storage slot of the contract.
    pub fn slot(&self, slot: U256) -> U256 {
        self.world.slot(self.contract, slot)
    }

    pub fn address(&self, target: Target) -> Address {
        match target {
            Target::Contract => self.contract,
            Target::Token => TOKEN,
            Target::Nft => NFT,
        }
    }

    /// Every address that has a name.
    pub fn names(&self) -> impl Iterator<Item = (&'static str, Address)> {
        let contracts = Target::ALL.map(|target| (target.name(), self.address(target)));
        ACCOUNT_NAMES.into_iter().zip(ACCOUNTS).chain(contracts)
    }

    fn sender(&self, from: &str) -> Result<Address, Error> {
        self.parse_address(from).map_err(|why| Error(format!("The caller: {why}")))
    }

    pub(crate) fn transaction(
        &self,
        function: &Function,
        from: &str,
        to: Option<Address>,
        arguments: &[String],
        value: &str,
    ) -> Result<Transaction, Error> {
        let sender = self.sender(from)?;
        let data = function.encode(&self.parse_arguments(function, arguments)?);
        let value = match value.trim() {
            "" => None,
            text => self
                .parse(&DynSolType::Uint(256), text)
                .map_err(|why| Error(format!("The value: {why}")))?
                .as_uint(),
        };
        let (value, funds) = (value.unwrap_or_default().0, self.world.balance(sender));
        if value > funds {
            let funds = format_amount(funds);
            return Err(Error(format!("The value is more than {from} has, which is {funds}.")));
        }
        Ok(Transaction { from: sender, to, value, data, gas: GAS_LIMIT })
    }
}
