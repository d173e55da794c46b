//! One small input and one snapshot for each rule.

use proptest::prelude::*;
use serde_json::json;
use shared::check::{Diagnostic, Rules, check, check_text};
use shared::fsm::{self, Fsm};
use shared::text::LineIndex;

use super::{ESCROW, escrow, market, random, sketch, with};

/// The diagnostics with the text that each marks. Every repair must remove its diagnostic.
fn report(text: &str, rules: Rules) -> String {
    let document = check_text(text, rules);
    let describe = |it: &Diagnostic| {
        let mut lines = format!("{:?} {}: {}\n", it.severity, it.code, it.message);
        if let Some(span) = it.span {
            let line = LineIndex::new(text).line_column(span.start).line;
            let marked = text[span.within(text)].split_whitespace().collect::<Vec<_>>().join(" ");
            lines += &format!("  line {line}, {:?}: {marked}\n", it.element);
        }
        lines += &format!("  help: {}\n", it.help);
        if let Some(repair) = &it.repair {
            let mut repaired = document.fsm.clone().unwrap();
            repaired.apply_all(&repair.edits).unwrap();
            assert!(check(&repaired, rules).iter().all(|left| left.message != it.message));
            lines += &format!("  repair: {}\n", repair.label);
        }
        lines
    };
    document.diagnostics.iter().map(describe).collect()
}

fn checked(fsm: Fsm) -> String {
    report(&fsm::write(&fsm), Rules::Default)
}

fn door() -> Fsm {
    sketch("Closed open Opened, Opened close Closed")
}

macro_rules! rules {
    ($($rule:ident: $report:expr;)*) => {$(
        #[test]
        fn $rule() {
            let report: String = $report;
            assert!(report.contains(&format!(" {}: ", stringify!($rule).replace('_', "-"))), "{report}");
            insta::with_settings!({ omit_expression => true, prepend_module_to_snapshot => false }, {
                insta::assert_snapshot!(stringify!($rule), report);
            });
        }
    )*};
}

rules! {
    no_machine: report("I cannot help with {that}.", Rules::Default);
    syntax: report("{\n  \"initialState\": Open\n}", Rules::Default);
    wrong_type: report(r#"{ "states": [{ "name": 7, "final": "yes" }], "traces": [{}] }"#, Rules::Default);
    duplicate_key: report(r#"{ "states": [], "states": [] }"#, Rules::Default);
    too_large: report(&format!("{{ \"k\": {}{} }}", "[".repeat(32), "]".repeat(32)), Rules::Default);
    misspelt_key: checked(with(door(), "/states/0/transitions/0/gaurd", json!("ready")));
    misplaced_key: checked(with(door(), "/transitions", json!([{ "from": "Closed" }])));
    no_states: report("{}", Rules::Default);
    missing_name: checked(with(door(), "/variables/-", json!({ "type": "uint256" })));
    duplicate_name: checked(with(with(door(), "/events/-", json!("OPEN")), "/states/-", json!({ "name": "Opened" })));
    undefined_initial_state: checked(with(door(), "/initialState", json!("closed")));
    undefined_target: checked(with(with(door(), "/states/0/transitions/0/target", json!("Opend")), "/states/1/transitions/0/target", json!("Locked")));
    undefined_trigger: checked(with(with(door(), "/events", json!([])), "/states/1/transitions/0/trigger", json!("")));
    undefined_action: checked(with(door(), "/states/1/transitions/0/action", json!("clsoe")));
    undefined_state: checked(with(door(), "/functions/0/onlyIn", json!(["Closed", "Ajar", "Opend"])));
    undefined_in_property: checked(with(door(), "/properties", json!([{ "kind": "onlyAfter", "a": { "action": "clos" }, "b": { "enter": "Ajar" } }])));
    undefined_in_trace: checked(with(door(), "/traces", json!([{ "actions": ["open", "Close"], "accept": false }])));
    unreachable_state: checked(with(door(), "/states/-", json!({ "name": "Locked" })));
    shared_state: checked(with(market(), "/states/2/transitions/-", json!({ "trigger": "PAUSE", "target": "Paused", "action": "pause" })));
    ambiguous_transition: checked(sketch("A go B, A go C, B end C, B end C"));
    body_writes_state: checked(with(with(with(market(), "/functions/0/body", json!("state = State.Open;")), "/functions/2/body", json!("delete orders[id];")), "/functions/3/body", json!("if (order.state == x) orders[id].state2 = 1; // order.state = 1")));
    unused_event: checked(with(door(), "/events/-", json!("Knocked")));
    unused_function: checked(with(door(), "/functions/-", json!({ "name": "knock" })));
    unused_variable: checked(with(with(sketch("A tick A"), "/functions/0/body", json!("n += 1; // spare")), "/variables", json!([{ "name": "n" }, { "name": "spare" }])));
    stranded_funds: checked(with(sketch("Open buy Sold"), "/functions/0/payable", json!(true)));
    no_cycle: report(ESCROW, Rules::Paper);
    self_loop: report(&fsm::write(&sketch("A go B, B wait B, B back A")), Rules::Paper);
}

#[test]
fn sound_machines_have_no_diagnostics() {
    let token = sketch("Active transfer Active, Active approve Active");
    let token =
        with(token, "/functions/-", json!({ "name": "balanceOf", "function": "A balance." }));
    let items_only = with(
        sketch("Listed buy Sold"),
        "/items",
        json!([{
            "name": "Order", "initialState": "Listed", "action": "buy", "trigger": "BUY",
        }]),
    );
    let guarded = with(sketch("A end B, A end C"), "/states/0/transitions/0/guard", json!("won"));
    for fsm in [escrow(), token, market(), items_only, guarded] {
        assert_eq!(checked(fsm), "");
    }
    assert_eq!(check(&door(), Rules::Paper), []);
}

#[test]
fn funds_with_a_way_out_are_not_stranded() {
    let stranded = |fsm: Fsm| checked(fsm).contains("stranded-funds");
    let sale = || sketch("Open pay Sold");
    assert!(stranded(sale()));
    assert!(stranded(sketch("Open deposit Open")));
    assert!(stranded(with(escrow(), "/states/2/final", json!(true))));
    assert!(!stranded(sketch("Open pay Sold, Sold collect Sold")));
    assert!(!stranded(with(sale(), "/states/1/final", json!(true))));
    assert!(!stranded(with(sale(), "/functions/0/body", json!("seller.transfer(msg.value);"))));
    assert!(!stranded(with(
        sale(),
        "/functions/-",
        json!({ "name": "sweep", "onlyIn": ["Sold"] })
    )));
    assert!(stranded(with(sale(), "/functions/-", json!({ "name": "sweep", "onlyIn": ["Open"] }))));
}

#[test]
fn guesses_are_rationed_but_every_fault_is_reported() {
    let arrows: Vec<_> = (0..300).map(|n| format!("State{n}xx go State{n}xx")).collect();
    let mut fsm = sketch(&arrows.join(","));
    fsm.states.iter_mut().for_each(|state| state.transitions[0].target.push('y'));
    let diagnostics = check(&fsm, Rules::Default);
    let undefined = || diagnostics.iter().filter(|it| it.code == "undefined-target");
    assert_eq!(undefined().count(), 300);
    assert_eq!(undefined().filter(|it| it.help.contains("did you mean")).count(), 50);
}

#[test]
fn rule_sets_have_names() {
    assert_eq!("paper".parse(), Ok(Rules::Paper));
    assert_eq!(json!(Rules::default()), json!(Rules::Default.to_string()));
    assert!("strict".parse::<Rules>().is_err());
}

proptest! {
    #![proptest_config(random::seeded(300))]

    #[test]
    fn every_repair_applies_and_removes_its_diagnostic(fsm in random::document()) {
        let diagnostics = check(&fsm, Rules::Default);
        for diagnostic in &diagnostics {
            let Some(repair) = &diagnostic.repair else { continue };
            let mut repaired = fsm.clone();
            prop_assert_eq!(repaired.apply_all(&repair.edits).err(), None, "{:?}", diagnostic);
            let count = |all: &[Diagnostic]| all.iter().filter(|it| it.message == diagnostic.message).count();
            prop_assert!(count(&check(&repaired, Rules::Default)) < count(&diagnostics), "{:?}", diagnostic);
        }
    }
}
