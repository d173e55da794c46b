//! The designs of `guided`: what is asked for, and what is kept of the answer.

use serde_json::{Value, json};
use shared::examples::EXAMPLES;
use shared::fsm::{self, Fsm};

use super::*;

const LISTING: &str = "A contract called Depot. Its variables are keeper, crates (mapping) and crateCount. \
    It has stow(label) and ship(uint256 crateId), and emits CrateStowed(uint256 crateId, string label).";

fn guided(requirement: &str) -> Generation {
    Generation::start(requirement, None, Settings::default()).unwrap()
}

/// The machine, and the notes on what was left out.
fn designed(requirement: &str, design: &Value) -> (Fsm, Vec<String>) {
    let mut generation = guided(requirement);
    answer(&mut generation, Purpose::DraftMachine, &design.to_string());
    let machine = generation.machine().unwrap();
    assert_eq!(machine.errors().next(), None, "{}", machine.text);
    (generation.fsm().unwrap().clone(), machine.notes.clone())
}

fn with_moves(item: &str, moves: &[[&str; 3]]) -> Value {
    let moves =
        moves.iter().map(|[from, action, to]| json!({"from": from, "action": action, "to": to}));
    json!({
        "contractName": "Depot",
        "functions": ["stow(string label)", "ship(uint256 crateId)", "close()"],
        "lifecycles": [{"item": item, "transitions": moves.collect::<Value>()}],
    })
}

#[test]
fn each_given_name_has_a_slot_and_every_list_a_bound() {
    let schema = question(&guided(LISTING)).chat.schema.unwrap();
    let slots = |key: &str| schema["properties"][key]["prefixItems"].as_array().unwrap().clone();
    assert_eq!((slots("variables").len(), slots("functions").len()), (3, 2));
    let pattern = &slots("functions")[1]["properties"]["signature"]["pattern"];
    assert!(pattern.as_str().unwrap().starts_with(r"^ship\(uint256 crateId\)"), "{pattern}");
    let text = schema.to_string();
    assert_eq!(text.matches("\"array\"").count(), text.matches("\"maxItems\"").count());
    assert_eq!(text.matches("\"string\"").count(), text.matches("\"pattern\"").count());
    assert!(!text.contains("]*") && !text.contains("]+"));
}

#[test]
fn given_names_stand_whatever_the_reply_says() {
    let design = json!({"contractName": "Other", "variables": ["crates: bool"], "functions": ["ship(address to) payable"]});
    let (fsm, _) = designed(LISTING, &design);
    let variables: Vec<_> = fsm.variables.iter().map(|it| it.name.as_str()).collect();
    assert_eq!((&*fsm.contract_name, variables), ("Depot", vec!["keeper", "crates", "crateCount"]));
    assert!(fsm.variables[1].type_name.starts_with("mapping"));
    let first = |at: usize| {
        (&*fsm.functions[at].parameters[0].type_name, &*fsm.functions[at].parameters[0].name)
    };
    assert_eq!([first(0), first(1)], [("uint256", "crateId"), ("string", "label")]);
    let transition = &fsm.states[0].transitions[0];
    assert_eq!((&*transition.action, &*transition.trigger), ("stow", "CrateStowed"));
}

#[test]
fn variables_are_kept_under_the_key_that_every_function_takes_and_no_result_hides_them() {
    let requirement = "Variables: grade, remarks (mapping). Functions: setGrade(uint essayId), getGrade(uint essayId).";
    let design = json!({
        "contractName": "Marks",
        "variables": ["grade: uint8", "remarks: mapping(address => string)"],
        "functions": ["getGrade(uint essayId) returns (uint8 grade)"],
    });
    let (fsm, _) = designed(requirement, &design);
    let types: Vec<_> = fsm.variables.iter().map(|it| it.type_name.as_str()).collect();
    assert_eq!(types, ["mapping(uint256 => uint8)", "mapping(uint256 => string)"]);
    assert!(fsm.functions[0].view && fsm.functions[0].returns[0].name.is_empty());
}

#[test]
fn structs_that_are_made_by_one_function_and_numbered_in_others_are_items() {
    let requirement = "Variables: ticketList, fee, desk. Functions: openTicket(string topic), answer(uint ticketId).";
    let design = json!({"contractName": "Desk", "variables": ["ticketList: Ticket[]"]});
    let (fsm, _) = designed(requirement, &design);
    let item = &fsm.items[0];
    let said = [&item.action, &item.key.name, &item.collection, &item.fields[0].name];
    assert_eq!(said, ["openTicket", "ticketId", "ticketList", "topic"]);
    assert_eq!(fsm.states[0].transitions[0].action, "answer");
}

#[test]
fn a_lifecycle_that_would_block_honest_calls_is_left_out_with_its_reason() {
    for (requirement, item, moves, reason) in [
        ("A depot.", "", &[["Open", "fly", "Shut"]][..], "`fly` is no function"),
        (
            "A depot.",
            "",
            &[["Open", "close", "Shut"], ["Lost", "stow", "Open"]],
            "nothing leads to `Lost`",
        ),
        (
            "A depot.",
            "",
            &[["Open", "close", "Shut"], ["Open", "close", "Lost"]],
            "nothing chooses",
        ),
        ("A depot.", "", &[["Open", "ship", "Shut"]], "would move the whole contract"),
        ("A depot.", "Crate(uint256 id)", &[["In", "ship", "Out"]], "no start"),
        (
            "A depot.",
            "Crate(uint256 id)",
            &[["", "stow", "In"], ["In", "close", "Out"]],
            "which one",
        ),
        (LISTING, "", &[["Idle", "stow", "Busy"]], "asks for no such order"),
    ] {
        let (fsm, notes) = designed(requirement, &with_moves(item, moves));
        assert!(fsm.states.len() == 1 && fsm.items.is_empty(), "{reason}");
        assert!(notes[0].contains(reason), "{notes:?}");
    }
    let moves = [["", "stow", "Stowed"], ["Stowed", "ship", "Shipped"]];
    let (fsm, notes) = designed(
        &format!("{LISTING} It ships once stowed."),
        &with_moves("Crate(uint256 id)", &moves),
    );
    assert_eq!(
        (&*fsm.items[0].key.name, &*fsm.items[0].collection, notes),
        ("crateId", "crates", vec![])
    );
}

#[test]
fn the_form_of_a_design_loses_no_examples_lifecycle() {
    let outline = |fsm: &Fsm| {
        let moves = fsm.transitions().filter(|_| fsm.states.len() > 1).map(|(id, it)| {
            let guard = it.guard.replace("true", "");
            format!(
                "{} {} {} {guard} {} {}",
                fsm.states[id.state].name, it.action, it.target, it.after, it.before
            )
        });
        let items = fsm
            .items
            .iter()
            .map(|it| format!("{} {} {} {}", it.name, it.key.name, it.key.value, it.fields.len()));
        let functions = fsm.functions.iter().filter(|it| !it.internal);
        let functions =
            functions.map(|it| format!("{} {:?} {:?}", it.name, it.callers, it.only_in));
        let mut all: Vec<_> =
            moves.chain(items).chain(functions).chain(fsm.inherited_contracts.clone()).collect();
        all.sort();
        all
    };
    let mut compared = 0;
    for example in EXAMPLES {
        let asked = question(&guided(example.requirement));
        if asked.examples == [example.id] {
            let design = serde_json::from_str(&asked.chat.messages[2].content).unwrap();
            let (fsm, notes) = designed("A contract.", &design);
            assert_eq!(notes, [""; 0], "{}", example.id);
            assert_eq!(
                outline(&fsm),
                outline(&fsm::read(example.machine).fsm.unwrap()),
                "{}",
                example.id
            );
            compared += 1;
        }
    }
    assert!(compared > EXAMPLES.len() / 2);
}

#[test]
fn examples_of_the_same_kind_can_be_left_out() {
    let kind = |other_kinds_only| {
        let settings = Settings { other_kinds_only, ..Settings::default() };
        let generation =
            Generation::start("An auction where the highest bid wins.", None, settings).unwrap();
        let id = question(&generation).examples[0];
        EXAMPLES.iter().find(|example| example.id == id).unwrap().kind
    };
    assert_eq!(kind(false), "auction");
    assert_ne!(kind(true), "auction");
}

#[test]
fn a_reply_is_started_and_bounded_only_for_a_model_that_does_not_reason() {
    for (reasoning, reply_tokens, is_led) in [("", 20, true), ("Hm.", 20, false), ("", 900, false)]
    {
        let mut generation = guided("A depot.");
        let usage = Some(Usage { prompt_tokens: 1, reply_tokens });
        let (text, reasoning) = (with_moves("", &[]).to_string(), reasoning.into());
        generation.record_reply(
            question(&generation),
            Reply { text, reasoning, usage, ..Reply::default() },
        );
        let chat = question(&generation).chat;
        assert_eq!([chat.max_tokens.is_some(), chat.turns_and_start().1.is_some()], [is_led; 2]);
    }
}

#[test]
fn a_design_is_drawn_at_every_length_and_an_unusable_one_is_asked_for_again() {
    let mut generation = guided("A depot.");
    let text = with_moves("", &[["Open", "close", "Shut"]]).to_string();
    let states = (0..=text.len()).filter_map(|end| generation.arriving_machine(&text[..end]));
    assert_eq!(states.map(|fsm| fsm.states.len()).max(), Some(2));
    answer(&mut generation, Purpose::DraftMachine, "No.");
    for _ in 0..2 {
        answer(&mut generation, Purpose::RepairMachine, "No.");
    }
    assert_eq!(question(&generation).purpose, Purpose::WriteContract);
}
