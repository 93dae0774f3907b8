"""Runs each test in an empty folder, with an empty cache, and with the fake as the only registered driver."""

import os
import re
import shutil
from pathlib import Path

import pytest
from launcher import CLIENT, FAKE, run


@pytest.fixture(autouse=True)
def isolated(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in list(os.environ):
        if name.startswith(("CLUTCH_", "OCL_ICD_", "OPENCL_")):
            monkeypatch.delenv(name)
    Path("vendors").mkdir()
    Path("vendors/fake.icd").write_text(f"{FAKE}/libfake_icd.so\n")
    monkeypatch.setenv("OCL_ICD_VENDORS", str(tmp_path / "vendors"))
    monkeypatch.setenv("CLUTCH_CACHE_DIR", str(tmp_path / "cache"))
    monkeypatch.setenv("CLUTCH_FAKE_SET", f"report={tmp_path}/fake.json;abort_on_violation=1")


@pytest.fixture
def loader():
    """The system's loader."""
    found = re.search(r"libOpenCL\.so\.1 => (/\S+)", run("ldd", CLIENT).stdout)
    if not found or b"OPENCL_LAYERS" not in Path(found[1]).read_bytes():
        pytest.skip("the system has no OpenCL loader with layers")
    return found[1]


@pytest.fixture
def old_loader(tmp_path, monkeypatch):
    """Puts a libOpenCL.so.1 with no layers in front of the system's."""
    Path("old").mkdir()
    shutil.copy(FAKE / "libfake_opencl.so", "old/libOpenCL.so.1")
    monkeypatch.setenv("LD_LIBRARY_PATH", str(tmp_path / "old"))


@pytest.fixture(params=["layer", "library"])
def form(request, monkeypatch):
    if request.param == "layer":
        request.getfixturevalue("loader")
    monkeypatch.setenv("CLUTCH_DROPIN", request.param)
