//! Each way of breaking a machine is named, with the calls that show it.

use shared::verify::Move;

use super::*;

#[track_caller]
fn only_violation(fsm: &Fsm, members: &str) -> (ViolationKind, String, Vec<String>) {
    let report = verify(fsm, &door_code(members), &quick());
    let [violation] = &report.violations[..] else { panic!("{:#?}", report.violations) };
    let steps = violation.sequence.steps.iter().map(ToString::to_string).collect();
    (violation.kind, violation.message.clone(), steps)
}

#[test]
fn a_missing_guard_shows_as_moves_that_the_diagram_lacks() {
    let report = verify(&read(&case("escrow.json")), &case("escrow-missing-guard.sol"), &quick());
    let found = report.violations.iter().map(|it| (it.extra_move.clone(), it.sequence.steps.len()));
    let refund = |from| Some(Move { from: Some(from), function: "refund".into(), to: Some(3) });
    let found: Vec<_> = found.collect();
    assert!(found.contains(&(refund(0), 1)) && found.contains(&(refund(2), 3)), "{found:?}");
    let statuses: Vec<_> = report.transitions.iter().map(|it| it.status).collect();
    assert_eq!(statuses, [Status::Works, Status::Works, Status::Broken]);
}

#[test]
fn a_wrong_start_is_a_violation() {
    let members =
        format!("constructor() {{ state = State.Closed; }} function close() public {{ {CLOSE} }}");
    let (_, message, steps) = only_violation(&plain_door(), &members);
    assert_eq!((&*message, steps.len()), ("The contract starts in `Closed`, not in `Open`.", 0));
}

#[test]
fn an_action_that_cannot_move_is_a_violation_even_if_it_does_nothing() {
    let members = "function close() public { require(state == State.Open); }";
    assert_eq!(only_violation(&plain_door(), members).0, ViolationKind::MissingMove);
}

#[test]
fn a_move_that_does_not_name_the_state_is_not_taken_for_a_missing_one() {
    let source = |write: &str| {
        format!(
            "contract Door {{ enum State {{ Open, Closed }} struct Lock {{ State state; }}
             struct Frame {{ Lock lock; }} Frame frame;
             function close(uint pin) public {{
                 require(frame.lock.state == State.Open); if (pin > 0) {{ {write} }} }} }}"
        )
    };
    let found = |write| kinds(&verify(&plain_door(), &source(write), &quick()));
    assert_eq!(found("frame.lock.state = State.Closed;"), []);
    assert_eq!(found("frame.lock = Lock(State.Closed);"), []);
}

#[test]
fn a_hidden_function_is_found_behind_a_number_and_a_date() {
    let members = format!(
        "function close() public {{ {CLOSE} }} function tidy(uint pin) public {{
             require(pin * 3 + 1 == 2_962_963 && block.timestamp > 2e9); state = State.Open; }}"
    );
    let (kind, _, steps) = only_violation(&plain_door(), &members);
    assert_eq!(kind, ViolationKind::HiddenMove);
    assert!(steps.len() == 3 && steps[2].ends_with("tidy(987654)"), "{steps:?}");
}

#[test]
fn typed_callers_guards_and_deadlines_are_enforced() {
    let declared = "address immutable owner = msg.sender; uint due = block.timestamp + 1 days;";
    let close =
        |check| format!("{declared} function close(uint n) public {{ require({check}); {CLOSE} }}");
    for (transition, function, check, kind) in [
        (json!({}), json!({ "callers": ["owner"] }), "n > 0", ViolationKind::Caller),
        (json!({ "guard": "n > 2 ** 10" }), json!({}), "n >= 1024", ViolationKind::Guard),
        (json!({ "after": "due" }), json!({}), "n > 0", ViolationKind::Deadline),
        (json!({ "before": "due" }), json!({}), "block.timestamp <= due", ViolationKind::Deadline),
    ] {
        assert_eq!(only_violation(&door(transition, function), &close(check)).0, kind, "{check}");
    }
}

#[test]
fn a_trigger_must_be_emitted_with_its_typed_values() {
    let mut fsm = door(json!({ "trigger": "Shut" }), Value::Null);
    let event = json!({ "name": "Shut", "parameters": [{ "name": "by", "value": "msg.sender" }] });
    fsm.events.push(serde_json::from_value(event).unwrap());
    let close =
        |end| format!("event Shut(address by); function close() public {{ {CLOSE} {end} }}");
    assert!(only_violation(&fsm, &close("")).1.ends_with("without emitting `Shut`."));
    let wrong = only_violation(&fsm, &close("emit Shut(address(this));")).1;
    assert_eq!(wrong, "`close` emits `Shut` with another value than `msg.sender`.");
    assert_sound("right", &verify(&fsm, &door_code(&close("emit Shut(msg.sender);")), &quick()));
}

#[test]
fn a_caller_that_re_enters_takes_a_transition_twice() {
    let pay = "(bool paid,) = msg.sender.call(''); require(paid);";
    let late = format!(
        "function close() public {{ require(state == State.Open); {pay} state = State.Closed; }}"
    );
    let (kind, _, steps) = only_violation(&plain_door(), &late);
    assert!(kind == ViolationKind::Reentry && steps[0].contains("during which"), "{steps:?}");
    let early = door_code(&format!("function close() public {{ {CLOSE} {pay} }}"));
    assert_sound("early", &verify(&plain_door(), &early, &quick()));
}

#[test]
fn ether_is_stranded_only_where_nobody_can_take_it() {
    let close =
        format!("function close() public payable {{ require(msg.value == 2 ether); {CLOSE} }}");
    let take = |share| {
        format!(
            "{close} uint askedAt; bool taken; function ask() public {{ askedAt = block.timestamp; }}
             function take() public {{ require(!taken && askedAt > 0 && block.timestamp > askedAt + 9 days);
                 taken = true; payable(msg.sender).transfer(address(this).balance / {share}); }}"
        )
    };
    for (members, wei) in [(close.clone(), Some(2e18)), (take(1), None), (take(2), Some(1e18))] {
        let report = verify(&plain_door(), &door_code(&members), &quick());
        assert_eq!(
            report.stranded.first().map(|it| it.wei.parse::<f64>().unwrap()),
            wei,
            "{members}"
        );
        assert!(report.obeys());
    }
}
