import shutil
from pathlib import Path

import pypdfium2
import pytest
from workbench import ROOT, write_game

import designkit
from designkit.bots.effort import DECISIONS


@pytest.fixture(autouse=True)
def short_training(monkeypatch):
    """The games whose playing time is tested have one thing to learn."""
    monkeypatch.setitem(DECISIONS, "quick", 16_000)


class Book:
    """A PDF, read back."""

    def __init__(self, result):
        self.result, self.warnings = result, result["warnings"]
        self.path = Path(result["files"][0])
        self.pdf = pypdfium2.PdfDocument(self.path.read_bytes())
        self.pages = [" ".join(page.get_textpage().get_text_range().split()) for page in self.pdf]
        self.text = " ".join(self.pages).replace("\ufffe", "-")

    def halves(self):
        """The text of each side's left and right half."""
        for page in self.pdf:
            text, middle = page.get_textpage(), page.get_width() / 2
            yield text.get_text_bounded(right=middle), text.get_text_bounded(left=middle)

    def letters(self, index):
        """The box of each letter on a page: left, bottom, right, top."""
        text = self.pdf[index].get_textpage()
        return [text.get_charbox(n) for n in range(text.count_chars()) if text.get_text_range(n, 1).strip()]


@pytest.fixture
def book():
    """The rulebook of a game given by name, by folder or as its files."""

    def make(game, **flags):
        if isinstance(game, dict):
            game = write_game({"cards.csv": "name,count\nAnt,3\nBee,2\n", **game})
        return Book(designkit.rulebook(game, **{"paper": "a4", **flags}))

    return make


@pytest.fixture
def example():
    """A copy of an example game, to change."""

    def copy(name):
        shutil.copytree(ROOT / "templates", "templates", dirs_exist_ok=True)
        return Path(shutil.copytree(ROOT / "cards" / name, Path("cards", name)))

    return copy
