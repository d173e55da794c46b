//! The exports that need the contract compiled: a project, its ABI and bytecode, a link to Remix.

use std::fs::{self, OpenOptions};
use std::io::{self, IsTerminal, Write};
use std::os::unix::fs::OpenOptionsExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, bail, ensure};
use shared::fsm::Fsm;
use shared::project::{Artifact, Framework, Project, remix_url};
use shared::verify::{Search, Settings, Subject};
use shared::wire::Analysis;

use super::{cannot_write, solidity, write_stdout};
use crate::analysis::{self, Analyzer};
use crate::cli::Outcome;
use crate::cli::compiled::{compile, read_calls};
use crate::cli::input::read_text;
use crate::cli::project::ProjectFlags;
use crate::cli::snippet::display_name;
use crate::tools::Tools;

pub struct Contract<'a> {
    fsm: &'a Fsm,
    source: String,
    analysis: Analysis,
}

impl<'a> Contract<'a> {
    /// The contract in `file`, or else the printed one.
    pub async fn compile(fsm: &'a Fsm, file: Option<&Path>) -> anyhow::Result<Self> {
        let source = file.map_or_else(|| Ok(solidity(fsm)), read_text)?;
        let (project, flags) = (analysis::Project::of_source(&source), ProjectFlags::default());
        let analyzer = Analyzer::new(Tools::locate()?);
        let analysis =
            compile(&analyzer, &project, &flags, file.unwrap_or(Path::new("the printed contract")))
                .await?;
        Ok(Self { fsm, source, analysis })
    }

    fn subject(&self) -> anyhow::Result<Subject<'_>> {
        Ok(Subject::new(&self.analysis, &self.source, &self.fsm.contract_name)?)
    }

    pub fn artifact(&self, artifact: Artifact) -> anyhow::Result<Vec<u8>> {
        Ok(artifact.download(&self.subject()?).bytes)
    }

    pub fn remix_link(&self) -> String {
        remix_url(&self.source, self.analysis.tools.openzeppelin.as_deref()) + "\n"
    }

    /// A project whose contract breaks its machine is still written, with tests that fail.
    pub fn write_project(
        &self,
        framework: Framework,
        out: Option<PathBuf>,
        calls: &[PathBuf],
    ) -> anyhow::Result<Outcome> {
        let settings = Settings { sequences: read_calls(calls)?, ..Settings::default() };
        let report = Search::new(self.fsm, &self.subject()?, &settings)?.finish()?;
        let project = Project::new(framework, self.fsm, &self.source, &self.analysis, &report)?;
        let out = out.unwrap_or(project.folder().into());
        if out.as_os_str() == "-" {
            ensure!(
                !io::stdout().is_terminal(),
                "a zip cannot be shown here; name a file with --out"
            );
            write_stdout(&project.zip()?)?;
        } else {
            write_to_disk(&project, &out)?;
            write_stdout(format!("{}\n", display_name(&out)).as_bytes())?;
        }
        eprintln!("{}\n{}", report.summary(), project.summary());
        project.warning().inspect(|warning| eprintln!("warning: {warning}"));
        Ok(if report.obeys() { Outcome::Fine } else { Outcome::Faults })
    }
}

/// Nothing is written unless every file is new.
fn write_to_disk(project: &Project, out: &Path) -> anyhow::Result<()> {
    let files: Vec<_> = if out.extension().is_some_and(|it| it.eq_ignore_ascii_case("zip")) {
        vec![(out.to_owned(), project.zip()?, 0o644)]
    } else {
        project
            .files
            .iter()
            .map(|it| (out.join(&it.path), it.text.clone().into(), it.mode()))
            .collect()
    };
    for (path, ..) in &files {
        let is_file = |folder: &&Path| folder.exists() && !folder.is_dir();
        let blocking =
            path.symlink_metadata().map(|_| &**path).ok().or(path.ancestors().find(is_file));
        if let Some(blocking) = blocking {
            bail!(
                "{} exists, so nothing was written; name another place with --out",
                display_name(blocking)
            );
        }
    }
    for (path, bytes, mode) in &files {
        let write = || {
            fs::create_dir_all(path.parent().unwrap_or(out))?;
            OpenOptions::new().write(true).create_new(true).mode(*mode).open(path)?.write_all(bytes)
        };
        write().with_context(|| cannot_write(path))?;
    }
    Ok(())
}
