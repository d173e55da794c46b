//! The narrowest question: a body chosen from the statements that the types in scope allow.
//!
//! A model that cannot write a function that compiles can often still pick what it should do.

use serde_json::{Map, Value, json};

use super::Blank;
use super::design::texts;
use super::events::with_statement;
use super::flaws::{can_receive, is_never_set};
use super::grammar::{list_of, matching, object, tuple};
use super::outline::Outline;
use super::patch::{CHECKS, PAYMENTS, Patch, has_word, updates};
use super::patterns::{MESSAGE, Scope};
use super::places::places;
use super::questions::Retry;
use crate::mend::survey::{Names, Survey};
use crate::mend::types::Type;

const MAX_UPDATES: usize = 4;

pub struct Menu {
    pub schema: Value,
    /// An answer of the same form, about another contract.
    pub sample: Value,
    /// What the answer is added to.
    pub patch: Patch,
    /// The variables that it must update.
    pub lost: Vec<String>,
}

/// `None` if the types in scope allow nothing that would do.
pub fn menu(outline: &Outline, retry: &Retry) -> Option<Menu> {
    let Retry { blank, others_are_written, faults, .. } = retry;
    let patch = Patch::of(faults);
    let (fsm, function) = (outline.fsm, blank.as_function(outline.fsm, &outline.printed));
    let payable = blank.function(fsm).map_or(function.payable, |(_, it)| it.payable);
    let survey = Survey::new(fsm, &outline.printed);
    let unset = fsm.variables.iter().filter(|it| *others_are_written && is_never_set(&survey, it));
    let scope = Scope {
        names: Names::new(fsm, &outline.printed),
        places: places(fsm, &outline.printed, blank.element(fsm), payable),
        unset: unset.map(|it| it.name.clone()).collect(),
    };
    let (mut fields, mut sample) = (Vec::new(), Map::new());
    let mut offer = |key: &'static str, schema: Value, shown: Value| {
        fields.push((key, schema));
        sample.insert(key.into(), shown);
    };
    let mut lost = Vec::new();
    match blank {
        Blank::Guard(_) => {
            offer(
                "return",
                matching(&format!("return {};", scope.condition(false))),
                json!("return total >= limit;"),
            );
        }
        Blank::Callers(_) => {
            let pattern =
                format!(r"return msg\.sender == {};", scope.values(&Type::named("address"))?);
            offer("return", matching(&pattern), json!("return msg.sender == keeper;"));
        }
        Blank::Body(_) | Blank::Constructor => {
            let (is_new, is_cut) = (patch.rest.is_empty(), !patch.dropped.is_empty());
            let roots = scope.roots();
            let is_lost = |name: &&str| {
                patch.unset.iter().any(|it| it == name)
                    || patch.dropped.iter().any(|it| updates(it, name))
            };
            lost = roots.iter().copied().filter(is_lost).take(MAX_UPDATES).collect();
            let emit = scope.emit(outline, &function);
            let emit = emit.filter(|_| !is_new && !is_cut && !has_word(&patch.rest, "emit"));
            if patch.has_dropped(CHECKS) || (is_new && !function.view) {
                let check = matching(&format!(r"require\({}, {MESSAGE}\);", scope.condition(true)));
                offer("checks", list_of(check, 0, 1), json!(["require(count > 0, 'No count');"]));
            }
            let own: Vec<_> = lost.iter().filter_map(|it| scope.update(Some(it))).collect();
            let writes = roots.iter().any(|it| updates(&patch.rest, it));
            let shown = json!(["seats[msg.sender] += count;"]);
            if !own.is_empty() {
                offer("updates", tuple(own.iter().map(|it| matching(it)).collect()), shown);
            } else if !function.view && emit.is_none() && !(writes && is_cut) {
                let least = usize::from(fsm.triggers_of(&function.name).is_empty() || !is_cut);
                let most = if is_new { MAX_UPDATES } else { 1 };
                offer("updates", list_of(matching(&scope.update(None)?), least, most), shown);
            }
            if let Some(pattern) = emit {
                offer("emit", matching(&pattern), json!("emit Booked(msg.sender, count);"));
            }
            let may_pay = can_receive(fsm) && !function.view && !payable;
            if let Some(pattern) =
                scope.payment().filter(|_| may_pay && (is_new || patch.has_dropped(PAYMENTS)))
            {
                offer("payments", list_of(matching(&pattern), 0, 1), json!([]));
            }
            if !function.returns.is_empty()
                && !has_word(&patch.rest, "return")
                && (is_new || is_cut)
            {
                offer(
                    "return",
                    matching(&scope.result(&function)?),
                    json!("return seats[msg.sender];"),
                );
            }
        }
    }
    // What went needs nothing in its place, but a body is only ever taken from a reply.
    if fields.is_empty() && !patch.dropped.is_empty() {
        let check = matching(&format!(r"require\({}, {MESSAGE}\);", scope.condition(true)));
        fields.push(("checks", list_of(check, 0, 1)));
        sample.insert("checks".into(), json!([]));
    }
    let lost = lost.into_iter().map(String::from).collect();
    let patch =
        if matches!(blank, Blank::Guard(_) | Blank::Callers(_)) { Patch::default() } else { patch };
    (!fields.is_empty()).then(|| Menu {
        schema: object(fields, []),
        sample: sample.into(),
        patch,
        lost,
    })
}

/// The body that an answer makes. An amount is worked out before the updates, and paid after them.
pub fn body_in(answer: &Value, rest: &str) -> String {
    let chosen =
        |key| texts(answer, key).filter(|it| !is_idle(it)).map(|it| it.replace('\'', "\""));
    let payment =
        texts(answer, "payments").find_map(|it| it.strip_suffix(");")?.split_once(".transfer("));
    let due = payment.map(|(payee, amount)| {
        format!("address payable payee_ = {payee};\nuint256 payment_ = {amount};")
    });
    let mut body = chosen("checks").chain(due).chain([rest.into()]).collect::<Vec<_>>().join("\n");
    for statement in chosen("updates").chain(chosen("emit")) {
        if !body.contains(&statement) {
            body = with_statement(&body, &statement);
        }
    }
    let paying = payment.map(|_| "Address.sendValue(payee_, payment_);".to_owned());
    // Nothing after a `return` would run.
    let (before, last) = body.split_at(body.rfind("\nreturn ").unwrap_or(body.len()));
    let lines = [before.into()]
        .into_iter()
        .chain(paying)
        .chain([last.trim().into()])
        .chain(chosen("return"));
    lines.filter(|it: &String| !it.is_empty()).collect::<Vec<_>>().join("\n")
}

/// `x = x;` and `require(x == x)`, which a grammar cannot rule out.
fn is_idle(statement: &str) -> bool {
    let test =
        statement.trim_start_matches("require(").split([',', ';']).next().unwrap_or_default();
    matches!(test.split(' ').collect::<Vec<_>>()[..], [left, operator, right] if left == right && operator != "+=")
}
