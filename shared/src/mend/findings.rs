//! The warnings and Slither findings that have one safe repair.

use super::MendKind::Security;
use super::code::{ASSIGNMENTS, Tokens, among};
use super::errors::{Site, redeclared};
use super::repair::{Repair, quoted};
use super::slot::Slot;
use super::survey::{Snippet, Survey};
use crate::fsm::{Element, Parameter};
use crate::print::Role;
use crate::text::Span;
use crate::wire::{Analysis, Finding};

/// solc's warning that a declaration hides another.
const SHADOWING: &str = "2519";

pub fn repairs(survey: &Survey, analysis: &Analysis) -> Vec<Repair> {
    let warnings = analysis.messages.iter().filter(|it| it.code.as_deref() == Some(SHADOWING));
    let shadows = warnings.filter_map(|it| redeclared(&Site::find(survey, it.span?, &it.message)?));
    let findings = analysis.findings().unwrap_or_default().iter();
    shadows.chain(findings.filter_map(|finding| repair(survey, finding)).flatten()).collect()
}

fn repair(survey: &Survey, finding: &Finding) -> Option<Vec<Repair>> {
    let rule = match &*finding.detector {
        "uninitialized-local" => {
            return Some(vec![initialised(&Site::find(survey, finding.span?, "")?)?]);
        }
        "erc20-interface" => return Some(survey.snippets.iter().filter_map(reporting).collect()),
        "unchecked-lowlevel" | "unchecked-send" | "unchecked-transfer" => checked,
        detector if detector.starts_with("reentrancy-") => effects_first,
        _ => return None,
    };
    let body = body_at(survey, finding.span?)?;
    let starts = body.code.outside_assembly().filter(|at| body.code.starts_statement(*at));
    Some(starts.filter_map(|at| rule(body, at)).collect())
}

/// These findings point at a whole function.
fn body_at<'a>(survey: &'a Survey, span: Span) -> Option<&'a Snippet<'a>> {
    let parts = survey.names.printed.parts_at(span.start);
    parts.iter().find_map(|part| match (part.element, part.role) {
        (Element::Function(index), _) => survey.snippet(Slot::Body(index)),
        (_, Role::Constructor) => survey.snippet(Slot::Constructor),
        _ => None,
    })
}

/// Only a local that is assigned later: in one that never is, zero may hide a missing statement.
fn initialised(site: &Site) -> Option<Repair> {
    let (code, snippet) = (site.code, site.snippet);
    let local = snippet
        .locals
        .iter()
        .find(|it| it.tokens == site.tokens && code.at(it.tokens.end) == ";")?;
    let is_set = (local.tokens.end..code.len())
        .any(|at| code.at(at) == local.name && snippet.use_at(at, at + 1).writes);
    let zero = local.of_type.zero().filter(|_| is_set)?;
    Some(site.replace(Security, format!("{} = {zero}", site.text())))
}

/// Other contracts read the `true` that ERC-20's three changing functions return.
fn reporting(body: &Snippet) -> Option<Repair> {
    let (index, function, code) = (body.function?, body.function()?, &body.code);
    let is_silent = function.returns.is_empty() && code.all().all(|at| code.at(at) != "return");
    let signature = (function.name.as_str(), function.parameters.len());
    let is_standard = matches!(signature, ("transfer" | "approve", 2) | ("transferFrom", 3));
    (body.slot == Slot::Body(index) && is_silent && is_standard).then(|| {
        let sentence = format!("`{}` now returns `true`, as ERC-20 says.", function.name);
        Repair::change(Security, Element::Function(index), sentence, move |fsm| {
            let function = &mut fsm.functions[index];
            function.returns = vec![Parameter { type_name: "bool".into(), ..Parameter::default() }];
            function.body.iter_mut().for_each(|body| *body += "\nreturn true;");
        })
    })
}

/// The dot before the method that an operand ends by calling, and the call's arguments.
fn method_call(snippet: &Snippet, operand: &Tokens) -> Option<(usize, Vec<Tokens>)> {
    let code = &snippet.code;
    let dot = code.outermost(operand.clone()).filter(|at| code.at(*at) == ".").last()?;
    Some((dot, code.arguments(code.partner(operand.end - 1)?)?))
}

/// A statement that throws away the success of a call.
fn checked(snippet: &Snippet, at: usize) -> Option<Repair> {
    let code = &snippet.code;
    let call =
        Some(code.operand_from(at)).filter(|it| code.is_name(at) && code.at(it.end) == ";")?;
    let (dot, arguments) = method_call(snippet, &call)?;
    let text = code.slice(call.clone());
    let is_token = snippet.type_of(at..dot).name() == "IERC20";
    Some(match (code.at(dot + 1), arguments.len()) {
        ("send", 1) => {
            snippet.replace(Security, call, format!("require({text}, \"Payment failed\")"))
        }
        // Unlike a `require`, these also suit the tokens that return nothing.
        ("transfer", 2) if is_token => snippet.replace(Security, dot + 1..dot + 2, "safeTransfer"),
        ("transferFrom", 3) if is_token => {
            snippet.replace(Security, dot + 1..dot + 2, "safeTransferFrom")
        }
        _ if snippet.is_low_level_call(&call) && code.starts_block_statement(at) => {
            let name = snippet.fresh_local("success", at);
            let new = format!(
                "(bool {name}, ) = {text};{}require({name}, \"Call failed\")",
                code.line_break(at)
            );
            snippet
                .replace(Security, call, new)
                .saying(snippet, &format!("a failure of {} now reverts", quoted(text)))
        }
        _ => return None,
    })
}

/// A payment that reverts on failure.
struct Payment {
    recipient: Tokens,
    amount: Tokens,
    /// The token after its last semicolon.
    end: usize,
}

fn payment(snippet: &Snippet, at: usize) -> Option<Payment> {
    let code = &snippet.code;
    if code.reads(at, "( bool") && code.reads(at + 3, ", ) =") {
        let call = code.operand_from(at + 6);
        let (dot, arguments) = method_call(snippet, &call)?;
        let amount = code.expression_from(dot + 5);
        let is_plain = code.reads(dot, ". call { value :")
            && code.at(amount.end) == "}"
            && arguments.iter().all(|it| code.is_zero(it.clone()));
        let end = code.next(call.end + 2) + 1;
        let is_checked = code.reads(call.end, &format!("; require ( {}", code.at(at + 2)))
            && among(", )", code.at(call.end + 4));
        return (is_plain && is_checked && code.before(end) == ";").then_some(Payment {
            recipient: call.start..dot,
            amount,
            end,
        });
    }
    let call =
        Some(code.operand_from(at)).filter(|it| code.is_name(at) && code.at(it.end) == ";")?;
    let (dot, arguments) = method_call(snippet, &call)?;
    let [amount] = <[Tokens; 1]>::try_from(arguments).ok()?;
    among("transfer sendValue", code.at(dot + 1)).then_some(Payment {
        recipient: at..dot,
        amount,
        end: call.end + 1,
    })
}

/// Moves the plain writes that follow a payment before it. The amount is worked out first.
fn effects_first(snippet: &Snippet, at: usize) -> Option<Repair> {
    let code = &snippet.code;
    let paid = payment(snippet, at).filter(|_| code.starts_block_statement(at))?;
    let mut end = paid.end;
    while let Some(next) = movable_write(snippet, end, at, &paid) {
        end = next;
    }
    (end > paid.end).then_some(())?;
    let (writes, line_break) = (code.slice(paid.end..end), code.line_break(at));
    let is_local = snippet.local(code.slice(paid.amount.clone())).is_some()
        && (paid.end..end).all(|it| {
            code.at(it) != code.at(paid.amount.start) || !snippet.use_at(it, it + 1).writes
        });
    let new = if is_local || code.slice(paid.amount.clone()) == "msg.value" {
        [writes, code.slice(at..paid.end)].join(&line_break)
    } else {
        let name = snippet.fresh_local("payout", at);
        let before = &code.text[code.start_of(at)..code.start_of(paid.amount.start)];
        let after = &code.text[code.end_before(paid.amount.end)..code.end_before(paid.end)];
        [
            &format!("uint256 {name} = {};", code.slice(paid.amount)),
            writes,
            &format!("{before}{name}{after}"),
        ]
        .join(&line_break)
    };
    Some(
        snippet
            .replace(Security, at..end, new)
            .saying(snippet, &format!("{} now comes before the payment", quoted(writes))),
    )
}

/// The end of the statement at `start`, if it only stores a value, which the payment that starts at
/// `payment` neither changes nor needs for its recipient.
fn movable_write(snippet: &Snippet, start: usize, payment: usize, paid: &Payment) -> Option<usize> {
    let code = &snippet.code;
    let is_delete = code.at(start) == "delete";
    let target = code.operand_from(start + usize::from(is_delete));
    let end = code.expression_from(start).end;
    let is_write = code.is_name(target.start)
        && (is_delete
            || among(ASSIGNMENTS, code.at(target.end))
            || among("++ --", code.at(target.end)));
    let calls = |run: Tokens| {
        run.into_iter().any(|at| {
            code.at(at) == "("
                && code.is_name(at.wrapping_sub(1))
                && !among("address payable", code.before(at))
        })
    };
    let success = if code.at(payment) == "(" { code.at(payment + 2) } else { "balance" };
    let sees_payment = (start..end).any(|at| code.at(at) == success || code.reads(at, ". balance"));
    let mentions = |name: &str| paid.recipient.clone().any(|at| code.at(at) == name);
    // Through a storage reference, the same field or a whole struct may go by another name.
    let last = code.outermost(target.clone()).filter(|at| code.is_name(*at)).last()?;
    let is_field = last != target.start && code.before(last) == ".";
    let is_whole = snippet.type_of(target.clone()).zero().is_none();
    let has_parts = paid
        .recipient
        .clone()
        .any(|at| code.at(at) == "[" || (code.at(at) == "." && code.before(at) != "msg"));
    let changes_recipient = mentions(code.at(last))
        || (!is_field && mentions(code.at(target.start)))
        || (is_whole && has_parts);
    let is_plain = !calls(start..end) && !calls(paid.recipient.clone());
    (is_write && code.at(end) == ";" && is_plain && !sees_payment && !changes_recipient)
        .then_some(end + 1)
}
