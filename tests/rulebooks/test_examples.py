"""The rulebooks that come with designkit follow their games' files."""

import re

import pytest

import designkit


@pytest.fixture(autouse=True)
def no_training(monkeypatch):
    """Each changed example would train a learner for its cover. test_play.py tests the playing time."""
    monkeypatch.setattr("designkit.simulation.samples.mean_turns", lambda *_: 60)


def edit(path, pattern, replacement):
    text, found = re.subn(pattern, replacement, path.read_text(encoding="utf-8"), flags=re.MULTILINE)
    assert found
    path.write_text(text, encoding="utf-8")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("game", "lang", "words"),
    [
        ("michu", "en", ["unofficial edition", "Rules that we assumed", "passes to the left", "exactly 23"]),
        ("michu", "es", ["edición no oficial", "hemos supuesto", "La inglesa dice", "Zarpazo", "del mazo"]),
        ("best-spot", "en", ["unofficial edition", "What we assumed", "Points to win 20 15 10", "Scores 0"]),
        ("hearts", "en", ["deal 13", "Each heart 1", "all 26"]),
        ("crazy-eights", "en", ["deal 5", "8 50", "J, Q, K or A 10"]),
    ],
)
def test_each_example_is_complete(book, game, lang, words):
    made = book(game, lang=lang)
    assert [word for word in words if word not in made.text] == []
    assert made.warnings == []


@pytest.mark.slow
def test_michu_follows_its_counts_and_options(book, example):
    folder = example("michu")
    designkit.count(folder, "Swat: 7", "Pounce: 0")
    edit(folder / "game.toml", "target = 23", "target = 19")
    edit(folder / "game.toml", "hand_size = 5", "hand_size = 7")
    edit(folder / "game.toml", 'no_match = "discard"', 'no_match = "highest"')
    edit(folder / "cards.csv", r"\Z", "Moon 1,2,moon,1,,Luna 1,\n")
    text = book(folder).text
    for words in (
        "68 cards: 57 kitties in 6 suits, and 11 specials",
        "7 × Swat",
        "2 × Moon 1",
        "deal 7",
        "of any suit",
    ):
        assert words in text
    assert not re.search(r"\b23\b|Pounce", text)
    *parts, total = map(int, re.search(r"(\d+) \+ (\d+) \+ (\d+) = (\d+)", text).groups())
    assert sum(parts) == total == 19


@pytest.mark.slow
@pytest.mark.parametrize("lang", ["en", "es"])
@pytest.mark.parametrize("gone", [r"\1,0,", None], ids=["counts of 0", "rows deleted"])
def test_michu_without_specials_never_speaks_of_them(book, example, lang, gone):
    folder = example("michu")
    edit(folder / "cards.csv", r"^(Stretch|Pounce|Swat),4," + ("" if gone else r".*\n"), gone or "")
    text = book(folder, lang=lang).text
    assert re.search(r"55 (cards|cartas)", text)
    assert "special" not in text.lower()


def test_michu_with_one_short_suit_leaves_out_the_figures_that_it_cannot_draw(book, example):
    folder = example("michu")
    designkit.count(folder, "suit != 'fish' or value > 2: 0", "Fish 1: 40", "Fish 2: 40")
    text = book(folder).text
    assert "80 kitties in 1 suit." in text
    assert "The prize is always" not in text


def test_best_spot_follows_its_counts_and_options(book, example):
    folder = example("best-spot")
    designkit.count(folder, "Joker: 0", "Red Sofa: 0", "Blue Cat: 2")
    edit(folder / "cards.csv", r"\Z", "Pink Cat,4,cat,pink,,cat\nPink Box,5,spot,pink,1,sofa\n")
    edit(folder / "game.toml", "2 = 20", "2 = 17")
    edit(folder / "game.toml", "max_run = 3", "max_run = 2")
    text = book(folder).text
    for words in (
        "75 cards: 53 Spots and 22 Cats in 6 colours.",
        "Pink · 9 cards",
        "win 17 15 10",
        "up to 2 Spots",
        "too few",
    ):
        assert words in text
    assert not re.search("Joker|Red Sofa", text)
