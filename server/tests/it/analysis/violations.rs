//! Violations as feedback for `fsm-scg`, with the real solc, Slither and search.

use shared::generation::{Generation, Method, Purpose, Revision, Settings, Standing};

use super::guided::{advance, reply};

const ESCROW: &str = include_str!("../../../../cases/escrow.sol");
const UNGUARDED: &str = include_str!("../../../../cases/escrow-missing-guard.sol");

/// The finished run, and the feedback that it gave.
fn repaired(faulty: &str, repair: &str) -> (Generation, String) {
    let settings = Settings { method: Method::FsmScg, fix_violations: true, ..Settings::default() };
    let machine = include_str!("../../../../cases/escrow.json");
    let mut generation = Generation::start("", Some(machine), settings).unwrap();
    let mut asked = String::new();
    for (purpose, source) in [(Purpose::WriteContract, faulty), (Purpose::FixViolations, repair)] {
        let question = advance(&mut generation).unwrap();
        assert_eq!(question.purpose, purpose, "{:#?}", generation.timeline());
        asked.clone_from(&question.chat.messages.last().unwrap().content);
        reply(&mut generation, question, source);
    }
    assert_eq!(advance(&mut generation), None);
    (generation, asked)
}

#[test]
fn a_missing_guard_is_fed_back_with_its_calls_and_repaired() {
    let (generation, feedback) = repaired(UNGUARDED, ESCROW);
    for said in ["`refund` succeeds in `Open`", "; deployer calls refund()."] {
        assert!(feedback.contains(said), "{said} in {feedback}");
    }
    let verdict = generation.result().unwrap();
    assert_eq!((verdict.revision, verdict.standing), (2, Standing::Pass));
    assert_eq!(verdict.headline, "Compiles, complete, and no findings. Obeys the machine");
    let standings: Vec<_> = generation.timeline().iter().map(|it| it.outcome.standing).collect();
    assert_eq!(standings, [Standing::Pass, Standing::Fail, Standing::Pass]);
}

#[test]
fn a_repair_may_take_away_only_what_broke_the_machine() {
    let refund = "function refund() external {\n";
    let misguarded = UNGUARDED.replace(refund, &format!("{refund}require(stage == Stage.Open);\n"));
    let reopening = "function reopen() external { stage = Stage.Open; }\nfunction pay(";
    for faulty in [&misguarded, &ESCROW.replace("function pay(", reopening)] {
        let verdict = repaired(faulty, ESCROW).0.result().unwrap();
        assert_eq!((verdict.revision, verdict.standing), (2, Standing::Pass), "{verdict:#?}");
    }
    let open_to_all = ESCROW.replace("require(msg.sender == seller, \"not the seller\");", "");
    let (generation, _) = repaired(&misguarded, &open_to_all);
    let revisions = generation.revisions();
    assert_eq!(Revision::best(&revisions).unwrap().number, 1);
    assert!(matches!(&revisions[1].regressions[..], [lost] if lost.contains("access check")));
}
