//! Mermaid's `stateDiagram-v2`. An arrow reads `trigger [condition] / action`.

mod export;
mod import;
mod lines;
mod text;

pub use export::export;
pub use import::import;
pub use lines::{is_another_diagram, is_state_diagram};

/// Opens the comment that carries the design.
const DESIGN_COMMENT: &str = "%% smartfsm ";
