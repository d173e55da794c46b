//! Rebuilds a release binary when the page that it embeds changes.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    // A debug binary reads the page from disk, and need not be rebuilt with it.
    if std::env::var("PROFILE").is_ok_and(|profile| profile == "release") {
        println!("cargo::rerun-if-changed=../dist");
    }
}
