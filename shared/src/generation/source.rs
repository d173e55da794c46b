//! Finds the code in a model's reply.

use crate::solidity::without_comments_and_strings;

const DECLARATIONS: [&str; 4] = ["contract ", "abstract contract ", "interface ", "library "];
const OPENINGS: [&str; 3] = ["// SPDX", "pragma ", "import "];
const FILE_LEVEL: [&str; 7] = ["struct", "enum", "function", "error", "event", "type", "using"];

/// The source in a reply, which may be unfinished. Empty when there is none.
pub fn source_in_reply(reply: &str) -> String {
    let blocks = fenced_blocks(reply);
    let sources: Vec<_> =
        blocks.iter().filter(|block| starts_a_line(block, &DECLARATIONS)).collect();
    let longest = sources.iter().map(|block| block.len()).max().unwrap_or(0);
    // A repair may quote the old file before the new one, and a short example of use may follow.
    let source = match sources.iter().rfind(|block| 3 * block.len() >= 2 * longest) {
        Some(block) => block.trim(),
        None => unfenced_source(reply),
    };
    if source.is_empty() { String::new() } else { format!("{source}\n") }
}

/// The source in a text that may be a file or a reply. With no fence it is a file, and stays whole.
pub fn source_as_given(text: &str) -> String {
    let is_file = fenced_blocks(&without_comments_and_strings(text)).is_empty();
    if is_file { text.into() } else { source_in_reply(text) }
}

/// The longest code block of a reply, or all of a reply that has none.
pub fn longest_block(reply: &str) -> &str {
    fenced_blocks(reply).into_iter().max_by_key(|block| block.len()).unwrap_or(reply).trim()
}

fn starts_a_line(text: &str, openings: &[&str]) -> bool {
    text.lines().any(|line| openings.iter().any(|opening| line.trim_start().starts_with(opening)))
}

fn fenced_blocks(reply: &str) -> Vec<&str> {
    let mut blocks = Vec::new();
    let (mut open, mut at) = (None, 0);
    for line in reply.split_inclusive('\n') {
        let is_fence = line.trim_start().starts_with("```");
        match open {
            Some(start) if is_fence => {
                blocks.push(&reply[start..at]);
                open = None;
            }
            None if is_fence || line.trim_end().ends_with("```solidity") => {
                open = Some(at + line.len());
            }
            _ => {}
        }
        at += line.len();
    }
    blocks.extend(open.map(|start| &reply[start..]));
    blocks
}

/// From the first line of code to the end of the last declaration.
fn unfenced_source(reply: &str) -> &str {
    let is_code =
        |line: &&str| starts_a_line(line, &OPENINGS) || starts_a_line(line, &DECLARATIONS);
    let prose: usize = reply.split_inclusive('\n').take_while(|l| !is_code(l)).map(str::len).sum();
    let code = reply[prose..].split("\n```").next().unwrap_or_default();
    code[..end_of_declarations(code).unwrap_or(code.len())].trim()
}

/// `None` when the last one is unfinished.
fn end_of_declarations(source: &str) -> Option<usize> {
    let code = without_comments_and_strings(source);
    let (mut depth, mut start, mut end) = (0_usize, 0, None);
    for (at, mark) in code.match_indices(['{', '}', ';']) {
        // A brace too many is a fault of the code, which trimming must not hide.
        let is_stray = mark == "}" && depth == 0;
        depth = (depth + usize::from(mark == "{")).saturating_sub(usize::from(mark == "}"));
        if depth == 0 {
            if is_stray || declares(&code[start..at]) {
                end = Some(at + 1);
            }
            start = at + 1;
        }
    }
    let rest = code[start..].trim_start();
    let begun = if depth > 0 { rest } else { rest.lines().next().unwrap_or_default() };
    end.filter(|_| !declares(begun))
}

fn declares(text: &str) -> bool {
    let mut words = text.split_whitespace();
    starts_a_line(text, &DECLARATIONS)
        || words.next().is_some_and(|first| FILE_LEVEL.contains(&first))
        || (words.next(), words.nth(1)) == (Some("constant"), Some("="))
}

#[cfg(test)]
mod tests {
    use super::{source_as_given, source_in_reply};

    const SOURCE: &str = "pragma solidity ^0.8.20;\ncontract A {\n    /// ```\n    uint x;\n}\n";

    #[test]
    fn the_source_is_found_however_it_is_wrapped() {
        let old = SOURCE.replace("uint x", "uint old");
        for reply in [
            SOURCE.to_owned(),
            format!("Here it is:\n\n{SOURCE}\nIt stores {{x}}."),
            format!("Sure! ```solidity\n{SOURCE}```\nDone."),
            format!("```\n{SOURCE}"),
            format!("{SOURCE}```\nThat is all."),
            format!("Before:\n```sol\n{old}```\nAfter:\n```solidity\n{SOURCE}```"),
            format!("```solidity\n{SOURCE}```\nUse:\n```solidity\ncontract B {{}}\n```"),
            format!("```sh\nnpm i\n```\n```solidity\n{SOURCE}```\n```js\ndeploy()\n```"),
        ] {
            assert_eq!(source_in_reply(&reply), SOURCE, "{reply}");
        }
    }

    #[test]
    fn an_unfenced_source_keeps_every_declaration() {
        for last in [
            "contract A { function f() external {} }",
            "  contract A {\n    uint x;\n  }",
            "contract A { string s = \"{é\"; /* { */ }",
            "contract A {}\nerror Late();",
            "contract A {}\nuint constant LIMIT = 1;",
            "contract A {}\nfunction free() {}",
            "contract A { }\n    uint x;\n}",
        ] {
            let source = format!("interface I {{\n}}\n{last}\n");
            for after in [
                "",
                "It's done; call it with {value: 1}.",
                "Mind the { sign.",
                "The constant is low; so be it.",
            ] {
                assert_eq!(source_in_reply(&format!("Here:\n{source}{after}")), source);
            }
        }
    }

    #[test]
    fn a_cut_off_source_is_not_trimmed_to_look_whole() {
        for last in ["contract A {\n    uint x", "contract A is", "contract A { // }"] {
            let reply = format!("interface I {{\n}}\n{last}");
            assert_eq!(source_in_reply(&reply), format!("{reply}\n"));
        }
    }

    #[test]
    fn a_given_source_is_unchanged_unless_it_is_fenced() {
        let file = format!("error Early();\n/*\n```\n*/\n{SOURCE}and a fault");
        assert_eq!(source_as_given(&file), file);
        assert_eq!(source_as_given(&format!("Here's one: ```solidity\n{SOURCE}```")), SOURCE);
    }

    #[test]
    fn a_refusal_holds_no_source() {
        assert_eq!(source_in_reply("I cannot write that contract for you."), "");
    }
}
