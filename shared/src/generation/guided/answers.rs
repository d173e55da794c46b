//! Answers the method's questions from a finished machine, which is what a model is tuned to do.

use serde_json::Value;

use super::Blank;
use super::design::in_form;
use super::outline::Outline;
use super::questions::{fenced, spaced};
use super::spelling::{indented, is_alike, list};
use crate::fsm::code::references;
use crate::fsm::{Fsm, Function};
use crate::generation::given::{Given, Named};
use crate::generation::{Generation, Purpose, Question};

impl Generation {
    /// The reply that leads this run towards `finished`, a machine with all its bodies. There is
    /// none to a question about a fault, since the machine has nothing else to offer.
    pub fn answer_from(&self, finished: &Fsm, question: &Question) -> Option<String> {
        let parent = question.parent.and_then(|step| self.contract(step)?.printing.as_ref());
        match question.purpose {
            Purpose::DraftMachine => design(finished, self.brief().given),
            Purpose::WriteBodies | Purpose::FillGaps if question.patch.is_none() => {
                bodies(finished, parent.map(|it| &it.fsm).or(self.fsm())?, &question.blanks)
            }
            _ => None,
        }
    }
}

/// The names that the requirement gives come first, in their slots of the schema.
fn design(finished: &Fsm, given: Given) -> Option<String> {
    let given = Given { is_bare_list: false, ..given };
    let mut form = in_form(finished, &given);
    spell_out(&mut form, finished)?;
    let lists: [(&str, &str, &[Named]); 2] = [
        ("variables", "moreVariables", &given.variables),
        ("functions", "moreFunctions", &given.functions),
    ];
    for (slots, more, names) in lists.into_iter().filter(|(.., names)| !names.is_empty()) {
        let mut rest = std::mem::take(form[slots].as_array_mut()?);
        let placed = names.iter().map(|named| {
            let at = rest.iter().position(|entry| {
                let text = entry.as_str().or(entry["signature"].as_str()).unwrap_or_default();
                text.split([':', '(']).next().is_some_and(|name| is_alike(name, &named.name))
            });
            Some(rest.remove(at?))
        });
        form[slots] = placed.collect::<Option<_>>()?;
        form[more] = rest.into();
    }
    Some(spaced(&form))
}

/// An example in a prompt may be brief, but a reply must give each event its parameters, and the
/// schema allows a value no double quotes.
fn spell_out(form: &mut Value, finished: &Fsm) -> Option<()> {
    for variable in form["variables"].as_array_mut()? {
        *variable = variable.as_str()?.replace('"', "'").into();
    }
    for lifecycle in form["lifecycles"].as_array_mut()? {
        let transitions = lifecycle["transitions"].as_array_mut()?.iter_mut();
        for emits in transitions.filter_map(|transition| transition.get_mut("emits")) {
            let event = finished.events.iter().find(|it| *emits == format!("{}()", it.name));
            if let Some(event) = event {
                *emits = format!("{}({})", event.name, list(&event.parameters)).into();
            }
        }
    }
    Some(())
}

/// The blanks, then the helpers and declarations that they use and `known` lacks.
fn bodies(finished: &Fsm, known: &Fsm, blanks: &[Blank]) -> Option<String> {
    // A design holds no lifecycle of one state, so its guards go into the bodies.
    let is_plain = finished.states.len() < 2 && finished.items.is_empty();
    let outline = Outline { is_plain, ..Outline::new(finished) };
    let written = |blank: &Blank| match (blank, blank.function(finished)) {
        (Blank::Body(name), Some((_, it))) if finished.triggers_of(name).len() < 2 => {
            Some(outline.answer(it))
        }
        // Of several events, the printer emits the one of the transition that is taken.
        (Blank::Body(_) | Blank::Constructor, _) => {
            Some(format!("{} {{\n{}}}", outline.header(blank), indented(&blank.code(finished)?)))
        }
        (Blank::Guard(_) | Blank::Callers(_), _) => None,
    };
    let mut parts = blanks.iter().map(written).collect::<Option<Vec<_>>>()?;
    if !blanks.contains(&Blank::Constructor) && Blank::Constructor.code(known).is_none() {
        parts.splice(..0, written(&Blank::Constructor));
    }
    let is_used =
        |parts: &[String], name: &str| parts.iter().any(|it| !references(it, name).is_empty());
    let is_new = |it: &&Function| known.functions.iter().all(|other| other.name != it.name);
    let mut helpers: Vec<_> = finished.functions.iter().filter(is_new).collect();
    while let Some(at) = helpers.iter().position(|it| is_used(&parts, &it.name)) {
        parts.push(written(&Blank::Body(helpers.remove(at).name.clone()))?);
    }
    let events = finished.events.iter().map(|it| ("event", &it.name, &it.parameters));
    let errors = finished.errors.iter().map(|it| ("error", &it.name, &it.parameters));
    let declared = known.events.iter().map(|it| &it.name);
    let declared: Vec<_> = declared.chain(known.errors.iter().map(|it| &it.name)).collect();
    let missing = events
        .chain(errors)
        .filter(|(_, name, _)| !declared.contains(name) && is_used(&parts, name));
    let missing: Vec<_> =
        missing.map(|(kind, name, it)| format!("{kind} {name}({});", list(it))).collect();
    parts.extend(missing);
    Some(fenced(&parts.join("\n\n")))
}
