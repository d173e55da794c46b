//! Changes to the model's design that its bodies, or the compiler, show to be needed.

use serde_json::Value;

use super::adoption::words_used;
use super::flaws::is_never_set;
use super::library::usual_type;
use super::{Blank, Brief, Fault};
use crate::fsm::{Element, Fsm};
use crate::mend::slot::Slot;
use crate::mend::survey::Survey;
use crate::print::{Printed, Role, print};
use crate::wire::Analysis;

/// For a machine that has all its bodies. A sentence for each change.
pub fn settle(fsm: &mut Fsm, brief: &Brief) -> Vec<String> {
    if brief.kept.is_some() {
        return Vec::new();
    }
    let mut mends = reachable_callers(fsm);
    mends.extend(super::deadlocks::free(fsm));
    let before = fsm.clone();
    let (words, given) = (words_used(&before), &brief.given);
    let unused = fsm.variables.extract_if(.., |it| {
        let is_said = given.variables.iter().any(|named| named.name == it.name)
            || brief.requirement.contains(&it.name);
        !is_said && !words.contains(&*it.name) && it.initial_value.is_null()
    });
    mends.extend(
        unused.map(|it| format!("Removed the variable `{}`, which nothing uses.", it.name)),
    );
    let unused = fsm.functions.extract_if(.., |it| {
        it.internal && !it.name.starts_with("_update") && !words.contains(&*it.name)
    });
    mends
        .extend(unused.map(|it| format!("Removed the helper `{}`, which nothing calls.", it.name)));
    mends
}

/// A caller that nobody can become would make its function revert for ever.
fn reachable_callers(fsm: &mut Fsm) -> Vec<String> {
    let (before, mut mends) = (fsm.clone(), Vec::new());
    let printed = print(&before);
    let survey = Survey::new(&before, &printed);
    for (index, variable) in before.variables.iter().enumerate() {
        let (name, uses) = (&variable.name, survey.uses(&variable.name));
        let needs_it = |at: usize| before.functions[at].callers == [name.clone()];
        let setters: Vec<_> = uses.iter().filter(|it| it.fills).map(|it| it.slot).collect();
        if !(0..before.functions.len()).any(needs_it) {
            continue;
        }
        let is_circular =
            setters.iter().all(|slot| matches!(slot, Slot::Body(at) if needs_it(*at)));
        let opener = setters.first().and_then(|slot| slot.function(&before));
        // A function that records its caller under that name is how one becomes it.
        let opener = opener.filter(|at| {
            before.functions[*at].body.iter().any(|it| it.contains(&format!("{name} = msg.sender")))
        });
        match opener {
            Some(at) if is_circular => {
                fsm.functions[at].callers.clear();
                mends.push(format!(
                    "Anyone may call `{}`, since that is how one becomes `{name}`.",
                    before.functions[at].name
                ));
            }
            _ if is_circular && (!setters.is_empty() || is_never_set(&survey, variable)) => {
                fsm.variables[index].initial_value = "msg.sender".into();
                mends.push(format!(
                    "The deployer is the first `{name}`, since nobody else could become it."
                ));
            }
            _ => {}
        }
    }
    mends
}

/// The compiler's errors, each with the blank that it lies in.
pub fn errors(fsm: &Fsm, printed: &Printed, analysis: &Analysis) -> Vec<Fault> {
    let placed =
        analysis.messages.iter().filter(|it| it.error).filter_map(|it| Some((it, it.span?)));
    let faults = placed.flat_map(|(error, span)| {
        let start = printed.source[..span.within(&printed.source).start].rfind('\n').unwrap_or(0);
        let line = printed.source[start..].trim_start().lines().next().unwrap_or_default();
        let message = format!("{} At: `{}`", error.message, line.trim());
        let blanks = Blank::at(fsm, printed, span.start).into_iter();
        blanks.map(move |blank| Fault {
            culprit: Some(line.trim().into()),
            ..Fault::new(fsm, blank, message.clone())
        })
    });
    faults.collect()
}

/// Takes out of a machine what does not compile, leaving holes. A sentence for each.
pub fn retreat(
    fsm: &mut Fsm,
    printed: &Printed,
    analysis: &Analysis,
    brief: &Brief,
) -> Vec<String> {
    let mut mends = Vec::new();
    let spans = analysis.messages.iter().filter(|it| it.error).filter_map(|it| it.span);
    let parts = spans
        .filter(|it| Blank::at(fsm, printed, it.start).is_empty())
        .filter_map(|it| printed.part_at(it.start));
    // One at a time, since a removal shifts the indices of the rest.
    for part in parts.collect::<Vec<_>>().into_iter().filter(|_| brief.kept.is_none()) {
        if let Some(sentence) = without_declaration(fsm, part.element, part.role) {
            return vec![sentence];
        }
    }
    for Fault { blank, .. } in errors(fsm, printed, analysis) {
        if !brief.is_kept(&blank)
            && blank.code(fsm).is_some()
            && !mends.iter().any(|(it, _)| *it == blank)
        {
            let sentence = format!("Set aside {}, which did not compile.", blank.describe(fsm));
            blank.empty(fsm);
            mends.push((blank, sentence));
        }
    }
    mends.into_iter().map(|(_, sentence)| sentence).collect()
}

fn without_declaration(fsm: &mut Fsm, element: Element, role: Role) -> Option<String> {
    let removed =
        |name: String| Some(format!("Removed `{name}`, whose declaration did not compile."));
    match (element, role) {
        (Element::Variable(index), _) => {
            let variable = fsm.variables.get_mut(index)?;
            let (name, usual) = (&variable.name, usual_type(&variable.name));
            if !std::mem::replace(&mut variable.initial_value, Value::Null).is_null() {
                return Some(format!(
                    "Removed the initial value of `{name}`, which did not compile."
                ));
            }
            (std::mem::replace(&mut variable.type_name, usual.clone()) != usual)
                .then(|| format!("`{name}` became `{usual}`, since its type did not compile."))
        }
        (_, Role::Constant(index) | Role::ConstantValue(index)) => {
            removed(take(&mut fsm.constants, index)?.name)
        }
        (_, Role::Struct(index)) => removed(take(&mut fsm.structs, index)?.name),
        (_, Role::Enum(index)) => removed(take(&mut fsm.enums, index)?.name),
        (_, Role::Error(index)) => removed(take(&mut fsm.errors, index)?.name),
        (_, Role::BaseCall(index)) => {
            removed(take(&mut fsm.constructor.as_mut()?.base_calls, index)?)
        }
        _ => None,
    }
}

fn take<T>(list: &mut Vec<T>, index: usize) -> Option<T> {
    (index < list.len()).then(|| list.remove(index))
}
