//! The repairs that need no model, against the real solc and Slither.
//!
//! A case is a line of a text file: the members of a contract, `=>>`, and then pieces of the
//! printed source with `&&&` between them.

use serde_json::{Value, json};
use server::analysis::Project;
use shared::fsm::Fsm;
use shared::mend::{Mend, functions_in, mend, tidy};
use shared::print::{Printed, print};
use shared::wire::Analysis;

use super::{ANALYZER, RUNTIME, analyze, detectors};

/// More than any case needs, so that reaching it means a loop.
const MAX_ROUNDS: usize = 12;

fn compile(source: &str) -> Analysis {
    RUNTIME.block_on(ANALYZER.compile(&Project::of_source(source))).unwrap()
}

fn machine(members: &str) -> Fsm {
    let members = members.replace('¶', "\n");
    let reply = functions_in(&members);
    Fsm {
        contract_name: "Case".into(),
        inherited_contracts: reply.bases,
        functions: reply.functions.into_iter().map(|it| it.function).collect(),
        constructor: reply.constructor,
        variables: reply.variables,
        constants: reply.constants,
        structs: reply.structs,
        enums: reply.enums,
        events: reply.events,
        errors: reply.errors,
        ..from_json(json!({"initialState": "On", "states": [{"name": "On"}]}))
    }
}

fn from_json(value: Value) -> Fsm {
    serde_json::from_value(value).unwrap()
}

struct Outcome {
    fsm: Fsm,
    printed: Printed,
    analysis: Analysis,
    mends: Vec<Mend>,
}

impl Outcome {
    fn is_whole(&self) -> bool {
        self.analysis.compiles && self.printed.holes.is_empty()
    }

    fn has(&self, pieces: &str) -> bool {
        let squeezed = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ");
        let source = squeezed(&self.printed.source);
        pieces.split("&&&").all(|piece| source.contains(&squeezed(piece)))
    }

    fn report(&self) -> String {
        let errors = self.analysis.messages.iter().filter(|it| it.error);
        let errors: Vec<_> = errors.map(|it| (&it.code, &it.message)).collect();
        format!("{}{errors:?}", self.printed.source)
    }
}

fn mended(mut fsm: Fsm, kept: Option<&Fsm>, tool: fn(&str) -> Analysis) -> Outcome {
    let mut mends = tidy(&mut fsm, kept);
    for _ in 0..MAX_ROUNDS {
        let printed = print(&fsm);
        let analysis = tool(&printed.source);
        let Some((next, more)) = mend(&fsm, &printed, &analysis, kept) else {
            return Outcome { fsm, printed, analysis, mends };
        };
        fsm = next;
        mends.extend(more);
    }
    panic!("no fixed point: {mends:#?}");
}

fn check(table: &str, tool: fn(&str) -> Analysis, is_right: impl Fn(&Outcome) -> bool) {
    let cases = table.lines().filter(|line| !line.is_empty() && !line.starts_with('#'));
    let failures = cases.filter_map(|case| {
        let (members, pieces) = case.split_once("=>>").unwrap();
        let outcome = mended(machine(members), None, tool);
        (!is_right(&outcome) || !outcome.has(pieces))
            .then(|| format!("{case}\n{}", outcome.report()))
    });
    let failures: Vec<_> = failures.collect();
    assert!(failures.is_empty(), "{} failed:\n\n{}", failures.len(), failures.join("\n\n"));
}

#[test]
fn each_fault_is_repaired() {
    check(include_str!("repaired.txt"), compile, |it| it.is_whole() && !it.mends.is_empty());
}

#[test]
fn what_takes_a_decision_is_left_to_a_model() {
    check(include_str!("left.txt"), compile, |it| !it.is_whole());
}

#[test]
fn findings_with_one_safe_repair_go() {
    let is_repaired = |detector: &&str| {
        ["unchecked", "uninitialized-local", "reentrancy-", "erc20"]
            .iter()
            .any(|it| detector.starts_with(it))
    };
    check(include_str!("findings.txt"), analyze, |it| {
        it.is_whole() && (it.mends.is_empty() || !detectors(&it.analysis).iter().any(is_repaired))
    });
}

fn shop() -> Fsm {
    from_json(json!({
        "contractName": "Shop",
        "initialState": "Open",
        "states": [
            {"name": "Open", "transitions": [{"action": "pay", "trigger": "Paid", "target": "Sold",
                "guard": "note == \"gift\"", "before": "Deadline"}]},
            {"name": "Sold"}
        ],
        "items": [{"name": "Order", "key": {"name": "id", "type": "uint256"}, "initialState": "Open",
            "action": "list", "fields": [{"name": "seller", "type": "address"}]}],
        "variables": [{"name": "deadline", "type": "uint256", "initialValue": "block.timestamp + 1 days"}],
        "events": [{"name": "Paid", "parameters": [{"name": "id", "type": "uint256", "value": "_id"}]}],
        "functions": [
            {"name": "list", "callers": ["admin"], "body": "seller = msg.sender;"},
            {"name": "pay", "parameters": [{"name": "id", "type": "uint256"}, {"name": "note", "type": "string"}],
                "body": "order.price = msg.value;\norder.seller.transfer(order.price);"}
        ]
    }))
}

#[test]
fn guards_callers_deadlines_and_items_are_repaired_where_they_are_written() {
    let outcome = mended(shop(), None, compile);
    assert!(outcome.is_whole(), "{}", outcome.report());
    let Fsm { states, functions, events, items, variables, .. } = &outcome.fsm;
    let transition = &states[0].transitions[0];
    assert_eq!(transition.guard, "keccak256(bytes(note)) == keccak256(bytes(\"gift\"))");
    assert_eq!([&transition.before, &events[0].parameters[0].value], ["deadline", "id"]);
    assert_eq!(functions[0].body.as_deref(), Some("order.seller = msg.sender;"));
    let paying = "order.price = msg.value;\npayable(order.seller).transfer(order.price);";
    assert_eq!((functions[1].body.as_deref(), functions[1].payable), (Some(paying), true));
    assert_eq!(items[0].fields[1].name, "price");
    assert_eq!((&*variables[1].name, &variables[1].initial_value), ("admin", &json!("msg.sender")));
}

#[test]
fn what_a_person_wrote_stays_and_what_a_model_added_is_repaired() {
    let mut drawn = shop();
    drawn.functions[1].body = None;
    let mut filled = shop();
    filled.functions[1].body = Some("require(now > 0);".into());
    let outcome = mended(filled, Some(&drawn), compile);
    assert_eq!((&outcome.fsm.states, &outcome.fsm.events), (&drawn.states, &drawn.events));
    assert_eq!(outcome.fsm.functions[0], drawn.functions[0]);
    assert!(outcome.fsm.functions[1].body.as_ref().unwrap().contains("block.timestamp"));
    assert!(!outcome.analysis.compiles);
}

#[test]
fn errors_that_solc_reports_one_at_a_time_take_one_round() {
    let fsm = machine(
        "uint total; function f(address a) public { a.transfer(1); require(a.send(total())); } \
         function g(string s) public { total = s.length; msg.sender.transfer(1); }",
    );
    let printed = print(&fsm);
    let (fsm, _) = mend(&fsm, &printed, &compile(&printed.source), None).unwrap();
    assert!(compile(&print(&fsm).source).compiles);
}

#[test]
fn an_example_that_compiles_is_left_unchanged() {
    for example in shared::examples::EXAMPLES.iter().take(3) {
        let fsm = shared::fsm::read(example.machine).fsm.unwrap();
        let outcome = mended(fsm.clone(), None, analyze);
        assert!(outcome.analysis.compiles, "{}", outcome.report());
        assert_eq!((outcome.mends, outcome.fsm), (Vec::new(), fsm), "{}", example.id);
    }
}
