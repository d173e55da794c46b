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

#[test]
fn a_request_takes_a_machine_as_people_write_it_and_as_the_page_sends_it() {
    for example in EXAMPLES {
        let fsm = import(example.machine).unwrap().fsm;
        for written in [example.machine.to_owned(), json!(fsm).to_string()] {
            let body = format!(r#"{{ "source": "", "fsm": {written} }}"#);
            assert_eq!(serde_json::from_str::<ProofRequest>(&body).unwrap().fsm, fsm);
        }
    }
}
