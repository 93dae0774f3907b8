"""tune: the winner, its results, what is stored, and wrong options."""

import re
from pathlib import Path

import numpy as np
import pytest

# WASTE changes the time and not the result. A STEP other than 3 changes the result.
SOURCE = """
#ifndef STEP
#define STEP 3
#endif
kernel void k(global int *x, int count) {
    int i = get_global_id(0);
    volatile int spent = 0;
    for (int n = 0; n < WASTE * (STEP == 3); n++) spent += n;
    if (i < count) x[i] += i * STEP;
}
"""
SLOW = 500000
RAMP = "0 3 6 9\n"


@pytest.fixture
def tune(clutch):
    Path("k.cl").write_text(SOURCE)

    def call(*words, data="out:i32:4", count=4, **options):
        return clutch("tune", "k.cl", "k", "--global", "4", *words, data, f"i32:{count}", **options)

    return call


def test_the_faster_value_wins_and_runs_once_on_the_input(tune):
    np.save("x.npy", np.full(4, 10, np.int32))
    report = tune("--local", "2", "--param", f"WASTE={SLOW},0", data="inout:x.npy").stderr
    assert re.search(r"^1\. .* ms  -D WASTE=0 --local 2$", report, re.M)
    assert re.search(rf"^2\. .* ms  -D WASTE={SLOW} --local 2  \[default\]$", report, re.M)
    assert "best: -D WASTE=0 --local 2\n" in report
    assert float(re.search(r"gain: ([\d.]+)x", report)[1]) > 1
    assert np.load("x.out.npy").tolist() == [10, 13, 16, 19]


def test_a_faster_value_with_other_results_cannot_win(tune):
    done = tune("--local", "2", "-D", f"WASTE={SLOW}", "--param", "STEP=3,-1")
    assert "best: -D STEP=3 --local 2\ngain: none" in done.stderr
    assert done.stdout == RAMP


def test_groups_are_searched_and_divide_the_global_size(tune):
    done = tune("-D", "WASTE=0")
    groups = set(re.findall(r"--local (\d+)", done.stderr))
    assert groups
    assert groups <= {"1", "2", "4"}
    assert done.stdout == RAMP


def test_only_a_kernel_that_checks_bounds_is_padded(tune):
    assert "3" in tune("-D", "WASTE=0", "--local", "3", status=1).stderr
    assert tune("-D", "WASTE=0", "--local", "3", "--checks-bounds").stdout == RAMP


def test_a_result_is_listed_and_reused_for_the_same_problem(tune, clutch, monkeypatch):
    monkeypatch.delenv("CLUTCH_CACHE")
    words = ["--local", "2", "--param", f"WASTE={SLOW},0"]
    assert "was stored" not in tune(*words).stderr
    (line,) = (line for line in clutch("cache", "list").stdout.splitlines() if line.startswith("tuning"))
    assert "k over 4" in line
    assert "WASTE=0 group 2;" in line
    again = tune(*words)
    assert "was stored" in again.stderr
    assert "best: -D WASTE=0 --local 2\n" in again.stderr
    assert again.stdout == RAMP
    assert "was stored" not in tune(*words, "--afresh").stderr
    assert "was stored" not in tune(*words, count=3).stderr
    assert "was stored" not in tune("--local", "2", "--param", f"WASTE=0,{SLOW}").stderr


def test_a_spent_budget_runs_the_default(tune):
    done = tune("--local", "2", "--param", f"WASTE={SLOW},0", "--budget", "1e-9")
    assert f"best: -D WASTE={SLOW} " in done.stderr
    assert "budget ran out" in done.stderr
    assert done.stdout == RAMP


def test_an_array_of_the_wrong_type_is_refused_before_the_search(tune):
    report = tune("-D", "WASTE=0", data="out:f32:4", status=1).stderr
    assert "use out:i32" in report
    assert " ms" not in report


@pytest.mark.parametrize(
    ("words", "message"),
    [
        *(
            (["--param", text], "whole numbers")
            for text in ["A", "A=", "=1", "A=1,", "A=1.5", "A=" + "9" * 20]
        ),
        (["--param", "A=" + ",".join(map(str, range(65)))], "1 to 64"),
        (["--param", "A=1", "--param", "A=2"], "given twice"),
        ([f"--param=A{i}=1" for i in range(17)], "at most 16"),
        (["--param", "A<B=1"], "takes a name"),
        ([f"--param=A{i}=1,2,3,4" for i in range(12)], "more than 4194304 combinations"),
        (["--param", "A=1,2", "--restrict", "A>1"], '"A>1" is false for the default'),
        (["--param", "A=1,2", "--quick"], "takes no --param"),
        (["--param", "A=1,2", "--local", "A", "--any-group"], "cannot name a --param"),
        (["--effort", "101"], "from 1 to 100"),
        *((["--budget", text], "seconds above 0") for text in ["0", "-1", "nan", "5s", ""]),
    ],
)
def test_a_wrong_option_is_a_wrong_call(tune, words, message):
    assert message in tune(*words, status=2).stderr
