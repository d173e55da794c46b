//! Values and calls as JavaScript, for ethers.

use std::collections::BTreeSet;

use alloy_primitives::hex;

use crate::evm::{
    ACCOUNT_NAMES, Address, CONTRACT_NAME, Chain, DynSolValue, Target, U256, format_amount,
};
use crate::print::text::identifier::among;
use crate::print::text::prose::is_treacherous;
use crate::project::files::Plan;
use crate::project::language::{Names, duration, since_start};
use crate::verify::{Callee, Input};

/// JavaScript's words that Solidity lacks, then what the tests have in scope.
const RESERVED: &str = "arguments await class const debugger eval export extends finally instanceof \
    package protected undefined void with yield module exports describe it beforeEach expect ethers \
    impersonate issueTokens newChain skip deploy deployTokens approveTokens approveNext entry elements \
    encode stored attempt logged reenter stopReentering value names tx receipt key0 key1 key2 key3";
/// What an ethers contract has of its own, which hides a function of that name.
const OWN_MEMBERS: &str = "addListener attach connect constructor deploymentTransaction emit fallback \
    filters getAddress getDeployedCode getEvent getFunction hasOwnProperty interface listenerCount \
    listeners off on once queryFilter queryTransaction removeAllListeners removeListener runner \
    target then toString valueOf waitForDeployment";

pub struct Writer<'a> {
    pub plan: &'a Plan<'a>,
    pub names: Names,
    /// What has been used of the supporting module, and of the accounts.
    pub support: BTreeSet<&'static str>,
    pub accounts: BTreeSet<String>,
    /// Names the addresses of the test that is being written.
    chain: Chain,
}

pub fn string(text: &str) -> String {
    let literal = serde_json::Value::from(text).to_string();
    let escaped =
        |it: char| if is_treacherous(it) { format!("\\u{:04x}", it as u32) } else { it.into() };
    literal.chars().map(escaped).collect()
}

impl<'a> Writer<'a> {
    pub fn new(plan: &'a Plan<'a>) -> Self {
        let (names, chain) = (Names::new(plan.name, &plan.suite, RESERVED), Chain::default());
        Self { plan, names, support: BTreeSet::new(), accounts: BTreeSet::new(), chain }
    }

    pub fn begin(&mut self, chain: Chain) {
        self.chain = chain;
    }

    pub fn uses(&mut self, name: &'static str) -> &'static str {
        self.support.insert(name);
        name
    }

    /// The line that imports what has been used, if anything has.
    pub fn requirement(&self, path: &str) -> String {
        match Vec::from_iter(self.support.iter().copied()).join(", ") {
            names if names.is_empty() => names,
            names => format!("const {{ {names} }} = require({});\n", string(path)),
        }
    }

    pub fn seconds(&mut self, seconds: u64) -> String {
        match duration(seconds) {
            (count, Some(unit)) => format!("{count}n * {}", self.uses(unit)),
            (count, None) => format!("{count}n"),
        }
    }

    pub fn signer(&mut self, address: Address) -> String {
        match self.chain.format_address(address) {
            name if ACCOUNT_NAMES.contains(&&*name) => name,
            _ => format!("await {}({})", self.uses("impersonate"), self.address(address)),
        }
    }

    pub fn target(&self, input: &Input) -> String {
        match input.callee {
            Callee::Function(target @ (Target::Token | Target::Nft), _) => target.name().into(),
            _ => self.names.contract.clone(),
        }
    }

    /// A function of the contract, to follow the contract.
    pub fn member(key: &str) -> String {
        match key.contains('(') || among(OWN_MEMBERS, key) {
            true => format!(".getFunction({})", string(key)),
            false => format!(".{key}"),
        }
    }

    /// A call or a deployment, which is a promise.
    pub fn call(&mut self, input: &Input) -> String {
        let function = input.callee.function(&self.plan.suite.program);
        let (from, target, payment) =
            (self.signer(input.from), self.target(input), self.payment(input));
        let arguments = input.arguments.iter().map(|value| self.value(value));
        let arguments = arguments.chain(payment).collect::<Vec<_>>();
        match (input.callee, &*function.signature.name) {
            (Callee::Constructor { .. }, _) => {
                let all = [vec![from, super::artifact(self.plan)], arguments].concat();
                format!("{}({})", self.uses("deploy"), all.join(", "))
            }
            (_, "receive" | "fallback") => {
                let (value, data) = (amount(input.value), hex::encode_prefixed(&function.prefix));
                format!(
                    "({from}).sendTransaction({{ to: {target}, value: {value}, data: \"{data}\" }})"
                )
            }
            _ => {
                let member = Self::member(&function.signature.key);
                format!("{target}.connect({from}){member}({})", arguments.join(", "))
            }
        }
    }

    /// The target, the value and the data of a call, as arguments.
    pub fn raw_call(&mut self, input: &Input) -> String {
        let (function, target) =
            (input.callee.function(&self.plan.suite.program), self.target(input));
        let data = match &*function.signature.name {
            "receive" | "fallback" => string(&hex::encode_prefixed(&function.prefix)),
            _ => {
                let (key, arguments) =
                    (string(&function.signature.key), self.list(&input.arguments));
                format!("{target}.interface.encodeFunctionData({key}, [{arguments}])")
            }
        };
        format!("{target}, {}, {data}", amount(input.value))
    }

    pub fn payment(&self, input: &Input) -> Option<String> {
        (!input.value.is_zero()).then(|| format!("{{ value: {} }}", amount(input.value)))
    }

    pub fn list(&mut self, values: &[DynSolValue]) -> String {
        values.iter().map(|value| self.value(value)).collect::<Vec<_>>().join(", ")
    }

    pub fn value(&mut self, value: &DynSolValue) -> String {
        match value {
            DynSolValue::Address(address) => self.address(*address),
            DynSolValue::Bool(flag) => flag.to_string(),
            DynSolValue::Int(number, _) => format!("{number}n"),
            DynSolValue::Uint(number, _) => match since_start(*number) {
                Some(later) => format!("{} + {}", self.uses("START"), self.seconds(later)),
                None => amount(*number),
            },
            DynSolValue::Array(items)
            | DynSolValue::FixedArray(items)
            | DynSolValue::Tuple(items) => {
                format!("[{}]", self.list(items))
            }
            _ => string(&self.chain.format(value)),
        }
    }

    fn address(&mut self, address: Address) -> String {
        match self.chain.format_address(address) {
            name if ACCOUNT_NAMES.contains(&&*name) => {
                self.accounts.insert(name.clone());
                format!("{name}.address")
            }
            name if name == CONTRACT_NAME => format!("{}.target", self.names.contract),
            name if Target::ALL.iter().any(|it| it.name() == name) => format!("{name}.target"),
            _ if address.is_zero() => "ethers.ZeroAddress".into(),
            _ => string(&address.to_string()),
        }
    }
}

fn amount(number: U256) -> String {
    match format_amount(number).strip_suffix(" ether") {
        Some(ether) => format!("ethers.parseEther(\"{ether}\")"),
        None if number == U256::MAX => "ethers.MaxUint256".into(),
        None => format!("{number}n"),
    }
}
