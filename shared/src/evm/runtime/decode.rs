//! Turns receipts into names and values: what was returned, emitted or reverted with.

use alloy_dyn_abi::{DynSolType, DynSolValue, EventExt, JsonAbiExt};
use alloy_primitives::{Log, U256, hex};
use engine::revm::context::result::HaltReason;
use engine::{Receipt, Status};

use super::{Chain, Function, Program};
use crate::evm::{Event, Outcome, Reading, Target};

/// The selectors of `Error(string)` and `Panic(uint256)`.
const ERROR: [u8; 4] = hex!("08c379a0");
const PANIC: [u8; 4] = hex!("4e487b71");

impl Chain {
    pub fn outcome(&self, program: &Program, function: &Function, receipt: &Receipt) -> Outcome {
        let names = function.signature.outputs.iter().map(|output| &output.name);
        let returned = function.decode_output(&receipt.output).filter(|_| receipt.succeeded());
        Outcome {
            failure: self.failure(program, receipt),
            returned: self.readings(names.zip(returned.unwrap_or_default())),
            events: receipt.logs.iter().map(|log| self.event(program, log)).collect(),
            gas: receipt.gas,
            reentered: None,
        }
    }

    /// Why a transaction failed, if it did.
    pub fn failure(&self, program: &Program, receipt: &Receipt) -> Option<String> {
        Some(match &receipt.status {
            Status::Success => return None,
            Status::Reverted => self.revert_reason(program, &receipt.output),
            Status::Halted(HaltReason::OutOfGas(_)) => "it ran out of gas".into(),
            Status::Halted(HaltReason::InvalidFEOpcode) => "an assertion failed".into(),
            Status::Halted(
                HaltReason::CreateContractSizeLimit | HaltReason::CreateInitCodeSizeLimit,
            ) => "the contract is too large to deploy".into(),
            Status::Halted(reason) => format!("the EVM halted ({reason})"),
            Status::Refused(reason) => reason.clone(),
        })
    }

    pub fn event(&self, program: &Program, log: &Log) -> Event {
        let emitter = self.format_address(log.address);
        let target = Target::ALL.into_iter().find(|target| self.address(*target) == log.address);
        let known = program.at(target.unwrap_or_default()).abi.events();
        // An anonymous event has no selector to tell it by, so it is tried last.
        let (anonymous, named): (Vec<_>, Vec<_>) = known.partition(|event| event.anonymous);
        for event in named.into_iter().chain(anonymous) {
            let Ok(decoded) = event.decode_log(log) else { continue };
            let (mut indexed, mut body) = (decoded.indexed.into_iter(), decoded.body.into_iter());
            let values = event.inputs.iter().filter_map(|input| {
                Some((&input.name, if input.indexed { indexed.next() } else { body.next() }?))
            });
            return Event { emitter, name: event.name.clone(), values: self.readings(values) };
        }
        let raw = log.topics().iter().map(ToString::to_string).chain([log.data.data.to_string()]);
        let values = raw.map(|value| Reading { name: String::new(), value }).collect();
        Event { emitter, name: "log".into(), values }
    }

    fn revert_reason(&self, program: &Program, output: &[u8]) -> String {
        let Some((selector, data)) = output.split_first_chunk::<4>() else {
            return "no reason given".into();
        };
        let standard = match *selector {
            ERROR => DynSolType::String.abi_decode(data).ok(),
            PANIC => DynSolType::Uint(256).abi_decode(data).ok(),
            _ => None,
        };
        match standard {
            Some(DynSolValue::String(text)) => return text,
            Some(DynSolValue::Uint(code, _)) => return panic_reason(code),
            _ => {}
        }
        let known = Target::ALL.into_iter().flat_map(|target| program.at(target).abi.errors());
        for error in known.filter(|error| error.selector() == *selector) {
            let Ok(values) = error.abi_decode_input(data) else { continue };
            let values = self.readings(error.inputs.iter().map(|input| &input.name).zip(values));
            return Event { name: error.name.clone(), values, ..Event::default() }.to_string();
        }
        format!("an unknown error, {}", hex::encode_prefixed(output))
    }

    fn readings<'a>(
        &self,
        values: impl Iterator<Item = (&'a String, DynSolValue)>,
    ) -> Vec<Reading> {
        let reading = |(name, value): (&String, _)| Reading {
            name: name.clone(),
            value: self.format_quoted(&value),
        };
        values.map(reading).collect()
    }
}

fn panic_reason(code: U256) -> String {
    let reason = match code.saturating_to::<u8>() {
        0x01 => "an assertion failed",
        0x11 => "arithmetic overflow or underflow",
        0x12 => "division by zero",
        0x21 => "a value is not a member of its enum",
        0x31 => "pop from an empty array",
        0x32 => "an index is out of bounds",
        0x41 => "too much memory was allocated",
        0x51 => "a function variable was never set",
        _ => "an internal error",
    };
    format!("{reason} (panic {code:#x})")
}
