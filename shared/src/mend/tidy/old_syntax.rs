//! What Solidity before 0.8 and OpenZeppelin before 5 allowed.

use super::Rule;
use crate::mend::MendKind::OldSyntax;
use crate::mend::code::among;
use crate::mend::repair::Repair;
use crate::mend::survey::Snippet;
use crate::mend::types::Type;

pub const RULES: &[Rule] = &[
    renamed,
    old_unit,
    largest,
    local_type,
    call_options,
    call_result,
    event,
    safe_math,
    counter,
    token_helper,
];

/// Tokens, and what replaces them unless the machine declares the first.
const RENAMED: [(&str, &str); 17] = [
    ("now ( )", "block.timestamp"),
    ("now", "block.timestamp"),
    ("block . now", "block.timestamp"),
    ("msg . timestamp", "block.timestamp"),
    ("throw ;", "revert();"),
    ("sha3", "keccak256"),
    ("suicide", "selfdestruct"),
    ("byte", "bytes1"),
    ("msg . gas", "gasleft()"),
    ("block . blockhash", "blockhash"),
    ("this . balance", "address(this).balance"),
    ("_msgSender ( )", "msg.sender"),
    ("_msg . sender", "msg.sender"),
    ("_msgData ( )", "msg.data"),
    ("_setupRole", "_grantRole"),
    ("ECDSA . toEthSignedMessageHash", "MessageHashUtils.toEthSignedMessageHash"),
    ("using SafeMath for uint256 ;", ""),
];

fn renamed(snippet: &Snippet, at: usize) -> Option<Repair> {
    let code = &snippet.code;
    let (old, new) = RENAMED.iter().find(|(old, _)| code.reads(at, old))?;
    let end = at + old.split(' ').count();
    let is_inherited = old.starts_with("_msg")
        && old.ends_with(')')
        && !snippet.names.fsm.inherited_contracts.is_empty();
    let is_own =
        snippet.is_declared(code.at(at)) || (old.starts_with("this") && code.at(end) == "(");
    // Among other words it is prose, as in "from now on".
    let is_prose = *old == "now" && (code.is_name(at + 1) || code.is_name(at.wrapping_sub(1)));
    (code.is_reference(at) && !is_own && !is_inherited && !is_prose)
        .then(|| snippet.replace(OldSyntax, at..end, *new))
}

fn old_unit(snippet: &Snippet, at: usize) -> Option<Repair> {
    let code = &snippet.code;
    let size = match code.at(at + 1) {
        "years" | "year" => "365 days",
        "finney" => "1e15",
        "szabo" => "1e12",
        _ => return None,
    };
    let tokens = at..at + 2;
    let product = || code.fitted(&tokens, format!("{} * {size}", code.at(at)));
    code.is_number(at).then(|| snippet.replace(OldSyntax, tokens.clone(), product()))
}

fn largest(snippet: &Snippet, at: usize) -> Option<Repair> {
    let word = snippet.code.at(at);
    (snippet.code.reads(at + 1, "( - 1 )")
        && word.starts_with("uint")
        && Type::named(word).is_integer())
    .then(|| snippet.replace(OldSyntax, at..at + 5, format!("type({word}).max")))
}

/// `var`, and JavaScript's `let` and `const`. The location is left to solc's complaint.
fn local_type(snippet: &Snippet, at: usize) -> Option<Repair> {
    let code = &snippet.code;
    if !among("var let const", code.at(at)) || !code.is_name(at + 1) || code.at(at + 2) != "=" {
        return None;
    }
    let found = Some(snippet.type_of(code.expression_from(at + 3))).filter(Type::is_known)?;
    Some(snippet.replace(OldSyntax, at..at + 2, format!("{found} {}", code.at(at + 1))))
}

fn call_options(snippet: &Snippet, at: usize) -> Option<Repair> {
    let code = &snippet.code;
    let (options, open) = if code.reads(at, ". call . value (") {
        (format!("{{value: {}}}", code.slice(code.inside(at + 4)?)), code.next(at + 4))
    } else if code.reads(at, ". call {") && code.reads(code.next(at + 2), "( )") {
        (code.slice(at + 2..code.next(at + 2)).into(), code.next(at + 2))
    } else {
        return None;
    };
    let data = code.slice(code.inside(open).filter(|_| code.at(open) == "(")?);
    let data = if data.is_empty() { "\"\"" } else { data };
    Some(snippet.replace(OldSyntax, at + 1..code.next(open), format!("call{options}({data})")))
}

/// A low-level call used to return only its success.
fn call_result(snippet: &Snippet, at: usize) -> Option<Repair> {
    let code = &snippet.code;
    let lead = ["require (", "if ( !", "if (", "bool"].into_iter().find(|it| code.reads(at, it))?;
    let start = at + if lead == "bool" { 3 } else { lead.split(' ').count() };
    let call = code.operand_from(start);
    if !snippet.is_low_level_call(&call) || !among(") , ;", code.at(call.end)) {
        return None;
    }
    if lead == "bool" {
        let is_single = code.at(at + 2) == "=" && code.starts_statement(at);
        return is_single.then(|| {
            snippet.replace(OldSyntax, at..at + 2, format!("(bool {}, )", code.at(at + 1)))
        });
    }
    let name = snippet.fresh_local("success", at);
    let (call_text, line_break) = (code.slice(call.clone()), code.line_break(at));
    let new = format!("(bool {name}, ) = {call_text};{line_break}{}{name}", code.slice(at..start));
    let repair = snippet.replace(OldSyntax, at..call.end, new);
    let clause = "the success of a low-level call is now taken from its two results";
    code.starts_block_statement(at).then(|| repair.saying(snippet, clause))
}

fn event(snippet: &Snippet, at: usize) -> Option<Repair> {
    let (code, fsm) = (&snippet.code, snippet.names.fsm);
    let name = code.at(at);
    let is_call = snippet.slot.is_body() && code.at(at + 1) == "(" && code.starts_statement(at);
    let is_event = is_call
        && fsm.events.iter().any(|it| it.name == name)
        && fsm.functions.iter().all(|it| it.name != name);
    is_event.then(|| snippet.replace(OldSyntax, at..at + 1, format!("emit {name}")))
}

fn safe_math(snippet: &Snippet, dot: usize) -> Option<Repair> {
    let code = &snippet.code;
    let operators = [("add", "+"), ("sub", "-"), ("mul", "*"), ("div", "/"), ("mod", "%")];
    let (_, operator) =
        operators.iter().find(|(name, _)| code.at(dot) == "." && code.at(dot + 1) == *name)?;
    let (holder, arguments) = (code.operand_before(dot)?, code.arguments(dot + 2)?);
    let whole = holder.start..code.next(dot + 2);
    let holder_type = snippet.type_of(holder.clone());
    // A result that is thrown away was meant as something else, such as an addition to a set.
    let is_statement = snippet.slot.is_body() && code.starts_statement(whole.start);
    let is_foreign =
        snippet.names.values.get(code.at(holder.start)).is_some_and(|it| !it.is_known());
    let may_be_number =
        holder_type == Type::Unknown && !is_foreign && !snippet.is_condition(&whole);
    let is_number = holder_type.is_integer() || may_be_number;
    let (left, right) = match &arguments[..] {
        [left, right, ..] if code.slice(holder.clone()) == "SafeMath" => {
            (left.clone(), right.clone())
        }
        [right] | [right, _] if is_number => (holder, right.clone()),
        _ => return None,
    };
    let new = format!("{} {operator} {}", code.as_operand(left), code.as_operand(right));
    (!is_statement).then(|| snippet.replace(OldSyntax, whole.clone(), code.fitted(&whole, new)))
}

fn counter(snippet: &Snippet, dot: usize) -> Option<Repair> {
    let code = &snippet.code;
    let methods =
        [("current", ""), ("increment", " += 1"), ("decrement", " -= 1"), ("reset", " = 0")];
    let (_, new) =
        methods.iter().find(|(name, _)| code.at(dot) == "." && code.at(dot + 1) == *name)?;
    let holder = code.operand_before(dot).filter(|_| code.reads(dot + 2, "( )"))?;
    let name = code.slice(holder.clone());
    let is_undeclared =
        holder.len() == 1 && !snippet.is_declared(name) && !among("this super", name);
    (is_undeclared || snippet.type_of(holder.clone()).is_integer())
        .then(|| snippet.replace(OldSyntax, holder.start..dot + 4, format!("{name}{new}")))
}

/// The helpers that OpenZeppelin 5 took out of `ERC721`.
fn token_helper(snippet: &Snippet, at: usize) -> Option<Repair> {
    let code = &snippet.code;
    if !among("_exists _isApprovedOrOwner", code.at(at))
        || snippet.is_declared(code.at(at))
        || !snippet.is_declared("_ownerOf")
    {
        return None;
    }
    let whole = at..code.next(at + 1);
    let arguments: Vec<_> = code.arguments(at + 1)?.into_iter().map(|it| code.slice(it)).collect();
    let new = match (code.at(at), &arguments[..]) {
        ("_exists", [id]) => code.fitted(&whole, format!("_ownerOf({id}) != address(0)")),
        ("_isApprovedOrOwner", [spender, id]) => {
            format!("_isAuthorized(ownerOf({id}), {spender}, {id})")
        }
        _ => return None,
    };
    Some(snippet.replace(OldSyntax, whole, new))
}
