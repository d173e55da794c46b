//! Looks for calls that break the machine, by running a deployment and ever more calls after it.

use alloy_primitives::U256;

use super::{Attempt, DEPLOYMENT};
use crate::evm::{
    self, ACCOUNT_NAMES, Deployment, NFT_NAME, START_TIME, Sequence, Step, TOKEN_NAME,
};
use crate::prove::checker::term::{FALSE, Sort, Term, Terms};
use crate::prove::checker::{Answer, Checker, Values, ask};
use crate::prove::claims::Call;
use crate::prove::execute::storage::Storage;
use crate::prove::execute::value::{bits_of, is_address};
use crate::prove::execute::{Code, Executor, Message, Run, entry_points};
use crate::solidity::ast::Node;

const MAX_CALLS: usize = 5;
const MAX_SECONDS: u64 = 10 * 365 * 86_400;
/// A thousand ether, which every account can pay in every call.
const MAX_WEI: u128 = 1_000_000_000_000_000_000_000;
/// Here an address is a small number: zero, the accounts from 1, then the test tokens.
const TOKEN: usize = ACCOUNT_NAMES.len() + 1;
const NFT: usize = TOKEN + 1;

/// The calls that may be made at one step. `choice` is the index of the one that is.
struct Turn<'a> {
    choice: Term,
    calls: Vec<Call<'a>>,
}

/// The fewest calls whose last one, a suspect's, breaks the machine as far as the code is followed.
pub fn find(
    attempt: Attempt,
    suspects: &[&str],
    checker: Checker,
) -> Result<Option<Sequence>, String> {
    let Attempt { code, rules, mut terms, .. } = attempt;
    let (terms, storage) = (&mut terms, &mut Storage::empty());
    let failure = |why| format!("The contract {why}.");
    let mut message = Message { time: terms.small(START_TIME), ..Message::any(terms) };
    let deployment = Executor::new(code, terms, storage, message).deploy().map_err(failure)?;
    let mut is_reached = can_be_sent(code, terms, &deployment);
    let starts_well = rules.start(terms, storage);
    let mut is_broken =
        if suspects.contains(&DEPLOYMENT) { terms.and_not(is_reached, starts_well) } else { FALSE };
    let mut functions = entry_points(code);
    functions.retain(|it| !it.is_read_only() || suspects.contains(&it.function_name()));

    let mut turns = Vec::new();
    loop {
        let claims = Vec::from_iter((is_broken != FALSE).then(|| terms.not(is_broken)));
        match ask(terms, &claims, checker)?.pop() {
            Some(Answer::Violated(values)) => {
                return Ok(Some(sequence(code, &deployment, &turns, &values)));
            }
            _ if turns.len() == MAX_CALLS => return Ok(None),
            _ => {}
        }
        let earlier = std::mem::replace(&mut message, Message::any(terms)).time;
        let latest = terms.small(START_TIME + MAX_SECONDS);
        let is_next =
            [is_reached, terms.at_most(earlier, message.time), terms.at_most(message.time, latest)];
        let is_next = terms.all(is_next);
        let mut turn = Turn { choice: terms.any(Sort::Number), calls: Vec::new() };
        (is_reached, is_broken) = (FALSE, FALSE);
        for (index, &function) in functions.iter().enumerate() {
            let (start, is_chosen) = (storage.now(), terms.is(turn.choice, index as u64));
            let executor = Executor::new(code, terms, storage, message).when(is_chosen);
            let run = executor.enter(function).map_err(failure)?;
            let is_made = can_be_sent(code, terms, &run);
            is_reached = terms.or(is_reached, is_made);
            let call = Call { function: function.function_name(), run, start };
            if suspects.contains(&call.function) {
                let obeys = rules.obeyed(terms, storage, &call);
                let breaks = terms.and_not(is_made, obeys);
                is_broken = terms.or(is_broken, breaks);
            }
            turn.calls.push(call);
        }
        (is_reached, is_broken) = (terms.and(is_next, is_reached), terms.and(is_next, is_broken));
        turns.push(turn);
    }
}

/// Whether the call succeeds, and its sender, value and arguments are ones that the chain has.
fn can_be_sent(code: Code, terms: &mut Terms, run: &Run) -> Term {
    let small = U256::from::<usize>;
    let mut facts = vec![
        run.succeeds,
        terms.within(run.message.sender, U256::ONE, small(ACCOUNT_NAMES.len())),
        terms.within(run.message.value, U256::ZERO, U256::from(MAX_WEI)),
    ];
    for &(parameter, input) in &run.arguments {
        let Some((input, bits)) = input.zip(bits_of(parameter)) else { continue };
        let words = format!("{} {}", parameter.name(), parameter.type_name()).to_lowercase();
        let says = |options: &[&str]| options.iter().any(|word| words.contains(word));
        let (least, most) = match code.program.enum_members(parameter) {
            Some(members) => (U256::ZERO, small(members.len().saturating_sub(1))),
            None if !is_address(parameter) => (U256::ZERO, U256::MAX >> (256 - bits)),
            None if says(&["nft", "721"]) => (small(NFT), small(NFT)),
            None if says(&["token", "asset", "erc20"]) => (small(TOKEN), small(TOKEN)),
            None => (U256::ONE, small(ACCOUNT_NAMES.len())),
        };
        facts.push(terms.within(input, least, most));
    }
    terms.all(facts)
}

fn sequence(code: Code, deployment: &Run, turns: &[Turn], values: &Values) -> Sequence {
    let value = |term: Term| values.get(&term).copied().unwrap_or_default();
    let written = |run: &Run| {
        let text = |&(parameter, input): &(Node, Option<Term>)| {
            argument(parameter, input.map_or(U256::ZERO, value))
        };
        let wei = Some(value(run.message.value)).filter(|wei| !wei.is_zero());
        let wei = wei.map(|wei| wei.to_string()).unwrap_or_default();
        (address(value(run.message.sender)), run.arguments.iter().map(text).collect(), wei)
    };
    let (from, arguments, wei) = written(deployment);
    let deployment = Deployment { from, arguments, value: wei, ..Deployment::default() };
    let (mut steps, mut time) = (Vec::new(), START_TIME);
    let all = entry_points(code);
    let chosen =
        turns.iter().filter_map(|it| it.calls.get(value(it.choice).saturating_to::<usize>()));
    for Call { function, run, .. } in chosen {
        let earlier = std::mem::replace(&mut time, value(run.message.time).saturating_to());
        steps.extend((time > earlier).then(|| Step::Wait(time - earlier)));
        let mut function = (*function).to_owned();
        if all.iter().filter(|it| it.function_name() == function).count() > 1 {
            let types: Vec<_> =
                run.arguments.iter().map(|(parameter, _)| abi_type(*parameter)).collect();
            function += &format!("({})", types.join(","));
        }
        let (from, arguments, value) = written(run);
        steps.push(Step::Call(evm::Call {
            from,
            function,
            arguments,
            value,
            ..evm::Call::default()
        }));
    }
    Sequence { deployment, steps }
}

fn address(number: U256) -> String {
    let names = ACCOUNT_NAMES.into_iter().chain([TOKEN_NAME, NFT_NAME]);
    let mut names = names.skip(number.saturating_to::<usize>().saturating_sub(1));
    names.next().unwrap_or(ACCOUNT_NAMES[0]).into()
}

fn abi_type(parameter: Node) -> String {
    match bits_of(parameter) {
        _ if is_address(parameter) => "address".into(),
        Some(8) => "uint8".into(),
        _ => parameter.type_name(),
    }
}

/// As a person would type it. What is not followed gets its plainest value.
fn argument(parameter: Node, number: U256) -> String {
    let name = abi_type(parameter);
    match name.strip_prefix("bytes").map(str::parse::<usize>) {
        _ if name.ends_with(']') => "[]".into(),
        _ if name == "address" => address(number),
        _ if name == "bool" => (!number.is_zero()).to_string(),
        Some(length) => format!("0x{number:0digits$x}", digits = 2 * length.unwrap_or(32)),
        None => number.to_string(),
    }
}
