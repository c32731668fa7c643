import io
import re
import tomllib
from pathlib import Path

import pytest
from PIL import Image
from workbench import ROOT, give_playing_time, real_list, run_here, write_game

from designkit import DesignError
from designkit.rulebooks.figures.inventory import with_ranges
from designkit.rulebooks.template_functions import TemplateFunctions

CARDS = """
    name,count,kind,cost,text,name_es,text_es
    Ant,3,bug,1,Lifts things.,Hormiga,Levanta cosas.
    Bee,2,bug,10,Stings once.,Abeja,
    Cod,4,fish,2,,Bacalao,
    Dodo,0,bird,3,Is gone.,,
"""
SETTINGS = """
    title = "Zoo"
    players = [2, 3]
    languages = ["en", "es"]
    [modes.calm]
    options = { hand = 5, goal = { 2 = 20, 3 = 15 } }
    [modes.wild]
    options = { hand = 7 }
"""
BLANK_CARDS = {"card.xml.j2": "<card/>", "back.xml.j2": "<card/>"}  # so that all text is the book's own


def zoo(template=None, settings=""):
    files = {"cards.csv": CARDS, "game.toml": SETTINGS + f"    {settings}", **BLANK_CARDS}
    return files | ({"rulebook.md.j2": template} if template else {})


@pytest.mark.parametrize(
    ("template", "text"),
    [
        ("{{ total() }} {{ total('Ant') }} {{ total(\"kind == 'bug'\") }} {{ total('Dodo') }}", "9 3 5 0"),
        ("{{ options.hand }} {{ option('hand', 'wild') }} {{ option('goal', players=3) }}", "5 7 15"),
        ("{{ options.goal }}; {{ modes.calm.options.goal[2] }}", "20 with 2 players, 15 with 3 players; 20"),
        ("{{ option_table({'goal': 'To win', 'hand': 'Hand'}) }}", "Players 2 3 To win 20 15 Hand 5 5"),
        (
            "{{ cards(order='cost') | listed }}; {{ values('cost') | listed('or') }}",
            "Ant, Cod and Bee; 1, 2 or 10",
        ),
        (
            "{{ cards(kind='fish') | listed }} {{ card('cost > 5').text }} {{ players() }}",
            "Cod Stings once. 2–3",
        ),
        (
            "{{ has('Ant') }} {{ has('Dodo') }} {{ has('Yeti') }} {{ has('cost > 99') }}",
            "True False False False",
        ),
        (
            "{{ components(by='kind', labels={'bug': 'Bugs'}) }}",
            "Bugs · 5 cards 3 × Ant, 2 × Bee Fish · 4 cards 4 × Cod",
        ),
        ("{{ glossary() }}", "Ant Lifts things. Bee Stings once."),
        ("{{ glossary('Cod', column='kind') }}", "Cod fish"),
        ("{{ row(['Ant', 'Dodo', 'Bee'], labels=['x', 'y'], caption='Two') }}", "x y Two"),
        ("{{ face('Ant', {'Its cost': (5, 5), 'Its art': ('90%', '50%')}) }}", "1 2 1 Its cost 2 Its art"),
        ("{% macro loud(x) %}**{{ x }}**{% endmacro %}{{ loud('a_b_') }} <!-- no --> 2 * 3", "a_b_ 2 * 3"),
        ("> [!TIP]\n> Go *on*.\n\n3. three\n4. four", "Tip Go on. 3 three 4 four"),
    ],
)
def test_vocabulary(book, template, text):
    assert f"BEGIN {text} END" in book(zoo(f"BEGIN\n\n{template}\n\nEND")).text


@pytest.mark.parametrize(
    "cell",
    ["# 1", "a|b", "<Fire>", "{{ 7*7 }}", "R&D &nope;", "2*3*4", "- _x_ [a](b) `c` \\", "Żółć 'q'", "1. ---"],
)
def test_cells_print_as_typed(book, cell):
    template = """
        {% set c = cards()[0] %}
        {{ c.name }}

        ## {{ c.name }}
        |x|y|
        |-|-|
        |{{ c.name }}|{{ "" ~ c.text }}|

        {{ row(c, caption=c.name) }} {{ components() }} {{ components(by="text") }} {{ glossary() }}
    """
    made = book(
        {"cards.csv": f'name,count,text\n"{cell}",1,"{cell}"\n', "rulebook.md.j2": template, **BLANK_CARDS}
    )
    assert made.text.count(cell) == 10


@pytest.mark.parametrize(
    ("line", "cause", "remedy"),
    [
        ("{{ total('Amt') }}", "Amt", "Ant"),
        ("{{ fan(['Ant', 'Yeti']) }}", "Yeti", "Ant"),
        ("{{ total(\"kind == 'fsh'\") }}", "No card matches", ""),
        ("{{ has('knd == 1') }}", "knd", "kind"),
        ("{{ options.hands }}", "hands", "hand"),
        ("{{ option('goal', 'wild') }}", "no option 'goal' in the mode 'wild'", "hand"),
        ("{{ option('goal', players=9) }}", "9 players", ""),
        ("{{ option('hand', 'mild') }}", "mild", "wild"),
        ("{{ components(by='kinds') }}", "kinds", "kind"),
        ("{{ card('Ant').txt }}", "txt", "text"),
        ("{{ glosary() }}", "glosary", "glossary"),
        ("{{ row('Ant', title='x') }}", "title", "caption"),
        ("{{ row('Ant', mark='maybe') }}", "maybe", "yes"),
        ("{{ face('Ant', {'x': (500, 1)}) }}", "not a point", "millimetres"),
        ("{{ example() }}", "no rules.py", "has_rules"),
        ("{{ setup_table(players=9) }}", "not 9", ""),
        ("{{ row('Ant')._block }}", "may not", ""),
        ("{% for n in range(9999) %}{{ components() }}{% endfor %}", "1,000 figures", "loop"),
        ("{% if %}", "expression", ""),
        ("![x](gone.png)", "gone.png", "art/"),
        ("## See {{ row('Ant') }}", "figure", "line of its own"),
    ],
)
def test_a_fault_names_its_line(book, line, cause, remedy):
    with pytest.raises(DesignError) as caught:
        book(zoo(f"One\n\n{line}\n"))
    assert caught.value.place.endswith("rulebook.md.j2, line 3")
    assert cause in caught.value.cause
    assert remedy in caught.value.remedy


def test_a_broken_template_leaves_the_earlier_rulebook(book):
    path = book(zoo("Fine")).path
    before = path.read_bytes()
    done = run_here("rulebook", write_game(zoo("{{ total('Yeti') }}")))
    assert (done.returncode, path.read_bytes()) == (1, before)
    assert "line 1" in done.stderr


def test_a_bad_size_is_blamed_on_its_line(book):
    with pytest.raises(DesignError, match=r"game\.toml, line 2: 'huge' is not a card size"):
        book({"game.toml": '[print]\nsize = "huge"'})


def test_output_never_replaces_a_file_of_the_game(book):
    with pytest.raises(DesignError, match="one of the game's own files"):
        book(zoo(), output="game/cards.csv")
    assert book(zoo(), output="elsewhere/").path == Path("elsewhere/rulebook.pdf")


def test_faces_are_vectors_and_pictures_are_the_designers(book):
    Image.new("RGB", (300, 200), "red").save(picture := io.BytesIO(), "PNG")
    assert b"/Subtype /Image" not in book({"rulebook.md.j2": "{{ fan(cards()) }}"}).path.read_bytes()
    made = book({"rulebook.md.j2": "![A red thing](<my art.png>)", "my art.png": picture.getvalue()})
    assert "A red thing" in made.text
    assert (255, 0, 0) in [
        colour for _, colour in made.pdf[0].render(0.3).to_pil().convert("RGB").getcolors(10**6)
    ]


def test_a_picture_cannot_come_from_outside_the_workspace(book):
    Image.new("RGB", (3, 3)).save("secret.png")
    with pytest.raises(DesignError, match="outside the workspace"):
        book({"rulebook.md.j2": "![](../secret.png)"})


def test_a_letter_that_no_font_has_is_reported(book):
    assert "⯑" in book(zoo("⯑")).warnings[0]


def test_the_default_rulebook_in_two_languages(book):
    english, spanish = book(zoo()), book(zoo(), lang="es")
    assert "Components 3 × Ant 2 × Bee 4 × Cod Card glossary Ant Lifts things." in english.text
    assert (
        "Componentes 3 × Hormiga 2 × Abeja 4 × Bacalao Glosario de cartas Abeja Stings once." in spanish.text
    )
    assert (english.warnings, spanish.path.name) == ([], "rulebook.es.pdf")
    assert ["Bee has no 'text_es'" in warning for warning in spanish.warnings] == [True]


def test_a_game_adds_a_language_and_is_told_what_is_missing(book):
    made = book(zoo(settings='[words.de]\n    Components = "Spielmaterial"\n    Zoo = "Tierpark"'), lang="de")
    assert all(word in made.text for word in ("Spielmaterial", "Tierpark", "Card glossary"))
    [warning] = made.warnings
    assert '"Card glossary"' in warning
    assert "Components" not in warning


def test_a_template_that_is_not_translated_is_used_with_a_warning(book):
    made = book(zoo("Only English"), lang="es")
    assert "Only English" in made.text
    assert any("rulebook.es.md.j2" in warning for warning in made.warnings)
    assert "Sólo español" in book(zoo("Only English") | {"rulebook.es.md.j2": "Sólo español"}, lang="es").text


@pytest.mark.parametrize("lang", ["es-MX", "es_MX"])
def test_a_regional_language_takes_the_template_of_its_base(book, lang):
    assert "Buenas" in book({"rulebook.md.j2": "Hello", "rulebook.es.md.j2": "Buenas"}, lang=lang).text


def test_spanish_keeps_every_blank():
    phrases = tomllib.loads((ROOT / "designkit/project/wordings/es.toml").read_text(encoding="utf-8"))
    for phrase, wording in phrases.items():
        assert sorted(re.findall(r"\{\w+\}", phrase)) == sorted(re.findall(r"\{\w+\}", wording))


def test_group_by_is_checked_where_it_is_set(book):
    assert "Bug · 5 cards" in book(zoo(settings='[rulebook]\n    group_by = "kind"')).text
    with pytest.raises(DesignError, match=r"game\.toml, line 9"):
        book(zoo(settings='[rulebook]\n    group_by = "kin"'))


def test_runs_of_numbered_names_are_shortened():
    names = [
        "Rat 1",
        "Rat 2",
        "Rat 3",
        "Rat 5",
        "2 of x",
        "3 of x",
        "4 of x",
        "A 01",
        "A 02",
        "A 03",
        "B 1",
        "B 2",
    ]
    assert with_ranges(names) == ["Rat 1–3", "Rat 5", "2–4 of x", "A 01", "A 02", "A 03", "B 1", "B 2"]


def test_a_real_list_gets_a_rulebook_with_no_set_up(book):
    text = book(real_list("love_letter.csv")).text
    assert all(words in text for words in ("16 cards", "5 × Guard", "Card glossary"))


def test_the_manual_runs_and_lists_the_whole_vocabulary(book, example):
    manual = (ROOT / "docs/rulebooks.md").read_text(encoding="utf-8")
    assert [
        name for name in vars(TemplateFunctions) if not name.startswith("_") and f"`{name}(" not in manual
    ] == []
    give_playing_time(folder := example("michu"))
    (folder / "rulebook.md.j2").write_text(
        "\n".join(re.findall(r"```jinja\n(.*?)```", manual, re.DOTALL)), "utf-8"
    )
    assert "Deal 5 of the 67 cards" in book(folder).text
