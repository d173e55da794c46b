//! Tells when two names mean the same.

use std::collections::{BTreeMap, HashSet};

use super::NameMatch;
use super::corrections::among;
use crate::verify::VerifyError;

/// The words by which a variable or a value says that it is about the state.
pub const STATE_WORDS: [&str; 5] = ["state", "status", "stage", "phase", "step"];
/// A shorter name begins too many others.
const MIN_STEM: usize = 4;

/// Without case, separators or a list of parameters.
pub fn plain(name: &str) -> String {
    let name = name.split('(').next().unwrap_or_default();
    name.chars().filter(|it| it.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// `STATE_OPEN`, `OpenPhase` and `isOpen` are all `open`.
pub fn bare(name: &str) -> String {
    let name = plain(name);
    let affixes = STATE_WORDS.iter().chain(&["is", "has"]);
    let mut stripped = affixes.filter_map(|it| name.strip_prefix(it).or(name.strip_suffix(it)));
    stripped.find(|rest| !rest.is_empty()).unwrap_or(&name).to_owned()
}

/// One begins the other, or they differ by a letter, as `Canceled` and `Cancelled` do.
pub fn alike(a: &str, b: &str) -> bool {
    let (a, b) = (plain(a), plain(b));
    a.len().min(b.len()) >= MIN_STEM
        && (a.starts_with(&b) || b.starts_with(&a) || strsim::levenshtein(&a, &b) == 1)
}

/// Gives each name its counterpart in the code. A guess never takes what another name has.
pub fn pair<'a>(
    kind: &str,
    names: impl Iterator<Item = &'a str>,
    code: &[&str],
    corrections: &BTreeMap<String, String>,
) -> Result<Vec<NameMatch>, VerifyError> {
    let mut seen = HashSet::new();
    let names: Vec<_> = names.filter(|name| !name.is_empty() && seen.insert(*name)).collect();
    for (name, chosen) in corrections {
        among(kind, name, &names)?;
        if !chosen.is_empty() {
            among(if kind == "action" { "function" } else { "event" }, chosen, code)?;
        }
    }
    let exact = |name: &&str| match corrections.get(*name) {
        Some(chosen) => Some(chosen.clone()),
        None => code.contains(name).then(|| name.to_string()),
    };
    let mut found: Vec<_> = names.iter().map(exact).collect();
    let same: fn(&str, &str) -> bool = |a, b| plain(a) == plain(b) && !plain(a).is_empty();
    // A wrong guess at an event would only raise false alarms, so only actions are guessed at.
    for test in [same].into_iter().chain((kind == "action").then_some(alike as _)) {
        for (index, name) in names.iter().enumerate() {
            if found[index].is_some() {
                continue;
            }
            let is_free = |it: &str| !found.iter().flatten().any(|taken| taken == it);
            let fitting: Vec<_> = code.iter().filter(|it| test(name, it) && is_free(it)).collect();
            if let [only] = fitting[..] {
                found[index] = Some(only.to_string());
            }
        }
    }
    let matched = |(name, code): (&str, Option<String>)| NameMatch {
        name: name.into(),
        code: code.filter(|code| !code.is_empty()),
    };
    Ok(names.into_iter().zip(found).map(matched).collect())
}
