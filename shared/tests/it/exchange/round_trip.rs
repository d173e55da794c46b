//! Export then import gives the machine back, whatever its names.

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;
use serde_json::Value;
use shared::examples::EXAMPLES;
use shared::exchange::{Format, export, import};
use shared::fsm::{Fsm, State, Transition};

use super::{AWKWARD_NAMES, TWO_WAY, machine, outline};

/// The browser tests give the same pieces to the real tools.
const PIECES: &str = include_str!("../../../../cases/names/awkward.json");

pub fn seeded(cases: u32) -> ProptestConfig {
    let rng_seed = RngSeed::Fixed(3);
    ProptestConfig { cases, rng_seed, failure_persistence: None, ..ProptestConfig::default() }
}

fn name() -> impl Strategy<Value = String> + Clone {
    let pieces: Vec<String> = serde_json::from_str(PIECES).unwrap();
    prop::collection::vec(select(pieces), 1..4).prop_map(|pieces| pieces.concat())
}

fn machines() -> impl Strategy<Value = Fsm> {
    let name = name();
    let condition = prop::option::of(name.clone());
    let transition = (any::<Index>(), name.clone(), name.clone(), condition);
    let state = (any::<bool>(), prop::collection::vec(transition, 0..4));
    let states = prop::collection::btree_map(name.clone(), state, 1..6);
    (name, states, any::<Index>()).prop_map(|(contract_name, states, initial)| {
        let names: Vec<_> = states.keys().cloned().collect();
        let states = states.into_iter().map(|(name, (is_final, transitions))| {
            let transitions =
                transitions.into_iter().map(|(target, trigger, action, condition)| {
                    let (target, condition) =
                        (target.get(&names).clone(), condition.unwrap_or_default());
                    Transition { trigger, target, action, condition, ..Transition::default() }
                });
            State { name, is_final, transitions: transitions.collect(), ..State::default() }
        });
        let initial_state = initial.get(&names).clone();
        Fsm { contract_name, initial_state, states: states.collect(), ..Fsm::default() }
    })
}

/// An export as it is after a tool that drops comments and metadata has saved it.
fn without_design(text: &str, format: Format) -> String {
    if format == Format::XState {
        let mut machine: Value = serde_json::from_str(text).unwrap();
        machine["meta"].take();
        return machine.to_string();
    }
    let is_design = |line: &&str| line.contains("{\"contractName\":");
    assert_eq!(text.lines().filter(is_design).count(), 1);
    text.lines().filter(|line| !is_design(line)).collect::<Vec<_>>().join("\n")
}

/// XState groups a state's transitions by event, so their order is not compared.
fn graph(fsm: &Fsm) -> (Vec<String>, Vec<String>) {
    let mut lines = outline(fsm);
    lines.sort();
    (fsm.states.iter().map(|state| state.name.clone()).collect(), lines)
}

fn sorted(mut fsm: Fsm) -> Fsm {
    for state in &mut fsm.states {
        state.transitions.sort_by(|a, b| a.action.cmp(&b.action));
    }
    fsm
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn the_visible_graph_alone_survives(fsm in machines()) {
        for format in TWO_WAY {
            let text = without_design(&export(&fsm, format), format);
            prop_assert_eq!(graph(&machine(&text)), graph(&fsm), "{}", text);
        }
    }

    #[test]
    fn the_whole_machine_survives(fsm in machines()) {
        for format in TWO_WAY {
            let imported = import(&export(&fsm, format)).unwrap();
            prop_assert_eq!((imported.format, imported.notes), (format, vec![]));
            prop_assert_eq!(sorted(imported.fsm), sorted(fsm.clone()), "{}", format);
        }
    }
}

#[test]
fn every_example_comes_back_whole() {
    for text in EXAMPLES.iter().map(|example| example.machine).chain([AWKWARD_NAMES]) {
        let mut fsm = machine(text);
        fsm.states[0].position = Some(shared::fsm::Position { x: -40, y: 7 });
        for format in TWO_WAY.into_iter().chain([Format::Json]) {
            let imported = import(&export(&fsm, format)).unwrap();
            assert_eq!((&imported.fsm, imported.notes), (&fsm, vec![]), "{format}");
        }
    }
}

#[test]
fn a_half_typed_machine_exports_with_its_undefined_targets_as_states() {
    let text = r#"{"initialState": "A", "states": [{"name": "A", "transitions": [{"target": "B"}]},
        {"name": "A"}, {"name": ""}]}"#;
    for format in TWO_WAY {
        let (states, lines) = graph(&machine(&export(&machine(text), format)));
        assert_eq!(states, ["A", "A", "", "B"], "{format}");
        assert_eq!(lines, ["A -> B:  [] ", "start A"], "{format}");
    }
}

#[test]
fn exports_of_awkward_names() {
    // The pictures' coordinates belong to the diagram's own tests.
    for format in TWO_WAY.into_iter().chain([Format::Dot]) {
        insta::assert_snapshot!(
            format!("export_{format}"),
            export(&machine(AWKWARD_NAMES), format)
        );
    }
}

#[test]
fn tikz_escapes_its_text_and_names_its_engine() {
    let tikz = |name: &str| {
        let states = vec![State { name: name.to_owned(), ..State::default() }];
        export(&Fsm { states, ..Fsm::default() }, Format::Tikz)
    };
    let latin = tikz(r"\é{$_%}");
    assert!(latin.contains(r"{\textbackslash{}é\{\$\_\%\}};"), "{latin}");
    assert!(latin.starts_with("% Compile with pdflatex."));
    assert!(tikz("已结束").lines().next().unwrap().contains("lualatex"));
}
