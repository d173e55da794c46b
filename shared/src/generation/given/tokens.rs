//! Splits a requirement into words, bracketed groups and marks.

/// No real parameter list is longer, and the bound keeps the search linear.
const MAX_GROUP_CHARACTERS: usize = 400;
const QUOTES: [char; 8] = ['`', '"', '\'', '“', '”', '‘', '’', '*'];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Token<'a> {
    Word(Word<'a>),
    /// A line break, or a mark that is no quote.
    Mark(char),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Word<'a> {
    /// With any `[]` that follows it.
    pub text: &'a str,
    pub quoted: bool,
    /// What stands in round brackets after it.
    pub group: Option<&'a str>,
    /// There is a space before those brackets, as there is before an aside.
    pub spaced: bool,
}

impl Word<'_> {
    pub fn is_any(&self, words: &[&str]) -> bool {
        !self.quoted && words.iter().any(|word| self.text.eq_ignore_ascii_case(word))
    }

    /// It is set off as code, or spelled as no plain word is.
    pub fn looks_like_code(&self) -> bool {
        let mut pairs = self.text.chars().zip(self.text.chars().skip(1));
        self.quoted
            || self.text.contains('_')
            || pairs.any(|(a, b)| a.is_ascii_lowercase() && b.is_ascii_uppercase())
    }
}

/// East Asian keyboards have wide forms of the marks that matter here.
pub fn with_narrow_marks(text: &str) -> String {
    let narrow = |mark| match mark {
        '（' => '(',
        '）' => ')',
        '，' | '、' => ',',
        '：' => ':',
        '；' => ';',
        '。' => '!',
        '\u{a0}' | '\u{3000}' => ' ',
        other => other,
    };
    text.chars().map(narrow).collect()
}

pub fn tokens(text: &str) -> Vec<Token<'_>> {
    let mut tokens = Vec::new();
    let (mut rest, mut previous) = (text, ' ');
    while let Some(first) = rest.chars().next() {
        if !is_word_character(first) {
            if !QUOTES.contains(&first) && (first == '\n' || !first.is_whitespace()) {
                tokens.push(Token::Mark(first));
            }
            (rest, previous) = (&rest[first.len_utf8()..], first);
            continue;
        }
        let mut after = rest.trim_start_matches(is_word_character);
        after = after.trim_start_matches("[]");
        let name = &rest[..rest.len() - after.len()];
        let quoted = QUOTES.contains(&previous) && after.starts_with(QUOTES);
        let opening = after.trim_start_matches(QUOTES).trim_start_matches(' ');
        let group = group_at(opening);
        let spaced = opening.len() < after.trim_start_matches(QUOTES).len();
        let word = Word { text: name, quoted, group, spaced };
        // An aside is read on, since it may hold signatures of its own.
        rest = match group {
            Some(group) if !spaced || !group.contains('(') || group.contains("=>") => {
                &opening[group.len() + 2..]
            }
            _ => after,
        };
        // A member, as in `token.transfer(to)`, belongs to something else.
        tokens.push(if previous == '.' { Token::Mark('?') } else { Token::Word(word) });
        previous = ' ';
    }
    tokens
}

/// Accented letters count, so that the end of "dueño" is not taken for a name.
fn is_word_character(character: char) -> bool {
    character.is_ascii_alphanumeric() || matches!(character, '_' | 'À'..='ɏ')
}

fn group_at(text: &str) -> Option<&str> {
    let inner = text.strip_prefix('(')?;
    let mut depth = 0_usize;
    let (close, _) = inner.char_indices().take(MAX_GROUP_CHARACTERS).find(|(_, mark)| {
        let closes = *mark == ')' && depth == 0;
        depth = (depth + usize::from(*mark == '(')).saturating_sub(usize::from(*mark == ')'));
        closes
    })?;
    Some(&inner[..close])
}
