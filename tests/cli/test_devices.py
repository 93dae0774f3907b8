"""devices, doctor and identify."""

import csv
import json
import os
import shutil
import struct
import subprocess
import tempfile
from pathlib import Path

import pytest


def test_both_listings_agree_and_mark_one_device(clutch):
    devices = json.loads(clutch("devices", "--json").stdout)
    text = clutch("devices").stdout
    assert [device["index"] for device in devices] == list(range(len(devices)))
    assert sum(device["chosen"] for device in devices) == text.count(", chosen)") == 1
    for device in devices:
        assert f"{device['index']}: {device['name']} (" in text
        assert " ".join(device["features"]) in text
        assert 0 < device["max_allocation"] <= device["global_memory"]
        assert all(word and " " not in word for word in device["extensions"])
        assert ("cl_khr_fp16" in device["extensions"]) == ("fp16" in device["features"])


def test_a_bad_selector_in_the_environment_does_not_hide_the_list(clutch, monkeypatch):
    monkeypatch.setenv("CLUTCH_DEVICE", "no such device")
    done = clutch("devices", "--json")
    assert {device["chosen"] for device in json.loads(done.stdout)} == {False}
    assert "no such device" in done.stderr
    assert json.loads(clutch("devices", "--json", "--device", "0").stdout)[0]["chosen"]


@pytest.mark.parametrize("name", ["devices", "doctor"])
def test_with_no_driver_it_says_what_was_tried(clutch, monkeypatch, name):
    monkeypatch.setenv("CLUTCH_LIBRARY", "./no-such-library.so")
    done = clutch(name, status=1)
    assert "no-such-library.so" in done.stdout + done.stderr


def test_doctor_runs_a_kernel_and_proves_the_cache(clutch, monkeypatch):
    monkeypatch.setenv("CLUTCH_CACHE", "on")
    report = clutch("doctor").stdout
    assert "test kernel  passed" in report
    assert f"{Path.cwd() / 'cache'} (writable)" in report
    assert "a second start compiles nothing" in report


def test_doctor_reports_a_cache_that_cannot_work_without_failing(clutch, monkeypatch):
    monkeypatch.setenv("CLUTCH_CACHE", "on")
    Path("cache").write_text("a file")
    report = clutch("doctor").stdout
    assert "(not a folder)" in report
    assert "each start compiles again" in report


def test_doctor_tells_how_to_register_a_driver_and_sees_wrong_results(clutch, monkeypatch):
    for name in ("CLUTCH_LIBRARY", "CLUTCH_DEVICE", "OCL_ICD_VENDORS", "OCL_ICD_FILENAMES"):
        monkeypatch.delenv(name, raising=False)
    if any(device["kind"].endswith("gpu") for device in json.loads(clutch("devices", "--json").stdout)):
        pytest.skip("with a real GPU, the fake one would not be chosen")
    # The fake stands in for NVIDIA's library, and computes nothing.
    monkeypatch.setenv("LD_LIBRARY_PATH", os.environ["FAKE_VENDOR_FOLDER"])
    report = clutch("doctor", status=1).stdout
    assert 'libnvidia-opencl.so.1" to /etc/OpenCL/vendors/' in report
    assert "its results are wrong" in report


def test_identify_needs_no_driver(clutch, monkeypatch):
    monkeypatch.setenv("CLUTCH_LIBRARY", "./no-such-library.so")
    identity = json.loads(clutch("identify", "--name", "Mali-G78", "--vendor", "ARM").stdout)
    assert [identity[key] for key in ("family", "model", "architecture", "driver")] == [
        "mali",
        "G78",
        "valhall",
        "arm",
    ]


@pytest.mark.parametrize(
    "name", [b"", b'a "quoted\\" name\n', b"Mali-G\xff\xc3", b"NVIDIA \xe9\xed\xa0\x80" * 40]
)
def test_identify_prints_valid_json_for_any_bytes(clutch, name):
    identity = json.loads(clutch("identify", "--name", name, "--driver", name).stdout)
    assert identity["family"] in ("unknown", "mali", "nvidia")


def known_devices():
    lines = (Path(__file__).parent.parent / "phones" / "devices.tsv").read_text().splitlines()
    return list(csv.DictReader((line for line in lines if not line.startswith("#")), delimiter="\t"))


def test_identify_knows_each_device_of_the_table(clutch):
    options = {"driver": "driver_version"} | {key: key for key in ("name", "version", "vendor", "platform")}
    rows = known_devices()
    assert len(rows) > 50
    for row in rows:
        words = [word for option, column in options.items() for word in (f"--{option}", row[column])]
        identity = json.loads(clutch("identify", *words).stdout)
        expected = {key: row[key] for key in ("family", "model", "architecture", "driver") if row[key] != "*"}
        assert {key: identity[key] for key in expected} == expected, row


@pytest.fixture
def fake(monkeypatch):
    monkeypatch.setenv("CLUTCH_LIBRARY", os.environ["FAKE_LIBRARY"])
    monkeypatch.setenv("CLUTCH_FAKE", "mali-g78,bare-1.2")
    monkeypatch.delenv("CLUTCH_DEVICE", raising=False)
    monkeypatch.delenv("CLUTCH_QUIRKS", raising=False)


def test_devices_shows_quirks_with_their_reasons(clutch, fake):
    mali, bare = clutch("devices").stdout.split("\n\n")
    assert "quirks       flush_period=1: Mali-G78" in mali
    assert "no_rectangles" not in mali
    assert "quirks       none" in bare
    mali, bare = (device["quirks"] for device in json.loads(clutch("devices", "--json").stdout))
    assert mali["flush_period"]["value"] == 1
    assert "Mali-G78" in mali["flush_period"]["reason"]
    assert mali.keys() == bare.keys()
    assert all(quirk["value"] == 0 and quirk["meaning"] and "reason" not in quirk for quirk in bare.values())


def test_devices_shows_overrides_and_refuses_wrong_ones(clutch, fake, monkeypatch):
    monkeypatch.setenv("CLUTCH_QUIRKS", "flush_period=0")
    assert clutch("devices").stdout.count("flush_period=0: CLUTCH_QUIRKS") == 2
    monkeypatch.setenv("CLUTCH_QUIRKS", "flush=0")
    assert 'CLUTCH_QUIRKS: no quirk is named "flush"' in clutch("devices", status=1).stderr


def test_the_manual_names_every_quirk(clutch, fake):
    manual = (Path(__file__).parents[2] / "docs" / "devices.md").read_text()
    quirks = json.loads(clutch("devices", "--json").stdout)[0]["quirks"]
    assert [name for name in quirks if f"| `{name}` |" not in manual] == []


def test_doctor_lists_each_library_and_registration_with_the_cure(clutch, monkeypatch):
    for name in ("CLUTCH_LIBRARY", "OCL_ICD_FILENAMES"):
        monkeypatch.delenv(name, raising=False)
    Path("vendors").mkdir()
    Path("vendors/gone.icd").write_text("libgone.so\n")
    monkeypatch.setenv("OCL_ICD_VENDORS", str(Path("vendors").resolve()))
    report = clutch("doctor", status=1).stdout
    for part in ("libOpenCL.so.1: ", "gone.icd: names libgone.so", "libgone.so: cannot open", "Install the"):
        assert part in report


def test_a_program_with_file_capabilities_ignores_the_environment():
    if os.geteuid() or not os.environ["STATIC_CLIENT"]:
        pytest.skip("only root on Linux can give a file capabilities")
    with tempfile.TemporaryDirectory() as folder:
        os.chmod(folder, 0o755)
        program = shutil.copy(os.environ["STATIC_CLIENT"], folder)
        variables = {**os.environ, "CLUTCH_LIBRARY": "/absent/libOpenCL.so"}

        def messages():
            return subprocess.run(program, env=variables, user=65534, capture_output=True, text=True).stdout

        assert "/absent/libOpenCL.so" in messages()
        # Version 2 of the attribute, with CAP_NET_BIND_SERVICE permitted and effective.
        try:
            os.setxattr(program, "security.capability", struct.pack("<5I", 0x02000001, 1 << 10, 0, 0, 0))
        except OSError as error:
            pytest.skip(f"this file system keeps no capabilities: {error}")
        if (said := messages()).startswith("plain"):
            pytest.skip("this system grants no capabilities from files")
        assert said.startswith("secure")
        assert "/absent/libOpenCL.so" not in said
