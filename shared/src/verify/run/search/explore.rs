//! Decides what to try next: every function in each new situation, then random walks.

use std::collections::{BTreeMap, HashSet, VecDeque};
use std::sync::Arc;

use super::super::input::{Callee, Input};
use super::super::judge::{Belief, Spot};
use super::super::runner::{Node, Run, Runner};
use super::dictionary::Dictionary;
use super::guess::{AGES, Guesser};
use super::ledger::Ledger;
use super::random::Random;
use super::steer::{Change, replace};
use crate::evm::{ACCOUNTS, Address, Chain, MAX_STEPS, Mutability, Target};
use crate::verify::ViolationKind;

/// The search goes on from a longer sequence only where it is the first way to a situation.
const USUAL_DEPTH: usize = 32;
/// Each call may come with a wait, and the whole must still replay.
const MAX_DEPTH: usize = MAX_STEPS / 2 - WALK_LENGTH - 1;
const TRIES: usize = 8;
const WALK_LENGTH: usize = 8;
const NODES_PER_SITUATION: usize = 48;

/// Where each machine is, and of an item's machine the item that was last dealt with.
type Situation = Vec<Option<Belief>>;

enum Job {
    Seed(Vec<Input>),
    Attempt(Arc<Node>, usize),
    Repeat(Arc<Node>, Input),
    /// The call, with this account re-entering through this function.
    Reenter(Arc<Node>, Input, Address, usize),
}

pub struct Explorer {
    pub runner: Runner,
    pub ledger: Ledger,
    /// The cost so far when something was last new.
    pub last_news: u64,
    random: Random,
    dictionary: Dictionary,
    /// The functions that are worth calling, with those that the machine restricts first.
    pub functions: Vec<usize>,
    jobs: VecDeque<Job>,
    nodes: BTreeMap<Situation, Vec<Arc<Node>>>,
    /// A situation, a function, and the way that a call went or how often it was made.
    seen: HashSet<(Situation, Option<usize>, u64)>,
    /// For each function, a call that succeeded.
    templates: BTreeMap<usize, Input>,
}

impl Explorer {
    pub fn new(runner: Runner, dictionary: Dictionary, seed: u64, seeds: Vec<Vec<Input>>) -> Self {
        let judge = &runner.judge;
        let writes =
            |at: usize| judge.program.functions[at].signature.mutability != Mutability::Reads;
        let all = 0..judge.program.functions.len();
        let mut functions: Vec<_> = all.filter(|at| writes(*at) || judge.restricts(*at)).collect();
        functions.sort_by_key(|at| !judge.restricts(*at));
        Self {
            runner,
            ledger: Ledger::default(),
            last_news: 0,
            random: Random::new(seed),
            dictionary,
            functions,
            jobs: seeds.into_iter().map(Job::Seed).collect(),
            nodes: BTreeMap::new(),
            seen: HashSet::new(),
            templates: BTreeMap::new(),
        }
    }

    pub fn is_deployed(&self) -> bool {
        !self.nodes.is_empty()
    }

    pub fn has_plans(&self) -> bool {
        !self.jobs.is_empty()
    }

    /// Makes at least one call.
    pub fn advance(&mut self) {
        // Planned work must not keep a large contract's later states waiting for ever.
        let job =
            if self.is_deployed() && self.random.percent(3) { None } else { self.jobs.pop_front() };
        match job {
            Some(Job::Seed(inputs)) => drop(self.follow(&inputs, true)),
            Some(Job::Attempt(node, function)) => {
                let input = self.suggest(&node, function, 100);
                self.attempt(Some(node), input, TRIES);
            }
            Some(Job::Repeat(node, input)) => drop(self.run(Some(&node), &input)),
            Some(Job::Reenter(node, mut input, from, function)) => {
                let is_same = input.callee.own() == Some(function);
                let inner =
                    if is_same { input.clone() } else { self.suggest(&node, function, 100) };
                input.reenter = Some(Input { from, wait: 0, ..inner }.into());
                self.run(Some(&node), &input);
            }
            None => self.walk(),
        }
    }

    pub fn guesser<'a>(&'a mut self, node: Option<&'a Node>) -> Guesser<'a> {
        let (random, dictionary) = (&mut self.random, &self.dictionary);
        Guesser { random, dictionary, judge: &self.runner.judge, node }
    }

    /// With the given chance, a call like one that has succeeded; else a new one.
    pub fn suggest(&mut self, node: &Node, function: usize, chance: usize) -> Input {
        let template = self.templates.get(&function).filter(|_| self.random.percent(chance));
        let Some(mut input) = template.cloned() else {
            return self.guesser(Some(node)).input(Callee::Function(Target::Contract, function));
        };
        self.guesser(Some(node)).refocus(&mut input);
        Input { wait: 0, ..input }
    }

    fn walk(&mut self) {
        let start = self.start().filter(|_| !self.functions.is_empty() && !self.random.percent(6));
        let Some(mut node) = start.or_else(|| self.deploy()) else { return };
        for _ in 0..WALK_LENGTH {
            let Some(input) = self.next_call(&node) else { return };
            if let Some(next) = self.attempt(Some(node.clone()), input, TRIES / 2) {
                node = next;
            }
        }
    }

    fn deploy(&mut self) -> Option<Arc<Node>> {
        let input = self.guesser(None).input(Callee::Constructor { approve: true });
        self.attempt(None, input, TRIES)
    }

    /// Mostly a situation that an untested transition leaves.
    fn start(&mut self) -> Option<Arc<Node>> {
        let is_promising = |situation| !self.actions(situation, true).is_empty();
        let mut lists: Vec<_> = self.nodes.iter().filter(|it| is_promising(it.0)).collect();
        if lists.is_empty() || self.random.percent(35) {
            lists = self.nodes.iter().collect();
        }
        let list = self.random.pick(&lists)?.1;
        self.random.pick(list).cloned()
    }

    /// The functions that the diagram allows here; with `untested`, those with something to show.
    fn actions(&self, situation: &Situation, untested: bool) -> Vec<usize> {
        let lifecycles = &self.runner.judge.lifecycles;
        let leaves = |function: usize| {
            lifecycles.iter().zip(situation).any(|(lifecycle, belief)| {
                let is_here = |spot: &Spot| match belief {
                    Some(belief) => *spot == Spot::Absent || belief.contains(spot),
                    None => *spot == Spot::Absent || *spot == lifecycle.initial(),
                };
                let mut edges = lifecycle.edges_of(function).filter(|edge| is_here(&edge.from));
                edges.any(|edge| !(untested && self.ledger.is_taken(edge.element)))
                    || (!untested && lifecycle.roles[function].only_in.iter().any(is_here))
            })
        };
        self.functions.iter().copied().filter(|function| leaves(*function)).collect()
    }

    fn next_call(&mut self, node: &Node) -> Option<Input> {
        let (situation, choice) = (self.situation(node), self.random.below(100));
        if choice < 15 && node.parent.is_some() && node.input.callee.own().is_some() {
            // Votes and confirmations are the same call from one account after another.
            let at = ACCOUNTS.iter().position(|it| *it == node.input.from).unwrap_or_default();
            let from = ACCOUNTS[(at + 1) % ACCOUNTS.len()];
            return Some(Input { from, wait: 0, reenter: None, ..node.input.clone() });
        }
        let likely = if choice < 65 { self.actions(&situation, choice < 35) } else { Vec::new() };
        let function =
            *self.random.pick(if likely.is_empty() { &self.functions } else { &likely })?;
        Some(self.suggest(node, function, 25))
    }

    /// Changes a call until it succeeds and does something.
    fn attempt(
        &mut self,
        mut node: Option<Arc<Node>>,
        mut input: Input,
        tries: usize,
    ) -> Option<Arc<Node>> {
        let (mut reached, mut left, mut paths) = (None, tries, Vec::new());
        while left > 0 {
            let run = self.run(node.as_ref(), &input);
            let (reverted, path) = (!run.receipt.succeeded(), run.trace.path());
            // A try that fails in a new place has come further, and is free.
            if reverted && paths.len() < TRIES && !paths.contains(&path) {
                paths.push(path);
            } else {
                left -= 1;
            }
            if !reverted && (run.has_effect || node.is_none()) {
                // A success may have other branches, such as the payment that meets a goal.
                let is_enough = reached.is_some() || self.random.percent(60);
                reached = run.node.or(reached);
                if is_enough {
                    break;
                }
            }
            let is_steered = self.random.percent(85);
            let mut guesser = self.guesser(node.as_deref());
            match is_steered.then(|| guesser.steer(&input, &run.trace, reverted)).flatten() {
                None => guesser.vary(&mut input),
                Some(Change::Call(changed)) => input = changed,
                Some(Change::History(from, to)) => {
                    let mut inputs = node.as_ref().map(|node| node.inputs()).unwrap_or_default();
                    inputs.iter_mut().for_each(|earlier| replace(earlier, from, to));
                    if let Some(rewritten) = self.follow(&inputs, false) {
                        node = Some(rewritten);
                    }
                }
            }
        }
        reached
    }

    /// Runs a deployment and its calls. `lenient` goes on after a call that fails.
    fn follow(&mut self, inputs: &[Input], lenient: bool) -> Option<Arc<Node>> {
        let (mut node, mut wait) = (self.run(None, inputs.first()?).node?, 0);
        for input in &inputs[1..] {
            wait += input.wait;
            match self.run(Some(&node), &Input { wait, ..input.clone() }).node {
                Some(next) => (node, wait) = (next, 0),
                None if lenient => {}
                None => return None,
            }
        }
        Some(node)
    }

    /// The result has no node where the search should not go on from it.
    fn run(&mut self, parent: Option<&Arc<Node>>, input: &Input) -> Run {
        use ViolationKind::{Event, InitialState, MissingMove, WrongTarget};
        let mut run = self.runner.run(parent, input);
        if parent.is_none() && !self.is_deployed() {
            let program = &self.runner.judge.program;
            self.ledger.deployment_failure = Chain::default().failure(program, &run.receipt);
        }
        if self.ledger.record(&mut self.runner, &run) {
            self.last_news = self.runner.cost;
        }
        // After these there is no other way on, and the rest of the diagram would stay untested.
        let mut kinds = run.judgement.findings.iter().map(|finding| finding.kind);
        let goes_on =
            kinds.all(|kind| matches!(kind, Event | InitialState | MissingMove | WrongTarget));
        run.node.take_if(|node| !goes_on || node.beliefs.places.values().any(Vec::is_empty));
        if let Some(node) = run.node.as_ref().filter(|_| input.reenter.is_none()) {
            if run.has_effect || parent.is_none() {
                self.keep(node, run.trace.path());
            }
            if let Some((parent, function)) = parent.zip(input.callee.own()) {
                self.vary_success(parent, function, input, &run);
            }
        }
        run
    }

    fn situation(&self, node: &Node) -> Situation {
        let beliefs = &node.beliefs;
        let place = |machine| {
            let key = beliefs.focus.get(&machine).cloned().unwrap_or_default();
            beliefs.places.get(&(machine, key)).cloned()
        };
        (0..self.runner.judge.lifecycles.len()).map(place).collect()
    }

    fn keep(&mut self, node: &Arc<Node>, path: u64) {
        if node.depth > MAX_DEPTH {
            return;
        }
        let (situation, function) = (self.situation(node), node.input.callee.own());
        let repeats = node.ancestry().take_while(|it| it.input.callee == node.input.callee).count();
        let is_new_path = self.seen.insert((situation.clone(), function, path));
        let is_new =
            self.seen.insert((situation.clone(), function, repeats.min(5) as u64)) || is_new_path;
        if is_new_path {
            self.last_news = self.runner.cost;
        }
        // With no state variable, a hidden move shows only in the calls that succeed after it.
        let mut lifecycles = self.runner.judge.lifecycles.iter();
        let may_hide_move = lifecycles.any(|it| {
            it.store.is_none()
                && it.matched.states.len() > 1
                && function.is_some_and(|at| !it.concerns(at))
        });
        let nodes = self.nodes.entry(situation).or_default();
        if nodes.is_empty() || (is_new_path && may_hide_move) {
            self.jobs.extend(self.functions.iter().map(|it| Job::Attempt(node.clone(), *it)));
        }
        let is_kept = nodes.is_empty() || node.parent.is_none() || is_new || self.random.percent(5);
        if !is_kept || (node.depth >= USUAL_DEPTH && !nodes.is_empty()) {
            return;
        }
        if nodes.len() == NODES_PER_SITUATION {
            // The first is the shortest way here, and stays.
            nodes.swap_remove(1 + self.random.below(NODES_PER_SITUATION - 1));
        }
        nodes.push(node.clone());
    }

    /// The first success in a situation is tried by everyone, earlier, later and re-entered.
    fn vary_success(&mut self, parent: &Arc<Node>, function: usize, input: &Input, run: &Run) {
        if run.has_effect {
            self.templates.insert(function, input.clone());
        }
        let callees: Vec<_> =
            ACCOUNTS.into_iter().filter(|it| run.trace.callees.contains(it)).collect();
        let mark = u64::MAX - callees.len() as u64 * 2 - u64::from(run.has_effect);
        if !self.seen.insert((self.situation(parent), Some(function), mark)) {
            return;
        }
        let others = ACCOUNTS.into_iter().map(|from| Input { from, ..input.clone() });
        let times = [0, AGES].map(|wait| Input { wait, ..input.clone() });
        for other in others.chain(times).filter(|other| other != input) {
            self.jobs.push_front(Job::Repeat(parent.clone(), other));
        }
        let boundaries = self.guesser(Some(parent)).boundaries(input, &run.trace);
        self.jobs.extend(boundaries.into_iter().map(|it| Job::Repeat(parent.clone(), it)));
        for from in callees {
            let reenter = |inner: &usize| Job::Reenter(parent.clone(), input.clone(), from, *inner);
            self.jobs.extend(self.functions.iter().map(reenter));
        }
    }
}
