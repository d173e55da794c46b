//! Calls in the form that the search works on, and their conversion to and from text.

use crate::evm::{
    ACCOUNTS, Address, Call, Chain, Deployment, DynSolValue, Error, Function, MAX_STEPS, Program,
    Sequence, Step, Target, Transaction, U256, format_amount,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Callee {
    /// `approve` is as in a [`Deployment`].
    Constructor { approve: bool },
    /// The index is in the `functions` of the target's program.
    Function(Target, usize),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Input {
    pub callee: Callee,
    pub from: Address,
    pub arguments: Vec<DynSolValue>,
    pub value: U256,
    /// Seconds that pass first.
    pub wait: u64,
    pub reenter: Option<Box<Input>>,
}

impl Callee {
    pub fn function(self, program: &Program) -> &Function {
        match self {
            Self::Constructor { .. } => &program.constructor,
            Self::Function(target, index) => &program.at(target).functions[index],
        }
    }

    /// Its index, if it is a function of the contract.
    pub fn own(self) -> Option<usize> {
        match self {
            Self::Function(Target::Contract, index) => Some(index),
            _ => None,
        }
    }
}

impl Input {
    pub fn new(callee: Callee, arguments: Vec<DynSolValue>) -> Self {
        Self { callee, from: ACCOUNTS[0], arguments, value: U256::ZERO, wait: 0, reenter: None }
    }

    pub fn transaction(&self, program: &Program, chain: &Chain, gas: u64) -> Transaction {
        let to = match self.callee {
            Callee::Constructor { .. } => None,
            Callee::Function(target, _) => Some(chain.address(target)),
        };
        let data = self.callee.function(program).encode(&self.arguments);
        Transaction { from: self.from, to, value: self.value, data, gas }
    }

    /// The arguments, with lists and tuples opened.
    pub fn leaves(&self) -> Vec<&DynSolValue> {
        let (mut pending, mut leaves): (Vec<_>, _) = (self.arguments.iter().collect(), Vec::new());
        while let Some(value) = pending.pop() {
            match value.as_fixed_seq().or(value.as_array()) {
                Some(items) => pending.extend(items),
                None => leaves.push(value),
            }
        }
        leaves
    }

    /// In the order of [`Self::leaves`].
    pub fn leaves_mut(&mut self) -> Vec<&mut DynSolValue> {
        use DynSolValue::{Array, FixedArray, Tuple};
        let (mut pending, mut leaves) = (self.arguments.iter_mut().collect::<Vec<_>>(), Vec::new());
        while let Some(value) = pending.pop() {
            match value {
                Array(items) | FixedArray(items) | Tuple(items) => pending.extend(items),
                leaf => leaves.push(leaf),
            }
        }
        leaves
    }

    pub fn call(&self, program: &Program, chain: &Chain) -> Call {
        Call {
            from: chain.format_address(self.from),
            to: if let Callee::Function(target, _) = self.callee {
                target
            } else {
                Target::Contract
            },
            function: self.callee.function(program).signature.key.clone(),
            arguments: self.arguments.iter().map(|value| chain.format(value)).collect(),
            value: if self.value.is_zero() { String::new() } else { format_amount(self.value) },
            reenter: self.reenter.as_ref().map(|inner| inner.call(program, chain).into()),
        }
    }

    fn parse(call: &Call, callee: Callee, program: &Program, chain: &Chain) -> Result<Self, Error> {
        let function = callee.function(program);
        let sent = chain.transaction(function, &call.from, None, &call.arguments, &call.value)?;
        let arguments = chain.parse_arguments(function, &call.arguments)?;
        Ok(Self { from: sent.from, value: sent.value, ..Self::new(callee, arguments) })
    }

    pub fn parse_call(call: &Call, program: &Program, chain: &Chain) -> Result<Self, Error> {
        let parse = |call: &Call| {
            let (all, wanted) = (&program.at(call.to).functions, program.at(call.to));
            let key = &wanted.function(&call.function)?.signature.key;
            let index = all.iter().position(|it| it.signature.key == *key).unwrap_or_default();
            Self::parse(call, Callee::Function(call.to, index), program, chain)
        };
        let reenter = call.reenter.as_deref().map(parse).transpose()?.map(Box::new);
        Ok(Self { reenter, ..parse(call)? })
    }
}

/// A new chain on which `deployer` is about to deploy.
pub fn chain_for(deployer: Address) -> Chain {
    let Chain { world, .. } = Chain::default();
    Chain { contract: world.next_contract(deployer), world }
}

/// `inputs` start with the deployment.
pub fn to_sequence(inputs: &[Input], program: &Program) -> Sequence {
    let [first, calls @ ..] = inputs else { return Sequence::default() };
    let chain = chain_for(first.from);
    let Call { from, arguments, value, .. } = first.call(program, &chain);
    let approve = first.callee == Callee::Constructor { approve: true };
    let steps = calls.iter().flat_map(|input| {
        let wait = (input.wait > 0).then_some(Step::Wait(input.wait));
        wait.into_iter().chain([Step::Call(input.call(program, &chain))])
    });
    Sequence { deployment: Deployment { from, arguments, value, approve }, steps: steps.collect() }
}

pub fn from_sequence(sequence: &Sequence, program: &Program) -> Result<Vec<Input>, Error> {
    if sequence.steps.len() > MAX_STEPS {
        return Err(Error(format!("It has more than {MAX_STEPS} steps.")));
    }
    let Deployment { from, arguments, value, approve } = sequence.deployment.clone();
    let mut chain = chain_for(Chain::default().parse_address(&from)?);
    let deployment = Call { from, arguments, value, ..Call::default() };
    let mut inputs =
        vec![Input::parse(&deployment, Callee::Constructor { approve }, program, &chain)?];
    let mut last_time = chain.world.time;
    for step in &sequence.steps {
        match step {
            Step::Wait(seconds) => chain.wait(*seconds),
            Step::Call(call) => {
                let wait = chain.world.time - std::mem::replace(&mut last_time, chain.world.time);
                inputs.push(Input { wait, ..Input::parse_call(call, program, &chain)? });
            }
        }
    }
    Ok(inputs)
}

/// A value as it stands on the EVM's stack, if it fits there.
pub fn word(value: &DynSolValue) -> Option<U256> {
    value.as_word().map(Into::into)
}

/// The value of the same type as `like` that stands on the stack as `word`, if there is one.
pub fn with_word(like: &DynSolValue, word: U256) -> Option<DynSolValue> {
    Some(match *like {
        DynSolValue::Bool(_) if word.bit_len() <= 1 => DynSolValue::Bool(!word.is_zero()),
        DynSolValue::Uint(_, bits) if word.bit_len() <= bits => DynSolValue::Uint(word, bits),
        DynSolValue::Int(_, bits) if word.bit_len().min((!word).bit_len()) < bits => {
            DynSolValue::Int(crate::evm::I256::from_raw(word), bits)
        }
        DynSolValue::Address(_) if word.bit_len() <= 160 => Address::from_word(word.into()).into(),
        DynSolValue::FixedBytes(_, size) if word.trailing_zeros() >= 256 - size * 8 => {
            DynSolValue::FixedBytes(word.into(), size)
        }
        _ => return None,
    })
}
