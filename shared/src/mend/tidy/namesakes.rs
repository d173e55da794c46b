//! Things that are declared twice, and variables that share a name with something else.

use std::collections::HashSet;

use crate::fsm::{Element, Fsm, Function, Variable};
use crate::mend::MendKind::Duplicate;
use crate::mend::code::{Code, among};
use crate::mend::repair::{Repair, rewrite};
use crate::mend::slot::Slot;
use crate::mend::survey::{Snippet, Survey};
use crate::mend::types::Type;

pub fn duplicates(survey: &Survey) -> Vec<Repair> {
    let fsm = survey.fsm;
    let mut repairs = Vec::new();
    macro_rules! merge {
        ($list:ident, $element:expr, $worth:expr) => {
            let mut seen = HashSet::new();
            for (index, twin) in fsm.$list.iter().enumerate() {
                let name = twin.name.clone();
                if !seen.insert(&twin.name) && !name.is_empty() {
                    let sentence =
                        format!("`{name}` was declared twice; the fuller declaration stays.");
                    repairs.push(Repair::change(
                        Duplicate,
                        $element(index),
                        sentence,
                        move |fsm| {
                            keep_one(&mut fsm.$list, |it| it.name == name, $worth);
                        },
                    ));
                }
            }
        };
    }
    merge!(variables, Element::Variable, |it| usize::from(!it.initial_value.is_null()));
    merge!(events, Element::Event, |it| it.parameters.len());
    merge!(structs, |_| Element::Contract, |it| it.fields.len());
    merge!(enums, |_| Element::Contract, |it| it.members.len());
    merge!(errors, |_| Element::Contract, |it| it.parameters.len());
    merge!(constants, |_| Element::Contract, |it| usize::from(!it.value.is_empty()));
    for (index, twin) in fsm.functions.iter().enumerate() {
        if fsm
            .functions
            .iter()
            .enumerate()
            .any(|(at, it)| at != index && says_all_of(it, twin) && (at < index || it != twin))
        {
            let (twin, sentence) = (
                twin.clone(),
                format!("`{}` was declared twice; the fuller declaration stays.", twin.name),
            );
            repairs.push(Repair::change(
                Duplicate,
                Element::Function(index),
                sentence,
                move |fsm| {
                    let namesakes =
                        fsm.functions.iter().filter(|it| says_all_of(it, &twin)).count();
                    if let Some(at) =
                        fsm.functions.iter().rposition(|it| *it == twin).filter(|_| namesakes > 1)
                    {
                        fsm.functions.remove(at);
                    }
                },
            ));
        }
    }
    repairs
}

/// Keeps the first of the worthiest, in the first one's place.
fn keep_one<T: Clone>(
    list: &mut Vec<T>,
    is_twin: impl Fn(&T) -> bool,
    worth: impl Fn(&T) -> usize,
) {
    let best = list.iter().rev().filter(|it| is_twin(it)).max_by_key(|it| worth(it)).cloned();
    if let (Some(first), Some(best)) = (list.iter().position(&is_twin), best) {
        list.retain(|it| !is_twin(it));
        list.insert(first, best);
    }
}

/// Whether nothing is lost when `lesser` goes. Two that differ are a choice for a model.
fn says_all_of(fuller: &Function, lesser: &Function) -> bool {
    fn covers<T: PartialEq + Default>(fuller: &T, lesser: &T) -> bool {
        fuller == lesser || *lesser == T::default()
    }
    fuller.name == lesser.name
        && covers(&fuller.parameters, &lesser.parameters)
        && covers(&fuller.returns, &lesser.returns)
        && covers(&fuller.callers, &lesser.callers)
        && covers(&fuller.only_in, &lesser.only_in)
        && covers(&fuller.payable, &lesser.payable)
        && covers(&fuller.body, &lesser.body)
}

/// A pass of its own, since removing a function shifts the indices that other repairs hold.
pub fn getters(survey: &Survey) -> Vec<Repair> {
    let variables = survey.fsm.variables.iter().enumerate();
    let repairs = variables.filter_map(|(index, variable)| {
        let name = variable.name.clone();
        let mut namesakes = survey.fsm.functions.iter().filter(|it| it.name == name);
        (is_getter(survey, namesakes.next()?) && namesakes.next().is_none()).then_some(())?;
        let sentence =
            format!("The function `{name}` only returned the variable, whose getter replaces it.");
        Some(Repair::change(Duplicate, Element::Variable(index), sentence, move |fsm| {
            fsm.functions.retain(|it| it.name != name);
            fsm.variables[index].private = false;
        }))
    });
    repairs.collect()
}

pub fn clashes(survey: &Survey) -> Vec<Repair> {
    let variables = survey.fsm.variables.iter().enumerate();
    let mut repairs: Vec<_> =
        variables.filter_map(|(index, it)| clash(survey, index, it)).collect();
    repairs.extend(survey.snippets.iter().filter_map(|it| hidden_variable(survey, it)));
    repairs
}

fn clash(survey: &Survey, index: usize, variable: &Variable) -> Option<Repair> {
    let (fsm, name) = (survey.fsm, variable.name.clone());
    let element = Element::Variable(index);
    let function = fsm.functions.iter().find(|it| it.name == name);
    let is_event = fsm.events.iter().any(|it| it.name == name);
    let new = format!("_{name}");
    if (function.is_none() && !is_event)
        || survey.snippets.iter().any(|it| it.is_declared(&new))
        || survey.names.is_declared(&new)
    {
        return None;
    }
    let slots: Vec<_> =
        survey.snippets.iter().filter(|it| it.local(&name).is_none()).map(|it| it.slot).collect();
    let other = if is_event { "an event" } else { "a function" };
    let sentence = format!("The variable `{name}` became `{new}`, since {other} has its name.");
    Some(Repair::change(Duplicate, element, sentence, move |fsm| {
        let is_variable = |code: &Code, at| {
            code.at(at) == name && code.is_reference(at) && code.at(at + 1) != "("
        };
        for slot in slots {
            rewrite(fsm, slot, |code, at| is_variable(code, at).then(|| new.clone()));
        }
        let variable = &mut fsm.variables[index];
        (variable.name, variable.private) = (new, variable.private || !is_event);
    }))
}

fn is_getter(survey: &Survey, function: &Function) -> bool {
    let (mut reached, mut keys) = (&survey.names.values[&function.name], Vec::new());
    loop {
        reached = match reached {
            Type::Mapping(key, value) => {
                keys.push((**key).clone());
                value
            }
            Type::Array(element, _) => {
                keys.push(Type::named("uint256"));
                element
            }
            _ => break,
        };
    }
    let types = |list| survey.names.fields(list).into_iter().map(|(_, it)| it).collect::<Vec<_>>();
    let indices: String = function.parameters.iter().map(|it| format!("[{}]", it.name)).collect();
    let only_returns = match &function.body {
        Some(body) => {
            let code = Code::new(body);
            let tokens: String = code.all().map(|at| code.at(at)).collect();
            tokens.trim_end_matches(';') == format!("return{}{indices}", function.name)
        }
        None => function.view || !function.returns.is_empty(),
    };
    let is_free = function.callers.is_empty() && function.only_in.is_empty() && !function.payable;
    let is_action = survey.fsm.actions().any(|action| action == function.name);
    // A struct's getter returns its fields one by one, which is another interface.
    let is_alike = types(&function.parameters) == keys
        && types(&function.returns).iter().all(|it| it == reached)
        && !survey.names.structs.contains_key(reached.name());
    only_returns && is_free && is_alike && !is_action
}

/// `owner = owner;` or `this.owner = owner;`, where a parameter hides the variable to be set.
fn hidden_variable(survey: &Survey, snippet: &Snippet) -> Option<Repair> {
    let (code, slot) = (&snippet.code, snippet.slot);
    let is_target = |code: &Code, at: usize| {
        let is_own = code.before(at) == "." && among("this self", code.before(at - 1));
        is_own || (code.starts_statement(at) && code.reads(at + 1, &format!("= {} ;", code.at(at))))
    };
    let parameters = match slot {
        Slot::Body(_) => &snippet.function()?.parameters,
        Slot::Constructor => &survey.fsm.constructor.as_ref()?.parameters,
        _ => return None,
    };
    let hides = |name: &str| {
        parameters.iter().any(|it| it.name == name)
            && survey.fsm.variables.iter().any(|it| it.name == name)
    };
    let name =
        code.at(code.all().find(|at| hides(code.at(*at)) && is_target(code, *at))?).to_owned();
    let new =
        [format!("_{name}"), format!("{name}_")].into_iter().find(|it| !snippet.is_declared(it))?;
    // As a caller it is the variable: anyone could pass their own address for the parameter.
    let is_role = |it: &&Snippet| {
        let is_plain = |word: &str| word == name.as_str() || among("msg . sender ==", word);
        matches!(it.slot, Slot::Caller(..)) && it.code.all().all(|at| is_plain(it.code.at(at)))
    };
    let sees_it = |it: &&Snippet| match slot {
        Slot::Constructor => matches!(it.slot, Slot::Constructor | Slot::BaseCall(_)),
        _ if is_role(it) => false,
        _ => it.function == snippet.function && !matches!(it.slot, Slot::EventValue(..)),
    };
    let slots: Vec<_> = survey.snippets.iter().filter(sees_it).map(|it| it.slot).collect();
    let sentence = format!(
        "In {}, the parameter `{name}` became `{new}`, since it hid the variable that it is stored in.",
        slot.describe(survey.fsm)
    );
    Some(Repair::change(Duplicate, slot.element(), sentence, move |fsm: &mut Fsm| {
        for slot in slots {
            rewrite(fsm, slot, |code, at| {
                (code.at(at) == name && code.is_reference(at) && !is_target(code, at))
                    .then(|| new.clone())
            });
        }
        let parameters = match slot {
            Slot::Body(index) => &mut fsm.functions[index].parameters,
            _ => &mut fsm.constructor.get_or_insert_default().parameters,
        };
        parameters.iter_mut().filter(|it| it.name == name).for_each(|it| it.name = new.clone());
    }))
}
