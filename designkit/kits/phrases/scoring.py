"""Adding a sentence that scores. It must be clear who scores, and what the points add to."""

from dataclasses import replace

from designkit.kits.phrases.abilities import (
    SCORE,
    SCORE_EVERYONE,
    TextReading,
    ability_for,
    added,
)
from designkit.kits.phrases.effects import (
    Effect,
    If,
    InAll,
    InTurn,
    PhraseCall,
    counted,
    nodes,
    steps,
)
from designkit.kits.phrases.references import Unclear
from designkit.kits.phrases.words import Words, stem_set, stems

TIMED = stem_set("gain get earn lose")
ADDING = TIMED | stem_set("+ extra bonus additional")


def with_score(effect: Effect, some: Words, reading: TextReading, cell: int | None) -> TextReading | None:
    """`cell` holds the card's plain points; it is None in a game that has none."""
    if any(isinstance(node, If) and node.condition == "done" for node in nodes(effect)):
        raise Unclear("Scoring cannot ask what was done. For points at once, write “If you do, gain…”.")
    said, points = set(stems(some)), reading.columns.get("points", cell)
    if "it" in said and any(each.scope.namings for each in reading.abilities):
        raise Unclear("“It” may stand for something before it. If it is this card, write “this”.")
    parts = effect.effects if isinstance(effect, InTurn) else (effect,)
    for part in parts:
        if for_all := [step for step in steps(part) if step.scores == "everyone"]:
            if for_all != [part]:
                return None
            if not for_all[0].once and said.isdisjoint(("whoever", "player")):
                if for_all[0].method == "fewest":
                    raise Unclear("Say who scores: “Whoever has the fewest…”.")
                raise Unclear("Say who scores: “Whoever has the most…”, or “If you have the most…”.")
        trigger = SCORE_EVERYONE if for_all else SCORE
        reading = added(*ability_for(reading, trigger), _in_all(part, said, points), some, {})
    scored = reading.by_trigger().get(SCORE)
    # "2 Roses: 5 points. 3 Roses: 9 points." may be steps, of which only one scores.
    tiers = [(each.method, *each.described) for each in steps(scored) if each.scores == "set"]
    tiers += [("if", *counted(node)) for node in nodes(scored) if isinstance(node, If)]
    is_whole = isinstance(scored, InTurn) and any(isinstance(node, InAll) for node in nodes(scored))
    if is_whole or len(set(tiers)) < len(tiers):
        raise Unclear("It is not clear whether this adds to the card's other points, or replaces them.")
    return reading


def _in_all(effect: Effect, said: set[str], points: int | None) -> Effect:
    """`Worth 5 points if…` replaces the card's plain points, and `+5 points if…` adds to them."""
    branches = [effect.then, effect.otherwise] if isinstance(effect, If) else [effect]
    calls = [each for each in branches if isinstance(each, PhraseCall) and each.scores == "card"]
    if points is None or not calls or said & ADDING:
        return effect
    if said.isdisjoint(("worth", "instead")) and len(calls) < 2:
        if isinstance(effect, If) and "-" not in said and points:
            raise Unclear("Say “worth” for points in place of the card's own, or “+” for points on top.")
        return effect
    if isinstance(effect, If) and points and [each.arguments for each in calls] == [(("n", points),)]:
        raise Unclear(f"The card is worth {points} already, so this condition would change nothing.")
    whole = [InAll(each) if isinstance(each, PhraseCall) and each in calls else each for each in branches]
    return replace(effect, then=whole[0], otherwise=whole[1]) if isinstance(effect, If) else InAll(calls[0])
