//! Calls inside an expression: conversions, built-in functions, and the contract's own views.

use super::super::input::{with_word, word};
use super::{Expression, Fuel, Scope, Value, operators};
use crate::evm::{
    Address, DynSolType, DynSolValue, Mutability, Program, Target, Transaction, U256, keccak256,
};

/// A view that needs more is not checked.
const VIEW_GAS: u64 = 1_000_000;

impl<'a> Scope<'a> {
    pub(super) fn call(
        &self,
        callee: &Expression,
        arguments: &[Expression],
        fuel: Fuel,
    ) -> Option<Value<'a>> {
        let values: Vec<_> =
            arguments.iter().map(|it| self.value(it, fuel)).collect::<Option<_>>()?;
        let loaded: Option<Vec<_>> = values.iter().map(|it| self.load(it.clone())).collect();
        let name = match callee {
            Expression::Name(name) => name,
            Expression::Member(owner, name) => {
                return self.method(owner, name, loaded?, fuel).map(Value::Plain);
            }
            _ => return None,
        };
        let called = loaded.and_then(|it| self.view(name, &it).or_else(|| self.global(name, &it)));
        called.map(Value::Plain).or_else(|| {
            let (parameters, result) = self.names.formulas.get(name)?;
            let locals = parameters.iter().map(String::as_str).zip(values).collect();
            Self { locals, ..*self }.value(result, fuel)
        })
    }

    fn global(&self, name: &str, arguments: &[DynSolValue]) -> Option<DynSolValue> {
        let is_interface = name.starts_with(char::is_uppercase);
        match (name, arguments) {
            ("_msgSender", []) => Some(self.sender.into()),
            ("keccak256", [data]) => {
                Some(DynSolValue::FixedBytes(keccak256(data.abi_encode_packed()), 32))
            }
            (_, [only]) if self.names.enums.contains_key(name) => Some(only.clone()),
            (_, [only @ DynSolValue::Address(_)]) if is_interface || name == "payable" => {
                Some(only.clone()).filter(|_| !self.names.formulas.contains_key(name))
            }
            (_, [only]) => operators::convert(&DynSolType::parse(name).ok()?, only.clone()),
            _ => None,
        }
    }

    fn method(
        &self,
        owner: &Expression,
        name: &str,
        arguments: Vec<DynSolValue>,
        fuel: Fuel,
    ) -> Option<DynSolValue> {
        let library = if let Expression::Name(library) = owner { library.as_str() } else { "" };
        match (library, name, &arguments[..]) {
            ("abi", "encode", _) => Some(DynSolValue::Tuple(arguments).abi_encode_params().into()),
            ("abi", "encodePacked", _) | ("bytes", "concat", _) => {
                Some(DynSolValue::Tuple(arguments).abi_encode_packed().into())
            }
            ("MerkleProof", "verify" | "verifyCalldata", [proof, root, leaf]) => {
                let mut siblings = proof.as_array()?.iter().map(DynSolValue::as_word);
                let top = siblings.try_fold(leaf.as_word()?, |node, sibling| {
                    Some(keccak256([node.min(sibling?), node.max(sibling?)].concat()))
                });
                Some((top? == root.as_word()?).into())
            }
            ("Math", "min", [a, b]) => Some(word(a)?.min(word(b)?).into()),
            ("Math", "max", [a, b]) => Some(word(a)?.max(word(b)?).into()),
            _ => {
                let address = self.plain(owner, fuel)?.as_address()?;
                let target =
                    Target::ALL.into_iter().find(|it| self.chain.address(*it) == address)?;
                self.view_at(
                    self.program.at(target),
                    address,
                    self.chain.contract,
                    name,
                    &arguments,
                )
            }
        }
    }

    /// What a public view of the contract returns to the caller.
    pub(super) fn view(&self, name: &str, arguments: &[DynSolValue]) -> Option<DynSolValue> {
        self.view_at(self.program, self.chain.contract, self.sender, name, arguments)
    }

    fn view_at(
        &self,
        program: &Program,
        address: Address,
        from: Address,
        name: &str,
        arguments: &[DynSolValue],
    ) -> Option<DynSolValue> {
        let function = program.functions.iter().find(|it| {
            it.signature.name == name
                && it.signature.mutability == Mutability::Reads
                && it.inputs.len() == arguments.len()
                && !self.is_deploying
        })?;
        let typed = |(kind, value): (&DynSolType, &DynSolValue)| match word(value) {
            Some(word) => with_word(&operators::convert(kind, U256::ZERO.into())?, word),
            None => kind.matches(value).then(|| value.clone()),
        };
        let arguments: Vec<_> =
            function.inputs.iter().zip(arguments).map(typed).collect::<Option<_>>()?;
        let call = Transaction::call(from, address, function.encode(&arguments));
        let receipt = self.chain.world.clone().send(&Transaction { gas: VIEW_GAS, ..call }, None);
        let results = function.decode_output(&receipt.output).filter(|_| receipt.succeeded())?;
        <[_; 1]>::try_from(results).ok().map(|[only]| only)
    }
}
