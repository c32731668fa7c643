import json
import shutil
from pathlib import Path

import pytest
from pypdf import PdfReader
from workbench import run_here, words_in, write_game

import designkit
from designkit.faces.layout.face import FaceLayout
from designkit.text.fonts import built_in_families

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
    said = run_here("print", game(SECOND), "--changed").stdout
    [reprint] = Path("output/game").glob("cards-changed-*.pdf")
    words = PdfReader(reprint).pages[0].extract_text()
    assert [words.count(name) for name in ("Bee", "Cat", "Dog", "Owl", "Elk")] == [1, 2, 2, 0, 0]
    take_out = said.partition("Print and put in")[0]
    assert [line.strip() for line in take_out.splitlines()[1:]] == ["2 × Dog", "1 × Owl", "1 × Fox"]


@pytest.mark.parametrize(
    ("usual", "forgotten"),
    [({}, {"layout": "duplex"}), ({}, {"paper": "a5"}), ({}, {"output": "a.pdf"}), ({"size": "mini"},) * 2],
)
def test_a_reprint_is_made_again_with_a_forgotten_flag_and_spares_the_whole_deck(usual, forgotten):
    whole = Path(designkit.print(game(), **usual)["files"][0])
    before, swaps = whole.read_bytes(), [{"Bee": 1, "Cat": 2, "Dog": 2}, {"Dog": 2, "Owl": 1, "Fox": 1}]
    changes(game(SECOND))
    assert changes("game", **forgotten) == swaps
    assert changes("game", **forgotten) == [{}, {}]
    assert changes(game(SECOND.replace("Low", "Moo")), **usual) == [{"Elk": 1}, {"Elk": 1}]
    assert whole.read_bytes() == before


def test_each_reprint_keeps_its_file_and_a_lost_one_is_made_again():
    designkit.print(game())
    [first] = designkit.print(game(SECOND), changed=True)["files"]
    [second] = designkit.print(game(SECOND.replace("Low", "Moo")), changed=True)["files"]
    assert "Bee" in words_in(first) and "Bee" not in words_in(second)
    assert Path(second).name in designkit.print("game", changed=True)["notes"][-1]
    Path(second).unlink()
    assert designkit.print("game", changed=True)["files"] == [second]


def test_with_nothing_changed_no_file_is_touched():
    before = Path(designkit.print(game())["files"][0]).read_bytes()
    assert "Nothing has changed" in run_here("print", game(), "--changed").stdout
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


@pytest.mark.parametrize("changed", [False, True])
def test_each_part_of_the_deck_has_a_file_of_its_own(changed):
    [whole] = designkit.print(game())["files"]
    [bee], [dog] = (
        designkit.print(game(SECOND), only=name, changed=changed)["files"] for name in ("Bee", "Dog")
    )
    found = [[name in words_in(file) for name in ("Fox", "Bee", "Dog")] for file in (whole, bee, dog)]
    assert found == [[True, False, True], [False, True, False], [False, False, True]]


def test_a_part_that_has_not_changed_is_not_called_a_repeated_reprint():
    designkit.print(game())
    changes(game(SECOND))
    said = run_here("print", "game", "--changed", "--only", "Elk").stdout
    assert "Nothing has changed" in said and "last reprint" not in said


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


RECORD = Path("output/game/last-print.json")
DOT = '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 9 9"><circle r="{}"/></svg>'
THEME = '[theme]\nheading_font = "own.ttf"\ncolours = { fur = "red" }\nicons = { paw = "star" }\n'
DRESSED = {
    "game.toml": THEME,
    "cards.csv": "name,art,text,fill,font\nArt,a.svg,,,\nIcon,,{dot},,\nAlias,,{paw},,\n"
    "Fill,,,fur,\nWord,,<color=fur>Hi</color>,,\nFont,,Hi,,heading\nPlain,,Soft fur,,\n",
    "card.xml.j2": '<card fill="{{ fill }}">\n{% if art %}<image src="{{ art }}"/>{% endif %}\n'
    '<text x="{{ 0.1 + 0.2 }}" font="{{ font }}">{{ name }} {{ text }}</text></card>',
    "a.svg": DOT.format(1),
    "icons/dot.svg": DOT.format(2),
    "own.ttf": built_in_families()["Fira Sans"].files[0].path.read_bytes(),
}


@pytest.mark.parametrize(
    ("edit", "altered"),
    [
        ({"a.svg": DOT.format(3)}, ["Art"]),
        ({"icons/dot.svg": DOT.format(3)}, ["Icon"]),
        ({"own.ttf": built_in_families()["Fira Sans"].files[1].path.read_bytes()}, ["Font"]),
        ({"game.toml": THEME.replace("red", "blue")}, ["Fill", "Word"]),
        ({"game.toml": THEME.replace("star", "heart")}, ["Alias"]),
        ({"game.toml": THEME + 'ink = "blue"'}, ["Art", "Icon", "Alias", "Fill", "Word", "Font", "Plain"]),
        ({"game.toml": THEME + 'accent = "blue"'}, []),
        ({"card.xml.j2": DRESSED["card.xml.j2"].replace("\n", "\r\n  <!-- a note -->")}, []),
        ({"card.xml.j2": DRESSED["card.xml.j2"].replace("0.1 + 0.2", "0.3")}, []),
    ],
)
def test_a_card_is_altered_by_just_what_it_uses(edit, altered):
    designkit.print(write_game(DRESSED))
    assert list(changes(write_game(edit))[0]) == altered


def test_a_card_that_shows_another_is_altered_with_it():
    template = f'{{% if name == "Elk" %}}<card><face card="Dog"/></card>{{% else %}}{CARD}{{% endif %}}'
    designkit.print(write_game({"cards.csv": FIRST, "card.xml.j2": template}))
    assert list(changes(write_game({"cards.csv": FIRST.replace("Bark", "Woof")}))[0]) == ["Dog", "Elk"]


def test_neither_our_drawing_nor_the_games_place_alters_a_card(monkeypatch):
    designkit.print(write_game(DRESSED), layout="duplex")
    draw = FaceLayout.card
    monkeypatch.setattr(FaceLayout, "card", lambda *arguments: draw(*arguments) * 2)
    Path("moved").mkdir()
    assert changes(shutil.move("game", "moved"), layout="duplex") == [{}, {}]


def test_the_keys_are_those_that_records_hold():
    """If this fails, every designer would reprint every card: keep the recipe, or raise the version."""
    designkit.print(write_game(DRESSED | {"game.toml": THEME.replace("own.ttf", "Baloo 2")}))
    record = json.loads(RECORD.read_text())
    assert (record["version"], " ".join(card["front"][:6] for card in record["cards"])) == (
        2,
        "dfb562 1f5201 f99a4c ada480 b6e375 31913d c6ab80",
    )


@pytest.mark.parametrize("only", [[], ["Cat"]])
def test_a_record_of_release_1_is_compared_by_name_and_count_and_upgraded(only):
    old = {"Cat": 1, "Dog": 3, "Owl": 2, "Fox": 1, "Elk": 1, "Yak": 1}
    cards = [{"name": name, "front": name[::-1], "back": None, "count": n} for name, n in old.items()]
    write_game({RECORD.name: json.dumps({"cards": cards})}, RECORD.parent)
    first = designkit.print(game(), changed=True, only=only)
    assert first["put_in"] == [{"name": "Cat", "count": 2}]
    assert [card["name"] for card in first["take_out"]] == ([] if only else ["Dog", "Yak"])
    assert sum("name and count" in note for note in first["notes"]) == 1
    second = designkit.print(game(FIRST.replace("Hoot", "Screech")), changed=True)
    assert [card["name"] for card in second["put_in"]] == (["Cat", "Owl"] if only else ["Owl"])
    assert not any("name and count" in note for note in second["notes"])


def test_a_record_from_a_later_release_is_refused_and_kept():
    write_game({RECORD.name: '{"version": 3}'}, RECORD.parent)
    with pytest.raises(designkit.DesignError, match="later release"):
        changes(game())
    assert "later release" in designkit.print("game")["warnings"][0]
    assert RECORD.read_text() == '{"version": 3}'


def test_backs_alone_leave_the_fronts():
    [fronts] = designkit.print(game())["files"]
    [backs] = designkit.print("game", layout="backs")["files"]
    assert "Purr" in words_in(fronts) and "Purr" not in words_in(backs)


@pytest.mark.parametrize(("first", "then"), [("game", "game/cards.csv"), ("game/cards.csv", "game")])
def test_a_game_has_one_last_print_whether_its_folder_or_its_list_names_it(first, then):
    write_game({"game.toml": 'title = "Zoo"'}, game())
    designkit.print(first)
    game(FIRST + "Bee,1,Buzz,\n")
    assert changes(then) == [{"Bee": 1}, {}]
    game(FIRST + "Bee,1,Buzz,\nAnt,1,,\n")
    assert changes(first) == [{"Ant": 1}, {}]


@pytest.mark.parametrize(
    ("asked", "made"), [("cut", "cut.pdf"), ("v1.2", "v1.2.pdf"), ("a.png", "a.png.pdf"), ("A.PDF", "A.PDF")]
)
def test_a_pdf_always_has_its_ending(asked, made):
    assert designkit.print(game(), output=asked)["files"] == [made]
    assert "Purr" in words_in(made)


def test_a_deck_that_only_loses_cards_is_told_its_new_version():
    designkit.print(game())
    said = run_here("print", game(FIRST.replace("Cat,3", "Cat,2")), "--changed").stdout
    assert "Nothing to print for version print-2." in said
