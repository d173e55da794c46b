//! Sees that each event is emitted by the function that it is named after, with the right values.

use std::cmp::Reverse;

use super::library::stems;
use super::patch::PAYMENTS;
use super::places::{Origin, Place, places};
use super::spelling::is_alike;
use crate::fsm::{Element, Event, Fsm, Function, Parameter};
use crate::generation::given::Given;
use crate::mend::code::{Code, Tokens, among};
use crate::mend::survey::Survey;
use crate::mend::types::{LOCATIONS, Type};
use crate::print::{Printed, print};

/// Words that events and functions use for the same thing.
const SYNONYMS: [&str; 3] = ["from sender", "to recipient receiver", "value amount"];

impl Fsm {
    /// Each once.
    pub(super) fn triggers_of(&self, action: &str) -> Vec<&str> {
        let creations = self.items.iter().map(|it| (&it.action, &it.trigger));
        let all = creations.chain(self.transitions().map(|(_, it)| (&it.action, &it.trigger)));
        let mut triggers = Vec::new();
        for (_, trigger) in all.filter(|(it, _)| *it == action) {
            if !triggers.contains(&trigger.as_str()) {
                triggers.push(trigger.as_str());
            }
        }
        triggers
    }
}

/// Its triggers, and the events that its description or its body names.
pub fn emitted_by<'a>(fsm: &'a Fsm, function: &Function) -> Vec<&'a Event> {
    let triggers = fsm.triggers_of(&function.name);
    let is_emitted = |event: &&Event| {
        function.description.contains(&format!("Emits {}.", event.name))
            || function
                .body
                .as_ref()
                .is_some_and(|it| it.contains(&format!("emit {}(", event.name)))
    };
    let own = triggers.iter().filter_map(|name| fsm.events.iter().find(|it| it.name == *name));
    own.chain(fsm.events.iter().filter(|it| !triggers.contains(&&*it.name)).filter(is_emitted))
        .collect()
}

/// Gives each event of the requirement to a function. One that shares a function's verb belongs to
/// it whatever the design says; any other goes by the design, or else by shared words.
pub fn pair_with_functions(fsm: &Fsm, given: &Given, emissions: &mut Vec<(String, String)>) {
    let changers = || fsm.functions.iter().filter(|it| !it.view);
    let of_views = emissions.extract_if(.., |(name, _)| changers().all(|it| it.name != *name));
    let of_views: Vec<_> = of_views.map(|(_, event)| event).collect();
    let has_verb = |function: &str, event: &str| {
        stems(function).first().is_some_and(|it| stems(event).contains(it))
    };
    for event in &given.events {
        let said = stems(&event.name);
        let fit = |function: &&Function| {
            let shared = stems(&function.name).iter().filter(|it| said.contains(it)).count();
            let is_free = emissions.iter().all(|(name, _)| *name != function.name);
            (has_verb(&function.name, &event.name), shared, is_free, Reverse(function.name.len()))
        };
        let Some((best, (by_verb, shared, ..))) =
            changers().map(|it| (it, fit(&it))).max_by_key(|it| it.1)
        else {
            continue;
        };
        let pair = (best.name.clone(), event.name.clone());
        let is_placed =
            of_views.contains(&event.name) || emissions.iter().any(|(_, name)| *name == event.name);
        if by_verb {
            emissions
                .retain(|(function, other)| *function != best.name || has_verb(function, other));
        }
        if (by_verb || (shared > 0 && !is_placed)) && !emissions.contains(&pair) {
            emissions.push(pair);
        }
    }
}

/// Adds the emits that a body lacks, and redoes those that cannot compile. A sentence for each.
pub fn complete(fsm: &mut Fsm, index: usize, given: &Given) -> Vec<String> {
    let mut mends = Vec::new();
    let (name, Some(mut body)) =
        (fsm.functions[index].name.clone(), fsm.functions[index].body.clone())
    else {
        return mends;
    };
    let printed = print(fsm);
    // Which of several triggers is emitted depends on the transition, which the printer knows.
    let mut due = emitted_by(fsm, &fsm.functions[index]);
    due.retain(|_| fsm.triggers_of(&name).len() < 2);
    while let Some((tokens, event)) = misfit(fsm, &Code::new(&body), &due, given) {
        body.replace_range(Code::new(&body).bytes(tokens), "");
        mends.push(format!(
            "In `{name}`, removed an emit of `{event}`, which has no such declaration."
        ));
    }
    for event in due {
        let is_printed = event.parameters.iter().any(|it| !it.value.is_empty());
        let code = Code::new(&body);
        if is_printed || code.all().any(|at| code.reads(at, &format!("emit {}", event.name))) {
            continue;
        }
        if let Some(values) = values(fsm, &printed, index, &body, event) {
            let emit = format!("emit {}({});", event.name, values.join(", "));
            body = with_statement(&body, &emit);
            mends.push(format!("In `{name}`, added `{emit}`."));
        }
    }
    fsm.functions[index].body = Some(body.trim().into());
    mends
}

/// A top-level emit with the wrong number of values, or of an event beyond those that are given.
fn misfit(fsm: &Fsm, code: &Code, due: &[&Event], given: &Given) -> Option<(Tokens, String)> {
    statements(code).into_iter().filter(|it| code.at(it.start) == "emit").find_map(|tokens| {
        let (name, count) = (code.at(tokens.start + 1), code.arguments(tokens.start + 2)?.len());
        let is_misfit = match due.iter().find(|it| it.name == name) {
            Some(event) => event.parameters.len() != count && code.at(tokens.start + 3) != "{",
            None => {
                !given.events.is_empty() && fsm.events.iter().all(|it| !is_alike(&it.name, name))
            }
        };
        is_misfit.then(|| (tokens, name.into()))
    })
}

pub fn statements(code: &Code) -> Vec<Tokens> {
    let starts: Vec<_> = code
        .outermost(code.all())
        .filter(|at| code.starts_block_statement(*at) && code.at(*at) != "else")
        .collect();
    let ends = starts.iter().copied().skip(1).chain([code.len()]);
    starts.iter().zip(ends).map(|(start, end)| *start..end).collect()
}

fn leaves(code: &Code, statement: &Tokens) -> bool {
    statement.clone().any(|at| code.before(at) == "." && among(PAYMENTS, code.at(at)))
        || code.at(statement.start) == "return"
}

/// Puts it before the first statement that pays or returns, and an update before any emit.
pub fn with_statement(body: &str, statement: &str) -> String {
    let code = Code::new(body);
    let is_later = |it: &Tokens| {
        leaves(&code, it) || (code.at(it.start) == "emit" && !statement.starts_with("emit "))
    };
    match statements(&code).into_iter().find(is_later) {
        Some(first) => {
            let (before, after) = body.split_at(code.start_of(first.start));
            format!("{before}{statement}\n{after}")
        }
        None => format!("{}\n{statement}", body.trim_end()).trim().into(),
    }
}

/// The best match is settled first, and no value is used twice.
fn values(
    fsm: &Fsm,
    printed: &Printed,
    index: usize,
    body: &str,
    event: &Event,
) -> Option<Vec<String>> {
    let (code, survey) = (Code::new(body), Survey::new(fsm, printed));
    let mut candidates =
        places(fsm, printed, Element::Function(index), fsm.functions[index].payable);
    let earlier = statements(&code).into_iter().take_while(|it| !leaves(&code, it));
    candidates.extend(earlier.filter_map(|statement| {
        let (of_type, end) = Type::at(&code, statement.start)?;
        let name = end + usize::from(among(LOCATIONS, code.at(end)));
        (code.is_name(name) && code.at(name + 1) == "=")
            .then(|| Place::new(code.at(name), of_type, Origin::Local))
    }));
    let mut scores = Vec::new();
    for (at, parameter) in event.parameters.iter().enumerate() {
        let wanted = survey.names.read(&parameter.type_name);
        for place in candidates.iter().filter(|it| it.suits(&wanted)) {
            scores.extend(
                score(parameter, place, body, &survey).map(|it| (Reverse(it), at, &place.code)),
            );
        }
    }
    scores.sort_by_key(|(score, at, _)| (*score, *at));
    let mut values = vec![None; event.parameters.len()];
    for (_, at, code) in scores {
        if values[at].is_none() && !values.contains(&Some(code)) {
            values[at] = Some(code);
        }
    }
    values.into_iter().map(|value| value.cloned()).collect()
}

/// `None` for a value that nothing ties to the parameter.
fn score(parameter: &Parameter, place: &Place, body: &str, survey: &Survey) -> Option<usize> {
    let (wanted, has) = (stems(&parameter.name), stems(&place.name));
    let is_synonym = SYNONYMS
        .iter()
        .any(|it| among(it, &parameter.name) && among(it, place.name.trim_matches('_')));
    let by_name = match is_alike(&parameter.name, &place.name) || is_synonym {
        true => 6,
        false => 2 * wanted.iter().filter(|it| has.contains(it)).count().min(2),
    };
    let is_here = body.contains(&place.code);
    match &place.origin {
        Origin::Local => Some(3 + by_name),
        Origin::Fixed if place.code.starts_with("msg.") => Some(2 + by_name),
        Origin::Stored(root)
            if !is_here && survey.fsm.variables.iter().any(|it| it.name == *root) =>
        {
            let is_set = survey.uses(root).iter().any(|it| it.fills);
            (by_name > 0).then_some(if is_set { 1 + by_name } else { 0 })
        }
        _ if by_name > 0 => Some(2 + by_name),
        _ => is_here.then_some(1),
    }
}
