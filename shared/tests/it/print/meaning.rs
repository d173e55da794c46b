//! Machines whose contracts could compile, and yet do what the machine does not say.

use serde_json::{Value, json};
use shared::check::{Rules, check_text};
use shared::fsm::Fsm;
use shared::print::print;

fn machine(value: Value) -> Fsm {
    serde_json::from_value(value).unwrap()
}

/// The source on one line.
fn printed(value: Value) -> String {
    print(&machine(value)).source.split_whitespace().collect::<Vec<_>>().join(" ")
}

#[test]
fn a_parameter_cannot_pass_for_the_caller_of_its_name() {
    let source = |bases: Value, role: &str, body: &str| {
        let parameters = json!([{"name": role, "type": "address"}]);
        printed(json!({
            "inherited contracts": bases,
            "variables": [{"name": "admin", "type": "address", "initialValue": "msg.sender"}],
            "functions": [{"name": "f", "callers": [role], "parameters": parameters, "body": body}]
        }))
    };
    for (bases, role, body, expected) in [
        (json!([]), "admin", "g(admin);", "f(address admin_) external onlyAdmin { g(admin_); }"),
        (json!([]), "admin", "admin = admin_;", "onlyAdmin { admin = admin_; }"),
        (json!(["Ownable"]), "owner", "g(owner);", "external onlyOwner { g(owner_); }"),
        (json!([]), "holder", "", "if (msg.sender != holder) revert Unauthorized();"),
    ] {
        let source = source(bases, role, body);
        assert!(source.contains(expected), "{source}");
    }
}

#[test]
fn a_new_item_never_takes_the_place_of_another() {
    let source = |body: &str| {
        printed(json!({
            "initialState": "Open",
            "states": [{"name": "Open"}, {"name": "Placed"}],
            "items": [
                {"name": "Job", "initialState": "Open", "action": "post"},
                {"name": "Bid", "initialState": "Placed", "action": "offer"}
            ],
            "functions": [
                {"name": "post", "body": ""},
                {"name": "offer", "onlyIn": ["Open"], "body": body}
            ]
        }))
    };
    assert!(source("").contains("uint256 id_ = bidCount; Bid storage bid = bids[id_];"));
    let check = "if (job.state != JobState.None)";
    assert_eq!(["", "jobCount--;"].map(|body| source(body).contains(check)), [false, true]);
}

#[test]
fn an_initial_value_is_set_after_what_it_reads() {
    let source = |body: &str| {
        printed(json!({
            "variables": [
                {"name": "twice", "type": "uint256", "initialValue": "price * 2"},
                {"name": "price", "type": "uint256", "initialValue": "asked"},
                {"name": "grace", "type": "uint256", "initialValue": "end + 1"},
                {"name": "end", "type": "uint256", "initialValue": "start + 7"},
                {"name": "start", "type": "uint256"}
            ],
            "constructor": {"parameters": [{"name": "asked", "type": "uint256"}], "body": body}
        }))
    };
    for (body, expected) in [
        ("start = 1;", "price = asked; twice = price * 2; start = 1; end = start + 7; grace ="),
        ("start = 1; end = 9;", "start = 1; end = 9; grace = end + 1; }"),
        ("start = 1; require(end > 2);", "HOLE: The constructor reads `end` before"),
    ] {
        let source = source(body);
        assert!(source.contains(expected), "{source}");
    }
}

#[test]
fn a_base_starts_with_the_values_of_the_variables_that_it_replaces() {
    let source = printed(json!({
        "inherited contracts": ["Ownable", "Pausable"],
        "initialState": "Open",
        "states": [{"name": "Open"}],
        "variables": [
            {"name": "owner", "type": "address", "initialValue": "boss"},
            {"name": "paused", "type": "bool", "initialValue": true}
        ],
        "constructor": {"parameters": [{"name": "boss", "type": "address"}]}
    }));
    assert!(source.contains("constructor(address boss) Ownable(boss) { _pause(); }"), "{source}");
}

#[test]
fn a_write_of_the_state_is_found_through_a_reference_of_any_name() {
    let is_reported = |body: &str| {
        let text = json!({
            "initialState": "Open",
            "states": [{"name": "Open"}],
            "items": [{"name": "Job", "initialState": "Open", "action": "post"}],
            "functions": [{"name": "post", "body": body}]
        });
        let diagnostics = check_text(&text.to_string(), Rules::Default).diagnostics;
        diagnostics.iter().any(|it| it.message.contains("writes the state"))
    };
    assert!(is_reported("Job storage it = jobs[id]; it.state = JobState.Open;"));
    assert!(!is_reported("Job memory it = jobs[id]; it.state = JobState.Open;"));
    assert!(!is_reported("Job storage it = jobs[id]; it.pay = 1;"));
}

#[test]
fn a_parameter_cannot_pass_for_the_role_that_a_guard_tests() {
    for (guard, expected) in [
        ("msg.sender == admin", "if (msg.sender != admin) revert"),
        (
            "admin == msg.sender && admin != address(0)",
            "admin == msg.sender && admin_ != address(0)",
        ),
    ] {
        let source = printed(json!({
            "initialState": "On",
            "states": [{"name": "On", "transitions": [{"action": "f", "target": "On", "guard": guard}]}],
            "variables": [{"name": "admin", "type": "address", "initialValue": "msg.sender"}],
            "functions": [{"name": "f", "parameters": [{"name": "admin", "type": "address"}], "body": ""}]
        }));
        assert!(source.contains("f(address admin_)") && source.contains(expected), "{source}");
    }
}

#[test]
fn a_locked_token_cannot_move_through_a_twin_function() {
    for (base, named, twin) in [
        ("ERC20", "transfer", "transferFrom"),
        ("ERC20Burnable", "burn", "burnFrom"),
        ("ERC721", "safeTransferFrom", "transferFrom"),
        ("ERC1155", "safeTransferFrom", "safeBatchTransferFrom"),
    ] {
        let source = printed(json!({
            "inherited contracts": [base],
            "initialState": "Locked",
            "states": [
                {"name": "Locked", "transitions": [{"action": "unlock", "target": "Free"}]},
                {"name": "Free", "transitions": [{"action": named, "target": "Free"}]}
            ],
            "functions": [{"name": "unlock", "body": ""}]
        }));
        let head = source.split(&format!("function {twin}(")).nth(1).expect(&source);
        assert!(head.split('{').next().unwrap().contains("inState(State.Free)"), "{source}");
    }
}

#[test]
fn a_second_function_of_an_actions_name_is_a_hole() {
    let printed = print(&machine(json!({
        "initialState": "Open",
        "states": [{"name": "Open", "transitions": [{"action": "pay", "target": "Paid"}]}, {"name": "Paid"}],
        "functions": [{"name": "pay", "body": ""}, {"name": "pay", "body": "g();"}]
    })));
    assert_eq!(printed.holes.len(), 1, "{}", printed.source);
    assert!(printed.source.contains("Unfinished: pay"), "{}", printed.source);
}

#[test]
fn a_helper_that_writes_the_state_of_its_parameter_is_reported() {
    let codes = |location: &str| {
        let parameters = json!([{"name": "it", "type": format!("Job {location}")}]);
        let text = json!({
            "initialState": "Open",
            "states": [{"name": "Open"}],
            "items": [{"name": "Job", "initialState": "Open", "action": "post"}],
            "functions": [
                {"name": "post", "body": "_reset(job);"},
                {"name": "_reset", "internal": true, "parameters": parameters, "body": "it.state = JobState.None;"}
            ]
        });
        let diagnostics = check_text(&text.to_string(), Rules::Default).diagnostics;
        diagnostics.iter().any(|it| it.code == "body-writes-state")
    };
    assert_eq!(["storage", "memory"].map(codes), [true, false]);
}
