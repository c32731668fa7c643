"""Where lines break."""

from itertools import groupby, product

import pytest
from hypothesis import given
from hypothesis import strategies as st
from uniseg.linebreak import line_break_breakables

from designkit.graphics.sizes import POINT
from designkit.text.breaks import break_points
from designkit.text.fonts import built_in_families, typeface
from designkit.text.lines import wrap
from designkit.text.markup import Span
from designkit.text.paragraphs import TypeStyle, to_paragraphs
from designkit.text.placing import place_line


def lines(text, ems, lang="en", **how):
    style = TypeStyle(typeface(built_in_families()["Fira Sans"], lang=lang))
    return wrap(to_paragraphs((Span(text),), style), ems, **how)


def words(*arguments, **how):
    return [
        line.paragraph.text[line.start : line.end].strip(" \xad") + "-" * line.hyphenated
        for line in lines(*arguments, **how)
    ]


@pytest.mark.parametrize(
    ("text", "parts"),
    [
        ("a well-known cat", "a |well-|known |cat"),
        ("gain +3 \U000f04e5 or X \ufffc now", "gain |+3 \U000f04e5 |or |X \ufffc |now"),
        ("★ 2 ⚔️ 10 ♥", "★ |2 ⚔️ |10 ♥"),
        ("★ 2 ⚔️ 10 each", "★ 2 |⚔️ 10 |each"),
        ("gets +1/+1 for 2–6 turns", "gets |+1/+1 |for |2–6 |turns"),
        ("ten\xa0coins ! Oui", "ten\xa0coins ! |Oui"),
        ("die „Karte“ und « la carte »", "die |„Karte“ |und |« la |carte »"),
        ("抽两张「牌」。好", "抽|两|张|「牌」。|好"),
        ("チャンスだ、OK", "チャ|ン|ス|だ、|OK"),
        ("카드를 뽑는다", "카드를 |뽑는다"),
        ("ผู้เล่นต้องทิ้งการ์ด", "ผู้|เล่น|ต้อง|ทิ้ง|การ์ด"),
        ("ผู้\u2060เล่น", "ผู้\u2060เล่น"),
        ("ผู้เล่น\u200bต้องทิ้ง", "ผู้เล่น\u200b|ต้องทิ้ง"),
    ],
)
def test_where_a_line_may_break(text, parts):
    points = break_points(text)
    assert "".join("|" * (at in points) + letter for at, letter in enumerate(text)) == parts


PARTS = [
    ["", *'("“«'],
    "aÉя7",
    ["", *"aÉя7"],
    ["", *map("".join, product("'’.", "aя"))],
    ["", *".,!%"],
    ["", *')"”“»'],
]
WORD = st.sampled_from(list(map("".join, product(*PARTS)))) | st.sampled_from("×·&!«»")


@given(st.lists(WORD, min_size=1, max_size=8))
def test_the_short_cuts_for_plain_words_agree_with_unicodes_rules(tokens):
    text = " ".join(tokens)
    assert break_points(text) == [
        at for at, allowed in enumerate(line_break_breakables(text)) if allowed and at
    ]


@pytest.mark.parametrize(
    ("text", "ems", "lang", "expected"),
    [
        ("Versicherungsgesellschaft", 8, "de", ["Versicherungsge-", "sellschaft"]),
        ("Versicherungs\xadgesellschaft", 8, "de", ["Versicherungs-", "gesellschaft"]),
        ("Versicherungs\xadgesellschaft", 20, "de", ["Versicherungs\xadgesellschaft"]),
        ("достопримечательность", 7, "en", ["достоприме-", "чательность"]),
        ("desarrollo", 3.3, "es", ["desa-", "rrollo"]),
        ("a wonderful day", 5, "en", ["a", "wonderful", "day"]),
        ("mmmmmmmm", 3.6, "xx", ["mmmm", "mmmm"]),
    ],
)
def test_a_word_is_hyphenated_by_its_language_only_when_it_must_be(text, ems, lang, expected):
    assert words(text, ems, lang) == expected


def test_a_template_may_ask_for_full_lines(draw):
    body = '<text x="4" y="4" width="16" size="10" hyphenate="{}">a wonderful day</text>'
    assert "wonderful" in draw(body.format("false")).text
    assert "wonderful" not in draw(body.format("true")).text


PIECES = [
    "word",
    " ",
    " ",
    "fi",
    "\xad",
    "-",
    "שלום",
    "لا",
    "क्षि",
    "ที่",
    "(",
    ")",
    "12",
    "\n",
    "é",
    "\u200d",
    "👍🏽",
]


@given(st.lists(st.sampled_from(PIECES), max_size=25), st.floats(3, 12))
def test_no_letter_is_lost_and_no_line_is_too_long(pieces, ems):
    text, set_lines = "".join(pieces), lines("".join(pieces), ems)
    placed = [place_line(line, 1, 0, 0)[0] for line in set_lines]
    printed = "".join(glyph.text for runs in placed for run in runs for glyph in run.glyphs)
    assert sorted(filter(str.isalnum, printed)) == sorted(filter(str.isalnum, text))
    for line, runs in zip(set_lines, placed, strict=True):
        assert line.width <= ems + 0.01
        assert sum(glyph.advance for run in runs for glyph in run.glyphs) <= ems + 0.4


def test_a_long_word_breaks_at_its_soft_hyphens_and_stays_legible(draw):
    word = "Binnen|schiff|fahrts|versicherungs|gesellschafts|haupt|verwaltungs|stelle".replace("|", "\xad")
    card = draw(
        '<text x="4" y="4" width="50" size="11" min-size="4">{{ text }}</text>', {"text": f"An die {word}."}
    )
    runs = card.face.marks[0].runs
    texts = [
        "".join(g.text for run in line for g in run.glyphs) for _, line in groupby(runs, lambda run: run.y)
    ]
    assert card.kinds == [] and runs[0].size == pytest.approx(11 * POINT)
    assert len(texts) > 1 and all(text.endswith("-") for text in texts[:-1])
    assert all(text[:-1].split()[-1].endswith(tuple(word.split("\xad"))) for text in texts)
    assert "".join(texts).replace("-", "") == f"An die {word}.".replace("\xad", "")


@pytest.mark.parametrize(
    "word", ["Donaudampfschifffahrtsgesellschaftskapitänswitwenrentenauszahlung", "x7" * 35]
)
def test_a_long_word_without_them_does_not_make_the_type_illegible(draw, word):
    card = draw(f'<text x="4" y="4" width="50" size="11" min-size="4">Pay the {word} at once.</text>')
    assert card.kinds == [] and card.ink()[2] <= 54.1
