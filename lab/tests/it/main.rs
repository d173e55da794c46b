//! Integration tests of the lab, in one binary to save link time.

mod dataset;
mod evaluating;
mod examples;
mod inputs;
mod model;
mod scoring;
mod support;
mod testing;
mod train;
