//! W3C SCXML. A transition's event is the action: the function called.

mod document;
mod export;
mod import;

pub use export::export;
pub use import::import;

const SCXML_NAMESPACE: &str = "http://www.w3.org/2005/07/scxml";
/// For the attributes and the element that SCXML itself has no place for.
const OUR_NAMESPACE: &str = "urn:fsm-scg:smartfsm";
