//! Sound contracts pass with every transition taken, and their mutants do not.

use shared::evm::{Chain, Program};
use shared::examples::EXAMPLES;
use shared::print::print;
use shared::verify::{Fault, Matching, mutants};

use super::*;

const STYLES: [(&str, &[Option<&str>]); 7] = [
    ("packed-struct", &[Some("lease.standing")]),
    ("inherited", &[Some("_phase")]),
    ("struct-array", &[Some("bounties[].status")]),
    ("existence-flag", &[Some("halted"), Some("batches[].stage")]),
    ("integer-constants", &[Some("step")]),
    ("enum-mapping", &[Some("membership[]")]),
    ("flags", &[None]),
];

fn style(name: &str) -> (Fsm, String) {
    (read(&case(&format!("styles/{name}.json"))), case(&format!("styles/{name}.sol")))
}

#[test]
fn every_example_obeys_its_machine() {
    for example in EXAMPLES {
        let fsm = read(example.machine);
        assert_sound(example.id, &verify(&fsm, &print(&fsm).source, &Settings::default()));
    }
}

#[test]
fn the_state_is_found_in_each_style_and_every_typed_key_is_evaluated() {
    for (name, paths) in STYLES {
        let (fsm, source) = style(name);
        let report = verify(&fsm, &source, &quick());
        let machines = report.matching.machines.iter();
        let found: Vec<_> = machines.map(|it| it.variable.as_ref().map(|it| &*it.path)).collect();
        assert_eq!(found, paths, "{name}");
        assert_sound(name, &report);
        let said = |words| report.unchecked.iter().any(|it| it.message.contains(words));
        assert!(!said("could not be evaluated") && !said("no value"), "{:?}", report.unchecked);
        assert_eq!(said("judged by which calls succeed"), name == "flags");
        assert_eq!(report.stranded, [], "{name}");
    }
}

#[test]
fn a_mutant_of_each_kind_is_caught_in_each_style() {
    let mut planted = Vec::new();
    for (name, _) in STYLES {
        let (fsm, source) = style(name);
        let analysis = built(&source);
        let subject = Subject::new(&analysis, &source, "").unwrap();
        let matching = Matching::find(&fsm, &subject, &Default::default()).unwrap();
        let all = mutants(&fsm, &subject, &matching, &source);
        for mutant in Fault::ALL.iter().filter_map(|it| all.iter().find(|one| one.fault == *it)) {
            let report = verify(&fsm, &mutant.source, &Settings { stop_at_first: true, ..quick() });
            assert!(!report.obeys(), "{name}: {:?}\n{}", mutant.fault, mutant.source);
            planted.push(mutant.fault);
        }
    }
    assert!(planted.len() >= 30 && Fault::ALL.iter().all(|it| planted.contains(it)), "{planted:?}");
}

#[test]
fn witnesses_are_short_and_replay_on_a_new_chain() {
    let (fsm, source) = style("struct-array");
    let analysis = built(&source);
    let program = Program::new(Subject::new(&analysis, &source, "").unwrap().artifacts).unwrap();
    let mut lengths = Vec::new();
    for transition in verify(&fsm, &source, &quick()).transitions {
        let witness = transition.witness.unwrap();
        let (_, outcomes) = Chain::replay(&program, &witness).unwrap();
        assert!(outcomes.iter().all(|outcome| outcome.failure.is_none()), "{witness:?}");
        lengths.push(witness.steps.len());
    }
    assert_eq!(lengths, [2, 2, 3, 4, 4]);
}

#[test]
fn a_search_in_small_steps_gives_the_same_report() {
    let (fsm, source) = style("inherited");
    let mut search = start(&fsm, &source, &quick()).unwrap();
    assert!(search.step(20).calls < 100);
    assert!(search.report().unwrap().count(Status::Untested) > 0, "it can be ended early");
    while !search.step(20).done {}
    assert_eq!(search.report().unwrap(), verify(&fsm, &source, &quick()));
}
