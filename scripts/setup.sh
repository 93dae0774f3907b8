#!/usr/bin/env bash
# Installs what is missing for the named jobs, and says what. With nothing missing it is silent and changes nothing.
#
# usage: scripts/setup.sh [build] [driver] [model] [test] [lint] [oclgrind]
set -euo pipefail
cd "$(dirname "$0")/.."
exec >&2

readonly venv=.deps/venv
packages=()
modules=()

# Each need is probed for itself, not by its Debian name, so that any system which meets it passes.
has_program() { command -v "$1" >/dev/null; }
has_header() { echo "#include <$1>" | "${CC:-cc}" -M -x c - >/dev/null 2>&1; }
has_library() { PATH=$PATH:/sbin:/usr/sbin ldconfig -p 2>/dev/null | grep -F "$1 (" >/dev/null; }
has_module() { python3 -c "import $1" 2>/dev/null; }
has_file() { compgen -G "$1" >/dev/null; }

# need PACKAGE KIND NAME
need() { "has_$2" "$3" || packages+=("$1"); }

# need_python MODULE [REQUIREMENT]
need_python() {
    "$venv/bin/python" -c "import importlib.util as u, sys; sys.exit(not u.find_spec('$1'))" 2>/dev/null && return
    modules+=("${2:-$1}")
    "$venv/bin/python" -c "import pip" 2>/dev/null || need python3-venv module "venv, ensurepip"
}

need_pocl() {
    need pocl-opencl-icd file "/etc/OpenCL/vendors/pocl*.icd"
    need ocl-icd-libopencl1 library libOpenCL.so.1
}

needs_of_build() {
    need gcc program "${CC:-cc}"
    need libc6-dev header stdio.h
    need cmake program cmake
    need ninja-build program ninja
    need opencl-c-headers header CL/cl_icd.h
    need libxxhash-dev header xxhash.h
    need libcjson-dev header cjson/cJSON.h
    need libstb-dev header stb/stb_image.h
    need libcmocka-dev header cmocka.h
}

# A registered driver may have no device, and a working one may be unregistered, so ask the built command.
needs_of_driver() {
    build/bin/clutch devices >/dev/null 2>&1 || need_pocl
}

needs_of_model() {
    need_python huggingface_hub
}

needs_of_test() {
    need_pocl
    need g++ program "${CXX:-c++}"
    need pkg-config program pkg-config
    need ocl-icd-opencl-dev library libOpenCL.so
    need locales file /usr/share/i18n/locales/nl_NL
    need_python numpy
    need_python pytest
}

needs_of_lint() {
    need clang-format program clang-format
    need clang-tidy program clang-tidy
    need shellcheck program shellcheck
    need_python ruff ruff==0.17.8
    need_python mypy mypy==2.5.0
}

needs_of_oclgrind() {
    need oclgrind program oclgrind
}

install_packages() {
    local as_root=()
    if ((EUID != 0)); then as_root=(sudo); fi
    if ! has_program apt-get || ! has_program "${as_root[0]:-env}"; then
        echo "Install these Debian packages, or your system's equivalents, and try again: $*"
        exit 1
    fi
    echo "Installing system packages: $*"
    # One unreachable source fails the update, though the others may have all that is needed.
    "${as_root[@]}" apt-get update -qq || true
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -y -qq --no-install-recommends -o DPkg::Lock::Timeout=300 "$@" >/dev/null
}

install_modules() {
    echo "Installing Python packages into $venv: $*"
    "$venv/bin/python" -c "import pip" 2>/dev/null || python3 -m venv --clear "$venv"
    "$venv/bin/python" -m pip install --quiet --disable-pip-version-check "$@"
}

for job in "${@:-build}"; do
    if ! declare -F "needs_of_$job" >/dev/null; then
        echo "setup.sh: there is no job \"$job\"; choose from build, driver, model, test, lint and oclgrind"
        exit 2
    fi
    "needs_of_$job"
done
if ((${#packages[@]})); then
    mapfile -t packages <<<"$(printf '%s\n' "${packages[@]}" | sort -u)"
    install_packages "${packages[@]}"
fi
if ((${#modules[@]})); then install_modules "${modules[@]}"; fi
