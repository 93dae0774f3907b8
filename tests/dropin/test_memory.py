"""On the fake driver: the pool and the staging show only in the counts."""

import json
from pathlib import Path

import pytest


@pytest.fixture
def sequence(fake, play):
    """A function that runs the sequences' client, and gives the run and the driver's counts."""

    def call(words, form=None, settings="", **variables):
        run = play(
            words,
            form,
            client="DROPIN_SEQUENCES",
            CLUTCH_FAKE_SET=f"report=report.json;{settings}",
            **variables,
        )
        return run, json.loads(Path("report.json").read_text().splitlines()[-1])

    return call


@pytest.mark.parametrize("form", ["layer", "library"])
@pytest.mark.parametrize(("seed", "queues"), [(1, 1), (2, 2), (3, 3), (4, 3)])
def test_a_random_sequence_sees_the_same(sequence, form, seed, queues):
    words = f"{seed} 1500 {queues}"
    bare, bare_counts = sequence(words)
    run, counts = sequence(words, form)
    assert run.lines == bare.lines
    assert run.lines[-1] == "stale 0"
    assert run.stats["pool_hits"] > 10
    assert run.stats["staged_transfers"] > 0
    assert (counts["live"], counts["violations"]) == (0, bare_counts["violations"])


def test_idle_memory_is_given_back_to_an_allocation_that_needs_it(sequence):
    run, counts = sequence("full", "layer", "global_memory=67108864")
    assert (run.stats, counts["live"]) == ({}, 0)


def test_another_thread_never_sees_half_of_a_staged_write(sequence):
    run, counts = sequence("threads", "layer")
    assert run.stats["staged_transfers"] > 0
    assert (counts["live"], counts["violations"]) == (0, 0)


@pytest.mark.parametrize(
    ("variables", "counted"),
    [
        ({"CLUTCH_POOL": "off"}, {"staged_transfers", "staged_bytes"}),
        ({"CLUTCH_QUIRKS": "drop_in_pool=0"}, {"staged_transfers", "staged_bytes"}),
        ({"CLUTCH_QUIRKS": "stage_from_kib=0"}, {"pool_hits", "pool_misses"}),
        ({"CLUTCH_QUIRKS": "stage_after_mib=100000"}, {"pool_hits", "pool_misses"}),
        ({"CLUTCH_FAKE": "integrated"}, set()),
    ],
)
def test_each_has_an_off_switch_and_is_only_for_discrete_gpus(sequence, variables, counted):
    assert set(sequence("1 1500 1", "layer", **variables)[0].stats) == counted
