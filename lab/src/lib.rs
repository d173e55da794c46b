//! Evaluation: runs the product's own pipeline over a set of tasks and scores what comes out.

mod cache;
pub mod cli;
mod dataset;
pub mod hardhat;
mod jsonl;
mod judge;
mod report;
mod run;
mod sample;
pub mod tasks;
mod train;

pub use train::FOR_CPU as TRAINING_TOOLS;
