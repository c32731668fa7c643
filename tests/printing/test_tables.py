"""The files for virtual tables, read back as each table reads them."""

import csv
import io
import json
import zipfile
import zlib
from collections import Counter
from itertools import combinations
from pathlib import Path

import pytest
from PIL import Image
from workbench import write_game

import designkit

COLOURS = {"Cat": "#ff0000", "Dog": "#00ff00", "Eel": "#0000ff", "Owl": "#ffff00", "Coin": "#00ffff"}
COUNTS = {"Cat": 3, "Dog": 2, "Eel": 4, "Owl": 1, "Coin": 5}
SETTINGS = """
players = [2, 3]
languages = ["en", "es"]
[options]
hand_size = 2
[[cards]]
list = "cards.csv"
size = "mini"
[[cards]]
list = "coins.csv"
kind = "token"
template = "card"
[[cards]]
list = "map.csv"
kind = "board"
size = "120x80mm"
template = "card"
[[cards]]
list = "dice.csv"
kind = "die"
"""


@pytest.fixture
def game():
    return write_game(
        {
            "game.toml": SETTINGS,
            "cards.csv": "name,name_es,count,faction,colour\nCat,Gato,3,Land,#ff0000\n"
            "Dog,Perro,2,Land,#00ff00\nEel,Anguila,4,Sea,#0000ff\nOwl,Búho,1,=Air,#ffff00\n",
            "coins.csv": "name,count,colour\nCoin,5,#00ffff\n",
            "map.csv": "name,colour\nMap,#ff00ff\n",
            "dice.csv": "name,count\nDie,2\n",
            "card.xml.j2": '<card fill="{{ colour }}"/>',
            "back.xml.j2": '<card fill="black"/>',
        }
    )


def colour(image, x=0.5, y=0.5):
    """To the nearest pure colour, since JPEG is not exact."""
    image = Image.open(io.BytesIO(image)) if isinstance(image, bytes) else image
    pixel = image.convert("RGB").getpixel((int(image.width * x), int(image.height * y)))
    return "#" + "".join("ff" if part > 127 else "00" for part in pixel)


def assert_apart_and_on_the_table(widgets):
    boxes = [(w["x"], w["y"], w["x"] + w.get("width", 150), w["y"] + w.get("height", 40)) for w in widgets]
    assert all(min(box) >= 0 and box[2] <= 1600 and box[3] <= 1000 for box in boxes)
    for a, b in combinations(boxes, 2):
        assert a[2] <= b[0] or b[2] <= a[0] or a[3] <= b[1] or b[3] <= a[1]


def test_a_vtt_file_is_whole_and_deals_each_seat_its_faction(game):
    assert designkit.export(game, to="vtt")["files"] == [str(Path("output/game/vtt/game.vtt").resolve())]
    archive = zipfile.ZipFile("output/game/vtt/game.vtt")
    assets = {f"/{name}": archive.read(name) for name in archive.namelist() if name != "0.json"}
    for name, data in assets.items():
        signed = int.from_bytes(zlib.crc32(data).to_bytes(4), signed=True)
        assert name == f"/assets/{signed}_{len(data)}"
    assert any("/-" in name for name in assets)
    widgets = json.loads(archive.read("0.json"))
    meta = widgets.pop("_meta")
    assert (meta["version"], meta["info"]["players"]) == (16, "2-3")
    assert len(assets[meta["info"]["image"]]) <= 50_000
    assert all(key == w["id"] and w.get("parent", key) in widgets for key, w in widgets.items())

    def of_type(name):
        return [w for w in widgets.values() if w.get("type") == name]

    def home(widget):
        return home(widgets[widget["parent"]]) if "parent" in widget else widget["id"]

    piles = {}
    for card in of_type("card"):
        deck = widgets[card["deck"]]
        design = deck["cardTypes"][card["cardType"]]
        keys = [each["objects"][0]["dynamicProperties"]["value"] for each in deck["faceTemplates"]]
        is_coin = design["label"] == "Coin"
        shown = [colour(assets[design[key]]) for key in keys]
        assert shown == ["#00ffff" if is_coin else "#000000", COLOURS[design["label"]]]
        assert card["activeFace"] == is_coin
        piles.setdefault(home(card), Counter())[design["label"]] += 1
    assert sum(piles.values(), Counter()) == COUNTS
    assert all(any(card.get("parent") == pile["id"] for card in of_type("card")) for pile in of_type("pile"))
    moves = [step for step in widgets["deal"]["clickRoutine"] if step["func"] == "MOVE"]
    assert [(list(piles[step["from"]]), step["to"], step["count"]) for step in moves] == [
        (["Cat", "Dog"], ["seat1"], 2),
        (["Eel"], ["seat2"], 2),
        (["Owl"], ["seat3"], 2),
    ]
    assert [seat["index"] for seat in of_type("seat")] == [1, 2, 3] and widgets["hand"]["childrenPerOwner"]
    [board] = of_type(None)
    assert (colour(assets[board["image"]]), board["movable"]) == ("#ff00ff", False)
    assert [len({assets[face] for face in die["faces"]}) for die in of_type("dice")] == [6, 6]
    assert_apart_and_on_the_table(
        [w for w in widgets.values() if "parent" not in w and w.get("type") != "deck"]
    )


def test_a_pcio_file_is_whole_and_one_pile_deals_to_every_seat(game):
    designkit.export(game, to="pcio", piles="list", deal=3)
    archive = zipfile.ZipFile("output/game/pcio/game.pcio")
    assert archive.read("schemaVersion") == b"8"
    listed = json.loads(archive.read("widgets.json"))
    widgets = {w["id"]: w for w in listed}
    assert len(widgets) == len(listed) and all({"type", "x", "y", "z"} <= w.keys() for w in listed)
    found = Counter()
    for card in (w for w in listed if w["type"] in ("card", "piece")):
        deck, holder = widgets[card["deck"]], widgets[card["parent"]]
        design = deck["cardTypes"][card["cardType"]]
        assert (card["x"] - holder["x"], card["y"] - holder["y"], holder["width"] - deck["cardWidth"]) == (
            4,
            4,
            8,
        )
        face = archive.read(design[deck["faceTemplate"]["objects"][0]["value"]].removeprefix("package://"))
        if design["label"] != "Die":
            assert colour(face) == COLOURS[design["label"]]
            assert (card["type"] == "piece") == card["faceup"] == (design["label"] == "Coin")
        found[design["label"]] += 1
    assert found == COUNTS | {"Die": 12}
    [recall], [shuffle], [move] = (step["branches"] for step in widgets["deal"]["clickRoutine"]["steps"])
    assert [recall["func"], shuffle["func"]] == ["RECALL_CARDS", "SHUFFLE_CARDS"]
    assert move["args"].keys() == {"objects", "to", "quantity", "moveFlip"}
    [source], [deck] = move["args"]["objects"]["holders"], recall["args"]["decks"]["value"]
    assert [source] == shuffle["args"]["holders"]["value"] == [widgets[deck]["parent"]]
    assert recall["args"]["includeHands"]["value"] == "hands"
    seats, count = (move["args"][name]["value"] for name in ("to", "quantity"))
    assert sum(w.get("parent") == source and w["type"] == "card" for w in listed) == 10
    assert ([widgets[seat]["seatIndex"] for seat in seats], count) == ([0, 1, 2], 3)
    assert_apart_and_on_the_table([w for w in listed if "parent" not in w])


def test_each_cell_that_screentop_is_told_of_holds_its_card(game):
    folder = Path(designkit.export(game, to="screentop", piles="list")["folder"])
    rows = list(csv.DictReader((folder / "cells.csv").read_text("utf-8-sig").splitlines()))

    def cell(file, number):
        columns, down = map(int, Path(file).stem.rpartition("-")[2].split("x"))
        row, column = divmod(int(number) - 1, columns)
        with Image.open(folder / file) as image:
            assert max(image.size) <= 4096
            return colour(image, (column + 0.5) / columns, (row + 0.5) / down)

    shown = {row["name"]: (cell(row["file"], row["cell"]), int(row["count"])) for row in rows}
    assert all(shown[name] == (COLOURS[name], COUNTS[name]) for name in COUNTS)
    assert cell(rows[0]["back_file"], rows[0]["back_cell"]) == "#000000"
    assert [row["cell"] for row in rows if row["name"] == "Die"] == list("123456")
    designkit.export(game, to="screentop")
    assert "\n'=Air,Owl" in (folder / "cells.csv").read_text("utf-8-sig")


def test_the_simulator_gets_a_deck_for_each_faction_and_no_deck_for_a_board(game):
    result = designkit.export(game, to="tts", lang="es", base_url="https://example.com/a%20b", output="out")
    text = Path("out/game.json").read_text()
    objects = json.loads(text)["ObjectStates"]
    assert [(each["Name"], each["Nickname"]) for each in objects] == [
        ("DeckCustom", "Game: Land"),
        ("DeckCustom", "Game: Sea"),
        ("Card", "Búho"),
        *[("Custom_Tile", "Coin")] * 5,
        ("Custom_Tile", "Map"),
        *[("Custom_Dice", "Die")] * 2,
    ]
    assert [card["Nickname"] for card in objects[0]["ContainedObjects"]] == ["Gato"] * 3 + ["Perro"] * 2
    addresses = {word for word in text.split('"') if word.endswith(".png")}
    images = {Path(file).name for file in result["files"]} - {"game.png", "game.json"}
    assert addresses == {f"https://example.com/a%20b/{name}" for name in images}
    assert (result["cards"], result["components"]) == (10, {"token": 5, "board": 1, "die": 2})


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ({"to": "tts", "base_url": "example.com"}, "not a folder's web address"),
        ({"to": "png", "base_url": "https://example.com"}, "Use it with --to tts"),
        ({"to": "vtt", "piles": "factoin"}, "Did you mean 'faction'"),
        ({"to": "vtt", "deal": -1}, "cannot be dealt"),
    ],
)
def test_a_wrong_flag_is_named_and_nothing_is_written(game, flags, message):
    with pytest.raises(designkit.DesignError, match=message):
        designkit.export(game, **flags)
    assert not Path("output/game").exists()


def test_seats_that_the_deal_leaves_out_are_told_of():
    game = write_game({"cards.csv": "name,faction\nCat,Land\nEel,Sea\n", "game.toml": "players = [2, 3]"})
    told = "seat 1 from Land, seat 2 from Sea, and the other seats get nothing"
    assert told in " ".join(designkit.export(game, to="pcio")["notes"])
    assert "Deal" not in " ".join(designkit.export(game, to="pcio", piles="list")["notes"])
