//! What each function does to one enum: from which values it succeeds, and which it leaves.

use std::collections::{BTreeMap, BTreeSet};

use super::Code;
use super::follow::{Fact, Follower, Path, Wrote};
use super::holder::Holder;
use super::term::SENDER;
use crate::fsm::code::words;
use crate::solidity::ast::Node;
use crate::verify::STATE_WORDS;

/// What the first member is called where it stands for an item that does not exist.
const ABSENT_WORDS: [&str; 15] = [
    "none",
    "unknown",
    "null",
    "invalid",
    "nonexistent",
    "notexist",
    "doesnotexist",
    "notcreated",
    "uninitialized",
    "unregistered",
    "undefined",
    "unset",
    "empty",
    "absent",
    "missing",
];

pub struct Lifecycle<'a> {
    pub holder: &'a Holder<'a>,
    /// What a deployment can leave, or for an item zero.
    pub starts: BTreeSet<u64>,
    pub behaviours: Vec<Behaviour<'a>>,
    /// The key that functions use most.
    pub key: Option<String>,
    pub notes: Vec<String>,
}

pub struct Behaviour<'a> {
    pub function: Node<'a>,
    /// Each value that it succeeds from, with a way from there.
    pub moves: Vec<(u64, Path)>,
    /// It writes an item that it has just numbered or appended, or a whole one whatever was there.
    pub creates: bool,
}

impl<'a> Lifecycle<'a> {
    /// `None` when the steps run out.
    pub fn read(
        code: &'a Code<'a>,
        holder: &'a Holder<'a>,
        steps_left: &mut usize,
    ) -> Option<Self> {
        let mut follower = Follower::new(code, holder, *steps_left);
        let (mut behaviours, mut notes, mut keys) = (Vec::new(), Vec::new(), BTreeMap::new());
        let starts = if holder.is_keyed() { [0].into() } else { follower.deploy() };
        follower.doubts.clear();
        for function in code.entries() {
            let moves = follower.moves(function);
            let doubts = std::mem::take(&mut follower.doubts).into_iter();
            notes.extend(doubts.map(|doubt| format!("`{}` {doubt}.", function.function_name())));
            let is_named =
                |key: &String| key == SENDER || function.parameters().any(|it| it.name() == key);
            let used: BTreeSet<_> = follower.keys.drain(..).filter(is_named).collect();
            let weight = if function.is_read_only() { 1 } else { 10 };
            used.into_iter().for_each(|key| *keys.entry(key).or_insert(0) += weight);
            behaviours.push(Behaviour::new(holder, function, moves));
        }
        *steps_left = follower.steps_left;
        let key = keys.into_iter().max_by_key(|(_, count)| *count).map(|(key, _)| key);
        let mut lifecycle = Self { holder, starts, behaviours, key, notes };
        if holder.is_keyed() && lifecycle.zero_is_absent() {
            for behaviour in
                lifecycle.behaviours.iter_mut().filter(|it| !it.creates && it.changes())
            {
                behaviour.moves.retain(|(from, path)| *from > 0 || !needs_item(holder, path));
            }
        }
        (*steps_left > 0).then_some(lifecycle)
    }

    fn says_state(&self) -> bool {
        let names = [self.holder.leaf, self.holder.enumeration].map(|it| it.name().to_lowercase());
        names.iter().any(|name| STATE_WORDS.iter().any(|word| name.contains(word)))
    }

    /// How many functions both depend on it and change it.
    fn guarded_moves(&self) -> usize {
        let count = self.holder.members.len();
        self.behaviours
            .iter()
            .filter(|it| it.changes() && !it.creates && it.sources().len() < count)
            .count()
    }

    /// An enum may also be plain data, such as a vote.
    pub fn is_a_machine(&self) -> bool {
        let changes = self.behaviours.iter().any(|it| it.changes() && !it.creates);
        changes && (self.says_state() || self.guarded_moves() > 1)
    }

    pub fn rank(&self) -> (bool, usize) {
        (self.says_state(), self.guarded_moves())
    }

    /// Whether its first member stands for an item that does not exist.
    pub fn zero_is_absent(&self) -> bool {
        let name = self.holder.members[0].to_lowercase().replace('_', "");
        let creations = || self.behaviours.iter().filter(|it| it.creates).flat_map(|it| &it.moves);
        let is_entered = self
            .behaviours
            .iter()
            .flat_map(|it| &it.moves)
            .any(|(from, to)| *from > 0 && to.state == 0);
        match creations().map(|(_, path)| path.state).min() {
            Some(first) => first > 0 && (!is_entered || ABSENT_WORDS.contains(&&*name)),
            None => ABSENT_WORDS.contains(&&*name),
        }
    }
}

/// A check of an item's own fields, such as who its seller is, fails for one that does not exist.
fn needs_item(holder: &Holder, path: &Path) -> bool {
    let item = format!("{}[", holder.root.name());
    let is_about_it = |fact: &Fact| {
        let mut choices = fact.term.split("||").into_iter();
        choices.all(|it| it.as_caller().is_some_and(|caller| caller.starts_with(&item)))
    };
    path.facts.iter().any(is_about_it)
}

impl<'a> Behaviour<'a> {
    fn new(holder: &Holder, function: Node<'a>, moves: Vec<(u64, Path)>) -> Self {
        let is_new = |path: &Path| {
            let is_counted = |key: &str| words(key).any(|word| path.names.contains(&key[word]));
            let is_given = |key: &str| {
                key.contains(SENDER)
                    || words(key)
                        .any(|word| function.parameters().any(|it| it.name() == &key[word.clone()]))
            };
            let mut keys = path.places.iter().filter_map(|place| holder.key_in(place));
            path.wrote == Wrote::Element || keys.any(|key| is_counted(key) && !is_given(key))
        };
        let mut behaviour = Self { function, moves, creates: false };
        let is_unguarded = behaviour.sources().len() == holder.members.len();
        let mut paths = behaviour.moves.iter().map(|(_, path)| path);
        behaviour.creates = holder.is_keyed()
            && is_unguarded
            && paths.all(|path| is_new(path) || path.wrote == Wrote::Record);
        if behaviour.creates {
            behaviour.moves.retain(|(from, _)| *from == 0);
        }
        behaviour
    }

    pub fn name(&self) -> &'a str {
        self.function.function_name()
    }

    pub fn changes(&self) -> bool {
        self.creates || self.moves.iter().any(|(from, path)| *from != path.state)
    }

    pub fn sources(&self) -> BTreeSet<u64> {
        self.moves.iter().map(|(from, _)| *from).collect()
    }

    /// The first check on every way that is only about who calls.
    pub fn caller_check(&self) -> Option<(&Fact, Vec<String>)> {
        let (_, first) = self.moves.first()?;
        let is_shared = |fact: &&Fact| {
            fact.is_precondition && self.moves.iter().all(|(_, it)| it.facts.contains(fact))
        };
        first.facts.iter().filter(is_shared).find_map(|fact| {
            let callers =
                fact.term.split("||").iter().map(|it| it.as_caller()).collect::<Option<_>>();
            Some((fact, callers?))
        })
    }
}
