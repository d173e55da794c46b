//! Chooses the variable that holds a machine's state, and the value for each state.

use std::collections::BTreeSet;

use super::corrections::among;
use super::names::{STATE_WORDS, alike, bare, plain};
use super::{
    Corrections, Existence, MachineMatch, Matching, StateMatch, StateValue, StateVariable,
    ValueKind, Writes,
};
use crate::fsm::{Fsm, Machine};
use crate::verify::VerifyError;

pub struct Finder<'a> {
    fsm: &'a Fsm,
    machine: Machine,
    states: Vec<usize>,
    /// For each of `states`, the functions that lead into it from another.
    entries: Vec<BTreeSet<&'a str>>,
    writes: &'a Writes,
    corrections: &'a Corrections,
}

/// One variable, read as the machine's state.
struct Reading {
    variable: StateVariable,
    /// For each state, its value.
    values: Vec<Option<StateValue>>,
    /// How many states were matched by name.
    named: usize,
}

impl<'a> Finder<'a> {
    pub fn new(
        fsm: &'a Fsm,
        machine: Machine,
        matching: &'a Matching,
        writes: &'a Writes,
        corrections: &'a Corrections,
    ) -> Self {
        let states = fsm.states_of(machine);
        let indices = fsm.state_indices();
        let mut entries = vec![BTreeSet::new(); states.len()];
        for (id, transition) in fsm.transitions() {
            let target = indices.get(transition.target.as_str()).filter(|it| **it != id.state);
            if let Some(Ok(target)) = target.map(|target| states.binary_search(target)) {
                entries[target].extend(matching.function(&transition.action));
            }
        }
        Self { fsm, machine, states, entries, writes, corrections }
    }

    pub fn choose(&self, variables: &[StateVariable]) -> Result<MachineMatch, VerifyError> {
        let name = self.machine.name(self.fsm);
        let reading = match self.corrections.variables.get(name) {
            Some(path) if path.is_empty() => None,
            Some(path) => {
                let paths: Vec<_> = variables.iter().map(|it| it.path.as_str()).collect();
                among("variable", path, &paths)?;
                variables.iter().find(|it| it.path == *path).map(|it| self.read(it))
            }
            None => {
                let readings = variables.iter().filter(|it| self.suits(it)).map(|it| self.read(it));
                let convincing = readings.filter(|reading| self.is_convincing(reading));
                // Of equals, the first.
                convincing.rev().max_by_key(|reading| self.rank(reading))
            }
        };
        let mut states = Vec::new();
        for (at, &state) in self.states.iter().enumerate() {
            let name = &self.fsm.states[state].name;
            let value = reading.as_ref().and_then(|reading| reading.values[at].clone());
            if let (Some(chosen), None) = (self.corrected(at).filter(|it| !it.is_empty()), &value) {
                let enums = variables.iter().filter(|it| it.kind == ValueKind::Enum);
                let sources = reading
                    .iter()
                    .map(|it| &it.variable)
                    .chain(enums.filter(|_| reading.is_none()));
                let values = sources.flat_map(|it| &it.values);
                among("value", chosen, &values.map(|it| it.name.as_str()).collect::<Vec<_>>())?;
            }
            states.push(StateMatch { state, name: name.clone(), value });
        }
        let variable = reading.map(|reading| reading.variable);
        Ok(MachineMatch { machine: self.machine, name: name.into(), variable, states })
    }

    /// A machine that declares no items may still be one that the code keeps for each item.
    fn suits(&self, variable: &StateVariable) -> bool {
        match self.machine.item {
            Some(_) => variable.is_keyed(),
            None => self.states.len() > 1 && (self.fsm.items.is_empty() || !variable.is_keyed()),
        }
    }

    fn name(&self, at: usize) -> &str {
        &self.fsm.states[self.states[at]].name
    }

    fn corrected(&self, at: usize) -> Option<&str> {
        self.corrections.states.get(self.name(at)).map(String::as_str)
    }

    fn read(&self, variable: &StateVariable) -> Reading {
        let mut variable = variable.clone();
        if variable.kind == ValueKind::Integer {
            variable.values = self.integer_values(&variable);
        }
        let values = vec![None; self.states.len()];
        let mut reading = Reading { variable: variable.clone(), values, named: 0 };
        for (at, value) in reading.values.iter_mut().enumerate() {
            let Some(chosen) = self.corrected(at) else { continue };
            let number =
                chosen.parse().ok().map(|number| StateValue { name: chosen.into(), number });
            *value = variable.values.iter().find(|it| it.name == chosen).cloned().or(number);
        }
        if variable.kind == ValueKind::Bool {
            let flag = variable.path.rsplit('.').next().unwrap_or_default();
            self.fill(&mut reading, |at, it| it.number == 1 && bare(self.name(at)) == bare(flag));
        } else {
            self.fill(&mut reading, |at, it| self.name(at) == it.name);
            self.fill(&mut reading, |at, it| plain(self.name(at)) == plain(&it.name));
            self.fill(&mut reading, |at, it| bare(self.name(at)) == bare(&it.name));
        }
        reading.named = reading.values.iter().flatten().count();
        let first = self.writes.first(&variable);
        let is_initial = |at: usize| self.states[at] == self.machine.initial;
        // Each match may leave a function that leads to two states with one value to give.
        while self.fill(&mut reading, |at, value| {
            let gives = |it: &&str| self.writes.given(it, &variable).contains(value.name.as_str());
            !self.entries[at].is_empty() && self.entries[at].iter().all(gives)
        }) {}
        self.fill(&mut reading, |at, it| alike(self.name(at), &it.name));
        let starts_at_zero = self.machine.item.is_none() || variable.kind == ValueKind::Bool;
        self.fill(&mut reading, |at, it| {
            is_initial(at) && first.map_or(starts_at_zero && it.number == 0, |name| name == it.name)
        });
        self.fill_in_order(&mut reading);
        let zero_is_live = reading.values.iter().flatten().any(|value| value.number == 0);
        if variable.is_keyed() && !zero_is_live {
            reading.variable.existence = Existence::NotZero;
        }
        reading
    }

    /// What it is given, zero, and the constants that are named after states.
    fn integer_values(&self, variable: &StateVariable) -> Vec<StateValue> {
        let names_a_state = |constant: &&StateValue| {
            (0..self.states.len()).any(|at| bare(self.name(at)) == bare(&constant.name))
        };
        let constants = self.writes.constants().iter().filter(names_a_state).cloned();
        let zero = StateValue { name: "0".into(), number: 0 };
        let mut values: Vec<_> = self.writes.numbers(variable);
        let is_given_names = values.iter().any(|value| names_a_state(&value));
        values.extend(constants.filter(|_| is_given_names || says_state(variable)).chain([zero]));
        values.sort_by_key(|value| (value.number, !names_a_state(&value)));
        values.dedup_by_key(|value| value.number);
        values
    }

    /// Gives each open state the one free value that fits it. Says whether any got one.
    fn fill(&self, reading: &mut Reading, fits: impl Fn(usize, &StateValue) -> bool) -> bool {
        let mut filled = false;
        for at in self.open_states(reading) {
            let mut fitting = reading.free_values().into_iter().filter(|value| fits(at, value));
            if let (Some(only), None) = (fitting.next(), fitting.next()) {
                (reading.values[at], filled) = (Some(only), true);
            }
        }
        filled
    }

    /// Pairs what is left, if there is as much on each side.
    fn fill_in_order(&self, reading: &mut Reading) {
        let (open, mut free) = (self.open_states(reading), reading.free_values());
        let (is_enum, is_keyed) =
            (reading.variable.kind == ValueKind::Enum, reading.variable.is_keyed());
        let initial_is_open = open.iter().any(|at| self.states[*at] == self.machine.initial);
        if is_enum && is_keyed && (free.len() > open.len() || !initial_is_open) {
            free.retain(|value| value.number != 0);
        }
        if open.len() == free.len() && reading.variable.kind != ValueKind::Integer {
            open.into_iter().zip(free).for_each(|(at, value)| reading.values[at] = Some(value));
        }
    }

    fn open_states(&self, reading: &Reading) -> Vec<usize> {
        let is_open = |at: &usize| reading.values[*at].is_none() && self.corrected(*at).is_none();
        (0..self.states.len()).filter(is_open).collect()
    }

    /// How many of the states are entered by a function that writes the variable.
    fn written(&self, variable: &StateVariable) -> usize {
        let writes = |function: &&str| self.writes.can_write(function, variable) == Some(true);
        self.entries.iter().filter(|functions| functions.iter().any(writes)).count()
    }

    fn is_convincing(&self, Reading { variable, values, named }: &Reading) -> bool {
        let (count, matched) = (self.states.len(), values.iter().flatten().count());
        let entered = self.entries.iter().filter(|functions| !functions.is_empty()).count();
        let is_moved = entered > 0 && self.written(variable) == entered;
        match variable.kind {
            ValueKind::Enum => {
                named * 2 > count
                    || (matched * 2 >= count && (says_state(variable) || is_moved && matched > 1))
            }
            ValueKind::Bool => {
                let is_set = self.entries.iter().zip(values).all(|(functions, value)| {
                    let name = value.as_ref().map_or("", |value| value.name.as_str());
                    functions.iter().all(|it| self.writes.given(it, variable).contains(name))
                });
                count == 2 && matched == 2 && (*named > 0 || is_moved && is_set)
            }
            ValueKind::Integer => {
                (named * 2 > count && count > 1) || (says_state(variable) && matched == count)
            }
        }
    }

    fn rank(&self, Reading { variable, values, named }: &Reading) -> impl Ord + use<> {
        let path = plain(&variable.path);
        let item = self.machine.item.map(|_| plain(self.machine.name(self.fsm)));
        (
            *named,
            variable.kind == ValueKind::Enum,
            values.iter().flatten().count(),
            item.is_some_and(|item| path.starts_with(&item)),
            STATE_WORDS.contains(&path.as_str()),
            self.written(variable),
            !variable.is_keyed(),
            says_state(variable),
        )
    }
}

impl Reading {
    fn free_values(&self) -> Vec<StateValue> {
        let taken: BTreeSet<_> = self.values.iter().flatten().map(|value| value.number).collect();
        self.variable.values.iter().filter(|it| !taken.contains(&it.number)).cloned().collect()
    }
}

fn says_state(variable: &StateVariable) -> bool {
    let names = [plain(&variable.path), plain(&variable.type_name)];
    let says = |name: &String, word| name.trim_end_matches("of").ends_with(word);
    STATE_WORDS.iter().any(|word| names.iter().any(|name| says(name, word)))
}
