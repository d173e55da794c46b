//! Changes a call so that one of the comparisons that it met comes out the other way.
//!
//! An operand that equals the caller, the value, the time or an argument is taken to come from it.
//! One that equals an argument of an earlier call is changed there, which opens a commitment
//! without reversing its hash.

use super::super::input::{Input, with_word, word};
use super::guess::Guesser;
use crate::evm::{
    ACCOUNTS, Address, B256, Comparison, DynSolValue, MAX_TIME, Mutability, SECONDS_PER_BLOCK,
    STARTING_ETHER, Trace, U256, sign,
};

/// A number with more bits than this is taken for a hash or an address.
const AMOUNT_BITS: usize = 128;
/// How far back from a revert its cause is looked for.
const LAST_COMPARISONS: usize = 12;
const MAX_BOUNDARIES: usize = 24;

pub enum Change {
    Call(Input),
    /// In the calls so far, the first word becomes the second.
    History(U256, U256),
}

impl Guesser<'_> {
    /// For a call that reverted, the later comparisons are the likelier cause.
    pub fn steer(&mut self, input: &Input, trace: &Trace, reverted: bool) -> Option<Change> {
        if let Some(signed) =
            trace.digest.filter(|_| reverted).and_then(|it| self.signed(input, it, trace))
        {
            return Some(Change::Call(signed));
        }
        let count = trace.comparisons.len();
        let end = if reverted { count } else { self.random.below(count) + 1 }.min(count);
        let recent = || trace.comparisons[..end].iter().rev().take(LAST_COMPARISONS);
        let mut skipped = None;
        for comparison in recent() {
            for (from, to) in self.flips(comparison) {
                let change = self.substitute(input, from, to).map(Change::Call);
                let Some(change) = change.or_else(|| self.rewrite(comparison, from, to)) else {
                    continue;
                };
                if self.random.percent(if skipped.is_some() { 50 } else { 80 }) {
                    return Some(change);
                }
                skipped.get_or_insert(change);
            }
            if is_plain(comparison.left.max(comparison.right))
                && self.random.percent(if comparison.is_order { 25 } else { 70 })
            {
                let (from, to) = self.flips(comparison)[0];
                if let Some(shifted) = self.shift(input, from, to) {
                    return Some(Change::Call(shifted));
                }
            }
        }
        skipped.or_else(|| self.commit(input, trace).filter(|_| reverted))
    }

    /// The call with each input that was compared put on its bound, and just beside it.
    pub fn boundaries(&mut self, input: &Input, trace: &Trace) -> Vec<Input> {
        let mut inputs = Vec::new();
        for it in trace.comparisons.iter().filter(|it| it.is_order) {
            for (from, bound) in [(it.left, it.right), (it.right, it.left)] {
                for to in [bound, bound.saturating_add(U256::ONE), bound.saturating_sub(U256::ONE)]
                {
                    let changed = self.substitute(input, from, to);
                    inputs.extend(changed.filter(|it| !inputs.contains(it)));
                }
            }
        }
        inputs.truncate(MAX_BOUNDARIES);
        inputs
    }

    /// Each operand, with what it would have to be.
    fn flips(&mut self, &Comparison { left, right, is_order }: &Comparison) -> [(U256, U256); 2] {
        // Now and then one off, to stand on the other side of a boundary.
        let is_strict = is_order && (left >= right) != self.random.percent(10);
        let step = U256::from(is_strict);
        let flips = [(left, right.saturating_sub(step)), (right, left.saturating_add(step))];
        if self.random.percent(50) { flips } else { [flips[1], flips[0]] }
    }

    fn substitute(&mut self, input: &Input, from: U256, to: U256) -> Option<Input> {
        let mut options = Vec::new();
        let account = ACCOUNTS.into_iter().find(|it| number(*it) == to);
        if let Some(account) = account.filter(|_| from == number(input.from)) {
            options.push(Input { from: account, ..input.clone() });
        }
        if from == input.value {
            options.extend(self.paying(input, to));
        }
        if let Some(world) = self.node.map(|node| &node.chain.world) {
            let block = world.block + input.wait.div_ceil(SECONDS_PER_BLOCK);
            if from == U256::from(world.time + input.wait) {
                options.extend(self.waiting(input, to.checked_sub(U256::from(world.time))));
            } else if from == U256::from(block) && to > from && self.random.percent(20) {
                let seconds =
                    (to - U256::from(world.block)).checked_mul(U256::from(SECONDS_PER_BLOCK));
                options.extend(self.waiting(input, seconds));
            }
        }
        for (at, leaf) in input.leaves().into_iter().enumerate() {
            if word(leaf) == Some(from) {
                options.extend(with_leaf(input, at, to));
            }
        }
        options.retain(|option| option != input);
        (!options.is_empty()).then(|| options.swap_remove(self.random.below(options.len())))
    }

    /// The operand may be a sum or a multiple of an input, which then moves with it.
    fn shift(&mut self, input: &Input, from: U256, to: U256) -> Option<Input> {
        let is_scaled = self.random.percent(50);
        let moved = |now: U256| match from.checked_div(now).filter(|_| is_scaled) {
            None => now.checked_add(to)?.checked_sub(from),
            Some(U256::ZERO) => now.checked_mul(to)?.checked_div(from),
            Some(factor) => Some(to.checked_sub(from % now)?.div_ceil(factor)),
        };
        let mut options = Vec::from_iter(moved(input.value).and_then(|it| self.paying(input, it)));
        options.extend(self.waiting(input, moved(U256::from(input.wait))));
        for (at, leaf) in input.leaves().into_iter().enumerate() {
            let number = leaf.as_uint().and_then(|(number, _)| moved(number));
            options.extend(number.and_then(|number| with_leaf(input, at, number)));
        }
        options.retain(|option| option != input);
        (!options.is_empty()).then(|| options.swap_remove(self.random.below(options.len())))
    }

    fn paying(&self, input: &Input, value: U256) -> Option<Input> {
        let mutability = input.callee.function(&self.judge.program).signature.mutability;
        let is_possible = mutability == Mutability::Payable && value < STARTING_ETHER >> 4;
        is_possible.then(|| Input { value, ..input.clone() })
    }

    fn waiting(&self, input: &Input, seconds: Option<U256>) -> Option<Input> {
        let wait =
            u64::try_from(seconds?).ok().filter(|it| *it < MAX_TIME >> 6 && self.node.is_some())?;
        Some(Input { wait, ..input.clone() })
    }

    /// Changing the past costs a replay, so it is kept mostly for hashes.
    fn rewrite(&mut self, comparison: &Comparison, from: U256, to: U256) -> Option<Change> {
        let is_hash = !comparison.is_order && to.bit_len() > 160;
        let is_wanted =
            from > U256::ONE && from != to && self.random.percent(if is_hash { 100 } else { 6 });
        let gave = |input: &Input| input.leaves().into_iter().any(|it| word(it) == Some(from));
        let was_given = is_wanted && self.node?.ancestry().any(|node| gave(&node.input));
        was_given.then_some(Change::History(from, to))
    }

    /// A commitment may be a mapping's key, which no comparison shows.
    fn commit(&mut self, input: &Input, trace: &Trace) -> Option<Change> {
        let earlier = self.node?.ancestry().flat_map(|node| node.input.leaves());
        let given: Vec<_> =
            earlier.filter(|it| it.as_fixed_bytes().is_some()).filter_map(word).collect();
        let own: Vec<_> = input.leaves().into_iter().filter_map(word).collect();
        let keys = trace
            .preimages
            .iter()
            .filter(|it| it.len() == 64)
            .map(|it| U256::from_be_slice(&it[..32]));
        let keys: Vec<_> = keys
            .filter(|it| it.bit_len() > 160 && !own.contains(it) && !given.contains(it))
            .collect();
        Some(Change::History(*self.random.pick(&given)?, *self.random.pick(&keys)?))
    }

    /// The call with a true signature, by the account that the code expected if it shows one.
    fn signed(&mut self, input: &Input, digest: B256, trace: &Trace) -> Option<Input> {
        let operands = trace.comparisons.iter().rev().take(3).flat_map(|it| [it.left, it.right]);
        let mut expected =
            operands.filter_map(|word| ACCOUNTS.iter().position(|it| number(*it) == word));
        let expected = expected.next().filter(|_| self.random.percent(85));
        let signature =
            sign(expected.unwrap_or_else(|| self.random.below(ACCOUNTS.len())), digest)?;
        let mut signed = input.clone();
        let parameters = &input.callee.function(&self.judge.program).signature.inputs;
        for (parameter, argument) in parameters.iter().zip(&mut signed.arguments) {
            let part = match parameter.name.trim_matches('_') {
                "r" => &signature[..32],
                "s" => &signature[32..64],
                "v" => &signature[64..],
                _ => continue,
            };
            *argument = with_word(argument, U256::from_be_slice(part))?;
        }
        let mut places = signed.leaves_mut();
        places.retain(|leaf| leaf.as_bytes().is_some_and(|it| it.len() == signature.len()));
        let at = self.random.below(places.len());
        if let Some(place) = places.get_mut(at) {
            **place = DynSolValue::Bytes(signature);
        }
        (signed != *input).then_some(signed)
    }
}

/// Puts `to` wherever the arguments have `from`.
pub fn replace(input: &mut Input, from: U256, to: U256) {
    for leaf in input.leaves_mut().into_iter().filter(|leaf| word(leaf) == Some(from)) {
        if let Some(value) = with_word(leaf, to) {
            *leaf = value;
        }
    }
}

fn with_leaf(input: &Input, at: usize, word: U256) -> Option<Input> {
    let mut changed = input.clone();
    let leaf = changed.leaves_mut().into_iter().nth(at)?;
    *leaf = with_word(leaf, word)?;
    Some(changed)
}

fn number(address: Address) -> U256 {
    address.into_word().into()
}

fn is_plain(number: U256) -> bool {
    number.bit_len() <= AMOUNT_BITS
}
