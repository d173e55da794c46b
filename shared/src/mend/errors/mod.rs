//! The repairs that solc's errors ask for, by their codes.

mod conversions;
mod locals;
mod members;
mod operators;
mod signatures;
mod site;
mod undeclared;

use super::code::among;
use super::repair::Repair;
use super::survey::Survey;
use crate::wire::{Analysis, CompilerMessage};
pub use locals::redeclared;
pub use site::Site;

/// The errors that one round looks at. Each may cost a search of the whole machine.
pub const MAX_ERRORS: usize = 256;

/// The errors after which solc stops checking types.
const FATAL: &str = "9862 9582 5704";

pub fn repairs(survey: &Survey, analysis: &Analysis) -> Vec<Repair> {
    let errors = analysis.messages.iter().filter(|message| message.error).take(MAX_ERRORS);
    let mut repairs: Vec<_> =
        errors.clone().filter_map(|message| repair(survey, message)).collect();
    if errors.into_iter().any(|error| among(FATAL, error.code.as_deref().unwrap_or_default())) {
        repairs.extend(unreported(survey));
    }
    repairs
}

/// The repairs for the fatal errors that solc has not reached, which would cost a round each.
fn unreported(survey: &Survey) -> Vec<Repair> {
    let tokens =
        survey.snippets.iter().flat_map(|it| it.code.outside_assembly().map(move |at| (it, at)));
    let repairs = tokens.filter_map(|(snippet, at)| {
        let (code, names) = (&snippet.code, &survey.names);
        let holder = Some(at)
            .filter(|at| among(". (", code.at(*at)))
            .and_then(|at| code.operand_before(at))?;
        let (found, member) = (snippet.type_of(holder.clone()), code.at(at + 1));
        let site = |end| Site {
            survey,
            snippet,
            code,
            tokens: holder.start..end,
            function: snippet.function,
            message: "",
        };
        let members = names.enums.get(code.slice(holder.clone()));
        match code.at(at) {
            "(" if names.callables.contains_key(code.before(at)) || !found.is_built_in() => None,
            "(" => members::called_value(&site(code.inside(at)?.end + 1)),
            _ if found.name() == "address" && among("transfer send", member) => {
                conversions::payee(&site(at + 2))
            }
            _ if names.field(&found, member).is_some()
                || members.is_some_and(|it| it.contains(&member)) =>
            {
                None
            }
            _ => members::missing(&site(at + 2)),
        }
    });
    repairs.take(MAX_ERRORS).collect()
}

fn repair(survey: &Survey, error: &CompilerMessage) -> Option<Repair> {
    let site = Site::find(survey, error.span?, &error.message)?;
    let site = &site;
    let retype = || members::retype(site);
    match error.code.as_deref()? {
        "6651" => locals::location(site),
        "4061" => locals::to_storage(site),
        "2333" => locals::redeclared(site),
        "9574" => locals::initialiser(site).or_else(retype),
        "8961" => signatures::not_view(site),
        "5887" => signatures::payable(site),
        "8863" | "5132" | "5992" => signatures::returns(site),
        "6359" => conversions::mismatch(site).or_else(|| signatures::returns(site)),
        "6777" => signatures::bare_return(site),
        "6160" => conversions::assertion(site)
            .or_else(|| signatures::signal(site))
            .or_else(|| signatures::missing_arguments(site)),
        "9553" => conversions::mismatch(site).or_else(retype).or_else(|| signatures::signal(site)),
        "7407" => retype().or_else(|| conversions::mismatch(site)),
        "2271" => retype().or_else(|| operators::binary(site)),
        "7366" => retype().or_else(|| operators::append(site)),
        "4907" => retype().or_else(|| operators::negation(site)),
        "9322" => retype().or_else(|| operators::requirement(site)),
        "9429" => conversions::address_literal(site),
        "4323" | "7556" => conversions::hashed(site),
        "9862" => conversions::payee(site),
        "9582" | "3125" => members::missing(site).or_else(retype),
        "2614" => members::indexed_function(site).or_else(retype),
        "9767" => retype(),
        "5704" => members::called_value(site),
        "5540" => members::new_struct(site),
        "9755" => members::missing_fields(site),
        "7567" | "6378" => members::resized(site),
        "6520" => undeclared::not_constant(site),
        "7576" | "7920" => undeclared::repair(site),
        _ => None,
    }
}
