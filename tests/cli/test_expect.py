"""--expect and --tolerance."""

from pathlib import Path

import numpy as np
import pytest

# Any ERROR but 0 is far faster, and off by that many thousandths.
SOURCE = """
kernel void k(float step, global float *x) {
    volatile int spent = 0;
    for (int n = 0; n < (ERROR ? 0 : 500000); n++) spent += n;
    x[get_global_id(0)] = (get_global_id(0) + 1) * step * (1 + ERROR / 1000.0f);
}
"""


@pytest.fixture
def call(clutch):
    Path("k.cl").write_text(SOURCE)
    np.save("right.npy", np.float32([2, 4, 6, 8]))

    def call(command, *words, **options):
        return clutch(
            command, "k.cl", "k", "--global=4", "--local=2", "f32:2", "out:f32:4", *words, **options
        )

    return call


def test_the_tolerance_decides_whether_a_candidate_is_right(call):
    words = ["--param", "ERROR=0,1", "--expect", "1:right.npy"]
    strict = call("tune", *words).stderr
    assert "dropped: ERROR = 1, group 2: it gave a wrong output" in strict
    assert "best: -D ERROR=0 " in strict
    assert "best: -D ERROR=1 " in call("tune", *words, "--tolerance", "0.01").stderr


def test_a_default_that_fails_is_an_error(call):
    done = call("tune", "--param", "ERROR=1,0", "--expect", "1:right.npy", status=1)
    assert "default" in done.stderr
    assert "argument 1" in done.stderr
    assert done.stdout == ""


def test_a_stored_result_is_held_to_it_too(call, monkeypatch):
    monkeypatch.delenv("CLUTCH_CACHE")
    call("tune", "-D", "ERROR=1")
    assert "argument 1" in call("tune", "-D", "ERROR=1", "--expect", "1:right.npy", status=1).stderr


def test_run_checks_its_result(call):
    words = ["-D", "ERROR=1", "--expect", "1:right.npy"]
    assert "in 4 of 4 elements: element 0 is 2.002" in call("run", *words, status=1).stderr
    call("run", *words, "--tolerance", "0.002")
    call("run", "-D", "ERROR=0", "--expect", "1:right.npy", "--tolerance", "0")


@pytest.mark.parametrize(
    ("got", "right", "status"),
    [
        (np.float32([1e-6, 1, 2, 3, np.nan, np.inf]), [0, 1, 2, 3, np.nan, np.inf], 0),
        (np.float32([-1e9, -1e9, -1e9, -1e9, 1, 2.5]), [-1e9, -1e9, -1e9, -1e9, 1, 2], 1),
        (np.float32([np.nan]), [1], 1),
        (np.float32([3e38]), [np.inf], 1),
        (np.int64([2**62 + 1]), [2**62], 1),
    ],
)
def test_small_errors_pass_but_a_mask_hides_none(run, got, right, status):
    np.save("x.npy", got)
    np.save("right.npy", np.array(right, got.dtype))
    run("global char *x", "", "inout:x.npy", "--expect", "0:right.npy", status=status)


@pytest.mark.parametrize(
    ("words", "status", "cause"),
    [
        ("--expect right.npy", 2, "index and a file"),
        ("--expect 1:", 2, "index and a file"),
        ("--expect 2:right.npy", 2, "no such argument"),
        ("--expect 0:right.npy", 2, "argument 0 is f32:2"),
        ("--expect 1:right.npy --expect 1:right.npy", 2, "twice"),
        ("--param N=1,2 out:f32:N --expect 2:right.npy", 2, "names a --param"),
        ("--tolerance -1", 2, "at least 0"),
        ("--tolerance nan", 2, "at least 0"),
        ("--expect 1:missing.npy", 1, "missing.npy"),
        ("--expect 1:short.npy", 1, "short.npy holds 3 of f32, but out:f32:4 has 4 of f32"),
        ("--expect 1:double.npy", 1, "holds 2 of f64"),
    ],
)
def test_an_answer_that_does_not_fit_is_refused(call, words, status, cause):
    np.save("short.npy", np.zeros(3, np.float32))
    np.save("double.npy", np.zeros(2))
    assert cause in call("tune", *words.split(), status=status).stderr
