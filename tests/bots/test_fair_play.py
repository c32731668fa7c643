"""No bot knows more than its player could, and each uses what its player does know."""

import pytest
from tabletop import GAMES, playtested

SECRETS = """hidden reshuffled in-a-local among-the-options burnt put-down mixed-lots die
    rolled-in-setup copied-from-a-card in-a-hidden-bag beside-an-open-die""".split()  # noqa: SIM905


def guesses_right(pool, mode, bots, train=300):
    result = playtested(pool, GAMES / "guessing", mode=mode, bots=bots, games=300, train=train)
    return result["seats"][0]["win_rate"]


@pytest.mark.parametrize("bot", ["learner", "search:12"])
@pytest.mark.parametrize("mode", SECRETS)
def test_a_secret_is_guessed_no_better_than_by_chance(pool, mode, bot):
    assert guesses_right(pool, mode, bot) == pytest.approx(1 / 3, abs=0.085)


@pytest.mark.parametrize("bot", ["learner", "search:12"])
@pytest.mark.parametrize("mode", ["rock-paper-scissors", "chosen-by-the-rival"])
def test_a_rivals_secret_choice_is_not_seen(pool, mode, bot):
    result = playtested(pool, GAMES / "guessing", mode=mode, bots=f"{bot},random", games=600, train=300)
    assert result["bots"][bot]["win_rate"] == pytest.approx((1 / 3 + 2 / 3) / 2, abs=0.06)


@pytest.mark.parametrize("mode", ["face-up", "peeked", "open-die"])
def test_what_was_seen_is_guessed(pool, mode):
    assert guesses_right(pool, mode, "learner", train=1000) > 0.95
    assert guesses_right(pool, mode, "search:12", train=0) > 0.95
