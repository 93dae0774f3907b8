#!/usr/bin/env python3
"""Time ResNet-18 in PyTorch at its best on a CUDA device: float tensors, batch 1, host tensor to host logits.

The norms are folded, the input is pinned, and the model is replayed as a CUDA graph. Prints one JSON
object: the median milliseconds of the fastest form in strict float, and of the fastest with TF32, which is
PyTorch's default.
"""

from __future__ import annotations

import argparse
import importlib
import json
import statistics
import sys
import time
from collections.abc import Callable
from typing import Any


def median_milliseconds(infer: Callable[[], object], runs: int) -> float:
    """Warm up for a fifth as many runs, then time each run."""
    for _ in range(runs // 5):
        infer()
    times = []
    for _ in range(runs):
        start = time.perf_counter()
        infer()
        times.append(time.perf_counter() - start)
    return statistics.median(times) * 1e3


def time_as_graph(torch: Any, model: Any, layout: Any, runs: int) -> float:  # noqa: ANN401 - PyTorch is optional.
    """Record the model once it has chosen its kernels, and time the upload, the replay and the download."""
    host_input = torch.rand(1, 3, 224, 224).contiguous(memory_format=layout).pin_memory()
    device_input = host_input.cuda()
    graph = torch.cuda.CUDAGraph()
    with torch.no_grad():
        for _ in range(5):
            model(device_input)
        with torch.cuda.graph(graph):
            logits = model(device_input)

    def infer() -> object:
        device_input.copy_(host_input, non_blocking=True)
        graph.replay()
        return logits.cpu()

    return median_milliseconds(infer, runs)


def measure(weights: str, runs: int) -> dict[str, float | str]:
    """Return the figures, or exit with the reason why there are none."""
    try:
        torch = importlib.import_module("torch")
        if not torch.cuda.is_available():
            sys.exit("PyTorch sees no CUDA device")
        timm = importlib.import_module("timm")
        safetensors = importlib.import_module("safetensors.torch")
    except ImportError as error:
        sys.exit(f"Python has no {error.name}")

    fuse = importlib.import_module("torch.fx.experimental.optimization").fuse
    torch.backends.cudnn.benchmark = True
    model = timm.create_model("resnet18")
    model.load_state_dict(safetensors.load_file(weights))
    figures: dict[str, float | str] = {"device": torch.cuda.get_device_name()}
    for field, tf32 in ("strict_ms", False), ("tf32_ms", True):
        torch.backends.cuda.matmul.allow_tf32 = torch.backends.cudnn.allow_tf32 = tf32
        times = []
        for layout, compiled in (
            (torch.contiguous_format, False),
            (torch.channels_last, False),
            (torch.contiguous_format, True),
        ):
            form = fuse(model.eval()).to("cuda", memory_format=layout)
            times.append(time_as_graph(torch, torch.compile(form) if compiled else form, layout, runs))
        figures[field] = min(times)
    return figures


def main() -> None:
    """Read the command line, and print the result."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("weights", help="the model.safetensors of timm/resnet18.a1_in1k")
    parser.add_argument("--runs", type=int, default=500)
    arguments = parser.parse_args()
    print(json.dumps(measure(arguments.weights, arguments.runs)))


if __name__ == "__main__":
    main()
