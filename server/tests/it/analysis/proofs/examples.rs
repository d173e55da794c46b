//! The examples' printed contracts.

use shared::examples::EXAMPLES;
use shared::print::print;

use super::*;

#[test]
fn the_checker_calls_every_example_safe() {
    let mut unknown = Vec::new();
    for example in EXAMPLES {
        let fsm = import(example.machine).unwrap().fsm;
        let result = prove(job(&fsm, &print(&fsm).source));
        let ProofResult { assertions, millis, .. } = result;
        println!("{}: {assertions} assertions in {millis} ms {:?}", example.id, result.unknown);
        unknown.extend((!result.unknown.is_empty()).then_some(example.id));
    }
    assert_eq!(unknown, [""; 0]);
}
