"""Installs Clutch, moves the installed folder, and builds the first program against it."""

import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

HERE = Path(__file__).resolve().parent
CMAKE = os.environ["CMAKE"]
DOUBLED = "2 4 6 8\n"
needs_dropin = pytest.mark.skipif(os.environ["CLUTCH_HAS_DROPIN"] == "0", reason="the drop-in is not built")


def output(*command):
    done = subprocess.run(command, capture_output=True, text=True, timeout=300)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def needed_libraries(path):
    return re.findall(r"\(NEEDED\).*\[(.*?)\.so", output("readelf", "-d", path))


def symbols(*arguments):
    lines = output("nm", "--portability", *arguments).splitlines()
    return {line.split()[0] for line in lines if line and not line.endswith(":")}


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    folder = tmp_path_factory.mktemp("install")
    output(CMAKE, "--install", os.environ["CLUTCH_BUILD_DIR"], "--prefix", folder / "first")
    return (folder / "first").rename(folder / "moved")


@pytest.fixture(autouse=True)
def lib(prefix, tmp_path, monkeypatch):
    folder = prefix / os.environ["CLUTCH_LIBDIR"]
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PKG_CONFIG_PATH", str(folder / "pkgconfig"))
    monkeypatch.setenv("CLUTCH_CACHE_DIR", str(prefix.parent / "cache"))
    monkeypatch.setenv("LC_ALL", "C")
    shutil.copy(HERE / "../../examples/first.c", tmp_path)
    return folder


def test_the_first_program_builds_with_pkg_config():
    output("sh", "-c", "cc first.c $(pkg-config --cflags --libs clutch)")
    assert output("./a.out") == DOUBLED


@pytest.fixture(scope="module")
def consumer(prefix):
    build = prefix.parent / "consumer"
    output(CMAKE, "-S", HERE / "consumer", "-B", build, f"-DCMAKE_PREFIX_PATH={prefix}")
    output(CMAKE, "--build", build)
    return build


def test_find_package_gives_the_shared_and_the_static_library(consumer):
    assert output(consumer / "first_shared") == output(consumer / "first_static") == DOUBLED
    assert "libclutch" in needed_libraries(consumer / "first_shared")
    assert "libclutch" not in needed_libraries(consumer / "first_static")


@pytest.fixture
def plain_client(consumer):
    if not (consumer / "plain_static").exists():
        pytest.skip("the system has no OpenCL headers")
    return consumer / "plain_static"


@needs_dropin
def test_find_package_gives_the_static_drop_in(plain_client, monkeypatch):
    monkeypatch.setenv("CLUTCH_LIBRARY", os.environ["FAKE_LIBRARY"])
    assert not {"libclutch", "libOpenCL"} & set(needed_libraries(plain_client))
    assert output(plain_client, "work") == "done\n"


@needs_dropin
def test_the_drop_in_lies_off_the_default_path(prefix, lib):
    assert {path.parent for path in prefix.rglob("libOpenCL*")} == {lib / "clutch"}


@needs_dropin
@pytest.mark.usefixtures("plain_client")
def test_exec_finds_the_drop_in_beside_the_library(prefix, lib, monkeypatch):
    output("cc", HERE / "../exec/client.c", lib / "clutch/libOpenCL.so.1")
    monkeypatch.setenv("CLUTCH_LIBRARY", os.environ["FAKE_LIBRARY"])
    monkeypatch.setenv("CLUTCH_CACHE_DIR", "cache")
    monkeypatch.setenv("CLUTCH_DROPIN", "library")
    assert output(prefix / "bin/clutch", "exec", "./a.out", "work") == "done\n"
    assert len(json.loads(output(prefix / "bin/clutch", "cache", "list", "--json"))) == 1
    monkeypatch.setenv("CLUTCH_DROPIN", "layer")
    layers = output(prefix / "bin/clutch", "exec", "printenv", "OPENCL_LAYERS")
    assert layers == f"{lib}/clutch/libclutch_layer.so\n"


def test_the_command_finds_the_library_beside_it(prefix):
    assert output(prefix / "bin/clutch", "--version") == "clutch " + output(
        "pkg-config", "--modversion", "clutch"
    )
    assert f"=> {prefix}/" in output("ldd", prefix / "bin/clutch")


def test_the_shared_library_exports_just_what_the_headers_declare(prefix, lib):
    headers = "".join(path.read_text() for path in (prefix / "include/clutch").glob("*.h"))
    declared = set(re.findall(r"^CLUTCH_API [^(;]*?(clutch_\w+)\(", headers, re.MULTILINE))
    assert "clutch_run_sized" in declared
    assert symbols("--dynamic", "--defined-only", lib / "libclutch.so") == declared


def test_the_static_library_defines_only_its_own_names(lib):
    defined = symbols("--extern-only", "--defined-only", lib / "libclutch.a")
    assert "clutch_run_sized" in defined
    assert {name for name in defined if not name.startswith("clutch_")} == set()


def test_the_library_links_only_the_c_library(lib):
    others = set(needed_libraries(lib / "libclutch.so")) - {"libc", "libdl", "libpthread"}
    assert {name for name in others if not name.startswith("ld-")} == set()
    assert {
        name for name in symbols("--undefined-only", lib / "libclutch.a") if re.match("cl[A-Z]", name)
    } == set()


def test_the_static_library_links_beside_opencl():
    if output("cc", "-print-file-name=libOpenCL.so").strip() == "libOpenCL.so":
        pytest.skip("there is no libOpenCL.so to link")
    flags = output("pkg-config", "--static", "--cflags", "--libs", "clutch").replace(
        "-lclutch", "-l:libclutch.a"
    )
    output("cc", HERE / "beside_opencl.c", *flags.split(), "-lOpenCL")
    assert "libOpenCL" in needed_libraries("a.out")
    ours, theirs = output("./a.out").splitlines()
    assert ours == theirs.strip() != ""
