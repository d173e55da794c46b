//! The simulator, and the corners of the semantics of properties and traces.

use serde_json::json;
use shared::check::{MAX_DIAGNOSTICS, Rules, check};
use shared::explore::{PropertyKind, Simulation, check_property, occurrences, run_trace};
use shared::fsm::{self, Fsm, Occurrence, Trace};

use super::{escrow, id, market, sketch, with};
use PropertyKind::{AfterOnlyAfter, AlwaysFollows, CanFinish, CanFollow, NeverAfter, OnlyAfter};

/// The result and any counterexample. A capitalised name is the entering of a state.
fn ask(fsm: &Fsm, kind: PropertyKind, names: &str) -> String {
    let occurrence = |name: &str| match name.starts_with(char::is_uppercase) {
        true => Occurrence::Enter(name.into()),
        false => Occurrence::Action(name.into()),
    };
    let property =
        kind.build(&names.split_whitespace().map(occurrence).collect::<Vec<_>>()).unwrap();
    let verdict = check_property(fsm, &property);
    let path = verdict.counterexample().map(|run| format!(" {}", run.path(fsm)));
    verdict.sentence(fsm, &property) + &path.unwrap_or_default()
}

fn walk(fsm: &Fsm, actions: &str, accept: bool) -> String {
    let trace = Trace { actions: actions.split_whitespace().map(String::from).collect(), accept };
    let result = run_trace(fsm, &trace);
    format!("{} {}", result.passes, result.sentence(fsm, &trace))
}

const HOLDS: &str = "Holds on every path.";

#[test]
fn the_simulator_fires_steps_back_and_branches() {
    let fsm = escrow();
    let mut simulation = Simulation::start(fsm.machines()[0]);
    assert!(!simulation.fire(&fsm, id(1, 0)));
    assert!(simulation.fire(&fsm, id(0, 0)));
    assert_eq!(simulation.enabled(&fsm), [id(1, 0), id(1, 1)]);
    assert!(simulation.fire(&fsm, id(1, 0)));
    assert_eq!((simulation.state(), simulation.enabled(&fsm)), (2, vec![]));
    simulation.step_back();
    assert_eq!((simulation.state(), simulation.log().len()), (1, 2));
    assert!(simulation.fire(&fsm, id(1, 1)));
    simulation.jump_to(99);
    assert_eq!((simulation.state(), simulation.log()), (3, &[id(0, 0), id(1, 1)][..]));
    simulation.reset();
    assert_eq!(simulation, Simulation::start(fsm.machines()[0]));
}

#[test]
fn a_counterexample_plays_from_the_start() {
    let fsm = escrow();
    let property = OnlyAfter.build(&occurrences(&fsm)[1..]).unwrap();
    assert_eq!(property.sentence(), "`confirm` happens only after `refund`.");
    let verdict = check_property(&fsm, &property);
    let mut simulation = Simulation::replay(&fsm, verdict.counterexample().unwrap());
    let states = std::iter::repeat_with(|| (simulation.state(), simulation.step_forward()).0);
    assert_eq!(states.take(4).collect::<Vec<_>>(), [0, 1, 2, 2]);
}

#[test]
fn each_kind_has_as_many_slots_as_it_uses() {
    for kind in PropertyKind::ALL {
        let property = kind.build(&occurrences(&escrow())).unwrap();
        assert_eq!((property.kind(), property.occurrences().len()), (kind, kind.slots().len()));
    }
}

#[test]
fn each_failure_is_explained() {
    let fsm = sketch("A go B, B back A, B end C, A skip C, A trap D, D on E, E off D");
    for (kind, names, expected) in [
        (NeverAfter, "go back", "Fails: `go` can happen after `back`. A -go-> B -back-> A -go-> B"),
        (OnlyAfter, "C go", "Fails: entering `C` can happen without `go` before it. A -skip-> C"),
        (
            AfterOnlyAfter,
            "go C end",
            "Fails: entering `C` can follow `go` without `end` between them. A -go-> B -back-> A -skip-> C",
        ),
        (CanFollow, "trap C", "Fails: from `D`, no path leads to entering `C`. A -trap-> D"),
        (
            AlwaysFollows,
            "go back",
            "Fails: after `go`, a run can end in `C` without `back`. A -go-> B -end-> C",
        ),
        (
            AlwaysFollows,
            "trap C",
            "Fails: after `trap`, a run can loop for ever without entering `C`. A -trap-> D [-on-> E -off-> D] for ever",
        ),
        (CanFinish, "", "Fails: from `D`, no path leads to a final state. A -trap-> D"),
    ] {
        assert_eq!(ask(&fsm, kind, names), expected);
    }
}

#[test]
fn an_action_comes_before_the_entry_of_its_step_and_a_self_loop_enters_nothing() {
    let fsm = sketch("Open bid Open, Open close Closed");
    assert_eq!(ask(&fsm, OnlyAfter, "Closed close"), HOLDS);
    assert!(ask(&fsm, OnlyAfter, "close Closed").starts_with("Fails"));
    assert_eq!(ask(&fsm, OnlyAfter, "bid Open"), HOLDS);
    assert_eq!(ask(&fsm, NeverAfter, "Open bid"), HOLDS);
    assert_eq!(ask(&fsm, AlwaysFollows, "bid close"), HOLDS);
    assert_eq!(ask(&sketch("Active transfer Active"), CanFinish, ""), HOLDS);
}

#[test]
fn what_was_not_really_checked_says_so() {
    let fsm = with(escrow(), "/states/-", json!({ "name": "Lost" }));
    assert_eq!(
        ask(&fsm, OnlyAfter, "Lost pay"),
        "Holds only because entering `Lost` can never happen."
    );
    assert_eq!(ask(&fsm, NeverAfter, "pay Gone"), "Not checked: there is no state `Gone`.");
    assert_eq!(
        ask(&fsm, CanFollow, "steal pay"),
        "Not checked: no transition has the action `steal`."
    );
    assert_eq!(
        ask(&market(), NeverAfter, "buy pause"),
        "Not checked: it names parts of different machines."
    );
    assert_eq!(ask(&Fsm::default(), CanFinish, ""), "Not checked: there is no initial state.");
}

#[test]
fn an_item_starts_with_its_creation() {
    assert_eq!(ask(&market(), OnlyAfter, "Listed list"), HOLDS);
    assert_eq!(walk(&market(), "list pause buy", true), "true Accepted.");
    assert_eq!(
        walk(&market(), "buy", false),
        "true Rejected at step 1: `buy` is not possible before its item is created."
    );
    assert_eq!(
        walk(&market(), "pause list", false),
        "true Rejected at step 2: `list` is not possible in `Paused`."
    );
}

#[test]
fn a_trace_follows_every_choice_and_says_where_it_stuck() {
    let fsm = sketch("A go B, A go C, B left D, C right D");
    let fsm = with(fsm, "/functions/-", json!({ "name": "peek", "onlyIn": ["B"] }));
    assert_eq!(walk(&fsm, "go right", false), "false Accepted, but it must be rejected.");
    assert_eq!(
        walk(&fsm, "go go", true),
        "false Rejected at step 2, but it must be accepted: `go` is not possible in `B` or `C`."
    );
    assert_eq!(
        walk(&fsm, "go peek right", false),
        "true Rejected at step 3: `right` is not possible in `B`."
    );
    assert_eq!(walk(&fsm, "left typo", false), "false Not run: there is no action `typo`.");
}

#[test]
fn the_largest_ring_is_explored_without_recursion() {
    let mut fsm = sketch("S0 go S0, S0 idle S0");
    let first = fsm.states[0].clone();
    fsm.states = (0..fsm::MAX_STATES)
        .map(|index| {
            let mut state = first.clone();
            state.name = format!("S{index}");
            state.transitions[0].target = format!("S{}", (index + 1) % fsm::MAX_STATES);
            state.transitions[1].target = state.name.clone();
            state
        })
        .collect();
    assert_eq!(ask(&fsm, AlwaysFollows, "go S0"), HOLDS);
    assert_eq!(ask(&fsm, AlwaysFollows, "go idle").matches("-go->").count(), fsm::MAX_STATES);
    let faults = check(&fsm, Rules::Paper);
    assert_eq!(faults.len(), MAX_DIAGNOSTICS + 1);
    assert_eq!(faults[MAX_DIAGNOSTICS].message, "the list leaves out 1500 further faults");
}
