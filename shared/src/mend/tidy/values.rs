//! Initial values that the printer cannot read: prose, or a value of another type.

use serde_json::Value;

use crate::fsm::{Element, Variable};
use crate::mend::MendKind::InitialValue;
use crate::mend::code::{Code, among};
use crate::mend::repair::{Repair, quoted};
use crate::mend::slot::Slot;
use crate::mend::survey::{Snippet, Survey};
use crate::mend::types::Type;
use crate::print::{Hole, HoleKind};

/// First words that say that there is nothing yet.
const NOTHING: &str = "0 0x 0x0 null none nil undefined empty zero false unset default";
const DEPLOYER: &str = "deployer creator deploys deploying";
/// With any other word it may be someone or some time else, as in "chosen by the deployer".
const OF_DEPLOYER: &str = "the this of s who whoever that contract address account msg sender";
const OF_PRESENT: &str = "the at of on contract s block current deployment creation time timestamp";

pub fn repairs(survey: &Survey) -> Vec<Repair> {
    let variables = survey.fsm.variables.iter().enumerate();
    variables.filter_map(|(index, it)| repair(survey, index, it)).collect()
}

fn repair(survey: &Survey, index: usize, variable: &Variable) -> Option<Repair> {
    let (name, of_type) = (&variable.name, survey.names.read(&variable.type_name));
    let written = variable
        .initial_value
        .as_str()
        .map_or_else(|| variable.initial_value.to_string(), str::to_owned);
    let set = |value: Value, sentence: String| {
        Some(Repair::change(InitialValue, Element::Variable(index), sentence, move |fsm| {
            fsm.variables[index].initial_value = value
        }))
    };
    let code = Code::new(&written);
    let is_nothing = says_nothing(&code);
    if is_nothing && of_type.is_address() && is_deployers_role(survey, name) {
        return set(
            "msg.sender".into(),
            format!("`{name}` starts as the deployer, since nobody else could ever become it."),
        );
    }
    let is_unread =
        |it: &Hole| it.element == Element::Variable(index) && it.kind == HoleKind::Value;
    if !of_type.is_known() || !survey.names.printed.holes.iter().any(is_unread) {
        return None;
    }
    if let Some(value) = meant(survey, &of_type, &code).filter(|it| variable.initial_value != **it)
    {
        let sentence =
            format!("The initial value of `{name}`, {}, became `{value}`.", quoted(&written));
        return set(value.into(), sentence);
    }
    // Without its value, a variable that is only read would silently be zero.
    let uses = survey.uses(name);
    let mut uses = uses.iter().filter(|it| it.slot != Slot::InitialValue(index)).peekable();
    let is_harmless = is_nothing || uses.peek().is_none() || uses.any(|it| it.fills);
    is_harmless.then_some(())?;
    set(
        Value::Null,
        format!(
            "The initial value of `{name}`, {}, is no `{of_type}` and was dropped.",
            quoted(&written)
        ),
    )
}

fn says_nothing(code: &Code) -> bool {
    let first = code.at(0).to_lowercase();
    code.all().all(|at| among("{ } [ ] ( ) -", code.at(at)))
        || code.is_zero(code.all())
        || (among(NOTHING, &first) && !code.at(0).contains('.'))
}

/// The expression that some words plainly mean.
fn meant(survey: &Survey, of_type: &Type, code: &Code) -> Option<String> {
    let text = code.text.trim().trim_matches(['"', '\'']);
    let lower = text.to_lowercase();
    let words = || lower.split(|it: char| !it.is_alphanumeric()).filter(|word| !word.is_empty());
    let has = |list: &str| words().any(|word| among(list, word));
    let is_deployer = words().all(|word| among(DEPLOYER, word) || among(OF_DEPLOYER, word));
    if let Some(members) = survey.names.enums.get(of_type.name()) {
        let member = members.iter().find(|it| it.eq_ignore_ascii_case(text))?;
        return Some(format!("{of_type}.{member}"));
    }
    match of_type.name() {
        "bool" if among("true yes 1", &lower) => Some("true".into()),
        _ if of_type.is_address() && has(DEPLOYER) && is_deployer => Some("msg.sender".into()),
        _ if !of_type.is_integer() => None,
        _ if has("current deployment creation")
            && has("time timestamp")
            && words().all(|word| among(OF_PRESENT, word)) =>
        {
            Some("block.timestamp".into())
        }
        _ => {
            let mut groups = text.split(',');
            let is_digits =
                |group: &str| !group.is_empty() && group.bytes().all(|it| it.is_ascii_digit());
            let is_grouped = groups.next().is_some_and(is_digits)
                && groups.all(|it| is_digits(it) && it.len() == 3);
            is_grouped.then(|| text.replace(',', "_"))
        }
    }
}

/// An owner or admin who is checked for, and whom only that same person could set.
pub fn is_deployers_role(survey: &Survey, name: &str) -> bool {
    let role = name.trim_matches('_').to_lowercase();
    let checks = |snippet: &Snippet, at: usize| {
        let code = &snippet.code;
        let is_compared = ["==", "!="].iter().any(|sign| {
            code.reads(at + 1, &format!("{sign} msg . sender"))
                || (at >= 4 && code.reads(at - 4, &format!("msg . sender {sign}")))
        });
        is_compared || (matches!(snippet.slot, Slot::Caller(..)) && code.len() == 1)
    };
    if !among("owner admin administrator contractowner deployer", &role) {
        return false;
    }
    let references = survey.references(name);
    let checked: Vec<_> = references
        .iter()
        .filter(|(it, at)| checks(it, *at))
        .filter_map(|(it, _)| it.function)
        .collect();
    let is_open = |(it, at): &(&Snippet, usize)| {
        it.use_at(*at, at + 1).writes && it.function.is_none_or(|it| !checked.contains(&it))
    };
    let is_given = survey
        .fsm
        .constructor
        .iter()
        .flat_map(|it| &it.parameters)
        .any(|it| it.name.to_lowercase().contains(&role));
    !checked.is_empty() && !is_given && !references.iter().any(is_open)
}
