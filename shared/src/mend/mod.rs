//! Repairs that need no model, and the reading of Solidity replies. docs/repairs.md lists them.
//!
//! A repair keeps the evident intent. It never removes a check, and never declares something that
//! nothing fills: what it cannot tell is left to a model.

pub(crate) mod code;
mod errors;
mod findings;
mod repair;
mod reply;
pub(crate) mod slot;
pub(crate) mod survey;
mod tidy;
pub(crate) mod types;

use serde::{Deserialize, Serialize};

use crate::fsm::{Element, Fsm};
use crate::print::Printed;
use crate::wire::Analysis;
pub use errors::MAX_ERRORS;
use repair::Workshop;
pub use reply::{Modifier, Reply, WrittenFunction, functions_in};
pub use survey::MAX_SNIPPET_BYTES;
use survey::Survey;

/// One repair, for the timeline.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Mend {
    pub kind: MendKind,
    /// In the repaired machine. What has no element of its own goes by `Element::Contract`.
    pub element: Element,
    /// With code between backticks.
    pub sentence: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum MendKind {
    Type,
    InitialValue,
    Duplicate,
    Base,
    Syntax,
    OldSyntax,
    Location,
    Mutability,
    Conversion,
    Signature,
    Spelling,
    Declaration,
    Security,
}

/// Makes the repairs that need no compiler.
///
/// `kept` is the machine as a person wrote it. Nothing that it says is changed; what it leaves
/// empty may be filled in and repaired.
pub fn tidy(fsm: &mut Fsm, kept: Option<&Fsm>) -> Vec<Mend> {
    let mut workshop = Workshop::new(fsm, kept);
    tidy::all(&mut workshop);
    workshop.finish()
}

/// One round of repairs for the errors in an analysis of `printed`, or, if it compiles, for its
/// findings. `None` when nothing is left that can be repaired. `kept` is as for [`tidy`].
pub fn mend(
    fsm: &Fsm,
    printed: &Printed,
    analysis: &Analysis,
    kept: Option<&Fsm>,
) -> Option<(Fsm, Vec<Mend>)> {
    let mut mended = fsm.clone();
    let mut workshop = Workshop::new(&mut mended, kept);
    let survey = Survey::new(fsm, printed);
    if analysis.compiles {
        workshop.apply(findings::repairs(&survey, analysis));
    } else if !tidy::all(&mut workshop) {
        // The spans hold only if tidying changed nothing.
        workshop.apply(errors::repairs(&survey, analysis));
    }
    let mends = workshop.finish();
    (!mends.is_empty()).then_some((mended, mends))
}
