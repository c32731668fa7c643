"""Cards that are held and never worth playing: keeping one back costs nothing, and playing it costs wins."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from designkit.analysis.checks.branches import PLAIN, Gains, measure_gains
from designkit.analysis.checks.carried import carried_over
from designkit.analysis.checks.outliers import is_shunned
from designkit.analysis.evidence import Crowding, DeadCard
from designkit.analysis.experiment import Experiment
from designkit.analysis.metrics.choices import Choices
from designkit.analysis.metrics.picks import Picks, TakingQuestions
from designkit.analysis.summary import Playtest
from designkit.simulation.option_names import is_named
from designkit.simulation.rules.errors import RulesError
from designkit.simulation.setup import Lineup
from designkit.simulation.strategies import Strategy, plain_name, question_name

STAGE = "Trying cards that bots hold back"
MOST_SUSPECTS = 4
GAMES = 600
SURE = 2.7  # standard errors
MOST_WORTH = 0.025  # of being able to play it, in the games where one is
HARDLY = 0.03  # of its offers, in which a card is picked
CROWDING_GAMES = 200


def unplayable_cards(playtest: Playtest) -> Iterator[DeadCard]:
    """Cards that are drawn, and cost more than any that was ever offered for play.

    The cost of a card that is offered for sale is its price, and says nothing about playing it.
    """
    picks, taking = playtest.card_tally[Picks], playtest.card_tally[TakingQuestions].questions()
    for question in playing_questions(playtest):
        offered = [card for card in playtest.cards if card.copies and question in card.picks]
        costs = [card.cost for card in offered if card.cost is not None]
        drawn = [card for card in playtest.cards if card.copies and card.by == "draw"]
        if costs and 4 * len(offered) >= 3 * len(drawn) and picks.from_hand[question, True] >= 1000:
            for index, card in enumerate(playtest.cards):
                is_dealt = card.by == "draw" and not any(picks.offered[index, sale] for sale in taking)
                if card.copies and is_dealt and card.cost is not None and card.cost > max(costs):
                    yield DeadCard(index, question, None, max(costs))
            return


def crowding(experiment: Experiment, playtest: Playtest, lineup: Lineup) -> Crowding | None:
    """An option is mostly taken, most cards hardly ever are, and fresh games show that the bots are right."""
    if len(set(lineup.bots)) > 1:
        return None
    choices, offered = playtest.card_tally[Choices], playtest.card_tally[Picks].offered
    for option in choices.rates():
        question = option.question
        picked = choices.picked[question, option.option]
        if 2 * picked <= choices.asked[question] or not is_named(option.option):
            continue
        offers = {at: n for (at, text), n in offered.items() if question_name(text) == question and n >= 30}
        cards = {at: playtest.cards[at] for at in offers if playtest.cards[at].copies}
        idle = [at for at, card in cards.items() if card.cost and max(card.picks.values()) < HARDLY]
        if len(idle) < 3 or 2 * len(idle) <= sum(bool(card.copies) for card in playtest.cards):
            continue
        idle.sort(key=lambda at: -offers[at])
        always = Strategy("always", plain_name(cards[idle[0]].name), question)
        games = min(CROWDING_GAMES, experiment.most_games)
        with suppress(RulesError):  # the playtest's own games went well, and are not to be lost
            loss = measure_gains(experiment, lineup, [always], games, STAGE)[always].where_applied
            if -loss.score > SURE:
                return Crowding(option.option, question, option.rate, idle, loss, games)
    return None


def dead_cards(experiment: Experiment, playtest: Playtest, lineup: Lineup) -> list[DeadCard]:
    """The playtest's pick rates give the suspects, and fresh games the verdict."""
    suspects = [
        (index, question)
        for question in playing_questions(playtest)
        for index, card in enumerate(playtest.cards)
        # A card that bots seldom discard is shunned too, but nobody is sorry to draw it.
        if card.cost
        and card.cost > 0
        and index in playtest.impacts
        and playtest.impacts[index].effect.score < -1.5
        if is_shunned(playtest, index, question)
    ]
    suspects = sorted(suspects, key=lambda each: playtest.cards[each[0]].picks[each[1]])[:MOST_SUSPECTS]
    if not suspects:
        return []

    def judge() -> list[DeadCard]:
        return list(_judged(experiment, playtest, lineup, suspects))

    return carried_over(experiment, playtest, lineup, (STAGE, sorted(suspects)), list[DeadCard], judge)


def _judged(
    experiment: Experiment, playtest: Playtest, lineup: Lineup, suspects: list[tuple[int, str]]
) -> Iterator[DeadCard]:
    strategies = {
        (index, question, rule): Strategy(
            rule, plain_name(playtest.cards[index].name), question_name(question)
        )
        for index, question in suspects
        for rule in ("always", "never")
    }
    gains = measure_gains(
        experiment, lineup, list(strategies.values()), experiment.scaled(GAMES), STAGE, _is_decided
    )
    for index, question in suspects:
        always, never = (
            gains[strategies[index, question, rule]].where_applied for rule in ("always", "never")
        )
        if -always.score > SURE and -never.size < min(MOST_WORTH, -always.size / 3):
            yield DeadCard(index, question, always)


def _is_decided(strategy: Strategy, gains: Gains) -> bool:
    """Whether the card is plainly worth playing, or plainly not."""
    always, never = (gains[replace(strategy, rule=rule)].where_applied for rule in ("always", "never"))
    if always.score > 1 or -never.size - 2 * never.error > MOST_WORTH:
        return True
    return -always.score > PLAIN and -never.size + never.error < min(MOST_WORTH, -always.size / 3)


def playing_questions(playtest: Playtest) -> list[str]:
    picks, taking = playtest.card_tally[Picks], playtest.card_tally[TakingQuestions].questions()
    questions = [question for question in picks.hand_questions() if question not in taking]
    return sorted(questions, key=lambda question: (-picks.from_hand[question, True], question))
