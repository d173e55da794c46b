//! Puts formulas to solc's SMTChecker as assertions in Solidity, and reads its answers.

pub mod term;

use std::collections::{BTreeSet, HashMap};

use alloy_primitives::U256;

use self::term::{Form, Sort, Term, Terms};

/// solc's codes for "Assertion violation check is safe" and "Assertion violation happens here".
const SAFE: &str = "2961";
const VIOLATED: &str = "4661";
const MAX_MODEL_BYTES: usize = 1 << 20;
const TOO_LARGE: &str = "The contract is too large to prove.";
const HEAD: &str = "// SPDX-License-Identifier: MIT\npragma solidity ^0.8.0;\ncontract Model {\n";

/// Runs the checker's BMC engine on a source. Its error is a sentence, as on a time-out.
pub type Checker<'a> = &'a mut dyn FnMut(String) -> Result<Vec<Remark>, String>;

/// One of solc's messages.
#[derive(Clone, Debug, Default)]
pub struct Remark {
    pub code: String,
    /// The byte at which its place starts.
    pub start: Option<usize>,
    /// The text of its secondary places, where a counterexample's values are.
    pub details: String,
}

#[derive(Debug, PartialEq)]
pub enum Answer {
    Safe,
    Violated(Values),
    Unknown,
}

/// The inputs under which an assertion fails. One that does not matter is missing.
pub type Values = HashMap<Term, U256>;

/// An answer for each claim.
pub fn ask(terms: &Terms, claims: &[Term], checker: Checker) -> Result<Vec<Answer>, String> {
    if claims.is_empty() {
        return Ok(Vec::new());
    }
    terms.check_size()?;
    let mut source = HEAD.to_owned();
    let mut starts = Vec::new();
    for (number, &claim) in claims.iter().enumerate() {
        let (inputs, steps) = definitions(terms, claim);
        source +=
            &format!("function claim{number}({inputs}) external pure {{ unchecked {{\n{steps}");
        starts.push(source.len());
        source += &format!("assert({});\n}} }}\n", operand(terms, claim));
        if source.len() > MAX_MODEL_BYTES {
            return Err(TOO_LARGE.into());
        }
    }
    let remarks = checker(source + "}\n")?;
    let answer = |start: usize| {
        let about: Vec<_> = remarks.iter().filter(|remark| remark.start == Some(start)).collect();
        match about[..] {
            [only] if only.code == SAFE => Answer::Safe,
            [only] if only.code == VIOLATED => {
                Answer::Violated(only.details.lines().filter_map(input_value).collect())
            }
            _ => Answer::Unknown,
        }
    };
    Ok(starts.into_iter().map(answer).collect())
}

/// The parameters and the statements that define all that a claim depends on.
fn definitions(terms: &Terms, claim: Term) -> (String, String) {
    let (mut needed, mut pending) = (BTreeSet::new(), vec![claim]);
    while let Some(term) = pending.pop() {
        match terms.form(term) {
            _ if !needed.insert(term) => {}
            Form::Not(a) => pending.push(a),
            Form::Binary(a, _, b) => pending.extend([a, b]),
            Form::Choice(a, b, c) => pending.extend([a, b, c]),
            Form::Truth(_) | Form::Number(_) | Form::Input(_) => {}
        }
    }
    let (mut inputs, mut steps) = (Vec::new(), String::new());
    let text = |term| operand(terms, term);
    for term in needed {
        let sort = if terms.sort(term) == Sort::Truth { "bool" } else { "uint256" };
        let value = match terms.form(term) {
            Form::Truth(_) | Form::Number(_) => continue,
            Form::Input(_) => {
                inputs.push(format!("{sort} {}", text(term)));
                continue;
            }
            Form::Not(a) => format!("!{}", text(a)),
            Form::Binary(a, operator, b) => format!("{} {operator} {}", text(a), text(b)),
            Form::Choice(a, b, c) => format!("{} ? {} : {}", text(a), text(b), text(c)),
        };
        steps += &format!("{sort} {} = {value};\n", text(term));
    }
    (inputs.join(", "), steps)
}

fn operand(terms: &Terms, term: Term) -> String {
    match terms.form(term) {
        Form::Truth(truth) => truth.to_string(),
        Form::Number(number) => number.to_string(),
        Form::Input(_) => format!("any{}", term.0),
        _ => format!("t{}", term.0),
    }
}

/// From a line such as `any7 = 0x80 * 2**248 - 1`.
fn input_value(line: &str) -> Option<(Term, U256)> {
    let (name, written) = line.trim().strip_prefix("any")?.split_once(" = ")?;
    let factor = |text: &str| match (text, text.strip_prefix("2**")) {
        (_, Some(exponent)) => Some(U256::ONE.wrapping_shl(exponent.parse().ok()?)),
        ("true" | "false", _) => Some(U256::from(text == "true")),
        _ => text.parse().ok(),
    };
    let (product, less) = written.strip_suffix(" - 1").map_or((written, false), |it| (it, true));
    let mut factors = product.split(" * ");
    let product = factors.try_fold(U256::ONE, |all, it| Some(all.wrapping_mul(factor(it)?)))?;
    Some((Term(name.parse().ok()?), product.wrapping_sub(U256::from(less))))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_spelling_of_a_value_is_read() {
        for (written, value) in [
            ("12", U256::from(12)),
            ("0x0100", U256::from(256)),
            ("true", U256::ONE),
            ("2**256 - 1", U256::MAX),
            ("0x03 * 2**32", U256::from(3_u64 << 32)),
        ] {
            assert_eq!(input_value(&format!("  any7 = {written}")), Some((Term(7), value)));
        }
    }

    #[test]
    fn a_question_past_its_size_is_not_asked() {
        let mut terms = Terms::default();
        let inputs: Vec<_> = (0..MAX_MODEL_BYTES / 30).map(|_| terms.any(Sort::Truth)).collect();
        let claim = terms.all(inputs);
        assert_eq!(ask(&terms, &[claim], &mut |_| Ok(Vec::new())), Err(TOO_LARGE.into()));
    }

    #[test]
    fn only_the_explicit_word_at_the_assertion_is_safe() {
        let answer = |codes: &[&str], shift: usize| {
            let mut checker = |source: String| {
                let start = source.find("assert").map(|start| start + shift);
                let remark =
                    |code: &&str| Remark { code: (*code).into(), start, ..Remark::default() };
                Ok(codes.iter().map(remark).collect())
            };
            ask(&Terms::default(), &[term::TRUE], &mut checker).unwrap().remove(0)
        };
        assert_eq!(answer(&[SAFE], 0), Answer::Safe);
        for (codes, shift) in [(&[][..], 0), (&["7812"], 0), (&[SAFE], 1), (&[SAFE, "7812"], 0)] {
            assert_eq!(answer(codes, shift), Answer::Unknown);
        }
    }
}
