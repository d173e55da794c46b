//! The repairs to declarations and wrappers. Those to statements are tested against solc.

use serde_json::{Value, json};
use shared::fsm::{Element, Fsm};
use shared::mend::{MAX_SNIPPET_BYTES, Mend, MendKind, tidy};

fn machine(value: Value) -> Fsm {
    serde_json::from_value(value).unwrap()
}

fn tidied(value: Value) -> Fsm {
    let mut fsm = machine(value);
    tidy(&mut fsm, None);
    fsm
}

fn with_variable(type_name: &str, value: Value, body: &str) -> Fsm {
    tidied(json!({
        "variables": [{"name": "x", "type": type_name, "initialValue": value}],
        "structs": [{"name": "Bid", "fields": [{"name": "size", "type": "uint256"}]}],
        "enums": [{"name": "Size", "members": ["Small", "Large"]}],
        "functions": [{"name": "f", "body": body}]
    }))
}

#[test]
fn types_are_spelt_properly() {
    let by_address = "mapping(address => uint256)";
    let named = "mapping(address holder => uint256 amount)";
    for (written, body, proper) in [
        ("uint", "", "uint256"),
        ("int", "", "int"),
        ("String", "", "string"),
        ("boolean", "", "bool"),
        ("number", "", "uint256"),
        ("mapping(address, uint)", "", by_address),
        ("address => uint256", "", by_address),
        ("mapping from address to integer", "", by_address),
        ("mapping(address => uint256) public balances;", "", by_address),
        (named, "", named),
        ("Map<address, Map<uint, Bid[]>>", "", "mapping(address => mapping(uint256 => Bid[]))"),
        ("array of Bids", "", "Bid[]"),
        ("address array", "", "address[]"),
        ("string memory", "", "string"),
        ("payable address", "", "address payable"),
        ("struct Bid", "", "Bid"),
        ("mapping", "x[msg.sender] += 1;", by_address),
        ("mapping(address => struct)", "x[msg.sender].size = 1;", "mapping(address => Bid)"),
        ("array", "x.push(msg.sender);", "address[]"),
        ("", "x = true;", "bool"),
        ("mapping", "", "mapping"),
        ("a number or a text", "", "a number or a text"),
    ] {
        assert_eq!(
            with_variable(written, Value::Null, body).variables[0].type_name,
            proper,
            "{written}"
        );
    }
    assert!(with_variable("uint256 private", Value::Null, "").variables[0].private);
}

#[test]
fn initial_values_are_read_or_dropped_unless_that_would_hide_a_zero() {
    let (read, set) = ("require(x > 0);", "require(x > 0); x = 1;");
    for (type_name, written, body, proper) in [
        ("address", json!("the deployer"), "", json!("msg.sender")),
        ("uint256", json!("1,000,000"), read, json!("1_000_000")),
        ("uint256", json!("the current time"), read, json!("block.timestamp")),
        ("uint256", json!("2 ETH"), read, json!("2 ether")),
        ("bool", json!("yes"), "", json!("true")),
        ("Size", json!("large"), "", json!("Size.Large")),
        ("mapping(address => bool)", json!("empty at first"), "", Value::Null),
        ("uint256", json!("what the seller asks"), set, Value::Null),
        ("uint256", json!("what the seller asks"), read, json!("what the seller asks")),
        ("uint256", json!("30 days from now"), read, json!("30 days from now")),
        ("uint256", json!("a week from creation time"), read, json!("a week from creation time")),
        ("address", json!("chosen by the deployer"), read, json!("chosen by the deployer")),
        ("uint256", json!(0.5), read, json!(0.5)),
        ("string", json!("now or never"), "", json!("now or never")),
    ] {
        let fsm = with_variable(type_name, written.clone(), body);
        assert_eq!(fsm.variables[0].initial_value, proper, "{written}");
    }
}

#[test]
fn an_owner_whom_nobody_could_appoint_is_the_deployer() {
    let owner = |callers: Value| {
        let set = json!({"name": "set", "callers": callers, "body": "owner = tx.origin;"});
        let functions = json!([set, {"name": "f", "callers": ["owner"], "body": ""}]);
        let variables = json!([{"name": "owner", "type": "address"}]);
        tidied(json!({"variables": variables, "functions": functions}))
            .variables
            .remove(0)
            .initial_value
    };
    assert_eq!([owner(json!(["owner"])), owner(json!([]))], [json!("msg.sender"), Value::Null]);
}

#[test]
fn a_body_is_taken_out_of_what_wraps_it() {
    for written in [
        "```solidity\nx = n;\n```\nThat stores it.",
        "{\n  x = n;\n}",
        "`x = n;`",
        "```\nfunction f(uint n) public {\n    x = n;\n}\n```",
    ] {
        assert_eq!(
            with_variable("uint256", Value::Null, written).functions[0].body.as_deref(),
            Some("x = n;")
        );
    }
    let function =
        with_variable("uint256", Value::Null, "function f(uint n) payable onlyOwner { x = n; }")
            .functions
            .remove(0);
    assert!(
        function.payable && function.callers == ["owner"] && function.parameters[0].name == "n"
    );
    let guarded = "function f() onlyJudge { x = 1; }";
    assert_eq!(
        with_variable("uint256", Value::Null, guarded).functions[0].body.as_deref(),
        Some(guarded)
    );
    let transitions = json!([{"action": "f", "target": "A", "guard": "require(1 > 0, \"No\");"}]);
    let transition = tidied(json!({"states": [{"name": "A", "transitions": transitions}]})).states
        [0]
    .transitions
    .remove(0);
    assert_eq!([transition.guard, transition.message], ["1 > 0", "No"]);
}

#[test]
fn namesakes_are_merged_or_told_apart() {
    let holder = json!([{"name": "a", "type": "address"}]);
    let mut fsm = machine(json!({
        "variables": [
            {"name": "owed", "type": "mapping(address => uint256)", "private": true},
            {"name": "fee", "type": "uint256"},
            {"name": "fee", "type": "uint256", "initialValue": 5}
        ],
        "events": ["Paid", {"name": "Paid", "parameters": holder}],
        "functions": [
            {"name": "owed", "view": true, "parameters": holder, "body": "return owed[a];"},
            {"name": "fee"},
            {"name": "fee", "body": "return fee * 2;"},
            {"name": "pay", "body": "throw;"}
        ]
    }));
    let mends = tidy(&mut fsm, None);
    let variables: Vec<_> = fsm.variables.iter().map(|it| (&*it.name, it.private)).collect();
    assert_eq!(variables, [("owed", false), ("_fee", true)]);
    assert_eq!(
        (&fsm.variables[1].initial_value, fsm.events.len(), fsm.events[0].parameters.len()),
        (&json!(5), 1, 1)
    );
    let bodies: Vec<_> = fsm.functions.iter().map(|it| it.body.as_deref().unwrap()).collect();
    assert_eq!(bodies, ["return _fee * 2;", "revert();"]);
    let sentence = "In `pay`, `throw;` became `revert();`.".into();
    assert!(mends.contains(&Mend {
        kind: MendKind::OldSyntax,
        element: Element::Function(1),
        sentence
    }));
}

#[test]
fn a_snippet_over_the_limit_is_left_alone() {
    for (length, is_repaired) in [(MAX_SNIPPET_BYTES, true), (MAX_SNIPPET_BYTES + 1, false)] {
        let fsm = with_variable("uint256", Value::Null, &format!("{:length$}", "throw;"));
        assert_eq!(fsm.functions[0].body.as_ref().unwrap().starts_with("revert"), is_repaired);
    }
}

#[test]
fn the_examples_need_no_repair() {
    for example in shared::examples::EXAMPLES {
        let mut fsm = shared::fsm::read(example.machine).fsm.unwrap();
        assert_eq!(tidy(&mut fsm, None), [], "{}", example.id);
    }
}

#[test]
fn a_caller_stays_the_variable_when_the_parameter_of_its_name_gives_way() {
    let parameters = json!([{"name": "admin", "type": "address"}]);
    let fsm = tidied(json!({
        "variables": [{"name": "admin", "type": "address", "initialValue": "msg.sender"}],
        "functions": [
            {"name": "f", "callers": ["admin"], "parameters": parameters, "body": "admin = admin;"}
        ]
    }));
    assert_eq!(fsm.functions[0].body.as_deref(), Some("admin = _admin;"));
    assert_eq!(fsm.functions[0].callers, ["admin"]);
}
