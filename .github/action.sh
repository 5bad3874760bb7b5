#!/usr/bin/env bash
# Runs `loadlint check` for action.yml. The inputs arrive in variables and are never evaluated.
set -euo pipefail

command=(loadlint check "$@")

case ${LOADLINT_FAIL_ON_INCOMPLETE:-false} in
  true) command+=(--fail-on-incomplete) ;;
  false) ;;
  *)
    echo "fail-on-incomplete must be true or false" >&2
    exit 2
    ;;
esac

# xargs splits words and honours quotes, and expands nothing.
words=$(xargs printf '%s\n' <<<"${LOADLINT_ARGS:-}")
while IFS= read -r word; do
  [[ -z $word ]] || command+=("$word")
done <<<"$words"

command+=(--)
while IFS= read -r path; do
  [[ -z $path ]] || command+=("$path")
done <<<"${LOADLINT_PATHS:-}"

exec "${command[@]}"
