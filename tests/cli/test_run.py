"""run: scalars, sizes, printed results and failures."""

import json
from pathlib import Path

import numpy as np
import pytest

INTEGERS = {
    "i8": "char", "u8": "uchar", "i16": "short", "u16": "ushort",
    "i32": "int", "u32": "uint", "i64": "long", "u64": "ulong",
}  # fmt: skip


def require(clutch, feature):
    chosen = next(device for device in json.loads(clutch("devices", "--json").stdout) if device["chosen"])
    if feature not in chosen["features"]:
        pytest.skip(f"{chosen['name']} has no {feature}")


def test_every_integer_type_carries_its_extremes(run):
    parameters, body, words, expected = [], "", [], ""
    for name, c_type in INTEGERS.items():
        limits = np.iinfo(f"{name[0]}{int(name[1:]) // 8}")
        parameters += [f"global {c_type} *{name}_out", f"{c_type} {name}_low", f"{c_type} {name}_high"]
        body += f"{name}_out[0] = {name}_low; {name}_out[1] = {name}_high;"
        words += [f"out:{name}:2", f"{name}:{limits.min}", f"{name}:{limits.max}"]
        expected += f"{limits.min} {limits.max}\n"
    assert run(", ".join(parameters), body, *words).stdout == expected


def test_integers_are_decimal_unless_they_say_otherwise(run):
    body = "x[0] = a; x[1] = b; x[2] = c;"
    done = run("global int *x, int a, int b, int c", body, "out:i32:3", "i32:010", "i32:-0x10", "i32:+3")
    assert done.stdout == "10 -16 3\n"


def test_floats_arrive_and_print_exactly(run):
    texts = ["0.1", "100", "-0", "16777216", "3.4028235e+38", "1e-30", "-inf", "nan"]
    parameters = "global float *x" + "".join(f", float v{n}" for n in range(len(texts)))
    body = "".join(f"x[{n}] = v{n};" for n in range(len(texts)))
    done = run(parameters, body, f"out:f32:{len(texts)}", *(f"f32:{text}" for text in texts))
    assert done.stdout.split() == texts


def test_doubles_keep_all_their_digits(clutch, run):
    require(clutch, "fp64")
    done = run("global double *x, double a", "x[0] = a; x[1] = a + 0.2;", "out:f64:2", "f64:0.1")
    assert done.stdout == "0.1 0.30000000000000004\n"


def test_half_results_print_on_any_device(run):
    assert (
        run("global half *x", "vstore_half(i * 1000.5f, i, x);", "out:f16:2", items=2).stdout == "0 1000.5\n"
    )


def test_half_scalars_round_once(clutch):
    require(clutch, "fp16")
    Path("k.cl").write_text(
        "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n"
        "kernel void k(global float *x, half a, half b) { x[0] = a; x[1] = b; }\n"
    )
    # The second is just past a tie between two halves, and as a float would be on it.
    done = clutch("run", "k.cl", "k", "--global", "1", "out:f32:2", "f16:65504", "f16:2049.00001")
    assert done.stdout == "65504 2050\n"


def test_sizes_reach_the_kernel(run):
    body = "for (int d = 0; d < 3; d++) { x[d] = get_global_size(d); x[3 + d] = get_local_size(d); }"
    done = run("global int *x", body, "--local", "2,3,1", "out:i32:2x3", items="4,6,2")
    assert done.stdout == "4 6 2 2 3 1\n"


def test_local_memory_is_shared_by_a_group(run):
    body = "shared[i] = i; barrier(CLK_LOCAL_MEM_FENCE); x[i] = shared[3 - i];"
    done = run("global int *x, local int *shared", body, "--local", "4", "out:i32:4", "local:16", items=4)
    assert done.stdout == "3 2 1 0\n"


def test_repeats_start_from_the_same_inputs(run):
    np.save("x.npy", np.int32([5]))
    done = run("global int *x, global int *y", "y[0] += ++x[0];", "--repeat", "3", "inout:x.npy", "out:i32:2")
    assert done.stdout == "6 0\n"
    assert np.load("x.out.npy").tolist() == [6]
    assert "median of 3 launches" in done.stderr


def test_an_empty_range_launches_nothing(run):
    assert run("global int *x", "x[0] = 1;", "out:i32:1", items=0).stdout == "0\n"


@pytest.mark.parametrize(
    ("words", "causes"),
    [
        ("out:f32:1:y.npy", ["2", "1"]),
        ("out:f32:1:y.npy i32:1", ["float"]),
        ("out:f32:1:y.npy f32:1 --local 1000000", ["1000000"]),
        ("out:f32:1000000x1000000 f32:1", ["4000000000000", "allows"]),
        ("out:f32:4294967296x4294967296 f32:1", ["too large"]),
        ("in:missing.npy f32:1", ["missing.npy", "No such file"]),
    ],
)
def test_a_failure_exits_1_and_leaves_old_results(run, words, causes):
    Path("y.npy").write_text("old")
    done = run("global float *x, float a", "x[0] = a;", *words.split(), status=1)
    assert all(cause in done.stderr for cause in causes), done.stderr
    assert (done.stdout, Path("y.npy").read_text()) == ("", "old")


def test_an_unknown_kernel_lists_the_known(clutch):
    Path("k.cl").write_text("kernel void present(void) {}\n")
    assert "present" in clutch("run", "k.cl", "absent", "--global", "1", status=1).stderr
    assert clutch("run", "k.cl", "present", "--global", "1").stdout == ""
