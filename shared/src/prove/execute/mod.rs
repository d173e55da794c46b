//! Runs a function on formulas in place of values, down all its paths at once.
//!
//! One rule keeps proofs true: whatever the real code can do, the run can do too. So a value that
//! is not followed is arbitrary, and a construct that is not understood stops the run.

mod assembly;
mod call;
mod expression;
mod invoke;
mod operator;
mod order;
mod statement;
pub mod storage;
pub mod value;
mod variable;

use std::collections::HashMap;

pub use self::invoke::entry_points;
use self::order::Access;
use self::storage::{Change, Place, Storage, Write};
use self::value::Value;
pub use self::variable::is_growable;
use super::checker::term::{FALSE, Sort, Term, Terms};
use crate::solidity::ast::{Node, Program};

/// Levels of statements and expressions, across calls. Recursion ends here too.
const MAX_DEPTH: usize = 500;
const MAX_OUTSIDE_CALLS: usize = 64;

/// What the code does that cannot be followed, as the rest of a sentence that starts "it".
pub type Unsupported = &'static str;
type Outcome<T = ()> = Result<T, Unsupported>;

#[derive(Clone, Copy)]
pub struct Code<'a> {
    pub program: &'a Program<'a>,
    /// The contract, then its bases from the most derived.
    pub lineage: &'a [Node<'a>],
    /// Arithmetic reverts on overflow, as from Solidity 0.8.
    pub is_checked: bool,
}

/// What a call is made with, besides its arguments.
#[derive(Clone, Copy)]
pub struct Message {
    pub sender: Term,
    pub value: Term,
    pub time: Term,
}

impl Message {
    pub fn any(terms: &mut Terms) -> Self {
        let [sender, value, time] = [Sort::Number; 3].map(|sort| terms.any(sort));
        Self { sender, value, time }
    }
}

/// A call, as it came out. Its writes are in the storage that it ran on.
pub struct Run<'a> {
    pub message: Message,
    /// Each parameter, with its input if that is a word.
    pub arguments: Vec<(Node<'a>, Option<Term>)>,
    pub succeeds: Term,
    /// Each word of storage that it reads, after the condition on which it does.
    pub reads: Vec<(Term, Place)>,
    /// It uses a storage pointer that was never set, and so may write anywhere.
    strays: Term,
}

impl Run<'_> {
    /// That the claim holds whenever the call succeeds.
    pub fn ensures(&self, terms: &mut Terms, claim: Term) -> Term {
        let holds = terms.implies(self.succeeds, claim);
        terms.and_not(holds, self.strays)
    }
}

pub struct Executor<'a, 'b> {
    code: Code<'a>,
    terms: &'b mut Terms,
    storage: &'b mut Storage,
    message: Message,
    /// Whether other code may call back. It may not during deployment, or in a counterexample.
    is_open: bool,
    /// The condition on which the current point is reached.
    path: Term,
    frames: Vec<Frame<'a>>,
    current: usize,
    /// How often memory was written, since a write may reach anything that is there.
    memory_age: usize,
    accesses: Vec<Access>,
    reads: Vec<(Term, Place)>,
    strays: Term,
    depth: usize,
    outside_calls: usize,
}

/// One activation of a function or a modifier.
struct Frame<'a> {
    definition: Node<'a>,
    locals: HashMap<i64, Local<'a>>,
    /// The condition on which it has returned.
    returned: Term,
    is_unchecked: bool,
    /// What a modifier's `_` runs: a function's frame, from this modifier of it on.
    rest: Option<(usize, usize)>,
}

#[derive(Clone)]
struct Local<'a> {
    declaration: Node<'a>,
    value: Value,
    declared_on: Term,
    /// The condition on which it is a pointer that has not been set.
    is_unset: Term,
    memory_age: usize,
}

impl<'a, 'b> Executor<'a, 'b> {
    pub fn new(
        code: Code<'a>,
        terms: &'b mut Terms,
        storage: &'b mut Storage,
        message: Message,
    ) -> Self {
        let is_nobody = terms.is(message.sender, 0);
        Self {
            path: terms.not(is_nobody),
            is_open: !storage.starts_empty,
            code,
            terms,
            storage,
            message,
            frames: Vec::new(),
            current: 0,
            memory_age: 0,
            accesses: Vec::new(),
            reads: Vec::new(),
            strays: FALSE,
            depth: 0,
            outside_calls: 0,
        }
    }

    /// Has the call made only on a condition.
    pub fn when(mut self, condition: Term) -> Self {
        self.require(condition);
        self
    }

    fn nested<T>(&mut self, work: impl FnOnce(&mut Self) -> Outcome<T>) -> Outcome<T> {
        self.terms.work += 1;
        self.check_size()?;
        if self.depth == MAX_DEPTH {
            return Err("is recursive, or nests too deeply");
        }
        self.depth += 1;
        let outcome = work(self);
        self.depth -= 1;
        outcome
    }

    fn check_size(&self) -> Outcome {
        self.terms.check_size().map_err(|_| "is too large, with all that it calls")
    }

    fn frame(&mut self) -> &mut Frame<'a> {
        &mut self.frames[self.current]
    }

    fn require(&mut self, condition: Term) {
        self.path = self.terms.and(self.path, condition);
    }

    /// Runs both branches, even one that cannot be taken: a loop must see all that it may write.
    fn branch<A, B>(
        &mut self,
        condition: Term,
        then: impl FnOnce(&mut Self) -> Outcome<A>,
        otherwise: impl FnOnce(&mut Self) -> Outcome<B>,
    ) -> Outcome<(A, B)> {
        let before = self.path;
        let starts = [self.terms.and(before, condition), self.terms.and_not(before, condition)];
        self.path = starts[0];
        let first = then(self)?;
        let after_first = std::mem::replace(&mut self.path, starts[1]);
        let second = otherwise(self)?;
        let goes_through = [after_first, self.path] == starts;
        self.path = if goes_through { before } else { self.terms.or(after_first, self.path) };
        Ok((first, second))
    }

    fn record(&mut self, change: Change) {
        self.terms.work += 1;
        self.storage.writes.push(Write { when: self.path, change });
    }

    fn call_outside(&mut self) -> Outcome {
        self.outside_calls += 1;
        if self.outside_calls > MAX_OUTSIDE_CALLS {
            return Err("makes too many outside calls");
        }
        if self.is_open {
            self.accesses.push(Access::OutsideCall);
            self.record(Change::OutsideCall);
        }
        Ok(())
    }

    fn write_memory(&mut self) {
        self.memory_age += 1;
        self.accesses.push(Access::WriteMemory);
    }
}
