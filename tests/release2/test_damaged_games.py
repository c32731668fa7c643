"""A saved game of the table that was edited by hand, or damaged, is named and left out."""

import json
import shutil
from pathlib import Path

import pytest

import designkit
from designkit.project import load
from designkit.simulation.table_records import load_records

FAULTS = [
    ('[\\"Apple\\", 8,', '[\\"Apple\\", \\"2\\",', "rows.0.1"),
    ('[\\"Apple\\", 8,', '[\\"Apple\\", -1,', "rows.0.1"),
    ('[\\"Apple\\", 8,', '[\\"Apple\\", 1000000000,', "rows.0.1"),
    ('[\\"Apple\\", 8,', "[7, 8,", "rows.0.0"),
    ('[\\"Apple\\", 8,', "[Apple, 8,", "rows.0"),
    ('"kind": "card"', '"kind": "cart"', "kind"),
    ('"turn_limit": 1000', '"turn_limit": "1000"', "turn_limit"),
    ('"players": 3, "setup_key"', '"players": 2, "setup_key"', "seats"),
    ('"winners": [', '"winners": [9, ', "seats"),
    ('"winners": [', '"winners": ["1", ', "winners.0"),
    ('"offered": [', '"offered": [{}, ', "offered.0"),
    ('"index": ', '"index": true, "was": ', "index"),
    ('"fun": 4', '"fun": 40', "fun"),
    ('"Always the best pick"', "3", "cards.Pear"),
    ('"seconds": 0}', '"seconds": NaN}', "seconds"),
]


@pytest.fixture
def game(tmp_path):
    """The first of Orchard's three."""
    shutil.copytree(Path(__file__).parent / "workspace/cards/orchard", tmp_path / "cards/orchard")
    return min(Path("cards/orchard/playtests").glob("*.json"))


def damage(path, old, new):
    text = json.dumps(json.loads(path.read_bytes()))
    assert old in text
    path.write_text(text.replace(old, new, 1), "utf-8")


@pytest.mark.parametrize(("old", "new", "where"), FAULTS)
def test_the_file_and_the_fault_are_named(game, old, new, where):
    damage(game, old, new)
    records, [warning] = load_records(load("orchard"))
    assert len(records) == 2
    assert game.name in warning and where in warning


def test_a_playtest_counts_the_other_games(game):
    damage(game, *FAULTS[0][:2])
    result = designkit.playtest("orchard", bots="random", games=2, jobs=1)
    assert result["people"]["games"] == 1
    assert game.name in result["warnings"][0]
