//! Evaluates expressions to terms, noting what they read and write.

use std::mem;
use std::rc::Rc;

use super::ast::Node;
use super::term::{CALLER_HASH, CLOCK, Domain, Origin, Term, compare};
use super::walk::Walker;

impl<'a> Walker<'a> {
    pub(super) fn evaluate(&mut self, node: Node<'a>) -> Term {
        let outer = mem::take(&mut self.reads);
        let mut term = self.locate(node);
        // A copy in a local variable keeps the value that it was given.
        let reads_storage = |root: Node| {
            root.kind() == "Identifier"
                && (!self.is_local(root) || root.type_id().contains("_storage"))
        };
        if self.overwritten.contains(&term.text) && reads_storage(node.root()) {
            term = Term::new(&format!("{}'", term.text), Origin::Computed);
        }
        self.reads.extend(term.reads.iter().cloned());
        term.reads = Rc::new(mem::replace(&mut self.reads, outer));
        self.reads.extend(term.reads.iter().cloned());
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
                self.write(node.get("leftHandSide"), node.string("operator"), &value);
                Term::unknown()
            }
            "FunctionCall" => self.call(node),
            "FunctionCallOptions" => self.call_options(node),
            _ => {
                node.children().for_each(|child| drop(self.evaluate(child)));
                Term::unknown()
            }
        }
    }

    fn identifier(&mut self, node: Node<'a>) -> Term {
        match self.program.referenced(node) {
            Some(variable) if variable.flag("stateVariable") && !variable.flag("constant") => {
                Term::input(variable.name(), Origin::Storage)
            }
            Some(constant) if constant.flag("constant") => {
                Term::input(constant.name(), Origin::Computed)
            }
            Some(other) => Term::new(other.name(), Origin::Computed),
            None => match self.frame.locals.get(&local_id(node)) {
                Some(local) => local.clone(),
                None if node.name() == "now" => Term::input(CLOCK, Origin::Computed),
                None => Term::unknown(),
            },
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
            ("t_magic_block", "timestamp" | "number") => Term::input(CLOCK, Origin::Computed),
            (base, _) if base.starts_with("t_type$_t_enum") => Term::new(name, Origin::Constant),
            _ => {
                let whole = self.evaluate(base);
                if whole.origin == Origin::Storage && !node.type_id().starts_with("t_function") {
                    self.reads.insert(name.into());
                }
                part_of(&whole, &format!(".{name}"))
            }
        }
    }

    fn unary(&mut self, node: Node<'a>) -> Term {
        let operand = node.get("subExpression");
        match node.string("operator") {
            "!" => return self.evaluate(operand).not(),
            "++" => self.write(operand, "+=", &Term::unknown()),
            "--" => self.write(operand, "-=", &Term::unknown()),
            "delete" => {
                let zero = if operand.type_id() == "t_bool" { "false" } else { "0" };
                self.write(operand, "delete", &Term::new(zero, Origin::Constant));
            }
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
        // What comes of these is an amount or a dice roll, and no longer a time or a proof.
        if let "*" | "%" = operator {
            self.reads.retain(|name| ![CLOCK, CALLER_HASH].contains(&&**name));
        }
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

    fn write(&mut self, target: Node<'a>, operator: &str, value: &Term) {
        if target.kind() == "TupleExpression" {
            let parts = target.list("components").filter_map(Node::present);
            return parts.for_each(|part| self.write(part, operator, &value.blurred()));
        }
        let root = target.root();
        let is_local = self.is_local(root);
        if is_local && root.id() == target.id() {
            let mut now = value.clone();
            if operator != "=" || self.branch_depth > 0 {
                now = value.blurred();
                let sources = [self.identifier(root).reads, self.deciding.clone()];
                Rc::make_mut(&mut now.reads)
                    .extend(sources.iter().flat_map(|it| it.iter().cloned()));
            }
            self.frame.locals.insert(local_id(root), now);
            return;
        }
        let written = self.locate(target).text;
        if is_local && root.type_id().ends_with("_memory_ptr") {
            self.frame.locals.entry(local_id(root)).or_insert_with(Term::unknown);
            return;
        }
        self.note_booking(target, operator, value);
        // After `state = next()` a check of `state` can still fail; after `state = Done` it cannot.
        let is_fixed = matches!(operator, "=" | "delete")
            && (value.origin == Origin::Constant || value.is_caller());
        if is_fixed && self.branch_depth == 0 {
            self.overwritten.insert(written.clone());
            if target.type_id() == "t_bool" {
                self.flags.push((written.clone(), value.text.clone()));
            }
        }
        self.effects.push(written);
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
