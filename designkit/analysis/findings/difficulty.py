"""Solo and co-operative games that are too easy or too hard, or whose harder mode is not."""

from collections.abc import Iterator

from designkit.analysis.cooperative.figures import ModeStep
from designkit.analysis.goals import verdict
from designkit.analysis.metrics import format_range
from designkit.analysis.metrics.wins import Wins
from designkit.analysis.stats import Estimate, percent
from designkit.analysis.summary import Finding, Playtest

TOO_HARD, TOO_EASY = 0.15, 0.9


def too_easy_or_hard(playtest: Playtest) -> Iterator[Finding]:
    """By the best bot, and never by random play. A goal, or a mode of middling wins, shows it is meant."""
    if not playtest.cooperative or set(playtest.bots) == {"random"} or "win_rate" in playtest.mode.goals:
        return
    found, won, who = playtest.evidence.cooperation, playtest.metrics["win_rate"], "The players win"
    if found.is_for_score if found else playtest.tally[Wins].for_score():
        return
    levels = [each for each in (found.levels if found else ()) if each.bot != "random"]
    best = {each.mode: each for each in sorted(levels, key=lambda each: each.wins.low)}
    if (own := best.get(playtest.mode.name)) and own.wins != won:
        won, who = own.wins, f"The {_bot_words(own.bot)} wins"
    if not _is_extreme(won) or not all(_is_extreme(each.wins) for each in best.values()):
        return
    if won.value > TOO_EASY:
        advice = "Make it harder, or add a harder mode. People who are new to it may win less."
    elif playtest.trust and playtest.trust.verdict == "settled":
        advice = "Make it easier, unless people at the table do better than the bots."
    else:
        advice = "Before you make it easier, see whether better players win more."
    yield Finding(0.6, "difficulty", None, f"{who} {percent(won.value)} of games.", advice, won)


def _is_extreme(wins: Estimate) -> bool:
    return wins.high < TOO_HARD or wins.low > TOO_EASY


def modes_out_of_order(playtest: Playtest) -> Iterator[Finding]:
    for step in playtest.evidence.cooperation.steps if playtest.evidence.cooperation else ():
        if step.verdict in ("easier", "same") and step.harder.bot != "random":
            mode, wins = step.harder.mode, step.harder.wins
            advice = f"Make “{mode}” harder, and check that each of its options goes the right way."
            yield Finding(0.65, "difficulty", mode, step_words(step), advice, wins, mode=mode)


def other_modes_goals(playtest: Playtest) -> Iterator[Finding]:
    """The table of wins shows whether the other modes meet their goals for it."""
    goals = {each.name: each.goals.get("win_rate") for each in playtest.project.modes}
    for each in playtest.evidence.cooperation.levels if playtest.evidence.cooperation else ():
        is_judged = each.mode != playtest.mode.name and each.bot == next(iter(playtest.bots)) != "random"
        if is_judged and (goal := goals[each.mode]) and verdict(each.wins, goal) == "missed":
            text = (
                f"Goal missed in the mode “{each.mode}”: the {_bot_words(each.bot)} wins "
                f"{percent(each.wins.value)}, and should win {format_range('win_rate', goal)}."
            )
            yield Finding(0.55, "goal", each.mode, text, "", each.wins, tool="tune", mode=each.mode)


def _bot_words(bot: str) -> str:
    return bot if bot == "learner" else f"bot “{bot}”"


def step_words(step: ModeStep) -> str:
    easier, harder = step.easier, step.harder
    how = {"same": "about as hard as", "unclear": "not clearly harder than"}.get(
        step.verdict, f"{step.verdict} than"
    )
    return (
        f"The mode “{harder.mode}” is {how} “{easier.mode}”: "
        f"the {_bot_words(harder.bot)} wins {percent(harder.wins.value)}, "
        f"against {percent(easier.wins.value)}."
    )
