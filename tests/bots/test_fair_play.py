"""No bot knows more than its player could, and each uses what its player does know."""

import pytest
from tabletop import GAMES, playtested

SECRETS = "hidden reshuffled in-a-local among-the-options burnt put-down mixed-lots die rock-paper-scissors"


def guesses_right(pool, mode, bot, train=300):
    result = playtested(pool, GAMES / "guessing", mode=mode, bots=bot, games=300, train=train)
    return result["seats"][0]["win_rate"]


@pytest.mark.parametrize("bot", ["learner", "search:12"])
@pytest.mark.parametrize("mode", SECRETS.split())
def test_a_secret_is_guessed_no_better_than_by_chance(pool, mode, bot):
    if mode == "rock-paper-scissors":
        result = playtested(pool, GAMES / "guessing", mode=mode, bots=f"{bot},random", games=600, train=300)
        assert result["bots"][bot]["win_rate"] == pytest.approx((1 / 3 + 2 / 3) / 2, abs=0.06)
    else:
        assert guesses_right(pool, mode, bot) == pytest.approx(1 / 3, abs=0.085)


@pytest.mark.parametrize("mode", ["face-up", "peeked"])
def test_a_card_that_was_seen_is_guessed(pool, mode):
    assert guesses_right(pool, mode, "learner") > 0.95
    assert guesses_right(pool, mode, "search:12", train=0) > 0.95
