#!/usr/bin/env python3
"""Run clang-tidy on the named files, but not on those that have passed as they now stand."""

from __future__ import annotations

import argparse
import functools
import hashlib
import json
import os
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
SECONDS_FOR_A_FILE = 300


def run(command: list[str], folder: str | Path = ROOT) -> subprocess.CompletedProcess[str]:
    """Run a command, and keep its output."""
    return subprocess.run(
        command, cwd=folder, capture_output=True, text=True, check=False, timeout=SECONDS_FOR_A_FILE
    )


@functools.cache
def digest(path: Path) -> str:
    """Return the hash of a file's contents."""
    return hashlib.sha256(path.read_bytes()).hexdigest()


def fingerprint(entry: dict[str, str], version: str) -> str | None:
    """Hash all that a file's findings depend on, or return None if it does not preprocess."""
    command = shlex.split(entry["command"])
    output = command.index("-o")
    del command[output : output + 2]
    rule = run([*command, "-M"], entry["directory"])
    if rule.returncode:
        return None
    names = shlex.split(rule.stdout.replace("\\\n", " "))[1:]
    inputs = [Path(entry["directory"], name) for name in names]
    inputs += [folder / ".clang-tidy" for folder in Path(entry["file"]).parents]
    facts = [version, *command, *(digest(path) for path in inputs if path.is_file())]
    return hashlib.sha256("\n".join(facts).replace(str(ROOT), "").encode()).hexdigest()


def check(entry: dict[str, str], build: Path, passes: Path, version: str) -> bool:
    """Check one file, and print its findings whole."""
    name = fingerprint(entry, version)
    if name and (passes / name).exists():
        return True
    result = run(["clang-tidy", "--quiet", "-p", str(build), entry["file"]])
    if result.returncode:
        print(result.stdout + result.stderr, flush=True)
    elif name:
        (passes / name).touch()
    return result.returncode == 0


def main() -> int:
    """Check the files, and return the exit status."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="the folder with compile_commands.json")
    parser.add_argument("passes", type=Path, help="the folder that remembers what has passed")
    parser.add_argument("files", type=Path, nargs="+")
    arguments = parser.parse_args()
    arguments.passes.mkdir(parents=True, exist_ok=True)

    commands = json.loads((arguments.build / "compile_commands.json").read_text(encoding="utf-8"))
    entries = {Path(entry["file"]).resolve(): entry for entry in commands}
    # A file for another platform has no command to be checked with.
    chosen = [entries[path] for path in map(Path.resolve, arguments.files) if path in entries]
    # The later lines name the processor.
    version = run(["clang-tidy", "--version"]).stdout.partition("Default target")[0]
    work = functools.partial(check, build=arguments.build.resolve(), passes=arguments.passes, version=version)
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        results = list(pool.map(work, chosen))
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
