//! The FSM-SCG domain. It runs natively and in the browser, so it does no I/O and reads no clock.

pub mod check;
pub mod diagram;
pub mod draft;
pub mod evm;
pub mod examples;
pub mod exchange;
pub mod exercise;
pub mod explore;
pub mod fsm;
pub mod generation;
pub mod lesson;
pub mod link;
pub mod mend;
pub mod print;
pub mod project;
pub mod prove;
pub mod recover;
pub mod score;
pub mod session;
pub mod solidity;
pub mod text;
pub mod verify;
pub mod wire;
