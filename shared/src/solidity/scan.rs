//! What a file imports and declares, read before it is compiled.

use super::lexical::{string_length, without_comments_and_strings};

/// The path of each import, as it is written.
pub fn imported_paths(source: &str) -> Vec<&str> {
    let code = without_comments_and_strings(source);
    let mut paths = Vec::new();
    let mut read = 0;
    for (start, _) in words(&code).filter(|(_, word)| *word == "import") {
        if start >= read {
            read = code[start..].find(';').map_or(code.len(), |length| start + length);
            paths.extend(first_string(&source[start..read]));
        }
    }
    paths
}

/// The names of the contracts that are not abstract.
pub fn declared_contracts(source: &str) -> Vec<&str> {
    let code = without_comments_and_strings(source);
    let words: Vec<_> = [(0, "")].into_iter().chain(words(&code)).collect();
    let declarations = words.windows(3).filter(|it| it[1].1 == "contract" && it[0].1 != "abstract");
    declarations.map(|it| &source[it[2].0..][..it[2].1.len()]).collect()
}

/// Each word, after its offset.
fn words(code: &str) -> impl Iterator<Item = (usize, &str)> {
    let words = code.split(|it: char| !it.is_ascii_alphanumeric() && it != '_' && it != '$');
    let offset = |word: &str| word.as_ptr().addr() - code.as_ptr().addr();
    words.filter(|word| !word.is_empty()).map(move |word| (offset(word), word))
}

fn first_string(mut rest: &str) -> Option<&str> {
    loop {
        rest = &rest[rest.find(['"', '\'', '/'])?..];
        rest = match rest.as_bytes() {
            [b'/', b'/', ..] => rest.split_once('\n')?.1,
            [b'/', b'*', ..] => rest[2..].split_once("*/")?.1,
            [b'/', ..] | [] => return None,
            [quote, ..] => return rest.get(1..string_length(rest, char::from(*quote)) - 1),
        };
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn imports_and_contracts_are_told_from_comments_and_strings() {
        let source = r#"// import "no.sol";
            import './é.sol'; import {A as B} /* it's */ from // "no"
              "@x/y;z.sol"; import * as C from "c.sol";
            abstract contract Base {} interface I {}
            contract Real is Base { string important = "contract No"; } import ""#;
        assert_eq!(imported_paths(source), ["./é.sol", "@x/y;z.sol", "c.sol"]);
        assert_eq!(declared_contracts(source), ["Real"]);
    }
}
