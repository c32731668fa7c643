"""Whole orders for the three shops, read back."""

import csv
import re
import zlib
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pypdf
import pytest
from paper import papers
from PIL import Image, ImageCms
from workbench import write_game

import designkit
from designkit import DesignError
from designkit.graphics.profiles import SWOP

LISTS = {  # the keys, the product, its pixels
    "cards": ('size = "63x88mm"', "Euro Poker Deck", (825, 1125)),
    "hexes": ('size = "95.25x82.5mm"\nshape = "hex"', "Hex Deck", (1200, 1050)),
    "coins": ('kind = "token"\nsize = "0.75in"', "Medium Circle Chit", (300, 300)),
    "land": ('kind = "tile"\nsize = "44mm"\nshape = "hex"', "Small Hex Tile", (675, 600)),
    "pawns": ('kind = "standee"\nsize = "22x30mm"', "Large Square Chit", (375, 375)),
    "mat": ('kind = "board"\nsize = "8x4in"', "Domino Board", (1275, 2475)),
}


def game(names, **files):
    settings = "".join(f'[[cards]]\nlist = "{name}.csv"\n{LISTS[name][0]}\n' for name in names)
    rows = {
        f"{name}.csv": "name,count\nOtter,4\nA[b]/c,1\n" if name == "cards" else "name,count\nOne,2\n"
        for name in names
    }
    return write_game({"game.toml": settings, **rows, **files})


def parts(folder):
    return {
        row["part"]: row
        for row in csv.DictReader(Path(folder, "parts.csv").read_text("utf-8-sig").splitlines())
    }


def test_every_image_of_a_game_crafter_order_has_its_product_s_pixels():
    result = designkit.export(game(LISTS), to="tgc", order=True)
    listed = parts(result["folder"])
    for name, (_, product, pixels) in LISTS.items():
        images = list(Path(result["folder"], name).iterdir())
        assert listed[name]["product"] == product and {Image.open(path).size for path in images} == {pixels}
        sides = [re.fullmatch(r"[^\[\]]+\[(face|back),(\d+)\]\.png", path.name).groups() for path in images]
        for side in ("face", "back"):
            assert sum(int(count) for each, count in sides if each == side) == int(listed[name]["quantity"])
    assert Path(result["folder"], "cards", "Otter[face,4].png").exists()
    pages = list(Path(result["folder"], "booklet").iterdir())
    assert len(pages) % 4 == 0 and {Image.open(path).size for path in pages} == {(1575, 2475)}
    [scaled] = result["warnings"]
    assert "22 × 30 mm" in scaled and "Large Square Chit" in scaled and "85%" in scaled
    assert listed["box"]["product"] == "Square Tuck Box (48 cards)"  # for the hexagons


def test_each_die_is_a_product_with_an_image_for_each_side():
    files = {
        "dice.csv": 'name,count,faces\nPips,2,"0,40,80,120,160,200"\nOdd,1,\n',
        "rulebook.md.j2": "Roll.",
    }
    files |= {"game.toml": '[cards]\nlist = "dice.csv"\nkind = "die"\n'}
    folder = write_game(files | {"die.xml.j2": '<card fill="rgb({{ this.face }}, 0, 0)"/>'})
    result = designkit.export(folder, to="tgc", order=True)
    pips, odd = (parts(result["folder"])[name] for name in ("Pips", "Odd"))
    assert (pips["product"], pips["quantity"], odd["quantity"]) == ("Custom Color D6", "2", "1")
    sides = [Image.open(path) for path in sorted(Path(result["folder"], pips["folder"]).iterdir())]
    assert [(side.size, side.getpixel((0, 0))[0]) for side in sides] == [
        ((180, 180), 40 * n) for n in range(6)
    ]
    assert not result["warnings"]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("size", "count", "pixels", "folds", "top"),
    [
        ("63x88mm", 54, (2325, 1950), (1280.8, 2039.1), 429.5),
        ("63x88mm", 55, (2550, 1950), (1443.8, 2202.2), 512.5),
        ("bridge", 54, (2175, 1800), (1224, 1907.3), 447.9),
        ("tarot", 78, (3000, 2475), (1717.5, 2550.8), 595.8),
    ],
)
def test_the_shop_s_box_has_its_front_between_the_shop_s_folds(size, count, pixels, folds, top):
    box = "<card fill=\"{{ 'red' if this.side == 'front' else 'blue' }}\"/>"
    files = {"box.xml.j2": box, "cards.csv": f"name,count\nOtter,{count}\n", "rulebook.md.j2": "Play."}
    result = designkit.export(game(["cards"], **files), to="tgc", order=True, size=size)
    image = np.array(Image.open(Path(result["folder"], "box", "box.png")))
    assert image.shape[1::-1] == pixels and image.min(axis=2).max() < 128  # no paper shows
    xs, ys = (np.flatnonzero(line > 128) for line in (image[1000, :, 0], image[:, 1800, 0]))
    assert [xs[0], xs[-1] + 1 - 37.5, ys[0] + 37.5] == pytest.approx([*folds, top], abs=1.5)


def test_the_order_of_mpc_autofill_fills_every_slot_from_files_that_exist():
    result = designkit.export(game(["cards", "coins"]), to="mpc", order=True)
    order = ElementTree.parse(Path(result["folder"], "order.xml")).getroot()
    slots = [int(slot) for card in order.findall("fronts/card") for slot in card.findtext("slots").split(",")]
    assert sorted(slots) == list(range(int(order.findtext("details/quantity")))) == [0, 1, 2, 3, 4]
    assert {each.text for each in order.iter("sourceType")} == {"Local File"}
    for path in (*order.iter("id"), order.find("cardback")):
        assert Image.open(Path(result["folder"], path.text)).size == (816, 1110)
    assert "leaves out: coins" in result["warnings"][-1]


PRESS_CARD = """
<card fill="linear(#ffe9c0, #ffffff)">
  <rect y="60" fill="linear(90, black, #200040 50%, #002000)"/>
  <circle x="50" y="45" radius="8" fill="#ff000080"/>
  <text x="5" y="5" size="10" shadow="#0004">{{ name }} reads</text>
  <group opacity="0.8"><text x="5" y="15" size="8">faded</text></group>
  <text x="5" y="30" size="12">covered</text>
  <rect x="4" y="29" width="30" height="8" fill="#00c0ff"/>
</card>
"""


def press_file(**flags):
    files = {"card.xml.j2": PRESS_CARD, "back.xml.j2": '<card fill="#0050c0"/>', "game.toml": ""}
    folder = write_game({"cards.csv": "name,count\nOtter,2\nPike,1\n", **files})
    return designkit.export(folder, to="dtc", **flags)["files"][0]


def objects_of(reader):
    return [reader.get_object(number) for number in range(1, reader.trailer["/Size"])]


def heaviest_ink(reader):
    images = [each for each in objects_of(reader) if each.get("/Subtype") == "/Image"]
    assert {image["/ColorSpace"] for image in images} == {"/DeviceCMYK"}
    heaviest = 0
    for image in images:  # Pillow undoes the rows' filters, as if they were a PNG's
        size = image["/Width"], image["/Height"]
        inks = Image.frombytes("RGBA", size, image._data, "zip", "RGBA")
        heaviest = max(heaviest, np.array(inks).sum(axis=2).max() / 255)
    return heaviest


def test_the_file_for_drive_thru_cards_keeps_every_rule_of_pdf_x_1a():
    path = press_file()
    reader, data = pypdf.PdfReader(path), Path(path).read_bytes()
    assert Path(path).name == "cards.pdf" and data.startswith(b"%PDF-1.4") and not reader.is_encrypted
    assert len(reader.trailer["/ID"]) == 2
    info = reader.metadata
    assert (info["/GTS_PDFXVersion"], info["/Trapped"], info.title) == ("PDF/X-1a:2003", "/False", "Game")
    assert info.creation_date and info.modification_date
    [intent] = (each.get_object() for each in reader.root_object["/OutputIntents"])
    assert (intent["/Type"], intent["/S"]) == ("/OutputIntent", "/GTS_PDFX") and intent["/Info"]
    assert (intent["/OutputConditionIdentifier"], intent["/RegistryName"]) == (
        "CGATS TR 001",
        "http://www.color.org",
    )
    for page in reader.pages:
        assert list(page.mediabox) == list(page["/BleedBox"]) == pytest.approx([0, 0, 198, 270], abs=0.01)
        assert list(page["/TrimBox"]) == pytest.approx([9, 9, 189, 261], abs=0.01) and "/ArtBox" not in page

    objects = objects_of(reader)
    banned = "/(DeviceRGB|CalRGB|Lab|ICCBased|SMask|ca|CA|BM|Group|TR2?|LZWDecode|JavaScript|JS|AA?"
    banned += "|OpenAction|ObjStm|XRef)'"
    assert not re.search(banned, repr([dict(each) for each in objects]))
    fonts = [each for each in objects if each.get("/Type") == "/FontDescriptor"]
    assert fonts and all("/FontFile2" in font or "/FontFile3" in font for font in fonts)
    forms = [each for each in objects if each.get("/Subtype") == "/Form"]
    streams = [*(form._data for form in forms), *(page["/Contents"]._data for page in reader.pages)]
    code = b" ".join(map(zlib.decompress, streams)).decode()
    assert not re.search(r"\s(rg|RG|cs|CS|gs|sh)\s", code)
    inks = np.array(re.findall(r"(\S+) (\S+) (\S+) (\S+) k\s", code), float)
    assert len(inks) >= 4 and not inks[:, :3].any() and inks[:, 3].max() == 1
    assert 2 < heaviest_ink(reader) <= 2.4

    pages = papers(path, 3)
    assert [page.text for page in pages] == ["", "Otter reads faded"] * 2 + ["", "Pike reads faded"]
    red, _, blue = pages[0].at(0.5, 0.5)
    assert blue > red + 100  # the back, out to the bleed's edge
    assert pages[1].part(9, 34, 30, 39)[0][..., 2].min() > 200  # the covered word stays covered


def test_a_designer_s_own_profile_is_used_and_a_wrong_one_is_refused():
    # The first ink's curve on the way out of the table is flattened to full strength.
    data = bytearray(SWOP.read_bytes())
    entry = data.index(b"B2A1")
    start, length = int.from_bytes(data[entry + 4 : entry + 8]), int.from_bytes(data[entry + 8 : entry + 12])
    curve = 2 * int.from_bytes(data[start + 50 : start + 52])
    data[start + length - 4 * curve : start + length - 3 * curve] = b"\xff" * curve
    Path("mine.icc").write_bytes(data)
    path = press_file(profile="mine.icc")
    reader = pypdf.PdfReader(path)
    assert reader.root_object["/OutputIntents"][0]["/DestOutputProfile"].get_data() == data
    assert 2.35 < heaviest_ink(reader) <= 2.4 and papers(path, 1)[1].at(50, 25)[0] < 60

    Path("screen.icc").write_bytes(ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes())
    Path("cut.icc").write_bytes(data[:300])
    for name in ("screen.icc", "cut.icc", "absent.icc", "."):
        with pytest.raises(DesignError, match="CMYK printer's profile"):
            press_file(profile=name)


def test_text_within_a_shop_s_safe_margin_is_named():
    card = '<card><text x="{{ x }}" y="20">{{ name }}</text></card>'
    folder = write_game({"cards.csv": "name,x\nNear,3.05\nFar,3.175\n", "card.xml.j2": card})
    [warning] = designkit.export(folder, to="dtc")["warnings"]
    assert warning.startswith("Near") and "3.2 mm in" in warning
    assert not designkit.export(folder, to="mpc")["warnings"] + designkit.check(folder)["problems"]


def test_drive_thru_cards_gets_upright_cards_and_a_file_for_each_size():
    settings = '[[cards]]\nlist = "a.csv"\nsize = "88x63mm"\n[[cards]]\nlist = "b.csv"\nsize = "mini-euro"\n'
    settings += '[[cards]]\nlist = "c.csv"\nkind = "token"\n'
    files = {f"{name}.csv": "name\nOne\n" for name in "abc"}
    result = designkit.export(write_game({"game.toml": settings, **files}), to="dtc")
    assert [Path(file).name for file in result["files"]] == ["cards.pdf", "cards-b.pdf"]
    page = pypdf.PdfReader(result["files"][0]).pages[0]
    assert [page.mediabox.width / 72, page.mediabox.height / 72] == pytest.approx([2.73, 3.71], abs=0.005)
    assert "leaves out: c" in result["warnings"][0] and "nearest is Mini" in result["warnings"][1]
    assert result["cards"] == 2 and "components" not in result
