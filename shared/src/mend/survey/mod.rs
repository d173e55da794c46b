//! What a machine declares and what its snippets do, as far as can be told without a compiler.

mod inference;
mod names;
mod typing;
mod uses;

use std::rc::Rc;

use super::code::{Code, Tokens, among};
use super::slot::Slot;
use super::types::{LOCATIONS, Type};
use crate::fsm::{Element, Fsm, Function, Parameter};
use crate::print::Printed;
pub use inference::Inferred;
pub use names::{Fields, Names, capitalised, singular};
pub use uses::{Step, Use};

/// A longer snippet is left alone, since some searches look through all of it for each token.
pub const MAX_SNIPPET_BYTES: usize = 16 << 10;

pub struct Survey<'a> {
    pub fsm: &'a Fsm,
    pub names: Rc<Names<'a>>,
    pub snippets: Vec<Snippet<'a>>,
}

pub struct Snippet<'a> {
    pub slot: Slot,
    pub code: Code<'a>,
    pub names: Rc<Names<'a>>,
    pub function: Option<usize>,
    /// Parameters, named returns and what the printer provides for an item.
    pub given: Fields,
    /// Blocks are not told apart: a local counts for the whole snippet.
    pub locals: Vec<Local>,
}

#[derive(Clone)]
pub struct Local {
    pub name: String,
    pub of_type: Type,
    /// From its type to its name.
    pub tokens: Tokens,
}

impl<'a> Survey<'a> {
    pub fn new(fsm: &'a Fsm, printed: &'a Printed) -> Self {
        let names = Rc::new(Names::new(fsm, printed));
        let slots = Slot::all(fsm).into_iter().filter(|(_, text)| text.len() <= MAX_SNIPPET_BYTES);
        let snippets = slots.map(|(slot, text)| Snippet::new(slot, text, names.clone())).collect();
        Self { fsm, names, snippets }
    }

    pub fn snippet(&self, slot: Slot) -> Option<&Snippet<'a>> {
        self.snippets.iter().find(|snippet| snippet.slot == slot)
    }

    /// Every token that `is_wanted`, with its snippet.
    pub fn places(
        &self,
        is_wanted: impl Fn(&Snippet, usize) -> bool,
    ) -> Vec<(&Snippet<'a>, usize)> {
        let all = self.snippets.iter().flat_map(|it| it.code.all().map(move |at| (it, at)));
        all.filter(|(snippet, at)| is_wanted(snippet, *at)).collect()
    }

    /// Where snippets refer to the contract-wide thing of that name.
    pub fn references(&self, name: &str) -> Vec<(&Snippet<'a>, usize)> {
        self.places(|it, at| {
            it.code.at(at) == name && it.code.is_reference(at) && it.local(name).is_none()
        })
    }
}

impl<'a> Snippet<'a> {
    fn new(slot: Slot, text: &'a str, names: Rc<Names<'a>>) -> Self {
        let (code, fsm) = (Code::new(text), names.fsm);
        let function = slot.function(fsm);
        let mut given = Fields::new();
        if let Some(function) = function.map(|index| &fsm.functions[index]) {
            given = names.fields(function.parameters.iter().chain(&function.returns));
            if let (Slot::EventValue(..), Some(body)) = (slot, &function.body) {
                given.extend(locals(&Code::new(body)).into_iter().map(|it| (it.name, it.of_type)));
            }
        } else if let (Slot::Constructor | Slot::BaseCall(_), Some(it)) = (slot, &fsm.constructor) {
            given = names.fields(&it.parameters);
        }
        let provided =
            function.and_then(|index| names.printed.locals.get(&Element::Function(index)));
        given.extend(
            provided.into_iter().flatten().map(|it| (it.name.clone(), names.read(&it.type_name))),
        );
        Self { slot, locals: locals(&code), code, names, function, given }
    }

    pub fn function(&self) -> Option<&'a Function> {
        self.names.fsm.functions.get(self.function?)
    }

    pub fn returns(&self) -> &'a [Parameter] {
        self.function().map_or(&[], |function| &function.returns)
    }

    /// The type of a local or a given name.
    pub fn local(&self, name: &str) -> Option<&Type> {
        let declared = self.locals.iter().find(|it| it.name == name).map(|it| &it.of_type);
        declared.or_else(|| self.given.iter().find(|(it, _)| it == name).map(|(_, found)| found))
    }

    pub fn is_declared(&self, name: &str) -> bool {
        self.local(name).is_some() || self.names.is_declared(name)
    }

    /// A name for a local that goes with the first outside call from the token `at` on. The calls
    /// before it are counted, so that the locals of one round differ.
    pub fn fresh_local(&self, wish: &str, at: usize) -> String {
        let code = &self.code;
        let is_free =
            |name: &String| !self.is_declared(name) && code.all().all(|at| code.at(at) != name);
        let earlier = (0..at).filter(|it| among("call send transfer", code.at(*it))).count();
        let names = (0..).map(|tries| match earlier {
            0 => format!("{wish}{}", "_".repeat(tries)),
            _ => format!("{wish}{}{}", earlier + 1, "_".repeat(tries)),
        });
        names.into_iter().find(is_free).unwrap_or_default()
    }

    /// Whether an operand is a whole `x.call(...)`, with or without options.
    pub fn is_low_level_call(&self, operand: &Tokens) -> bool {
        let code = &self.code;
        let dot = code.outermost(operand.clone()).filter(|at| code.at(*at) == ".").last();
        dot.is_some_and(|dot| among("call delegatecall staticcall", code.at(dot + 1)))
            && code.before(operand.end) == ")"
    }
}

fn locals(code: &Code) -> Vec<Local> {
    let may_declare = |at: &usize| *at == 0 || among("; { } ( ,", code.before(*at));
    let declared = code.outside_assembly().filter(may_declare).filter_map(|start| {
        let (of_type, end) = Type::at(code, start).filter(|_| code.at(start) != "revert")?;
        let name = end + usize::from(among(LOCATIONS, code.at(end)));
        let is_inferred = among("var let const", of_type.name());
        let of_type = if is_inferred { Type::Unknown } else { of_type };
        (code.is_name(name) && among("= ; , )", code.at(name + 1))).then(|| Local {
            name: code.at(name).into(),
            of_type,
            tokens: start..name + 1,
        })
    });
    declared.collect()
}
