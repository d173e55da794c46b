//! The values that forms start with.

use std::collections::HashMap;

use super::super::input::{Callee, Input, chain_for};
use super::super::runner::Node;
use super::super::search::{Guesser, Random};
use super::Walk;
use crate::evm::{
    ACCOUNT_NAMES, ACCOUNTS, CONTRACT_NAME, Call, Chain, Deployment, Mutability, Target,
};
use crate::session::{Field, Form};
use crate::solidity::ast::Node as Syntax;
use crate::verify::Subject;

/// The search's commonest guess among this many is what a parameter's name suggests.
const GUESSES: usize = 96;
const DEPLOYMENT_CALLS: u64 = 600;
const HOUR: u64 = 3_600;
const DAY: u64 = 24 * HOUR;
/// A number beyond this many seconds, or this far ahead, is not read as a time.
const LONGEST_SPAN: u64 = 3_650 * DAY;

impl Walk {
    /// Constructor arguments that succeed, or else those that got furthest.
    pub fn deployment(&mut self) -> Deployment {
        let first = self.typical(None, Callee::Constructor { approve: true });
        let found = self.seek(None, &first, DEPLOYMENT_CALLS, &|run| run.receipt.succeeded());
        let (Ok(input) | Err(input)) = found;
        let Call { from, arguments, value, .. } = self.spell(&input, &chain_for(input.from));
        Deployment { from, arguments, value, approve: true }
    }

    /// The functions that change something come first.
    pub fn forms(&self) -> Vec<Form> {
        let mut forms = Vec::new();
        for target in Target::ALL {
            let count = self.runner.judge.program.at(target).functions.len();
            let start = forms.len();
            forms.extend((0..count).map(|index| self.form(Callee::Function(target, index))));
            forms[start..].sort_by_key(|form| form.signature.mutability == Mutability::Reads);
        }
        forms
    }

    pub fn constructor(&self) -> Form {
        self.form(Callee::Constructor { approve: true })
    }

    fn form(&self, callee: Callee) -> Form {
        let signature = callee.function(&self.runner.judge.program).signature.clone();
        let Call { to, arguments, .. } = self.spell(&self.typical(None, callee), &Chain::default());
        let fields = signature.inputs.iter().zip(arguments).map(|(parameter, guess)| {
            let members = parameter.declared.as_ref().and_then(|name| self.enums.get(name));
            let initial = match (to, parameter.name.as_str()) {
                (Target::Contract, _) => guess,
                (_, "spender" | "operator") => CONTRACT_NAME.into(),
                _ if parameter.kind == "address" => ACCOUNT_NAMES[1].into(),
                _ => guess,
            };
            Field { initial, members: members.cloned().unwrap_or_default() }
        });
        Form { target: to, fields: fields.collect(), signature }
    }

    pub(super) fn guesser<'a>(
        &'a self,
        random: &'a mut Random,
        node: Option<&'a Node>,
    ) -> Guesser<'a> {
        Guesser { random, dictionary: &self.dictionary, judge: &self.runner.judge, node }
    }

    pub(super) fn typical(&self, node: Option<&Node>, callee: Callee) -> Input {
        let mut random = Random::new(0);
        let mut guesser = self.guesser(&mut random, node);
        let has_choices = {
            let signature = &callee.function(&self.runner.judge.program).signature;
            !signature.inputs.is_empty() || signature.mutability == Mutability::Payable
        };
        let count = if has_choices { GUESSES } else { 1 };
        let guesses: Vec<_> = (0..count).map(|_| guesser.input(callee)).collect();
        let argument =
            |index: usize| commonest(guesses.iter().map(|it| &it.arguments[index])).clone();
        let mut input = Input {
            from: ACCOUNTS[0],
            value: *commonest(guesses.iter().map(|it| &it.value)),
            ..Input::new(callee, (0..guesses[0].arguments.len()).map(argument).collect())
        };
        // The search tries the strings in the code, which mean nothing as a name or a title.
        let parameters = &callee.function(&self.runner.judge.program).signature.inputs;
        for (parameter, argument) in parameters.iter().zip(&mut input.arguments) {
            if argument.as_str().is_some() && node.is_none() {
                *argument = format!("My {}", parameter.name.trim_matches('_')).into();
            }
        }
        guesser.refocus(&mut input);
        input
    }

    /// A call as a person would write it, with times in days or hours.
    pub(super) fn spell(&self, input: &Input, chain: &Chain) -> Call {
        let span = |seconds: u64| {
            let (count, unit) = match seconds {
                _ if seconds == 0 || seconds > LONGEST_SPAN => return None,
                _ if seconds.is_multiple_of(DAY) => (seconds / DAY, "day"),
                _ if seconds.is_multiple_of(HOUR) => (seconds / HOUR, "hour"),
                _ => return None,
            };
            Some(crate::text::count_of(count as usize, unit))
        };
        let mut call = input.call(&self.runner.judge.program, chain);
        for (text, value) in call.arguments.iter_mut().zip(&input.arguments) {
            let number = value.as_uint().and_then(|(number, _)| u64::try_from(number).ok());
            let ahead = number.and_then(|number| span(number.checked_sub(chain.world.time)?));
            if let Some(time) = ahead.map(|it| format!("now + {it}")).or(number.and_then(span)) {
                *text = time;
            }
        }
        call
    }
}

/// `values` must not be empty.
fn commonest<'a, T: PartialEq>(values: impl Iterator<Item = &'a T>) -> &'a T {
    let mut counts: Vec<(&T, usize)> = Vec::new();
    for value in values {
        match counts.iter_mut().find(|(known, _)| *known == value) {
            Some((_, count)) => *count += 1,
            None => counts.push((value, 1)),
        }
    }
    counts.sort_by_key(|(_, count)| std::cmp::Reverse(*count));
    counts[0].0
}

pub(super) fn enums(subject: &Subject) -> HashMap<String, Vec<String>> {
    let outer = subject.unit.list("nodes");
    let inner = outer.clone().flat_map(|node| node.list("nodes"));
    let definitions = outer.chain(inner).chain(subject.members());
    let entry = |node: Syntax| {
        let members = node.list("members").map(|member| member.name().to_owned());
        (format!("enum {}", node.string("canonicalName")), members.collect())
    };
    definitions.filter(|node| node.kind() == "EnumDefinition").map(entry).collect()
}
