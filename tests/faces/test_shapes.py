import pytest
from PIL import ImageChops
from pytest import approx

from designkit.errors import DesignError
from designkit.graphics.raster import to_image
from designkit.graphics.sizes import card_size

RED, BLUE, WHITE = (255, 0, 0), (0, 0, 255), (255, 255, 255)


@pytest.mark.parametrize(
    ("body", "ink"),
    [
        ('<rect x="10" y="20" width="30" height="5" fill="red"/>', [10, 20, 40, 25]),
        ('<rect x="10%" y="25%" width="50%" height="1cm" fill="red"/>', [6, 20, 36, 30]),
        ('<rect x="50" y="1in" fill="red"/>', [50, 25.4, 60, 80]),
        ('<rect x="10" y="20" width="30" height="10" rotate="90" fill="red"/>', [20, 10, 30, 40]),
        ('<circle x="20" y="30" radius="5" fill="red"/>', [15, 25, 25, 35]),
        ('<circle cx="20" cy="30" r="5" stroke="red" stroke-width="2"/>', [14, 24, 26, 36]),
        ('<circle x="10" y="10" width="20" height="6" fill="red"/>', [10, 10, 30, 16]),
        ('<line x1="10" y1="30" x2="40" y2="30" stroke-width="2"/>', [9, 29, 41, 31]),
        ('<polygon points="10,10 50%,10 30,30 10,30" fill="red"/>', [10, 10, 30, 30]),
        ('<polygon x="10" y="10" width="20" height="30" sides="4" fill="red"/>', [10, 10, 30, 40]),
        ('<path x="20" y="20" d="M 0 0 Q 10 20 20 0 Z" fill="red"/>', [20, 20, 40, 30]),
        (
            '<group x="10" y="5" scale="2"><rect x="1" y="2" width="3" height="4" fill="red"/></group>',
            [12, 9, 18, 17],
        ),
        (
            '<group rotate="180"><rect x="5" y="5" width="10" height="5" fill="red"/></group>',
            [45, 70, 55, 75],
        ),
        (
            '<group x="9" y="9" width="9" height="9" clip="true"><circle radius="30" fill="red"/></group>',
            [9, 9, 18, 18],
        ),
    ],
)
def test_a_shape_lies_where_it_was_put(draw, body, ink):
    assert draw(body).ink() == approx(ink, abs=0.25)


@pytest.mark.parametrize(
    ("body", "red"),
    [
        ('<column y="10" gap="2"><rect height="5"/><rect height="5" fill="red"/></column>', [0, 17, 60, 22]),
        (
            '<column padding="5"><rect height="9"/><rect fill="red"/><rect height="1"/></column>',
            [5, 14, 55, 74],
        ),
        (
            '<column align="center" valign="bottom"><rect width="10" height="4" fill="red"/></column>',
            [25, 76, 35, 80],
        ),
        ('<column><rect max-height="10"/><rect fill="red"/></column>', [0, 10, 60, 80]),
        ('<row height="10"><rect grow="2"/><rect fill="red"/></row>', [40, 0, 60, 10]),
        (
            '<row height="10" align="spread"><rect width="5"/><circle radius="2" fill="red"/></row>',
            [56, 3, 60, 7],
        ),
        (
            '<row wrap="true" valign="top"><icon size="40"/><rect width="30" height="5" fill="red"/></row>',
            [0, 40, 30, 45],
        ),
        (
            '<column><row padding="1"><icon size="8"/></row><rect height="2" fill="red"/></column>',
            [0, 10, 60, 12],
        ),
    ],
)
def test_rows_and_columns_share_their_room(draw, body, red):
    assert draw(body).ink("red") == approx(red, abs=0.15)


def test_gradients_blend_and_fade(draw):
    across = draw('<card fill="linear(90, red, blue)"/>')
    assert across.at(15, 40) == approx((191, 0, 64), abs=4)
    glow = draw('<card fill="radial(red, blue 50%)"/>')
    assert glow.at(30, 40) == approx(RED, abs=4)
    assert glow.at(30, 62) == approx(BLUE, abs=4)
    fade = draw('<card fill="blue"><rect fill="linear(none, red)"/></card>')
    assert fade.at(30, 40) == approx((128, 0, 128), abs=4)


def test_a_group_fades_as_one_picture(draw):
    card = draw('<group opacity="50%"><rect height="50" fill="blue"/><rect y="30" fill="red"/></group>')
    assert card.at(30, 40) == approx((255, 128, 128), abs=2)
    assert draw('<rect fill="#0000ff80"/>').at(5, 5) == approx((127, 127, 255), abs=2)


def test_the_theme_names_colours_and_a_blank_cell_is_no_colour(draw):
    settings = '[theme.colours]\nfire = "#ff0000"'
    assert draw('<card fill="{{ hue }}"/>', {"hue": "Fire"}, settings=settings).at(5, 5) == RED
    assert draw('<card fill="{{ hue }}"/>', {"hue": ""}).at(5, 5) == WHITE


@pytest.mark.parametrize(
    ("body", "bleeding", "clear"),
    [
        ('<card fill="red"/>', [(-2.5, -2.5), (62.5, 82.5)], []),
        ('<rect height="10" radius="3" fill="red"/>', [(-2.5, -2.5), (62.5, 9)], [(-2, 11), (30, 82)]),
        ('<rect x="1" y="1" width="20" height="20" fill="red"/>', [], [(-1, 10), (10, -1)]),
        ('<group rotate="180"><rect width="20" height="9" fill="red"/></group>', [(62.5, 82.5)], [(-1, -1)]),
        ('<polygon points="0,0 30,0 0,30" fill="red"/>', [(-2.5, -2.5), (-2, 25), (25, -2)], [(-2, 33)]),
        ('<line x1="0" y1="40" x2="20" y2="40" stroke="red" stroke-width="2"/>', [(-2.5, 40)], [(62, 40)]),
        ('<rect stroke="red" stroke-width="2" radius="4"/>', [(-2.5, 40), (-2.5, -2.5)], [(2, 40)]),
    ],
)
def test_what_touches_the_edge_bleeds_and_the_trimmed_card_is_the_same(draw, body, bleeding, clear):
    card = draw(body)
    assert [card.at(*point, bleed=3) for point in bleeding + clear] == [RED] * len(bleeding) + [WHITE] * len(
        clear
    )
    trimmed = card.image(bleed=3).crop((30, 30, 630, 830))
    assert ImageChops.difference(trimmed, card.image()).convert("L").getextrema()[1] < 8


@pytest.mark.parametrize(("shape", "area"), [("round", 3.1416 * 15**2), ("hex", 0.866 * 30**2)])
def test_tokens_have_their_shape(draw, shape, area):
    token = draw('<card fill="red"/>', size="30mm", shape=shape)
    assert sum(token.image().getchannel("A").histogram()[128:]) / 100 == approx(area, rel=0.01)
    assert token.at(-1.5, token.face.height / 2, bleed=2) == RED


def test_images_have_exactly_the_pixels_asked_for(draw):
    face = draw('<card fill="red"/>', size="poker").face
    assert to_image(face).size == (750, 1050)
    image = to_image(face, bleed=3.048, pixels=(822, 1122))
    assert (image.mode, image.size, image.getcolors()) == ("RGB", (822, 1122), [(822 * 1122, RED)])


@pytest.mark.parametrize(
    ("text", "size"),
    [
        ("Poker", (63.5, 88.9)),
        ("mini euro", (44, 67)),
        ("tarot landscape", (120.65, 69.85)),
        ("63x88mm", (63, 88)),
        ("2.5 × 3.5 in", (63.5, 88.9)),
        ("6,3x8,8cm", (63, 88)),
        ("25mm", (25, 25)),
    ],
)
def test_card_sizes(text, size):
    assert card_size(text) == approx(size)


@pytest.mark.parametrize(
    ("text", "remedy"), [("pocker", "'poker'"), ("2.5x3.5", "inches"), ("9000mm", "600")]
)
def test_a_wrong_size_says_what_to_write(text, remedy):
    with pytest.raises(DesignError, match=remedy):
        card_size(text)
