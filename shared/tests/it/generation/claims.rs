use shared::generation::Purpose::*;
use shared::generation::*;
use shared::link::{Bundle, Compiled, Design};
use shared::{fsm, verify::ViolationKind};

use super::*;

const OBEYS: Verification = Verification::Obeys { transitions: 3, untested: 0 };

fn violates() -> Verification {
    let (function, message) = ("refund".into(), "`refund` succeeds too soon.".into());
    let breach = Breach { kind: ViolationKind::WrongState, function, message, calls: Vec::new() };
    Verification::Violates { breaches: vec![breach] }
}

fn last_contract(run: &mut Generation) -> &mut ContractStep {
    let Some(Step::Contract(step)) = run.steps.last_mut() else { panic!("it ends in a contract") };
    step
}

fn clean(verification: Option<Verification>) -> Generation {
    let mut run = from_escrow(1);
    revise(&mut run, WriteContract, escrow(&[]));
    last_contract(&mut run).verification = verification;
    run
}

fn sent_with(run: Generation, machine: &str) -> (Generation, String) {
    let draft = Design { text: machine.into(), ..Design::default() };
    let text = Bundle { draft, generation: Some(run) }.write().unwrap();
    let mut draft = Bundle::read(&text).unwrap().into_draft();
    (draft.generations.remove(0), draft.text)
}

fn sent(run: Generation) -> Generation {
    sent_with(run, ESCROW).0
}

#[track_caller]
fn check(run: &mut Generation, analysis: Analysis, verification: Option<Verification>) {
    let claim = run.next_claim().unwrap();
    run.settle(&claim, Recheck { analysis, verification, compiled: None });
}

#[test]
fn a_result_is_no_pass_until_it_is_checked_here() {
    let mut run = sent(clean(Some(OBEYS)));
    let claimed = verdict(&run);
    assert!(claimed.headline.starts_with("Recorded, not checked here: Compiles"));
    assert!(claimed.checks.iter().all(|check| check.standing == Standing::Unknown));
    assert_eq!((claimed.vrs, run.timeline()[1].outcome.standing), (None, Standing::Unknown));
    check(&mut run, escrow(&[]), Some(OBEYS));
    assert_eq!(run, clean(Some(OBEYS)));
}

#[test]
fn nothing_but_a_check_turns_a_claim_into_a_result() {
    let mut run = sent(clean(Some(OBEYS)));
    let source = last_contract(&mut run).source.clone();
    run.record_analysis(&source, &escrow(&[]));
    run.grant_another_round();
    let stored: Generation = serde_json::from_str(&serde_json::to_string(&run).unwrap()).unwrap();
    for copy in [stored, run.rewound(2), sent(run)] {
        assert_eq!(verdict(&copy).standing, Standing::Unknown);
    }
}

#[test]
fn a_false_claim_is_named() {
    for (analysis, verification, said) in [
        (broken(), None, "“Does not compile: 1 error”"),
        (escrow(&[Level::High]), Some(OBEYS), "“No findings”, but checked here it is “1 finding"),
        (escrow(&[]), Some(violates()), "“Obeys the machine”, but checked here it is “Breaks"),
    ] {
        let mut run = sent(clean(Some(OBEYS)));
        check(&mut run, analysis, verification);
        assert_eq!(verdict(&run).standing, Standing::Fail);
        assert!(matches!(&run.discrepancies[..], [it] if it.contains(said)), "{run:?}");
        assert_eq!(sent(run).discrepancies, [""; 0], "a sender cannot put words here");
    }
}

#[test]
fn what_the_sender_could_not_check_is_no_false_claim() {
    let mut run = clean(Some(Verification::NotVerified { reason: "No worker.".into() }));
    let timed_out = Security::NotAnalysed { reason: "Slither timed out.".into() };
    last_contract(&mut run).analysis = Some(Analysis { security: timed_out, ..escrow(&[]) });
    let mut run = sent(run);
    check(&mut run, escrow(&[Level::High]), Some(OBEYS));
    assert_eq!(run.discrepancies, [""; 0]);
}

#[test]
fn the_result_is_held_to_its_machine_even_without_a_claim_that_it_obeys() {
    let mut run = sent(clean(None));
    assert_eq!(run.next_claim().unwrap().search.unwrap().fsm.contract_name, "Escrow");
    check(&mut run, escrow(&[]), Some(violates()));
    assert!(run.discrepancies[0].contains("breaks the machine that it came with"));
}

#[test]
fn a_machine_is_checked_again_from_its_text() {
    let mut run = clean(None);
    let Step::Machine(machine) = &mut run.steps[0] else { panic!("it starts with a machine") };
    machine.text = ISOLATED.into();
    let (run, _) = sent_with(run, ISOLATED);
    assert!(matches!(&run.discrepancies[..], [it] if it.ends_with("but it has 1 error.")));
    assert_eq!(run.fsm(), fsm::read(ISOLATED).fsm.as_ref());
}

#[test]
fn a_source_cannot_be_verified_against_one_machine_and_shown_with_another() {
    let (run, _) = sent_with(clean(Some(OBEYS)), ISOLATED);
    assert!(run.discrepancies[0].contains("is not the one that its contract was written from"));

    let mut run = clean(Some(OBEYS));
    let first = run.fsm().unwrap().clone();
    let mut fsm = first.clone();
    fsm.states[0].transitions[0].target = "Released".into();
    last_contract(&mut run).printing = Some(Printing { fsm, ..Printing::default() });
    let (run, text) = sent_with(run, ESCROW);
    let drawn = fsm::read(&text).fsm.unwrap();
    assert_eq!(run.next_claim().unwrap().search.unwrap().fsm, drawn);
    assert_eq!([&drawn, &first].map(|fsm| run.is_for_another(1, fsm)), [false, true]);
    assert_eq!(run.discrepancies, [""; 0], "a run that starts over has two designs");
}

#[test]
fn obeying_a_looser_machine_says_nothing_of_a_stricter_one() {
    let mut run = clean(Some(OBEYS));
    let loose = run.fsm().unwrap().clone();
    last_contract(&mut run).printing = Some(Printing { fsm: loose.clone(), ..Printing::default() });
    assert!(!run.is_for_another(1, &loose));
    let tightenings: [fn(&mut fsm::Fsm); 4] = [
        |it| it.functions[0].callers = vec!["arbiter".into()],
        |it| it.functions[0].only_in = vec!["Open".into()],
        |it| it.states[0].transitions[0].guard = "msg.value > 7".into(),
        |it| it.states[0].transitions[0].before = "deadline".into(),
    ];
    for tighten in tightenings {
        let mut drawn = loose.clone();
        tighten(&mut drawn);
        assert!(run.is_for_another(1, &drawn));
    }
}

#[test]
fn bytecode_is_kept_only_if_the_source_compiles_to_it() {
    let compiled = |bytecode: &str| {
        let mut analysis = escrow(&[]);
        let artifacts = Artifacts { bytecode: bytecode.into(), ..Artifacts::default() };
        analysis.contracts[0].artifacts = Some(artifacts);
        serde_json::to_string(&analysis).unwrap()
    };
    for (here, is_kept) in [("6001", true), ("6002", false)] {
        let mut run = clean(None);
        run.attach_compiled(1, Compiled::pack(&compiled("6001")).unwrap());
        let mut run = sent(run);
        let (claim, compiled) = (run.next_claim().unwrap(), Some(compiled(here)));
        assert!(claim.has_code);
        run.settle(&claim, Recheck { analysis: escrow(&[]), verification: None, compiled });
        assert_eq!(last_contract(&mut run).compiled.is_some(), is_kept);
        assert_eq!(run.discrepancies.is_empty(), is_kept);
    }
}
