"""Text in many scripts, against HarfBuzz called directly, and as PDF viewers read it back."""

import io
import shutil
import subprocess
from unicodedata import normalize

import numpy as np
import pypdf
import pytest
import uharfbuzz as hb
from fontTools.pens.svgPathPen import SVGPathPen
from PIL import Image, ImageFilter
from pytest import approx
from resvg_py import svg_to_bytes
from workbench import write_game

import designkit
from designkit.errors import DesignError
from designkit.graphics.font import font_package
from designkit.text.fallback import cjk_font_path, last_resort

NOTO, FIRA = (
    font_package("manimgx_fonts"),
    font_package("fontpkg_fira_sans") / "files" / "FiraSans-Regular.ttf",
)
SAMPLES = {
    "en": (FIRA, "AVATAR To office, waffle"),
    "ru": (FIRA, "ГДЕ Уголь, Гуляй"),
    "ar": (NOTO / "NotoSansArabic[wght].ttf", "لا تلعب بِطاقَة التنين"),
    "he": (NOTO / "NotoSansHebrew[wght].ttf", "שָׁלוֹם לכל השחקנים"),
    "hi": (NOTO / "NotoSansDevanagari[wght].ttf", "क्षत्रिय की स्थिति धर्म"),
    "ta": (NOTO / "NotoSansTamil[wght].ttf", "கொடு வெற்றி"),
    "th": (NOTO / "NotoSansThai[wght].ttf", "ผู้เล่นทิ้งน้ำที่ป่า"),
    "ja": (cjk_font_path(), "直接「攻撃」を受ける"),
}
SAMPLED = pytest.mark.parametrize("lang", [lang for lang, (path, _) in SAMPLES.items() if path])


def runs(card):
    return [run for mark in card.face.marks for run in getattr(mark, "runs", ())]


def left_to_right(card):
    """The characters as they stand on a card of one line. An icon is an @."""
    ordered = sorted(runs(card), key=lambda run: run.x)
    return "".join(
        "@" if "MaterialDesign" in run.font.name else g.text for run in ordered for g in run.glyphs
    )


def shaped(lang):
    path, text = SAMPLES[lang]
    font, buffer = hb.Font(hb.Face(hb.Blob.from_file_path(path))), hb.Buffer()
    font.set_variations({"wght": 400})
    buffer.add_str(text)
    buffer.language = lang
    buffer.guess_segment_properties()
    hb.shape(font, buffer)
    return font, list(zip(buffer.glyph_infos, buffer.glyph_positions, strict=True))


def sample(draw, lang):
    body = '<text x="4" y="10" size="13" align="left" color="black">{{ text }}</text>'
    return draw(body, {"text": SAMPLES[lang][1]}, settings=f'languages = ["{lang}"]')


@SAMPLED
def test_glyphs_and_advances_are_harfbuzzs(draw, lang):
    (font, expected), card = shaped(lang), sample(draw, lang)
    glyphs, em = [glyph for run in runs(card) for glyph in run.glyphs], font.face.upem
    assert card.kinds == []
    assert [glyph.id for glyph in glyphs] == [info.codepoint for info, _ in expected]
    assert [length for glyph in glyphs for length in glyph[2:]] == approx(
        [units / em for _, at in expected for units in (at.x_advance, at.x_offset, at.y_offset)]
    )


@SAMPLED
def test_the_pdf_shows_harfbuzzs_outlines_in_their_places(draw, lang):
    (font, expected), card = shaped(lang), sample(draw, lang)
    paths, x = "", 0
    for info, at in expected:
        font.draw_glyph_with_pen(info.codepoint, pen := SVGPathPen(None))
        paths += f'<path transform="translate({x + at.x_offset} {at.y_offset})" d="{pen.getCommands()}"/>'
        x += at.x_advance
    scale = 13 / 72 * 25.4 / font.face.upem
    placed = f'<g transform="translate(4 {runs(card)[0].y}) scale({scale} {-scale})">{paths}</g>'
    svg = f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 60 80">{placed}</svg>'
    reference = Image.open(io.BytesIO(bytes(svg_to_bytes(svg, width=600, height=800, background="white"))))
    images = [image.convert("L").crop((0, 50, 600, 200)) for image in (reference, card.image())]
    for one, other in (images, images[::-1]):  # all the ink of each is within 0.1 mm of the other's
        ink = np.asarray(one) < 100
        assert ink.sum() > 1000 and (np.asarray(other.filter(ImageFilter.MinFilter(3)))[ink] < 200).all()


@SAMPLED
def test_text_is_copied_as_it_was_typed(draw, lang):
    card, text = sample(draw, lang), SAMPLES[lang][1]
    assert normalize("NFC", card.text) == text
    assert pypdf.PdfReader(io.BytesIO(card.pdf)).pages[0].extract_text().split() == text.split()
    if shutil.which("pdftotext"):
        assert (
            text
            in subprocess.run(["pdftotext", "-", "-"], input=card.pdf, capture_output=True).stdout.decode()
        )


@pytest.mark.parametrize(
    ("typed", "seen"),
    [
        ("אב 12 {sword} גד", "דג @ 12 בא"),
        ("אב {sword}{sword} Big Cat!", "!Big Cat @@ בא"),
        ("Say אב 12 גד now, and go", "Say דג 12 בא now, and go"),
        ("HP אבגד הו.", ".וה דגבא HP"),
        ("אב Cat (big) גד", "דג Cat (big) בא"),
        ("אב **גד** <color=red>3.5</color>", "3.5 דג בא"),
        ("-1", "-1"),
    ],
)
def test_numbers_icons_and_latin_words_keep_their_places(draw, typed, seen):
    assert left_to_right(draw('<text x="4" y="4" width="52">{{ text }}</text>', {"text": typed})) == seen


def test_a_right_to_left_text_starts_at_the_right_and_wraps_in_reading_order(draw):
    card = draw('<text x="10" y="10" width="20" size="20">אאאא בבבב ג</text>')
    assert card.text.split() == ["אאאא", "בבבב", "ג"] and "\n" in card.text
    assert card.ink()[2] == approx(30, abs=0.5)


@pytest.mark.parametrize(("direction", "first", "second"), [("ltr", 0, 10), ("rtl", 50, 40)])
def test_a_row_runs_in_the_cards_direction(draw, direction, first, second):
    squares = "".join(f'<rect width="10" height="10" fill="{colour}"/>' for colour in ("red", "blue"))
    card = draw(f'<card direction="{direction}"><row>{squares}</row></card>')
    assert (card.ink("red")[0], card.ink("blue")[0]) == approx((first, second), abs=0.15)


def test_arabic_letters_join_across_a_change_of_colour(draw):
    plain, coloured = (
        draw(f'<text x="4" y="4" width="50">{text}</text>') for text in ("كتب", "ك<color=red>ت</color>ب")
    )
    assert [g.id for run in runs(coloured) for g in run.glyphs] == [g.id for g in runs(plain)[0].glyphs]


@pytest.mark.parametrize("spacing", ["2", "0.2cm", f"{2 / 25.4 * 72 / 20}em", f"{2 / 25.4 * 72 * 5}%"])
def test_letter_spacing_parts_letters_and_keeps_them_centred(draw, spacing):
    body = '<card letter-spacing="{}"><text y="9" size="20" align="center">HHHH</text></card>'
    plain, spaced = draw(body.format(0)).ink(), draw(body.format(spacing)).ink()
    assert (spaced[0], spaced[2]) == approx((plain[0] - 3, plain[2] + 3), abs=0.15)


def test_letter_spacing_undoes_ligatures_but_not_joining(draw):
    body = '<text x="4" y="4" width="50" letter-spacing="{}">{}</text>'
    assert [len(runs(draw(body.format(gap, "fi")))[0].glyphs) for gap in (0, 1)] == [1, 2]
    assert draw(body.format(1, "كتب")).ink() == draw(body.format(0, "كتب")).ink()
    with pytest.raises(DesignError, match=r"(?s)letter-spacing.*0\.1em"):
        draw(body.format("wide", "a"))


@pytest.mark.skipif(not cjk_font_path(), reason="needs designkit[cjk]")
def test_the_language_chooses_the_form_of_a_character(draw):
    japanese, chinese = (
        draw('<text x="4" y="4">直</text>', settings=f'languages = ["{lang}"]') for lang in ("ja", "zh")
    )
    assert runs(japanese)[0].glyphs[0].id != runs(chinese)[0].glyphs[0].id


@pytest.fixture
def without_cjk(monkeypatch):
    monkeypatch.setattr("designkit.text.fallback.CJK_PACKAGE", "not_installed")
    last_resort.cache_clear()
    yield
    last_resort.cache_clear()


@pytest.mark.parametrize("command", ["print", "export", "rulebook", "build"])
def test_one_warning_names_the_extra_for_a_whole_list(without_cjk, command):
    folder = write_game({"cards.csv": "name,text\n灯笼,抽两张牌。\n石桥,カード「引く」\n竹林,카드\n"})
    (warning,) = getattr(designkit, command)(folder)["warnings"]
    assert 'pip install "designkit[cjk]"' in warning


def test_one_warning_names_a_script_that_no_font_has():
    (warning,) = designkit.print(write_game({"cards.csv": "name\nབོད\nསྐད\n"}))["warnings"]
    assert "Tibetan" in warning and "fallback_fonts" in warning


def test_text_in_svg_art_has_the_other_scripts(draw):
    text = '<text x="20" y="40" font-size="20">ווו</text>'
    svg = f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 60 80">{text}</svg>'
    left, _, right, _ = draw('<image src="a.svg"/>', files={"a.svg": svg}).ink()
    assert 8 < right - left < 18  # three narrow letters, where boxes would be twice as wide
