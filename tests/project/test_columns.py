"""One reading of what each column is, as looks, kits, analysis and bots each see it."""

import pytest
from workbench import write_game

from designkit.analysis.cards.traits import ListColumns
from designkit.bots.features.card_tables import choose_columns
from designkit.faces.parts import ListParts
from designkit.faces.theme import Theme
from designkit.kits.cells import find_headers
from designkit.project import load
from designkit.project.columns import unplayed_names
from designkit.project.kits import kit_spec
from designkit.simulation.setup import make_setup

LIST = """Name,Qty,ID,Gold,Price,Effect,Does,Ref
Imp,2,7,1,5,It grins.,Draw a card.,11
Elf,3,9,2,4,It sings.,Gain a point.,35
Orc,1,4,4,9,It roars.,Draw 2 cards.,12
"""


def game(cards, settings=""):
    settings = f'kit = "draft"\nplayers = 2\noptions.hand_size = 3\n{settings}'
    return load(write_game({"cards.csv": cards, "game.toml": settings}))


def on_cards(project):
    return ListParts(project.lists[0], project.lists[0].headers, Theme(project, "en"))


def learnt(project, mentioned=()):
    designs = make_setup(project, project.modes[0], 2).designs
    numbers = choose_columns(designs, mentioned, unplayed_names(project.lists)).numbers
    return [name for name in numbers if name in project.lists[0].headers]


@pytest.mark.parametrize(
    ("roles", "cost", "text", "numbers"),
    [
        ("", "Price", "Effect", ["Gold", "Price", "Ref"]),
        (
            'cost = "Gold"\ntext = "Does"\nflavour = "Effect"\ncode = "Ref"',
            "Gold",
            "Does",
            ["ID", "Gold", "Price"],
        ),
        ("cost = false\ntext = false", None, None, ["Gold", "Price", "Ref"]),
    ],
)
def test_all_follow_the_same_roles(roles, cost, text, numbers):
    project = game(LIST, f"[cards.roles]\n{roles}")
    [cards] = project.lists
    for headers in (on_cards(project).roles.headers, find_headers(kit_spec("duel"), cards, {})):
        assert (headers.get("cost"), headers.get("text")) == (cost, text)
    assert ListColumns(cards).cost == cost
    assert ListColumns(cards).numbers == learnt(project) == numbers


def test_a_hidden_column_is_still_played():
    project = game(LIST, '[cards.roles]\nhide = ["Price"]')
    assert "cost" not in on_cards(project).roles.headers
    assert (
        ListColumns(project.lists[0]).cost
        == find_headers(kit_spec("duel"), project.lists[0], {})["cost"]
        == "Price"
    )


def test_the_learner_reads_a_serial_number_that_the_rules_mention():
    assert "ID" in learnt(game(LIST), {"ID"})


@pytest.mark.parametrize(
    ("header", "cell"),
    [
        ("Description", "A heron in the reeds"),
        ("Look", '"Watercolour of a heron, plain background"'),
        ("Est. value min", "6.67"),
        ("Expected points", "3"),
    ],
)
def test_working_columns_are_left_off_and_named_and_a_quip_is_flavour(header, cell):
    project = game(
        f"Name,Text,Flavor,{header},Quip,Speed\nHeron,Draw a card.,Patience pays.,{cell},Leggy!,2\n"
    )
    sorter = on_cards(project)
    parts = sorter.parts(project.designs[0])
    assert (parts.flavour, parts.stats, parts.notes) == ("Patience pays.\nLeggy!", (("Speed", "2"),), ())
    assert f"'{header}' (working notes)" in sorter.roles.note()
    assert ListColumns(project.lists[0]).numbers == ["Speed"]


@pytest.mark.parametrize("blank", ["None", "none.", "N/A", "(none)"])
def test_none_is_no_text_but_may_be_a_name(blank):
    project = game(f"name,count,points,effect\nNone,30,1,{blank}\nRam,20,{blank},Draw a card.\n")
    design = project.designs[0]
    parts = on_cards(project).parts(design)
    assert (parts.title, parts.text) == ("None", "")
    assert (design.texts["name"], design.texts["effect"], design.cells["effect"]) == ("None", "", blank)
    setup = make_setup(project, project.modes[0], 2)
    assert (setup.unplayed, setup.designs[1].values["points"]) == ({}, 0)


def test_text_that_also_names_the_cards_is_played_or_reported():
    project = game("Quantity,Text\n20,+1 point\n20,Juggle three eggs\n10,+2 points\n")
    assert list(make_setup(project, project.modes[0], 2).unplayed) == [1]
