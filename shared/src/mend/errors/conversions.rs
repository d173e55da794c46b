//! Values of one type where another is wanted, when only one reading makes sense.

use super::Site;
use crate::mend::MendKind::Conversion;
use crate::mend::code::{Tokens, among};
use crate::mend::repair::Repair;
use crate::mend::types::Type;

/// The type given and the type wanted, as solc words them.
pub fn types<'a>(site: &Site<'a>) -> Option<(&'a str, &'a str)> {
    if let Some(from) = site.between("implicit conversion from ", " to ") {
        return Some((from, site.between(&format!("from {from} to "), " requested")?));
    }
    let from = site.between("ype ", " is not implicitly")?;
    let to = site.between("expected type ", ". ")?;
    Some((from, to.trim_start_matches("(type of first return variable) ")))
}

pub fn mismatch(site: &Site) -> Option<Repair> {
    let (from, to) = types(site)?;
    converted(site, site.tokens.clone(), from, to)
}

pub fn converted(site: &Site, tokens: Tokens, from: &str, to: &str) -> Option<Repair> {
    let new = conversion(site, tokens.clone(), from, to)?;
    Some(site.snippet.replace(Conversion, tokens, new))
}

pub fn conversion(site: &Site, tokens: Tokens, from: &str, to: &str) -> Option<String> {
    let (code, text) = (site.code, site.code.slice(tokens.clone()));
    let enum_name = to.strip_prefix("enum ").and_then(|it| it.rsplit('.').next());
    let members = enum_name.and_then(|name| site.snippet.names.enums.get(name));
    Some(match (from, to) {
        ("address", "address payable") => format!("payable({text})"),
        ("int_const 0", "address") => "address(0)".into(),
        ("int_const 0", "address payable") => "payable(address(0))".into(),
        ("int_const 0", "bool") => "false".into(),
        ("int_const 1", "bool") => "true".into(),
        _ if from.starts_with("function ()") && from.contains("returns") => format!("{text}()"),
        (_, "bool") if site.snippet.is_condition(&tokens) => {
            code.fitted(&tokens, truth(site, tokens.clone(), from, true)?)
        }
        (_, "address") if from.starts_with("contract ") => format!("address({text})"),
        ("address" | "address payable", _) if to.starts_with("contract I") => {
            format!("{}({text})", &to["contract ".len()..])
        }
        (_, "uint8" | "uint256") if from.starts_with("enum ") => format!("{to}({text})"),
        (_, "bytes memory") if from.starts_with("string ") => format!("bytes({text})"),
        _ => {
            let numbered = from
                .strip_prefix("int_const ")
                .and_then(|it| members?.get(it.parse::<usize>().ok()?));
            let spelt = members?.iter().find(|it| {
                code.is_string(tokens.start)
                    && it.eq_ignore_ascii_case(text.trim_matches(['"', '\'']))
            });
            format!("{}.{}", enum_name?, numbered.or(spelt)?)
        }
    })
}

/// The test that other languages make of a number, an address or a text.
pub fn truth(site: &Site, tokens: Tokens, from: &str, holds: bool) -> Option<String> {
    let code = site.code;
    if let [left, right] = &code.split(tokens.clone(), "=")[..] {
        return holds
            .then(|| format!("{} == {}", code.slice(left.clone()), code.slice(right.clone())));
    }
    // solc gives these the type of their operands, and reports the operator too.
    if code.outermost(tokens.clone()).any(|at| among("! && ||", code.at(at))) {
        return None;
    }
    let (text, sign) = (code.slice(tokens.clone()), if holds { "!=" } else { "==" });
    match from.split(' ').next()? {
        "address" => Some(format!("{text} {sign} address(0)")),
        "string" => Some(format!("bytes({text}).length {sign} 0")),
        name if Type::named(name).is_integer() => {
            Some(format!("{} {sign} 0", code.as_operand(tokens)))
        }
        _ => None,
    }
}

pub fn address_literal(site: &Site) -> Option<Repair> {
    if site.code.is_zero(site.tokens.clone()) {
        return Some(site.replace(Conversion, "address(0)"));
    }
    // Mixed case is a checksum, and a wrong one means a wrong address. So does a wrong length.
    let digits = site.text().strip_prefix("0x")?;
    let has_no_checksum = digits == digits.to_lowercase() || digits == digits.to_uppercase();
    let checksummed = site.between("Correct checksummed address: \"", "\"")?;
    (digits.len() == 40 && has_no_checksum).then(|| site.replace(Conversion, checksummed))
}

/// `keccak256(a, b)` or `keccak256(text)`.
pub fn hashed(site: &Site) -> Option<Repair> {
    let is_call = site.message.starts_with("Wrong argument count");
    let open = if is_call { site.tokens.start + 1 } else { site.tokens.start.checked_sub(1)? };
    let inside = site
        .code
        .inside(open)
        .filter(|_| among("keccak256 sha256 ripemd160", site.code.before(open)))?;
    let packed = format!("abi.encodePacked({})", site.code.slice(inside.clone()));
    Some(site.snippet.replace(Conversion, inside, packed))
}

/// `a.transfer` on a plain address: with an amount it pays ether, with a recipient too a token.
pub fn payee(site: &Site) -> Option<Repair> {
    let holder = site.tokens.start..site.tokens.end.checked_sub(2)?;
    let wrapper =
        match (site.code.before(site.tokens.end), site.code.arguments(site.tokens.end)?.len()) {
            (_, 1) => "payable",
            ("transfer", 2) => "IERC20",
            _ => return None,
        };
    Some(site.snippet.replace(
        Conversion,
        holder.clone(),
        format!("{wrapper}({})", site.code.slice(holder)),
    ))
}

/// `assert` takes no message.
pub fn assertion(site: &Site) -> Option<Repair> {
    let start = site.tokens.start;
    (site.code.at(start) == "assert" && site.code.arguments(start + 1)?.len() == 2)
        .then(|| site.snippet.replace(Conversion, start..start + 1, "require"))
}
