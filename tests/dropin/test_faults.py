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


@pytest.mark.parametrize("profile", ["discrete+discrete", "discrete+integrated", "nvidia+nvidia"])
@pytest.mark.parametrize(
    ("scene", "compiles"), [("several_devices", 0), ("one_of_several", 0), ("devices_in_turn", 2)]
)
def test_a_context_of_several_devices_is_cached(fake, form, profile, scene, compiles):
    """A second build for another device must leave the first built, so that one is compiled after all."""
    variables = {"CLUTCH_FAKE": profile, "LD_LIBRARY_PATH": os.environ["FAKE_PTX_FOLDER"]}
    bare, _ = fake(scene, **variables)
    for _ in range(3):
        run, counts = fake(scene, form, **variables)
        assert run.lines == bare.lines
    assert (run.stats["hits"], counts["source_builds"], counts["live"]) == (1, compiles, 0)


def test_a_salted_source_is_named_and_not_stored(fake, form):
    run, _ = fake("salted", form)
    assert run.stats == {"bypassed_salted": 1}
    assert "PYOPENCL_NO_CACHE=1" in run.messages


def test_the_quirks_of_builds_act_and_one_that_does_not_is_named(fake, form):
    quirks = "build_retries=1, default_group=64"
    run, _ = fake("header", form, "fail_entry=clBuildProgram;fail_call=1;fail_code=-6", CLUTCH_QUIRKS=quirks)
    assert "build with -I headers: 0" in run.lines
    assert "default_group does not act" in run.messages
    assert "build_retries" not in run.messages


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
