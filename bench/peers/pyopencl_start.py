#!/usr/bin/env python3
"""Time a start in PyOpenCL with its default caching: FOLDER/0.cl and on, until each has given its kernel."""

from __future__ import annotations

import argparse
import importlib
import json
import os
import sys
import time
from pathlib import Path


def measure(folder: Path, count: int, name: str) -> float:
    """Return the milliseconds from an open context to the last kernel."""
    os.environ["XDG_CACHE_HOME"] = str(folder)
    cl = importlib.import_module("pyopencl")
    # PyOpenCL imports these at its first build, which is no cost of its cache.
    for module in ("cache", "characterize", "invoker"):
        importlib.import_module(f"pyopencl.{module}")
    devices = [d for p in cl.get_platforms() for d in p.get_devices() if d.name.strip() == name]
    if not devices:
        sys.exit(f"PyOpenCL does not see {name}")
    sources = [(folder / f"{i}.cl").read_text() for i in range(count)]
    context = cl.Context(devices[:1])
    kept = [cl.CommandQueue(context)]
    start = time.perf_counter()
    kept += [cl.Kernel(cl.Program(context, source).build(), "convolve") for source in sources]
    return (time.perf_counter() - start) * 1e3


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("count", type=int)
    parser.add_argument("device")
    asked = parser.parse_args()
    print(json.dumps({"ms": measure(asked.folder, asked.count, asked.device)}))
