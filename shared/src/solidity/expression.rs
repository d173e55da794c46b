//! Evaluates expressions to terms, following the internal calls in them.

use super::ast::Node;
use super::condition::Condition;
use super::term::{Domain, Origin, Term, compare};
use super::walk::Walker;

impl<'a> Walker<'a> {
    pub(super) fn evaluate(&mut self, node: Node<'a>) -> Term {
        let term = self.locate(node);
        // A copy in a local variable keeps the value that it was given.
        let reads_storage = |root: Node| {
            root.kind() == "Identifier"
                && (!self.is_local(root) || root.type_id().contains("_storage"))
        };
        if self.overwritten.contains(&term.text) && reads_storage(node.root()) {
            return Term::new(&format!("{}'", term.text), Origin::Computed);
        }
        term
    }

    /// Like [`Self::evaluate`], but a variable is itself even after it has been written.
    fn locate(&mut self, node: Node<'a>) -> Term {
        self.steps += 1;
        match node.kind() {
            "Literal" if node.string("kind") == "number" || node.string("kind") == "bool" => {
                Term::new(node.string("value"), Origin::Constant)
            }
            "Literal" => Term::new(&format!("'{}'", node.string("hexValue")), Origin::Constant),
            "Identifier" => self.identifier(node),
            "MemberAccess" => self.member(node),
            "IndexAccess" => {
                let base = self.evaluate(node.get("baseExpression"));
                let index = self.evaluate(node.get("indexExpression"));
                part_of(&base, &format!("[{}]", index.text))
            }
            "TupleExpression" if node.list("components").count() == 1 => {
                self.evaluate(Node(&node.0["components"][0]))
            }
            "UnaryOperation" => self.unary(node),
            "BinaryOperation" => self.binary(node),
            "Conditional" => self.conditional(node),
            "Assignment" => {
                let value = self.evaluate(node.get("rightHandSide"));
                let is_plain = node.string("operator") == "=";
                self.write(node.get("leftHandSide"), is_plain.then_some(value));
                Term::unknown()
            }
            "FunctionCall" => self.call(node),
            _ => {
                node.children().for_each(|child| drop(self.evaluate(child)));
                Term::unknown()
            }
        }
    }

    fn identifier(&mut self, node: Node<'a>) -> Term {
        match self.program.referenced(node) {
            Some(variable) if variable.flag("stateVariable") && !variable.flag("constant") => {
                Term::new(variable.name(), Origin::Storage)
            }
            Some(other) => Term::new(other.name(), Origin::Computed),
            None => self.frame.locals.get(&local_id(node)).cloned().unwrap_or_else(Term::unknown),
        }
    }

    fn is_local(&self, node: Node) -> bool {
        node.kind() == "Identifier" && self.program.referenced(node).is_none()
    }

    fn member(&mut self, node: Node<'a>) -> Term {
        let (base, name) = (node.get("expression"), node.string("memberName"));
        match (base.type_id(), name) {
            // Replacing `tx.origin` by `msg.sender` is a repair, and keeps the check.
            ("t_magic_message", "sender") | ("t_magic_transaction", "origin") => Term::caller(),
            (base, _) if base.starts_with("t_type$_t_enum") => Term::new(name, Origin::Constant),
            _ => part_of(&self.evaluate(base), &format!(".{name}")),
        }
    }

    fn unary(&mut self, node: Node<'a>) -> Term {
        let operand = node.get("subExpression");
        match node.string("operator") {
            "!" => return self.evaluate(operand).not(),
            "++" | "--" | "delete" => self.write(operand, None),
            _ => drop(self.evaluate(operand)),
        }
        Term::unknown()
    }

    fn binary(&mut self, node: Node<'a>) -> Term {
        let (left_node, right_node) = (node.get("leftExpression"), node.get("rightExpression"));
        let left = self.evaluate(left_node);
        let operator = node.string("operator");
        if let "&&" | "||" = operator {
            let mut right = Term::unknown();
            self.branch(&left, self.program.text(node), |walker, taken| {
                if taken == (operator == "&&") {
                    right = walker.evaluate(right_node);
                }
            });
            return if operator == "&&" { left.and(&right) } else { left.or(&right) };
        }
        let right = self.evaluate(right_node);
        if !matches!(operator, "==" | "!=" | "<" | "<=" | ">" | ">=") {
            return Term::new(
                &format!("({}{operator}{})", left.text, right.text),
                Origin::Computed,
            );
        }
        let members = |side| self.program.enum_members(without_conversion(side));
        let domain = match members(left_node).or_else(|| members(right_node)) {
            Some(members) => Domain::Enum(members),
            None if left_node.type_id() == "t_bool" => Domain::Bool,
            None => Domain::Other,
        };
        compare(&left, operator, &right, &domain)
    }

    fn conditional(&mut self, node: Node<'a>) -> Term {
        let test = self.evaluate(node.get("condition"));
        let mut values = Vec::new();
        self.branch(&test, self.program.text(node), |walker, taken| {
            let side = if taken { "trueExpression" } else { "falseExpression" };
            values.push(walker.evaluate(node.get(side)));
        });
        match &values[..] {
            [yes, no] if node.type_id() == "t_bool" => test.and(yes).or(&test.not().and(no)),
            _ => Term::unknown(),
        }
    }

    fn write(&mut self, target: Node<'a>, value: Option<Term>) {
        if target.kind() == "TupleExpression" {
            let parts = target.list("components").filter_map(Node::present);
            return parts.for_each(|part| self.write(part, None));
        }
        let root = target.root();
        let is_local = self.is_local(root);
        if is_local && root.id() == target.id() {
            let known = value.filter(|_| self.branch_depth == 0);
            self.frame.locals.insert(local_id(root), known.unwrap_or_else(Term::unknown));
            return;
        }
        let written = self.locate(target).text;
        if is_local && root.type_id().ends_with("_memory_ptr") {
            self.frame.locals.entry(local_id(root)).or_insert_with(Term::unknown);
            return;
        }
        if self.branch_depth == 0 {
            self.overwritten.insert(written.clone());
        }
        self.effects.push(written);
    }

    fn call(&mut self, node: Node<'a>) -> Term {
        let callee = node.get("expression");
        let mut arguments: Vec<_> = node.list("arguments").map(|a| self.evaluate(a)).collect();
        if node.string("kind") == "typeConversion" {
            return arguments.pop().unwrap_or_else(Term::unknown);
        }
        let function_type = callee.type_id().split('$').next().unwrap_or_default();
        let kind = function_type.split('_').nth(2).unwrap_or_default();
        match (kind, arguments.first()) {
            ("require" | "assert", Some(test)) => {
                self.require(&test.when(true).into_check(self.program.text(node)));
                return Term::unknown();
            }
            ("revert", _) => {
                self.require(&Condition::never());
                return Term::unknown();
            }
            _ => {}
        }

        let target = self.evaluate(callee);
        let is_read_only = function_type.ends_with("_view") || function_type.ends_with("_pure");
        let listed: Vec<_> = arguments.iter().map(|argument| &*argument.text).collect();
        let text = format!("{}({})", target.text, listed.join(","));
        let is_about_caller = arguments.iter().any(Term::is_caller);
        let internal = self.resolve(callee).filter(|_| matches!(kind, "internal" | "delegatecall"));
        match internal.filter(|function| self.can_enter(*function)) {
            Some(function) => {
                if let Some(result) = self.inline(node, function, arguments) {
                    return result;
                }
            }
            None if !is_read_only && node.string("kind") == "functionCall" => {
                self.effects.push(Term::unknown().text);
            }
            None => {}
        }
        match node.type_id() {
            "t_bool" if is_read_only && is_about_caller => Term::access(&text),
            // A state that is worked out from the clock or from other variables.
            result if is_read_only && result.starts_with("t_enum") => {
                Term::new(&text, Origin::Storage)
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

    /// The function that runs, given the contract that is deployed.
    fn resolve(&self, callee: Node<'a>) -> Option<Node<'a>> {
        let declared = self.program.referenced(callee)?;
        let position = |member: Node| {
            let scope = self.program.scope(member)?;
            self.lineage.iter().position(|contract| contract.id() == scope.id())
        };
        let candidates = match (callee.kind(), position(declared)) {
            ("Identifier", Some(_)) => self.lineage,
            _ if callee.get("expression").name() == "super" => {
                &self.lineage[position(*self.stack.last()?)? + 1..]
            }
            _ => &[],
        };
        Some(Self::most_derived(declared, candidates))
    }
}

fn local_id(identifier: Node) -> i64 {
    identifier.0["referencedDeclaration"].as_i64().unwrap_or(-1)
}

fn part_of(whole: &Term, suffix: &str) -> Term {
    let origin = if whole.origin == Origin::Storage { Origin::Storage } else { Origin::Computed };
    Term::new(&format!("{}{suffix}", whole.text), origin)
}

/// The `x` of `uint(x)`.
fn without_conversion(node: Node) -> Node {
    let is_conversion = node.string("kind") == "typeConversion";
    node.list("arguments").next().filter(|_| is_conversion).unwrap_or(node)
}
