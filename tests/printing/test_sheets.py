"""The PDF is read back as pixels. Each card is a colour of its own, with a black dot at its top left."""

import json
import re
import shlex
import sys
from contextlib import chdir
from pathlib import Path

import numpy as np
import pypdfium2
import pytest
from paper import papers
from PIL import Image
from pypdf import PdfReader
from workbench import ROOT, real_list, run, run_here, write_game

import designkit
from designkit import DesignError

DOT = '<rect x="4" y="4" width="6" height="6" fill="black"/>'
TEMPLATES = {
    "card.xml.j2": f'<card fill="{{{{ front }}}}">{DOT}</card>',
    "back.xml.j2": f'<card fill="{{{{ reverse }}}}">{DOT}</card>',
}
PER_MM = 4


def front(n):
    return (250, 10 + 15 * n, 20)


def back(n):
    return (20, 10 + 15 * n, 250)


def rows(numbers, count=1):
    lines = [f"Card {n},{count},#{bytes(front(n)).hex()},#{bytes(back(n)).hex()}" for n in numbers]
    return "\n".join(["name,count,front,reverse", *lines, ""])


def game(cards=11, count=1, **files):
    named = {name.replace("_", "."): text for name, text in files.items()}
    return write_game({"cards.csv": rows(range(cards), count), **TEMPLATES, **named})


def printed(folder, **flags):
    return designkit.print(folder, **{"paper": "a4", **flags})["files"][0]


def pixels(path, per_mm=PER_MM):
    return [paper.pixels for paper in papers(path, per_mm)]


def find(page, colour, per_mm=PER_MM):
    """Left, top, right and bottom of a colour, in mm; None where the page lacks it."""
    mask = (page[..., 0] == colour[0]) & (page[..., 1] == colour[1]) & (page[..., 2] == colour[2])
    xs, ys = np.flatnonzero(mask.sum(axis=0) > 8), np.flatnonzero(mask.sum(axis=1) > 8)
    return np.array([xs[0], ys[0], xs[-1] + 1, ys[-1] + 1]) / per_mm if len(xs) and len(ys) else None


def dark(page, x, y):
    return page[round(y * PER_MM), round(x * PER_MM)].max() < 60


def seen_through(page, flip):
    """The reverse of a sheet as it shows from the front, once it has been turned over on that edge."""
    hinge_is_upright = (page.shape[0] > page.shape[1]) == (flip == "long")
    return page[:, ::-1] if hinge_is_upright else page[::-1]


def assert_backed(pairs, numbers):
    found = []
    for recto, verso in pairs:
        for n in numbers:
            if (box := find(recto, front(n))) is not None:
                found.append(n)
                assert find(verso, back(n)) == pytest.approx(box, abs=0.55)
                # Turning a cut card from left to right shows its back upright.
                assert dark(recto, box[0] + 7, box[1] + 7)
                assert dark(verso, box[2] - 7, box[1] + 7)
    assert sorted(found) == list(numbers)


def placed(path):
    """For each page, the boxes of its forms in mm from the bottom left, from the PDF's own numbers."""
    pages = []
    for page in PdfReader(path).pages:
        boxes, forms = [], page["/Resources"].get("/XObject", {})

        def note(operator, operands, m, _, boxes=boxes, forms=forms):
            if operator == b"Do" and operands[0] in forms:
                x1, y1, x2, y2 = map(float, forms[operands[0]]["/BBox"])
                xs, ys = (
                    sorted([x1 * m[0] + m[4], x2 * m[0] + m[4]]),
                    sorted([y1 * m[3] + m[5], y2 * m[3] + m[5]]),
                )
                boxes.append(np.array([xs[0], ys[0], xs[1], ys[1]]) * 25.4 / 72)

        page.extract_text(visitor_operand_before=note)
        pages.append(boxes)
    return pages


@pytest.mark.parametrize(
    ("size", "mm"), [("poker", (63.5, 88.9)), ("41x63mm", (41, 63)), ("3.5x2in", (88.9, 50.8))]
)
def test_a_card_is_within_a_twentieth_of_a_millimetre_of_its_size(size, mm):
    path = printed(game(1), size=size, paper="70x100mm", margin=2, marks="none")
    left, top, right, bottom = find(pixels(path, 50)[0], front(0), 50)
    assert (right - left, bottom - top) == pytest.approx(mm, abs=0.05)


@pytest.mark.parametrize(("paper", "points"), [("a4", (595.28, 841.89)), ("Letter", (612, 792))])
def test_nine_poker_cards_fill_a_sheet(paper, points):
    path = printed(game(10), paper=paper)
    assert PdfReader(path).pages[0].mediabox[2:] == pytest.approx(points, abs=0.01)
    assert [len(page) for page in placed(path)] == [9, 1]


def test_three_poker_columns_fit_a4_between_margins_of_9_75():
    [page] = placed(printed(game(9), margin=9.75))
    assert [box[0] for box in page] == pytest.approx([9.75, 73.25, 136.75] * 3, abs=0.01)


@pytest.mark.parametrize("flip", ["long", "short"])
@pytest.mark.parametrize("flags", [{}, {"size": "88x63mm", "paper": "letter", "gap": 1}])
def test_each_back_is_behind_its_front_in_duplex(flip, flags):
    pages = pixels(printed(game(), layout="duplex", flip=flip, **flags))
    assert len(pages) == 4
    assert_backed([(pages[i], seen_through(pages[i + 1], flip)) for i in (0, 2)], range(11))


@pytest.mark.parametrize("flip", ["long", "short"])
def test_a_printer_fed_by_hand_gets_all_fronts_and_then_all_backs(flip):
    pages = pixels(printed(game(), layout="manual", flip=flip))
    assert_backed([(pages[i], seen_through(pages[i + 2], flip)) for i in (0, 1)], range(11))
    fronts, backs = (pixels(printed(game(), layout=side, flip=flip)) for side in ("fronts", "backs"))
    assert_backed([(a, seen_through(b, flip)) for a, b in zip(fronts, backs, strict=True)], range(11))


@pytest.mark.parametrize(("size", "vertical"), [("poker", True), ("60x130mm", False)])
def test_each_back_is_behind_its_front_when_folded(size, vertical):
    pages = pixels(printed(game(5), layout="fold", size=size, offset="3,3"))
    assert len(pages) == 2
    assert_backed([(page, page[:, ::-1] if vertical else page[::-1]) for page in pages], range(5))


def test_the_dashes_of_the_fold_stay_off_the_cards():
    ruled = '<card><rect x="9" y="40" width="40" height="9" stroke="#ff0000" stroke-width="0.3"/></card>'
    folder = write_game({"cards.csv": rows([0]), "card.xml.j2": ruled, "back.xml.j2": "<card/>"})
    flat, folded = (
        pixels(printed(folder, layout=layout), 10)[0].astype(int) for layout in ("fronts", "fold")
    )
    assert np.sum(folded[..., 0] - folded[..., 1]) == pytest.approx(
        np.sum(flat[..., 0] - flat[..., 1]), rel=0.02
    )


def test_an_offset_moves_the_backs_alone_right_and_down():
    plain, moved = (placed(printed(game(2), layout="duplex", offset=offset)) for offset in (None, "1.5,-0.5"))
    assert np.allclose(moved[0], plain[0])
    assert np.allclose(np.subtract(moved[1], plain[1]), [1.5, 0.5, 1.5, 0.5], atol=0.001)


@pytest.mark.parametrize(("flip", "size"), [("long", "poker"), ("short", "poker"), ("long", "88x63mm")])
def test_the_calibration_page_names_the_offset_that_cancels_a_drift(flip, size):
    path = printed(game(1), calibrate=True, flip=flip, size=size)
    recto, verso = (page[..., 0] < 128 for page in pixels(path, 12))
    recto = seen_through(recto, flip)
    verso = np.roll(verso, (-6, 15), axis=(0, 1))  # this printer is 1.25 mm to the right and 0.5 mm high

    def ticks(line):
        return np.flatnonzero(np.diff(line.astype(int)) == 1) / 12

    with pypdfium2.PdfDocument(path) as pdf:
        text, height = pdf[1].get_textpage(), pdf[1].get_height()

        def label(left, top, right, bottom):
            left, top, right, bottom = (side * 72 / 25.4 for side in (left, top, right, bottom))
            return text.get_text_bounded(left, height - bottom, right, height - top).strip()

        x = min(ticks(verso[27 * 12]), key=lambda x: np.abs(ticks(recto[20 * 12]) - x).min()) - 1.25
        y = min(ticks(verso[:, 28 * 12]), key=lambda y: np.abs(ticks(recto[:, 20 * 12]) - y).min()) + 0.5
        assert (label(x - 3.2, 31, x + 3.2, 35), label(31, y - 2, 39, y + 2)) == ("-1.25", "+0.5")
    assert not Path("output/game/last-print.json").exists()


def test_bleed_and_gap_stand_between_cards():
    [page] = pixels(printed(game(2), bleed=2, gap=3))
    first, second = find(page, front(0)), find(page, front(1))
    assert (first[2] - first[0], first[3] - first[1], second[0] - first[2]) == pytest.approx(
        (67.5, 92.9, 3), abs=0.5
    )


@pytest.mark.parametrize(
    "flags",
    [
        {},
        {"paper": "letter"},
        {"margin": 0, "paper": "191x267mm"},
        {"gap": 2, "bleed": 1},
        {"layout": "fold"},
    ],
)
def test_no_mark_or_small_print_touches_a_card(flags):
    blank = dict.fromkeys(TEMPLATES, '<card><rect x="9" y="9" width="1" height="1" fill="white"/></card>')
    path = printed(write_game({"cards.csv": rows([0], 10), **blank}), **flags)
    for page, boxes in zip(pixels(path), placed(path), strict=True):
        assert boxes
        for left, bottom, right, top in (np.array(boxes) * PER_MM).round().astype(int):
            assert page[::-1][bottom:top, left:right].min() == 255


def test_crop_marks_footer_and_ruler_are_there_and_true():
    result = designkit.print(game(10, game_toml='title = "Żółć & <Co>"'), paper="a4")
    pdf = PdfReader(result["files"][0])
    words = pdf.pages[1].extract_text()
    assert all(part in words for part in ("Żółć & <Co>", "sheet 2 of 2", result["revision"], "10 cm", "2 in"))
    assert pdf.trailer["/Root"]["/ViewerPreferences"]["/PrintScaling"] == "/None"
    fonts = pdf.pages[0]["/Resources"]["/Font"].values()
    assert all("/FontFile2" in font["/DescendantFonts"][0]["/FontDescriptor"] for font in fonts)

    page = pixels(result["files"][0], 12)[0][..., 0] < 160
    marks, tall_ticks = (
        np.flatnonzero(np.diff(page[round(y * 12)].astype(int)) == 1) / 12 for y in (12.5, 5.8)
    )
    assert marks == pytest.approx([9.75, 73.25, 136.75, 200.25], abs=0.2)
    assert np.diff(tall_ticks[:11]) == pytest.approx([10] * 10, abs=0.1)


@pytest.mark.parametrize("shape", ["round", "hex"])
def test_a_token_gets_a_cut_line_of_its_own_shape(shape):
    files = {"card.xml.j2": '<card fill="white"/>', "game.toml": f'[cards]\nsize = "40mm"\nshape = "{shape}"'}
    [page] = pixels(printed(write_game({"cards.csv": rows([0]), **files}), margin=20))
    ys, xs = np.nonzero(page[40:-40, 40:-40, 0] < 250)
    distance = np.hypot(xs - xs.mean(), ys - ys.mean()) / PER_MM
    assert (distance.min(), distance.max()) == pytest.approx((20, 20 if shape == "round" else 23.1), abs=0.6)


def test_several_decks_keep_their_sizes_and_a_deck_without_backs_keeps_the_pairing():
    settings = """
        [[cards]]
        id = "plain"
        list = "plain.csv"
        size = "mini"
        back = ""
        [[cards]]
        id = "main"
        list = "cards.csv"
    """
    pages = pixels(printed(game(2, game_toml=settings, plain_csv=rows([5])), layout="duplex"))
    box = find(pages[0], front(5))
    assert (box[2] - box[0], box[3] - box[1]) == pytest.approx((44.45, 63.5), abs=0.5)
    assert find(pages[1], back(5)) is None
    assert_backed([(pages[2], seen_through(pages[3], "long"))], range(2))


def test_a_game_without_backs_still_prints():
    folder = game(2, game_toml='[cards]\nback = ""')
    for layout in ("duplex", "fold", "manual"):
        result = designkit.print(folder, layout=layout)
        assert (result["pages"], result["layout"]) == (1, "fronts")
    with pytest.raises(DesignError, match="no backs"):
        designkit.print(folder, layout="backs")


def test_each_card_has_its_own_art():
    art = '<card><image src="{{ art }}" x="5" y="5" width="50" height="50" fit="cover"/></card>'
    listed = "name,art\n" + "".join(f"Card {n},set{n}/art.png\n" for n in range(4))
    folder = write_game({"cards.csv": listed, "card.xml.j2": art})
    for n in range(4):
        (folder / f"set{n}").mkdir()
        Image.new("RGB", (60, 60), front(n)).save(folder / f"set{n}" / "art.png")
    [page] = pixels(printed(folder))
    corners = [find(page, front(n))[:2] for n in range(4)]
    assert np.allclose(corners, [(14.75, 20.15), (78.25, 20.15), (141.75, 20.15), (14.75, 109.05)], atol=0.5)


def test_the_same_input_gives_the_same_bytes_in_another_folder_and_process():
    for folder in ("one", "two"):
        write_game({"deck.csv": "name,count,text\nŻółć,3,**Bold** {cat} 🎲\nSwat,2,Hit\n"}, folder)
    assert run("print", "deck.csv", "--layout", "duplex", cwd="one").returncode == 0
    with chdir("two"):
        designkit.print("deck.csv", layout="duplex")
    assert Path("one/output/deck/cards.pdf").read_bytes() == Path("two/output/deck/cards.pdf").read_bytes()


def test_copies_add_almost_nothing_to_the_file():
    sizes = []
    for count in (1, 10):
        listed = "name,count,text\n" + "".join(f"Card {n},{count},Draw {n} cards.\n" for n in range(9))
        sizes.append(Path(printed(write_game({"cards.csv": listed}))).stat().st_size)
    assert sizes[1] - sizes[0] < 81 * 300


def test_only_numbers_and_language():
    listed = "name,count,name_es\nCat,2,Gato\nDog,2,Perro\nOwl,1,Búho\n"
    folder = write_game({"cards.csv": listed, "game.toml": '[words.es]\nrevision = "versión"'})
    path = printed(folder, only="Dog", numbers=True, lang="es")
    words = PdfReader(path).pages[0].extract_text()
    assert Path(path).match("cards-part-*.es.pdf")
    assert "hoja 1 de 1 · versión" in words
    assert [word in words for word in ("Perro", "3/5", "4/5", "Gato", "Dog", "2/5")] == [True] * 3 + [
        False
    ] * 3


def test_the_ink_saver_uses_less_ink():
    full, light = (255 - pixels(printed(game(9), ink_saver=saving))[0].mean() for saving in (False, True))
    assert light < full / 2


def test_flags_win_over_game_toml():
    folder = game(1, game_toml='[print]\nlayout = "duplex"\npaper = "letter"\noffset = [1, 0.5]')
    assert designkit.print(folder)["pages"] == 2
    assert designkit.print(folder, layout="fronts")["pages"] == 1
    assert PdfReader("output/game/cards.pdf").pages[0].mediabox.width == 612


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere the system's region comes first")
@pytest.mark.parametrize(("locale", "width"), [("en_US.UTF-8", 612), ("es_ES.UTF-8", 595.28), ("C", 595.28)])
def test_the_usual_paper_follows_the_locale(monkeypatch, locale, width):
    monkeypatch.setenv("LC_ALL", locale)
    assert PdfReader(printed(game(1), paper=None)).pages[0].mediabox.width == pytest.approx(width, abs=0.01)


@pytest.mark.parametrize(
    ("flags", "said"),
    [
        ({"paper": "leter"}, "Did you mean 'letter'"),
        ({"layout": "both"}, "--layout"),
        ({"margin": -1}, "--margin"),
        ({"bleed": float("nan")}, "--bleed"),
        ({"offset": "1"}, "--offset"),
        ({"size": "300x400mm"}, "will not fit"),
        ({"only": "Crad 0"}, "Card 0"),
        (
            {"offset": "9,0", "layout": "duplex", "paper": "letter", "size": "70x80mm", "margin": 0},
            "off the paper",
        ),
        ({"lang": "../x"}, "language"),
        ({"output": "game/cards.csv"}, "own files"),
    ],
)
def test_a_refusal_says_why_and_leaves_the_last_sheets_whole(flags, said):
    before = Path(printed(game(1))).read_bytes()
    with pytest.raises(DesignError, match=said):
        printed("game", **flags)
    assert Path("output/game/cards.pdf").read_bytes() == before


@pytest.mark.parametrize(("command", "name"), [("print", "cards.pdf"), ("rulebook", "rulebook.pdf")])
def test_output_may_name_a_folder(command, name):
    assert run_here(command, game(1), "-o", "proofs/").returncode == 0
    assert Path("proofs", name).is_file()


@pytest.mark.parametrize("command", [designkit.print, designkit.rulebook])
def test_output_replaces_only_a_pdf(command):
    folder = game(1, notes_txt="My only copy")
    with pytest.raises(DesignError, match="did not make it"):
        command(folder, output=folder / "notes.txt")
    assert (folder / "notes.txt").read_text() == "My only copy"
    assert [command(folder, output="proof")["files"] for _ in range(2)] == [["proof.pdf"]] * 2


def test_a_bad_flag_exits_with_2_and_a_bad_setting_with_1():
    done = run_here("print", game(1), "--leave-empty", "up")
    assert (done.returncode, "--leave-empty: 'up' is unknown" in done.stderr) == (2, True)
    done = run_here("print", game(1, game_toml='[print]\nflip = "up"'))
    assert (done.returncode, "game.toml" in done.stderr) == (1, True)


@pytest.mark.slow
@pytest.mark.parametrize("name", ["love_letter.csv", "spellcrafter.csv"])
def test_a_real_list_prints_every_card(name):
    result = json.loads(run_here("print", real_list(name), "--json").stdout)
    assert sum(map(len, placed(result["files"][0]))) == designkit.cards(real_list(name))["total"] > 0


@pytest.mark.slow
def test_the_commands_and_settings_in_the_manual_work():
    manual = (ROOT / "docs/printing.md").read_text("utf-8")
    settings = re.search(r"```toml\n(.*?)```", manual, re.DOTALL)[1]
    assert designkit.print(game(1, game_toml=settings))["layout"] == "duplex"
    commands = re.findall(r"^\$ designkit (.*)", manual, re.MULTILINE)
    assert len(commands) > 4
    for command in commands:
        done = run_here(*shlex.split(command))
        assert done.returncode == 0, done.stdout + done.stderr
