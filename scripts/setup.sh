# shellcheck shell=bash
# Installs the pinned build tools under the user's cache folder. Sourced by ./task.

MICROMAMBA_VERSION=2.9.0-0
CACHE=${XDG_CACHE_HOME:-$HOME/.cache}/fsm-scg

step() { printf '\033[1m==> %s\033[0m\n' "$*" >&2; }
fail() { printf 'error: %s\n' "$*" >&2; exit 2; }
fingerprint() { cat "$@" | cksum | cut -d' ' -f1; }

conda_platform() {
  case "$(uname -s)-$(uname -m)" in
    Linux-x86_64) echo linux-64 ;;
    Linux-aarch64) echo linux-aarch64 ;;
    Darwin-x86_64) echo osx-64 ;;
    Darwin-arm64) echo osx-arm64 ;;
    *) fail "$(uname -sm) is not supported; use Linux, macOS or WSL" ;;
  esac
}

# Prints the path of micromamba, mamba or conda, and fetches micromamba if there is none.
package_manager() {
  local own=$CACHE/bin/micromamba name platform
  for name in micromamba mamba conda "$own"; do
    type -P "$name" && return
  done
  platform=$(conda_platform) || exit
  step "Fetching micromamba $MICROMAMBA_VERSION"
  mkdir -p "$CACHE/bin"
  curl --fail --location --progress-bar --output "$own.part" \
    "https://github.com/mamba-org/micromamba-releases/releases/download/$MICROMAMBA_VERSION/micromamba-$platform" ||
    fail "micromamba could not be fetched; install micromamba, mamba or conda and try again"
  chmod +x "$own.part"
  mv "$own.part" "$own"
  echo "$own"
}

# The packages of environment.yml at one indentation: conda's at two spaces, pip's at six.
pins() { sed -n "/^dependencies:/,\$s/^$1- \([^:]*\)\$/\1/p" environment.yml; }

use_build_tools() {
  local prefix manager
  prefix=$CACHE/build-$(fingerprint environment.yml)
  # The marker is written last, so an interrupted install starts again.
  if [ ! -f "$prefix/.complete" ]; then
    manager=$(package_manager) || exit
    step "Installing Rust, Trunk and Node (once)"
    rm -rf "$prefix"
    # Only `create` can leave out the user's other channels in all three managers.
    pins '  ' | xargs "$manager" create --yes --override-channels --channel conda-forge \
      --prefix "$prefix" >&2
    pins '      ' | xargs "$prefix/bin/python" -m pip install --quiet --no-user >&2
    touch "$prefix/.complete"
  fi
  export PATH=$prefix/bin:$PATH
}

# Trunk needs the wasm-bindgen program at exactly the version of the crate.
use_wasm_bindgen() {
  local version root
  version=$(sed -n '/^name = "wasm-bindgen"$/{n;s/version = "\(.*\)"/\1/p;}' Cargo.lock)
  root=$CACHE/wasm-bindgen-$version
  if [ ! -x "$root/bin/wasm-bindgen" ]; then
    step "Building wasm-bindgen $version (once)"
    CARGO_PROFILE_RELEASE_OPT_LEVEL=1 \
      cargo install wasm-bindgen-cli --version "$version" --bin wasm-bindgen --locked --root "$root"
  fi
  export PATH=$root/bin:$PATH
}

# Runs `npm ci` in a folder when its lock file has changed.
use_npm_packages() {
  local folder=$1 wanted
  wanted=$(fingerprint "$folder/package-lock.json")
  [ "$(cat "$folder/node_modules/.complete" 2>/dev/null)" = "$wanted" ] && return
  step "Installing the npm packages of $folder"
  npm ci --prefix "$folder" --ignore-scripts --no-audit --no-fund >&2
  echo "$wanted" >"$folder/node_modules/.complete"
}

installed_browser() {
  local name
  for name in chromium chromium-browser google-chrome \
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome"; do
    type -P "$name" && return
  done
}

# Sets CHROMIUM to an installed browser, or leaves it empty for Playwright's own pinned one.
use_browser() {
  export CHROMIUM=${CHROMIUM:-$(installed_browser)}
  [ -n "$CHROMIUM" ] && return
  step "Installing Chromium (once)"
  # As root on Debian, apt also brings the libraries and fonts that a bare machine lacks.
  if [ "$(id -u)" = 0 ] && grep -qx 'ID=debian' /etc/os-release 2>/dev/null; then
    apt-get update -q >&2
    apt-get install -qy chromium fonts-noto-cjk fonts-noto-color-emoji >&2
    CHROMIUM=$(installed_browser)
  else
    e2e/node_modules/.bin/playwright install --only-shell chromium >&2
  fi
}
