#!/usr/bin/env bash
# Runs a command with Oclgrind as Clutch's only driver, and fails if Oclgrind reports anything.
#
# usage: scripts/oclgrind.sh COMMAND [ARG...]
set -euo pipefail

# Oclgrind leaves the exit status alone, and each process empties the log that it opens; a pipe keeps them all.
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
mkfifo "$scratch/pipe"
cat "$scratch/pipe" >"$scratch/log" &
exec 3>"$scratch/pipe"

status=0
OCLGRIND_LOG=$scratch/pipe OCLGRIND_CHECK_API=1 OCLGRIND_DATA_RACES=1 OCLGRIND_MAX_ERRORS=20 \
    "$(dirname "$0")/on-driver.sh" oclgrind "$@" 3>&- || status=$?
exec 3>&-
wait

if [[ -s $scratch/log ]]; then
    cat "$scratch/log" >&2
    echo "oclgrind.sh: Oclgrind reported the faults above" >&2
    exit 1
fi
exit "$status"
