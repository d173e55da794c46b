//! The `guided` method, with model-written replies and the real solc and Slither.

mod course;
mod replay;

use shared::generation::{Generation, Next, Question};
use shared::wire::Reply;

use super::analyze;

/// Analyses until there is a question, or the run is done.
fn advance(generation: &mut Generation) -> Option<Question> {
    loop {
        match generation.next() {
            Next::Ask(question) => return Some(question),
            Next::Analyze(request) => {
                generation.record_analysis(&request.source, &analyze(&request.source))
            }
            Next::Done => return None,
            other => panic!("{other:?}"),
        }
    }
}

fn reply(generation: &mut Generation, question: Question, text: &str) {
    generation.record_reply(question, Reply { text: text.into(), ..Reply::default() });
}
