//! Random machines and edits, from a fixed seed.

use proptest::collection::vec;
use proptest::option;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};
use shared::fsm::{Edit, Element, Fsm, Function, Item, Occurrence, Position, TransitionId};

pub fn seeded(cases: u32) -> ProptestConfig {
    let rng_seed = RngSeed::Fixed(0x5c6);
    ProptestConfig { cases, rng_seed, failure_persistence: None, ..ProptestConfig::default() }
}

const ACTIONS: &[&str] = &["a", "b", "c"];

/// A bare graph, small enough to list its runs. Sometimes it is an item's machine.
pub fn graph() -> impl Strategy<Value = Fsm> {
    let states = (1..=4_usize).prop_flat_map(|count| {
        let exits = vec((select(ACTIONS), 0..count), 0..=if count < 4 { 3 } else { 2 });
        vec((exits, proptest::bool::weighted(0.12)), count)
    });
    (states, option::weighted(0.2, select(ACTIONS))).prop_map(|(states, creation)| {
        let states = states.iter().enumerate().map(|(index, (exits, is_final))| {
            let exits = exits.iter().map(|(it, to)| json!({ "action": it, "target": format!("S{to}") }));
            json!({ "name": format!("S{index}"), "final": is_final, "transitions": Value::from_iter(exits) })
        });
        let items = creation.map(|it| json!({ "name": "I", "initialState": "S0", "action": it }));
        let (states, items) = (Value::from_iter(states), Value::from_iter(items));
        serde_json::from_value(json!({ "initialState": "S0", "states": states, "items": items })).unwrap()
    })
}

/// Three of the things that can be named in a machine.
pub fn graph_and_occurrences() -> impl Strategy<Value = (Fsm, Vec<Occurrence>)> {
    graph().prop_flat_map(|fsm| {
        let occurrence = select(shared::explore::occurrences(&fsm));
        (Just(fsm), vec(occurrence, 3))
    })
}

/// Few enough that names often clash and references often resolve.
fn name() -> impl Strategy<Value = String> + Clone {
    select(&["A", "B", "Open", "Opne", "已结束", "say \"hi\"", ""][..]).prop_map(String::from)
}

fn text() -> impl Strategy<Value = String> {
    let pieces = ["a", " ", "\"", "\\", "\n", "//", "/*", "*/", "}", "],", "```", "</think>", "🎉"];
    vec(select(pieces.to_vec()), 0..4).prop_map(|pieces| pieces.concat())
}

/// A machine that uses every key, and that has all manner of faults.
pub fn document() -> impl Strategy<Value = Fsm> {
    let parameters = || {
        let parameter = (name(), any::<bool>(), text());
        vec(
            parameter.prop_map(
                |(n, i, v)| json!({ "name": n, "type": "uint", "indexed": i, "value": v }),
            ),
            0..2,
        )
    };
    let transition = (name(), name(), name(), text(), text()).prop_map(|(t, to, a, c, g)| {
        json!({ "trigger": t, "target": to, "action": a, "condition": c, "guard": g, "after": g, "before": c })
    });
    let position = option::of((-9..9, -9..9).prop_map(|(x, y)| json!({ "x": x, "y": y })));
    let state = (name(), any::<bool>(), position, vec(transition, 0..3))
        .prop_map(|(n, f, p, t)| json!({ "name": n, "final": f, "position": p, "transitions": t }));
    let values = [json!(null), json!(u64::MAX), json!(-1), json!(0.5), json!({ "k": [null, "x"] })];
    let variable = (name(), select(values.to_vec()))
        .prop_map(|(n, v)| json!({ "name": n, "type": "uint", "initialValue": v, "unit": v }));
    let function =
        (name(), text(), parameters(), any::<bool>(), vec(name(), 0..2), option::of(text()))
            .prop_map(|(n, d, p, flag, names, body)| {
                json!({ "name": n, "function": d, "parameters": p, "returns": p, "payable": flag,
                    "view": !flag, "callers": names, "onlyIn": names, "body": body })
            });
    let event = (name(), parameters()).prop_map(|(n, p)| json!({ "name": n, "parameters": p }));
    let extras = (name(), name(), parameters(), text()).prop_map(|(n, m, p, t)| {
        json!({
            "description": t,
            "inherited contracts": [m],
            "items": [{ "name": n, "initialState": m, "action": n, "trigger": m, "fields": p }],
            "structs": [{ "name": n, "fields": p }],
            "constants": [{ "name": n, "type": "uint", "value": t }],
            "constructor": { "parameters": p, "payable": true, "baseCalls": [t], "body": t },
            "properties": [{ "kind": "onlyAfter", "a": { "action": n }, "b": { "enter": m } }],
            "traces": [{ "actions": [n, m], "accept": true }],
        })
    });
    let lists = (vec(state, 0..5), vec(variable, 0..3), vec(function, 0..4), vec(event, 0..4));
    (name(), lists, option::of(extras)).prop_map(|(initial, (s, v, f, e), extras)| {
        let mut json = extras.unwrap_or(json!({}));
        json["initialState"] = initial.into();
        for (key, list) in [("states", s), ("variables", v), ("functions", f), ("events", e)] {
            json[key] = list.into();
        }
        serde_json::from_value(json).unwrap()
    })
}

/// Its indices are sometimes out of range.
pub fn edit() -> impl Strategy<Value = Edit> {
    let index = || 0..5_usize;
    let id = || (index(), 0..2_usize).prop_map(|(state, index)| TransitionId { state, index });
    let element = prop_oneof![
        index().prop_map(Element::State),
        id().prop_map(Element::Transition),
        index().prop_map(Element::Variable),
        index().prop_map(Element::Function),
        index().prop_map(Element::Event),
        Just(Element::Item(0)),
    ];
    let position = || (-9..9, -9..9).prop_map(|(x, y)| Position { x, y });
    let function = name().prop_map(|name| Function { name, view: true, ..Function::default() });
    prop_oneof![
        (name(), option::of(position()))
            .prop_map(|(name, position)| Edit::AddState { name, position }),
        vec((index(), position()), 1..3).prop_map(Edit::MoveStates),
        index().prop_map(Edit::SetInitial),
        (index(), any::<bool>()).prop_map(|(state, is_final)| Edit::SetFinal { state, is_final }),
        (index(), index()).prop_map(|(from, to)| Edit::AddTransition { from, to }),
        (id(), name()).prop_map(|(transition, name)| Edit::SetAction { transition, name }),
        (id(), name()).prop_map(|(transition, name)| Edit::SetTrigger { transition, name }),
        (id(), index()).prop_map(|(transition, state)| Edit::SetSource { transition, state }),
        (id(), index()).prop_map(|(transition, state)| Edit::SetTarget { transition, state }),
        (element.clone(), name()).prop_map(|(element, name)| Edit::Rename { element, name }),
        vec(element, 1..3).prop_map(Edit::Delete),
        function.clone().prop_map(Edit::AddFunction),
        (index(), function).prop_map(|(index, function)| Edit::ReplaceFunction(index, function)),
        Just(Edit::AddItem(Item::default())),
    ]
}
