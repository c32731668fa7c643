import re
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from workbench import ROOT, words_in, write_game

import designkit
from designkit.errors import DesignError
from designkit.faces.layout.attributes import ELEMENTS
from designkit.faces.templates import limited_environment
from designkit.faces.templates.sandbox import Sandbox

# The lines before a fault write many lines, or none, so that the output's line is not the template's.
BEFORE = "<card>\n{% for n in range(7) %}\n<rect/>\n{% endfor %}{# a\ncomment #}<text>{{ text }}</text>\n"


@pytest.mark.parametrize(
    ("fault", "cause", "remedy"),
    [
        ("{{ nmae }}", "no column 'nmae'", "'name'"),
        ("{{ card.txet }}", "no column 'txet'", "'text'"),
        ("{{ options.hand }}", "options has no 'hand'", "game.toml"),
        ("{{ name + 1 }}", "concatenate", "| int"),
        ("{{ 1 / 0 }}", "division by zero", "this line"),
        ('{% include "gone.j2" %}', "no template 'gone.j2'", "beside"),
        ("<rectt/>", "no element <rectt>", "'rect'"),
        ('<rect widht="3"/>', "no attribute 'widht'", "'width'"),
        ('<rect x="{{ name }}"/>', '<rect x="Ace">: this is not a length', "millimetres"),
        ('<rect width="-3"/>', "out of range", "between 0"),
        ('<rect fill="grene"/>', "not a colour", "'green'"),
        ('<text align="rigth"/>', "choices", "'right'"),
        ('<text font="Nope"/>', "no font 'Nope'", "fonts folder"),
        ('<path d="L 1"/>', "not a path", "SVG"),
        ("<polygon/>", "no shape", "points or sides"),
        ("<rect x=3/>", "XML is broken", 'name="value"'),
        ('<rect x="1" x="2"/>', "duplicate attribute", "once"),
        ("<rect>\n\n<rect/>", "<rect> is not closed", "/>"),
        ("<group>\n\n", "<group> is not closed", "</group>"),
        ("<text>one\n<text>two</text>", "<text> is not closed", "</text>"),
        ("stray", "outside any <text>", "<text>"),
    ],
)
def test_a_fault_names_its_file_line_card_cause_and_remedy(draw, fault, cause, remedy):
    with pytest.raises(DesignError) as caught:
        draw(f"{BEFORE}{fault}\n</card>", {"text": "a\nb\nc"})
    error = caught.value
    assert error.place.endswith("card.xml.j2, line 6")
    assert cause in error.cause and "card 'Ace'" in error.cause and remedy in error.remedy


@pytest.mark.parametrize("fault", ["{{ nope }}", '<rect fill="nope"/>', "{% if %}"])
def test_a_fault_in_a_macro_names_the_macros_file(draw, fault):
    files = {"parts.j2": f"{{% macro part() %}}\n<rect/>\n{fault}\n{{% endmacro %}}"}
    with pytest.raises(DesignError, match=r"parts\.j2, line 3"):
        draw('{% from "parts.j2" import part %}<card>{{ part() }}</card>', files=files)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_template_as_notepad_saves_it(draw, encoding):
    text = (
        '<?xml version="1.0" encoding="UTF-8"?>\r\n<card>\r\n<text x="5" y="5">Żółć\r\nok</text></card>\r\n'
    )
    assert draw(None, files={"card.xml.j2": text.encode(encoding)}).text == "Żółć ok"


def test_what_a_template_sees(draw):
    names = "mana_cost card['+Cards'] card.name game.title options.hand this.number this.total this.width"
    body = "".join(f"{{{{ {name} }}}} " for name in names.split())
    cells = {"count": "3", "Mana cost": "007", "+Cards": "+1"}
    card = draw(
        f'<text x="4" y="4">{body}</text>', cells, settings='title = "T"\n[options]\nhand = 5', number=2
    )
    assert card.text == "007 +1 Ace T 5 2 3 60.0"
    assert card.face.numbered


def test_a_column_may_share_its_name_with_something_built_in(draw):
    body = (
        '<text x="4" y="4">{{ range }} {{ range(3) | sum }} {{ card }} {{ card.range }} {{ options }}</text>'
    )
    assert draw(body, {"Range": "far", "Card": "7", "Options": "a|b"}).text == "far 3 7 far a|b"


def test_a_number_is_added_where_the_template_shows_none(draw):
    assert draw("", {"count": "3"}).text == ""
    card = draw("", {"count": "3"}, number=2)
    assert card.text == "2/3" and card.kinds == [] and not card.face.numbered


def test_languages(draw):
    body = '<text>{{ name }} {{ this.original.name }} {{ game.lang }} {{ "Cost" | translate }}</text>'
    settings = 'languages = ["en", "es"]\n[words.es]\nCost = "Coste"'
    assert draw(body, {"name_es": "As"}, settings=settings, lang="es").text == "As Ace es Coste"


def test_a_regional_language_falls_back_on_the_words_of_its_base(draw):
    settings = '[words.es]\nCost = "Coste"\nCar = "Coche"\n[words.es-MX]\nCar = "Carro"'
    body = '<text>{{ "Cost" | translate }} {{ "Car" | translate }}</text>'
    assert draw(body, settings=settings, lang="es-MX").text == "Coste Carro"


def test_kept_code_holds_nothing_of_the_theme(draw):
    body = """<card fill="{{ 'accent' | darken(0) }}"/>"""
    colours = [draw(body, settings=f'[theme]\naccent = "{name}"').at(5, 5) for name in ("red", "blue")]
    assert colours == [(255, 0, 0), (0, 0, 255)]


DOUBLING = "{% set n = namespace(x=START) %}{% for _ in range(99) %}{% set n.x = NEXT %}{% endfor %}"


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("{% for a in range(99999) %}{% for b in range(99999) %}{% endfor %}{% endfor %}", "steps"),
        ("{% macro f(n) %}{{ f(n - 1) ~ f(n - 1) if n }}{% endmacro %}{{ f(60) }}", "steps"),
        ("{% macro f() %}{{ f() }}{% endmacro %}{{ f() }}", "nests too deeply"),
        ("{% for a in range(10 ** 9) %}{% endfor %}", "counts too far"),
        ("{% for a in range(999) %}" + "x" * 999 + "{% endfor %}", "characters"),
        ('{{ "a" * 10 ** 10 }}', "characters"),
        ("{{ 9 ** (9 ** 9) }}", "characters"),
        ('{{ "a" | center(10 ** 10) }}', "characters"),
        ('{{ "%9999999999s" % 1 }}', "characters"),
        ('{{ "{:9999999999}".format(1) }}', "characters"),
        ('{{ range(9999) | join("a" * 9999) }}', "characters"),
        (DOUBLING.replace("START", "'a'").replace("NEXT", "n.x ~ n.x"), "characters"),
        (DOUBLING.replace("START", "1").replace("NEXT", "[n.x, n.x]"), "characters"),
        (DOUBLING.replace("START", "9").replace("NEXT", "n.x * n.x"), "characters"),
        ("{% for a in range(10001) %}<rect/>{% endfor %}", "10,000 elements"),
        ("<group>" * 40, "nest at most"),
        ('{{ "".__class__ }}', "may not"),
        ("{{ card._values }}", "may not"),
        ('{% include "../secret.txt" %}', "no template"),
        ('<!DOCTYPE card [<!ENTITY a SYSTEM "../secret.txt">]><card><text>&a;</text></card>', "entities"),
    ],
    ids=range(20),
)
def test_limits(draw, monkeypatch, body, cause):
    monkeypatch.setattr(limited_environment, "MAX_STEPS", 20_000)
    monkeypatch.setattr(limited_environment, "MAX_SIZE", 200_000)
    Path("secret.txt").write_text("<text>secret</text>")
    with pytest.raises(DesignError, match=f"line 1: .*{cause}"):
        draw(body)


def test_a_slow_template_is_stopped():
    folder = write_game({"slow.j2": "{% for a in range(99999) %}{{ wait() }}{% endfor %}"})
    box = Sandbox([folder], autoescape=False, seconds=0.05)
    with pytest.raises(DesignError, match="runs for more than"):
        box.render(folder / "slow.j2", {"wait": lambda: sum(range(50_000))})


VALUES = [
    "0",
    "1",
    "7.5",
    "50%",
    "100%",
    "-4",
    "9999",
    "red",
    "linear(red, none)",
    "true",
    "cat",
    "center",
    "1 2",
    "0,0 9,0 0,0",
    "M 0 0 L 1 1",
    "",
]


@st.composite
def elements(draw, depth=0):
    tag = draw(st.sampled_from(sorted(set(ELEMENTS) - {"card"})))
    values = draw(
        st.dictionaries(st.sampled_from(sorted(ELEMENTS[tag])), st.sampled_from(VALUES), max_size=2)
    )
    inside = draw(st.text("ab *{}<&\n", max_size=9)) if tag == "text" else ""
    if tag in ("group", "row", "column") and depth < 3:
        inside = "".join(draw(st.lists(elements(depth + 1), max_size=3)))
    return f"<{tag} {' '.join(f'{name}={value!r}' for name, value in values.items())}>{inside}</{tag}>"


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(elements())
def test_any_template_draws_or_is_refused_with_a_message(draw, body):
    with suppress(DesignError):
        assert draw(body).image().size == (600, 800)


def test_the_manuals_example_prints_without_a_problem():
    page = (ROOT / "docs" / "templates.md").read_text(encoding="utf-8")
    files = dict(re.findall(r"`([\w.]+)`:\n\n```\w*\n(.*?)```", page, re.DOTALL)[:2])
    assert list(files) == ["cards.csv", "card.xml.j2"]
    write_game(files, "spells")
    assert not designkit.check("spells")["problems"] and designkit.print("spells")["cards"] == 6


def test_the_manual_lists_the_whole_vocabulary():
    page = (ROOT / "docs" / "templates.md").read_text(encoding="utf-8")
    assert [name for name in {*ELEMENTS}.union(*ELEMENTS.values()) if f"`{name}`" not in page] == []


@pytest.mark.parametrize("folder", ["Ann's games", "{old} games"])
def test_a_folders_name_is_no_part_of_a_templates_code(folder):
    files = {
        "cards.csv": "name\nOtter\n",
        "card.xml.j2": '{% from "parts.j2" import hi %}<card><text>{{ hi() if name }}</text></card>',
        "parts.j2": "{% macro hi() %}Hello{% endmacro %}",
    }
    assert "Hello" in words_in(designkit.print(write_game(files, f"{folder}/game"))["files"][0])
