import io
import random
import tracemalloc

import pypdfium2
import pytest
from PIL import Image
from pypdf import PdfReader
from pytest import approx
from workbench import write_game

import designkit
from designkit.graphics.colours import BLACK, CLEAR, Colour, Gradient
from designkit.graphics.display_list import Bookmark, Face, FaceMark, ImageMark, Layer, Link, Page, Shape
from designkit.graphics.geometry import Matrix, Rect, rect_path
from designkit.graphics.images import image_bitmap
from designkit.graphics.pdf import DocumentInfo, PressSetup, pdf_bytes, write_pdf
from designkit.graphics.raster import to_image

MM = 72 / 25.4
BOX = Rect(10, 10, 20, 20)
PRESS = DocumentInfo(
    "Cards", press=PressSetup("CGATS TR 001", "SWOP", lambda colour: (0, 0, 0, 1 - colour.red), b"icc")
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


def test_a_file_for_a_press_is_cmyk_with_its_boxes():
    cyan = ImageMark(image_bitmap(Image.new("CMYK", (8, 8), (255, 0, 0, 0))), Rect(0, 0, 40, 40))
    pages = [Page(40, 40, [cyan, Shape(rect_path(BOX), BOX, BLACK)], trim=Rect(3, 3, 34, 34))]
    pdf = read(pages, PRESS)
    assert pdf.pages[0].trimbox == approx([3 * MM, 3 * MM, 37 * MM, 37 * MM], abs=0.01)
    intent = pdf.root_object["/OutputIntents"][0]
    assert (intent["/OutputConditionIdentifier"], intent["/DestOutputProfile"].get_data()) == (
        "CGATS TR 001",
        b"icc",
    )
    assert (pdf.metadata["/GTS_PDFXVersion"], pdf.metadata["/Trapped"]) == ("PDF/X-1a:2003", "/False")
    assert pdf.metadata.creation_date.year > 2000 and "/Trans" not in pdf.pages[0]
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


def test_the_same_pages_give_the_same_undated_bytes_and_other_pages_another_identifier():
    pages = [Page(40, 40, [Shape(rect_path(BOX), BOX, BLACK)])]
    assert pdf_bytes(pages) == pdf_bytes(pages) and b"ReportLab" in pdf_bytes(pages)[:60]
    assert read(pages).metadata.creation_date is None
    assert read(pages).trailer["/ID"] != read([Page(40, 40, [])]).trailer["/ID"]


def test_a_title_from_a_file_name_that_is_no_text_is_written():
    assert read([Page(40, 40, [])], DocumentInfo("caf\udce9")).metadata.title == "caf?"


def test_ligatures_are_found_as_letters_and_every_font_is_embedded(draw):
    card = draw('<text outline="red">office किताब</text>')
    assert card.text == "office किताब"
    fonts = PdfReader(io.BytesIO(card.pdf)).pages[0]["/Resources"]["/Font"]
    assert len(fonts) == 2
    assert all("/FontFile2" in fonts[name]["/DescendantFonts"][0]["/FontDescriptor"] for name in fonts)


def square(paint):
    return Shape(rect_path(BOX), BOX, paint)


@pytest.mark.parametrize(
    "mark",
    [
        square(Colour(0, 0, 0, 0.5)),
        square(Gradient(90, ((0, BLACK), (1, Colour(1, 1, 1))))),
        square(Gradient(90, ((0, BLACK), (1, BLACK._replace(alpha=0))))),
        square(
            Gradient(90, ((0, CLEAR), (0.2, CLEAR), (0.2, Colour(0.5, 0.5, 0.5)), (1, Colour(0.5, 0.5, 0.5))))
        ),
        Layer((square(BLACK), square(BLACK)), opacity=0.5),
    ],
    ids=["alpha", "gradient", "fade", "hard stop", "group"],
)
def test_a_face_keeps_its_transparency_and_gradients(mark):
    face = Face(40, 40, "rect", "key", (mark,), (), (), False)
    assert to_image(face, dpi=254).getpixel((200, 200)) == approx((128,) * 3, abs=3)


def test_a_face_and_its_picture_are_written_once():
    picture = ImageMark(image_bitmap(Image.new("RGB", (8, 8), "red")), BOX)
    faces = [FaceMark(Face(40, 40, "rect", key, (picture,), (), (), False)) for key in "abab"]
    data = pdf_bytes([Page(40, 40, faces)] * 2)
    assert (data.count(b"/Subtype /Form"), data.count(b"/Subtype /Image")) == (2, 1)


def test_pictures_go_to_the_file_one_by_one(tmp_path):
    dice = random.Random(0)
    noise = (Image.frombytes("L", (400, 400), dice.randbytes(400 * 400)) for _ in range(30))
    pages = [Page(40, 40, [ImageMark(image_bitmap(image), BOX)]) for image in noise]
    with (path := tmp_path / "noise.pdf").open("wb") as file:
        tracemalloc.start()
        write_pdf(file, pages)
        _, peak = tracemalloc.get_traced_memory()
        tracemalloc.stop()
    assert peak < path.stat().st_size / 3
    assert PdfReader(path, strict=True).pages[29].images[0].image.size == (400, 400)
