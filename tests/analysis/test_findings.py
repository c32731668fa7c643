"""What is planted is found, and a fair game is seldom accused."""

from collections import Counter
from itertools import product
from random import Random
from statistics import fmean, pstdev

import pytest
from tabletop import GAMES, playtested
from workbench import write_game

from designkit.analysis.checks.seats import confirm_seats, suspect_seats
from designkit.analysis.metrics.wins import Outcome, Wins, seat_shares
from designkit.analysis.stats import rate, student_limit

LOTTERY = GAMES / "lottery"


def accused(result):
    return [(f["kind"], f["subject"]) for f in result["findings"] if f["kind"] in ("seat", "card")]


def test_a_planted_card_is_found(pool):
    result = playtested(pool, LOTTERY, "charm=0.5", bots="random")
    assert accused(result) == [("card", "Charm")]
    assert "Charm is too strong: a player who draws it wins" in str(result["findings"])


def test_a_planted_seat_advantage_is_found(pool):
    result = playtested(pool, LOTTERY, "head_start=0.15", bots="random")
    assert accused(result)[0] == ("seat", 1)
    assert "of games (fair is 25%)." in str(result["findings"])


@pytest.mark.slow
@pytest.mark.parametrize("mode", ["fair", "leader-draws", "some-reshuffled"])
def test_cards_that_do_nothing_have_no_impact_beyond_their_errors_and_are_seldom_accused(pool, mode):
    plan = {"mode": mode, "bots": "random", "games": 150}
    runs = [playtested(pool, LOTTERY, explain=False, seed=seed, **plan) for seed in range(12)]
    scores = [[c["impact"] / (c["interval"][1] - c["impact"]) * 1.96 for c in run["cards"]] for run in runs]
    assert all(abs(fmean(card)) < 4 / 12**0.5 for card in zip(*scores, strict=True))
    assert 0.6 < pstdev(score for run in scores for score in run) < 1.4
    assert sum(bool(accused(run)) for run in runs) <= 2


@pytest.mark.parametrize(("first", "least", "most"), [(0.25, 0, 0.01), (0.4, 0.9, 1)])
def test_a_seat_is_seldom_accused_by_chance_and_seldom_missed(first, least, most):
    random = Random(0)

    def wins():
        seats = random.choices([1, 2, 3, 4], [first, *[(1 - first) / 3] * 3], k=300)
        return Wins(Counter(Outcome((seat,), ("random",) * 4, (None,) * 4) for seat in seats))

    found = [any(confirm_seats(list(suspect_seats(wins())), wins())) for _ in range(600)]
    assert least <= fmean(found) <= most


def test_an_unlucky_seat_is_judged_by_the_same_error_as_a_lucky_one():
    won = {1: 10, 2: 25, 3: 25, 4: 40}
    outcomes = {Outcome((seat,), ("random",) * 4, (None,) * 4): games for seat, games in won.items()}
    binomial = (0.25 * 0.75 / 100) ** 0.5
    assert Wins(Counter(outcomes)).advantage(seat_shares, 1) == pytest.approx((-0.15, binomial))
    assert Wins(Counter(outcomes)).advantage(seat_shares, 4) == pytest.approx((0.15, binomial))


def test_impact_agrees_with_enumeration(pool):
    rules = """
        from designkit import Game

        class HighCard(Game):
            def turn(self, player):
                self.shuffle(self.deck)
                for anyone in self.players:
                    anyone.hand.append(self.deck.draw())
                    self.deck.append(copy(anyone.hand.top))
                    self.shuffle(self.deck)
                self.end("shown")

            def score(self, player):
                return player.hand.top.value
        from copy import copy
    """
    game = write_game({"cards.csv": "name,count,value\nLow,3,1\nMid,2,2\nHigh,1,3\n", "rules.py": rules})
    deck = [1, 1, 1, 2, 2, 3]

    def wins(mine):
        shares = [(a > b) + (a == b) / 2 for a, b in product(mine, deck)]
        return sum(shares) / len(shares)

    result = playtested(pool, game, explain=False, bots="random", players=2, games=6000)
    for value, card in enumerate(result["cards"], 1):
        exact = wins([value]) - wins([other for other in deck if other != value])
        assert card["impact"] == pytest.approx(exact, abs=0.025)
        assert card["interval"][0] < card["impact"] < card["interval"][1]


def test_a_card_whose_pile_depends_on_what_it_is_gets_no_false_impact(pool):
    sorting = "if (card := self.deck.draw()).name != 'Sand': player.hand.append(card)"
    rules = (LOTTERY / "rules.py").read_text("utf-8")
    rules = rules.replace(
        "player.hand.extend(self.deck.take(6 if leads else 1))",
        f"for _ in range(1 + 5 * leads):\n            {sorting}",
    )
    game = write_game({file.name: file.read_bytes() for file in LOTTERY.glob("*.*")} | {"rules.py": rules})
    result = playtested(pool, game, explain=False, mode="leader-draws", bots="random")
    assert not any(card["clear"] for card in result["cards"])


@pytest.mark.slow
def test_drafted_and_bought_cards_are_measured_by_choices_made_at_random(pool):
    drafted = playtested(pool, GAMES / "draft", explain=False, train=300, games=600, effort="quick")
    cards = {card["name"]: card for card in drafted["cards"]}
    assert (
        cards["Pearl"]["by"] == "choice" and cards["Pearl"]["interval"][0] > 0 > cards["Weed"]["interval"][1]
    )
    assert cards["Pearl"]["picks"]["Keep a card"] > 0.6 > 0.2 > cards["Weed"]["picks"]["Keep a card"]
    bought = playtested(pool, GAMES / "deck-builder", explain=False, bots="random", games=200)
    assert bought["games"] == 200 and bought["cards"][0]["by"] == "choice"


def test_lengths_leads_sides_and_goals_follow_from_a_scripted_game(pool):
    rules = """
        from designkit import Game

        class Scripted(Game):
            def setup(self):
                self.turns = 0
                for player in self.players:
                    player.points = 0
                    player.side = "odd" if player.seat % 2 else "even"

            def turn(self, player):
                self.turns += 1
                player.points = self.turns
                player.choose("Forced", [1])
                player.choose("Free", [1, 2, 3])
                self.track("half steps", 0.5)
                if self.turns == 6:
                    self.end("time is up", winners=self.players[1::2])

            def score(self, player):
                return player.points
    """
    goals = '[goals]\nturns = "5..7"\nseat_gap = "..0.1"\n"endings.time_is_up" = "0.99.."\n'
    game = write_game({"cards.csv": "name\nCard\n", "rules.py": rules, "game.toml": goals})
    result = playtested(pool, game, bots="random", games=100)
    assert result["decisions"] == {"per_game": 12, "options": 2, "forced": 6}
    assert (result["tracked"], result["endings"], result["ties"]) == ({"half steps": 3}, {"time is up": 1}, 0)
    assert [seat["win_rate"] for seat in result["seats"]] == [0, 0.5, 0, 0.5]
    assert {side: rated["win_rate"] for side, rated in result["sides"].items()} == {"even": 1, "odd": 0}
    assert (result["leads"]["changes"], result["leads"]["half_time_leader_wins"]) == (5, 0)
    assert [goal["verdict"] for goal in result["goals"]] == ["met", "missed", "unclear"]
    assert {"goal", "seat", "side"} <= {finding["kind"] for finding in result["findings"]}


def test_games_that_never_end_come_first_and_stay_in_the_denominator(pool):
    rules = """
        from designkit import Game

        class Stalls(Game):
            def setup(self):
                self.stalls = self.random.random() < 0.5

            def turn(self, player):
                if not self.stalls:
                    self.end("done", winners=[self.random.choice(self.players)])
    """
    game = write_game({"cards.csv": "name\nCard\n", "rules.py": rules, "game.toml": "turn_limit = 9"})
    result = playtested(pool, game, bots="random", games=400)
    assert result["findings"][0]["kind"] == "unfinished" and not accused(result)
    assert sum(seat["win_rate"] for seat in result["seats"]) == pytest.approx(
        1 - result["endings"]["unfinished"]
    )
    assert result["seats"][0]["score"] is None and result["leads"] is None


def test_intervals_agree_with_published_tables():
    limits = [student_limit(freedom, 0.05) for freedom in (1, 2, 3, 4, 19)]
    assert limits == pytest.approx([12.706, 4.303, 3.182, 2.776, 2.093], abs=0.001)
    assert rate(81, 263).interval == pytest.approx([0.2553, 0.3662], abs=0.0001)
