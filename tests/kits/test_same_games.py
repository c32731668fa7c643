"""Games with no Python, beside the same games written by hand."""

import runpy

import pytest
from workbench import ROOT

benchmark = runpy.run_path(str(ROOT / "benchmarks" / "kits.py"))


@pytest.mark.parametrize("game", ["duel", "hearts", "crazy-eights"])
def test_the_same_decisions_give_the_same_games(game):
    by_hand, by_kit = (benchmark["outcomes"](spec, 40) for spec in benchmark["specs"](game))
    assert by_hand == by_kit and len(set(by_kit)) > 3


def test_realm_agrees_within_sampling_error():
    """Its discard piles lie in another order when they are shuffled, so no two games are the same."""
    outcomes = [benchmark["outcomes"](spec, 100) for spec in benchmark["specs"]("realm")]
    assert all(abs(errors) < 3 for _, _, errors in benchmark["gaps"](*outcomes))
