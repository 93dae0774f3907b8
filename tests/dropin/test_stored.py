"""On the fake driver: IL and its constants, and what released versions of the drop-in have stored."""

import shutil
from pathlib import Path

import pytest

pytestmark = pytest.mark.parametrize("form", ["layer", "library"])

SAMPLES = Path(__file__).parent / "releases"
RELEASES = ["1.0"]
# Every fact that reaches a key is fixed here, whatever becomes of the fake's profiles.
DEVICE = (
    "platform_name=Sample platform;platform_vendor=Sample maker;platform_version=OpenCL 3.0 sample;"
    "name=Sample GPU;vendor=Sample vendor;version=OpenCL 3.0 device;driver_version=1.0;"
    "language_version=OpenCL C 1.2;extensions=cl_khr_il_program;address_bits=64;il_versions=SPIR-V_1.0"
)
# The builds of each scene. Together they have every part of a key: options, headers, IL and constants.
STORED_SCENES = {"queries": 1, "lifetimes": 1, "header": 1, "constants": 6}


def test_il_is_cached_by_the_last_value_of_each_constant(fake, form):
    bare, bare_counts = fake("constants", None, DEVICE)
    cold, counts = fake("constants", form, DEVICE)
    assert cold.lines == bare.lines
    assert cold.stats == {"missed_absent": 4, "stored": 4, "hits": 2}
    assert (counts["source_builds"], counts["live"]) == (4, 0)
    assert counts["violations"] <= bare_counts["violations"]


def expect_only_hits(fake, form):
    for scene, builds in STORED_SCENES.items():
        bare, _ = fake(scene, None, DEVICE)
        run, counts = fake(scene, form, DEVICE)
        assert (run.stats, counts["source_builds"]) == ({"hits": builds}, 0), scene
        assert run.lines == bare.lines


def test_what_this_release_stores_spares_every_compile(fake, form):
    for scene in STORED_SCENES:
        fake(scene, form, DEVICE)
    expect_only_hits(fake, form)


@pytest.mark.parametrize("release", RELEASES)
def test_the_folder_of_each_release_spares_every_compile(fake, form, release):
    """A miss here means that a key or a format has changed. Never remake a sample: add another."""
    shutil.copytree(SAMPLES / release, form, copy_function=shutil.copyfile)
    for path in Path(form).rglob("*"):
        path.chmod(0o700)
    expect_only_hits(fake, form)
