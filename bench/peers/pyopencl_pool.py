#!/usr/bin/env python3
"""Time PyOpenCL's memory pool: allocate, launch and release, against launches on one buffer."""

from __future__ import annotations

import argparse
import importlib
import json
import sys
import time
from statistics import median

ITEMS = 64
ROUNDS = 51


def measure(source: str, size: int, uses: int, name: str) -> dict[str, float]:
    """Return the median seconds of a round of each kind, and the median of their ratios."""
    cl = importlib.import_module("pyopencl")
    tools = importlib.import_module("pyopencl.tools")
    device = next((d for p in cl.get_platforms() for d in p.get_devices() if d.name.strip() == name), None)
    context = cl.Context([device or sys.exit(f"PyOpenCL does not see {name}")])
    queue = cl.CommandQueue(context)
    kernel = cl.Kernel(cl.Program(context, source).build(), "mark")
    pool = tools.MemoryPool(tools.ImmediateAllocator(queue))
    kept = pool.allocate(size)

    def run(*, pooled: bool) -> float:
        start = time.perf_counter()
        for _ in range(uses):
            buffer = pool.allocate(size) if pooled else kept
            kernel(queue, (ITEMS,), None, buffer)
            if pooled:
                buffer.release()
        queue.finish()
        return time.perf_counter() - start

    run(pooled=True)
    rounds = [{pooled: run(pooled=pooled) for pooled in (i % 2 == 0, i % 2 == 1)} for i in range(ROUNDS)]
    return {
        "pool": median(times[True] for times in rounds),
        "reuse": median(times[False] for times in rounds),
        "ratio": median(times[True] / times[False] for times in rounds),
    }


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("source")
    parser.add_argument("size", type=int)
    parser.add_argument("uses", type=int)
    parser.add_argument("device")
    asked = parser.parse_args()
    print(json.dumps(measure(asked.source, asked.size, asked.uses, asked.device)))
