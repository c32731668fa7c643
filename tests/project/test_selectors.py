import pytest
from hypothesis import given
from hypothesis import strategies as st
from workbench import write_game

from designkit import DesignError
from designkit.project import load, select, selector_for

LIST = """
    name,count,suit,value,+Cards,text
    Otter,2,fish,9,+1,Draw a card
    Heron,,bird,3,,Wait
    Swat,4,,,,Discard
    value,1,fish,X,,{{ 7*7 }}
    King's Guard,0,bird,10,2,
    Otter,1,fish,2,,
"""


@pytest.fixture
def project():
    return load(write_game({"cards.csv": LIST}))


@pytest.mark.parametrize(
    ("selector", "rows"),
    [
        ("Otter", [2, 7]),
        ("King's Guard", [6]),
        ("value", [5]),
        ("'Swat'", [4]),
        ("row 7", [7]),
        ("suit == 'fish' and value > 8", [2]),
        ("value < 5 or name == 'Swat'", [3, 4, 7]),
        ("not value > 2", [4, 5, 7]),
        ("2 < value <= 9", [2, 3]),
        ("value * 2 + 1 == 7", [3]),
        ("suit is none", [4]),
        ("suit != 'fish'", [3, 4, 6]),
        ("suit in ['bird', 'cat']", [3, 6]),
        ("'draw' in text | lower", [2]),
        ("'a' not in text", [5, 6, 7]),
        ("name.startswith('K')", [6]),
        ("card['+Cards'] >= 1", [2, 6]),
        ("count == 1 and card.list == 'cards'", [3, 5, 7]),
        ("value is even", [6, 7]),
        ("true", [2, 3, 4, 5, 6, 7]),
    ],
)
def test_a_selector_finds_its_rows(project, selector, rows):
    assert [design.row for design in select(project.designs, selector)] == rows


@pytest.mark.parametrize(
    ("selector", "message"),
    [
        ("Swatt", "Did you mean 'Swat'"),
        ("kings guard", "Did you mean 'King's Guard'"),
        ("siut == 'fish'", "Did you mean 'suit'"),
        ("suit == 'fsh'", "Did you mean 'fish'"),
        ("suit == fish", "in quotes"),
        ("suit = 'fish'", "Compare with =="),
        ("value == '9'", "without quotes"),
        ("text == 49", "No card matches"),
        ("row 99", "no card in row 99"),
        ("7", "No card is called '7'"),
        ("name.__class__ == 1", "do not offer"),
        ("name | center(999999999) == 1", "no filter 'center'"),
        ("9 ** 9 ** 9 ** 9 > 1", "No card matches"),
        ("name * 999999999999 == 1", "No card matches"),
        ("(" * 900 + "value > 1" + ")" * 900, "too involved"),
        ("", "A selector has"),
    ],
    ids=lambda text: text[:30],
)
def test_a_selector_that_finds_nothing_says_why(project, selector, message):
    with pytest.raises(DesignError, match=message):
        select(project.designs, selector)


def test_every_design_has_a_selector_of_its_own():
    settings = '[[cards]]\nlist = "a.csv"\n[[cards]]\nlist = "b.csv"\n'
    project = load(write_game({"game.toml": settings, "a.csv": LIST, "b.csv": "name,count\nOtter,1\n,5\n"}))
    for design in project.designs:
        assert select(project.designs, selector_for(project, design)) == [design]


PIECES = "value name card 1 0 'a' none ( ) [ ] , . | : ~ + - * / % ** == > in is not and if else lower round"


@given(st.lists(st.sampled_from(PIECES.split()), max_size=8))
def test_any_selector_selects_or_gets_a_message(pieces):
    designs = load(write_game({"cards.csv": LIST})).designs
    try:
        assert set(select(designs, " ".join(pieces))) <= set(designs)
    except DesignError as error:
        assert error.remedy
