"""Paragraphs in many scripts, set by designkit and by Chromium in the same fonts.

    python benchmarks/typesetting.py -o side-by-side.png

For each it prints the lines that break at the same place, and the share of designkit's ink that has
Chromium's ink within 0.1 mm. For that, Chromium is given designkit's lines.
"""

import argparse
import html
import io
import shutil
import tempfile
from pathlib import Path

import numpy as np
from PIL import Image, ImageFilter
from playwright.sync_api import Page, sync_playwright

from designkit.graphics.colours import BLACK
from designkit.graphics.display_list import Face, TextMark
from designkit.graphics.font import NOTO_PACKAGE, font_package
from designkit.graphics.geometry import Rect
from designkit.graphics.raster import to_image
from designkit.text.fallback import cjk_font_path
from designkit.text.fonts import built_in_families, typeface
from designkit.text.lines import Line, wrap
from designkit.text.markup import Span
from designkit.text.paragraphs import TypeStyle, to_paragraphs
from designkit.text.placing import place_line

SAMPLES = Path(__file__).with_name("typesetting_samples.tsv")  # a language, its Noto font and a text
DOTS, SIZE, LEADING, WIDTH, MARGIN = 10, 4.0, 1.6, 64.0, 2.0  # dots to the millimetre; millimetres
LINES_IN_CHROMIUM = """(p) => {
    const text = p.firstChild, range = new Range(), starts = [];
    let top = -1e9;
    for (let at = 0; at < text.length; at++) {
        range.setStart(text, at); range.setEnd(text, at + 1);
        const box = [...range.getClientRects()].pop();
        if (text.data[at] != " " && box && box.top > top + 30) { starts.push(at); top = box.top; }
    }
    return starts;
}"""


def ours(lines: list[Line]) -> Image.Image:
    runs = []
    for index, line in enumerate(lines):
        x = MARGIN + (WIDTH - line.width * SIZE) * line.paragraph.rtl
        runs += place_line(line, SIZE, x, (index + 0.75) * LEADING * SIZE)[0]
    width, height = WIDTH + 2 * MARGIN, (len(lines) + 1.2) * LEADING * SIZE
    marks = (TextMark(tuple(runs), Rect(0, 0, width, height), BLACK),)
    return to_image(Face(width, height, "rect", "sample", marks, (), (), False), dpi=25.4 * DOTS).convert("L")


def chromium(page: Page, lang: str, font: Path, text: str, rtl: bool, size: tuple[int, int]) -> Image.Image:
    fira = font_package("fontpkg_fira_sans") / "files" / "FiraSans-Regular.ttf"
    style = (
        f"font: {SIZE * DOTS}px/{LEADING} main, other; width: {WIDTH * DOTS}px; margin: 0 {MARGIN * DOTS}px;"
        f" white-space: {'pre' if chr(10) in text else 'normal'}; text-rendering: geometricPrecision;"
        " text-spacing-trim: space-all; text-autospace: no-autospace; line-break: strict"
    )
    faces = "".join(
        f'@font-face {{ font-family: {name}; src: url("{path.as_uri()}"); font-weight: 100 900 }}'
        for name, path in (("main", fira), ("other", font))
    )
    paragraph = f'<p lang={lang} dir={"rtl" if rtl else "ltr"} style="{style}">{html.escape(text)}</p>'
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "page.html")
        file.write_text(
            f"<!doctype html><meta charset=utf-8><style>{faces} body {{ margin: 0 }}</style>{paragraph}",
            "utf-8",
        )
        page.set_viewport_size({"width": size[0], "height": size[1]})
        page.goto(file.as_uri())
        page.evaluate("document.fonts.ready")
        return Image.open(io.BytesIO(page.screenshot())).convert("L")


def shared_ink(one: Image.Image, other: Image.Image) -> float:
    """At the best of a few heights, since CSS places the first baseline by other rules."""
    ink, near = np.asarray(one) < 100, np.asarray(other.filter(ImageFilter.MinFilter(3))) < 200
    return max(float(np.roll(near, shift, 0)[ink].mean()) for shift in range(-8, 9))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("-o", type=Path, help="a picture of both, with designkit on the left")
    asked, pairs = parser.parse_args(), []
    print("| language | lines | that start where Chromium's do | ink shared |\n|---|---|---|---|")
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        for row in SAMPLES.read_text("utf-8").splitlines():
            lang, script, text = row.split("\t")
            font = (
                cjk_font_path()
                if script == "CJK"
                else font_package(NOTO_PACKAGE) / f"NotoSans{script}[wght].ttf"
            )
            assert font, "Install designkit[cjk]."
            style = TypeStyle(typeface(built_in_families()["Fira Sans"], lang=lang))
            (paragraph,) = to_paragraphs((Span(text),), style)
            image = ours(lines := wrap([paragraph], WIDTH / SIZE))
            free = chromium(page, lang, font, paragraph.text, paragraph.rtl, image.size)
            starts = page.eval_on_selector("p", LINES_IN_CHROMIUM)
            given = "\n".join(paragraph.text[line.start : line.end].strip() for line in lines)
            same = sum(line.start in starts for line in lines)
            held = (
                free if same == len(lines) else chromium(page, lang, font, given, paragraph.rtl, image.size)
            )
            print(f"| {lang} | {len(lines)} | {same} | {shared_ink(image, held):.1%} |", flush=True)
            pairs.append(np.hstack([image, free]))
    if asked.o:
        Image.fromarray(np.vstack(pairs)).save(asked.o)


if __name__ == "__main__":
    main()
