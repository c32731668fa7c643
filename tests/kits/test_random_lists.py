"""Lists of random phrases: no crash, no card lost, and no sentence played with a word left over."""

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from kit_games import RandomText, kit_game, play_counting_cards, setup_in

from designkit.project.kits import KITS

few = settings(max_examples=3, suppress_health_check=list(HealthCheck))


@pytest.mark.parametrize("kit", KITS)
@few
@given(random=st.randoms(use_true_random=True))
def test_random_lists_play_to_an_end_with_every_card_in_one_pile(kit, random):
    folder, players = RandomText(kit, random).game(kit, 12)
    assert play_counting_cards(setup_in(folder, players), 0).over


@pytest.mark.parametrize("kit", KITS)
@settings(few, max_examples=1)
@given(random=st.randoms(use_true_random=True))
def test_one_unknown_word_leaves_a_sentence_unplayed(kit, random):
    texts = [RandomText(kit, random).text().split() for _ in range(15)]
    for words in texts:
        words.insert(random.randint(0, len(words)), "blorp")
    cards = {f"X{n}": " ".join(words) for n, words in enumerate(texts)}
    setup = setup_in(kit_game(kit, cards, {"life": 9} if kit == "deck-builder" else {}))
    assert all("blorp" in str(setup.unplayed[each.index]) for each in setup.designs[-15:])
