//! An export that is edited in another tool: what a person sees wins, and the rest is kept.

use shared::check::{Rules, check};
use shared::examples::EXAMPLES;
use shared::exchange::{Format, Imported, MAX_FOLLOWED_RENAMES, export, import};
use shared::fsm::Fsm;

use super::{TWO_WAY, machine};

fn escrow() -> Fsm {
    machine(EXAMPLES[0].machine)
}

/// Replaces text in the visible graph, which comes before the carried design.
fn edited(format: Format, from: &str, to: &str) -> Imported {
    let text = export(&escrow(), format);
    let (graph, design) = text.split_at(text.find("\"contractName\"").unwrap());
    assert!(graph.contains(from));
    import(&(graph.replace(from, to) + design)).unwrap()
}

#[test]
fn guards_callers_properties_and_traces_follow_a_rename() {
    for (old, new) in [("Released", "Over"), ("release", "payOut"), ("GoodsShipped", "Sent")] {
        let expected =
            machine(&EXAMPLES[0].machine.replace(&format!("{old:?}"), &format!("{new:?}")));
        for format in TWO_WAY {
            let imported = edited(format, old, new);
            assert_eq!((imported.fsm, imported.notes), (expected.clone(), vec![]), "{format}");
        }
    }
}

#[test]
fn renames_beyond_the_limit_are_named() {
    let arrows = (0..=MAX_FOLLOWED_RENAMES).map(|n| format!("A --> A : Event{n} / old{n}\n"));
    let fsm = machine(&format!("stateDiagram-v2\n[*] --> A\n{}", arrows.collect::<String>()));
    let notes = import(&export(&fsm, Format::Mermaid).replace("/ old", "/ new")).unwrap().notes;
    assert_eq!(notes.len(), 1);
    assert!(notes[0].contains("`old100` was given to another function"), "{notes:?}");
}

#[test]
fn a_reworded_condition_keeps_its_guard_and_says_so() {
    for format in TWO_WAY {
        let Imported { fsm, notes, .. } = edited(format, "exact price", "pays in full");
        let deposit = &fsm.states[0].transitions[0];
        assert_eq!((&*deposit.condition, &*deposit.guard), ("pays in full", "msg.value == price"));
        assert!(notes[0].contains("still has `msg.value == price`"), "{notes:?}");
    }
}

#[test]
fn a_deleted_condition_takes_its_guard_along() {
    let Imported { fsm, notes, .. } = edited(Format::Mermaid, "[exact price]", "");
    assert_eq!(fsm.states[0].transitions[0].guard, "");
    assert!(notes[0].contains("removed `msg.value == price`"), "{notes:?}");
}

#[test]
fn a_deleted_arrow_stays_deleted() {
    let Imported { fsm, notes, .. } = edited(Format::Mermaid, "Funded --> Refunded", "%%");
    assert_eq!(fsm.states[1].transitions, escrow().states[1].transitions[..1]);
    assert!(notes[0].contains("`reclaim` from `Funded` to `Refunded`"), "{notes:?}");
}

#[test]
fn a_new_arrow_is_declared() {
    let added = "AwaitingPayment --> Refunded : abort\nReleased --> [*]";
    let fsm = edited(Format::Mermaid, "Released --> [*]", added).fsm;
    assert_eq!(fsm.functions.last().unwrap().name, "abort");
    assert_eq!(check(&fsm, Rules::Default), []);
}

#[test]
fn an_edited_identifier_wins_over_the_name_beside_it() {
    let text = export(&machine(super::AWKWARD_NAMES), Format::Scxml);
    assert_eq!(machine(&text.replace("Not_started", "Idle")).initial_state, "Idle");
}
