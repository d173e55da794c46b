//! `fsm-scg verify`.

use super::*;
use crate::command::run;

#[test]
fn the_escrow_obeys_its_machine() {
    let finished = run(&["verify", "cases/escrow.json", "-", "--json"], &case("escrow.sol"));
    assert_eq!(finished.status, 0, "{}", finished.stderr);
    let json: Value = serde_json::from_str(&finished.stdout).unwrap();
    assert_eq!((&json["obeys"], &json["transitions"][0]["line"]), (&json!(true), &json!(23)));
    assert_sound("escrow", &serde_json::from_value(json).unwrap());
}

#[test]
fn a_violation_is_shown_at_its_line_with_its_calls() {
    let finished = run(&["verify", "cases/escrow.json", "cases/escrow-missing-guard.sol"], "");
    assert_eq!(finished.status, 1);
    for wanted in [
        "error[wrong-state]: `refund` succeeds in `Open` and goes to `Refunded`",
        "cases/escrow-missing-guard.sol:38:5",
        "2. deployer calls refund()",
        "broken    Funded --refund--> Refunded (line 38)",
    ] {
        assert!(finished.stdout.contains(wanted), "{wanted}\n{}", finished.stdout);
    }
}

#[test]
fn input_that_cannot_be_verified_says_why() {
    for (rest, stdin, why) in [
        (&["cases/non-ascii.sol"][..], "", "does not compile"),
        (&["cases/interface-only.sol"], "", "no contract to deploy"),
        (&["cases/escrow.sol", "--match", "pay"], "", "cannot read the match"),
        (&["cases/escrow.sol", "--calls", "-"], "{\"stpes\": []}", "unknown field `stpes`"),
    ] {
        let finished = run(&[&["verify", "cases/escrow.json"], rest].concat(), stdin);
        assert!(finished.status == 2 && finished.stderr.contains(why), "{}", finished.stderr);
    }
}
