//! `fsm-scg-lab mutants`: plants faults in sound contracts, and counts what finds them.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Context, ensure};
use serde::Serialize;
use server::analysis::{Analyzer, Limits};
use server::cli::Outcome;
use server::cli::input::read_text;
use server::cli::snippet::{inert, print_report};
use server::tools::{ToolSet, Tools};
use sha2::{Digest, Sha256};
use shared::examples::EXAMPLES;
use shared::fsm::Fsm;
use shared::print::print;
use shared::verify::{Fault, Mutant, Report, Search, Settings, Status, Subject, mutants};
use shared::wire::{Analysis, AnalysisRequest};

/// Ample, so that a busy machine does not end a long run.
const TOOL_TIME: Duration = Duration::from_secs(600);

#[derive(clap::Args)]
pub struct Arguments {
    /// Folders of more contracts, each NAME.sol beside its machine NAME.json
    folders: Vec<PathBuf>,
    /// Where the mutants and results.json are written
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// The most mutants of each kind for each contract
    #[arg(long, value_name = "N", default_value_t = 1)]
    each: usize,
    /// Use these contracts alone
    #[arg(long, value_name = "NAME,...", value_delimiter = ',')]
    only: Vec<String>,
    /// Chooses the mutants, and seeds the search
    #[arg(long, default_value_t = 0)]
    seed: u64,
}

struct Original {
    name: String,
    machine: String,
    /// Without one, the machine is printed.
    source: Option<String>,
}

#[derive(Serialize)]
struct Row {
    contract: String,
    /// From the output folder.
    file: String,
    fault: Fault,
    function: String,
    /// Each says whether the tool reports something that it does not for the original.
    verify: bool,
    solc: bool,
    slither: bool,
    calls: u64,
    /// The search alone, with the shrinking and confirming of its violation.
    seconds: f64,
}

struct Bench {
    arguments: Arguments,
    analyzer: Analyzer,
    rows: Vec<Row>,
    /// Originals that have a violation or an untested transition.
    unsound: Vec<String>,
}

pub async fn run(arguments: Arguments) -> anyhow::Result<Outcome> {
    let originals = originals(&arguments)?;
    let tools = Tools::locate()?;
    tools.ensure(ToolSet::Analysis, &|step| eprintln!("{step}")).await?;
    let limits = Limits { solc_time: TOOL_TIME, slither_time: TOOL_TIME, ..Limits::default() };
    let analyzer = Analyzer::with_limits(tools, limits);
    let mut bench = Bench { arguments, analyzer, rows: Vec::new(), unsound: Vec::new() };
    for original in &originals {
        bench.measure(original).await.with_context(|| format!("in {}", inert(&original.name)))?;
        write(
            &bench.arguments.out.join("results.json"),
            &serde_json::to_string_pretty(&bench.rows)?,
        )?;
    }
    print_report(None, |out| writeln!(out, "{}", inert(&bench.summary())))?;
    Ok(if bench.unsound.is_empty() { Outcome::Fine } else { Outcome::Faults })
}

fn originals(arguments: &Arguments) -> anyhow::Result<Vec<Original>> {
    let example = |it: &shared::examples::Example| Original {
        name: it.id.into(),
        machine: it.machine.into(),
        source: None,
    };
    let mut all: Vec<_> = EXAMPLES.iter().map(example).collect();
    for folder in &arguments.folders {
        let entries =
            fs::read_dir(folder).with_context(|| format!("cannot open {}", folder.display()))?;
        let mut paths =
            entries.map(|entry| Ok(entry?.path())).collect::<anyhow::Result<Vec<_>>>()?;
        paths.sort();
        for path in paths.iter().filter(|path| path.extension().is_some_and(|it| it == "sol")) {
            let name = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
            ensure!(
                all.iter().all(|it| it.name != name),
                "two contracts are called {}",
                inert(&name)
            );
            let (machine, source) = (read_text(&path.with_extension("json"))?, read_text(path)?);
            all.push(Original { name, machine, source: Some(source) });
        }
    }
    for name in &arguments.only {
        ensure!(all.iter().any(|it| it.name == *name), "there is no contract {}", inert(name));
    }
    all.retain(|it| arguments.only.is_empty() || arguments.only.contains(&it.name));
    Ok(all)
}

impl Bench {
    async fn measure(&mut self, original: &Original) -> anyhow::Result<()> {
        let Original { name, machine, source } = original;
        let fsm = shared::exchange::import(machine).map_err(|it| anyhow::anyhow!(it.message))?.fsm;
        let source = source.clone().unwrap_or_else(|| print(&fsm).source);
        let sound = self.analyze(&source).await?;
        let (report, _) = self.verify(&fsm, &sound, &source)?;
        eprintln!("{}: {}", inert(name), report.summary());
        if report.count(Status::Works) < report.transitions.len() || !report.obeys() {
            self.unsound.push(format!("{name}: {}", report.summary()));
        }
        let folder = self.arguments.out.join(name);
        write(&folder.join("machine.json"), machine)?;
        write(&folder.join("original.sol"), &source)?;
        // A violation in the original would count as a catch in every mutant.
        if !report.obeys() {
            return Ok(());
        }
        let subject = Subject::new(&sound, &source, &fsm.contract_name)?;
        let all = mutants(&fsm, &subject, &report.matching, &source);
        for (number, Mutant { fault, function, source }) in self.choose(all).into_iter().enumerate()
        {
            let file = format!("{name}/{}-{}.sol", number + 1, label(fault));
            write(&self.arguments.out.join(&file), &source)?;
            let analysis = self.analyze(&source).await.with_context(|| file.clone())?;
            let (report, seconds) = self.verify(&fsm, &analysis, &source)?;
            self.rows.push(Row {
                contract: name.clone(),
                file,
                fault,
                function,
                verify: !report.obeys(),
                solc: has_more(warnings(&analysis), warnings(&sound)),
                slither: has_more(detectors(&analysis), detectors(&sound)),
                calls: report.calls,
                seconds,
            });
        }
        Ok(())
    }

    /// By their hashes, so that the choice owes nothing to how hard they are.
    fn choose(&self, mut all: Vec<Mutant>) -> Vec<Mutant> {
        let Arguments { seed, each, .. } = self.arguments;
        all.sort_by_cached_key(|it| {
            (it.fault, Sha256::digest(format!("{seed}{}", it.source)).to_vec())
        });
        all.chunk_by(|a, b| a.fault == b.fault)
            .flat_map(|kind| kind.iter().take(each))
            .cloned()
            .collect()
    }

    async fn analyze(&self, source: &str) -> anyhow::Result<Analysis> {
        let request = AnalysisRequest { source: source.into(), artifacts: true };
        let analysis = self.analyzer.analyze(request).await?;
        ensure!(analysis.compiles, "it does not compile");
        ensure!(analysis.findings().is_some(), "Slither did not analyse it");
        Ok(analysis)
    }

    fn verify(
        &self,
        fsm: &Fsm,
        analysis: &Analysis,
        source: &str,
    ) -> anyhow::Result<(Report, f64)> {
        let settings =
            Settings { seed: self.arguments.seed, stop_at_first: true, ..Settings::default() };
        let started = Instant::now();
        let subject = Subject::new(analysis, source, &fsm.contract_name)?;
        let report = Search::new(fsm, &subject, &settings)?.finish()?;
        Ok((report, started.elapsed().as_secs_f64()))
    }

    fn summary(&self) -> String {
        let mut table = comfy_table::Table::new();
        table.load_preset(comfy_table::presets::ASCII_MARKDOWN);
        table.set_header(["Fault", "Mutants", "verify", "solc", "Slither"]);
        for fault in Fault::ALL.map(Some).into_iter().chain([None]) {
            let rows = || self.rows.iter().filter(|row| fault.is_none_or(|it| it == row.fault));
            let tests: [fn(&Row) -> bool; 4] =
                [|_| true, |it| it.verify, |it| it.solc, |it| it.slither];
            let counts = tests.map(|test| rows().filter(|row| test(row)).count().to_string());
            table.add_row([fault.map_or("all".into(), label)].into_iter().chain(counts));
        }
        let missed = self.rows.iter().filter(|row| !row.verify);
        let missed = missed.map(|row| format!("missed: {} (in {})", row.file, row.function));
        let unsound = self.unsound.iter().map(|line| format!("unsound: {line}"));
        [table.to_string()].into_iter().chain(missed).chain(unsound).collect::<Vec<_>>().join("\n")
    }
}

fn label(fault: Fault) -> String {
    serde_json::json!(fault).as_str().unwrap_or_default().into()
}

fn warnings(analysis: &Analysis) -> Vec<&str> {
    analysis.messages.iter().filter_map(|message| message.code.as_deref()).collect()
}

fn detectors(analysis: &Analysis) -> Vec<&str> {
    analysis.findings().unwrap_or_default().iter().map(|it| it.detector.as_str()).collect()
}

/// Whether any kind is reported more often than before.
fn has_more(now: Vec<&str>, before: Vec<&str>) -> bool {
    let mut counts = BTreeMap::<_, i32>::new();
    now.into_iter().for_each(|kind| *counts.entry(kind).or_default() += 1);
    before.into_iter().for_each(|kind| *counts.entry(kind).or_default() -= 1);
    counts.values().any(|count| *count > 0)
}

fn write(path: &Path, text: &str) -> anyhow::Result<()> {
    let written =
        path.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| fs::write(path, text));
    written.with_context(|| format!("cannot write {}", path.display()))
}
