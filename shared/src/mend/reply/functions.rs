//! Reads functions, constructors and modifiers.

use super::{MAX_DECLARATION_TOKENS, Modifier, Reader, WrittenFunction};
use crate::fsm::{Constructor, Function};
use crate::mend::code::{Code, among};

pub(super) fn starts_function(code: &Code, at: usize) -> bool {
    match code.at(at) {
        "function" => code.is_name(at + 1) && code.at(at + 2) == "(",
        "modifier" => code.is_name(at + 1) && among("( {", code.at(at + 2)),
        "constructor" => code.at(at + 1) == "(",
        "receive" | "fallback" => {
            code.at(at + 1) == "(" && among("external payable public {", code.at(code.next(at + 1)))
        }
        _ => false,
    }
}

impl Reader<'_> {
    pub(super) fn function(&mut self, start: usize) -> Option<usize> {
        let code = self.code;
        let name = start + usize::from(among("function modifier", code.at(start)));
        let open = self.opening(name)?;
        let (body, end) = self.body(open);
        let mut written = self.header(name, open);
        let function = &mut written.function;
        let is_constructor = function.name == "constructor"
            || (function.name == self.reply.contract_name && self.reply.constructor.is_none());
        if code.at(start) == "modifier" {
            let Function { name, parameters, .. } = written.function;
            self.reply.modifiers.extend(body.map(|body| Modifier { name, parameters, body }));
        } else if is_constructor {
            let Function { parameters, payable, .. } = written.function;
            let base_calls = written.modifiers;
            let header = Constructor { parameters, payable, base_calls, ..Constructor::default() };
            let whole = body.map(|body| Constructor { body, ..header });
            self.reply.constructor = whole.or(self.reply.constructor.take());
        } else {
            function.body = body;
            self.reply.functions.push(written);
        }
        Some(end)
    }

    fn header(&self, name: usize, open: usize) -> WrittenFunction {
        let code = self.code;
        let parameters = self.parameters(name + 1);
        let mut function =
            Function { name: code.at(name).into(), parameters, ..Function::default() };
        let mut modifiers = Vec::new();
        for at in code.outermost(name + 1..open) {
            let end = if code.at(at + 1) == "(" { code.next(at + 1) } else { at + 1 };
            match code.at(at) {
                "payable" => function.payable = true,
                "view" | "pure" | "constant" => function.view = true,
                "internal" | "private" => function.internal = true,
                "public" | "external" | "virtual" => {}
                "override" => {
                    let bases = code.arguments(at + 1).unwrap_or_default().into_iter();
                    function.overrides = bases.map(|base| code.slice(base).into()).collect();
                }
                "returns" | "return" if end > at + 1 => function.returns = self.parameters(at + 1),
                "returns" | "return" | ":" | "->" => {
                    function.returns = vec![self.parameter(at + 1..open)];
                    break;
                }
                _ if code.is_name(at) => modifiers.push(code.slice(at..end).into()),
                _ => {}
            }
        }
        WrittenFunction { function, modifiers }
    }

    /// The body that opens at a brace, if it is whole, and the token after it. Braces may not
    /// match, so the next function or fence ends it too.
    fn body(&self, open: usize) -> (Option<String>, usize) {
        let code = self.code;
        let (mut depth, mut at) = (1, open + 1);
        while at < code.len() && code.at(at) != "```" {
            match code.at(at) {
                "{" => depth += 1,
                "}" if depth == 1 => return (Some(code.block(open + 1..at)), at + 1),
                "}" => depth -= 1,
                // Assembly may define functions of its own.
                "assembly" => {
                    let mut later = code.outermost(at..at + MAX_DECLARATION_TOKENS);
                    let block = later.find(|at| code.at(*at) == "{");
                    at = block.map_or(at, |open| code.partner(open).unwrap_or(code.len() - 1));
                }
                _ if starts_function(code, at) => {
                    // After a brace, an inner block may be the one that was left open.
                    let lacks_only_its_brace = depth == 1 && code.before(at) == ";";
                    return (lacks_only_its_brace.then(|| code.block(open + 1..at)), at);
                }
                _ => {}
            }
            at += 1;
        }
        (None, at)
    }
}
