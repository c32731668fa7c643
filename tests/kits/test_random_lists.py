"""Lists of random meanings under random options: the rules hold, and no word is left over."""

from itertools import islice

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from kit_games import RandomText, kit_game, setup_in
from kit_referee import refereed

from designkit.project.kits import KITS

few = settings(max_examples=1, suppress_health_check=list(HealthCheck))


@pytest.mark.parametrize("kit", KITS)
@few
@given(random=st.randoms(use_true_random=True))
def test_the_rules_hold_whatever_the_cards_say(kit, random):
    texts = RandomText(kit, random)
    for seed, setup in enumerate(islice(texts.setups(kit, texts.cards(kit, 10)), 3)):
        assert refereed(kit, setup, seed).over


@pytest.mark.parametrize("kit", KITS)
@few
@given(random=st.randoms(use_true_random=True))
def test_one_unknown_word_leaves_a_sentence_unplayed(kit, random):
    texts = [RandomText(kit, random).text().split() for _ in range(15)]
    for words in texts:
        words.insert(random.randint(0, len(words)), "blorp")
    cards = {f"X{n}": " ".join(words) for n, words in enumerate(texts)}
    setup = setup_in(kit_game(kit, cards, {"life": 9} if kit == "deck-builder" else {}))
    assert all("blorp" in str(setup.unplayed[each.index]) for each in setup.designs[-15:])
