//! Holds each successful call against the diagram.

mod conditions;
mod hearing;
mod lifecycle;

use std::collections::BTreeMap;

use self::conditions::{Claim, ItemNames};
use self::hearing::Hearing;
pub use self::lifecycle::{Belief, Lifecycle, Spot};
use self::lifecycle::{Edge, overloads};
use super::expression::Names;
use super::input::Input;
use super::store::{Key, Seen};
use crate::evm::{Chain, Program, Receipt, Trace};
use crate::fsm::{Element, Fsm, Item};
use crate::verify::matching::Writes;
use crate::verify::{Matching, Subject, ViolationKind};

pub struct Judge {
    pub fsm: Fsm,
    pub program: Program,
    pub lifecycles: Vec<Lifecycle>,
    /// For each lifecycle.
    items: Vec<Option<ItemNames>>,
    /// For each function of the program: its index in the machine, and who may call it.
    declared: Vec<Option<usize>>,
    callers: Vec<Vec<Claim>>,
    /// For each parameter of each event of the machine.
    event_values: Vec<Vec<Option<Claim>>>,
    names: Names,
}

/// Where each machine and item is. Machines go by their index in `Judge::lifecycles`.
#[derive(Clone, Debug, Default)]
pub struct Beliefs {
    pub places: BTreeMap<(usize, Key), Belief>,
    /// For each machine, the item that the last call was about.
    pub focus: BTreeMap<usize, Key>,
}

/// A call that succeeded.
pub struct Evidence<'a> {
    pub deployment: &'a Input,
    pub input: &'a Input,
    /// As the function first sees it: after the wait, and holding the call's value.
    pub before: &'a Chain,
    pub after: &'a Chain,
    pub receipt: &'a Receipt,
    pub trace: &'a Trace,
    /// Whether it changed storage, moved ether or emitted anything.
    pub has_effect: bool,
}

#[derive(Default)]
pub struct Judgement {
    pub beliefs: Beliefs,
    pub taken: Vec<Element>,
    pub findings: Vec<Finding>,
    /// Expressions that could not be evaluated.
    pub unknown: Vec<(Element, String)>,
}

/// `None` is a value that is no state of the diagram, or a place that is not known.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Moment {
    pub from: Option<Spot>,
    pub to: Option<Spot>,
}

#[derive(Clone, Debug)]
pub struct Finding {
    pub kind: ViolationKind,
    /// `None` for the constructor.
    pub function: Option<usize>,
    pub moment: Moment,
    pub breaks: Vec<Element>,
    pub message: String,
}

/// Two findings with the same identity are one violation.
pub type Identity = (Option<usize>, ViolationKind, Moment);

impl Finding {
    pub fn identity(&self) -> Identity {
        (self.function, self.kind, self.moment)
    }
}

impl Judge {
    pub fn new(fsm: &Fsm, subject: &Subject, matching: &Matching, program: Program) -> Self {
        let writes = Writes::read(subject);
        let mut lifecycles = Vec::new();
        for matched in &matching.machines {
            let mut lifecycle = Lifecycle::new(fsm, matched, matching, &program);
            for (role, function) in lifecycle.roles.iter_mut().zip(&program.functions) {
                let can_write = |variable| writes.can_write(&function.signature.name, variable);
                role.cannot_move = matched.variable.as_ref().and_then(can_write) == Some(false);
            }
            lifecycles.push(lifecycle);
        }
        let mut declared = vec![None; program.functions.len()];
        for (index, function) in fsm.functions.iter().enumerate() {
            for at in overloads(&function.name, matching, &program) {
                // Of overloads, the declaration with as many parameters.
                if declared[at].is_none()
                    || function.parameters.len() == program.functions[at].inputs.len()
                {
                    declared[at] = Some(index);
                }
            }
        }
        let callers = |index: &Option<usize>| {
            let texts = index
                .iter()
                .flat_map(|at| fsm.functions[*at].callers.iter().map(move |it| (it, *at)));
            texts.filter_map(|(text, at)| Claim::new(text, Element::Function(at))).collect()
        };
        let values = fsm.events.iter().enumerate().map(|(at, event)| {
            event.parameters.iter().map(|it| Claim::new(&it.value, Element::Event(at))).collect()
        });
        let items = matching.machines.iter().map(|it| it.machine.item);
        Self {
            fsm: fsm.clone(),
            lifecycles,
            items: items.map(|index| index.map(|at| item_names(&fsm.items[at], at))).collect(),
            callers: declared.iter().map(callers).collect(),
            declared,
            event_values: values.collect(),
            names: Names::read(subject),
            program,
        }
    }

    pub fn deployment(&self, chain: &Chain) -> Judgement {
        let mut judgement = Judgement::default();
        for (machine, lifecycle) in self.lifecycles.iter().enumerate().filter(|it| !it.1.is_keyed())
        {
            let seen = lifecycle.see(&[], &|slot| chain.slot(slot));
            if lifecycle.settle([lifecycle.initial()], seen).is_empty() {
                let (found, wanted) =
                    (self.name_seen(lifecycle, seen), self.name(lifecycle.initial()));
                judgement.findings.push(Finding {
                    kind: ViolationKind::InitialState,
                    function: None,
                    moment: Moment { from: None, to: lifecycle.spot_of(seen) },
                    breaks: Vec::new(),
                    message: format!("The contract starts in {found}, not in {wanted}."),
                });
            }
            let belief = lifecycle.recall(None, &Key::new(), seen);
            judgement.beliefs.places.insert((machine, Key::new()), belief);
        }
        judgement
    }

    pub fn call(&self, beliefs: &Beliefs, call: &Evidence) -> Judgement {
        let judgement = Judgement { beliefs: beliefs.clone(), ..Judgement::default() };
        match call.input.callee.own() {
            Some(function) => {
                Hearing { judge: self, call, function, judgement, is_refused: false }.hold()
            }
            None => judgement,
        }
    }

    /// Whether the machine says anything about a function.
    pub fn restricts(&self, function: usize) -> bool {
        !self.callers[function].is_empty() || self.lifecycles.iter().any(|it| it.concerns(function))
    }

    /// The name of the parameter that holds the key of a machine's items.
    pub fn key_name(&self, machine: usize) -> Option<&str> {
        self.items[machine].as_ref().map(|names| names.key.as_str())
    }

    pub fn name(&self, spot: Spot) -> String {
        match spot {
            Spot::Absent => "no state (the item does not exist)".into(),
            Spot::State(index) => format!("`{}`", self.fsm.states[index].name),
        }
    }

    fn name_seen(&self, lifecycle: &Lifecycle, seen: Seen) -> String {
        let Seen::Value(number) = seen else { return self.name(Spot::Absent) };
        let values = lifecycle.matched.variable.iter().flat_map(|variable| &variable.values);
        let name = values.into_iter().find(|it| it.number == number).map(|it| it.name.clone());
        let stray = || format!("`{}` (not in the diagram)", name.unwrap_or(number.to_string()));
        lifecycle.spot_of(seen).map_or_else(stray, |spot| self.name(spot))
    }

    /// As it follows a function's name.
    fn describe(&self, edge: &Edge) -> String {
        match edge.from {
            Spot::Absent => "creates an item".into(),
            from if from == edge.to => format!("succeeds in {}", self.name(from)),
            from => format!("goes from {} to {}", self.name(from), self.name(edge.to)),
        }
    }
}

fn item_names(item: &Item, index: usize) -> ItemNames {
    let mut letters = item.name.chars().filter(|it| it.is_alphanumeric() || *it == '_');
    let first = letters.next().map(|first| first.to_ascii_lowercase());
    ItemNames {
        reference: first.into_iter().chain(letters).collect(),
        key: item.key.name.clone(),
        key_value: Claim::new(&item.key.value, Element::Item(index)),
    }
}
