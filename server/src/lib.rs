//! The thin backend and the command line: everything that needs a process, a file or a socket.

pub mod analysis;
pub mod cli;
pub mod config;
pub mod host;
pub mod http;
pub mod model;
mod png;
pub mod queue;
pub mod store;
pub mod tools;
