# shellcheck shell=bash
# Runs the steps of a script, and says how long each took.

# Usage: step NAME COMMAND...
step() {
  local name=$1 began=$SECONDS took
  shift
  "$@"
  took=$((SECONDS - began))
  printf '== %2d:%02d  %s\n' $((took / 60)) $((took % 60)) "$name"
}

# Runs a command with the compiler that has the wasm target.
with_page_tools() (
  use_page_tools
  "$@"
)
