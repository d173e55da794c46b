//! Compares a source with a draft that did not compile, and so has no syntax tree, word by word.

use std::collections::{BTreeMap, BTreeSet};

use super::lexical::{on_one_line, without_comments_and_strings};

/// The words of a function's header that are no modifiers.
const ATTRIBUTES: &str =
    "public external internal private view pure constant payable virtual override returns";

/// A sentence for each function, applied modifier or check of `draft` that `source` lacks.
pub fn missing_since_draft(draft: &str, source: &str) -> Vec<String> {
    let [draft, source] = [draft, source].map(without_comments_and_strings);
    let (before, after) = (functions(&draft), functions(&source));
    let mut missing = Vec::new();
    for (name, old) in &before {
        let Some(new) = after.get(name) else {
            // A modifier may now be inherited. If not, it is missed where it was applied.
            if !old.is_modifier {
                missing.push(format!("The function `{name}` is gone."));
            }
            continue;
        };
        // A check may have moved into a modifier or a helper.
        let helpers = new.words.iter().filter_map(|word| after.get(word));
        let kept: Vec<_> = helpers.chain([new]).flat_map(|function| &function.checks).collect();
        let gone =
            old.checks.iter().filter(|it| !kept.iter().any(|k| it.words.is_subset(&k.words)));
        missing.extend(gone.map(|check| format!("`{name}` no longer has `{}`.", check.text)));
    }
    missing
}

/// All the functions or modifiers of one name.
#[derive(Default)]
struct Function<'a> {
    is_modifier: bool,
    checks: Vec<Check<'a>>,
    words: BTreeSet<&'a str>,
}

struct Check<'a> {
    text: String,
    /// Those of its condition, so that a new cast, message or way to revert changes nothing.
    words: BTreeSet<&'a str>,
}

/// Braces may not match in a draft, so each function runs up to the next one.
fn functions(code: &str) -> BTreeMap<&str, Function<'_>> {
    let starts = words(code).filter_map(|(at, word)| {
        let rest = code[at + word.len()..].trim_start();
        match word {
            "function" | "modifier" => Some((at, word, leading_word(rest))),
            "constructor" | "receive" | "fallback" if rest.starts_with('(') => {
                Some((at, word, word))
            }
            _ => None,
        }
    });
    let starts: Vec<_> = starts.filter(|(.., name)| !name.is_empty()).collect();
    let ends = starts.iter().skip(1).map(|(at, ..)| *at).chain([code.len()]);
    let mut functions = BTreeMap::<_, Function>::new();
    for (&(start, keyword, name), end) in starts.iter().zip(ends) {
        let text = &code[start..end];
        let (header, body) = text.split_at(text.find(['{', ';']).unwrap_or(text.len()));
        if !body.starts_with('{') {
            continue;
        }
        let function = functions.entry(name).or_default();
        function.is_modifier = keyword == "modifier";
        function.words.extend(words(text).map(|(_, word)| word));
        // A constructor's header calls its bases, which guard nothing.
        if keyword != "constructor" {
            function.checks.extend(modifiers(header));
        }
        function.checks.extend(checks(body));
    }
    functions
}

fn modifiers(header: &str) -> Vec<Check<'_>> {
    let mut found = Vec::new();
    let mut read = header.find('(').map_or(header.len(), |at| at + group(&header[at..]).len());
    for (at, word) in words(header) {
        if at >= read {
            read = at + word.len() + group(&header[at + word.len()..]).len();
            if !ATTRIBUTES.split(' ').any(|attribute| attribute == word) {
                found.push(Check::new(&header[at..read], &header[at..read]));
            }
        }
    }
    found
}

fn checks(body: &str) -> Vec<Check<'_>> {
    let (mut found, mut read) = (Vec::new(), 0);
    for (at, word) in words(body) {
        if at < read || !matches!(word, "require" | "assert" | "if" | "revert") {
            continue;
        }
        let condition = group(&body[at + word.len()..]);
        read = at + word.len() + condition.len();
        let next = body[read..].trim_start_matches(|c: char| c.is_whitespace() || c == '{');
        match (word, leading_word(next)) {
            ("if", exit @ ("revert" | "throw")) => {
                found.push(Check::new(&format!("{} {exit}", &body[at..read]), condition));
                read = body.len() - next.len() + exit.len();
            }
            ("if", _) => {}
            ("revert", _) => found.push(Check::new(word, word)),
            _ => {
                let test = first_argument(condition);
                found.push(Check::new(&format!("{word}({test})"), test));
            }
        }
    }
    found
}

impl<'a> Check<'a> {
    fn new(text: &str, condition: &'a str) -> Self {
        Self { text: on_one_line(text), words: words(condition).map(|(_, word)| word).collect() }
    }
}

/// The parentheses that `code` starts with, if any. Unclosed ones end with their statement.
fn group(code: &str) -> &str {
    let Some(inside) = code.trim_start().strip_prefix('(') else { return "" };
    let rest = &inside[until(inside, ')').len()..];
    &code[..code.len() - rest.strip_prefix(')').unwrap_or(rest).len()]
}

fn first_argument(group: &str) -> &str {
    until(group.trim_start().strip_prefix('(').unwrap_or_default(), ',').trim()
}

/// Up to `stop` or a closing parenthesis, outside any inner ones, or to the end of the statement.
fn until(code: &str, stop: char) -> &str {
    let mut depth = 0;
    let end = code.find(|character| {
        let ends = character == ';' || depth == 0 && (character == stop || character == ')');
        depth += i32::from(character == '(') - i32::from(character == ')');
        ends
    });
    &code[..end.unwrap_or(code.len())]
}

fn words(code: &str) -> impl Iterator<Item = (usize, &str)> {
    let starts = code.match_indices(in_word).filter(|(at, _)| !code[..*at].ends_with(in_word));
    starts.map(|(at, _)| (at, leading_word(&code[at..])))
}

fn leading_word(code: &str) -> &str {
    &code[..code.find(|character| !in_word(character)).unwrap_or(code.len())]
}

fn in_word(character: char) -> bool {
    character.is_alphanumeric() || "_$".contains(character)
}
