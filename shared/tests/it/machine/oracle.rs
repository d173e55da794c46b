//! Holds the checks, the properties and the traces to their definitions, by brute force.

use std::collections::BTreeSet;

use proptest::prelude::*;
use shared::check::{Rules, check};
use shared::explore::{PropertyKind, TraceRun, Verdict, check_property, run_trace};
use shared::fsm::{Element, Fsm, Occurrence, Property, Trace, TransitionId};

use super::{id, random};

fn index_of(fsm: &Fsm, name: &str) -> Option<usize> {
    fsm.states.iter().position(|state| state.name == name)
}

fn target(fsm: &Fsm, id: TransitionId) -> Option<usize> {
    index_of(fsm, &fsm.transition(id)?.target)
}

/// `leads[from][to]`: some path, perhaps empty, goes from one to the other.
fn closure(fsm: &Fsm) -> Vec<Vec<bool>> {
    let all = || 0..fsm.states.len();
    let mut leads: Vec<Vec<_>> = all().map(|from| all().map(|to| from == to).collect()).collect();
    for _ in all() {
        for (id, to) in fsm.transitions().filter_map(|(id, _)| Some((id, target(fsm, id)?))) {
            leads.iter_mut().for_each(|row| row[to] |= row[id.state]);
        }
    }
    leads
}

/// A run from state 0.
#[derive(Clone)]
struct Run {
    steps: Vec<TransitionId>,
    states: Vec<usize>,
    /// Everything that happened, in order, each with the number of steps taken by then.
    history: Vec<(usize, Occurrence)>,
}

impl Run {
    fn start(fsm: &Fsm) -> Self {
        let creation = fsm.items.first().map(|item| Occurrence::Action(item.action.clone()));
        let history = creation.into_iter().chain([Occurrence::Enter("S0".into())]);
        Self { steps: vec![], states: vec![0], history: history.map(|it| (0, it)).collect() }
    }

    fn end(&self) -> usize {
        self.states[self.steps.len()]
    }

    fn then(&self, fsm: &Fsm, id: TransitionId) -> Self {
        assert_eq!(id.state, self.end());
        let mut run = self.clone();
        run.steps.push(id);
        run.states.push(target(fsm, id).unwrap());
        run.history.extend(happenings(fsm, id).into_iter().map(|it| (self.states.len(), it)));
        run
    }

    fn times(&self, occurrence: &Occurrence) -> Vec<usize> {
        (0..self.history.len()).filter(|&at| self.history[at].1 == *occurrence).collect()
    }
}

fn happenings(fsm: &Fsm, id: TransitionId) -> Vec<Occurrence> {
    let transition = fsm.transition(id).unwrap().clone();
    let entry = (target(fsm, id) != Some(id.state)).then_some(Occurrence::Enter(transition.target));
    [Occurrence::Action(transition.action)].into_iter().chain(entry).collect()
}

/// Every run of no steps, then every run of one, and so on.
fn runs_by_length(fsm: &Fsm) -> impl Iterator<Item = Vec<Run>> {
    std::iter::successors(Some(vec![Run::start(fsm)]), move |runs| {
        let longer = runs.iter().flat_map(|run| {
            let exits = 0..fsm.states[run.end()].transitions.len();
            exits.map(move |index| run.then(fsm, id(run.end(), index)))
        });
        Some(longer.collect())
    })
}

/// Whether a run shows that a property is false, read straight from docs/checks.md.
fn refutes(
    fsm: &Fsm,
    leads: &[Vec<bool>],
    it: &Property,
    run: &Run,
    looping: Option<usize>,
) -> bool {
    let is_dead_end = |state: usize| leads[state].iter().filter(|leads| **leads).count() == 1;
    let unanswered = |a, b| {
        let answers = run.times(b);
        run.times(a).into_iter().filter(move |at| answers.iter().all(|answer| answer <= at))
    };
    match (it, looping) {
        (Property::NeverAfter { a, b }, None) => {
            run.times(a).iter().any(|a| run.times(b).iter().any(|b| b < a))
        }
        (Property::OnlyAfter { a, b }, None) => {
            run.times(a).iter().any(|a| !run.times(b).iter().any(|b| b < a))
        }
        (Property::AfterOnlyAfter { a, b, c }, None) => run.times(a).iter().any(|a| {
            run.times(b).iter().any(|b| a < b && !run.times(c).iter().any(|c| a < c && c < b))
        }),
        (Property::CanFollow { a, b }, None) => {
            let mut ahead = fsm.transitions().filter(|(id, _)| leads[run.end()][id.state]);
            unanswered(a, b).any(|at| run.history[at].0 == run.steps.len())
                && !ahead.any(|(id, _)| happenings(fsm, id).contains(b))
        }
        (Property::AlwaysFollows { a, b }, None) => {
            (is_dead_end(run.end()) || fsm.states[run.end()].is_final)
                && unanswered(a, b).count() > 0
        }
        (Property::AlwaysFollows { a, b }, Some(start)) => {
            run.states[start] == run.end()
                && run.states[start..].iter().any(|&state| state != run.end())
                && run.times(b).iter().all(|&at| run.history[at].0 <= start)
                && unanswered(a, b).count() > 0
        }
        (Property::CanFinish, None) => {
            let all = || 0..fsm.states.len();
            let marks = all().any(|state| leads[0][state] && fsm.states[state].is_final);
            let is_final =
                |it: usize| if marks { fsm.states[it].is_final } else { is_dead_end(it) };
            !all().any(|state| leads[run.end()][state] && is_final(state))
        }
        (_, Some(_)) => false,
    }
}

fn shortest_refutation(fsm: &Fsm, leads: &[Vec<bool>], property: &Property) -> Option<usize> {
    // A shortest run meets each state at most twice, and its loop once more.
    let laps = if property.kind() == PropertyKind::AlwaysFollows { 3 } else { 2 };
    runs_by_length(fsm).take(laps * fsm.states.len() + 1).position(|runs| {
        runs.iter().any(|run| {
            let mut loops = (0..run.steps.len()).map(Some).chain([None]);
            loops.any(|looping| refutes(fsm, leads, property, run, looping))
        })
    })
}

fn flagged(fsm: &Fsm, code: &str) -> BTreeSet<Element> {
    let diagnostics = check(fsm, Rules::Paper).into_iter();
    diagnostics.filter(|it| it.code == code).map(|it| it.element.unwrap()).collect()
}

fn transitions_where(fsm: &Fsm, test: impl Fn(TransitionId) -> bool) -> BTreeSet<Element> {
    fsm.transitions().filter(|(id, _)| test(*id)).map(|(id, _)| Element::Transition(id)).collect()
}

proptest! {
    #![proptest_config(random::seeded(600))]

    #[test]
    fn properties_have_the_right_verdict_and_a_shortest_counterexample(
        (fsm, chosen) in random::graph_and_occurrences(),
    ) {
        let leads = closure(&fsm);
        for property in PropertyKind::ALL.map(|kind| kind.build(&chosen).unwrap()) {
            let verdict = check_property(&fsm, &property);
            let expected = shortest_refutation(&fsm, &leads, &property);
            prop_assert_eq!(verdict.counterexample().map(|it| it.steps.len()), expected, "{:?}", property);
            prop_assert_eq!(verdict.holds(), expected.is_none());
            if let Some(found) = verdict.counterexample() {
                let run = found.steps.iter().fold(Run::start(&fsm), |run, &id| run.then(&fsm, id));
                prop_assert!(refutes(&fsm, &leads, &property, &run, found.loop_start));
            }
            let runs: Vec<_> = runs_by_length(&fsm).take(fsm.states.len() + 1).flatten().collect();
            let happens = |it: &Occurrence| runs.iter().any(|run| !run.times(it).is_empty());
            match verdict {
                Verdict::Vacuous(never) => prop_assert!(!happens(&never)),
                Verdict::Holds => prop_assert!(property.occurrences().into_iter().take(1).all(happens)),
                _ => {}
            }
        }
    }

    #[test]
    fn a_trace_gets_as_far_as_the_best_run(
        fsm in random::graph(),
        actions in proptest::collection::vec("[abc]", 0..5),
    ) {
        let taken = |run: &Run| -> Vec<String> {
            let actions = run.history.iter().filter(|(_, it)| matches!(it, Occurrence::Action(_)));
            actions.map(|(_, it)| it.label()).collect()
        };
        let runs = runs_by_length(&fsm).take(actions.len() + 1).flatten();
        let prefixes = runs.map(|run| taken(&run)).filter(|taken| actions.starts_with(taken));
        let furthest = prefixes.map(|taken| taken.len()).max().unwrap_or(0);
        match run_trace(&fsm, &Trace { actions: actions.clone(), accept: true }).run {
            TraceRun::Accepted => prop_assert_eq!(furthest, actions.len()),
            TraceRun::Stuck { at, .. } => prop_assert_eq!(furthest, at),
            TraceRun::Undefined { at } => {
                prop_assert!(fsm.transitions().all(|(_, it)| it.action != actions[at]));
            }
            TraceRun::NoMachine => prop_assert!(false),
        }
    }

    #[test]
    fn graph_rules_agree_with_the_transitive_closure(fsm in random::graph()) {
        let leads = closure(&fsm);
        let unreachable = (0..fsm.states.len()).filter(|&state| !leads[0][state]);
        prop_assert_eq!(flagged(&fsm, "unreachable-state"), unreachable.map(Element::State).collect());
        let on_cycles = transitions_where(&fsm, |id| leads[target(&fsm, id).unwrap()][id.state]);
        prop_assert_ne!(flagged(&fsm, "no-cycle").is_empty(), on_cycles.is_empty());
        let self_loops = transitions_where(&fsm, |id| target(&fsm, id) == Some(id.state));
        prop_assert_eq!(flagged(&fsm, "self-loop"), self_loops);
        let repeats = transitions_where(&fsm, |id| {
            let exits = &fsm.states[id.state].transitions;
            exits[..id.index].iter().any(|earlier| earlier.action == exits[id.index].action)
        });
        prop_assert_eq!(flagged(&fsm, "ambiguous-transition"), repeats);
    }

    #[test]
    fn a_state_is_shared_when_two_machines_reach_it(mut fsm in random::graph(), start in 1..4_usize) {
        let start = start % fsm.states.len();
        fsm.items = super::market().items;
        fsm.items[0].initial_state = format!("S{start}");
        let leads = closure(&fsm);
        let is_shared = |state: usize| start > 0 && leads[0][state] && leads[start][state];
        let found = flagged(&fsm, "shared-state");
        prop_assert_eq!(found.is_empty(), !(0..fsm.states.len()).any(is_shared));
        prop_assert!(found.iter().all(|it| matches!(it, Element::State(at) if is_shared(*at))));
    }

    #[test]
    fn format_rules_agree_with_a_plain_search(fsm in random::document()) {
        let is_in = |name: &String, names: Vec<&String>| !name.is_empty() && names.contains(&name);
        let states = || fsm.states.iter().map(|it| &it.name).collect::<Vec<_>>();
        let events = || fsm.events.iter().map(|it| &it.name).collect();
        let functions = || fsm.functions.iter().map(|it| &it.name).collect();
        let at = |id| fsm.transition(id).unwrap();
        for (code, expected) in [
            ("undefined-target", transitions_where(&fsm, |id| !is_in(&at(id).target, states()))),
            ("undefined-trigger", transitions_where(&fsm, |id| !is_in(&at(id).trigger, events()))),
            ("undefined-action", transitions_where(&fsm, |id| !is_in(&at(id).action, functions()))),
        ] {
            let mut found = flagged(&fsm, code);
            found.remove(&Element::Item(0));
            prop_assert_eq!(found, expected);
        }
        let lacks_start = !fsm.states.is_empty() && !is_in(&fsm.initial_state, states());
        prop_assert_eq!(flagged(&fsm, "undefined-initial-state").contains(&Element::Contract), lacks_start);
        let duplicates = flagged(&fsm, "duplicate-name");
        for (index, name) in states().into_iter().enumerate() {
            let repeats = is_in(name, states()[..index].to_vec());
            prop_assert_eq!(duplicates.contains(&Element::State(index)), repeats);
        }
    }
}

proptest! {
    #![proptest_config(random::seeded(500))]

    /// With no dead end and a B that never happens, only loops compete to be the shortest.
    #[test]
    fn the_shortest_of_several_loops_is_found(
        exits in proptest::collection::vec(proptest::collection::vec(("[ac]", 1..4_usize), 1..3), 4),
    ) {
        let arrows = exits.iter().enumerate().flat_map(|(from, exits)| {
            exits.iter().map(move |(action, hop)| format!("S{from} {action} S{}", (from + hop) % 4))
        });
        let arrows: Vec<_> = arrows.chain(["Apart a Apart, Apart b Apart".into()]).collect();
        let fsm = super::sketch(&arrows.join(","));
        let [a, b] = ["a", "b"].map(|name| Occurrence::Action(name.into()));
        let property = Property::AlwaysFollows { a, b };
        let found = check_property(&fsm, &property).counterexample().map(|it| it.steps.len());
        let can_take_a = fsm.states_of(fsm.machines()[0]).into_iter().any(|state| {
            fsm.states[state].transitions.iter().any(|transition| transition.action == "a")
        });
        let expected = can_take_a.then(|| shortest_refutation(&fsm, &closure(&fsm), &property));
        prop_assert_eq!(found, expected.flatten());
    }
}
