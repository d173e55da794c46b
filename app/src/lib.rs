//! The FSM-SCG page. It shows and edits; every domain rule lives in `shared`.

pub mod api;
pub mod chain;
pub mod classroom;
pub mod compare;
pub mod diagram;
pub mod drafts;
pub mod exchange;
pub mod exercise;
pub mod explore;
pub mod generate;
pub mod inspector;
pub mod lessons;
pub mod present;
pub mod share;
pub mod shell;
pub mod task;
pub mod teacher;
pub mod ui;
pub mod views;
pub mod workspace;
