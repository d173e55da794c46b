//! Takes out of a source what a model should not learn to write.

pub const LICENCE_MARK: &str = "SPDX-License-Identifier:";
const MAX_LICENCE_CHARACTERS: usize = 80;
const EXPLORER_BANNER: &str = "Submitted for verification at";
/// The starts of comments that speak to a tool. Slither's would hide findings.
const NOISE: [&str; 8] = [
    "slither-disable",
    "solhint-",
    "solium-",
    "prettier-ignore",
    "forgefmt:",
    "forge-lint:",
    "File: ",
    "Sources flattened",
];

/// Without an explorer's banner, comments for tools, trailing spaces and runs of empty lines.
pub fn clean(text: &str) -> String {
    let banner = text.trim_start().strip_prefix("/*").and_then(|it| it.split_once("*/"));
    let banner = banner.filter(|(comment, _)| comment.contains(EXPLORER_BANNER));
    let mut cleaned = String::with_capacity(text.len());
    for line in banner.map_or(text, |(_, rest)| rest).lines().map(str::trim_end) {
        let kept = if line.contains('/') { without_noise(line) } else { line };
        let is_spare = || !line.is_empty() || cleaned.is_empty() || cleaned.ends_with("\n\n");
        if !(kept.is_empty() && is_spare()) {
            cleaned.extend([kept, "\n"]);
        }
    }
    cleaned.truncate(cleaned.trim_end().len());
    cleaned + "\n"
}

fn without_noise(line: &str) -> &str {
    let is_noise = |comment: &str| {
        // Otherwise the slashes may be within a string or a block comment.
        NOISE.iter().any(|start| comment.trim_start().starts_with(start))
            && !comment.contains(['"', '\''])
            && !comment.contains("*/")
    };
    match line.rsplit_once("//") {
        Some((code, comment)) if is_noise(comment) && !comment.is_empty() => {
            code.trim_end_matches('/').trim_end()
        }
        _ => line,
    }
}

/// That of its SPDX line, else `stated`, in the characters that solc allows there.
pub fn licence_in(text: &str, stated: Option<&str>) -> Option<String> {
    let named = text.split_once(LICENCE_MARK).map(|(_, rest)| rest).or(stated)?.trim_start();
    let allowed =
        named.chars().take_while(|it| it.is_ascii_alphanumeric() || " ()+.-".contains(*it));
    let licence = allowed.take(MAX_LICENCE_CHARACTERS).collect::<String>().trim().to_owned();
    (!licence.is_empty() && licence != "None").then_some(licence)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_noise_is_removed() {
        let text = "/**\n *Submitted for verification at Etherscan.io on 2021\n*/\n\n// File: A.sol\n\
                    contract A {  \n\n\n  // slither-disable-next-line all\n  uint x; // solhint-disable-line\n  \
                    string s = \"// File: kept\"; // Kept.\n}\n\n";
        let wanted = "contract A {\n\n  uint x;\n  string s = \"// File: kept\"; // Kept.\n}\n";
        assert_eq!(clean(text), wanted);
    }

    #[test]
    fn a_file_knows_its_licence_better_than_its_row() {
        let own = "/* SPDX-License-Identifier: MIT OR Apache-2.0 */";
        assert_eq!(licence_in(own, Some("GPL")).unwrap(), "MIT OR Apache-2.0");
        assert_eq!(licence_in("", Some("GNU GPLv3|<b>")).unwrap(), "GNU GPLv3");
        assert_eq!(licence_in("", Some("None")), None);
    }
}
