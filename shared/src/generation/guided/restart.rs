//! Starts over, once, when the repairs have run out and the best contract still has a fault.
//!
//! A model that went wrong early repeats its mistake in every repair, but seldom in a fresh try.

use super::plan::open_blanks;
use super::{Brief, design, questions};
use crate::check::check_text;
use crate::fsm::{self, Fsm};
use crate::generation::given::Named;
use crate::generation::{Generation, Purpose, Question, Revision, Step, is_fault};

impl Generation {
    fn purposes(&self) -> impl DoubleEndedIterator<Item = (usize, Purpose)> {
        self.contracts().filter_map(|(at, step)| Some((at, step.exchange.as_ref()?.purpose)))
    }

    /// The step that last wrote all the bodies. Until another round is granted, repairs keep to
    /// what descends from it.
    pub(super) fn attempt_start(&self) -> usize {
        let written = self.purposes().rfind(|(_, purpose)| *purpose == Purpose::WriteBodies);
        written.map_or(0, |(at, _)| at)
    }

    /// The second design, while it waits for its bodies.
    pub(super) fn second_design(&self) -> Option<(usize, &Fsm)> {
        let (at, _) = self.purposes().next_back().filter(|(_, it)| *it == Purpose::DesignAgain)?;
        Some((at, &self.contract(at)?.printing.as_ref()?.fsm))
    }

    /// The design that a revision was written for.
    pub(super) fn designed_for(&self, step: usize) -> Option<&Fsm> {
        let second = self.purposes().find(|(at, it)| *at <= step && *it == Purpose::DesignAgain);
        let second = second.and_then(|(at, _)| self.contract(at)?.printing.as_ref());
        second.map(|printing| &printing.fsm).or(self.fsm())
    }

    pub(super) fn start_over(&self, brief: Brief) -> Option<Question> {
        let attempts = self.purposes().filter(|(_, it)| *it == Purpose::WriteBodies).count();
        let is_allowed = attempts == 1
            && self.settings.start_over
            && self.settings.feedback > 0
            && brief.kept.is_none()
            && !self.steps.contains(&Step::AnotherRound);
        if !is_allowed || Revision::best(&self.revisions()).is_some_and(|it| self.is_sound(it)) {
            return None;
        }
        // A machine that a person has approved stays.
        if self.machine()?.exchange.is_none() {
            let fsm = self.skeleton()?;
            return Some(questions::bodies(self, &fsm, open_blanks(&fsm, &brief), 1));
        }
        let question = questions::design(self, &self.with_first_functions(brief), None);
        Some(Question { purpose: Purpose::DesignAgain, ..question })
    }

    fn is_sound(&self, best: &Revision) -> bool {
        best.is_complete()
            && best.record.breaches().is_empty()
            && best.record.printing.iter().all(|printing| printing.flaws.is_empty())
            && !best.findings().unwrap_or_default().iter().any(|it| is_fault(it, &self.accepted))
    }

    /// Otherwise a second design could be complete by leaving out what was hard.
    fn with_first_functions<'a>(&self, mut brief: Brief<'a>) -> Brief<'a> {
        for function in self.skeleton().unwrap_or_default().functions {
            if brief.given.function(&function.name).is_none() {
                brief.given.functions.push(Named { name: function.name, ..Named::default() });
            }
        }
        brief
    }

    /// The machine to write the second bodies for, and what was left out of it.
    pub(super) fn redesigned(&self, reply: &str) -> (Fsm, Vec<String>) {
        let given = self.with_first_functions(self.brief()).given;
        let design = fsm::value_in_reply(reply);
        let assembled = design.and_then(|it| design::assemble(&it, &self.requirement, &given));
        let passes = |(fsm, _): &(Fsm, _)| {
            let diagnostics = check_text(&fsm::write(fsm), self.settings.rules).diagnostics;
            !diagnostics.iter().any(|it| it.is_error())
                && !open_blanks(fsm, &self.brief()).is_empty()
        };
        assembled.filter(passes).unwrap_or_else(|| {
            let note = "The second design cannot be used, so the first stays.".into();
            (self.skeleton().unwrap_or_default(), vec![note])
        })
    }
}
