//! Makes up calls: callers, arguments, value and time.

use super::super::input::{Callee, Input, with_word, word};
use super::super::judge::Judge;
use super::super::runner::Node;
use super::super::store::key_value;
use super::dictionary::Dictionary;
use super::random::Random;
use crate::evm::{
    ACCOUNTS, Address, B256, DynSolType, DynSolValue, I256, Mutability, NFT, Parameter, START_TIME,
    STARTING_ETHER, TOKEN, U256,
};
use crate::verify::matching::plain;

pub const DAY: u64 = 86_400;
const ETHER: u64 = 1_000_000_000_000_000_000;
/// Longer than any deadline that the search makes up.
pub const AGES: u64 = 3_650 * DAY;
/// Lists inside lists multiply, so beyond this many values they are left empty.
const MAX_VALUES: usize = 256;

/// What a number's name says that it is.
const SHARES: [&str; 6] = ["bps", "percent", "fee", "rate", "basis", "royalt"];
const SPANS: [&str; 9] =
    ["duration", "period", "delay", "window", "interval", "seconds", "timeout", "cliff", "term"];
const MOMENTS: [&str; 11] = [
    "deadline", "time", "date", "expir", "unlock", "eta", "start", "end", "until", "matur", "clos",
];
const COUNTS: [&str; 14] = [
    "threshold",
    "required",
    "quorum",
    "count",
    "max",
    "limit",
    "supply",
    "quantity",
    "index",
    "num",
    "choice",
    "option",
    "days",
    "nonce",
];

pub struct Guesser<'a> {
    pub random: &'a mut Random,
    pub dictionary: &'a Dictionary,
    pub judge: &'a Judge,
    /// Absent for a deployment.
    pub node: Option<&'a Node>,
}

/// What the arguments of one call have in common, so that lists are equally long, addresses
/// differ and times rise.
struct Pattern {
    length: usize,
    account: usize,
    time: u64,
    values: usize,
}

impl<'a> Guesser<'a> {
    pub fn input(&mut self, callee: Callee) -> Input {
        let function = callee.function(&self.judge.program);
        let mut pattern = self.pattern();
        let parameters = function.signature.inputs.iter().zip(&function.inputs);
        let arguments =
            parameters.map(|(it, kind)| self.argument(it, kind, &mut pattern)).collect();
        let mut input = Input::new(callee, arguments);
        if self.node.is_some() {
            input.from = self.caller();
            input.wait = if self.random.percent(8) { self.wait() } else { 0 };
        }
        if function.signature.mutability == Mutability::Payable {
            input.value = self.value();
        }
        input
    }

    /// Changes one thing.
    pub fn vary(&mut self, input: &mut Input) {
        let mut other = self.input(input.callee);
        let count = input.arguments.len();
        match self.random.below(count + 4) {
            at if at < count => input.arguments[at] = other.arguments.swap_remove(at),
            at if at == count && other.value != input.value => input.value = other.value,
            _ if self.node.is_none() || self.random.percent(15) => *input = other,
            _ if self.random.percent(15) => input.wait = self.wait(),
            _ => {
                let others: Vec<_> = ACCOUNTS.into_iter().filter(|it| *it != input.from).collect();
                input.from = self.random.pick(&others).copied().unwrap_or(input.from);
            }
        }
    }

    /// Makes an earlier call about the item that was last dealt with.
    pub fn refocus(&mut self, input: &mut Input) {
        let function = input.callee.function(&self.judge.program);
        let parameters = function.signature.inputs.iter().zip(&function.inputs);
        for ((parameter, kind), argument) in parameters.zip(&mut input.arguments) {
            if let Some(key) = self.key(&parameter.name, kind, true) {
                *argument = key;
            }
        }
    }

    fn pattern(&mut self) -> Pattern {
        Pattern {
            length: self.random.of([0, 1, 1, 2, 2, 2, 3, 3, 3, 4]),
            account: if self.node.is_none() { 0 } else { self.random.below(ACCOUNTS.len()) },
            time: self.node.map_or(START_TIME, |node| node.chain.world.time),
            values: 0,
        }
    }

    fn caller(&mut self) -> Address {
        let earlier = self.earlier().filter(|_| self.random.percent(35));
        earlier.map_or_else(|| self.random.of(ACCOUNTS), |node| node.input.from)
    }

    fn wait(&mut self) -> u64 {
        self.random.of([1, 3_600, DAY, 7 * DAY, 31 * DAY, 366 * DAY, AGES])
    }

    fn value(&mut self) -> U256 {
        let seen = self.seen().filter(|it| *it < STARTING_ETHER >> 8 && self.random.percent(25));
        seen.unwrap_or_else(|| if self.random.percent(8) { U256::ZERO } else { self.amount() })
    }

    fn amount(&mut self) -> U256 {
        U256::from(self.random.of([
            10,
            1_000,
            60_000,
            ETHER / 10,
            ETHER,
            ETHER,
            3 * ETHER,
            10 * ETHER,
        ]))
    }

    fn earlier(&mut self) -> Option<&'a Node> {
        self.node?.ancestry().nth(self.random.below(self.node?.depth + 1))
    }

    /// A word from the code, from storage or from an earlier call.
    fn seen(&mut self) -> Option<U256> {
        let words: Vec<_> = match (self.random.below(4), self.node) {
            (0, _) | (_, None) => return self.random.pick(&self.dictionary.numbers).copied(),
            (1, Some(node)) => node.chain.world.slots(node.chain.contract).map(|it| it.1).collect(),
            (2, _) => self.earlier()?.output.clone(),
            _ => {
                let input = &self.earlier()?.input;
                input.leaves().into_iter().filter_map(word).chain([input.value]).collect()
            }
        };
        self.random.pick(&words).copied()
    }

    /// The key of an item that exists, if the parameter looks like one.
    fn key(&mut self, name: &str, kind: &DynSolType, latest: bool) -> Option<DynSolValue> {
        let (beliefs, name) = (&self.node?.beliefs, plain(name));
        let is_id = ["id", "index", "key", "hash"].iter().any(|it| name.ends_with(it));
        let fits = |machine: &usize| match self.judge.key_name(*machine) {
            Some(key) if plain(key) == name => true,
            _ => is_id && self.judge.key_name(*machine).is_none_or(|_| beliefs.focus.len() == 1),
        };
        let keys: Vec<_> = if latest {
            beliefs.focus.iter().filter(|it| fits(it.0)).flat_map(|it| it.1).collect()
        } else {
            beliefs.places.keys().filter(|it| fits(&it.0)).flat_map(|it| &it.1).collect()
        };
        key_value(kind, self.random.pick(&keys)?)
    }

    /// What an earlier call gave for a parameter of this name, or else of this type.
    fn repeated(&mut self, parameter: &Parameter, by_name: bool) -> Option<DynSolValue> {
        let (program, name) = (&self.judge.program, parameter.name.trim_matches('_'));
        let given = self.node?.ancestry().flat_map(|node| {
            let parameters = &node.input.callee.function(program).signature.inputs;
            parameters.iter().zip(&node.input.arguments)
        });
        let same = given.filter(|(it, _)| {
            it.kind == parameter.kind && (!by_name || it.name.trim_matches('_') == name)
        });
        let values: Vec<_> = same.map(|(_, value)| value).collect();
        let latest = values.first().filter(|_| self.random.percent(60));
        latest.or_else(|| self.random.pick(&values)).copied().cloned()
    }

    fn argument(
        &mut self,
        it: &Parameter,
        kind: &DynSolType,
        pattern: &mut Pattern,
    ) -> DynSolValue {
        let known = match self.random.below(20) {
            0..11 => self.key(&it.name, kind, true).or_else(|| self.repeated(it, true)),
            11..13 => self.key(&it.name, kind, false),
            13 => self.repeated(it, false),
            _ => None,
        };
        known.unwrap_or_else(|| self.fresh(it, kind, pattern))
    }

    fn fresh(&mut self, it: &Parameter, kind: &DynSolType, pattern: &mut Pattern) -> DynSolValue {
        pattern.values += 1;
        let room = MAX_VALUES.saturating_sub(pattern.values);
        let length = pattern.length.min(room);
        let mut list = |kinds: Vec<&DynSolType>| {
            kinds.into_iter().map(|kind| self.fresh(it, kind, pattern)).collect()
        };
        match kind {
            DynSolType::Array(item) => DynSolValue::Array(list(vec![item; length])),
            // A longer one is left short, and the call then fails.
            DynSolType::FixedArray(item, size) => {
                DynSolValue::FixedArray(list(vec![item; (*size).min(room)]))
            }
            DynSolType::Tuple(fields) => DynSolValue::Tuple(list(fields.iter().collect())),
            DynSolType::Bool => self.random.percent(60).into(),
            DynSolType::Address => self.address(it, pattern).into(),
            DynSolType::String => {
                let own =
                    self.random.pick(&self.dictionary.texts).filter(|_| self.random.percent(30));
                own.map_or(self.random.of(["one", "two", "three"]), String::as_str)
                    .to_owned()
                    .into()
            }
            DynSolType::Bytes => {
                let is_signature = plain(&it.name).contains("sig");
                DynSolValue::Bytes(vec![
                    1;
                    if is_signature {
                        65
                    } else {
                        self.random.of([0, 0, 4, 32, 65])
                    }
                ])
            }
            DynSolType::FixedBytes(size) => {
                let like = DynSolValue::FixedBytes(B256::ZERO, *size);
                let word = match self.random.below(10) {
                    0..2 => self.seen(),
                    2..4 => self.random.pick(&self.dictionary.hashes).copied(),
                    _ => None,
                };
                let filled =
                    B256::right_padding_from(&vec![1 + self.random.below(250) as u8; *size]);
                word.and_then(|it| with_word(&like, it))
                    .unwrap_or(DynSolValue::FixedBytes(filled, *size))
            }
            DynSolType::Uint(bits) => self.number(it, DynSolValue::Uint(U256::ONE, *bits), pattern),
            DynSolType::Int(bits) => self.number(it, DynSolValue::Int(I256::ONE, *bits), pattern),
            _ => DynSolValue::Function(Default::default()),
        }
    }

    fn address(&mut self, parameter: &Parameter, pattern: &mut Pattern) -> Address {
        let declared = parameter.declared.as_deref().unwrap_or_default();
        let name = plain(&format!("{declared}{}", parameter.name));
        let says = |words: &[&str]| words.iter().any(|word| name.contains(word));
        let is_contract = declared.starts_with("contract");
        match self.random.below(20) {
            0 if !is_contract => self.random.of([TOKEN, NFT, Address::ZERO]),
            1..3 if !is_contract => self.random.of(ACCOUNTS),
            _ if says(&["721", "nft", "collection"]) => NFT,
            _ if is_contract || says(&["token", "asset", "usd", "coin", "currency", "erc20"]) => {
                if says(&["20"]) || self.random.percent(85) {
                    TOKEN
                } else {
                    NFT
                }
            }
            _ => {
                pattern.account += 1;
                ACCOUNTS[pattern.account % ACCOUNTS.len()]
            }
        }
    }

    fn number(&mut self, it: &Parameter, one: DynSolValue, pattern: &mut Pattern) -> DynSolValue {
        let name = plain(&it.name);
        let says = |words: &[&str]| words.iter().any(|word| name.contains(word));
        let span = self.random.of([3_600, DAY, DAY, 3 * DAY, 7 * DAY, 30 * DAY]);
        let is_enum = it.declared.as_ref().is_some_and(|it| it.starts_with("enum"));
        let kind = match self.random.below(20) {
            _ if is_enum => 0,
            wild @ 0..6 if self.random.percent(70) => wild,
            _ if name.ends_with("id") && !name.ends_with("bid") => 0,
            _ if says(&["price", "amount", "goal", "bid", "deposit", "value"]) => 6,
            _ if says(&SPANS) => 3,
            _ if says(&SHARES) => 2,
            _ if says(&MOMENTS) || it.name.trim_end_matches('_').ends_with("At") => {
                self.random.of([4, 4, 3])
            }
            _ if says(&COUNTS) => 1,
            _ => self.random.of([0, 1, 6, 6]),
        };
        let number = match kind {
            0 => U256::from(self.random.below(4)),
            1 => U256::from(self.random.of([1, 2, 2, 3, 5])),
            2 => U256::from(self.random.of([1, 5, 20, 50, 100, 500])),
            3 => U256::from(span),
            4 => {
                pattern.time += span;
                U256::from(pattern.time)
            }
            5 => self.seen().unwrap_or_default(),
            _ => self.amount(),
        };
        let small = U256::from(self.random.below(4));
        with_word(&one, number).or(with_word(&one, small)).unwrap_or(one)
    }
}
