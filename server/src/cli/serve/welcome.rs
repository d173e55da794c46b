//! Tells whoever starts the server how the class and the teacher get in.

use qrcodegen::{QrCode, QrCodeEcc};

use crate::http::{AccessCode, Site};

/// In modules. A scanner needs the margin.
const QUIET_ZONE: i32 = 4;
/// A terminal's own colours may be the wrong way round for a scanner.
const WHITE_ON_BLACK: &str = "\x1b[97;40m";
const RESET: &str = "\x1b[0m";

pub fn print(site: &Site, code: Option<&AccessCode>, teacher_key: &str) {
    if let Some(AccessCode { text, .. }) = code {
        let join_url = site.join_url(text);
        for line in qr_lines(&join_url) {
            anstream::eprintln!("{WHITE_ON_BLACK}{line}{RESET}");
        }
        eprintln!("Join link:   {join_url}");
        eprintln!("Access code: {text}");
        let others = site.outside_urls();
        if others.is_empty() {
            eprintln!("That link works only on this machine.");
        }
        for url in others.iter().filter(|url| !join_url.starts_with(*url)) {
            eprintln!("Also at:     {url}#code={text}");
        }
    }
    eprintln!("Teacher's link, not for the class: {}#teacher={teacher_key}", site.best_url());
}

/// Two rows of modules a line, the light ones drawn. Empty if the text is too long for a code.
fn qr_lines(text: &str) -> Vec<String> {
    let Ok(code) = QrCode::encode_text(text, QrCodeEcc::Low) else { return Vec::new() };
    let across = -QUIET_ZONE..code.size() + QUIET_ZONE;
    let cell = |x, y| match (code.get_module(x, y), code.get_module(x, y + 1)) {
        (false, false) => '█',
        (false, true) => '▀',
        (true, false) => '▄',
        (true, true) => ' ',
    };
    across.clone().step_by(2).map(|y| across.clone().map(|x| cell(x, y)).collect()).collect()
}
