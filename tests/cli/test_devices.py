"""devices, doctor and identify."""

import json
import os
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
