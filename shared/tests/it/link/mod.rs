//! Draft links and bundles: their frozen forms, their limits, and what damage does to them.

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};
use shared::check::Rules;
use shared::examples::EXAMPLES;
use shared::generation::{Generation, Recheck, Settings, Standing, Step};
use shared::link::*;

/// Neither may ever change: people hold links and files like them.
const DRAFT_LINK_1: &str = include_str!("draft-link-1.txt");
const BUNDLE_1: &str = include_str!("bundle-1.json");

fn example(index: usize) -> Design {
    let example = &EXAMPLES[index];
    let (requirement, text) = (example.requirement.into(), example.machine.into());
    Design { name: example.title.into(), requirement, text, ..Design::default() }
}

fn link_to(design: &Design) -> String {
    format!("#{}", design.to_fragment().unwrap())
}

fn error_in(text: &str) -> LinkError {
    Bundle::find(text).unwrap().unwrap_err()
}

#[test]
fn a_draft_link_of_version_1_opens() {
    let draft = Design::in_link(DRAFT_LINK_1).unwrap().unwrap().into_draft();
    assert_eq!((&*draft.name, draft.named, draft.rules), ("Café 合约", true, Rules::Paper));
    assert_eq!(draft.requirement, "Hold a payment. 🎉");
    assert_eq!(draft.text, "{ \"states\": [ // unfinished");
    assert_eq!(draft.contract.edited.as_deref(), Some("contract A {}"));
}

#[test]
fn a_bundle_of_version_1_opens_and_is_written_as_it_was() {
    let bundle = Bundle::read(BUNDLE_1).unwrap();
    assert_eq!((bundle.title(), bundle.description()), ("Jar", "A jar with an owner."));
    assert_eq!(Bundle::read(&bundle.write().unwrap()).as_ref(), Ok(&bundle));
    let run = bundle.into_draft().generations.remove(0);
    let compiled = run.contracts().next_back().unwrap().1.compiled.as_ref().unwrap();
    assert_eq!(compiled.json().unwrap(), r#"{"contracts":[]}"#);
    assert_eq!(run.result().unwrap().standing, Standing::Unknown);
    assert_eq!(run.discrepancies, [""; 0]);
}

#[test]
fn every_example_comes_back_from_a_link_that_fits_a_qr_code() {
    for design in (0..EXAMPLES.len()).map(example) {
        let link = link_to(&design);
        assert!(link.len() < 2850, "{}: {}", design.name, link.len());
        assert_eq!(Design::in_link(&link), Some(Ok(design)));
    }
}

#[test]
fn a_link_is_found_in_prose_and_across_broken_lines() {
    let (design, link) = (example(0), link_to(&example(0)));
    let lines: Vec<_> = link.as_bytes().chunks(72).map(String::from_utf8_lossy).collect();
    let wrapped = lines.join("\r\n");
    for text in [format!("Mine (http://a/{link})."), format!("{wrapped}\r\n\r\nThanks a lot")] {
        assert_eq!(Bundle::find(&text).unwrap().unwrap().draft, design);
    }
    let machine = json!({ "description": link, "states": [] }).to_string();
    assert_eq!([&*machine, "", "#", "#lesson=a"].map(Bundle::find), [const { None }; 4]);
}

#[test]
fn a_link_that_is_cut_anywhere_says_so() {
    let link = DRAFT_LINK_1.trim().split_at(DRAFT_LINK_1.find('#').unwrap()).1;
    for end in 2..link.len() {
        assert_eq!(Design::in_link(&link[..end]), Some(Err(LinkError::CutOff)), "{end}");
    }
}

#[test]
fn newer_versions_are_told_from_damage() {
    assert_eq!(error_in("#draft=2.whatever"), LinkError::Newer);
    assert_eq!(error_in(r#"{"fsmScgShared":2,"draft":[]}"#), LinkError::Newer);
    assert_eq!(error_in(&BUNDLE_1.replace(r#""version":1"#, r#""version":2"#)), LinkError::Newer);
    assert_eq!(error_in(&BUNDLE_1[..BUNDLE_1.len() / 2]), LinkError::CutOff);
    assert!(matches!(Bundle::read("{}"), Err(LinkError::Damaged(_))));
}

#[test]
fn what_the_command_line_writes_opens_as_people_save_it() {
    let bundle = Bundle::read(BUNDLE_1).unwrap();
    let printed = json!({ "source": "", "verdict": null, "generation": bundle.generation });
    for json in [printed, json!(bundle.generation)] {
        let text = format!("\u{feff}```json\n{json:#}\n```").replace('\n', "\r\n");
        let read = Bundle::find(&text).unwrap().unwrap();
        assert_eq!((read.title(), &read.generation), ("Jar", &bundle.generation));
        assert_eq!(read.into_draft().generations[0].discrepancies, [""; 0]);
    }
}

#[test]
fn each_limit_refuses() {
    use base64::prelude::*;
    let large = |bytes| Design { text: " ".repeat(bytes), ..Design::default() };
    let too_large = LinkError::TooLarge(MAX_DRAFT_LINK_BYTES);
    assert_eq!(large(MAX_DRAFT_LINK_BYTES).to_fragment(), Err(too_large.clone()));
    let bomb = |bytes| {
        let spaces = miniz_oxide::deflate::compress_to_vec_zlib(&vec![b' '; bytes + 1], 1);
        BASE64_URL_SAFE_NO_PAD.encode(spaces)
    };
    assert_eq!(error_in(&format!("#draft=1.{}", bomb(MAX_DRAFT_LINK_BYTES))), too_large);
    let compiled: Compiled = serde_json::from_value(bomb(MAX_COMPILED_BYTES).into()).unwrap();
    assert_eq!(compiled.json(), Err(LinkError::TooLarge(MAX_COMPILED_BYTES)));

    let too_large = LinkError::TooLarge(MAX_BUNDLE_BYTES);
    assert_eq!(Bundle::read(&" ".repeat(MAX_BUNDLE_BYTES + 1)), Err(too_large.clone()));
    let bundle = Bundle { draft: large(MAX_BUNDLE_BYTES), generation: None };
    assert_eq!(bundle.write(), Err(too_large));

    let mut run = Generation::start("A jar.", None, Settings::default()).unwrap();
    run.steps = vec![Step::AnotherRound; MAX_SHARED_STEPS + 1];
    assert_eq!(error_in(&json!(run).to_string()), LinkError::TooManySteps);
}

/// Every value inside `json`, by its JSON pointer.
fn places(json: &Value, at: String, found: &mut Vec<String>) {
    match json {
        Value::Object(map) => map.iter().for_each(|(k, it)| places(it, format!("{at}/{k}"), found)),
        Value::Array(list) => {
            list.iter().enumerate().for_each(|(i, it)| places(it, format!("{at}/{i}"), found));
        }
        _ => {}
    }
    found.push(at);
}

fn odd_value() -> impl Strategy<Value = Value> {
    let values = json!([null, 0, 1, 4_000_000_000_u32, true, false, "", "合", "guided", [], {}]);
    select(values.as_array().unwrap().clone())
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 400,
        rng_seed: RngSeed::Fixed(7),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_damaged_link_never_opens_as_something_else(
        at: Index,
        removed in 0..4_usize,
        put in "[A-Za-z0-9_.%é -]{0,3}",
    ) {
        let design = Design::in_link(DRAFT_LINK_1).unwrap().unwrap();
        let mut link = link_to(&design);
        let start = at.index(link.len());
        link.replace_range(start..link.len().min(start + removed), &put);
        if let Some(Ok(read)) = Design::in_link(&link) {
            prop_assert_eq!(read, design);
        }
    }

    #[test]
    fn a_bundle_with_odd_values_is_refused_or_shown_with_no_pass(at: Index, value in odd_value()) {
        let mut json: Value = serde_json::from_str(BUNDLE_1).unwrap();
        let mut pointers = Vec::new();
        places(&json, String::new(), &mut pointers);
        *json.pointer_mut(at.get::<String>(&pointers)).unwrap() = value;
        for mut run in Bundle::read(&json.to_string()).into_iter().flat_map(|it| it.into_draft().generations) {
            prop_assert!(run.result().is_none_or(|verdict| !verdict.is_fine()));
            run.timeline().iter().for_each(|entry| _ = run.versions(entry.step));
            run.next();
            while let Some(claim) = run.next_claim() {
                run.settle(&claim, Recheck::default());
            }
        }
    }
}
