"""The meanings that a kit refuses on any card: their words are clear, but it would play something else."""

from collections.abc import Iterator, Mapping

from designkit.kits.phrases.abilities import ENEMY, LASTING, PLAY
from designkit.kits.phrases.effects import (
    ChooseOne,
    Effect,
    PhraseCall,
    Repeat,
    amounts,
    descriptions,
    nodes,
    steps,
    within,
)
from designkit.kits.phrases.references import Unclear
from designkit.project.kits import KitSpec, KitVerb, Trigger


def check_limits(kit: KitSpec, abilities: Mapping[str, Effect]) -> None:
    for moment in abilities:
        for cause in _causes(kit, moment, abilities):
            raise Unclear(cause)


def _causes(kit: KitSpec, moment: str, abilities: Mapping[str, Effect]) -> Iterator[str]:
    effect, trigger = abilities[moment], kit.triggers.get(moment.removeprefix(ENEMY), Trigger())
    cards, calls = descriptions(effect), list(steps(effect))

    def verb(step: Effect) -> KitVerb:
        return kit.verbs.get(step.method, KitVerb()) if isinstance(step, PhraseCall) else KitVerb()

    others = (step.method for at, each in abilities.items() if at != moment for step in steps(each))
    if not set(trigger.misses).isdisjoint(others):
        yield "Only a fight sets off this card's trigger, and its other text would not."
    if (trigger.any_turn or moment.startswith(ENEMY)) and any(verb(step).own_turn for step in calls):
        yield "That can be done only as you take your turn, and this moment may come at another time."
    required = (step for node in nodes(effect) if not isinstance(node, ChooseOne) for step in within(node))
    if any(verb(step).is_price for step in (effect, *required)):
        yield "Say what happens if it cannot be paid: “You may pay…. If you do, …”."
    fetched = (each for step in calls if verb(step).fetches for each in step.described)
    if moment != PLAY and any(each.places != ("tokens",) for each in fetched):
        yield "Only tokens can be summoned at this moment. Other units can be, as a card is played."
    if trigger.follows_draw and any(each.places == ("hand",) and each.count is None for each in cards):
        yield "This moment comes after you draw, so it is not clear whether that card is in your hand."
    figures = [x for node in nodes(effect) if isinstance(node, PhraseCall | Repeat) for x in amounts(node)]
    own_figures = {x.column for each in cards if each.among or not each.places for x in each.limits}
    if trigger.spent in own_figures | {each.column for each in figures if each.column}:
        yield f"It is not clear what {trigger.spent} a card has by then."
    if moment == LASTING:
        for each in cards:
            if any(x.column != "cost" for x in each.limits) or dict(each.states).keys() - set(kit.states):
                yield "Lasting text cannot depend on figures or keywords, since it may change them."
