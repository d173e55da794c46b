//! Runs statements.

use super::order::Access;
use super::storage::Change;
use super::value::Value;
use super::variable::Target;
use super::{Executor, Outcome};
use crate::prove::checker::term::{FALSE, Sort};
use crate::solidity::ast::Node;

impl<'a> Executor<'a, '_> {
    /// A missing node, as an absent `else`, does nothing.
    pub(super) fn statement(&mut self, node: Node<'a>) -> Outcome {
        self.nested(|this| this.perform(node))
    }

    fn perform(&mut self, node: Node<'a>) -> Outcome {
        match node.kind() {
            "" => {}
            "Block" => node.list("statements").try_for_each(|it| self.statement(it))?,
            "UncheckedBlock" => {
                self.frame().is_unchecked = true;
                node.list("statements").try_for_each(|it| self.statement(it))?;
                self.frame().is_unchecked = false;
            }
            "ExpressionStatement" => drop(self.expression(node.get("expression"))?),
            "EmitStatement" => drop(self.expression(node.get("eventCall"))?),
            "VariableDeclarationStatement" => {
                let value = node.get("initialValue").present().map(|it| self.expression(it));
                let (value, count) = (value.transpose()?, node.list("declarations").count());
                for (index, declaration) in node.list("declarations").enumerate() {
                    if declaration.present().is_some() {
                        self.declare(declaration, value.as_ref().map(|it| it.part(index, count)))?;
                    }
                }
            }
            "IfStatement" => {
                let condition = self.condition(node.get("condition"))?;
                self.branch(
                    condition,
                    |this| this.statement(node.get("trueBody")),
                    |this| this.statement(node.get("falseBody")),
                )?;
            }
            "ForStatement" | "WhileStatement" | "DoWhileStatement" => self.repeat(node)?,
            "Return" => self.leave(node.get("expression"))?,
            // What follows `break` and `continue` is covered by the loop's arbitrary end.
            "RevertStatement" | "Break" | "Continue" => {
                self.expression(node.get("errorCall"))?;
                self.path = FALSE;
            }
            "TryStatement" => {
                self.expression(node.get("externalCall"))?;
                self.one_of(&node.list("clauses").collect::<Vec<_>>())?;
            }
            "PlaceholderStatement" => self.run_rest()?,
            "InlineAssembly" => self.assembly(node)?,
            _ => return Err("has a statement of a kind that is not followed"),
        }
        Ok(())
    }

    fn leave(&mut self, result: Node<'a>) -> Outcome {
        if result.present().is_some() {
            let value = self.expression(result)?;
            let results = self.frame().definition.results().map(|it| Target::Local(it.id()));
            self.store(Target::Tuple(results.collect()), value)?;
        }
        let returned = self.frame().returned;
        self.frame().returned = self.terms.or(returned, self.path);
        self.path = FALSE;
        Ok(())
    }

    fn one_of(&mut self, clauses: &[Node<'a>]) -> Outcome {
        let [clause, others @ ..] = clauses else {
            self.path = FALSE;
            return Ok(());
        };
        let is_this = self.terms.any(Sort::Truth);
        let run = |this: &mut Self| {
            clause.parameters().try_for_each(|it| this.declare(it, Some(Value::Unknown)))?;
            this.statement(clause.get("block"))
        };
        self.branch(is_this, run, |this| this.one_of(others)).map(drop)
    }

    /// A loop makes all that it writes arbitrary. One round shows what that is, and a second one,
    /// from the arbitrary values, covers a `return` in any round.
    fn repeat(&mut self, node: Node<'a>) -> Outcome {
        self.statement(node.get("initializationExpression"))?;
        let start = self.accesses.len();
        self.round(node)?;
        let accesses = self.accesses[start..].to_vec();
        self.terms.work += accesses.len();
        let forget = |this: &mut Self| {
            for access in &accesses {
                match access {
                    Access::Write(path) => this.record(Change::Forget(path.clone())),
                    Access::WriteLocal(frame, id) => this.forget_local(*frame, *id),
                    _ => {}
                }
            }
        };
        forget(self);
        if accesses.contains(&Access::OutsideCall) {
            self.call_outside()?;
            forget(self);
        }
        self.round(node)
    }

    /// Runs the body on a path of its own, which goes on only if it returns.
    fn round(&mut self, node: Node<'a>) -> Outcome {
        let is_run = self.terms.any(Sort::Truth);
        let run = |this: &mut Self| {
            this.statement(node.get("body"))?;
            this.statement(node.get("loopExpression"))?;
            this.expression(node.get("condition"))?;
            this.path = FALSE;
            Ok(())
        };
        self.branch(is_run, run, |_| Ok(())).map(drop)
    }
}
