"""build, and the cache's counts."""

import json
import os
import pty
import subprocess
from pathlib import Path

import pytest

SOURCE = "kernel void k(global int *x) { x[0] = VALUE; }\n"


def counts(done):
    stats = json.loads(done.stderr.splitlines()[-1])
    return stats["hits"], stats["misses"], stats["bypassed"]


def test_build_fills_the_cache_for_run(clutch, monkeypatch):
    monkeypatch.setenv("CLUTCH_CACHE", "on")
    Path("a b.cl").write_text(SOURCE)
    first = clutch("build", "--stats", "-j", "2", "-D", "VALUE=7", "a b.cl")
    assert (first.stdout, counts(first)) == ("a b.cl: compiled\n", (0, 1, 0))
    second = clutch("build", "a b.cl", "-DVALUE=7", "--stats")
    assert (second.stdout, counts(second)) == ("a b.cl: cached\n", (1, 0, 0))

    launch = ("run", "--stats", "a b.cl", "k", "--global", "1", "out:i32:1")
    same = clutch(*launch, "-D", "VALUE=7")
    assert (same.stdout, counts(same)) == ("7\n", (1, 0, 0))
    other = clutch(*launch, "-D", "VALUE=8")
    assert (other.stdout, counts(other)) == ("8\n", (0, 1, 0))


def test_a_bad_file_is_named_and_the_rest_are_built(clutch):
    Path("bad.cl").write_text("\n\nkernel void k(void) { undeclared_name = 1; }\n")
    Path("good.cl").write_text(SOURCE)
    done = clutch("build", "--stats", "-D", "VALUE", "bad.cl", "missing.cl", "good.cl", status=1)
    assert done.stdout == "good.cl: compiled\n"
    for words in ("bad.cl", "undeclared_name", "missing.cl", "built 1 of 3"):
        assert words in done.stderr
    assert counts(done) == (0, 0, 2)


def test_the_counts_come_last_even_with_no_device(clutch):
    done = clutch("build", "--stats", "--device", "no such device", "k.cl", status=1)
    assert "no such device" in done.stderr
    assert counts(done) == (0, 0, 0)


def test_macros_and_folders_stay_text(clutch):
    folder = Path('my "héaders" -D X')
    folder.mkdir()
    (folder / "base.h").write_text("#define BASE 100\n")
    Path("k.cl").write_text(
        '#include "base.h"\n'
        "kernel void k(global int *x) { x[0] = BASE + (SUM); x[1] = sizeof(TEXT); x[2] = ON; }\n"
    )
    options = ("-I", folder, "-D", "SUM=1 + (2 == 2)", "-D", 'TEXT="a -I b"', "-D", "ON")
    assert clutch("run", *options, "k.cl", "k", "--global", "1", "out:i32:3").stdout == "102 7 1\n"


@pytest.fixture
def slow_files(monkeypatch):
    """Twelve files, each of which takes the fake driver a while."""
    monkeypatch.setenv("CLUTCH_LIBRARY", os.environ["FAKE_LIBRARY"])
    monkeypatch.setenv("CLUTCH_FAKE_SET", "build_ms=80")
    monkeypatch.delenv("CLUTCH_DEVICE", raising=False)
    names = [f"{number}.cl" for number in range(12)]
    for number, name in enumerate(names):
        Path(name).write_text(SOURCE.replace("VALUE", str(number)))
    return names


@pytest.mark.parametrize("jobs", [1, 2])
def test_jobs_allow_workers_and_every_error_is_reported(clutch, slow_files, jobs):
    if len(os.sched_getaffinity(0)) < jobs:
        pytest.skip("no worker starts on one processor")
    for name in ("3.cl", "8.cl"):
        Path(name).write_text(f"#error broken_{name[0]}\n")
    done = clutch("build", "--stats", "-j", str(jobs), *slow_files, status=1)
    assert done.stdout == "".join(f"{n}: compiled\n" for n in slow_files if n not in ("3.cl", "8.cl"))
    assert done.stderr.index("broken_3") < done.stderr.index("broken_8")
    stats = json.loads(done.stderr.splitlines()[-1])
    assert (stats["bypassed_off"], stats["by_workers"] > 0) == (12, jobs > 1)
    assert "1 of 12" not in done.stderr


def test_progress_shows_on_a_terminal(slow_files):
    ours, theirs = pty.openpty()
    command = [os.environ["CLUTCH_COMMAND"], "build", *slow_files[:2]]
    subprocess.run(command, stdout=subprocess.DEVNULL, stderr=theirs, check=True, timeout=120)
    assert os.read(ours, 4096).startswith(b"1 of 2\r")
    os.close(theirs)
    os.close(ours)
