#!/usr/bin/env python3
"""Draw the last inference in a trace from `clutch-classify --trace` as an SVG timeline."""

import argparse
import json
import sys
from dataclasses import dataclass
from html import escape
from pathlib import Path

WIDTH, HEIGHT, LEFT, RIGHT = 1000, 350, 70, 970
AXIS_Y, HOST_Y, QUEUE_Y, BAR_HEIGHT = 62, 74, 112, 28
LABEL_Y, LABEL_PITCH = 172, 14
MOST_TICKS = 10
KINDS = {
    "queue": ("#8a63c7", "queueing"),
    "wait": ("#c9ced6", "waiting"),
    "transfer": ("#e0902b", "transfer"),
    "kernel": ("#2f7fc1", "kernel"),
}


@dataclass
class Span:
    """One bar. Times are in microseconds."""

    kind: str
    name: str
    track: int
    start: float
    length: float


def last_inference(spans: list[Span]) -> list[Span]:
    """Keep the work from the last write of an input onwards, on the host and on the device."""
    host = [span for span in spans if span.kind in {"queue", "wait"}]
    device = [span for span in spans if span.kind in {"transfer", "kernel"}]
    kept: list[Span] = []
    for side in (host, device):
        writes = [span.start for span in side if span.name.startswith("writing")]
        if not writes:
            raise ValueError("it holds no inference")
        kept += sorted((span for span in side if span.start >= max(writes)), key=lambda span: span.start)
    return kept


def text(x: float, y: float, words: str, attributes: str = "") -> str:
    """Make a text element."""
    return f'<text x="{x:.1f}" y="{y:.1f}" {attributes}>{escape(words)}</text>'


def line(x1: float, y1: float, x2: float, y2: float) -> str:
    """Make a faint line."""
    return f'<path d="M{x1:.1f} {y1:.1f}L{x2:.1f} {y2:.1f}" stroke="#c9ced6"/>'


def draw_frame(device: str, length: float) -> list[str]:
    """Draw the title, the axis, the tracks' names and the legend."""
    title = f"ResNet-18 on {device}: one traced inference, {length / 1000:.2f} ms"
    parts = [text(LEFT, 26, title, 'font-size="15" font-weight="bold"')]
    steps = (digit * 10**power for power in range(12) for digit in (1, 2, 5))
    step = next(step for step in steps if length / step <= MOST_TICKS)
    for tick in range(0, int(length) + 1, step):
        x = LEFT + (RIGHT - LEFT) * tick / length
        parts.append(line(x, AXIS_Y, x, QUEUE_Y + BAR_HEIGHT))
        parts.append(text(x, AXIS_Y - 5, f"{tick / 1000:g} ms", 'text-anchor="middle"'))
    parts += [text(14, HOST_Y + 18, "host"), text(14, QUEUE_Y + 18, "queue")]
    for index, (colour, meaning) in enumerate(KINDS.values()):
        x = LEFT + 110 * index
        parts.append(f'<rect x="{x}" y="{HEIGHT - 26}" width="12" height="12" fill="{colour}"/>')
        parts.append(text(x + 17, HEIGHT - 16, meaning))
    return parts


def spread(places: list[float]) -> list[float]:
    """Move labels apart until none overlaps its neighbour or passes the right edge."""
    moved = list(places)
    for i in range(1, len(moved)):
        moved[i] = max(moved[i], moved[i - 1] + LABEL_PITCH)
    return [min(x, RIGHT - LABEL_PITCH * (len(moved) - 1 - i)) for i, x in enumerate(moved)]


def draw(spans: list[Span], device: str) -> str:
    """Draw the spans, with a label under each one on the device."""
    start = min(span.start for span in spans)
    length = max(span.start + span.length for span in spans) - start
    scale = (RIGHT - LEFT) / length
    parts = draw_frame(device, length)
    labels: list[tuple[float, str]] = []
    for span in spans:
        on_device = span.kind in {"transfer", "kernel"}
        x, width = LEFT + (span.start - start) * scale, span.length * scale
        parts.append(
            f'<rect x="{x:.1f}" y="{QUEUE_Y if on_device else HOST_Y}" width="{max(width - 0.8, 0.8):.1f}" '
            f'height="{BAR_HEIGHT}" fill="{KINDS[span.kind][0]}"/>'
        )
        if on_device:
            labels.append((x + width / 2, span.name))
    for (middle, name), x in zip(labels, spread([middle for middle, _ in labels]), strict=True):
        parts.append(line(middle, QUEUE_Y + BAR_HEIGHT, x, LABEL_Y - 4))
        parts.append(
            text(x, LABEL_Y + 4, name, f'text-anchor="end" transform="rotate(-90 {x:.1f} {LABEL_Y})"')
        )
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {HEIGHT}" '
            'font-family="sans-serif" font-size="12" fill="#222">',
            f'<rect width="{WIDTH}" height="{HEIGHT}" fill="white"/>',
            *parts,
            "</svg>\n",
        ]
    )


def main() -> None:
    """Read the trace and write the picture."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("trace", type=Path)
    parser.add_argument("picture", type=Path)
    arguments = parser.parse_args()
    try:
        events = json.loads(arguments.trace.read_text(encoding="utf-8-sig"))
        spans = last_inference(
            [Span(e["cat"], e["name"], e["tid"], e["ts"], e["dur"]) for e in events if e["ph"] == "X"]
        )
        tracks = {e["tid"]: e["args"]["name"] for e in events if e["name"] == "thread_name"}
        device = tracks[spans[-1].track].partition("(")[2].removesuffix(")")
        arguments.picture.write_text(draw(spans, device), encoding="utf-8")
    except (OSError, ValueError, KeyError, TypeError) as error:
        sys.exit(f"draw-timeline: cannot draw {arguments.trace}: {error}")


if __name__ == "__main__":
    main()
