#!/usr/bin/env bash
# Prints the share of each library file's lines that the tests run, and fails if the whole is under 90%.
# With no flags it runs the C tests, on the fake driver and on PoCL. build-coverage/lines/ shows each line.
#
# usage: scripts/coverage.sh [CTEST_FLAG...]
set -euo pipefail
cd "$(dirname "$0")/.."

readonly least_percent=90 folder=build-coverage
jobs=$(getconf _NPROCESSORS_ONLN)
if ! command -v gcovr >/dev/null; then
    echo "coverage.sh: gcovr is not installed; run scripts/setup.sh coverage" >&2
    exit 1
fi
(($#)) || set -- --label-regex '^(fake|driver)$' --label-exclude '^(cli|dropin)$'

read -ra flags <<<"${CMAKE_FLAGS:-}"
cmake --preset coverage --log-level=WARNING "${flags[@]}" >/dev/null
cmake --build --preset coverage --parallel "$jobs"

# Counts add up from run to run, and the notes of a source that is gone would count as lines never run.
find "$folder" -name '*.gcda' -delete
find "$folder/src" -name '*.gcno' | while read -r notes; do
    source=${notes#*.dir/}
    [[ -f src/${source%.gcno} ]] || rm "$notes"
done
scripts/on-driver.sh pocl ctest --preset coverage --parallel "$jobs" --progress "$@"

mkdir -p "$folder/lines"
gcovr --root . --filter src/ --no-markers -j "$jobs" --fail-under-line "$least_percent" \
    --txt - --print-summary --html-details "$folder/lines/index.html" "$folder/src"
