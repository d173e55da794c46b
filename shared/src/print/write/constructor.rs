//! The constructor, with the calls of the bases' constructors.

use std::collections::{HashMap, HashSet};

use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::visit::DfsPostOrder;

use super::frame::{Frame, Place};
use super::variables::Deferred;
use super::{Writer, blockade};
use crate::fsm::{Constructor, Element};
use crate::print::plan::bases::{self, Base};
use crate::print::plan::types::{Class, Type};
use crate::print::plan::values::Initial;
use crate::print::plan::{Origin, constructor_function};
use crate::print::text::code::{Code, code};
use crate::print::text::identifier::among;
use crate::print::text::prose::string_literal;
use crate::print::text::snippet;
use crate::print::text::tokens::Tokens;
use crate::print::{HoleKind, Role};

const CONTRACT: Element = Element::Contract;

impl Writer<'_> {
    pub(super) fn constructor(&mut self, deferred: Vec<Deferred>) -> Code {
        let plan = self.plan;
        let absent = Constructor::default();
        let constructor = plan.fsm.constructor.as_ref().unwrap_or(&absent);
        let mut frame = Frame::new(plan, CONTRACT, &constructor.body);
        let parameters = self.parameters(&mut frame, &constructor.parameters, Place::Copied);
        self.find_loose_ends(constructor);
        let calls = plan
            .bases
            .lineage
            .iter()
            .filter(|it| !it.arguments.is_empty() && !plan.bases.is_constructed(it));
        let calls: Vec<_> = calls.map(|base| self.base_call(&frame, constructor, base)).collect();
        let body = snippet::statements(&constructor.body).map_err(|fault| {
            self.hole(CONTRACT, HoleKind::Body, format!("The constructor's body {fault}."));
        });
        let body = Code::from(frame.resolve(&body.unwrap_or_default()))
            .part(CONTRACT, Role::ConstructorBody);

        let (early, late) = self.around_body(&frame, &constructor.body, deferred);
        let [early, late] = [early, late].map(|list| {
            Code::lines(list.into_iter().map(|Deferred { variable, value }| {
                let (name, element) = (&plan.names.variables[variable], Element::Variable(variable));
                if frame.has(name) {
                    let message = format!("The constructor's parameter `{name}` hides the variable that it should set.");
                    self.hole(element, HoleKind::Value, message);
                }
                code![name, " = ", Code::from(frame.resolve(&value)).part(element, Role::InitialValue), ";"]
            }))
        });
        let is_blocked = self.is_undeployable || !self.holes.is_empty();
        let blockade = if is_blocked { blockade("constructor") } else { Code::default() };
        let starts_paused = self.given_value("paused", "bool").is_some_and(|it| it == "true")
            && !constructor.body.contains("_pause(");
        // It comes last, so that the body can still mint.
        let pause = Code::from(if starts_paused { "_pause();" } else { "" });
        let statements = Code::lines([self.marks(), blockade, early, body, late, pause]);
        self.locals.insert(CONTRACT, frame.locals);
        if statements.is_empty()
            && calls.is_empty()
            && parameters.is_empty()
            && !constructor.payable
        {
            return Code::default();
        }
        let payable = Code::from(if constructor.payable { "payable" } else { "" });
        let parameters = parameters.into_iter().map(|(_, declaration)| declaration).collect();
        let head = super::function::head(
            "constructor",
            parameters,
            [payable].into_iter().chain(calls).collect(),
        );
        code![head, statements.block()].part(CONTRACT, Role::Constructor)
    }

    /// The initial values that are set before the body, and those that wait for what it sets.
    fn around_body(
        &mut self,
        frame: &Frame,
        body: &str,
        deferred: Vec<Deferred>,
    ) -> (Vec<Deferred>, Vec<Deferred>) {
        let (plan, tokens) = (self.plan, Tokens::new(body));
        let mentioned: HashSet<_> = tokens.names().collect();
        let mut awaited = plan.usage.written_in_constructor.clone();
        let (mut early, mut late) = (Vec::new(), Vec::new());
        for next in self.after_their_inputs(frame, deferred) {
            let name = plan.fsm.variables[next.variable].name.as_str();
            let waits =
                Tokens::new(&next.value).names().any(|it| !frame.has(it) && awaited.contains(it));
            // What the body stores has the last word.
            if !waits || plan.usage.written_in_constructor.contains(name) {
                early.push(next);
                continue;
            }
            if mentioned.contains(name) && !frame.has(name) && !frame.declared.contains(name) {
                let message = format!("The constructor reads `{name}` before it can be set.");
                self.hole(Element::Variable(next.variable), HoleKind::Value, message);
            }
            awaited.insert(name);
            late.push(next);
        }
        (early, late)
    }

    /// Puts each initial value after those of the variables that it reads.
    fn after_their_inputs(&self, frame: &Frame, deferred: Vec<Deferred>) -> Vec<Deferred> {
        let (mut graph, mut nodes) = (DiGraph::<(), ()>::new(), HashMap::new());
        for it in &deferred {
            nodes.insert(self.plan.fsm.variables[it.variable].name.as_str(), graph.add_node(()));
        }
        for (at, it) in deferred.iter().enumerate() {
            let tokens = Tokens::new(&it.value);
            for name in tokens.names().filter(|name| !frame.has(name)) {
                if let Some(&input) = nodes.get(name) {
                    graph.add_edge(NodeIndex::new(at), input, ());
                }
            }
        }
        let mut waiting: Vec<_> = deferred.into_iter().map(Some).collect();
        let (mut search, mut ordered) = (DfsPostOrder::empty(&graph), Vec::new());
        for start in graph.node_indices() {
            search.move_to(start);
            while let Some(node) = search.next(&graph) {
                ordered.extend(waiting[node.index()].take());
            }
        }
        ordered
    }

    /// Holes that belong to no function and to no declaration.
    fn find_loose_ends(&mut self, constructor: &Constructor) {
        let (fsm, written) = (self.plan.fsm, self.plan.written);
        for entry in fsm.inherited_contracts.iter().chain(&constructor.base_calls) {
            if bases::meant_by(entry).is_some() {
                continue;
            }
            if !bases::adds_no_behaviour(entry) {
                self.hole(
                    CONTRACT,
                    HoleKind::Base,
                    format!("The printer does not know the base `{entry}`."),
                );
            } else if !entry.trim().is_empty() {
                self.notes
                    .push(format!("The base `{entry}` is left out, since it adds no behaviour."));
            }
        }
        let transitions = fsm.transitions().filter(|(_, it)| it.action.is_empty());
        for (id, transition) in transitions {
            let (from, to) = (&fsm.states[id.state].name, &transition.target);
            let message = format!("The transition from `{from}` to `{to}` has no action.");
            self.hole(Element::Transition(id), HoleKind::Reference, message);
        }
        for (index, item) in fsm.items.iter().enumerate().filter(|(_, it)| it.action.is_empty()) {
            let message = format!("No action creates the item `{}`.", item.name);
            self.hole(Element::Item(index), HoleKind::Reference, message);
        }
        if let Some(index) = constructor_function(written)
            && written.functions[index].body.is_none()
            && written.constructor.is_none()
        {
            self.hole(
                Element::Function(index),
                HoleKind::Body,
                "The constructor has no body yet.".into(),
            );
        }
    }

    fn base_call(&mut self, frame: &Frame, constructor: &Constructor, base: &Base) -> Code {
        let entries = constructor.base_calls.iter().enumerate().map(|(at, it)| (Some(at), it));
        let entries = entries.chain(self.plan.fsm.inherited_contracts.iter().map(|it| (None, it)));
        let mut calls =
            entries.filter(|(_, it)| bases::meant_by(it).is_some_and(|it| it.name == base.name));
        let given = calls.find_map(|(at, entry)| {
            let arguments = &entry[entry.find('(')?..];
            (arguments.replace(' ', "") != "()").then(|| (at, format!("{}{arguments}", base.name)))
        });
        if let Some((index, call)) = given
            && let Some(call) =
                self.expression(frame, &call, CONTRACT, HoleKind::Base, "The base call")
        {
            if Tokens::new(&call).outermost().count() == 3 {
                let call = Code::from(call);
                return match index {
                    Some(index) => call.part(CONTRACT, Role::BaseCall(index)),
                    None => call,
                };
            }
            self.hole(CONTRACT, HoleKind::Base, format!("`{call}` is more than one call."));
        }
        let arguments =
            base.arguments.split(", ").map(|argument| match argument.strip_prefix('$') {
                Some(name) => self.base_argument(frame, base, name),
                None if base.name == "Ownable" => {
                    self.first_owner(frame).unwrap_or_else(|| argument.into())
                }
                None => argument.into(),
            });
        code![base.name, "(", Code::join(arguments, ", "), ")"]
    }

    /// The initial value of a variable that is not printed, since a base provides it.
    fn given_value(&self, name: &str, type_name: &str) -> Option<String> {
        let plan = self.plan;
        let at = plan.fsm.variables.iter().position(|it| it.name == name)?;
        let variable = &plan.fsm.variables[at];
        let type_ = plan.types.read(&variable.type_name)?;
        let is_plain = type_.text.trim_end_matches(" payable") == type_name;
        match plan.initial(&variable.initial_value, &type_, &|it| plan.is_parameter(it)) {
            Initial::Code(code) if is_plain && plan.variables[at] == Origin::Given => Some(code),
            _ => None,
        }
    }

    /// A literal or a parameter. Variables are not yet set when a base is constructed.
    fn first_owner(&self, frame: &Frame) -> Option<String> {
        let code = self.given_value("owner", "address")?;
        let is_set =
            |it: &str| self.plan.is_parameter(it) || among("address bytes20 hex payable", it);
        let is_ready = Tokens::new(&code).names().all(is_set);
        is_ready.then(|| frame.resolve(&code))
    }

    /// A parameter, variable or constant called `name`, or else a default.
    fn base_argument(&mut self, frame: &Frame, base: &Base, name: &str) -> String {
        let (plan, fsm) = (self.plan, self.plan.fsm);
        let is_it = |other: &str| other.trim_matches('_').eq_ignore_ascii_case(name);
        if let Some(local) = frame.locals.iter().find(|it| is_it(&it.name)) {
            return local.name.clone();
        }
        let type_ =
            if name == "cap" { Type::stand_in("") } else { Type::new("string", Class::Reference) };
        let variables =
            fsm.variables.iter().filter(|it| is_it(&it.name)).map(|it| it.initial_value.clone());
        let constants =
            fsm.constants.iter().filter(|it| is_it(&it.name)).map(|it| it.value.as_str().into());
        let given = variables.chain(constants).find_map(|value| {
            match plan.initial(&value, &type_, &|it| frame.has(it)) {
                Initial::Code(code) => Some(frame.resolve(&code)),
                _ => None,
            }
        });
        given.unwrap_or_else(|| match name {
            "name" => string_literal(&fsm.contract_name),
            "symbol" => string_literal(&plan.names.contract.to_uppercase()),
            "uri" => string_literal(""),
            _ => {
                let message =
                    format!("`{}` needs a `{name}`; give it a call in `baseCalls`.", base.name);
                self.hole(CONTRACT, HoleKind::Base, message);
                "1".into()
            }
        })
    }
}
