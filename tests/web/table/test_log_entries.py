"""The sentences of the table's log, made without a server."""

import pytest
from tabletop import setup_of
from workbench import write_game

from designkit.project import load
from designkit.project.translations import Words
from designkit.simulation.runner import Runner
from designkit.web.table.view.live_game import LiveGame
from designkit.web.table.view.presentation import Presentation
from designkit.web.table.view.wording import Wording

RULES = """
    from designkit import Game

    class Bids(Game):
        def setup(self):
            self.deal(1)
            self.board = [None] * 9

        def turn(self, player):
            player._bid = player.choose("Your secret bid", [33])
            square = player.choose("Mark a square", [at for at in range(9) if not self.board[at]])
            self.board[square] = "X"
            player.hand.give(card := player.choose("Play a card", player.hand), self.discard)
            self.say("{} wins the round with {}, against {}", player, card, list(player.opponent.hand))
            if player.seat == 2:
                player.round_wins = 1
                self.end("done", winners=[])
"""
SETTINGS = """players = 2
[words.es]
Wins = "Victorias"
"{} wins the round with {}, against {}" = "Con {1} gana el {0}"
"""


def started(lang, rules, cards="name\nOwl\nElk\n"):
    game = write_game({"cards.csv": cards, "rules.py": rules, "game.toml": SETTINGS})
    setup = setup_of(game.resolve(), players=2)
    shown = Presentation({"board": "", "round_wins": "Wins"})
    wording = Wording(setup, ["o", "e"], ["Owl", "Elk"], ["", ""], Words(load(game), lang), shown)
    live = LiveGame(Runner(setup).spec, wording, 0, [], [1])
    live.start()
    return live


def entries_of_seat_1(lang, rules=RULES):
    live = started(lang, rules)
    while live.game.waiting:
        live.game.answer(*live.game.waiting, 0)
    live.catch_up()
    return live.entries[1]


def log_of_seat_1(lang):
    def text(part):
        return part["text"] or ("You" if part["seat"] == 1 and not part["named"] else f"P{part['seat']}")

    return [
        "".join(map(text, line))
        for each in entries_of_seat_1(lang)
        for line in each["lines"] + each["changes"]
    ]


def test_a_seat_reads_its_own_answers_and_only_the_effects_of_a_rivals():
    assert log_of_seat_1("en") == [
        "You chose 33 (Your secret bid)",
        "You chose “A1” (Mark a square)",
        "A1: X",
        "You played Elk",
        "P1 wins the round with Elk, against a card",
        "B1: X",
        "P2 played Owl",
        "P2 wins the round with Owl, against nothing",
        "wins: 1",
    ]


def test_the_log_is_translated():
    assert log_of_seat_1("es")[-3:] == ["P2 juega Owl", "Con Owl gana P2", "victorias: 1"]


def test_a_card_that_is_turned_up_is_news_in_ones_own_turn():
    rules = """
        from designkit import Game, Pile

        class Flips(Game):
            def setup(self):
                self.basket = Pile(face_up=True)

            def turn(self, player):
                self.basket.append(self.deck.draw())
                if not self.deck:
                    self.end("done", winners=[])
    """
    assert [each["kinds"] for each in entries_of_seat_1("en", rules)] == [["deed"], ["routine"]]


@pytest.mark.parametrize("options", [[None], [None, "block"]])
def test_what_one_loses_after_an_answer_out_of_turn_is_named_as_ones_own(options):
    rules = f"""
        from designkit import Game

        class Raids(Game):
            def setup(self):
                self.players[0].round_wins, self.next_player = 3, self.players[1]

            def turn(self, player):
                player.opponent.choose("Block it?", {options})
                player.opponent.round_wins -= 1
                self.end("done", winners=[])
    """
    assert entries_of_seat_1("en", rules)[-1]["changes"] == [
        [{"text": "wins", "seat": 1}, {"text": " 3 → 2"}]
    ]


def test_a_question_shows_the_card_whose_effect_asks_it():
    rules = """
        from designkit import Game, effect

        class Hoots(Game):
            @effect("Owl", "Hoot.")
            def hoot(self, player):
                player.choose("How loud?", [1, 2])
                player.choose("How long?", [1, 2])

            def turn(self, player):
                self.deck.give(owl := self.deck.where(name="Owl")[0], self.discard)
                self.resolve(owl, player)
                player.choose("Go on?", [True, False])
                self.end("done", winners=[])
    """
    live, shown = started("en", rules, "name,text\nOwl,Hoot.\nElk,\n"), []
    while live.game.waiting:
        live.come_to_rest()
        shown.append([step["text"] for step in live.prompt(1)[0]["about"]])
        live.game.answer(1, 0)
    assert shown == [["Owl"], ["Owl"], []]
