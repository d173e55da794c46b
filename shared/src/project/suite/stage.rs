//! Runs the calls of a test, to see what it should expect.

use alloy_dyn_abi::EventExt;

use super::{Approval, Expectation, Group, Logged, Reader, Reason, Test, involves_tokens};
use crate::evm::{
    Chain, DynSolType, DynSolValue, GAS_LIMIT, Log, Prepared, Program, Receipt, Sequence, Status,
    Trace, keccak256,
};
use crate::fsm::Fsm;
use crate::verify::{Callee, Input, Key, Report, chain_for, from_sequence};

pub struct Stage<'a> {
    pub fsm: &'a Fsm,
    pub report: &'a Report,
    pub program: &'a Program,
    pub readers: &'a [Reader],
}

/// One call, or the deployment.
pub struct Scene {
    pub before: Chain,
    pub after: Chain,
    pub receipt: Receipt,
    pub trace: Trace,
}

impl Stage<'_> {
    /// `None` if no test could spell these calls.
    pub fn inputs(&self, sequence: &Sequence) -> Option<Vec<Input>> {
        let inputs = from_sequence(sequence, self.program).ok()?;
        let mut values = inputs.iter().flat_map(Input::leaves);
        (!values.any(|value| matches!(value, DynSolValue::Function(_)))).then_some(inputs)
    }

    pub fn send(&self, chain: &Chain, input: &Input) -> Scene {
        let mut before = chain.clone();
        before.wait(input.wait);
        let transaction = |input: &Input| input.transaction(self.program, &before, GAS_LIMIT);
        let reentry = input.reenter.as_deref().map(transaction);
        let prepared = Prepared { transaction: transaction(input), reentry };
        let (mut after, mut trace) = (before.clone(), Trace::new(before.contract, None));
        let (receipt, _) = after.send(&prepared, Some(&mut trace));
        Scene { before, after, receipt, trace }
    }

    /// The last of the inputs, if all before it succeed.
    pub fn play(&self, inputs: &[Input]) -> Option<Scene> {
        self.play_spaced(inputs, 0)
    }

    /// With so many more blocks before each call.
    pub fn play_spaced(&self, inputs: &[Input], blocks: u64) -> Option<Scene> {
        let (last, earlier) = inputs.split_last()?;
        let mut chain = chain_for(inputs[0].from);
        if inputs[0].callee == (Callee::Constructor { approve: true }) {
            chain.approve_tokens();
        }
        chain.world.block += blocks;
        for input in earlier {
            let scene = self.send(&chain, input);
            chain = scene.receipt.succeeded().then_some(scene.after)?;
            chain.world.block += blocks;
        }
        Some(self.send(&chain, last))
    }

    /// The items that a call touched, with their reader's index. Those that it moved come first.
    pub fn touched(&self, scene: &Scene) -> Vec<(usize, Key)> {
        let readers = self.readers.iter().enumerate();
        let keys = |(at, it): (usize, &Reader)| {
            it.store.touched(&scene.trace).into_iter().map(move |key| (at, key))
        };
        let mut touched: Vec<_> = readers.flat_map(keys).collect();
        touched.sort_by_key(|(at, key)| {
            self.readers[*at].state(&scene.before, key)
                == self.readers[*at].state(&scene.after, key)
        });
        touched
    }

    pub fn test(
        &self,
        group: Group,
        title: String,
        inputs: Vec<Input>,
        expectation: Expectation,
    ) -> Test {
        let unapproved =
            Input { callee: Callee::Constructor { approve: false }, ..inputs[0].clone() };
        let approval = if unapproved == inputs[0] || !inputs.iter().any(involves_tokens) {
            Approval::Never
        } else if self.play(&[unapproved]).is_some_and(|scene| scene.receipt.succeeded()) {
            Approval::AfterDeployment
        } else {
            Approval::BeforeDeployment
        };
        Test { group, title, inputs, approval, expectation }
    }

    /// The contract's own events. A log holds only the hash of an indexed string, so the string is
    /// looked for among the arguments, and an event is left out if that fails.
    pub fn events(&self, scene: &Scene, inputs: &[Input]) -> Vec<Logged> {
        let unhash = |kind: &DynSolType, hash: DynSolValue| {
            let mut texts = inputs.iter().flat_map(Input::leaves).filter(|it| kind.matches(it));
            texts.find(|it| Some(keccak256(it.abi_encode_packed())) == hash.as_word()).cloned()
        };
        let decode = |log: &Log| {
            let mut named = self.program.abi.events().filter(|event| !event.anonymous);
            let (event, decoded) = named.find_map(|it| Some((it, it.decode_log(log).ok()?)))?;
            let (mut indexed, mut body) = (decoded.indexed.into_iter(), decoded.body.into_iter());
            let values = event.inputs.iter().map(|input| {
                let kind = DynSolType::parse(&input.selector_type()).ok()?;
                let value = if input.indexed { indexed.next() } else { body.next() }?;
                if kind.matches(&value) { Some(value) } else { unhash(&kind, value) }
            });
            Some(Logged {
                event: event.clone(),
                values: values.collect::<Option<_>>()?,
                is_exact: true,
            })
        };
        let own = scene.receipt.logs.iter().filter(|log| log.address == scene.after.contract);
        own.filter_map(decode).collect()
    }

    /// Why a call reverted, if it did.
    pub fn reason(&self, scene: &Scene) -> Option<Reason> {
        if scene.receipt.status != Status::Reverted {
            return None;
        }
        let output = &scene.receipt.output;
        let mut errors = self.program.abi.errors();
        let custom = errors.find(|error| output.starts_with(error.selector().as_slice()));
        let text = output.strip_prefix(&keccak256("Error(string)")[..4]);
        let text = text.and_then(|data| DynSolType::String.abi_decode(data).ok());
        Some(match (custom, text) {
            (_, Some(DynSolValue::String(text))) => Reason::Text(text),
            (Some(error), _) => Reason::Custom(error.clone()),
            _ => Reason::Other,
        })
    }

    pub fn function_name(&self, input: &Input) -> &str {
        &input.callee.function(self.program).signature.name
    }
}
