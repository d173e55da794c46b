//! The FSM-SCG page. It shows and edits; every domain rule lives in `shared`.

pub mod shell;
pub mod ui;
