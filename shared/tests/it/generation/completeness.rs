use shared::solidity::MAX_CONTRACT_BYTES;

use super::*;

fn gaps(requirement: &str, machine: Option<&str>, analysis: Analysis) -> Vec<String> {
    let method = if machine.is_some() { Method::Fsm } else { Method::Direct };
    let settings = Settings { method, ..Settings::default() };
    let mut generation = Generation::start(requirement, machine, settings).unwrap();
    revise(&mut generation, Purpose::WriteContract, analysis);
    generation.revisions().remove(0).gaps
}

#[test]
fn every_function_of_the_machine_must_work() {
    let mut analysis = escrow(&[]);
    let functions = &mut analysis.contracts[0].functions;
    functions[0].body = Body::Placeholder;
    functions[1].body = Body::AlwaysReverts;
    functions[2].callable = false;
    assert_eq!(
        gaps("It also has `balanceOf(address who)`.", Some(ESCROW), analysis),
        [
            "The function `pay` is only a placeholder.",
            "The function `confirm` always reverts.",
            "The function `refund` cannot be called from outside.",
            "The function `balanceOf` is missing.",
        ]
    );
}

#[test]
fn the_same_rule_serves_a_method_without_a_machine() {
    assert!(gaps("Has pay().", None, escrow(&[])).is_empty());
    assert_eq!(gaps("Has bid().", None, escrow(&[])), ["The function `bid` is missing."]);
    let empty = compiled(Vec::new(), &[]);
    assert_eq!(gaps("An escrow.", None, empty), ["The contract has no working function."]);
    let interface = Analysis { compiles: true, ..Analysis::default() };
    assert_eq!(gaps("An escrow.", None, interface), ["There is no contract to deploy."]);
}

#[test]
fn drawn_names_match_their_identifiers() {
    let machine = include_str!("../../../../cases/awkward-names.json").replace("close", "clôre");
    let analysis = compiled(["openPoll", "clore", "function_"].map(function).into(), &[]);
    assert_eq!(gaps("", Some(&machine), analysis), [""; 0]);
}

#[test]
fn a_contract_too_large_to_deploy_is_incomplete() {
    for (size, expected) in [(MAX_CONTRACT_BYTES, 0), (MAX_CONTRACT_BYTES + 1, 1)] {
        let mut analysis = escrow(&[]);
        analysis.contracts[0].size = size;
        assert_eq!(gaps("", Some(ESCROW), analysis).len(), expected);
    }
}

#[test]
fn a_modifier_stands_for_a_function_that_is_no_action() {
    let machine = ESCROW.replace(
        r#""functions": ["#,
        r#""functions": [{"name": "onlyBuyer", "function": "Checks."},"#,
    );
    let mut analysis = compiled(["pay", "confirm"].map(function).into(), &[]);
    assert_eq!(gaps("", Some(&machine), analysis.clone()).len(), 2);
    analysis.contracts[0].modifiers = vec!["onlyBuyer".into(), "refund".into()];
    assert_eq!(gaps("", Some(&machine), analysis), ["The function `refund` is missing."]);
}

#[test]
fn taking_ether_is_enough_unless_the_state_must_change() {
    const FUND: &str = r#"{"trigger": "Confirmed", "target": "Funded", "action": "confirm"}"#;
    let mut analysis = escrow(&[]);
    analysis.contracts[0].functions[0].payments.only_receives = true;
    let staying = ESCROW.replace(r#""target": "Funded""#, r#""target": "Open""#);
    let staying =
        staying.replacen(r#""transitions": ["#, &format!(r#""transitions": [{FUND},"#), 1);
    assert_eq!(gaps("", Some(&staying), analysis.clone()), [""; 0]);
    assert_eq!(gaps("", Some(ESCROW), analysis), ["The function `pay` is only a placeholder."]);
}
