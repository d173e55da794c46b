//! The parameters and locals of one function, and how its snippets read under them.

use std::collections::{HashMap, HashSet};

use super::Writer;
use crate::fsm::{Element, Parameter};
use crate::print::plan::types::{Class, Type};
use crate::print::plan::{Alias, Plan};
use crate::print::text::code::Code;
use crate::print::text::identifier::{Namespace, is_legal};
use crate::print::text::snippet;
use crate::print::text::tokens::Tokens;
use crate::print::{HoleKind, NameKind, Named, Role};

/// A `calldata` argument takes two of the stack's sixteen slots, and a `memory` one takes one.
const MAX_CALLDATA_PARAMETERS: usize = 3;

pub struct Frame<'a> {
    plan: &'a Plan<'a>,
    pub element: Element,
    namespace: Namespace,
    pub locals: Vec<Named>,
    /// The printed name of each local, by its written one.
    pub printed: HashMap<String, String>,
    pub aliases: HashMap<String, Alias>,
    /// The locals that the body declares.
    pub declared: HashSet<&'a str>,
    written: HashSet<&'a str>,
    /// The parameters' own names, which an awkward name must not be turned into.
    spoken_for: HashSet<String>,
    /// The contract's addresses that may call. No local hides one, or anyone could pass for it.
    pub roles: HashSet<String>,
    /// By lifecycle, the expression for the item at hand.
    pub items: HashMap<usize, String>,
}

/// Where a list of parameters stands, which decides their data location.
#[derive(Clone, Copy, PartialEq)]
pub enum Place {
    External,
    Public,
    Internal,
    /// The results of a function that can be called from outside, or a constructor's parameters.
    Copied,
}

impl<'a> Frame<'a> {
    pub fn new(plan: &'a Plan<'a>, element: Element, body: &'a str) -> Self {
        let tokens = Tokens::new(body);
        let (namespace, locals, printed, aliases, items, spoken_for) = Default::default();
        let (declared, written) = (tokens.declared().collect(), tokens.written().collect());
        Self {
            plan,
            element,
            namespace,
            locals,
            printed,
            aliases,
            declared,
            written,
            spoken_for,
            roles: HashSet::new(),
            items,
        }
    }

    pub fn has(&self, name: &str) -> bool {
        self.namespace.has(name)
    }

    /// Declares a local that the machine names. It may hide what its author chose to hide.
    pub fn declare(&mut self, written: &str, type_name: &str, may_hide: bool) -> String {
        let may_hide = may_hide && !self.roles.contains(written);
        let (plan, spoken_for) = (self.plan, &self.spoken_for);
        let is_taken = |name: &str| {
            plan.namespace.has(name)
                && !(may_hide && name == written && plan.hideable.contains(name))
        };
        let is_anothers = |name: &str| name != written && spoken_for.contains(name);
        let name =
            self.namespace.claim_unless(written, "value", |it| is_taken(it) || is_anothers(it));
        if name != written && is_legal(written) && !self.printed.contains_key(written) {
            self.aliases.insert(written.into(), Alias::Value(name.clone()));
        }
        self.printed.entry(written.into()).or_insert(name.clone());
        self.show(&name, type_name);
        name
    }

    pub fn show(&mut self, name: &str, type_name: &str) {
        self.locals.push(Named {
            name: name.into(),
            kind: NameKind::Local,
            type_name: type_name.into(),
        });
    }

    /// A name for a local of the printer's own, which hides nothing.
    pub fn fresh(&mut self, wish: &str) -> String {
        let (plan, declared) = (self.plan, &self.declared);
        self.namespace
            .claim_unless(wish, "value", |it| plan.namespace.has(it) || declared.contains(it))
    }

    /// The snippet, with the printed names of things that had to be renamed.
    pub fn resolve(&self, code: &str) -> String {
        let tokens = Tokens::new(code);
        let names: HashSet<_> = tokens.names().collect();
        tokens.rewritten(|at| {
            let word = Some(tokens.at(at)).filter(|_| tokens.is_name(at))?;
            let is_hidden = self.has(word) || self.declared.contains(word);
            let outer = self.plan.aliases.get(word).filter(|_| !is_hidden).into_iter().flatten();
            let is_role = self.roles.contains(word) && tokens.is_compared_with_caller(at);
            // `admin = admin_` has the local's printed name, and so sets the variable.
            let own = self.aliases.get(word).filter(|alias| match alias {
                Alias::Value(name) => !names.contains(name.as_str()) && !is_role,
                _ => true,
            });
            own.into_iter().chain(outer).find_map(|alias| match alias {
                Alias::Value(name) if !tokens.is_called(at) => Some(name.clone()),
                Alias::After(keyword, name) if tokens.before(at) == *keyword => Some(name.clone()),
                Alias::Owner(fields, name) if tokens.at(at + 1) == "." => {
                    fields.iter().any(|it| it == tokens.at(at + 2)).then(|| name.clone())
                }
                _ => None,
            })
        })
    }
}

impl Writer<'_> {
    /// Declares parameters, and gives each one's name and declaration.
    pub(super) fn parameters(
        &mut self,
        frame: &mut Frame,
        list: &[Parameter],
        place: Place,
    ) -> Vec<(String, String)> {
        frame.spoken_for.extend(list.iter().map(|it| it.name.clone()));
        let suits = |it: &Type| it.class != Class::Stored || place == Place::Internal;
        let types: Vec<_> = list
            .iter()
            .map(|it| self.type_of(frame.element, &it.name, &it.type_name, suits))
            .collect();
        let has_room =
            types.iter().filter(|it| it.class != Class::Value).count() <= MAX_CALLDATA_PARAMETERS;
        let declare = |(parameter, type_): (&Parameter, Type)| {
            let is_written = frame.written.contains(parameter.name.as_str());
            let location = match (type_.class, type_.location, place) {
                (Class::Value, ..) => "",
                (Class::Stored, ..) | (_, Some("storage"), Place::Internal) => " storage",
                (_, Some("calldata"), _) if place != Place::Copied && !is_written => " calldata",
                (_, None, Place::External) if has_room && !is_written => " calldata",
                _ => " memory",
            };
            let type_name = type_.text + location;
            if parameter.name.is_empty() {
                return (String::new(), type_name);
            }
            let name = frame.declare(&parameter.name, &type_name, true);
            if name != parameter.name {
                self.notes
                    .push(format!("The parameter `{}` is printed as `{name}`.", parameter.name));
            }
            (name.clone(), format!("{type_name} {name}"))
        };
        list.iter().zip(types).map(declare).collect()
    }

    /// The expression as it is printed. If it is none, there is a hole: "`what` is not ...".
    pub(super) fn expression(
        &mut self,
        frame: &Frame,
        code: &str,
        element: Element,
        kind: HoleKind,
        what: &str,
    ) -> Option<String> {
        let read = snippet::expression(code).map(|code| frame.resolve(&code));
        read.map_err(|fault| self.hole(element, kind, format!("{what} `{code}` {fault}."))).ok()
    }
}

/// An expression as a part, in brackets if it has one of the `looser` operators.
pub fn operand(expression: &str, looser: &str, elements: &[Element], role: Role) -> Code {
    let part = Code::from(expression).shared_part(elements, role);
    if snippet::has_operator(expression, looser) {
        ["(".into(), part, ")".into()].into_iter().collect()
    } else {
        part
    }
}

/// The operators that bind no tighter than a comparison.
pub const COMPARING: &str = "? || && == != < > <= >=";
