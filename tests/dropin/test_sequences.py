"""On a real driver, with the pool and the staging forced on, random calls see what they see bare."""

import pytest

ON = {"client": "DROPIN_SEQUENCES", "CLUTCH_QUIRKS": "drop_in_pool=1,stage_from_kib=16384,stage_after_mib=0"}


@pytest.fixture(autouse=True)
def capable(isolated, play):
    if play("1 0 1", **ON).lines[0].startswith(("Oclgrind", "llvmpipe")):
        pytest.skip("this driver cannot hold up one queue while another runs")


def steady(run):
    """CPU drivers' threads let go of finished commands late, and their new memory is malloc's."""
    exact = run.lines[0].startswith("NVIDIA")
    return [
        line for line in run.lines if not line.startswith("stale") and (exact or not line.startswith("count"))
    ]


@pytest.mark.parametrize(("seed", "queues"), [(1, 1), (2, 2), (3, 3)])
def test_a_random_sequence_sees_the_same(play, seed, queues):
    words = f"{seed} 1500 {queues}"
    run = play(words, "layer", **ON)
    assert steady(run) == steady(play(words, **ON))
    assert run.stats["pool_hits"] > 10
    assert run.stats["staged_transfers"] > 0


def test_another_thread_never_sees_half_of_a_staged_write(play):
    assert play("threads", "layer", **ON).stats["staged_transfers"] > 0


@pytest.mark.parametrize("scene", ["release_in_callback", "count_beside_callback"])
def test_a_callback_is_never_held_up_by_the_pool(play, scene):
    assert play(scene, "layer", **ON).lines[-1] == "read 7"
