import pytest
from hypothesis import given
from hypothesis import strategies as st

from designkit.graphics.geometry import Rect
from designkit.printing.sheets.grid import around, behind, best_grid
from designkit.printing.sheets.margins import crop_marks, free_bands

A4, LETTER, POKER = (210, 297), (215.9, 279.4), (63.5, 88.9)


def overlap(a, b):
    return a.x < b.right - 1e-6 and b.x < a.right - 1e-6 and a.y < b.bottom - 1e-6 and b.y < a.bottom - 1e-6


@pytest.mark.parametrize(
    ("paper", "card", "how", "cards", "landscape"),
    [
        (A4, POKER, {}, 9, False),
        (LETTER, POKER, {}, 9, False),
        (A4, POKER, {"margin": 9.75}, 9, False),
        (A4, POKER, {"margin": 9.76}, 8, True),
        (A4, POKER[::-1], {}, 9, True),
        (A4, POKER, {"bleed": 3}, 8, True),
        (A4, POKER, {"bleed": 3, "orientation": "portrait"}, 6, False),
        (A4, POKER, {"fold": True}, 4, True),
        (A4, (300, 300), {}, 0, False),
    ],
)
def test_the_grid_holds_as_many_as_counted_by_hand(paper, card, how, cards, landscape):
    grid = best_grid(paper, card, **{"margin": 5, **how})
    assert (len(grid.slots), grid.landscape) == (cards, landscape)


@pytest.mark.parametrize(
    ("orientation", "flip", "back", "turned"),
    [
        ("portrait", "long", Rect(170, 20, 30, 40), False),
        ("portrait", "short", Rect(10, 237, 30, 40), True),
        ("landscape", "short", Rect(257, 20, 30, 40), False),
        ("landscape", "long", Rect(10, 150, 30, 40), True),
    ],
)
def test_a_back_is_mirrored_about_the_page(orientation, flip, back, turned):
    grid = best_grid(A4, POKER, margin=5, orientation=orientation)
    assert (behind(Rect(10, 20, 30, 40), grid, flip), grid.turns_backs(flip)) == (back, turned)


@given(
    paper=st.sampled_from([A4, LETTER, (148, 210)]),
    card=st.tuples(st.floats(25, 130), st.floats(25, 130)),
    margin=st.floats(0, 15),
    bleed=st.sampled_from([0, 0.5, 3]),
    gap=st.sampled_from([0, 1, 2, 12]),
    fold=st.booleans(),
    filled=st.integers(1, 30),
)
def test_nothing_on_a_page_touches_anything_else(paper, card, margin, bleed, gap, fold, filled):
    grid = best_grid(paper, card, margin=margin, bleed=bleed, gap=gap, fold=fold)
    cards = list(grid.slots[:filled])
    if not cards:
        return
    cards += [behind(box, grid, "long") for box in cards if fold]
    inked = [box.grown(bleed) for box in cards]
    used = around(inked)
    assert min(used.x, used.y, grid.page[0] - used.right, grid.page[1] - used.bottom) >= margin - 0.01

    inked += (bands := [band.area for band in free_bands(grid.page, used)])
    assert not any(overlap(a, b) for i, a in enumerate(inked) for b in inked[:i])
    for x1, y1, x2, y2 in crop_marks(grid.page, tuple(cards), bleed, tuple(bands)):
        assert not any(overlap(Rect(x1, y1, x2 - x1, y2 - y1).grown(0.1), box) for box in inked)
        edges = [e for box in cards for e in ((box.x, box.right) if x1 == x2 else (box.y, box.bottom))]
        assert min(abs(edge - (x1 if x1 == x2 else y1)) for edge in edges) < 0.001


@pytest.mark.parametrize("paper", [A4, LETTER, (201, 282)])
def test_a_full_sheet_has_both_bands_and_a_mark_at_each_end_of_each_cut(paper):
    grid = best_grid(paper, POKER, margin=5)
    bands = free_bands(grid.page, around(list(grid.slots)))
    assert [band.upright for band in bands] == [paper == LETTER] * 2
    assert len(crop_marks(grid.page, grid.slots, 0, tuple(band.area for band in bands))) == 2 * (4 + 4)
