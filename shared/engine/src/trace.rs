//! Watches a transaction for what a search can learn from: comparisons, hashes and branches.

use std::collections::BTreeSet;
use std::hash::{DefaultHasher, Hash, Hasher};

use revm::Inspector;
use revm::bytecode::opcode::*;
use revm::interpreter::interpreter_types::Jumps;
use revm::interpreter::{CallInputs, CallOutcome, Interpreter};
use revm::primitives::{Address, B256, U256};

use crate::Context;

/// The last ones decide how a call ends.
const MAX_COMPARISONS: usize = 128;
/// A slot, after a mapping's key of up to 256 bytes.
const MAX_PREIMAGE_BYTES: usize = 288;
/// What `transfer` and `send` give, which is too little to call back with.
const STIPEND: u64 = 2_300;
const ECRECOVER: Address = Address::with_last_byte(1);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Comparison {
    pub left: U256,
    pub right: U256,
    /// It asks whether `left < right`, rather than whether they are equal.
    pub is_order: bool,
}

/// The slots of the contract that a transaction has changed so far, with their values.
pub type Changes = Vec<(U256, U256)>;

#[derive(Clone, Debug, Default)]
pub struct Trace {
    pub comparisons: Vec<Comparison>,
    /// What the contract hashed. The keys of its mappings are among these.
    pub preimages: BTreeSet<Vec<u8>>,
    /// What the contract read or wrote.
    pub slots: BTreeSet<U256>,
    /// Whom the contract called with enough gas to call back.
    pub callees: BTreeSet<Address>,
    /// The last digest whose signer was recovered.
    pub digest: Option<B256>,
    /// Storage before and after a call that re-entered, succeeded and had an effect.
    pub reentry: Option<[Changes; 2]>,
    contract: Address,
    reenterer: Option<Address>,
    /// Storage and the number of logs, at the start of the call that re-enters.
    entered: Option<(Changes, usize)>,
    depth: usize,
    branches: [u64; 32],
}

impl Trace {
    pub fn new(contract: Address, reenterer: Option<Address>) -> Self {
        Self { contract, reenterer, ..Self::default() }
    }

    /// A hash of the branches that the contract took, however often and in whatever order.
    pub fn path(&self) -> u64 {
        let mut hasher = DefaultHasher::new();
        self.branches.hash(&mut hasher);
        hasher.finish()
    }

    fn compare(&mut self, left: U256, right: U256, is_order: bool) {
        if self.comparisons.len() == MAX_COMPARISONS {
            self.comparisons.drain(..MAX_COMPARISONS / 2);
        }
        // Every argument is compared with its own cleaned copy.
        if is_order || left != right {
            self.comparisons.push(Comparison { left, right, is_order });
        }
    }

    fn reenters(&self, call: &CallInputs) -> bool {
        self.depth > 0
            && call.target_address == self.contract
            && Some(call.caller) == self.reenterer
    }

    fn effects(&self, context: &Context) -> (Changes, usize) {
        let journal = &context.journaled_state;
        let account = journal.state.get(&self.contract);
        let changed = account.into_iter().flat_map(|account| account.changed_storage_slots());
        let mut changes: Changes = changed.map(|(slot, it)| (*slot, it.present_value)).collect();
        changes.sort_unstable();
        (changes, journal.logs.len())
    }

    fn observe(&mut self, opcode: u8, interpreter: &Interpreter) {
        let [.., second, top] = interpreter.stack.data()[..] else { return };
        let (at, is_own) =
            (interpreter.bytecode.pc(), interpreter.input.target_address == self.contract);
        match opcode {
            LT | SLT => self.compare(top, second, true),
            GT | SGT => self.compare(second, top, true),
            EQ => self.compare(top, second, false),
            // The optimizer tests for inequality with these.
            SUB | XOR => {
                let next = interpreter.bytecode.original_byte_slice().get(at + 1..);
                if let Some([ISZERO, ..] | [PUSH1, _, JUMPI, ..] | [PUSH2, _, _, JUMPI, ..]) = next
                {
                    self.compare(top, second, false);
                }
            }
            JUMPI if is_own => {
                let bit = (at * 2 + usize::from(second.is_zero())) % 2039;
                self.branches[bit / 64] |= 1 << (bit % 64);
            }
            KECCAK256 if is_own => {
                let (start, length): (usize, usize) = (top.saturating_to(), second.saturating_to());
                let memory = interpreter.memory.context_memory();
                let hashed = memory.get(start..start.saturating_add(length));
                let wanted = hashed.filter(|it| (32..=MAX_PREIMAGE_BYTES).contains(&it.len()));
                self.preimages.extend(wanted.map(<[u8]>::to_vec));
            }
            _ => {}
        }
    }
}

impl Inspector<Context> for Trace {
    fn step(&mut self, interpreter: &mut Interpreter, _: &mut Context) {
        match interpreter.bytecode.opcode() {
            SLOAD | SSTORE if interpreter.input.target_address == self.contract => {
                self.slots.extend(interpreter.stack.data().last());
            }
            opcode @ (LT | SLT | GT | SGT | EQ | SUB | XOR | JUMPI | KECCAK256) => {
                self.observe(opcode, interpreter);
            }
            _ => {}
        }
    }

    fn call(&mut self, context: &mut Context, call: &mut CallInputs) -> Option<CallOutcome> {
        if call.target_address == ECRECOVER {
            self.digest = call.input.bytes(context).first_chunk::<32>().map(B256::from);
        } else if call.caller == self.contract && !call.is_static && call.gas_limit > STIPEND {
            self.callees.insert(call.target_address);
        } else if self.reenters(call) {
            self.entered = Some(self.effects(context));
        }
        self.depth += 1;
        None
    }

    fn call_end(&mut self, context: &mut Context, call: &CallInputs, outcome: &mut CallOutcome) {
        self.depth -= 1;
        if self.reenters(call) && outcome.result.is_ok() {
            let after = self.effects(context);
            let before = self.entered.take().filter(|before| *before != after);
            self.reentry = before.map(|before| [before.0, after.0]);
        }
    }
}
