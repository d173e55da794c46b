//! Where a Foundry or Hardhat project keeps its sources, libraries and settings.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, anyhow, ensure};
use serde::Deserialize;
use walkdir::{DirEntry, WalkDir};

use super::imports::{Remapping, is_relative};
use crate::analysis::Settings;
use crate::cli::input::read_text;

/// How many files and folders are looked at in search of sources.
pub const MAX_FOLDER_ENTRIES: usize = 20_000;
const ROOT_MARKS: [&str; 3] = ["foundry.toml", "remappings.txt", "package.json"];
const PACKAGES: &str = "node_modules";
const NOT_SOURCES: [&str; 8] =
    [PACKAGES, "test", "tests", "script", "scripts", "out", "cache", "artifacts"];

pub struct Layout {
    root: PathBuf,
    sources: Vec<PathBuf>,
    libraries: Vec<PathBuf>,
    /// Of two that fit equally, the later one holds.
    remappings: Vec<Remapping>,
    pub settings: Settings,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct FoundryFile {
    profile: Profiles,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Profiles {
    default: Profile,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Profile {
    src: Option<String>,
    libs: Option<Vec<String>>,
    remappings: Vec<String>,
    optimizer: Option<bool>,
    #[serde(alias = "optimizer-runs")]
    optimizer_runs: Option<u32>,
    #[serde(alias = "via-ir", alias = "viaIR")]
    via_ir: Option<bool>,
    #[serde(alias = "evm-version")]
    evm_version: Option<String>,
}

impl Layout {
    /// That of the nearest project above `path`. The remappings of `flags` start from `here`.
    pub fn around(path: &Path, flags: &[Remapping], here: &Path) -> anyhow::Result<Self> {
        let folder = if path.is_dir() { path } else { path.parent().unwrap_or(path) };
        let is_root = |folder: &&Path| ROOT_MARKS.iter().any(|mark| folder.join(mark).is_file());
        let marked = folder.ancestors().find(is_root);
        let root = marked.unwrap_or(if path.starts_with(here) { here } else { folder }).to_owned();
        let profile = Profile::of(&root)?;
        // Outside Foundry, `lib` is as likely to hold the user's own files.
        let is_foundry = ROOT_MARKS[..2].iter().any(|mark| root.join(mark).is_file());
        let libs = profile.libs.clone().unwrap_or(Vec::from_iter(is_foundry.then(|| "lib".into())));
        let libraries: Vec<_> =
            libs.iter().filter_map(|it| root.join(it).canonicalize().ok()).collect();

        let mut remappings = Vec::new();
        for folder in libraries.iter().filter(|folder| !folder.ends_with(PACKAGES)) {
            remappings.extend(offered_by_libraries(folder));
        }
        remappings.extend(profile.remappings(&root)?);
        remappings.extend(flags.iter().map(|flag| flag.clone().relative_to(here)));
        let sources = profile.src.iter().map(String::as_str).chain(["src", "contracts"]);
        Ok(Self {
            sources: sources.filter_map(|name| root.join(name).canonicalize().ok()).collect(),
            settings: Settings {
                optimize: profile.optimizer.or(profile.optimizer_runs.map(|runs| runs > 0)),
                optimizer_runs: profile.optimizer_runs,
                via_ir: profile.via_ir,
                evm_version: profile.evm_version,
            },
            root,
            libraries,
            remappings,
        })
    }

    /// The user's own sources in a folder. At the project's root, those of its source folder.
    pub fn sources_in(&self, folder: &Path) -> anyhow::Result<Vec<PathBuf>> {
        let preferred = self.sources.iter().filter(|_| folder == self.root);
        for folder in preferred.map(PathBuf::as_path).chain([folder]) {
            let found = self.walk(folder)?;
            if !found.is_empty() {
                return Ok(found);
            }
        }
        Err(anyhow!("{} has no Solidity file", folder.display()))
    }

    fn walk(&self, folder: &Path) -> anyhow::Result<Vec<PathBuf>> {
        let is_wanted = |entry: &DirEntry| {
            let name = entry.file_name().to_string_lossy();
            let is_left_out = name.starts_with('.')
                || NOT_SOURCES.contains(&&*name)
                || name.ends_with(".t.sol")
                || name.ends_with(".s.sol")
                || self.libraries.iter().any(|library| library == entry.path());
            entry.depth() == 0 || !is_left_out
        };
        let mut found = Vec::new();
        for (count, entry) in WalkDir::new(folder).into_iter().filter_entry(is_wanted).enumerate() {
            ensure!(
                count <= MAX_FOLDER_ENTRIES,
                "{} holds more than {MAX_FOLDER_ENTRIES} files; name the folder of the contracts",
                folder.display()
            );
            let path = entry?.into_path();
            if is_source(&path) {
                found.push(path.canonicalize()?);
            }
        }
        found.sort();
        found.dedup();
        Ok(found)
    }

    /// Where an import leads. A remapped one leads somewhere even if no file is there, so that
    /// solc names the missing file instead of taking our own OpenZeppelin for it.
    pub fn resolve(&self, importer: &Path, import: &str) -> Option<PathBuf> {
        let folder = importer.parent()?;
        let real = |path: PathBuf| path.canonicalize().ok().filter(|path| is_source(path));
        if is_relative(import) {
            return real(folder.join(import));
        }
        let remapped = self.remappings.iter().filter_map(|it| it.apply(importer, import));
        if let Some((_, path)) = remapped.max_by_key(|(fit, _)| *fit) {
            return real(path.clone()).or(Some(path));
        }
        let packages = folder.ancestors().map(|folder| folder.join(PACKAGES));
        let mut bases = [self.root.clone()].into_iter().chain(packages).chain([folder.to_owned()]);
        bases.find_map(|base| real(base.join(import)))
    }

    pub fn is_library(&self, path: &Path) -> bool {
        let mut parts = path.strip_prefix(&self.root).unwrap_or(path).components();
        parts.any(|part| part.as_os_str() == PACKAGES)
            || self.libraries.iter().any(|library| path.starts_with(library))
    }
}

/// An import opens nothing else, so it cannot print a key file in an error.
pub fn is_source(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "sol") && path.is_file()
}

/// As in Foundry, a library answers to its folder's name and brings its own remappings.
fn offered_by_libraries(folder: &Path) -> Vec<Remapping> {
    let mut libraries: Vec<_> =
        fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path()).collect();
    libraries.sort();
    let (mut own, mut named) = (Vec::new(), Vec::new());
    for library in libraries {
        // A library's broken settings matter only if an import is then not found, which is reported.
        own.extend(
            Profile::of(&library).and_then(|it| it.remappings(&library)).unwrap_or_default(),
        );
        let name = library.file_name().unwrap_or_default().to_string_lossy();
        let has = |inner: &&str| library.join(inner).is_dir();
        let inner = ["src", "contracts"].into_iter().filter(has).collect::<Vec<_>>();
        let sources = inner.first().map(|sources| format!("{name}/={sources}/"));
        let spelled_out = inner.iter().map(|sources| format!("{name}/{sources}/={sources}/"));
        let lines = spelled_out.chain([sources.unwrap_or(format!("{name}/=./"))]);
        let parsed = lines.filter_map(|line| line.parse::<Remapping>().ok());
        named.extend(parsed.map(|remapping| remapping.relative_to(&library)));
    }
    own.extend(named);
    own
}

impl Profile {
    fn of(root: &Path) -> anyhow::Result<Self> {
        let path = root.join("foundry.toml");
        let file = toml::from_str::<FoundryFile>(&text_if_any(&path)?);
        Ok(file.with_context(|| format!("cannot read {}", path.display()))?.profile.default)
    }

    /// Its own, then those of `remappings.txt`.
    fn remappings(&self, root: &Path) -> anyhow::Result<Vec<Remapping>> {
        let listed = text_if_any(&root.join("remappings.txt"))?;
        let lines = self.remappings.iter().map(String::as_str).chain(listed.lines()).map(str::trim);
        let parse = |line: &str| match line.parse::<Remapping>() {
            Ok(remapping) => Ok(remapping.relative_to(root)),
            Err(error) => Err(anyhow!("in the remappings of {}: {error}", root.display())),
        };
        lines.filter(|line| !line.is_empty() && !line.starts_with('#')).map(parse).collect()
    }
}

fn text_if_any(path: &Path) -> anyhow::Result<String> {
    if path.is_file() { read_text(path) } else { Ok(String::new()) }
}
