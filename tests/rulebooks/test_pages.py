import re
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pypdf import PdfReader

from designkit import DesignError
from designkit.rulebooks.layout.boxes import Box
from designkit.rulebooks.layout.breaks import FREE, NEVER, Frame, Strip, break_pages
from designkit.rulebooks.layout.tables import share_width

MM = 72 / 25.4
PROSE = "The quick brown fox jumps over the lazy dog, and then it does so again. " * 6


def pages_of_content(count, back_cover=True):
    """A cover, and pages that each say which they are."""
    pages = [f"Leaf{number}x\n\n" for number in range(2, count + 1)]
    last = "{{ back_cover() }}\n\n" if back_cover else "{{ page_break() }}\n\n"
    return {"rulebook.md.j2": "# Leaf1x\n\n" + "{{ page_break() }}\n\n".join(pages[:-1]) + last + pages[-1]}


def leaves(book):
    def which(text):
        numbers = [int(number) for number in re.findall(r"Leaf(\d+)x", text)]
        return (
            "notes" if "Notes" in text else max(numbers) if numbers != [1] or "RULEBOOK" in text else "back"
        )

    return [tuple(map(which, side)) for side in book.halves()]


@pytest.mark.parametrize(
    ("count", "sides"),
    [
        (4, [(4, 1), (2, 3)]),
        (8, [(8, 1), (2, 7), (6, 3), (4, 5)]),
        (10, [(10, 1), (2, "notes"), ("notes", 3), (4, 9), (8, 5), (6, 7)]),
    ],
)
def test_a_booklet_folds_into_order_with_its_padding_before_the_back_cover(book, count, sides):
    assert leaves(book(pages_of_content(count), booklet=True)) == sides


def test_a_booklet_that_names_no_back_cover_gets_one_from_its_padding(book):
    made = book(pages_of_content(6, back_cover=False), booklet=True)
    assert leaves(made) == [("back", 1), (2, "notes"), (6, 3), (4, 5)]
    assert (made.path.name, made.result["pages"], made.result["sheets"]) == ("rulebook-booklet.pdf", 8, 2)


@pytest.mark.parametrize(("paper", "size"), [("a4", (210, 297)), ("letter", (215.9, 279.4))])
def test_paper(book, paper, size):
    points = [side * MM for side in size]
    assert book({}, paper=paper).pdf[0].get_size() == pytest.approx(points, abs=0.01)
    assert book({}, paper=paper, booklet=True).pdf[0].get_size() == pytest.approx(points[::-1], abs=0.01)


def test_tiny_paper_is_refused(book):
    with pytest.raises(DesignError, match="too small"):
        book({}, paper="50x80mm")


def test_a_long_book_has_contents_and_bookmarks_that_lead_to_their_headings(book):
    sections = "".join(f"## Topic{n}x\n\n" + f"{PROSE}\n\n" * (2 + n % 4) for n in range(16))
    made = book({"rulebook.md.j2": sections})
    reader = PdfReader(made.path)
    assert len(made.pages) > 4
    for n, bookmark in enumerate(reader.outline):
        [page] = [number for number, text in enumerate(made.pages[1:], 2) if f"Topic{n}x" in text]
        assert f"Topic{n}x {page}" in made.pages[0]
        assert (bookmark.title, reader.get_destination_page_number(bookmark) + 1) == (f"Topic{n}x", page)
        assert f"Topic{n}x The quick" in made.pages[page - 1]  # never stranded
    assert len(reader.outline) == 16
    for index in range(1, len(made.pages) - 1):  # no page is left half empty
        lowest = min(bottom for _, bottom, _, _ in made.letters(index) if bottom > 22 * MM)
        assert lowest < 90 * MM


def test_a_short_book_has_no_contents(book):
    made = book({"rulebook.md.j2": "## One\n\na\n\n## Two\n\nb\n\n## Three\n\nc"})
    assert len(made.pages) == 1
    assert "Contents" not in made.text


def test_a_huge_table_stays_on_the_paper_and_repeats_its_header(book):
    row = "| " + " | ".join(["Antidisestablishmentarian"] * 6 + ["x" * 70, PROSE[:90]]) + " |\n"
    made = book({"rulebook.md.j2": "|Head|b|c|d|e|f|g|h|\n" + "|-" * 8 + "|\n" + row * 30})
    assert len(made.pages) > 2
    assert made.text.count("fox") >= 30
    for index in range(1, len(made.pages)):
        assert made.pages[index].startswith("Head")
        assert all(
            left > 16 * MM and right < 194 * MM and bottom > 8 * MM
            for left, bottom, right, _ in made.letters(index)
        )


def test_the_same_game_gives_the_same_bytes_with_every_font_embedded(book):
    first = book("hearts").path.read_bytes()
    assert book("hearts").path.read_bytes() == first
    assert b"Helvetica" not in first


@given(
    st.lists(st.tuples(st.integers(5, 200), st.booleans(), st.booleans()), max_size=40),
    st.sampled_from([1, 2]),
)
def test_breaking_keeps_every_strip_in_order_apart_and_on_its_page(shapes, columns):
    frame = Frame(300, 500, columns, 20)
    strips = [
        Strip(
            Box(300 if wide else frame.column, height, paint=lambda canvas: None),
            6,
            NEVER if held else FREE,
            wide,
        )
        for height, wide, held in shapes
    ]

    def painted(box, x=0, y=0):
        own = [(box, x, y)] if box.paint else []
        return own + [found for dx, dy, part in box.parts for found in painted(part, x + dx, y + dy)]

    pages = [painted(page.box) for page in break_pages(strips, frame)[0]]
    assert [box for page in pages for box, _, _ in page] == [strip.box for strip in strips]
    for page in pages:
        assert all(y + box.height <= 500.01 and x + box.width <= 300.01 for box, x, y in page)
        assert all(x2 > x1 or y2 >= y1 + box.height for (box, x1, y1), (_, x2, y2) in pairwise(page))


def test_columns_share_the_width():
    assert share_width([2, 2], [4, 6], 20) == [9, 11]
    assert share_width([2, 5, 5], [3, 50, 90], 43) == [3, 20, 20]


def test_a_break_at_the_end_gives_the_icons_credit_no_page_of_its_own(book):
    (page,) = book({"rulebook.md.j2": "Play.\n\n{{ page_break() }}"}).pages
    assert "Material Design Icons" in page
