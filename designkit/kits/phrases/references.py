"""What `it`, `them`, `that many` and `if you do` stand for. Each plays only where it can mean one thing."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from designkit.kits.phrases.effects import (
    PRONOUNS,
    ChooseOne,
    Description,
    Effect,
    ForPlayers,
    If,
    InTurn,
    PhraseCall,
    Repeat,
    Who,
    amounts,
    counted,
)
from designkit.project.kits import KitVerb

_ALONE = "One of these must be the last that the card does, so the kit cannot play it with another."
OVER = (
    "The kit cannot play anything after the step before this one, which must be the last that the card does."
)


class Unclear(Exception):
    """Why a sentence whose words are all known is not played. It is worded for the designer."""


@dataclass(frozen=True)
class Named:
    """Cards that an earlier step named."""

    places: frozenset[str]  # where they may lie now; none, if that is not known
    many: bool = False
    is_split: bool = False  # some of them have been taken since
    gives_way: bool = False  # they were only drawn, so `it` passes to cards that are named later


@dataclass(frozen=True)
class Referents:
    """All that the next words may refer to."""

    named: Mapping[str, Named] = field(default_factory=dict)  # by `Description.among`; pronouns under "it"
    namings: int = 0  # how many steps have named cards
    is_first: bool = True  # nothing has happened yet
    number: bool = False  # for `that many`
    players: bool = False  # for `they`
    tried: str = ""  # for `if you do`: the last step was a "must" or a "may"
    shown: bool = False  # cards have been looked at, so a bare `a card` may be one of them
    is_over: bool = False  # a step was taken that nothing can follow

    def forgotten(self) -> "Referents":
        """After words whose meaning is unknown, or that belong to another moment."""
        this = {name: cards for name, cards in self.named.items() if name == "this"}
        return Referents(this, self.namings + 1, False, shown=self.shown, is_over=self.is_over)


def after(effect: Effect | None, scope: Referents, verbs: Mapping[str, KitVerb]) -> Referents:
    """The scope once an effect has happened. Raises `Unclear` if it refers to what is not there."""
    _require(not (effect and scope.is_over), OVER)
    for cards in counted(effect) if effect else ():
        _find(cards, scope)
    if isinstance(effect, PhraseCall | Repeat) and not scope.number:
        _require(all(each.cards for each in amounts(effect)), "It is not clear how many “that many” is.")
    match effect:
        case None:
            return scope
        case PhraseCall():
            return _after_step(effect, scope, verbs.get(effect.method, KitVerb()))
        case InTurn():
            for each in effect.effects:
                scope = after(each, scope, verbs)
            return scope
        case ChooseOne():
            ends = [after(option, scope, verbs) for option in effect.options]
            _require(effect.count == 1 or not any(each.is_over for each in ends), _ALONE)
            return _either(scope, ends, "may" * (None in effect.options))
        case If():
            if isinstance(effect.condition, str):
                is_clear = scope.tried == "may" or (scope.tried and not effect.otherwise)
                _require(is_clear, "It is not clear what was done, or not done, before this.")
            elif isinstance(asked := effect.condition, PhraseCall):
                earlier = verbs.get(asked.method, KitVerb()).follows
                is_struck = scope.named.keys() & earlier and all(
                    each.among == "it" for each in asked.described
                )
                _require(is_struck or not earlier, "That can be asked only of “it”, just after it is struck.")
            ends = [after(branch, scope, verbs) for branch in (effect.then, effect.otherwise)]
            return _either(scope, ends, "must" * (bool(ends[0].tried) and not effect.otherwise))
        case ForPlayers():
            _require(effect.who.name != "them" or scope.players, "It is not clear who “they” are.")
            theirs = after(effect.effect, Referents(number=scope.number), verbs)
            scope = replace(scope, shown=scope.shown or theirs.shown)
            kept = scope.forgotten() if theirs.namings else _either(scope, [scope], "")
            return replace(kept, players=True)
    # In "for each Beast, heal it", `it` would be each Beast in turn.
    inner = after(effect.effect, replace(scope.forgotten(), number=False), verbs)
    kept = scope.forgotten() if inner.namings > scope.namings + 1 else _either(scope, [scope], "")
    return replace(kept, shown=inner.shown, is_over=inner.is_over)


def _require(is_clear: object, cause: str) -> None:
    if not is_clear:
        raise Unclear(cause)


def _find(cards: Description, scope: Referents) -> Named | None:
    """The earlier cards that these are among, once every reference in them is known to be clear."""
    for above in (limit.above for limit in cards.limits if limit.above):
        _find(Description(among=above), scope)
    if cards.other and scope.namings:
        earlier = scope.named.get("it")
        is_clear = earlier and (cards.other == "it" or "in_play" not in earlier.places or scope.is_first)
        _require(is_clear, "It is not clear which card “other” leaves out.")
    if not cards.among:
        return None
    found = scope.named.get("it" if cards.among in PRONOUNS else cards.among)
    is_some = cards.count is not None or cards.optional
    fits = found and {
        "it": not found.many,
        "them": found.many and (is_some or not found.is_split),
        "rest": found.is_split,
    }.get(cards.among, True)
    word = {"rest": "the rest"}.get(cards.among, cards.among)
    said = f" by “{word}”" if cards.among in (*PRONOUNS, "this") else ""
    _require(fits, f"It is not clear which cards are meant{said}.")
    return found


def _after_step(step: PhraseCall, scope: Referents, verb: KitVerb) -> Referents:
    whom = [value for _, value in step.arguments if isinstance(value, Who)]
    _require(Who("them") not in whom or scope.players, "It is not clear who “them” is.")
    named, namings, given = dict(scope.named), scope.namings, dict(step.arguments)
    new = Named(frozenset(verb.to), given.get("n") != 1, gives_way=True) if step.gives_cards else None
    for cards in step.described:
        earlier = _find(cards, scope)
        if earlier and earlier.places:
            is_reached = not earlier.places.isdisjoint(cards.places)
            _require(is_reached, "By then the card lies where this cannot reach it.")
        if not earlier and scope.shown and cards.is_place_assumed:
            _require({"hand", "in_play"}.isdisjoint(cards.places), "Say where it is from, or “one of them”.")
        if not earlier and cards.designs:
            is_own = any(each.among == "it" for each in counted(step))
            _require(not is_own, "It is not clear whose “its” is.")
        is_many = cards.count != 1 and bool(earlier.many if earlier else cards.designs)
        now = Named(frozenset(verb.to or (earlier.places if earlier else cards.places)), is_many)
        named[step.verb] = named["same"] = now
        if not earlier or cards.among == "this":
            new = now
            named |= {"this": replace(now, places=now.places | earlier.places)} if earlier else {}
        elif "it" in named and cards.among != "same":
            group = named["it"]
            moved = group.places if group.many else group.places | now.places
            named["it"] = replace(group, places=moved, is_split=group.many)
        elif "it" in named:
            named["it"] = replace(now, many=named["it"].many)
    if new:
        is_sole = not namings or named.pop("it", Named(frozenset())).gives_way
        named |= {step.verb: new, **({"it": new} if is_sole else {})}
        namings += 1
    is_spread = any(cards.count != 1 for cards in step.described)
    varies = any(cards.optional or not isinstance(cards.count, int) for cards in step.described)
    has_number = (step.gives_cards and not whom) if "n" in given else is_spread  # only cards are counted
    is_nearest = not scope.number if scope.is_first else varies
    tried = "may" if any(cards.optional for cards in step.described) else "must"
    players, shown = scope.players or bool(whom), scope.shown or verb.shows
    return Referents(named, namings, False, has_number and is_nearest, players, tried, shown, verb.is_last)


def _either(before: Referents, ends: Sequence[Referents], tried: str) -> Referents:
    """After one of several branches, a word is clear if it means the same whichever was taken."""
    naming = [each for each in ends if each.namings > before.namings]
    named: dict[str, Named] = {}
    for name, cards in (item for each in ends for item in each.named.items()):
        old = named.get(name, cards)
        named[name] = replace(
            cards, places=old.places | cards.places, is_split=old.is_split or cards.is_split
        )
    if naming and (before.namings or len(naming) > 1 or "it" not in naming[0].named):
        named.pop("it", None)
    some = {name: any(getattr(each, name) for each in ends) for name in ("players", "shown", "is_over")}
    return Referents(named, max(each.namings for each in ends), False, False, tried=tried, **some)
