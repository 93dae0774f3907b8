"""clutch_embed_sources: what reaches the library, byte for byte, and what is refused."""

import os
import random
from pathlib import Path

import pytest
from tools import CMAKE, SOURCE, complaint, needs_program, output

MODULE = SOURCE / "cmake/ClutchEmbed.cmake"

# It stands in for the library, and prints each name and text in hexadecimal.
PRINTER = r"""
#include "sources.h"
#include <stdio.h>
#include <string.h>

static void print(const char *bytes, size_t size, char end)
{
    for (size_t i = 0; i < size; i++)
        printf("%02x", (unsigned char)bytes[i]);
    putchar(end);
}

clutch_status clutch_context_add_source(clutch_context *context, const char *name, const char *text,
                                        size_t size)
{
    print(name, strlen(name), ' ');
    print(text, size ? size : strlen(text), '\n');
    return context ? CLUTCH_INVALID : CLUTCH_OK;
}

int main(int argc, char **argv) { return (int)sources(argc > 1 ? (clutch_context *)(void *)argv : NULL); }
"""

NAMES = [
    "two words.cl",
    'a "quoted" one.cl',
    "it's.cl",
    "ядро 核 🙂.cl",
    "$HOME ${x} @paths@ `true` #1 100%s &.cl",
    "what??=.cl",
    "[1].cl",
    "OFF",
    "common/types.h",
    "other/types.h",
]
TEXTS = {
    "empty.cl": b"",
    "marked.cl": "\ufeff// é\r\n".encode(),
    "wide.cl": "kernel void k() {}".encode("utf-16"),
    "nul.cl": b"a\0b\n",
    "plain.cl": b'#define A "\\n??/;[${x}@y@" \\\n\t\\;]]\n' * 500 + b"no line end",
    "crlf.cl": b"a\r\nb\r" * 1000,
    "every-byte.cl": bytes(range(256)),
    **{f"{size}.cl": random.Random(size).randbytes(size) for size in (1, 7, 8, 9, 2047, 2048, 2049, 300_000)},
}


def write(files):
    for name, text in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_bytes(text)


def write_project(call, language="C"):
    main = "main.c" if language == "C" else "main.cpp"
    Path(main).write_text(PRINTER)
    Path("CMakeLists.txt").write_text(f"""
        cmake_minimum_required(VERSION 3.21)
        project(embedding {language})
        include([[{MODULE}]])
        add_executable(printer {main})
        target_include_directories(printer PRIVATE [[{SOURCE}/include]])
        target_compile_options(printer PRIVATE -Wall -Wextra -Wpedantic -Wconversion -Wtrigraphs -Werror)
        {call}
    """)
    return CMAKE, "-B", "build"


def embedded():
    output(CMAKE, "--build", "build")
    rows = (line.split(" ") for line in output("build/printer").splitlines())
    return {bytes.fromhex(name).decode(): bytes.fromhex(text) for name, text in rows}


@pytest.mark.parametrize(
    ("language", "generator"),
    [
        pytest.param("C", "Ninja", marks=needs_program("ninja")),
        pytest.param("CXX", "Unix Makefiles", marks=needs_program("make")),
    ],
)
def test_any_name_and_any_bytes_arrive_whole_and_follow_changes(language, generator):
    files = {**{name: name.encode() for name in NAMES}, **TEXTS}
    write({f"my kernels/{name}": text for name, text in files.items()})
    listed = " ".join(f"[==[my kernels/{name}]==]" for name in files)
    call = f'clutch_embed_sources(printer NAME sources BASE_DIR "my kernels" FILES {listed})'
    output(*write_project(call, language), "-G", generator)
    assert embedded() == files
    assert "Embedding" not in output(CMAKE, "--build", "build")

    changed = Path("my kernels", NAMES[1])
    changed.write_bytes(b"new")
    # A file's time is coarse, and may be that of the build.
    later = Path("build/printer").stat().st_mtime + 0.02
    os.utime(changed, (later, later))
    assert embedded() == {**files, NAMES[1]: b"new"}


def test_a_folder_may_embed_a_generated_file_in_the_target_of_another():
    call = """
        add_custom_command(OUTPUT made.cl COMMAND "${CMAKE_COMMAND}" -E echo made > made.cl)
        set(files deep/a.cl ./deep/a.cl "${CMAKE_CURRENT_BINARY_DIR}/made.cl")
        clutch_embed_sources(printer NAME sources FILES "${files}")
    """
    write({"inner/CMakeLists.txt": call.encode(), "inner/deep/a.cl": b"a"})
    output(*write_project("add_subdirectory(inner)"))
    assert embedded() == {"a.cl": b"a", "made.cl": b"made\n"}
    # It stops at the first failure, and returns it.
    assert complaint("build/printer", "fail") == f"{b'a.cl'.hex()} {b'a'.hex()}"


def test_a_file_past_the_limit_of_the_library_stops_the_build():
    write({"huge.cl": bytes(2**24 + 1)})
    output(*write_project("clutch_embed_sources(printer NAME sources FILES huge.cl)"))
    assert 'huge.cl" has 16777217 bytes, but a source may have at most 16777216' in complaint(
        CMAKE, "--build", "build"
    )


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("printer NAME s FILES a/k.cl b/k.cl", 'b/k.cl" would both be named "k.cl"; set BASE_DIR'),
        ("printer NAME s BASE_DIR a FILES b/k.cl", 'b/k.cl" lies outside BASE_DIR'),
        ("printer NAME s FILES a", "is a folder"),
        ("printer NAME my-kernels FILES a/k.cl", 'must be a C identifier, and "my-kernels" is not'),
        ("printer NAME taken FILES a/k.cl", "already has NAME taken"),
        ("printer NAME s FILES", "takes NAME symbol [BASE_DIR folder] FILES file..."),
        ("printer a/k.cl NAME s FILES b/k.cl", "takes NAME symbol"),
        ("absent NAME s FILES a/k.cl", "there is no such target"),
        ('printer NAME s FILES "x;y.cl"', 'cannot follow "x;y.cl"; rename it'),
        ('printer NAME s FILES "x[.cl"', 'cannot follow "x[.cl"'),
        ('printer NAME s FILES "x|.cl"', 'cannot follow "x|.cl"'),
    ],
)
def test_a_wrong_call_is_refused_with_its_cause(arguments, words):
    project = f"""
        cmake_minimum_required(VERSION 3.21)
        project(embedding NONE)
        include([[{MODULE}]])
        add_library(printer STATIC)
        clutch_embed_sources(printer NAME taken FILES a/k.cl)
        clutch_embed_sources({arguments})
    """
    write({"CMakeLists.txt": project.encode(), "a/k.cl": b"", "b/k.cl": b"", "x;y.cl": b""})
    assert words in complaint(CMAKE, "-B", "build")
