//! Proofs, against the real SMTChecker.

mod examples;
mod mutants;
mod verdicts;

use std::time::Duration;

use serde_json::json;
use server::analysis::{Limits, MAX_PROOFS, ProofJob};
use shared::exchange::import;
use shared::fsm::Fsm;
use shared::wire::{ProofRequest, ProofResult};

use super::*;

/// Proofs have a queue, which tests that run side by side must not fill.
static TURN: std::sync::Mutex<()> = std::sync::Mutex::new(());

fn job(fsm: &Fsm, source: &str) -> ProofJob {
    let analysis = built(source);
    let (fsm, source) = (fsm.clone(), source.to_owned());
    ProofJob { fsm, analysis, source, corrections: Default::default(), seek_counterexample: false }
}

fn prove(job: ProofJob) -> ProofResult {
    let _turn = TURN.lock();
    RUNTIME.block_on(ANALYZER.prove(job)).unwrap()
}

fn escrow() -> Fsm {
    import(include_str!("../../../../../cases/escrow.json")).unwrap().fsm
}

fn three_steps() -> Fsm {
    let step = |action, target| json!([{ "action": action, "target": target }]);
    let states = json!([
        { "name": "Open", "transitions": step("start", "Running") },
        { "name": "Running", "transitions": step("finish", "Done") },
        { "name": "Done" },
    ]);
    serde_json::from_value(json!({ "initialState": "Open", "states": states })).unwrap()
}

/// Holds each contract to the comment on the line above it.
fn check_each(fsm: &Fsm, source: &str) -> usize {
    let (compiled, mut faults) = (job(fsm, source), Vec::new());
    let expectations = source.lines().zip(source.lines().skip(1)).filter_map(|(above, line)| {
        Some((line.strip_prefix("contract ")?.split(' ').next()?, above.strip_prefix("// ")?))
    });
    for (name, expected) in expectations.clone() {
        let mut job = compiled.clone();
        job.fsm.contract_name = name.into();
        let result = prove(job);
        let is_whole = result.safe.len() == fsm.transitions().count() + fsm.items.len();
        let is_right = match expected {
            "proved" => is_whole && result.unknown.is_empty(),
            words => !is_whole && result.unknown.iter().any(|reason| reason.contains(words)),
        };
        faults.extend((!is_right).then(|| format!("{name}: {result:?}")));
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
    expectations.count()
}

#[test]
fn honest_contracts_are_proved_and_no_sneaky_one_is() {
    assert!(check_each(&three_steps(), include_str!("Jobs.sol")) > 35);
}

#[test]
fn honest_items_are_proved_and_no_sneaky_ones_are() {
    let item = json!({ "name": "Order", "key": { "name": "id" }, "initialState": "Open", "action": "create" });
    let fsm = Fsm { items: vec![serde_json::from_value(item).unwrap()], ..three_steps() };
    assert!(check_each(&fsm, include_str!("Orders.sol")) > 15);
}

#[test]
fn no_transition_is_safe_if_an_action_may_leave_the_diagram() {
    let source = "contract Job {
        enum State { Open, Running, Done, Limbo } State state;
        function start(bool b) public { require(state == State.Open); state = b ? State.Limbo : State.Running; }
        function finish() public { require(state != State.Open && state != State.Done); state = State.Done; }
    }";
    let result = prove(job(&three_steps(), source));
    assert!(result.safe.is_empty() && result.unknown[0].contains("`start`"), "{result:?}");
}

#[test]
fn arithmetic_wraps_before_solidity_0_8() {
    let source = |pragma| {
        format!(
            "pragma solidity {pragma};
             contract Job {{
                 enum State {{ Open, Running, Done }} State state;
                 function start() public {{ require(state == State.Open); state = State.Running; }}
                 function finish() public {{ require(state == State.Running); state = State.Done; }}
                 function poke(uint a) public {{ if (a + 1 < a) state = State.Done; }}
             }}"
        )
    };
    let safe = |pragma| prove(job(&three_steps(), &source(pragma))).safe.len();
    assert_eq!(["^0.5.0", "^0.8.0"].map(safe), [0, 2]);
}

#[test]
fn code_that_multiplies_past_a_limit_is_unknown() {
    let level = |n| format!("function f{n}() private {{ f{m}(); f{m}(); }}", m = n + 1);
    for (levels, last, words) in [(40, "", "too large"), (7, "pay();", "too many outside calls")] {
        let source = format!(
            "contract Job {{
                 enum State {{ Open, Running, Done }} State state; {}
                 function f{levels}() private {{ {last} }}
                 function pay() private {{ msg.sender.call(''); }}
                 function start() public {{ f0(); }}
             }}",
            (0..levels).map(level).collect::<String>()
        );
        let result = prove(job(&three_steps(), &source));
        assert!(result.safe.is_empty() && result.unknown[0].contains(words), "{result:?}");
    }
}

#[test]
fn a_proof_past_its_time_is_unknown() {
    let limits = Limits { proof_time: Duration::ZERO, ..Limits::default() };
    let analyzer = Analyzer::with_limits(Tools::locate().unwrap(), limits);
    let result = RUNTIME.block_on(analyzer.prove(job(&escrow(), &case("escrow")))).unwrap();
    assert_eq!(result.unknown, ["The SMTChecker timed out after 0 s."]);
    assert_eq!((result.safe.len(), result.assertions), (0, 0));
}

#[test]
fn a_full_queue_refuses_a_proof_and_holds_up_no_analysis() {
    let proof = ProofRequest { source: case("escrow"), fsm: escrow(), ..ProofRequest::default() };
    let _turn = TURN.lock();
    RUNTIME.block_on(async {
        let (job, mut waiting) = (futures::future::pending, Vec::new());
        for _ in 0..MAX_PROOFS {
            let mut place = Box::pin(ANALYZER.prove_in_turn(job()));
            assert!(futures::FutureExt::now_or_never(&mut place).is_none());
            waiting.push(place);
        }
        let refusal = ANALYZER.prove_source(proof.clone()).await.unwrap_err();
        assert!(refusal.message.contains("Too many proofs"));
        assert!(ANALYZER.analyze(request(&proof.source)).await.unwrap().compiles);
        drop(waiting);
        assert_eq!(ANALYZER.prove_source(proof).await.unwrap().safe.len(), 3);
    });
}
