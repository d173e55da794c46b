//! Each limit refuses what is over it, and no input makes an import panic.

use proptest::prelude::*;
use proptest::sample::{Index, select};
use shared::exchange::{MAX_IMPORT_BYTES, MAX_NESTING, MAX_XML_ATTRIBUTES, import};
use shared::fsm::{MAX_STATES, MAX_TRANSITIONS};

use super::round_trip::seeded;
use super::{SAMPLES, machine, refusal};

fn diagram(count: usize, line: impl Fn(usize) -> String) -> String {
    format!("stateDiagram-v2\n{}\n", (0..count).map(line).collect::<Vec<_>>().join("\n"))
}

fn assert_refused(text: &str, cause: &str) {
    let error = refusal(text);
    assert!(error.message.contains(cause), "{error}");
}

#[test]
fn size_is_limited() {
    assert_refused(&" ".repeat(MAX_IMPORT_BYTES + 1), "larger than 12 MiB");
    assert_eq!(machine(&diagram(MAX_STATES, |n| format!("S{n}"))).states.len(), MAX_STATES);
    assert_refused(&diagram(MAX_STATES + 1, |n| format!("S{n}")), "more than 2000 states");
    assert_refused(&diagram(MAX_TRANSITIONS + 1, |_| "A --> A".into()), "10000 transitions");
}

#[test]
fn nesting_is_limited() {
    let nested = |depth: usize| {
        [
            diagram(depth - 1, |n| format!("state S{n} {{")) + "Leaf\n" + &"}\n".repeat(depth - 1),
            r#"{"states":{"s":"#.repeat(depth) + "{}" + &"}}".repeat(depth),
            format!("<scxml>{}{}</scxml>", "<state>".repeat(depth), "</state>".repeat(depth)),
        ]
    };
    for text in nested(MAX_NESTING) {
        assert_eq!(machine(&text).states.len(), 1);
    }
    for text in nested(MAX_NESTING + 1).iter().chain(&nested(50_000)) {
        assert_refused(text, "nest");
    }
}

#[test]
fn attributes_are_limited() {
    let attributes: String = (0..=MAX_XML_ATTRIBUTES).map(|n| format!(" a{n}=''")).collect();
    assert_refused(&format!("<scxml{attributes}/>"), "more than 64 attributes");
}

#[test]
fn choices_cannot_multiply_without_end() {
    let doubling = |n: usize| format!("state c{n} <<choice>>\nc{n} --> c{0}\nc{n} --> c{0}", n + 1);
    assert_refused(&(diagram(30, doubling) + "A --> c0"), "10000 transitions");
    let long_label = format!("A --> c0 : {}", "x".repeat(100_000));
    assert_refused(&(diagram(8, doubling) + &long_label), "larger than 4 MiB");
}

proptest! {
    #![proptest_config(seeded(1500))]

    #[test]
    fn a_damaged_file_is_read_or_refused(
        (_, sample) in select(&SAMPLES[..]),
        cuts in prop::collection::vec((any::<Index>(), 0..12usize, "[-<>{}:;#\"'/\n\\[\\]合*.]{0,3}"), 1..4),
    ) {
        let mut text = sample.to_owned();
        for (at, length, filling) in cuts {
            let start = text.floor_char_boundary(at.index(text.len()));
            text.replace_range(start..text.ceil_char_boundary(start + length), &filling);
        }
        match import(&text) {
            Ok(imported) => prop_assert_eq!(machine(&imported.json), imported.fsm),
            Err(error) => prop_assert!(error.span.is_none_or(|span| span.start <= text.len())),
        }
    }
}
