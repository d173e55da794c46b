//! Reads variables, constants, structs, enums, events, errors and parameters.

use serde_json::Value;

use super::{MAX_DECLARATION_TOKENS, Reader};
use crate::fsm::{Constant, CustomError, Enum, Event, Parameter, Struct, Variable};
use crate::mend::code::{Tokens, among};
use crate::mend::types::{ATTRIBUTES, LOCATIONS, Type};

impl Reader<'_> {
    pub(super) fn parameters(&self, open: usize) -> Vec<Parameter> {
        let runs = self.code.arguments(open).unwrap_or_default();
        runs.into_iter().map(|run| self.parameter(run)).collect()
    }

    /// `uint256 amount`, or `amount: uint256`. Locations are left to the printer, but for `storage`.
    pub(super) fn parameter(&self, run: Tokens) -> Parameter {
        let code = self.code;
        let has = |word| code.outermost(run.clone()).any(|at| code.at(at) == word);
        let is_attribute = |at| among(ATTRIBUTES, code.at(at)) || among(LOCATIONS, code.at(at));
        let first = run.clone().find(|at| !is_attribute(*at)).unwrap_or(run.start);
        let last = run.end.saturating_sub(1);
        let is_named = last > first && code.is_name(last) && !is_attribute(last);
        let (name, type_tokens) = match code.at(first + 1) {
            ":" => (code.at(first), first + 2..run.end),
            _ if is_named && code.at(last) != "payable" => (code.at(last), first..last),
            _ => ("", first..run.end),
        };
        let written = code.slice(type_tokens);
        let found = Type::read(written, &|name| self.types.contains(name));
        let type_name = match found.is_known() {
            true if has("storage") => format!("{found} storage"),
            true => found.to_string(),
            false => written.into(),
        };
        Parameter { name: name.into(), type_name, indexed: has("indexed"), ..Parameter::default() }
    }

    /// The name and contents of `keyword Name { ... }`.
    fn braced(&self, at: usize) -> Option<(String, Tokens)> {
        let code = self.code;
        let inside =
            code.inside(at + 2).filter(|_| code.is_name(at + 1) && code.at(at + 2) == "{")?;
        // If its brace is missing, the partner is the contract's.
        let mut first = inside.clone().take(MAX_DECLARATION_TOKENS);
        let is_closed = !first.any(|at| among("{ function", code.at(at)));
        is_closed.then(|| (code.at(at + 1).into(), inside))
    }

    pub(super) fn structure(&mut self, at: usize) -> Option<usize> {
        let (name, inside) = self.braced(at)?;
        let fields = self.code.split(inside.clone(), "; ,").into_iter();
        let fields = fields.map(|field| self.parameter(field)).collect();
        self.reply.structs.push(Struct { name, fields, ..Struct::default() });
        Some(inside.end + 1)
    }

    pub(super) fn enumeration(&mut self, at: usize) -> Option<usize> {
        let (name, inside) = self.braced(at)?;
        let members = self.code.split(inside.clone(), "; ,").into_iter();
        let members = members.map(|member| self.code.at(member.start).into()).collect();
        self.reply.enums.push(Enum { name, members, ..Enum::default() });
        Some(inside.end + 1)
    }

    /// An event or an error.
    pub(super) fn signal(&mut self, at: usize) -> Option<usize> {
        let code = self.code;
        let end = code.inside(at + 2).filter(|_| code.is_name(at + 1))?.end + 1;
        if code.at(at + 2) != "(" || !(among("; anonymous", code.at(end)) || code.starts_line(at)) {
            return None;
        }
        let (name, parameters) = (code.at(at + 1).into(), self.parameters(at + 2));
        if code.at(at) == "event" {
            self.reply.events.push(Event { name, parameters, ..Event::default() });
        } else {
            self.reply.errors.push(CustomError { name, parameters, ..CustomError::default() });
        }
        Some(end)
    }

    /// A variable or a constant.
    pub(super) fn variable(&mut self, start: usize) -> Option<usize> {
        let code = self.code;
        let reach = start..start + MAX_DECLARATION_TOKENS;
        let ends_head = |at: &usize| {
            among("; = { }", code.at(*at))
                || (*at > start && code.starts_line(*at) && code.before(*at) != "=>")
        };
        let head = start..code.outermost(reach.clone()).find(ends_head)?;
        let end = code.outermost(head.end..reach.end).find(|at| among("; } ```", code.at(*at)))?;
        if !among("; =", code.at(head.end)) || code.at(end) != ";" {
            return None;
        }
        let has = |words| code.outermost(head.clone()).any(|at| among(words, code.at(at)));
        let Parameter { name, type_name, .. } = self.parameter(head.clone());
        let found = Type::read(&type_name, &|name| self.types.contains(name));
        let is_type = found.is_built_in() || self.types.contains(found.name()) || has(ATTRIBUTES);
        if name.is_empty() || !is_type || !code.is_name(start) {
            return None;
        }
        let value = (head.end + 1).min(end)..end;
        let text = code.slice(value.clone());
        if has("constant") && !text.is_empty() {
            let value = text.into();
            self.reply.constants.push(Constant { name, type_name, value, ..Constant::default() });
        } else {
            let is_plain_string = value.len() == 1 && code.is_string(value.start);
            let initial_value = match serde_json::from_str(text) {
                Ok(literal) if is_plain_string => literal,
                _ if text.is_empty() => Value::Null,
                _ => text.into(),
            };
            let private = has("private internal");
            let variable =
                Variable { name, type_name, initial_value, private, ..Variable::default() };
            self.reply.variables.push(variable);
        }
        Some(end + 1)
    }
}
