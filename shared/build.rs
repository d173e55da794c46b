//! Lists the folders of `examples/`, so that adding a folder adds an example.

use std::path::Path;
use std::{env, fs};

/// What a first visit opens on.
const FIRST: &str = "escrow";

fn main() {
    println!("cargo::rerun-if-changed=../examples");
    let entries = fs::read_dir("../examples").expect("examples/ stands beside this crate");
    let paths = entries.map(|entry| entry.expect("examples/ can be listed").path());
    let folders = paths.filter(|path| path.join("machine.json").is_file());
    let mut ids: Vec<_> =
        folders.filter_map(|path| Some(path.file_name()?.to_str()?.to_owned())).collect();
    ids.sort_by_key(|id| (id != FIRST, id.clone()));
    let list: String = ids.iter().map(|id| literal(id)).collect();
    let out = env::var_os("OUT_DIR").expect("cargo sets it");
    fs::write(Path::new(&out).join("examples.rs"), format!("&[{list}]")).expect("it is writable");
}

/// An `Example`, whose short fields are the `key: value` lines of `about.txt`.
fn literal(id: &str) -> String {
    let read = |name: &str| {
        let text = fs::read_to_string(format!("../examples/{id}/{name}"));
        let text = text.unwrap_or_else(|error| panic!("examples/{id}/{name}: {error}"));
        text.trim_start_matches('\u{feff}').replace("\r\n", "\n")
    };
    let about = read("about.txt");
    let fields = ["title", "summary", "category", "kind", "keywords"].map(|key| {
        let value = about.lines().find_map(|line| line.strip_prefix(key)?.strip_prefix(':'));
        let value = value.unwrap_or_else(|| panic!("examples/{id}/about.txt has no `{key}:` line"));
        format!("{key}: {:?}, ", value.trim())
    });
    format!(
        "Example {{ id: {id:?}, {}requirement: {:?}, machine: {:?} }},\n",
        fields.concat(),
        read("requirement.txt").trim_end(),
        read("machine.json"),
    )
}
