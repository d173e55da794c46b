//! Asks the checker in rounds: each function alone, then with lemmas, then for a counterexample.

mod counterexample;

use super::checker::term::{TRUE, Term, Terms};
use super::checker::{Answer, Checker, ask};
use super::claims::{Call, Lemma, Lifecycle, Rules};
use super::execute::storage::Storage;
use super::execute::{Code, Executor, Message, entry_points};
use crate::fsm::{Element, Fsm};
use crate::verify::{Corrections, MachineMatch, Matching, Subject, VerifyError};
use crate::wire::{Analysis, ProofResult};

/// Further guesses are left out.
const MAX_LEMMAS: usize = 32;
const DEPLOYMENT: &str = "constructor";

pub struct Prover<'a> {
    fsm: &'a Fsm,
    subject: Subject<'a>,
    matching: Matching,
    is_checked: bool,
}

/// The deployment or one function, run from an arbitrary state.
struct Obligation<'a> {
    call: Call<'a>,
    storage: Storage,
    claim: Term,
    is_safe: bool,
}

struct Attempt<'a> {
    code: Code<'a>,
    rules: Rules<'a>,
    terms: Terms,
    /// The deployment's is the first.
    obligations: Vec<Obligation<'a>>,
    result: ProofResult,
}

impl<'a> Prover<'a> {
    /// The analysis must have artifacts.
    pub fn new(
        fsm: &'a Fsm,
        analysis: &'a Analysis,
        source: &'a str,
        corrections: &Corrections,
    ) -> Result<Self, VerifyError> {
        let subject = Subject::new(analysis, source, &fsm.contract_name)?;
        let matching = Matching::find(fsm, &subject, corrections)?;
        Ok(Self { fsm, subject, matching, is_checked: analysis.tools.solc.starts_with("0.8.") })
    }

    /// It recurses as deeply as the code nests, so give it a large stack.
    pub fn prove(&self, checker: Checker, seek_counterexample: bool) -> ProofResult {
        let mut attempt = self.attempt();
        if let Err(reason) = attempt.prepare() {
            return ProofResult::unknown(reason);
        }
        let checked = attempt.check(checker);
        let suspects = attempt.conclude(checked.is_ok());
        let mut result = attempt.result;
        result.unknown.extend(checked.clone().err());
        if checked.is_ok() && seek_counterexample && !suspects.is_empty() {
            match counterexample::find(self.attempt(), &suspects, checker) {
                Ok(sequence) => result.counterexample = sequence,
                Err(reason) => {
                    result.unknown.push(format!("No counterexample was found. {reason}"))
                }
            }
        }
        result
    }

    fn attempt(&self) -> Attempt<'_> {
        let Self { fsm, subject, matching, is_checked } = self;
        let code =
            Code { program: &subject.program, lineage: &subject.lineage, is_checked: *is_checked };
        let (mut terms, mut result) = (Terms::default(), ProofResult::default());
        let mut lifecycles = Vec::new();
        for matched in matching.machines.iter().filter(|matched| !is_stateless(matched)) {
            match Lifecycle::new(matched, code, &mut terms) {
                Ok(lifecycle) => lifecycles.push(lifecycle),
                Err(why) => result.unknown.push(format!("The machine of {} {why}.", matched.name)),
            }
        }
        let rules = Rules { fsm, matching, lifecycles };
        Attempt { code, rules, terms, obligations: Vec::new(), result }
    }
}

/// A contract with one state and no variable for it cannot be in another.
fn is_stateless(matched: &MachineMatch) -> bool {
    matched.machine.item.is_none() && matched.states.len() == 1 && matched.variable.is_none()
}

impl<'a> Attempt<'a> {
    /// Runs the deployment and each function. One that cannot be followed could do anything.
    fn prepare(&mut self) -> Result<(), String> {
        let Self { code, rules, terms, .. } = self;
        let functions = entry_points(*code).into_iter().map(Some);
        for function in [None].into_iter().chain(functions) {
            let name = function.map_or(DEPLOYMENT, |function| function.function_name());
            let mut storage =
                if function.is_some() { Storage::default() } else { Storage::empty() };
            let message = Message::any(terms);
            let executor = Executor::new(*code, terms, &mut storage, message);
            let run = match function {
                _ if rules.lifecycles.is_empty() => Ok(executor.skip()),
                Some(function) => executor.enter(function),
                None => executor.deploy(),
            };
            let run = run.map_err(|why| format!("`{name}` {why}, so nothing is proved."))?;
            let call = Call { function: name, run, start: 0 };
            let claim = match function {
                Some(_) => rules.obeyed(terms, &mut storage, &call),
                None => rules.start(terms, &mut storage),
            };
            let claim = call.run.ensures(terms, claim);
            self.obligations.push(Obligation { call, storage, claim, is_safe: false });
        }
        // A function that the diagram leaves alone, and that has no write to a state, needs no word.
        let permits: Vec<_> =
            rules.matching.machines.iter().flat_map(|it| rules.permits(it)).collect();
        for obligation in &mut self.obligations[1..] {
            let is_named = permits.iter().any(|permit| permit.function == obligation.call.function);
            obligation.is_safe = obligation.claim == TRUE && !is_named;
        }
        Ok(())
    }

    fn check(&mut self, checker: Checker) -> Result<(), String> {
        self.check_open(&[], checker)?;
        if self.obligations.iter().all(|obligation| obligation.is_safe) {
            return Ok(());
        }
        let lemmas = self.proved_lemmas(checker)?;
        if lemmas.is_empty() { Ok(()) } else { self.check_open(&lemmas, checker) }
    }

    fn check_open(&mut self, lemmas: &[Lemma], checker: Checker) -> Result<(), String> {
        let Self { rules, terms, obligations, result, .. } = self;
        let skipped = usize::from(!lemmas.is_empty());
        let mut open: Vec<_> = obligations[skipped..].iter_mut().filter(|it| !it.is_safe).collect();
        let mut claims = Vec::new();
        for Obligation { storage, claim, .. } in &mut open {
            let granted = lemmas.iter().map(|it| it.granted(&rules.lifecycles, terms, storage));
            let granted: Vec<_> = granted.collect();
            let granted = terms.all(granted);
            claims.push(terms.implies(granted, *claim));
        }
        for (obligation, answer) in open.into_iter().zip(ask(terms, &claims, checker)?) {
            obligation.is_safe = answer == Answer::Safe;
            result.assertions += usize::from(obligation.is_safe);
        }
        Ok(())
    }

    fn proved_lemmas(&mut self, checker: Checker) -> Result<Vec<Lemma>, String> {
        let Self { rules: Rules { lifecycles, .. }, terms, obligations, result, .. } = self;
        let mut lemmas = Vec::new();
        for Obligation { storage, .. } in &obligations[1..] {
            for (index, lifecycle) in lifecycles.iter().enumerate() {
                for lemma in Lemma::guesses(index, lifecycle, terms, storage) {
                    if lemmas.len() < MAX_LEMMAS && !lemmas.contains(&lemma) {
                        lemmas.push(lemma);
                    }
                }
            }
        }
        let mut claims = Vec::new();
        for lemma in &lemmas {
            let mut steps = Vec::new();
            for (index, Obligation { call, storage, .. }) in obligations.iter_mut().enumerate() {
                let step = match index {
                    0 => lemma.holds(lifecycles, terms, storage, storage.now()),
                    _ => lemma.kept(lifecycles, terms, storage),
                };
                steps.push(call.run.ensures(terms, step));
            }
            claims.push(terms.all(steps));
        }
        let answers = lemmas.into_iter().zip(ask(terms, &claims, checker)?);
        let proved: Vec<_> = answers.filter(|it| it.1 == Answer::Safe).map(|it| it.0).collect();
        result.assertions += proved.len();
        Ok(proved)
    }

    /// Says which transitions are safe. Gives the functions that are not.
    fn conclude(&mut self, was_answered: bool) -> Vec<&'a str> {
        let Self { rules, obligations, result, .. } = self;
        let mut suspects: Vec<_> =
            obligations.iter().filter(|it| !it.is_safe).map(|it| it.call.function).collect();
        suspects.dedup();
        result.unknown.extend(suspects.iter().filter(|_| was_answered).map(|name| match *name {
            DEPLOYMENT => "It was not shown that the contract starts as the diagram does.".into(),
            _ => format!("It was not shown that `{name}` makes only the moves of the diagram."),
        }));
        let is_followed = |it: &&MachineMatch| {
            is_stateless(it)
                || rules.lifecycles.iter().any(|found| found.matched.machine == it.machine)
        };
        let machines = rules.matching.machines.iter().filter(is_followed);
        let mut actions = Vec::new();
        for permit in machines.flat_map(|matched| rules.permits(matched)) {
            if !obligations.iter().any(|it| it.call.function == permit.function) {
                let getter = format!("`{}` is a getter, which any state allows.", permit.function);
                result.unknown.extend((!result.unknown.contains(&getter)).then_some(getter));
            } else if !matches!(permit.element, Element::Function(_)) {
                actions.push(permit);
            }
        }
        // A doubt about anything but an action would show on no transition, so it falls on all.
        // So does one that may lead out of the diagram, since no claim starts from there.
        let is_closed = !rules.lifecycles.iter().any(Lifecycle::has_spare_values);
        let is_action = |name: &str| actions.iter().any(|permit| permit.function == name);
        if suspects.iter().all(|name| is_closed && is_action(name)) {
            actions.retain(|permit| !suspects.contains(&permit.function));
            result.safe = actions.into_iter().map(|permit| permit.element).collect();
        }
        suspects
    }
}
