import pytest
from hypothesis import given
from hypothesis import strategies as st

from designkit.graphics.colours import Colour
from designkit.text.markup import Span, parse_markup

RED = Colour(1, 0, 0)


def spans(text):
    return parse_markup(text, {"cat": "@"}.get, {"red": RED}.get)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a **b** *c*", [Span("a "), Span("b", bold=True), Span(" "), Span("c", italic=True)]),
        ("***a***", [Span("a", True, True)]),
        ("**a *b***", [Span("a ", True), Span("b", True, True)]),
        ("<B>a<i>b</B></i>", [Span("a", True), Span("b", True, True)]),
        (r"a\n**b**<br/>c", [Span("a\n"), Span("b", True), Span("\nc")]),
        ("次の**敵**を", [Span("次の"), Span("敵", True), Span("を")]),
        ("ו**הקלף**", [Span("ו"), Span("הקלף", True)]),
        ("é{cat}<color=red>{cat}</color>", [Span("é@"), Span("@", colour=RED)]),
    ],
)
def test_markup(text, expected):
    assert spans(text) == expected


@pytest.mark.parametrize(
    "text",
    [
        "2*3*4",
        "2 * 3 * 4",
        "5* or 6*",
        "****",
        "**open",
        "<b>open",
        "</i>",
        "<Fire>",
        "R&D",
        "{{cat}}",
        "{dog}",
        "<color=nope>a</color>",
        "*/*2",
    ],
)
def test_all_else_is_as_typed(text):
    assert spans(text) == [Span(text)]


@given(
    st.lists(
        st.sampled_from(["*", "**", "***", " ", "7", "<b>", "</b>", "<color=red>", "</color>", "{", "}"])
    )
)
def test_markup_never_loses_a_word(parts):
    text = "".join(parts)
    assert "".join(span.text for span in spans(text)).count("7") == text.count("7")
