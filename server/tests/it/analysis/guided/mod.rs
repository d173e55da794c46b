//! The `guided` method, with model-written replies and the real solc and Slither.

mod course;
mod replay;

use shared::generation::{Generation, Next, Question};
use shared::wire::Reply;

use super::{ANALYZER, RUNTIME, analyze};

/// Analyses and verifies until there is a question, or the run is done.
pub fn advance(generation: &mut Generation) -> Option<Question> {
    loop {
        match generation.next() {
            Next::Ask(question) => return Some(question),
            Next::Analyze(request) => {
                generation.record_analysis(&request.source, &analyze(&request.source))
            }
            Next::Verify(inputs) => {
                let verified = RUNTIME.block_on(server::host::verify(&ANALYZER, *inputs.clone()));
                generation.record_verification(&inputs, &verified.unwrap());
            }
            Next::Done => return None,
            other => panic!("{other:?}"),
        }
    }
}

pub(super) fn reply(generation: &mut Generation, question: Question, text: &str) {
    generation.record_reply(question, Reply { text: text.into(), ..Reply::default() });
}
