"""Clutch inside another project's build, by FetchContent and by add_subdirectory.

The consumers take turns in one build folder, each with a new cache, so the library is compiled once.
"""

import shutil
from pathlib import Path

import pytest
from tools import CMAKE, DOUBLED, HERE, SOURCE, needed_libraries, needs_program, output

pytestmark = needs_program("git")


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    folder = tmp_path_factory.mktemp("repository")
    for name in "bench", "cli", "cmake", "dropin", "examples", "include", "src":
        shutil.copytree(SOURCE / name, folder / name)
    shutil.copy(SOURCE / "CMakeLists.txt", folder)
    git = ["git", "-C", folder, "-c", "user.name=Test", "-c", "user.email=test@example.org"]
    for step in "init", "add .", "commit --no-gpg-sign --no-verify --message=All", "tag --no-sign release":
        output(*git, *step.split())
    return folder


@pytest.fixture(scope="module")
def build(tmp_path_factory):
    return tmp_path_factory.mktemp("build")


@pytest.fixture(scope="module")
def configure(repository, build):
    def configure_consumer(way, flavour):
        (build / "CMakeCache.txt").unlink(missing_ok=True)
        places = f"-DCLUTCH_URL={repository.as_uri()}", f"-DCLUTCH_SOURCE={build}/_deps/clutch-src"
        output(CMAKE, "-S", HERE / "consumers" / way, "-B", build, f"-DFLAVOURS={flavour}", *places)

    # The clone that this leaves is the folder that add_subdirectory is given.
    configure_consumer("fetch_content", "clutch")
    return configure_consumer


def products(build):
    """The libraries and programs in Clutch's part of the build."""
    files = (build / "_deps/clutch-build").rglob("*")
    made = (path for path in files if path.is_file() and "CMakeFiles" not in path.parts)
    return [path for path in made if path.read_bytes()[:4] in (b"\x7fELF", b"!<ar")]


@pytest.mark.parametrize(("flavour", "suffix"), [("clutch", "so"), ("static", "a")])
@pytest.mark.parametrize("way", ["fetch_content", "add_subdirectory"])
def test_it_builds_only_the_library_that_is_linked(configure, build, way, flavour, suffix):
    program = build / f"engine_{flavour}"
    for path in [*products(build), program]:
        path.unlink(missing_ok=True)
    configure(way, flavour)
    output(CMAKE, "--build", build)
    assert output(program) == DOUBLED
    assert ("libclutch" in needed_libraries(program)) == (flavour == "clutch")
    assert {tuple(path.name.split(".")[:2]) for path in products(build)} == {("libclutch", suffix)}


def test_it_adds_no_other_part_and_no_install_rule(configure, build, tmp_path):
    configure("add_subdirectory", "static")
    assert (build / "folders.txt").read_text() == f"{build}/_deps/clutch-src/src"
    output(CMAKE, "--install", build, "--prefix", tmp_path)
    assert list(tmp_path.iterdir()) == []
    assert not (build / "compile_commands.json").exists()


def test_it_leaves_the_settings_of_its_parent_alone(configure, build):
    configure("add_subdirectory", "static")
    before, after = ({*(build / name).read_text().splitlines()} for name in ("before.txt", "after.txt"))
    changed = {line.split("=")[0] for line in before ^ after} - {"ARGV", "ARGV0", "file"}
    # Beside its own names, enabling C and finding threads leave their findings in the cache.
    findings = ("CLUTCH_", "clutch_", "CMAKE_C_", "CMAKE_HAVE_", "FIND_PACKAGE_MESSAGE_DETAILS_", "THREADS_")
    assert "CLUTCH_INSTALL" in changed
    assert {name for name in changed if not name.startswith(findings)} == set()


@pytest.mark.parametrize(
    ("kinds", "beside"), [([], True), (["LIBRARY"], True), (["LIBRARY", "RUNTIME"], False)]
)
def test_the_drop_in_lies_where_exec_looks_unless_the_command_lies_there(kinds, beside, tmp_path):
    Path("CMakeLists.txt").write_text(
        "cmake_minimum_required(VERSION 3.21)\nproject(parent C)\n"
        f'add_subdirectory("{SOURCE}" clutch)\n'
        'file(GENERATE OUTPUT places CONTENT "$<TARGET_FILE_DIR:clutch>|$<TARGET_FILE_DIR:clutch_layer>")\n'
    )
    folders = (f"-DCMAKE_{kind}_OUTPUT_DIRECTORY={tmp_path}/out" for kind in kinds)
    output(CMAKE, "-B", "build", "-DCLUTCH_BUILD_DROPIN=ON", *folders)
    library, layer = Path("build/places").read_text().split("|")
    assert (layer == f"{library}/clutch") == beside
