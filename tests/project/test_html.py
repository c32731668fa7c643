import pytest

from designkit.project.markup import from_html, plain_text


@pytest.mark.parametrize(
    ("cell", "markup"),
    [
        ("<strong>Block</strong> 2 &amp; <EM>draw</EM>&nbsp;1&#46;", "<b>Block</b> 2 & <i>draw</i>\xa01."),
        (
            "<p>Choose:</p>\n<ul>\n<li>Burn</li><li>Freeze</ul>Then stop",
            "Choose:\n•\xa0Burn\n•\xa0Freeze\nThen stop",
        ),
        ("<ol><li>Draw</li><li>Play</li></ol>", "1.\xa0Draw\n2.\xa0Play"),
        ("<img class='i' src='icons/gold coin.png'/><img src=a.svg>", "{icons/gold coin.png}{a.svg}"),
        ('<font size=1 color="red">hot</font>', "<color=red>hot</color>"),
        ('<span style="font-weight: bold; color: #0a0">x</span>', "<color=#0a0><b>x</b></color>"),
        ('<span style="background-color: red"><a href="x">y</a></span>', "y"),
        ("[b]Hit[/b] [color=red]2[/color] [img]a.png[/img]", "<b>Hit</b> <color=red>2</color> {a.png}"),
    ],
)
def test_common_html_becomes_card_markup(cell, markup):
    assert from_html(cell) == markup


@pytest.mark.parametrize(
    "cell",
    ["<Fire>", "R&D; &foo;", "{{ 7*7 }}", "1 < 2 > 0", "Pay <A><U><P>", "[B] or [i]", "<color=red>a</color>"],
)
def test_all_else_stays_as_typed(cell):
    assert from_html(cell) == cell


def test_plain_text_has_no_markup():
    assert plain_text(
        "<strong>Big</strong> **Bad** <color=red>Wolf</color><img src='a.png'> &amp; 2*3*4"
    ) == ("Big Bad Wolf & 2*3*4")
