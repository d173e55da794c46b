//! Machines in and out: the examples, import and export.

mod contract;
mod examples;
mod export;
mod import;
mod picture;
mod recover;

pub use examples::ExampleGallery;
pub use export::Export;
pub use import::{Import, ImportForm, text_of};
