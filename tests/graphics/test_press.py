import pytest
from PIL import Image, ImageCms
from pytest import approx

from designkit.graphics.colours import Colour, parse_colour
from designkit.graphics.profiles import SWOP
from designkit.printing.exports.shops.cmyk import Press


@pytest.fixture(scope="module")
def inks():
    return Press(None).setup.to_cmyk


@pytest.mark.parametrize("grey", [55, 63, 64, 128, 200, 255])
def test_small_grey_text_is_black_ink_that_prints_as_that_grey(inks, grey):
    *colours, black = inks(Colour(*[grey / 255] * 3))
    tint, screen = Image.new("CMYK", (1, 1), (0, 0, 0, round(black * 255))), ImageCms.createProfile("sRGB")
    seen = ImageCms.profileToProfile(
        tint, str(SWOP), screen, 1, "RGB", flags=ImageCms.Flags.BLACKPOINTCOMPENSATION
    )
    assert colours == [0, 0, 0] and seen.convert("L").getpixel((0, 0)) == approx(grey, abs=2)


@pytest.mark.parametrize("ink", ["black", "#22252b"])
def test_black_and_the_default_ink_are_solid(inks, ink):
    assert inks(parse_colour(ink, {})) == [0, 0, 0, 1]
