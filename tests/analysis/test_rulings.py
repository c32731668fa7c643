"""Rulings: reading them, ranking them by planted effects, and findings that rest on one."""

import re
from pathlib import Path
from random import Random

import pytest
from workbench import run_here, write_game

import designkit
from designkit.analysis.rulings import _Played, _shifts
from designkit.analysis.stats import Effect

SETTINGS = """
players = 2
[rulings.unread]
question = "Is <b>anything</b> wild?"
choices = [false, true]
[rulings.rare]
question = "What if a 100 is rolled?"
choices = [false, true]
[rulings.ties]
question = "Who wins a tie?"
choices = { first = "The first player.", toss = "Toss a coin." }
[rulings.rounds]
question = "How many rounds?"
choices = [1, 3]
[rulings.dry]
question = "What if the deck is dry?"
answer = "Nothing."
"""
RULES = """
from designkit import Game

class Toss(Game):
    def setup(self):
        self.turns, self.extra = 0, self.random.random() < 0.03 and self.options.rare
        self.tied, self.lucky = self.random.random() < 0.6, self.random.choice(self.players)

    def turn(self, player):
        self.turns += player.choose("Go", [1, 1])
        if self.turns == 2 * self.options.rounds + self.extra:
            self.end("done", self.players[0] if self.tied and self.options.ties == "first" else self.lucky)
"""
QUICK = {"bots": "random", "games": 400}


def game(settings=SETTINGS):
    return write_game({"cards.csv": "name\nAnt\n", "game.toml": settings, "rules.py": RULES})


def test_rulings_are_ranked_by_their_effect():
    ranked = designkit.compare(game(), rulings=True, **QUICK)["rulings"]
    verdicts = [("rounds", "changes"), ("ties", "changes"), ("rare", "little"), ("unread", "none")]
    assert [(each["name"], each["verdict"]) for each in ranked] == verdicts
    assert ranked[0]["choices"][0]["text"] == "A game takes 6.0 turns, not 2.0."
    assert "&lt;b&gt;anything" in Path("output/game/rulings.html").read_text("utf-8")


def test_few_games_are_not_taken_for_no_effect():
    folder = game()
    (folder / "rules.py").write_text(
        RULES.replace(
            "self.turns, self.extra =",
            "self.options.unread and self.random.random()\n        self.turns, self.extra =",
        ),
        "utf-8",
    )
    printed = run_here("compare", folder, "--rulings", "--bots", "random", "--games", 60).stdout
    assert "anything" in printed.partition("Too few games to tell")[2].partition("\n\n")[0]
    assert "--games 240" in printed


def test_a_finding_says_what_it_rests_on_until_the_files_change():
    def seat_finding():
        return next(f["text"] for f in designkit.playtest(folder, **QUICK)["findings"] if f["kind"] == "seat")

    folder = game(SETTINGS + "[options]\nrounds = 3")
    assert "ruling" not in seat_finding()
    designkit.compare(folder, rulings=True, **QUICK)
    text = seat_finding()
    assert (
        "rests on the ruling “Who wins a tie?” With the answer “Toss a coin”" in text and "rounds" not in text
    )
    (folder / "rules.py").write_text(RULES.replace("0.6", "0.7"), "utf-8")
    assert "ruling" not in seat_finding()


def test_a_card_that_is_too_strong_by_a_ruling():
    rules = """
        from designkit import Game

        class Draw(Game):
            def setup(self):
                self.shuffle(self.deck)

            def turn(self, player):
                self.draw(player)
                if len(self.players[1].hand) == 3:
                    self.end("done")

            def score(self, player):
                return sum(card.value + self.options.bonus * (card.name == "Ponzi") for card in player.hand)
    """
    cards = "name,count,value\nPonzi,4,3\n" + "".join(f"Card {n},4,{n % 5 + 1}\n" for n in range(10))
    settings = 'players = 2\n[rulings.bonus]\nquestion = "What does Ponzi add?"\nchoices = [9, 0]'
    folder = write_game({"cards.csv": cards, "game.toml": settings, "rules.py": rules})
    [ruling] = designkit.compare(folder, rulings=True, bots="random", games=1500)["rulings"]
    assert re.match(r"Ponzi wins \d+ fewer games in 100", ruling["choices"][0]["text"])
    findings = designkit.playtest(folder, bots="random", games=1500)["findings"]
    [text] = [each["text"] for each in findings if each["subject"] == "Ponzi"]
    assert re.search(r"rests on the ruling “What does Ponzi add\?”.* wins \d+ fewer games in 100", text)


@pytest.mark.parametrize(("learns", "blocks", "training_luck"), [(False, 20, 0), (True, 3, 0), (True, 3, 2)])
def test_chance_alone_seldom_shows_an_effect(learns, blocks, training_luck):
    random, names = Random(0), ["seat.1", "seat.2", "impact.Ant", "impact.Bee"]

    def played(shift=0):
        drawn = {
            name: [random.gauss(shift, (1 + training_luck) * blocks**0.5) for _ in range(blocks)]
            for name in names
        }
        whole = {name: Effect(sum(each) / blocks, 1).estimate for name, each in drawn.items()}
        parts = [
            {name: Effect((sum(each) - each[at]) / (blocks - 1), 1).estimate for name, each in drawn.items()}
            for at in range(blocks)
        ]
        return _Played(None, whole, parts)

    def found(shift):
        others = [played(shift), *(played() for _ in range(5))]
        return any(each.clear for shifts in _shifts(played(), others, learns) for each in shifts)

    assert sum(found(0) for _ in range(200)) <= 20  # 10 would be 1 in 20
    assert sum(found(8 * (1 + training_luck)) for _ in range(20)) >= 17


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("[rulings.a]\nchoices = [1, 2]", "line 1: The ruling 'a' has no question"),
        ('[rulings.a]\nquestion = "?"', "neither choices nor an answer"),
        ('[rulings.a]\nquestion = "?"\nanswer = "No."\nchoices = [1, 2]', "both choices and an answer"),
        ('[rulings.a]\nquestion = "?"\nchoices = [1, 1]', "two or more different answers"),
        ('[rulings.a-b]\nquestion = "?"\nchoices = [1, 2]', "write _ in place of"),
        ('[rulings.a]\nquestion = "?"\nchoises = [1, 2]', "'choices'"),
        (SETTINGS + '[options]\nties = "tos"', 'Its choices are "first", "toss"'),
        (SETTINGS + "[options]\ndry = 1", "Give it choices"),
    ],
)
def test_a_faulty_ruling_is_explained(text, said):
    done = run_here("cards", game(text))
    assert done.returncode and said in done.stderr


def test_what_cannot_be_compared_is_refused():
    assert "Its choices are" in run_here("playtest", game(), "--set", "ties=tos").stderr
    assert "compared alone" in run_here("compare", game(), "--rulings", "--set", "rounds=2").stderr
    assert "no ruling with choices" in run_here("compare", game("players = 2"), "--rulings").stderr
