//! Evaluates calls, following the internal ones.

use super::ast::Node;
use super::condition::Condition;
use super::dispatch::{call_kind, resolve};
use super::term::{CALLER, CALLER_HASH, CLOCK, Origin, Term};
use super::walk::Walker;

impl<'a> Walker<'a> {
    pub(super) fn call(&mut self, node: Node<'a>) -> Term {
        let callee = node.get("expression");
        let mut arguments: Vec<_> = node.list("arguments").map(|a| self.evaluate(a)).collect();
        if node.string("kind") == "typeConversion" {
            return arguments.pop().unwrap_or_else(Term::unknown);
        }
        let function_type = callee.type_id().split('$').next().unwrap_or_default();
        let kind = call_kind(callee);
        match (kind, arguments.first()) {
            ("require" | "assert", Some(test)) => {
                self.note_time_check(test, self.program.text(node));
                self.require(&test.when(true).into_check(self.program.text(node)));
                return Term::unknown();
            }
            ("revert", _) => {
                self.require(&Condition::never());
                return Term::unknown();
            }
            ("keccak256" | "sha3" | "sha256" | "blockhash", _) => {
                // A hash of the clock is a dice roll, and no deadline.
                self.reads.remove(CLOCK);
                if self.reads.contains(CALLER) {
                    return Term::input(CALLER_HASH, Origin::Computed);
                }
            }
            _ => self.note_payment(node, kind, &arguments),
        }

        let target = self.evaluate(callee);
        let is_read_only = function_type.ends_with("_view") || function_type.ends_with("_pure");
        let listed: Vec<_> = arguments.iter().map(|argument| &*argument.text).collect();
        let text = format!("{}({})", target.text, listed.join(","));
        let is_about_caller = arguments.iter().any(|it| it.is_caller() || it.hashes_caller());
        let internal = resolve(self.program, self.lineage, self.stack.last().copied(), callee);
        let internal = internal.filter(|_| matches!(kind, "internal" | "delegatecall"));
        let helper = internal.filter(|function| self.can_enter(*function));
        match helper {
            Some(function) => {
                if let Some(result) = self.inline(node, function, arguments) {
                    return result;
                }
            }
            None if !is_read_only && node.string("kind") == "functionCall" => {
                self.effects.push(Term::unknown().text);
                // Whether a call succeeds is no check of what it was given.
                self.reads.clear();
            }
            None => {}
        }
        let answer = || match helper {
            Some(_) => Term::derived(&self.reads),
            None => Term::new(&text, Origin::Storage),
        };
        match node.type_id() {
            "t_bool" if is_read_only && is_about_caller => Term::access(&answer().text),
            // A state that is worked out from the clock or from other variables.
            result if (is_read_only || helper.is_some()) && result.starts_with("t_enum") => {
                answer()
            }
            _ => Term::new(&text, Origin::Computed),
        }
    }

    /// Walks the function, and gives its result if that is one expression which says something.
    fn inline(&mut self, call: Node<'a>, function: Node<'a>, given: Vec<Term>) -> Option<Term> {
        let names: Vec<_> = call.list("names").filter_map(|name| name.0.as_str()).collect();
        let is_bound = function.parameters().count() > given.len();
        let receiver = call.get("expression").get("expression");
        let receiver = is_bound.then(|| self.receiver(receiver));
        let parameters = function.parameters().skip(usize::from(is_bound)).enumerate();
        let ordered = parameters.filter_map(|(position, parameter)| {
            let named = names.iter().position(|name| *name == parameter.name());
            given.get(named.unwrap_or(position)).cloned()
        });
        let mut frame = self.enter(function, receiver.into_iter().chain(ordered).collect());
        self.require(&frame.required);
        // An amount is no time just because its helper looked at the clock.
        if call.type_id().starts_with("t_uint")
            && !frame.results.iter().any(|result| result.reads.contains(CLOCK))
        {
            self.reads.remove(CLOCK);
        }
        let is_single = frame.results.len() == 1 && function.results().count() == 1;
        frame.results.pop().filter(|result| is_single && result.is_informative())
    }

    /// The `x` of `x.f()` under `using for`. Calls in it have been walked, and are not again.
    fn receiver(&mut self, node: Node<'a>) -> Term {
        let is_path = matches!(node.kind(), "Identifier" | "IndexAccess");
        let is_field =
            node.kind() == "MemberAccess" && node.get("expression").kind() != "FunctionCall";
        if is_path || is_field { self.evaluate(node) } else { Term::unknown() }
    }
}
