//! Admits a snippet only if it stays in its place. A refusal completes "The guard ...".

use super::identifier::{UNITS, among};
use super::prose::is_treacherous;
use super::tokens::Tokens;
use crate::text::normalize;

const NOT_AN_EXPRESSION: &str = "is not a Solidity expression";

fn checked(code: &str) -> Result<Tokens<'_>, &'static str> {
    if code.contains(|it| is_treacherous(it) && !matches!(it, '\n' | '\t')) {
        return Err("holds a control character");
    }
    let tokens = Tokens::new(code);
    tokens.fault.map_or(Ok(tokens), Err)
}

/// One expression, on one line and with no comments.
pub fn expression(code: &str) -> Result<String, &'static str> {
    let code = normalize(code);
    let tokens = checked(code.trim().trim_end_matches(';'))?;
    let mut line = String::new();
    for index in tokens.all() {
        let (token, before) = (tokens.at(index), tokens.before(index));
        let follows_word = index > 0 && tokens.is_word(index - 1);
        let is_prose =
            (follows_word && tokens.is_word(index) && before != "new" && !among(UNITS, token))
                || !(token.is_ascii() || token.starts_with(['"', '\'']))
                || among("; @ # ` \\ =", token);
        if is_prose || (token == "," && tokens.is_outermost(index)) {
            return Err(NOT_AN_EXPRESSION);
        }
        if index > 0 && tokens.place(index - 1).end < tokens.place(index).start {
            line.push(' ');
        }
        line.push_str(token);
    }
    let ends_well = |last| tokens.is_word(last) || line.ends_with([')', ']', '"', '\'', '+', '-']);
    if tokens.all().last().is_some_and(ends_well) { Ok(line) } else { Err(NOT_AN_EXPRESSION) }
}

/// Whole statements, without the indentation that their lines share.
pub fn statements(code: &str) -> Result<String, &'static str> {
    let mut code = dedented(&normalize(code));
    let tokens = checked(&code)?;
    if among("else catch", tokens.at(0)) {
        return Err("starts in the middle of a statement");
    }
    // Otherwise the statement that is printed next would become a part of the last.
    if let Some(last) = tokens.all().last().filter(|&last| !among("; }", tokens.at(last))) {
        let end = tokens.place(last).end;
        code.insert(end, ';');
    }
    Ok(one_a_line(&code))
}

fn one_a_line(code: &str) -> String {
    let tokens = Tokens::new(code);
    let (mut broken, mut copied) = (String::new(), 0);
    for statement in tokens.statements().iter().skip(1) {
        let gap = tokens.place(statement.start - 1).end..tokens.place(statement.start).start;
        if code[gap.clone()].trim_start_matches(' ').is_empty() {
            broken.extend([&code[copied..gap.start], "\n"]);
            copied = gap.end;
        }
    }
    broken + &code[copied..]
}

pub fn dedented(code: &str) -> String {
    let margin = |line: &str| line.len() - line.trim_start_matches([' ', '\t']).len();
    let lines = code.lines().map(str::trim_end);
    let shared = lines.clone().filter(|line| !line.is_empty()).map(margin).min().unwrap_or(0);
    let lines: Vec<_> = lines.map(|line| line.get(shared..).unwrap_or_default()).collect();
    lines.join("\n").trim().into()
}

/// Whether the expression has one of these operators outside any brackets.
pub fn has_operator(expression: &str, operators: &str) -> bool {
    let tokens = Tokens::new(expression);
    tokens.outermost().any(|index| among(operators, tokens.at(index)))
}

/// `a != b` for `a == b`, and nothing for any other expression.
pub fn inequality(expression: &str) -> Option<String> {
    let tokens = Tokens::new(expression);
    let mut loose = tokens.outermost().filter(|&index| among("== != && || ?", tokens.at(index)));
    let only = loose.next().filter(|&index| tokens.at(index) == "==" && loose.next().is_none())?;
    Some(tokens.rewritten(|index| (index == only).then(|| "!=".into())))
}
