//! The whole design, carried in an export's comment or metadata, and rejoined with the graph on
//! import. The graph that a person sees always wins; the design only adds what it cannot show.

use std::collections::{HashMap, HashSet, VecDeque};
use std::fmt::Write;

use serde::Serialize;

use super::chart::Notes;
use super::graph::{Label, restrictions};
use super::{ImportError, MAX_FOLLOWED_RENAMES};
use crate::fsm::{Edit, Fsm, Kind, State, Transition, TransitionId};

/// One line of JSON with nothing in it that XML, Markdown, YAML or Mermaid would act on.
pub fn inert_json(value: &impl Serialize) -> String {
    let mut line = String::new();
    for c in serde_json::to_string(value).unwrap_or_default().chars() {
        let is_special =
            matches!(c, '\u{2028}' | '\u{2029}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}');
        if is_special || c.is_control() || "<>&%`".contains(c) {
            let _ = write!(line, "\\u{:04x}", c as u32);
        } else {
            line.push(c);
        }
    }
    line
}

pub fn parse(json: &str) -> Result<Fsm, ImportError> {
    super::read_smart_fsm(json).map_err(|error| {
        ImportError::new(format!(
            "the SmartFSM design stored with the graph is damaged ({error}); \
             restore it, or delete it to import the graph alone"
        ))
    })
}

/// Gives the drawn states what the design knows of them. Returns the transitions that are new or
/// edited, which may still lack names and declarations.
pub fn rejoin(drawn: &mut Fsm, designed: &mut Fsm, notes: &mut Notes) -> Vec<TransitionId> {
    follow_renames(drawn, designed);
    let partners = pair_transitions(drawn, designed);
    let mut edited = Vec::new();
    let ids: Vec<_> = drawn.transitions().map(|(id, _)| id).collect();
    let mut originals: Vec<_> = designed.transitions().map(Some).collect();
    for (id, partner) in ids.into_iter().zip(partners) {
        let transition = &mut drawn.states[id.state].transitions[id.index];
        let original = partner.and_then(|index| originals[index].take());
        if !original.is_some_and(|(_, original)| restore(transition, original, notes)) {
            edited.push(id);
        }
    }
    for (id, Transition { action, target, .. }) in originals.into_iter().flatten() {
        let source = &designed.states[id.state].name;
        notes.add(format!(
            "`{action}` from `{source}` to `{target}` is no longer drawn, so it was removed with \
             its guard. Its function is still declared."
        ));
    }
    let by_name = designed.state_indices();
    for state in &mut drawn.states {
        if let Some(&index) = by_name.get(state.name.as_str()) {
            let State { position, other, .. } = &designed.states[index];
            state.position = *position;
            state.other =
                other.clone().into_iter().chain(std::mem::take(&mut state.other)).collect();
        }
    }
    edited
}

/// A name that has left the graph for a new one was renamed, so its callers, position, properties
/// and traces go along.
fn follow_renames(drawn: &Fsm, designed: &mut Fsm) {
    let (now, before) = (visible_parts(drawn), visible_parts(designed));
    let partners = pair_transitions(drawn, designed);
    let mut renames = Vec::new();
    for (kind, places) in [(Kind::State, 0..2), (Kind::Function, 2..3), (Kind::Event, 3..4)] {
        let mut in_use: HashSet<_> =
            now.iter().flat_map(|parts| &parts[places.clone()]).map(String::as_str).collect();
        if kind == Kind::State {
            in_use.extend(drawn.names(kind));
        }
        let mut gone: HashMap<_, _> = designed.names(kind).into_iter().zip(0..).collect();
        gone.retain(|name, _| !in_use.contains(name));
        let pairs = now
            .iter()
            .zip(&partners)
            .filter_map(|(now, partner)| Some((now, &before[(*partner)?])));
        for (new, old) in
            pairs.flat_map(|(now, before)| places.clone().map(|at| (&now[at], &before[at])))
        {
            let element = gone.remove(old.as_str()).map(|index| kind.element(index));
            renames.extend(element.map(|element| Edit::Rename { element, name: new.clone() }));
        }
    }
    for rename in renames.iter().take(MAX_FOLLOWED_RENAMES) {
        // Refused when the new name is another's, and then the arrow was moved, not renamed.
        let _ = designed.apply(rename);
    }
}

/// Whether the label is as it was exported.
fn restore(drawn: &mut Transition, original: &Transition, notes: &mut Notes) -> bool {
    let (now, before) = (Label::of(drawn), Label::of(original));
    let Transition { trigger, target, action, condition, .. } = std::mem::take(drawn);
    *drawn = Transition { trigger, target, action, ..original.clone() };
    if drawn.target != original.target {
        drawn.route.clear();
    }
    if now.action != before.action {
        notes.add(format!(
            "A transition of `{}` was given to another function, without its parameters and callers.",
            before.action
        ));
    }
    if now.condition != before.condition {
        drawn.condition = condition;
        let (name, hidden) = (&original.action, restrictions(original));
        if hidden.is_empty() {
            return false;
        }
        if now.condition.is_empty() || original.condition.is_empty() {
            (drawn.guard, drawn.after, drawn.before) = Default::default();
            notes.add(format!("The condition of `{name}` was edited, which removed `{hidden}`."));
        } else {
            notes.add(format!("The condition of `{name}` was reworded. It still has `{hidden}`."));
        }
    }
    now == before
}

/// For each drawn transition, the designed one that it came from. Closer likenesses go first.
fn pair_transitions(drawn: &Fsm, designed: &Fsm) -> Vec<Option<usize>> {
    const SOURCE: u8 = 1;
    const TARGET: u8 = 2;
    const ACTION: u8 = 4;
    const TRIGGER: u8 = 8;
    const CONDITION: u8 = 16;
    const LABEL: u8 = ACTION | TRIGGER | CONDITION;
    const ENDS: u8 = SOURCE | TARGET;
    let likenesses =
        [ENDS | LABEL, SOURCE | LABEL, TARGET | LABEL, ENDS | ACTION, ENDS | TRIGGER, LABEL];

    let (drawn, designed) = (visible_parts(drawn), visible_parts(designed));
    let mut partners = vec![None; drawn.len()];
    let mut is_paired = vec![false; designed.len()];
    for likeness in likenesses {
        let mut waiting: HashMap<_, VecDeque<usize>> = HashMap::new();
        for (index, parts) in designed.iter().enumerate().filter(|(index, _)| !is_paired[*index]) {
            waiting.entry(compared(parts, likeness)).or_default().push_back(index);
        }
        for (partner, parts) in partners.iter_mut().zip(&drawn).filter(|(p, _)| p.is_none()) {
            *partner = waiting.get_mut(&compared(parts, likeness)).and_then(VecDeque::pop_front);
            if let Some(index) = *partner {
                is_paired[index] = true;
            }
        }
    }
    partners
}

fn compared(parts: &[String; 5], likeness: u8) -> [&str; 5] {
    std::array::from_fn(|bit| if likeness & (1 << bit) == 0 { "" } else { &parts[bit] })
}

/// Each transition's source, target, action, trigger and condition.
fn visible_parts(fsm: &Fsm) -> Vec<[String; 5]> {
    let parts = fsm.transitions().map(|(id, transition)| {
        let Label { trigger, condition, action } = Label::of(transition);
        [fsm.states[id.state].name.clone(), transition.target.clone(), action, trigger, condition]
    });
    parts.collect()
}
