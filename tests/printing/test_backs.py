"""Backs from a column, and the backs of cards that are shuffled together, on paper and in exports."""

import io
import json
import zipfile
from pathlib import Path

import numpy as np
import pytest
from drawing import Printed
from paper import papers
from PIL import Image
from workbench import words_in, write_game

import designkit
from designkit.faces.renderer import CardRenderer
from designkit.project import load

TOKENS = "name,count,back\nFresh,5,Spent\nWound 1,3,Wound 3\nPlain,1,\n"
NAMED = '<card fill="gold"><text size="8">My {{ name }}</text></card>'


def pieces(kind, rows=TOKENS, keys="", **files):
    settings = f'[[cards]]\nlist = "pieces.csv"\nkind = "{kind}"\n{keys}'
    return write_game({"game.toml": settings, "pieces.csv": rows, **files})


def backs(folder):
    project = load(folder)
    return [face and Printed(face) for face in map(CardRenderer(project).back, project.designs)]


@pytest.mark.parametrize(
    ("kind", "layout"),
    [("token", "duplex"), ("token", "fold"), ("standee", "fronts"), ("tile", "manual"), ("aid", "duplex")],
)
def test_a_column_of_backs_is_printed_for_every_kind_of_piece(kind, layout):
    words = " ".join(words_in(designkit.print(pieces(kind), layout=layout)["files"][0]).split())
    assert [words.count(text) for text in ("Fresh", "Spent", "Wound 1", "Wound 3")] == [5, 5, 3, 3]


@pytest.mark.parametrize(
    ("kind", "template", "expected"),
    [
        ("token", NAMED, ["My Spent", "My Wound 3", "My Plain"]),
        ("token", '<card fill="gold"/>', ["Spent", "Wound 3", ""]),
        ("token", NAMED.replace("My", "{{ this.back.text }}"), ["Spent Fresh", "Wound 3 Wound 1", "Plain"]),
        ("board", NAMED, ["My Spent", "My Wound 3", None]),
    ],
)
def test_a_piece_s_own_template_draws_its_back_if_it_can(kind, template, expected):
    folder = pieces(
        kind, keys='template = "mine"\nsize = "40mm"\nshape = "rect"', **{"mine.xml.j2": template}
    )
    assert [back and back.text for back in backs(folder)] == expected


def test_a_small_token_s_back_may_be_a_number_a_colour_or_a_picture():
    Image.new("RGB", (200, 200), "lime").save(picture := io.BytesIO(), "PNG")
    rows = "name,back\n1,5\nFire 1,Fire 2\nLamp,red\nSilver,Gold\nSeed,tree.png\n"
    folder = pieces("token", rows, 'size = "15mm"', **{"tree.png": picture.getvalue()})
    number, numbered, red, gold, tree = backs(folder)
    assert (number.text, numbered.text[-6:], "red" in red.text) == ("5", "Fire 2", False)
    assert [back.at(1, 7.5)[:3] for back in (red, gold, tree)] == [(255, 0, 0), (255, 215, 0), (0, 255, 0)]


@pytest.mark.parametrize("kind", ["token", "board"])
def test_a_two_sided_piece_can_be_turned_over_on_every_virtual_table(kind):
    folder = pieces(kind, "name,back\nFresh,red\n", 'size = "30mm"')

    def is_reddish(data):
        red, _, blue = np.array(Image.open(io.BytesIO(data)).convert("RGB")).mean(axis=(0, 1))
        return red > blue + 5

    [tile] = json.loads(Path(designkit.export(folder, to="tts")["files"][-1]).read_text())["ObjectStates"]
    shown = [[Path(tile["CustomImage"][key]).read_bytes() for key in ("ImageURL", "ImageSecondaryURL")]]
    for to, layout, turnable in (
        ("vtt", "0.json", "faceTemplates"),
        ("pcio", "widgets.json", "backTemplate"),
    ):
        archive = zipfile.ZipFile(designkit.export(folder, to=to)["files"][0])
        widgets = json.loads(archive.read(layout))
        [deck] = (each for each in (widgets.values() if to == "vtt" else widgets) if turnable in each)
        [design] = deck["cardTypes"].values()
        shown.append(
            [archive.read(design[side].removeprefix("package:").lstrip("/")) for side in ("face", "back")]
        )
    assert [list(map(is_reddish, sides)) for sides in shown] == [[False, True]] * 3


def mixed(walls="name\nHedge\n", keys="", **files):
    settings = f'[[cards]]\nlist = "units.csv"\n{keys}\n'
    settings += f'[[cards]]\nlist = "walls.csv"\nsize = "poker landscape"\n{keys}\n'
    return write_game({"game.toml": settings, "units.csv": "name\nScout\n", "walls.csv": walls, **files})


OWN_BACK = '<card fill="navy"><rect x="5" y="5" width="20" height="9" fill="white"/></card>'


@pytest.mark.parametrize(
    ("keys", "files"), [("", {}), ('look = "fantasy"', {}), ("", {"back.xml.j2": OWN_BACK})]
)
def test_landscape_and_upright_cards_have_one_back_once_they_are_cut(keys, files):
    folder = Path(designkit.export(mixed(keys=keys, **files), to="mpc")["folder"])
    upright, turned = (
        np.array(Image.open(folder / each / "backs/back.png"), int) for each in ("units", "walls")
    )
    assert np.abs(upright - turned).mean() < 1


def test_a_landscape_card_s_back_of_its_own_stays_landscape():
    _, answer = backs(mixed("name,back\nHedge,A row of bushes\n"))
    words = max((box for box in answer.face.boxes if box.tag == "text"), key=lambda box: box.width)
    assert (words.x + words.width / 2, " ".join(answer.text.split())) == (
        pytest.approx(88.9 / 2),
        "A row of bushes",
    )


def test_with_an_offset_every_page_lies_as_the_one_that_measured_it():
    folder = mixed()
    flags = {"layout": "duplex", "paper": "a4", "offset": "1,0"}
    for more in ({"calibrate": True}, {}, {"only": "Hedge"}):
        pages = papers(designkit.print(folder, **flags, **more)["files"][0], 0.2)
        assert {round(page.size[0]) for page in pages} == {210}


@pytest.mark.parametrize(("kind", "column"), [("token", "value"), ("token", "worth"), ("standee", "health")])
def test_a_plain_piece_shows_its_number_and_names_what_it_leaves_off(kind, column):
    rows = f"name,{column},text,back\nDucat,17,,Spent\nDucat,25,Lose a life,\nWound 13,13,-,\n"
    result = designkit.print(pieces(kind, rows), layout="duplex")
    words = words_in(result["files"][0]).split()
    assert [words.count(word) for word in ("17", "25", "13", "Spent")] == [1, 2, 2, 1]
    [note] = [note for note in result["notes"] if "leaves off" in note]
    assert "'text'" in note and column not in note
    own = pieces(kind, rows, 'template = "own.xml.j2"', **{"own.xml.j2": NAMED})
    assert "leaves off" not in str(designkit.print(own)["notes"])
