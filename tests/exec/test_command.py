"""clutch exec: the form that it picks, and what it passes on."""

import json
import os
import pty
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from launcher import CLIENT, CLUTCH, COLD, DROPIN, WARM, driver_counts, run, stats

# With --stats the command stays as the program's parent; without, it becomes the program.
both_ways = pytest.mark.parametrize("options", [[], ["--stats"]], ids=["replaced", "supervised"])


def waiting_for(number):
    """A program that says when it is ready, and exits with the number of the signal once that comes."""
    script = f"""import signal as s
s.pthread_sigmask(s.SIG_BLOCK, [{number}])
print(flush=True)
raise SystemExit(s.sigtimedwait([{number}], 30).si_signo)"""
    return [sys.executable, "-S", "-c", script]


def test_the_second_start_compiles_nothing(form):
    assert [stats(CLIENT, "work") for _ in range(2)] == [COLD, WARM]
    done = run(CLUTCH, "exec", CLIENT, "work")
    assert (done.stdout, done.stderr) == ("done\n", "")
    assert driver_counts("source_builds") == [1, 0, 0]


def test_a_loader_with_layers_gets_the_layer(loader):
    variables = run(CLUTCH, "exec", "env").stdout.splitlines()
    assert [line for line in variables if line.startswith(("OPENCL_", "LD_")) and str(DROPIN) in line] == [
        f"OPENCL_LAYERS={DROPIN}/libclutch_layer.so"
    ]


def test_a_loader_with_no_layers_gets_the_library(old_loader):
    Path("vendors/fake.icd").unlink()
    assert [stats(CLIENT, "work") for _ in range(2)] == [COLD, WARM]
    assert driver_counts("source_builds") == [1, 0]


def test_an_unknown_form_is_refused():
    assert '"both"' in run(CLUTCH, "exec", "true", status=2, CLUTCH_DROPIN="both").stderr


def test_the_users_layer_sees_the_programs_own_calls_in_children_too(loader, form):
    done = run(CLUTCH, "exec", CLIENT, "work", '"$CLIENT" work', OPENCL_LAYERS=os.environ["USER_LAYER"])
    if os.environ["CLUTCH_DROPIN"] == "layer":
        assert done.stdout == "saw source\ndone\n" * 2
    else:
        assert done.stdout.count("saw ") == 2
    assert driver_counts("source_builds") == [0, 1]


def test_the_layer_of_another_installation_is_not_doubled(loader, tmp_path):
    assert stats(CLIENT, "work", OPENCL_LAYERS=shutil.copy(DROPIN / "libclutch_layer.so", tmp_path)) == COLD


def test_the_figures_cover_children_wherever_they_go(form):
    counted = stats(
        CLIENT, "work", 'cd / && { "$CLIENT" work & "$CLUTCH" exec "$CLIENT" work; wait; }', CLUTCH=CLUTCH
    )
    assert counted == {**COLD, "hits": 2}


def test_a_program_that_uses_the_library_is_not_cached_twice(form):
    Path("k.cl").write_text("kernel void k(global int *x) { x[0] = 1; }\n")
    nothing = {**WARM, "hits": 0}
    assert stats(CLUTCH, "build", "k.cl") == {**nothing, "bypassed": 1, "bypassed_library": 1}
    done = run(CLUTCH, "exec", "--stats", CLUTCH, "build", "k.cl")
    assert json.loads(done.stderr.splitlines()[-1]) == {**nothing, "own_binaries": 1}
    assert "has its own cache" in done.stderr
    assert run(CLUTCH, "cache", "list", "--json").stdout.count('"key"') == 1
    assert sum(driver_counts("source_builds")) == 1


@both_ways
def test_arguments_stay_text(options):
    words = ["--stats", "--", "", "a b", "$HOME", "*", "'\"\\", "größe", "%s\n", "--help"]
    assert run(CLUTCH, "exec", *options, "printf", "[%s]", *words).stdout == "".join(f"[{w}]" for w in words)


@both_ways
def test_it_ends_as_the_program_does(options):
    run(CLUTCH, "exec", *options, "--", "sh", "-c", "exit 42", status=42)
    run(CLUTCH, "exec", *options, "--", "sh", "-c", "kill -TERM $$", status=-signal.SIGTERM)
    run(CLUTCH, "exec", *options, "--", "sh", "-c", "kill -KILL $$", status=-signal.SIGKILL)
    assert '"./missing"' in run(CLUTCH, "exec", *options, "--", "./missing", status=127).stderr
    assert '"./vendors"' in run(CLUTCH, "exec", *options, "--", "./vendors", status=126).stderr


@both_ways
@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGHUP", "SIGUSR1", "SIGWINCH", "SIGRTMIN"])
def test_a_signal_reaches_the_program(options, name):
    number = int(getattr(signal, name))
    with subprocess.Popen(
        [CLUTCH, "exec", *options, *waiting_for(number)], stdout=subprocess.PIPE
    ) as process:
        process.stdout.readline()
        process.send_signal(number)
        assert process.wait(60) == number


def test_the_program_hears_when_its_terminal_hangs_up():
    process, terminal = pty.fork()
    if process == 0:
        os.execv(CLUTCH, [CLUTCH, "exec", "--stats", *waiting_for(int(signal.SIGHUP))])
    os.read(terminal, 1)
    os.close(terminal)
    assert os.waitstatus_to_exitcode(os.waitpid(process, 0)[1]) == signal.SIGHUP


def test_a_child_that_outlives_the_program_leaves_no_file(form, tmp_path):
    Path("temporary").mkdir()
    script = '{ while [ -e "$CLUTCH_EXEC_REPORT" ]; do sleep 0.05; done; "$CLIENT" work; } &'
    assert (
        run(CLUTCH, "exec", "--stats", "sh", "-c", script, TMPDIR=tmp_path / "temporary").stdout == "done\n"
    )
    assert list(Path("temporary").iterdir()) == []
