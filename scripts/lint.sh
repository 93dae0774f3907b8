#!/usr/bin/env bash
# Checks the format and lints all code, or only the named files. `make lint` installs the tools first.
#
# usage: [BUILD_DIR=build] scripts/lint.sh [FILE...]
set -euo pipefail

root=$(cd "$(dirname "$0")/.." && pwd -P)
files=()
for file in "$@"; do
    files+=("$(realpath -e --relative-to="$root" -- "$file")")
done
cd "$root"
if ((${#files[@]} == 0)); then
    mapfile -d '' files < <(find . \( -name '.?*' ! -name .ci -o -path './build' -o -path './build-*' \) -prune \
        -o -type f -printf '%P\0' | sort -z)
fi
PATH=$root/.deps/venv/bin:$PATH
readonly build=${BUILD_DIR:-build}
if [[ ! -f $build/compile_commands.json ]]; then
    echo "lint.sh: $build is not configured; run \`make lint\`, or set BUILD_DIR" >&2
    exit 2
fi

formatted=() compiled=() shell=() python=() typed=()
for file in "${files[@]}"; do
    case $file in
    *.c | *.cpp)
        formatted+=("$file")
        # A file for another platform has no command to be checked with.
        if grep -qF "$root/$file\"" "$build/compile_commands.json"; then compiled+=("$file"); fi
        ;;
    *.h | *.hpp) formatted+=("$file") ;;
    *.sh | .ci/run) shell+=("$file") ;;
    tests/*.py) python+=("$file") ;;
    *.py) python+=("$file") typed+=("$file") ;;
    esac
done

# Each file's findings are printed whole, and only if it fails.
tidy() {
    # shellcheck disable=SC2016 # The inner shell expands these.
    printf '%s\0' "$@" | xargs -0 -n 1 -P "$(getconf _NPROCESSORS_ONLN)" \
        sh -c 'said=$(clang-tidy --quiet -p "$0" "$1" 2>&1) || { printf "%s\n" "$said"; exit 1; }' "$build"
}

failed=()
# check "COMMAND" FILE...
check() {
    local command
    read -ra command <<<"$1"
    shift
    if (($#)) && ! "${command[@]}" "$@"; then failed+=("${command[*]}"); fi
}

check "clang-format --dry-run --Werror" "${formatted[@]}"
check "shellcheck" "${shell[@]}"
check "ruff check --quiet" "${python[@]}"
check "ruff format --quiet --diff" "${python[@]}"
check "mypy --strict --ignore-missing-imports --no-error-summary" "${typed[@]}"
check "tidy" "${compiled[@]}"

if ((${#failed[@]})); then
    printf 'lint.sh: failed: %s\n' "${failed[@]}" >&2
    exit 1
fi
