"""Each public header compiles alone, and twice over, under strict warnings, with GCC and with Clang."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest

INCLUDE = Path(__file__).resolve().parents[2] / "include"
STRICT = "-Wall -Wextra -pedantic-errors -Wshadow -Wconversion -Wsign-conversion -Wundef -Wcast-qual -Werror"
C = "c", "*.h", "-std=c11 -Wstrict-prototypes -Wmissing-prototypes"
CXX = "cpp", "*.h*", "-std=c++17 -fno-exceptions -fno-rtti -Wzero-as-null-pointer-constant -Wold-style-cast"


@pytest.mark.parametrize(("compiler", "language"), [("gcc", C), ("clang", C), ("g++", CXX), ("clang++", CXX)])
def test_each_header_compiles_alone(compiler, language, tmp_path):
    if not shutil.which(compiler):
        pytest.skip(f"{compiler} is not installed")
    extension, pattern, flags = language
    sources = []
    for header in (INCLUDE / "clutch").glob(pattern):
        sources.append(tmp_path / f"{header.name}.{extension}")
        sources[-1].write_text(f"#include <clutch/{header.name}>\n" * 2)
    assert tmp_path / f"clutch.h.{extension}" in sources
    folders = f"-I{INCLUDE}", "-isystem", os.environ["OPENCL_HEADERS"]
    command = [compiler, "-fsyntax-only", *STRICT.split(), *flags.split(), *folders, *sources]
    done = subprocess.run(command, capture_output=True, text=True, timeout=300)
    assert (done.returncode, done.stderr) == (0, "")
