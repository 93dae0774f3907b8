"""Sizes that follow the parameters, and the use of a result by run --tuned and by a C program."""

import json
import os
import re
import subprocess
from pathlib import Path

import numpy as np
import pytest

# Only a WPT of 4 is fast.
ROWS = """
kernel void rows(global int *x) {
    volatile int spent = 0;
    for (int n = 0; n < (WPT == 4 ? 0 : 50000); n++) spent += n;
    for (int w = 0; w < WPT; w++) x[get_global_id(0) * WPT + w] = get_global_id(0) * WPT + w;
}
"""
LINE = ["rows.cl", "rows", "-DN=64", "--param=WPT=1,2,4", "--global=N/WPT", "--local=2", "out:i32:N"]
RAMP = " ".join(map(str, range(64))) + "\n"

GEMM = """
kernel __attribute__((reqd_work_group_size(TS, TS / WPT, 1)))
void gemm(int n, global const float *a, global const float *b, global float *c, local float *tile, int rows) {
    int x = get_local_id(0), y = get_local_id(1), column = get_global_id(0), row = get_group_id(1) * TS;
    float sums[WPT] = {0};
    for (int t = 0; t < n; t += TS) {
        for (int w = 0; w < WPT; w++) tile[(y + w * rows) * TS + x] = a[(row + y + w * rows) * n + t + x];
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int k = 0; k < TS; k++)
            for (int w = 0; w < WPT; w++) sums[w] += tile[(y + w * rows) * TS + k] * b[(t + k) * n + column];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    for (int w = 0; w < WPT; w++) c[(row + y + w * rows) * n + column] = sums[w];
}
"""


@pytest.fixture
def rows(monkeypatch):
    monkeypatch.delenv("CLUTCH_CACHE")
    Path("rows.cl").write_text(ROWS)


def test_a_tiled_product_tunes_with_one_command(clutch):
    Path("gemm.cl").write_text(GEMM)
    a, b = np.random.default_rng(1).standard_normal((2, 32, 32), np.float32)
    for name, array in {"a": a, "b": b, "right": a @ b}.items():
        np.save(name, array)
    line = """gemm.cl gemm -D N=32 --param TS=4,8 --param WPT=1,8 --restrict TS%WPT==0 --global N,N/WPT
        --local TS,TS/WPT i32:N in:a.npy in:b.npy out:f32:NxN:c.npy local:4*TS*TS i32:TS/WPT
        --expect 3:right.npy --json"""
    found = json.loads(clutch("tune", *line.split()).stdout)
    assert sorted((trial["outcome"], trial["global"], trial["local"]) for trial in found["trials"]) == [
        ("timed", [32, 4], [8, 1]),
        ("timed", [32, 32], [4, 4]),
        ("timed", [32, 32], [8, 8]),
    ]
    assert np.allclose(np.load("c.npy"), a @ b, atol=1e-4)


def test_a_shape_that_names_a_parameter_has_room_for_all_and_is_the_winners(clutch):
    Path("k.cl").write_text("""kernel void k(global int *x) {
        volatile int spent = 0;
        for (int n = 0; n < (SIZE == 3 ? 0 : 500000); n++) spent += n;
        x[0] = 7;
        if (SIZE > 3) x[SIZE - 1] = 9;
    }""")
    done = clutch("tune", "k.cl", "k", "--global=1", "--param", "SIZE=2,3,100000", "out:i32:SIZE")
    assert done.stdout == "7 0 0\n"
    assert re.search(r"^dropped: SIZE = 100000.*wrong output", done.stderr, re.M)


def test_run_uses_the_result_only_when_asked(clutch, rows):
    assert "no tuning result is stored" in clutch("run", "--tuned", *LINE).stderr
    search = ["--budget", "100", "--afresh", "--report", "page.html"]
    assert "best: -D WPT=4 --global 16 --local 2\n" in clutch("tune", *LINE, *search).stderr
    Path("page.html").unlink()
    for words in ([], search):
        done = clutch("run", "--tuned", *LINE, *words)
        assert "tuned: -D WPT=4 --global 16 --local 2\n" in done.stderr
        assert done.stdout == RAMP
    assert not Path("page.html").exists()
    plain = clutch("run", *LINE)
    assert (plain.stdout, "tuned:" in plain.stderr) == (RAMP, False)
    assert "no tuning result" in clutch("run", "--tuned", *LINE, "--restrict", "WPT<4").stderr
    assert "only with --tuned" in clutch("run", *LINE, *search, status=2).stderr


def test_a_program_finds_the_result_by_its_tag(clutch, rows):
    def client():
        return subprocess.check_output([os.environ["TUNED_CLIENT"]], encoding="utf-8", timeout=120)

    assert client() == "WPT=1 global=64 tuned=0\n"
    clutch("tune", *LINE, "--tag", "rows")
    assert client() == "WPT=4 global=16 tuned=1\n"
    assert "tuned: -D WPT=4 " in clutch("run", "--tuned", *LINE, "--tag", "rows").stderr
    assert "no tuning result" in clutch("run", "--tuned", *LINE, "--tag", "other").stderr
