"""The default template, the example games, and the ink saver."""

import io
import os
import shutil
from pathlib import Path

import pytest
from PIL import Image, ImageStat
from workbench import ROOT, real_list, run, write_game

from designkit.faces.renderer import CardRenderer
from designkit.graphics.raster import to_image, to_images
from designkit.project import load

GAMES = ["best-spot", "michu", "hearts", "crazy-eights"]
CELLS = {
    "Mana cost": "3",
    "Type": "Spell",
    "Rules text": "Deal damage.",
    "Flavour": "It burns.",
    "Range": "12",
    "Errata": "Once in each turn only.",
    "Unused": "",
    "ID": "A17",
}


def ink(face):
    return 1 - ImageStat.Stat(to_image(face, dpi=60).convert("L")).mean[0] / 255


@pytest.mark.parametrize(
    ("size", "shape"),
    [(size, "rect") for size in ("poker", "tarot", "mini-american", "square", "poker landscape", "jumbo")]
    + [("70mm", "round"), ("70mm", "hex")],
)
def test_the_default_template_prints_every_filled_column_at_any_size(draw, size, shape):
    card = draw(None, CELLS, size=size, shape=shape)
    assert card.kinds == []
    text = " ".join(card.text.split())
    for words in [
        "Ace",
        "3",
        "Mana cost",
        "Spell",
        "Deal damage.",
        "It burns.",
        "Range 12",
        "Errata Once in",
        "ID A17",
    ]:
        assert words in text
    assert not {"Unused", "Flavour", "Rules", "Type", "count"} & set(text.split())


def test_the_default_template_finds_art_and_colour(draw):
    Image.new("RGB", (900, 700), "lime").save(file := io.BytesIO(), "PNG")
    card = draw(None, {"Farbe": "#ff0000", "Datei": "a.png"}, files={"a.png": file.getvalue()})
    assert card.at(30, 0.5) == pytest.approx((255, 0, 0), abs=2)
    assert card.at(30, 40) == (0, 255, 0)
    assert card.text == "Ace"


def test_each_type_has_a_colour_of_its_own():
    Path("list.csv").write_text("name,type\n" + "".join(f"Card {n},Kind {n % 9}\n" for n in range(18)))
    project = load("list.csv")
    renderer = CardRenderer(project)
    colours = [to_image(renderer.front(design), dpi=30).getpixel((1, 50)) for design in project.designs]
    assert len(set(colours)) == 9 and colours[:9] == colours[9:]


@pytest.mark.parametrize(
    "name",
    [
        "love_letter.csv",
        "spellcrafter.csv",
        "karcianka.csv",
        "avenue_empires.csv",
        "pycard.csv",
        "scrapheap.csv",
        "lotr.csv",
        "stocks.tsv",
        "waisgame.xlsx",
        "small/awkward_text.csv",
    ],
)
def test_real_lists_fit_the_default_template(name):
    project = load(real_list(name))
    renderer = CardRenderer(project)
    faces = [face for design in project.designs for face in (renderer.front(design), renderer.back(design))]
    assert [each.text for face in faces for each in face.problems if each.kind != "missing-art"] == []


def test_awkward_text(printed):
    project = load(real_list("small/awkward_text.csv"))
    renderer = CardRenderer(project)
    texts = {design.name: printed(renderer.front(design)).text for design in project.designs}
    assert texts["Breaks"].endswith("First\nSecond\nThird")
    assert "{cat}" not in texts["Accent"] + texts["Alone"]
    for design in project.designs:
        if design.name in ("Żółć", "Literal", "Long"):
            assert " ".join(texts[design.name].split()).endswith(design.texts["text"].strip())


@pytest.mark.slow
@pytest.mark.parametrize(
    ("game", "how"), [*((game, {}) for game in GAMES), ("michu", {"lang": "es", "size": "mini"})]
)
def test_every_example_card_is_sound_and_unlike_the_others(game, how):
    project = load(ROOT / "cards" / game)
    renderer = CardRenderer(project, **how)
    fronts = [renderer.front(design) for design in project.designs]
    (back,) = {renderer.back(design) for design in project.designs}
    assert [problem.text for face in [*fronts, back] for problem in face.problems] == renderer.warnings == []
    # A fanned hand shows little more than the top-left corner. In grey, it still tells every card.
    corners = [image.convert("L").crop((0, 0, 45, 110)).tobytes() for image in to_images(fronts, dpi=72)]
    assert len(set(corners)) == len(fronts)


@pytest.mark.parametrize(
    "colour", ["hue", "card.hue", "this.original.hue", "'red' if this.number < 2 else 'blue'"]
)
def test_backs_may_differ_by_card(colour):
    files = {
        "cards.csv": "name,hue\nA,red\nB,blue\nC,blue\n",
        "back.xml.j2": f'<card fill="{{{{ {colour} }}}}"/>',
    }
    project = load(write_game(files))
    red, blue, also_blue = map(CardRenderer(project).back, project.designs)
    assert red.key != blue.key == also_blue.key


def test_michu_in_spanish(printed):
    project = load(ROOT / "cards" / "michu")
    text = printed(CardRenderer(project, lang="es").front(project.designs[-1])).text
    assert "Zarpazo" in text and "Descarta el tesoro" in text and "Swat" not in text


@pytest.mark.parametrize(
    ("game", "rows"),
    [
        (
            "best-spot",
            [
                "Orange Cat,4,cat,orange,,cat",
                "Plaid Bed,1,spot,plaid,4,bed-king",
                "The Sunny Windowsill Upstairs,1,spot,white,12,window-open",
                "Mystery,1,,,,",
            ],
        ),
        (
            "michu",
            [
                "Cheese 3,1,cheese,3,,,",
                "Catnip 12,1,catnip,12,,,",
                "Nap,2,,,Skip your turn.,,",
                "The Very Lucky Fish,1,fish,0,Counts as any suit.,,",
            ],
        ),
        ("hearts", ["Joker,2,,,,0", "5 of stars,1,stars,5,5,0", "Knight of cups,1,cups,Kn,12,0"]),
    ],
)
def test_examples_take_new_colours_suits_and_cards(game, rows):
    folder = Path(shutil.copytree(ROOT / "cards" / game, game))
    with (folder / "cards.csv").open("a", encoding="utf-8") as file:
        file.writelines(f"{row}\n" for row in rows)
    project = load(folder)
    renderer = CardRenderer(project)
    faces = [renderer.front(design) for design in project.designs[-len(rows) :]]
    assert [problem.text for face in faces for problem in face.problems] == []
    assert len({face.key for face in faces}) == len(rows)


@pytest.mark.parametrize("game", ["best-spot", "michu"])
def test_the_ink_saver_saves_most_of_the_ink_and_none_of_the_words(game, printed):
    project = load(ROOT / "cards" / game)
    full, light = CardRenderer(project), CardRenderer(project, ink_saver=True)
    for design in project.designs[0], project.designs[-1]:
        assert ink(light.front(design)) < 0.35 * ink(full.front(design))
        assert design.name in printed(light.front(design)).text
    assert ink(light.back(design)) < 0.35 * ink(full.back(design))


def test_the_ink_saver_keeps_white_type_readable_and_the_cards_colour(draw):
    body = """<card fill="blue" size="30" color="white"><text x="10" y="10">H</text>
      <rect x="10" y="40" width="40" height="20" fill="red"/><text x="15" y="45">H</text></card>"""
    card = draw(body, ink_saver=True)
    assert card.at(30, 30) == card.at(40, 50) == (255, 255, 255)
    assert card.at(11.5, 15) == card.at(1.6, 40) == (0, 0, 255)
    assert card.at(16.5, 50) == (255, 0, 0)


@pytest.mark.slow
def test_the_same_input_gives_the_same_bytes_with_a_cold_or_a_warm_cache(tmp_path):
    for seed in "12":
        environment = os.environ | {"PYTHONHASHSEED": seed, "DESIGNKIT_CACHE": str(tmp_path / "cache")}
        assert (
            run(
                "print",
                ROOT / "cards" / "michu",
                "--only",
                "value == 7",
                "-o",
                f"{seed}.pdf",
                env=environment,
            ).returncode
            == 0
        )
    assert Path("1.pdf").read_bytes() == Path("2.pdf").read_bytes()
