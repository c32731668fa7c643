"""Tokens, boards, standees and dice on paper, and the files for a cutter."""

import itertools
import math
import re
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from paper import papers, rgb
from PIL import Image
from workbench import write_game

import designkit
from designkit import DesignError

RED, BLUE, YELLOW, BLACK, WHITE = (255, 0, 0), (0, 0, 255), (255, 255, 0), (0, 0, 0), (255, 255, 255)
DOT = '<rect x="2" y="2" width="3" height="3" fill="black"/>'


def game(lists, **files):
    """`lists` has the keys and the rows of each, by its id."""
    settings = "".join(f'[[cards]]\nlist = "{name}.csv"\n{keys}\n' for name, (keys, _) in lists.items())
    rows = {f"{name}.csv": text for name, (_, text) in lists.items()}
    return write_game(
        {"game.toml": settings, **rows, **{f"{name}.xml.j2": xml for name, xml in files.items()}}
    )


def printed(folder, per_mm=4, **flags):
    result = designkit.print(folder, **{"paper": "a4", **flags})
    return result, papers(result["files"][0], per_mm)


def lines_in(weights, places):
    """The middle of each dark run."""
    runs = np.split(np.arange(len(weights)), np.flatnonzero(weights == 0))
    return [np.average(places[run], weights=weights[run]) for run in runs if weights[run].sum()]


def marks_of(page):
    """Where the marks under and beside a part of a yellow board stand."""
    left, top, right, bottom = page.find(YELLOW)
    under, xs, _ = page.part(left - 1, bottom + 2, right + 1, bottom + 3)
    beside, _, ys = page.part(left - 3, top - 1, left - 2, bottom + 1)
    return lines_in((255 - under[..., 0]).sum(axis=0), xs), lines_in((255 - beside[..., 0]).sum(axis=1), ys)


@pytest.mark.parametrize(
    ("size", "flags", "across", "down"),
    [((400, 280), {}, 2, 2), ((457, 140), {"paper": "letter", "overlap": 20, "bleed": 2}, 2, 1)],
)
def test_the_parts_of_a_large_board_join_into_the_whole(size, flags, across, down):
    spots = [(7 + n * 37.3 % (size[0] - 14), 7 + n * n * 11.7 % (size[1] - 14)) for n in range(24)]
    spots.append((size[0] / 2 + 1, 20))  # in the overlap
    dots = "".join(f'<circle x="{x}" y="{y}" radius="0.8" fill="black"/>' for x, y in spots)
    keys = f'kind = "board"\nsize = "{size[0]}x{size[1]}mm"'
    folder = game({"map": (keys, "name\nMap\n")}, board=f'<card fill="yellow">{dots}</card>')
    result, pages = printed(folder, 10, **flags)
    assert (result["cards"], result["components"], len(pages)) == (0, {"board": 1}, across * down)

    seen, errors, corner = [], [], np.zeros(2)
    for index, page in enumerate(pages):
        column = index % across
        assert f"Map: part {index + 1} of {len(pages)}" in page.text
        (left, right), (top, bottom) = marks_of(page)
        shown, half = page.find(YELLOW), flags.get("overlap", 10) / 2
        assert shown[2] - right == pytest.approx(
            half if column < across - 1 else flags.get("bleed", 0), abs=0.2
        )
        for spot in spots:  # each part is laid against the marks of those before it
            x, y = np.array(spot) - corner + (left, top)
            if shown[0] + 1.5 < x < shown[2] - 1.5 and shown[1] + 1.5 < y < shown[3] - 1.5:
                pixels, xs, ys = page.part(x - 1.3, y - 1.3, x + 1.3, y + 1.3)
                ink = 255 - pixels[..., 0]
                found = np.average(xs, weights=ink.sum(axis=0)), np.average(ys, weights=ink.sum(axis=1))
                errors.append(math.dist(found, (x, y)))
                seen.append(spot)
        end = corner + np.array([right - left, bottom - top])
        corner = np.array([end[0], corner[1]] if column < across - 1 else [0, end[1]])
    assert end == pytest.approx(size, abs=0.1) and max(errors) < 0.1
    assert set(seen) == set(spots) and seen.count(spots[-1]) == 2


def test_a_large_board_has_its_back_on_sheets_of_its_own_and_a_large_card_is_refused():
    keys = 'size = "300x200mm"\ntemplate = "red"\nback = "blue"'
    faces = {"red": '<card fill="red"/>', "blue": '<card fill="blue"/>'}
    _, pages = printed(game({"map": (f'kind = "board"\n{keys}', "name\nMap\n")}, **faces), 1, layout="duplex")
    assert [page.at(page.size[0] / 2, page.size[1] / 2) for page in pages] == [RED, RED, BLUE, BLUE]
    assert "Map (back): part 1 of 2" in pages[2].text
    with pytest.raises(DesignError, match='kind = "board"'):
        printed(game({"map": (keys, "name\nMap\n")}))


SIZES = [(20, 20), (30, 45), (50, 25), (12, 12)]


def small_pieces(kind='kind = "token"\n'):
    lists = {
        f"t{n}": (
            f'{kind}size = "{width}x{height}mm"\nshape = "rect"\ntemplate = "front"\nback = "back"',
            "name,shade\n" + "".join(f"T{n}{k},{20 * (3 * n + k)}\n" for k in range(3)),
        )
        for n, (width, height) in enumerate(SIZES)
    }
    return game(
        lists, front='<card fill="rgb(250, {{ shade }}, 0)"/>', back='<card fill="rgb(0, {{ shade }}, 250)"/>'
    )


@pytest.mark.parametrize("layout", ["duplex", "fold"])
def test_small_pieces_share_a_sheet_with_each_back_behind_its_front(layout):
    result, pages = printed(small_pieces(), layout=layout)
    assert (result["sheets"], result["components"]) == (1, {"token": 12})
    for number in range(12):
        front, back = pages[0].find((250, 20 * number, 0)), pages[-1].find((0, 20 * number, 250))
        assert front[2:] - front[:2] == pytest.approx(SIZES[number // 3], abs=0.8)
        width = pages[0].size[0]
        assert [width - back[2], back[1], width - back[0], back[3]] == pytest.approx(front, abs=0.6)


def test_lists_without_a_kind_keep_a_sheet_for_each_size():
    result, _ = printed(small_pieces(kind=""), 1)
    assert (result["sheets"], result["cards"]) == (4, 12) and "components" not in result


def test_a_standee_folds_over_at_its_head_and_a_new_back_is_a_change():
    keys = 'kind = "standee"\nsize = "20x30mm"\ntemplate = "front"\nback = "back"'
    inner = '<card><rect inset="1" fill="{}"/>' + DOT + "</card>"
    folder = game({"pawns": (keys, "name\nPawn\n")}, front=inner.format("red"), back=inner.format("blue"))
    _, [page] = printed(folder)
    front, back = page.find(RED), page.find(BLUE)
    assert front[1] - back[3] == pytest.approx(2, abs=0.5) and front[0] == pytest.approx(back[0], abs=0.3)
    assert page.at(front[0] + 2.5, front[1] + 2.5) == page.at(back[2] - 2.5, back[3] - 2.5) == BLACK
    (folder / "back.xml.j2").write_text(inner.format("green"))
    assert designkit.print(folder, changed=True)["put_in"] == [{"name": "Pawn", "count": 1}]


def dice(keys=""):
    rows = 'name,faces\nDie,"40,80,120,160,200,240"\n'
    return game({"dice": (f'kind = "die"\n{keys}', rows)}, die='<card fill="rgb(250, {{ this.face }}, 0)"/>')


def test_a_die_comes_as_six_stickers():
    result, [page] = printed(dice())
    assert result["components"] == {"die": 1}
    for shade in range(40, 241, 40):
        found = page.find((250, shade, 0))
        assert found[2:] - found[:2] == pytest.approx([16, 16], abs=0.6)


def test_a_die_s_net_folds_into_a_cube_whose_opposite_faces_add_up_to_seven():
    _, [page] = printed(dice(), dice="net")
    boxes = {number: page.find((250, 40 * number, 0)) for number in range(1, 7)}
    cells = {tuple(np.round((box[:2] - boxes[1][:2]) / 16).astype(int)): n for n, box in boxes.items()}
    # Roll a cube over the net. Each cell has the directions, on the cube, of right, down and the paper.
    rolled = {(0, 0): np.eye(3, dtype=int)}
    for _ in range(5):
        for ((x, y), axes), axis, way in itertools.product(list(rolled.items()), (0, 1), (1, -1)):
            if (cell := (x + way * (axis == 0), y + way * (axis == 1))) in cells and cell not in rolled:
                rolled[cell] = axes.copy()
                rolled[cell][2], rolled[cell][axis] = way * axes[axis], -way * axes[2]
    normals = {cells[cell]: tuple(axes[2]) for cell, axes in rolled.items()}
    assert len(set(normals.values())) == 6
    assert all(np.array_equal(np.negative(normals[n]), normals[7 - n]) for n in normals)
    with pytest.raises(DesignError, match="not square"):
        printed(dice('size = "16x20mm"'), dice="net")


def dxf_entities(path):
    lines = Path(path).read_text().splitlines()
    entities = []
    for code, value in zip(lines[::2], lines[1::2], strict=True):
        if code == "0":
            entities.append({"type": value})
        entities[-1][int(code)] = value
    return [entity for entity in entities if entity["type"] in ("LINE", "ARC")]


def dxf_ends(entity):
    numbers = {code: float(value) for code, value in entity.items() if code not in ("type", 0, 8)}
    if entity["type"] == "LINE":
        return [(numbers[10], numbers[20]), (numbers[11], numbers[21])]
    assert (numbers[51] - numbers[50]) % 360 == 90
    angles = (math.radians(numbers[code]) for code in (50, 51))
    return [
        (numbers[10] + numbers[40] * math.cos(a), numbers[20] + numbers[40] * math.sin(a)) for a in angles
    ]


def test_silhouette_s_marks_and_outlines_lie_where_the_cards_are():
    rows = "name,colour\n" + "".join(f"C{n},{rgb((250, 20 * n, 0))}\n" for n in range(11))
    folder = game({"cards": ("", rows)}, card='<card fill="{{ colour }}"/>')
    result, pages = printed(folder, cutter="silhouette")
    assert [Path(file).name for file in result["files"]] == [
        "cards.pdf", "cards-cut-1.dxf", "cards-cut-1.svg", "cards-cut-2.dxf", "cards-cut-2.svg"
    ]  # fmt: skip
    page = pages[1]
    assert page.size == pytest.approx((297, 210), abs=0.01) and "cut file 2" in page.text
    inked = [(10.2, 10.2), (14.8, 14.8), (287, 10), (279, 10), (287, 18), (10, 200), (18, 200), (10, 192)]
    assert {page.at(*spot) for spot in inked} == {BLACK}
    assert {page.at(*spot) for spot in [(287, 200), (284, 13), (17, 17), (9, 9)]} == {WHITE}

    cards = [page.find((250, 20 * n, 0)) for n in (8, 9, 10)]  # A4 holds eight
    svg = ElementTree.parse(result["files"][4]).getroot()
    assert (svg.get("width"), svg.get("viewBox")) == ("297mm", "0 0 297 210")
    for path, card in zip(svg.iter("{http://www.w3.org/2000/svg}path"), cards, strict=True):
        points = np.array(
            [step.split()[-2:] for step in re.findall(r"[MLA]([^MLAZ]+)", path.get("d"))], float
        )
        assert [*points.min(axis=0), *points.max(axis=0)] == pytest.approx(card, abs=0.3)
    entities = dxf_entities(result["files"][3])
    assert [entity[40] for entity in entities if entity["type"] == "ARC"] == ["3.0000"] * 12
    ends = [(round(x, 2), round(210 - y, 2)) for entity in entities for x, y in dxf_ends(entity)]
    assert all(ends.count(end) % 2 == 0 for end in ends)  # every outline is closed
    assert [*np.min(ends, axis=0), *np.max(ends, axis=0)] == pytest.approx(
        [*cards[0][:2], *cards[2][2:]], abs=0.3
    )

    designkit.print(folder, paper="a4", cutter="silhouette", only="C1", output=result["files"][0])
    assert not Path(result["files"][3]).exists()


def test_a_corner_is_left_empty_on_both_sides_and_in_the_outlines():
    folder = game({"cards": ("", "name,count\nA,7\n")}, card='<card fill="red"/>', back='<card fill="blue"/>')
    flags = {"cutter": "silhouette", "layout": "duplex", "flip": "short"}
    result, [fronts, backs] = printed(folder, 1, leave_empty="bottom-left", **flags)
    for page, colour, empty in ((fronts, RED, 50), (backs, BLUE, 247)):
        places = {(x, y): page.at(x, y) for x in (50, 120, 180, 247) for y in (60, 150)}
        assert places.pop((empty, 150)) == WHITE and set(places.values()) == {colour}
    assert Path(result["files"][2]).read_text().count("<path") == 7


@pytest.mark.parametrize(("size", "to", "dpi"), [("1200mm", "png", 150), ("1100x500mm", "mpc", 200)])
def test_a_board_of_any_size_is_exported_and_its_image_states_its_true_size(size, to, dpi):
    folder = game({"map": (f'kind = "board"\nsize = "{size}"', "name\nMap\n")}, board="<card/>")
    result = designkit.export(folder, to=to)
    with Image.open(result["files"][0]) as image:
        assert image.info["dpi"] == pytest.approx((dpi, dpi), abs=0.1) and f"{dpi} dpi" in result["notes"][-1]
        assert max(image.size) / dpi * 25.4 == pytest.approx(int(size[:4]), abs=0.2 if to == "png" else 10)


@pytest.mark.parametrize(("paper", "size"), [("letter", "12mm"), ("a4", "jumbo"), ("a5", "mini")])
def test_nothing_is_printed_near_a_cutter_s_marks(paper, size):
    folder = game({"cards": (f'size = "{size}"', "name,count\nA,300\n")}, card='<card fill="red"/>')
    designkit.count(folder, f"A: {300 if size == '12mm' else 8}")
    flags = {"paper": paper, "cutter": "silhouette-4", "registration": "12,20,1", "bleed": 1}
    page = printed(folder, 3, **flags)[1][0]
    for flipped in (page.pixels, page.pixels[::-1], page.pixels[:, ::-1], page.pixels[::-1, ::-1]):
        arms = np.concatenate([flipped[30:42, 30:102], flipped[30:102, 30:42].swapaxes(0, 1)])
        assert (arms[..., 0] == arms[..., 1]).all() and arms.min() == 0


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ({"cutter": "cameo"}, "silhouette-4"),
        ({"cutter": "silhouette", "layout": "fold"}, "folded sheet"),
        ({"registration": "10,1"}, "inset"),
        ({"registration": "9,8.9,1"}, "10 to 40"),
        ({"leave_empty": "middle"}, "bottom-left"),
        ({"dice": "paper"}, "stickers, net"),
        ({"overlap": -1}, "0 to 50"),
        ({"paper": "60x60mm"}, "too small"),
    ],
)
def test_wrong_flags_say_what_is_right(flags, message):
    with pytest.raises(DesignError, match=message):
        printed(game({"map": ('kind = "board"', "name\nMap\n")}), **flags)
