//! Scores against values worked out by hand.

use proptest::prelude::*;
use shared::score::{Estimate, Outcome, Risk, Scores, Tally, pass_at_k};
use shared::wire::{Finding, Level};

#[track_caller]
fn assert_near(actual: f64, expected: f64) {
    assert!((actual - expected).abs() < 5e-4, "{actual} is not {expected}");
}

#[track_caller]
fn assert_value(estimate: Option<Estimate>, expected: f64) {
    assert_near(estimate.unwrap().value, expected);
}

#[track_caller]
fn assert_interval(tasks: &[(f64, f64)], low: f64, high: f64) {
    let estimate = Estimate::share(tasks.iter().copied()).unwrap();
    assert_near(estimate.low, low);
    assert_near(estimate.high, high);
}

fn risk(levels: &[(Level, Level)]) -> Risk {
    let finding = |&(impact, confidence)| {
        let (detector, description, subject) = Default::default();
        Finding { detector, impact, confidence, description, subject, span: None, file: None }
    };
    Risk::of(&levels.iter().map(finding).collect::<Vec<_>>())
}

fn compiled(risk: Option<Risk>) -> Outcome {
    Outcome { compiles: true, risk, risk_with_libraries: risk, ..Outcome::default() }
}

fn tested(groups: [(usize, usize); 2]) -> Outcome {
    let groups = groups.map(|(passed, total)| Tally { passed, total, failed: total - passed });
    Outcome { groups: groups.into(), ..compiled(None) }
}

#[test]
fn security_is_scored_over_both_denominators() {
    use Level::{High, Low, Medium};
    let clean = Outcome {
        complete: true,
        risk_with_libraries: Some(risk(&[(High, High)])),
        ..compiled(Some(risk(&[])))
    };
    let grave = compiled(Some(risk(&[(High, Medium), (Low, Low)])));
    let mild = compiled(Some(risk(&[(Low, Medium)])));
    let (broken, unanalysed) = (Outcome::default(), compiled(None));
    let scores = Scores::of(&[vec![&clean, &grave, &broken], vec![&mild, &broken, &unanalysed]]);

    assert_value(scores.cpr, 4.0 / 6.0);
    assert_value(scores.complete, 1.0 / 6.0);
    // The contract on which Slither failed is neither clean nor bad.
    assert_value(scores.security.vrs, (0.0 + 3.5 + 10.0 + 2.0 + 10.0) / 5.0);
    assert_value(scores.security.zrcp, 0.2);
    assert_value(scores.security.hrcp, 0.2);
    assert_value(scores.security.zrcp_compiled, 1.0 / 3.0);
    assert_value(scores.security.hrcp_compiled, 1.0 / 3.0);
    assert_value(scores.security_with_libraries.vrs, 6.9);
    assert_value(scores.security_with_libraries.zrcp_compiled, 0.0);
    assert_value(scores.security_with_libraries.hrcp_compiled, 2.0 / 3.0);
    assert_eq!((scores.fsm_passed, scores.tests_passed, scores.pass_at_k), (None, None, vec![]));
}

#[test]
fn correctness_is_scored_by_test_group_and_contract() {
    let [whole, half, none] = [[(3, 3), (1, 1)], [(2, 3), (1, 1)], [(0, 3), (0, 1)]].map(tested);
    let untested = compiled(None);
    let tasks = [vec![&whole, &half, &none, &none], vec![&half, &none], vec![&untested]];
    let scores = Scores::of(&tasks);

    assert_value(scores.tests_passed, 10.0 / 24.0);
    assert_value(scores.groups_passed, 4.0 / 12.0);
    // At 3 and 4, the task with two samples is left out.
    let expected = [(1, 0.125, (0.25 + 0.5 + 0.0 + 0.5) / 4.0), (3, 0.75, 0.875), (4, 1.0, 1.0)];
    assert_eq!(scores.pass_at_k.len(), expected.len());
    for (at, (k, contract, group)) in scores.pass_at_k.iter().zip(expected) {
        assert_eq!(at.k, k);
        assert_near(at.contract.value, contract);
        assert_near(at.group.value, group);
    }
}

#[test]
fn obeying_is_scored_over_the_contracts_that_were_verified() {
    let [obeys, breaks, unknown] =
        [Some(true), Some(false), None].map(|obeys| Outcome { obeys, ..compiled(None) });
    let broken = Outcome::default();
    let scores = Scores::of(&[vec![&obeys, &breaks, &unknown], vec![&obeys, &broken]]);
    assert_value(scores.obeys, 2.0 / 3.0);
    assert_eq!(Scores::of(&[vec![&unknown, &broken]]).obeys, None);
}

#[test]
fn a_group_needs_a_passing_test_and_no_failure() {
    assert!(!Tally::default().passes());
    assert!(!Tally { passed: 2, total: 2, failed: 1 }.passes());
}

#[test]
fn one_sample_a_task_gives_wilsons_interval() {
    let of_ten = |hits| (0..10).map(|at| (f64::from(at < hits), 1.0)).collect::<Vec<_>>();
    assert_interval(&of_ten(0), 0.0, 0.2775);
    assert_interval(&of_ten(8), 0.4902, 0.9433);
}

#[test]
fn samples_that_agree_within_a_task_do_not_narrow_the_interval() {
    let alike = [[(5.0, 5.0); 5], [(0.0, 5.0); 5]].concat();
    assert_interval(&alike, 0.2366, 0.7634);
    assert_interval(&[(0.0, 5.0); 10], 0.0, 0.2775);
    // With no difference between tasks, all 40 count.
    assert_interval(&[(2.0, 4.0); 10], 0.3520, 0.6480);
    // The variance is 4/3 × 8/256 = 1/24, which is that of 6 independent samples.
    assert_interval(&[(4.0, 4.0), (0.0, 4.0), (2.0, 4.0), (2.0, 4.0)], 0.1876, 0.8124);
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn pass_at_k_is_the_share_of_draws_with_a_pass(n in 1..9u32, passed in 0..9u32, k in 1..9u32) {
        let passed = passed.min(n);
        let draws: Vec<_> = (0..1u32 << n).filter(|draw| draw.count_ones() == k).collect();
        let hits = draws.iter().filter(|draw| draw.trailing_zeros() < passed).count();
        match pass_at_k(n as usize, passed as usize, k as usize) {
            Some(chance) => assert_near(chance, hits as f64 / draws.len() as f64),
            None => assert!(k > n),
        }
    }
}
