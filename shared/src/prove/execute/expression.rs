//! Evaluates expressions.

use super::value::{Value, literal_number};
use super::variable::Target;
use super::{Executor, Outcome};
use crate::prove::checker::term::{FALSE, Sort, TRUE, Term};
use crate::solidity::ast::Node;

impl<'a> Executor<'a, '_> {
    /// A missing node, as in a tuple with a gap, is unknown.
    pub(super) fn expression(&mut self, node: Node<'a>) -> Outcome<Value> {
        if let Some(number) = literal_number(node) {
            return Ok(Value::Word(self.terms.number(number)));
        }
        let value = self.nested(|this| this.evaluate(node))?;
        self.convert(value, node)
    }

    pub(super) fn condition(&mut self, node: Node<'a>) -> Outcome<Term> {
        let value = self.expression(node)?;
        Ok(self.word(&value, Sort::Truth))
    }

    fn evaluate(&mut self, node: Node<'a>) -> Outcome<Value> {
        match node.kind() {
            "Literal" => Ok(match (node.string("kind"), node.string("value")) {
                ("bool", truth) => Value::Word(if truth == "true" { TRUE } else { FALSE }),
                ("number", address) if node.type_id().starts_with("t_address") => {
                    address.parse().map_or(Value::Unknown, |it| Value::Word(self.terms.number(it)))
                }
                _ => Value::Unknown,
            }),
            "Identifier" | "MemberAccess" | "IndexAccess" => {
                let target = self.target(node)?;
                Ok(self.load(&target, node))
            }
            "TupleExpression" => {
                let mut values = self.operands(node.list("components"))?;
                Ok(match values.len() {
                    _ if node.flag("isInlineArray") => Value::Unknown,
                    1 => values.remove(0),
                    _ => Value::Tuple(values),
                })
            }
            "Conditional" => {
                let condition = self.condition(node.get("condition"))?;
                let (a, b) = self.branch(
                    condition,
                    |this| this.expression(node.get("trueExpression")),
                    |this| this.expression(node.get("falseExpression")),
                )?;
                self.either(condition, a, b)
            }
            "Assignment" => self.assignment(node),
            "UnaryOperation" => self.unary(node),
            "BinaryOperation" => self.binary(node),
            "FunctionCall" => self.call(node),
            "FunctionCallOptions" | "IndexRangeAccess" => {
                self.operands(node.children()).map(|_| Value::Unknown)
            }
            "" | "NewExpression" | "ElementaryTypeNameExpression" => Ok(Value::Unknown),
            _ => Err("has an expression of a kind that is not followed"),
        }
    }

    /// Both of solc's pipelines evaluate the right side first.
    fn assignment(&mut self, node: Node<'a>) -> Outcome<Value> {
        let left = node.get("leftHandSide");
        let mut value = self.expression(node.get("rightHandSide"))?;
        let memory_age = self.memory_age;
        let target = self.target(left)?;
        if self.memory_age != memory_age {
            value = value.without_memory();
        }
        let operator = node.string("operator").trim_end_matches('=');
        if !operator.is_empty() {
            let old = self.load(&target, left);
            value = self.arithmetic(&old, operator, &value, left);
        }
        // Assigning to a struct or an array in storage gives that place, not what was copied.
        let result = match (&target, &value) {
            (_, Value::Word(_)) => value.clone(),
            (Target::Storage(place), _) => Value::Pointer(place.clone()),
            (Target::Local(_), Value::Pointer(_)) => value.clone(),
            _ => Value::Unknown,
        };
        self.store(target, value)?;
        Ok(result)
    }
}
