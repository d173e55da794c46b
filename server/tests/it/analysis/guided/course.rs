//! What is asked, in what order, and what comes of the replies.

use serde_json::json;
use shared::examples::EXAMPLES;
use shared::fsm::{self, Fsm};
use shared::generation::{
    Blank, Generation, MAX_BLANKS_IN_A_REPLY, MAX_RETRIES_IN_A_ROUND, Purpose, Question, Revision,
    Settings, TRIES_IN_A_ROUND,
};

use super::{advance, reply};

const REQUIREMENT: &str =
    "A cloakroom. leave(string label) hangs up a coat, and its owner can fetch(uint256 id).";
const LEAVE: &str = "function leave(string memory label) public { coat.owner = msg.sender; coat.label = label; hanging++; }";
const FETCH: &str = "function fetch(uint256 id) public { hanging--; }";
const BROKEN: &str = "function fetch(uint256 id) public { hanging = tally(id) - 1; }";

fn design() -> String {
    let function = |signature, callers| json!({"signature": signature, "callers": callers});
    let transitions = json!([
        {"from": "", "action": "leave", "to": "Hung"},
        {"from": "Hung", "action": "fetch", "to": "Fetched"},
    ]);
    let design = json!({
        "contractName": "Cloakroom",
        "variables": ["hanging: uint256"],
        "functions": [function("leave(string label)", json!([])), function("fetch(uint256 id)", json!(["owner"]))],
        "lifecycles": [{"item": "Coat(uint256 id)", "fields": ["owner: address", "label: string"], "transitions": transitions}],
    });
    design.to_string()
}

#[track_caller]
fn answer(generation: &mut Generation, purpose: Purpose, text: &str) -> Question {
    let question = advance(generation).unwrap_or_else(|| panic!("{:#?}", generation.result()));
    assert_eq!(question.purpose, purpose, "{:#?}", generation.timeline());
    reply(generation, question.clone(), text);
    question
}

fn with_bodies(bodies: &[&str]) -> Generation {
    let mut generation = Generation::start(REQUIREMENT, None, Settings::default()).unwrap();
    answer(&mut generation, Purpose::DraftMachine, &design());
    answer(&mut generation, Purpose::WriteBodies, &bodies.join("\n"));
    generation
}

fn fail_to_write(generation: &mut Generation) {
    answer(generation, Purpose::WriteBodies, &[LEAVE, BROKEN].concat());
    for _ in 0..TRIES_IN_A_ROUND {
        answer(generation, Purpose::FixErrors, BROKEN);
    }
}

/// The result's source, which must be fine.
#[track_caller]
fn finished(generation: &mut Generation) -> String {
    assert_eq!(advance(generation).map(|it| it.purpose), None, "{:#?}", generation.timeline());
    assert!(generation.result().unwrap().is_fine(), "{:#?}", generation.result());
    Revision::best(&generation.revisions()).unwrap().record.source.clone()
}

fn asking(question: &Question) -> &str {
    &question.chat.messages.last().unwrap().content
}

#[test]
fn sound_replies_take_two_calls() {
    let mut generation = with_bodies(&[LEAVE, FETCH]);
    let source = finished(&mut generation);
    assert!(source.contains("CoatState.Hung") && source.contains("coat.owner"), "{source}");
    assert_eq!(shared::print::print(generation.final_fsm().unwrap()).source, source);
    assert!(!generation.is_stale_for(generation.final_fsm().unwrap()));
    assert!(generation.credit().is_some());
    let stored = serde_json::to_string(&generation).unwrap();
    assert_eq!(serde_json::from_str::<Generation>(&stored).unwrap(), generation);
}

#[test]
fn what_needs_no_model_is_repaired_without_one_and_shown() {
    let misspelt = LEAVE.replace("hanging++;", "hanging++; require(label != \"\");");
    let mut generation = with_bodies(&[&misspelt, FETCH]);
    finished(&mut generation);
    let entry = generation.timeline().pop().unwrap();
    assert_eq!(entry.title, "Repair without the model");
    assert!(entry.best && entry.mends[0].contains("`leave`"), "{entry:#?}");
}

#[test]
fn a_body_cannot_write_the_state() {
    let reopening = FETCH.replace("hanging--;", "hanging--; coat.state = CoatState.Hung;");
    let source = finished(&mut with_bodies(&[LEAVE, &reopening]));
    assert_eq!(source.matches(".state = CoatState.Hung").count(), 1, "{source}");
}

#[test]
fn a_bodys_bookkeeping_is_put_right() {
    let declared = "uint256 public ticketId;\n";
    for (statements, expected) in [
        ("hanging++;", "hanging++;\ncoat.label = label;"),
        ("coat.label = \"mine\"; require(bytes(label).length > 0);", "coat.label = \"mine\";"),
        ("hanging = coatCount; coatCount++;", "hanging = id;"),
        ("coatCount++; require(coatCount <= 9);", "require(coatCount <= 9);"),
        ("coatCount++; coats[coatCount].owner = msg.sender;", "coats[id].owner = msg.sender;"),
        ("uint256 won = 3; ticketId = won;", "uint256 won = 3; ticketId = won;"),
        (
            "require(hanging < 9); require(hanging < 9); hanging++;",
            "require(hanging < 9); hanging++;",
        ),
        ("ticketId = block.timestamp;", "ticketId++;"),
        ("ticketId = hanging + 1;", "ticketId = hanging + 1;"),
    ] {
        let leave = format!("function leave(string memory label) public {{ {statements} }}");
        let generation = with_bodies(&[declared, &leave, FETCH]);
        let body = generation.final_fsm().unwrap().functions[0].body.clone().unwrap();
        assert!(body.starts_with(expected), "{body}");
        assert_eq!(body.matches("coat.label =").count(), 1, "{body}");
    }
}

#[test]
fn the_guard_of_a_creation_is_kept() {
    let design = design().replace(r#""to":"Hung""#, r#""to":"Hung","guard":"hanging < 9""#);
    let mut generation = Generation::start(REQUIREMENT, None, Settings::default()).unwrap();
    answer(&mut generation, Purpose::DraftMachine, &design);
    let question = answer(&mut generation, Purpose::WriteBodies, &[LEAVE, FETCH].concat());
    assert!(asking(&question).contains("hanging < 9"));
    assert!(finished(&mut generation).contains("require(hanging < 9, "));
}

#[test]
fn a_function_that_waits_for_itself_is_freed_but_an_access_check_stays() {
    for (statements, left) in [
        ("require(tipped[id]); tipped[id] = true;", "require(!tipped[id]);"),
        ("require(tips[id] >= 2); tips[id] = 2;", "hanging--; tips[id] = 2;"),
        ("require(tipped[0]); tipped[id] = true;", "require(tipped[0]);"),
        ("tips[0] -= 1; tips[id] += 1;", "tips[0] -= 1;"),
    ] {
        let declared = "mapping(uint256 => bool) tipped;\nmapping(uint256 => uint256) tips;\n";
        let generation =
            with_bodies(&[LEAVE, declared, &FETCH.replace("--;", &format!("--; {statements}"))]);
        let body = generation.final_fsm().unwrap().functions[1].body.clone().unwrap();
        assert!(body.contains(left), "{body}");
    }
}

#[test]
fn only_the_function_that_fails_is_asked_for_again_and_may_declare() {
    let mut generation = with_bodies(&[LEAVE, BROKEN]);
    let mended = "uint256 public fetched;\nfunction fetch(uint256 id) public { fetched++; }\n\
                  function leave(string memory label) public { hanging = 7; }";
    let question = answer(&mut generation, Purpose::FixErrors, mended);
    assert_eq!(question.blanks, [Blank::Body("fetch".into())]);
    for said in ["Undeclared identifier", "tally(id)", "The names in scope are", "coat"] {
        assert!(asking(&question).contains(said), "{said} in {}", asking(&question));
    }
    let source = finished(&mut generation);
    assert!(source.contains("uint256 public fetched;") && !source.contains("= 7"), "{source}");
}

#[test]
fn after_a_second_failure_only_the_faulty_statements_are_chosen_from_a_menu() {
    let faulty = BROKEN.replace("{ ", "{\ncoat.label = \"gone\";\nrequire(paid(id));\n");
    let mut generation = with_bodies(&[LEAVE, &faulty]);
    answer(&mut generation, Purpose::FixErrors, &faulty);
    let chosen = json!({"checks": ["require(id == id, 'Idle');"], "updates": ["hanging -= 1;"]});
    let question = answer(&mut generation, Purpose::FixErrors, &chosen.to_string());
    let updates = question.chat.schema.unwrap()["properties"]["updates"].to_string();
    assert!(updates.contains("^((hanging)") && !updates.contains("state"), "{updates}");
    let source = finished(&mut generation);
    assert!(
        source.contains("gone") && source.contains("hanging -= 1;") && !source.contains("Idle"),
        "{source}"
    );
    let doubts = Revision::best(&generation.revisions()).unwrap().doubts.clone();
    assert_eq!(doubts, ["In `fetch`, left out `require(paid(id));`."]);
}

#[test]
fn when_the_repairs_run_out_a_second_design_must_keep_the_first_ones_functions() {
    let mut generation = Generation::start("A cloakroom.", None, Settings::default()).unwrap();
    answer(&mut generation, Purpose::DraftMachine, &design());
    fail_to_write(&mut generation);
    let lesser = json!({"contractName": "Cloakroom", "variables": ["held: uint256"], "functions": ["leave()"]});
    let question = answer(&mut generation, Purpose::DesignAgain, &lesser.to_string());
    assert!(question.chat.schema.unwrap()["properties"]["functions"].to_string().contains("fetch"));
    let bodies = "function leave() public { held++; }\nfunction fetch() public { held--; }";
    assert_eq!(answer(&mut generation, Purpose::WriteBodies, bodies).blanks.len(), 2);
    assert!(finished(&mut generation).contains("held--;"));
    assert_eq!(generation.final_fsm().unwrap().variables[0].name, "held");
}

#[test]
fn a_stored_run_that_ended_without_starting_over_stays_ended() {
    let mut generation = Generation::start(REQUIREMENT, None, Settings::default()).unwrap();
    answer(&mut generation, Purpose::DraftMachine, &design());
    fail_to_write(&mut generation);
    assert!(advance(&mut generation).is_some());
    let stored = serde_json::to_string(&generation).unwrap().replace(r#","startOver":true"#, "");
    assert_eq!(advance(&mut serde_json::from_str(&stored).unwrap()), None);
}

#[test]
fn an_approved_machine_stays_when_the_bodies_are_started_over() {
    let settings = Settings { approve: true, ..Settings::default() };
    let mut generation = Generation::start(REQUIREMENT, None, settings).unwrap();
    answer(&mut generation, Purpose::DraftMachine, &design());
    generation.approve(&generation.machine().unwrap().text.clone());
    fail_to_write(&mut generation);
    answer(&mut generation, Purpose::WriteBodies, &[LEAVE, FETCH].concat());
    assert!(finished(&mut generation).contains("CoatState.Hung"));
}

#[test]
fn a_function_that_never_compiles_stays_a_marked_hole() {
    let mut generation = Generation::start(REQUIREMENT, None, Settings::default()).unwrap();
    answer(&mut generation, Purpose::DraftMachine, &design());
    fail_to_write(&mut generation);
    answer(&mut generation, Purpose::DesignAgain, "I would rather not.");
    fail_to_write(&mut generation);
    assert_eq!(advance(&mut generation), None);
    let revisions = generation.revisions();
    let best = Revision::best(&revisions).unwrap();
    assert!(
        best.compiles()
            && best.record.source.contains("HOLE")
            && best.record.source.contains("hanging++")
    );
    assert!(best.gaps.len() == 1 && best.gaps[0].contains("`fetch`"), "{:?}", best.gaps);
    assert!(generation.can_be_repaired());
    generation.grant_another_round();
    answer(&mut generation, Purpose::FixErrors, FETCH);
    finished(&mut generation);
}

#[test]
fn code_that_relies_on_what_nothing_sets_is_asked_for_again() {
    let gated = "mapping(address => bool) staff;\n".to_owned()
        + &FETCH.replace("hanging", "require(staff[msg.sender]); hanging");
    let mut generation = with_bodies(&[LEAVE, &gated]);
    let question = answer(&mut generation, Purpose::FixFlaws, FETCH);
    assert!(asking(&question).contains("`staff`, which nothing ever sets"));
    assert!(!finished(&mut generation).contains("staff"));
}

#[test]
fn a_body_that_breaks_the_machine_is_asked_for_again_once() {
    let erasing = FETCH.replace("hanging--;", "hanging--; delete coats[id];");
    let mut generation = with_bodies(&[LEAVE, &erasing]);
    let question = answer(&mut generation, Purpose::FixViolations, &erasing);
    assert_eq!(
        (&question.blanks[..], &question.chat.schema),
        (&[Blank::Body("fetch".into())][..], &None)
    );
    for said in ["`Fetched`", "calls leave(", "calls fetch(0)", "delete coats[id];"] {
        assert!(asking(&question).contains(said), "{said} in {}", asking(&question));
    }
    assert_eq!(advance(&mut generation).unwrap().purpose, Purpose::DesignAgain);
    assert!(generation.result().unwrap().headline.starts_with("Breaks the machine"));

    generation.grant_another_round();
    answer(&mut generation, Purpose::FixViolations, FETCH);
    assert!(!finished(&mut generation).contains("delete"));
    assert!(generation.result().unwrap().headline.ends_with("Obeys the machine"));
}

#[test]
fn a_named_variable_that_nothing_sets_gets_one_more_statement() {
    let requirement = format!("{REQUIREMENT} Keep a variable called fetched.");
    let mut generation = Generation::start(&requirement, None, Settings::default()).unwrap();
    answer(&mut generation, Purpose::DraftMachine, &design());
    answer(&mut generation, Purpose::WriteBodies, &[LEAVE, FETCH].concat());
    let question = answer(&mut generation, Purpose::FixFlaws, r#"{"updates": ["fetched++;"]}"#);
    assert!(
        question.chat.schema.unwrap()["properties"]["updates"].to_string().contains("^((fetched)")
    );
    let source = finished(&mut generation);
    assert!(source.contains("hanging--;") && source.contains("fetched++;"), "{source}");
}

#[test]
fn an_owner_whom_only_an_owner_can_set_gets_a_first_one() {
    let requirement = "Variables: holder (mapping), note. Functions: stamp(uint deedId), pass(uint deedId, address to).";
    let design = json!({"contractName": "Deeds", "variables": ["holder: mapping(uint256 => address)", "note: uint256"]});
    let bodies = "function stamp(uint deedId) public { note = deedId; }\n\
        function pass(uint deedId, address to) public { require(holder[deedId] == msg.sender); holder[deedId] = to; }";
    let mut generation = Generation::start(requirement, None, Settings::default()).unwrap();
    answer(&mut generation, Purpose::DraftMachine, &design.to_string());
    answer(&mut generation, Purpose::WriteBodies, bodies);
    let added = r#"{"updates": ["holder[deedId] = msg.sender;"]}"#;
    assert_eq!(
        answer(&mut generation, Purpose::FixFlaws, added).blanks,
        [Blank::Body("stamp".into())]
    );
    assert!(finished(&mut generation).contains("require(holder[deedId] == msg.sender"));
}

#[test]
fn no_repair_changes_a_type_that_the_requirement_gives() {
    let requirement = format!("{REQUIREMENT} The variables are labels (a mapping).");
    let mut generation = Generation::start(&requirement, None, Settings::default()).unwrap();
    answer(&mut generation, Purpose::DraftMachine, &design());
    let bodies = [&LEAVE.replace("hanging++;", "hanging++; labels = label;"), FETCH];
    answer(&mut generation, Purpose::WriteBodies, &bodies.concat());
    assert_eq!(advance(&mut generation).unwrap().blanks, [Blank::Body("leave".into())]);
    assert!(generation.final_fsm().unwrap().variables[0].type_name.starts_with("mapping"));
}

#[test]
fn the_holes_of_a_persons_machine_are_filled_and_the_rest_is_left_alone() {
    let machine = json!({
        "contractName": "Jar", "initialState": "Open",
        "states": [
            {"name": "Open", "transitions": [
                {"action": "add", "target": "Open", "trigger": "Added"},
                {"action": "seal", "target": "Sealed", "trigger": "Shut", "condition": "it holds ten or more"},
            ]},
            {"name": "Sealed", "final": true},
        ],
        "variables": [{"name": "count", "type": "uint256"}, {"name": "spare", "type": "bool"}],
        "functions": [{"name": "add"}, {"name": "seal", "body": "count = count * 2; // mine"}],
        "events": ["Added", "Shut"],
    });
    let mut generation =
        Generation::start("", Some(&machine.to_string()), Settings::default()).unwrap();
    let written = "function add(uint256 more) public { count += more; }\nfunction seal() public { count = 0; }\n\
                   function canSeal0_1() internal view returns (bool) { return count >= 10; }";
    let question = answer(&mut generation, Purpose::WriteBodies, written);
    assert!(asking(&question).contains("it holds ten or more") && question.blanks.len() == 2);
    finished(&mut generation);
    let (drawn, filled): (&Fsm, _) = (generation.fsm().unwrap(), generation.final_fsm().unwrap());
    assert_eq!((&filled.functions[1], &filled.variables), (&drawn.functions[1], &drawn.variables));
    assert_eq!(filled.states[0].transitions[1].guard, "count >= 10");
    assert_eq!(filled.functions[0].parameters[0].name, "more");
}

#[test]
fn a_machine_without_holes_needs_no_model() {
    let mut generation =
        Generation::start("", Some(EXAMPLES[0].machine), Settings::default()).unwrap();
    finished(&mut generation);
    assert_eq!(generation.timeline()[1].title, "Print the contract");
    assert_eq!(
        generation.final_fsm().unwrap().design(),
        fsm::read(EXAMPLES[0].machine).fsm.unwrap().design()
    );
}

#[test]
fn a_model_that_never_answers_is_asked_a_bounded_number_of_times() {
    let functions: Vec<_> =
        (0..=MAX_BLANKS_IN_A_REPLY).map(|number| format!("step{number}")).collect();
    let machine = json!({"contractName": "Many", "initialState": "On", "states": ["On"], "functions": functions});
    let mut generation =
        Generation::start("", Some(&machine.to_string()), Settings::default()).unwrap();
    let mut sizes = Vec::new();
    while let Some(question) = advance(&mut generation) {
        sizes.push(question.blanks.len());
        reply(&mut generation, question, "I would rather not.");
    }
    assert_eq!(sizes, [vec![MAX_BLANKS_IN_A_REPLY], vec![1; MAX_RETRIES_IN_A_ROUND]].concat());
    assert!(!generation.result().unwrap().is_fine());
}
