//! The names and signatures that a requirement gives, in the ways that people write them.

mod contract;
mod members;
mod parameters;
#[cfg(test)]
mod tests;
mod tokens;

pub use parameters::{is_elementary_type, parameters};

use crate::fsm::Parameter;

/// Of each kind. Further names are left to the model.
pub const MAX_GIVEN_NAMES: usize = 60;
const NAMES_IN_A_LIST: usize = 2;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Given {
    pub contract: Option<String>,
    pub constructor: Option<Vec<Parameter>>,
    pub functions: Vec<Named>,
    pub events: Vec<Named>,
    pub variables: Vec<Named>,
    /// It lists the variables and the functions, and says nothing of the order of calls.
    pub is_bare_list: bool,
}

/// A name, with as much as is said about it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Named {
    pub name: String,
    /// Each may lack its type or its name.
    pub parameters: Option<Vec<Parameter>>,
    pub returns: Vec<Parameter>,
    pub payable: bool,
    pub view: bool,
    /// Of a variable: a whole type, the word `mapping`, or nothing.
    pub type_name: String,
}

impl Named {
    /// Named as functions are that only return something.
    pub fn is_getter(&self, given: &Given) -> bool {
        let starts = |verb| {
            self.name.strip_prefix(verb).is_some_and(|it| it.starts_with(char::is_uppercase))
        };
        // Elsewhere `getTicket` may well hand one out.
        let fetches = starts("get") && given.is_bare_list;
        !self.payable && (fetches || starts("is") || starts("has") || self.name.ends_with("Of"))
    }
    fn plain(name: &str) -> Self {
        Self { name: name.into(), ..Self::default() }
    }

    /// Of two mentions, the one that says more stands.
    fn detail(&self) -> impl Ord + use<> {
        let parameters = self.parameters.as_ref().map(|list| {
            (list.len(), list.iter().filter(|parameter| !parameter.type_name.is_empty()).count())
        });
        (parameters, self.type_name.len())
    }
}

impl Given {
    pub fn in_requirement(requirement: &str) -> Self {
        let text = tokens::with_narrow_marks(requirement);
        let tokens = tokens::tokens(&text);
        let mut given = members::members(&tokens);
        // An event that is mentioned again, with brackets, is still no function.
        let is_other = |name: &str| given.events.iter().any(|event| event.name == name);
        given.functions.retain(|function| !is_other(&function.name));
        given.contract = contract::name(&tokens);
        given.is_bare_list = given.variables.len().min(given.functions.len()) >= NAMES_IN_A_LIST
            && !contract::speaks_of_order(&tokens);
        if contract::takes_no_arguments(&tokens) {
            given.constructor = Some(Vec::new());
        }
        given
    }

    pub fn function(&self, name: &str) -> Option<&Named> {
        self.functions.iter().find(|function| function.name == name)
    }
}
