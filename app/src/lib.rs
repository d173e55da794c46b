//! The FSM-SCG page. It shows and edits; every domain rule lives in `shared`.

pub mod diagram;
pub mod drafts;
pub mod shell;
pub mod ui;
pub mod workspace;
