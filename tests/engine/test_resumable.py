"""A game that waits for answers."""

import pytest

from designkit import Game
from designkit.engine import WAIT, CardDesign, GameSpec, Match, ResumableGame


class Auction(Game):
    def setup(self):
        self.shuffle(self.deck)
        self.deal(3)
        self.points = dict.fromkeys(self.players, 0)

    def turn(self, player):
        prize = player.choose("Prize", [1, 2, 3])
        bids = self.choose_together("Bid", {p: p.hand for p in self.players})
        for bidder, card in bids.items():
            bidder.hand.give(card, self.discard)
        self.points[max(bids, key=lambda p: bids[p].value)] += prize
        if not player.hand:
            self.end("no cards")

    def score(self, player):
        return self.points[player]


SPEC = GameSpec(Auction, [CardDesign(n, f"C{n}", "cards", 1, {"value": n}) for n in range(12)], {}, 3)


def test_games_side_by_side_end_as_they_do_one_at_a_time():
    played = [Match(SPEC, seed).play() for seed in range(64)]
    games = [ResumableGame(SPEC, seed).start() for seed in range(64)]
    while not games[0].over:
        for game, match in zip(games, played, strict=True):
            answers = zip(game.waiting, match.answers[len(game.match.answers) :], strict=False)
            for seat, answer in reversed(list(answers)):
                game.answer(seat, answer)
    assert [(g.match.answers, g.match.scores) for g in games] == [(m.answers, m.scores) for m in played]


def test_secret_choices_wait_together_and_change_nothing_until_all_are_in():
    game = ResumableGame(SPEC, 1, [WAIT, lambda *_: 2, WAIT]).start()
    game.answer(1, 0)
    assert list(game.waiting) == [1, 3]
    game.answer(3, 1)
    assert list(game.waiting) == [1] and game.held == {3: 1} and not game.match.game.discard
    for seat, index in [(3, 0), (2, 0), (1, 3), (1, -1)]:
        with pytest.raises(ValueError):
            game.answer(seat, index)
    game.answer(1, 0)
    assert game.match.answers[:4] == [0, 0, 2, 1]


def test_a_game_is_rebuilt_from_any_part_of_its_answers():
    played = Match(SPEC, 5).play()
    for known in range(len(played.answers) + 1):
        game = ResumableGame(SPEC, 5, answers=played.answers[:known]).start()
        for answer in played.answers[known:]:
            game.answer(next(iter(game.waiting)), answer)
        assert game.over and game.match.scores == played.scores


def test_a_closed_game_stops():
    game = ResumableGame(SPEC, 1).start()
    game.close()
    assert game.over and not game.waiting
