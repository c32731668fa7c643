"""Simple ways to win: a rule or a bot that beats the learner, or an option that is always right."""

from collections.abc import Iterator

from designkit.analysis.stats import in_100, percent
from designkit.analysis.summary import Finding, Playtest
from designkit.analysis.trust import strategy_words
from designkit.simulation.option_names import NOTHING
from designkit.simulation.strategies import Strategy


def exploits(playtest: Playtest) -> Iterator[Finding]:
    for exploit in playtest.evidence.exploits:
        if exploit.answered:
            continue
        strategy, wins, others = exploit.strategy, exploit.wins, "learner"
        rule = strategy_words(strategy)
        rule = rule[0].upper() + rule[1:]
        if exploit.beats and playtest.cooperative:
            text = f"{rule} wins {percent(wins.value)}, where the bots win {percent(exploit.fair)}."
        elif exploit.beats:
            text = (
                f"{rule} wins {percent(wins.value)} against the bots, where {percent(exploit.fair)} is fair."
            )
        elif exploit.against_never:
            wins, others = exploit.against_never, strategy.bot.replace("always", "never", 1)
            text = f"{rule} wins {percent(wins.value)} against players who never do. "
            text += "The bots found little to improve on that."
        else:
            text = f"{rule} is about as good as the bots' own play, and they win far less without it."
        edge = max(0.0, wins.value - exploit.fair) / max(1 - exploit.fair, 0.05)
        yield Finding(
            0.7 + 3 * edge,
            "strategy",
            strategy.subject,
            text,
            _idea(strategy),
            wins,
            exploit.games,
            strategy.bot + f",{others}" * (playtest.players > 1),
            fault=("strategy", strategy),
            topic=f"strategy {strategy.question}",
        )


def crowding(playtest: Playtest) -> Iterator[Finding]:
    if found := playtest.evidence.crowding:
        names = [playtest.cards[index].name for index in found.designs]
        yield Finding(
            3 + found.rate,  # above any card, since their faults may follow from it
            "strategy",
            found.option,
            f"{found.option} crowds out the cards: the bots choose it {percent(found.rate)} of the time, and "
            f"hardly ever play {names[0]}, {names[1]} or {len(names) - 2} more. "
            f"A player who always plays {names[0]} wins {in_100(found.loss.size)}.",
            _idea(Strategy("always", found.option)),
            found.loss.estimate,
            bots=playtest.evidence.banned.bot if playtest.evidence.banned else None,
            fault=("crowding", found.option),
            topic=f"strategy {found.question}",
        )


def _idea(strategy: Strategy) -> str:
    rule, subject = strategy.rule, strategy.subject
    if rule in ("highest", "lowest"):
        return f"If this should be a real decision, give the cards with the {rule} {subject} a drawback."
    if rule == "never":
        return f"If {'passing' if subject == NOTHING else subject} should sometimes be right, reward it more."
    return f"Make {subject} cost more or give less, or let the other players answer it."


def stronger_bots(playtest: Playtest) -> Iterator[Finding]:
    """Where all win together, a better bot is no fault of the game."""
    for own in () if playtest.cooperative else playtest.evidence.stronger_bots:
        yield Finding(
            0.5 + (own.wins.value - own.fair) / 2,
            "strategy",
            own.bot,
            f"Your bot {own.bot} wins {percent(own.wins.value)} against the learner, "
            f"where {percent(own.fair)} is fair.",
            "Unless that way to play is meant to be the best, weaken what it relies on.",
            own.wins,
            own.games,
            own.bot + ",learner" * (playtest.players > 1),
            topic="own bot",
        )
