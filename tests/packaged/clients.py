"""Has PyOpenCL or CLBlast build some kernels. It runs under the system's Python, for Debian's PyOpenCL."""

import ctypes
import sys

import numpy as np
import pyopencl as cl
import pyopencl.array as arrays
from pyopencl import clrandom, elementwise, scan

queue = cl.CommandQueue(cl.Context(cl.get_platforms()[0].get_devices()[:1]))
numbers = arrays.to_device(queue, np.ones(64, np.complex64))


def pyopencl():
    arrays.vdot(numbers, numbers * (1 + 2j)).get()
    clrandom.PhiloxGenerator(queue.context, seed=1).uniform(queue, 64, np.float32).get()
    scan.InclusiveScanKernel(queue.context, np.int32, "a+b", "0")
    pair = np.dtype([("tag", np.int8), ("by", np.float32)], align=True)
    pair, declaration = cl.tools.match_dtype_to_c_struct(queue.device, "pair", pair)
    cl.tools.get_or_register_dtype("pair", pair)
    elementwise.get_elwise_kernel(queue.context, "float *x, pair p", "x[i] *= p.by", preamble=declaration)


def clblast():
    library = ctypes.CDLL("libclblast.so.1")
    size, handle = ctypes.c_size_t, ctypes.c_void_p
    vector = (handle(numbers.data.int_ptr), size(0), size(1))
    rest = (ctypes.byref(handle(queue.int_ptr)), None)
    statuses = [
        library.CLBlastSaxpy(size(4), ctypes.c_float(2), *vector, *vector, *rest),
        library.CLBlastCdotc(size(4), *vector[:2], *vector, *vector, *rest),
        library.CLBlastDscal(size(4), ctypes.c_double(2), *vector, *rest),
    ]
    queue.finish()
    assert statuses == [0, 0, 0]


{"pyopencl": pyopencl, "clblast": clblast}[sys.argv[1]]()
