"""run: .npy files in and out, checked against NumPy."""

import io
import os
import struct
from pathlib import Path

import numpy as np
import pytest

TYPES = ["?", "i1", "u1", "i2", "u2", "i4", "u4", "i8", "u8", "f2", "f4", "f8", "c8", "c16"]
RAMP = ("global int *x", "x[i] = i;")


def saved(array, version=None):
    stream = io.BytesIO()
    np.lib.format.write_array(stream, array, version)
    return stream.getvalue()


def with_header(text, data=b""):
    return b"\x93NUMPY\x01\x00" + struct.pack("<H", len(text)) + text.encode() + data


def pass_through(run, files):
    """Give the files to one kernel that changes nothing, and return what comes out."""
    for n, contents in enumerate(files):
        Path(f"{n}.npy").write_bytes(contents)
    numbers = range(len(files))
    run(", ".join(f"global uchar *x{n}" for n in numbers), "", *(f"inout:{n}.npy" for n in numbers))
    assert [Path(f"{n}.npy").read_bytes() for n in numbers] == files
    return [np.load(f"{n}.out.npy") for n in numbers]


def assert_same(results, arrays):
    for result, array in zip(results, arrays):
        assert (result.shape, result.dtype) == (array.shape, array.dtype.newbyteorder("="))
        assert result.flags.c_contiguous
        np.testing.assert_array_equal(result, array)


@pytest.mark.parametrize(
    ("byte_order", "order", "version"), [("<", "C", 1), (">", "C", 2), ("<", "F", 3), (">", "F", 1)]
)
def test_every_type_survives_in_every_layout(run, byte_order, order, version):
    values = np.random.default_rng(1).integers(0, 100, (2, 3, 4))
    arrays = [
        (values * (1 + 2j if code[0] == "c" else 1)).astype(byte_order + code, order=order) for code in TYPES
    ]
    assert_same(pass_through(run, [saved(array, (version, 0)) for array in arrays]), arrays)


def test_every_shape_survives(run):
    shapes = [(), (0,), (3, 0, 2), (1,), (5, 1), (1,) * 32, (2, 1, 3, 1, 2, 5), (3, 2, 2, 2, 2, 3)]
    arrays = [np.arange(np.prod(shape), dtype="f4").reshape(shape).T for shape in shapes]
    assert_same(pass_through(run, [saved(array) for array in arrays]), arrays)


def test_headers_of_other_writers_are_read(run):
    headers = [
        '{"shape":(1,2),"fortran_order":False,"descr":"<i2"}',
        "{u'descr': u'<i2', u'fortran_order': False, u'shape': (1L, 2L), }\n",
        "{ 'descr' : '=i2' ,\n 'fortran_order' : True , 'shape' : ( 1 , 2 , ) }  \r\n",
    ]
    results = pass_through(run, [with_header(text, struct.pack("<hh", 7, -8)) for text in headers])
    assert [result.tolist() for result in results] == [[[7, -8]]] * len(headers)


def test_the_kernel_sees_c_order_and_native_bytes(run):
    np.save("a: b é.npy", np.asfortranarray(np.arange(6).reshape(2, 3).astype(">f4")))
    words = ("in:a: b é.npy", "out:f32:6", "out:f32:3x2:c:d.npy")
    done = run(
        "global float *a, global float *b, global float *c", "b[i] = c[i] = 2 * a[i];", *words, items=6
    )
    assert done.stdout == "0 2 4 6 8 10\n"
    assert Path("c:d.npy").read_bytes() == saved(np.float32([[0, 2], [4, 6], [8, 10]]))


def test_any_byte_but_zero_is_saved_as_true(run):
    np.save("mask.npy", np.zeros(3, bool))
    run("global uchar *x", "x[i] = i * 100;", "inout:mask.npy", items=3)
    assert np.load("mask.out.npy").view("u1").tolist() == [0, 1, 1]


GOOD = saved(np.float32([1, 2, 3]))
SHAPED = "{'descr': '<f4', 'fortran_order': False, 'shape': %s}"
BAD_FILES = {
    "is not a .npy file": b"1,2,3\n",
    "zip archive": b"PK\x03\x04" + bytes(30),
    "version 4": GOOD[:6] + b"\x04" + GOOD[7:],
    "header should have": GOOD[:40],
    "data should have 12 bytes, but has 11": GOOD[:-1],
    "the limit is 1048576": b"\x93NUMPY\x02\x00\xff\xff\xff\xff",
    "structured": saved(np.zeros(1, [("a", "f4")])),
    "'<U1'": saved(np.array(["a"])),
    "'|O'": saved(np.array([None])),
    "is damaged": with_header(SHAPED % "(-1,)"),
    "must give descr": with_header("{'shape': (1,)}"),
    "at most 64": with_header(SHAPED % ("(" + "1," * 65 + ")")),
    "too large": with_header(SHAPED % "(4294967296, 4294967296)"),
    "the device allows": with_header(SHAPED % "(1000000000000,)"),
}


@pytest.mark.parametrize("cause", BAD_FILES)
def test_a_bad_file_is_refused_with_its_cause(run, cause):
    Path("bad.npy").write_bytes(BAD_FILES[cause])
    error = run(*RAMP, "inout:bad.npy", status=1).stderr
    assert "bad.npy" in error and cause in error, error
    assert sorted(os.listdir()) == ["bad.npy", "k.cl"]


def test_a_result_replaces_its_file_whole_and_keeps_link_and_mode(run):
    Path("real.npy").write_text("old")
    Path("real.npy").chmod(0o640)
    Path("link.npy").symlink_to("real.npy")
    with open("real.npy") as reader:
        run(*RAMP, "out:i32:2:link.npy", items=2)
        assert reader.read() == "old"
    assert np.load("real.npy").tolist() == [0, 1]
    assert Path("link.npy").is_symlink() and Path("real.npy").stat().st_mode & 0o777 == 0o640
    assert sorted(os.listdir()) == ["k.cl", "link.npy", "real.npy"]


def test_a_pipe_is_written_in_place(run):
    os.mkfifo("pipe")
    with open(os.open("pipe", os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        run(*RAMP, "out:i32:2:pipe", items=2)
        assert reader.read() == saved(np.int32([0, 1]))


def test_one_result_that_cannot_be_saved_does_not_lose_the_next(run):
    done = run(
        "global int *x, global int *y", "y[0] = 9;", "out:i32:1:nowhere/x.npy", "out:i32:1:y.npy", status=1
    )
    assert "cannot write nowhere/x.npy: No such file" in done.stderr
    assert np.load("y.npy").tolist() == [9]


@pytest.mark.parametrize(
    ("parameter", "saved", "cure"),
    [("float", "float64", "float32"), ("float4", "int32", "float32"), ("unsigned int", "int64", "uint32")],
)
def test_an_array_of_another_type_is_refused_with_its_cure(run, parameter, saved, cure):
    np.save("x.npy", np.ones(4, saved))
    error = run(f"global {parameter} *x", "x[0] = 2;", "inout:x.npy", status=1).stderr
    assert "x.npy holds" in error
    assert f'astype("{cure}")' in error
    assert not Path("x.out.npy").exists()


def test_a_result_of_another_type_is_refused_but_a_sign_may_differ(run):
    assert "use out:f32" in run("global float *x", "x[0] = 2;", "out:f64:1", status=1).stderr
    assert run("global uint *x", "x[0] = 0xffffffff;", "out:i32:1").stdout == "-1\n"
