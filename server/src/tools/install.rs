//! Installs one set of tools with conda, pip and npm.

use std::ffi::OsString;
use std::fs::{self, File, TryLockError};
use std::io::Write;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{env, iter};

use anyhow::{Context, bail, ensure};
use tokio::process::Command;

use super::child::installer;
use super::pins::{CONDA_PINS, NPM_PINS, PYTHON_PINS};
use super::{COMPLETE_MARKER, Progress, Report, ToolSet, Tools, http_client};

const MICROMAMBA_RELEASE: &str =
    "https://github.com/mamba-org/micromamba-releases/releases/download/2.9.0-0";
const DOWNLOAD_STALL: Duration = Duration::from_secs(60);
const LOCK_POLL: Duration = Duration::from_millis(250);
/// How much of a failed installer's output the error quotes.
const QUOTED_LINES: usize = 12;

pub(super) async fn install(
    tools: &Tools,
    set: ToolSet,
    progress: Report<'_>,
) -> anyhow::Result<()> {
    let say = |step: &str| {
        progress(Progress { message: format!("Installing {} (once): {step}", set.title()) });
    };
    let prefix = tools.prefix(set);
    let pins = tempfile::tempdir()?;
    let root = tools.root();
    fs::create_dir_all(root).with_context(|| {
        format!("cannot create {}; set FSM_SCG_TOOLS_DIR to another folder", root.display())
    })?;
    let _lock = lock(&prefix.with_extension("lock"), || say("waiting for another install")).await?;
    if tools.installed(set).is_some() {
        return Ok(());
    }
    if prefix.exists() {
        fs::remove_dir_all(&prefix)?;
    }
    write_pins(set, pins.path())?;

    let manager = package_manager(&tools.own_micromamba, || say("micromamba")).await?;
    say("programs from conda-forge");
    run(installer(manager)
        .args(["create", "--yes", "--quiet", "--override-channels", "--channel", "conda-forge"])
        .arg("--file")
        .arg(pins.path().join(CONDA_PINS))
        .arg("--prefix")
        .arg(&prefix))
    .await?;
    write_pins(set, &prefix)?;

    if prefix.join(PYTHON_PINS).exists() {
        say("Python packages");
        run(installer_in(&prefix, "python")?
            .args(["-m", "pip", "install", "--quiet", "--no-input", "--no-user", "--no-deps"])
            .args(["--requirement", PYTHON_PINS]))
        .await?;
    }
    if prefix.join(NPM_PINS).exists() {
        say("npm packages");
        run(installer_in(&prefix, "npm")?.args(["ci", "--ignore-scripts", "--no-audit"])).await?;
    }
    Ok(fs::write(prefix.join(COMPLETE_MARKER), "")?)
}

fn write_pins(set: ToolSet, folder: &Path) -> std::io::Result<()> {
    set.files().iter().try_for_each(|(name, text)| fs::write(folder.join(name), text))
}

/// Holds the lock until the file is dropped or this process ends.
pub(crate) async fn lock(path: &Path, on_wait: impl FnOnce()) -> anyhow::Result<File> {
    let file = File::create(path).with_context(|| format!("cannot create {}", path.display()))?;
    let mut on_wait = Some(on_wait);
    loop {
        match file.try_lock() {
            Ok(()) => return Ok(file),
            Err(TryLockError::WouldBlock) => on_wait.take().map_or((), |report| report()),
            Err(TryLockError::Error(error)) => return Err(error.into()),
        }
        tokio::time::sleep(LOCK_POLL).await;
    }
}

async fn package_manager(own: &Path, on_fetch: impl FnOnce()) -> anyhow::Result<PathBuf> {
    let candidates = ["micromamba", "mamba", "conda"].map(Path::new).into_iter().chain([own]);
    if let Some(found) = candidates.flat_map(which::which).next() {
        return Ok(found);
    }
    on_fetch();
    fetch_micromamba(own).await.context(
        "micromamba could not be fetched; install micromamba, mamba or conda and try again",
    )?;
    Ok(own.to_owned())
}

async fn fetch_micromamba(path: &Path) -> anyhow::Result<()> {
    let platform = match (env::consts::OS, env::consts::ARCH) {
        ("linux", "x86_64") => "linux-64",
        ("linux", "aarch64") => "linux-aarch64",
        ("macos", "x86_64") => "osx-64",
        ("macos", "aarch64") => "osx-arm64",
        (os, arch) => bail!("{os} on {arch} is not supported; use Linux, macOS or WSL"),
    };
    let client = http_client().connect_timeout(DOWNLOAD_STALL).read_timeout(DOWNLOAD_STALL);
    let request = client.build()?.get(format!("{MICROMAMBA_RELEASE}/micromamba-{platform}"));
    let program = request.send().await?.error_for_status()?.bytes().await?;
    let folder = path.parent().context("the cache folder has no path")?;
    fs::create_dir_all(folder)?;
    let mut file = tempfile::NamedTempFile::new_in(folder)?;
    file.write_all(&program)?;
    file.as_file().set_permissions(fs::Permissions::from_mode(0o755))?;
    file.persist(path)?;
    Ok(())
}

/// One of the prefix's own programs, which finds its interpreter there too.
fn installer_in(prefix: &Path, program: &str) -> anyhow::Result<Command> {
    let mut command = installer(prefix.join("bin").join(program));
    command.current_dir(prefix).env("PATH", path_with(prefix)?);
    Ok(command)
}

/// Our `PATH`, with the prefix's programs first.
pub fn path_with(prefix: &Path) -> anyhow::Result<OsString> {
    let inherited = env::var_os("PATH").unwrap_or_default();
    Ok(env::join_paths(iter::once(prefix.join("bin")).chain(env::split_paths(&inherited)))?)
}

async fn run(command: &mut Command) -> anyhow::Result<()> {
    let program = Path::new(command.as_std().get_program()).display().to_string();
    let output = command.output().await.with_context(|| format!("cannot start {program}"))?;
    let printed = [output.stdout, output.stderr].concat();
    let printed = String::from_utf8_lossy(&printed);
    let lines: Vec<_> = printed.lines().collect();
    let last = lines[lines.len().saturating_sub(QUOTED_LINES)..].join("\n");
    ensure!(output.status.success(), "{program} failed; check the network and try again:\n{last}");
    Ok(())
}
