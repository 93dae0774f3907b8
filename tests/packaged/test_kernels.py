"""Each program builds bare and through Clutch to the same kernels and signatures, and then hits.

Set CLUTCH_TEST_ALL_KERNELS for all of darktable's programs, which take many minutes on a CPU.
"""

import os
import subprocess
from pathlib import Path

import pytest

HERE = Path(__file__).parent
KEPT = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "clutch-ci"
DARKTABLE = KEPT / "packaged/usr/share/darktable/kernels"
SOME_OF_DARKTABLE = ["atrous.cl", "bloom.cl", "blurs.cl", "liquify.cl", "negadoctor.cl", "sharpen.cl"]


@pytest.fixture(autouse=True)
def isolated(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("CLUTCH_CACHE", raising=False)
    monkeypatch.setenv("CLUTCH_CACHE_DIR", str(tmp_path / "cache"))
    monkeypatch.setenv("POCL_CACHE_DIR", f"{os.environ.get('CLUTCH_TEST_DRIVER_CACHE', tmp_path)}-pocl")


def describe(mode, path, options):
    """The lines of each kind, sorted."""
    done = subprocess.run([os.environ["DESCRIBE"], mode, path, options], capture_output=True, text=True)
    assert done.returncode == 0, f"{path}, {mode}: {done.stderr}"
    lines = {"origin": [], "kernel": [], "size": [], "device": []}
    for line in sorted(set(done.stdout.splitlines()) - {""}):
        kind, rest = line.split(" ", 1)
        lines[kind].append(rest)
    return lines


def compare(path, options):
    """Returns the sizes that Clutch read from the source, which the bare compiler has confirmed."""
    cold, warm = describe("clutch", path, options), describe("clutch", path, options)
    assert (cold.pop("origin"), warm.pop("origin")) == (["compiled"], ["cached"]), path
    assert warm == cold, path
    checks = "".join(f"\ntypedef char confirmed{i}[{size} ? 1 : -1];" for i, size in enumerate(cold["size"]))
    Path("bare.source").write_bytes(Path(path).read_bytes() + checks.encode())
    assert cold["kernel"] == describe("bare", "bare.source", options)["kernel"] != [], path
    return cold["size"]


def compare_all_of(client):
    python = "/usr/bin/python3"
    if not Path(python).exists() or subprocess.run([python, "-c", "import pyopencl, mako"]).returncode:
        pytest.skip("Debian's python3-pyopencl is not installed")
    # The client only has to give its sources, so it runs on PoCL, whichever driver is under test.
    variables = {name: value for name, value in os.environ.items() if name != "OCL_ICD_FILENAMES"}
    variables |= {
        "LD_PRELOAD": os.environ["CAPTURE"],
        "OCL_ICD_VENDORS": "pocl.icd",
        "PYOPENCL_NO_CACHE": "1",
    }
    subprocess.run(
        [python, "-B", HERE / "clients.py", client],
        env=variables | {"XDG_CACHE_HOME": os.getcwd()},
        check=True,
    )
    programs = {
        (path.read_text(), path.with_suffix(".options").read_text()): path for path in Path().glob("*.cl")
    }
    assert len(programs) >= 3
    return {size for (_, options), path in programs.items() for size in compare(path, options)}


def test_pyopencl():
    assert "sizeof(pair) == 8" in compare_all_of("pyopencl")


def test_clblast():
    assert {"sizeof(real_arg) == 4", "sizeof(real_arg) == 8"} <= compare_all_of("clblast")


def darktable_programs():
    if not os.environ.get("CLUTCH_TEST_ALL_KERNELS"):
        return SOME_OF_DARKTABLE
    lines = (DARKTABLE / "programs.conf").read_text().splitlines()
    return [line.split()[0] for line in lines if line.strip() and not line.startswith("#")]


@pytest.mark.parametrize("name", darktable_programs())
def test_darktable(name):
    if not DARKTABLE.exists():
        pytest.skip("darktable's kernels are not unpacked; run scripts/setup.sh tests")
    compare(DARKTABLE / name, f"-w -cl-fast-relaxed-math -DUNKNOWN=1 -I{DARKTABLE}")


def test_random123():
    if not Path("/usr/include/Random123").exists():
        pytest.skip("librandom123-dev is not installed")
    # Its folder alone is searched, so the host's headers that it names in skipped branches are missing.
    Path("headers").mkdir()
    Path("headers/Random123").symlink_to("/usr/include/Random123")
    Path("draw.cl").write_text(
        "#include <Random123/philox.h>\n"
        "kernel void draw(global uint *out, uint seed) {\n"
        "    philox4x32_ctr_t counter = {{get_global_id(0)}};\n"
        "    philox4x32_key_t key = {{seed}};\n"
        "    out[get_global_id(0)] = philox4x32(counter, key).v[0];\n"
        "}\n"
    )
    compare("draw.cl", f"-I {Path('headers').absolute()}")
