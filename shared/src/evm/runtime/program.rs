//! A compiled contract: its bytecode, and its functions ready to be encoded.

use alloy_dyn_abi::{DynSolType, DynSolValue, Specifier};
use alloy_json_abi::{JsonAbi, Param, StateMutability};
use alloy_primitives::Bytes;

use super::Error;
use crate::evm::{Mutability, Parameter, Signature};
use crate::wire::Artifacts;

#[derive(Clone, Debug)]
pub struct Program {
    pub abi: JsonAbi,
    /// Its prefix is the bytecode.
    pub constructor: Function,
    /// By name, then `receive` and `fallback`.
    pub functions: Vec<Function>,
}

#[derive(Clone, Debug)]
pub struct Function {
    pub signature: Signature,
    /// What comes before the arguments: usually the selector.
    pub prefix: Bytes,
    pub inputs: Vec<DynSolType>,
    pub outputs: Vec<DynSolType>,
}

/// A selector that no function is likely to have.
const UNKNOWN_SELECTOR: [u8; 4] = [0xff, 0xff, 0xff, 0xfe];

impl Program {
    pub fn new(artifacts: &Artifacts) -> Result<Self, Error> {
        Self::from_parts(&artifacts.abi.to_string(), &artifacts.bytecode)
    }

    /// From the ABI as JSON and the creation code as hex.
    pub fn from_parts(abi: &str, bytecode: &str) -> Result<Self, Error> {
        let abi: JsonAbi = serde_json::from_str(abi)
            .map_err(|error| Error(format!("The contract's ABI cannot be read: {error}.")))?;
        if bytecode.contains("__") {
            return Err(Error(
                "The contract must be linked to a library. Make the library's functions internal."
                    .into(),
            ));
        }
        let code = bytecode.parse::<Bytes>().ok().filter(|code| !code.is_empty());
        let code = code.ok_or_else(|| Error("The contract has no bytecode to deploy.".into()))?;
        let (inputs, mutability) = match &abi.constructor {
            Some(constructor) => (&constructor.inputs[..], constructor.state_mutability),
            None => (&[][..], StateMutability::NonPayable),
        };
        let constructor = Function::new("constructor", code, inputs, &[], mutability)?;

        let mut functions = Vec::new();
        for overloads in abi.functions.values() {
            for item in overloads {
                let (selector, mutability) = (item.selector().into(), item.state_mutability);
                let mut function =
                    Function::new(&item.name, selector, &item.inputs, &item.outputs, mutability)?;
                if overloads.len() > 1 {
                    function.signature.key = item.signature();
                }
                functions.push(function);
            }
        }
        if let Some(item) = &abi.receive {
            functions.push(Function::new(
                "receive",
                Bytes::new(),
                &[],
                &[],
                item.state_mutability,
            )?);
        }
        if let Some(item) = &abi.fallback {
            let selector = UNKNOWN_SELECTOR.into();
            functions.push(Function::new("fallback", selector, &[], &[], item.state_mutability)?);
        }
        Ok(Self { abi, constructor, functions })
    }

    /// The function with this name or signature.
    pub fn function(&self, key: &str) -> Result<&Function, Error> {
        let key: String = key.split_whitespace().collect();
        let name = key.split('(').next().unwrap_or_default();
        let named = || self.functions.iter().filter(|function| function.signature.name == name);
        if let Some(found) = named().find(|f| f.signature.key == key || f.canonical() == key) {
            return Ok(found);
        }
        let choices: Vec<_> = named().map(|f| format!("`{}`", f.canonical())).collect();
        Err(Error(if choices.is_empty() {
            format!("The contract has no function `{name}`.")
        } else {
            format!("Write {} for `{key}`.", choices.join(" or "))
        }))
    }
}

impl Function {
    fn new(
        name: &str,
        prefix: Bytes,
        inputs: &[Param],
        outputs: &[Param],
        mutability: StateMutability,
    ) -> Result<Self, Error> {
        let types = |parameters: &[Param]| {
            let resolved: Result<_, _> = parameters.iter().map(Param::resolve).collect();
            resolved.map_err(|error| Error(format!("`{name}` has an unsupported type: {error}.")))
        };
        let signature = Signature {
            name: name.into(),
            key: name.into(),
            inputs: inputs.iter().map(parameter).collect(),
            outputs: outputs.iter().map(parameter).collect(),
            mutability: match mutability {
                StateMutability::Pure | StateMutability::View => Mutability::Reads,
                StateMutability::NonPayable => Mutability::Writes,
                StateMutability::Payable => Mutability::Payable,
            },
        };
        Ok(Self { signature, prefix, inputs: types(inputs)?, outputs: types(outputs)? })
    }

    /// Such as `bid(uint256)`.
    pub fn canonical(&self) -> String {
        let kinds: Vec<_> = self.signature.inputs.iter().map(|input| &*input.kind).collect();
        format!("{}({})", self.signature.name, kinds.join(","))
    }

    /// The call's data. The arguments must be of its input types.
    pub fn encode(&self, arguments: &[DynSolValue]) -> Bytes {
        let mut data = self.prefix.to_vec();
        if arguments.iter().all(DynSolValue::is_word) {
            for word in arguments.iter().filter_map(DynSolValue::as_word) {
                data.extend_from_slice(word.as_slice());
            }
        } else {
            data.extend(DynSolValue::Tuple(arguments.to_vec()).abi_encode_params());
        }
        data.into()
    }

    pub fn decode_output(&self, output: &[u8]) -> Option<Vec<DynSolValue>> {
        match DynSolType::Tuple(self.outputs.clone()).abi_decode_params(output) {
            Ok(DynSolValue::Tuple(values)) => Some(values),
            _ => None,
        }
    }
}

fn parameter(item: &Param) -> Parameter {
    let kind = item.selector_type().into_owned();
    let declared = item.internal_type.as_ref().map(ToString::to_string);
    Parameter { name: item.name.clone(), declared: declared.filter(|name| *name != kind), kind }
}
