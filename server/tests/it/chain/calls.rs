//! Deploying, calling, waiting and stepping back.

use std::sync::LazyLock;

use shared::evm::revm::Inspector;
use shared::evm::revm::interpreter::Interpreter;
use shared::evm::*;

use super::program;
use crate::analysis::{case, with_artifacts};

static PROBE: LazyLock<Program> = LazyLock::new(|| program(include_str!("Probe.sol")));

fn probe(deployment: &Deployment) -> Chain {
    let mut chain = Chain::default();
    assert_eq!(chain.deploy(&PROBE, deployment).unwrap().failure, None);
    chain
}

fn outcome(function: &str, arguments: &[&str]) -> Outcome {
    probe(&Deployment::default()).call(&PROBE, &Call::new("bob", function, arguments)).unwrap()
}

#[test]
fn the_escrow_runs_from_a_sequence_written_by_hand() {
    let sequence = r#"{
        "deployment": { "arguments": ["alice", "1.5 ether"] },
        "steps": [
            { "call": { "from": "bob", "function": "pay", "value": "1.5 ether" } },
            { "call": { "from": "alice", "function": "pay", "value": 1500000000000000000 } },
            { "wait": 60 },
            { "call": { "from": "alice", "function": "confirm" } }
        ]
    }"#;
    let sequence: Sequence = serde_json::from_str(sequence).unwrap();
    let (chain, outcomes) = Chain::replay(&program(&case("escrow")), &sequence).unwrap();
    assert_eq!(outcomes[1].failure.as_deref(), Some("wrong payment"));
    assert_eq!(outcomes[2].events[0].to_string(), "Paid()");
    assert!(outcomes[2].gas > 21_000);
    assert_eq!(chain.slot(U256::ZERO), U256::from(2));
    assert_eq!(format_amount(chain.world.balance(ACCOUNTS[0])), "1000001.5 ether");
    assert_eq!(serde_json::from_value(serde_json::json!(sequence)).ok(), Some(sequence));
}

#[test]
fn failures_are_decoded() {
    let failure = |function, arguments| outcome(function, arguments).failure.unwrap();
    assert_eq!(failure("refuse", &[]), "Refused(who: bob, amount: 2 ether)");
    assert_eq!(failure("divide", &["0"]), "division by zero (panic 0x12)");
    assert_eq!(failure("spin", &[]), "it ran out of gas");
    assert_eq!(outcome("spin", &[]).gas, GAS_LIMIT);
}

#[test]
fn events_and_returns_are_decoded() {
    let noted = &outcome("note", &["a, \"b\"", "[1, 2]"]).events[0];
    assert_eq!(noted.to_string(), r#"Noted(text: "a, \"b\"", who: bob, list: [1, 2])"#);
    assert_eq!(outcome("pick(bool)", &["true"]).returned[0].value, "2");
}

#[test]
fn a_call_that_cannot_be_made_says_why() {
    let why = |call: Call| probe(&Deployment::default()).call(&PROBE, &call).unwrap_err().0;
    assert_eq!(why(Call::new("bob", "fly", &[])), "The contract has no function `fly`.");
    assert_eq!(why(Call::new("bob", "divide", &[])), "`divide(uint256)` takes 1 argument, not 0.");
    assert!(why(Call::new("bob", "pick", &["1"])).contains("`pick(bool)`"));
    assert!(why(Call::new("zed", "enter", &[])).starts_with("The caller: `zed`"));
    assert!(
        why(Call::new("bob", "receive", &[]).paying("2e6 ether")).contains("more than bob has")
    );
    let steps = vec![Step::Wait(1); MAX_STEPS + 1];
    assert!(Chain::replay(&PROBE, &Sequence { steps, ..Sequence::default() }).is_err());
}

#[test]
fn a_snapshot_is_untouched_by_what_follows() {
    let mut chain = probe(&Deployment::default());
    let before = chain.clone();
    chain.call(&PROBE, &Call::new("bob", "enter", &[])).unwrap();
    chain.call(&PROBE, &Call::new("bob", "receive", &[]).paying("7")).unwrap();
    chain.wait(120);
    let seen = |chain: &Chain| {
        let clock = chain.read(PROBE.function("clock").unwrap(), &[]).unwrap();
        let (entries, wei) = (chain.slot(U256::ZERO), chain.world.balance(chain.contract));
        format!("{entries} {wei} {}", chain.format(&DynSolValue::Tuple(clock)))
    };
    assert_eq!(seen(&before), "0 0 (1800000000, 1)");
    assert_eq!(seen(&chain), "1 7 (1800000120, 11)");
    chain.wait(u64::MAX);
    assert_eq!(chain.world.time, MAX_TIME);
}

#[test]
fn a_caller_re_enters_once_if_it_is_given_the_gas() {
    let reenter = |outer, inner| {
        let reenter = Some(Box::new(Call::new("bob", inner, &[])));
        let mut chain = probe(&Deployment::default());
        let outcome =
            chain.call(&PROBE, &Call { reenter, ..Call::new("bob", outer, &[]) }).unwrap();
        assert_eq!((outcome.failure, outcome.events), (None, Vec::new()));
        assert!(chain.world.code(ACCOUNTS[2]).is_empty());
        (outcome.reentered, chain.slot(U256::ZERO).to::<u8>())
    };
    assert_eq!(reenter("enter", "enter"), (Some(true), 2));
    assert_eq!(reenter("enter", "refuse"), (Some(false), 1));
    assert_eq!(reenter("enterThriftily", "enter"), (None, 1));
}

#[test]
fn an_inspector_sees_each_instruction() {
    struct Counter(usize);
    impl Inspector<Context> for Counter {
        fn step(&mut self, _: &mut Interpreter, _: &mut Context) {
            self.0 += 1;
        }
    }
    let (mut chain, mut counter) = (probe(&Deployment::default()), Counter(0));
    let call = chain.prepare(&PROBE, &Call::new("bob", "enter", &[])).unwrap();
    assert!(chain.send(&call, Some(&mut counter)).0.succeeded());
    assert!(counter.0 > 20);
}

#[test]
fn the_test_token_is_approved_unless_the_deployment_says_otherwise() {
    let pull = Call::new("bob", "pull", &["token", "5"]);
    let moved = outcome("pull", &["token", "5"]).events.remove(0);
    assert_eq!(moved.emitter, "token");
    assert_eq!(moved.to_string(), "Transfer(from: bob, to: contract, value: 5)");

    let mut chain = probe(&Deployment { approve: false, ..Deployment::default() });
    let refusal = chain.call(&PROBE, &pull).unwrap().failure.unwrap();
    assert!(refusal.starts_with("ERC20InsufficientAllowance(spender: contract"), "{refusal}");
    let owner = Call { to: Target::Nft, ..Call::new("bob", "ownerOf", &["7"]) };
    assert_eq!(chain.call(&PROBE, &owner).unwrap().returned[0].value, "alice");
}

#[test]
fn the_test_tokens_are_what_solc_makes_of_their_source() {
    let source = include_str!("../../../../shared/src/evm/runtime/tokens/TestTokens.sol");
    let contracts = with_artifacts(source).contracts;
    for (contract, target) in [(&contracts[0], Target::Token), (&contracts[1], Target::Nft)] {
        let compiled = Program::new(contract.artifacts.as_ref().unwrap()).unwrap();
        let stored = PROBE.at(target);
        assert_eq!(compiled.abi, stored.abi);
        // The code ends with a hash of the compiler's settings and file names.
        let code = |program: &Program| {
            let code = &program.constructor.prefix;
            let end = code.windows(6).rposition(|bytes| bytes == b"\xa2\x64ipfs").unwrap();
            code.slice(..end)
        };
        assert_eq!(code(&compiled), code(stored), "{}.bin is out of date", contract.name);
    }
}
