//! The machines under `examples/`, built into the page and the command line.

mod ranking;
mod terms;

pub use ranking::{Match, closest, ranked, search};
pub(crate) use terms::{stem, words};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Example {
    /// The name of its folder.
    pub id: &'static str,
    pub title: &'static str,
    pub summary: &'static str,
    /// The gallery's heading for it.
    pub category: &'static str,
    /// Shared by examples that answer much the same requirement, as all auctions do.
    pub kind: &'static str,
    /// Other words that people use for it.
    pub keywords: &'static str,
    pub requirement: &'static str,
    /// SmartFSM text.
    pub machine: &'static str,
}

/// A first visit opens on the first. The rest are in the order of their ids.
pub const EXAMPLES: &[Example] = include!(concat!(env!("OUT_DIR"), "/examples.rs"));
