//! Edits keep a machine whole.

use proptest::prelude::*;
use serde_json::json;
use shared::check::{Rules, check};
use shared::fsm::{self, Edit, EditError, Element, Fsm, Item, Position, Transition};

use super::{arrow, escrow, id, market, random, sketch, with};

fn after(mut fsm: Fsm, edit: Edit) -> Fsm {
    fsm.apply(&edit).unwrap();
    fsm
}

fn rename(element: Element, name: &str) -> Edit {
    Edit::Rename { element, name: name.into() }
}

fn function_names(fsm: &Fsm) -> Vec<&str> {
    fsm.functions.iter().map(|function| function.name.as_str()).collect()
}

fn with_claims(fsm: Fsm) -> Fsm {
    let property =
        json!([{ "kind": "onlyAfter", "a": { "action": "list" }, "b": { "enter": "Open" } }]);
    with(
        with(fsm, "/properties", property),
        "/traces",
        json!([{ "actions": ["list"], "accept": true }]),
    )
}

#[test]
fn a_sound_machine_is_drawn_from_nothing() {
    let mut fsm = Fsm::default();
    let add = Edit::AddState { name: String::new(), position: Some(Position { x: 5, y: 6 }) };
    assert_eq!(fsm.apply(&add), Ok(Some(Element::State(0))));
    assert_eq!(fsm.apply(&add), Ok(Some(Element::State(1))));
    assert_eq!(fsm.apply(&Edit::AddTransition { from: 0, to: 1 }), Ok(Some(arrow(0, 0))));
    assert_eq!((&*fsm.initial_state, &*fsm.states[0].transitions[0].target), ("State1", "State2"));
    assert_eq!(check(&fsm, Rules::Default), []);

    fsm.apply(&Edit::SetAction { transition: id(0, 0), name: " close ".into() }).unwrap();
    fsm.apply(&Edit::SetTrigger { transition: id(0, 0), name: "Closed".into() }).unwrap();
    assert_eq!(function_names(&fsm), ["close"]);
    assert_eq!(json!(fsm.events), json!(["Closed"]));
    assert_eq!(fsm.apply(&Edit::AddItem(Item::default())), Ok(Some(Element::Item(0))));
    assert_eq!(check(&fsm, Rules::Default), []);
}

#[test]
fn a_declaration_that_holds_work_or_is_shared_outlives_its_transition() {
    let set = |name: &str| Edit::SetAction { transition: id(0, 0), name: name.into() };
    assert_eq!(function_names(&after(escrow(), set("buy"))), ["pay", "confirm", "refund", "buy"]);
    assert_eq!(function_names(&after(sketch("A f B, B f A"), set("g"))), ["f", "g"]);
    assert_eq!(function_names(&after(sketch("A f B, B g A"), set("g"))), ["g"]);
    let delete = || Edit::Delete(vec![arrow(0, 0)]);
    assert_eq!(after(escrow(), delete()).functions, escrow().functions);
    assert_eq!(function_names(&after(sketch("A f B, B g A"), delete())), ["g"]);
}

#[test]
fn a_rename_reaches_every_reference() {
    let fsm = with_claims(market());
    for (element, old) in [
        (Element::State(0), "Open"),
        (Element::State(2), "Listed"),
        (Element::Function(4), "list"),
        (Element::Event(4), "LIST"),
    ] {
        let expected = fsm::write(&fsm).replace(&format!("\"{old}\""), "\"新\"");
        assert_eq!(fsm::write(&after(fsm.clone(), rename(element, "新"))), expected);
    }
}

#[test]
fn a_rename_follows_into_solidity_and_respects_its_scopes() {
    let body = "price = o.price + S({price: price}).n; f(\"price\", prices, State.Open); // price";
    let fsm = with(escrow(), "/functions/0/body", json!(body));
    let fsm = with(fsm, "/states/0/transitions/0/guard", json!("msg.value == price"));
    let fsm = with(fsm, "/functions/1/parameters", json!([{ "name": "price" }]));
    let fsm = with(fsm, "/states/1/transitions/0/guard", json!("price > 0"));
    let renamed = after(fsm.clone(), rename(Element::Variable(2), "cost"));
    let renamed = after(renamed, rename(Element::State(0), "New"));
    let expected = "cost = o.price + S({price: cost}).n; f(\"price\", prices, State.New); // price";
    assert_eq!(renamed.functions[0].body.as_deref(), Some(expected));
    assert_eq!(renamed.states[0].transitions[0].guard, "msg.value == cost");
    assert_eq!(renamed.states[1].transitions[0].guard, "price > 0");

    let refusal = |name| fsm.clone().apply(&rename(Element::Variable(2), name)).unwrap_err();
    assert_eq!(refusal("the cost"), EditError::NotAnIdentifier("the cost".into()));
    assert_eq!(refusal("prices"), EditError::Captured("prices".into()));
}

#[test]
fn clashes_blanks_and_stale_indices_are_refused() {
    let refusal = |edit| escrow().apply(&edit).unwrap_err().to_string();
    assert_eq!(
        refusal(rename(Element::State(0), "Funded ")),
        "another state is already called `Funded`"
    );
    assert_eq!(refusal(rename(Element::Event(0), " ")), "a name cannot be empty");
    assert_eq!(refusal(Edit::RemoveTrace(0)), EditError::Missing.to_string());
}

#[test]
fn either_end_of_a_transition_can_be_reconnected() {
    let mut fsm = escrow();
    let moved = fsm.apply(&Edit::SetSource { transition: id(1, 1), state: 0 });
    assert_eq!(moved, Ok(Some(arrow(0, 1))));
    fsm.apply(&Edit::SetTarget { transition: id(0, 1), state: 2 }).unwrap();
    let expected =
        Transition { target: "Released".into(), ..escrow().states[1].transitions[1].clone() };
    assert_eq!(fsm.states[0].transitions[1], expected);
    assert_eq!(fsm.states[1].transitions.len(), 1);
}

#[test]
fn several_elements_are_deleted_by_their_old_indices() {
    let doomed = vec![Element::State(0), arrow(1, 0), Element::State(2), Element::Variable(0)];
    let fsm = after(escrow(), Edit::Delete(doomed));
    assert_eq!(fsm.initial_state, "Funded");
    assert_eq!(fsm.transitions().map(|(_, it)| &it.action).collect::<Vec<_>>(), ["refund"]);
    assert_eq!((fsm.states.len(), fsm.variables.len(), fsm.events.len()), (2, 2, 1));
}

#[test]
fn deleting_a_state_neither_opens_a_function_nor_drops_a_property() {
    let fsm = after(with_claims(market()), Edit::Delete(vec![Element::State(0)]));
    let codes: Vec<_> = check(&fsm, Rules::Default).into_iter().map(|it| it.code).collect();
    assert_eq!(codes, ["undefined-state", "undefined-in-property"]);
}

#[test]
fn each_machine_has_its_own_initial_state() {
    let starts =
        |fsm: Fsm| fsm.machines().iter().map(|it| (it.item, it.initial)).collect::<Vec<_>>();
    assert_eq!(starts(market()), [(None, 0), (Some(0), 2)]);
    assert_eq!(starts(after(market(), Edit::SetInitial(1))), [(None, 1), (Some(0), 2)]);
    assert_eq!(starts(after(market(), Edit::SetInitial(3))), [(None, 0), (Some(0), 3)]);
    let items_only = with(market(), "/initialState", json!("Listed"));
    assert_eq!(starts(after(items_only, Edit::SetInitial(3))), [(Some(0), 3)]);
}

proptest! {
    #![proptest_config(random::seeded(400))]

    #[test]
    fn edits_keep_references_whole(edits in proptest::collection::vec(random::edit(), 1..20)) {
        let mut fsm = with_claims(market());
        let mut has_deleted = false;
        for edit in edits {
            let before = fsm.clone();
            match fsm.apply(&edit) {
                Ok(created) => prop_assert!(created.is_none_or(|element| fsm.contains(element))),
                Err(_) => prop_assert_eq!(&fsm, &before),
            }
            has_deleted |= matches!(edit, Edit::Delete(_)) && fsm != before;
            // A deletion blanks some references, and leaves `onlyIn` and claims to be reported.
            let is_broken = |it: &shared::check::Diagnostic| match it.code.as_str() {
                "duplicate-name" | "missing-name" | "undefined-target" => true,
                "undefined-state" | "undefined-in-property" | "undefined-in-trace" => !has_deleted,
                code => code.starts_with("undefined") && !(has_deleted && it.message.ends_with("missing")),
            };
            prop_assert_eq!(check(&fsm, Rules::Default).into_iter().find(is_broken), None);
        }
    }
}
