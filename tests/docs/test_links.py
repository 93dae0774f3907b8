"""The manual's relative links lead to files and headings that exist."""

import re
from urllib.parse import unquote

from pages import ROOT, Page, assert_none, manual

LINK = r"\]\(([^)\s]+)[^)]*\)|(?m:^\[[^]]+\]: *(\S+))|\b(?:src|href)=\"([^\"]+)\""


def anchors(page):
    """The names that GitHub gives to a page's headings."""
    names = set()
    for _, heading in page.prose().find(r"(?m)^#+ +(.*\S)"):
        name = stem = re.sub(r"[^\w -]", "", heading[1].lower()).replace(" ", "-")
        repeats = 0
        while name in names:
            repeats += 1
            name = f"{stem}-{repeats}"
        names.add(name)
    return names


def links(page):
    """The place, the file and the anchor of each relative link."""
    for place, link in page.prose().find(LINK):
        target = link[link.lastindex]
        if not re.match(r"\w+:", target):
            path, _, anchor = unquote(target).partition("#")
            here = ROOT / page.name
            yield place, (here.parent / path).resolve() if path else here, anchor


def broken_links(page):
    for place, path, anchor in links(page):
        if not path.exists():
            yield f"{place}: there is no file {path.name}"
        elif anchor and path.suffix == ".md" and anchor not in anchors(Page.read(path)):
            yield f"{place}: {path.name} has no heading #{anchor}"


def test_every_link_resolves():
    assert_none(fault for page in manual() for fault in broken_links(page))


def test_a_broken_link_is_named_with_its_line():
    text = "[good](../README.md#clutch) [web](https://example.org/x)\n[a](gone.md)\n[b](../README.md#gone)\n"
    assert list(broken_links(Page("docs/new.md", text))) == [
        "docs/new.md:2: there is no file gone.md",
        "docs/new.md:3: README.md has no heading #gone",
    ]
