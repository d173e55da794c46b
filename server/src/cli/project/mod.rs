//! Gathers a Solidity project from disk, for the commands that compile one.

mod imports;
mod layout;

use std::collections::{BTreeMap, BTreeSet};
use std::env;
use std::path::{Path, PathBuf};

use anyhow::{Context, bail, ensure};
use shared::solidity::{declared_contracts, imported_paths};
use shared::wire::Analysis;

pub use self::imports::{Remapping, name_in_solc};
use self::layout::Layout;
pub use self::layout::MAX_FOLDER_ENTRIES;
use super::input::read_text;
use super::snippet::inert;
use crate::analysis::{Project, Settings};

#[derive(clap::Args, Default)]
#[command(next_help_heading = "Project")]
pub struct ProjectFlags {
    /// The contract to work on, where there are several
    #[arg(long, value_name = "[FILE:]NAME")]
    contract: Option<String>,
    /// Where imports that start with PREFIX are; adds to remappings.txt and foundry.toml
    #[arg(long, visible_alias = "remappings", value_name = "PREFIX=FOLDER")]
    remap: Vec<Remapping>,
    /// Always use the optimizer [default: foundry.toml's setting, else where it is needed]
    #[arg(long)]
    optimize: bool,
    /// Never use the optimizer
    #[arg(long, conflicts_with_all = ["optimize", "optimizer_runs"])]
    no_optimize: bool,
    /// Use the optimizer, for this many runs
    #[arg(long, visible_alias = "optimize-runs", value_name = "N")]
    optimizer_runs: Option<u32>,
    /// Generate code through solc's IR pipeline
    #[arg(long)]
    via_ir: bool,
    /// The EVM to generate code for, such as paris or cancun
    #[arg(long, value_name = "NAME")]
    evm_version: Option<String>,
}

impl ProjectFlags {
    /// A file or a folder with all that it imports, or stdin alone.
    pub fn read(&self, path: &Path) -> anyhow::Result<Project> {
        if path == Path::new("-") {
            let settings = self.settings(Settings::default());
            return Ok(Project { settings, ..Project::of_source(&read_text(path)?) });
        }
        let path = path.canonicalize().with_context(|| format!("cannot open {}", path.display()));
        let (path, here) = (path?, env::current_dir()?.canonicalize()?);
        let layout = Layout::around(&path, &self.remap, &here)?;
        let mut roots = if path.is_dir() { layout.sources_in(&path)? } else { vec![path] };
        if let Some(wanted) = &self.contract {
            roots = vec![file_of(wanted, roots, &layout)?];
        }
        let mut project = Files::gather(roots.clone(), &layout)?.named(&roots, &layout, &here);
        project.settings = self.settings(layout.settings);
        Ok(project)
    }

    /// As [`Self::read`], with one root: the file of `--contract`, else of `usual_name`, else the
    /// only one that has a contract.
    pub fn read_one(&self, path: &Path, usual_name: &str) -> anyhow::Result<Project> {
        let project = self.read(path)?;
        if project.roots.len() == 1 {
            return Ok(project);
        }
        let declared = |root: &String| {
            let names = declared_contracts(&project.files[root]).into_iter();
            names.map(|name| (root.clone(), name.to_owned())).collect::<Vec<_>>()
        };
        let mut found: Vec<_> = project.roots.iter().flat_map(declared).collect();
        if found.iter().any(|(_, name)| name == usual_name) {
            found.retain(|(_, name)| name == usual_name);
        }
        ensure!(!found.is_empty(), "{} has no contract to deploy", path.display());
        if found.iter().any(|(file, _)| *file != found[0].0) {
            let choices: Vec<_> =
                found.iter().map(|(file, name)| format!("{file}:{name}")).collect();
            bail!("choose a contract with --contract: {}", inert(&choices.join(", ")));
        }
        self.read(Path::new(&found[0].0))
    }

    /// Leaves only the contract that `--contract` names.
    pub fn narrow(&self, analysis: &mut Analysis) -> anyhow::Result<()> {
        if let Some(wanted) = self.contract.as_deref().filter(|_| analysis.compiles) {
            let (_, name) = split_contract(wanted);
            analysis.contracts.retain(|contract| contract.name == name);
            ensure!(!analysis.contracts.is_empty(), "there is no contract {}", inert(name));
        }
        Ok(())
    }

    fn settings(&self, configured: Settings) -> Settings {
        let optimize = self.optimize || self.optimizer_runs.is_some();
        Settings {
            optimize: (optimize || self.no_optimize).then_some(optimize).or(configured.optimize),
            optimizer_runs: self.optimizer_runs.or(configured.optimizer_runs),
            via_ir: self.via_ir.then_some(true).or(configured.via_ir),
            evm_version: self.evm_version.clone().or(configured.evm_version),
        }
    }
}

fn split_contract(wanted: &str) -> (&str, &str) {
    wanted.rsplit_once(':').unwrap_or(("", wanted))
}

/// The file that declares a contract: one of `roots` if it can be, else one that they import.
fn file_of(wanted: &str, roots: Vec<PathBuf>, layout: &Layout) -> anyhow::Result<PathBuf> {
    let (file, name) = split_contract(wanted);
    let named_file = Path::new(file).canonicalize().ok();
    let declares = |path: &PathBuf, text: &str| {
        (path.ends_with(file) || Some(path) == named_file.as_ref())
            && declared_contracts(text).contains(&name)
    };
    let mut found = Vec::new();
    for root in &roots {
        found.extend(declares(root, &read_text(root)?).then(|| root.clone()));
    }
    if found.is_empty() {
        let Files { texts, .. } = Files::gather(roots, layout)?;
        found.extend(texts.into_iter().filter(|(path, it)| declares(path, it)).map(|it| it.0));
    }
    let places: Vec<_> = found.iter().map(|path| path.display().to_string()).collect();
    ensure!(
        found.len() < 2,
        "{name} is declared in {}; write --contract FILE:{name}",
        inert(&places.join(" and "))
    );
    found.pop().with_context(|| format!("there is no contract {} to deploy", inert(wanted)))
}

/// Files by their real paths, so that one reached in two ways is still one.
#[derive(Default)]
struct Files {
    texts: BTreeMap<PathBuf, String>,
    /// For each file, its imports as they are written and where they lead.
    imports: BTreeMap<PathBuf, Vec<(String, PathBuf)>>,
}

impl Files {
    fn gather(mut pending: Vec<PathBuf>, layout: &Layout) -> anyhow::Result<Self> {
        let (mut files, mut bytes) = (Self::default(), 0);
        while let Some(path) = pending.pop() {
            if files.texts.contains_key(&path) {
                continue;
            }
            let text = read_text(&path)?;
            bytes += text.len();
            Project::check_totals(files.texts.len() + 1, bytes)?;
            let resolve = |written: &str| Some((written.into(), layout.resolve(&path, written)?));
            let imports: Vec<_> = imported_paths(&text).into_iter().filter_map(resolve).collect();
            let targets = imports.iter().map(|(_, target)| target);
            pending.extend(targets.filter(|target| layout::is_source(target)).cloned());
            files.imports.insert(path.clone(), imports);
            files.texts.insert(path, text);
        }
        Ok(files)
    }

    /// Names the files as the user would from `here`, and tells solc where each import leads.
    fn named(self, roots: &[PathBuf], layout: &Layout, here: &Path) -> Project {
        let is_all_here = self.texts.keys().all(|path| path.starts_with(here));
        let name = |path: &Path| {
            let short = path.strip_prefix(here).ok().filter(|_| is_all_here);
            short.unwrap_or(path).to_string_lossy().into_owned()
        };
        let mut remappings = BTreeSet::new();
        for (importer, imports) in &self.imports {
            let importer = name(importer);
            for (written, target) in imports {
                let (asked, target) = (name_in_solc(&importer, written), name(target));
                if asked != target {
                    remappings.insert(format!("{importer}:{asked}={target}"));
                }
            }
        }
        let is_library = |path: &&PathBuf| layout.is_library(path) && !roots.contains(path);
        Project {
            roots: roots.iter().map(|root| name(root)).collect(),
            libraries: self.texts.keys().filter(is_library).map(|path| name(path)).collect(),
            remappings: remappings.into_iter().collect(),
            files: self.texts.into_iter().map(|(path, text)| (name(&path), text)).collect(),
            settings: Settings::default(),
        }
    }
}
