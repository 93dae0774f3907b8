"""cache, on a folder that the fake driver has filled, and then with no driver."""

import json
import os
import subprocess
from pathlib import Path

import pytest

NAMES = ("a.cl", "b é.cl", "c.cl")


@pytest.fixture(autouse=True)
def filled(isolated, clutch, monkeypatch):
    monkeypatch.setenv("CLUTCH_CACHE", "on")
    monkeypatch.setenv("CLUTCH_LIBRARY", os.environ["FAKE_LIBRARY"])
    monkeypatch.delenv("CLUTCH_DEVICE", raising=False)
    for number, name in enumerate(NAMES):
        Path(name).write_text(f"kernel void k{number}(void) {{}}\n")
    clutch("build", *NAMES)
    monkeypatch.setenv("CLUTCH_LIBRARY", "./no-such-library.so")


def entries(clutch):
    return {entry["label"]: entry for entry in json.loads(clutch("cache", "list", "--json").stdout)}


def file_of(entry):
    return next(Path("cache").rglob(entry["key"]))


def test_stats_add_up_the_list(clutch, tmp_path):
    listed = entries(clutch)
    assert sorted(listed) == sorted(NAMES)
    stats = json.loads(clutch("cache", "stats", "--json").stdout)
    assert stats["dir"] == str(tmp_path / "cache")
    assert stats["programs"] == {"entries": 3, "bytes": sum(entry["size"] for entry in listed.values())}
    assert "programs  3 in " in clutch("cache", "stats").stdout
    assert "  b é.cl  Mali-G78" in clutch("cache", "list").stdout


def test_verify_names_damage_and_its_cure_works(clutch):
    assert clutch("cache", "verify").stdout == "3 sound, 0 damaged\n"
    entry = entries(clutch)["a.cl"]
    file_of(entry).write_bytes(file_of(entry).read_bytes()[:-1])
    done = clutch("cache", "verify", status=1)
    assert entry["key"] in done.stdout
    assert "clutch cache trim" in done.stderr
    clutch("cache", "trim")
    assert clutch("cache", "verify").stdout == "2 sound, 0 damaged\n"


def test_trim_removes_the_least_recently_used(clutch):
    listed = entries(clutch)
    os.utime(file_of(listed["c.cl"]), (1000, 1000))
    clutch("cache", "trim", "1.5 MiB")
    assert len(entries(clutch)) == 3
    clutch("cache", "trim", str(sum(entry["size"] for entry in listed.values()) - 1))
    assert sorted(entries(clutch)) == sorted(NAMES[:2])


def test_clear_keeps_tuning_results_and_the_users_files(clutch):
    result = Path("cache/tuning/ab/" + "ab" * 16)
    result.parent.mkdir(parents=True)
    result.write_text("a result")
    Path("cache/notes.txt").write_text("mine")
    assert "programs: 0 of 3 left; tuning results: 1 of 1 left" in clutch("cache", "clear").stdout
    clutch("cache", "clear", "--tuning")
    assert not result.exists()
    assert Path("cache/notes.txt").read_text() == "mine"


def test_a_bundle_warms_another_folder(clutch, monkeypatch):
    assert clutch("cache", "export", "all.bundle").stdout == "entries exported: 3\n"
    monkeypatch.setenv("CLUTCH_CACHE_DIR", "other")
    assert entries(clutch) == {}
    assert "a.cl" in clutch("cache", "import", "a.cl", status=1).stderr
    assert clutch("cache", "import", "all.bundle").stdout == "entries imported: 3\n"
    monkeypatch.setenv("CLUTCH_LIBRARY", os.environ["FAKE_LIBRARY"])
    assert clutch("build", *NAMES).stdout.count(": cached") == 3


def test_an_export_to_standard_output_keeps_what_the_file_held(clutch):
    clutch("cache", "export", "all.bundle")
    Path("log").write_bytes(b"before\n")
    with Path("log").open("ab") as output:
        subprocess.run(
            [os.environ["CLUTCH_COMMAND"], "cache", "export", "/dev/stdout"], stdout=output, check=True
        )
    assert Path("log").read_bytes() == b"before\n" + Path("all.bundle").read_bytes()


@pytest.mark.parametrize(("mode", "cause"), [("read-only", "read-only"), ("off", "unset CLUTCH_CACHE")])
def test_a_cache_that_is_not_on_is_not_changed(clutch, monkeypatch, mode, cause):
    monkeypatch.setenv("CLUTCH_CACHE", mode)
    assert cause in clutch("cache", "clear", status=1).stderr
    monkeypatch.setenv("CLUTCH_CACHE", "on")
    assert len(entries(clutch)) == 3


@pytest.mark.parametrize("size", ["", "lots", "1e3", "0x10", "1.2.3", "5Q", "99999999999T"])
def test_a_wrong_size_removes_nothing(clutch, size):
    assert "not a size" in clutch("cache", "trim", size, status=2).stderr
    assert len(entries(clutch)) == 3
