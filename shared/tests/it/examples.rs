//! The examples are what a newcomer learns from, so each must be flawless.

use std::collections::BTreeSet;

use shared::check::{Rules, check_text};
use shared::examples::EXAMPLES;
use shared::explore::{check_properties, run_traces};

#[test]
fn every_example_passes_its_checks_properties_and_traces() {
    for example in EXAMPLES {
        let (id, document) = (example.id, check_text(example.machine, Rules::Default));
        assert_eq!(document.diagnostics, [], "{id}");
        let fsm = document.fsm.unwrap();
        assert!(fsm.properties.len() >= 2 && fsm.traces.len() >= 2, "{id} claims too little");
        for (property, verdict) in fsm.properties.iter().zip(check_properties(&fsm)) {
            assert!(verdict.holds(), "{id}: {property:?}: {verdict:?}");
        }
        for (trace, result) in fsm.traces.iter().zip(run_traces(&fsm)) {
            assert!(result.passes, "{id}: {trace:?}: {result:?}");
        }
    }
}

#[test]
fn every_folder_is_listed() {
    let entries = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../examples")).unwrap();
    let folders = entries.map(Result::unwrap).filter(|entry| entry.path().is_dir());
    let folders: BTreeSet<_> =
        folders.map(|entry| entry.file_name().into_string().unwrap()).collect();
    assert_eq!(folders, EXAMPLES.iter().map(|example| example.id.to_owned()).collect());
    assert_eq!(folders.len(), EXAMPLES.len());
}
