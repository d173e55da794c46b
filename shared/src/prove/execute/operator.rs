//! Evaluates operators. Arithmetic that is not linear gives an arbitrary result.

use alloy_primitives::U256;

use super::value::{Value, bits_of};
use super::{Executor, Outcome};
use crate::prove::checker::term::{FALSE, Sort, TRUE};
use crate::solidity::ast::Node;

impl<'a> Executor<'a, '_> {
    pub(super) fn unary(&mut self, node: Node<'a>) -> Outcome<Value> {
        let operand = node.get("subExpression");
        match node.string("operator") {
            "!" => self.condition(operand).map(|term| Value::Word(self.terms.not(term))),
            "delete" => {
                let target = self.target(operand)?;
                self.store(target, Value::Zero).map(|()| Value::Unknown)
            }
            operator @ ("++" | "--") => {
                let target = self.target(operand)?;
                let (old, one) = (self.load(&target, operand), Value::Word(self.terms.small(1)));
                let new = self.arithmetic(&old, &operator[1..], &one, operand);
                self.store(target, new.clone())?;
                Ok(if node.flag("prefix") { new } else { old })
            }
            _ => {
                let values = self.operands([operand])?;
                self.user_defined(node, values).unwrap_or(Ok(Value::Unknown))
            }
        }
    }

    pub(super) fn binary(&mut self, node: Node<'a>) -> Outcome<Value> {
        let (left, right) = (node.get("leftExpression"), node.get("rightExpression"));
        let operator = node.string("operator");
        if let "&&" | "||" = operator {
            let first = self.condition(left)?;
            let goes_on = if operator == "&&" { first } else { self.terms.not(first) };
            let (second, ()) = self.branch(goes_on, |this| this.condition(right), |_| Ok(()))?;
            let short = if operator == "&&" { FALSE } else { TRUE };
            return Ok(Value::Word(self.terms.choose(goes_on, second, short)));
        }
        let values = self.operands([left, right])?;
        if let Some(result) = self.user_defined(node, values.clone()) {
            return result;
        }
        let [Value::Word(a), Value::Word(b)] = values[..] else { return Ok(Value::Unknown) };
        Ok(Value::Word(match operator {
            "==" => self.terms.equal(a, b),
            "!=" => {
                let is_same = self.terms.equal(a, b);
                self.terms.not(is_same)
            }
            "<" => self.terms.less(a, b),
            ">" => self.terms.less(b, a),
            "<=" => self.terms.at_most(a, b),
            ">=" => self.terms.at_most(b, a),
            _ => return Ok(self.arithmetic(&values[0], operator, &values[1], node)),
        }))
    }

    fn user_defined(&mut self, node: Node, operands: Vec<Value>) -> Option<Outcome<Value>> {
        let function = self.code.program.declaration(node.0["function"].as_i64()?);
        Some(function.ok_or("uses an unknown operator").and_then(|it| self.invoke(it, operands)))
    }

    /// The result has the type of `typed`.
    pub(super) fn arithmetic(
        &mut self,
        a: &Value,
        operator: &str,
        b: &Value,
        typed: Node,
    ) -> Value {
        let Some(bits) = bits_of(typed) else { return Value::Unknown };
        let is_checked = self.code.is_checked && !self.frame().is_unchecked;
        let (a, b) = (self.word(a, Sort::Number), self.word(b, Sort::Number));
        let terms = &mut *self.terms;
        let most = U256::MAX >> (256 - bits);
        // Products slow a proof and rarely help it, but a counterexample may hang on one.
        let factor = |term| terms.constant(term).filter(|it| !it.is_zero() && !self.is_open);
        let (result, fits) = match (operator, factor(a), factor(b)) {
            _ if !is_checked && bits < 256 => return Value::Word(terms.any(Sort::Number)),
            ("+", ..) => {
                let (sum, most) = (terms.compute(a, "+", b), terms.number(most));
                let bounds = [terms.at_most(a, sum), terms.at_most(sum, most)];
                (sum, terms.all(bounds))
            }
            ("-", ..) => (terms.compute(a, "-", b), terms.at_most(b, a)),
            ("*", _, Some(by)) => {
                (terms.compute(a, "*", b), terms.within(a, U256::ZERO, most / by))
            }
            ("*", Some(by), _) => {
                (terms.compute(b, "*", a), terms.within(b, U256::ZERO, most / by))
            }
            ("/", _, Some(_)) => (terms.compute(a, "/", b), TRUE),
            _ => (terms.any(Sort::Number), TRUE),
        };
        if is_checked {
            self.require(fits);
        }
        Value::Word(result)
    }
}
