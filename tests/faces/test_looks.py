"""The ready-made looks, and how columns become the parts of a card."""

import io
import itertools
import shutil
from pathlib import Path

import pytest
from PIL import Image, ImageChops, ImageStat
from workbench import write_game

import designkit
from designkit import DesignError
from designkit.faces.renderer import CardRenderer
from designkit.graphics.display_list import TextMark
from designkit.graphics.raster import to_image
from designkit.project import Reading, load, workspace
from designkit.project.looks import LOOKS
from designkit.text.fallback import icon_font

FULL = """
    name,cost,faction,type,text,flavour,attack,health,rarity,id
    Ember Knight,3,Fire,Creature,Deal 1 damage to each enemy.,He burns.,4,2,rare,A-01
    Riptide,2,Water,Creature,Return a creature.,,,,,A-02
"""


def png(colour, size=(400, 400), cut_out=None):
    image = Image.new("RGBA", size, colour)
    if cut_out:  # a figure with a red head and blue feet, on nothing
        image.paste("red", (size[0] // 4, 0, size[0] * 3 // 4, size[1] // 12))
        image.paste("blue", (size[0] // 4, size[1] * 11 // 12, size[0] * 3 // 4, size[1]))
    image.save(data := io.BytesIO(), "PNG")
    return data.getvalue()


def faces(cards, files=None, size=None, **flags):
    project = load(write_game({"cards.csv": cards, **(files or {})}), Reading(**flags))
    renderer = CardRenderer(project, size=size, margin=3.175)
    return renderer, project.designs


def share_of(face, colour):
    pixels = list(to_image(face, dpi=60).get_flattened_data())
    return sum(all(abs(a - b) < 50 for a, b in zip(p, colour, strict=False)) for p in pixels) / len(pixels)


def difference(one, other):
    images = [to_image(face, dpi=20).convert("RGB") for face in (one, other)]
    return sum(ImageStat.Stat(ImageChops.difference(*images)).mean) / 3


@pytest.mark.parametrize("look", LOOKS)
def test_a_look_prints_every_cell_soundly_at_every_size(look, printed):
    for size in ("poker", "mini", "poker landscape", "tarot"):
        renderer, designs = faces(FULL, size=size, look=look)
        front, back = printed(renderer.front(designs[0])), printed(renderer.back(designs[0]))
        text = "".join(front.text.lower().split())
        for cell in designs[0].cells.values():
            assert "".join(cell.lower().split()) in text, size
        assert (front.problems, back.problems) == ("", ""), size
        assert "game" in back.text.lower()


def test_the_looks_differ_and_colour_by_faction():
    fronts = {}
    for look in LOOKS:
        renderer, designs = faces(FULL, look=look)
        fronts[look] = renderer.front(designs[0])
        assert renderer.back(designs[0]) is renderer.back(designs[1])
        if look != "default":
            (red, _, less_blue), (less_red, _, blue) = (
                bytes.fromhex(renderer.parts(design).colour[1:]) for design in designs
            )
            assert red > less_blue
            assert blue > less_red
    assert min(difference(*pair) for pair in itertools.combinations(fronts.values(), 2)) > 15


@pytest.mark.parametrize("look", LOOKS)
def test_a_cut_out_is_shown_whole_and_a_photo_fills_its_window(look):
    files = {"tall.png": png("#0000", (300, 900), True), "photo.png": png("#00ff00", (300, 900))}
    cards = "name,colour,text,art\nTroll,grey,Deal 1.,tall.png\nHill,grey,Rest.,photo.png\n"
    renderer, (troll, hill) = faces(cards, files, look=look)
    head, feet = (share_of(renderer.front(troll), colour) for colour in [(255, 0, 0), (0, 0, 255)])
    assert head > 0.0005
    assert feet == pytest.approx(head, rel=0.5)
    assert share_of(renderer.front(hill), (0, 255, 0)) > 0.2


def test_other_tools_columns_are_left_off_and_named(printed):
    columns = {
        "CardTitle": "Pike", "game_text": "Blocks two riders.", "FlavorText": "Nobody passes.", "attack": "2",
        "template": "unit_wide", "text_scale": "0.95", "TitleFontSize": "14", "art_x": "31",
        "icon": "barbed-spear", "frame_file": "frames/red.png", "tint": "#CC2222", "unit_id": "pike_1",
        "wiki": "https://example.org/pike", "Designer notes": "Too strong?", "game_text_fr": "Bloque deux.",
        "done": "TRUE", "data": '{"a": 1}',
    }  # fmt: skip
    cards = "\t".join(columns) + "\n" + "\t".join(columns.values())
    renderer, [design] = faces(cards)
    assert printed(renderer.front(design)).text.split("\n")[-3:] == [
        "Blocks two riders.", "Nobody passes.", "Attack 2",
    ]  # fmt: skip
    [note] = designkit.print("game")["notes"][1:]
    assert all(f"'{header}'" in note for header in list(columns)[4:])
    renderer, [design] = faces(cards, role=["show=template", "hide=attack", "cost=text_scale"])
    assert (renderer.parts(design).stats, renderer.parts(design).cost[1]) == (
        (("Template", "unit_wide"),),
        "0.95",
    )


@pytest.mark.parametrize(
    "headers",
    ["牌名,费用,效果", "Название,Стоимость,Эффект", "名前,コスト,効果", "cardName,ManaCost,rulestext"],
)
def test_the_cost_and_the_text_are_found_in_any_language(headers):
    renderer, [design] = faces(f"{headers}\nLamp,2,Draw two cards.\n")
    parts = renderer.parts(design)
    assert (parts.title, parts.cost[1], parts.text) == ("Lamp", "2", "Draw two cards.")


def test_a_list_without_names_has_no_title(printed):
    renderer, designs = faces(
        "value,color,symbol\n1,#AA2200,sun.png\n2,#0044AA,sun.png\n", {"sun.png": png("red")}
    )
    assert printed(renderer.front(designs[0])).text.split() == ["1", "Value"]


def test_a_column_gives_each_card_its_back(printed):
    files = {"r.png": png("#ff0000"), "g.png": png("#00ff00"), "b.png": png("#0000ff")}
    cards = "name,Back Image,Front Image\nOwl,r.png,g.png\nLark,b.png,g.png\n"
    renderer, (owl, lark) = faces(cards, files, look="party")
    assert share_of(renderer.back(owl), (255, 0, 0)) > 0.95 < share_of(renderer.back(lark), (0, 0, 255))
    assert share_of(renderer.front(owl), (0, 255, 0)) > 0.2
    assert "png" not in printed(renderer.front(owl)).text

    renderer, (event, _) = faces("name,back\nFlood,Event\nOar,Item\n")
    assert printed(renderer.back(event)).text == "Event"
    renderer, (owl, lark) = faces(cards, {"card.xml.j2": "<card/>"})  # as release 1 printed it
    assert renderer.back(owl) is renderer.back(lark)


def test_art_above_the_list_is_found_once_its_folder_is_allowed_and_is_warned_of_once():
    rows = "".join(f"Ship {n},Images/ship{n}.png\n" for n in range(30))
    write_game({"data/cards.csv": "name,image\n" + rows, "Images/ship0.png": png("red")}, ".")
    [warning] = designkit.print("data/cards.csv")["warnings"]
    assert "--allow-folder . to" in warning
    assert "and 23 more" in warning
    problems = designkit.check("data/cards.csv", allow_folder=["."])["problems"]
    assert {each["card"] for each in problems if each["kind"] == "missing-art"} == {
        f"Ship {n}" for n in range(1, 30)
    }


@pytest.mark.parametrize("cell", ["C:\\Users\\kim\\game\\art\\owl.png", "res://art/owl.png", "/art/owl.png"])
def test_a_path_from_another_machine_finds_the_picture_here(cell):
    renderer, [owl] = faces(f"name,image\nOwl,{cell}\n", {"art/owl.png": png("#00ff00")})
    assert share_of(renderer.front(owl), (0, 255, 0)) > 0.2


def test_html_prints_as_text_and_stays_out_of_file_names(printed):
    cards = 'name,text\n<b>Big</b> &amp; **Bad**,"<p>Pay <img src=""icons/c.png""></p><ul><li><Fire></ul>"\n'
    renderer, [design] = faces(cards, {"icons/c.png": png("#00ff00")}, look="sci-fi")
    face = renderer.front(design)
    assert printed(face).text.split()[-3:] == ["Pay", "•", "<Fire>"]
    assert "BIG & BAD" in printed(face).text
    assert share_of(face, (0, 255, 0)) > 0
    assert "Big-Bad.png" in [Path(file).name for file in designkit.export("game", to="png")["files"]]


def test_a_better_drawing_of_a_look_reprints_nothing_and_a_changed_cell_reprints_its_card(monkeypatch):
    write_game({"cards.csv": FULL, "game.toml": '[cards]\nlook = "plain"\n'})
    designkit.print("game", layout="duplex")
    later = Path("later").resolve()
    shutil.copytree(workspace.BUNDLED / "templates/default", later / "templates/default")
    for name in ("plain", "plain-back"):
        template = later / f"templates/default/looks/{name}.xml.j2"
        template.write_text(template.read_text("utf-8").replace('fill="white"', 'fill="ivory"'), "utf-8")
    for module in ("project.workspace", "faces.sides"):
        monkeypatch.setattr(f"designkit.{module}.BUNDLED", later)
    assert designkit.print("game", layout="duplex", changed=True)["cards"] == 0
    write_game({"cards.csv": FULL.replace("rare", "epic")})
    assert designkit.print("game", changed=True)["put_in"] == [{"name": "Ember Knight", "count": 1}]
    assert designkit.print("game", changed=True, look="party")["cards"] == 2


def test_a_card_whose_sign_another_faction_takes_over_is_swapped():
    def drawn():
        project = load("game")
        return CardRenderer(project).front(project.designs[1]).key

    cards = "name,kind,power\nLamp,Light,1\nBat,Danger,4\nOwl,Danger,6\n"
    theme = '[theme.colours]\nDanger = "#004455"\n'
    write_game({"cards.csv": cards, "game.toml": f'[cards]\nlook = "fantasy"\n{theme}'})
    printed_as, before = designkit.print("game")["version"], drawn()
    record = Path("output/game/last-print.json")
    whole = record.read_text("utf-8")
    record.write_text(whole.replace('"sign"', '"unknown"'), "utf-8")  # release 2 recorded no signs
    assert designkit.print("game", changed=True)["cards"] == 0
    record.write_text(whole, "utf-8")
    write_game({"cards.csv": cards.replace("Light", "Glow")})
    assert drawn() != before
    for made in (designkit.version("game", since=printed_as), designkit.print("game", changed=True)):
        assert made["take_out"] == made["put_in"] == [{"name": n, "count": 1} for n in ("Lamp", "Bat", "Owl")]


def test_a_look_is_copied_out_to_be_changed():
    settings = '# Mine\n[cards]\ntemplate = "mine.xml.j2"  # the old one\n'
    write_game({"cards.csv": FULL, "game.toml": settings, "mine.xml.j2": "<card/>"})
    designkit.print("game", look="party")
    front = Path(designkit.looks("game", copy="Party")["files"][0])
    assert designkit.print("game", changed=True)["cards"] == 0
    assert '# template = "mine.xml.j2"' in Path("game/game.toml").read_text("utf-8")

    front.write_text(front.read_text("utf-8").replace("#ffe14a", "#00ff00"), "utf-8")
    project = load("game")
    assert share_of(CardRenderer(project).front(project.designs[0]), (0, 255, 0)) > 0.01
    with pytest.raises(DesignError, match="copied already"):
        designkit.looks("game", copy="party")


def test_a_bare_list_keeps_its_look_in_a_game_toml_beside_it():
    write_game({"a.csv": "x\n" + FULL.strip(), "b.csv": FULL}, ".")
    designkit.looks("a.csv", copy="plain", header=2)
    assert [load(game).look for game in ("a.csv", ".", "b.csv")] == ["plain", "plain", None]
    with pytest.raises(DesignError, match="belongs to another list"):
        designkit.looks("b.csv", copy="party")
    assert not Path("looks/party.xml.j2").exists()


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ({"look": "fantsy"}, "Did you mean 'fantasy'"),
        ({"role": "price=cost"}, "cannot be 'price'"),
        ({"role": "cost=atack"}, "Did you mean 'attack'"),
        ({"role": "cost"}, "--role cost=Mana"),
    ],
)
def test_a_wrong_look_or_role_gets_a_message(flags, message):
    with pytest.raises(DesignError, match=message):
        faces(FULL, **flags)


def test_a_role_for_a_column_that_has_gone_only_warns():
    game = write_game({"cards.csv": FULL, "game.toml": '[cards.roles]\ncost = "Mana"\ntext = false\n'})
    assert "no column 'Mana'" in load(game).warnings[0]
    roles = {each["column"]: each["role"] for each in designkit.looks(game)["columns"]}
    assert (roles["cost"], roles["text"]) == ("cost", "show")


def test_a_picture_with_a_card_s_name_is_its_art():
    cards = "name,name_es\nFirebolt,Rayo\nIce Wall,Muro\nMage’s Hat,Gorro\n+1,\n-1,\nOwl,\nElk,\nCat,\n"
    names = ["art/Firebolt.png", "images/ice_wall.PNG", "art/mages-hat.png", "art/+1.png"]
    names += ["Owl.png", "icons/Elk.png"]
    write_game({"cards.csv": "name\nCat\n"})
    designkit.export("game", output="game/pictures")
    renderer, designs = faces(cards, dict.fromkeys(names, png("lime")))
    spanish = CardRenderer(load("game"), lang="es")
    for each in (renderer, spanish):
        assert [each.parts(design).art for design in designs] == [*names[:4], "", "", "", ""]
    assert share_of(renderer.front(designs[0]), (0, 255, 0)) > 0.3
    renderer, designs = faces(cards, {"game.toml": "[cards.roles]\nart = false\n"})
    assert share_of(renderer.front(designs[0]), (0, 255, 0)) == 0


@pytest.mark.parametrize("look", ["default", "party"])
@pytest.mark.parametrize(("shape", "size"), [("round", 89), ("hex", 50), ("rect", 30)])
def test_an_emblem_that_a_long_text_leaves_no_room_for_is_left_out(look, shape, size):
    rows = "".join(f"Lighthouse,{'Pass one card on. ' * n}\n" for n in range(12))
    settings = f'[cards]\nsize = "{size}mm"\nshape = "{shape}"\nlook = "{look}"\n'
    renderer, designs = faces(f"name,text\n{rows}", {"game.toml": settings})
    fronts = [renderer.front(design) for design in designs]
    icons = [mark.box.height for face in fronts for mark in face.marks if is_emblem(mark)]
    assert 0 < len(icons) < len(fronts) and min(icons) >= max(3, size / 10)


def is_emblem(mark):
    return isinstance(mark, TextMark) and mark.runs[0].font == icon_font()


def test_a_picture_of_any_usual_kind_is_found_by_name_and_copied_or_else_reported():
    folder = write_game({"cards.csv": "name\nIce Wall\nOwl\nElk\nCat\n"})
    (folder / "art").mkdir()
    for name in ("ice-wall.gif", "Owl.bmp", "Elk.tif"):
        Image.new("RGB", (900, 900), "lime").save(folder / "art" / name)
    for name in ("Owl.psd", "Cat.heic"):
        (folder / "art" / name).write_bytes(b"of another program")
    designkit.new("copy", from_=folder / "cards.csv")
    for game in (folder, "copy"):
        renderer = CardRenderer(project := load(game))
        arts = [renderer.parts(design).art for design in project.designs]
        assert arts == ["art/ice-wall.gif", "art/Owl.bmp", "art/Elk.tif", "art/Cat.heic"]
    [problem] = designkit.check(folder)["problems"]
    assert (problem["card"], problem["kind"]) == ("Cat", "missing-art") and "Cat.heic" in problem["text"]


def test_a_picture_that_a_browser_or_windows_has_renamed_serves_where_there_is_no_better():
    names = ["art/Otter (1).png", "art/Pike.JPG.png", "art/Eel.png", "art/Eel (2).png", "art/Eel (1).png"]
    cards = "name\nOtter\nPike\nEel\nEel (2)\nOtter 1\n"
    folder = write_game({"cards.csv": cards, **dict.fromkeys(names, png("lime"))})
    designkit.new("copy", from_=folder / "cards.csv")
    for game in (folder, "copy"):
        renderer = CardRenderer(project := load(game))
        assert [renderer.parts(design).art for design in project.designs] == [*names[:4], ""]
