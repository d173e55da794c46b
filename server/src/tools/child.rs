//! Starts other programs without our environment, where any variable may hold an API key.

use std::env;
use std::ffi::OsStr;
use std::process::Stdio;

use tokio::process::Command;

const BASIC_VARIABLES: &[&str] = &["PATH", "HOME", "USER", "TMPDIR", "LANG", "LD_LIBRARY_PATH"];

/// How package managers are told of mirrors, proxies and certificates, in upper case.
const INSTALLER_PREFIXES: &[&str] = &["CONDA", "MAMBA", "PIP_", "NPM_CONFIG_", "XDG_", "SSL_CERT_"];
const INSTALLER_SUFFIXES: &[&str] = &["_PROXY", "_CA_BUNDLE", "_CA_CERTS"];

/// A command that inherits only basic variables, reads no stdin and is killed when dropped.
pub fn command(program: impl AsRef<OsStr>) -> Command {
    let mut command = Command::new(program);
    command.env_clear().envs(variables(|name| BASIC_VARIABLES.contains(&name)));
    // Packages in the user's home folder would shadow the pinned ones.
    command.env("PYTHONNOUSERSITE", "1").stdin(Stdio::null()).kill_on_drop(true);
    command
}

/// A [`command`] that also inherits the settings of package managers.
pub(super) fn installer(program: impl AsRef<OsStr>) -> Command {
    downloader(program, &[])
}

/// A [`command`] that can reach the network as package managers do, and that also inherits the
/// variables that start with one of `prefixes`.
pub fn downloader(program: impl AsRef<OsStr>, prefixes: &[&str]) -> Command {
    let mut command = command(program);
    command.envs(variables(|name| {
        let name = name.to_uppercase();
        INSTALLER_PREFIXES.iter().chain(prefixes).any(|prefix| name.starts_with(prefix))
            || INSTALLER_SUFFIXES.iter().any(|suffix| name.ends_with(suffix))
    }));
    command
}

fn variables(
    wanted: impl Fn(&str) -> bool,
) -> impl Iterator<Item = (impl AsRef<OsStr>, impl AsRef<OsStr>)> {
    env::vars_os().filter(move |(name, _)| name.to_str().is_some_and(&wanted))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn children_do_not_inherit_unknown_variables() {
        assert!(env::var_os("CARGO_PKG_NAME").is_some());
        for mut child in [command("env"), installer("env")] {
            let seen = String::from_utf8(child.output().await.unwrap().stdout).unwrap();
            assert!(seen.contains("PATH=") && !seen.contains("CARGO_PKG_NAME"));
        }
    }
}
