import io
import os
from pathlib import Path

import pypdf
import pytest
from fontTools.fontBuilder import FontBuilder
from fontTools.pens.t2CharStringPen import T2CharStringPen
from fontTools.ttLib import TTCollection, TTFont
from pytest import approx

from designkit.errors import DesignError
from designkit.graphics.font import font_package


@pytest.mark.parametrize("font", ["Fira Sans", "Baloo 2"])
def test_other_alphabets_and_emoji_print_and_can_be_searched(draw, font):
    text = "Źdźbło tűzhely Ωμέγα Щука 😀🎲 ★♞"
    card = draw(f'<text x="4" y="4" size="8" font="{font}">{text}\ufe0f</text>')
    assert card.kinds == []
    page = pypdf.PdfReader(io.BytesIO(card.pdf)).pages[0]
    assert page.extract_text().split() == text.split()
    fonts = page["/Resources"]["/Font"].values()
    assert all("/FontFile2" in font["/DescendantFonts"][0]["/FontDescriptor"] for font in fonts)


def block_font(width, style="Regular", weight=400, permissions=0, stretch=5):
    """An OpenType font with CFF outlines, whose A and 猫 are a block half an em tall."""
    pen = T2CharStringPen(1000, None)
    pen.moveTo((0, 0))
    for point in [(width, 0), (width, 500), (0, 500)]:
        pen.lineTo(point)
    pen.closePath()
    builder = FontBuilder(1000, isTTF=False)
    builder.setupGlyphOrder([".notdef", "A"])
    builder.setupCharacterMap({ord("A"): "A", ord("猫"): "A"})
    builder.setupCFF(
        "Block", {}, {".notdef": T2CharStringPen(1000, None).getCharString(), "A": pen.getCharString()}, {}
    )
    builder.setupHorizontalMetrics({".notdef": (1000, 0), "A": (1000, 0)})
    builder.setupHorizontalHeader(ascent=800, descent=-200)
    builder.setupNameTable({"familyName": "Block", "styleName": style})
    builder.setupOS2(
        usWeightClass=weight, fsType=permissions, usWidthClass=stretch, fsSelection="Italic" in style
    )
    builder.setupPost()
    builder.save(file := io.BytesIO())
    return file.getvalue()


@pytest.mark.parametrize(
    ("theme", "text", "ems"),
    [
        ('font = "fonts/one.otf"', "A", 0.3),
        ('font = "block"', "A", 0.3),
        ('font = "one.otf"', "**A**", 0.8),
        ('fallback_fonts = ["one.otf"]', "猫", 0.3),
    ],
)
def test_the_designers_own_cff_font(draw, theme, text, ems):
    files = {"fonts/one.otf": block_font(300), "fonts/two.otf": block_font(800, "Bold", 700)}
    card = draw(f'<text x="10" y="10" size="72">{text}</text>', files=files, settings=f"[theme]\n{theme}")
    left, top, right, bottom = card.ink()
    assert (right - left, bottom - top) == approx((25.4 * ems, 12.7), abs=0.2)
    assert card.text == text.strip("*")


@pytest.mark.parametrize("font", ["block.ttc", "Block"])
@pytest.mark.parametrize(("text", "ems"), [("A", 0.3), ("**A**", 0.8), ("*A*", 0.5), ("***A***", 0.9)])
def test_each_style_comes_from_its_own_face_of_a_collection(draw, font, text, ems):
    faces = [
        (900, "Bold Italic", 700),
        (100, "Condensed Bold", 700, 0, 3),
        (800, "Bold", 700),
        (500, "Italic"),
        (300,),
    ]
    collection = TTCollection()
    collection.fonts = [TTFont(io.BytesIO(block_font(*face))) for face in faces]
    collection.save(file := io.BytesIO())
    card = draw(
        f'<text x="10" y="10" size="72" font="{font}">{text}</text>', files={"block.ttc": file.getvalue()}
    )
    left, _, right, _ = card.ink()
    assert right - left == approx(25.4 * ems, abs=0.2)


@pytest.mark.parametrize("text", ["A", "q\u0301"], ids=["plain", "cluster"])
def test_a_font_that_forbids_subsets_is_embedded_whole(draw, text):
    font = TTFont(next((font_package("fontpkg_dm_serif_display") / "files").glob("*Regular.ttf")))
    font["OS/2"].fsType = 0x0108
    font.save(file := io.BytesIO())
    card = draw(f'<text x="9" y="9" font="own.ttf">{text}</text>', files={"own.ttf": file.getvalue()})
    (embedded,) = pypdf.PdfReader(io.BytesIO(card.pdf)).pages[0]["/Resources"]["/Font"].values()
    program = embedded["/DescendantFonts"][0]["/FontDescriptor"]["/FontFile2"].get_data()
    assert TTFont(io.BytesIO(program))["maxp"].numGlyphs >= font["maxp"].numGlyphs
    assert "+" not in embedded["/BaseFont"] and card.ink()


@pytest.mark.parametrize("permissions", [0x0002, 0x0102, 0x0208])
def test_a_font_that_forbids_embedding_its_outlines_is_refused(draw, permissions):
    with pytest.raises(DesignError, match="does not allow embedding"):
        draw('<text font="own.otf">A</text>', files={"own.otf": block_font(300, permissions=permissions)})


def test_an_imitated_italic_leans_to_the_right(draw):
    card = draw('<text x="10" y="10" size="72" font="a.otf">*A*</text>', files={"a.otf": block_font(300)})
    left, top, right, _ = card.ink()
    assert right - left == approx(25.4 * (0.3 + 0.2 * 0.5), abs=0.3)
    assert card.at(right - 1, top + 0.5) != card.at(left + 1, top + 0.5) == (255, 255, 255)


def test_a_variable_font_has_its_weights(draw):
    files = {"own.ttf": (font_package("fontpkg_baloo_2") / "files" / "Baloo2[wght].ttf").read_bytes()}
    thin, thick = (
        draw(f'<text x="10" y="10" size="72" font="own.ttf" weight="{weight}">l</text>', files=files).ink()
        for weight in ("regular", "extrabold")
    )
    assert thick[2] - thick[0] > 1.8 * (thin[2] - thin[0])


def test_a_damaged_cache_is_made_again(draw, tmp_path, monkeypatch):
    monkeypatch.setenv("DESIGNKIT_CACHE", str(tmp_path / "cache"))
    body, files = '<text x="9" y="9" font="one.otf">A</text>', {"one.otf": block_font(450)}
    first = draw(body, files=files).pdf
    kept = [path for path in (tmp_path / "cache").rglob("*") if path.is_file()]
    assert len(kept) == 1  # the template
    for path in kept:
        path.write_bytes(path.read_bytes()[:-40])
    assert draw(body, files=files).pdf == first


@pytest.mark.parametrize(
    ("theme", "message"),
    [
        ('font = "Fira Snas"', r"(?s)game.toml: \[theme\] font: .*'Fira Sans'"),
        ('font = "bad.ttf"', "bad.ttf: .* cannot be used"),
        ('accent = "grene"', r"(?s)game.toml: \[theme\] accent: .*'green'"),
        ('icons = { hit = "swrod" }', r"(?s)icons.hit: .*'sword'"),
    ],
)
def test_a_wrong_theme_names_its_key(draw, theme, message):
    with pytest.raises(DesignError, match=message):
        draw("", files={"bad.ttf": "no font"}, settings=f"[theme]\n{theme}")


@pytest.mark.parametrize("settled", [0, 3])
def test_a_font_replaced_by_one_of_the_same_size_and_time_prints_anew(draw, monkeypatch, settled):
    monkeypatch.setattr("designkit.graphics.digests._SETTLED", settled)
    body, path = '<text x="10" y="10" size="72" font="one.otf">A</text>', Path("game/one.otf")
    narrow, wide = block_font(300), block_font(800)
    assert len(narrow) == len(wide)
    assert draw(body, files={"one.otf": narrow}).ink()[2] == approx(10 + 25.4 * 0.3, abs=0.2)
    before = path.stat()
    path.write_bytes(wide)
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert draw(body).ink()[2] == approx(10 + 25.4 * 0.8, abs=0.2)


def test_a_woff_font_prints_and_a_font_that_forbids_embedding_is_refused(draw):
    font = TTFont(io.BytesIO(block_font(300)))
    font.flavor = "woff"
    font.save(woff := io.BytesIO())
    body = '<text x="10" y="10" size="72" font="one.woff">A</text>'
    assert draw(body, files={"one.woff": woff.getvalue()}).ink()[2] == approx(10 + 25.4 * 0.3, abs=0.2)
    font["OS/2"].fsType = 2
    font.save(woff := io.BytesIO())
    with pytest.raises(DesignError, match="does not allow embedding"):
        draw(body, files={"one.woff": woff.getvalue()})
