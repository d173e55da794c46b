//! A draft with one of its runs: the content of a short link, and of a saved file.

use serde::{Deserialize, Serialize};

use super::{Design, LinkError};
use crate::draft::Draft;
use crate::fsm;
use crate::generation::{GENERATION_VERSION, Generation};
use crate::text::outer_braces;

pub const MAX_BUNDLE_BYTES: usize = 8 << 20;
/// Each revision is compared with those before it, so the cost grows faster than the bytes.
pub const MAX_SHARED_STEPS: usize = 300;

/// Raised when an older page would misread a bundle.
const FORMAT: u32 = 1;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Bundle {
    /// What `fsm-scg generate --json` prints has none.
    #[serde(default)]
    pub draft: Design,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub generation: Option<Generation>,
}

/// What tells the kinds of file and their versions apart, whatever else has changed in them.
#[derive(Deserialize)]
struct Versions {
    #[serde(rename = "fsmScgShared")]
    format: Option<u32>,
    /// Of a bare generation.
    version: Option<u32>,
    generation: Option<Box<Versions>>,
}

impl Bundle {
    pub const EXTENSION: &str = "fsm-scg.json";

    pub fn write(&self) -> Result<String, LinkError> {
        self.check_limits()?;
        let text = format!(r#"{{"fsmScgShared":{FORMAT},{}"#, &serde_json::to_string(self)?[1..]);
        Some(text)
            .filter(|text| text.len() <= MAX_BUNDLE_BYTES)
            .ok_or(LinkError::TooLarge(MAX_BUNDLE_BYTES))
    }

    /// Reads a bundle, what `fsm-scg generate --json` prints, or a bare generation. Its results
    /// are as the sender wrote them: open it with [`Self::into_draft`].
    pub fn read(text: &str) -> Result<Self, LinkError> {
        if text.len() > MAX_BUNDLE_BYTES {
            return Err(LinkError::TooLarge(MAX_BUNDLE_BYTES));
        }
        let text = text.trim_start_matches('\u{feff}');
        let Versions { format, version, generation } = serde_json::from_str(text)?;
        let run_version = generation.and_then(|it| it.version).or(version);
        if format > Some(FORMAT) || run_version > Some(GENERATION_VERSION) {
            return Err(LinkError::Newer);
        }
        let mut bundle: Self = match (format, version, run_version) {
            (None, _, None) => return Err(LinkError::Damaged("it holds no draft or run".into())),
            (None, Some(_), _) => {
                Self { generation: Some(serde_json::from_str(text)?), ..Self::default() }
            }
            _ => serde_json::from_str(text)?,
        };
        bundle.check_limits()?;
        if let Some(run) = bundle.generation.as_ref().filter(|_| format.is_none()) {
            bundle.draft = design_of(run);
        }
        Ok(bundle)
    }

    /// As [`Self::read`], and also of a text with a draft link in it. `None` when the text is not
    /// meant as either. A fence or a note may stand around it.
    pub fn find(text: &str) -> Option<Result<Self, LinkError>> {
        let has = |key: &str| text.contains(&format!("\"{key}\":"));
        let is_run = ["requirement", "settings", "steps"].into_iter().all(has);
        if has("fsmScgShared") || (is_run && !has("fsmScgDrafts")) {
            return Some(Self::read(outer_braces(text)));
        }
        // A machine may mention a link in its description.
        let draft = Design::in_link(text).filter(|_| !has("states"))?;
        Some(draft.map(|draft| Self { draft, generation: None }))
    }

    pub fn title(&self) -> &str {
        Some(self.draft.name.trim()).filter(|name| !name.is_empty()).unwrap_or("Untitled")
    }

    /// The run's requirement, or else the draft's. It may be long, or empty.
    pub fn description(&self) -> &str {
        let asked = self.generation.as_ref().map(|run| run.requirement.as_str());
        asked.filter(|it| !it.is_empty()).unwrap_or(&self.draft.requirement)
    }

    /// The draft as its reader gets it: every result in it is marked as the sender's claim.
    pub fn into_draft(self) -> Draft {
        let mut draft = self.draft.into_draft();
        if let Some(mut run) = self.generation {
            run.receive();
            run.pair_with(&mut draft.text);
            draft.generations.push(run);
        }
        draft
    }

    fn check_limits(&self) -> Result<(), LinkError> {
        let Some(run) = &self.generation else { return Ok(()) };
        if run.steps.len() > MAX_SHARED_STEPS {
            return Err(LinkError::TooManySteps);
        }
        let mut printed = run.contracts().filter_map(|(_, step)| step.printing.as_ref());
        printed
            .try_for_each(|printing| printing.fsm.within_limits())
            .map_err(|error| LinkError::Damaged(error.to_string()))
    }
}

impl Draft {
    /// A draft of one's own run, with the machine that its contract was written from.
    pub fn of_run(run: Generation) -> Self {
        let draft = design_of(&run).into_draft();
        Self { generations: vec![run], ..draft }
    }
}

fn design_of(run: &Generation) -> Design {
    let salvaged = || run.machine().map(|step| step.salvage());
    let machine = run.final_fsm().cloned().or_else(salvaged).unwrap_or_default();
    Design {
        name: machine.contract_name.clone(),
        requirement: run.requirement.clone(),
        text: fsm::write(&machine),
        rules: run.settings.rules,
        ..Design::default()
    }
}
