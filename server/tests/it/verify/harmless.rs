//! What is no violation, and what is reported as not checked.

use shared::evm::{Call, Sequence, Step};

use super::*;

fn notes(report: &Report) -> String {
    report.unchecked.iter().map(|it| format!("{}\n", it.message)).collect()
}

#[test]
fn views_settings_and_calls_that_do_nothing_raise_no_alarm() {
    let members = "uint fee; uint due = block.timestamp + 1 days;
        function close() public { if (block.timestamp >= due) state = State.Closed; }
        function setFee(uint fee_) public { fee = fee_; }
        function isOpen() public view returns (bool) { return state == State.Open; }";
    assert_sound("idle", &verify(&plain_door(), &door_code(members), &quick()));
}

#[test]
fn an_action_may_do_nothing_if_it_moves_in_a_tuple_or_an_override() {
    let tuple = door_code(
        "uint n; function close(bool b) public { if (b) (state, n) = (State.Closed, 0); }",
    );
    let hook = "abstract contract Base {
            function shut() internal virtual; function close(bool b) public { if (b) shut(); } }
        contract Door is Base { enum State { Open, Closed } State state;
            function shut() internal override { state = State.Closed; } }";
    for source in [tuple.as_str(), hook] {
        assert_sound(source, &verify(&plain_door(), source, &quick()));
    }
}

#[test]
fn parameters_in_another_order_are_matched_by_name() {
    let number = |name: &str| json!({ "name": name, "type": "uint256" });
    let mut fsm = door(
        json!({ "trigger": "Shut", "guard": "low < high" }),
        json!({ "parameters": [number("low"), number("high")] }),
    );
    let values = json!([{ "name": "by", "value": "msg.sender" }, { "name": "n", "value": "low" }]);
    let event = json!({ "name": "Shut", "parameters": values });
    fsm.events.push(serde_json::from_value(event).unwrap());
    let source = door_code(&format!(
        "event Shut(uint n, address by); function close(uint _high, uint least) public {{
             require(least < _high); {CLOSE} emit Shut(least, msg.sender); }}"
    ));
    assert_sound("reordered", &verify(&fsm, &source, &quick()));
}

#[test]
fn what_cannot_be_evaluated_is_said_and_is_no_violation() {
    let fsm = door(json!({ "guard": "oracle.isSunny()" }), json!({ "callers": ["janitor"] }));
    let source = door_code(&format!("function close() public {{ {CLOSE} }}"));
    let report = verify(&fsm, &source, &quick());
    assert_sound("unknown", &report);
    assert!(notes(&report).contains("`oracle.isSunny()`") && notes(&report).contains("`janitor`"));
    let prose = door(json!({ "condition": "it rains" }), Value::Null);
    assert!(notes(&verify(&prose, &source, &quick())).contains("only in words: it rains"));
}

#[test]
fn a_secret_leaves_a_transition_untested_until_saved_calls_give_it() {
    let hash = shared::evm::keccak256("open sesame");
    let source = door_code(&format!(
        "function close(string memory word) public {{ require(keccak256(bytes(word)) == {hash}); {CLOSE} }}"
    ));
    let report = verify(&plain_door(), &source, &quick());
    assert!(report.obeys() && report.count(Status::Untested) == 1);

    let saved = |function| Sequence {
        steps: vec![Step::Call(Call::new("bob", function, &["open sesame"]))],
        ..Sequence::default()
    };
    let settings = Settings { sequences: vec![saved("shut"), saved("close")], ..quick() };
    let report = verify(&plain_door(), &source, &settings);
    assert_sound("saved", &report);
    assert!(notes(&report).starts_with("Saved sequence 1 does not fit"));
}

#[test]
fn a_signature_by_an_account_needs_no_saved_calls() {
    let members = format!(
        "address owner = msg.sender; function close(uint8 v, bytes32 r, bytes32 s) public {{
             require(ecrecover(keccak256(abi.encode(this)), v, r, s) == owner); {CLOSE} }}"
    );
    assert_sound("signed", &verify(&plain_door(), &door_code(&members), &quick()));
}

#[test]
fn other_names_are_matched_by_what_the_code_does_and_can_be_corrected() {
    let source = "contract Door { enum Mode { Down, Up } Mode mode = Mode.Up;
        function lower() public { require(mode == Mode.Up); mode = Mode.Down; } }";
    let mut settings = quick();
    assert!(
        notes(&verify(&plain_door(), source, &settings)).contains("no public function `close`")
    );
    settings.corrections.add("action:close=lower").unwrap();
    let report = verify(&plain_door(), source, &settings);
    assert_sound("corrected", &report);
    assert_eq!(report.matching.machines[0].value_of(1).unwrap().name, "Down");

    settings.corrections.add("state:Open=Down").unwrap();
    assert!(
        kinds(&verify(&plain_door(), source, &settings)).contains(&ViolationKind::InitialState)
    );
    settings.corrections.add("state:Open=Ajar").unwrap();
    let error = start(&plain_door(), source, &settings).err().unwrap().to_string();
    assert_eq!(error, "there is no value `Ajar`; the choices are Down, Up");
}

#[test]
fn a_compiler_with_no_storage_layout_is_judged_by_calls() {
    let close = |body| {
        format!(
            "pragma solidity ^0.4.24; {}",
            door_code(&format!("event Shut(); function close() public {{ {body} emit Shut(); }}"))
        )
    };
    let report = verify(&plain_door(), &close(CLOSE), &quick());
    assert_sound("old", &report);
    assert!(notes(&report).starts_with("Compilers before 0.5.13"));
    let unguarded = verify(&plain_door(), &close("state = State.Closed;"), &quick());
    assert_eq!(kinds(&unguarded), [ViolationKind::WrongState]);
}
