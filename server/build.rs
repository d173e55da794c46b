//! Rebuilds a release binary when the page that it embeds changes.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    // A debug binary reads the page from disk, and need not be rebuilt with it.
    if std::env::var_os("CARGO_CFG_DEBUG_ASSERTIONS").is_none() {
        println!("cargo::rerun-if-changed=../dist");
    }
}
