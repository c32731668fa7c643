"""Windows and macOS, imitated."""

import ctypes
import plistlib
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest
from workbench import write_game

from designkit.printing.settings import paper_name, paper_size


@pytest.fixture(autouse=True)
def in_an_editor(monkeypatch):
    monkeypatch.setenv("LANG", "en_US.UTF-8")
    for name in ("LC_ALL", "LC_PAPER"):
        monkeypatch.delenv(name, raising=False)


@pytest.mark.parametrize(("region", "paper"), [("PL", "A4"), ("MX", "Letter"), ("001", "Letter")])
def test_the_region_of_windows_comes_before_lang(monkeypatch, region, paper):
    kernel = SimpleNamespace(GetUserDefaultGeoName=lambda name, _: setattr(name, "value", region))
    with monkeypatch.context() as patch:
        patch.setattr(ctypes, "windll", SimpleNamespace(kernel32=kernel), raising=False)
        patch.setattr(sys, "platform", "win32")
        assert paper_name(paper_size(None)) == paper


@pytest.mark.parametrize(
    ("locale", "paper"),
    [("en_GB", "A4"), ("en_US@rg=plzzzz", "A4"), ("zh-Hans_CN", "A4"), ("fr_CA", "Letter"), (7, "Letter")],
)
def test_the_region_of_macos_comes_before_lang(monkeypatch, locale, paper):
    home = write_game(
        {"Library/Preferences/.GlobalPreferences.plist": plistlib.dumps({"AppleLocale": locale})}
    )
    with monkeypatch.context() as patch:
        patch.setattr(Path, "home", lambda: home)
        patch.setattr(sys, "platform", "darwin")
        assert paper_name(paper_size(None)) == paper
