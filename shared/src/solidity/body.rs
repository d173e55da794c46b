//! Tells a function that does something from one that only stands in for it.

use super::ast::Node;
use super::term::{Origin, Term};
use super::walk::{Frame, Walker};
use crate::wire::Body;

const LEFT_TO_DO: [&str; 4] = ["todo", "fixme", "placeholder", "implement"];

/// Judges a function by what `walker` saw of it.
pub(super) fn judge(function: Node, walker: &Walker, frame: &Frame, is_guarded: bool) -> Body {
    if frame.required.is_never() {
        Body::AlwaysReverts
    } else if !walker.effects.is_empty()
        || frame.results.iter().any(|result| result.origin != Origin::Constant)
        || needs_no_more(
            function,
            walker.program.text(function.get("body")),
            &frame.results,
            is_guarded,
        )
    {
        Body::Implemented
    } else {
        Body::Placeholder
    }
}

/// For a function without effects, whose results, if any, are constants.
fn needs_no_more(function: Node, body: &str, results: &[Term], is_guarded: bool) -> bool {
    let code = super::without_comments_and_strings(body);
    let (remarks, lower_code) = (body.to_lowercase(), code.to_lowercase());
    let is_left_to_do =
        LEFT_TO_DO.iter().any(|word| remarks.contains(word) && !lower_code.contains(word));
    let has_statements = function.get("body").list("statements").next().is_some();
    let has_results = function.results().next().is_some();
    let mutability = function.string("stateMutability");
    match (function.function_name(), mutability) {
        _ if body.is_empty() => false,
        ("constructor" | "receive" | "fallback", _) => true,
        _ if is_left_to_do => false,
        // Its job is to check.
        (_, "view" | "pure") if !has_results => has_statements,
        (_, "view" | "pure") if results.is_empty() => false,
        // `decimals` may well be 0, but a balance that is always 0 is a stub.
        (_, "view" | "pure") => {
            function.get("overrides").present().is_some() || !results.iter().all(Term::is_zero)
        }
        // Taking the payment is its effect.
        (_, "payable") => is_guarded || code.contains("msg.value"),
        // Such as the receipt that `onERC721Received` gives.
        _ => results.iter().any(|result| !result.is_zero() && &*result.text != "true"),
    }
}
