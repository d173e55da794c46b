//! Members, indices and calls that a type does not have, and variables of the wrong type.

use super::Site;
use super::undeclared::near_miss;
use crate::fsm::{Element, Fsm};
use crate::mend::MendKind::{Conversion, Declaration, OldSyntax, Spelling};
use crate::mend::code::among;
use crate::mend::repair::{Repair, rewrite};
use crate::mend::survey::Step;
use crate::mend::tidy::retyped;
use crate::mend::types::Type;

/// Gives a variable of the statement the type that all its uses agree on, if its own is not that.
pub fn retype(site: &Site) -> Option<Repair> {
    let (survey, code) = (site.survey, site.code);
    let mut references =
        code.statement_around(site.tokens.start).filter(|at| code.is_reference(*at));
    references.find_map(|at| {
        let name = Some(code.at(at)).filter(|name| site.snippet.local(name).is_none())?;
        let index = survey.fsm.variables.iter().position(|it| it.name == name)?;
        let (declared, uses) = (&survey.names.values[name], survey.uses(name));
        let mut misfits = uses.iter().filter(|it| !survey.names.fits(declared, it));
        // A value that is only compared or tested may be right, and the comparison wrong.
        let is_firm = misfits.any(|it| {
            let is_caller = matches!(it.slot, crate::mend::slot::Slot::Caller(..));
            let misses_shape = !survey
                .names
                .fits(declared, &crate::mend::survey::Use { value: Type::Unknown, ..it.clone() });
            it.writes || is_caller || misses_shape
        });
        // An enum or a contract is chosen on purpose, and `1` is a way to write `true`.
        let is_chosen = matches!(declared, Type::Named(_))
            && !declared.is_built_in()
            && uses.iter().all(|it| it.steps.is_empty());
        let is_flag = declared.name() == "bool"
            && uses.iter().all(|it| it.steps.is_empty() && among("0 1", site.text()));
        let is_length = among("string bytes", declared.name())
            && uses.iter().any(|it| it.steps == [Step::Length]);
        (is_firm && !is_chosen && !is_flag && !is_length).then_some(())?;
        Some(retyped(survey, index, survey.names.infer(name, Type::Unknown, &uses)?))
    })
}

pub fn missing(site: &Site) -> Option<Repair> {
    let (code, names) = (site.code, &site.survey.names);
    let at = site.tokens.end - 1;
    let (member, holder) = (code.at(at), site.tokens.start..at.checked_sub(1)?);
    let (text, found) = (code.slice(holder.clone()), site.snippet.type_of(holder.clone()));
    let wrap = |wrapper: &str| {
        Some(site.snippet.replace(Conversion, holder.clone(), format!("{wrapper}({text})")))
    };
    let respell = |right: &str| {
        site.snippet.replace(Spelling, site.tokens.clone(), format!("{text}.{right}"))
    };
    if let Some(members) = names.enums.get(text) {
        return near_miss(member, members.iter().copied()).map(respell);
    }
    if let Some(fields) = names.structs.get(found.name()) {
        let used = site.snippet.use_at(holder.start, site.tokens.end);
        let suitable = fields.iter().filter(|(_, of_type)| names.fits(of_type, &used));
        let near = near_miss(member, suitable.map(|it| &*it.0));
        return near.map(respell).or_else(|| new_field(site, found.name(), member));
    }
    let is_called = code.at(at + 1) == "(";
    match member {
        "length" if found.name() == "string" => wrap("bytes"),
        "balance" if site.message.contains("in contract ") && !is_called => wrap("address"),
        "balanceOf" | "allowance" | "totalSupply" | "safeTransfer"
            if found.is_address() && is_called =>
        {
            wrap("IERC20")
        }
        // ERC-20 and ERC-721 share these, and only ERC-20 returns a result.
        "transferFrom" | "approve"
            if found.is_address()
                && site.snippet.is_condition(&code.operand_from(holder.start)) =>
        {
            wrap("IERC20")
        }
        "ownerOf" if found.is_address() => wrap("IERC721"),
        "size" | "count" if matches!(found, Type::Array(..)) => Some(respell("length")),
        "append" | "add" if matches!(found, Type::Array(..)) => Some(respell("push")),
        _ => None,
    }
}

/// Adds a field that something stores in. Where the struct is built by position, it starts as zero.
fn new_field(site: &Site, holder: &str, field: &str) -> Option<Repair> {
    let survey = site.survey;
    let inferred = survey.names.infer_field(field, &survey.field_uses(holder))?;
    let count = survey.names.structs[holder].len();
    let built = survey
        .references(holder)
        .into_iter()
        .filter(|(it, at)| it.code.at(at + 1) == "(" && it.code.at(at + 2) != "{");
    let mut slots: Vec<_> = built.map(|(it, _)| it.slot).collect();
    slots.dedup();
    let zero = inferred.of_type.zero().or(slots.is_empty().then(String::new))?;
    let item = survey.fsm.items.iter().position(|it| it.name == holder);
    let sentence =
        format!("`{holder}` got the field `{} {field}`, as its uses show.", inferred.of_type);
    let (holder, field) = (holder.to_owned(), inferred.of_type.parameter(field));
    Some(Repair::change(
        Declaration,
        item.map_or(Element::Contract, Element::Item),
        sentence,
        move |fsm: &mut Fsm| {
            inferred.declare_structs(fsm);
            let own = fsm.items.iter_mut().filter(|it| it.name == holder).map(|it| &mut it.fields);
            let mut lists = own.chain(
                fsm.structs.iter_mut().filter(|it| it.name == holder).map(|it| &mut it.fields),
            );
            lists.next().into_iter().for_each(|fields| fields.push(field.clone()));
            for slot in slots {
                rewrite(fsm, slot, |code, at| {
                    let open = code
                        .partner(at)
                        .filter(|open| *open < at && code.before(*open) == holder)?;
                    (code.arguments(open)?.len() >= count && code.at(open + 1) != "{")
                        .then(|| format!(", {zero})"))
                });
            }
        },
    ))
}

/// `Line({buyer: x})`, where the struct has more fields, which then start as zero.
pub fn missing_fields(site: &Site) -> Option<Repair> {
    let (code, start) = (site.code, site.tokens.start);
    let (fields, inside) = (
        site.survey.names.structs.get(code.at(start))?,
        code.inside(start + 2).filter(|_| code.at(start + 2) == "{")?,
    );
    let given: Vec<_> =
        code.split(inside.clone(), ",").into_iter().map(|it| code.at(it.start)).collect();
    if let Some(extra) = given.iter().find(|name| fields.iter().all(|it| it.0 != **name)) {
        return new_field(site, code.at(start), extra);
    }
    let missing = fields.iter().filter(|it| !given.contains(&&*it.0));
    let zeros: String = missing
        .map(|(name, it)| Some(format!(", {name}: {}", it.zero()?)))
        .collect::<Option<_>>()?;
    let clause = format!("the fields that `{}(…)` left out start as zero", code.at(start));
    (!given.is_empty()).then(|| {
        site.snippet
            .replace(Conversion, inside.end..inside.end, zeros)
            .saying(site.snippet, &clause)
    })
}

pub fn new_struct(site: &Site) -> Option<Repair> {
    let name = site.code.before(site.tokens.end);
    site.survey.names.structs.contains_key(name).then(|| site.replace(Conversion, name))
}

/// `balances(a)` or `total()`, as a getter is called from outside.
pub fn called_value(site: &Site) -> Option<Repair> {
    let code = site.code;
    let open = code.partner(site.tokens.end - 1)?;
    let (value, arguments) = (site.tokens.start..open, code.arguments(open)?);
    let found = site.snippet.type_of(value.clone());
    let is_keyed = matches!(found, Type::Mapping(..) | Type::Array(..));
    let indices: String =
        arguments.iter().map(|it| format!("[{}]", code.slice(it.clone()))).collect();
    (found.is_known() && is_keyed != arguments.is_empty())
        .then(|| site.replace(Conversion, format!("{}{indices}", code.slice(value))))
}

/// `balanceOf[a]`, where that is a function and the value is only read.
pub fn indexed_function(site: &Site) -> Option<Repair> {
    let (code, start) = (site.code, site.tokens.start);
    let whole = code.operand_from(start);
    let keys = code
        .outermost(site.tokens.end..whole.end)
        .map(|at| Some(code.slice(code.inside(at).filter(|_| code.at(at) == "[")?)));
    let keys: Vec<_> = keys.collect::<Option<_>>()?;
    // Inside that very function, a call would never end.
    let is_own = site.snippet.function().is_some_and(|it| it.name == site.text());
    let is_read = site.message.contains("(is function")
        && !site.snippet.use_at(start, site.tokens.end).writes;
    (is_read && !is_own).then(|| {
        site.snippet.replace(Conversion, whole, format!("{}({})", site.text(), keys.join(", ")))
    })
}

/// `list.length--`, `list.length = 0` and `list = []`.
pub fn resized(site: &Site) -> Option<Repair> {
    let (code, tokens) = (site.code, &site.tokens);
    let is_empty = site.text() == "[]" && code.before(tokens.start) == "=";
    let list = code.operand_before(if is_empty {
        tokens.start - 1
    } else {
        tokens.end.checked_sub(2)?
    })?;
    let name = code.slice(list.clone());
    let (end, new) = match () {
        _ if is_empty => (tokens.end, format!("delete {name}")),
        _ if code.reads(tokens.end, "= 0 ;") => (tokens.end + 2, format!("delete {name}")),
        _ if code.reads(tokens.end, "-- ;") => (tokens.end + 1, format!("{name}.pop()")),
        _ => return None,
    };
    code.starts_statement(list.start).then(|| site.snippet.replace(OldSyntax, list.start..end, new))
}
