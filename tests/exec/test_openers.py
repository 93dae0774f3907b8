"""A program that opens its loader, or looks up its functions, sees under `clutch exec` what it sees bare."""

import json
import os
import shutil
import sys
from pathlib import Path

import pytest
from launcher import CLUTCH, DROPIN, FAKE, run

OPENER = [sys.executable, "-S", str(Path(__file__).with_name("opener.py"))]
VENDOR = os.environ["VENDOR"]
needs_auditor = pytest.mark.skipif(
    not (DROPIN / "libclutch_audit.so").exists(), reason="the auditor needs glibc 2.35"
)


def compare(*words, **variables):
    """Gives the bare run's output, and the counts of a run under the command that prints the same."""
    bare = run(*OPENER, *words, **variables)
    covered = run(CLUTCH, "exec", "--stats", "--", *OPENER, *words, **variables)
    assert covered.stdout == bare.stdout
    return bare.stdout.strip(), json.loads(covered.stderr.splitlines()[-1])


@pytest.fixture
def vendor(old_loader):
    """Makes the vendor's library the system's loader."""
    shutil.copy(VENDOR, "old/libOpenCL.so.1")


@needs_auditor
def test_a_loader_with_layers_beside_a_default_one_with_none_keeps_its_devices(
    loader, old_loader, monkeypatch
):
    assert compare("libOpenCL.so.1", "name")[0].startswith("Mali")
    name, counts = compare(loader, "name")
    assert (name, counts["misses"]) == ("Fake Discrete GPU", 1)


@needs_auditor
@pytest.mark.parametrize("how", ["path", "scan", "name"])
def test_a_program_gets_the_loader_that_it_finds(how, tmp_path):
    Path("own").mkdir()
    path = shutil.copy(FAKE / "libfake_opencl.so", tmp_path / "own/libOpenCL.so")
    variables = {"SCANNED": path.parent, "CLUTCH_DROPIN": "library"}
    if how == "name":
        variables["LD_LIBRARY_PATH"] = path.parent
    for hits in (0, 1):
        name, counts = compare(
            {"path": path, "scan": "scan", "name": "libOpenCL.so"}[how], "name", **variables
        )
        assert (name, counts["hits"]) == ("Mali-G78 r0p0", hits)


@needs_auditor
def test_a_loader_that_is_opened_again_by_its_path_is_still_covered(old_loader, tmp_path):
    for hits in (0, 1):
        output, counts = compare("libOpenCL.so.1", "reopened", tmp_path / "old/libOpenCL.so.1")
        assert (output, counts["hits"]) == ("True", hits)


@needs_auditor
def test_the_loaders_other_exports_are_found_and_no_more(vendor):
    assert compare("libOpenCL.so.1", "exports")[0] == "[True, False]"


def test_the_library_forwards_the_exports_of_phones():
    done = run(*OPENER, DROPIN / "libOpenCL.so.1", "known_export", CLUTCH_LIBRARY=VENDOR)
    assert done.stdout == "42\n"


def test_a_constant_that_is_set_through_a_pointer_is_in_the_key(vendor):
    hits = [compare("libOpenCL.so.1", "constant", value)[1]["hits"] for value in "1212"]
    assert hits == [0, 0, 1, 1]


@pytest.mark.parametrize(
    ("scene", "secret"), [("set_first", 5), ("set_between", 5), ("get_only", 0), ("get_beside_a_kernel", 0)]
)
def test_an_unknown_extension_works_on_a_program_that_the_cache_has(vendor, scene, secret):
    compare("libOpenCL.so.1", "name")
    output, counts = compare("libOpenCL.so.1", scene, "5")
    assert output == str(secret)
    assert counts["hits"] + counts.get("bypassed_extension", 0) == (2 if scene == "set_between" else 1)


def test_a_recordable_queue_is_made_while_tracing(old_loader):
    words = [*OPENER, "libOpenCL.so.1", "recordable"]
    assert run(CLUTCH, "exec", "--trace", "trace.json", *words, CLUTCH_FAKE="adreno-750").stdout == "True\n"


def test_the_counts_say_when_the_drop_in_was_never_loaded(loader, tmp_path):
    own = shutil.copy(FAKE / "libfake_opencl.so", tmp_path / "libOpenCL.so")
    done = run(CLUTCH, "exec", "--stats", *OPENER, own, "name")
    assert "never loaded" in done.stderr
    assert "CLUTCH_DROPIN=library" in done.stderr
    assert json.loads(done.stderr.splitlines()[-1])["not_loaded"] == 1


@needs_auditor
def test_a_wheels_loader_does_not_take_the_place_of_the_systems(loader, tmp_path):
    wheel = shutil.copy(FAKE / "libfake_opencl.so", tmp_path / "libOpenCL-1ef0e16e.so.1")
    name, _ = compare(wheel, "platform_of_another", "libOpenCL.so.1", CLUTCH_DROPIN="library")
    assert "ARM" not in name


@needs_auditor
@pytest.mark.parametrize("first", ["helper", "broken"])
def test_a_library_that_is_no_working_loader_leaves_the_drop_in_to_the_next(old_loader, tmp_path, first):
    path = tmp_path / "libOpenCL-first.so"
    if first == "helper":
        shutil.copy(os.environ["STORAGE"], path)
    else:
        path.write_bytes((FAKE / "libfake_opencl.so").read_bytes().replace(b"libc.so.6", b"libq.so.6"))
    assert compare("libOpenCL.so.1", "name", TRIED_FIRST=path)[1]["misses"] == 1


@needs_auditor
def test_a_program_with_much_thread_local_storage_starts(old_loader):
    words = ["env", f"LD_PRELOAD={os.environ['STORAGE']}", *OPENER, "libOpenCL.so.1", "name"]
    done = run(CLUTCH, "exec", "--stats", "--", *words)
    assert done.stdout.startswith("Mali")
    assert json.loads(done.stderr.splitlines()[-1])["misses"] == 1
