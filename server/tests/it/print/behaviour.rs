//! What printed contracts do on the chain.

use serde_json::{Value, json};
use shared::evm::{Call, Chain, Deployment, Program};
use shared::print::print;

use super::{machine, market};
use crate::chain::program;

const DAY: u64 = 86_400;

struct Deployed {
    program: Program,
    chain: Chain,
}

impl Deployed {
    fn new(json: &Value, arguments: &[&str]) -> Self {
        let (program, mut chain) = (program(&print(&machine(json)).source), Chain::default());
        let arguments = arguments.iter().map(|it| it.to_string()).collect();
        let outcome = chain.deploy(&program, &Deployment { arguments, ..Deployment::default() });
        assert_eq!(outcome.unwrap().failure, None);
        Self { program, chain }
    }

    /// Makes a call such as `bob buy 0 $5`. Its failure, or its results and events, must hold `expected`.
    #[track_caller]
    fn expect(&mut self, call: &str, expected: &str) {
        let (call, value) = call.split_once(" $").unwrap_or((call, ""));
        let words: Vec<_> = call.split(' ').collect();
        let call = Call::new(words[0], words[1], &words[2..]).paying(value);
        let outcome = self.chain.call(&self.program, &call).unwrap();
        let results = outcome.returned.iter().map(ToString::to_string);
        let told: Vec<_> = results.chain(outcome.events.iter().map(ToString::to_string)).collect();
        let told =
            outcome.failure.map_or(format!("ok {}", told.join(" ")), |why| format!("failed {why}"));
        let (verdict, detail) = expected.split_once(' ').unwrap_or((expected, ""));
        assert!(told.starts_with(verdict) && told.contains(detail), "{call}: {told}");
    }
}

#[test]
fn callers_are_checked_before_the_state_and_the_state_before_deadlines() {
    let mut market = Deployed::new(&market(), &["token"]);
    market.expect("alice resume", "failed Unauthorized");
    market.expect("deployer resume", "failed WrongState");
    market.expect("deployer pause", "ok Stopped()");
    market.expect("alice list hat 5", "failed WrongState");
    market.chain.wait(DAY - 1);
    market.expect("deployer resume", "failed TooEarly");
    market.chain.wait(1);
    market.expect("deployer resume", "ok Resumed()");
}

#[test]
fn each_item_has_a_lifecycle_of_its_own_and_none_before_it_is_created() {
    let mut market = Deployed::new(&market(), &["token"]);
    market.expect("bob buy 0", "failed WrongOrderState");
    market.expect("alice list hat 5", "ok id: 0 Opened(id: 0, seller: alice)");
    market.expect("alice list cap 6", "ok id: 1");
    market.expect("bob buy 0 $4", "failed ConditionNotMet");
    market.expect("bob buy 0 $6", "failed exact price");
    market.chain.wait(DAY - 1);
    market.expect("bob buy 0 $5", "ok Bought()");
    market.expect("bob buy 0 $5", "failed WrongOrderState");
    market.chain.wait(1);
    market.expect("bob buy 1 $6", "failed TooLate");
    market.expect("bob cancel 1", "failed Unauthorized");
    market.expect("deployer cancel 1", "ok Cancelled()");
    market.expect("alice cancel 0", "ok Done(id: 0)");
}

fn fund() -> Value {
    json!({
        "contractName": "Fund", "initialState": "Open",
        "states": [
            { "name": "Open", "transitions": [
                { "action": "give", "target": "Met", "trigger": "Reached", "guard": "raised + amount >= 10" },
                { "action": "give", "target": "Open", "trigger": "Given", "guard": "amount > 0", "message": "Give \"more\"" },
            ] },
            { "name": "Met" },
            { "name": "In", "transitions": [{ "action": "give", "target": "In", "trigger": "", "guard": "state == State.Open" }] },
        ],
        "items": [{ "name": "Backer", "key": { "name": "backer", "type": "address", "value": "msg.sender" },
            "initialState": "In", "action": "join", "trigger": "Joined", "fields": [{ "name": "given", "type": "uint256" }] }],
        "variables": [{ "name": "raised", "type": "uint256" }],
        "functions": [
            { "name": "join", "body": "", "stateMessage": "Already in" },
            { "name": "give", "parameters": [{ "name": "amount", "type": "uint256" }], "body": "raised += amount; backer.given += amount;" },
        ],
        "events": [
            "Joined",
            { "name": "Reached", "parameters": [{ "name": "raised", "type": "uint256" }] },
            { "name": "Given", "parameters": [{ "name": "given", "type": "uint256" }] },
        ],
    })
}

#[test]
fn guards_see_the_old_values_and_events_the_new_and_the_first_allowed_transition_is_taken() {
    let mut fund = Deployed::new(&fund(), &[]);
    fund.expect("alice give 1", "failed WrongBackerState");
    fund.expect("alice join", "ok Joined()");
    fund.expect("alice join", "failed Already in");
    fund.expect("alice give 0", "failed more");
    fund.expect("alice give 6", "ok Given(given: 6)");
    fund.expect("alice give 4", "ok Reached(raised: 10)");
    fund.expect("alice give 1", "failed WrongState");
}

#[test]
fn a_bases_function_is_restricted_only_where_the_machine_says() {
    let token = json!({
        "contractName": "Coin", "inherited contracts": ["ERC20", "Ownable", "Pausable"], "initialState": "Live",
        "states": [
            { "name": "Live", "transitions": [
                { "action": "transfer", "target": "Live", "trigger": "Transfer" },
                { "action": "pause", "target": "Held", "trigger": "Paused" },
            ] },
            { "name": "Held" },
        ],
        "variables": [{ "name": "symbol", "type": "string", "initialValue": "CN" }, { "name": "decimals", "type": "uint8", "initialValue": 6 }],
        "constructor": { "body": "_mint(owner, 9);" },
        "functions": [{ "name": "transfer" }, { "name": "approve" }, { "name": "pause", "callers": ["owner"] }],
    });
    let mut coin = Deployed::new(&token, &[]);
    coin.expect("bob symbol", "ok CN");
    coin.expect("bob decimals", "ok 6");
    coin.expect("deployer transfer bob 2", "ok true Transfer(from: deployer, to: bob, value: 2)");
    coin.expect("bob pause", "failed OwnableUnauthorizedAccount");
    coin.expect("deployer pause", "ok Paused(account: deployer)");
    coin.expect("bob transfer alice 1", "failed WrongState");
    coin.expect("bob approve alice 1", "ok Approval");
}

#[test]
fn a_function_that_pays_cannot_be_entered_again_and_may_still_be_called_by_another() {
    let tap = json!({
        "contractName": "Tap", "initialState": "On", "states": ["On"],
        "functions": [
            { "name": "pour", "payable": true, "body": "(bool sent, ) = msg.sender.call{value: msg.value}(\"\"); require(sent);" },
            { "name": "pourTwice", "body": "pour(); pour();" },
        ],
    });
    let mut tap = Deployed::new(&tap, &[]);
    tap.expect("bob pourTwice", "ok");
    let pour = Call::new("bob", "pour", &[]);
    let call = Call { reenter: Some(Box::new(pour.clone())), ..pour.paying("1") };
    assert_eq!(tap.chain.call(&tap.program, &call).unwrap().reentered, Some(false));
}

#[test]
fn a_hole_refuses_every_call() {
    let mut json = fund();
    json["states"][0]["transitions"][1] =
        json!({ "action": "give", "target": "Open", "condition": "if it is generous" });
    json["functions"].as_array_mut().unwrap().push(json!({ "name": "refund" }));
    let mut fund = Deployed::new(&json, &[]);
    fund.expect("alice join", "ok");
    fund.expect("alice give 10", "failed Unfinished: give");
    fund.expect("alice refund", "failed Unfinished: refund");
}
