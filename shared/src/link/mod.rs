//! What travels from one person to another: a draft in a link's fragment, and the bundle that a
//! short link or a file holds. Both are versioned, and nothing in them is trusted.

mod bundle;
mod design;
mod packed;

pub use bundle::{Bundle, MAX_BUNDLE_BYTES, MAX_SHARED_STEPS};
pub use design::{DRAFT_KEY, Design, MAX_DRAFT_LINK_BYTES};
pub use packed::{Compiled, MAX_COMPILED_BYTES};

/// Each reads as the end of a sentence, such as "This link cannot be opened: …".
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum LinkError {
    #[error("it was cut off, or changed on its way; ask for it again")]
    CutOff,
    #[error("it is damaged ({0})")]
    Damaged(String),
    #[error("it was made by a newer version of FSM-SCG")]
    Newer,
    #[error("it holds more than {} MiB", .0 >> 20)]
    TooLarge(usize),
    #[error("its run has more than {MAX_SHARED_STEPS} steps")]
    TooManySteps,
}

impl From<serde_json::Error> for LinkError {
    fn from(error: serde_json::Error) -> Self {
        if error.is_eof() { Self::CutOff } else { Self::Damaged(error.to_string()) }
    }
}

/// The value of `key` in a fragment or a query, such as `#lesson=a&step=2`. A bare key has "".
pub fn parameter<'a>(list: &'a str, key: &str) -> Option<&'a str> {
    let pairs = list.trim_start_matches(['#', '?']).split('&');
    pairs.map(|it| it.split_once('=').unwrap_or((it, ""))).find(|it| it.0 == key).map(|it| it.1)
}
