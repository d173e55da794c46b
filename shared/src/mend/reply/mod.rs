//! Reads a reply written as Solidity into SmartFSM values, whatever is wrong with the rest of it.

mod declarations;
mod functions;
mod modifiers;

use super::code::{Code, among};
use crate::fsm::{
    Constant, Constructor, CustomError, Enum, Event, Function, Parameter, Struct, Variable,
};
use crate::text::normalize;

/// A header or declaration ends within so many tokens, which keeps the reading of prose linear.
const MAX_DECLARATION_TOKENS: usize = 256;

/// What a reply declares, in its order. Interfaces and libraries are left out.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Reply {
    /// The name of its last contract, if it has one.
    pub contract_name: String,
    pub bases: Vec<String>,
    pub functions: Vec<WrittenFunction>,
    /// Absent if it was cut off.
    pub constructor: Option<Constructor>,
    pub modifiers: Vec<Modifier>,
    pub variables: Vec<Variable>,
    pub constants: Vec<Constant>,
    pub structs: Vec<Struct>,
    pub enums: Vec<Enum>,
    pub events: Vec<Event>,
    pub errors: Vec<CustomError>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct WrittenFunction {
    /// It has no body if it was cut off: half a body could compile and lack its last effect.
    pub function: Function,
    /// As they are applied, such as `onlyRole(MINTER)`. See [`Reply::with_modifiers`].
    pub modifiers: Vec<String>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Modifier {
    pub name: String,
    pub parameters: Vec<Parameter>,
    pub body: String,
}

impl Reply {
    /// The last whole function of that name, since a reply may quote a fault before it mends it.
    pub fn function(&self, name: &str) -> Option<&WrittenFunction> {
        self.functions.iter().rfind(|it| it.function.name == name && it.function.body.is_some())
    }
}

/// Reads a whole contract or loose members, cut off or not, with or without prose and fences.
pub fn functions_in(text: &str) -> Reply {
    let text = normalize(text);
    let code = Code::new(&text);
    let declares_type = |at: &usize| among("struct enum interface contract", code.before(*at));
    let types = code.all().filter(declares_type).map(|at| code.at(at)).collect();
    let mut reader = Reader { code: &code, types, reply: Reply::default() };
    let mut at = 0;
    while at < code.len() {
        at = reader.member(at).unwrap_or(at + 1);
    }
    reader.reply
}

struct Reader<'a> {
    code: &'a Code<'a>,
    types: std::collections::HashSet<&'a str>,
    reply: Reply,
}

impl Reader<'_> {
    /// Reads what starts at a token, if anything does, and returns the token after it.
    fn member(&mut self, at: usize) -> Option<usize> {
        let code = self.code;
        match code.at(at) {
            _ if functions::starts_function(code, at) => self.function(at),
            "interface" | "library" if code.is_name(at + 1) => Some(code.next(self.opening(at)?)),
            "contract" if among("is {", code.at(at + 2)) => self.contract(at),
            "struct" => self.structure(at),
            "enum" => self.enumeration(at),
            "event" | "error" => self.signal(at),
            _ if code.starts_line(at) || among("; { }", code.before(at)) => self.variable(at),
            _ => None,
        }
    }

    /// The brace that ends the header at `start`. A sentence has none.
    fn opening(&self, start: usize) -> Option<usize> {
        let code = self.code;
        let mut later = code.outermost(start + 1..start + MAX_DECLARATION_TOKENS);
        let end = later.find(|at| among("{ } ; . ` ``` function contract", code.at(*at)))?;
        (code.at(end) == "{").then_some(end)
    }

    fn contract(&mut self, at: usize) -> Option<usize> {
        let (code, open) = (self.code, self.opening(at)?);
        self.reply.contract_name = code.at(at + 1).into();
        let bases = code.split((at + 3).min(open)..open, ",").into_iter();
        self.reply.bases = bases.map(|base| code.slice(base).into()).collect();
        Some(open + 1)
    }
}
