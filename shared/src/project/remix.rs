//! A link that opens a source in Remix. The source is in its fragment, so no server is sent it.

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;

use super::{OPENZEPPELIN, OPENZEPPELIN_VERSION};

/// `openzeppelin` is the release that the source compiles with, if that is known.
pub fn remix_url(source: &str, openzeppelin: Option<&str>) -> String {
    let mut url = format!("https://remix.ethereum.org/#code={}", encoded(source));
    if source.contains(&format!("{OPENZEPPELIN}/")) {
        let version = openzeppelin.unwrap_or(OPENZEPPELIN_VERSION);
        url += "&remaps=";
        url += &encoded(&format!("{OPENZEPPELIN}/={OPENZEPPELIN}@{version}/"));
    }
    url + "&autoCompile=true"
}

/// Remix reads the standard alphabet, of which these two need escaping.
fn encoded(text: &str) -> String {
    STANDARD_NO_PAD.encode(text).replace('+', "%2B").replace('/', "%2F")
}
