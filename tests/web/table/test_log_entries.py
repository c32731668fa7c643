"""The table's log and scores, made without a server."""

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
CARDS = "name,text\nOwl,Hoot.\nElk,\n"


def started(lang, rules, cards=CARDS):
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


def log_of_seat_1(lang, rules=RULES, kinds=("deed", "said", "routine", "change", "detail")):
    def text(part):
        if "seat" not in part:
            return part["text"]
        name = "You" if part["seat"] == 1 and not part.get("named") else f"P{part['seat']}"
        return f"{name}/{part['text']}" if part["text"] else name

    return [
        "".join(map(text, line))
        for each in entries_of_seat_1(lang, rules)
        for line, kind in zip(each["lines"], each["kinds"], strict=True)
        if kind in kinds
    ]


def test_a_seat_reads_its_own_answers_and_only_the_effects_of_a_rivals():
    assert log_of_seat_1("en") == [
        "You chose 33 (Your secret bid)",
        "You chose “A1” (Mark a square)",
        "A1: X",
        "You played Elk",
        "You win the round with Elk, against a card",
        "B1: X",
        "P2 played Owl",
        "P2 wins the round with Owl, against nothing",
        "P2/wins: 1",
    ]


def test_the_log_is_translated():
    assert log_of_seat_1("es")[-3:] == ["P2 juega Owl", "Con Owl gana P2", "P2/victorias: 1"]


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
    assert log_of_seat_1("en", rules, ["change"]) == ["You/wins 3 → 2"]


def test_what_a_rival_pays_after_ones_answer_in_their_turn_is_named_as_theirs():
    rules = """
        from designkit import Game

        class Votes(Game):
            def setup(self):
                self.players[1].round_wins, self.next_player = 3, self.players[1]

            def turn(self, player):
                player.opponent.choose("Allow it?", [True, False])
                player.round_wins -= 1
                self.end("done", winners=[])
    """
    assert log_of_seat_1("en", rules, ["change", "detail"]) == ["P2/wins 3 → 2"]


def test_the_recap_has_each_change_of_score_and_names_a_card_that_acts_without_being_played():
    rules = """
        from designkit import Game, effect

        class Deaths(Game):
            @effect("Owl", "Hoot.")
            def hoot(self, player):
                player.round_wins -= 1
                player.hand.append(self.deck.draw())

            def setup(self):
                self.deck.give(self.deck.where(name="Owl"), self.discard)
                for player in self.players:
                    player.round_wins, player.mana = 9, 3

            def turn(self, player):
                player.choose("Attack?", [True, False])
                player.mana -= 1
                player.round_wins -= 2
                player.opponent.round_wins -= 4
                self.resolve(self.discard.top, player)
                self.end("done")

            def score(self, player):
                return player.round_wins
    """
    assert log_of_seat_1("en", rules, ["deed", "change"])[1:] == [
        "You/wins 9 → 7",
        "P2/wins 9 → 5",
        "You/wins 7 → 6 (Owl)",
        "You drew Elk (Owl)",
    ]


def test_the_rules_speak_to_the_reader_only_where_the_grammar_is_sure():
    told = {
        "{} goes bust": "You go bust",
        "{} misses a turn": "You miss a turn",
        "{} tries again": "You try again",
        "{} dies": "You die",
        "{} is out": "You are out",
        "{} must draw": "You must draw",
        "The wolf attacks {} with fury": "The wolf attacks You with fury",
        "{} draws and discards": "P1 draws and discards",
        "{} also scores": "P1 also scores",
        "{} shows their hand": "P1 shows their hand",
        "Now {} leads": "Now P1 leads",
    }
    rules = f"""
        from designkit import Game

        class Talks(Game):
            def turn(self, player):
                for text in {[*told]}:
                    self.say(text, player)
                self.end("done", winners=[])
    """
    assert log_of_seat_1("en", rules) == [*told.values()]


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
    live, shown = started("en", rules), []
    while live.game.waiting:
        live.come_to_rest()
        shown.append([step["text"] for step in live.prompt(1)[0]["about"]])
        live.game.answer(1, 0)
    assert shown == [["Owl"], ["Owl"], []]


@pytest.mark.parametrize(
    ("bid", "expected"),
    [
        ('getattr(player, "bid", 0)', [10, None]),
        ('vars(player).get("bid", 0)', [None, None]),
        ("self.stored(player)", [None, None]),
        ("sum(isinstance(card, Card) for card in player.hand)", [9, None]),
    ],
)
def test_a_score_is_neither_wrong_nor_a_sign_of_whether_a_secret_is_set(bid, expected):
    rules = f"""
        from designkit import Card, Game

        class Bids(Game):
            def setup(self):
                self.deal(int("Card" in {bid!r}))

            def turn(self, player):
                player.bid = player.choose("Bid", [1, 2])

            def stored(self, player):
                return player.__dict__.get("bid", 0)

            def score(self, player):
                return 10 - {bid}
    """
    live = started("en", rules)
    live.come_to_rest()
    assert [area["score"] for area in live.view(1)["areas"][1:]] == expected


def test_dice_of_one_kind_in_a_row_are_one_throw():
    rules = """
        from designkit import Game

        class Dice(Game):
            def setup(self):
                self.board = [3, 4]

            def turn(self, player):
                player.choose("Ready?", ["yes", "no"])
                self.board = [self.roll(1), self.roll(1)]
                self.roll(20)
                self.end("done", winners=[])
    """
    log = log_of_seat_1("en", rules)
    assert log.count("The dice show 1 and 1") == 1
    assert [line[:14] for line in log if "sided" in line] == ["A 20-sided die"]
    assert any(line.endswith("1: 3 → 1") for line in log), log
