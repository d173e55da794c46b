//! Finds each function of a source, and the comment above it, with tree-sitter's Solidity grammar.

use std::ops::ControlFlow;

use tree_sitter::{Node, ParseOptions, ParseState, Parser, Tree};

use super::similar::{Code, Signature, fingerprint};

const FUNCTIONS: [&str; 3] =
    ["function_definition", "constructor_definition", "fallback_receive_definition"];
const HOLDERS: [&str; 2] = ["contract_declaration", "library_declaration"];
const MIN_COMMENT_WORDS: usize = 3;
/// Lines that point elsewhere, or speak to a tool, describe nothing.
const POINTERS: [&str; 5] = ["@inheritdoc", "@custom:", "@dev See ", "See {", "TODO"];
/// Recovering from errors can take far longer than parsing. The parser reports once in about a
/// hundred steps, and sound code needs at most a few steps a byte.
const BYTES_FOR_A_REPORT: usize = 8;

pub struct Function {
    pub name: String,
    /// Without the indentation of its first line.
    pub code: String,
    /// Present if it describes the function, and there is something to describe.
    pub comment: Option<String>,
    pub has_error: bool,
    pub fingerprint: u64,
    pub signature: Signature,
}

/// Those with a body. A syntax error costs only the function that holds it.
/// `None` if the text is too far from Solidity for any to be found.
pub fn functions(source: &str) -> Option<Vec<Function>> {
    let tree = parse(source)?;
    let (root, mut found) = (tree.root_node(), Vec::new());
    gather(root, source, &mut found);
    for holder in root.children(&mut root.walk()).filter(|it| HOLDERS.contains(&it.kind())) {
        holder
            .child_by_field_name("body")
            .into_iter()
            .for_each(|it| gather(it, source, &mut found));
    }
    (!found.is_empty() || !root.has_error()).then_some(found)
}

/// A function that comes without its contract, with a comment that may lack its marks.
pub fn lone_function(code: &str, comment: &str) -> Option<Vec<Function>> {
    let mut found = functions(&format!("contract Holder {{\n{code}\n}}"))?;
    found.truncate(1);
    for function in &mut found {
        function.comment = describes(comment).then(|| comment.into());
    }
    Some(found)
}

fn parse(source: &str) -> Option<Tree> {
    let mut parser = Parser::new();
    parser.set_language(&tree_sitter_solidity::LANGUAGE.into()).expect("the versions are locked");
    let mut reports = 0..source.len() / BYTES_FOR_A_REPORT + 100;
    let mut go_on = |_: &ParseState| {
        reports.next().map_or(ControlFlow::Break(()), |_| ControlFlow::Continue(()))
    };
    let options = ParseOptions::new().progress_callback(&mut go_on);
    let mut read = |offset, _| source.as_bytes().get(offset..).unwrap_or_default();
    parser.parse_with_options(&mut read, None, Some(options))
}

fn gather(parent: Node, source: &str, found: &mut Vec<Function>) {
    // The run of comments just passed, each at the start of its line and with no gap between.
    let mut above: Option<(Node, Node)> = None;
    let touches =
        |upper: Node, lower: Node| lower.start_position().row <= upper.end_position().row + 1;
    for node in parent.children(&mut parent.walk()) {
        let first = above.take().filter(|(_, last)| touches(*last, node)).map(|(first, _)| first);
        if node.kind() == "comment" {
            let starts_line = || indentation(source, node).is_some();
            above = first.or_else(|| starts_line().then_some(node)).map(|first| (first, node));
        } else if FUNCTIONS.contains(&node.kind())
            && let Some(body) = node.child_by_field_name("body")
        {
            let is_empty = body.named_children(&mut body.walk()).all(|it| it.kind() == "comment");
            let comment = first.map(|first| dedented(source, first, node.start_byte()));
            let code = dedented(source, node, node.end_byte());
            let hashes = Code::of(&code).hashes();
            let name = node.child_by_field_name("name").or(node.child(0));
            let name = name.and_then(|name| source.get(name.byte_range()));
            found.push(Function {
                name: name.unwrap_or_default().into(),
                code,
                comment: comment.filter(|comment| !is_empty && describes(comment)),
                has_error: node.has_error(),
                fingerprint: fingerprint(&hashes),
                signature: Signature::of_code(&hashes),
            });
        }
    }
}

/// `None` if code stands before it on its line.
fn indentation<'a>(source: &'a str, node: Node) -> Option<&'a str> {
    let start = node.start_byte();
    let before = source.get(start - node.start_position().column..start)?;
    before.bytes().all(|byte| byte.is_ascii_whitespace()).then_some(before)
}

fn dedented(source: &str, from: Node, end: usize) -> String {
    let indent = indentation(source, from).unwrap_or_default();
    let lines = source.get(from.start_byte()..end).unwrap_or_default().trim_end().lines();
    lines.map(|line| line.strip_prefix(indent).unwrap_or(line)).collect::<Vec<_>>().join("\n")
}

/// As opposed to a heading in capitals or between rules, a pointer, or code that was put away.
fn describes(comment: &str) -> bool {
    let lines = comment.lines().map(|line| line.trim_matches([' ', '\t', '/', '*']));
    let prose = lines.filter(|line| {
        !POINTERS.iter().any(|start| line.starts_with(start))
            && !line.ends_with([';', '{', '}'])
            && !line.contains("===")
            && !line.contains("---")
    });
    // A language that is written without spaces has a word in about two letters.
    let words = |word: &str| match word
        .chars()
        .filter(|it| *it >= '\u{2e80}' && it.is_alphabetic())
        .count()
    {
        0 => usize::from(!word.starts_with('@') && word.contains(char::is_lowercase)),
        letters => letters.div_ceil(2),
    };
    prose.flat_map(str::split_whitespace).map(words).sum::<usize>() >= MIN_COMMENT_WORDS
}

#[cfg(test)]
mod tests {
    use super::*;

    fn pairs(members: &str) -> Vec<(String, String)> {
        let found = functions(&format!("contract A {{\n{members}\n}}")).unwrap().into_iter();
        found.filter(|it| !it.has_error).filter_map(|it| Some((it.comment?, it.code))).collect()
    }

    #[test]
    fn a_function_ends_at_its_own_brace() {
        let comment = "/**\n * @dev Pays é { out.\n */\n// And more.";
        let code = "function f() public m({a: 1}) {\n\tif (x) { s = \"}\"; } // }\n\tassembly { pop(0) }\n}";
        let indented: String =
            format!("{comment}\n{code}").lines().map(|it| format!("  {it}\n")).collect();
        assert_eq!(pairs(&indented), [(comment.into(), code.into())]);
    }

    #[test]
    fn old_and_special_functions_are_found() {
        for header in [
            "function() payable",
            "function A() constant",
            "constructor()",
            "receive() external payable",
        ] {
            assert_eq!(
                pairs(&format!("// 接收以太币\n{header} {{ x = 1; }}")).len(),
                1,
                "{header}"
            );
        }
    }

    #[test]
    fn what_does_not_describe_a_body_makes_no_pair() {
        for before in [
            "// A heading of the file.\n\n",
            "uint x; // About this variable here.\n",
            "/// @inheritdoc IThing\n",
            "/** @dev See {IThing-f} for more. */\n",
            "// PUBLIC VIEW FUNCTIONS\n// ==== the public ones ====\n",
            "// uint old = an + earlier + line;\n",
            "/// Does nothing at all.\nfunction g() public { /* None. */ }\n",
            "/// Has no body here.\nfunction g() public virtual;\n",
        ] {
            assert_eq!(pairs(&format!("{before}function f() public {{ x = 1; }}")), [], "{before}");
        }
    }

    #[test]
    fn a_syntax_error_costs_only_its_function() {
        let members = "/// This is broken.\nfunction f() public { x = = 1; }\n\
                       /// This is sound.\nfunction g() public { x = 1; }";
        assert_eq!(
            pairs(members),
            [("/// This is sound.".into(), "function g() public { x = 1; }".into())]
        );
    }

    #[test]
    fn deep_nesting_and_noise_end_without_a_crash() {
        let deep = format!("x = {}1{};", "(".repeat(20_000), ")".repeat(20_000));
        assert_eq!(
            pairs(&format!("/// Nests very deeply.\nfunction f() public {{ {deep} }}")).len(),
            1
        );
        assert!(functions(&") ( ] = if , ".repeat(2000)).is_none());
    }
}
