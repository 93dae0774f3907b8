"""Gives each test an empty folder to work in, and an installed Clutch if it asks."""

import pytest
from tools import BUILD, CMAKE, output


@pytest.fixture(scope="session", autouse=True)
def environment(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("CLUTCH_CACHE_DIR", str(tmp_path_factory.mktemp("cache")))
        patch.setenv("LC_ALL", "C.UTF-8")
        for name in "CMAKE_BUILD_TYPE", "DESTDIR", "MAKEFLAGS":
            patch.delenv(name, raising=False)
        yield


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="session")
def prefix(tmp_path_factory):
    folder = tmp_path_factory.mktemp("install")
    output(CMAKE, "--install", BUILD, "--prefix", folder / "first")
    return (folder / "first").rename(folder / "moved")
