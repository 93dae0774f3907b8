"""Images and vectors as arguments."""

import json
from pathlib import Path

import numpy as np
import pytest


@pytest.fixture
def images(clutch):
    chosen = next(device for device in json.loads(clutch("devices", "--json").stdout) if device["chosen"])
    if "images" not in chosen["features"]:
        pytest.skip(f"{chosen['name']} has no images")


@pytest.mark.parametrize("command", ["run", "tune"])
def test_arrays_become_the_images_that_the_kernel_takes(clutch, images, command):
    Path("k.cl").write_text("""
        kernel void k(read_only image2d_t from, write_only image2d_t to, float4 scale) {
            int2 at = (int2)(get_global_id(0), get_global_id(1));
            write_imagef(to, at, read_imagef(from, at) * scale);
        }""")
    pixels = np.arange(24, dtype=np.float32).reshape(2, 3, 4)
    np.save("x.npy", pixels)
    np.save("right.npy", pixels * np.float32([1, 2, 3, 0.5]))
    words = ["in:x.npy", "out:f32:2x3x4:y.npy", "f32x4:1,2,3,0.5", "--expect", "1:right.npy"]
    clutch(command, "k.cl", "k", "--global", "3,2", "--repeat", "2", *words)
    assert np.array_equal(np.load("y.npy"), np.load("right.npy"))


def test_each_kind_has_its_axes_slowest_first(run, images):
    kinds = {
        "image1d": ("5x4", "3"), "image1d_buffer": ("5x4", "3"), "image1d_array": ("2x5x4", "(int2)(3, 1)"),
        "image2d_array": ("3x2x5x4", "(int4)(3, 1, 2, 0)"), "image3d": ("3x2x5x4", "(int4)(3, 1, 2, 0)"),
    }  # fmt: skip
    parameters, body, words = "global int *x", "", [f"out:i32:{len(kinds)}"]
    for n, (kind, (shape, place)) in enumerate(kinds.items()):
        sizes = [int(size) for size in shape.split("x")]
        np.save(f"{n}.npy", np.arange(np.prod(sizes), dtype=np.int32).reshape(sizes))
        parameters += f", read_only {kind}_t m{n}"
        body += f"x[{n}] = read_imagei(m{n}, {place}).y;"
        words.append(f"in:{n}.npy")
    assert run(parameters, body, *words).stdout == "13 13 33 113 113\n"


def test_unorm_bytes_are_floats_to_the_kernel(run, images):
    body = "write_imagef(m, (int2)(0, 0), (float4)(0, 0.2f, 1, 2));"
    assert run("write_only image2d_t m", body, "image2d:unorm:out:u8:1x1x4").stdout == "0 51 255 255\n"


@pytest.mark.parametrize(
    ("word", "status", "cause"),
    [
        ("out:f32:4", 1, "takes height x width"),
        ("out:f32:2x2x3", 1, "3 channels"),
        ("out:f64:2x2x4", 1, "an image holds"),
        ("out:f32:0x2x4", 1, "empty"),
        ("image3d:out:f32:2x2x2x4", 1, "image2d_t"),
        ("out:f32:2xNx4", 2, "cannot name a --param"),
        ("image2d:local:4", 2, "not an argument"),
        ("unorm:i32:4", 2, "not an argument"),
    ],
)
def test_an_array_that_makes_no_such_image_is_refused(run, images, word, status, cause):
    assert cause in run("write_only image2d_t m", "", "--param", "N=2,4", word, status=status).stderr


def test_unorm_is_refused_for_a_buffer(run):
    assert "unorm is for images" in run("global uchar *x", "", "unorm:out:u8:4", status=1).stderr


def test_vectors_arrive_lane_by_lane(run):
    body = "x[0] = a.x; x[1] = a.y; x[2] = b.z; x[3] = c.s0; x[4] = c.sf; x[5] = d.y * 4;"
    lanes = ",".join(str(n + 1 << 33) for n in range(16))
    words = ["-DN=6", "out:i64:6", "i32x2:-1,N/2", "u8x3:1,2,255", f"u64x16:{lanes}", "f32x2:0,0.25"]
    done = run("global long *x, int2 a, uchar3 b, ulong16 c, float2 d", body, *words)
    assert done.stdout == f"-1 3 255 {1 << 33} {16 << 33} 1\n"


@pytest.mark.parametrize(
    ("word", "cause"),
    [
        ("i32x5:1,2,3,4,5", "2, 3, 4, 8 or 16 lanes"),
        ("i32x:1", "lanes"),
        ("i32x2:1", "needs 2 numbers, but has 1"),
        ("i32x2:1,2,3", "needs 2 numbers, but has 3"),
        ("f32x2:1,", "takes a number"),
        ("u8x2:1,256", "0 to 255"),
        ("i32x2:1,N", "cannot name a --param"),
    ],
)
def test_a_wrong_vector_is_a_wrong_call(run, word, cause):
    assert cause in run("int2 a", "", "--param", "N=1,2", word, status=2).stderr
