"""What templates need for components: edges, grids, tracks, and other cards."""

import pytest
from workbench import write_game

from designkit import DesignError
from designkit.faces.renderer import CardRenderer
from designkit.project import load

RED = (255, 0, 0)


@pytest.mark.parametrize(
    ("element", "ink"),
    [
        ('<rect right="5" bottom="10" width="20" height="10"', [35, 60, 55, 70]),
        ('<rect x="5" right="10%" y="20" bottom="20"', [5, 20, 54, 60]),
        ('<rect inset="4"', [4, 4, 56, 76]),
        ('<rect inset="1 2 3 4"', [4, 1, 58, 77]),
        ('<rect inset="4" right="10" width="20"', [30, 4, 50, 76]),
        ('<rect right="0" y="10" width="20"', [40, 10, 60, 80]),
        ('<circle right="10" bottom="20" radius="5"', [45, 55, 55, 65]),
        ('<circle bottom="20" radius="5"', [25, 55, 35, 65]),
    ],
)
def test_an_element_is_placed_from_any_edge(draw, element, ink):
    assert draw(f'{element} fill="black"/>').ink() == pytest.approx(ink, abs=0.15)


def test_a_text_held_by_the_far_edges_stands_in_that_corner(draw):
    card = draw('<text right="5" bottom="5" size="12">Hill</text>')
    left, top, right, bottom = card.ink()
    assert (left > 45, top > 69, 54 < right < 55, 73 < bottom < 75, card.kinds) == (True,) * 4 + ([],)


def centres(face):
    texts = [box for box in face.boxes if box.tag == "text"]
    return [(round(box.x + box.width / 2, 2), round(box.y + box.height / 2, 2)) for box in texts]


@pytest.mark.parametrize(
    ("route", "expected"),
    [
        ("snake", [(10, 60), (30, 60), (50, 60), (50, 20), (30, 20)]),
        ("rows", [(10, 20), (30, 20), (50, 20), (10, 60), (30, 60)]),
        ("loop", [(10, 20), (30, 20), (50, 20), (50, 60), (30, 60)]),
    ],
)
def test_a_track_numbers_its_spaces_along_its_route(draw, route, expected):
    card = draw(
        f'<track from="0" to="4" columns="3" route="{route}" start="Go" highlight="{{{{ [2] }}}}"'
        ' highlight-fill="#ff0000"/>'
    )
    assert sorted(card.text.split()) == ["1", "2", "3", "4", "Go"]
    assert centres(card.face) == expected
    assert [card.at(x + 7, y) == RED for x, y in expected] == [False, False, True, False, False]


def test_a_grid_has_regular_spaces_and_hexagons_leave_no_gaps(draw):
    squares = draw('<grid columns="3" rows="2" labels="true" highlight="c1" highlight-fill="#ff0000"/>')
    assert centres(squares.face) == [(x, y) for y in (30, 50) for x in (10, 30, 50)]
    assert squares.ink(RED) == pytest.approx([40, 20, 60, 40], abs=0.3)
    hexes = draw('<grid columns="2" rows="3" shape="hex" labels="true" fill="black" color="black"/>')
    assert centres(hexes.face)[:3] == [(12, 19.22), (36, 19.22), (24, 40)]  # all 24 mm apart
    assert hexes.image().crop((130, 150, 470, 650)).convert("L").getextrema()[1] < 60


def test_an_aid_lists_the_deck_and_shows_its_cards(printed):
    files = {
        "cards.csv": "name,name_es,count,colour\nCat,Gato,2,#ff0000\nGone,,0,blue\nDog,Perro,3,blue\n",
        "aids.csv": "name,cards\nAid,many\n",
        "card.xml.j2": '<card fill="{{ colour }}"/>',
        "aid.xml.j2": """<card><face card="{{ cards()[0] }}" y="50"/><text inset="5">{{ cards }}:
            {% for c in cards() %}{{ c.name }}={{ c.count }} {% endfor %}
            {{ cards("count > 2") | join }}</text></card>""",
        "game.toml": '[[cards]]\nlist = "cards.csv"\n[[cards]]\nlist = "aids.csv"\n'
        'kind = "aid"\ntemplate = "aid"',
    }
    project = load(write_game(files))
    aid = printed(CardRenderer(project, lang="es").front(project.designs[-1]))
    assert "many: Gato=2 Perro=3 Perro" in aid.text
    assert aid.ink("red")


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ('<row><rect right="1"/></row>', "cannot have 'right' inside a <row>"),
        ('<track to="9" highlight="12"/>', "no space '12'"),
        ('<grid columns="900"/>', "too many"),
        ('<grid columns="2.5"/>', "not a whole number"),
        ("<track/>", "Give it to"),
        ('<face card="Ace"/>', "has a <face> itself"),
        ('<face card="Acee"/>', "Did you mean 'Ace'"),
    ],
)
def test_a_slip_is_named_with_its_line(draw, body, message):
    with pytest.raises(DesignError, match=message) as caught:
        draw(body)
    assert "line 1" in str(caught.value)


def test_spaces_may_have_the_size_of_a_tile_and_are_known_by_name(draw):
    grid = '<grid columns="3" rows="2" gap="1" space-size="{}"/>'
    spaces = {box.name: box for box in draw(grid.format(15)).face.boxes if box.tag == "space"}
    assert list(spaces) == ["A1", "B1", "C1", "A2", "B2", "C2"]
    middle = spaces["B2"]
    assert (middle.x, middle.y, middle.width, middle.height) == pytest.approx((22.5, 40.5, 15, 15))
    with pytest.raises(DesignError, match="room for 19 mm"):
        draw(grid.format(25))
