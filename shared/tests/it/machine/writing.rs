//! Writing, and rewriting a person's text.

use proptest::collection::vec;
use proptest::prelude::*;
use serde_json::json;
use shared::fsm::{Edit, Element, Fsm, Position, rewrite, write};

use super::{ESCROW, arrow, escrow, parsed, random, with};

const HAND_WRITTEN: &str = "// My door.
{
    initial_state: 'Shut', /* start */
    states: [
        // The usual one.
        { name: 'Shut', transitions: [{ to: 'Open', action: 'open', trigger: 'Opened' }] },
        // Draughty.
        { name: 'Open', final: null }, // for now
    ],
    functions: ['open'],
    events: ['Opened'],
}
";

fn edited(text: &str, edit: Edit) -> String {
    let mut fsm = parsed(text);
    fsm.apply(&edit).unwrap();
    rewrite(text, &fsm)
}

#[test]
fn the_authors_format_is_written_as_it_is_read() {
    assert_eq!(write(&escrow()).trim_end(), ESCROW.trim_end());
}

#[test]
fn a_position_takes_one_line() {
    let placed = with(escrow(), "/states/0/position", json!({ "x": 1, "y": -2 }));
    let expected = "\"Open\",\n      \"position\": { \"x\": 1, \"y\": -2 },\n      \"transitions\"";
    assert!(write(&placed).contains(expected));
    assert_eq!(rewrite(&write(&escrow()), &placed), write(&placed));
}

#[test]
fn a_rename_changes_only_the_names() {
    let rename = Edit::Rename { element: Element::State(1), name: "Ajar".into() };
    assert_eq!(edited(HAND_WRITTEN, rename), HAND_WRITTEN.replace("'Open'", "\"Ajar\""));
}

#[test]
fn additions_follow_the_style_around_them() {
    let moved = Edit::MoveStates(vec![(0, Position { x: 1, y: 2 })]);
    let expected = "name: 'Shut', \"position\": { \"x\": 1, \"y\": 2 },";
    assert_eq!(edited(HAND_WRITTEN, moved), HAND_WRITTEN.replace("name: 'Shut',", expected));

    let add = Edit::AddState { name: "Locked".into(), position: None };
    let added = "now\n        {\n            \"name\": \"Locked\",\n            \"transitions\": []\n        },\n";
    let windows = |text: &str| text.replace('\n', "\r\n");
    assert_eq!(edited(&windows(HAND_WRITTEN), add), windows(&HAND_WRITTEN.replace("now\n", added)));
}

#[test]
fn a_deletion_takes_only_its_own_comments() {
    let text = edited(HAND_WRITTEN, Edit::Delete(vec![Element::State(0)]));
    assert!(!text.contains("usual"));
    assert!(text.contains(
        "[\n        // Draughty.\n        { name: 'Open', final: null }, // for now\n    ],"
    ));
    assert!(edited(HAND_WRITTEN, Edit::Delete(vec![arrow(0, 0)])).contains("transitions: [] },"));
}

/// The same JSON, with `gaps` in turn on both sides of its commas and inside its brackets.
fn untidy(fsm: &Fsm, gaps: &[&str]) -> String {
    let mut gaps = gaps.iter().cycle();
    let tidy = serde_json::to_string_pretty(fsm).unwrap();
    let lines = tidy.lines().map(|line| {
        let (line, comma) = line.strip_suffix(',').map_or((line, ""), |line| (line, ","));
        [line.trim_start(), gaps.next().unwrap(), comma, gaps.next().unwrap()].concat()
    });
    lines.collect()
}

fn gaps() -> impl Strategy<Value = Vec<&'static str>> {
    let gaps = ["", " ", "\n\t", "\r\n", " // a, b\n", "/* ,\n] */", "/* // */"];
    vec(proptest::sample::select(gaps.to_vec()), 1..6)
}

proptest! {
    #![proptest_config(random::seeded(300))]

    #[test]
    fn what_is_written_reads_back(fsm in random::document()) {
        prop_assert_eq!(parsed(&write(&fsm)), fsm);
    }

    #[test]
    fn a_rewrite_means_the_new_machine(old in random::document(), new in random::document(), gaps in gaps()) {
        let text = untidy(&old, &gaps);
        prop_assert_eq!(&rewrite(&text, &old), &text);
        prop_assert_eq!(parsed(&rewrite(&text, &new)), new);
    }

    #[test]
    fn tidy_text_stays_tidy_through_edits(edits in vec(random::edit(), 1..12)) {
        let mut fsm = escrow();
        let (mut tidy, mut own) = (write(&fsm), rewrite(HAND_WRITTEN, &fsm));
        for edit in edits {
            fsm.apply(&edit).ok();
            (tidy, own) = (rewrite(&tidy, &fsm), rewrite(&own, &fsm));
            prop_assert_eq!(&tidy, &write(&fsm));
            prop_assert_eq!(&parsed(&own), &fsm);
            prop_assert!(own.starts_with("// My door.") && own.contains("/* start */"));
        }
    }
}
