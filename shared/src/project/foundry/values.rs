//! Values and calls as Solidity.

use alloy_json_abi::{InternalType, Param};
use alloy_primitives::hex;

use super::symbols::Symbols;
use crate::evm::{Address, CONTRACT_NAME, Chain, DynSolValue, Target, U256, format_amount};
use crate::print::text::prose::string_literal;
use crate::project::files::Plan;
use crate::project::language::{Names, duration, since_start};
use crate::verify::{Callee, Input};

/// What the supporting contracts declare, and the tests' own names.
const RESERVED: &str = "vm Vm Log Scenario WithTokens WithReentry Reenterer TestToken TestNft \
    Deploy run setUp ISSUER accounts skip entry elements stored returned attempt send fail \
    assertState logged issueTokens deployTokens approveTokens fundDeployment reenter stopReentering \
    value key0 key1 key2 key3 succeeded";

pub struct Writer<'a> {
    pub plan: &'a Plan<'a>,
    pub names: Names,
    pub symbols: Symbols<'a>,
    /// Names the addresses of the test that is being written.
    chain: Chain,
    /// The statements that fill the arrays of the values written so far.
    preparations: Vec<String>,
    arrays: usize,
}

/// A parameter's type as the source has it, and its fields.
#[derive(Clone, Copy)]
pub struct Declared<'a> {
    pub name: &'a str,
    pub fields: &'a [Param],
}

pub fn type_name(abi: &str, internal: Option<&InternalType>) -> String {
    internal.map_or(abi.into(), ToString::to_string)
}

pub fn seconds(seconds: u64) -> String {
    let (count, unit) = duration(seconds);
    unit.map_or(count.to_string(), |unit| format!("{count} {unit}"))
}

impl<'a> Writer<'a> {
    pub fn new(plan: &'a Plan<'a>) -> Self {
        let names = Names::new(plan.name, &plan.suite, RESERVED);
        let (symbols, chain) = (Symbols::new(plan), Chain::default());
        Self { plan, names, symbols, chain, preparations: Vec::new(), arrays: 0 }
    }

    pub fn begin(&mut self, chain: Chain) {
        (self.chain, self.arrays) = (chain, 0);
    }

    pub fn contract_type(&mut self) -> String {
        self.symbols.name(self.plan.name, &mut self.names.all)
    }

    pub fn take_preparations(&mut self) -> Vec<String> {
        std::mem::take(&mut self.preparations)
    }

    pub fn address(&self, address: Address) -> String {
        match self.chain.format_address(address) {
            name if name == CONTRACT_NAME => format!("address({})", self.names.contract),
            name if Target::ALL.iter().any(|it| it.name() == name) => format!("address({name})"),
            other => other,
        }
    }

    pub fn target(&self, input: &Input) -> &str {
        match input.callee {
            Callee::Function(target @ (Target::Token | Target::Nft), _) => target.name(),
            _ => &self.names.contract,
        }
    }

    /// A call or a creation. `None` for `receive` and `fallback`, which have no such form.
    pub fn call(&mut self, input: &Input) -> Option<String> {
        let function = input.callee.function(&self.plan.suite.program);
        let callee = match (input.callee, &*function.signature.name) {
            (Callee::Constructor { .. }, _) => format!("new {}", self.contract_type()),
            (_, "receive" | "fallback") => return None,
            (_, name) => format!("{}.{name}", self.target(input)),
        };
        Some(format!("{callee}{}({})", payment(input.value), self.arguments(input).join(", ")))
    }

    /// The lines that deploy it, with each argument after its name.
    pub fn named_creation(&mut self, input: &Input) -> Vec<String> {
        let start = format!(
            "{} = new {}{}(",
            self.names.contract.clone(),
            self.contract_type(),
            payment(input.value)
        );
        let (arguments, parameters) = (self.arguments(input), self.parameters(input));
        if arguments.is_empty() {
            return vec![start + ");"];
        }
        let lines = arguments.iter().zip(parameters).enumerate().map(|(at, (value, parameter))| {
            let comma = if at + 1 < arguments.len() { "," } else { "" };
            format!("    {value}{comma} // {} {}", parameter.ty, parameter.name).trim_end().into()
        });
        [start].into_iter().chain(lines).chain([");".into()]).collect()
    }

    /// The target, the value and the data of a call, as arguments.
    pub fn raw_call(&mut self, input: &Input) -> String {
        let function = input.callee.function(&self.plan.suite.program);
        let data = match &*function.signature.name {
            "receive" | "fallback" => format!("hex\"{}\"", hex::encode(&function.prefix)),
            _ => self.encoding(&function.canonical(), input),
        };
        format!("address({}), {}, {data}", self.target(input), amount(input.value))
    }

    fn encoding(&mut self, signature: &str, input: &Input) -> String {
        let arguments = self.typed_arguments(input, true).into_iter();
        let parts: Vec<_> = [string_literal(signature)].into_iter().chain(arguments).collect();
        format!("abi.encodeWithSignature({})", parts.join(", "))
    }

    fn parameters(&self, input: &Input) -> &'a [Param] {
        let program = &self.plan.suite.program;
        let Callee::Function(target, _) = input.callee else {
            return program.abi.constructor.as_ref().map_or(&[], |it| &it.inputs);
        };
        let signature = input.callee.function(program).canonical();
        let found = program.at(target).abi.functions().find(|it| it.signature() == signature);
        found.map_or(&[], |it| &it.inputs)
    }

    fn arguments(&mut self, input: &Input) -> Vec<String> {
        let signature = &input.callee.function(&self.plan.suite.program).signature;
        self.typed_arguments(input, signature.key != signature.name)
    }

    /// A literal fits several types, so one that must choose an overload or an encoding is cast.
    fn typed_arguments(&mut self, input: &Input, casts: bool) -> Vec<String> {
        let pairs = self.parameters(input).iter().zip(&input.arguments);
        let write = |(parameter, value): (&Param, &DynSolValue)| {
            let name = type_name(&parameter.ty, parameter.internal_type.as_ref());
            let text = self.value(value, Declared { name: &name, fields: &parameter.components });
            let is_literal = name == parameter.ty && !name.ends_with(']') && name != "address";
            if casts && is_literal { format!("{name}({text})") } else { text }
        };
        pairs.map(write).collect()
    }

    pub fn value(&mut self, value: &DynSolValue, declared: Declared) -> String {
        let (keyword, name) = match declared.name.split_once(' ') {
            Some((keyword @ ("struct" | "enum" | "contract"), name)) => (keyword, name),
            _ => ("", declared.name),
        };
        let local = self.symbols.name(name, &mut self.names.all);
        match value {
            DynSolValue::Array(items) | DynSolValue::FixedArray(items) => {
                self.array(items, &local, declared)
            }
            DynSolValue::Tuple(values) => {
                let field = |(field, value): (&Param, _)| {
                    let name = type_name(&field.ty, field.internal_type.as_ref());
                    self.value(value, Declared { name: &name, fields: &field.components })
                };
                let fields: Vec<_> = declared.fields.iter().zip(values).map(field).collect();
                format!("{local}({})", fields.join(", "))
            }
            DynSolValue::Uint(number, _) if keyword == "enum" => {
                let member = self.symbols.member(name, number.saturating_to());
                member.map_or(format!("{local}({number})"), |member| format!("{local}.{member}"))
            }
            _ if keyword == "contract" => format!("{local}(payable({}))", self.literal(value)),
            _ if name == "address payable" => format!("payable({})", self.literal(value)),
            _ if value.sol_type_name().is_some_and(|it| it == name) => self.literal(value),
            _ => format!("{local}.wrap({})", self.literal(value)),
        }
    }

    pub fn literal(&self, value: &DynSolValue) -> String {
        match value {
            DynSolValue::Address(address) => self.address(*address),
            DynSolValue::Uint(number, bits) => match (since_start(*number).map(seconds), bits) {
                (None, _) => amount(*number),
                (Some(later), 256) => format!("START + {later}"),
                (Some(later), _) => format!("uint{bits}(START + {later})"),
            },
            DynSolValue::FixedBytes(word, size) => {
                format!("hex\"{}\"", hex::encode(&word[..*size]))
            }
            DynSolValue::Bytes(bytes) => format!("hex\"{}\"", hex::encode(bytes)),
            DynSolValue::String(text) => string_literal(text),
            _ => self.chain.format(value),
        }
    }

    /// Solidity has no literal for most arrays, so one is filled first.
    fn array(&mut self, items: &[DynSolValue], local: &str, declared: Declared) -> String {
        let creation = local.ends_with("[]").then(|| format!("new {local}({})", items.len()));
        if let Some(creation) = creation.clone().filter(|_| items.is_empty()) {
            return creation;
        }
        self.arrays += 1;
        let variable = format!("list{}_", self.arrays);
        let creation = creation.map(|it| format!(" = {it}")).unwrap_or_default();
        self.preparations.push(format!("{local} memory {variable}{creation};"));
        let name = declared.name.rsplit_once('[').map_or(declared.name, |(element, _)| element);
        for (at, item) in items.iter().enumerate() {
            let item = self.value(item, Declared { name, ..declared });
            self.preparations.push(format!("{variable}[{at}] = {item};"));
        }
        variable
    }
}

fn amount(number: U256) -> String {
    if number == U256::MAX { "type(uint256).max".into() } else { format_amount(number) }
}

fn payment(value: U256) -> String {
    if value.is_zero() { String::new() } else { format!("{{value: {}}}", amount(value)) }
}
