//! Every search ends.

use shared::verify::{MAX_NESTING, MAX_TOKENS, MAX_VIOLATIONS};

use super::*;

#[test]
fn an_endless_loop_uses_up_the_calls_sooner() {
    let source =
        door_code(&format!("function close() public {{ while (gasleft() > 0) {{}} {CLOSE} }}"));
    let report = verify(&plain_door(), &source, &Settings { max_calls: 500, ..quick() });
    assert!(report.calls < 100 && report.count(Status::Untested) == 1, "{}", report.summary());
}

#[test]
fn a_contract_that_cannot_be_deployed_is_no_success() {
    let source = door_code("constructor() { revert('never'); }");
    let error = start(&plain_door(), &source, &Settings::default()).unwrap().finish().unwrap_err();
    assert!(error.to_string().starts_with("no deployment succeeded (never)"), "{error}");
}

#[test]
fn the_search_ends_at_the_most_violations() {
    let hidden = (0..MAX_VIOLATIONS + 9).map(|at| format!("function f{at}() public {{ {CLOSE} }}"));
    let source =
        door_code(&format!("function close() public {{ {CLOSE} }} {}", hidden.collect::<String>()));
    assert_eq!(verify(&plain_door(), &source, &quick()).violations.len(), MAX_VIOLATIONS);
}

#[test]
fn an_expression_that_is_too_long_too_deep_or_endless_is_not_checked() {
    let source = door_code(&format!(
        "function loop() internal returns (bool) {{ return loop() && loop(); }} function close() public {{ {CLOSE} }}"
    ));
    let deep = |levels| format!("{}false{}", "(".repeat(levels), ")".repeat(levels));
    let long = format!("false{}", " || false".repeat(MAX_TOKENS / 2));
    for (guard, is_checked) in [
        (deep(MAX_NESTING - 1), true),
        (deep(MAX_NESTING), false),
        (long, false),
        ("loop()".into(), false),
    ] {
        let report = verify(&door(json!({ "guard": guard }), Value::Null), &source, &quick());
        assert_eq!(
            (!report.obeys(), report.unchecked.is_empty()),
            (is_checked, is_checked),
            "{guard}"
        );
    }
}
