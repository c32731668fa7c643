"""Editing a template as its text: what changes, what is kept, and what is then drawn."""

import csv
import io
import math
import re
from difflib import ndiff
from itertools import combinations
from pathlib import Path

import pytest
from drawing import Printed
from PIL import Image, ImageChops, ImageColor, ImageStat
from workbench import ROOT, write_game

import designkit
from designkit.errors import DesignError
from designkit.faces.editing.bindings import Bindings
from designkit.faces.editing.files import UPLOAD_BYTES, SideFile, add_file
from designkit.faces.editing.outline import SourceOutline
from designkit.faces.renderer import CardRenderer
from designkit.graphics.raster import to_image
from designkit.project import load
from designkit.project.changes.card_tables import save_look
from designkit.project.looks import LOOKS
from designkit.text.fonts import built_in_families
from designkit.web.editor.desk import BLANK, Desk, Sketch

HEROES = """\
Name,Mana,Faction,Type,Rules text,Attack,Art
Ember Knight,3,Fire,Creature,Deal 1 {sword} to each enemy.,4,red.png
Tide Caller,2,Water,Creature,Return a creature to its owner's hand.,1,red.png
Grow,1,Nature,Spell,Gain 2 {heart}. **Draw a card.**,2,
Quix,5,Fire,Spell,Discard your hand and draw as many cards.,7,
"""
TEMPLATES = [
    path
    for folder in ("templates", "designkit", "tests", "benchmarks")
    for path in sorted((ROOT / folder).rglob("*.xml.j2"))
]


def png(colour="red", size=(400, 300)):
    Image.new("RGB", size, colour).save(file := io.BytesIO(), "PNG")
    return file.getvalue()


def game(template=None, cards=HEROES, settings='[cards]\nsize = "60x80mm"\n'):
    files = {"cards.csv": cards.encode(), "game.toml": settings, "red.png": png()}
    return write_game(files | ({"card.xml.j2": template.encode()} if template else {}))


class Editing:
    def __init__(self, template=BLANK, **more):
        self.folder, self.text = game(template, **more), template
        self.desk = Desk(load(self.folder), "", False, None)
        self.do()

    def do(self, *edits):
        answer = self.desk.draw(Sketch(self.text, False), 0, 60, edits)
        self.text, self.parts, self.chosen = answer["text"], answer["parts"], answer["chosen"]
        return self.text

    def add(self, tag, values, **more):
        self.do({"do": "add", "element": {"tag": tag, "values": values, **more}})
        return self.parts[self.chosen[0]]

    def printed(self, card=0):
        """From the saved file, by a renderer that knows nothing of the editor."""
        (self.folder / "card.xml.j2").write_bytes(self.text.encode())
        project = load(self.folder)
        return Printed(CardRenderer(project).front(project.designs[card]))


def test_every_template_survives_opening_and_saving():
    folder = game(BLANK)
    side, path = SideFile(project := load(folder), project.lists[0], False), folder / "card.xml.j2"
    assert len(TEMPLATES) > 40
    for template in TEMPLATES:
        path.write_bytes(data := template.read_bytes())
        text, digest = side.read()
        side.save(text + " ", digest, False)
        assert path.read_bytes() == data + b" "
        side.save(text, side.read()[1], False)
        assert path.read_bytes() == data
        assert re.sub(r' data-origin="\d+"', "", SourceOutline(text).traced()) == text


@pytest.mark.parametrize("name", ["michu", "best-spot", "berry-bears", "hearts"])
def test_the_examples_are_drawn_in_the_editor_as_they_print_and_are_never_written(name):
    project = load(name)
    for cards in project.lists:
        desk = Desk(project, cards.id, False, None)
        if text := desk.file.read()[0]:
            face, placements = desk._lay_out(Sketch(text, False), cards.designs[0])
            assert placements and face.key == CardRenderer(project).front(cards.designs[0]).key
    for write in (lambda: desk.file.save(BLANK, "", True), lambda: add_file(project, "a.png", png())):
        with pytest.raises(DesignError, match="is an example"):
            write()


BY_HAND = """\ufeff{# <rect x="9"/> is no element #}\r
{% set pen = {"a": {"b": "}} <rect/>"}} %}\r
<card>\r
\t<!-- <text x="1">nor this</text> -->\r
\t<rect   x = '5'  y="6"\r
\t      width="10" height="10" fill="{{ 'red' if mana | int > 2 else "blue" }}" />  {# the gem #}\r
\t<rect x="{{ mana }}" y="40" width="5" height="5" fill="lime"/>\r
\t<rect {{ {"x": 30, "width": 4, "height": 4} | xmlattr }} fill="black"/>\r
</card>"""


def test_an_edit_changes_only_what_it_must_and_keeps_what_expressions_place():
    editing = Editing(BY_HAND)
    assert [part["lock"] for part in editing.parts] == ["", "", "code", "hidden"]
    moved = editing.do({"do": "place", "element": 1, "box": [7.5, 6, 10, 10, 0]})
    assert moved == BY_HAND.replace("'5'", "'7.5'")
    for locked in (2, 3):
        with pytest.raises(DesignError, match="locked"):
            editing.do({"do": "place", "element": locked, "box": [1, 1, 5, 5, 0]})
    editing.do({"do": "duplicate", "element": 1})
    assert editing.do({"do": "delete", "element": editing.chosen[0]}) == moved
    editing.add("rect", {"width": "1"})
    assert [line for line in ndiff(moved.split("\n"), editing.text.split("\n")) if line[0] in "+-"] == [
        '+   <rect width="1"/>\r'
    ]
    editing.do({"do": "place", "element": 2, "box": [3, 40, 5, 5, 0], "unlock": True})
    assert editing.printed(1).ink("lime") == pytest.approx([3, 40, 8, 45], abs=0.11)


@pytest.mark.parametrize(
    "element",
    [
        '<rect x="5" y="5" width="10" height="10" {}/>',
        '<rect x="10%" y="1cm" width="20%" height="0.5in" {}/>',
        '<rect right="5" bottom="5" width="10" height="10" {}/>',
        '<rect x="5" right="5" y="9" {}/>',
        '<rect inset="4 6" {}/>',
        '<circle radius="5" {}/>',
        '<circle right="9" bottom="9" radius="5" {}/>',
        '<polygon points="10%,5 20,5 20,15 10%,15" {}/>',
        '<path x="3" y="4" rotate="30" d="M 1 1 h 9 v 6 h -9 z" {}/>',
        '<group x="9" y="9" scale="0.5" rotate="90"><rect x="4" y="20" width="8" height="9" {}/></group>',
        '<column padding="5"><rect width="8" height="9" {}/></column>',
    ],
)
def test_an_element_prints_where_it_is_put_however_it_was_placed(element):
    editing = Editing(f"<card>{element}</card>".format('fill="red"'))
    index, height = len(editing.parts) - 1, 20 if "circle" in element else 12
    for x, y, angle in ((21, 33, 0), (11.5, 43, 90)):
        editing.do({"do": "place", "element": index, "box": [x, y, 20, height, angle]})
        across, down = (height, 20) if angle else (20, height)
        left, top = x + 10 - across / 2, y + height / 2 - down / 2
        assert editing.printed().ink("red") == pytest.approx([left, top, left + across, top + down], abs=0.2)


def test_grouping_reordering_and_ungrouping_leave_each_part_in_its_place():
    editing = Editing()
    editing.add("rect", {"x": "5", "y": "6", "width": "20", "height": "10", "fill": "red"})
    editing.add("circle", {"x": "20", "y": "12", "radius": "4", "fill": "blue"})
    loose, before = editing.text, editing.printed().image()
    editing.do({"do": "group", "elements": [1, 2], "box": [5, 6, 20, 10]})
    assert editing.printed().image() == before
    editing.do({"do": "show", "element": 1, "showing": {"column": "Art", "test": "filled"}})
    editing.do({"do": "ungroup", "element": 1})
    assert editing.printed(2).ink() is None
    assert editing.do(*({"do": "show", "element": each, "showing": None} for each in (1, 2))) == loose
    editing.do({"do": "reorder", "element": 2, "beside": 1, "after": False})
    assert editing.chosen == [1] and editing.printed().ink("blue") is None


def test_what_follows_a_column_is_plain_jinja_and_is_read_back():
    editing = Editing()
    colour = {"column": "Faction", "table": {"Fire": "red", "Water": "blue"}, "tone": ""}
    showing = {"column": "Type", "test": "among", "cells": ["Creature"]}
    part = editing.add("rect", {"height": "10", "fill": colour}, showing=showing)
    assert (part["values"]["fill"], part["showing"]) == (colour, showing)
    pip = {"tag": "icon", "values": {"name": "square", "size": "8", "color": "lime"}, "repeat": "Mana"}
    editing.add("row", {"y": "30", "height": "8"}, child=pip)
    assert editing.parts[-1]["repeat"] == "Mana"
    assert editing.text == (
        '{% set faction_colour = {"fire": "red", "water": "blue"}.get(Faction | lower, Faction) %}\n'
        '<card fill="white">\n'
        '  {% if Type | lower == "creature" %}'
        '<rect height="10" fill="{{ faction_colour | colour }}"/>{% endif %}\n'
        '  <row y="30" height="8">\n'
        '    {% for _ in range(Mana | times) %}<icon name="square" size="8" color="lime"/>{% endfor %}\n'
        "  </row>\n</card>\n"
    )
    cards = [editing.printed(card) for card in range(4)]
    assert [card.at(5, 5) for card in cards[:3]] == [(255, 0, 0), (0, 0, 255), (255, 255, 255)]
    assert [round(card.ink("lime")[2] / 8) for card in cards] == [3, 2, 1, 5]


@pytest.mark.parametrize(
    ("showing", "shown"),
    [
        ({"column": "Art", "test": "blank"}, [2, 3]),
        ({"column": "Art", "test": "pictured"}, [0, 1]),
        ({"column": "Art", "test": "unpictured"}, [2, 3]),
        ({"column": "Mana", "test": "least", "number": 3}, [0, 3]),
        ({"column": "Attack", "test": "most", "number": 2.5}, [1, 2]),
        ({"column": "Faction", "test": "except", "cells": ["Water", "Nature"]}, [0, 3]),
    ],
)
def test_an_element_shows_only_for_some_cards(showing, shown):
    editing = Editing()
    assert editing.add("text", {}, words={"typed": "Here"}, showing=showing)["showing"] == showing
    assert [card for card in range(4) if editing.printed(card).text] == shown


def test_cells_that_differ_only_in_capitals_are_one_kind_even_if_they_are_typed_later():
    editing = Editing()
    colour = {"column": "Faction", "table": {"Fire": "red", "Water": "blue"}, "tone": ""}
    showing = {"column": "Type", "test": "among", "cells": ["Creature"]}
    editing.add("rect", {"fill": colour}, showing=showing)
    cards = HEROES.replace("Ember", "Imp,1,FIRE,creature,,1,\nEmber")
    (editing.folder / "cards.csv").write_text(cards)
    assert editing.printed().at(5, 5) == (255, 0, 0)
    desk = Desk(load(editing.folder), "", False, None)
    part = desk.draw(Sketch(editing.text, False), 0, 60, [])["parts"][1]
    assert (part["values"]["fill"], part["showing"]) == (colour, showing)
    cells = {field["name"]: field["cells"] for field in desk.opened(False)["fields"]}
    assert cells["Faction"] == ["Fire", "Water", "Nature"]


def test_a_picture_that_was_not_chosen_for_a_cell_is_not_blamed_on_a_blank_cell():
    part = Editing().add("image", {"src": {"column": "Type", "table": {"Spell": "red.png"}}})
    assert "no picture is named for this card" in part["problems"][0]


@pytest.mark.parametrize("tag, attribute, what", [("icon", "name", "icon"), ("image", "src", "picture")])
def test_a_renamed_value_is_named_on_the_cards_that_would_show_its_picture_or_icon(tag, attribute, what):
    cards = "Name,Suit,Shown\nAce,Clubs,x\nTwo,Hearts,x\nHidden,Clubs,\nJoker,,x\n"
    editing, source = Editing(cards=cards), {"icon": "star", "image": "red.png"}[tag]
    value = {"column": "Suit", "table": {"Clubs": source, "Hearts": source}}
    editing.add(tag, {attribute: value}, showing={"column": "Shown", "test": "filled"})
    (editing.folder / "card.xml.j2").write_text(editing.text, "utf-8")
    (editing.folder / "cards.csv").write_text(cards.replace("Clubs", "Acorns"))
    told = [each["text"] for each in designkit.check(editing.folder)["problems"] if "has no" in each["text"]]
    assert [text.partition(".")[0] for text in told] == [f"Ace: “Acorns” has no {what}"]


def test_a_cell_that_repeats_no_icon_is_a_problem_unless_it_says_none():
    faulty, sound = ["two", "2x", "1.5", "-1"], ["", "-", "0", *"123456789"]
    editing = Editing(cards="\n".join(["Name,Mana", *(f"Card {cell},{cell}" for cell in faulty + sound)]))
    editing.add("row", {}, child={"tag": "icon", "values": {"name": "star", "size": "5"}, "repeat": "Mana"})
    (editing.folder / "card.xml.j2").write_text(editing.text)
    problems = designkit.check(editing.folder)["problems"]
    told = [each["text"] for each in problems if each["kind"] == "missing-count"]
    assert [text.partition(" is not")[0] for text in told] == [f"Card {cell}: “{cell}”" for cell in faulty]
    assert editing.desk.opened(False)["fields"][1]["kind"] == "number"


def test_headers_cells_and_typed_words_stay_text():
    headers = ["a\"b'c", "{{ 7*7 }}", "%} <x> & \\", "if", "Range", "this", "2 for 1", "Stärke", "**{{x}}**"]
    cells = ['"{% x %}" & <y>', *(f"c{number}" for number in range(len(headers) - 1))]
    csv.writer(table := io.StringIO()).writerows([["Name", *headers], ["Ace", *cells]])
    editing = Editing(cards=table.getvalue())
    typed = '{{ 1+1 }} {% if %} {# a #} </text><rect/> R&amp;D "q" {[Name]'
    for row, (words, header) in enumerate([(typed, headers[0]), *((f"[{each}]", each) for each in headers)]):
        cell = cells[headers.index(header)]
        showing = {"column": header, "test": "among", "cells": [cell]}
        colour = {"column": header, "table": {cell: "red"}, "tone": ""}
        values = {"y": str(7 * row), "size": "6", "color": colour, "id": words}
        part = editing.add("text", values, words={"typed": words}, showing=showing)
        assert (part["words"]["typed"], part["showing"], part["values"]["color"]) == (words, showing, colour)
        assert part["values"]["id"] == {"fixed": words}
    printed = editing.printed()
    expected = [typed.replace("[Name]", "Ace").replace("&amp;", "&"), *cells]
    assert printed.text.split() == " ".join(expected).split() and printed.ink("red")


def test_a_column_may_be_typed_in_any_case_and_other_brackets_print():
    editing = Editing()
    editing.add("text", {}, words={"typed": "[mana]/[ATTACK] [Once]"})
    assert editing.printed().text == "3/4 [Once]"


def test_an_edit_that_would_break_the_card_is_refused():
    editing = Editing()
    with pytest.raises(DesignError, match="not a colour"):
        editing.add("rect", {"fill": "no such"})


def test_the_strip_shows_the_longest_text_and_finds_any_other_card_that_overflows():
    rows = [f"Card {number},{'i' * 30}" for number in range(40)]
    rows[7], rows[31] = f"Long,{'i' * 34}", f"Wide,{'W' * 25}"
    template = '<card><text x="5" y="5" width="30" height="5" wrap="false">{{ text }}</text></card>'
    desk, tiles, start = Editing(template, cards="\n".join(["Name,Text", *rows])).desk, [], 0
    while start < 40:
        answer = desk.check(Sketch(template, False), start, 9)
        tiles, start = tiles + answer["tiles"], answer["next"]
    assert (tiles[0]["card"], tiles[0]["why"]) == (7, "Longest Text")
    assert [tile["card"] for tile in tiles if tile["problems"]] == [31]


@pytest.mark.parametrize(
    ("element", "kind"),
    [
        ('<text x="9" y="9" width="40" height="9" size="4">Tiny</text>', "small-type"),
        ('<text x="0.5" y="9" width="40" height="9">Edge</text>', "safe-margin"),
        ('<image src="red.png" inset="0"/>', "low-resolution"),
    ],
)
def test_the_strip_flags_cards_at_risk_and_keeps_room_for_a_spoilt_one(element, kind):
    template = f'<card>{element}{{% if name == "C19" %}}<icon name="no such" size="5"/>{{% endif %}}</card>'
    desk = Editing(template, cards="\n".join(["Name", *(f"C{number}" for number in range(20))])).desk
    tiles, start, spoilt, at_risk = [], 0, 0, 0
    while start < 20:
        answer = desk.check(Sketch(template, False), start, 12 - len(tiles))
        tiles, start = tiles + answer["tiles"], answer["next"]
        spoilt, at_risk = spoilt + answer["spoilt"], at_risk + answer["at_risk"]
    assert (spoilt, at_risk) == (1, 19)
    assert {tile["problems"][0][0] for tile in tiles} == {kind, "missing-icon"}


def test_a_faction_that_came_after_the_colours_were_chosen_has_the_swatch_that_it_is_drawn_in():
    editing = Editing()
    fill = {"column": "Faction", "table": {"Fire": "#ff0000"}}
    editing.add("rect", {"x": "5", "y": "5", "width": "9", "height": "9", "fill": fill})
    water = editing.desk.draw(Sketch(editing.text, False), 1, 60, [])["parts"][1]["drawn"]["fill"]
    [faction] = (field for field in editing.desk.opened(False)["fields"] if field["name"] == "Faction")
    assert faction["unset_colours"]["Water"] == water


def test_a_back_is_offered_the_colours_that_the_front_gave_a_column():
    editing = Editing()
    editing.add("rect", {"fill": {"column": "Faction", "table": {"Fire": "#123456"}, "tone": ""}})
    for front, is_shared in ((editing.text, True), ("<card>{% if", False)):
        fields = Desk(load(game(front)), "", True, None).opened(True)["fields"]
        [colours] = (each["colours"] for each in fields if each["name"] == "Faction")
        assert (colours["Fire"] == "#123456") == is_shared and "Water" in colours


def difference(one, other):
    """In the mean of all pixels, from 0 to 255."""
    return sum(ImageStat.Stat(ImageChops.difference(*(to_image(f, dpi=30) for f in (one, other)))).mean) / 3


@pytest.mark.slow
@pytest.mark.parametrize("look", LOOKS)
def test_the_plain_form_of_a_look_is_like_it_on_every_card_and_nothing_in_it_is_locked(look):
    # A look gives less room to a card that names no art, and the plain form has one layout for all.
    folder = game(cards=HEROES.replace(",\n", ",to-come.png\n"), settings=f'[cards]\nlook = "{look}"\n')
    in_look = CardRenderer(project := load(folder))
    for back in (False, True):
        desk = Desk(load(folder), "", back, None)
        text = desk.start(look)
        assert not any(part["lock"] for part in desk.draw(Sketch(text, True), 0, 60, [])["parts"])
        desk.file.save(text, "", True)
    plain = CardRenderer(saved := load(folder))
    assert (saved.lists[0].template, saved.lists[0].back) == ("card.xml.j2", "back.xml.j2")
    for old, new in zip(project.designs, saved.designs, strict=True):
        was, now = Printed(in_look.front(old)), Printed(plain.front(new))
        assert difference(was.face, now.face) < (15 if look == "full-art" else 8)  # its hills vary
        assert now.kinds == was.kinds
        assert sorted(now.text.split()) == sorted(was.text.split())
    assert difference(in_look.back(old), plain.back(new)) < 1


@pytest.mark.parametrize("look", LOOKS)
def test_the_plain_form_prints_each_ticked_box_as_its_look_does(look):
    cards = (
        "Name,Text,First strike,Rare?,R&D {1,Flying\nAnt,Win.,TRUE,FALSE,,\n"
        "Bee,Win.,FALSE,TRUE,,yes\nCat,Win.,TRUE,TRUE,x,\nDog,Win.,FALSE,FALSE,,\n"
    )
    in_look = CardRenderer(project := load(game(cards=cards, settings=f'[cards]\nlook = "{look}"\n')))
    editing = Editing(Desk(project, "", False, None).start(look), cards=cards)
    for card, design in enumerate(project.designs):
        assert sorted(editing.printed(card).text.split()) == sorted(
            Printed(in_look.front(design)).text.split()
        )
    assert not any("code" in (part["words"] or {}) for part in editing.parts)


def test_the_plain_form_keeps_the_emblems_of_a_look_that_the_game_has_not_chosen():
    folder = game(cards="Name,Type,Text\nZap,Spell,Win.\n", settings='[cards]\nlook = "fantasy"\n')
    in_look = CardRenderer(project := load(folder))
    expected = in_look.front(project.designs[0])
    save_look(project, None)
    renderer, [design] = CardRenderer(project := load(folder)), project.designs
    text = Desk(project, "", False, None).start("fantasy")
    assert not renderer.parts(design).icon
    assert difference(expected, renderer.unsaved(design, False, Path("x"), text)[0]) < 0.5


@pytest.mark.parametrize("look", ["default", "fantasy"])
def test_the_plain_form_gives_its_initial_to_a_card_that_later_loses_its_emblem(look):
    more = {"settings": f'[cards]\nlook = "{look}"\n', "cards": "Name,Suit,Text\nQuix,Clubs,Win.\n"}
    editing = Editing(Desk(load(game(**more)), "", False, None).start(look), cards=more["cards"])
    assert "Q" not in editing.printed().text.split()
    (editing.folder / "cards.csv").write_text(more["cards"].replace("Clubs", "Zorns"))
    assert "Q" in editing.printed().text.split()


def test_the_plain_form_of_playing_cards_keeps_each_ranks_pips():
    rows = (
        f"{rank} of {suit},{rank},{suit}" for rank in ("2", "7", "10", "K") for suit in ("hearts", "spades")
    )
    project = load(
        game(cards="\n".join(["name,rank,suit", *rows]), settings='[cards]\nlook = "playing-card"')
    )
    text, renderer = Desk(project, "", False, None).start("playing-card"), CardRenderer(project)
    for design in project.designs:
        assert difference(renderer.front(design), renderer.unsaved(design, False, Path("x"), text)[0]) < 3


def test_a_change_on_disk_is_never_overwritten_and_a_new_start_keeps_the_old_file():
    folder = game(BLANK)
    side, path = SideFile(project := load(folder), project.lists[0], False), folder / "card.xml.j2"
    digest = side.read()[1]
    path.write_text(theirs := '<card fill="red"/>')
    with pytest.raises(DesignError, match="has changed"):
        side.save('<card fill="blue"/>', digest, False)
    assert side.save('<card fill="blue"/>', digest, True).name == "card-2.xml.j2"
    assert path.read_text() == theirs and load(folder).lists[0].template == "card-2.xml.j2"

    save_look(load(folder), "party")
    SideFile(project := load(folder), project.lists[0], False).save(BLANK, "", True)
    save_look(load(folder), None)
    assert load(folder).lists[0].template == "card-3.xml.j2"


def test_every_earlier_design_is_offered_for_its_side_and_going_back_makes_no_copy():
    def front(back=False):
        return Desk(load(folder), "", back, None)

    folder = game(first := '<card fill="red"/>')
    (folder / "macros.xml.j2").write_text("{% macro gem() %}<rect/>{% endmacro %}")
    front().file.keep(unsaved := "<card><text>{{ Gone }}</text></card>")
    front().file.save(second := '<card fill="blue"/>', "", True)
    front(back=True).file.save(BLANK, "", True)
    save_look(load(folder), "party")
    offered = {each["text"]: bool(each["picture"]) for each in front().looks()["others"]}
    assert offered == {first: True, second: True, unsaved: False}
    assert list(front(back=True).file.others().values()).count(BLANK) == 1

    before = set(folder.glob("*.j2"))
    front().file.save(first, "", True)
    assert (front().file.read()[0], set(folder.glob("*.j2"))) == (first, before)

    (folder / "coins.csv").write_text("Name\nCoin\n")
    lists = '[[cards]]\nlist = "cards.csv"\n[[cards]]\nlist = "coins.csv"\nkind = "token"\n'
    (folder / "game.toml").write_text(lists)
    (coins := Desk(load(folder), "coins", False, None)).file.keep(round_one := '<card fill="gold"/>')
    assert [each["text"] for each in coins.looks()["others"]] == [round_one]
    assert round_one not in front().file.others().values()


@pytest.mark.parametrize(
    ("settings", "layout"),
    [("", "duplex"), ('[print]\nlayout = "fronts"', "duplex"), ('print.layout = "fold"', "fold")],
)
def test_a_designed_back_is_printed(settings, layout):
    folder = game(BLANK, settings=settings)
    Desk(load(folder), "", True, None).file.save('<card fill="navy"/>', "", True)
    assert designkit.print(folder)["layout"] == layout


def test_a_tokens_editable_back_keeps_the_words_and_pictures_in_its_column_of_backs():
    cards = "Name,Back\nLantern,Dark\nWound,\nCoin,red.png\n"
    folder = game(cards=cards, settings='[cards]\nkind = "token"\n')
    desk = Desk(load(folder), "", True, None)
    desk.file.save(desk.start("default").replace("</card>", '<rect height="2"/></card>'), "", True)
    project = load(folder)
    backs = [CardRenderer(project).back(design) for design in project.designs]
    assert [re.findall(r">(\w+)</text>", back.source) for back in backs[:2]] == [["Dark"], ["Wound"]]
    assert Printed(backs[2]).at(12, 12)[:3] == (255, 0, 0) and "Coin" not in backs[2].source


@pytest.mark.parametrize(
    "cells", ["Cooks Guests Weather", "Air Water Ice Fire Blood", "a b c d e f g h", "navy x y"]
)
def test_the_first_colours_of_a_columns_cells_are_far_apart(cells):
    cards = "\n".join(["Name,Guild", *(f"Card {cell},{cell}" for cell in cells.split())])
    colours = Editing(cards=cards).desk.opened(False)["fields"][1]["colours"]
    assert min(math.dist(*pair) for pair in combinations(map(ImageColor.getrgb, colours.values()), 2)) > 55


def test_a_look_gives_air_another_colour_than_water():
    project = load(game(cards="Name,Faction\nA,Air\nB,Water\n", settings='[cards]\nlook = "fantasy"'))
    air, water = (CardRenderer(project).parts(design).colour for design in project.designs)
    assert air != water == LOOKS["fantasy"].palette[0]


@pytest.mark.parametrize(
    ("typed", "meant"), [("coin", "circle-multiple"), ("swrod", "sword"), ("troop", None)]
)
def test_the_hint_for_an_unknown_icon_is_one_that_may_be_meant(typed, meant):
    editing = Editing()
    [problem] = editing.add("text", {"inset": "9"}, words={"typed": f"{{{typed}}}"})["problems"]
    assert re.findall("Did you mean '(.*?)'", problem) == [meant] * bool(meant) and "icons/" in problem
    assert typed != "coin" or meant in [
        each["name"] for each in editing.desk.find("icon", typed)["found"][:5]
    ]


def test_icons_that_overflow_get_no_advice_about_type():
    pip = {"tag": "icon", "values": {"name": "star", "size": "9"}, "repeat": "Mana"}
    [problem] = Editing().add("row", {"width": "9", "height": "9"}, child=pip)["problems"]
    assert "overflows" in problem and "min-size" not in problem


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_template_keeps_its_encoding_and_line_ends(encoding):
    folder, text = game(BLANK), '<card>\r\n  <text x="5">Größe und Stärke für Könige</text>\r\n</card>\r\n'
    (path := folder / "card.xml.j2").write_bytes(text.encode(encoding))
    side = SideFile(project := load(folder), project.lists[0], False)
    read, digest = side.read()
    side.save(read.replace("5", "6"), digest, False)
    assert path.read_bytes() == text.replace("5", "6").encode(encoding)


def test_added_files_stay_in_the_games_folder_and_replace_nothing():
    project = load(folder := game())
    font = built_in_families()["Oswald"].files[0].path.read_bytes()
    given = [("../../Owl.png", png()), ("C:\\x\\owl.png", png()), ("owl.png", png("blue")), ("My.ttf", font)]
    added = [add_file(project, *each).resolve().relative_to(folder.resolve()).as_posix() for each in given]
    assert added == ["art/Owl.png", "art/Owl.png", "art/owl-2.png", "fonts/My.ttf"]
    before = set(folder.rglob("*"))
    for name, data, cause in [
        ("rules.py", b"print(1)", "neither a picture nor a font"),
        ("a.png", b"<html>", "cannot be read"),
        ("a.png", png()[:200], "cannot be read"),
        ("a.ttf", font[:500], "font cannot be used"),
        ("a.png", png() + bytes(UPLOAD_BYTES), "limit of 40 MB"),
    ]:
        with pytest.raises(DesignError, match=cause):
            add_file(project, name, data)
    assert set(folder.rglob("*")) == before


@pytest.mark.parametrize(
    ("lost", "old"),
    [
        ("colour", "colour"),
        ("größe", 'card["größe"]'),
        ("side", "card.side"),
        ("Side (€)", 'card["Side (€)"]'),
    ],
)
def test_renaming_a_column_changes_its_uses_and_tables_and_nothing_else(lost, old):
    template = """{% set TABLE = {"fire": "red", "colour": "blue"}.get(CELL | lower, CELL) %}
<card>{# colour #}
  {% if CELL %}<rect inset="0" fill="{{ TABLE | colour }}"/>{% endif %}
  <text inset="5">colour {{ CELL }} {{ "colour" }} {{ this.parts.colour }}</text>
</card>"""
    editing = Editing(template.replace("TABLE", "old_colour").replace("CELL", old))
    assert editing.desk.draw(Sketch(editing.text, False), 0, 60, [])["lost"] == lost
    text = editing.do({"do": "rename", "lost": lost, "column": "Faction"})
    assert text == template.replace("TABLE", "faction_colour").replace("CELL", "Faction")
    assert editing.parts[1]["drawn"]["fill"] == "#ff0000"


@pytest.mark.parametrize("look", ["sci-fi", "fantasy"])
def test_a_deleted_column_is_drawn_as_a_blank_one(look):
    rows = list(csv.reader(io.StringIO(HEROES)))
    template = Editing().desk.start(look)
    for at in (1, 2, 4, 5):
        cut = "\n".join(",".join(row[:at] + row[at + 1 :]) for row in rows)
        blank = "\n".join(
            ",".join([*row[:at], "" if n else row[at], *row[at + 1 :]]) for n, row in enumerate(rows)
        )
        editing = Editing(template, cards=cut)
        lost = editing.desk.draw(Sketch(template, False), 0, 60, [])["lost"]
        editing.do({"do": "rename", "lost": lost, "column": None})
        assert editing.printed().text == Editing(template, cards=blank).printed().text


def test_an_element_tells_the_same_type_and_colours_on_a_card_that_hides_it():
    template = """<card font="Oswald" color="red">{% if Type == "KIND" %}<group inset="5" size="30">
      <text weight="bold" align="center" wrap="false" outline="blue">A</text>
      <image src="red.png" fit="contain"/><rect fill="green"/>
    </group>{% endif %}</card>"""
    shown, hidden = (Editing(template.replace("KIND", kind)).parts[1:] for kind in ("Creature", "Spell"))
    assert hidden[1]["drawn"]["size"] == 30 and not hidden[1]["boxes"]
    for one, other in zip(shown, hidden, strict=True):
        assert one["boxes"] and one["drawn"].items() <= other["drawn"].items()


def test_one_design_serves_lists_that_give_a_header_other_capitals():
    settings = "".join(f'[[cards]]\nlist = "{name}.csv"\n' for name in ("cards", "more"))
    folder = game(BLANK, "Name,Rules text\nAnt,Bite.\n", settings)
    (folder / "more.csv").write_text("Title,Rules Text\nBee,Sting.\n")
    words = Bindings(load(folder).lists, SourceOutline("")).write_words({"typed": "[Name] [Rules text]"})
    (folder / "card.xml.j2").write_text(f"<card><text>{words}</text></card>")
    renderer = CardRenderer(project := load(folder))
    assert [Printed(renderer.front(each)).text for each in project.designs] == ["Ant Bite.", "Bee Sting."]


def test_a_column_with_decimal_commas_holds_numbers():
    fields = Editing(cards="Name;Power\nAnt;1,5\nBee;-2,25\n").desk.opened(False)["fields"]
    assert [field["kind"] for field in fields if field["name"] == "Power"] == ["number"]


@pytest.mark.parametrize(
    ("header", "later"),
    [
        ("Price (€)", "Price$"),
        ('Price "<=|>"', "Price$"),
        ("Price tag", "Price-tag"),
        ("Price tag", "price_tag"),
    ],
)
def test_a_column_is_still_itself_when_one_with_the_same_short_name_is_inserted(header, later):
    def listed(*rows):
        csv.writer(file := io.StringIO()).writerows(rows)
        return file.getvalue()

    editing = Editing(cards=listed(["Name", header], ["Ant", "3"]))
    bindings = Bindings(load(editing.folder).lists, SourceOutline(""))
    words = {"typed": f"Costs [{header}]", "capitals": False}
    showing = {"column": header, "test": "among", "cells": ["3"]}
    text, condition = bindings.write_words(words), bindings.write_condition(showing)
    table = bindings.write_table(
        name := bindings.table(header, "fill")[0], header, "fill", {"3": "red", "9": "blue"}
    )
    rect = f'<rect inset="0" fill="{{{{ {name} | colour }}}}"/>'
    editing.text = (
        f'{table}<card>{{% if {condition} %}}{rect}<text inset="5">{text}</text>{{% endif %}}</card>'
    )

    rows = listed(["Name", later, header], ["Ant", "9", "3"])
    (editing.folder / "cards.csv").write_bytes(rows.encode())
    (editing.folder / "card.xml.j2").write_bytes(editing.text.encode())
    project = load(editing.folder)
    source = CardRenderer(project).front(project.designs[0]).source
    assert "Costs 3" in source and re.search('fill="(red|#ff0000)"', source)
    bindings = Bindings(project.lists, SourceOutline(editing.text))
    assert (bindings.read_words(text), bindings.read_condition(condition)) == (words, showing)
    assert bindings.table(header, "fill")[::2] == (name, {"3": "red", "9": "blue"})


def test_an_icon_has_the_swatch_of_its_own_colour_or_else_of_the_one_it_inherits():
    template = """<card color="#ff0000">
      <icon name="heart" x="5" y="5" width="9" height="9" color="#0000ff"/>
      <icon name="heart" x="20" y="5" width="9" height="9"/>
    </card>"""
    assert [part["drawn"]["color"] for part in Editing(template).parts[1:]] == ["#0000ff", "#ff0000"]
