//! Proofs joined with runs on the EVM.

use serde_json::Value;
use shared::verify::{Proof, Report, Search, Settings, Subject, Violation, ViolationKind};

use super::*;
use crate::command::run;

/// The report of a search that makes so many calls, with the proof settled into it.
fn verify(source: &str, max_calls: u64) -> (ProofResult, Report) {
    let job = ProofJob { seek_counterexample: true, ..job(&escrow(), source) };
    let (result, settings) = (prove(job.clone()), Settings { max_calls, ..Settings::default() });
    let subject = Subject::new(&job.analysis, source, "").unwrap();
    let mut report = Search::new(&job.fsm, &subject, &settings).unwrap().finish().unwrap();
    result.settle(&mut report, &job.fsm, &subject, &settings).unwrap();
    (result, report)
}

fn escrow_with(members: &str) -> String {
    case("escrow").replace("event Paid();", &format!("event Paid(); {members}"))
}

#[test]
fn the_command_proves_the_escrow_unless_told_not_to() {
    let verify = ["verify", "cases/escrow.json", "cases/escrow.sol", "--max-calls", "2000"];
    let finished = run(&verify, "");
    assert!(finished.status == 0 && finished.stdout.contains("3 proved"), "{}", finished.stdout);
    let skipped = run(&[&verify[..], &["--no-proof", "--json"]].concat(), "").stdout;
    let report: Value = serde_json::from_str(&skipped).unwrap();
    assert_eq!(
        [&report["proved"], &report["transitions"][0]["proof"]],
        [&json!(false), &json!("not-tried")]
    );
}

#[test]
fn a_missing_guard_gives_a_counterexample_that_the_evm_confirms() {
    let source = case("escrow-missing-guard");
    let job = ProofJob { seek_counterexample: true, ..job(&escrow(), &source) };
    let result = prove(job.clone());
    let sequence = result.counterexample.expect("a counterexample");
    assert!(matches!(&result.unknown[..], [only] if only.contains("`refund`")));
    assert_eq!(result.safe.len(), 2);

    let settings = Settings { sequences: vec![sequence], max_calls: 1, ..Settings::default() };
    let subject = Subject::new(&job.analysis, &source, "").unwrap();
    let report = Search::new(&job.fsm, &subject, &settings).unwrap().finish().unwrap();
    let found = &report.violations[0];
    assert_eq!((found.kind, found.function.as_str()), (ViolationKind::WrongState, "refund"));
}

#[test]
fn the_checker_finds_a_back_door_that_no_search_can_guess() {
    let source = escrow_with(
        "uint a; uint b;
         function set(uint x, uint y) external { require(x * 3 + y * 5 == 700000000001 && x == y + 7654323); a = x; b = y; }
         function open(uint z) external { if (b > 0 && z == a + b) stage = Stage.Released; }",
    );
    let (result, report) = verify(&source, 300);
    let found = report.violations.first().unwrap_or_else(|| panic!("{result:?}"));
    assert_eq!((found.kind, found.function.as_str()), (ViolationKind::HiddenMove, "open"));
    assert!(report.transitions.iter().all(|transition| transition.proof == Proof::Unknown));
}

#[test]
fn a_counterexample_that_the_evm_does_not_confirm_is_no_violation() {
    let source = escrow_with(
        "function open(uint z) external { if (keccak256(abi.encode(z)) == 0) stage = Stage.Released; }",
    );
    let (result, report) = verify(&source, 300);
    assert!(result.counterexample.is_some() && report.obeys() && !result.proves(&report));
}

#[test]
fn a_contract_that_always_reverts_proves_nothing() {
    let source = case("escrow").replace("emit Paid();", "revert();");
    let (result, report) = verify(&source, 300);
    assert_eq!((result.safe.len(), result.proves(&report)), (3, false));
    assert!(report.transitions.iter().all(|transition| transition.proof == Proof::Unknown));
}

#[test]
fn a_function_that_the_search_faults_has_no_proved_transition() {
    let (result, mut report) = verify(&case("escrow"), 2_000);
    assert!(result.proves(&report));
    report.violations.push(Violation {
        kind: ViolationKind::Guard,
        message: String::new(),
        function: "refund".into(),
        span: None,
        breaks: Vec::new(),
        extra_move: None,
        sequence: Default::default(),
    });
    result.apply(&mut report);
    let proofs: Vec<_> = report.transitions.iter().map(|transition| transition.proof).collect();
    assert_eq!(proofs, [Proof::Proved, Proof::Proved, Proof::Unknown]);
}
