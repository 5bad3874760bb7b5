#!/usr/bin/env bash
# Installs loadlint for action.yml. `download` tries the release that LOADLINT_VERSION names. If there is none, it
# gives a cache key, and `build` compiles the action's own source unless the cache has restored a binary.
set -euo pipefail

prefix=$RUNNER_TEMP/loadlint

download() {
  local cpu=arm64 archive scratch
  [[ $(uname -m) != x86_64 ]] || cpu=x64
  archive=loadlint-$(uname -s | tr '[:upper:]' '[:lower:]')-$cpu.tar.gz
  scratch=$(mktemp -d "$RUNNER_TEMP/download.XXXXXX")
  cd "$scratch"

  if [[ $LOADLINT_VERSION != v[0-9]* ]] || ! fetch SHA256SUMS || ! fetch "$archive"; then
    echo "No released $archive was found for this revision, so loadlint is built from source."
    echo "cache-key=${archive%.tar.gz}-$(source_hash)" >>"$GITHUB_OUTPUT"
  elif grep -qxF "$(shasum -a 256 "$archive")" SHA256SUMS; then
    mkdir -p "$prefix/bin"
    tar -xzf "$archive" -C "$prefix/bin" loadlint
  else
    echo "error: $archive does not match its checksum" >&2
    exit 2
  fi
  echo "$prefix/bin" >>"$GITHUB_PATH"
}

fetch() {
  curl --fail --silent --show-error --location --retry 3 --output "$1" "$LOADLINT_RELEASES/$LOADLINT_VERSION/$1"
}

# The action's folder has no git history, so the content of its source identifies a build.
source_hash() {
  cd "$GITHUB_ACTION_PATH"
  find Cargo.toml Cargo.lock build.rs src rules -type f -exec shasum -a 256 {} + | sort | shasum -a 256 | cut -c 1-32
}

build() {
  [[ -x $prefix/bin/loadlint ]] || cargo install --locked --path "$GITHUB_ACTION_PATH" --root "$prefix"
}

case $1 in
  download) download ;;
  build) build ;;
  *) echo "usage: install.sh download|build" >&2 && exit 2 ;;
esac
