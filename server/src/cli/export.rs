//! `fsm-scg export`: writes a machine in another format.

use std::fs;
use std::io::{self, IsTerminal, Write};
use std::path::PathBuf;

use anyhow::Context;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use shared::check::{Rules, check};
use shared::exchange::{Format, export};
use shared::fsm::Fsm;
use shared::print::{Printed, print};
use shared::text::count_of;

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
    /// Write to this file instead of stdout
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
}

#[derive(Clone, Copy, PartialEq)]
enum Target {
    Text(Format),
    Png,
}

fn formats() -> impl TypedValueParser<Value = Target> {
    let names = Format::ALL.map(Format::name).into_iter().chain(["png"]);
    PossibleValuesParser::new(names)
        .map(|name| name.to_lowercase().parse().map_or(Target::Png, Target::Text))
}

pub fn run(Arguments { fsm: path, to, out }: Arguments) -> anyhow::Result<Outcome> {
    let out = out.filter(|out| out.as_os_str() != "-");
    let would_print_pixels = to == Target::Png && out.is_none() && io::stdout().is_terminal();
    anyhow::ensure!(!would_print_pixels, "a PNG cannot be shown here; name a file with --out");
    if let Some(Ok(out)) = out.as_ref().map(fs::canonicalize) {
        let is_input = fs::canonicalize(&path).is_ok_and(|input| input == out);
        anyhow::ensure!(!is_input, "--out would overwrite the machine; name another file");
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
    let exported = match to {
        Target::Text(Format::Solidity) => solidity(&fsm).into_bytes(),
        Target::Text(format) => export(&fsm, format).into_bytes(),
        Target::Png => crate::png::from_svg(&export(&fsm, Format::Svg))?,
    };
    match out {
        Some(out) => {
            fs::write(&out, exported)
                .with_context(|| format!("cannot write {}", display_name(&out)))?;
        }
        None => match io::stdout().write_all(&exported) {
            Err(error) if error.kind() != io::ErrorKind::BrokenPipe => return Err(error.into()),
            _ => {}
        },
    }
    Ok(Outcome::Fine)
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
