//! Versions of one machine.

use proptest::prelude::*;
use serde_json::json;
use shared::fsm::{Element, Fsm, Mark, diff};

use super::{arrow, escrow, random, sketch, with};

fn annotated() -> Fsm {
    let fsm = with(escrow(), "/states/1/position", json!({ "x": 3, "y": 4 }));
    let fsm = with(fsm, "/properties", json!([{ "kind": "canFinish" }]));
    with(fsm, "/traces", json!([{ "actions": ["pay"], "accept": true }]))
}

#[test]
fn the_drawing_comes_off_and_goes_back_on() {
    let mut design = annotated().design();
    assert_eq!(design, escrow());
    assert!(diff(&annotated(), &design).is_empty());
    for _ in 0..2 {
        design.adopt_drawing(&annotated());
        assert_eq!(design, annotated());
    }
}

#[test]
fn a_diff_holds_both_versions() {
    let before = sketch("A go B, B end C, B back A, C redo A");
    let after =
        with(sketch("A go B, B end D, B back A"), "/states/0/transitions/0/guard", json!("ok"));
    let diff = diff(&before, &with(after, "/variables/-", json!({ "name": "ok" })));
    let states: Vec<_> = diff.merged.states.iter().map(|state| &state.name).collect();
    assert_eq!(states, ["A", "B", "D", "C"]);
    let marks = [
        (Element::State(2), Mark::Added),
        (Element::State(3), Mark::Removed),
        (arrow(0, 0), Mark::Changed),
        (arrow(1, 0), Mark::Added),
        (arrow(1, 2), Mark::Removed),
        (arrow(3, 0), Mark::Removed),
        (Element::Variable(0), Mark::Added),
    ];
    assert_eq!(diff.marks, marks.into());
    let sentences =
        ["Adds the variable `ok`.", "Removes the function `redo`.", "Removes the event `REDO`."];
    assert_eq!(diff.sentences, sentences);
}

proptest! {
    #![proptest_config(random::seeded(200))]

    #[test]
    fn a_diff_accounts_for_every_transition(before in random::document(), after in random::document()) {
        prop_assert!(diff(&before, &before).is_empty());
        let diff = diff(&before, &after);
        let without = |mark| {
            let ids = diff.merged.transitions().map(|(id, _)| Element::Transition(id));
            ids.filter(|&element| diff.mark(element) != Some(mark)).count()
        };
        prop_assert_eq!(without(Mark::Added), before.transitions().count());
        prop_assert_eq!(without(Mark::Removed), after.transitions().count());
    }
}
