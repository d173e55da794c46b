//! Turns what the search found into a report. Each sequence is first run again from its text.

use super::super::input::{Input, from_sequence, to_sequence};
use super::super::judge::{Finding, Spot};
use super::super::runner::{Run, Runner};
use super::Search;
use crate::evm::{Sequence, U256, format_amount};
use crate::verify::{
    Move, Report, Status, Stranded, Unchecked, VerifyError, Violation, ViolationKind,
};

impl Search {
    /// What has been found so far. It fails if the contract could not be deployed.
    pub fn report(&mut self) -> Result<Report, VerifyError> {
        let is_deployed = self.explorer.is_deployed();
        let (runner, ledger) = (&mut self.explorer.runner, &self.explorer.ledger);
        if !is_deployed && ledger.violations.is_empty() {
            let why = ledger.deployment_failure.as_deref().unwrap_or("none was tried");
            return Err(VerifyError::CannotRun(format!(
                "no deployment succeeded ({why}); give constructor arguments in a saved sequence"
            )));
        }
        let mut report = Report { calls: self.calls, ..self.report.clone() };
        for (identity, inputs) in &ledger.violations {
            let Some((sequence, run)) = confirm(runner, inputs) else { continue };
            let same = run.judgement.findings.into_iter().find(|it| it.identity() == *identity);
            report.violations.extend(same.map(|it| violation(runner, &self.spans, it, sequence)));
        }
        drop_echoes(&mut report.violations);
        report.violations.sort_by_key(|violation| violation.sequence.steps.len());
        for transition in &mut report.transitions {
            let element = transition.element;
            let confirmed = ledger.witnesses.get(&element).and_then(|it| confirm(runner, it));
            let confirmed = confirmed.filter(|(_, run)| run.judgement.taken.contains(&element));
            transition.witness = confirmed.map(|(sequence, _)| sequence);
            if report.violations.iter().any(|violation| violation.breaks.contains(&element)) {
                transition.status = Status::Broken;
            } else if transition.witness.is_some() {
                transition.status = Status::Works;
            }
        }
        report.unchecked.extend(ledger.unknown.iter().map(|(element, text)| Unchecked {
            element: *element,
            message: format!("`{text}` could not be evaluated on this contract."),
        }));
        Ok(report)
    }

    pub(super) fn note_stranded(&mut self, state: usize, inputs: &[Input], wei: U256) {
        let runner = &mut self.explorer.runner;
        let Some((sequence, _)) = confirm(runner, inputs) else { return };
        let (name, amount) = (runner.judge.name(Spot::State(state)), format_amount(wei));
        let unit = if amount.ends_with("ether") { "" } else { " wei" };
        let message =
            format!("{amount}{unit} is left in {name}, and no call was found that takes it out.");
        self.report.stranded.push(Stranded { state, wei: wei.to_string(), message, sequence });
    }
}

/// Writes the calls down, reads them back, and runs them on a new chain.
fn confirm(runner: &mut Runner, inputs: &[Input]) -> Option<(Sequence, Run)> {
    let counted = (runner.calls, runner.cost);
    let sequence = to_sequence(inputs, &runner.judge.program);
    let run = runner.replay(&from_sequence(&sequence, &runner.judge.program).ok()?);
    (runner.calls, runner.cost) = counted;
    Some((sequence, run?))
}

pub fn violation(
    runner: &Runner,
    spans: &super::Spans,
    finding: Finding,
    sequence: Sequence,
) -> Violation {
    use ViolationKind::{HiddenMove, MissingMove, WrongState, WrongTarget};
    let Finding { kind, function, moment, breaks, message } = finding;
    let program = &runner.judge.program;
    let function =
        &function.map_or(&program.constructor, |at| &program.functions[at]).signature.name;
    let state = |spot| if let Some(Spot::State(index)) = spot { Some(index) } else { None };
    let extra_move =
        matches!(kind, WrongState | WrongTarget | MissingMove | HiddenMove).then(|| Move {
            from: state(moment.from),
            function: function.clone(),
            to: state(moment.to),
        });
    let span = spans.get(function).copied();
    Violation { kind, message, function: function.clone(), span, breaks, extra_move, sequence }
}

/// Re-entering through a function that is at fault by itself shows nothing more.
fn drop_echoes(violations: &mut Vec<Violation>) {
    let direct = violations.iter().filter(|violation| violation.kind != ViolationKind::Reentry);
    let at_fault: Vec<_> =
        direct.filter(|it| it.extra_move.is_some()).map(|it| it.function.clone()).collect();
    violations.retain(|violation| {
        let Some(crate::evm::Step::Call(last)) = violation.sequence.steps.last() else {
            return true;
        };
        last.reenter.as_ref().is_none_or(|inner| !at_fault.iter().any(|it| it == inner.name()))
    });
}
