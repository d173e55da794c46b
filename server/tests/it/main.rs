//! The integration tests, in one binary to save link time.

mod analysis;
mod chain;
mod check;
mod command;
mod export;
mod lessons;
mod marking;
mod print;
mod recover;
mod serving;
mod verify;
