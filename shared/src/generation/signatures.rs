//! Finds function signatures, such as `withdraw(uint256 amount)`, in a requirement's prose.

/// Words that take brackets in Solidity without naming a function of the contract.
const BUILT_IN: &[&str] = &[
    "assert",
    "blockhash",
    "ecrecover",
    "for",
    "function",
    "if",
    "keccak256",
    "mapping",
    "max",
    "min",
    "payable",
    "require",
    "return",
    "returns",
    "revert",
    "selfdestruct",
    "sha256",
    "type",
    "while",
];

/// After these, a signature is something other than a function.
const OTHER_KINDS: &[&str] = &["emit", "emits", "error", "event", "modifier"];

/// No real parameter list is longer, and the bound keeps the search linear.
const MAX_PARAMETER_CHARACTERS: usize = 400;

pub fn signature_names(requirement: &str) -> Vec<&str> {
    let brackets = requirement.match_indices('(');
    let names = brackets.filter_map(|(at, _)| {
        let (before, after) = (&requirement[..at], &requirement[at + 1..]);
        let lead = before.trim_end_matches(is_identifier_character);
        let name = &before[lead.len()..];
        let (close, _) =
            after.char_indices().take(MAX_PARAMETER_CHARACTERS).find(|c| c.1 == ')')?;
        (is_function_name(name)
            && !names_something_else(lead)
            && is_parameter_list(&after[..close]))
        .then_some(name)
    });
    names.collect()
}

fn is_identifier_character(character: char) -> bool {
    character.is_ascii_alphanumeric() || character == '_'
}

/// Events, errors and types start with a capital.
fn is_function_name(name: &str) -> bool {
    name.trim_start_matches('_').starts_with(|first: char| first.is_ascii_lowercase())
        && !BUILT_IN.contains(&name)
        && !is_elementary_type(name)
}

fn names_something_else(lead: &str) -> bool {
    let last_word = lead.trim_end_matches([' ', '`']).rsplit(' ').next().unwrap_or_default();
    // The end of an accented word, such as "dueño(a)", is no name either.
    lead.ends_with(|last: char| last == '.' || matches!(last, 'À'..='ɏ'))
        || OTHER_KINDS.iter().any(|kind| last_word.eq_ignore_ascii_case(kind))
}

fn is_parameter_list(text: &str) -> bool {
    let is_word_ending = matches!(text, "s" | "es" | "ies" | "n" | "e" | "a" | "en");
    text.trim().is_empty() || (!is_word_ending && text.split(',').all(is_parameter))
}

fn is_parameter(text: &str) -> bool {
    let mut words = text.split_whitespace().map(|word| word.split('[').next().unwrap_or(word));
    let is_identifier = |word: &str| {
        word.chars().all(is_identifier_character) && !word.starts_with(|c: char| c.is_ascii_digit())
    };
    let Some(first) = words.next().filter(|word| is_identifier(word)) else { return false };
    let rest: Vec<_> = words.collect();
    let is_type = is_elementary_type(first) || first.starts_with(char::is_uppercase);
    rest.is_empty() || (is_type && rest.len() <= 2 && rest.into_iter().all(is_identifier))
}

fn is_elementary_type(word: &str) -> bool {
    let stem = word.trim_end_matches(|last: char| last.is_ascii_digit());
    matches!(stem, "address" | "bool" | "bytes" | "int" | "string" | "uint")
}

#[cfg(test)]
mod tests {
    use super::signature_names;

    #[test]
    fn signatures_are_found_however_they_are_typed() {
        let text = "Has `pause()`, withdraw(amount) and\nsend(address[] memory to, IERC20 coin). 调用claim()";
        assert_eq!(signature_names(text), ["pause", "withdraw", "send", "claim"]);
    }

    #[test]
    fn prose_and_other_solidity_are_not_signatures() {
        for text in [
            "the owner(s) pay a fee(about 2%) or a deposit (refundable)",
            "a price(in ether), el dueño(x), an unclosed(bracket",
            "emit paid(amount), Transfer(from, to) and the modifier `onlyOwner()`",
            "a mapping(address => uint256), keccak256(secret), address(this), token.transfer(to)",
        ] {
            assert_eq!(signature_names(text), [""; 0], "{text}");
        }
    }
}
