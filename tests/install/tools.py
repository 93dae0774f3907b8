"""What the tests of installation share: where things are, and how to run a tool."""

import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

HERE = Path(__file__).resolve().parent
SOURCE = HERE.parents[1]
FIRST = SOURCE / "examples/first.c"
BUILD = Path(os.environ["CLUTCH_BUILD_DIR"])
LIBDIR = os.environ["CLUTCH_LIBDIR"]
CMAKE = os.environ["CMAKE"]
DOUBLED = "2 4 6 8\n"
needs_dropin = pytest.mark.skipif(os.environ["CLUTCH_HAS_DROPIN"] == "0", reason="the drop-in is not built")


def needs_program(name):
    return pytest.mark.skipif(not shutil.which(name), reason=f"{name} is not installed")


def run(*command):
    return subprocess.run(command, capture_output=True, encoding="utf-8", errors="replace", timeout=300)


def output(*command):
    done = run(*command)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def complaint(*command):
    """The words of a command that must fail, on one line, since CMake folds its messages."""
    done = run(*command)
    assert done.returncode != 0, done.stdout
    return " ".join((done.stdout + done.stderr).split())


def needed_libraries(path):
    return re.findall(r"\(NEEDED\).*\[(.*?)\.so", output("readelf", "-d", path))
