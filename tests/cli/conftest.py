"""Runs the command in an empty folder, with caches of its own."""

import os
import subprocess
from pathlib import Path

import pytest


@pytest.fixture(autouse=True)
def isolated(tmp_path, tmp_path_factory, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("CLUTCH_LOG", raising=False)
    # Saving a binary is slow on PoCL, so only the tests of the cache turn it on.
    monkeypatch.setenv("CLUTCH_CACHE", "off")
    monkeypatch.setenv("CLUTCH_CACHE_DIR", str(tmp_path / "cache"))
    monkeypatch.setenv("POCL_CACHE_DIR", str(tmp_path_factory.getbasetemp() / "pocl"))


@pytest.fixture
def clutch():
    """A function that runs the command and checks its exit status."""

    def call(*words, status=0, **options):
        options.setdefault("stdout", subprocess.PIPE)
        command = [os.environ["CLUTCH_COMMAND"], *words]
        done = subprocess.run(command, stderr=subprocess.PIPE, encoding="utf-8", timeout=120, **options)
        assert done.returncode == status, done.stderr
        return done

    return call


@pytest.fixture
def run(clutch):
    """A function that runs `kernel void k(PARAMETERS) { BODY }`, in which `i` is the global id."""

    def call(parameters, body, *words, items=1, **options):
        Path("k.cl").write_text(
            f"kernel void k({parameters}) {{ int i = get_global_id(0); (void)i; {body} }}\n"
        )
        return clutch("run", "k.cl", "k", "--global", str(items), *words, **options)

    return call
