"""libOpenCL.so.1 and libOpenCL.a: what they export, and which driver they find."""

import os
import re
import shutil
from collections import Counter
from pathlib import Path

import pytest
from launcher import CLIENT, COLD, DROPIN, FAKE, STATIC_CLIENT, WARM, driver_counts, run, stats

LIBRARY = DROPIN / "libOpenCL.so.1"
NO_PLATFORMS = "-1001 0\n"


def exports(path):
    lines = run("nm", "--dynamic", "--defined-only", "--portability", path).stdout.splitlines()
    return {line.split()[0] for line in lines if line.split()[1] != "A"}


@pytest.fixture(params=[CLIENT, STATIC_CLIENT], ids=["shared", "static"])
def client(request, monkeypatch):
    if request.param == CLIENT:
        monkeypatch.setenv("LD_LIBRARY_PATH", str(DROPIN))
    return request.param


def test_it_exports_the_entry_points_under_their_versions_and_nothing_else():
    names = {name for name in exports(LIBRARY) if not re.search("(QCOM|ARM)@", name)}
    assert all(re.fullmatch(r"cl[A-Z]\w+@@OPENCL_\d\.\d", name) for name in names), names
    versions = {"1.0": 79, "1.1": 12, "1.2": 16, "2.0": 14, "2.1": 7, "2.2": 2, "3.0": 3, "3.1": 1}
    assert Counter(name[-3:] for name in names) == versions
    assert len(names) == 134
    assert "soname: [libOpenCL.so.1]" in run("readelf", "-d", LIBRARY, LC_ALL="C").stdout


def test_it_has_each_symbol_of_the_systems_loader(loader):
    assert {name for name in exports(loader) if "@@OPENCL_" in name} <= exports(LIBRARY)


def test_the_layer_exports_its_four_functions():
    names = {name for name in exports(DROPIN / "libclutch_layer.so") if not name.startswith("_")}
    assert names == {"clGetLayerInfo", "clInitLayer", "clInitLayerWithProperties", "clDeinitLayer"}


def test_the_static_one_needs_no_opencl_to_start():
    assert not re.search("libOpenCL|libclutch", run("readelf", "-d", STATIC_CLIENT).stdout)


@pytest.mark.parametrize("driver", ["opencl", "opencl_1_2", "pixel", "icd", "icd_2"])
def test_each_kind_of_driver_is_cached(client, driver):
    for _ in range(2):
        assert run(client, "work", CLUTCH_LIBRARY=FAKE / f"libfake_{driver}.so").stdout == "done\n"
    assert driver_counts("source_builds") == [1, 0]
    assert driver_counts("launches") == [4, 4]
    assert driver_counts("live") == [0, 0]


def test_a_vendors_driver_that_no_loader_knows_is_found():
    Path("vendors/fake.icd").unlink()
    vendor = FAKE / "vendor/libnvidia-opencl.so.1"
    run(STATIC_CLIENT, "work", OCL_ICD_FILENAMES=vendor)
    assert driver_counts("launches") == [4]


@pytest.mark.parametrize("driver", ["opencl", "icd"])
def test_the_platforms_stay_as_the_library_lists_them(client, driver):
    done = run(
        client, CLUTCH_LIBRARY=FAKE / f"libfake_{driver}.so", CLUTCH_FAKE="empty,cpu,discrete+discrete"
    )
    assert done.stdout == "0 3\n0 devices\n1 devices\n2 devices\n"


def test_with_no_driver_there_are_no_platforms(client):
    Path("vendors/fake.icd").unlink()
    for variables in ({}, {"CLUTCH_LIBRARY": "./missing.so"}):
        done = run(client, **variables)
        assert (done.stdout, done.stderr) == (NO_PLATFORMS, "")
        assert run(client, "newer", **variables).stdout == "0 -32 -32\n"


def test_an_entry_point_that_the_driver_lacks_returns_an_error(client):
    for driver in (FAKE / "libfake_opencl_1_2.so", os.environ["WRAPPER"]):
        assert run(client, "newer", CLUTCH_LIBRARY=driver).stdout == "0 -59 -59\n"


def test_it_does_not_take_itself_or_a_copy_for_the_driver(client):
    for library in (LIBRARY, shutil.copy(LIBRARY, "./copy.so")):
        assert run(client, CLUTCH_LIBRARY=library).stdout == NO_PLATFORMS


def test_with_a_second_copy_on_the_path_a_build_is_cached_once(client, tmp_path):
    shutil.copy(LIBRARY, "libOpenCL.so.1")
    variables = {"CLUTCH_DROPIN": "layer", "LD_LIBRARY_PATH": f"{tmp_path}:{DROPIN}"}
    assert [stats(client, "work", **variables) for _ in range(2)] == [COLD, WARM]
    assert driver_counts("binary_builds") == [0, 1]


def test_above_the_layer_a_build_is_cached_once(loader, client):
    variables = {"CLUTCH_DROPIN": "layer", "CLUTCH_LIBRARY": loader}
    assert [stats(client, "work", **variables) for _ in range(2)] == [COLD, WARM]
