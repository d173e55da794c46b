//! Exercises, and `fsm-scg check --exercise` through the real command.

use std::fs;
use std::path::Path;

use serde_json::{Value, json};
use shared::check::Rules;
use shared::draft::{Draft, write_backup};
use shared::exchange::{Format, export};
use shared::exercise::{Exercise, ExerciseError, MAX_LINKS_IN_A_FILE};
use shared::fsm::{self, Fsm, MAX_CLAIMS, Property, Trace};
use shared::link::{Bundle, Design};

use crate::command::{ROOT, run};

/// It may never change: teachers hold files like it.
const FORMAT_1: &str = include_str!("../../../cases/exercise/format-1.json");
const EXERCISE: &str = "cases/exercise/format-1.json";
const ESCROW: &str = include_str!("../../../cases/escrow.json");

fn exercise() -> Exercise {
    Exercise::read(FORMAT_1).unwrap().unwrap()
}

fn machine(change: impl FnOnce(&mut Value)) -> Fsm {
    let mut escrow = serde_json::from_str(ESCROW).unwrap();
    change(&mut escrow);
    fsm::read(&escrow.to_string()).fsm.unwrap()
}

/// It refunds before anything is paid.
fn hasty() -> Fsm {
    machine(|it| {
        let refund = it["states"][1]["transitions"][1].clone();
        it["states"][0]["transitions"].as_array_mut().unwrap().push(refund);
    })
}

fn points(exercise: &Exercise, fsm: &Fsm) -> String {
    exercise.mark(fsm).goals.iter().map(|it| if it.fault.is_none() { '1' } else { '0' }).collect()
}

fn answer(name: &str, text: &str) -> Draft {
    Draft { name: name.into(), text: text.into(), ..exercise().blank_draft() }
}

fn link(draft: &Draft) -> String {
    format!("http://class.example/#{}", Design::of(draft).to_fragment().unwrap())
}

fn folder_of(files: &[(&str, Vec<u8>)]) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (name, content) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }
    folder
}

/// The exit status, and the rows after the header.
fn mark(files: &[(&str, Vec<u8>)]) -> (i32, Vec<Vec<String>>) {
    let folder = folder_of(files);
    let finished = run(&["check", folder.path().to_str().unwrap(), "--exercise", EXERCISE], "");
    let rows = csv::Reader::from_reader(finished.stdout.as_bytes()).into_deserialize();
    (finished.status, rows.map(Result::unwrap).collect())
}

#[test]
fn an_exercise_of_format_1_opens_and_is_written_as_it_was() {
    assert_eq!(exercise().write(), FORMAT_1);
    let saved = format!("\u{feff}Here:\n```json\n{FORMAT_1}```").replace('\n', "\r\n");
    assert_eq!(Exercise::read(&saved), Some(Ok(exercise())));
    let newer = FORMAT_1.replace("Exercise\": 1", "Exercise\": 2");
    assert_eq!(Exercise::read(&newer), Some(Err(ExerciseError::Newer)));
    assert!(matches!(Exercise::read(&FORMAT_1[..300]), Some(Err(ExerciseError::Damaged(_)))));
    let misspelt = Exercise::read(&FORMAT_1.replace("\"traces\"", "\"trace\"")).unwrap();
    assert!(misspelt.unwrap_err().to_string().contains("unknown field `trace`"));
}

#[test]
fn an_exercise_holds_the_claims_and_nothing_of_the_solution() {
    let Exercise { title, requirement, properties, traces, .. } = exercise();
    let solution = Fsm { properties, traces, ..machine(|_| {}) };
    let made = Exercise::of(&title, &requirement, Rules::Default, &solution).unwrap();
    assert_eq!(made.write(), FORMAT_1);
    assert!(!json!(made.blank_draft()).to_string().contains("Released"));
    let bare = Exercise::of("", "", Rules::Default, &machine(|_| {}));
    assert_eq!(bare, Err(ExerciseError::NothingToMeet));
}

#[test]
fn an_exercise_past_its_limits_is_refused_in_a_file_and_in_a_link() {
    let large = Exercise { properties: vec![Property::CanFinish; MAX_CLAIMS + 1], ..exercise() };
    let refusal = "it has 201 properties, and the limit is 200";
    assert_eq!(Exercise::find(&large.write()).unwrap_err(), refusal);
    let in_link = Design::in_link(&link(&large.blank_draft())).unwrap().unwrap_err();
    assert!(in_link.to_string().contains(refusal), "{in_link}");
    let long = Exercise { requirement: "a".repeat(20_001), ..exercise() };
    assert_eq!(Exercise::read(&long.write()), Some(Err(ExerciseError::LongRequirement)));
}

#[test]
fn nothing_is_met_by_leaving_out_what_it_names() {
    assert_eq!(points(&exercise(), &machine(|_| {})), "111111");
    assert_eq!(points(&exercise(), &hasty()), "101110");
    let without_refund = machine(|it| {
        it["states"][1]["transitions"].as_array_mut().unwrap().pop();
        it["states"].as_array_mut().unwrap().pop();
    });
    assert_eq!(points(&exercise(), &without_refund), "100010");
    let out_of_reach = machine(|it| {
        let refund = it["states"][1]["transitions"].as_array_mut().unwrap().pop();
        it["states"][3]["transitions"] = json!([refund]);
    });
    assert_eq!(points(&exercise(), &out_of_reach), "000010");
    // A function with no transition can be called at any time, so it would accept any trace.
    let only_functions = machine(|it| it["states"] = json!([{ "name": "Open" }]));
    assert_eq!(points(&exercise(), &only_functions), "100000");
}

#[test]
fn a_function_outside_the_teachers_lifecycle_needs_no_transition() {
    let mut solution = machine(|it| {
        let setting = json!({ "name": "setPrice", "onlyIn": ["Open"] });
        it["functions"].as_array_mut().unwrap().push(setting);
    });
    solution.traces = vec![Trace { actions: vec!["pay".into(), "setPrice".into()], accept: false }];
    let made = Exercise::of("", "", Rules::Default, &solution).unwrap();
    let made = Exercise::read(&made.write()).unwrap().unwrap();
    assert_eq!([&solution, &machine(|_| {})].map(|it| points(&made, it)), ["11", "10"]);
}

#[test]
fn a_folder_is_marked_by_the_teachers_exercise_whatever_the_hand_ins_carry() {
    let lenient = Exercise { properties: Vec::new(), traces: Vec::new(), ..exercise() };
    let own_claims = Fsm { properties: vec![Property::CanFinish], ..hasty() };
    let forged = Draft { exercise: Some(lenient), ..answer("Bo", &fsm::write(&own_claims)) };
    let folder = folder_of(&[
        ("ada.txt", link(&answer("Ada", ESCROW)).into()),
        ("bo/answer.txt", link(&forged).into()),
        ("cy.docx", b"PK\x03\x04\xff".into()),
        ("exercise.json", FORMAT_1.into()),
        ("marks.csv", Vec::new()),
        (".DS_Store", vec![0]),
        ("__MACOSX/ada.txt", vec![0]),
    ]);
    let own = folder.path().join("exercise.json");
    let arguments = ["check", folder.path().to_str().unwrap(), "--exercise", own.to_str().unwrap()];
    let finished = run(&arguments, "");
    assert_eq!(finished.status, 1);
    assert_eq!(finished.stderr, "3 hand-ins: 1 pass, 1 fail, 1 unreadable.\n");
    assert_eq!(
        finished.stdout.lines().collect::<Vec<_>>(),
        [
            "file,name,result,met,goals,(1) The machine passes its checks.,\
             (2) `refund` happens only after entering `Funded`.,\
             (3) `refund` never happens after `confirm`.,(4) A final state can always be reached.,\
             \"(5) Accepts `pay`, `confirm`.\",(6) Rejects `refund`.,notes",
            "ada.txt,Ada,pass,6,6,1,1,1,1,1,1,",
            "bo/answer.txt,Bo,fail,4,6,1,0,1,1,1,0,\"Its own copy of the exercise differs from this \
             one. (2) Fails: `refund` can happen without entering `Funded` before it. \
             Path: Open -refund-> Refunded (6) Accepted, but it must be rejected.\"",
            "cy.docx,,unreadable,,,,,,,,,\"Not marked: it is not UTF-8 text; a Word file, a PDF or \
             an archive cannot be read.\"",
        ]
    );
    let json = run(&[&arguments[..], &["--json"]].concat(), "").stdout;
    let rows: Value = serde_json::from_str(&json).unwrap();
    assert_eq!((&rows[1]["met"], &rows[2]["met"]), (&json!(4), &Value::Null));
}

#[test]
fn a_hand_in_is_read_however_it_was_saved() {
    let draft = answer("Zoë", ESCROW);
    let (link, teachers) = (link(&draft), link(&exercise().blank_draft()));
    let wrapped = |text: &str, end: &str| {
        text.as_bytes()
            .chunks(26)
            .map(|it| [it, end.as_bytes()].concat())
            .collect::<Vec<_>>()
            .concat()
    };
    let encoded = link.replace('#', "%23").replace('=', "%3D");
    let bundle = Bundle { draft: Design::of(&draft), generation: None };
    let exported = |format| export(&machine(|_| {}), format).into_bytes();
    let files = [
        ("windows.json", format!("\u{feff}{ESCROW}").replace('\n', "\r\n").into()),
        ("a.mmd", exported(Format::Mermaid)),
        ("a.scxml", exported(Format::Scxml)),
        ("a.xstate.json", exported(Format::XState)),
        ("a.fsm-scg.json", bundle.write().unwrap().into()),
        ("backup.json", write_backup(&[Draft::default(), draft.clone()]).into()),
        ("note.txt", format!("\u{feff}Mine is <{link}>.\r\n\r\n> Do this: {teachers}\r\n").into()),
        ("latin-1.txt", [b"Zo\xeb: ", link.as_bytes()].concat()),
        ("wrapped.txt", wrapped(&link, "\r\n")),
        ("mail.eml", wrapped(&link.replace('=', "=3D"), "=\r\n")),
        ("scanned.txt", format!("https://scanner.example/?url={encoded}&data=1").into()),
        ("a.url", format!("[InternetShortcut]\r\nURL={link}\r\n").into()),
        (
            "a.webloc",
            format!("<?xml version=\"1.0\"?><plist><string>{link}</string></plist>").into(),
        ),
        ("a.html", format!("<style>p {{}}</style><a href=\"{link}\">{link}</a>").into()),
        ("a.rtf", format!("{{\\rtf1\\ansi {{\\fonttbl}} {link}\\par}}").into()),
    ];
    let (status, rows) = mark(&files);
    assert_eq!((status, rows.len()), (0, files.len()), "{rows:#?}");
    assert_eq!(rows.iter().filter(|row| row[1] == "Zoë").count(), files.len() - 4);
}

#[test]
fn a_forms_export_gives_a_row_for_each_link() {
    let links = [answer("Ada", ESCROW), answer("Bo", &fsm::write(&hasty()))].map(|it| link(&it));
    let export =
        format!("time,link\n9:00,{}\n9:01,{}\n9:02,{}\n", links[0], &links[0][..90], links[1]);
    let (_, rows) = mark(&[("form.csv", export.into())]);
    let found: Vec<_> = rows.iter().map(|row| format!("{} {}", row[1], row[2])).collect();
    assert_eq!(found, ["Ada pass", " unreadable", "Bo fail"]);
}

#[test]
fn an_unreadable_hand_in_has_a_row_with_its_cause() {
    let cases: [(Vec<u8>, &str); 10] = [
        (Vec::new(), "it is empty"),
        (link(&answer("Ada", ESCROW))[..99].into(), "cut off"),
        (link(&answer("Ada", "{\n\"states\": [")).into(), "line "),
        (link(&exercise().blank_draft()).into(), "the exercise's link"),
        (FORMAT_1.into(), "it is the exercise"),
        (b"http://class.example/?g=abc".into(), "short link"),
        (include_bytes!("../../../cases/escrow.sol").into(), "a contract, not a machine"),
        (write_backup(&[Draft::default(), Draft::default()]).into(), "a backup of 2 drafts"),
        ("#draft=1.a ".repeat(MAX_LINKS_IN_A_FILE + 1).into(), "more than 1000 links"),
        (vec![b' '; (16 << 20) + 1], "larger than 16 MiB"),
    ];
    let names: Vec<_> = (0..cases.len()).map(|index| format!("{index}.txt")).collect();
    let files: Vec<_> =
        names.iter().zip(&cases).map(|(name, it)| (&**name, it.0.clone())).collect();
    let (status, rows) = mark(&files);
    assert_eq!((status, rows.len()), (1, cases.len()));
    for (row, (_, cause)) in rows.iter().zip(&cases) {
        assert_eq!((&*row[2], &*row[3]), ("unreadable", ""), "{row:?}");
        assert!(row.last().unwrap().contains(cause), "{cause} in {row:?}");
    }
}

#[test]
fn cells_stay_text_in_a_spreadsheet() {
    let names = ["=1+1", "\t@SUM(A1)", "a;=1+1", "007", "two\nlines, \"quoted\"", "\u{1b}[31m"];
    let links = names.map(|name| link(&answer(name, ESCROW))).join(",\n");
    let (_, rows) = mark(&[("-a.txt", links.into())]);
    assert_eq!(rows[0][0], "'-a.txt");
    let cells: Vec<_> = rows.iter().map(|row| &*row[1]).collect();
    assert_eq!(cells, ["'=1+1", "' @SUM(A1)", "a;'=1+1", "'007", "two lines, \"quoted\"", " [31m"]);
}

#[test]
fn the_exercise_may_be_a_link_or_the_teachers_own_machine() {
    let Exercise { properties, traces, .. } = exercise();
    let solution = fsm::write(&Fsm { properties, traces, ..machine(|_| {}) });
    for (given, stdin) in [(&*link(&exercise().blank_draft()), ""), ("-", &*solution)] {
        let finished = run(&["check", "cases/escrow.json", "--exercise", given], stdin);
        assert_eq!(finished.status, 0, "{}", finished.stderr);
        assert!(finished.stdout.ends_with("\ncases/escrow.json,,pass,6,6,1,1,1,1,1,1,\n"));
    }
}

#[test]
fn what_cannot_be_marked_is_refused_with_its_cause() {
    let (empty, crowded) = (folder_of(&[]), folder_of(&[]));
    (0..=5000).for_each(|it| fs::write(crowded.path().join(it.to_string()), "").unwrap());
    let cases = Path::new(ROOT).join("cases");
    for (folder, flags, cause) in [
        (&*cases, &[][..], "add --exercise FILE"),
        (&*cases, &["--exercise", "cases/escrow.json"], "no property or trace"),
        (&*cases, &["--exercise", EXERCISE, "--rules", "paper"], "cannot be used with"),
        (empty.path(), &["--exercise", EXERCISE], "holds no hand-ins"),
        (crowded.path(), &["--exercise", EXERCISE], "more than 5000 files"),
    ] {
        let finished = run(&[&["check", folder.to_str().unwrap()], flags].concat(), "");
        assert_eq!((finished.status, &*finished.stdout), (2, ""));
        assert!(finished.stderr.contains(cause), "{}", finished.stderr);
    }
}
