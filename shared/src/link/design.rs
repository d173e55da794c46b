//! The part of a draft that is shared, and the link that carries it with no server.

use serde::{Deserialize, Serialize};

use super::LinkError;
use super::packed::{pack, unpack};
use crate::check::Rules;
use crate::draft::{Draft, OwnContract};
use crate::exercise::Exercise;
use crate::text::normalize;

/// A draft link is `#draft=VERSION.PACKED`.
pub const DRAFT_KEY: &str = "draft";
/// Of a draft link once it is unpacked.
pub const MAX_DRAFT_LINK_BYTES: usize = 4 << 20;

/// Raised when an older page would misread a link.
const VERSION: u32 = 1;

/// A draft without its history, its runs and anything else that is private to one browser.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Design {
    pub name: String,
    /// A person chose the name.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub named: bool,
    pub requirement: String,
    /// The machine as it was typed, which need not be valid.
    pub text: String,
    pub rules: Rules,
    /// The contract, where a person's own has taken the place of the printed one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub source: Option<String>,
    /// What the draft is an answer to.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub exercise: Option<Exercise>,
}

impl Design {
    pub fn of(draft: &Draft) -> Self {
        Self {
            name: draft.name.clone(),
            named: draft.named,
            requirement: draft.requirement.clone(),
            text: draft.text.clone(),
            rules: draft.rules,
            source: draft.contract.edited.clone(),
            exercise: draft.exercise.clone(),
        }
    }

    /// It has no id yet.
    pub fn into_draft(self) -> Draft {
        let edited = self.source.as_deref().map(normalize);
        Draft {
            name: self.name,
            named: self.named,
            requirement: normalize(&self.requirement),
            text: normalize(&self.text),
            rules: self.rules,
            contract: OwnContract { edited, ..OwnContract::default() },
            exercise: self.exercise,
            ..Draft::default()
        }
    }

    /// The link's fragment, without its `#`.
    pub fn to_fragment(&self) -> Result<String, LinkError> {
        let packed = pack(&serde_json::to_string(self)?, MAX_DRAFT_LINK_BYTES)?;
        Ok(format!("{DRAFT_KEY}={VERSION}.{packed}"))
    }

    /// The draft in a fragment, in a whole link, or in a text that holds one. `None` if there is
    /// no such link, as opposed to a broken one.
    pub fn in_link(text: &str) -> Option<Result<Self, LinkError>> {
        let opening = format!("#{DRAFT_KEY}=");
        if text.len() > 1 && opening.starts_with(text) {
            return Some(Err(LinkError::CutOff));
        }
        Some(Self::read(text.split_once(&opening)?.1))
    }

    fn read(value: &str) -> Result<Self, LinkError> {
        let (version, packed) = value.split_once('.').ok_or(LinkError::CutOff)?;
        match version.parse::<u32>() {
            Ok(VERSION) => Ok(serde_json::from_str(&unpack(packed, MAX_DRAFT_LINK_BYTES)?)?),
            Ok(version) if version > VERSION => Err(LinkError::Newer),
            _ => Err(LinkError::CutOff),
        }
    }
}
