"""The example games: each stated rule, and figures from other implementations."""

from statistics import fmean, stdev

import pytest
from hypothesis import given
from hypothesis import strategies as st
from tabletop import GAMES, Staged, names, played, table_of

from designkit.analysis.to_json import playtest_json
from designkit.engine import Match, pile_of
from designkit.engine.observation import places_by_id

EVERY_GAME = [
    ("best-spot", "junior", (2, 4)),
    ("best-spot", "strategic", (2, 4)),
    ("michu", None, (2, 6)),
    ("hearts", None, (4, 4)),
    ("crazy-eights", None, (2, 5)),
    ("berry-bears", None, (2, 5)),
    ("picnic-panic", None, (2, 5)),
    *((GAMES / name, None, (2, 4)) for name in ("deck-builder", "draft", "bluff", "poker", "co-op")),
]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("game", "mode", "seats"), EVERY_GAME, ids=lambda value: getattr(value, "name", None)
)
@given(seed=st.integers(0, 2**40), data=st.data())
def test_no_card_appears_or_vanishes_and_a_seed_repeats(game, mode, seats, seed, data):
    table = table_of(game, mode, data.draw(st.integers(*seats)))
    match = Match(table, seed)
    seen = []

    def census(_=None):
        kept = places_by_id(match)
        piles = {id(pile): pile for pile in map(pile_of, match.spec.cards) if id(pile) in kept}
        piles[id(match.box)] = match.box
        seen.append(sorted(id(card) for pile in piles.values() for card in pile))

    match.play(lambda _: match.turns % 7 == 1 and census())
    census()
    assert all(cards == seen[0] for cards in seen)
    # Only the spare Cats leave the game.
    assert (
        len(set(seen[0]))
        == len(seen[0])
        == (50 + 6 * table.players if mode == "strategic" else len(table.cards))
    )
    again = Match(table, seed).play()
    assert (again.answers, again.scores, again.reason) == (match.answers, match.scores, match.reason)
    assert match.reason != "unfinished"


@pytest.mark.parametrize(
    ("game", "mode", "count"),
    [
        ("michu", None, "suit == 'fish': 2"),
        ("michu", None, "value > 1: 0"),
        ("best-spot", "junior", "kind == 'cat': 1"),
        ("best-spot", "strategic", "kind == 'cat': 1"),
        ("best-spot", "strategic", "Joker: 0"),
        ("best-spot", "strategic", "colour == 'red': 0"),
    ],
)
def test_the_flagships_still_play_with_other_counts(game, mode, count):
    table = table_of(game, mode, 4, counts=(count,))
    assert all(Match(table, seed).play().reason != "unfinished" for seed in range(20))


def michu_round(market, *kitties, **how):
    staged = Staged("michu", players=len(kitties), **how)
    staged.lay(staged.game.market, *market)
    for player, kitty in zip(staged.players, kitties, strict=True):
        staged.lay(player.hand, kitty)
    return staged


def play_round(staged):
    return [staged.turn(player.seat) for player in staged.players][-1]


@pytest.mark.parametrize(
    ("market", "winner"),
    [
        (["Fish 1", "Yarn 1", "Milk 1"], 3),
        (["Bird 1", "Yarn 1", "Fish 1"], 2),
        (["Swat", "Bird 1", "Yarn 1"], 2),
    ],
)
def test_michu_the_treasures_suit_falls_through_the_market(market, winner):
    staged = michu_round(market, "Fish 4", "Yarn 11", "Fish 5")
    play_round(staged)
    assert [names(p.won) for p in staged.players] == [market[:1] * (p.seat == winner) for p in staged.players]
    assert staged.game.next_player.seat == winner
    assert names(staged.game.market[:2]) == market[1:] and len(staged.game.market) == 3
    assert names(staged.game.discard) == ["Fish 4", "Yarn 11", "Fish 5"]


@pytest.mark.parametrize(("rule", "won", "starter"), [("discard", [], 1), ("highest", ["Bird 1"], 2)])
def test_michu_when_nobody_matches(rule, won, starter):
    staged = michu_round(["Bird 1", "Milk 1", "Swat"], "Fish 4", "Yarn 11", settings=(f"no_match={rule}",))
    play_round(staged)
    assert (names(staged.players[1].won), staged.game.next_player.seat) == (won, starter)


def test_michu_of_equal_kitties_the_first_played_wins():
    staged = michu_round(["Fish 1", "Milk 1", "Swat"], "Fish 4", "Fish 4", counts=("Fish 4: 2",))
    staged.turn(2)
    staged.turn(1)
    assert names(staged.players[1].won) == ["Fish 1"]


def test_michu_plays_from_an_end_and_draws_into_the_middle():
    staged = Staged("michu")
    hand = staged.players[0].hand
    staged.lay(hand, "Fish 1", "Fish 2", "Fish 3", "Fish 4", "Fish 5")
    staged.add(staged.game.deck, "Milk 9")
    staged.turn(1, "Fish 5")
    assert staged.asked == [("Play a card", ["Fish 1", "Fish 5"])]
    assert names(hand) == ["Fish 1", "Fish 2", "Milk 9", "Fish 3", "Fish 4"]


@pytest.mark.parametrize(
    ("special", "answers", "hand", "market"),
    [
        ("Stretch", ["Fish 4", "Fish 4"], "Fish 2,Milk 1,Milk 2,Fish 3,Fish 5", "Bird 1,Bird 2,Bird 3"),
        ("Pounce", ["Bird 3", "Fish 2"], "Fish 3,Milk 1,Milk 2,Fish 4,Fish 5", "Bird 3,Bird 1,Bird 2"),
        ("Swat", ["Fish 2"], "Fish 3,Milk 2,Milk 3,Fish 4,Fish 5", "Bird 2,Bird 3,Milk 1"),
    ],
)
def test_michu_a_special_gives_an_action_and_another_play(special, answers, hand, market):
    staged = Staged("michu")
    staged.lay(staged.players[0].hand, special, "Fish 2", "Fish 3", "Fish 4", "Fish 5")
    staged.lay(staged.game.market, "Bird 1", "Bird 2", "Bird 3")
    staged.add(staged.game.deck, "Milk 3", "Milk 2", "Milk 1")
    staged.turn(1, special, *answers)
    assert (names(staged.players[0].hand), names(staged.game.market)) == (hand.split(","), market.split(","))


@pytest.mark.parametrize(
    ("treasure", "ending", "score"), [("Fish 2", "target reached", 23), ("Fish 1", None, 22)]
)
def test_michu_is_won_with_23_from_some_of_the_kitties(treasure, ending, score):
    staged = michu_round([treasure, "Milk 1", "Swat"], "Fish 4", "Yarn 5")
    staged.add(staged.players[0].won, "Bird 11", "Bird 10", "Bird 9", "Pounce")
    assert play_round(staged) == ending
    assert staged.game.score(staged.players[0]) == score


def test_junior_offers_each_different_pair_and_scores_the_spot():
    staged = Staged("best-spot", "junior")
    player = staged.players[0]
    staged.lay(player.hand, "Red Cat", "Joker", "Red Sofa", "Red Sofa")
    staged.add(staged.game.discard, "Blue Box")
    staged.turn(1, "discard", ("Red Cat", "Red Sofa"))
    pairs = [None, ("Red Cat", "Red Sofa"), ("Joker", "Red Sofa"), ("Joker", "Blue Box")]
    assert staged.asked == [("Draw a card", ["deck", "discard"]), ("Lay a pair", pairs)]
    assert staged.game.score(player) == 3


@pytest.mark.parametrize(("players", "ending"), [(2, None), (3, None), (4, "target reached")])
def test_junior_has_a_target_for_each_number_of_players(players, ending):
    staged = Staged("best-spot", "junior", players)
    staged.add(staged.players[0].laid, "Blue Bed", "Green Bed")
    staged.lay(staged.players[0].hand, "Red Cat", "Red Basket")
    assert staged.turn(1, "deck", ("Red Cat", "Red Basket")) == ending


def test_junior_discards_down_and_reshuffles_an_empty_deck():
    staged = Staged("best-spot", "junior")
    staged.game.deck.give(staged.game.deck, staged.game.discard)
    staged.turn(1, "deck", None)
    assert [len(options) for _, options in staged.asked[::2]] == [1, 5]
    assert (len(staged.players[0].hand), len(staged.game.discard), len(staged.game.deck)) == (4, 1, 65)


def cat_of(staged, name):
    return staged.players[0].cats.where(name=name)[0]


@pytest.mark.parametrize(
    ("stack", "score"),
    [
        ("Bed Sofa Basket Box", 4),
        ("Sofa Basket Box", 3),
        ("Basket Box", 2),
        ("Box", 1),
        ("Bed Sofa Basket", 0),
    ],
)
def test_strategic_scores_a_stack_only_if_it_reaches_one(stack, score):
    staged = Staged("best-spot", "strategic")
    staged.add(cat_of(staged, "Red Cat").stack, *(f"Red {spot}" for spot in stack.split()))
    assert staged.game.score(staged.players[0]) == score


def test_strategic_stacks_go_down_by_one_and_the_joker_keeps_its_colour():
    staged = Staged("best-spot", "strategic")
    assert len(staged.players[0].cats) == 6 and len(staged.game.deck) == 44
    staged.add(cat_of(staged, "Joker").stack, "Blue Sofa")
    staged.add(cat_of(staged, "Red Cat").stack, "Red Bed")
    staged.add(cat_of(staged, "Blue Cat").stack, "Blue Box")
    staged.lay(staged.players[0].hand, "Red Basket", "Blue Basket", "Blue Box")
    staged.add(staged.game.deck, "Blue Box")
    staged.turn(1, "deck", ("Joker", "Blue Basket", "Blue Box"))
    assert staged.asked[1][1] == [None, ("Joker", "Blue Basket"), ("Joker", "Blue Basket", "Blue Box")]
    assert staged.game.score(staged.players[0]) == 3 + 1


def test_strategic_ends_with_a_last_placing_for_everyone():
    staged = Staged("best-spot", "strategic")
    staged.lay(staged.players[0].hand, "Red Bed", "Blue Box")
    staged.lay(staged.players[1].hand, "Green Basket", "Green Box")
    staged.add(staged.game.deck, "Red Box")
    del staged.game.deck[:-1]
    placings = [
        ("Red Cat", "Red Bed"),
        ("Blue Cat", "Blue Box"),
        None,
        ("Joker", "Green Basket", "Green Box"),
    ]
    assert staged.turn(2, "deck", None, *placings) == "deck ran out"
    assert (staged.match.scores, staged.match.tracked) == ([1, 2], {"stranded spots": 1})


@pytest.mark.slow
@pytest.mark.parametrize(
    ("game", "mode", "players", "turns"),
    [
        ("best-spot", "junior", 2, 103.2),
        ("best-spot", "junior", 4, 60.8),
        ("best-spot", "strategic", 2, 76.4),
        ("best-spot", "strategic", 4, 55.2),
        ("michu", None, 2, 29.0),
        ("michu", None, 4, 66.2),
        ("michu", None, 6, 115.1),
    ],
)
def test_flagships_last_as_long_as_in_an_independent_implementation(game, mode, players, turns):
    table = table_of(game, mode, players)
    matches = (Match(table, seed).play() for seed in range(800 if mode == "strategic" else 3000))
    lengths, reasons = zip(*((match.turns, match.reason) for match in matches), strict=True)
    error = stdev(lengths) / len(lengths) ** 0.5
    assert fmean(lengths) == pytest.approx(turns, rel=0.02, abs=3.5 * error)
    assert reasons.count("cards ran out") / len(reasons) == pytest.approx(0.04 * (players == 6), abs=0.012)


# OpenSpiel's figures, from 100,000 games. The tolerances are about three standard errors of ours.


@pytest.mark.slow
def test_hearts_agrees_with_openspiel(pool):
    result = playtest_json(played(pool, "hearts", bots="random", games=10_000))
    assert sum(seat["score"] for seat in result["seats"]) / 4 == pytest.approx(-6.635, abs=0.04)
    assert result["tracked"]["took them all"] == pytest.approx(0.01035, abs=0.003)
    assert result["ties"] == pytest.approx(0.2498, abs=0.013)
    assert result["decisions"] == pytest.approx(
        {"per_game": 52, "options": 3.4733, "forced": 12.65}, rel=0.005
    )


@pytest.mark.slow
def test_crazy_eights_agrees_with_openspiel(pool):
    result = playtest_json(played(pool, "crazy-eights", bots="random", games=10_000))
    assert [-seat["score"] for seat in result["seats"]] == pytest.approx(
        [26.40, 26.15, 26.06, 26.00], abs=0.6
    )
    assert result["endings"]["blocked"] == pytest.approx(0.6474, abs=0.015)
    assert result["decisions"]["per_game"] == pytest.approx(82.63, rel=0.01)
    assert result["decisions"]["options"] == pytest.approx(2.4768, rel=0.005)
