//! Running a contract by hand, as the page does.

use shared::evm::{Call, MAX_STEPS, Sequence, Step};
use shared::fsm::{Element, Fsm};
use shared::print::print;
use shared::session::{Inputs, Request, Session, Showing, Snapshot, with_moves};
use shared::verify::{MAX_ELEMENTS, MAX_VARIABLES, Report};

use crate::analysis::{case, with_artifacts};

const ESCROW: &str = include_str!("../../../../cases/escrow.json");
const ONE_STATE: &str =
    r#"{"contractName": "Vault", "initialState": "On", "states": [{"name": "On"}]}"#;

fn inputs(machine: &str, source: Option<&str>) -> Inputs {
    let fsm: Fsm = shared::fsm::read(machine).fsm.unwrap();
    let source = source.map_or_else(|| print(&fsm).source, String::from);
    Inputs { fsm, source, ..Inputs::default() }
}

fn open(inputs: &Inputs) -> Session {
    Session::open(inputs.clone(), with_artifacts(&inputs.source)).unwrap()
}

/// A session, deployed with the arguments that it suggests.
struct Hand {
    session: Session,
    fsm: Fsm,
    showing: Showing,
}

impl Hand {
    fn new(machine: &str, source: Option<&str>) -> Self {
        let inputs = inputs(machine, source);
        let mut session = open(&inputs);
        let sequence = Sequence { deployment: session.describe().deployment, steps: Vec::new() };
        Self { session, fsm: inputs.fsm, showing: Showing { sequence, ..Showing::default() } }
    }

    fn example(id: &str) -> Self {
        let path = format!("{}/../examples/{id}/machine.json", env!("CARGO_MANIFEST_DIR"));
        Self::new(&std::fs::read_to_string(path).unwrap(), None)
    }

    fn look(&mut self) -> Snapshot {
        self.session.walk.show(&self.showing)
    }

    fn make(&mut self, steps: impl IntoIterator<Item = Step>) -> Snapshot {
        self.showing.sequence.steps.extend(steps);
        self.showing.position = self.showing.sequence.steps.len();
        self.look()
    }

    fn call(&mut self, from: &str, function: &str, arguments: &[&str]) -> Snapshot {
        self.make([Step::Call(Call::new(from, function, arguments))])
    }

    /// Makes the offered call, as a click on the diagram does.
    #[track_caller]
    fn click(&mut self, action: &str) -> Snapshot {
        let offers = self.look().offers;
        let offer = offers.iter().find(|it| it.call.name() == action && it.obstacle.is_none());
        let offer = offer.unwrap_or_else(|| panic!("{action}: {offers:#?}")).clone();
        let wait = (offer.wait > 0).then_some(Step::Wait(offer.wait));
        self.make(wait.into_iter().chain([Step::Call(offer.call)]))
    }
}

fn state(snapshot: &Snapshot) -> &str {
    &snapshot.machines.last().unwrap().current().unwrap().state_name
}

fn variables(snapshot: &Snapshot, only_changed: bool) -> Vec<String> {
    let listed = snapshot.variables.iter().filter(|it| it.changed || !only_changed);
    listed.map(|it| it.reading.to_string()).collect()
}

#[test]
fn each_transition_is_offered_with_the_caller_and_value_that_work() {
    let mut hand = Hand::new(ESCROW, Some(&case("escrow")));
    assert_eq!(hand.showing.sequence.deployment.to_string(), "deployer deploys (alice, 1 ether)");
    let offered = |it: Snapshot| it.offers.iter().map(|it| it.call.to_string()).collect::<Vec<_>>();
    assert_eq!(offered(hand.look()), ["alice calls pay() with 1 ether"]);

    let funded = hand.click("pay");
    assert_eq!(funded.entries[1].moves, ["Open → Funded"]);
    assert_eq!(variables(&funded, true), ["stage: Funded"]);
    assert_eq!((&*funded.balances[0].ether, funded.balances[0].changed), ("1", true));
    assert_eq!(offered(funded), ["alice calls confirm()", "deployer calls refund()"]);
    assert_eq!(state(&hand.click("confirm")), "Released");

    hand.showing.position = 1;
    let earlier = hand.look();
    assert_eq!((state(&earlier), earlier.entries.len()), ("Funded", 3));
}

#[test]
fn a_move_that_the_diagram_lacks_is_named_and_drawn() {
    let mut hand = Hand::new(ESCROW, Some(&case("escrow-missing-guard")));
    let refunded = hand.call("deployer", "refund", &[]);
    let made = refunded.entries[1].faults[0].extra_move.clone().unwrap();
    let (drawn, lines) = with_moves(&hand.fsm, &[made]);
    let [Element::Transition(id)] = lines[..] else { panic!("{lines:?}") };
    assert_eq!(drawn.states[id.state].name, "Open");
    assert_eq!(drawn.transition(id).unwrap().target, "Refunded");
}

#[test]
fn a_revert_is_a_step_and_a_mistake_is_not() {
    let mut hand = Hand::new(ESCROW, Some(&case("escrow")));
    let reverted = hand.call("bob", "confirm", &[]);
    assert_eq!(reverted.entries[1].outcome.failure.as_deref(), Some("wrong stage"));
    let mistaken = hand.call("bob", "fly", &[]);
    assert_eq!(mistaken.stopped.as_deref(), Some("The contract has no function `fly`."));
    assert_eq!(mistaken.entries.len(), 2);

    hand.showing.sequence.steps.clear();
    let long = hand.make(vec![Step::Wait(1); MAX_STEPS + 1]);
    assert!(long.stopped.unwrap().contains("at most 500 steps"));
    hand.showing.sequence.deployment.arguments[1] = "0".into();
    assert_eq!(hand.look().stopped.as_deref(), Some("The deployment reverted: bad terms"));
}

#[test]
fn a_transition_behind_a_deadline_waits_exactly_for_it() {
    let machine = r#"{"contractName": "Egg", "initialState": "Raw", "events": ["Boiled"],
        "variables": [{"name": "ready", "type": "uint256", "initialValue": "block.timestamp + 421"}],
        "functions": [{"name": "take", "body": ""}],
        "states": [{"name": "Raw", "transitions": [
            {"action": "take", "trigger": "Boiled", "target": "Done", "after": "ready"}]}, {"name": "Done"}]}"#;
    let mut hand = Hand::new(machine, None);
    assert_eq!(hand.look().offers[0].wait, 421);
    assert_eq!(state(&hand.click("take")), "Done");
}

#[test]
fn the_diagram_follows_the_picked_item() {
    let mut hand = Hand::example("marketplace");
    let create = hand.fsm.items[0].action.clone();
    hand.click(&create);
    let two = hand.click(&create);
    let items = two.machines.last().unwrap();
    assert_eq!((items.instances.len(), items.picked), (2, Some(1)));

    let first = items.instances[0].key.clone();
    hand.showing.picked.insert(two.machines.len() - 1, (first, hand.showing.position));
    let moved = hand.click("buy");
    let items = moved.machines.last().unwrap();
    assert_eq!(items.picked, Some(0));
    assert_ne!(items.instances[0].state_name, hand.fsm.items[0].initial_state);
    assert_eq!(items.instances[1].state_name, hand.fsm.items[0].initial_state);
}

#[test]
fn private_variables_are_read_from_storage() {
    let mut hand = Hand::new(ONE_STATE, Some(include_str!("Vault.sol")));
    let expected = [
        "mood: Cross",
        "debt: -7",
        "tag: 0xbeef",
        "open: true",
        "short: \"é\"",
        "long: \"a text of more than thirty-one bytes\"",
        "packed[0]: 1",
        "packed[1]: 2",
        "packed[2]: 3",
        "entries: empty",
        "scores: empty",
        "many: empty",
        "list: empty",
        "tree.children: empty",
        "tree.leaf: 0",
        "FEE: 3",
    ];
    assert_eq!(variables(&hand.look(), false), expected);
    let changed =
        ["mood: Calm", "entries[0].who: bob", "entries[0].count: 9", "scores[\"go\"][bob]: 5"];
    assert_eq!(variables(&hand.call("bob", "note", &["go", "0"]), true), changed);
    let description = hand.session.describe();
    assert_eq!(
        description.form(Default::default(), "note").unwrap().fields[1].members,
        ["Calm", "Cross"]
    );

    let long_list = hand.call("bob", "fill", &["0", "40"]);
    assert_eq!((long_list.is_cut, variables(&long_list, true).len()), (true, MAX_ELEMENTS));
    let large = hand.call("bob", "fill", &["250", "0"]);
    assert_eq!((large.is_cut, large.variables.len()), (true, MAX_VARIABLES + 1));
}

#[test]
fn a_correction_that_no_longer_fits_is_left_out_and_named() {
    let mut inputs = inputs(ESCROW, Some(&case("escrow")));
    inputs.corrections.add("action:pay=gone").unwrap();
    inputs.corrections.add("action:refund=confirm").unwrap();
    let description = open(&inputs).describe();
    assert_eq!(description.matching.function("pay"), Some("pay"));
    assert_eq!(description.matching.function("refund"), Some("confirm"));
    assert!(description.ignored[0].starts_with("There is no function `gone`"));
}

#[test]
fn a_search_reports_its_progress_and_then_its_result() {
    let mut session = open(&inputs(ESCROW, Some(&case("escrow-missing-guard"))));
    let calls = std::cell::Cell::new(0);
    let answer = session.answer(Request::Verify { seeds: Vec::new() }, &|it| calls.set(it.calls));
    let report = serde_json::from_str::<Result<Report, String>>(&answer).unwrap().unwrap();
    assert_eq!(report.violations[0].function, "refund");
    assert!(calls.get() > 0);
}
