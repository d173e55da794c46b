//! Checks the typed keys: callers, guards, deadlines and events.

use alloy_dyn_abi::EventExt;

use super::super::expression::{Expression, Scope, Value, parse};
use super::super::input::word;
use super::super::store::{Key, key_part, key_value};
use super::lifecycle::{Edge, Lifecycle};
use super::{Finding, Hearing, Moment};
use crate::evm::{Chain, DynSolValue, U256};
use crate::fsm::code::words;
use crate::fsm::{Element, Function};
use crate::verify::matching::plain;
use crate::verify::{Step, ViolationKind};

/// A typed expression of the machine.
pub struct Claim {
    pub text: String,
    pub element: Element,
    expression: Option<Expression>,
}

impl Claim {
    pub fn new(text: &str, element: Element) -> Option<Self> {
        let text = text.trim();
        (!text.is_empty()).then(|| Self { text: text.into(), element, expression: parse(text) })
    }

    pub fn evaluate(&self, scope: &Scope) -> Option<DynSolValue> {
        scope.evaluate(self.expression.as_ref()?)
    }
}

/// The names by which expressions speak of an item.
pub struct ItemNames {
    pub reference: String,
    pub key: String,
    pub key_value: Option<Claim>,
}

impl<'a> Hearing<'a> {
    /// What expressions see, with the items that the call is about.
    pub(super) fn scope(&self, chain: &'a Chain, items: &[(usize, Key)]) -> Scope<'a> {
        let (judge, input) = (self.judge, self.call.input);
        let declared = judge.declared[self.function].map(|at| &judge.fsm.functions[at].parameters);
        let declared: Vec<_> = declared.into_iter().flatten().map(|it| it.name.as_str()).collect();
        let own = judge.program.functions[self.function].signature.inputs.iter();
        let own: Vec<_> = own.map(|it| it.name.as_str()).collect();
        let places = places_among(&declared, &own);
        let names = declared.into_iter().zip(places).chain(own.into_iter().zip(0..));
        let argument = |at: usize| input.arguments.get(at).cloned().map(Value::Plain);
        let mut scope = Scope {
            names: &judge.names,
            program: &judge.program,
            chain,
            deployment: self.call.deployment,
            sender: input.from,
            value: input.value,
            locals: names.filter_map(|(name, at)| Some((name, argument(at)?))).collect(),
            is_deploying: false,
        };
        for (machine, key) in items {
            let (Some(names), Some(store), [part]) =
                (&judge.items[*machine], &judge.lifecycles[*machine].store, &key[..])
            else {
                continue;
            };
            let Some(key) = store.key_type().and_then(|kind| key_value(&kind, part)) else {
                continue;
            };
            if let [_, Step::Field { .. }] = store.variable.steps[..] {
                let collection = scope.locate(&Expression::Name(store.variable.name.clone()));
                let item = collection.and_then(|collection| scope.index(collection, &key));
                scope.locals.extend(item.map(|item| (names.reference.as_str(), item)));
            }
            scope.locals.push((&names.key, Value::Plain(key)));
        }
        scope
    }

    /// The key that the machine says the call is about.
    pub(super) fn typed_key(&self, machine: usize) -> Option<Key> {
        let names = self.judge.items[machine].as_ref()?;
        let scope = self.scope(self.call.before, &[]);
        let value = match scope.locals.iter().find(|(name, _)| *name == names.key) {
            Some((_, Value::Plain(value))) => value.clone(),
            _ => names.key_value.as_ref()?.evaluate(&scope)?,
        };
        Some(vec![key_part(&value)])
    }

    /// `None` when it cannot be told, which is noted.
    fn test(
        &mut self,
        claim: &Claim,
        scope: &Scope,
        holds: impl Fn(DynSolValue) -> Option<bool>,
    ) -> Option<bool> {
        let result = claim.evaluate(scope).and_then(holds);
        if result.is_none() {
            self.judgement.unknown.push((claim.element, claim.text.clone()));
        }
        result
    }

    pub(super) fn check_callers(&mut self, scope: &Scope, breaks: Vec<Element>) {
        let (callers, from) = (&self.judge.callers[self.function], self.call.input.from);
        let admits =
            |value: DynSolValue| value.as_bool().or(value.as_address().map(|it| it == from));
        if !callers.is_empty()
            && callers.iter().all(|it| self.test(it, scope, admits) == Some(false))
        {
            let allowed: Vec<_> = callers.iter().map(|it| format!("`{}`", it.text)).collect();
            let what = format!("succeeds for a caller other than {}", allowed.join(" or "));
            self.report(Finding { breaks, ..self.finding(ViolationKind::Caller, &what) });
        }
    }

    /// Those of the edges whose guards, deadlines and triggers agree with the call.
    pub(super) fn narrow(
        &mut self,
        lifecycle: &'a Lifecycle,
        edges: Vec<&'a Edge>,
        [before, after]: &[Scope; 2],
    ) -> Vec<&'a Edge> {
        let (mut open, mut refusal, mut chosen) = (Vec::new(), None, None::<&Edge>);
        let is_candidate = |edge: &Edge| edges.iter().any(|it| it.element == edge.element);
        for edge in lifecycle
            .edges_of(self.function)
            .filter(|it| it.from == edges[0].from || is_candidate(it))
        {
            if let Some(first) = chosen.filter(|first| first.from == edge.from) {
                let what = format!(
                    "goes to {} although the conditions for {} hold, which come first",
                    self.judge.name(edge.to),
                    self.judge.name(first.to)
                );
                refusal =
                    refusal.or(is_candidate(edge).then_some((ViolationKind::Guard, what, first)));
                continue;
            }
            match self.conditions(edge, before) {
                Err((kind, what)) if is_candidate(edge) => {
                    refusal = refusal.or(Some((kind, what, edge)))
                }
                Err(_) => {}
                Ok(is_certain) => {
                    chosen = is_certain.then_some(edge);
                    open.extend(is_candidate(edge).then_some(edge));
                }
            }
        }
        if let (true, Some((kind, what, edge))) = (open.is_empty(), refusal) {
            self.report_on(edge, kind, &what);
            return open;
        }
        let faults: Vec<_> = open.iter().map(|it| self.event_fault(it, [before, after])).collect();
        if let Some(what) =
            faults.iter().cloned().collect::<Option<Vec<_>>>().and_then(|it| it.into_iter().next())
        {
            self.report_on(open[0], ViolationKind::Event, &what);
            return open;
        }
        open.into_iter().zip(faults).filter(|(_, fault)| fault.is_none()).map(|it| it.0).collect()
    }

    fn report_on(&mut self, edge: &Edge, kind: ViolationKind, what: &str) {
        let moment = Moment { from: Some(edge.from), to: Some(edge.to) };
        self.report(Finding { moment, breaks: vec![edge.element], ..self.finding(kind, what) });
    }

    /// `Ok(true)` if it has typed conditions and each is known to hold.
    fn conditions(&mut self, edge: &Edge, scope: &Scope) -> Result<bool, (ViolationKind, String)> {
        let now = U256::from(scope.chain.world.time);
        type Test<'t> = &'t dyn Fn(DynSolValue) -> Option<bool>;
        let tests: [(_, Test, _, _); 3] = [
            (&edge.after, &|it| Some(now >= it.as_uint()?.0), ViolationKind::Deadline, "before"),
            (
                &edge.before,
                &|it| Some(now < it.as_uint()?.0),
                ViolationKind::Deadline,
                "at or after",
            ),
            (&edge.guard, &|it| it.as_bool(), ViolationKind::Guard, "against the guard"),
        ];
        let mut results = Vec::new();
        for (claim, holds, kind, when) in tests {
            let Some(claim) = claim else { continue };
            match self.test(claim, scope, holds) {
                Some(false) => {
                    let step = self.judge.describe(edge);
                    return Err((kind, format!("{step} {when} `{}`", claim.text)));
                }
                // `true` stands for a condition that the body or the callers see to.
                result => results.push(result.is_some() && claim.text != "true"),
            }
        }
        Ok(!results.is_empty() && !results.contains(&false))
    }

    fn event_fault(&mut self, edge: &Edge, scopes: [&Scope; 2]) -> Option<String> {
        let (judge, (name, declared)) = (self.judge, edge.event.as_ref()?);
        let logs =
            self.call.receipt.logs.iter().filter(|it| it.address == self.call.after.contract);
        let events = judge.program.abi.events.get(name)?;
        let mut fault = format!("{} without emitting `{name}`", judge.describe(edge));
        for (log, event) in logs.flat_map(|log| events.iter().map(move |event| (log, event))) {
            let Ok(decoded) = event.decode_log(log) else { continue };
            let (mut indexed, mut body) = (decoded.indexed.into_iter(), decoded.body.into_iter());
            let values =
                event.inputs.iter().map(|it| if it.indexed { indexed.next() } else { body.next() });
            let values: Vec<_> = values.collect();
            let names = declared.iter().flat_map(|at| &judge.fsm.events[*at].parameters);
            let names: Vec<_> = names.map(|it| it.name.as_str()).collect();
            let own: Vec<_> = event.inputs.iter().map(|it| it.name.as_str()).collect();
            let claims = declared.iter().flat_map(|at| &judge.event_values[*at]);
            let wrong = claims.zip(places_among(&names, &own)).find_map(|(claim, at)| {
                let claim = claim.as_ref()?;
                self.is_wrong(claim, values[at].as_ref()?, scopes).then_some(claim)
            })?;
            fault = format!("emits `{name}` with another value than `{}`", wrong.text);
        }
        Some(fault)
    }

    /// An event is emitted in the middle of a call, so the old value and the new one both pass.
    fn is_wrong(&mut self, claim: &Claim, emitted: &DynSolValue, scopes: [&Scope; 2]) -> bool {
        let function = self.judge.declared[self.function].map(|at| &self.judge.fsm.functions[at]);
        if function.is_some_and(|function| depends_on_body(&claim.text, function)) {
            self.judgement.unknown.push((claim.element, claim.text.clone()));
            return false;
        }
        let differs = |expected: DynSolValue| match (word(&expected), word(emitted)) {
            (Some(expected), Some(emitted)) => Some(expected != emitted),
            (None, None) => Some(expected.abi_encode_packed() != emitted.abi_encode_packed()),
            _ => None,
        };
        scopes.iter().rev().all(|scope| self.test(claim, scope, differs) == Some(true))
    }
}

/// Where each of the machine's parameters is among as many in the code: by name, the rest in order.
fn places_among(declared: &[&str], own: &[&str]) -> Vec<usize> {
    if declared.len() != own.len() {
        return Vec::new();
    }
    let find = |name: &str| {
        let exact = own.iter().position(|it| *it == name);
        exact.or_else(|| own.iter().position(|it| plain(it) == plain(name)))
    };
    let named: Vec<_> = declared.iter().map(|it| find(it).filter(|_| !it.is_empty())).collect();
    let mut rest = (0..own.len()).filter(|at| !named.contains(&Some(*at)));
    named.iter().filter_map(|at| at.or_else(|| rest.next())).collect()
}

/// Whether an expression names a local of the body, or a parameter that the body changes.
fn depends_on_body(expression: &str, function: &Function) -> bool {
    let body = function.body.as_deref().unwrap_or_default();
    words(expression).map(|word| &expression[word]).any(|name| {
        let is_parameter = function.parameters.iter().any(|it| it.name == name);
        let is_set = |at: std::ops::Range<usize>| {
            let rest = body[at.end..].trim_start().trim_start_matches(['+', '-', '*', '/']);
            let follows_type = body[..at.start].trim_end().ends_with(char::is_alphanumeric);
            rest.starts_with('=') && !rest.starts_with("==") && (is_parameter || follows_type)
        };
        function.returns.iter().any(|it| it.name == name)
            || crate::fsm::code::references(body, name).into_iter().any(is_set)
    })
}
