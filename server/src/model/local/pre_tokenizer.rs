//! Names, as llama.cpp does, the way in which a `tokenizer.json` splits text.
//!
//! Ollama's import writes `default` for most tokenizers. ` =` and ` +=` then split differently from
//! training, and the model writes garbled code.

use serde_json::Value;

const DIGIT: &str = r"\p{N}";
const GPT2: &str = r"'s|'t|'re|'ve|'m|'ll|'d| ?\p{L}+| ?\p{N}+| ?[^\s\p{L}\p{N}]+|\s+(?!\S)|\s+";
const LLAMA3: &str = r"(?i:'s|'t|'re|'ve|'m|'ll|'d)|[^\r\n\p{L}\p{N}]?\p{L}+|\p{N}{1,3}| ?[^\s\p{L}\p{N}]+[\r\n]*|\s*[\r\n]+|\s+(?!\S)|\s+";
const QWEN2: &str = r"(?i:'s|'t|'re|'ve|'m|'ll|'d)|[^\r\n\p{L}\p{N}]?\p{L}+|\p{N}| ?[^\s\p{L}\p{N}]+[\r\n]*|\s*[\r\n]+|\s+(?!\S)|\s+";
const TEKKEN: &str = r"[^\r\n\p{L}\p{N}]?[\p{Lu}\p{Lt}\p{Lm}\p{Lo}\p{M}]*[\p{Ll}\p{Lm}\p{Lo}\p{M}]+|[^\r\n\p{L}\p{N}]?[\p{Lu}\p{Lt}\p{Lm}\p{Lo}\p{M}]+[\p{Ll}\p{Lm}\p{Lo}\p{M}]*|\p{N}| ?[^\s\p{L}\p{N}]+[\r\n/]*|\s*[\r\n]+|\s+(?!\S)|\s+";
const GPT4O: &str = r"[^\r\n\p{L}\p{N}]?[\p{Lu}\p{Lt}\p{Lm}\p{Lo}\p{M}]*[\p{Ll}\p{Lm}\p{Lo}\p{M}]+(?i:'s|'t|'re|'ve|'m|'ll|'d)?|[^\r\n\p{L}\p{N}]?[\p{Lu}\p{Lt}\p{Lm}\p{Lo}\p{M}]+[\p{Ll}\p{Lm}\p{Lo}\p{M}]*(?i:'s|'t|'re|'ve|'m|'ll|'d)?|\p{N}{1,3}| ?[^\s\p{L}\p{N}]+[\r\n/]*|\s*[\r\n]+|\s+(?!\S)|\s+";

pub fn name(tokenizer: &Value) -> Option<&'static str> {
    let keeps_whole_words = tokenizer["model"]["ignore_merges"] == true;
    Some(match patterns(&tokenizer["pre_tokenizer"])?[..] {
        [GPT2] => "gpt-2",
        [DIGIT, GPT2] => "smollm",
        [LLAMA3] if keeps_whole_words => "llama-bpe",
        [LLAMA3] => "dbrx",
        [QWEN2] => "qwen2",
        [TEKKEN] => "tekken",
        [GPT4O] => "gpt-4o",
        _ => return None,
    })
}

/// The patterns by which a step splits, in order. `None` for a step that no pattern describes.
fn patterns(step: &Value) -> Option<Vec<&str>> {
    match step["type"].as_str()? {
        "Sequence" => {
            let steps = step["pretokenizers"].as_array()?.iter().map(patterns);
            Some(steps.collect::<Option<Vec<_>>>()?.concat())
        }
        "Split" => Some(vec![step["pattern"]["Regex"].as_str()?]),
        "Digits" if step["individual_digits"] == true => Some(vec![DIGIT]),
        "ByteLevel" if step["use_regex"] == false => Some(vec![]),
        "ByteLevel" => Some(vec![GPT2]),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn the_name_follows_the_steps() {
        let check = |steps: Value| {
            name(&json!({"pre_tokenizer": {"type": "Sequence", "pretokenizers": steps}}))
        };
        let bytes = |use_regex| json!({"type": "ByteLevel", "use_regex": use_regex});
        let digits = |each| json!({"type": "Digits", "individual_digits": each});
        let split = |pattern| json!({"type": "Split", "pattern": {"Regex": pattern}});
        assert_eq!(check(json!([bytes(true)])), Some("gpt-2"));
        assert_eq!(check(json!([digits(true), bytes(true)])), Some("smollm"));
        assert_eq!(check(json!([split(QWEN2), bytes(false)])), Some("qwen2"));
        assert_eq!(check(json!([digits(false), bytes(true)])), None);
        assert_eq!(check(json!([split("[a-z]+"), bytes(false)])), None);
    }
}
