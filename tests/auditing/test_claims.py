import pytest

from designkit.auditing.claims import claims, names_rival


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("You gain 2 gold.", [("you", 1, 2)]),
        ("Target skips a turn and loses two coins.", [("rival", -1, 2)]),
        ("Steal 2 gold from the target.", [("you", 1, 2), ("rival", -1, 2)]),
        ("Swap 1 wood for 3 gold.", [("you", -1, 1), ("you", 1, 3)]),
        ("Each player draws a card.", [("everyone", 1, 1)]),
        ("Your next house costs 1 less wood.", [("", 1, 1)]),
        ("Hazards cost you 1 less air.", [("", 1, 1)]),
        ("Stalls cost your rivals 1 more coin.", [("", -1, 1)]),
        ("You lose 1 less air.", [("", 1, 1)]),
        ("Take 2 less damage.", [("", 0, 2)]),
        ("If you have 10 or less life, draw 2 cards.", [("you", 1, 2)]),
        ("Gain 1 coin for each 2 farms.", [("you", 1, 1)]),
        ("1/3/6 points for 1/2/3 berries.", []),
        ("Gain +2 maximum life.", []),
        ("Discard another player's Stall that costs 3 or less.", [("", -1, 1)]),
        ("Discard a player's Stall.", [("", -1, 1)]),
        ("Discard another card.", [("you", -1, 1)]),
        ("You lose no health from Storms.", []),
        ("Both players beside you each draw 2 cards.", [("", 1, 2)]),
        ("Rivals cannot draw 2 cards.", []),
        ("Zieh 2 Karten.", [("", 0, 2)]),
    ],
)
def test_who_gains_or_loses_how_much(text, expected):
    assert [(claim.who, claim.sign, claim.amount) for claim in claims(text)] == expected


def test_a_subject_is_kept_past_a_verb_that_promises_nothing():
    assert [claim.who for claim in claims("An opponent must choose and discard a card.")] == ["rival"]


@pytest.mark.parametrize(
    ("text", "is_aimed"),
    [
        ("Whenever a rival plays an Event, gain 1 coin.", False),
        ("Gain 2 coins if an opponent has more cards.", False),
        ("Gain 1 coin for each Stall that another player has.", False),
        ("When a rival plays an Event, they lose 1 coin.", True),
        ("If you are last, swap hands with a rival.", True),
    ],
)
def test_a_rival_who_is_only_the_occasion_is_not_acted_on(text, is_aimed):
    assert names_rival(text) == is_aimed
