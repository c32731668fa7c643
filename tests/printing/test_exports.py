import csv
import json
from collections import Counter
from pathlib import Path

import pytest
from PIL import Image
from workbench import write_game

import designkit

CARD = '<card fill="{{ colour }}"><rect x="10" y="10" width="10" height="10" fill="black"/></card>'
RED, BLUE = (255, 0, 0), (0, 0, 255)


def game(listed="name,count,colour\nCat,2,#ff0000\n", back='<card fill="#0000ff"/>', settings=""):
    return write_game({"cards.csv": listed, "card.xml.j2": CARD, "back.xml.j2": back, "game.toml": settings})


def picture(path):
    with Image.open(path) as image:
        return image.convert("RGB")


def quantities(folder):
    return list(csv.DictReader(Path(folder, "quantities.csv").read_text("utf-8-sig").splitlines()))


@pytest.mark.parametrize(
    ("to", "size", "pixels", "bleed"),
    [
        ("png", "poker", (750, 1050), 0),
        ("tgc", "poker", (825, 1125), 37.5),
        ("tgc", "bridge", (750, 1125), 37.5),
        ("tgc", "tarot", (900, 1500), 37.5),
        ("tgc", "mini", (600, 825), 37.5),
        ("tgc", "63x88mm", (825, 1125), None),
        ("mpc", "poker", (822, 1122), 36),
        ("mpc", "bridge", (747, 1122), 36),
        ("mpc", "tarot", (897, 1497), 36),
        ("mpc", "mini", (597, 822), 36),
        ("mpc", "63x88mm", (816, 1110), 36),
        ("mpc", "41x63mm", (555, 816), 36),
        ("mpc", "44x67mm", (591, 864), 36),
    ],
)
def test_images_have_the_published_pixels_and_a_true_bleed(to, size, pixels, bleed):
    result = designkit.export(game(), to=to, size=size)
    assert not result["warnings"]
    face, back = (picture(f"output/game/{to}/{name}.png") for name in ("Cat", "backs/back"))
    assert face.size == back.size == pixels
    assert face.getpixel((0, 0)) == face.getpixel((pixels[0] - 1, pixels[1] - 1)) == RED
    assert back.getcolors() == [(pixels[0] * pixels[1], BLUE)]
    # The square stands 10 mm inside the trim: the card was extended, not stretched.
    square = face.getchannel("R").point(lambda value: 255 * (value < 128)).getbbox()
    left, top = (bleed, bleed) if bleed is not None else ((825 - 744.1) / 2, (1125 - 1039.4) / 2)
    assert square == pytest.approx([left + 118.1, top + 118.1, left + 236.2, top + 236.2], abs=1.6)


def test_a_token_is_clear_round_its_edge_and_a_png_knows_its_size_on_paper():
    designkit.export(game(settings='[cards]\nsize = "2in"\nshape = "round"'))
    with Image.open("output/game/png/Cat.png") as token:
        assert (token.getpixel((5, 5))[3], token.getpixel((300, 5))) == (0, (*RED, 255))
        assert token.info["dpi"] == pytest.approx((300, 300), abs=0.01)


def test_a_landscape_card_stands_upright_for_a_shop_and_an_unknown_size_is_said_to_be():
    designkit.export(game(), to="tgc", size="3.5x2.5in")
    assert picture("output/game/tgc/Cat.png").size == (825, 1125)
    assert "before ordering" in designkit.export(game(), to="tgc", size="60x88mm")["warnings"][0]


def test_every_design_gets_a_safe_file_of_its_own():
    names = ["Cat", "Cat", "cat", "Cat 2", "../../up", "CON", "a/b:c*?", "=1+1", "猫", "x" * 300, "???"]
    listed = "name,count,colour\n" + "".join(f"{name},{n + 1},#{n:02}0000\n" for n, name in enumerate(names))
    designkit.export(game(listed + "Unused,0,#ffffff\n"), size="25mm", output="out")
    rows = quantities("out")
    assert (
        len({row["front"].casefold() for row in rows}) == len(list(Path("out").glob("*.png"))) == len(names)
    )
    for n, row in enumerate(rows):
        assert not set(row["front"]) & set('/\\:*?"<>|=') and row["front"].upper() != "CON.PNG"
        assert picture(Path("out", row["front"])).getpixel((3, 3))[0] == int(f"{n:02}", 16)
        assert (row["back"], row["count"]) == ("backs/back.png", str(n + 1))


def test_a_new_export_removes_only_its_own_stale_images():
    designkit.export(game("name,colour\nCat,red\nDog,blue\n"), output="out")
    Path("out/mine.png").write_bytes(b"mine")
    designkit.export("game", only="Cat", output="out")
    assert Path("out/Dog.png").exists()
    designkit.export(game("name,colour\nCat,red\n"), output="out")
    assert sorted(path.name for path in Path("out").glob("*.png")) == ["Cat.png", "mine.png"]


def test_an_export_never_replaces_the_art():
    folder = write_game({"cards.csv": "name,art\nCat,Cat.png\n"})
    Image.new("RGB", (9, 9)).save(folder / "Cat.png")
    with pytest.raises(designkit.DesignError, match="own files"):
        designkit.export(folder, output=folder)
    assert picture(folder / "Cat.png").size == (9, 9)


def slot_colour(card, side):
    """Look a card up as the simulator does."""
    number, slot = divmod(card["CardID"], 100)
    sheet = card["CustomDeck"][str(number)]
    image = picture(sheet[side])
    assert max(image.size) <= 4096 and 2 <= sheet["NumWidth"] <= 10 and 2 <= sheet["NumHeight"] <= 7
    if side == "BackURL" and not sheet["UniqueBack"]:
        return image.getpixel((5, 5))
    row, column = divmod(slot, sheet["NumWidth"])
    return image.getpixel(
        (image.width * column // sheet["NumWidth"] + 5, image.height * row // sheet["NumHeight"] + 5)
    )


def test_the_saved_object_is_a_deck_whose_cards_find_their_faces_and_backs():
    listed = "name,count,colour,other\n" + "".join(
        f"Card {n},{1 + n % 2},#{n:02x}0000,#00{n:02x}00\n" for n in range(72)
    )
    designkit.export(game(listed, '<card fill="{{ other }}"/>'), to="tts", size="15x21mm")
    [deck] = json.loads(Path("output/game/tts/game.json").read_text())["ObjectStates"]
    cards = deck["ContainedObjects"]
    assert (deck["Name"], deck["Transform"]["rotY"], deck["Transform"]["rotZ"]) == ("DeckCustom", 180, 180)
    assert deck["DeckIDs"] == [card["CardID"] for card in cards]
    assert Counter(card["Nickname"] for card in cards) == {f"Card {n}": 1 + n % 2 for n in range(72)}
    assert all(
        sheet["BackIsHidden"] and Path(sheet["FaceURL"]).is_absolute()
        for sheet in deck["CustomDeck"].values()
    )
    named = {card["Nickname"]: card for card in cards}
    for n in (0, 33, 69, 70, 71):
        assert [slot_colour(named[f"Card {n}"], side) for side in ("FaceURL", "BackURL")] == [
            (n, 0, 0),
            (0, n, 0),
        ]
    assert picture("output/game/tts/game.png").size == (256, 256)


def test_a_deck_of_one_is_a_card_and_needs_no_back():
    result = designkit.export(game("name,colour\nCat,#ff0000\n", settings='[cards]\nback = ""'), to="tts")
    [card] = json.loads(Path(result["files"][-1]).read_text())["ObjectStates"]
    assert (card["Name"], slot_colour(card, "FaceURL")) == ("Card", RED)
    assert slot_colour(card, "BackURL") != RED


@pytest.mark.parametrize(
    "flags",
    [{"to": to} for to in ("dtc", "tts", "vtt", "pcio", "screentop")] + [{"to": "mpc", "order": True}],
    ids=lambda flags: flags["to"],
)
def test_a_part_of_the_deck_never_replaces_the_whole(flags):
    folder = game("name,colour\nCat,red\nDog,blue\n")
    whole = {file: Path(file).read_bytes() for file in designkit.export(folder, **flags)["files"]}
    assert designkit.export(folder, only="Cat", **flags)["files"]
    assert whole == {file: Path(file).read_bytes() for file in whole}


def test_a_tilde_in_the_output_is_the_home_folder(monkeypatch, tmp_path):
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(tmp_path / "home"))
    designkit.export(game(), output="~/images")
    designkit.print("game", output="~/cards.pdf")
    assert (tmp_path / "home/images/Cat.png").exists() and (tmp_path / "home/cards.pdf").exists()
    assert not Path("~").exists()
