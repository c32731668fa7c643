"""Among people, an attribute is a secret unless it is shown. Bots see all that `observe` gives."""

from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from itertools import pairwise

from designkit.engine.card import Card
from designkit.engine.match import Match
from designkit.engine.observation import ENGINE_NAMES, Walk
from designkit.engine.pile import Pile
from designkit.engine.places import Place, Seat
from designkit.engine.visible_scores import no_defaults, visible_scores

ALWAYS_OPEN = frozenset({"eliminated", "last_turns_left"})  # the engine announces both


def attributes_of(place: Place, holders: Mapping[Place, Card]) -> Iterator[tuple[Place, str]]:
    """The attributes through which a value is reached, each with the place of what has it."""
    steps = [place]
    while parent := steps[-1].parent:
        steps.append(parent)
    found = [
        (owner, step.path[-1])
        for step, owner in pairwise(steps)
        if isinstance(step.path[-1], str) and (owner in holders or not owner.path or _is_player(owner))
    ]
    for owner, name in found:
        yield owner, name
        if owner.on and owner.on.position is not None:  # the card lies in a pile, and piles always show
            return


def _is_player(place: Place) -> bool:
    return len(place.path) == 1 and isinstance(place.path[0], Seat)


class Discretion:
    """A seat sees its own player's attributes, and those with the names in `shown`."""

    def __init__(self, match: Match, seat: int, shown: Collection[str]) -> None:
        self._match, self._own, self._shown = match, (Seat(seat),), {*shown, *ALWAYS_OPEN}
        self._seat = seat
        self._open: dict[Place, bool] = {}
        self._of_piles: set[tuple[object, ...]] = set()  # the attributes that hold piles, and no secret

    def censor(self, walk: Walk, holders: Mapping[Place, Card]) -> None:
        """Take the secrets out of a walk, with the cards in no pile that only they hold."""
        for place in walk.values.keys() - self._open.keys():
            reached = attributes_of(place, holders)
            self._open[place] = all(name in self._shown or at.path == self._own for at, name in reached)
        if hidden := {place for place in walk.values if not self._open[place]}:
            for place in hidden:
                del walk.values[place]
            for place in [at for at in walk.piles if at.on and not hidden.isdisjoint(_above(at))]:
                del walk.piles[place]
                hidden.add(place)
            for key in [key for key, place in walk.places.items() if place in hidden]:
                del walk.places[key]
        self._of_piles = {*map(_root, walk.piles)} - {_root(place) for place in hidden if not place.on}

    def scores(self, assigned: Collection[str], seat: int | None) -> list[float | None]:
        """As `visible_scores`, and None too where `score` asks for an attribute that is not shown.

        `assigned` are those that the rules may set, since even that a rival lacks one is a secret.
        """
        match = self._match
        own = [each for each in match.players if each.seat == self._seat]
        others = [match.game, *(each for each in match.players if each not in own), *match.spec.cards]
        holders = [match.game, *match.players, *match.spec.with_state]
        names = {*assigned, *(name for each in holders for name in vars(each))}
        columns = {name for card in match.spec.with_state for name in card._printed}
        private = {name for name in names if name[0] == "_"}
        hidden = names - self._known() - columns.difference(assigned)
        with self.without_secrets(), no_defaults(others, hidden), no_defaults(own, private):
            scores = visible_scores(match, seat)
        # Rules can get round any cover, and then work out a score that is not the true one.
        truth = visible_scores(match, None)
        return [score if score == true else None for score, true in zip(scores, truth, strict=True)]

    def _known(self) -> set[str]:
        return self._shown | ENGINE_NAMES | set(getattr(self._match.game, "_bookkeeping", ()))

    @contextmanager
    def without_secrets(self) -> Iterator[None]:
        """Within, the game lacks the attributes that were secret at the last `censor`."""
        match, known = self._match, self._known()
        rivals = {(Seat(each.seat),): each for each in match.players if each.seat != self._seat}
        secrets = [
            (vars(holder), name)
            for path, holder in ({(): match.game} | rivals).items()
            for name in vars(holder)
            if name not in known and (*path, name) not in self._of_piles
        ]
        secrets += [
            (vars(card), name)
            for card in match.spec.with_state
            for name, value in vars(card).items()
            if name not in known and name not in card._printed and not isinstance(value, Pile)
        ]
        before = [(each, dict(each)) for each in {id(each): each for each, _ in secrets}.values()]
        try:
            for attributes, name in secrets:
                if name[0] != "_" and name != "secret":  # those two kinds are the engine's to cover
                    del attributes[name]
            yield
        finally:
            for attributes, kept in before:
                attributes.clear()
                attributes.update(kept)


def _above(place: Place) -> Iterator[Place]:
    while place.parent:
        yield (place := place.parent)


def _root(place: Place) -> tuple[object, ...]:
    return place.path[: 2 if isinstance(place.path[0], Seat) else 1]
