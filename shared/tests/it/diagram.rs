//! The picture's guarantees, on the examples, the cases and seeded random machines.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use shared::diagram::{
    EdgeKind, MAX_LANE_STEPS, MAX_LINES, MAX_ROUTING_WORK, Point, Scene, arrange, carry_over, pin,
    to_svg,
};
use shared::examples::EXAMPLES;
use shared::fsm::{
    Edit, Element, Fsm, Item, MAX_STATES, Position, State, Transition, TransitionId, diff, read,
    write,
};

fn parse(text: &str) -> Fsm {
    read(text).fsm.unwrap()
}

/// States are called `S0`, `S1` and so on. A target beyond them is undefined.
fn machine(count: usize, edges: impl IntoIterator<Item = (usize, usize)>) -> Fsm {
    let state = |index| State { name: format!("S{index}"), ..State::default() };
    let mut fsm = Fsm {
        initial_state: "S0".into(),
        states: (0..count).map(state).collect(),
        ..Fsm::default()
    };
    for (index, (source, target)) in edges.into_iter().enumerate() {
        fsm.states[source].transitions.push(Transition {
            action: ["go", "withdrawEverything", "投票"][index % 3].into(),
            target: format!("S{target}"),
            guard: "amount > limit && ".repeat(index % 5 / 2),
            ..Transition::default()
        });
    }
    fsm
}

fn machines() -> impl Strategy<Value = Fsm> {
    (1..14_usize).prop_flat_map(|count| {
        let edges = prop::collection::vec((0..count, 0..=count), 0..2 * count + 2);
        (edges, prop::option::of(0..count)).prop_map(move |(edges, item)| {
            let mut fsm = machine(count, edges);
            fsm.items.extend(item.map(|start| Item {
                name: "Order".into(),
                action: "create".into(),
                initial_state: format!("S{start}"),
                ..Item::default()
            }));
            fsm
        })
    })
}

/// As a person would place them: in no order, but each with room around it.
fn scattered(share_placed: f64) -> impl Strategy<Value = Fsm> {
    let cells = Just((0..25).collect::<Vec<i32>>()).prop_shuffle();
    let jitters = prop::collection::vec(prop::option::weighted(share_placed, -30..30), 14);
    (machines(), cells, jitters).prop_map(|(mut fsm, cells, jitters)| {
        for ((state, cell), jitter) in fsm.states.iter_mut().zip(cells).zip(jitters) {
            state.position =
                jitter.map(|by| Position { x: cell % 5 * 300 + by, y: cell / 5 * 220 - by });
        }
        fsm
    })
}

fn assert_no_box_overlaps(scene: &Scene) {
    let mut boxes: Vec<_> = scene.boxes().collect();
    boxes.sort_by(|a, b| a.1.min.y.total_cmp(&b.1.min.y));
    for (index, (element, rect)) in boxes.iter().enumerate() {
        for (other, other_rect) in
            boxes[index + 1..].iter().take_while(|it| it.1.min.y < rect.max.y)
        {
            assert!(!rect.overlaps(*other_rect), "{element:?} overlaps {other:?}");
        }
    }
}

/// The boxes that some line passes through, other than its own label.
fn cut_boxes(scene: &Scene, kind: fn(&Element) -> bool) -> Vec<(Element, Element)> {
    let cuts = scene.edges.iter().flat_map(|edge| {
        let points = edge.path.points();
        scene
            .boxes()
            .filter(move |(element, rect)| {
                let is_cut =
                    || points.windows(2).any(|ends| rect.grown(-2.0).is_cut_by(ends[0], ends[1]));
                *element != edge.element && kind(element) && is_cut()
            })
            .map(|(element, _)| (edge.element, element))
    });
    cuts.collect()
}

fn assert_clean(fsm: &Fsm) {
    let scene = Scene::of(fsm);
    assert_no_box_overlaps(&scene);
    assert_eq!(cut_boxes(&scene, |_| true), []);
    assert_eq!(
        scene.edges.iter().filter(|edge| edge.kind != EdgeKind::Entry).count(),
        fsm.transitions().count()
    );
}

fn pinned(mut fsm: Fsm) -> Fsm {
    pin(&mut fsm);
    fsm
}

proptest! {
    #![proptest_config(Config { cases: 150, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default() })]

    #[test]
    fn a_layout_from_scratch_has_nothing_on_top_of_anything(fsm in machines()) {
        assert_clean(&fsm);
    }

    #[test]
    fn stored_positions_are_kept_and_the_rest_fits_around_them(fsm in scattered(0.7)) {
        let scene = Scene::of(&fsm);
        assert_no_box_overlaps(&scene);
        for (state, shape) in fsm.states.iter().zip(&scene.states) {
            prop_assert!(state.position.is_none_or(|position| Point::from(position) == shape.rect.centre()));
        }
    }

    #[test]
    fn transitions_go_round_states_that_a_person_placed(mut fsm in scattered(0.999)) {
        fsm.items.clear();
        let defined: Vec<String> = fsm.states.iter().map(|state| state.name.clone()).collect();
        for State { name, transitions, .. } in &mut fsm.states {
            transitions.retain(|it| it.target != *name && defined.contains(&it.target));
        }
        prop_assert_eq!(cut_boxes(&Scene::of(&fsm), |it| matches!(it, Element::State(_))), []);
    }

    #[test]
    fn pinning_and_saving_change_nothing(fsm in prop_oneof![machines(), scattered(0.5)]) {
        let saved = parse(&write(&pinned(fsm.clone())));
        prop_assert_eq!(Scene::of(&saved), Scene::of(&fsm));
        prop_assert!(saved.states.iter().all(|state| state.position.is_some()));
        prop_assert_eq!(saved.design(), fsm.design());
        prop_assert!(diff(&saved, &fsm).is_empty());
    }

    #[test]
    fn arranging_depends_on_the_design_alone(fsm in scattered(0.5)) {
        let centres = Scene::of(&fsm.design()).states.into_iter().map(|state| state.rect.centre().into());
        prop_assert_eq!(arrange(&fsm), centres.collect::<Vec<Position>>());
    }

    #[test]
    fn a_new_transition_moves_no_state_and_no_other_route(fsm in machines(), from: prop::sample::Index, to: prop::sample::Index) {
        let (before, count) = (Scene::of(&fsm), fsm.states.len());
        let (from, to) = (from.index(count), to.index(count));
        prop_assume!(from != to);
        let mut fsm = pinned(fsm);
        fsm.apply(&Edit::AddTransition { from, to }).unwrap();
        let after = Scene::of(&fsm);
        assert_no_box_overlaps(&after);
        prop_assert_eq!(&before.states, &after.states);
        // Only the loops and markers of its own two states may turn away to make room for it.
        for edge in before.edges.iter().filter(|edge| !after.edges.contains(edge)) {
            let owner = match edge.kind {
                EdgeKind::Entry => [before.state_at(edge.path.end(), 1.0); 2],
                EdgeKind::Dangling => [before.state_at(edge.path.start, 1.0); 2],
                EdgeKind::Transition => [edge.path.start, edge.path.end()].map(|end| before.state_at(end, 1.0)),
            };
            prop_assert!(owner == [Some(from); 2] || owner == [Some(to); 2], "{:?} moved", edge.element);
        }
    }

    #[test]
    fn moving_every_state_moves_the_whole_picture(fsm in machines()) {
        let by = Point::new(70.0, -900.0);
        let before: Vec<_> = Scene::of(&fsm).boxes().map(|(element, rect)| (element, rect.moved(by))).collect();
        let mut fsm = pinned(fsm);
        fsm.states.iter_mut().for_each(|it| it.position = it.position.map(|at| (Point::from(at) + by).into()));
        prop_assert_eq!(Scene::of(&fsm).boxes().collect::<Vec<_>>(), before);
    }

    #[test]
    fn any_positions_and_routes_draw(
        mut fsm in machines(),
        places in prop::collection::vec(prop::option::of(prop::sample::select(&[i32::MIN, 0, 1, 90, i32::MAX][..])), 14),
        numbers in prop::collection::vec(-200..200, 0..8),
    ) {
        let route: String = numbers.iter().map(|number| format!("{number},{} ", number % 7)).collect();
        for (state, place) in fsm.states.iter_mut().zip(places) {
            state.position = place.map(|at| Position { x: at, y: at });
            state.transitions.iter_mut().for_each(|transition| transition.route.clone_from(&route));
        }
        let svg = to_svg(&fsm);
        prop_assert_eq!(svg.matches(r#"class="line""#).count(), Scene::of(&fsm).edges.len());
        prop_assert!(Scene::of(&fsm).bounds.size().length().is_finite());
    }
}

#[test]
fn every_example_and_case_draws_cleanly() {
    let cases = [
        include_str!("../../../cases/self-loops.json"),
        include_str!("../../../cases/awkward-names.json"),
        include_str!("../../../cases/isolated-state.json"),
    ];
    for text in EXAMPLES.iter().map(|example| example.machine).chain(cases) {
        assert_clean(&parse(text));
    }
}

#[test]
fn markup_in_names_stays_text() {
    let mut fsm = parse(include_str!("../../../cases/awkward-names.json"));
    fsm.contract_name = "</title><script>\u{0}".into();
    let svg = to_svg(&fsm);
    assert!(svg.contains("&lt;img src=x") && svg.contains("已结束"));
    assert!(!svg.contains("<img") && !svg.contains("<script") && !svg.contains('\u{0}'));
}

#[test]
fn an_undefined_target_dangles_and_an_empty_machine_draws() {
    let scene = Scene::of(&machine(1, [(0, 5)]));
    let edge = scene.edge(Element::Transition(TransitionId { state: 0, index: 0 })).unwrap();
    assert_eq!(edge.kind, EdgeKind::Dangling);
    assert_eq!(edge.label.as_ref().unwrap().description, r#"go: S0 to S5, no state "S5""#);
    assert_eq!(Scene::of(&Fsm::default()), Scene::default());
}

#[test]
fn long_text_wraps_and_then_ends_in_an_ellipsis() {
    let lines = |name: &str| {
        let mut fsm = machine(1, []);
        fsm.states[0].name = name.into();
        let state = Scene::of(&fsm).states.remove(0);
        assert!(state.lines.iter().all(|line| f64::from(line.width) < state.rect.size().x));
        state.lines.into_iter().map(|line| line.text).collect::<Vec<_>>()
    };
    assert_eq!(lines("AwaitingConfirmationFromTheBuyer"), ["AwaitingConfirmation", "FromTheBuyer"]);
    let cut = lines(&"已".repeat(100_000));
    assert_eq!((cut.len(), cut[0].chars().count()), (MAX_LINES, 12));
    assert!(cut[MAX_LINES - 1].ends_with('…'));
}

#[test]
fn the_longest_chain_is_one_straight_line() {
    let scene = Scene::of(&machine(MAX_STATES, (1..MAX_STATES).map(|state| (state - 1, state))));
    assert!(
        scene.states.iter().all(|state| state.rect.centre().x == scene.states[0].rect.centre().x)
    );
    assert_no_box_overlaps(&scene);
}

#[test]
fn beyond_the_lane_limit_the_longest_edges_are_routed_afterwards() {
    let count = MAX_LANE_STEPS.isqrt() + 10;
    let steps = (1..count).flat_map(|state| [(state - 1, state), (state - 1, count - 1)]);
    let fsm = pinned(machine(count, steps));
    let unrouted: Vec<usize> =
        fsm.transitions().filter(|(_, it)| it.route.is_empty()).map(|(id, _)| id.state).collect();
    assert_eq!(unrouted, (0..unrouted.len().max(1)).collect::<Vec<_>>());
    assert_no_box_overlaps(&Scene::of(&fsm));
}

#[test]
fn beyond_the_routing_limit_lines_run_straight_and_labels_stay_apart() {
    // Each of these edges tries more than a hundred places before it finds room.
    let mut fsm = machine(3, std::iter::repeat_n((0, 2), MAX_ROUTING_WORK / 100));
    for (index, state) in fsm.states.iter_mut().enumerate() {
        state.position = Some(Position { x: 0, y: 200 * index as i32 });
    }
    let scene = Scene::of(&fsm);
    assert_no_box_overlaps(&scene);
    assert!(scene.edges.last().unwrap().path.points().iter().any(|point| point.x > 100_000.0));
}

#[test]
fn typing_carries_the_picture_over_but_another_machine_starts_afresh() {
    let before = machine(3, [(0, 1), (1, 2)]);
    let places = arrange(&before);
    let carried = |names: [&str; 3]| {
        let mut typed = before.clone();
        typed.states.iter_mut().zip(names).for_each(|(state, name)| state.name = name.into());
        typed.states[2].position = Some(Position::default());
        carry_over(&mut typed, &before);
        typed.states.iter().map(|state| state.position).collect::<Vec<_>>()
    };
    let typed_in = Some(Position::default());
    assert_eq!(carried(["S0", "S1x", "S2"]), [Some(places[0]), Some(places[1]), typed_in]);
    assert_eq!(carried(["A", "B", "C"]), [None, None, typed_in]);
}
