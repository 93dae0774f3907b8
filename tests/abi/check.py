"""Compares the interface with its recorded list, which may only grow, or records it."""

import argparse
import re
import sys
from pathlib import Path

try:
    import interface
except ImportError as error:
    print(f"Skipped: {error}; run scripts/setup.sh abi")
    sys.exit(77)

HERE = Path(__file__).resolve().parent
HEADING = """\
# The released interface. `make record-abi` writes this file; see docs/ci.md.
# Sizes and offsets are in bytes, on 64-bit/32-bit systems.
"""


def read_list(path):
    lines = path.read_text(encoding="utf-8").splitlines() if path.exists() else []
    return dict(line.split(" = ", 1) for line in lines if line.strip() and not line.startswith("#"))


def numbers(description):
    return [int(number) for number in description.split()[-1].split("/")]


def has_only_grown(before, after):
    growing = before.startswith("grows from") and after.startswith("grows from")
    return growing and all(old <= new for old, new in zip(numbers(before), numbers(after)))


def lies_in_old_bytes(key, facts, recorded):
    """A program built before the field was added leaves anything in such bytes. A union has them to share."""
    path = re.fullmatch(r"field ((\w+).*)\.\w+", key)
    if (
        not path
        or f"struct {path[2]}" not in recorded
        or recorded.get(f"field {path[1]}", "").startswith("union")
    ):
        return False
    return any(
        offset < size for offset, size in zip(numbers(facts[key]), numbers(recorded[f"struct {path[2]}"]))
    )


def compare(recorded, facts):
    """Returns the additions and the breaks, as lines."""
    additions = []
    breaks = [f"removed: {key}" for key in recorded if key not in facts]
    for key, now in facts.items():
        if key not in recorded and lies_in_old_bytes(key, facts, recorded):
            breaks.append(f"added inside the old struct: {key} = {now}")
        elif key not in recorded:
            additions.append(f"added: {key} = {now}")
        elif recorded[key] != now:
            found = additions if has_only_grown(recorded[key], now) else breaks
            found.append(f"changed: {key} = {now}, but was {recorded[key]}")
    return additions, breaks


def parse_arguments():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--include", type=Path, default=HERE.parents[1] / "include", help="holds clutch/*.h")
    parser.add_argument("--list", type=Path, default=HERE / "interface.txt", help="the recorded list")
    parser.add_argument("--build", type=Path, help="a build folder, for its libraries and Khronos's headers")
    parser.add_argument("--record", action="store_true", help="write additions to the list")
    parser.add_argument("--allow-breaks", action="store_true", help="record removals and changes too")
    return parser.parse_args()


def main():
    arguments = parse_arguments()
    faults = []
    flags = [f"-isystem{arguments.build}/headers/clutch_opencl_headers"] if arguments.build else []
    facts = interface.header_facts(arguments.include.resolve(), flags, faults)
    if arguments.build:
        facts |= interface.library_facts(arguments.build / "lib", facts, faults)
    additions, breaks = compare(read_list(arguments.list), facts)
    for line in *additions, *breaks, *faults:
        print(line, flush=True)

    if faults:
        sys.exit("These faults cannot be recorded; mend them.")
    if breaks and not (arguments.record and arguments.allow_breaks):
        sys.exit(
            "Programs built for the recorded interface would break, so undo that. "
            "If it was never released, run `make record-abi ARGS=--allow-breaks`."
        )
    if arguments.record:
        text = HEADING + "".join(f"{key} = {description}\n" for key, description in facts.items())
        arguments.list.write_text(text, encoding="utf-8")
    elif additions:
        sys.exit("The interface has grown. Run `make record-abi`, and commit the list.")
    print(f"The interface matches its list of {len(facts)} facts.")


if __name__ == "__main__":
    main()
