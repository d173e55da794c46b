//! Evaluation: runs the product's own pipeline over a set of tasks and scores what comes out.

pub mod cli;
pub mod hardhat;
pub mod tasks;
