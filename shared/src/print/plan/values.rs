//! Reads initial values, which may be JSON, Solidity or prose, and tells which variables stay fixed.

use serde_json::Value;

use super::Plan;
use super::libraries::is_library;
use super::types::{Class, Type};
use crate::fsm::Constant;
use crate::print::text::identifier::{UNITS, among, is_reserved};
use crate::print::text::prose::string_literal;
use crate::print::text::snippet;
use crate::print::text::tokens::Tokens;

/// What people write for "nothing yet", in lower case and without spaces.
const NOTHING: &str = " null nil none n/a - unset undefined default empty {} [] \"\" '' emptymapping \
    emptyarray emptylist emptystring zero zeroaddress false 0 0x address(0) address(0x0) bytes32(0)";

pub enum Initial {
    /// The type's zero.
    Zero,
    Code(String),
    Unreadable,
}

/// Whether it is arithmetic on literal numbers.
pub fn is_number(value: &Value) -> bool {
    let Value::String(text) = value else { return value.is_number() };
    let tokens = Tokens::new(text);
    let is_arithmetic = |at| {
        tokens.is_number(at)
            || among(UNITS, tokens.at(at))
            || among("+ - * / ** ( ) .", tokens.at(at))
    };
    tokens.len() > 0 && tokens.all().all(is_arithmetic)
}

pub fn text_of(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), String::from)
}

impl Plan<'_> {
    /// `is_local` tells the constructor's parameters.
    pub fn initial(&self, value: &Value, type_: &Type, is_local: &dyn Fn(&str) -> bool) -> Initial {
        let text = text_of(value);
        let is_known = |name: &str| is_local(name) || self.is_declared(name);
        if type_.text == "string" && !value.is_null() {
            let is_code = text.ends_with(['"', '\''])
                || is_local(&text)
                || self.types.constants.contains(&text);
            return match snippet::expression(&text) {
                Ok(code)
                    if is_code
                        && Tokens::new(&code).names().all(|it| is_known(it) || it == "unicode") =>
                {
                    let inner = code
                        .get(1..code.len() - 1)
                        .filter(|_| !code.is_ascii() && code.starts_with(['"', '\'']));
                    Initial::Code(inner.map_or(code.clone(), string_literal))
                }
                _ if text.is_empty() => Initial::Zero,
                _ => Initial::Code(string_literal(&text)),
            };
        }
        if let Some(member) = self.member_of(&type_.text, text.trim()) {
            return Initial::Code(member);
        }
        let plain = text.to_lowercase().replace(' ', "");
        let is_zeros = plain.strip_prefix("0x").is_some_and(|it| it.trim_matches('0').is_empty());
        if (among(NOTHING, &plain) && !is_known(text.trim())) || is_zeros || plain == "false" {
            return Initial::Zero;
        }
        let code = snippet::expression(&text).ok().filter(|code| {
            !value.is_object()
                && Tokens::new(code).names().all(|name| is_known(name) || is_reserved(name))
        });
        code.and_then(|code| fitted(code, type_)).map_or(Initial::Unreadable, Initial::Code)
    }

    pub fn is_parameter(&self, name: &str) -> bool {
        self.fsm.constructor.iter().flat_map(|it| &it.parameters).any(|it| it.name == name)
    }

    fn is_declared(&self, name: &str) -> bool {
        self.namespace.has(name) || self.aliases.contains_key(name) || is_library(name)
    }

    /// `Colour.Red`, for `Red`.
    fn member_of(&self, type_name: &str, member: &str) -> Option<String> {
        let members = self.enum_members.get(type_name)?;
        let by_number = || members.get(member.parse::<usize>().ok()?);
        let (_, printed) =
            members.iter().find(|(written, _)| written == member).or_else(by_number)?;
        Some(format!("{type_name}.{printed}"))
    }

    /// Whether only the constructor or its initial value sets the variable.
    pub fn is_immutable(&self, index: usize) -> bool {
        let variable = &self.fsm.variables[index];
        let (usage, names) = (&self.usage, [&variable.name, &self.names.variables[index]]);
        let is_set_up =
            names.iter().any(|name| usage.written_in_constructor.contains(name.as_str()));
        let has_value = |type_: &Type| match self
            .initial(&variable.initial_value, type_, &|it| self.is_parameter(it))
        {
            Initial::Code(_) => !is_set_up,
            Initial::Zero => is_set_up,
            Initial::Unreadable => false,
        };
        let is_counter = |name| {
            self.names
                .machines
                .iter()
                .any(|it| it.item.as_ref().is_some_and(|it| it.counter.as_ref() == Some(name)))
        };
        self.types.read(&variable.type_name).is_some_and(|it| it.class == Class::Value && has_value(&it))
            && !names.iter().any(|name| usage.written_later.contains(name.as_str()) || is_counter(name))
            // The function that writes it may be one that is still to be written.
            && !self.awaits_bodies
    }

    /// Whether a constant's value is known when compiling. Otherwise it is printed as a variable.
    pub fn is_constant(&self, constant: &Constant) -> bool {
        let Some(type_) = self.types.read(&constant.type_name).filter(Type::is_key) else {
            return false;
        };
        let value = self.initial(&constant.value.as_str().into(), &type_, &|_| false);
        let is_fixed =
            |name| !among("msg block tx this", name) && !self.variable_names.contains(name);
        match value {
            Initial::Code(code) => Tokens::new(&code).names().all(is_fixed),
            Initial::Zero => type_.zero().is_some() && !constant.value.is_empty(),
            Initial::Unreadable => false,
        }
    }
}

/// The expression as a value of the type, unless it plainly cannot be one.
fn fitted(code: String, type_: &Type) -> Option<String> {
    let name = type_.text.as_str();
    let tokens = Tokens::new(&code);
    let is_literal = tokens.names().all(|word| among(UNITS, word) || among("true false", word));
    let digits = code.strip_prefix("0x").filter(|it| it.bytes().all(|it| it.is_ascii_hexdigit()));
    let is_address = name.starts_with("address") || is_library(name);
    if (code == "msg.sender" && !is_address)
        || (code.starts_with("block.timestamp") && name != "uint256")
    {
        return None;
    }
    if is_address {
        let address = match digits {
            // solc wants a checksum, which digits of one case do not carry.
            Some(digits)
                if digits.len() == 40
                    && [digits.to_lowercase(), digits.to_uppercase()].contains(&digits.into()) =>
            {
                format!("address(bytes20(hex\"{digits}\"))")
            }
            Some(digits) if digits.len() == 40 => code,
            _ if is_literal => return None,
            _ => code,
        };
        let cast = name.strip_prefix("address").map_or(name, str::trim);
        let is_cast = cast.is_empty() || address.starts_with(&format!("{cast}("));
        return Some(if is_cast { address } else { format!("{cast}({address})") });
    }
    let fits = if !is_literal {
        type_.class != Class::Stored
    } else if type_.is_integer() {
        let bits: i32 = name.trim_start_matches(char::is_alphabetic).parse().unwrap_or(256);
        let bits = bits - i32::from(name.starts_with('i'));
        let is_too_large = magnitude(&code).is_some_and(|it| it > 2f64.powi(bits) - 1.0);
        let is_fraction = code.contains('.') && !code.contains(char::is_alphabetic);
        let is_negative = code.starts_with('-') && name.starts_with('u');
        is_number(&code.as_str().into()) && !(is_too_large || is_fraction || is_negative)
    } else if name.ends_with(']') {
        code.starts_with('[')
    } else if let Some(size) = name.strip_prefix("bytes") {
        code.starts_with('"') || digits.is_some_and(|it| size.parse() == Ok(it.len() / 2))
    } else {
        name == "bool" && among("true false", &code)
    };
    fits.then_some(code)
}

/// Roughly the value of a product such as `5 * 10 ** 18` or `2 ether`.
fn magnitude(code: &str) -> Option<f64> {
    let code = code.replace("**", "^").replace("ether", "* 1e18").replace([' ', '_'], "");
    let power = |factor: &str| {
        let (base, exponent) = factor.split_once('^').unwrap_or((factor, "1"));
        Some(base.parse::<f64>().ok()?.powi(exponent.parse().ok()?))
    };
    code.split('*').map(power).product()
}

impl Type {
    pub fn zero(&self) -> Option<&'static str> {
        match self.text.as_str() {
            "bool" => Some("false"),
            "address" => Some("address(0)"),
            "address payable" => Some("payable(0)"),
            "string" | "bytes" => Some("\"\""),
            name if self.is_integer() || (name.starts_with("bytes") && self.is_key()) => Some("0"),
            _ => None,
        }
    }
}
