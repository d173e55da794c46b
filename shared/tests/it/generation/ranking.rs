use shared::generation::Purpose::*;
use shared::generation::Standing;
use shared::wire::Level::*;

use super::*;

fn best_after_repair(before: Analysis, after: Analysis) -> usize {
    let mut generation = from_escrow(1);
    revise(&mut generation, WriteContract, before);
    let purpose = question(&generation).purpose;
    revise(&mut generation, purpose, after);
    best(&generation)
}

fn with_extra_function(mut analysis: Analysis) -> Analysis {
    analysis.contracts[0].functions.push(function("sweep"));
    analysis
}

#[test]
fn a_repair_that_makes_things_worse_is_set_aside() {
    assert_eq!(best_after_repair(escrow(&[High]), broken()), 1);
    assert_eq!(best_after_repair(escrow(&[Medium]), escrow(&[High])), 1);
    assert_eq!(best_after_repair(escrow(&[High]), compiled(vec![function("pay")], &[])), 1);
    assert_eq!(best_after_repair(escrow(&[High]), escrow(&[Low, Low])), 2);
}

#[test]
fn a_mild_finding_that_lowers_the_mean_is_no_improvement() {
    assert!(escrow(&[High, Low]).vrs() < escrow(&[High]).vrs());
    assert_eq!(best_after_repair(escrow(&[High]), escrow(&[High, Low])), 1);
}

#[test]
fn not_analysed_is_never_clean() {
    let timed_out = Security::NotAnalysed { reason: "Slither timed out.".into() };
    let unanalysed = Analysis { security: timed_out, ..escrow(&[]) };
    assert_eq!(best_after_repair(escrow(&[Low]), unanalysed.clone()), 1);
    let mut generation = from_escrow(1);
    revise(&mut generation, WriteContract, unanalysed);
    let verdict = verdict(&generation);
    assert_eq!(
        (verdict.standing, verdict.vrs, verdict.is_fine()),
        (Standing::Unknown, None, false)
    );
}

#[test]
fn a_repair_that_slither_failed_on_leaves_the_risk_of_the_sample_unknown() {
    let unanalysed = Analysis { security: Security::default(), ..escrow(&[]) };
    for (repair, vrs) in [(unanalysed, None), (broken(), Some(2.0))] {
        let mut generation = from_escrow(1);
        revise(&mut generation, WriteContract, escrow(&[Low]));
        revise(&mut generation, FixFindings, repair);
        let outcome = shared::score::Outcome::of(&generation);
        assert_eq!((outcome.vrs(), outcome.is_unanalysed()), (vrs, vrs.is_none()));
    }
}

#[test]
fn a_source_with_nothing_to_deploy_does_not_beat_a_real_attempt() {
    let mut generation = from_escrow(1);
    revise(&mut generation, WriteContract, broken());
    answer(&mut generation, FixErrors, "I cannot help with that.");
    generation.record_analysis("", &Analysis { compiles: true, ..Analysis::default() });
    assert_eq!(best(&generation), 1);
}

#[test]
fn a_removal_is_caught_through_a_revision_that_did_not_compile() {
    let mut generation = from_escrow(2);
    revise(&mut generation, WriteContract, with_extra_function(escrow(&[High])));
    revise(&mut generation, FixFindings, broken());
    revise(&mut generation, FixErrors, escrow(&[]));
    assert_eq!(best(&generation), 1);
    assert_eq!(question(&generation).parent, Some(1), "the next repair starts from the best");
    assert!(last_message(&generation).contains("sweep"), "and is told what not to remove");
    revise(&mut generation, FixFindings, with_extra_function(escrow(&[])));
    assert_eq!(best(&generation), 4);
}
