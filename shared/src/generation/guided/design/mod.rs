//! The first question: a typed machine without its bodies, in a form that is short to write.

mod assembly;
mod callers;
mod form;
mod implied;
mod items;
mod lifecycles;
mod schema;
mod types;

pub use assembly::assemble;
pub use form::{in_form, texts};
pub use schema::schema;
