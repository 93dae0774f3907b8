#!/usr/bin/env python3
"""Time ResNet-18 in PyTorch on a CUDA device: float32, TF32 off, batch 1, host tensor to host logits.

Prints one JSON object: the median milliseconds of eager mode and of a CUDA graph.
"""

from __future__ import annotations

import argparse
import importlib
import json
import statistics
import sys
import time
from collections.abc import Callable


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

    torch.backends.cuda.matmul.allow_tf32 = False
    torch.backends.cudnn.allow_tf32 = False
    torch.backends.cudnn.benchmark = True
    model = timm.create_model("resnet18")
    model.load_state_dict(safetensors.load_file(weights))
    model = model.eval().cuda()
    host_input = torch.rand(1, 3, 224, 224)

    with torch.inference_mode():
        eager = median_milliseconds(lambda: model(host_input.cuda()).cpu(), runs)

        graph_input = host_input.cuda()
        graph = torch.cuda.CUDAGraph()
        with torch.cuda.graph(graph):
            graph_logits = model(graph_input)

        def replay() -> object:
            graph_input.copy_(host_input)
            graph.replay()
            return graph_logits.cpu()

        replayed = median_milliseconds(replay, runs)
    return {"device": torch.cuda.get_device_name(), "eager_ms": eager, "graph_ms": replayed}


def main() -> None:
    """Read the command line, and print the result."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("weights", help="the model.safetensors of timm/resnet18.a1_in1k")
    parser.add_argument("--runs", type=int, default=500)
    arguments = parser.parse_args()
    print(json.dumps(measure(arguments.weights, arguments.runs)))


if __name__ == "__main__":
    main()
