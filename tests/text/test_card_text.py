import pytest
from pytest import approx

WORDS = "Draw a card and then discard a card. " * 6
BOX = 'x="10" y="10" width="40" height="20"'


@pytest.mark.parametrize(
    "cell", ["2*3*4 R&D <Fire> {{ 7*7 }} =1+1", '"/></text><rect/>', "&nope; & <!-- x --> ]]>", "{% if %}"]
)
def test_a_cell_is_only_ever_text(draw, cell):
    assert draw('<text x="4" y="4" size="7">{{ text }}</text>', {"text": cell}).text == cell


def test_the_templates_own_text_is_as_forgiving_as_a_cell(draw):
    card = draw('<text x="4" y="4">R&D <Fire> 1 < 2<br><b>one</b>\n      line<!-- not <b>this</b> --></text>')
    assert card.text == "R&D <Fire> 1 < 2\none line"


def test_stars_round_a_cell_are_bold_whatever_it_holds(draw):
    assert draw('<text x="4" y="4">**{{ a }}** **{{ b }}** end</text>', {"a": "A*", "b": ""}).text == "A* end"


def test_line_ends_in_a_cell_are_kept(draw):
    assert draw('<text x="4" y="4">{{ text }}</text>', {"text": "a\nb\\nc<br>d"}).text.split("\n") == list(
        "abcd"
    )


@pytest.mark.parametrize(
    ("how", "side", "where"),
    [
        ('align="left"', 0, 10),
        ('align="right"', 2, 50),
        ('valign="top"', 1, 10.7),
        ('valign="bottom"', 3, 29.3),
    ],
)
def test_text_aligns(draw, how, side, where):
    assert draw(f'<text {BOX} size="10" {how}>HIH</text>').ink()[side] == approx(where, abs=0.45)


def test_text_centres_both_ways_and_is_measured_in_points(draw):
    left, top, right, bottom = draw(f'<text {BOX} size="36" align="center" valign="middle">HIH</text>').ink()
    assert ((left + right) / 2, (top + bottom) / 2) == approx((30, 20), abs=0.15)
    assert bottom - top == approx(36 / 72 * 25.4 * 0.689, abs=0.2)  # Fira Sans's capitals


@pytest.mark.parametrize(
    "body",
    [
        f'<text {BOX} size="20" min-size="6">{WORDS}</text>',
        f'<text {BOX} size="40">Antidisestablishmentarianism</text>',
        f'<text {BOX} size="9">{"w" * 120}</text>',
        f'<column {BOX} gap="1" size="20"><text>{WORDS[:74]}</text><text>{WORDS[:37]}</text></column>',
        f'<row {BOX} gap="2"><text size="20">{WORDS[:37]}</text><text size="20">{WORDS[:74]}</text></row>',
    ],
)
def test_text_shrinks_into_its_box_and_is_all_there(draw, body):
    card = draw(body)
    left, top, right, bottom = card.ink()
    assert card.kinds == []
    assert min(left, top) >= 9.9 and right <= 50.1 and bottom <= 30.1
    assert right - left > 30
    assert card.text.count("w") == body.count("w") - body.count("width") - 2 * body.count("<row")


@pytest.mark.parametrize(
    ("body", "kind", "words"),
    [
        (f'<text {BOX} size="12" min-size="12">{WORDS}</text>', "overflow", "too tall"),
        (f'<text {BOX} wrap="false">{WORDS[:55]}</text>', "overflow", "too wide"),
        (
            f"<column {BOX}><text>{WORDS}</text><text>{WORDS}</text></column>",
            "overflow",
            "the column with “Draw",
        ),
        ('<text x="50" y="9" width="40">Off the card</text>', "overflow", "cut off"),
        (f'<group {BOX} clip="true"><text y="-2">Clipped</text></group>', "overflow", "cut off"),
        (f'<text {BOX} size="5">Tiny</text>', "small-type", "5.0 pt"),
        (f'<group {BOX} scale="0.5"><text size="8">Tiny</text></group>', "small-type", "4.0 pt"),
        ('<text x="1.5" y="20">Edge</text>', "safe-margin", "1.5 mm"),
        ('<group rotate="180"><text x="1.5" y="20">Edge</text></group>', "safe-margin", "1.5 mm"),
        (f"<text {BOX}>⯑</text>", "missing-glyph", "⯑ (U+2BD1)"),
        (f"<text {BOX}>{{swrod}}</text>", "missing-icon", "'sword'"),
        ('<icon name="swrod"/>', "missing-icon", "'sword'"),
    ],
)
def test_each_problem_is_reported_with_its_card(draw, body, kind, words):
    card = draw(body)
    assert card.kinds == [kind]
    assert card.problems.startswith("Ace: ") and words in card.problems


def test_text_that_overflows_is_still_printed(draw):
    card = draw(f'<text {BOX} size="12" min-size="12">{WORDS}</text>')
    assert card.text.split() == WORDS.split()
    assert [box.overflows for box in card.face.boxes] == [True]


@pytest.mark.parametrize("before", ["H", "é", "Ż", "Щ", ""])
def test_an_icon_sits_on_the_baseline_after_any_letter(draw, before):
    card = draw(f'<text {BOX} size="30">{before}<color=red>{{square}}</color><color=blue>H</color></text>')
    icon, letter = card.ink("red"), card.ink("blue")
    assert icon[3] == approx(letter[3], abs=0.15)
    assert 0 < letter[0] - icon[2] < 3


def test_outline_shadow_and_gradient(draw):
    plain = draw(f'<text {BOX} size="40">H</text>').ink()
    effects = 'outline="red" outline-width="1" shadow="blue" shadow-offset="3 2" color="linear(lime, yellow)"'
    card = draw(f'<text {BOX} size="40" {effects}>H</text>')
    assert card.ink("red") == approx([plain[0] - 1, plain[1] - 1, plain[2] + 1, plain[3] + 1], abs=0.2)
    assert card.ink("blue")[2:] == approx([plain[2] + 4, plain[3] + 3], abs=0.2)
    assert card.ink("lime")[3] < card.ink("yellow")[1]
