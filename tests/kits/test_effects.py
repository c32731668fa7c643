"""Code that is tied to a card and to its wording."""

import re
from pathlib import Path
from textwrap import indent

import pytest
from kit_games import kit_game, setup_in
from tabletop import Staged, names, table_of
from workbench import ROOT, write_game

import designkit
from designkit import DesignError, Game, Pile, effect
from designkit.engine import GameSpec, Match
from designkit.project import load
from designkit.simulation.rules.card_text import read_card_text, text_problems

MANUAL = (ROOT / "docs" / "effects.md").read_text("utf-8")
CARDS = re.search(r"```csv\n(.*?)```", MANUAL, re.DOTALL)[1]
PIRATES, BESIDE_A_KIT = re.findall(r"```python\n(.*?)```", MANUAL, re.DOTALL)
PLUNDER = f"rules.py, line {len(PIRATES.partition('@effect')[0].splitlines())}"


def pirates(cards=CARDS, rules=PIRATES):
    return Path(write_game({"cards.csv": cards, "rules.py": rules}, "pirates")).resolve()


def statuses(folder):
    project = load(folder)
    return {each.design.name: each.status for each in read_card_text(project, project.modes[0]).designs}


def table_with(folder, *hand, theirs=(), chest=3):
    table = Staged(folder)
    me, rival = table.players
    table.lay(me.hand, *hand)
    table.lay(rival.hand, *theirs)
    table.lay(rival.chest, *["Doubloon"] * chest)
    return table, me, rival


def test_effects_known_sentences_and_plain_python_mix():
    folder = pirates(CARDS + "Kraken,1,Sink a ship.\n")
    assert statuses(folder) == {
        "Doubloon": "blank",
        "Plunder": "played",
        "Cutpurse": "played",
        "Windfall": "played",
        "Parrot": "python",
        "Kraken": "unplayed",
    }
    table, me, rival = table_with(folder, "Windfall")
    table.answers = ["Windfall", "Seat 2"]
    assert table.game.play_one(me).name == "Windfall"
    assert (len(me.hand), len(me.chest), len(rival.chest), names(table.game.discard)) == (
        3,
        2,
        1,
        ["Windfall"],
    )
    assert ("Rob whom?", ["Seat 2"]) in table.asked


def test_only_cards_that_can_be_played_are_offered():
    table, me, _ = table_with(pirates(), "Plunder", "Cutpurse", "Windfall", "Doubloon", chest=0)
    assert table.game.play_one(me, otherwise="Pass") is None
    table.game.deck.clear()
    table.game.play_one(me)
    assert [options for _, options in table.asked] == [["Pass", "Plunder", "Doubloon"], [None, "Doubloon"]]


def test_a_cancelled_effect_does_nothing():
    table, me, rival = table_with(pirates(), "Cutpurse", theirs=["Parrot"])
    table.answers = ["Seat 2", "Parrot"]
    table.game.resolve(me.hand[0], me)
    assert (len(rival.chest), names(table.game.discard)) == (3, ["Parrot"])


@pytest.mark.parametrize(
    ("text", "n"), [("Draw 5 cards.", 5), ("**draw a card**", 1), ("Draw FOUR cards!", 4)]
)
def test_the_printed_number_is_played(text, n):
    table, me, _ = table_with(pirates(CARDS.replace("Draw 2 cards.", text)), "Plunder")
    card = me.hand.draw()
    table.game.resolve(card, me)
    assert len(me.hand) == table.game.numbers(card).n == n


@pytest.mark.parametrize(
    "text",
    [
        "Draw up to 2 cards.",
        "You may draw 2 cards.",
        "Draw 2 cards. Keep one.",
        "Draw -2 cards.",
        "Steal 1 card from a rival's chest.",
        "",
    ],
)
def test_other_wording_is_stale_and_does_nothing(text):
    folder = pirates(CARDS.replace("Draw 2 cards.", text))
    [problem] = text_problems(load(folder), run=True)
    assert (problem.kind, problem.design.name) == ("stale", "Plunder")
    assert text in problem.text and "“Draw {n} cards.” (" in problem.text and PLUNDER in problem.text
    assert list(setup_in(folder).unplayed) == [1]
    table, me, rival = table_with(folder, "Plunder")
    table.game.resolve(me.hand[0], me)
    assert (len(me.hand), len(rival.chest)) == (1, 3)


def test_targets_in_groups_are_asked_in_two_steps():
    aimed = 'targets=lambda game, player: {p: p.chest for p in game.players}, ask=("Whose?", "Which?"))'
    rules = PIRATES.replace('targets=rich_rivals, ask="Rob whom?")', aimed).replace(
        "target and self", "0 and self"
    )
    rules = rules.replace("player.chest.extend(rival.chest.take(n))", "rival.move(player.chest)")
    table, me, rival = table_with(pirates(rules=rules), "Cutpurse", chest=2)
    table.game.resolve(me.hand[0], me)
    assert table.asked == [("Whose?", ["Seat 2"]), ("Which?", ["Doubloon"] * 2)]
    assert (len(me.chest), len(rival.chest)) == (1, 1)


def test_a_renamed_card_is_reported():
    [problem] = text_problems(load(pirates(CARDS.replace("Plunder", "Plunders"))), run=True)
    assert problem.kind == "unknown-name" and PLUNDER in problem.text and "'Plunders'" in problem.text


def test_check_and_print_never_run_the_rules():
    folder = pirates(rules=PIRATES + f"\nopen({str(Path('ran').resolve())!r}, 'w').close()\n")
    result = designkit.check(folder)
    designkit.print(folder)
    assert not result["problems"] and "never runs it" in result["notes"][-1] and not Path("ran").exists()
    statuses(folder)
    assert Path("ran").exists()


def beside_a_kit(rules):
    swap = "Swap life totals with your opponent."
    cards = {
        "Mirror": swap,
        "Echo": f"Draw a card. {swap}",
        "Toad": "Croak 3 times.",
        "Bolt": "Deal 3 damge.",
    }
    folder = kit_game("duel", cards | {"Newt": "Croak loudly."})
    (folder / "rules.py").write_text(f"{rules}\nopen({str(Path('ran').resolve())!r}, 'w').close()\n", "utf-8")
    return folder


CROAK = """
    @effect("Toad", "Croak {n} times.")
    @effect("Newt", "Croak {n} times.")
    @effect("Frog", "Croak {n} times.")
    def croak(self, player, n): ...
"""


def test_check_reads_effects_beside_a_kit_without_running_them():
    folder = beside_a_kit(BESIDE_A_KIT + CROAK)
    result = designkit.check(folder)
    assert not Path("ran").exists() and "never runs it" not in str(result["notes"])
    found = [(each["kind"], each["card"]) for each in result["problems"]]
    assert found == [("unplayed-text", "Bolt"), ("stale", "Newt"), ("unknown-name", None)]
    assert [each["text"] for each in result["problems"]] == [
        each.text for each in text_problems(load(folder), run=True)
    ]


@pytest.mark.parametrize(
    "computed", ['"To" + "ad", "Croak {n} times."', '"Toad", "Croak {n} times.", on=str()']
)
def test_check_does_not_guess_at_an_effect_that_is_computed(computed):
    result = designkit.check(
        beside_a_kit(BESIDE_A_KIT + CROAK.replace('"Toad", "Croak {n} times."', computed))
    )
    assert not result["problems"] and "never runs it" in result["notes"][-1]


def test_effects_beside_a_kit_at_their_moments():
    rules = BESIDE_A_KIT + (
        '\n    @effect("Toad", "Death: croak {n} times {coin}.")\n'
        "    def croak(self, player, n, card):\n"
        "        self.track(card.name, n)\n"
    )
    cards = {"Mirror": "Deal 3 damage to your hero. Swap life totals with your opponent."}
    folder = kit_game("duel", cards | {"Toad": (1, "Guard. Death: croak 4 times {coin}.")})
    write_game({"rules.py": rules}, folder)
    table = Staged(folder)
    game, (me, foe) = table.game, table.players
    mirror, toad = (next(c for c in table.match.spec.cards if c.name == name) for name in ("Mirror", "Toad"))
    for card in (mirror, toad):
        card._state.pile.give(card, me.hand)
        game.play(me, card)
    assert (me.life, foe.life, table.match.tracked, toad.guard) == (25, 22, {}, 1)
    game.kill(toad)
    assert table.match.tracked == {"Toad": 4}


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("plunder(self, player, n)", "plunder(self, player)", r"has \{n\}.*plunder\(self, player, n\)"),
        (", when=", ', on="drawn", when=', "'drawn' never comes"),
    ],
)  # fmt: skip
def test_an_error_in_a_decorator_names_its_line(old, new, message):
    with pytest.raises(DesignError, match=f"(?s){message}") as caught:
        setup_in(pirates(rules=PIRATES.replace(old, new)))
    assert caught.value.place.endswith(PLUNDER)


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ('@effect("A")\n def a(self, player): 0', "printed text"),
        ("@effect\n def a(self, player): 0", "card's name"),
        ('@effect("A", "Go.", target=len)\n def a(self, player): 0', "no 'target='"),
        ('@effect("A", "Go.", targets=lambda game, player: [])\n def a(self, player): 0', "takes no target"),
        ('@effect("A", "Go.", when=lambda game: 1)\n def a(self, player): 0', "game and the player"),
        ('@effect("A", "Go.", when=True)\n def a(self, player): 0', "game and the player"),
        ('@effect("A", "Go 2.")\n def a(self, player, n): 0', "nothing gives it"),
        ('@effect("A", "{n} or {n}")\n def a(self, player, n): 0', "name of its own"),
        ('@effect("A", "Go.")\n def a(self): 0', "takes no player"),
        ('@effect("A", "")\n def a(self, p): 0\n @effect("B", "")\n def a(self, p): 0', "Two methods"),
        ('pass\n@effect("A", "Go.")\ndef a(game, player): 0', "not on a method"),
    ],
)
def test_slips_in_a_decorator(body, message):
    with pytest.raises(DesignError, match=message) as caught:
        exec(f"class Mine(Game):\n {body}", {"Game": Game, "effect": effect})
    assert ", line " in caught.value.place and caught.value.remedy


def test_the_manuals_cards_that_score_and_go_on_working():
    methods = indent(re.search(r"```py\n(.*?)```", MANUAL, re.DOTALL)[1], "    ")
    cards = "Pearl,5,Each pair of Pearls is worth 7 points.\nBosun,2,Your other pirates have +3 Attack.\n"
    never_cancelled = "    def is_cancelled(self, *_):\n        raise AssertionError\n"
    table, me, _ = table_with(pirates(CARDS + cards, PIRATES + methods + never_cancelled))
    table.lay(me.chest, *["Pearl"] * 5, "Plunder")
    me.crew = Pile(face_up=True)
    table.lay(me.crew, "Bosun", "Bosun", "Doubloon")
    for pirate in me.crew:
        pirate.attack = 1
    assert table.game.score(me) == 14
    assert [table.game.attack_of(me, pirate) for pirate in me.crew] == [4, 4, 7]


@pytest.mark.parametrize("kit", ["duel", "deck-builder", "draft", "push-your-luck", "shedding", "tricks"])
def test_a_game_on_a_kit_may_have_a_say_of_its_own(kit):
    designkit.new("mine", kit=kit)
    table = table_of(Path("cards/mine").resolve(), players=4 if kit == "tricks" else 2)
    own = GameSpec(type("Own", (table.rules,), {"say": 3}), table.designs, table.options, table.players)
    assert Match(own, 0).play().answers == Match(table, 0).play().answers
