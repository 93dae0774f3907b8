"""scripts/setup.sh on a system with nothing, not even apt-get, so that it can only list what it wants."""

import shutil
from pathlib import Path

import pytest
from tools import SOURCE, complaint


def wanted(job, monkeypatch):
    for tool in "bash", "dirname", "sort":
        Path(tool).symlink_to(shutil.which(tool))
    monkeypatch.setenv("PATH", str(Path.cwd()))
    return complaint(SOURCE / "scripts/setup.sh", job).split("try again: ")[1].split()


@pytest.mark.parametrize(("job", "package"), [("ccache", "ccache"), ("install", "pkg-config")])
def test_a_job_asks_for_its_own_needs_alone(job, package, monkeypatch):
    assert wanted(job, monkeypatch) == [package]


def test_the_tests_ask_for_the_programs_that_they_run(monkeypatch):
    assert {"clinfo", "git", "mandoc", "pkg-config"} <= set(wanted("tests", monkeypatch))
