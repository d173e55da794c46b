//! The integration tests, in one binary to save link time.

mod command;
mod export;
mod serving;
