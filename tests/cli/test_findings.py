"""What tune tells of a search: on standard error, as JSON and as a page."""

import json
import re
from html.parser import HTMLParser
from pathlib import Path

import pytest

# A MODE of 1 is fast, 2 does not build, 3 is wrong, and the line below takes care of 4 to 7.
SOURCE = """
#if MODE == 2
#error <b>no & never</b>
#endif
kernel void k(global int *x) {
    volatile int spent = 0;
    for (int n = 0; n < (MODE ? 0 : 500000); n++) spent += n;
    x[get_global_id(0)] = 1 + (MODE == 3);
}
"""
LINE = [
    "--param",
    "MODE=0,1,2,3,4,5,6,7,7",
    "--restrict",
    "MODE<4||MODE>4",
    "--global",
    "MODE==6?0:4/(MODE!=5)",
]
LINE += ["--local", "MODE==7?3:2", "out:i32:4"]


@pytest.fixture
def tune(clutch):
    def call(*words, file="k.cl", **options):
        Path(file).write_text(SOURCE)
        return clutch("tune", file, "k", *LINE, *words, **options)

    return call


def test_each_dropped_candidate_is_counted_and_named_with_its_reason(tune):
    done = tune()
    for line in [
        r"dropped: MODE = 2.*: it did not build: .*no & never",
        r"dropped: MODE = 3.*: it gave a wrong output: .*argument 0",
        r'left out: MODE = 4: --restrict "MODE<4\|\|MODE>4" is false',
        r"left out: MODE = 5: --global .*division by zero, at column 12",
        r"left out: MODE = 6: --global .*the value is 0",
        r"dropped: MODE = 7, group 3: it did not run: ",
        r"candidates dropped: 6 \(1 did not build, 1 did not run, 1 gave a wrong output, "
        r"1 broke a restriction, 2 had a bad size\)",
    ]:
        assert re.search(f"^{line}", done.stderr, re.M), (line, done.stderr)
    assert done.stdout == "1 1 1 1\n"


def test_json_has_every_trial_and_is_all_of_standard_output(tune):
    found = json.loads(tune("--json").stdout)
    modes = {item["parameters"]["MODE"]: item for item in found["trials"] + found["left_out"]}
    outcomes = ["timed", "timed", "not_built", "wrong", "restricted", "bad_size", "bad_size", "not_run"]
    assert [modes[mode]["outcome"] for mode in range(8)] == outcomes
    assert {name: count for name, count in found["counts"].items() if count} == {
        name: outcomes.count(name) for name in outcomes
    }
    assert modes[0]["default"]
    assert modes[0]["time_ms"] > modes[1]["time_ms"] > 0
    assert modes[3]["time_ms"] is None
    assert "<b>no & never</b>" in modes[2]["reason"]
    best = found["best"]
    assert (best["parameters"], best["global"], best["local"]) == ({"MODE": 1}, [4], [2])
    assert found["gain"] == pytest.approx(found["default_time_ms"] / best["time_ms"])
    assert [leader["parameters"]["MODE"] for leader in found["leaders"]] == [1, 0]
    assert (found["combinations"], found["finished"], found["stored"]) == (8, True, False)


def test_a_stored_search_still_gives_its_trials(tune, monkeypatch):
    monkeypatch.delenv("CLUTCH_CACHE")
    first, again = (json.loads(tune("--json").stdout) for _ in range(2))
    assert again["stored"]
    assert again["best"] == first["best"]
    assert [trial["parameters"] for trial in again["trials"]] == [
        trial["parameters"] for trial in first["trials"]
    ]


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(Path(path).read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))

    def handle_data(self, data):
        self.text += data


def test_the_page_stands_alone_and_escapes_what_the_user_wrote(tune):
    tune("--report", "page.html", "--tag", "<script>alert('&')</script>", file="<i>.cl")
    page = Page("page.html")
    assert not {tag for tag, _ in page.tags} & {"script", "b", "i", "link", "img"}
    assert not any({"src", "href"} & set(attributes) for _, attributes in page.tags)
    for text in [
        "<script>alert('&')</script>",
        "<i>.cl",
        "<b>no & never</b>",
        "MODE<4||MODE>4",
        "division by zero",
    ]:
        assert text in page.text
    dots = {attributes["class"]: float(attributes["cx"]) for tag, attributes in page.tags if tag == "circle"}
    assert 0 < dots["best"] < dots["default"] < 900
    assert sum(tag == "rect" for tag, _ in page.tags) == 2


def test_a_page_with_nowhere_to_go_is_refused_before_the_search(tune):
    report = tune("--report", "missing/page.html", status=1).stderr
    assert report == "clutch: cannot write missing/page.html: No such file or directory\n"


def test_a_long_list_of_what_is_left_out_is_whole_only_in_json(clutch):
    Path("k.cl").write_text("kernel void k(global int *x) { x[0] = 1; }")
    values = ",".join(map(str, range(20)))
    words = [f"--param=A={values}", f"--param=B={values}", "--restrict", "!A&&!B", "--global=1", "out:i32:1"]
    done = clutch("tune", "k.cl", "k", *words, "--json")
    assert "left out: 199 more, which --json names\n" in done.stderr
    assert len({tuple(item["parameters"].values()) for item in json.loads(done.stdout)["left_out"]}) == 399


def test_a_group_that_the_kernel_asks_about_is_searched_only_with_any_group(clutch):
    Path("k.cl").write_text("kernel void k(global int *x) { x[get_global_id(0)] = get_local_size(0) > 0; }")
    line = ["tune", "k.cl", "k", "--global", "8", "out:i32:8", "--json"]
    wary = clutch(*line)
    found = json.loads(wary.stdout)
    assert [trial["local"] for trial in found["trials"]] == [None]
    assert f"\ncaution: {found['caution']}\n" in wary.stderr
    found = json.loads(clutch(*line, "--any-group", "--local", "2").stdout)
    assert {trial["local"][0] for trial in found["trials"]} >= {2, 4, 8}
    assert found["caution"] == ""


def test_a_quick_search_tries_fewer_groups(clutch):
    Path("k.cl").write_text(
        "kernel void k(global int *x) { x[get_global_id(1) * 64 + get_global_id(0)] = 1; }"
    )
    line = ["tune", "k.cl", "k", "--global", "64,64", "out:i32:64x64:x.npy", "--json", "--quick"]
    found = json.loads(clutch(*line).stdout)
    assert 1 < len(found["trials"]) < 24
    assert found["finished"]
