//! Says what running cannot check, as far as that is known before it starts.

use super::{Matching, Subject, Unchecked};
use crate::fsm::{Element, Fsm};

pub fn list(fsm: &Fsm, subject: &Subject, matching: &Matching) -> Vec<Unchecked> {
    let mut all = Vec::new();
    let mut note = |element, message| all.push(Unchecked { element, message });
    for machine in &matching.machines {
        let (name, item) = (&machine.name, machine.machine.item);
        if machine.variable.is_some() {
            for state in machine.states.iter().filter(|state| state.value.is_none()) {
                let name = &state.name;
                note(
                    Element::State(state.state),
                    format!("The code has no value for `{name}`, so any is accepted there."),
                );
            }
        } else if machine.states.len() > 1 || item.is_some() {
            let why = match subject.layout {
                Some(_) => format!("No state variable was found for `{name}`"),
                None => "Compilers before 0.5.13 give no storage layout".into(),
            };
            note(
                item.map_or(Element::Contract, Element::Item),
                format!("{why}, so it is judged by which calls succeed."),
            );
        }
    }
    let creations = fsm.items.iter().enumerate();
    let creations = creations.map(|(at, it)| (Element::Item(at), &it.action, &it.trigger));
    let transitions =
        fsm.transitions().map(|(id, it)| (Element::Transition(id), &it.action, &it.trigger));
    let mut said = std::collections::HashSet::new();
    for (element, action, trigger) in creations.chain(transitions) {
        let message = match (matching.function(action), matching.event(trigger)) {
            (None, _) if action.is_empty() => {
                "A transition has no action, so any call may take it.".into()
            }
            (None, _) => format!(
                "The contract has no public function `{action}`, so any call may take its transitions."
            ),
            (_, None) if !trigger.is_empty() => format!("The contract has no event `{trigger}`."),
            _ => continue,
        };
        if said.insert(message.clone()) {
            note(element, message);
        }
    }
    for (id, transition) in fsm.transitions() {
        let typed = [&transition.guard, &transition.after, &transition.before];
        let (action, condition) = (&transition.action, transition.condition.trim());
        if !condition.is_empty() && typed.iter().all(|text| text.trim().is_empty()) {
            let from = &fsm.states[id.state].name;
            note(
                Element::Transition(id),
                format!("The condition of `{action}` in `{from}` is only in words: {condition}"),
            );
        }
    }
    all
}
