import io

import pypdfium2
import pytest
from PIL import Image
from pypdf import PdfReader
from pytest import approx
from workbench import write_game

import designkit
from designkit.graphics.colours import BLACK, Colour
from designkit.graphics.display_list import Bookmark, ImageMark, Layer, Link, Page, Shape
from designkit.graphics.geometry import Matrix, Rect, rect_path
from designkit.graphics.images import image_bitmap
from designkit.graphics.pdf import DocumentInfo, PressSetup, pdf_bytes

MM = 72 / 25.4
BOX = Rect(10, 10, 20, 20)
PRESS = DocumentInfo(
    "Cards", press=PressSetup("CGATS TR 001", "SWOP", lambda colour: (0, 0, 0, 1 - colour.red))
)


def read(pages, info=None):
    return PdfReader(io.BytesIO(pdf_bytes(pages, info)), strict=True)


def test_every_file_declares_its_version_and_language():
    files = {"cards.csv": "name\nAs\n", "game.toml": 'languages = ["es"]', "rulebook.md.j2": "Hola"}
    made = designkit.build(write_game(files))["files"]
    assert len(made) == 3
    for pdf in map(PdfReader, made):
        assert (pdf.pdf_header, pdf.root_object["/Lang"]) == ("%PDF-1.7", "es")


def test_titles_bookmarks_and_links_are_read_back():
    title = ") /JS (Кот \\"
    link = Layer((Layer((Link(BOX, "end"),), Matrix(2, 0, 0, 2)),), Matrix(e=5))
    marks = [Bookmark("Part"), Bookmark(title, 2, 30), Bookmark("Next", 2)]
    pdf = read(
        [Page(100, 100, [link], bookmarks=marks), Page(50, 50, [], bookmarks=[Bookmark("End")], name="end")],
        DocumentInfo(title),
    )
    part, (first, second), end = pdf.outline
    assert [pdf.metadata.title, part.title, first.title, second.title] == [title, "Part", title, "Next"]
    assert (first.top, pdf.get_destination_page_number(end)) == (approx(70 * MM, abs=0.01), 1)
    (annotation,) = pdf.pages[0].annotations
    assert annotation["/Rect"] == approx([25 * MM, 40 * MM, 65 * MM, 80 * MM], abs=0.01)
    assert annotation["/Dest"][0] == pdf.pages[1].indirect_reference


@pytest.mark.parametrize("jpeg", [False, True])
def test_a_file_for_a_press_is_cmyk_with_its_boxes(jpeg):
    cyan = ImageMark(image_bitmap(Image.new("CMYK", (8, 8), (255, 0, 0, 0)), jpeg), Rect(0, 0, 40, 40))
    pages = [Page(40, 40, [cyan, Shape(rect_path(BOX), BOX, BLACK)], trim=Rect(3, 3, 34, 34))]
    pdf = read(pages, PRESS)
    assert pdf.pages[0].trimbox == approx([3 * MM, 3 * MM, 37 * MM, 37 * MM], abs=0.01)
    assert pdf.root_object["/OutputIntents"][0]["/OutputConditionIdentifier"] == "CGATS TR 001"
    assert ([0, 0, 0, 1], b"k") in pdf.pages[0].get_contents().operations
    red, _, blue = pypdfium2.PdfDocument(pdf_bytes(pages, PRESS))[0].render().to_pil().getpixel((5, 5))
    assert red < 30 and blue > 220


def test_a_press_gets_no_transparency_and_no_rgb():
    for mark in (
        Shape(rect_path(BOX), BOX, Colour(0, 0, 0, 0.5)),
        ImageMark(image_bitmap(Image.new("RGB", (1, 1))), BOX),
    ):
        with pytest.raises(ValueError, match="cannot hold"):
            pdf_bytes([Page(40, 40, [mark])], PRESS)
