"""The check of the interface, on a small header of its own: what may be added, and what breaks."""

import os
import subprocess
from pathlib import Path

import pytest

HEADER = """
#include <stdint.h>
#define CLUTCH_LIMIT 4
#define CLUTCH_TWICE(x) ((x) * 2)
typedef enum clutch_mode { CLUTCH_ON, CLUTCH_OFF } clutch_mode;
typedef struct clutch_desc { uint8_t flag; uint32_t count; const char *label; } clutch_desc;
/* It never grows. */
typedef struct clutch_item { uint32_t id; union { uint32_t bits; } value; } clutch_item;
typedef struct clutch_pair { int32_t a, b; } clutch_pair;
int clutch_make_sized(const clutch_desc *desc, clutch_pair pair);
static inline int clutch_wrap(int value) { return value; }
"""
CXX_HEADER = """
namespace clutch { class handle { int hidden; public: int get(int index) const; int size() const; }; }
"""


def check(*flags):
    script = Path(__file__).with_name("check.py")
    command = [os.environ["CLANG_PYTHON"], "-B", script, "--include=.", "--list=list.txt", *flags]
    done = subprocess.run(command, capture_output=True, text=True, timeout=60)
    if done.returncode == 77:
        pytest.skip(done.stdout)
    return done.returncode, done.stdout + done.stderr


def edit(*changes):
    texts = HEADER, CXX_HEADER
    for old, new in changes:
        assert old in "".join(texts)
        texts = [text.replace(old, new) for text in texts]
    Path("clutch/small.h").write_text(texts[0])
    Path("clutch/small.hpp").write_text(texts[1])


@pytest.fixture(autouse=True)
def recorded(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("clutch").mkdir()
    edit()
    status, text = check("--record")
    assert status == 0, text
    return Path("list.txt").read_text()


def test_names_of_parameters_and_private_things_are_free_to_change():
    edit(
        ("*desc", "*options"),
        ("int hidden", "long other"),
        ("#include", "#define CLUTCH_HELPER_ 1\n#include"),
    )
    assert check()[0] == 0


def test_additions_fail_until_they_are_recorded():
    edit(
        ("*label;", "*label; void *more;"),
        ("CLUTCH_OFF", "CLUTCH_OFF, CLUTCH_AUTO"),
        ("bits;", "bits; float real;"),
        ("int clutch_make_sized", "void clutch_new(void); int clutch_make_sized"),
    )
    status, text = check()
    assert status == 1
    assert text.splitlines() == [
        "added: constant CLUTCH_AUTO = 2",
        "changed: struct clutch_desc = grows from 24/16, but was grows from 16/12",
        "added: field clutch_desc.more = void * at 16/12",
        "added: field clutch_item.value.real = float at 4/4",
        "added: function clutch_new = void (void)",
        "The interface has grown. Run `make record-abi`, and commit the list.",
    ]
    assert check("--record")[0] == check()[0] == 0


BREAKS = {
    ("CLUTCH_LIMIT 4", "CLUTCH_LIMIT 5"): "changed: macro CLUTCH_LIMIT = 5, but was 4",
    ("TWICE(x)", "TWICE(x, y)"): "changed: macro CLUTCH_TWICE = (x,y)",
    ("CLUTCH_ON, CLUTCH_OFF", "CLUTCH_OFF, CLUTCH_ON"): "changed: constant CLUTCH_ON = 1",
    ("uint32_t count", "float count"): "changed: field clutch_desc.count = float at 4/4",
    ("flag;", "flag, gap;"): "added inside the old struct: field clutch_desc.gap",
    ("} value;", "} value; int more;"): "changed: struct clutch_item = fixed at 12/12",
    ("a, b;", "a, b, c;"): "changed: struct clutch_pair = fixed at 12/12",
    ("int clutch_make_sized", "long clutch_make_sized"): "changed: function clutch_make_sized = long (",
    ("clutch_wrap", "clutch_cover"): "removed: inline clutch_wrap",
    ("int size() const", "protected: int size() const"): "removed: c++ clutch::handle::size() const",
    ("int index", "long index"): "removed: c++ clutch::handle::get(int) const",
}


def test_breaks_are_recorded_only_with_the_flag(recorded):
    edit(*BREAKS)
    for flags in [], ["--record"], ["--allow-breaks"]:
        status, text = check(*flags)
        assert status == 1
        assert [line for line in BREAKS.values() if line not in text] == []
        assert "would break" in text
    assert Path("list.txt").read_text() == recorded
    assert check("--record", "--allow-breaks")[0] == check()[0] == 0


def test_tail_padding_is_never_recorded(recorded):
    edit(("*label;", "*label; uint64_t wide; void *last;"))
    status, text = check("--record", "--allow-breaks")
    assert status == 1
    assert "clutch_desc ends with 4 bytes of padding on armv7a" in text
    assert Path("list.txt").read_text() == recorded
