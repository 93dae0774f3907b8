"""clinfo, which builds a program, lets its context go, and then asks for kinds of device that are absent."""

import os
import re
import shutil
import subprocess

import pytest


def lines(*command, **variables):
    done = subprocess.run(
        command, capture_output=True, text=True, timeout=120, env={**os.environ, **variables}
    )
    assert done.returncode == 0, done.stderr
    # A CPU's clock and free memory change from run to run.
    return re.sub(
        r"(?m)^ *(Max clock|Global memory size|Max memory allocation).*", "", done.stdout
    ).splitlines()


@pytest.mark.skipif(not shutil.which("clinfo"), reason="clinfo is not installed")
@pytest.mark.parametrize("form", ["layer", "library"])
def test_clinfo_prints_the_same_bare_cold_and_warm(form, tmp_path):
    def until_the_loader(found):
        return found[: next((i for i, line in enumerate(found) if "ICD loader" in line), None)]

    bare = until_the_loader(lines("clinfo"))
    assert any("clCreateContextFromType" in line for line in bare)
    command = [os.environ["CLUTCH_COMMAND"], "exec", "--", "clinfo"]
    for _ in ("cold", "warm"):
        assert until_the_loader(lines(*command, CLUTCH_DROPIN=form, CLUTCH_CACHE_DIR=str(tmp_path))) == bare
