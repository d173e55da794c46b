//! Integration tests of the domain, in one binary to save link time.

mod diagram;
mod drafts;
mod examples;
mod exchange;
mod generation;
mod link;
mod machine;
mod mend;
mod print;
mod score;
