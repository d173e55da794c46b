//! Where a machine's state is in storage, for one arbitrary item.

use alloy_primitives::U256;

use crate::prove::checker::term::{Sort, Term, Terms};
use crate::prove::execute::storage::{Change, Place, Storage};
use crate::prove::execute::value::{Kind, kind_of};
use crate::prove::execute::{Code, is_growable};
use crate::solidity::ast::Node;
use crate::verify::{Existence, MachineMatch, StateMatch, StateVariable, Step, ValueKind};

/// The position of an item that does not exist. No state has so large a number.
pub const ABSENT: U256 = U256::MAX;
const UNTOLD: &str = "has items whose existence cannot be read from storage";

pub struct Lifecycle<'a> {
    pub matched: &'a MachineMatch,
    /// Its keys are arbitrary, so what holds for this item holds for each.
    pub state: Place,
    /// Whether an item can exist in the state whose number is zero.
    pub zero_is_live: bool,
    sort: Sort,
    /// The length of each array on the way, with the index into it.
    bounds: Vec<(Place, Term)>,
    /// If there are any, the item exists when one of them is not zero.
    marks: Vec<(Place, Sort)>,
}

impl<'a> Lifecycle<'a> {
    /// Its error is the rest of a sentence about the machine.
    pub fn new(
        matched: &'a MachineMatch,
        code: Code,
        terms: &mut Terms,
    ) -> Result<Self, &'static str> {
        let variable = matched.variable.as_ref().ok_or("has no state variable in the code")?;
        let is_own = |it: &StateMatch| {
            it.value.as_ref().is_none_or(|value| matched.state_of(value.number) == Some(it.state))
        };
        if !matched.states.iter().all(is_own) {
            return Err("has two states with one value");
        }
        let mut state = Place::variable(variable.root_ast_id);
        let (mut parent, mut bounds) = (state.clone(), Vec::new());
        for step in &variable.steps {
            parent = state;
            state = match step {
                Step::Field { name, .. } => parent.field(name),
                Step::Key { .. } | Step::Index { .. } => parent.at(terms.any(Sort::Number)),
            };
            if let Step::Index { fixed_length: None, .. } = step {
                bounds.extend(state.keys.last().map(|index| (parent.length(), *index)));
            }
        }
        let sort = if variable.kind == ValueKind::Bool { Sort::Truth } else { Sort::Number };
        let marks = match &variable.existence {
            Existence::Always if matched.machine.item.is_some() && bounds.is_empty() => {
                return Err(UNTOLD);
            }
            Existence::Always => Vec::new(),
            Existence::NotZero => vec![(state.clone(), sort)],
            Existence::Flag { name, .. } => vec![(parent.field(name), Sort::Truth)],
            Existence::NotBlank { .. } => words_of(&parent, variable, code).ok_or(UNTOLD)?,
        };
        let zero_is_live = variable.existence != Existence::NotZero;
        Ok(Self { matched, state, zero_is_live, sort, bounds, marks })
    }

    pub fn is_keyed(&self) -> bool {
        !self.state.keys.is_empty()
    }

    /// Whether the variable can hold a value that is no position.
    pub fn has_spare_values(&self) -> bool {
        self.matched.variable.iter().any(|variable| {
            let numbers = variable.values.iter().map(|value| value.number);
            let mut live = numbers.filter(|number| *number != 0 || self.zero_is_live);
            variable.kind == ValueKind::Integer
                || live.any(|number| self.matched.state_of(number).is_none())
        })
    }

    /// The number of a state, unless the code has none for it.
    pub fn number_of(&self, state: usize) -> Option<U256> {
        self.matched.value_of(state).map(|value| U256::from(value.number))
    }

    /// Every position that the diagram has a place for.
    pub fn positions(&self) -> impl Iterator<Item = U256> {
        let values = self.matched.states.iter().filter_map(|state| state.value.as_ref());
        values.map(|value| U256::from(value.number)).chain(self.is_keyed().then_some(ABSENT))
    }

    /// The stored number at a moment, or [`ABSENT`].
    pub fn position(&self, terms: &mut Terms, storage: &mut Storage, moment: usize) -> Term {
        let mut read = |terms: &mut Terms, place: &Place, sort| {
            let word = storage.read(terms, place, sort, moment);
            terms.as_number(word)
        };
        let value = read(terms, &self.state, self.sort);
        if !self.is_keyed() {
            return value;
        }
        let mut conditions = Vec::new();
        for (length, index) in &self.bounds {
            let length = read(terms, length, Sort::Number);
            conditions.push(terms.less(*index, length));
        }
        let mut blanks = Vec::new();
        for (mark, sort) in &self.marks {
            let word = read(terms, mark, *sort);
            blanks.push(terms.is(word, 0));
        }
        if !blanks.is_empty() {
            let is_blank = terms.all(blanks);
            conditions.push(terms.not(is_blank));
        }
        // A stored number must not pass for an absent item.
        let (absent, stray) = (terms.number(ABSENT), terms.number(ABSENT - U256::ONE));
        let (exists, is_stray) = (terms.all(conditions), terms.equal(value, absent));
        let value = terms.choose(is_stray, stray, value);
        terms.choose(exists, value, absent)
    }

    /// The moment after the last write that may change the position, other than by an outside call.
    pub fn last_move(&self, storage: &Storage) -> usize {
        let bounds = self.bounds.iter().map(|(length, _)| length);
        let places = bounds.chain(self.marks.iter().map(|(mark, _)| mark)).chain([&self.state]);
        let last = storage.writes.iter().rposition(|write| match &write.change {
            Change::Set(Place { path, .. }, _) | Change::Forget(path) => {
                places.clone().any(|place| path.overlaps(&place.path))
            }
            Change::OutsideCall => false,
        });
        last.map_or(0, |index| index + 1)
    }
}

/// The words in the slots of the struct that holds the state, unless it has others inside it.
fn words_of(item: &Place, variable: &StateVariable, code: Code) -> Option<Vec<(Place, Sort)>> {
    let members = |type_name: Node| Some(code.program.referenced(type_name)?.list("members"));
    let mut type_name = code.program.declaration(variable.root_ast_id)?.get("typeName");
    for step in variable.steps.split_last()?.1 {
        type_name = match step {
            Step::Field { name, .. } => {
                members(type_name)?.find(|it| it.name() == name)?.get("typeName")
            }
            Step::Key { .. } => type_name.get("valueType"),
            Step::Index { .. } => type_name.get("baseType"),
        };
    }
    let word = |member: Node| match kind_of(member) {
        _ if is_growable(member) => Some((item.field(member.name()).length(), Sort::Number)),
        Kind::Word(sort) => Some((item.field(member.name()), sort)),
        Kind::Other => Some((item.field(member.name()), Sort::Number)),
        Kind::Pointer | Kind::Text => None,
    };
    members(type_name)?.filter(|it| !it.type_id().starts_with("t_mapping")).map(word).collect()
}
