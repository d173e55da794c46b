//! The workers' limits, their replacement, and that none is left behind.

use std::process::{Command, Stdio};
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;
use std::{fs, thread};

use rustix::process::{Pid, Signal, kill_process};
use server::analysis::Limits;
use shared::wire::{FailureKind, Security};

use super::*;

/// Quick to compile, but Slither's time grows with the cube of the number of functions.
pub fn slow_source() -> String {
    let function =
        |n| format!("function f{n}(uint a) internal {{ require(a > x); x += a; y = x; }}");
    format!("contract A {{ uint x; uint y; {} }}", (0..600).map(function).collect::<String>())
}

pub struct Process {
    pub id: i32,
    pub parent: i32,
    pub group: i32,
    is_running: bool,
    command: String,
}

pub fn processes() -> Vec<Process> {
    let read = |id: i32| {
        let stat = fs::read_to_string(format!("/proc/{id}/stat")).ok()?;
        let fields: Vec<_> = stat.rsplit_once(") ")?.1.split(' ').collect();
        let command = fs::read_to_string(format!("/proc/{id}/cmdline")).ok()?;
        let (parent, group) = (fields[1].parse().ok()?, fields[2].parse().ok()?);
        (fields[0] != "Z").then(|| Process {
            id,
            parent,
            group,
            is_running: fields[0] == "R",
            command,
        })
    };
    let entries = fs::read_dir("/proc").unwrap().flatten();
    entries.filter_map(|entry| read(entry.file_name().to_str()?.parse().ok()?)).collect()
}

#[track_caller]
fn wait_until(mut condition: impl FnMut() -> bool) {
    let met = (0..3_000).any(|_| {
        thread::sleep(Duration::from_millis(20));
        condition()
    });
    assert!(met, "it never happened");
}

/// An analyzer whose workers can be told from all others, by the memory limit in their arguments.
struct Watched {
    analyzer: Analyzer,
    mark: String,
}

impl Watched {
    fn new(adjust: impl FnOnce(&mut Limits)) -> Self {
        static COUNT: AtomicU64 = AtomicU64::new(0);
        let bytes =
            (4 << 30) + u64::from(std::process::id()) * 100 + COUNT.fetch_add(1, Ordering::Relaxed);
        let mut limits =
            Limits { solc_memory_bytes: bytes, slither_memory_bytes: bytes, ..Limits::default() };
        adjust(&mut limits);
        Self {
            analyzer: Analyzer::with_limits(Tools::locate().unwrap(), limits),
            mark: format!("\0{bytes}\0"),
        }
    }

    fn workers(&self, script: &str) -> Vec<Process> {
        let ours = |process: &Process| process.command.contains(&format!("{script}{}", self.mark));
        processes().into_iter().filter(ours).collect()
    }

    fn kill(&self, script: &str) {
        let workers = self.workers(script);
        assert!(!workers.is_empty());
        for worker in workers {
            let _ = kill_process(Pid::from_raw(worker.id).unwrap(), Signal::KILL);
        }
    }

    #[track_caller]
    fn assert_works(&self) {
        let analysis = try_analyze(&self.analyzer, &case("silenced")).unwrap();
        assert_eq!(detectors(&analysis), ["reentrancy-eth"]);
    }

    fn reason_not_analysed(&self, source: &str) -> String {
        let analysis = try_analyze(&self.analyzer, source).unwrap();
        assert_eq!((analysis.compiles, analysis.vrs()), (true, None));
        let Security::NotAnalysed { reason } = analysis.security else { unreachable!() };
        reason
    }
}

pub fn is_analysing(process: &Process) -> bool {
    process.command.contains("slither.py") && process.id != process.group && process.is_running
}

#[test]
fn workers_are_reused_bounded_replaced_when_killed_and_ended_with_their_analyzer() {
    let watched = Watched::new(|limits| limits.parallel_jobs = 1);
    thread::scope(|scope| {
        for _ in 0..3 {
            scope.spawn(|| watched.assert_works());
        }
    });
    let ids = || watched.workers("solc.js").iter().map(|worker| worker.id).collect::<Vec<_>>();
    let first = ids();
    watched.assert_works();
    assert_eq!((first.len(), ids()), (1, first));

    watched.kill("solc.js");
    watched.kill("slither.py");
    watched.assert_works();

    drop(watched.analyzer);
    wait_until(|| processes().iter().all(|process| !process.command.contains(&watched.mark)));
}

#[test]
fn an_abandoned_job_is_stopped_and_its_answer_goes_to_no_other() {
    let watched = Watched::new(|_| {});
    let analyzer = watched.analyzer.clone();
    let job = RUNTIME.spawn(async move { analyzer.analyze(request(&slow_source())).await });
    wait_until(|| watched.workers("slither.py").iter().any(is_analysing));
    job.abort();
    wait_until(|| watched.workers("slither.py").is_empty());
    watched.assert_works();
}

#[test]
fn no_worker_outlives_a_killed_program() {
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, slow_source()).unwrap();
    RUNTIME.block_on(ANALYZER.warm(&|_| {})).unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_fsm-scg"));
    let mut program =
        command.arg("analyze").arg(file.path()).stdout(Stdio::null()).spawn().unwrap();
    let mut groups = Vec::new();
    wait_until(|| {
        let all = processes();
        let children = all.iter().filter(|process| process.parent == program.id() as i32);
        groups = children.map(|child| child.id).collect();
        all.iter().any(|process| groups.contains(&process.group) && is_analysing(process))
    });
    assert_eq!(groups.len(), 2);
    program.kill().unwrap();
    program.wait().unwrap();
    wait_until(|| processes().iter().all(|process| !groups.contains(&process.group)));
}

#[test]
fn slither_past_its_time_is_stopped_and_is_not_clean() {
    let watched = Watched::new(|limits| limits.slither_time = Duration::from_millis(300));
    let reason = watched.reason_not_analysed(&slow_source());
    assert_eq!(reason, "Slither timed out after 0.3 s.");
    wait_until(|| watched.workers("slither.py").is_empty());
}

#[test]
fn slither_past_its_memory_is_not_clean() {
    let watched = Watched::new(|limits| limits.slither_memory_bytes = 1 << 20);
    let reason = watched.reason_not_analysed(&slow_source());
    assert_eq!(reason, "Slither needed more than 1 MiB.");
}

#[test]
fn a_source_that_crashes_slither_is_not_clean() {
    let analysis = compiled("contract SlitherInternalTopLevelContract {}");
    let Security::NotAnalysed { reason } = analysis.security else { panic!("it was analysed") };
    assert!(reason.starts_with("Slither failed on this source"), "{reason}");
}

#[test]
fn solc_past_its_time_or_memory_gives_no_verdict() {
    for (watched, message) in [
        (Watched::new(|limits| limits.solc_time = Duration::ZERO), "solc timed out after 0 s."),
        (Watched::new(|limits| limits.solc_memory_bytes = 1 << 20), "solc needed more than 1 MiB."),
    ] {
        let failure = try_analyze(&watched.analyzer, &slow_source()).unwrap_err();
        assert_eq!(failure, Failure::new(FailureKind::Refused, message));
        wait_until(|| watched.workers("solc.js").is_empty());
    }
}
