//! Gives imported transitions the function and the event that SmartFSM needs, and declares them.

use std::collections::HashSet;

use super::{Notes, shortened};
use crate::fsm::{Event, Fsm, Function, Transition, TransitionId};

pub fn name_and_declare(fsm: &mut Fsm, new: &[TransitionId], notes: &mut Notes) {
    let mut functions: HashSet<_> = fsm.functions.iter().map(|known| known.name.clone()).collect();
    let mut events: HashSet<_> = fsm.events.iter().map(|known| known.name.clone()).collect();
    let mut conditional = HashSet::new();
    for id in new {
        let state = &mut fsm.states[id.state];
        let transition = &mut state.transitions[id.index];
        let is_derived = transition.action.is_empty();
        fill_in_names(transition, &state.name, notes);
        let Transition { action, trigger, target, condition, .. } = transition;

        // Other tools take the first transition that is allowed; here the conditions must say so.
        if !condition.is_empty() {
            conditional.insert((id.state, action.clone()));
        } else if is_derived && conditional.contains(&(id.state, action.clone())) {
            "otherwise".clone_into(condition);
        }
        if functions.insert(action.clone()) {
            let description = format!("Leads to {target}.");
            fsm.functions.push(Function {
                name: action.clone(),
                description,
                ..Function::default()
            });
        }
        if events.insert(trigger.clone()) {
            fsm.events.push(Event { name: trigger.clone(), ..Event::default() });
        }
    }
}

fn fill_in_names(transition: &mut Transition, source: &str, notes: &mut Notes) {
    let Transition { action, trigger, target, .. } = transition;
    if action.is_empty() && trigger.is_empty() {
        *action = function_name(&format!("to {target}"));
        notes.add(format!(
            "A contract only moves when it is called, so the unnamed transition from `{}` \
             became the function `{action}`.",
            shortened(source)
        ));
    } else if action.is_empty() {
        *action = function_name(trigger);
        if action == trigger {
            trigger.clear();
        }
    }
    if trigger.is_empty() {
        *trigger = with_first(action, str::to_uppercase);
        // Solidity does not let an event share a function's name.
        if trigger == action {
            trigger.push_str("Event");
        }
    }
}

/// `PLACE_BID`, `place bid` and `PlaceBid` all give `placeBid`.
fn function_name(event: &str) -> String {
    let words = event.split(|c: char| !c.is_alphanumeric()).map(|word| {
        let is_shouted = !word.chars().any(char::is_lowercase);
        with_first(
            &if is_shouted { word.to_lowercase() } else { word.to_owned() },
            str::to_uppercase,
        )
    });
    let name = with_first(&words.collect::<String>(), str::to_lowercase);
    if name.is_empty() { event.to_owned() } else { name }
}

fn with_first(word: &str, change: fn(&str) -> String) -> String {
    let (first, rest) = word.split_at(word.ceil_char_boundary(1));
    change(first) + rest
}
