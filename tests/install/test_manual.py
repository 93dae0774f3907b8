"""The installed manual page, against the command that it describes."""

import re

import pytest
from tools import SOURCE, needs_program, output, run

pytestmark = needs_program("mandoc")


@pytest.fixture
def page(prefix):
    return prefix / "share/man/man1/clutch.1"


def sections(page):
    """The rendered text under each heading and subheading."""
    text = re.sub(".\b", "", output("mandoc", "-T", "ascii", page))
    parts = re.split(r"^(?: {3})?(\w[\w ]*)\n", text, flags=re.MULTILINE)
    return dict(zip(parts[1::2], parts[2::2]))


def options(text):
    return set(re.findall(r"(?<![\w-])--?[A-Za-z][a-z-]*", text))


def test_it_renders_without_warnings(page):
    done = run("mandoc", "-T", "lint", "-W", "warning", page)
    # A machine whose clock is behind finds the page's date to be in the future.
    assert [line for line in (done.stdout + done.stderr).splitlines() if "future" not in line] == []


def test_it_names_the_release(prefix, page):
    assert f'"Clutch {output(prefix / "bin/clutch", "--version").split()[1]}"' in page.read_text()


def test_it_describes_each_command_with_all_that_its_help_lists(prefix, page):
    text = sections(page)
    commands = re.findall(r"^  (\w+) ", output(prefix / "bin/clutch", "--help"), re.MULTILINE)
    assert {"devices", "exec"} < set(commands)
    assert set(commands) == {name for name in text if name.islower()}
    all_options = set()
    for command in commands:
        described = text[command] + text["OPTIONS"] + (text["run"] if command == "tune" else "")
        help_text = output(prefix / "bin/clutch", command, "--help")
        all_options |= options(help_text)
        assert options(help_text) - options(described) == set(), command
        for word in re.findall(r"^  (\w+)", help_text, re.MULTILINE):
            assert re.search(rf"^ +{word}\b", described, re.MULTILINE), (command, word)
    assert options("".join(text.values())) - all_options == set()


def test_it_describes_each_variable_that_is_read(page):
    files = (path for folder in ("src", "cli", "dropin") for path in (SOURCE / folder).rglob("*.c"))
    code = "".join(path.read_text(encoding="utf-8") for path in files)
    read = set(re.findall(r'(?:os_variable|getenv)\("(CLUTCH_(?!EXEC_)\w+)"', code))
    assert "CLUTCH_DEVICE" in read
    assert set(re.findall(r"CLUTCH_(?!EXEC_)\w+", sections(page)["ENVIRONMENT"])) == read


def test_completion_is_installed_where_the_shells_look(prefix):
    assert "complete -F _clutch clutch" in (prefix / "share/bash-completion/completions/clutch").read_text()
    assert (prefix / "share/zsh/site-functions/_clutch").read_text().startswith("#compdef clutch\n")
