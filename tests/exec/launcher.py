"""The files under test, and ways to run them."""

import json
import os
import subprocess
from pathlib import Path

CLUTCH = os.environ["CLUTCH_COMMAND"]
CLIENT = os.environ["CLIENT"]
STATIC_CLIENT = os.environ["STATIC_CLIENT"]
DROPIN = Path(os.environ["DROPIN_FOLDER"])
FAKE = Path(os.environ["FAKE_FOLDER"])
COLD = {"hits": 0, "misses": 1, "missed_absent": 1, "bypassed": 0, "stored": 1}
WARM = {"hits": 1, "misses": 0, "bypassed": 0, "stored": 0}


def run(*command, status=0, **variables):
    environment = {**os.environ, **{name: str(value) for name, value in variables.items()}}
    done = subprocess.run(command, capture_output=True, encoding="utf-8", timeout=120, env=environment)
    assert done.returncode == status, done.stdout + done.stderr
    return done


def stats(*program, **variables):
    return json.loads(run(CLUTCH, "exec", "--stats", "--", *program, **variables).stderr.splitlines()[-1])


def driver_counts(name):
    """One of the fake's counts, for each process that has used it."""
    return [json.loads(line)[name] for line in Path("fake.json").read_text().splitlines()]
