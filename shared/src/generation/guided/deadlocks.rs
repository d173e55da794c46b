//! Frees functions that could never run, because they wait for what only they can bring about.

use super::events::statements;
use crate::fsm::Fsm;
use crate::mend::code::{Code, Tokens, among};
use crate::mend::slot::Slot;
use crate::mend::survey::Survey;
use crate::print::print;

/// A top-level statement that reverts while a place in storage is zero.
struct Need {
    statement: Tokens,
    place: Tokens,
    is_debit: bool,
}

/// A sentence for each change. Only a slip whose meaning is plain is mended: a check of who may
/// call, or a debit that pays for a credit, always stays.
pub fn free(fsm: &mut Fsm) -> Vec<String> {
    let mut mends = Vec::new();
    for variable in fsm.variables.clone() {
        let printed = print(fsm);
        let survey = Survey::new(fsm, &printed);
        let waiting = survey.uses(&variable.name).into_iter().filter(|it| it.fills).map(|used| {
            let Slot::Body(index) = used.slot else { return None };
            let code = &survey.snippet(used.slot)?.code;
            Some((index, code, needs(code, &variable.name))).filter(|it| !it.2.is_empty())
        });
        let mut waiting: Vec<_> = waiting.collect::<Option<_>>().unwrap_or_default();
        // Through a reference, it may be set in a way that is not followed.
        let is_aliased = survey
            .references(&variable.name)
            .iter()
            .any(|(it, at)| it.code.statement_around(*at).any(|at| it.code.at(at) == "storage"));
        waiting.retain(|_| !is_aliased);
        let freed =
            waiting.iter().find_map(|(index, code, needs)| Some((*index, freed(code, needs)?)));
        if let Some((index, (body, change))) = freed {
            let function = &mut fsm.functions[index];
            mends.push(format!("In `{}`, {change}, since it could never succeed.", function.name));
            function.body = Some(body);
        }
    }
    mends
}

fn needs(code: &Code, variable: &str) -> Vec<Need> {
    let found = statements(code).into_iter().filter_map(|statement| {
        let is_check = code.reads(statement.start, "require (");
        let place = code.operand_from(statement.start + if is_check { 2 } else { 0 });
        let waits = match code.at(place.end) {
            "-=" => !is_check,
            ">" | ">=" => {
                is_check && code.side_from(place.end + 1).end == code.expression_from(place.end).end
            }
            mark => is_check && among(", )", mark),
        };
        (waits && code.at(place.start) == variable).then_some(Need {
            statement,
            place,
            is_debit: !is_check,
        })
    });
    found.collect()
}

/// The new body, and a clause on what changed.
fn freed(code: &Code, needs: &[Need]) -> Option<(String, String)> {
    let [Need { statement, place, is_debit }] = needs else { return None };
    let (text, mut body) = (code.slice(statement.clone()), code.text.to_owned());
    let starts =
        |start: &str| statements(code).into_iter().any(|it| code.slice(it).starts_with(start));
    let sets = |value: &str| starts(&format!("{} {value}", code.slice(place.clone())));
    let makes_more =
        code.all().any(|at| code.at(at).starts_with("total") && code.at(at + 1) == "+=");
    if sets("= true") {
        body.insert(code.start_of(place.start), '!');
        Some((body, format!("turned `{text}` round")))
    } else if (*is_debit && makes_more) || (!is_debit && (sets("= ") || sets("+= "))) {
        body.replace_range(code.start_of(statement.start)..code.start_of(statement.end), "");
        Some((body, format!("removed `{text}`")))
    } else {
        None
    }
}
