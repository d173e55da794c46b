//! The printer's text, its map back to the machine, and edits of that text.

mod meaning;
mod retyping;

use proptest::prelude::*;
use serde_json::json;
use shared::fsm::{Edit, Element, Fsm};
use shared::print::{HoleKind, Printed, Role, print};
use shared::solidity::without_comments_and_strings;

use crate::machine::{arrow, escrow, parsed, random, with};

fn market() -> Fsm {
    parsed(include_str!("../../../../cases/typed-market.json"))
}

fn texts(printed: &Printed, element: Element) -> Vec<&str> {
    printed.spans_of(element).iter().map(|span| &printed.source[span.start..span.end]).collect()
}

#[test]
fn contracts_read_as_reviewed() {
    let awkward = parsed(include_str!("../../../../cases/awkward-names.json"));
    for (name, fsm) in [("market", market()), ("escrow", escrow()), ("awkward", awkward)] {
        let Printed { source, notes, .. } = print(&fsm);
        insta::with_settings!({ omit_expression => true, prepend_module_to_snapshot => false }, {
            insta::assert_snapshot!(name, format!("{source}\n{}", notes.join("\n")));
        });
    }
}

#[test]
fn every_place_leads_to_its_element_and_back() {
    let (fsm, printed) = (market(), print(&market()));
    let at = |text: &str| {
        printed.part_at(printed.source.find(text).unwrap() + 1).map(|it| (it.element, it.role))
    };
    assert_eq!(at("start + 1 days"), Some((arrow(1, 0), Role::After)));
    assert_eq!(at("fee > 0"), Some((arrow(3, 2), Role::Guard)));
    assert_eq!(at("order.goods = goods"), Some((Element::Function(2), Role::Body)));
    assert_eq!(at("order.seller);"), Some((Element::Event(2), Role::EventValue(1))));
    assert_eq!(at("token = token_"), Some((Element::Contract, Role::ConstructorBody)));
    assert_eq!(at("pragma"), None);
    assert_eq!(
        texts(&printed, arrow(0, 0)),
        ["/// @dev Trading -> Paused.", "state = State.Paused;", "emit Stopped();"]
    );
    assert!(fsm.transitions().all(|(id, _)| !printed.spans_of(Element::Transition(id)).is_empty()));
    let scope: Vec<_> = printed.scope(Element::Function(3)).map(ToString::to_string).collect();
    assert_eq!(scope[..2], ["uint256 id", "Order storage order"]);
    assert!(scope.contains(&"mapping(uint256 => Order) orders".into()));
}

#[test]
fn a_snippet_that_would_leave_its_place_is_a_hole() {
    let bodies = [
        "} function x() {",
        "/* open",
        "a = \"open;",
        "if (a) {",
        "(]",
        "else b = 1;",
        "// \u{202e}\na;",
    ];
    let expressions = ["a) || (true", "a; b", "a /*", "a, b", "a = 1", "the buyer", "a ||"];
    let places = [
        ("/functions/3/body", HoleKind::Body, &bodies[..]),
        ("/constructor/body", HoleKind::Body, &bodies),
        ("/states/2/transitions/0/guard", HoleKind::Guard, &expressions),
        ("/states/2/transitions/0/before", HoleKind::Guard, &expressions),
        ("/functions/0/callers/0", HoleKind::Caller, &expressions),
        ("/events/2/parameters/1/value", HoleKind::EventValue, &expressions),
        ("/variables/1/initialValue", HoleKind::Value, &expressions),
        ("/variables/2/type", HoleKind::Type, &expressions),
        ("/inherited contracts/-", HoleKind::Base, &["Ownable(a) { } contract B is C(d)", "Mine"]),
    ];
    for (pointer, kind, snippets) in places {
        for snippet in snippets {
            let printed = print(&with(market(), pointer, json!(snippet)));
            assert_eq!(
                printed.holes.iter().map(|it| it.kind).collect::<Vec<_>>(),
                [kind],
                "{snippet}"
            );
            assert!(
                !without_comments_and_strings(&printed.source).contains(&format!(" {snippet};"))
            );
            assert!(printed.source.contains("\"Unfinished: "), "{pointer}: {snippet}");
        }
    }
}

#[test]
fn a_trigger_is_emitted_once_and_before_the_call_can_end_or_leave() {
    for (body, expected) in [
        ("a = 1; b = 2", "a = 1; b = 2; emit Bought();"),
        (
            "a = 1; if (a > 0) return; else b = 1; c = 1;",
            "a = 1; emit Bought(); if (a > 0) return; else b = 1; c = 1;",
        ),
        (
            "list.push(token.balanceOf(a)); a.transfer(1);",
            "list.push(token.balanceOf(a)); emit Bought(); a.transfer(1);",
        ),
        ("a = 1; cancel(id);", "a = 1; emit Bought(); cancel(id);"),
        ("if (a) emit Bought();", "if (a) emit Bought();"),
    ] {
        let printed = print(&with(market(), "/functions/3/body", json!(body)));
        let span = printed.part(Element::Function(3), Role::Body).unwrap().span;
        assert_eq!(
            printed.source[span.start..span.end].split_whitespace().collect::<Vec<_>>().join(" "),
            expected
        );
    }
}

#[test]
fn a_variable_is_immutable_only_when_nothing_can_write_it() {
    let is_fixed =
        |body| print(&with(market(), "/functions/3/body", body)).source.contains("immutable start");
    assert!(is_fixed(json!("uint256 a = start; b[start] = 1;")));
    for body in ["start += 1;", "++start;", "delete start;", "(a, start) = f();"] {
        assert!(!is_fixed(json!(body)), "{body}");
    }
    assert!(!is_fixed(json!(null)));
}

#[test]
fn renaming_changes_only_the_names_in_the_contract() {
    for (element, pairs) in [
        (Element::Item(0), &[("Order", "Lot"), ("order", "lot")][..]),
        (Element::Variable(0), &[("owner", "admin"), ("Owner", "Admin")]),
    ] {
        let mut fsm = market();
        fsm.apply(&Edit::Rename { element, name: pairs[0].1.into() }).unwrap();
        let expected =
            pairs.iter().fold(print(&market()).source, |it, (old, new)| it.replace(old, new));
        let squeezed = |source: &str| source.replace([' ', '\n', '{', '}'], "");
        assert_eq!(squeezed(&print(&fsm).source), squeezed(&expected));
    }
}

#[test]
fn limits_are_met_with_a_hole_or_a_cut() {
    let states: Vec<_> = (0..257).map(|at| json!({ "name": format!("S{at}") })).collect();
    let holes = |states: &[_]| {
        print(&parsed(&json!({ "initialState": "S0", "states": states }).to_string())).holes
    };
    assert_eq!(holes(&states[..256]), []);
    assert!(holes(&states)[0].message.contains("256 members"));

    let nested = |depth| json!("mapping(bool => ".repeat(depth) + "bool" + &")".repeat(depth));
    let holes = |depth| print(&with(market(), "/variables/2/type", nested(depth))).holes.len();
    assert_eq!([16, 17, 50_000].map(holes), [0, 1, 1]);

    let long = print(&with(market(), "/states/2/transitions/0/condition", json!("é".repeat(97))));
    assert!(long.source.contains(&format!("ConditionNotMet(unicode\"{}...\")", "é".repeat(96))));
}

const SLOTS: [&str; 14] = [
    "/functions/2/body",
    "/functions/4/callers/0",
    "/functions/2/parameters/0/type",
    "/functions/2/name",
    "/states/3/transitions/0/guard",
    "/states/3/transitions/0/target",
    "/items/0/name",
    "/items/0/key/name",
    "/items/0/key/value",
    "/items/0/initialState",
    "/variables/1/initialValue",
    "/variables/1/type",
    "/constructor/body",
    "/inherited contracts/-",
];

fn assert_well_formed(printed: &Printed) {
    let code = without_comments_and_strings(&printed.source);
    let mut depths = code.trim_end().chars().scan(0, |depth, it| {
        *depth += i32::from(it == '{') - i32::from(it == '}');
        Some((*depth, it))
    });
    let imports = code.matches("import {").count();
    let closings = depths.by_ref().filter(|&(depth, it)| depth <= 0 && it == '}').count();
    assert_eq!(closings, imports + 1, "{}", printed.source);
    let spans =
        printed.parts.iter().map(|it| it.span).chain(printed.holes.iter().map(|it| it.span));
    assert!(spans.into_iter().all(|span| printed.source.get(span.start..span.end).is_some()));
}

proptest! {
    #![proptest_config(random::seeded(400))]

    #[test]
    fn any_text_anywhere_stays_inside_one_contract(
        slot in prop::sample::select(&SLOTS[..]),
        pieces in prop::collection::vec(prop::sample::select(
            "{|}|(|)|[|]|;|/*|*/|//|\"|'|\\|\n|\r|é|.|a|0x|do|mapping|=>|=| |ERC20|order".split('|').collect::<Vec<_>>()
        ), 0..7),
    ) {
        assert_well_formed(&print(&with(market(), slot, json!(pieces.concat()))));
    }

    #[test]
    fn any_document_prints(fsm in random::document()) {
        assert_well_formed(&print(&fsm));
    }
}
