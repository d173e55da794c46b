//! What a machine's snippets mention, call and write, taken together.

use std::collections::{HashMap, HashSet};
use std::hash::Hash;

use super::libraries::is_library;
use crate::fsm::{Fsm, Parameter};
use crate::print::text::tokens::Tokens;

#[derive(Default)]
pub struct Usage<'a> {
    /// Every name in a snippet or a type.
    pub names: HashSet<&'a str>,
    /// The words after a value's dot.
    pub members: HashSet<&'a str>,
    pub called: HashSet<&'a str>,
    /// The names of parameters and of local variables.
    pub locals: HashSet<&'a str>,
    pub written_later: HashSet<&'a str>,
    pub written_in_constructor: HashSet<&'a str>,
}

impl<'a> Usage<'a> {
    pub fn of(fsm: &'a Fsm) -> Self {
        let mut usage = Self::default();
        let setup = fsm.constructor.as_ref().map(|it| &it.body);
        for code in fsm.code() {
            let tokens = Tokens::new(code);
            for index in tokens.all() {
                if tokens.is_name(index) {
                    usage.names.insert(tokens.at(index));
                    usage.called.extend(tokens.is_called(index).then(|| tokens.at(index)));
                } else if tokens.before(index) == "." && !is_library(tokens.before(index - 1)) {
                    usage.members.insert(tokens.at(index));
                }
            }
            usage.locals.extend(tokens.declared());
            if setup.is_some_and(|setup| std::ptr::eq(setup, code)) {
                usage.written_in_constructor.extend(tokens.written());
            } else {
                usage.written_later.extend(tokens.written());
            }
        }
        let parameters =
            fsm.functions.iter().flat_map(|it| it.parameters.iter().chain(&it.returns));
        let parameters = parameters.chain(fsm.constructor.iter().flat_map(|it| &it.parameters));
        let parameters: Vec<&Parameter> =
            parameters.chain(fsm.items.iter().map(|it| &it.key)).collect();
        usage.locals.extend(parameters.iter().map(|it| it.name.as_str()));
        let fields = (fsm.structs.iter().flat_map(|it| &it.fields))
            .chain(fsm.items.iter().flat_map(|it| &it.fields))
            .chain(fsm.events.iter().flat_map(|it| &it.parameters))
            .chain(fsm.errors.iter().flat_map(|it| &it.parameters));
        let types = (parameters.into_iter().chain(fields).map(|it| &it.type_name))
            .chain(fsm.variables.iter().map(|it| &it.type_name))
            .chain(fsm.constants.iter().map(|it| &it.type_name));
        for type_name in types {
            let tokens = Tokens::new(type_name);
            usage.names.extend(tokens.names().map(|name| match name {
                "ERC20" => "IERC20",
                "ERC721" => "IERC721",
                _ => name,
            }));
        }
        usage
    }

    pub fn is_written(&self, name: &str) -> bool {
        self.written_later.contains(name) || self.written_in_constructor.contains(name)
    }
}

/// `seeds`, and whatever depends on one of them. Each pair is a thing and one that it depends on.
pub fn with_dependents<T: Copy + Eq + Hash>(
    seeds: impl IntoIterator<Item = T>,
    dependencies: &[(T, T)],
) -> HashSet<T> {
    let mut dependents: HashMap<T, Vec<T>> = HashMap::new();
    for &(dependent, on) in dependencies {
        dependents.entry(on).or_default().push(dependent);
    }
    let (mut found, mut waiting) = (HashSet::new(), Vec::from_iter(seeds));
    while let Some(next) = waiting.pop() {
        if found.insert(next) {
            waiting.extend(dependents.remove(&next).unwrap_or_default());
        }
    }
    found
}
