#!/usr/bin/env python3
"""Time PyOpenCL's launches of a kernel whose six arguments all change each time."""

from __future__ import annotations

import argparse
import importlib
import json
import sys
import time
from statistics import median

SECONDS = 1


def measure(source: str, items: int, launches: int, name: str) -> float:
    """Return the seconds of a launch in the median round."""
    cl = importlib.import_module("pyopencl")
    numpy = importlib.import_module("numpy")
    devices = [d for p in cl.get_platforms() for d in p.get_devices() if d.name.strip() == name]
    context = cl.Context(devices[:1] or sys.exit(f"PyOpenCL does not see {name}"))
    queue = cl.CommandQueue(context)
    kernel = cl.Kernel(cl.Program(context, source).build(), "blend")
    # Declared types give PyOpenCL its fastest way to set scalars.
    kernel.set_scalar_arg_dtypes([None, None, None, numpy.int32, numpy.float32, numpy.float32])
    ramp = numpy.arange(items, dtype=numpy.float32)
    sets = [
        (
            *(cl.Buffer(context, cl.mem_flags.COPY_HOST_PTR, hostbuf=ramp) for _ in range(3)),
            items - i,
            2.0 + i,
            5.0 + i,
        )
        for i in range(2)
    ]

    def run() -> float:
        start = time.perf_counter()
        for i in range(launches):
            kernel(queue, (items,), None, *sets[i & 1])
        queue.finish()
        return time.perf_counter() - start

    run()
    out = numpy.empty_like(ramp)
    cl.enqueue_copy(queue, out, sets[0][0])
    if not numpy.array_equal(out, (ramp + ramp) * 2 + 5):
        sys.exit("the kernel's result is wrong")
    rounds: list[float] = []
    while sum(rounds) < SECONDS:
        rounds.append(run())
    return median(rounds) / launches


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("source")
    parser.add_argument("items", type=int)
    parser.add_argument("launches", type=int)
    parser.add_argument("device")
    asked = parser.parse_args()
    print(json.dumps({"seconds": measure(asked.source, asked.items, asked.launches, asked.device)}))
