//! Files as people and models write them.

use proptest::prelude::*;
use serde_json::{Value, json};
use shared::check::{Rules, check_text};
use shared::fsm::{self, Edit, EditError, Element, read};

use super::{ESCROW, arrow, escrow, parsed, random};

fn codes(text: &str) -> Vec<String> {
    read(text).diagnostics.into_iter().map(|diagnostic| diagnostic.code).collect()
}

#[test]
fn files_as_they_are_really_saved_read_like_clean_ones() {
    for text in [
        format!("\u{feff}{}", ESCROW.replace('\n', "\r\n")),
        ESCROW.replace('\n', "\r").replace("\"states\"", "// a note\r\"states\""),
        format!("/** An escrow. */\n{ESCROW}\n// The end."),
        format!("```json\n{ESCROW}\n```\n"),
        format!("{{ \"StateMachine\": {ESCROW} }}"),
        ESCROW.replace('"', "'"),
        ESCROW.replace("\"name\"", "name").replace("\"Returned\"\n", "\"Returned\",\n"),
        ESCROW.replace("inherited contracts", "inheritedContracts"),
        ESCROW.replace("initialState", "initial_state").replace("\"target\"", "\"to\""),
        ESCROW.replace("\"function\"", "\"description\""),
        ESCROW.replace("[]", "null"),
        ESCROW.replace("[]", "\"\""),
        ESCROW.replace("\"inherited contracts\": [],", "").replace("\"transitions\": []", ""),
    ] {
        assert_eq!(parsed(&text), escrow(), "{text}");
        assert_eq!(check_text(&text, Rules::Default).diagnostics, []);
    }
}

#[test]
fn short_forms_mean_their_long_forms() {
    let short = r#"{ states: ["A"], functions: ["f", { name: "g", callers: "owner", body: ["a;", "b;"] }],
        events: [{ name: "E" }], constants: [{ name: "C", value: 1e18 }] }"#;
    let long = r#"{ states: [{ name: "A" }],
        functions: [{ name: "f" }, { name: "g", callers: ["owner"], body: "a;\nb;" }],
        events: ["E"], constants: [{ name: "C", value: "1e18" }] }"#;
    assert_eq!(parsed(short), parsed(long));
}

#[test]
fn an_alias_beside_the_standard_key_is_kept_apart() {
    let fsm = parsed(r#"{ functions: [{ description: "extra", function: "main" }] }"#);
    assert_eq!(fsm.functions[0].description, "main");
    assert_eq!(fsm.functions[0].other["description"], "extra");
    assert_eq!(codes("{ initial: 'A', initial_state: 'B' }"), ["duplicate-key"]);
}

#[test]
fn numbers_keep_every_digit() {
    let value = |number: &str| {
        let fsm = parsed(&format!("{{ variables: [{{ initialValue: {number} }}] }}"));
        fsm.variables[0].initial_value.clone()
    };
    assert_eq!(value("1000000000000000000000001"), "1000000000000000000000001");
    assert_eq!(value("0x00ff"), "0x00ff");
    assert_eq!(value("1e999"), "1e999");
    assert_eq!(value("1000000000000000000"), 1_000_000_000_000_000_000_u64);
    assert_eq!(value("-2.5"), -2.5);
}

#[test]
fn a_fault_is_marked_where_it_stands_and_yields_no_machine() {
    for (text, marked) in [
        ("\u{feff}{ contractName: '合', states: 5 }", "5"),
        ("{ states: [null] }", "null"),
        ("{ states: { Open: {} } }", "{ Open: {} }"),
        ("{ states: [{ transitions: [{ target: ['A'] }] }] }", "['A']"),
        ("{ states: [{ position: { x: 1e99, y: 0 } }] }", "1e99"),
        ("{ states: [{ position: { x: 1 } }] }", "{ x: 1 }"),
        ("{ properties: [{ kind: 'sometimes' }] }", "{ kind: 'sometimes' }"),
        ("{ notes: { k: 1, 'k': 2 } }", "'k'"),
        ("```\n{ states: [true] }\n```", "true"),
        ("[]", "[]"),
    ] {
        let document = read(text);
        assert_eq!(document.fsm, None, "{text}");
        assert_eq!(&text[document.diagnostics[0].span.unwrap().within(text)], marked);
    }
}

#[test]
fn a_piece_of_a_machine_is_not_taken_for_one() {
    assert_eq!(codes(&ESCROW[1..]), ["no-machine"]);
    assert_eq!(codes(""), ["no-machine"]);
}

#[test]
fn places_and_elements_map_both_ways() {
    let text = format!("\u{feff}```\r\n{ESCROW}\r\n```");
    let places = read(&text).places;
    for (element, word) in [
        (Element::Contract, "Escrow"),
        (Element::State(2), "\"name\": \"Released\""),
        (arrow(1, 1), "caller is the seller"),
        (Element::Variable(2), "uint256"),
        (Element::Function(1), "delivery"),
        (Element::Event(0), "\"Paid\",\n    \"C"),
    ] {
        let byte = text.find(word).unwrap();
        assert_eq!(places.element_at(byte), Some(element));
        assert!(places.span(element).unwrap().within(&text).contains(&byte));
    }
    assert_eq!(places.element_at(0), None);
    assert_eq!(places.span(Element::State(4)), None);
    assert_eq!(places.span(Element::Item(0)), None);
}

#[test]
fn each_limit_is_reached_and_then_refused() {
    fn many(entry: Value, count: usize) -> Value {
        vec![entry; count].into()
    }
    type Build = fn(usize) -> String;
    let cases: [(usize, Build); 9] = [
        (fsm::MAX_BYTES, |n| format!("{{ k: '{}' }}", "x".repeat(n - 9))),
        (fsm::MAX_DEPTH, |n| format!("{{ k: {}{} }}", "[".repeat(n - 1), "]".repeat(n - 1))),
        (fsm::MAX_STATES, |n| json!({ "states": many(json!("A"), n) }).to_string()),
        (fsm::MAX_TRANSITIONS, |n| {
            json!({ "states": [{ "transitions": many(json!({}), n) }] }).to_string()
        }),
        (fsm::MAX_CLAIMS, |n| json!({ "items": many(json!({}), n) }).to_string()),
        (fsm::MAX_CLAIMS, |n| {
            json!({ "properties": many(json!({ "kind": "canFinish" }), n) }).to_string()
        }),
        (fsm::MAX_CLAIMS, |n| {
            json!({ "traces": many(json!({ "actions": [], "accept": true }), n) }).to_string()
        }),
        (fsm::MAX_TRACE_ACTIONS, |n| {
            json!({ "traces": [{ "actions": many(json!("a"), n), "accept": true }] }).to_string()
        }),
        (fsm::MAX_VALUES, |n| json!({ "k": many(json!(0), n - 2) }).to_string()),
    ];
    for (limit, build) in cases {
        assert!(read(&build(limit)).fsm.is_some(), "{limit}");
        assert_eq!(codes(&build(limit + 1)), ["too-large"]);
    }
    assert_eq!(codes(&"{\"k\":[".repeat(100_000)), ["syntax"]);

    let mut full = parsed(&cases[2].1(fsm::MAX_STATES));
    let refusal = full.apply(&Edit::AddState { name: String::new(), position: None });
    assert!(matches!(refusal, Err(EditError::TooLarge(_))));
}

proptest! {
    #![proptest_config(random::seeded(1000))]

    #[test]
    fn damaged_text_gives_a_machine_or_an_error(
        start in 0..ESCROW.len(),
        length in 0..40_usize,
        junk in r#"[\[\]{}:,"'/*\\`\n 0é🎉a-c]{0,6}"#,
    ) {
        let text = [&ESCROW[..start], &junk, ESCROW.get(start + length..).unwrap_or("")].concat();
        let document = check_text(&text, Rules::Paper);
        prop_assert!(document.fsm.is_some() || document.has_errors());
        for span in document.diagnostics.iter().filter_map(|diagnostic| diagnostic.span) {
            prop_assert!(text.get(span.start..span.end).is_some());
        }
        fsm::read_partial(&text);
        prop_assert_eq!(parsed(&fsm::rewrite(&text, &escrow())), escrow());
    }
}
