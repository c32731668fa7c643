"""How far the bots can be trusted, and what to do where they cannot."""

from dataclasses import dataclass
from typing import Literal

from designkit.analysis.evidence import Evidence
from designkit.analysis.stats import percent
from designkit.simulation.option_names import NOTHING
from designkit.simulation.strategies import Strategy


@dataclass(frozen=True)
class Trust:
    verdict: Literal["settled", "learning", "beaten"]
    text: str
    flags: str = ""  # that would help, for whoever uses the command line

    @property
    def with_flags(self) -> str:
        return f"{self.text} Use {self.flags}." if self.flags else self.text


def trust(evidence: Evidence) -> Trust | None:
    """None if no learner played, or it has not been checked yet."""
    if evidence.stopped_training is not None:
        text = f"Training was stopped {evidence.stopped_training:.0%} of the way, so the bots may play badly."
        return Trust("learning", text)
    if evidence.still_learning is None:
        return None
    longer = {"quick": "--effort normal", "thorough": "more --train"}.get(
        evidence.effort, "--effort thorough"
    )
    if evidence.stronger_bots:
        own = max(evidence.stronger_bots, key=lambda each: each.wins.value)
        text = f"The bots are beaten by your bot {own.bot}, so these figures describe weaker play than yours."
        return Trust(
            "beaten", f"{text} Train them longer, or let yours play.", f"{longer}, or --bots {own.bot}"
        )
    if winners := [exploit for exploit in evidence.exploits if exploit.beats]:
        best = max(winners, key=lambda each: each.wins.value)
        rule = f"{strategy_words(best.strategy)} wins {percent(best.wins.value)}"
        lesson = (
            " They beat it once they had trained against it, so the game is not at fault." * best.answered
        )
        text = f"The bots are beaten by a simple rule: {rule}.{lesson} Train them longer before you act."
        return Trust("beaten", text, longer)
    if ahead := evidence.look_ahead:
        text = (
            f"The bots are beaten by one that looks one move ahead: it wins {percent(ahead.wins.value)}, "
            f"where they win {percent(ahead.fair)}. That is no fault of the game."
        )
        return Trust("beaten", f"{text} Train them longer before you act.", longer)
    if evidence.hardly_trained:
        return Trust("learning", "The bots have hardly trained.", "more --train, or none")
    if evidence.bots_stall:
        text = "The bots get stuck in games that even random play can end. Train them longer before you act."
        return Trust("learning", text, longer)
    if evidence.still_learning:
        text = "The bots were still learning when training ended. Train them longer before a large change."
        return Trust("learning", text, longer)
    tried = evidence.strategies_tried
    unbeaten = f", and none of {tried} simple strategies beats them" if tried and tried > 1 else ""
    return Trust("settled", f"The bots are settled: the end of training gained little{unbeaten}.")


def strategy_words(strategy: Strategy) -> str:
    """As the subject of a sentence."""
    where = f" at “{strategy.question}”" if strategy.question else ""
    if strategy.rule in ("highest", "lowest"):
        return f"always choosing the {strategy.rule} {strategy.subject}{where}"
    if strategy.subject == NOTHING:
        return f"{strategy.rule} passing{where}"
    return f"{strategy.rule} choosing {strategy.subject}{where}"
