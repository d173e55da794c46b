//! Everything that is decided about a contract before a line of it is written.

pub mod bases;
mod completion;
mod effects;
pub mod libraries;
pub mod lifecycle;
mod naming;
mod origins;
mod renaming;
pub mod types;
mod usage;
pub mod values;

use std::collections::{HashMap, HashSet};

pub use completion::{completed, constructor_function};
pub use origins::{Origin, Wishes, is_special};
pub use renaming::Alias;

use self::bases::Bases;
use self::effects::Effects;
use self::lifecycle::{Lifecycle, Steps};
use self::types::Types;
use self::usage::Usage;
use super::Names;
use super::text::identifier::Namespace;
use crate::fsm::{Element, Fsm};

pub struct Plan<'a> {
    /// The machine, with what it implies filled in.
    pub fsm: &'a Fsm,
    /// The machine as it was given.
    pub written: &'a Fsm,
    pub bases: Bases,
    pub libraries: Vec<&'static libraries::Library>,
    pub usage: Usage<'a>,
    pub lifecycles: Vec<Lifecycle>,
    /// For each function: its steps, and the states that it names and that are not defined.
    pub steps: Vec<(Steps<'a>, Vec<(Element, &'a str)>)>,
    pub variables: Vec<Origin>,
    pub functions: Vec<Origin>,
    /// Whether some function's body is still to be written.
    awaits_bodies: bool,
    /// Functions with the name of an earlier action. They would skip the checks of its moves.
    pub repeated_actions: HashSet<usize>,
    pub names: Names,
    /// For each lifecycle, its place in `names.machines`, if its state is stored.
    pub stored: Vec<Option<usize>>,
    /// Every name that is declared in the contract, or imported.
    pub namespace: Namespace,
    /// The names of variables, constants and functions, which a parameter may hide.
    pub hideable: HashSet<String>,
    pub variable_names: HashSet<&'a str>,
    /// What snippets call the things that had to be renamed.
    pub aliases: HashMap<&'a str, Vec<Alias>>,
    /// By the enum's printed name: each member as it is written and as it is printed.
    pub enum_members: HashMap<String, Vec<(String, String)>>,
    pub types: Types,
    pub effects: Effects<'a>,
    pub notes: Vec<String>,
}

impl<'a> Plan<'a> {
    pub fn new(fsm: &'a Fsm, written: &'a Fsm) -> Self {
        let lifecycles = lifecycle::lifecycles(fsm);
        let mut plan = Self {
            fsm,
            written,
            bases: Bases::of(fsm),
            libraries: Vec::new(),
            usage: Usage::of(fsm),
            steps: lifecycle::steps(fsm, &lifecycles),
            lifecycles,
            variables: Vec::new(),
            functions: Vec::new(),
            awaits_bodies: false,
            repeated_actions: repeated_actions(fsm),
            names: Names::default(),
            stored: Vec::new(),
            namespace: Namespace::default(),
            hideable: HashSet::new(),
            variable_names: fsm.variables.iter().map(|it| it.name.as_str()).collect(),
            aliases: HashMap::new(),
            enum_members: HashMap::new(),
            types: Types::default(),
            effects: Effects::default(),
            notes: Vec::new(),
        };
        plan.find_origins();
        plan.name_everything();
        plan.find_effects();
        plan
    }
}

fn repeated_actions(fsm: &Fsm) -> HashSet<usize> {
    let (actions, mut seen): (HashSet<_>, _) = (fsm.actions().collect(), HashSet::new());
    let names = fsm.functions.iter().map(|it| it.name.as_str()).enumerate();
    names.filter(|(_, it)| actions.contains(it) && !seen.insert(*it)).map(|(at, _)| at).collect()
}
