use shared::generation::Purpose::*;
use shared::generation::*;
use shared::verify::{Report, ViolationKind};

use super::*;

const OBEYS: Verification = Verification::Obeys { transitions: 3, untested: 0 };

fn violates(functions: &[&str]) -> Verification {
    let breach = |function: &&str| Breach {
        kind: ViolationKind::WrongState,
        function: (*function).into(),
        message: format!("`{function}` succeeds too soon."),
        calls: vec!["deployer deploys".into(), format!("alice calls {function}()")],
    };
    Verification::Violates { breaches: functions.iter().map(breach).collect() }
}

fn unverifiable() -> Verification {
    Verification::of(Err("No deployment succeeded.".into()))
}

fn verifying(feedback: u8) -> Generation {
    let mut generation = from_escrow(feedback);
    generation.settings.fix_violations = true;
    generation
}

#[track_caller]
fn run(generation: &mut Generation, purpose: Purpose, impacts: &[Level], found: Verification) {
    revise(generation, purpose, escrow(impacts));
    let Next::Verify(inputs) = generation.next() else { panic!("a complete source is verified") };
    assert!(!generation.verdict(generation.revisions().last().unwrap()).is_fine());
    generation.record_verification(&inputs, &found);
    let stored = serde_json::to_string(generation).unwrap();
    assert_eq!(&serde_json::from_str::<Generation>(&stored).unwrap(), generation);
}

#[test]
fn violations_come_after_errors_and_findings_and_change_none_of_their_questions() {
    let (mut plain, mut generation) = (from_escrow(1), verifying(1));
    for each in [&mut plain, &mut generation] {
        each.settings.seed = Some(7);
        revise(each, WriteContract, broken());
    }
    assert_eq!(question(&generation), question(&plain));
    revise(&mut plain, FixErrors, escrow(&[Level::High]));
    run(&mut generation, FixErrors, &[Level::High], violates(&["refund"]));
    assert_eq!(question(&generation), question(&plain));
    run(&mut generation, FixFindings, &[], violates(&["refund"]));
    let said = "too soon. The shortest calls that show it: deployer deploys; alice calls refund().";
    assert!(last_message(&generation).contains(said));
    run(&mut generation, FixViolations, &[], OBEYS);
    assert_eq!(generation.next(), Next::Done);
    assert_eq!((best(&generation), verdict(&generation).standing), (4, Standing::Pass));
}

#[test]
fn a_violation_gets_as_many_repairs_as_the_feedback_count_and_then_fails_the_run() {
    for feedback in [0, 2] {
        let mut generation = verifying(feedback);
        run(&mut generation, WriteContract, &[], violates(&["refund"]));
        for _ in 0..feedback {
            run(&mut generation, FixViolations, &[], violates(&["refund"]));
        }
        assert_eq!(generation.next(), Next::Done);
        let verdict = verdict(&generation);
        assert_eq!(verdict.headline, "Breaks the machine: 1 violation");
        assert!(!verdict.is_fine() && generation.can_be_repaired());
    }
}

#[test]
fn obeying_ranks_above_findings_and_being_unverifiable_gains_nothing() {
    let mut generation = verifying(3);
    run(&mut generation, WriteContract, &[], violates(&["pay", "refund"]));
    run(&mut generation, FixViolations, &[], unverifiable());
    assert_eq!(best(&generation), 1);
    run(&mut generation, FixViolations, &[], violates(&["pay"]));
    assert_eq!(best(&generation), 3);
    run(&mut generation, FixViolations, &[Level::High], OBEYS);
    run(&mut generation, FixFindings, &[], violates(&["pay"]));
    assert_eq!(best(&generation), 4);
}

#[test]
fn what_is_untested_or_not_verified_is_said_and_is_neither_a_fault_nor_feedback() {
    for (found, said) in [
        (Verification::Obeys { transitions: 3, untested: 2 }, "2 of 3 transitions untested"),
        (unverifiable(), "Not verified against the machine"),
        (Verification::of(Ok(Report::default())), "Not verified against the machine"),
    ] {
        let mut generation = verifying(1);
        run(&mut generation, WriteContract, &[], found);
        assert!(generation.next() == Next::Done && !generation.can_be_repaired());
        let (verdict, outcome) = (verdict(&generation), generation.timeline().remove(1).outcome);
        assert_eq!([verdict.standing, outcome.standing], [Standing::Caution; 2]);
        assert!(verdict.headline.ends_with(said) && outcome.summary.ends_with(said));
    }
}

#[test]
fn a_verification_belongs_to_one_source_and_one_machine() {
    let mut generation = verifying(1);
    run(&mut generation, WriteContract, &[], OBEYS);
    let step = generation.edit_source(1, "contract A {}");
    generation.record_analysis("contract A {}", &escrow(&[]));
    let Next::Verify(inputs) = generation.next() else { panic!("an edit is verified") };
    let mut other = inputs.clone();
    other.fsm.states[0].transitions[0].target = "Released".into();
    generation.record_verification(&other, &OBEYS);
    assert_eq!(verdict(&generation).standing, Standing::Unknown);
    generation.record_verification(&inputs, &violates(&["pay"]));
    assert_eq!(generation.next(), Next::Done, "no model rewrites an edit unasked");

    generation.edit_source(step, "contract AB {}");
    generation.record_analysis("contract AB {}", &escrow(&[]));
    generation.record_verification(&inputs, &OBEYS);
    assert!(matches!(generation.next(), Next::Verify(next) if next.source == "contract AB {}"));
}

#[test]
fn verifying_a_result_for_its_score_does_not_steer_the_papers_method() {
    let mut generation = from_escrow(1);
    revise(&mut generation, WriteContract, escrow(&[Level::Low]));
    revise(&mut generation, FixFindings, escrow(&[Level::High]));
    let inputs = generation.unverified_result().unwrap();
    generation.record_verification(&inputs, &violates(&["pay"]));
    assert_eq!((generation.next(), best(&generation)), (Next::Done, 1));
    assert_eq!(shared::score::Outcome::of(&generation).obeys, Some(false));
}
