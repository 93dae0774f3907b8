"""On the fake driver: lazy drivers, refused binaries and disks that cannot be written."""

import os

import pytest

pytestmark = pytest.mark.parametrize("form", ["layer", "library"])


def test_a_lazy_driver_compiles_nothing_in_the_second_process(fake, form):
    bare, bare_counts = fake("queries")
    for compiles in (1, 0):
        run, counts = fake("queries", form, "lazy_binaries=1")
        assert (run.lines, run.errno) == (bare.lines, bare.errno)
        assert (counts["source_builds"], counts["late_compiles"], counts["live"]) == (compiles, 0, 0)
        assert counts["violations"] <= bare_counts["violations"]


@pytest.mark.parametrize("moment", ["load", "build", "kernel"])
def test_a_refused_binary_falls_back_to_the_source(fake, form, moment):
    cold, _ = fake("queries", form)
    run, counts = fake("queries", form, f"refuse_binary={moment}")
    assert (run.lines, run.errno) == (cold.lines, cold.errno)
    assert run.stats == {"missed_refused": 1, "stored": 1}
    assert (counts["source_builds"], counts["live"]) == (1, 0)


@pytest.mark.parametrize("folder", ["/proc/clutch", "/proc"])
def test_a_disk_that_cannot_be_written_is_only_a_miss(fake, form, folder):
    """Not even root can make a file in /proc."""
    bare, _ = fake("queries")
    run, _ = fake("queries", form, CLUTCH_CACHE_DIR=folder)
    assert (run.lines, run.errno) == (bare.lines, bare.errno)
    assert run.stats == {"missed_absent": 1}
    assert len(run.messages.splitlines()) == 1, run.messages


def test_several_devices_are_compiled_each_time(fake, form):
    bare, _ = fake("several_devices", CLUTCH_FAKE="discrete+discrete")
    run, counts = fake("several_devices", form, CLUTCH_FAKE="discrete+discrete")
    assert run.lines == bare.lines
    assert (run.stats, counts["live"]) == ({"bypassed_several_devices": 1}, 0)


@pytest.mark.parametrize("scene", ["queries", "binaries"])
def test_native_code_is_loaded_and_the_client_still_sees_the_ptx(fake, form, scene):
    nvidia = {"CLUTCH_FAKE": "nvidia", "LD_LIBRARY_PATH": os.environ["FAKE_PTX_FOLDER"]}
    bare, bare_counts = fake(scene, **nvidia)
    # An exit waits only for native code that is being made, so it may take a further start.
    for _ in range(20):
        run, counts = fake(scene, form, **nvidia)
        assert (run.lines, run.errno) == (bare.lines, bare.errno)
        if "native_hits" in run.stats:
            break
    assert run.stats == {"hits": 1, "native_hits": 1}
    assert (counts["ptx_loads"], counts["live"]) == (bare_counts["ptx_loads"], 0)
