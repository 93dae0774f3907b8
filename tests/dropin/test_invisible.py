"""On a real driver, a client sees the same bare, cold, warm and traced, through both forms."""

import json
from pathlib import Path

import pytest

FORMS = ("layer", "library")
STORED = {"missed_absent": 1, "stored": 1}
HIT = {"hits": 1}
REFUSED = {"bypassed_unusual_call": 2, "bypassed_separate_compile": 1}

# For each scene: its results, then the figures of a cold start and of a warm one.
SCENES = {
    "queries": ([7], STORED, HIT),
    "lifetimes": ([8], STORED, HIT),
    "binaries": ([9], STORED, HIT),
    "callback_makes_a_kernel": ([10], STORED, HIT),
    "callback_releases": ([], STORED, HIT),
    "compile_and_link": ([16], {"bypassed_separate_compile": 1}, {"bypassed_separate_compile": 1}),
    "time_macro": ([9], {"bypassed_time": 1}, {"bypassed_time": 1}),
}


def results(run):
    return [int(line.split()[1]) for line in run.lines if line.startswith("result ")]


def compare(play, scene):
    """Returns the bare run, and the figures of a cold and a warm start, on which the forms must agree."""
    bare = play(scene)
    # A build that NVIDIA's own cache serves has another log, and from now on it serves them all.
    if bare.lines[0].startswith("NVIDIA"):
        bare = play(scene)
    figures = []
    for form in FORMS:
        for _ in ("cold", "warm"):
            run = play(scene, form)
            assert run.lines == bare.lines, (form, run.stats)
            figures.append(run.stats)
    assert figures[:2] == figures[2:]
    return bare, *figures[:2]


def saves_at_exit(bare):
    return bare.lines[0].startswith("Portable Computing Language")


@pytest.mark.parametrize("scene", SCENES)
def test_the_client_cannot_tell(play, scene):
    bare, cold, warm = compare(play, scene)
    assert (results(bare), cold, warm) == SCENES[scene]


def test_a_rebuild_takes_its_new_options(play):
    bare, _, warm = compare(play, "rebuilds")
    assert results(bare) == [12]
    # At the exit, the program holds only its last build.
    assert warm == ({"missed_absent": 2, "stored": 1} if saves_at_exit(bare) else {"hits": 2})


def test_a_failed_rebuild_shows_its_own_log_and_is_not_stored(play):
    bare, cold, warm = compare(play, "failed_rebuild")
    assert any("BUILD_LOG" in line and "no value" in line for line in bare.lines)
    assert cold["stored"] == 1
    assert warm == {"hits": 2, "missed_absent": 1}


def test_refused_calls_leave_the_program_as_it_was(play):
    bare, cold, warm = compare(play, "refusals")
    assert results(bare) == [14, 14]
    assert cold["stored"] == 1
    assert warm == {"hits": 2, **REFUSED}


@pytest.mark.parametrize(("scene", "values"), [("several_devices", [17, 17]), ("one_of_several", [17])])
def test_several_devices_are_cached(play, monkeypatch, scene, values):
    # PoCL knows its CPU driver by one of these names, and passes over the other.
    monkeypatch.setenv("POCL_DEVICES", "pthread pthread cpu cpu")
    if "one device" in play(scene).lines:
        pytest.skip("this driver has one device")
    bare, cold, warm = compare(play, scene)
    assert (results(bare), cold, warm) == (values, STORED, HIT)


def test_a_header_behind_two_links_has_the_neighbours_of_each(play):
    Path("headers/common.h").write_text('#include "own.h"\n')
    for name in "ab":
        Path(f"headers/{name}").mkdir()
        Path(f"headers/{name}/common.h").symlink_to("../common.h")
    for value in (1, 2):
        Path("headers/a/own.h").write_text("#define A 10\n#ifndef B\n#define B 0\n#endif\n")
        Path("headers/b/own.h").write_text(f"#undef B\n#define B {value}\n")
        assert results(play("two_links", "layer")) == results(play("two_links"))


def test_a_header_in_another_encoding_is_another_header(play):
    for encoding, size in (("utf-8", 3), ("latin-1", 2), ("utf-8", 3)):
        Path("headers/text.h").write_text('#define TEXT "é"\n', encoding=encoding)
        run = play("encoded", "layer", POCL_KERNEL_CACHE="0")
        assert results(run) == [size]
    assert run.stats == HIT


@pytest.mark.parametrize("directive", ["include", "import"])
def test_a_changed_header_is_a_miss(play, directive):
    Path("headers/outer.h").write_text(f'#{directive} "inner.h"\n')
    for value, figures in ((20, STORED), (21, STORED), (20, HIT)):
        Path("headers/inner.h").write_text(f"#define VALUE {value}\n")
        run = play("header", "layer")
        assert results(run) == [value]
        assert run.stats == (figures if directive == "include" else {"bypassed_include": 1})
        if run.stats == HIT:
            assert run.errno == ["kept"]


def test_tracing_changes_no_answer(play):
    bare = play("queues")
    for form in FORMS:
        traced = play("queues", form, "--trace", "trace.json", CLUTCH_CACHE_DIR=str(Path("cache").resolve()))
        assert traced.lines == bare.lines
        assert "never released: nothing" in traced.messages
        names = [event["name"] for event in json.loads(Path("trace.json").read_text())]
        assert names.count("probe") == names.count("clEnqueueNDRangeKernel") == len(results(bare))
    assert traced.stats == HIT
