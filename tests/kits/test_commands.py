"""Kits from outside: starting a game, checking it, playing it and building on it."""

from pathlib import Path

import pytest
from kit_games import kit_game, setup_in
from tabletop import playtested
from workbench import give_playing_time, words_in, write_game

import designkit
from designkit import DesignError
from designkit.kits.grammar import kit_rules
from designkit.project.kits import KITS

QUICK = {"bots": "random", "games": 12, "jobs": 1}
DUEL = """
    Name,Copies,Mana,ATK,HP,Amount,Rules text,Death
    Imp,8,1,2,1,,,Draw a card.
    Bolt,8,1,,,2,Deal {amount} damage.,
    Curse,4,2,,,,Drow a card. Summon a Ghoul.,
"""


@pytest.mark.slow
@pytest.mark.parametrize("kit", KITS)
def test_a_starter_has_no_problems_and_ends(kit):
    assert not designkit.new("mine", kit=kit)["warnings"] and not Path("cards/mine/rules.py").exists()
    result = designkit.playtest("mine", **QUICK)
    assert "unfinished" not in result["endings"] and result["unplayed"] == []


@pytest.mark.parametrize("kit", KITS)
def test_the_examples_that_a_kit_lists_are_played(kit):
    [facts] = designkit.list_kits(kit)["kits"]
    cards = dict.fromkeys(["Poppy", "Carrot", "Oak", "Pudding"], "")
    cards |= {f"X{n}": (int(kit == "duel"), text) for n, text in enumerate(facts["examples"])}
    fights = {name: cards.pop(name) for name, text in list(cards.items()) if "Combat" in str(text)}
    options = {"tricks": {"hand_size": 5}}.get(kit)
    assert facts["examples"] and not setup_in(kit_game(kit, cards, options)).unplayed
    assert not (fights and setup_in(kit_game(kit, fights, {"life": 9})).unplayed)


def test_a_list_as_it_stands():
    write_game({"list.csv": DUEL}, ".")
    assert "Some text on 1 card" in designkit.new("mine", kit="duel", from_="list.csv")["warnings"][0]
    first, second = [each for each in designkit.check("mine")["problems"] if each["kind"] == "unplayed-text"]
    assert "cell G4" in first["text"] and "Did you mean: “Draw a card.”" in first["text"]
    assert "There is no card or type called “Ghoul”" in second["text"] and second["card"] == "Curse"

    result = designkit.playtest("mine", **QUICK)
    assert [each["text"] for each in result["unplayed"]] == ["Drow a card.", "Summon a Ghoul."]
    assert result["findings"][0]["kind"] == "unplayed"
    assert (
        designkit.playtest("mine", **QUICK, set="Bolt.amount=25")["turns"]["mean"] < result["turns"]["mean"]
    )
    short = {"goal": ["turns=..9", "seat_gap=0..1"], "set": "Bolt.amount=2|24"}
    assert designkit.tune("mine", **QUICK | short, write=True)["options"] == {"Bolt.amount": 24}
    designkit.print("mine")
    assert "Deal 24 damage." in words_in("output/mine/cards.pdf")


def test_stand_in_rules_say_so_and_name_the_kit():
    write_game({"list.csv": DUEL}, ".")
    assert "--kit duel" in designkit.new("mine", from_="list.csv")["notes"][-1]
    first = designkit.playtest("mine", **QUICK)["findings"][0]
    assert "stand-in" in first["text"] and "duel" in first["text"] + first["advice"]
    settings = Path("cards/mine/game.toml")
    settings.write_text('kit = "duel"\n' + settings.read_text("utf-8"), "utf-8")
    with pytest.raises(DesignError, match="holds other rules"):
        designkit.playtest("mine", **QUICK)


def test_the_rulebook_follows_the_options():
    folder = kit_game("duel", {}, {"life": 31, "combat": "blocks"})
    give_playing_time(folder)
    text = words_in(designkit.rulebook(folder)["files"][0])
    assert "31 life" in text and "may block each" in text and "Guard" in text and "Trample" not in text


@pytest.mark.parametrize(
    ("kit", "said", "unsaid"),
    [
        ("duel", "from their deck and plays", "full health"),
        ("push-your-luck", "chooses to stop", "card: Stop"),
    ],
)
def test_the_example_of_play_says_what_happened_and_no_more(kit, said, unsaid):
    designkit.new("mine", kit=kit)
    give_playing_time("cards/mine")
    text = words_in(designkit.rulebook("mine")["files"][0])
    assert said in text and unsaid not in text and "their in play" not in text


def test_an_icon_that_hides_a_cell_is_pointed_out():
    folder = write_game({"cards.csv": "name,power,text\nBolt,3,Deal {power} damage.\nCell,2,+1 {power}\n"})
    [problem] = designkit.check(folder)["problems"]
    assert (problem["kind"], problem["card"]) == ("placeholder", "Bolt")


@pytest.mark.parametrize(
    ("kit", "cards", "settings", "message"),
    [
        ("duel", {}, {"options": {"lifes": 3}}, "no option 'lifes'.*Did you mean 'life'"),
        ("duel", {}, {"options": {"board": 0}}, "whole number from 1"),
        ("duel", {}, {"options": {"combat": "block"}}, "blocks"),
        ("tricks", {}, {"options": {"trumps": "Club"}}, "cannot be 'Club'"),
        ("deck-builder", {"Gun": "+2 Combat"}, {"options": {"life": 0}}, "text of Gun would do nothing"),
        ("deck-builder", {}, {"players": 6}, "cannot start with 7 of Copper"),
        ("duel", {}, {"players": 3}, "for 2 players"),
        ("duel", {}, {"phrases": {"Draw (one": "Draw a card"}}, "never closed"),
    ],
)
def test_settings_that_a_kit_cannot_play(kit, cards, settings, message):
    folder = kit_game(kit, cards, **settings)
    with pytest.raises(DesignError, match=f"(?s){message}") as caught:
        designkit.playtest(folder, **QUICK)
    assert ", line " in caught.value.place


def test_a_missing_column_and_an_unknown_kit():
    folder = write_game({"cards.csv": "name,cost\nA,1\nB,2\n", "game.toml": 'kit = "duel"'})
    assert "'attack' and 'health'" in designkit.check(folder)["problems"][0]["text"]
    with pytest.raises(DesignError, match="Did you mean 'duel'"):
        designkit.cards(write_game({"game.toml": 'kit = "dual"'}))


def test_the_kit_s_rules_as_a_file_play_the_same_games(pool):
    designkit.new("plain", kit="draft")
    designkit.new("copied", kit="draft", python=True)
    assert Path("cards/copied/rules.py").read_bytes() == kit_rules("draft").read_bytes()
    plain = playtested(pool, "plain", explain=False, bots="random", games=QUICK["games"])
    assert designkit.playtest("copied", **QUICK)["seats"] == plain["seats"]


def test_bots_alone_beside_a_kit():
    folder = kit_game("push-your-luck", {})
    bot = (
        "from designkit import bot\n\n@bot\ndef timid(game, player, question, options):\n    return 'Stop'\n"
    )
    write_game({"rules.py": bot}, folder)
    assert designkit.playtest(folder, **QUICK | {"bots": "timid"})["tracked"]["busts"] == 0


def test_phrases_and_triggers_of_one_s_own():
    rules = """
        from designkit import Game, phrase

        class Mine(Game):
            def turn(self, player):
                for card in self.deck:
                    self.resolve(card, player)
                    self.resolve(card, player, "full_moon")
                self.end("done", winners=[player])

            @phrase("Howl {n} times", "Bay {n} (more) times")
            def howl(self, player, n):
                self.track("howls", n)
    """
    cards = "name,text\nA,Howl three times.\nB,Full moon: bay 10 times and howl 100 times.\nC,Draw a card.\n"
    result = designkit.playtest(write_game({"rules.py": rules, "cards.csv": cards}), **QUICK)
    assert result["tracked"] == {"howls": 113} and result["unplayed"] == [
        {"name": "C", "text": "Draw a card."}
    ]
