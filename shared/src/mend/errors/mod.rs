//! The repairs that solc's errors ask for, by their codes.

mod conversions;
mod locals;
mod members;
mod operators;
mod signatures;
mod site;
mod undeclared;

use super::repair::Repair;
use super::survey::Survey;
use crate::wire::{Analysis, CompilerMessage};
pub use locals::redeclared;
pub use site::Site;

/// The errors that one round looks at. Each may cost a search of the whole machine.
const MAX_ERRORS: usize = 256;

pub fn repairs(survey: &Survey, analysis: &Analysis) -> Vec<Repair> {
    let errors = analysis.messages.iter().filter(|message| message.error).take(MAX_ERRORS);
    errors.filter_map(|message| repair(survey, message)).collect()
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
