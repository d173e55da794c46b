//! Files as people and other tools write them.

use shared::check::{Rules, check};
use shared::exchange::{Format, detect, export, import};

use super::{AWKWARD_NAMES, SAMPLES, machine, outline, refusal};

#[test]
fn samples_give_their_graph_and_name_what_is_left_out() {
    for (format, text) in SAMPLES {
        let imported = import(text).unwrap();
        let fsm = &imported.fsm;
        assert_eq!(imported.format, format);
        assert_eq!(&machine(&imported.json), fsm);
        let faults = check(fsm, Rules::Default);
        assert!(faults.iter().all(|fault| fault.code == "unused-variable"), "{faults:?}");
        let variables = fsm
            .variables
            .iter()
            .map(|it| format!("{} {} = {}", it.type_name, it.name, it.initial_value));
        let descriptions = fsm.states.iter().filter_map(|state| {
            Some(format!("{}: {}", state.name, state.other.get("description")?))
        });
        let parts = [
            vec![fsm.contract_name.clone()],
            outline(fsm),
            variables.chain(descriptions).collect(),
            imported.notes,
        ];
        insta::assert_snapshot!(
            format!("import_{format}"),
            parts.map(|part| part.join("\n")).join("\n\n")
        );
    }
}

#[test]
fn a_byte_order_mark_crlf_and_blank_lines_change_nothing() {
    for (_, text) in SAMPLES {
        let saved = format!("\u{feff}\n{text}\n").replace('\n', "\r\n");
        assert_eq!(import(&saved), import(text));
    }
}

#[test]
fn a_clean_diagram_needs_no_note_and_passes_the_checks() {
    let imported =
        import("stateDiagram-v2\n[*] --> Open\nOpen --> Shut : close\nShut --> Open : OPEN_UP")
            .unwrap();
    assert_eq!(
        outline(&imported.fsm),
        ["start Open", "Open -> Shut: close [] Close", "Shut -> Open: openUp [] OPEN_UP"]
    );
    assert_eq!((imported.notes, check(&imported.fsm, Rules::Default)), (vec![], vec![]));
}

#[test]
fn nested_mermaid_states_hand_down_their_transitions() {
    let text = "stateDiagram-v2\n[*] --> Live\nLive --> Off : stop\nLive --> Done\n\
        state Live {\n[*] --> A\nA --> B : go\nB --> [*]\n}\nDone --> [*]";
    let imported = import(text).unwrap();
    let expected = [
        "start A",
        "A -> B: go [] Go",
        "A -> Off: stop [] Stop",
        "B -> Off: stop [] Stop",
        "B -> Done: toDone [] ToDone",
        "final Done",
    ];
    assert_eq!(outline(&imported.fsm), expected);
    assert!(imported.notes[0].contains("no nested states, so `Live`"));
}

#[test]
fn a_plain_create_machine_call_is_read() {
    let text = "import { createMachine } from 'xstate';\n\
        export const door = createMachine({ initial: 'a', states: { a: { always: 'b' }, b: {} } });";
    assert_eq!(outline(&machine(text)), ["start a", "a -> b: toB [] ToB"]);
}

#[test]
fn smart_fsm_keeps_its_text() {
    let text = format!("// Mine.\n{AWKWARD_NAMES}");
    assert_eq!(import(&text).unwrap().json, text);
    let reply = include_str!("../../../../cases/chatty-reply.txt");
    assert_eq!(machine(reply), machine(include_str!("../../../../cases/escrow.json")));
}

#[test]
fn only_the_first_of_two_diagrams_is_read_and_a_note_says_so() {
    let fence = |state| format!("```mermaid\nstateDiagram-v2\n[*] --> {state}\n```\n");
    let imported = import(&(fence("A") + &fence("B"))).unwrap();
    assert_eq!(outline(&imported.fsm), ["start A"]);
    assert!(imported.notes[0].contains("more than one machine"));
}

#[test]
fn a_refusal_names_the_cause_and_marks_the_place() {
    let cases = [
        ("stateDiagram-v2\nstate On {\nA\n--\nB\n}", "`On` is a parallel state", "--"),
        ("stateDiagram-v2\nstate f <<fork>>", "`f` is a fork or join", "state f <<fork>>"),
        ("stateDiagram-v2\nA --> [H]", "history", "A --> [H]"),
        ("Café:\n```\nstateDiagram-v2\n  A -> B\n```", "cannot read this line", "A -> B"),
        ("stateDiagram-v2\nstate A {\nB", "never closed", "state A {"),
        ("stateDiagram-v2\nnote left of A\nA --> B", "`end note`", "note left of A"),
        ("stateDiagram-v2\nA --> B : x; B --> C", "line of its own", "A --> B : x; B --> C"),
        ("stateDiagram-v2\nstate c <<choice>>\nA --> c\nc --> c", "loops", ""),
        ("stateDiagram-v2\nA\n%% smartfsm {\"sta", "damaged", "%% smartfsm {\"sta"),
        ("stateDiagram-v2", "no states", ""),
        ("flowchart TD\nA --> B{ok}", "this is not SmartFSM", ""),
        ("", "this is not SmartFSM", ""),
        ("digraph { a -> b }", "only exported", ""),
        (r#"{"states": {"a": {"type": "parallel"}}}"#, "`a` is a parallel state", ""),
        (r#"{"states": {"a": {"type": "history"}}}"#, "`a` is a history state", ""),
        (r#"{"states": {"a": {"on": {"GO": "b"}}}}"#, "`a` points to `b`", ""),
        ("createMachine({ states: { a: { entry: log } } })", "no code in it", "log"),
        (r#"<scxml><parallel id="p"/></scxml>"#, "`p` is a parallel state", "<parallel"),
        ("\n<scxml><state><history id='h'/></state></scxml>", "`h` is a history state", "<history"),
        ("<scxml><state id='a'/><final id='a'/></scxml>", "two states", "<final"),
        ("<scxml>\n<state id='a'>\n</scxml>", "not well-formed", "</scxml>"),
        ("<!DOCTYPE x><scxml/>", "DOCTYPE", "<!DOCTYPE x>"),
    ];
    for (text, cause, place) in cases {
        let error = refusal(text);
        assert!(error.message.contains(cause), "{text}: {error}");
        assert_eq!(error.span.map_or("", |span| &text[span.within(text)]), place, "{text}");
    }
}

#[test]
fn each_format_is_known_by_its_name_and_by_its_content() {
    for format in Format::ALL {
        assert_eq!(format.name().parse(), Ok(format));
        assert_eq!(detect(&export(&machine(AWKWARD_NAMES), format)), Some(format));
    }
    assert!("png".parse::<Format>().unwrap_err().to_string().contains("json, solidity, mermaid"));
}

#[test]
fn xstate_is_known_in_any_order_of_keys() {
    let fsm = machine(AWKWARD_NAMES);
    let mut config: serde_json::Value =
        serde_json::from_str(&export(&fsm, Format::XState)).unwrap();
    config.as_object_mut().unwrap().sort_keys();
    assert_eq!(machine(&config.to_string()), fsm);
}

#[test]
fn an_event_that_a_state_forbids_is_not_inherited() {
    let text =
        r#"{"initial": "a", "on": {"go": ".b"}, "states": {"a": {"on": {"go": null}}, "b": {}}}"#;
    assert_eq!(outline(&machine(text)), ["start a", "a -> a: go [] Go", "b -> b: go [] Go"]);
}
