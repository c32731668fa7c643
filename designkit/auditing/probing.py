"""What a card changes just by being there: a turn is played again with rules that do not recognise it."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from designkit.auditing.deeds import Deed, Viewpoint
from designkit.auditing.looking import QuickWalk, unseen_state
from designkit.auditing.plays import offer_of
from designkit.auditing.seen import CardChoice, Probe, Situation
from designkit.auditing.watching import Watcher, holder_of
from designkit.auditing.wording import ANSWERS, listed
from designkit.engine import Card, Match, Observation, Pile, Player, design_index, pile_of
from designkit.engine.game import GameOver
from designkit.engine.imagining.snapshot import Snapshot
from designkit.engine.observation import PLAIN
from designkit.engine.places import Place
from designkit.engine.sight import cards_in
from designkit.engine.visible_scores import visible_scores
from designkit.simulation.logs.narrator import Narrator

MOST_LOOKS = 4  # at the table, in one turn
MOST_DRAWN = 12  # a deck that differs by more was reshuffled in only one of the two turns
MOST_EXTRA = 30  # questions that only the turn without the card asks
_SIDES = ("you", "your"), ("a rival", "a rival’s")


class GivenAnswer(NamedTuple):
    seat: int
    question: str
    option: Any
    position: int


@dataclass(frozen=True)
class Glimpse:
    table: Observation
    scores: Sequence[float | None]
    options: Sequence[Any]
    places: Mapping[int, Place]  # of the piles, by their identity
    seat: int | None  # who is asked
    pile: int  # the identity of the card's
    unseen: tuple[object, object]
    winners: Sequence[int] | None  # once the game is over
    missed_in: Situation | None


class _Enough(BaseException):
    """The rest of the turn would tell nothing more."""


class Prober:
    """Between two turns of a game. It answers for every seat while it tries the next one."""

    def __init__(self, watcher: Watcher, narrator: Narrator, player: Player, answers: Sequence[GivenAnswer]):
        self.watcher, self.narrator, self.player, self.answers = watcher, narrator, player, answers
        self.match: Match = watcher.spec.match
        self.snapshot = Snapshot(self.match)
        self._looks: dict[int, Glimpse] = {}  # by the answer that comes next
        self._wanted: Sequence[int] | None = None
        self._next = self._extra = self._missed = 0

    def probe(self, card: Card, game: int, by_type: bool = False, column: str = "") -> Probe | None:
        """What the card changes, or the last point of its number in a column. None if that cannot be told."""
        watcher, design, self.card = self.watcher, design_index(card), card
        beside = (
            (pile_of(card) or ()) if watcher.is_replay else ()
        )  # a second copy may stand in for the first
        muted = [card, *(each for each in beside if design_index(each) == design)]
        watcher.muted, watcher.lowered = ((), (card, column)) if column else (muted, None)
        watcher.mutes_type, watcher.was_missed, watcher.missed_in = by_type, [], None
        try:
            without = self._play(None)
        finally:
            watcher.muted, watcher.lowered = (), None
        if not without or not watcher.was_missed:
            return None
        seen = self._play(list(without))
        seat = next(filter(None, watcher.was_missed), None) or self._last_holder(card)
        view = Viewpoint(self.narrator, len(self.match.players), seat, design)
        first = next(filter(None, (each.missed_in for each in without.values())), None)
        probe = Probe(design, seat, game, self.match.turns, by_type, [], first, column, self.player.seat)
        offers: list[Deed] = []
        for at in (at for at in without if at in seen):
            offers = offers or list(self._offers(view, at, without[at], seen[at]))
            if deeds := _differences(view, without[at], seen[at]):
                is_reshuffled = any(deed.thing == "deck" and abs(deed.amount) > MOST_DRAWN for deed in deeds)
                moment, after = without[at].missed_in or first, self._last_choice(at)
                probe = replace(probe, deeds=deeds + offers * by_type, situation=moment, after=after)
                return None if is_reshuffled else probe
        return replace(probe, deeds=offers)

    def _last_choice(self, at: int) -> CardChoice | None:
        for answer in reversed(self.answers[:at]):
            if offer := offer_of(answer.question, answer.option):
                occasion, design = offer[0], design_index(offer[1])
                seen = self.watcher.seen
                if seen.cards[design].chosen[occasion] and occasion not in seen.reacting:
                    return CardChoice(design, answer.seat, occasion)
        return None

    def _last_holder(self, card: Card) -> int:
        """Of a card that was nobody's when the rules came to it, as one that has just been destroyed."""
        seat = holder_of(self.match, card)
        is_held = seat is not None and card in self.match.players[seat - 1].hand
        choosers = [each.seat for each in self.answers if is_held and each.option is card]
        return choosers[-1] if choosers else seat or self.player.seat

    def _play(self, wanted: Sequence[int] | None) -> dict[int, Glimpse]:
        self._looks, self._wanted, self._next, self._extra, self._missed = {}, wanted, 0, 0, 0
        try:
            with suppress(_Enough):
                with suppress(GameOver):
                    self.match.game.turn(self.player)
                self._look(len(self.answers), (), None)
        except Exception:
            self._looks = {}
        self.snapshot.restore()
        self.match.game.random.setstate(self.snapshot.random)
        return self._looks

    def choose(self, player: Player, question: str, options: list[Any], about: Any) -> int:
        """As in the real turn, as far as that can be followed."""
        later = range(self._next, len(self.answers))
        at = next((at for at in later if self.answers[at][:2] == (player.seat, question)), None)
        if at is None:
            self._extra += 1
            if self._extra > MOST_EXTRA:
                raise _Enough
            return _pass(options)
        self._next, answer = at + 1, self.answers[at]
        if self._wanted is not None:
            if at in self._wanted:
                self._look(at, options, player.seat)
            if at >= self._wanted[-1]:
                raise _Enough
            return answer.position
        keys = list(map(option_key, options))
        is_lost = answer.option not in keys
        if (
            is_lost
            and answer.option is self.card
            and self.watcher.seen.cards[design_index(self.card)].is_reaction
        ):
            return _pass(options)  # a reaction, which is now not on offer
        if is_lost or (len(self.watcher.was_missed) > self._missed and len(self._looks) < MOST_LOOKS):
            self._look(at, options, player.seat)
            self._missed = len(self.watcher.was_missed)
        if is_lost:
            raise _Enough
        return (
            answer.position if keys[answer.position :][:1] == [answer.option] else keys.index(answer.option)
        )

    def _look(self, at: int, options: Sequence[Any], seat: int | None) -> None:
        match = self.match
        order = unseen_state(match, self.watcher.has_private)
        pile = id(pile_of(self.card))
        winners = [player.seat for player in match.winners] if match.over else None
        walk, scores = QuickWalk(match), visible_scores(match, None)
        missed_in, self.watcher.missed_in = self.watcher.missed_in, None
        self._looks[at] = Glimpse(
            walk.table, scores, [*options], walk.places, seat, pile, order, winners, missed_in
        )

    def _offers(self, view: Viewpoint, at: int, without: Glimpse, seen: Glimpse) -> Iterator[Deed]:
        """Options that it opens or closes, other than playing the card itself."""
        for kind, more, fewer in (("allows", seen, without), ("forbids", without, seen)):
            known = set(map(option_key, fewer.options))
            new = [each for each in more.options if option_key(each) not in known]
            new = [each for each in new if view.design not in [*map(design_index, cards_in(each))]]
            cards = tuple(design_index(card) for each in new for card in [*cards_in(each)][:1])
            old = set(map(_word, fewer.options))
            if new:
                value = next((word for word in map(_word, new) if word and word not in old), "")
                value = "" if value.lower() in ("play", "buy") else value
                others = sorted({_other_option(each, view, more) for each in new if not (cards or value)})
                question = f" at “{self.answers[at].question}”" if others and at < len(self.answers) else ""
                what = listed(others, 3, "or") + question
                yield Deed(kind, view.who(seen.seat), cards=cards, to_thing=what, value=value)  # type: ignore[arg-type]


def _other_option(option: Any, view: Viewpoint, glimpse: Glimpse) -> str:
    """In words, one that is no card."""
    parts = option if type(option) in (tuple, list) else [option]
    for part in parts:
        if isinstance(part, Player):
            return (
                "themselves" if part.seat == glimpse.seat != view.seat else _SIDES[part.seat != view.seat][0]
            )
        if isinstance(part, Pile) and (place := glimpse.places.get(id(part))):
            who, name = view.spot(place)
            return f"{'the' if who is None else _SIDES[bool(who)][1]} {name}"
    if option is None or isinstance(option, bool):
        return f"“{ANSWERS[option]}”"
    return "a further number" if isinstance(option, int | float) else "a further option"


def _pass(options: Sequence[Any]) -> int:
    return next((index for index, each in enumerate(options) if each is None or each is False), 0)


def _word(option: Any) -> str:
    first = option[0] if isinstance(option, tuple) and option else option
    return str(first) if isinstance(first, str) else ""


def _differences(view: Viewpoint, without: Glimpse, seen: Glimpse) -> list[Deed]:
    deeds = view.differences(without.table, seen.table, moved=without.pile != seen.pile)
    for seat, (old, new) in enumerate(zip(without.scores, seen.scores, strict=True), 1):
        if old is not None and new is not None and old != new:
            deeds.append(Deed("score", view.who(seat), "score", new - old))
    if seen.winners is not None and without.winners is None:
        deeds.append(view.ending(seen.winners))
    if not deeds and without.unseen != seen.unseen:
        deeds.append(Deed("private") if without.unseen[0] == seen.unseen[0] else Deed("order", value="only"))
    return deeds


def option_key(option: Any) -> Any:
    """The same for the same option in each playing of a game."""
    if option.__class__ in PLAIN or isinstance(option, Card):
        return option
    if isinstance(option, Pile):
        return "pile", *option[-1:]
    if isinstance(option, tuple | list):
        return tuple(map(option_key, option))
    return str(option) if isinstance(option, str) else repr(option).partition(" at 0x")[0]
