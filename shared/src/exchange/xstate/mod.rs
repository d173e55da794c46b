//! XState's machine configuration. The event that is sent is the action: the function called.

mod export;
mod import;
mod source;

pub use export::export;
pub use import::import;
pub use source::is_machine;

/// Our key inside each `meta` object.
const META_KEY: &str = "smartfsm";
