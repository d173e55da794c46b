//! Finds the code in a model's reply.

const DECLARATIONS: [&str; 4] = ["contract ", "abstract contract ", "interface ", "library "];
const OPENINGS: [&str; 3] = ["// SPDX", "pragma ", "import "];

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

/// From the first line of code to the last brace that closes a declaration.
fn unfenced_source(reply: &str) -> &str {
    let is_code =
        |line: &&str| starts_a_line(line, &OPENINGS) || starts_a_line(line, &DECLARATIONS);
    let prose: usize = reply.split_inclusive('\n').take_while(|l| !is_code(l)).map(str::len).sum();
    let code = reply[prose..].split("\n```").next().unwrap_or_default();
    let is_closed = code.matches('{').count() <= code.matches('}').count();
    match code.rfind("\n}") {
        Some(end) if is_closed => code[..end + 2].trim(),
        _ => code.trim(),
    }
}

#[cfg(test)]
mod tests {
    use super::source_in_reply;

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
    fn a_cut_off_source_is_not_trimmed_to_look_whole() {
        let reply = "interface I {\n}\ncontract A {\n    uint x";
        assert_eq!(source_in_reply(reply), format!("{reply}\n"));
    }

    #[test]
    fn a_refusal_holds_no_source() {
        assert_eq!(source_in_reply("I cannot write that contract for you."), "");
    }
}
