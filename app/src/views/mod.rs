//! The views of the machine that are not forms: its JSON, its problems and the stage of its diagram.

mod json;
mod problems;
mod stage;

pub use json::JsonView;
pub use problems::{BrokenNotice, Problems};
pub use stage::Stage;

use shared::check::Diagnostic;

use crate::ui::Tone;

fn tone_of(diagnostic: &Diagnostic) -> Tone {
    if diagnostic.is_error() { Tone::Danger } else { Tone::Warning }
}
