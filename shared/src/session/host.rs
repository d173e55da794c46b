//! Answers the page's requests.

use serde::Serialize;

use super::{Description, Inputs, Request};
use crate::evm::Sequence;
use crate::project::{Download, Product, Project};
use crate::recover::recover;
use crate::verify::{
    Corrections, Matching, Progress, Report, Search, Settings, Subject, VerifyError, Walk,
};
use crate::wire::Analysis;

/// How many calls a search makes between two reports of its progress.
const CALLS_PER_PROGRESS: u64 = 250;

pub struct Session {
    /// With only the corrections that fit.
    inputs: Inputs,
    analysis: Analysis,
    matching: Matching,
    ignored: Vec<String>,
    pub walk: Walk,
}

impl Session {
    /// `analysis` is of `inputs.source`, with artifacts. The error is a sentence.
    pub fn open(mut inputs: Inputs, analysis: Analysis) -> Result<Self, String> {
        if let Some(error) = analysis.messages.iter().find(|message| message.error) {
            return Err(format!("It does not compile: {}", error.message));
        }
        let subject = subject(&inputs, &analysis).map_err(sentence)?;
        let (corrections, ignored) = fitting(&inputs, &subject);
        let matching = Matching::find(&inputs.fsm, &subject, &corrections).map_err(sentence)?;
        let walk = Walk::new(&inputs.fsm, &subject, &matching).map_err(sentence)?;
        inputs.corrections = corrections;
        Ok(Self { inputs, analysis, matching, ignored, walk })
    }

    /// As JSON.
    pub fn answer(&mut self, request: Request, on_progress: &dyn Fn(Progress)) -> String {
        fn json(answer: Result<impl Serialize, String>) -> String {
            serde_json::to_string(&answer).expect("every key is a string")
        }
        match request {
            Request::Describe => json(Ok(self.describe())),
            Request::Show(showing) => json(Ok(self.walk.show(&showing))),
            Request::Verify { seeds } => json(self.search(seeds, on_progress)),
            Request::Make { product, seeds } => {
                json(self.make(product, seeds, on_progress).map_err(sentence))
            }
            Request::Recover => json(Ok(recover(&self.analysis, &self.inputs.source))),
        }
    }

    /// The error is a sentence.
    pub fn search(
        &self,
        seeds: Vec<Sequence>,
        on_progress: &dyn Fn(Progress),
    ) -> Result<Report, String> {
        self.verify(seeds, on_progress).map_err(sentence)
    }

    pub fn describe(&mut self) -> Description {
        Description {
            matching: self.matching.clone(),
            corrections: self.inputs.corrections.clone(),
            ignored: self.ignored.clone(),
            constructor: self.walk.constructor(),
            deployment: self.walk.deployment(),
            forms: self.walk.forms(),
        }
    }

    fn make(
        &self,
        product: Product,
        seeds: Vec<Sequence>,
        on_progress: &dyn Fn(Progress),
    ) -> Result<Download, VerifyError> {
        let (Inputs { fsm, source, .. }, analysis) = (&self.inputs, &self.analysis);
        match product {
            Product::Artifact(artifact) => Ok(artifact.download(&subject(&self.inputs, analysis)?)),
            Product::Project(framework) => {
                let report = self.verify(seeds, on_progress)?;
                let download = Project::new(framework, fsm, source, analysis, &report)?.download();
                download.map_err(|error| VerifyError::CannotRun(error.to_string()))
            }
        }
    }

    fn verify(
        &self,
        seeds: Vec<Sequence>,
        on_progress: &dyn Fn(Progress),
    ) -> Result<Report, VerifyError> {
        let subject = subject(&self.inputs, &self.analysis)?;
        let corrections = self.inputs.corrections.clone();
        let settings = &Settings { sequences: seeds, corrections, ..Settings::default() };
        let mut search = Search::new(&self.inputs.fsm, &subject, settings)?;
        loop {
            match search.step(CALLS_PER_PROGRESS) {
                progress if progress.done => return search.report(),
                progress => on_progress(progress),
            }
        }
    }
}

fn subject<'a>(inputs: &'a Inputs, analysis: &'a Analysis) -> Result<Subject<'a>, VerifyError> {
    Subject::new(analysis, &inputs.source, &inputs.fsm.contract_name)
}

/// A draft keeps its corrections while its code and its machine change, so some may name what is
/// gone. These are the rest, and what is wrong with those.
fn fitting(inputs: &Inputs, subject: &Subject) -> (Corrections, Vec<String>) {
    let Corrections { variables, states, actions, triggers } = &inputs.corrections;
    let lists =
        [("variable", variables), ("action", actions), ("trigger", triggers), ("state", states)];
    let (mut kept, mut ignored) = (Corrections::default(), Vec::new());
    for (kind, list) in lists {
        for (name, code) in list {
            let mut more = kept.clone();
            let added = more.add(&format!("{kind}:{name}={code}"));
            match added.and_then(|()| Matching::find(&inputs.fsm, subject, &more)) {
                Ok(_) => kept = more,
                Err(error) => ignored.push(sentence(error)),
            }
        }
    }
    (kept, ignored)
}

fn sentence(error: VerifyError) -> String {
    let mut text = error.to_string();
    text.get_mut(..1).map(str::make_ascii_uppercase);
    format!("{}.", text.trim_end_matches('.'))
}
