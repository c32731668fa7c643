"""No bot knows more than its player could, and each uses what its player does know."""

import pytest
from tabletop import GAMES, first_seat_wins, wins_in

SECRETS = """hidden reshuffled in-a-local among-the-options burnt put-down mixed-lots die
    rolled-in-setup copied-from-a-card in-a-hidden-bag beside-an-open-die""".split()  # noqa: SIM905
GUESSING = GAMES / "guessing"


@pytest.mark.slow
@pytest.mark.parametrize("bot", ["learner", "search:12"])
@pytest.mark.parametrize("mode", SECRETS)
def test_a_secret_is_guessed_no_better_than_by_chance(pool, mode, bot):
    wins = first_seat_wins(pool, GUESSING, mode=mode, bots=bot, games=480, train=300)
    assert wins == pytest.approx(1 / 3, abs=0.085)  # four standard errors


@pytest.mark.slow
@pytest.mark.parametrize("mode", SECRETS)
def test_looking_ahead_shows_no_secret(pool, mode):
    assert first_seat_wins(pool, GUESSING, mode=mode, bots="lookahead", games=60) < 0.58  # four errors


@pytest.mark.slow
@pytest.mark.parametrize("bot", ["learner", "search:12", "lookahead"])
@pytest.mark.parametrize("mode", ["rock-paper-scissors", "chosen-by-the-rival"])
def test_a_rivals_secret_choice_is_not_seen(pool, mode, bot):
    wins = wins_in(pool, GUESSING, mode=mode, bots=f"{bot},random", games=1000, train=300)
    assert wins.bot_rates()[bot].value == pytest.approx((1 / 3 + 2 / 3) / 2, abs=0.06)


@pytest.mark.slow
@pytest.mark.parametrize("mode", ["face-up", "peeked", "open-die"])
def test_what_was_seen_is_guessed(pool, mode):
    assert first_seat_wins(pool, GUESSING, mode=mode, games=300, train=1000) > 0.95
    assert first_seat_wins(pool, GUESSING, mode=mode, bots="search:12", games=100, train=0) > 0.95
    assert first_seat_wins(pool, GUESSING, mode=mode, bots="lookahead", games=30) == 1
