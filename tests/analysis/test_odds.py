from itertools import combinations
from math import comb
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import designkit
from designkit import DesignError

AMOUNTS = {
    "": (1, 99),
    ": 0": (0, 0),
    ": 2": (2, 2),
    ": 1..2": (1, 2),
    ": 2..": (2, 99),
    ": ..1": (0, 1),
    ": 9": (9, 9),
}


@settings(max_examples=200)
@given(
    counts=st.lists(st.integers(0, 2), min_size=5, max_size=5),
    conditions=st.lists(
        st.tuples(st.lists(st.integers(0, 4), min_size=1), st.sampled_from(list(AMOUNTS))),
        min_size=1,
        max_size=4,
    ),
)
def test_odds_agree_with_counting_every_hand(counts, conditions):
    Path("list.csv").write_text(
        "name,count,id\n" + "".join(f"C{n},{count},{n}\n" for n, count in enumerate(counts))
    )
    deck = [n for n, count in enumerate(counts) for _ in range(count)]

    def is_good(hand):
        tallies = ((sum(card in ids for card in hand), AMOUNTS[amount]) for ids, amount in conditions)
        return all(low <= tally <= high for tally, (low, high) in tallies)

    texts = [f"id in {ids}{amount}" for ids, amount in conditions]
    for row in designkit.odds("list.csv", *texts, draw=f"0..{len(deck)}")["table"]:
        assert row["probability"] == sum(map(is_good, combinations(deck, row["draw"]))) / comb(
            len(deck), row["draw"]
        )


@pytest.fixture
def thousand():
    Path("list.csv").write_text("name,id\n" + "".join(f"C{n},{n}\n" for n in range(1000)))
    return "list.csv"


@pytest.mark.parametrize("draw", [7, 500])
def test_a_thousand_cards_agree_with_inclusion_and_exclusion(thousand, draw):
    good = comb(1000, draw) - comb(997, draw) - comb(996, draw) + comb(994, draw)
    assert designkit.odds(thousand, "id < 3", "2 <= id < 6", draw=draw)["probability"] == good / comb(
        1000, draw
    )


def test_wide_ranges_that_overlap_agree_with_a_sum_over_the_overlap(thousand):
    good = sum(
        comb(100, both)
        * comb(300, first - both)
        * comb(100, second - both)
        * comb(500, 60 - first - second + both)
        for first in range(20, 31)
        for second in range(5, 21)
        for both in range(second + 1)
    )
    result = designkit.odds(thousand, "id < 400: 20..30", "300 <= id < 500: 5..20", draw=60)
    assert result["probability"] == good / comb(1000, 60)


def test_only_narrows_the_deck(thousand):
    assert designkit.odds(thousand, "C1", draw=1, only="id < 4")["probability"] == 0.25


@pytest.mark.parametrize(
    ("conditions", "draw", "message"),
    [
        (["C1"], 1001, "The deck has 1000 cards"),
        (["C1"], "-1", "not a number of cards"),
        (["C1: 1.5"], 5, "not a number of cards"),
        ([], 5, "at least one condition"),
        ([f"id % {n} == 0: 50..99" for n in (2, 3, 5, 7)], 500, "past the limit"),
    ],
)
def test_what_cannot_be_answered_says_why(thousand, conditions, draw, message):
    with pytest.raises(DesignError, match=message):
        designkit.odds(thousand, *conditions, draw=draw)
