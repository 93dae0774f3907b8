"""A program that opens its loader itself, as tinygrad does. usage: opener.py LOADER SCENE [VALUE]"""

import contextlib
import ctypes as c
import os
import sys
from pathlib import Path

SOURCE = b"kernel void k(global int *x) { x[0] = 1; }\n"
P = c.c_void_p


def open_loader(name):
    """The name "scan" stands for the first loader in the folders of LD_LIBRARY_PATH, and then of SCANNED."""
    if name == "scan":
        folders = [
            Path(folder)
            for key in ("LD_LIBRARY_PATH", "SCANNED")
            for folder in os.environ.get(key, "").split(":")
            if folder
        ]
        name = next(str(path) for folder in folders for path in folder.glob("libOpenCL.so*"))
    library = c.CDLL(name)
    for function in (
        "clCreateContext",
        "clCreateProgramWithSource",
        "clCreateProgramWithIL",
        "clCreateKernel",
        "clCreateCommandQueue",
        "clGetExtensionFunctionAddressForPlatform",
    ):
        getattr(library, function).restype = P
    return library


def look_up(name, *parameters):
    return c.CFUNCTYPE(c.c_int, *parameters)(cl.clGetExtensionFunctionAddressForPlatform(platform, name))


def from_source():
    return P(cl.clCreateProgramWithSource(context, 1, c.byref(c.c_char_p(SOURCE)), None, None))


def build(program):
    assert cl.clBuildProgram(program, 0, None, b"", None, None) == 0
    return program


def get_secret(program):
    return look_up(b"clGetSecretVENDOR", *[c.c_size_t] * 7, P)(*range(1, 8), program)


def set_secret(program):
    look_up(b"clSetSecretVENDOR", P, c.c_int)(program, int(sys.argv[3]))
    return program


def with_kernel(program):
    assert cl.clCreateKernel(program, b"k", None)
    return program


def constant():
    module = b"\x03\x02\x23\x07" + SOURCE
    program = P(cl.clCreateProgramWithIL(context, module, c.c_size_t(len(module)), None))
    look_up(b"clSetProgramSpecializationConstant", P, c.c_uint, c.c_size_t, P)(
        program, 7, 4, c.byref(c.c_int(int(sys.argv[3])))
    )
    build(program)


def name():
    text = c.create_string_buffer(256)
    cl.clGetDeviceInfo(device, 0x102B, c.c_size_t(256), text, None)
    build(from_source())
    return text.value.decode()


def reopened():
    """Both openings must reach the same drop-in, or the second would not know of the hit."""
    program = build(from_source())
    again = open_loader(sys.argv[3])
    return bool(again.clCreateKernel(program, b"k", None))


def platform_of_another():
    text, other = c.create_string_buffer(256), P()
    again = open_loader(sys.argv[3])
    assert again.clGetPlatformIDs(1, c.byref(other), None) == 0
    again.clGetPlatformInfo(other, 0x902, c.c_size_t(256), text, None)
    return text.value.decode()


SCENES = {
    "platform_of_another": platform_of_another,
    "name": name,
    "reopened": reopened,
    "constant": constant,
    "set_first": lambda: get_secret(build(set_secret(from_source()))),
    "get_only": lambda: get_secret(build(from_source())),
    "get_beside_a_kernel": lambda: get_secret(with_kernel(build(from_source()))),
    "set_between": lambda: get_secret(build(set_secret(build(from_source())))),
    "known_export": lambda: cl.clSetPerfHintQCOM(context, 41),
    "exports": lambda: [hasattr(cl, name) for name in ("clSetSecretVENDOR", "clNewRecordingQCOM")],
    "recordable": lambda: bool(cl.clCreateCommandQueue(context, device, c.c_uint64(1 << 30), None)),
}

if "TRIED_FIRST" in os.environ:
    with contextlib.suppress(OSError):
        c.CDLL(os.environ["TRIED_FIRST"])
cl = open_loader(sys.argv[1])
platform, device = P(), P()
assert cl.clGetPlatformIDs(1, c.byref(platform), None) == 0
assert cl.clGetDeviceIDs(platform, c.c_uint64(0xFFFFFFFF), 1, c.byref(device), None) == 0
context = P(cl.clCreateContext(None, 1, c.byref(device), None, None, None))
print(SCENES[sys.argv[2]]())
