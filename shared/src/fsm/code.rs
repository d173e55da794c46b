//! The names in a machine's Solidity snippets, found without parsing them.

use std::ops::Range;

use serde_json::Value;

use super::Fsm;
use crate::solidity::without_comments_and_strings;

/// The length of the `//` or `/* */` comment that `text` starts with, less any line break.
pub fn comment_length(text: &str) -> Option<usize> {
    let end = match text.get(..2)? {
        "//" => text.find(['\r', '\n']),
        "/*" => text[2..].find("*/").map(|at| at + 4),
        _ => return None,
    };
    Some(end.unwrap_or(text.len()))
}

pub fn is_word_character(character: char) -> bool {
    character.is_alphanumeric() || character == '_' || character == '$'
}

pub fn is_identifier(name: &str) -> bool {
    let starts_well = name.starts_with(|first: char| !first.is_ascii_digit());
    starts_well && name.is_ascii() && name.chars().all(is_word_character)
}

/// The length of the string that `text` starts with, quotes included, if it is closed.
pub fn string_length(text: &str) -> Option<usize> {
    let (quote, mut escaped) = (text.chars().next()?, false);
    let closing = text.get(1..)?.find(|it| {
        let closes = it == quote && !escaped;
        escaped = it == '\\' && !escaped;
        closes
    });
    closing.map(|index| index + 2)
}

/// Every word outside strings and comments.
pub fn words(code: &str) -> impl Iterator<Item = Range<usize>> {
    let mut at = 0;
    std::iter::from_fn(move || {
        loop {
            let (start, rest) = (at, &code[at..]);
            let first = rest.chars().next()?;
            if is_word_character(first) {
                at += rest.find(|it| !is_word_character(it)).unwrap_or(rest.len());
                return Some(start..at);
            }
            at += match first {
                '"' | '\'' => string_length(rest).unwrap_or(rest.len()),
                _ => comment_length(rest).unwrap_or(first.len_utf8()),
            };
        }
    })
}

/// Where `code` refers to a declaration called `name`, rather than to a member or a field's label.
pub fn references(code: &str, name: &str) -> Vec<Range<usize>> {
    // A comment before the word may end in a full stop.
    let code = &without_comments_and_strings(code);
    let refers = |word: &Range<usize>| {
        let (before, after) = (code[..word.start].trim_end(), code[word.end..].trim_start());
        let is_label = before.ends_with(['{', ',']) && after.starts_with(':');
        !is_label && (!before.ends_with('.') || before.ends_with("this."))
    };
    words(code).filter(|word| &code[word.clone()] == name && refers(word)).collect()
}

/// Where `code` names a state as a member of its enum, as in `State.Open` or `OrderState.Paid`.
pub fn state_references(code: &str, name: &str) -> Vec<Range<usize>> {
    let names_it = |word: &Range<usize>| &code[word.clone()] == name;
    words(code).filter(|word| names_it(word) && code[..word.start].ends_with("State.")).collect()
}

impl Fsm {
    /// Calls `visit` with each snippet and the names of the parameters that it can see.
    pub(crate) fn visit_code(&mut self, mut visit: impl FnMut(&mut String, &[&str])) {
        let mut scopes = std::collections::HashMap::new();
        for function in &mut self.functions {
            let parameters = function.parameters.iter().chain(&function.returns);
            let scope: Vec<_> = parameters.map(|parameter| parameter.name.as_str()).collect();
            let snippets = function.callers.iter_mut().chain(&mut function.body);
            snippets.for_each(|code| visit(code, &scope));
            scopes.insert(function.name.as_str(), scope);
        }
        let scope_of = |action: &str| scopes.get(action).map_or(&[][..], Vec::as_slice);
        let creations = self.items.iter().map(|item| (item.trigger.as_str(), &item.action));
        let mut emitters: std::collections::HashMap<_, _> = creations.collect();
        for transition in self.states.iter_mut().flat_map(|state| &mut state.transitions) {
            for code in [&mut transition.guard, &mut transition.after, &mut transition.before] {
                visit(code, scope_of(&transition.action));
            }
            emitters.insert(&transition.trigger, &transition.action);
        }
        for event in &mut self.events {
            let scope = emitters.get(event.name.as_str()).map_or(&[][..], |it| scope_of(it));
            event.parameters.iter_mut().for_each(|parameter| visit(&mut parameter.value, scope));
        }
        self.constants.iter_mut().for_each(|constant| visit(&mut constant.value, &[]));
        self.items.iter_mut().for_each(|item| visit(&mut item.key.value, &[]));
        for variable in self.variables.iter_mut().filter(|it| it.type_name != "string") {
            if let Value::String(code) = &mut variable.initial_value {
                visit(code, &[]);
            }
        }
        if let Some(constructor) = &mut self.constructor {
            let scope: Vec<_> = constructor.parameters.iter().map(|it| it.name.as_str()).collect();
            let snippets = constructor.base_calls.iter_mut().chain([&mut constructor.body]);
            snippets.for_each(|code| visit(code, &scope));
        }
    }

    /// Every snippet that `visit_code` visits.
    pub(crate) fn code(&self) -> impl Iterator<Item = &String> {
        let functions = self.functions.iter().flat_map(|it| it.callers.iter().chain(&it.body));
        let guards = self.transitions().flat_map(|(_, it)| [&it.guard, &it.after, &it.before]);
        let emitted = self.events.iter().flat_map(|event| &event.parameters).map(|it| &it.value);
        let constants = self.constants.iter().map(|constant| &constant.value);
        let setup = self.constructor.iter().flat_map(|it| it.base_calls.iter().chain([&it.body]));
        let keys = self.items.iter().map(|item| &item.key.value);
        let initial = self.variables.iter().filter_map(|it| match &it.initial_value {
            Value::String(code) if it.type_name != "string" => Some(code),
            _ => None,
        });
        functions
            .chain(guards)
            .chain(emitted)
            .chain(constants)
            .chain(keys)
            .chain(initial)
            .chain(setup)
    }

    /// Every word that some snippet holds.
    pub(crate) fn words_in_code(&self) -> std::collections::HashSet<&str> {
        self.code().flat_map(|code| words(code).map(|word| &code[word])).collect()
    }
}
