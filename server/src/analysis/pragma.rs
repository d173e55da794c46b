//! Picks the compilers that a source's version pragmas allow.

use std::ops::Range;

use semver::{Version, VersionReq};
use shared::solidity::without_comments_and_strings;

use super::project::Project;

/// The last release of each series, newest first, as in `server/tools/analysis/package.json`.
pub const COMPILERS: [Version; 5] = [
    Version::new(0, 8, 39),
    Version::new(0, 7, 6),
    Version::new(0, 6, 12),
    Version::new(0, 5, 17),
    Version::new(0, 4, 26),
];
/// Above the patch number of any release.
const PATCH_BOUND: u64 = 100;

pub struct Pragmas<'a> {
    source: &'a str,
    found: Vec<Pragma>,
}

struct Pragma {
    /// What stands between `pragma solidity` and the semicolon.
    range: Range<usize>,
    alternatives: Vec<VersionReq>,
}

/// How to compile a source.
pub struct Plan {
    /// In the order to try them; never empty.
    pub compilers: Vec<Version>,
    /// As long as the original, with every line where it was.
    pub source: String,
    pub note: Option<String>,
}

/// The files as one text, so that one plan covers them all.
pub fn joined(project: &Project) -> String {
    project.files.values().flat_map(|text| [text, "\n"]).collect()
}

impl Plan {
    /// The project whose [`joined`] text was planned, with its pragmas widened.
    pub fn apply(&self, project: &Project) -> Project {
        let (mut project, mut start) = (project.clone(), 0);
        for text in project.files.values_mut() {
            let end = start + text.len();
            self.source[start..end].clone_into(text);
            start = end + 1;
        }
        project
    }
}

impl<'a> Pragmas<'a> {
    pub fn read(source: &'a str) -> Self {
        let code = without_comments_and_strings(source);
        let mut found = Vec::new();
        let mut end = 0;
        for statement in code.split_inclusive(';') {
            end += statement.len();
            let after = statement.rsplit_once("pragma").map(|(_, after)| after.trim_start());
            if let Some(rest) = after.and_then(|after| after.strip_prefix("solidity"))
                && let Some(constraint) = rest.trim_start().strip_suffix(';')
            {
                let alternatives = constraint.split("||").filter_map(requirement).collect();
                found.push(Pragma { range: end - 1 - constraint.len()..end - 1, alternatives });
            }
        }
        Self { source, found }
    }

    /// Whether each pragma allows some release of that series, from that patch on.
    pub fn allow_from(&self, minor: u64, patch: u64) -> bool {
        let releases = || (patch..PATCH_BOUND).map(|patch| Version::new(0, minor, patch));
        self.found.iter().all(|pragma| releases().any(|release| pragma.allows(&release)))
    }

    pub fn plan(&self) -> Plan {
        let newest = vec![COMPILERS[0].clone()];
        let unchanged = |compilers, note| Plan { compilers, source: self.source.to_owned(), note };
        if self.found.is_empty() {
            return unchanged(newest, None);
        }
        let in_series: Vec<_> =
            COMPILERS.into_iter().filter(|compiler| self.allow_from(compiler.minor, 0)).collect();
        let Some(compiler) = in_series.first() else {
            let note = if self.found.len() == 1 {
                "No compiler here fits the pragma; Solidity 0.4 to 0.8 is supported."
            } else {
                "No one compiler from Solidity 0.4 to 0.8 fits all the pragmas."
            };
            return unchanged(newest, Some(note.into()));
        };
        let mut source = self.source.to_owned().into_bytes();
        let mut note = None;
        for pragma in self.found.iter().filter(|pragma| !pragma.allows(compiler)) {
            let written = self.source[pragma.range.clone()].trim();
            note.get_or_insert_with(|| {
                format!(
                    "The pragma asks for Solidity {written}; it was widened to use solc {compiler}."
                )
            });
            let constraint = &mut source[pragma.range.clone()];
            constraint.iter_mut().filter(|byte| **byte != b'\n').for_each(|byte| *byte = b' ');
            constraint[0] = b'*';
        }
        let compilers = in_series.iter().filter(|other| *other == compiler || self.allow(other));
        let source = String::from_utf8_lossy(&source).into_owned();
        Plan { compilers: compilers.cloned().collect(), source, note }
    }

    fn allow(&self, version: &Version) -> bool {
        self.found.iter().all(|pragma| pragma.allows(version))
    }
}

impl Pragma {
    fn allows(&self, version: &Version) -> bool {
        self.alternatives.iter().any(|alternative| alternative.matches(version))
    }
}

/// Solidity writes ranges as npm does: no commas, `a - b`, and a bare version is exact.
fn requirement(range: &str) -> Option<VersionReq> {
    let range = match range.split_once(" - ") {
        Some((low, high)) => format!(">={low} <={high}"),
        None => range.to_owned(),
    };
    let in_version = |character: char| character.is_ascii_digit() || ".xX*".contains(character);
    let mut comparators = Vec::new();
    let mut rest = range.trim();
    while !rest.is_empty() {
        let (operator, tail) = rest.split_at(rest.find(in_version)?);
        let (version, tail) = tail.split_at(tail.find(|c| !in_version(c)).unwrap_or(tail.len()));
        let is_exact = operator.is_empty() && version.starts_with(|c: char| c.is_ascii_digit());
        comparators.push(format!("{}{version}", if is_exact { "=" } else { operator }));
        rest = tail.trim_start();
    }
    VersionReq::parse(&comparators.join(",")).ok()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    #[test]
    fn the_compiler_follows_the_pragma() {
        for (source, series, widened) in [
            ("contract A {}", vec![8], false),
            ("pragma solidity ^0.8.0;", vec![8], false),
            ("pragma solidity 0.8.4;", vec![8], true),
            ("pragma solidity ^0.8.60;", vec![8], true),
            ("pragma solidity =0.6.12;", vec![6], false),
            ("pragma solidity >= 0.4.22<0.6;", vec![5, 4], false),
            ("pragma solidity >=0.7.0 <0.8.10;", vec![8, 7], true),
            ("pragma solidity 0.5.0 - 0.6.12;", vec![6, 5], false),
            ("pragma solidity ^0.4.24 || ~0.7;", vec![7, 4], false),
            ("pragma solidity 0.5.x;", vec![5], false),
            ("pragma solidity >=0.5.0; pragma solidity <0.6.0;", vec![5], false),
            ("// pragma solidity ^0.4.0;\npragma\n solidity /* é */ ^0.7.0;", vec![7], false),
            ("string constant A = 'pragma solidity 0.4.1;';", vec![8], false),
            ("pragma solidity ^0.9.0;", vec![8], false),
        ] {
            let plan = Pragmas::read(source).plan();
            let planned: Vec<_> = plan.compilers.iter().map(|compiler| compiler.minor).collect();
            assert_eq!((planned, plan.source != source), (series, widened), "{source}");
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]
        #[test]
        fn widening_moves_nothing(
            source in r#"(pragma solidity |0\.8\.4|0\.5|;|\^|\|\|| - |/\*|\*/|//|\n|"|\\|é| ){0,12}"#
        ) {
            let lengths = |text: &str| text.split('\n').map(str::len).collect::<Vec<_>>();
            prop_assert_eq!(lengths(&Pragmas::read(&source).plan().source), lengths(&source));
        }
    }
}
