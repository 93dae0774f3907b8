#!/usr/bin/env bash
# Runs a command on one of the drivers that scripts/setup.sh installs.
#
# usage: scripts/on-driver.sh pocl|oclgrind|rusticl|intel|pocl7 COMMAND [ARG...]
set -euo pipefail
source "$(dirname "$0")/places.sh"

unset CLUTCH_LIBRARY CLUTCH_DEVICE OCL_ICD_FILENAMES
# With the device named, a driver that does not load is an error, and no other stands in for it.
case ${1:-} in
pocl)
    needed=/etc/OpenCL/vendors/pocl.icd
    export OCL_ICD_VENDORS=$needed
    ;;
oclgrind)
    # The `oclgrind` launcher preloads its library, which a program that loads OpenCL at run time never calls.
    prefix=$(dirname "$(dirname "$(command -v oclgrind || echo /usr/bin/oclgrind)")")
    needed=$(find "$prefix"/lib* -maxdepth 3 -name liboclgrind-rt.so -print -quit 2>/dev/null || true)
    export CLUTCH_LIBRARY=$needed
    ;;
rusticl)
    needed=/etc/OpenCL/vendors/rusticl.icd
    export OCL_ICD_VENDORS=$needed RUSTICL_ENABLE=llvmpipe CLUTCH_DEVICE=rusticl
    ;;
intel)
    needed=$intel_registration
    export OCL_ICD_VENDORS=${needed%/*} CLUTCH_DEVICE="Intel(R) OpenCL"
    ;;
pocl7)
    needed=$pocl7_registration
    export OCL_ICD_VENDORS=$needed
    ;;
*)
    echo "usage: $0 pocl|oclgrind|rusticl|intel|pocl7 COMMAND [ARG...]" >&2
    exit 2
    ;;
esac
if [[ ! -f $needed ]]; then
    echo "on-driver.sh: $1 is not installed; run scripts/setup.sh ${1/%pocl/tests}" >&2
    exit 1
fi
exec "${@:2}"
