"""Icons in text, and icon sets. The sets here are small copies of the real ones' structure."""

import io
import json
import tarfile
import zipfile

import pytest
from PIL import Image, ImageDraw
from pypdf import PdfReader
from pytest import approx
from workbench import write_game

import designkit
from designkit.errors import DesignError

SVG = '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {} {}">{}</svg>'
TOP_HALF, LEFT_HALF = "M0 0h512v256H0z", "M0 0h256v512H0z"
ICON = '<icon name="{}" x="10" y="10" size="40" color="red"/>'


def zipped(files):
    with zipfile.ZipFile(data := io.BytesIO(), "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()


def tarred(files):
    with tarfile.open(fileobj=(data := io.BytesIO()), mode="w:gz") as archive:
        for name, content in files.items():
            (member := tarfile.TarInfo(name)).size = len(content)
            archive.addfile(member, io.BytesIO(content.encode()))
    return data.getvalue()


def white_on_black(path):
    return SVG.format(512, 512, f'<path d="M0 0h512v512H0z"/><path fill="#fff" d="{path}"/>')


def png():
    image = Image.new("RGB", (512, 512), "black")
    ImageDraw.Draw(image).rectangle((4, 4, 511, 255), "white")
    image.save(data := io.BytesIO(), "PNG")
    return data.getvalue()


GAME_ICONS = {
    "icons/ffffff/000000/1x1/lorc/shelf.svg": white_on_black(TOP_HALF),
    "icons/ffffff/000000/1x1/heavenly-dog/cat.svg": white_on_black(LEFT_HALF),
    "icons/ffffff/000000/1x1/skoll/shelf.svg": white_on_black(LEFT_HALF),
    "icons/ffffff/000000/1x1/carl-olsen/door.svg": white_on_black(LEFT_HALF),
    "icons/ffffff/000000/1x1/delapouite/wall.svg": white_on_black(LEFT_HALF),
    "icons/license.txt": "- Lorc, http://example.com\n- HeavenlyDog\n",
}
INFO = {"name": "Plain Set", "author": {"name": "Ann Artist"}, "license": {"title": "CC BY 4.0"}}
ICONIFY = {
    "prefix": "plain",
    "width": 24,
    "height": 24,
    "icons": {
        "shelf": {"body": '<path fill="currentColor" d="M0 0h24v12H0z"/>'},
        "stroked": {"body": '<path fill="none" stroke="currentColor" stroke-width="12" d="M0 6h24"/>'},
        "ring": {"body": '<path fill="currentColor" fill-rule="evenodd" d="M0 0h24v24H0zM0 12h24v12H0z"/>'},
        "flag": {"body": '<path fill="blue" d="M0 0h24v12H0z"/><path fill="lime" d="M0 12h24v12H0z"/>'},
        "wide": {"body": '<path fill="currentColor" d="M-8 0h96v24H-8z"/>', "left": -8, "width": 96},
        "x": {"body": '<path fill="currentColor" d="M0 0h24v12H0z"/>'},
    },
    "aliases": {"turned": {"parent": "shelf", "rotate": 1}, "back": {"parent": "turned", "rotate": 2}},
}
PLAIN = {"plain.json": json.dumps(ICONIFY | {"info": INFO})}
PACKAGE = {"package/icons.json": json.dumps(ICONIFY), "package/info.json": json.dumps(INFO)}
TOP, LEFT, RIGHT = [10, 10, 50, 30], [10, 10, 30, 50], [30, 10, 50, 50]


@pytest.mark.parametrize(
    "files",
    [
        {"game-icons.net.svg.zip": zipped(GAME_ICONS)},
        {"download (1).ZIP": zipped(GAME_ICONS | {"__MACOSX/1x1/a/._shelf.svg": "junk"})},
        {"icons/a.zip": zipped({"lorc/shelf.svg": SVG.format(512, 512, f'<path d="{TOP_HALF}"/>')})},
        {"old.zip": zipped({"icons/lorc/originals/svg/ffffff/000000/shelf.svg": white_on_black(TOP_HALF)})},
        {"game-icons.net.png.zip": zipped({"icons/ffffff/000000/1x1/lorc/shelf.png": png()})},
        GAME_ICONS,
        {f"game-icons.net.svg/{name}": text for name, text in GAME_ICONS.items()},
        PLAIN,
        {"icons/set.json": json.dumps(ICONIFY, sort_keys=True).encode("utf-8-sig")},
        {"iconify-json-plain-1.0.tgz": tarred(PACKAGE)},
        {f"icons/{name}": text for name, text in PACKAGE.items()},
    ],
    ids=lambda files: next(iter(files))[:30],
)
def test_a_set_in_the_games_folder_just_works(draw, files):
    card = draw(ICON.format("shelf"), files=files)
    assert card.kinds == []
    assert card.ink("red") == approx(TOP, abs=0.45) and card.ink() == approx(TOP, abs=0.45)


@pytest.mark.parametrize(
    ("name", "ink"),
    [
        ("stroked", TOP), ("ring", TOP), ("turned", RIGHT), ("back", LEFT), ("plain:x", TOP),
        ("skoll/shelf", LEFT), ("game-icons:cat", LEFT), ("Cat", LEFT),
    ],
)  # fmt: skip
def test_each_way_to_draw_or_name_an_icon(draw, name, ink):
    card = draw(ICON.format(name), files=PLAIN | {"icons.zip": zipped(GAME_ICONS)})
    assert card.ink("red") == approx(ink, abs=0.2)


def test_a_set_leaves_the_built_in_icons_and_the_games_notation_within_reach(draw):
    built_in = draw(ICON.format("cat")).ink()
    assert draw(ICON.format("mdi:cat"), files=PLAIN | {"icons.zip": zipped(GAME_ICONS)}).ink() == built_in
    card = draw('<text x="4" y="4">{x} {tap:draw} {plain:shelv}</text>')
    assert card.text == "{x} {tap:draw} {plain:shelv}"
    assert card.kinds == ["missing-icon"] and "'plain:shelf'" in card.problems


@pytest.mark.parametrize("name", ["shelf", "stroked"])
def test_an_icon_of_one_colour_takes_the_texts_and_survives_the_ink_saver(draw, name):
    body = f'<card fill="navy"><text x="10" y="10" size="30" color="{{}}">{{{{{name}}}}}</text></card>'
    assert draw(body.format("red"), files=PLAIN).ink("red")
    assert draw(body.format("white"), ink_saver=True).at(15, 13) == approx((0, 0, 128), abs=10)


def test_an_icon_of_many_colours_keeps_them(draw):
    card = draw('<text x="10" y="10" size="30" color="red">{flag}</text>' + ICON.format("flag"), files=PLAIN)
    assert card.ink("blue") and card.ink("lime") and not card.ink("red")


@pytest.mark.parametrize("name", ["wide", "icons/long bar.svg"])
def test_a_wide_icon_keeps_the_lines_height(draw, name):
    files = PLAIN | {"icons/long bar.svg": SVG.format(4, 1, '<rect width="4" height="1"/>')}
    body = f'<text x="4" y="10" size="20"><color=red>{{{name}}}</color><color=blue>H</color></text>'
    card = draw(body, files=files)
    left, top, right, bottom = card.ink("red")
    assert (right - left, bottom - top) == approx((4 * 6.7, 6.7), abs=0.25)
    assert 0 < card.ink("blue")[0] - right < 1.5


def test_an_icon_fills_the_room_that_its_inset_leaves(draw):
    assert draw('<icon name="wide" inset="10" color="red"/>', files=PLAIN).ink() == approx(
        [10, 35, 50, 45], abs=0.2
    )


def rulebook(files, **flags):
    result = designkit.rulebook(write_game(files), **flags)
    text = " ".join(page.extract_text() for page in PdfReader(result["files"][0]).pages)
    return " ".join(text.split()), result["warnings"]


@pytest.mark.parametrize("booklet", [False, True])
def test_the_rulebook_credits_the_artists_whose_icons_are_used(booklet):
    files = PLAIN | {
        "icons.zip": zipped(GAME_ICONS),
        "cards.csv": "name,count,text\nAnt,1,{shelf}\nBee,1,{plain:wide}\nCut,0,{wall}\n",
        "card.xml.j2": '<card><text inset="5">{{ text }}{% if "wall" is icon %}!{% endif %}</text></card>',
        "back.xml.j2": '<card><icon name="cat"/></card>',
        "rulebook.md.j2": "# Rules\n\nText.\n\n{{ back_cover() }}\n\nOpen the {door}.",
    }
    text, warnings = rulebook(files, booklet=booklet)
    assert (
        "Icons made by Carl Olsen, HeavenlyDog and Lorc · game-icons.net · CC BY 3.0 · creativecommons"
        in text
    )
    assert "Icons made by Ann Artist · Plain Set · CC BY 4.0" in text
    assert warnings == []


def test_the_rulebook_credits_the_built_in_icons_and_those_that_are_only_on_the_box():
    box = '<card><icon name="shelf"/><text>{plain:wide} {{ wall }}</text></card>'
    files = {"icons.zip": zipped(GAME_ICONS), "cards.csv": "name\nAnt\n", "box.xml.j2": box}
    text, _ = rulebook(PLAIN | files)
    assert "game-icons.net · CC BY 3.0" in text and "Ann Artist" in text
    assert (
        "Material Design Icons · Pictogrammers · Apache License 2.0"
        in rulebook({"cards.csv": "name\nAnt\n"})[0]
    )


def test_an_unused_set_gets_no_credit_and_one_without_a_licence_a_warning():
    files = {
        "icons.zip": zipped(GAME_ICONS),
        "plain.json": json.dumps(ICONIFY),
        "cards.csv": "name\n{wide}\n",
    }
    text, (warning,) = rulebook(files)
    assert "Icons made by plain" in text and "game-icons" not in text and "names no licence" in warning


@pytest.mark.parametrize(
    "files",
    [
        {"game-icons.zip": zipped(GAME_ICONS)[:-30]},
        {"plain.json": json.dumps(ICONIFY)[:-30]},
        {"plain.json": json.dumps(ICONIFY | {"aliases": {"cat": {"parent": "cat"}}})},
        {"plain.json": json.dumps(ICONIFY | {"icons": {"cat": {"body": '<image href="/etc/a.png"/>'}}})},
    ],
)
def test_a_damaged_set_is_named(draw, files):
    with pytest.raises(DesignError, match=f"(?s){next(iter(files))}.*cannot be read.*Download"):
        draw(ICON.format("cat"), files=files)


def test_other_archives_and_data_are_left_alone(draw):
    files = {
        "art.zip": zipped({"a/cat.svg": white_on_black(TOP_HALF)}),
        "favicon.zip": "",
        "icons.json": "[1, 2",
    }
    assert draw(ICON.format("cat")).ink() == draw(ICON.format("cat"), files=files).ink()


def test_only_the_cards_whose_icon_changed_in_a_set_are_printed_again():
    folder = write_game(PLAIN | {"cards.csv": "name,text\nAnt,{shelf}\nBee,{wide}\n"})
    designkit.print(folder)
    icons = ICONIFY["icons"] | {"shelf": ICONIFY["icons"]["ring"]}
    (folder / "plain.json").write_text(json.dumps(ICONIFY | {"icons": icons}))
    text = PdfReader(designkit.print(folder, changed=True)["files"][0]).pages[0].extract_text()
    assert "Ant" in text and "Bee" not in text


def test_a_game_made_from_a_list_keeps_its_icon_sets():
    folder = write_game(
        {"cards.csv": "name\n{shelf}\n", "a.zip": zipped(GAME_ICONS), "b.zip": zipped({"c": ""})}
    )
    made = [name[-5:] for name in designkit.new("copy", from_=folder / "cards.csv")["files"]]
    assert "a.zip" in made and "b.zip" not in made


def test_cards_that_go_out_without_a_rulebook_come_with_their_credit():
    folder = write_game({"cards.csv": "name,text\nA,Gain {shelf}\nB,None\n", "set.zip": zipped(GAME_ICONS)})
    for result in designkit.print(folder), designkit.export(folder, to="png"):
        [credit] = [note for note in result["notes"] if "credit" in note]
        assert "Icons made by Lorc · game-icons.net · CC BY 3.0" in credit
