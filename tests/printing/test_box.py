"""The box is read back as pixels. Each side has a frame in its own colour, and a dot at its top left."""

import re
from pathlib import Path

import numpy as np
import pytest
from paper import papers, rgb
from workbench import run_here, write_game

import designkit
from designkit import DesignError

COLOURS = {
    "front": (250, 0, 0),
    "back": (0, 0, 250),
    "top": (0, 250, 0),
    "bottom": (250, 0, 250),
    "side": (0, 250, 250),
}
INSET = 1.5  # the colour keeps off the folds, so that it does not bleed
BOX = (
    f"{{% set colours = { {side: rgb(colour) for side, colour in COLOURS.items()} } %}}"
    f'<card><rect inset="{INSET + 0.4}" stroke-width="0.8" stroke="{{{{ colours[this.side] }}}}"/>'
    '<rect x="2" y="2" width="2" height="2" fill="black"/></card>'
)
UP, RIGHT, BACK = np.array([0, 0, 1]), np.array([1, 0, 0]), np.array([0, 1, 0])  # seen from the front


def game(count=54, settings="", **files):
    return write_game({"cards.csv": f"name,count\nAnt,{count}\n", "game.toml": settings, **files})


def panels(page):
    """Side, left, top, right and bottom of each, from left to right."""
    found = []
    for side, colour in COLOURS.items():
        mask = page.mask(colour)
        xs = np.flatnonzero(mask.sum(axis=0) > 2)
        for run_ in np.split(xs, np.flatnonzero(np.diff(xs) > 20) + 1) if len(xs) else ():
            ys = np.flatnonzero(mask[:, run_].sum(axis=1) > 2)
            box = np.array([run_[0], ys[0], run_[-1] + 1, ys[-1] + 1]) / (page.scale * 2)
            found.append((side, box + np.array([-INSET, -INSET, INSET, INSET])))
    return sorted(found, key=lambda panel: panel[1][0])


def reading(page, box):
    """The directions on the page, as (right, down), in which a panel's text runs and its top lies."""
    corners = [
        (box[0] + 3, box[1] + 3),
        (box[2] - 3, box[1] + 3),
        (box[2] - 3, box[3] - 3),
        (box[0] + 3, box[3] - 3),
    ]
    [turns] = [n for n, corner in enumerate(corners) if page.at(*corner) == (0, 0, 0)]
    ways = [(1, 0), (0, 1), (-1, 0), (0, -1)]
    return np.array(ways[turns]), np.array(ways[turns - 1])


def fold(page):
    """For each panel: its side, its size, where it faces, and where its text runs and has its top."""
    found = panels(page)
    walls = [panel for panel in found if panel[0] not in ("top", "bottom")]
    # Round the box to the right from its front: the right side, the back, the left side.
    outwards = [-BACK, RIGHT, BACK, -RIGHT]
    at, name = next((index, side) for index, (side, _) in enumerate(walls) if side != "side")
    for index, (side, box) in enumerate(walls):
        if index:
            assert box[0] == pytest.approx(walls[index - 1][1][2], abs=0.4)
        normal = outwards[(index - at + 2 * (name == "back")) % 4]
        right = np.cross(UP, normal)
        placed = [(side, box, normal, np.array([right, -UP]))]
        for end, flap in found:
            if end in ("top", "bottom") and abs(flap[0] - box[0]) < 0.4:
                is_above = abs(flap[3] - box[1]) < 0.4
                assert is_above or abs(flap[1] - box[3]) < 0.4
                way = 1 if is_above else -1
                placed.append((end, flap, way * UP, np.array([right, way * normal])))
        for each, area, faces, axes in placed:
            yield each, area[2:] - area[:2], tuple(faces), *(tuple(way @ axes) for way in reading(page, area))


@pytest.mark.parametrize(
    ("count", "flags", "deck", "sheets"),
    [
        (54, {}, (63.5, 88.9, 54 * 0.33), 1),
        (108, {"paper": "letter"}, (63.5, 88.9, 108 * 0.33), 1),
        (30, {"size": "tarot landscape", "thickness": 11}, (69.85, 120.65, 11), 1),
        (120, {"sleeved": True, "paper": "letter"}, (66, 91.4, 120 * 0.6), 2),
    ],
)
def test_the_panels_fit_the_deck_and_are_upright_when_folded(count, flags, deck, sheets):
    result = designkit.box(game(count, **{"box.xml.j2": BOX}), **{"paper": "a4", **flags})
    pages = papers(result["files"][0], 6)
    assert (result["cards"], result["sheets"], len(pages)) == (count, sheets, sheets)
    width, height, depth = deck[0] + 2, deck[1] + 2, deck[2] + 1
    assert [result[key] for key in ("width", "height", "depth")] == pytest.approx(
        [width, height, depth], abs=0.01
    )
    expected = {  # by where it faces: its side, its size on paper, where its text runs, and its top
        tuple(-BACK): ("front", (width, height), RIGHT, UP),
        tuple(BACK): ("back", (width, height), -RIGHT, UP),
        tuple(RIGHT): ("side", (depth, height), -UP, BACK),
        tuple(-RIGHT): ("side", (depth, height), -UP, -BACK),
        tuple(UP): ("top", (width, depth), RIGHT, BACK),
        tuple(-UP): ("bottom", (width, depth), RIGHT, -BACK),
    }
    for side, size, faces, runs, top in (panel for page in pages for panel in fold(page)):
        want = expected.pop(faces)
        assert (side, runs, top) == (want[0], tuple(want[2]), tuple(want[3]))
        assert size == pytest.approx(want[1], abs=0.4)
    assert not expected


def test_the_cutter_s_folds_are_the_panels_edges_and_the_printed_lines_are_there_too():
    folder = game(**{"box.xml.j2": BOX})
    result = designkit.box(folder, paper="a4", cutter="outlines")
    svg = Path(result["files"][2]).read_text().partition('id="cut"')[0]
    folds = np.array(re.findall(r"M(\S+) (\S+) L(\S+) ([\d.]+)", svg), float)
    upright = sorted({x1 for x1, _, x2, _ in folds if x1 == x2})
    assert np.diff(upright) == pytest.approx([65.5, 18.82, 65.5], abs=0.01)
    [page] = papers(designkit.box(folder, paper="a4")["files"][0], 8)
    left, top, _, bottom = panels(page)[0][1]
    assert left + 18.82 == pytest.approx(upright[0], abs=0.2)
    cut, dashes = (
        page.part(x - 0.4, top + 5, x + 0.4, bottom - 5)[0].min(axis=(1, 2)) < 190 for x in (left, upright[0])
    )
    assert cut.all() and 0.3 < dashes.mean() < 0.7


def test_the_usual_box_shows_the_game_and_holds_the_aids_that_fit():
    settings = """
        title = "R&D <Lab>"
        players = [2, 4]
        [[cards]]
        list = "cards.csv"
        [[cards]]
        list = "aids.csv"
        kind = "aid"
        [[cards]]
        list = "coins.csv"
        kind = "token"
        [box]
        thickness = 9
    """
    folder = game(20, settings, **{"aids.csv": "name,count\nHelp,2\n", "coins.csv": "name,count\nCoin,9\n"})
    result = designkit.box(folder, paper="a4")
    assert (result["depth"], result["components"], result["warnings"]) == (10, {"aid": 2}, [])
    assert "not the 9 tokens" in result["notes"][-1]
    text = papers(result["files"][0], 1)[0].text
    assert text.count("R&D <Lab>") >= 5 and all(words in text for words in ("2–4 players", "20 cards", "Ant"))
    assert designkit.box(folder, sleeved=True)["thickness"] == pytest.approx(22 * 0.6)
    assert Path("output/game/box.pdf") in [
        Path(file).relative_to(Path.cwd()) for file in designkit.build(folder)["files"]
    ]


def test_what_cannot_be_boxed_is_explained():
    done = run_here("box", game(), "--thickness", "0")
    assert done.returncode == 2 and "whole deck's thickness" in done.stderr
    with pytest.raises(DesignError, match="no cards"):
        designkit.box(game(3, '[cards]\nkind = "token"'))


@pytest.mark.parametrize(("settings", "told"), [("", False), ("[modes.duo]\nplayers = 2", True)])
def test_box_and_cover_give_the_players_only_if_the_game_does(settings, told):
    folder = game(2, f'title = "Zoo"\n{settings}')
    for make in (designkit.box, designkit.rulebook):
        text = papers(make(folder)["files"][0], 1)[0].text
        assert ("2 players" in text, "players" in text) == (told, told)
