//! Rebuilds a release binary when a task is added to the set that it embeds.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    // A debug binary reads the tasks from disk.
    if std::env::var("PROFILE").is_ok_and(|profile| profile == "release") {
        println!("cargo::rerun-if-changed=tasks");
    }
}
