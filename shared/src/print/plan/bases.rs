//! The OpenZeppelin contracts that a machine inherits from, and what they provide.

use std::sync::LazyLock;

use crate::fsm::{Fsm, Function, Parameter};
use crate::print::text::identifier::among;
use crate::print::text::tokens::Tokens;

#[derive(Default)]
pub struct Base {
    pub name: &'static str,
    pub path: &'static str,
    parents: &'static str,
    /// What its constructor is given when the machine does not say.
    pub arguments: &'static str,
    /// Those that can be overridden.
    functions: Vec<Function>,
    helpers: Vec<Function>,
    events: &'static str,
    other_names: &'static str,
}

static KNOWN: LazyLock<Vec<Base>> = LazyLock::new(|| {
    let mut bases: Vec<Base> = Vec::new();
    for line in include_str!("openzeppelin.txt").lines().filter(|line| !line.starts_with('#')) {
        match (line.trim_start().split_once(' '), bases.last_mut()) {
            (Some(("is", rest)), Some(base)) => base.parents = rest,
            (Some(("new", rest)), Some(base)) => base.arguments = rest,
            (Some(("function", rest)), Some(base)) => base.functions.push(signature(rest)),
            (Some(("helper", rest)), Some(base)) => base.helpers.push(signature(rest)),
            (Some(("events", rest)), Some(base)) => base.events = rest,
            (Some((_, rest)), Some(base)) => base.other_names = rest,
            _ => bases.push(Base { name: last_segment(line), path: line, ..Base::default() }),
        }
    }
    bases
});

pub fn last_segment(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

fn signature(line: &str) -> Function {
    let pieces: Vec<_> = line.split(['(', ')']).collect();
    let list = |at: usize| {
        let entries = pieces.get(at).into_iter().flat_map(|list| list.split_terminator(", "));
        let parameter = |entry: &str| {
            let (type_name, name) = entry.split_once(' ').unwrap_or((entry, ""));
            Parameter { name: name.into(), type_name: type_name.into(), ..Parameter::default() }
        };
        entries.map(parameter).collect()
    };
    Function {
        name: pieces[0].into(),
        parameters: list(1),
        returns: list(3),
        view: line.contains(") view"),
        internal: line.starts_with('_'),
        ..Function::default()
    }
}

pub fn known(name: &str) -> Option<&'static Base> {
    KNOWN.iter().find(|base| base.name.eq_ignore_ascii_case(name))
}

/// The base that an entry means, be it `Ownable`, `OpenZeppelin's ERC-20`, a path or a call.
pub fn meant_by(entry: &str) -> Option<&'static Base> {
    let name = entry.split('(').next().unwrap_or(entry).replace('-', "");
    name.rsplit(|it: char| !it.is_alphanumeric()).find_map(known)
}

/// Whether leaving out a base that is not known changes nothing that the contract does.
pub fn adds_no_behaviour(entry: &str) -> bool {
    let entry = entry.trim();
    let is_interface = entry.strip_prefix('I').is_some_and(|it| it.starts_with(char::is_uppercase));
    is_interface
        || entry.is_empty()
        || among("none n/a null - context safemath counters safeerc20", &entry.to_lowercase())
}

impl Base {
    fn parents(&self) -> impl Iterator<Item = &'static Base> {
        self.parents.split(' ').filter_map(known)
    }

    /// The contracts whose `function` this one has: itself, or else the nearest of its bases.
    fn definers(&'static self, function: &str) -> Vec<&'static str> {
        if self.functions.iter().chain(&self.helpers).any(|it| it.name == function) {
            return vec![self.name];
        }
        self.parents().flat_map(|parent| parent.definers(function)).collect()
    }
}

#[derive(Default)]
pub struct Bases {
    /// Those that follow `is`.
    pub direct: Vec<&'static Base>,
    /// Those, and their own bases.
    pub lineage: Vec<&'static Base>,
}

impl Bases {
    pub fn of(fsm: &Fsm) -> Self {
        let calls = fsm.constructor.iter().flat_map(|it| &it.base_calls);
        let named: Vec<_> =
            fsm.inherited_contracts.iter().chain(calls).filter_map(|it| meant_by(it)).collect();
        let direct: Vec<_> =
            KNOWN.iter().filter(|base| named.iter().any(|it| it.name == base.name)).collect();
        let is_inherited = |base: &&Base| {
            direct.iter().any(|it| it.name == base.name || among(it.parents, base.name))
        };
        Self { lineage: KNOWN.iter().filter(is_inherited).collect(), direct }
    }

    pub fn has(&self, name: &str) -> bool {
        self.lineage.iter().any(|base| base.name == name)
    }

    /// Whether another base calls this one's constructor.
    pub fn is_constructed(&self, base: &Base) -> bool {
        base.name == "EIP712" && self.has("ERC20Permit")
    }

    pub fn overridable(&self) -> impl Iterator<Item = &'static Function> {
        self.lineage.iter().flat_map(|base| &base.functions)
    }

    pub fn functions(&self) -> impl Iterator<Item = &'static Function> {
        self.overridable().chain(self.lineage.iter().flat_map(|base| &base.helpers))
    }

    pub fn has_event(&self, name: &str) -> bool {
        self.lineage.iter().any(|base| among(base.events, name)) && !name.is_empty()
    }

    /// Every name that a base declares for the contract, and the bases' own.
    pub fn names(&self) -> impl Iterator<Item = &'static str> {
        let lists = self.lineage.iter().flat_map(|it| [it.name, it.events, it.other_names]);
        lists.flat_map(|list| list.split(' ')).chain(self.functions().map(|it| it.name.as_str()))
    }

    /// What `override` must list for a function. With several, solc demands an override.
    pub fn definers(&self, function: &str) -> Vec<&'static str> {
        let definers: Vec<_> = self.direct.iter().flat_map(|it| it.definers(function)).collect();
        self.lineage.iter().map(|base| base.name).filter(|it| definers.contains(it)).collect()
    }

    /// The inherited function that one of the machine's stands for. One with other parameters is
    /// an overload, but one that lists none takes the base's.
    pub fn inherited(&self, function: &Function) -> Option<&'static Function> {
        let plain = |parameter: &Parameter| {
            let tokens = Tokens::new(&parameter.type_name);
            let words = tokens.all().map(|index| tokens.at(index));
            let words = words.filter(|word| !among("memory calldata payable", word));
            words.map(|word| if word == "uint" { "uint256" } else { word }).collect::<String>()
        };
        self.overridable().filter(|it| it.name == function.name).find(|it| {
            // ERC-721's short `safeTransferFrom` cannot be overridden; it calls the long one.
            let is_short = it.name == "safeTransferFrom" && function.parameters.len() == 3;
            let wanted = it.parameters.iter().take(if is_short { 3 } else { usize::MAX });
            function.parameters.is_empty()
                || function.parameters.iter().map(plain).eq(wanted.map(plain))
        })
    }
}
