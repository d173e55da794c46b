//! A short link's title and description, in the page's head for programs that run no script.

use html_escape::encode_quoted_attribute;
use shared::link::Bundle;

use crate::store::Preview;

const MAX_TITLE_CHARACTERS: usize = 120;
const MAX_DESCRIPTION_CHARACTERS: usize = 300;
const NO_DESCRIPTION: &str = "A smart contract as a state machine, shared from FSM-SCG.";

pub fn of(bundle: &Bundle) -> Preview {
    let description = one_line(bundle.description(), MAX_DESCRIPTION_CHARACTERS);
    Preview {
        title: one_line(bundle.title(), MAX_TITLE_CHARACTERS),
        description: if description.is_empty() { NO_DESCRIPTION.into() } else { description },
    }
}

/// The words of a text, cut with an ellipsis to at most this many characters.
pub fn one_line(text: &str, characters: usize) -> String {
    let words = text.split(|c: char| c.is_whitespace() || c.is_control());
    let spaced =
        words.filter(|word| !word.is_empty()).flat_map(|word| " ".chars().chain(word.chars()));
    let mut line: Vec<char> = spaced.skip(1).take(characters + 1).collect();
    if line.len() > characters {
        line.splice(characters - 1.., ['…']);
    }
    line.into_iter().collect()
}

pub fn insert(page: &str, preview: &Preview) -> String {
    let [title, description] = [&preview.title, &preview.description].map(encode_quoted_attribute);
    let head = format!(
        r#"<title>{title} · FSM-SCG</title>
    <meta name="description" content="{description}" />
    <meta name="robots" content="noindex" />
    <meta property="og:type" content="website" />
    <meta property="og:site_name" content="FSM-SCG" />
    <meta property="og:title" content="{title}" />
    <meta property="og:description" content="{description}" />
    <meta name="twitter:card" content="summary" />"#
    );
    let page = replace(page, r#"<meta name="description""#, ">", "");
    replace(&page, "<title>", "</title>", &head)
}

fn replace(page: &str, start: &str, end: &str, with: &str) -> String {
    let around =
        page.split_once(start).and_then(|(head, rest)| Some((head, rest.split_once(end)?.1)));
    around.map_or_else(|| page.into(), |(head, tail)| format!("{head}{with}{tail}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn markup_in_a_preview_stays_text() {
        let text = r#""></title><script>é & $1</script>"#;
        let preview = Preview { title: text.into(), description: text.into() };
        let page = insert(include_str!("../../../app/index.html"), &preview);
        let escaped = "&quot;&gt;&lt;/title&gt;&lt;script&gt;é &amp; $1&lt;/script&gt;";
        assert_eq!(page.matches(escaped).count(), 4, "{page}");
        for once in ["<title>", "</title>", r#"name="description""#] {
            assert_eq!(page.matches(once).count(), 1, "{once}");
        }
    }

    #[test]
    fn a_line_is_cut_between_characters() {
        assert_eq!(one_line(" a\r\n\0 b ", 3), "a b");
        assert_eq!(one_line("托管 合约", 4), "托管 …");
    }
}
