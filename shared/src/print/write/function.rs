//! One function: its comment, its head, its checks, its moves and its body, in that order.

use std::collections::HashSet;

use super::access::Checks;
use super::declarations::signature;
use super::frame::{Frame, Place};
use super::{Writer, blockade, unfinished};
use crate::fsm::{Element, Function, Parameter};
use crate::print::plan::lifecycle::Steps;
use crate::print::plan::{Origin, is_special};
use crate::print::text::code::{Code, WIDTH, code};
use crate::print::text::prose::comment;
use crate::print::text::snippet;
use crate::print::text::tokens::Tokens;
use crate::print::{HoleKind, NameKind, Role};

impl<'a> Writer<'a> {
    pub(super) fn function(&mut self, index: usize) -> Code {
        let plan = self.plan;
        let (written, name, (steps, undefined)) =
            (&plan.fsm.functions[index], &plan.names.functions[index], &plan.steps[index]);
        let origin = plan.functions[index];
        if origin == Origin::Implied {
            return Code::default();
        }
        let first_move = steps.values().flat_map(|it| it.moves()).next().map(|it| it.elements[0]);
        let element = Some(Element::Function(index)).filter(|it| plan.written.contains(*it));
        let element = element.or(first_move).unwrap_or(Element::Contract);
        let inherited = plan.bases.inherited(written).filter(|_| origin == Origin::Given);
        let is_special = origin == Origin::Given && is_special(written);
        let function = self.settled(element, written, inherited, steps);
        for (element, state) in undefined {
            let message = format!("`{state}` is not a state that `{name}` can use here.");
            self.hole(*element, HoleKind::Reference, message);
        }
        if plan.repeated_actions.contains(&index) {
            let message = format!("Another `{}` has the transitions of that name.", written.name);
            self.hole(element, HoleKind::Reference, message);
        }

        let mut frame = Frame::new(plan, element, written.body.as_deref().unwrap_or_default());
        frame.roles = self.roles_of(written, steps);
        let (place, visibility) =
            match inherited.is_some() || plan.usage.called.contains(name.as_str()) {
                _ if is_special => (Place::External, "external"),
                _ if function.internal => (Place::Internal, "internal"),
                true => (Place::Public, "public"),
                false => (Place::External, "external"),
            };
        let (arguments, parameters): (Vec<_>, Vec<_>) =
            self.parameters(&mut frame, &function.parameters, place).into_iter().unzip();
        let place = if place == Place::Internal { place } else { Place::Copied };
        let returns: Vec<_> = self
            .parameters(&mut frame, &function.returns, place)
            .into_iter()
            .map(|it| it.1)
            .collect();
        let bindings =
            self.bind_items(&mut frame, &function, steps, &self.mentioned(&function, steps));

        let mut checks = Checks::default();
        self.check_callers(&frame, &function, &mut checks);
        for (&lifecycle, step) in steps {
            if let Some(subject) = self.subject(&frame, lifecycle) {
                self.check_state(&subject, step, &function.state_message, &mut checks);
            }
        }
        let is_delegated =
            inherited.is_some() && function.body.as_ref().is_none_or(|it| it.trim().is_empty());
        let body = match &function.body {
            _ if is_delegated => {
                let result = if returns.is_empty() { "" } else { "return " };
                Ok(format!("{result}super.{name}({});", arguments.join(", ")))
            }
            Some(body) => snippet::statements(body)
                .map(|it| frame.resolve(&it))
                .map_err(|fault| format!("The body of `{name}` {fault}.")),
            None => Err(format!("`{name}` has no body yet.")),
        };
        let (emits, used) = match &body {
            Ok(body) if !function.view => self.emits(&frame, steps, body),
            _ => Default::default(),
        };
        let halves = self.halves(body.as_deref().unwrap_or_default(), &used);
        let moves = self.moves(&mut frame, steps, &emits, halves.before.is_empty());
        let steps_code =
            Code::lines(checks.statements.into_iter().chain(moves.checks).chain(moves.writes));
        let definers = plan.bases.definers(name);
        let adds_nothing =
            steps_code.is_empty() && checks.modifiers.is_empty() && moves.emits.is_empty();
        if is_delegated && adds_nothing && self.holes.is_empty() && definers.len() == 1 {
            return Code::default();
        }

        let blockade =
            if body.is_ok() && !self.holes.is_empty() { blockade(name) } else { Code::default() };
        let opening =
            Code::lines([self.marks(), blockade].into_iter().chain(bindings).chain([steps_code]));
        let gap = if body.as_ref().is_ok_and(String::is_empty) { "\n" } else { "\n\n" };
        let statements = match body {
            Ok(_) => {
                Code::lines([halves.before.into(), Code::lines(moves.emits), halves.after.into()])
            }
            Err(message) => {
                self.hole(element, HoleKind::Body, message);
                // What was written stays in view, where it can do no harm.
                let kept = function
                    .body
                    .iter()
                    .flat_map(|body| body.lines())
                    .map(|line| comment("//", "", line));
                let revert = format!("revert({});", unfinished(name));
                Code::lines([self.marks(), Code::lines(kept), revert.into()])
            }
        };
        let mut attributes = vec![visibility.into(), self.mutability(&function, written).into()];
        if origin == Origin::Given && (inherited.is_some() || !function.overrides.is_empty()) {
            attributes.push(overriding(&definers));
        }
        if plan.effects.guarded.contains(written.name.as_str())
            && !function.view
            && !function.internal
        {
            attributes.push(self.reentrancy_guard());
        }
        attributes.extend(checks.modifiers);
        if !returns.is_empty() {
            attributes.push(format!("returns ({})", returns.join(", ")).into());
        }
        if !is_special {
            self.list(name, NameKind::Function, signature(&parameters, &returns));
        }
        self.locals.insert(element, frame.locals);
        let head = head(
            &format!("{}{name}", if is_special { "" } else { "function " }),
            parameters,
            attributes,
        );
        let block = Code::join([opening, statements.part(element, Role::Body)], gap).block();
        // A transition that leaves no statement is still found, by its function.
        let bare = steps.values().flat_map(|it| it.moves()).filter(|it| it.target.is_none());
        let bare: Vec<_> = bare.flat_map(|it| it.elements.iter().copied()).collect();
        let declaration = code![head.shared_part(&bare, Role::Move), block];
        Code::lines([self.natspec(&function, steps), declaration]).part(element, Role::Declaration)
    }

    /// The function with the signature that its base, its items and its transitions demand.
    fn settled(
        &mut self,
        element: Element,
        written: &Function,
        inherited: Option<&Function>,
        steps: &Steps,
    ) -> Function {
        let mut function = written.clone();
        if let Some(base) = inherited {
            let named = |(at, parameter): (usize, &Parameter)| {
                let own = written.parameters.get(at).map(|it| &it.name).filter(|it| !it.is_empty());
                let hides = self.plan.namespace.has(&parameter.name) && written.body.is_none();
                let inherited = parameter.name.clone() + if hides { "_" } else { "" };
                Parameter { name: own.cloned().unwrap_or(inherited), ..parameter.clone() }
            };
            function.parameters = base.parameters.iter().enumerate().map(named).collect();
            function.returns.resize(base.returns.len(), Parameter::default());
            function
                .returns
                .iter_mut()
                .zip(&base.returns)
                .for_each(|(own, it)| own.type_name.clone_from(&it.type_name));
            (function.view, function.internal, function.payable) =
                (base.view, base.internal, false);
        }
        self.add_keys(element, &mut function, steps);
        let moves = || steps.values().flat_map(|step| step.moves());
        if inherited.is_none() {
            function.payable |= function.name == "receive" && is_special(&function);
            function.view &= !(function.payable
                || is_special(&function)
                || moves().any(|it| it.target.is_some()));
            function.internal &= moves().next().is_none();
            function.payable &= !function.internal;
        }
        if function.view && moves().any(|it| !it.trigger.is_empty()) {
            self.notes.push(format!("`{}` is a view, and so emits no event.", function.name));
        }
        function
    }

    fn mutability(&self, function: &Function, written: &Function) -> &'static str {
        match function.view {
            true if self.plan.effects.pure.contains(written.name.as_str()) => "pure",
            true => "view",
            false if function.payable => "payable",
            false => "",
        }
    }

    /// The names in all of a function's snippets.
    fn mentioned(&self, function: &Function, steps: &Steps) -> HashSet<String> {
        let moves = || steps.values().flat_map(|step| step.moves());
        let guards = moves()
            .filter_map(|it| it.transition)
            .flat_map(|it| [&it.guard, &it.after, &it.before]);
        let events = moves()
            .filter_map(|it| self.events.get(it.trigger))
            .map(|&at| &self.plan.fsm.events[at]);
        let values = events.flat_map(|it| &it.parameters).map(|it| &it.value);
        let snippets = function.callers.iter().chain(&function.body).chain(guards).chain(values);
        snippets
            .flat_map(|code| Tokens::new(code).names().map(String::from).collect::<Vec<_>>())
            .collect()
    }

    fn natspec(&self, function: &Function, steps: &Steps) -> Code {
        let fsm = self.plan.fsm;
        let moves = steps.values().flat_map(|step| step.moves()).flat_map(|it| &it.elements);
        let sentences = moves.filter_map(|&element| match element {
            Element::Transition(id) => {
                let (from, transition) = (&fsm.states[id.state].name, fsm.transition(id)?);
                let (to, condition) =
                    (&transition.target, transition.condition.trim().trim_end_matches('.'));
                let sentence = match (from == to, condition) {
                    (true, "") => return None,
                    (true, _) => format!("In {from}: {condition}."),
                    (false, "") => format!("{from} -> {to}."),
                    (false, _) => format!("{from} -> {to}: {condition}."),
                };
                Some((element, sentence))
            }
            Element::Item(at) => Some((
                element,
                format!("A new {} starts in {}.", fsm.items[at].name, fsm.items[at].initial_state),
            )),
            _ => None,
        });
        let lines = sentences.enumerate().map(|(at, (element, sentence))| {
            comment("///", if at == 0 { "@dev" } else { "" }, &sentence)
                .part(element, Role::Declaration)
        });
        Code::lines([comment("///", "@notice", &function.description)].into_iter().chain(lines))
    }
}

fn overriding(definers: &[&str]) -> Code {
    match definers {
        [] => Code::default(),
        [_] => "override".into(),
        _ => format!("override({})", definers.join(", ")).into(),
    }
}

/// All that comes before the opening brace: on one line, or else with an attribute a line.
pub fn head(start: &str, parameters: Vec<String>, attributes: Vec<Code>) -> Code {
    let parameters = Code::list(parameters.into_iter().map(Code::from).collect(), start.len() + 6);
    let signature = code![start, "(", parameters, ")"];
    let one_line = Code::join([signature.clone()].into_iter().chain(attributes.clone()), " ");
    if one_line.width() + 6 <= WIDTH || attributes.iter().all(Code::is_empty) {
        code![one_line, " "]
    } else {
        code![signature, Code::lines(attributes).on_own_lines()]
    }
}
