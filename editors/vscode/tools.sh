# Installs what the scripts in this folder need. Sourced by them, with this folder as the current one.
# shellcheck shell=bash source-path=SCRIPTDIR
source ../../scripts/install.sh

# Puts Node.js 22 or later and the programs of the locked npm packages on PATH.
node_tools() {
  local version
  version="$(node --version 2>/dev/null || true)"
  if ! [[ "$version" =~ ^v([0-9]+) ]] || ((BASH_REMATCH[1] < 22)); then
    conda_packages .tools/node nodejs=22
    PATH="$PWD/.tools/node/bin:$PATH"
  fi
  if ! cmp -s package-lock.json node_modules/.installed-lock; then
    npm ci --ignore-scripts --no-audit --no-fund
    cp package-lock.json node_modules/.installed-lock
  fi
  PATH="$PWD/node_modules/.bin:$PATH"
}
