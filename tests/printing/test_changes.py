from pathlib import Path

import pytest
from pypdf import PdfReader
from workbench import run, write_game

import designkit

FIRST = "name,count,text,notes\nCat,3,Purr,\nDog,2,Bark,\nOwl,2,Hoot,\nFox,1,Yip,\nElk,1,Low,\n"
SECOND = "name,count,text,notes\nBee,1,Buzz,\nElk,1,Low,unseen\nCat,5,Purr,\nDog,2,Growl,\nOwl,1,Hoot,\n"
CARD = '<card><text x="5" y="5" width="50" height="50">{{ name }} {{ text }}</text></card>'


def game(listed=FIRST, back="red"):
    return write_game({"cards.csv": listed, "card.xml.j2": CARD, "back.xml.j2": f'<card fill="{back}"/>'})


def changes(folder, **flags):
    result = designkit.print(folder, changed=True, **flags)
    return [{card["name"]: card["count"] for card in result[key]} for key in ("put_in", "take_out")]


def test_only_new_altered_and_more_numerous_cards_are_printed():
    designkit.print(game())
    done = run("print", game(SECOND), "--changed")
    words = PdfReader("output/game/cards.pdf").pages[0].extract_text()
    assert [words.count(name) for name in ("Bee", "Cat", "Dog", "Owl", "Elk")] == [1, 2, 2, 0, 0]
    take_out = done.stdout.partition("Print and put in")[0]
    assert [line.strip() for line in take_out.splitlines()[1:]] == ["2 × Dog", "1 × Owl", "1 × Fox"]


def test_with_nothing_changed_no_file_is_touched():
    before = Path(designkit.print(game())["files"][0]).read_bytes()
    assert "Nothing has changed" in run("print", game(), "--changed").stdout
    assert Path("output/game/cards.pdf").read_bytes() == before


def test_the_first_print_has_every_card_and_a_changed_print_counts_as_the_last():
    assert sum(changes(game())[0].values()) == 9
    assert changes(game(FIRST.replace("Cat,3", "Cat,1"))) == [{}, {"Cat": 2}]
    assert changes(game()) == [{"Cat": 2}, {}]


@pytest.mark.parametrize("flags", [{"only": "Cat"}, {"only": "Cat", "changed": True}, {"layout": "backs"}])
def test_a_part_of_the_deck_is_not_the_last_print(flags):
    designkit.print(game())
    designkit.print(game(SECOND), **flags)
    designkit.export("game")
    assert changes("game") == [{"Bee": 1, "Cat": 2, "Dog": 2}, {"Dog": 2, "Owl": 1, "Fox": 1}]


def test_a_new_back_matters_only_where_backs_are_printed():
    designkit.print(game(), layout="duplex")
    assert changes(game(back="blue")) == [{}, {}]
    assert [sum(side.values()) for side in changes("game", layout="duplex")] == [9, 9]


def test_paper_ink_and_numbers_alter_no_card_but_size_does():
    designkit.print(game())
    assert changes("game", paper="letter", bleed=2, ink_saver=True, numbers=True) == [{}, {}]
    assert sum(changes("game", size="mini")[0].values()) == 9


def test_a_damaged_record_is_refused_until_the_next_whole_print():
    designkit.print(game())
    Path("output/game/last-print.json").write_text('{"cards": [3]}')
    with pytest.raises(designkit.DesignError, match="without --changed"):
        changes("game")
    designkit.print("game")
    assert changes("game") == [{}, {}]
