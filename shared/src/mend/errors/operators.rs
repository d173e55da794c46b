//! Operators on types that do not have them: strings, addresses, and numbers as conditions.

use super::Site;
use super::conversions::{conversion, truth};
use crate::mend::MendKind::Conversion;
use crate::mend::code::{Tokens, among};
use crate::mend::repair::Repair;

fn is_text(solc_type: &str) -> bool {
    solc_type.starts_with("string ") || solc_type.starts_with("literal_string")
}

pub fn binary(site: &Site) -> Option<Repair> {
    let code = site.code;
    let reported = site.between("operator ", " cannot")?;
    let types = site.between("to types ", ". No matching")?;
    // A literal may hold the word "and" itself.
    let (left_type, right_type) = match types.starts_with("literal_string") {
        true => types.rsplit_once(" and ")?,
        false => types.split_once(" and ")?,
    };
    // The printer may have negated the comparison.
    let operators = if among("== !=", reported) { "== !=" } else { reported };
    let at =
        code.outermost(site.tokens.clone()).filter(|at| among(operators, code.at(*at))).last()?;
    let (left, right) = (site.tokens.start..at, at + 1..site.tokens.end);
    let [left_text, right_text] = [&left, &right].map(|side| code.slice(side.clone()));
    let is_bytes = |it: &str| it.starts_with("bytes ") || is_text(it);
    let new = match code.at(at) {
        sign @ ("==" | "!=") if is_bytes(left_type) && is_bytes(right_type) => {
            match [&left, &right].map(|it| code.is_zero(it.clone())) {
                [false, true] => format!("bytes({left_text}).length {sign} 0"),
                _ => format!("keccak256(bytes({left_text})) {sign} keccak256(bytes({right_text}))"),
            }
        }
        "+" if is_text(left_type) || is_text(right_type) => {
            concatenation(site, site.tokens.clone(), None)?
        }
        ">" if left_type.starts_with("address") && right_type == "int_const 0" => {
            format!("{left_text} != address(0)")
        }
        "*" if right_type.starts_with("rational_const ") && left_type.starts_with("uint") => {
            let fraction = &right_type["rational_const ".len()..];
            fraction
                .bytes()
                .all(|it| it.is_ascii_digit() || b" /".contains(&it))
                .then(|| format!("{left_text} * {fraction}"))?
        }
        sign @ ("&&" | "||") => {
            let side = |tokens: Tokens, found| {
                truth(site, tokens.clone(), found, true)
                    .unwrap_or_else(|| code.slice(tokens).into())
            };
            format!("{} {sign} {}", side(left, left_type), side(right, right_type))
        }
        sign => {
            let plain =
                |it: &'static str, found| if found == "address payable" { it } else { found };
            let (left_type, right_type) =
                (plain("address", left_type), plain("address", right_type));
            match conversion(site, right, right_type, left_type) {
                Some(right) => format!("{left_text} {sign} {right}"),
                None => format!(
                    "{} {sign} {right_text}",
                    conversion(site, left, left_type, right_type)?
                ),
            }
        }
    };
    Some(site.replace(Conversion, new))
}

fn concatenation(site: &Site, sum: Tokens, first: Option<&str>) -> Option<String> {
    let mut parts: Vec<String> = first.into_iter().map(Into::into).collect();
    for term in site.code.split(sum, "+") {
        let (found, text) = (site.snippet.type_of(term.clone()), site.code.slice(term));
        parts.push(match found.name() {
            "string" => text.into(),
            // Before any text, numbers are added to each other.
            _ if found.is_integer() && !parts.is_empty() => format!("Strings.toString({text})"),
            "address" => format!("Strings.toHexString({text})"),
            _ => return None,
        });
    }
    Some(format!("string.concat({})", parts.join(", ")))
}

/// `text += more`.
pub fn append(site: &Site) -> Option<Repair> {
    let [target, more] =
        <[Tokens; 2]>::try_from(site.code.split(site.tokens.clone(), "+=")).ok()?;
    let text = site.code.slice(target.clone());
    let joined = concatenation(site, more, Some(text))
        .filter(|_| site.snippet.type_of(target).name() == "string")?;
    Some(site.replace(Conversion, format!("{text} = {joined}")))
}

/// `!count`.
pub fn negation(site: &Site) -> Option<Repair> {
    let operand = site.tokens.start + 1..site.tokens.end;
    let from = site.between("to type ", ". ").filter(|_| site.code.at(site.tokens.start) == "!")?;
    let test = truth(site, operand, from, false)?;
    Some(site.replace(Conversion, site.code.fitted(&site.tokens, test)))
}

/// A `require` of something that is no `bool`. solc does not say what it is instead.
pub fn requirement(site: &Site) -> Option<Repair> {
    let (code, open) = (site.code, site.tokens.end);
    let condition = code.arguments(open).filter(|_| site.text() == "require")?.first()?.clone();
    let call =
        code.partner(condition.end - 1).filter(|_| code.operand_from(condition.start) == condition);
    // Ether's `transfer` returns nothing, and reverts by itself.
    if call.is_some_and(|open| {
        code.before(open) == "transfer"
            && code.before(open - 1) == "."
            && code.arguments(open).is_some_and(|it| it.len() == 1)
    }) {
        return Some(site.snippet.replace(
            Conversion,
            site.tokens.start..code.next(open),
            code.slice(condition),
        ));
    }
    let found = site.snippet.type_of(condition.clone()).to_string();
    Some(site.snippet.replace(Conversion, condition.clone(), truth(site, condition, &found, true)?))
}
