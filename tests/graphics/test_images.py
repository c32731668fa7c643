import base64
import io
import os
import struct
import tracemalloc
import zlib
from pathlib import Path

import numpy as np
import pypdf
import pytest
from PIL import Image, ImageCms
from pytest import approx
from workbench import write_game

import designkit
from designkit.errors import DesignError
from designkit.graphics import svg
from designkit.graphics.profiles import SWOP

RED, BLUE, WHITE = (255, 0, 0), (0, 0, 255), (255, 255, 255)
IMAGE = '<image src="{{ art }}" x="10" y="10" width="40" height="20"/>'
SVG = '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 20 10">{}</svg>'
HALVES = '<rect width="10" height="10" fill="red"/><rect x="10" width="10" height="10" fill="blue"/>'
ARITHMETIC = (  # halves(64, 32), saved by cjpeg -arithmetic
    "/9j/4AAQSkZJRgABAQAAAQABAAD/2wBDAAgGBgcGBQgHBwcJCQgKDBQNDAsLDBkSEw8UHRofHh0aHBwgJC4nICIsIxwcKDcpLDAx"
    "NDQ0Hyc5PTgyPC4zNDL/2wBDAQkJCQwLDBgNDRgyIRwhMjIyMjIyMjIyMjIyMjIyMjIyMjIyMjIyMjIyMjIyMjIyMjIyMjIyMjIy"
    "MjIyMjIyMjL/yQARCAAgAEADASIAAhEBAxEB/8wACgAQEAUBEBEF/9oADAMBAAIRAxEAPwD/AKAdesAtbEli/omERXGTCLcZnYjE"
    "rP/Z"
)


def halves(width=480, height=240):
    image = Image.new("RGB", (width, height), RED)
    image.paste(BLUE, (width // 2, 0, width, height))
    return image


def saved(image, kind="PNG", **how):
    image.save(file := io.BytesIO(), kind, **how)
    return file.getvalue()


def turned(kind):
    exif = Image.Exif()
    exif[0x0112] = 6
    return saved(halves().rotate(90, expand=True), kind, exif=exif)


@pytest.mark.parametrize(
    ("name", "make"),
    [
        ("a.png", lambda: saved(halves())),
        ("large.png", lambda: saved(halves(3000, 1500))),
        ("palette.png", lambda: saved(halves().convert("P"))),
        ("turned.png", lambda: turned("PNG")),
        ("a.jpg", lambda: saved(halves(), "JPEG")),
        ("large.jpg", lambda: saved(halves(3000, 1500), "JPEG", progressive=True)),
        ("turned.jpg", lambda: turned("JPEG")),
        ("misnamed.png", lambda: saved(halves(), "JPEG")),
        ("a.webp", lambda: saved(halves(), "WEBP", lossless=True)),
        ("a.svg", lambda: SVG.format(HALVES).encode()),
    ],
)
def test_art_prints_upright_and_in_its_colours(draw, name, make):
    card = draw(IMAGE, {"art": f"pictures\\{name}"}, files={f"pictures/{name}": make()})
    assert card.kinds == []
    assert card.ink("red") == approx([10, 10, 30, 30], abs=0.3)
    assert card.ink("blue") == approx([30, 10, 50, 30], abs=0.3)


@pytest.mark.parametrize("compression", ["raw", "tiff_lzw"])
@pytest.mark.parametrize(
    ("orientation", "stored"),
    [(2, "FLIP_LEFT_RIGHT"), (3, "ROTATE_180"), (5, "TRANSPOSE"), (6, "ROTATE_90"), (8, "ROTATE_270")],
)
def test_a_tiff_is_turned_upright(draw, orientation, stored, compression):
    image = halves(960, 480).transpose(Image.Transpose[stored])
    data = saved(image, "TIFF", tiffinfo={0x0112: orientation}, compression=compression)
    card = draw(IMAGE.replace("/>", ' fit="contain"/>'), {"art": "a.tif"}, files={"a.tif": data})
    assert card.ink("red") == approx([10, 10, 30, 30], abs=0.3)


@pytest.mark.parametrize("profile", [None, b"damaged", SWOP.read_bytes()], ids=["none", "damaged", "own"])
@pytest.mark.parametrize("colour", [(40, 160, 60), (200, 60, 50), WHITE])
def test_cmyk_without_a_profile_is_taken_for_swop(draw, colour, profile):
    screen, flags = ImageCms.createProfile("sRGB"), ImageCms.Flags.BLACKPOINTCOMPENSATION
    inks = ImageCms.profileToProfile(
        Image.new("RGB", (480, 240), colour), screen, str(SWOP), 1, "CMYK", flags=flags
    )
    card = draw(IMAGE, {"art": "a.jpg"}, files={"a.jpg": saved(inks, "JPEG", icc_profile=profile)})
    assert card.at(30, 20) == approx(colour, abs=12)


def test_an_arithmetic_coded_jpeg_is_decoded_and_the_usual_kinds_pass_through(draw):
    card = draw(IMAGE, {"art": "a.jpg"}, files={"a.jpg": base64.b64decode(ARITHMETIC)})
    assert card.at(15, 20) == approx(RED, abs=12) and card.at(45, 20) == approx(BLUE, abs=12)
    for progressive in (False, True):
        data = saved(halves(), "JPEG", progressive=progressive, comment=b"\xff\xc9")
        assert data in draw(IMAGE, {"art": "a.jpg"}, files={"a.jpg": data}).pdf


@pytest.mark.parametrize(("mode", "grey", "kind"), [("I;16", 0x8000, "PNG"), ("F", 0.5, "TIFF")])
def test_more_than_eight_bits_of_grey_stay_grey(draw, mode, grey, kind):
    card = draw(
        IMAGE, {"art": f"a.{kind}"}, files={f"a.{kind}": saved(Image.new(mode, (480, 240), grey), kind)}
    )
    assert card.at(30, 20) == approx((128, 128, 128), abs=2)


@pytest.mark.parametrize(
    ("data", "colour"),
    [
        (saved(Image.new("RGBA", (480, 240), (255, 0, 0, 128))), (128, 0, 127)),
        (saved(Image.new("LA", (480, 240), (255, 0))), BLUE),
        (saved(Image.new("P", (480, 240)), transparency=0), BLUE),
        (saved(Image.new("RGB", (480, 240), RED), transparency=RED), BLUE),
    ],
    ids=["alpha", "grey", "palette", "key"],
)
def test_transparency(draw, data, colour):
    card = draw(f'<card fill="blue">{IMAGE}</card>', {"art": "a"}, files={"art/a.png": data})
    assert card.at(30, 20) == approx(colour, abs=2)


@pytest.mark.parametrize(
    ("how", "red"),
    [
        ('fit="cover"', [10, 10, 20, 30]),
        ('fit="cover" align="left"', [10, 10, 30, 30]),
        ('fit="contain"', [10, 15, 20, 25]),
        ('fit="contain" valign="bottom"', [10, 20, 20, 30]),
    ],
)
def test_cover_and_contain(draw, how, red):
    card = draw(
        f'<image src="a.png" x="10" y="10" width="20" height="20" {how}/>', files={"a.png": saved(halves())}
    )
    assert card.ink("red") == approx(red, abs=0.25)


def test_art_at_the_edge_bleeds_without_moving(draw):
    card = draw('<image src="a.png" height="30"/>', files={"a.png": saved(halves())})
    row = [card.at(x, -2, bleed=3) for x in (-2.5, 0, 29, 31, 60, 62.5)]
    assert row == [RED] * 3 + [BLUE] * 3
    assert card.at(-2, 31, bleed=3) == WHITE


def test_large_art_is_scaled_down_and_small_art_is_reported(draw):
    large = draw(IMAGE, {"art": "a.png"}, files={"a.png": saved(halves(3000, 1500))})
    assert pypdf.PdfReader(io.BytesIO(large.pdf)).pages[0].images[0].image.width == approx(
        40 / 25.4 * 300, abs=1
    )
    small = draw(IMAGE, {"art": "a.png"}, files={"a.png": saved(halves(200, 100))})
    assert small.kinds == ["low-resolution"] and "127 dpi" in small.problems


def test_the_key_follows_the_art(draw):
    keys = [
        draw(IMAGE, {"art": name}, files={name: saved(image)}).face.key
        for name, image in [("a.png", halves()), ("b.png", halves()), ("a.png", halves(482))]
    ]
    assert keys[0] == keys[1] != keys[2]


def test_own_files_are_icons_and_can_be_tinted(draw):
    files = {"icons/flag.svg": SVG.format(HALVES)}
    inline = draw('<text x="10" y="10" size="30">H{flag}</text>', files=files)
    assert inline.text == "H" and inline.ink("red")[2] == approx(inline.ink("blue")[0], abs=0.3)
    tinted = draw('<icon name="flag" x="10" y="10" size="20" color="lime"/>', files=files)
    assert tinted.ink("lime") == approx([10, 15, 30, 25], abs=0.25)


@pytest.mark.parametrize(
    ("name", "data", "words"),
    [
        ("gone.png", None, "missing: gone.png"),
        ("", None, "no picture is named"),
        ("https://example.invalid/a.png", None, "nothing is fetched"),
        ("x" * 400 + ".png", None, "missing"),
        ("a.png", b"no picture", "not a picture"),
        ("a.png", saved(halves())[:-60], "cannot be read"),
        ("a.jpg", saved(halves(), "JPEG")[:-600], "cannot be read"),
        ("a.svg", b"<svg", "cannot be read"),
        ("a.svg", saved(halves()), "cannot be read"),
        ("a.svg", SVG.format('<image href="secret.png" width="20" height="10"/>'), "links to 'secret.png'"),
        ("a.svg", SVG.format('<filter><feImage xmlns:x="x" x:href="secret.png"/></filter>'), "links to"),
        ("a.svg", '<!DOCTYPE svg [<!ENTITY a SYSTEM "secret.png">]>' + SVG.format("&a;"), "entities"),
    ],
    ids=range(12),
)
def test_art_that_cannot_be_had_gets_a_placeholder_and_a_warning(draw, name, data, words):
    card = draw(IMAGE, {"art": name}, files={"secret.png": saved(halves())} | ({name: data} if data else {}))
    assert card.kinds == ["missing-art"] and words in card.problems
    assert card.ink() == approx([10, 10, 50, 30], abs=0.4)
    assert card.ink("red") is None


def test_an_svg_may_hold_a_picture(draw):
    address = "data:image/png;base64," + base64.b64encode(saved(halves())).decode()
    card = draw(
        IMAGE,
        {"art": "a.svg"},
        files={"a.svg": SVG.format(f'<image href="{address}" width="20" height="10"/>')},
    )
    assert card.at(15, 20) == RED


@pytest.mark.parametrize("body", [IMAGE, '<icon name="{{ art }}"/>', '<text font="{{ art }}">a</text>'])
@pytest.mark.parametrize("absolute", [False, True])
def test_a_path_cannot_leave_the_workspace_unless_allowed(draw, body, absolute):
    Path("outside").mkdir()
    Path("outside/a.png").write_bytes(saved(halves()))
    cells = {"art": str(Path("outside/a.png").resolve()) if absolute else "../outside/a.png"}
    with pytest.raises(DesignError, match="outside the workspace"):
        draw(body, cells)
    assert draw(IMAGE, cells, settings='allow_folders = ["../outside"]').at(15, 20) == RED


@pytest.mark.parametrize("side", [8001, 60000])
def test_too_many_pixels_are_refused_unread(draw, side):
    png = bytearray(saved(halves()))
    png[16:24] = struct.pack(">II", side, side)
    png[29:33] = struct.pack(">I", zlib.crc32(png[12:29]))
    with pytest.raises(DesignError, match=r"a\.png: .* 64 million pixels"):
        draw(IMAGE, {"art": "a.png"}, files={"a.png": bytes(png)})


def test_an_svg_that_never_ends_is_stopped(draw, monkeypatch):
    monkeypatch.setattr(svg, "SECONDS", 0.5)
    noise = '<filter id="f"><feTurbulence numOctaves="999999" baseFrequency="1"/></filter>'
    with pytest.raises(DesignError, match=r"a\.svg: .* seconds"):
        draw(
            IMAGE,
            {"art": "a.svg"},
            files={"a.svg": SVG.format(f'{noise}<rect width="9" height="9" filter="url(#f)"/>')},
        )


@pytest.mark.parametrize("settled", [0, 3])
def test_art_replaced_by_a_file_of_the_same_size_and_time_prints_anew(draw, monkeypatch, settled):
    monkeypatch.setattr("designkit.graphics.digests._SETTLED", settled)
    red, blue = (saved(Image.new("RGB", (480, 240), colour), compress_level=0) for colour in (RED, BLUE))
    assert len(red) == len(blue)
    assert draw(IMAGE, {"art": "a.png"}, files={"a.png": red}).at(30, 20) == RED
    before = (path := Path("game/a.png")).stat()
    path.write_bytes(blue)
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert draw(IMAGE, {"art": "a.png"}).at(30, 20) == BLUE


def test_memory_does_not_grow_with_the_number_of_pictures():
    """The pictures are large beside the garbage that waits for a collection, which may come to a megabyte."""
    card = '<card><image src="{{ art }}" x="1" y="10" width="60" height="40"/></card>'

    def peak(count):
        noise = np.random.default_rng(count).integers(0, 256, (count, 480, 720, 3), dtype="uint8")
        files = {f"{n}.png": saved(Image.fromarray(noise[n]), compress_level=0) for n in range(count)}
        files["cards.csv"] = "name,art\n" + "".join(f"Card {n},{n}.png\n" for n in range(count))
        folder = write_game({**files, "card.xml.j2": card}, f"game{count}")
        tracemalloc.start()
        try:
            assert Path(designkit.print(folder)["files"][0]).stat().st_size > noise.size
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    designkit.print(write_game({"cards.csv": "name\nAce\n"}))  # imports are not measured
    assert peak(40) < peak(4) + 3 * 720 * 480 * 3


# The red, green and blue of three colour spaces in XYZ under D50, from their specifications.
SRGB = [(0.43607, 0.22249, 0.01392), (0.38515, 0.71687, 0.09708), (0.14307, 0.06061, 0.71410)]
ADOBE = [(0.60974, 0.31111, 0.01947), (0.20528, 0.62567, 0.06087), (0.14919, 0.06322, 0.74457)]
PROPHOTO = [(0.79767, 0.28804, 0.0), (0.13519, 0.71188, 0.0), (0.03134, 0.00009, 0.82491)]


def icc_profile(primaries, gamma):
    """Of a grey picture, where there are no primaries."""

    def xyz(values):
        return b"XYZ \0\0\0\0" + struct.pack(">3i", *(round(value * 65536) for value in values))

    white, curve = xyz((0.9642, 1, 0.8249)), struct.pack(">4s4xIH2x", b"curv", 1, round(gamma * 256))
    tags = {"wtpt": white} if primaries else {"wtpt": white, "kTRC": curve}
    for letter, primary in zip("rgb", primaries, strict=False):
        tags |= {f"{letter}XYZ": xyz(primary), f"{letter}TRC": curve}
    table, at = len(tags).to_bytes(4), 132 + 12 * len(tags)
    for name, data in tags.items():
        table += struct.pack(">4sII", name.encode(), at, len(data))
        at += len(data)
    space = b"RGB " if primaries else b"GRAY"
    header = struct.pack(">I4xI4s4s4s12x4s28x", at, 0x02100000, b"mntr", space, b"XYZ ", b"acsp") + white[8:]
    return header.ljust(128, b"\0") + table + b"".join(tags.values())


def linear(srgb):
    return ((np.array(srgb) / 255 + 0.055) / 1.055) ** 2.4


@pytest.mark.parametrize(("primaries", "gamma"), [(ADOBE, 2.2), (PROPHOTO, 1.8)])
@pytest.mark.parametrize(
    ("kind", "mode", "width"),
    [("JPEG", "RGB", 480), ("PNG", "RGB", 480), ("PNG", "RGBA", 900), ("WEBP", "RGB", 480)],
)
def test_a_colour_profile_is_converted(draw, primaries, gamma, kind, mode, width):
    green = (40, 170, 70)
    stored = np.linalg.solve(np.transpose(primaries), np.transpose(SRGB) @ linear(green)) ** (1 / gamma)
    image = Image.new(mode, (width, width // 2), tuple(round(255 * part) for part in stored))
    data = saved(image, kind, icc_profile=icc_profile(primaries, gamma), lossless=True, quality=100)
    assert draw(IMAGE, {"art": "a.png"}, files={"a.png": data}).at(30, 20) == approx(green, abs=6)


def test_a_grey_profile_is_converted_and_a_damaged_one_is_ignored(draw):
    grey = Image.new("L", (480, 240), round(255 * float(linear(128))))
    for profile, expected in [(icc_profile([], 1), 128), (icc_profile([], 1)[:140], 55)]:
        card = draw(IMAGE, {"art": "a.png"}, files={"a.png": saved(grey, icc_profile=profile)})
        assert card.at(30, 20) == approx((expected,) * 3, abs=2)
