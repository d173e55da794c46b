//! Chooses the next question: all the blanks at first, then one fault at a time.

use super::blank::holes;
use super::questions::{self, Retry};
use super::{Blank, Brief, Fault, Printing};
use crate::fsm::Fsm;
use crate::generation::{
    Generation, MachineStep, Purpose, Question, Revision, Step, is_fault, prompts,
};
use crate::print::{Printed, print};

/// More would not fit one reply. The rest are asked for one by one.
pub const MAX_BLANKS_IN_A_REPLY: usize = 40;
/// For one blank that is still a hole, in each feedback round.
pub const TRIES_IN_A_ROUND: usize = 4;
/// For all the blanks together.
pub const MAX_RETRIES_IN_A_ROUND: usize = 30;

/// One kind of feedback on the best revision.
struct Feedback {
    purpose: Purpose,
    /// How often a blank may have been asked for, in each round, before it is left as it is.
    tries: usize,
    faults: Vec<Fault>,
}

impl Generation {
    pub(in crate::generation) fn guided_design(&self, failed: Option<&MachineStep>) -> Question {
        questions::design(self, &self.brief(), failed)
    }

    /// With `afresh`, as if a new round had been granted.
    pub(in crate::generation) fn next_guided(&self, afresh: bool) -> Option<Question> {
        let brief = self.brief();
        if self.contracts().next().is_none() {
            let fsm = self.skeleton()?;
            return Some(questions::bodies(self, &fsm, open_blanks(&fsm, &brief), 0));
        }
        if let Some((step, fsm)) = self.second_design() {
            let question = questions::bodies(self, fsm, open_blanks(fsm, &brief), 1);
            return Some(Question { parent: Some(step), ..question });
        }
        self.next_retry(&brief, afresh).or_else(|| (!afresh).then(|| self.start_over(brief))?)
    }

    fn next_retry(&self, brief: &Brief, afresh: bool) -> Option<Question> {
        let mut revisions = self.revisions();
        if !afresh && !self.steps.contains(&Step::AnotherRound) {
            revisions.retain(|revision| revision.step >= self.attempt_start());
        }
        let best = Revision::best(&revisions).filter(|best| best.compiles())?;
        let printing = best.record.printing.as_ref()?;
        let (rounds, asked) = if afresh { (1, Vec::new()) } else { self.retries() };
        if asked.len() >= rounds * MAX_RETRIES_IN_A_ROUND {
            return None;
        }
        let tries = |blank: &Blank, purpose: Purpose| {
            let kind = |it| if it == Purpose::FixErrors { Purpose::FillGaps } else { it };
            let is_alike = |other: Purpose| kind(other) == kind(purpose);
            asked.iter().filter(|(it, other)| *it == blank && is_alike(*other)).count()
        };
        let (purpose, blank, faults) =
            self.feedback(best, printing).into_iter().find_map(|kind| {
                let mut blanks =
                    kind.faults.iter().map(|fault| &fault.blank).filter(|it| !brief.is_kept(it));
                let blank =
                    blanks.find(|it| tries(it, kind.purpose) < rounds * kind.tries)?.clone();
                Some((kind.purpose, blank, kind.faults))
            })?;
        let mut faults: Vec<_> = faults.into_iter().filter(|fault| fault.blank == blank).collect();
        let errors = self.last_errors(&blank).filter(|_| purpose == Purpose::FillGaps);
        let purpose = if errors.is_some() { Purpose::FixErrors } else { purpose };
        faults = errors.unwrap_or(faults);
        let own_tries = tries(&blank, purpose);
        // A free rewrite goes first, until the model has shown that it needs a menu: such a rewrite
        // has failed, or most of its first bodies did.
        let needs_menu = self.mostly_failed()
            || asked
                .iter()
                .any(|(other, _)| **other != blank && tries(other, Purpose::FixErrors) > 1);
        let retry = Retry {
            from_menu: self.settings.schema
                && !purpose.refines()
                && (faults.iter().any(|it| it.unset.is_some()) || needs_menu || own_tries > 0),
            others_are_written: open_blanks(&printing.fsm, brief).iter().all(|it| *it == blank),
            tries: own_tries,
            purpose,
            blank,
            faults,
        };
        Some(questions::again(self, best.step, &printing.fsm, retry))
    }

    /// The kinds of feedback, the most pressing first.
    fn feedback(&self, best: &Revision, printing: &Printing) -> Vec<Feedback> {
        let (fsm, printed) = (&printing.fsm, print(&printing.fsm));
        let fault = |blank: Blank, message: &str| Fault::new(fsm, blank, message.into());
        let holes = holes(fsm, &printed)
            .into_iter()
            .filter_map(|(blank, message)| Some(fault(blank?, &message)));
        let gaps = fsm.functions.iter().flat_map(|function| {
            let about = best
                .gaps
                .iter()
                .filter(|gap| gap.starts_with(&format!("The function `{}`", function.name)));
            about.map(|gap| fault(Blank::Body(function.name.clone()), gap))
        });
        let findings =
            best.findings().unwrap_or_default().iter().filter(|it| is_fault(it, &self.accepted));
        let findings = findings.flat_map(|finding| {
            let blanks = match finding.span {
                _ if finding.detector == "locked-ether" => payer(fsm).into_iter().collect(),
                Some(span) => Blank::at(fsm, &printed, span.start),
                None => Vec::new(),
            };
            let message = format!("Slither's {}: {}", finding.detector, finding.description.trim());
            blanks.into_iter().map(move |blank| fault(blank, &message))
        });
        let violations = best.record.breaches().iter().filter_map(|breach| {
            Some(fault(body_of(fsm, &printed, &breach.function)?, &prompts::violation(breach)))
        });
        vec![
            Feedback {
                purpose: Purpose::FillGaps,
                tries: TRIES_IN_A_ROUND,
                faults: holes.chain(gaps).collect(),
            },
            Feedback {
                purpose: Purpose::FixFlaws,
                tries: TRIES_IN_A_ROUND / 2,
                faults: printing.flaws.clone(),
            },
            Feedback { purpose: Purpose::FixFindings, tries: 1, faults: findings.collect() },
            Feedback { purpose: Purpose::FixViolations, tries: 1, faults: violations.collect() },
        ]
    }

    /// The rounds that are allowed, and the narrow questions that have been asked in them.
    fn retries(&self) -> (usize, Vec<(&Blank, Purpose)>) {
        let granted = self.steps.iter().rposition(|step| *step == Step::AnotherRound);
        let steps =
            self.contracts().filter(|(at, _)| *at > granted.unwrap_or(self.attempt_start()));
        let asked = steps.filter_map(|(_, step)| {
            let purpose = step.exchange.as_ref()?.purpose;
            Some((step.printing.as_ref()?.asked.first()?, purpose))
                .filter(|_| purpose != Purpose::WriteBodies)
        });
        (if granted.is_some() { 1 } else { self.settings.feedback.into() }, asked.collect())
    }

    fn mostly_failed(&self) -> bool {
        let attempt = self.contracts().filter(|(at, _)| *at >= self.attempt_start());
        let mut printings = attempt.filter_map(|(_, step)| step.printing.as_ref());
        let asked = printings.next().map_or(&[][..], |first| &first.asked);
        let set_aside = printings.next().map_or(&[][..], |second| &second.errors);
        let has_failed = |blank: &&Blank| set_aside.iter().any(|error| error.blank == **blank);
        2 * asked.iter().filter(has_failed).count() > asked.len()
    }

    /// What the compiler said to the model's latest attempt at a blank.
    fn last_errors(&self, blank: &Blank) -> Option<Vec<Fault>> {
        for printing in self.contracts().rev().filter_map(|(_, step)| step.printing.as_ref()) {
            let errors: Vec<_> =
                printing.errors.iter().filter(|it| it.blank == *blank).cloned().collect();
            if !errors.is_empty() || printing.asked.contains(blank) {
                return Some(errors).filter(|errors| !errors.is_empty());
            }
        }
        None
    }
}

/// By the name that the function has in the source.
fn body_of(fsm: &Fsm, printed: &Printed, function: &str) -> Option<Blank> {
    match printed.names.functions.iter().position(|name| name == function) {
        Some(index) => Some(Blank::Body(fsm.functions.get(index)?.name.clone())),
        None => (function == "constructor").then_some(Blank::Constructor),
    }
}

/// The function whose name says that ether should leave through it.
fn payer(fsm: &Fsm) -> Option<Blank> {
    let verbs =
        "withdraw release claim refund distribute payout settle finalize execute collect end";
    verbs.split(' ').find_map(|verb| {
        let mut functions = fsm.functions.iter().filter(|it| !it.view && !it.payable);
        functions.find(|it| it.name.starts_with(verb)).map(|it| Blank::Body(it.name.clone()))
    })
}

/// The holes that the model may fill, each once.
pub fn open_blanks(fsm: &Fsm, brief: &Brief) -> Vec<Blank> {
    let mut blanks = Vec::new();
    for blank in holes(fsm, &print(fsm)).into_iter().filter_map(|(blank, _)| blank) {
        if blanks.len() < MAX_BLANKS_IN_A_REPLY
            && !blanks.contains(&blank)
            && !brief.is_kept(&blank)
        {
            blanks.push(blank);
        }
    }
    // A body comes before the conditions that use its parameters.
    blanks.sort_by_key(|blank| matches!(blank, Blank::Guard(_) | Blank::Callers(_)));
    blanks
}
