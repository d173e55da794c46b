//! Follows a function from one value of the state, through its modifiers, branches and internal
//! calls. A test of anything else goes both ways.

mod call;
mod expression;
mod path;

use std::collections::BTreeSet;

pub use self::path::{Fact, Path, Wrote};
use self::path::{Flow, joined, joined_by};
use super::Code;
use super::holder::Holder;
use super::term::Term;
use crate::solidity::ast::Node;

/// How many statements and expressions are followed for one contract, and how deep they may nest.
pub const MAX_STEPS: usize = 1_000_000;
pub const MAX_DEPTH: usize = 150;

pub struct Follower<'a> {
    code: &'a Code<'a>,
    holder: &'a Holder<'a>,
    /// At zero, nothing that was found can be trusted.
    pub steps_left: usize,
    depth: usize,
    /// The functions that have been entered, each with the index of the modifier that comes next.
    calls: Vec<(Node<'a>, usize)>,
    /// The keys by which items were reached.
    pub keys: Vec<String>,
    /// The keys of the items whose state was read or written.
    state_keys: BTreeSet<String>,
    /// Where a function moves several items, the key of the one that is followed.
    pub focus: Option<String>,
    /// What could not be followed, to go after the function's name.
    pub doubts: BTreeSet<&'static str>,
}

impl<'a> Follower<'a> {
    pub fn new(code: &'a Code<'a>, holder: &'a Holder<'a>, steps_left: usize) -> Self {
        let (calls, keys, state_keys, doubts) = Default::default();
        Self { code, holder, steps_left, depth: 0, calls, keys, state_keys, focus: None, doubts }
    }

    /// Each value that a function succeeds from, with a way from there. One that moves several
    /// items is followed for each.
    pub fn moves(&mut self, function: Node<'a>) -> Vec<(u64, Path)> {
        let follow = |follower: &mut Self, focus| {
            follower.focus = focus;
            let values = 0..follower.holder.members.len() as u64;
            let from =
                |state| follower.call_from(function, state).into_iter().map(move |it| (state, it));
            values.flat_map(from).collect::<Vec<_>>()
        };
        self.state_keys.clear();
        let moves = follow(self, None);
        let keys = std::mem::take(&mut self.state_keys);
        if keys.len() < 2 {
            return moves;
        }
        let each = keys.into_iter().map(|key| follow(self, Some(key)));
        let is_moved =
            |moves: &Vec<(u64, Path)>| moves.iter().any(|it| it.1.wrote > Wrote::Nothing);
        let moved: Vec<_> = each.filter(is_moved).flatten().collect();
        if moved.is_empty() { moves } else { moved }
    }

    /// One way for each state that the function can end in.
    fn call_from(&mut self, function: Node<'a>, state: u64) -> Vec<Path> {
        let paths = self.enter_from_outside(function, vec![Path { state, ..Path::default() }]);
        let mut ends = joined_by(paths, |a, b| a.state == b.state);
        ends.sort_by_key(|path| path.state);
        ends
    }

    /// The states that the declarations and the constructors can leave.
    pub fn deploy(&mut self) -> BTreeSet<u64> {
        let (mut paths, root) = (vec![Path::default()], self.holder.root);
        if let Some(value) = root.get("value").present() {
            let values = self.evaluate(value, Path::default()).into_iter();
            paths =
                values.flat_map(|(path, term)| self.set_state(path, &term, Wrote::State)).collect();
        }
        let constructors = self.code.members("FunctionDefinition");
        for constructor in constructors.filter(|it| it.function_name() == "constructor") {
            paths = self.enter_from_outside(constructor, paths);
        }
        paths.iter().map(|path| path.state).collect()
    }

    /// A parameter that is a state is given each value in turn.
    fn enter_from_outside(&mut self, function: Node<'a>, mut paths: Vec<Path>) -> Vec<Path> {
        for parameter in function.parameters() {
            let term = Term::new(parameter.name(), true);
            let bind = |mut path: Path, known| {
                path.locals.insert(parameter.id(), term.clone().valued(known));
                path
            };
            let mut bound = Vec::new();
            for path in paths {
                if !self.holder.is_of_its_type(parameter) || !self.spend(self.holder.members.len())
                {
                    bound.push(bind(path, None));
                    continue;
                }
                for (member, number) in self.holder.members.iter().zip(0..) {
                    let member =
                        Term::new(&format!("{}.{member}", self.holder.enumeration.name()), false);
                    let is_member = Term::binary("==", term.clone(), member);
                    bound.extend(bind(path.clone(), Some(number)).assuming(&is_member));
                }
            }
            paths = joined(bound);
        }
        self.run(function, 0, paths)
    }

    fn is_another_item(&self, place: &str) -> bool {
        self.focus
            .as_deref()
            .zip(self.holder.key_in(place))
            .is_some_and(|(focus, key)| focus != key)
    }

    fn spend(&mut self, steps: usize) -> bool {
        self.steps_left =
            if self.depth > MAX_DEPTH { 0 } else { self.steps_left.saturating_sub(steps) };
        self.steps_left > 0
    }

    fn statement(&mut self, node: Node<'a>, paths: Vec<Path>) -> Vec<Path> {
        let (running, mut done): (Vec<_>, Vec<_>) =
            paths.into_iter().partition(|it| it.flow == Flow::Running);
        if !running.is_empty() && self.spend(running.len()) {
            self.depth += 1;
            done.extend(self.execute(node, running));
            self.depth -= 1;
        }
        joined(done)
    }

    fn execute(&mut self, node: Node<'a>, paths: Vec<Path>) -> Vec<Path> {
        match node.kind() {
            "" => paths,
            "Block" | "UncheckedBlock" => {
                node.list("statements").fold(paths, |paths, it| self.statement(it, paths))
            }
            "IfStatement" => {
                let [yes, no] = self.branch(node.get("condition"), paths);
                [
                    self.statement(node.get("trueBody"), yes),
                    self.statement(node.get("falseBody"), no),
                ]
                .concat()
            }
            "ForStatement" | "WhileStatement" | "DoWhileStatement" => self.repeat(node, paths),
            "TryStatement" => {
                let tried = self.statement(node.get("externalCall"), paths);
                node.list("clauses")
                    .flat_map(|it| self.statement(it.get("block"), tried.clone()))
                    .collect()
            }
            "ExpressionStatement" => self.execute(node.get("expression"), paths),
            "EmitStatement" => self.execute(node.get("eventCall"), paths),
            "VariableDeclarationStatement" => self.declare(node, paths),
            "Return" => {
                let leave =
                    |(path, term)| Path { flow: Flow::Returned, result: Some(term), ..path };
                self.evaluate_on(node.get("expression"), paths).into_iter().map(leave).collect()
            }
            "Break" | "Continue" => {
                paths.into_iter().map(|path| Path { flow: Flow::Left, ..path }).collect()
            }
            "RevertStatement" | "Throw" => Vec::new(),
            "PlaceholderStatement" => match self.calls.last().copied() {
                Some((function, next)) => self.run(function, next, paths),
                None => paths,
            },
            "InlineAssembly" => {
                let text = self.code.program.text(node);
                if self.code.is_own(node)
                    && ["sstore", "delegatecall"].iter().any(|it| text.contains(it))
                {
                    self.doubts.insert("writes storage in assembly, which was not read");
                }
                let forget = |mut path: Path| {
                    path.locals.retain(|id, _| {
                        node.list("externalReferences").all(|it| it.0["declaration"] != *id)
                    });
                    path
                };
                paths.into_iter().map(forget).collect()
            }
            _ => self.evaluate_on(node, paths).into_iter().map(|(path, _)| path).collect(),
        }
    }

    /// The ways on which a test is true, and those on which it is false.
    fn branch(&mut self, test: Node<'a>, paths: Vec<Path>) -> [Vec<Path>; 2] {
        let (mut yes, mut no) = (Vec::new(), Vec::new());
        for (path, term) in self.evaluate_on(test, paths) {
            no.extend(path.clone().assuming(&term.negated()));
            yes.extend(path.assuming(&term));
        }
        [yes, no]
    }

    /// A loop is taken not at all or once, with whatever it assigns unknown.
    fn repeat(&mut self, node: Node<'a>, paths: Vec<Path>) -> Vec<Path> {
        let mut paths = self.statement(node.get("initializationExpression"), paths);
        let assigned = self.assigned_in(node);
        let forget = |path: &mut Path| path.locals.retain(|id, _| !assigned.contains(id));
        paths.iter_mut().for_each(forget);
        let before: Vec<_> = paths.iter().map(|path| path.wrote).collect();
        let mut once = self.statement(node.get("body"), paths.clone());
        for path in &mut once {
            forget(path);
            path.flow = if path.flow == Flow::Left { Flow::Running } else { path.flow };
            if !before.contains(&path.wrote) {
                self.doubts.insert("changes the state in a loop, of which one round was read");
            }
        }
        [paths, once].concat()
    }

    fn assigned_in(&mut self, node: Node<'a>) -> BTreeSet<i64> {
        let (mut pending, mut assigned) = (vec![node], BTreeSet::new());
        while let Some(node) = pending.pop().filter(|_| self.spend(1)) {
            pending.extend(node.children());
            if node.flag("lValueRequested")
                || node.kind() == "Assignment"
                || node.kind() == "UnaryOperation"
            {
                let targets = [node, node.get("leftHandSide"), node.get("subExpression")];
                assigned
                    .extend(targets.iter().filter_map(|it| it.0["referencedDeclaration"].as_i64()));
            }
        }
        assigned
    }

    fn declare(&mut self, node: Node<'a>, paths: Vec<Path>) -> Vec<Path> {
        let variables: Vec<_> = node.list("declarations").collect();
        let value = node.get("initialValue");
        let bind = |(mut path, term): (Path, Term)| {
            if let [only] = variables[..] {
                let blank = Term::new(only.name(), false).valued(Some(0));
                let term = value.present().map_or(blank, |_| term);
                // What cannot be spelled out goes by the name that it was given.
                let term = if term.is_exact {
                    term
                } else {
                    Term::new(only.name(), false).valued(term.known)
                };
                path.locals.insert(only.id(), term);
            }
            path
        };
        self.evaluate_on(value, paths).into_iter().map(bind).collect()
    }

    /// A value that is not known may be any member.
    fn set_state(&mut self, path: Path, term: &Term, wrote: Wrote) -> Vec<Path> {
        let count = self.holder.members.len() as u64;
        if term.known.is_none() {
            self.doubts
                .insert("sets the state to a value that was not understood, so any is drawn");
        }
        let states = term.known.map_or(0..count, |known| known..known.saturating_add(1).min(count));
        states.map(|state| Path { state, wrote: wrote.max(path.wrote), ..path.clone() }).collect()
    }
}
