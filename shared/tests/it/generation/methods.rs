use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use shared::check::Rules;
use shared::generation::Purpose::*;
use shared::generation::*;

use super::*;

#[test]
fn direct_writes_once_and_never_repairs() {
    let mut generation = start(Method::Direct, 3);
    revise(&mut generation, WriteContract, broken());
    assert_eq!(generation.next(), Next::Done);
    assert_eq!(verdict(&generation).vrs, Some(10.0));
}

#[test]
fn a_baseline_writes_the_code_from_its_own_notation() {
    let notations = [
        (Method::Cml, "Contract Modeling Language"),
        (Method::Icontractml, "iContractML"),
        (Method::Mealy, "Mealy machine"),
    ];
    for (method, notation) in notations {
        let mut generation = start(method.name().parse().unwrap(), 3);
        assert!(last_message(&generation).contains(notation));
        answer(&mut generation, DraftSketch, "Sure:\n```\nparty Buyer\n```\nAnything else?");
        let prompt = last_message(&generation);
        assert!(prompt.contains(notation) && prompt.contains("An escrow."));
        assert!(prompt.ends_with("```\nparty Buyer\n```"), "{prompt}");
        revise(&mut generation, WriteContract, broken());
        assert_eq!(generation.next(), Next::Done);
        assert_eq!(serde_json::to_value(method).unwrap(), method.name());
    }
}

#[test]
fn fsm_repairs_the_machine_but_not_the_code() {
    let mut generation = start(Method::Fsm, 1);
    answer(&mut generation, DraftMachine, ISOLATED);
    assert!(last_message(&generation).contains("Disputed"));
    answer(&mut generation, RepairMachine, include_str!("../../../../cases/chatty-reply.txt"));
    assert!(!last_message(&generation).contains("Disputed"));
    revise(&mut generation, WriteContract, escrow(&[Level::High]));
    assert_eq!(generation.next(), Next::Done);
    assert!(!verdict(&generation).is_fine());
}

#[test]
fn fsm_scg_follows_algorithm_one() {
    let mut generation = start(Method::FsmScg, 1);
    answer(&mut generation, DraftMachine, ESCROW);
    revise(&mut generation, WriteContract, broken());
    assert!(last_message(&generation).contains("Undeclared identifier."));
    revise(&mut generation, FixErrors, escrow(&[Level::High]));
    assert!(last_message(&generation).contains("detector-High (High impact"));
    revise(&mut generation, FixFindings, escrow(&[]));
    assert_eq!(generation.next(), Next::Done);
    assert_eq!((best(&generation), verdict(&generation).standing), (3, Standing::Pass));
}

#[test]
fn a_clean_contract_gets_no_feedback() {
    let mut generation = from_escrow(5);
    revise(&mut generation, WriteContract, escrow(&[]));
    assert_eq!(generation.next(), Next::Done);
    assert!(!generation.can_be_repaired());
}

#[test]
fn only_the_papers_rules_send_an_escrow_back_for_a_cycle() {
    for (rules, purpose) in [(Rules::Default, WriteContract), (Rules::Paper, RepairMachine)] {
        let settings = Settings { rules, ..papers_method() };
        let mut generation = Generation::start("An escrow.", None, settings).unwrap();
        answer(&mut generation, DraftMachine, ESCROW);
        assert_eq!(question(&generation).purpose, purpose);
    }
}

#[test]
fn a_machine_that_never_passes_is_named_in_the_verdict() {
    let mut generation = start(Method::FsmScg, 1);
    answer(&mut generation, DraftMachine, ISOLATED);
    answer(&mut generation, RepairMachine, "Sorry.");
    answer(&mut generation, RepairMachine, "Sorry.");
    assert_eq!(generation.fsm().unwrap().states.len(), 5, "the readable one is kept");
    let remarks: Vec<_> = generation.timeline().iter().map(|entry| entry.remarks.len()).collect();
    assert_eq!(remarks, [0, 1, 1], "and the others are shown as set aside");
    revise(&mut generation, WriteContract, escrow(&[]));
    assert_eq!(verdict(&generation).headline, "The machine has 1 error");
}

#[test]
fn the_code_is_written_from_the_machine_that_the_person_approved() {
    let settings = Settings { approve: true, ..papers_method() };
    let mut generation = Generation::start("An escrow.", None, settings).unwrap();
    answer(&mut generation, DraftMachine, ESCROW);
    assert_eq!(generation.next(), Next::AwaitApproval);
    generation.approve(ISOLATED);
    assert_eq!(question(&generation).purpose, WriteContract);
    assert!(last_message(&generation).contains("Disputed"));
}

#[test]
fn a_failure_waits_for_a_retry_and_costs_no_repair() {
    let mut generation = from_escrow(1);
    revise(&mut generation, WriteContract, broken());
    let asked = question(&generation);
    let failure = Failure::new(FailureKind::Model, "Out of memory.");
    generation.record_failure(Some(asked.purpose), failure.clone(), "contr".into());
    assert_eq!(generation.next(), Next::Failed(failure));
    generation.retry();
    assert_eq!(question(&generation), asked);
}

#[test]
fn an_accepted_finding_stays_scored_but_is_neither_fed_back_nor_a_fault() {
    let mut generation = from_escrow(1);
    revise(&mut generation, WriteContract, escrow(&[Level::High, Level::Low]));
    generation.accepted.push("detector-High=The caller is trusted".parse().unwrap());
    let feedback = last_message(&generation);
    assert!(feedback.contains("detector-Low") && !feedback.contains("detector-High"));
    let verdict = verdict(&generation);
    assert_eq!((verdict.standing, verdict.vrs), (Standing::Caution, Some(4.0)));
    assert!("detector-High= ".parse::<Acceptance>().is_err());
}

#[test]
fn a_persons_edit_is_the_result_and_is_repaired_only_on_request() {
    let mut generation = from_escrow(1);
    revise(&mut generation, WriteContract, escrow(&[]));
    let step = generation.edit_source(1, "contract A {");
    assert_eq!(generation.edit_source(step, "contract AB {"), step);
    generation.record_analysis("contract A {", &escrow(&[]));
    assert_eq!(verdict(&generation).standing, Standing::Unknown, "that was another source");
    generation.record_analysis("contract AB {", &broken());
    assert_eq!((generation.next(), best(&generation)), (Next::Done, 2));
    generation.grant_another_round();
    assert_eq!(question(&generation).purpose, FixErrors);
}

#[test]
fn an_edit_gets_a_run_past_a_source_that_cannot_be_analysed() {
    let mut generation = from_escrow(1);
    answer(&mut generation, WriteContract, "contract Endless {}");
    let failure = Failure::new(FailureKind::Refused, "solc timed out.");
    generation.record_failure(None, failure, String::new());
    generation.edit_source(1, "contract Escrow {}");
    generation.record_analysis("contract Escrow {}", &escrow(&[]));
    assert_eq!((generation.next(), best(&generation)), (Next::Done, 2));
}

#[test]
fn a_verdict_goes_stale_with_the_design_but_not_with_the_drawing() {
    let generation = from_escrow(1);
    let mut fsm = generation.fsm().unwrap().clone();
    fsm.states[0].position = Some(shared::fsm::Position { x: 1, y: 2 });
    assert!(!generation.is_stale_for(&fsm));
    fsm.states[0].transitions[0].target = "Released".into();
    assert!(generation.is_stale_for(&fsm));
}

#[test]
fn template_markers_in_a_requirement_stay_text() {
    let requirement = "Keep {{machine}} and {{rules}}.";
    let generation = Generation::start(requirement, Some(ESCROW), papers_method()).unwrap();
    assert!(last_message(&generation).contains(requirement));
}

#[test]
fn a_run_past_a_limit_is_refused() {
    let refusal = |text: &str, feedback| {
        Generation::start(text, None, Settings { feedback, ..papers_method() }).err()
    };
    assert_eq!(refusal(" \n", 1), Some(StartError::NoRequirement));
    assert_eq!(refusal(&"é".repeat(MAX_REQUIREMENT_CHARACTERS), MAX_FEEDBACK), None);
    let long = "é".repeat(MAX_REQUIREMENT_CHARACTERS + 1);
    assert_eq!(refusal(&long, 1), Some(StartError::LongRequirement));
    assert_eq!(refusal("An escrow.", MAX_FEEDBACK + 1), Some(StartError::MuchFeedback));
}

#[test]
fn a_change_in_words_keeps_the_drawing_and_refuses_what_is_no_change() {
    let mut current = from_escrow(1).fsm().unwrap().clone();
    current.states[0].position = Some(shared::fsm::Position { x: 1, y: 2 });
    let changed = |text: &str, cut_off| {
        changed_machine(&current, &Reply { text: text.into(), cut_off, ..Reply::default() })
    };
    let proposed = changed(ISOLATED, false).unwrap();
    assert_eq!(proposed.states.len(), 5);
    assert_eq!(proposed.states[0].position, current.states[0].position);
    assert!(changed(ESCROW, false).unwrap_err().contains("changed nothing"));
    assert!(changed(ISOLATED, true).unwrap_err().contains("cut off"));
    assert!(changed("No.", false).is_err() && changed("{}", false).is_err());
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, rng_seed: RngSeed::Fixed(2), ..ProptestConfig::default() })]

    #[test]
    fn any_run_ends_within_its_budget_and_resumes_from_its_record(
        feedback in 0..=MAX_FEEDBACK,
        luck in prop::collection::vec(0..6usize, 32),
    ) {
        let mut generation = start(Method::FsmScg, feedback);
        let mut calls = 0;
        while let Next::Ask(Question { purpose, .. }) = generation.next() {
            prop_assert!(calls < 2 + 4 * usize::from(feedback));
            if purpose.makes_machine() {
                answer(&mut generation, purpose, [ISOLATED, "{", ISOLATED, ESCROW][luck[calls] % 4]);
            } else {
                let outcomes = [
                    broken(), broken(), compiled(vec![function("pay")], &[]),
                    escrow(&[Level::High]), escrow(&[Level::Low]), escrow(&[]),
                ];
                revise(&mut generation, purpose, outcomes[luck[calls]].clone());
            }
            calls += 1;
            let stored = serde_json::to_string(&generation).unwrap();
            prop_assert_eq!(&serde_json::from_str::<Generation>(&stored).unwrap(), &generation);
        }
        prop_assert_eq!(generation.next(), Next::Done);
        let revisions = generation.revisions();
        let best = Revision::best(&revisions).unwrap();
        prop_assert_eq!(best.compiles(), revisions.iter().any(Revision::compiles));
        prop_assert_eq!(best.is_complete(), revisions.iter().any(Revision::is_complete));
    }
}

#[test]
fn the_first_stored_format_still_opens_whole() {
    let stored: serde_json::Value = serde_json::from_str(include_str!("format-1.json")).unwrap();
    let generation: Generation = serde_json::from_value(stored.clone()).unwrap();
    assert_eq!(serde_json::to_value(&generation).unwrap(), stored);
    assert_eq!((generation.next(), best(&generation)), (Next::Done, 2));
    assert!(verdict(&generation).is_fine());
}
