"""Expressions in sizes, shapes and integers, and options for the compiler."""

from pathlib import Path

import numpy as np
import pytest

MACROS = ["-D", "N=12", "-D", "TWICE=(2 * N)", "-D", "OCTAL=010", "-D", "WIDE=16UL", "-D", "FLAG"]
EXPRESSIONS = [
    "1+2*3", "(1+2)*3", "10-4-3", "100/10/5", "-7/2", "-7%3", "1<<4+1", "-64>>2", "1<2==1", "3>2>1", "2<=2",
    "2>=3", "1!=2", "6&3|8", "6^3&1", "1|2^3", "!0+~0", "- -N", "0&&1||1", "1||0&&0", "N>8?N/2:1",
    "0?1:0?2:3", "1?0?4:5:6", " TWICE / N ", "OCTAL+0x10", "WIDE+FLAG", "0&&1/(N-12)", "1||1/(N-12)",
    "N-12?1/(N-12):7", "9223372036854775807+0",
]  # fmt: skip


def test_values_are_those_that_the_compiler_gives(run):
    parameters = "global long *ours, global long *theirs" + "".join(
        f", long v{n}" for n in range(len(EXPRESSIONS))
    )
    body = "".join(f"ours[{n}] = v{n}; theirs[{n}] = {text};" for n, text in enumerate(EXPRESSIONS))
    outputs = [f"out:i64:{len(EXPRESSIONS)}"] * 2
    done = run(parameters, body, *MACROS, *outputs, *(f"i64:{text}" for text in EXPRESSIONS))
    ours, theirs = done.stdout.splitlines()
    assert ours == theirs
    assert ours.startswith("7 9 3 2 -3 -1 32 -16 ")


def test_sizes_follow_macros_from_either_option_and_the_defaults(run):
    body = "x[0] = get_global_size(0); x[1] = get_global_size(1); x[2] = get_local_size(0); x[3] = WPT;"
    words = ["-D", "N=1", "--options", '-DN=12 -D "TS=1 + 2"', "--param", "WPT=4,1", "--local", "TS,1"]
    done = run("global int *x, local int *t", body, *words, "out:i32:WPT", "local:4*TS", items="N, N/WPT")
    assert done.stdout == "12 3 3 4\n"


def test_a_shape_is_parted_by_x_or_commas(run):
    shapes = {
        "MxN": (2, 3), "2xMxN": (2, 2, 3), "M,N": (2, 3), "(M+1)xN*2": (3, 6), "0x4": (0, 4), "(0x4)": (4,),
        "Nx": (5,), "NxxM": (5, 2), "M>N?M:N": (3,),
    }  # fmt: skip
    parameters = ", ".join(f"global int *x{n}" for n in range(len(shapes)))
    words = [f"out:i32:{shape}:{n}.npy" for n, shape in enumerate(shapes)]
    run(parameters, "", "-DM=2", "-DN=3", "-DNx=5", *words)
    assert [np.load(f"{n}.npy").shape for n in range(len(shapes))] == list(shapes.values())


DOUBLING = [f"-DM{n}=M{n + 1}+M{n + 1}" for n in range(40)] + ["-DM40=0"]


@pytest.mark.parametrize(
    ("words", "cause", "column"),
    [
        (["--global", "4,8/(N-4)"], "division by zero", 4),
        (["--global", "4%0"], "division by zero", 2),
        (["--global", "512/WPX"], "no -D or --param is named WPX", 5),
        (["--global", "0&&WPX"], "named WPX", 4),
        (["--global", "N", "--options=-UN"], "named N", 1),
        (["--global", "N*"], 'a number, a name or "(" is expected', 3),
        (["--global", "(N"], '")" is expected', 3),
        (["--global", "N)"], "closes nothing", 2),
        (["--global", "N N"], "an operator is expected", 3),
        (["--global", "1?2"], '":" is expected', 4),
        (["--global", "2*1.5"], "a whole number is expected", 3),
        (["--global", "4,N-5"], "the value is -1, but must be at least 0", 3),
        (["--global", "1<<63"], "overflows", 2),
        (["--global", "1<<64"], "0 to 63 bits", 2),
        (["--global", "4294967296*4294967296"], "overflows", 11),
        (["--global", "9223372036854775807+1"], "overflows", 20),
        (["--global", "(-9223372036854775807-1)/-1"], "overflows", 25),
        (["--global", "-(-9223372036854775807-1)"], "overflows", 1),
        (["--global", "(" * 50000], "deeper than 64", 65),
        (["--global", "!" * 50000], "deeper than 64", 65),
        (["--global", "0?0:" * 20000], "deeper than 64", 255),
        (["--global", "1+A", "-DA=B", "-DB=A"], "deeper than 64", 3),
        (["--global", "M0", *DOUBLING], "more than 10000 operands", 1),
        (["--global", "2*F", "-DF=0.5f"], 'F is defined as "0.5f", where a whole number', 3),
        (["--local", "N/8"], "at least 1", 1),
        (["--restrict", "N=4"], "an operator is expected", 2),
        (["local:N-4"], "at least 1", 7),
        (["i8:N*32"], "at most 127", 4),
        (["u32:N-5"], "at least 0", 5),
        (["out:f32:NxQ"], "named Q", 11),
        (["i32x2:1,N/0"], "division by zero", 10),
    ],
)
def test_a_bad_expression_is_a_wrong_call_that_names_its_place(clutch, monkeypatch, words, cause, column):
    monkeypatch.setenv("CLUTCH_LIBRARY", "./no-such-library.so")
    first = clutch("tune", "k.cl", "k", "-DN=4", "--global=1", *words, status=2).stderr.splitlines()[0]
    assert cause in first
    assert first.endswith(f"at column {column}")


def test_a_caret_points_at_the_place(clutch):
    report = clutch("run", "k.cl", "k", "--global", "512,512/WPX", status=2).stderr
    assert "\n    512,512/WPX\n            ^\n" in report


@pytest.mark.parametrize("command", ["run", "tune"])
def test_options_reach_the_compiler(clutch, command):
    Path("k.cl").write_text("kernel void k(global int *x) { x[0] = __OPENCL_C_VERSION__; x[1] = A; }")
    words = ["--options", "-cl-std=CL1.1", "--options", "-D A=7", "--global", "1", "out:i32:2"]
    assert clutch(command, "k.cl", "k", *words).stdout == "110 7\n"


def test_options_reach_a_build(clutch):
    Path("k.cl").write_text("#ifndef __FAST_RELAXED_MATH__\n#error strict\n#endif\nkernel void k(void) {}")
    assert "strict" in clutch("build", "k.cl", status=1).stderr
    assert clutch("build", "k.cl", "--options", "-cl-fast-relaxed-math").stdout == "k.cl: compiled\n"
    assert "--options" in clutch("build", "k.cl", "--options", '-D "A', status=2).stderr
