//! Slips that stop solc's parser, which reports only the first, and habits from other languages.

use super::Rule;
use crate::fsm::code::is_word_character;
use crate::mend::MendKind::Syntax;
use crate::mend::code::among;
use crate::mend::repair::{Repair, quoted};
use crate::mend::survey::Snippet;
use crate::mend::types::{LOCATIONS, Type, is_elementary};

pub const RULES: &[Rule] = &[
    operator,
    unit,
    unicode,
    revert,
    null,
    own_member,
    named_fields,
    object,
    membership,
    stray_semicolon,
    missing_semicolon,
];

fn operator(snippet: &Snippet, at: usize) -> Option<Repair> {
    let code = &snippet.code;
    let is_between = || code.ends_operand(at.wrapping_sub(1)) && !snippet.is_declared(code.at(at));
    let new = match code.at(at) {
        "===" => "==",
        "!==" => "!=",
        "and" if is_between() && code.at(at + 1) == "require" => {
            let bytes = code.end_before(at)..code.start_of(at + 1);
            let start = code.statement_around(at).start;
            let repair =
                snippet.replace_bytes(Syntax, bytes, format!(";{}", code.line_break(start)));
            return (code.at(start) == "require").then(|| {
                repair.saying(snippet, "two checks joined by `and` became two statements")
            });
        }
        // In prose these are words, and no comparison is near.
        "and" | "or" if is_between() && has_operator(snippet) => {
            if code.at(at) == "and" {
                "&&"
            } else {
                "||"
            }
        }
        "True" | "False" if !snippet.is_declared(code.at(at)) && code.is_reference(at) => {
            if code.at(at) == "True" { "true" } else { "false" }
        }
        _ => return None,
    };
    Some(snippet.replace(Syntax, at..at + 1, new))
}

fn has_operator(snippet: &Snippet) -> bool {
    snippet.code.all().any(|at| among("== != < > <= >= ! (", snippet.code.at(at)))
}

fn unit(snippet: &Snippet, at: usize) -> Option<Repair> {
    let code = &snippet.code;
    let word = code.at(at + 1);
    let new = match word {
        _ if !code.is_number(at) || snippet.is_declared(word) => return None,
        "second" | "minute" | "hour" | "day" | "week" => format!("{word}s"),
        "eth" | "ETH" | "Ether" | "ethers" => "ether".into(),
        _ => return None,
    };
    Some(snippet.replace(Syntax, at..at + 2, format!("{} {new}", code.at(at))))
}

fn unicode(snippet: &Snippet, at: usize) -> Option<Repair> {
    let code = &snippet.code;
    let text = code.at(at);
    let is_closed = code.is_string(at) && text.ends_with(&text[..1]);
    (is_closed && !text.is_ascii() && code.before(at) != "unicode").then(|| {
        let touches_word = code.text[..code.start_of(at)].ends_with(is_word_character);
        let gap = if touches_word { " " } else { "" };
        snippet.replace(Syntax, at..at + 1, format!("{gap}unicode{text}"))
    })
}

/// `revert;`, `revert "why";` and `revert Late;`.
fn revert(snippet: &Snippet, at: usize) -> Option<Repair> {
    let code = &snippet.code;
    let next = code.at(at + 1);
    let (end, new) = match (code.at(at), code.at(at + 2)) {
        ("revert", _) if next == ";" => (at + 1, "revert()".into()),
        ("revert", ";") if code.is_string(at + 1) => (at + 2, format!("revert({next})")),
        ("revert" | "emit", ";") if code.is_name(at + 1) => {
            (at + 2, format!("{} {next}()", code.at(at)))
        }
        _ => return None,
    };
    Some(snippet.replace(Syntax, at..end, new))
}

fn null(snippet: &Snippet, at: usize) -> Option<Repair> {
    let code = &snippet.code;
    if code.at(at) != "null" || !among("== != =", code.before(at)) {
        return None;
    }
    let zero = snippet.type_of(code.operand_before(at - 1)?).zero()?;
    Some(snippet.replace(Syntax, at..at + 1, zero))
}

/// `this.owner` or `self.owner`, for a variable.
fn own_member(snippet: &Snippet, at: usize) -> Option<Repair> {
    let code = &snippet.code;
    let name = code.at(at + 2);
    let is_own = among("this self", code.at(at))
        && code.at(at + 1) == "."
        && !snippet.is_declared(code.at(at));
    let is_variable =
        is_own && snippet.names.values.contains_key(name) && snippet.local(name).is_none();
    (is_variable && !among("( .", code.at(at + 3)))
        .then(|| snippet.replace(Syntax, at..at + 3, name))
}

/// `Bid(size: 1)`.
fn named_fields(snippet: &Snippet, at: usize) -> Option<Repair> {
    let code = &snippet.code;
    let is_labelled = code.is_name(at) && code.at(at + 1) == "(" && code.at(at + 3) == ":";
    let inside = code.inside(at + 1).filter(|it| is_labelled && code.is_name(it.start))?;
    Some(snippet.replace(Syntax, inside.clone(), format!("{{{}}}", code.slice(inside))))
}

/// `bid = {size: 1}`.
fn object(snippet: &Snippet, at: usize) -> Option<Repair> {
    let code = &snippet.code;
    if code.before(at) != "=" || !code.opens_options(at) {
        return None;
    }
    let (found, whole) =
        (snippet.type_of(code.operand_before(at - 1)?), at..code.inside(at)?.end + 1);
    let built = format!("{found}({})", code.slice(whole.clone()));
    snippet.names.structs.contains_key(found.name()).then(|| snippet.replace(Syntax, whole, built))
}

/// `msg.sender in members`, where that maps to `bool`.
fn membership(snippet: &Snippet, at: usize) -> Option<Repair> {
    let code = &snippet.code;
    let key = Some(at).filter(|at| code.at(*at) == "in").and_then(|at| code.operand_before(at))?;
    let set = code.operand_from(at + 1);
    let Type::Mapping(_, value) = snippet.type_of(set.clone()) else { return None };
    let (whole, new) = (key.start..set.end, format!("{}[{}]", code.slice(set), code.slice(key)));
    (value.name() == "bool" && snippet.is_condition(&whole))
        .then(|| snippet.replace(Syntax, whole, new))
}

fn stray_semicolon(snippet: &Snippet, at: usize) -> Option<Repair> {
    let code = &snippet.code;
    let in_loop_head = || (0..at).any(|open| code.before(open) == "for" && code.next(open) > at);
    (snippet.slot.is_body()
        && code.at(at) == ";"
        && code.starts_block_statement(at)
        && !in_loop_head())
    .then(|| {
        snippet.replace(Syntax, at..at + 1, "").saying(snippet, "a semicolon too many was removed")
    })
}

/// An operand ends a line or a block, and what follows cannot continue it.
fn missing_semicolon(snippet: &Snippet, at: usize) -> Option<Repair> {
    let code = &snippet.code;
    let (last, next) = (code.at(at), code.at(at + 1));
    let is_end =
        code.ends_operand(at) || among("++ --", last) && code.ends_operand(at.wrapping_sub(1));
    let is_word = next.starts_with(|first: char| first.is_ascii_alphabetic() || first == '_');
    let starts_tuple = next == "(" && code.at(code.next(at + 1)) == "=";
    let is_new =
        (is_word || starts_tuple) && code.starts_line(at + 1) && !among("returns and or", next);
    let closes_block = next == "}" && !code.ends_operand(at + 1);
    if !(snippet.slot.is_body() && is_end && (is_new || closes_block)) {
        return None;
    }
    let start = code.statement_around(at).start;
    let is_nested =
        code.outermost(start..code.len()).any(|open| open <= at && code.next(open) > at + 1);
    // A declaration may be broken between its type and its name.
    let is_type = among(LOCATIONS, last)
        || is_elementary(last)
        || Type::at(code, start).is_some_and(|it| it.1 == at + 1);
    // Only a call, an assignment or a jump is a statement; a line of prose is none.
    let line = (start..=at).rfind(|it| code.starts_line(*it)).unwrap_or(start);
    let acts = (start..=at)
        .any(|it| among("( = += -= *= /= ++ -- return delete break continue throw", code.at(it)));
    let is_declaration =
        Type::at(code, start).is_some_and(|(found, end)| found.is_built_in() && end == at);
    let is_statement =
        among("break continue throw", last) || (!is_type && (acts || is_declaration));
    (is_statement && !is_nested).then(|| {
        let clause = format!("a semicolon was added after {}", quoted(code.slice(line..at + 1)));
        snippet.replace(Syntax, at + 1..at + 1, ";").saying(snippet, &clause)
    })
}
