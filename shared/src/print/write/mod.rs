//! Turns a plan into code.

mod access;
mod body;
mod constructor;
mod declarations;
mod frame;
mod function;
mod helpers;
mod items;
mod moves;
mod variables;

use std::collections::{BTreeMap, BTreeSet, HashMap};

use self::helpers::Helpers;
use super::plan::types::Type;
use super::plan::{Plan, bases};
use super::text::code::{Code, code};
use super::text::prose::{comment, string_literal};
use super::{Hole, HoleKind, NameKind, Named, Printed};
use crate::fsm::Element;
use crate::text::Span;

/// The first release in which `require` takes a custom error.
const HEADER: &str = "// SPDX-License-Identifier: MIT\npragma solidity ^0.8.27;";

struct Writer<'a> {
    plan: &'a Plan<'a>,
    /// Each event's index, by its written name.
    events: HashMap<&'a str, usize>,
    helpers: Helpers,
    /// Holes that are found, and not yet marked in the code.
    holes: Vec<Hole>,
    /// Whether a hole lies outside the functions, so that the constructor must revert.
    is_undeployable: bool,
    notes: Vec<String>,
    members: Vec<Named>,
    locals: BTreeMap<Element, Vec<Named>>,
}

pub fn contract(plan: &Plan) -> Printed {
    let mut writer = Writer {
        plan,
        events: plan.fsm.events.iter().enumerate().rev().map(|(at, it)| (&*it.name, at)).collect(),
        helpers: Helpers::new(plan),
        holes: Vec::new(),
        is_undeployable: false,
        notes: plan.notes.clone(),
        members: Vec::new(),
        locals: BTreeMap::new(),
    };
    let layout = writer.file().lay_out();
    let Writer { notes, members, locals, .. } = writer;
    let (source, parts, holes, names) =
        (layout.source, layout.parts, layout.holes, plan.names.clone());
    Printed { source, parts, holes, names, notes, members, locals, bodies: Vec::new() }
}

impl Writer<'_> {
    fn file(&mut self) -> Code {
        let plan = self.plan;
        let (types, constants) = (self.types(), self.constants());
        let (variables, deferred) = self.variables();
        let (events, errors) = (self.events(), self.errors());
        let functions: Vec<_> = (0..plan.fsm.functions.len()).map(|at| self.function(at)).collect();
        let constructor = self.constructor(deferred);
        self.declare_mentioned_errors();
        for function in plan.bases.functions() {
            self.list_inherited(function);
        }
        let usings = plan.libraries.iter().filter_map(|library| {
            let to = library.using(&plan.usage.names, &plan.usage.members)?;
            Some(format!("using {} for {to};", library.name()))
        });
        let helpers = std::mem::take(&mut self.helpers);
        let sections = [
            Code::lines(usings),
            types,
            constants,
            Code::lines([variables, helpers.lock]),
            events,
            Code::lines([errors].into_iter().chain(helpers.errors)),
            Code::join(helpers.modifiers, "\n\n"),
            constructor,
            Code::join(functions, "\n\n"),
        ];

        let mut inherited = plan.bases.direct.clone();
        let needs_guard = helpers.inherits_guard && !plan.bases.has("ReentrancyGuard");
        inherited.extend(bases::known("ReentrancyGuard").filter(|_| needs_guard));
        let is = Code::join(inherited.iter().map(|base| base.name), ", ");
        let is = if is.is_empty() { is } else { code![" is ", is] };
        let paths = plan.bases.lineage.iter().chain(&inherited).map(|base| base.path);
        let paths: BTreeSet<_> = paths.chain(plan.libraries.iter().map(|it| it.path)).collect();
        let imports = paths.into_iter().map(|path| {
            format!(
                "import {{{}}} from \"@openzeppelin/contracts/{path}.sol\";",
                bases::last_segment(path)
            )
        });
        let contract = Code::lines([
            comment("///", "@title", &plan.fsm.contract_name),
            comment("///", "@notice", &plan.fsm.description),
            code!["contract ", &plan.names.contract, is, " ", Code::join(sections, "\n\n").block()],
        ]);
        code![Code::join([HEADER.into(), Code::lines(imports), contract], "\n\n"), "\n"]
    }

    fn hole(&mut self, element: Element, kind: HoleKind, message: String) {
        self.holes.push(Hole { element, kind, message, span: Span::default() });
    }

    /// The comments for the holes that were found since the last call.
    fn marks(&mut self) -> Code {
        let mark = |hole: Hole| comment("//", "HOLE:", &hole.message).marking(hole);
        Code::lines(self.holes.drain(..).map(mark))
    }

    /// A declaration outside any function, under the marks of its holes.
    fn marked(&mut self, declaration: Code) -> Code {
        self.is_undeployable |= !self.holes.is_empty();
        Code::lines([self.marks(), declaration])
    }

    fn list(&mut self, name: &str, kind: NameKind, type_name: impl Into<String>) {
        self.members.push(Named { name: name.into(), kind, type_name: type_name.into() });
    }

    /// Reads the type of `name`. One that cannot be read, or that does not suit, is a hole.
    fn type_of(
        &mut self,
        element: Element,
        name: &str,
        written: &str,
        suits: impl Fn(&Type) -> bool,
    ) -> Type {
        let message = match self.plan.types.read(written) {
            Some(read) if suits(&read) => return read,
            Some(_) => format!("`{name}` cannot have the type `{written}` here."),
            None if written.trim().is_empty() => format!("`{name}` has no type."),
            None => format!("The type of `{name}`, `{written}`, is not a whole Solidity type."),
        };
        self.hole(element, HoleKind::Type, message);
        Some(Type::stand_in(written)).filter(suits).unwrap_or_else(|| Type::stand_in(""))
    }
}

/// What a hole reverts with.
fn unfinished(name: &str) -> String {
    string_literal(&format!("Unfinished: {name}"))
}

/// Reverts always, and unlike `revert` lets solc check the code below without a warning.
fn blockade(name: &str) -> Code {
    format!("require(false, {});", unfinished(name)).into()
}
