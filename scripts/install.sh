# Installs what is missing. Sourced by the other scripts.
# shellcheck shell=bash

debian_packages() {
  local missing=() package as_root=()
  for package in "$@"; do
    [[ "$(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null)" == installed ]] || missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  ((EUID == 0)) || as_root=(sudo)
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}"
}

# conda_packages FOLDER PACKAGE...
conda_packages() {
  local folder="$PWD/$1" tool
  shift
  [[ "$(cat "$folder/.packages" 2>/dev/null)" != "$*" ]] || return 0
  if ! tool="$(type -P micromamba || type -P mamba || type -P conda)"; then
    echo "micromamba, mamba or conda is needed, to install from conda-forge: $*" >&2
    return 1
  fi
  rm -rf "$folder"
  "$tool" create --yes --prefix "$folder" --override-channels --channel conda-forge "$@"
  echo "$*" >"$folder/.packages"
}

# Appends, so that the environment's own Python and compilers shadow nothing.
test_tools() {
  conda_packages .tools/env nvim=0.12 pytest ruff stylua lua-language-server
  tools="$PWD/.tools/env/bin"
  PATH="$PATH:$tools"
}
