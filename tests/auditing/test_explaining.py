"""Rules that would fit a few cases by luck are not told."""

from designkit.auditing.explaining import NAMED, LearntRules, mask
from designkit.auditing.facts import Fact

HEAT = Fact("level", "your heat", "heat")


def rules_over(levels):
    return LearntRules([{HEAT: level} for level in levels], lambda fact: NAMED, {})


def test_a_line_that_no_case_was_near_needs_ten_cases_on_each_side():
    def told(high, rounds):
        levels = [0, 0, 1, 1, 0, high] * rounds
        return rules_over(levels).roughly_when(mask(level < 2 for level in levels))

    assert told(2, 6) == "when your heat is 1 or less, going by only 6 cases"
    assert told(3, 6) == ""
    assert told(3, 10) == "when your heat is 1 or less (in these cases it was never at 2)"


def test_a_least_amount_is_told_only_if_it_was_never_nothing():
    rules, amounts = rules_over([0, 1, 2, 3] * 10), [1, 1, 2, 3]
    assert rules.how_much(amounts * 10) == "that is your heat, at least 1"
    assert rules.how_much(amounts * 5 + [0] * 20) == ""
