//! The library of drafts never loses work, whatever the store or another tab does.

use std::{
    cell::{Cell, RefCell},
    collections::BTreeMap,
};

use proptest::{prelude::*, test_runner::RngSeed};
use shared::{check::Rules, draft::*};

#[derive(Default)]
struct Memory {
    values: RefCell<BTreeMap<String, String>>,
    capacity: Cell<Option<usize>>,
}

impl Memory {
    fn used(&self) -> usize {
        self.values.borrow().values().map(String::len).sum()
    }

    /// The texts that a tab opened now would find.
    fn texts(&self) -> Vec<String> {
        let library = Library::new(self, 99);
        let drafts = library.list().drafts;
        drafts.iter().map(|entry| library.load(&entry.revision).unwrap().text).collect()
    }
}

impl Store for &Memory {
    fn keys(&self) -> Vec<String> {
        self.values.borrow().keys().cloned().collect()
    }

    fn get(&self, key: &str) -> Option<String> {
        self.values.borrow().get(key).cloned()
    }

    fn set(&self, key: &str, value: &str) -> Result<(), StoreError> {
        if self.capacity.get().is_some_and(|capacity| self.used() + value.len() > capacity) {
            return Err(StoreError::Full);
        }
        assert_eq!(self.values.borrow_mut().insert(key.into(), value.into()), None);
        Ok(())
    }

    fn remove(&self, key: &str) {
        self.values.borrow_mut().remove(key);
    }
}

fn draft(text: &str) -> Draft {
    Draft { id: "d".into(), text: text.into(), ..Draft::default() }
}

fn version(changed_at: Millis) -> Version {
    let text = format!("{changed_at:1000}");
    Version { changed_at, label: String::new(), requirement: String::new(), text }
}

fn times(library: &Library<&Memory>) -> Vec<Millis> {
    library.versions("d").iter().map(|version| version.changed_at).collect()
}

#[test]
fn the_first_stored_format_still_opens() {
    let store = Memory::default();
    let frozen: BTreeMap<String, serde_json::Value> =
        serde_json::from_str(include_str!("drafts-format-1.json")).unwrap();
    store.values.replace(frozen.into_iter().map(|(key, it)| (key, it.to_string())).collect());
    let library = Library::new(&store, 1);
    let expected = Draft {
        id: "5e1f-000001".into(),
        name: "Café".into(),
        named: true,
        contract: Default::default(),
        hints: Default::default(),
        changed_at: 1_798_880_460_000,
        requirement: "Hold a payment.".into(),
        text: "{ \"states\": [".into(),
        rules: Rules::Paper,
        generations: Vec::new(),
        exercise: None,
    };
    assert_eq!(library.load(&library.list().drafts[0].revision).as_ref(), Ok(&expected));
    assert_eq!(library.versions(&expected.id)[0].text, "{}");
}

#[test]
fn damaged_and_newer_records_are_listed_and_left_alone() {
    let store = Memory::default();
    (&store).set("fsm-scg.draft.a.1", "{\"fsmScg").unwrap();
    (&store).set("fsm-scg.draft.b.1", r#"{"fsmScgDrafts":2,"content":[]}"#).unwrap();
    let mut library = Library::new(&store, 1);
    library.save(&Draft { id: "b".into(), ..draft("new") }, None);
    library.write().unwrap();
    let errors: Vec<_> = library.list().unreadable.into_iter().map(|(_, error)| error).collect();
    assert!(matches!(errors[..], [RecordError::Damaged(_), RecordError::Newer]));
}

#[test]
fn a_backup_reads_back_and_other_json_is_not_mistaken_for_one() {
    let backup = write_backup(&[draft("é\r\n")]);
    for (before, after) in [("\u{feff}", "\r\n"), ("```json\n", "\n```"), ("// mine\n", "")] {
        let read = read_backup(&format!("{before}{backup}{after}"));
        assert_eq!(read, Some(Ok(vec![draft("é\r\n")])));
    }
    assert!(matches!(read_backup(&backup[..40]), Some(Err(RecordError::Damaged(_)))));
    assert_eq!(read_backup(r#"{"states":[]}"#), None);
}

#[test]
fn history_is_capped_skips_repeats_and_goes_with_its_draft() {
    let store = Memory::default();
    let mut library = Library::new(&store, 1);
    let revision = library.save(&draft("a"), None).revision;
    (0..200).for_each(|time| library.keep_version("d", &version(time / 2)));
    library.write().unwrap();
    assert_eq!(times(&library).len(), MAX_VERSIONS);
    assert_eq!(times(&library)[..3], [99, 98, 97]);
    library.delete(&revision);
    assert_eq!(store.used(), 0);
}

#[test]
fn a_full_store_gives_up_old_versions_only_if_that_saves_the_draft() {
    let store = Memory::default();
    let mut library = Library::new(&store, 1);
    let first = library.save(&draft("first"), None).revision;
    (8..12).for_each(|time| library.keep_version("d", &version(time)));
    library.write().unwrap();
    store.capacity.set(Some(store.used()));

    let huge = library.save(&draft(&"x".repeat(9000)), Some(&first)).revision;
    assert_eq!(library.write(), Err(StoreError::Full));
    assert_eq!((store.texts(), times(&library)), (vec!["first".into()], vec![11, 10, 9, 8]));
    assert_eq!(library.load(&huge).unwrap().text.len(), 9000);

    library.save(&draft("small"), Some(&huge));
    assert_eq!(library.write(), Ok(()));
    assert_eq!((store.texts(), times(&library)), (vec!["small".into()], vec![11, 10, 9]));
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(3), failure_persistence: None, ..ProptestConfig::default() })]

    /// Saving and writing are separate steps, so a tab may decide on a stale view of the store.
    #[test]
    fn every_tab_keeps_its_last_save(steps in prop::collection::vec((0..3usize, any::<bool>(), any::<bool>()), 1..30)) {
        let store = Memory::default();
        let mut opener = Library::new(&store, 9);
        let base = opener.save(&draft("start"), None).revision;
        opener.write().unwrap();
        let mut tabs = [0, 1, 2].map(|tab| (Library::new(&store, tab), draft("start"), base.clone()));
        for (step, (tab, writes, is_full)) in steps.into_iter().enumerate() {
            let (library, draft, base) = &mut tabs[tab];
            draft.text = step.to_string();
            let saved = library.save(draft, Some(base));
            (*base, *draft) = (saved.revision, saved.fork.unwrap_or(draft.clone()));
            store.capacity.set(is_full.then_some(0));
            _ = writes.then(|| library.write());
        }
        store.capacity.set(None);
        tabs.iter_mut().for_each(|(library, ..)| library.write().unwrap());
        let mut expected: Vec<_> = tabs.map(|(_, draft, _)| draft.text).into();
        expected.retain(|text| text != "start");
        let mut found = store.texts();
        found.sort();
        expected.sort();
        prop_assert_eq!(found, expected);
    }
}
