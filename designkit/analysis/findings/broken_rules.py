"""Rules that do not play the game on the cards, or that break."""

from collections.abc import Iterator

from designkit.analysis.stats import percent
from designkit.analysis.summary import Finding, Playtest
from designkit.analysis.unplayed import much_unplayed
from designkit.kits.phrases.playing import ENDLESS
from designkit.project.kits import fitting_kit
from designkit.simulation.rules.card_text import is_stand_in, text_problems

MOST_NAMED = 3
AUDITED = 99  # the weight of what the audit found, which goes before all findings on balance


def stand_in_rules(playtest: Playtest) -> Iterator[Finding]:
    if is_stand_in(playtest.setup.rules):
        kit = fitting_kit(playtest.project.lists)
        advice = (
            f'Write your own in rules.py. Or delete it and the [options], and put kit = "{kit}" in game.toml.'
            if kit
            else "Write your own in rules.py, or use ready-made rules."
        )
        yield Finding(
            101,
            "stand-in",
            None,
            "These are stand-in rules, so the figures say nothing of your cards.",
            advice,
            tool="kits",
        )


def unplayed_text(playtest: Playtest) -> Iterator[Finding]:
    if unplayed := playtest.setup.unplayed:
        named = [f"{playtest.project.designs[i].label} (“{texts[0]:.60}”)" for i, texts in unplayed.items()]
        more = f" and {len(named) - MOST_NAMED} more" if len(named) > MOST_NAMED else ""
        much = much_unplayed(playtest.setup)
        opening = f"{much} Not played:" if much else "Some text was not played, and its cards get no verdict:"
        problems = text_problems(playtest.project, run=True)
        yield Finding(
            100,
            "unplayed",
            playtest.project.designs[next(iter(unplayed))].label if len(named) == 1 else None,
            f"{opening} {', '.join(named[:MOST_NAMED])}{more}.",
            next((each.text for each in problems if each.kind in ("stale", "unplayed-text")), ""),
        )


def audited(playtest: Playtest) -> Iterator[Finding]:
    for problem in playtest.evidence.problems:
        if not problem.designs or problem.designs[0] not in playtest.setup.unplayed:
            verdict = " Until then it gets no verdict." if problem.designs else ""
            advice = f"{problem.remedy}{verdict} {problem.way_out}".strip()
            yield Finding(AUDITED, problem.kind, problem.subject, problem.text, advice, tool="audit")


def endless_loops(playtest: Playtest) -> Iterator[Finding]:
    for ending, share in playtest.endings.items():
        if ending.startswith(ENDLESS):
            cards = ending.removeprefix(ENDLESS)
            text = f"In {percent(share)} of games these cards set each other off for ever: {cards}."
            advice = f"Let one of {cards} work only once a turn."
            games = playtest.games_where(lambda game, ending=ending: game.ending == ending)  # type: ignore[misc]
            yield Finding(
                10 + share,
                "loop",
                cards,
                text,
                advice,
                playtest.metrics[f"endings.{ending}"],
                games,
                topic="loop",
            )


def failures(playtest: Playtest) -> Iterator[Finding]:
    for text in playtest.evidence.failures:
        advice = "Mend that line, since a person may play so too. Random bots may bring it on again."
        yield Finding(5, "error", None, text, advice, topic="error")
