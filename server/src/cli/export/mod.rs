//! `fsm-scg export`: writes a machine in another format, or what is made from its contract.

mod contract;

use std::fs;
use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};

use anyhow::Context;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use shared::check::{Rules, check};
use shared::exchange::{Format, export};
use shared::fsm::Fsm;
use shared::print::{Printed, print};
use shared::project::{Artifact, Framework};
use shared::text::count_of;

use self::contract::Contract;
use super::Outcome;
use super::input::MachineFile;
use super::snippet::{Level, Remark, display_name};

#[derive(clap::Args)]
pub struct Arguments {
    /// The machine, as SmartFSM, Mermaid, XState or SCXML; `-` reads stdin
    fsm: PathBuf,
    /// The format to write
    #[arg(long, value_name = "FORMAT", ignore_case = true, value_parser = formats())]
    to: Target,
    /// Write to this file instead of stdout. For a project, a folder or a .zip [default: NAME-FORMAT]
    #[arg(long, value_name = "PATH")]
    out: Option<PathBuf>,
    /// Use this contract instead of the one that the machine prints
    #[arg(long, value_name = "FILE.sol")]
    source: Option<PathBuf>,
    /// Saved call sequences, from which the search for a project's tests starts
    #[arg(long, value_name = "FILE")]
    calls: Vec<PathBuf>,
}

#[derive(Clone, Copy, PartialEq)]
enum Target {
    Text(Format),
    Png,
    Project(Framework),
    Artifact(Artifact),
    Remix,
}

const OTHER_TARGETS: [(&str, Target); 6] = [
    ("png", Target::Png),
    ("foundry", Target::Project(Framework::Foundry)),
    ("hardhat", Target::Project(Framework::Hardhat)),
    ("abi", Target::Artifact(Artifact::Abi)),
    ("bytecode", Target::Artifact(Artifact::Bytecode)),
    ("remix", Target::Remix),
];

fn formats() -> impl TypedValueParser<Value = Target> {
    let names =
        Format::ALL.map(Format::name).into_iter().chain(OTHER_TARGETS.map(|(name, _)| name));
    PossibleValuesParser::new(names).try_map(|name| {
        let other = OTHER_TARGETS.iter().find(|(other, _)| other.eq_ignore_ascii_case(&name));
        other.map_or_else(|| name.parse().map(Target::Text), |(_, target)| Ok(*target))
    })
}

pub async fn run(arguments: Arguments) -> anyhow::Result<Outcome> {
    let Arguments { fsm: path, to, out, source, calls } = arguments;
    let is_of_machine = matches!(to, Target::Text(_) | Target::Png);
    anyhow::ensure!(
        source.is_none() || !is_of_machine,
        "--source is for foundry, hardhat, abi, bytecode and remix"
    );
    anyhow::ensure!(
        calls.is_empty() || matches!(to, Target::Project(_)),
        "--calls is for foundry and hardhat"
    );
    let inputs = || [&path].into_iter().chain(&source).chain(&calls);
    anyhow::ensure!(
        inputs().filter(|it| it.as_os_str() == "-").count() < 2,
        "only one input can be `-`"
    );
    let place = out.clone();
    let out = out.filter(|out| out.as_os_str() != "-");
    let would_print_pixels = to == Target::Png && out.is_none() && io::stdout().is_terminal();
    anyhow::ensure!(!would_print_pixels, "a PNG cannot be shown here; name a file with --out");
    if let Some(Ok(out)) = out.as_ref().map(fs::canonicalize) {
        let is_input =
            inputs().any(|input| fs::canonicalize(input).is_ok_and(|input| input == out));
        anyhow::ensure!(!is_input, "--out would overwrite an input; name another file");
    }
    let MachineFile { text, imported } = MachineFile::read(&path)?;
    let fsm = match imported {
        Ok(imported) => imported.fsm,
        Err(error) => {
            let (message, span) = (&error.message, error.span);
            let remark = Remark { level: Level::ERROR, code: "", message, span, footers: vec![] };
            anstream::eprintln!("{}", remark.render(&path, &text));
            return Ok(Outcome::Faults);
        }
    };
    // A picture of a faulty machine helps to mend it, so faults do not stop the export.
    let errors = check(&fsm, Rules::Default).iter().filter(|found| found.is_error()).count();
    if errors > 0 {
        eprintln!("note: the machine has {}; see `fsm-scg check`", count_of(errors, "error"));
    }
    let contract = || Contract::compile(&fsm, source.as_deref());
    let exported = match to {
        Target::Project(framework) => {
            return contract().await?.write_project(framework, place, &calls);
        }
        Target::Artifact(artifact) => contract().await?.artifact(artifact)?,
        Target::Remix => contract().await?.remix_link().into_bytes(),
        Target::Text(Format::Solidity) => solidity(&fsm).into_bytes(),
        Target::Text(format) => export(&fsm, format).into_bytes(),
        Target::Png => crate::png::from_svg(&export(&fsm, Format::Svg))?,
    };
    match out {
        Some(out) => fs::write(&out, exported).with_context(|| cannot_write(&out))?,
        None => write_stdout(&exported)?,
    }
    Ok(Outcome::Fine)
}

fn cannot_write(path: &Path) -> String {
    format!("cannot write {}", display_name(path))
}

fn write_stdout(bytes: &[u8]) -> io::Result<()> {
    match io::stdout().write_all(bytes) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        written => written,
    }
}

/// The contract, with a line on stderr for whatever is left open or is not printed as written.
fn solidity(fsm: &Fsm) -> String {
    let Printed { source, holes, notes, .. } = print(fsm);
    let remarks = notes.iter().map(|note| ("note", note));
    for (kind, text) in remarks.chain(holes.iter().map(|hole| ("hole", &hole.message))) {
        eprintln!("{kind}: {}", text.replace(char::is_control, " "));
    }
    source
}
