"""A seat's events as an entry of the page's log."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import accumulate, groupby

from designkit.engine.events import (
    UNNAMED,
    Answered,
    Chance,
    Changed,
    Event,
    Moved,
    Resolved,
    Said,
    Shuffled,
    TurnBegan,
)
from designkit.engine.places import Place, SeenCard, Value
from designkit.simulation.logs.deeds import Move, deeds, is_hand, net_changes, parts
from designkit.simulation.logs.narrator import IN_PLAY, Narrator, Phrase, Word, plain
from designkit.web.table.view.scene import STACKED, Scene
from designkit.web.table.view.shapes import Flight, LineKind, Part, PileName
from designkit.web.table.view.wording import Wording, place_id, seat_of

MOST_LINES = 12
_Line = tuple[int, list[Part], LineKind]  # with the index of the event that it tells

# In English the past tense suits both "you" and a name.
_PAST = {
    "buys": "bought", "chooses": "chose", "discards": "discarded", "draws": "drew", "gives": "gave",
    "go": "went", "goes": "went", "is": "was", "looks": "looked", "moves": "moved", "passes": "passed",
    "picks": "picked", "plays": "played", "puts": "put", "returns": "returned", "sets": "set",
    "shuffles": "shuffled", "takes": "took", "turns": "turned",
}  # fmt: skip
_WITH_YOU = {"is": "are", "was": "were", "has": "have"}
_SAME_WITH_YOU = re.compile(r"\w+ed|must|may|can|cannot|will|won|lost|took|had|got|made|went|drew|paid")
_MORE_VERBS = re.compile(r"\b(and|but|or|so|then|who|they|them|their|s?he|his|her)\b|[,;:.] \w+s\b")
_AFTER_OBJECT = re.compile(r"$|[.!]| (with|for|from|to|in|on|by) ")


class TableNarrator(Narrator):
    most_named = 5

    def __init__(self, wording: Wording, viewer: int | None) -> None:
        words, setup = wording.words, wording.setup
        super().__init__(setup.designs, wording.names, words, ["the page knows the name"] * setup.players)
        self._wording, self._viewer = wording, viewer
        self._is_translated = not words.is_english and words.find("plays {cards} {target}") is not None
        self.reader = None if self._is_translated else viewer

    def say(self, phrase: str, *values: Phrase, **blanks: Phrase) -> Phrase:
        past = " ".join(_PAST.get(word, word) for word in phrase.split(" "))
        if self._is_translated or past == phrase:
            return super().say(phrase, *values, **blanks)
        return self.filled(past.replace("drew {cards} {source}", "drew {cards}"), values, blanks)

    def lines(
        self,
        events: Sequence[Event],
        turn_of: int | None,
        with_cells: Callable[[Answered], Value],
        scene: Callable[[], Scene],
    ) -> list[tuple[list[Part], LineKind]]:
        """In the order in which things happened. `with_cells` names the squares of a board in an answer."""
        events = list(_rolled_together(events))
        lines = [*self._deeds(events, turn_of, with_cells), *self._changes(events, turn_of, scene)]
        return [(line, kind) for _, line, kind in sorted(lines, key=lambda line: line[0])]

    def _deeds(
        self, events: Sequence[Event], turn_of: int | None, with_cells: Callable[[Answered], Value]
    ) -> Iterator[_Line]:
        """What the rules say is never cut."""
        at = left_out = 0
        explained = {part for each in events if isinstance(each, Said) for part in parts(each.values)}
        for number, event in enumerate(deeds(events, turn_of)):
            at = next((index for index in range(at, len(events)) if _tells(event, events[index])), at)
            if isinstance(event, Said):
                said = self._with_cause(self.sentence(event), event, events)
                yield at, self._spoken_to(self._parts(said, by_name=True)), "said"
            elif number >= MOST_LINES:
                left_out += 1
            elif isinstance(event, Answered):
                choice = self.sentence(replace(event, answer=with_cells(event)))
                about = [] if event.about is None else [*self.value(event.about), Word(": ")]
                asked = [Word(" ("), *about, Word(f"{self._wording.word(event.question)})")]
                yield at, self._parts([*map(_quoted, choice), *asked]), "deed"
            else:
                if isinstance(event, Move) and _is_lost(event, explained):
                    event = replace(event, seat=None)
                line = self._parts(self._with_cause(self.sentence(event), event, events))
                yield at, line, "routine" if self._is_routine(event, explained, turn_of) else "deed"
        if left_out:
            yield len(events), [Part(text=self.words("and {n} more", n=left_out))], "routine"

    def _with_cause(self, phrase: Phrase, event: Event, events: Sequence[Event]) -> Phrase:
        card = _hidden_cause(event, events)
        if card is None or any(word.card == card for word in phrase):
            return phrase
        return [*phrase, Word(" ("), *self.cards([card]), Word(")")]

    def _spoken_to(self, line: list[Part]) -> list[Part]:
        """The reader is "you" in what the rules say, where the grammar is plain. Else the name stays."""
        own = [at for at, part in enumerate(line) if part.get("named") and part["seat"] == self._viewer]
        if len(own) != 1 or not self.words.is_english:
            return line
        at = own[0]
        rest = "".join("X" if part.keys() - {"text"} else part["text"] for part in line[at + 1 :])
        if at:
            line[at]["named"] = not _AFTER_OBJECT.match(rest)
        elif (found := re.match(r" ([a-z]+)", rest)) and not _MORE_VERBS.search(rest):
            verb = _with_you(found[1])
            line[0]["named"], line[1]["text"] = (
                not verb,
                line[1]["text"].replace(found[1], verb or found[1], 1),
            )
        return line

    def _is_routine(self, event: Event, explained: set[Value], turn_of: int | None) -> bool:
        """Shuffling, dealing, and clearing cards away, but not a card that is turned up in one's own turn."""
        if not isinstance(event, Move):
            return isinstance(event, Shuffled)
        if isinstance(event.cause, Resolved) or event.verb in ("play", "buy"):
            return _is_lost(event, explained)
        if is_hand(event.source) and is_hand(event.target):
            return len(event.cards) > 1
        if self.is_deck(event.source):
            is_flip = turn_of == self._viewer and len(event.cards) == 1
            return not ((event.seat or is_flip) and any(card is not None for card in event.cards))
        is_cleared = self.is_deck(event.target) or not event.target or bool(STACKED.search(event.target.name))
        return is_cleared and (len(event.cards) > 2 or {*map(SeenCard, event.cards)} <= explained)

    def _parts(self, phrase: Phrase, by_name: bool = False) -> list[Part]:
        told: list[Part] = []
        for (card, seat), words in groupby(phrase, lambda word: (word.card, word.seat)):
            text = plain(list(words))
            if card is not None:
                told.append({"text": text, "card": self._wording.keys[card]})
            elif seat:
                told.append({"text": "", "seat": seat, "named": by_name or self._is_translated})
            elif told and "named" in told[-1] and text[:3] in ("’s ", "'s ") and text[3:]:
                told[-1] = {"text": text[3:], "seat": told[-1]["seat"]}  # "your hand"
            else:
                told.append({"text": text})
        return told

    def _changes(
        self, events: Sequence[Event], turn_of: int | None, scene: Callable[[], Scene]
    ) -> Iterator[_Line]:
        """The upkeep of the player whose turn it is, such as paying for a card, is only a detail."""
        changed = [each for each in events if isinstance(each, Changed)]
        worth_telling = {each.place for each in net_changes(changed)}
        scores = {_figure(each) for each in changed if each.place.name == "score"}
        scoring = {each.place for each in changed if _figure(each) in scores}
        sayings = dict(zip(events, accumulate(isinstance(each, Said) for each in events), strict=True))
        for (cause, _), group in groupby(changed, lambda each: (_hidden_cause(each, events), sayings[each])):
            run = list(group)
            last = {each.place: each for each in run}
            for change in net_changes(run):
                place = change.place
                if place not in worth_telling and (cause is None or place.name == "score"):
                    continue
                if place.on:
                    is_news = isinstance(change.cause, Resolved)
                else:
                    is_reset = change.after == 0 and any(isinstance(each, TurnBegan) for each in events)
                    is_others = place.seat not in (None, turn_of) and not is_reset
                    is_news = is_others or place in scoring or cause is not None
                if told := self._change(change, scene(), events):
                    if place.seat:
                        told[0]["seat"] = place.seat
                    yield events.index(last[place]), told, "change" if is_news else "detail"

    def _change(self, change: Changed, scene: Scene, events: Sequence[Event]) -> list[Part]:
        """Nothing for the figures that a card begins with, which are printed on it."""
        place, before, after = change.place, change.before, change.after
        cell = scene.cell_names.get(place_id(place.path))
        is_card = any(isinstance(part, SeenCard) for part in parts(after))
        if after is False or (is_card and not cell) or (place.on and before is None):
            return []
        if type(before) in (int, float, str) and type(after) in (int, float, str) and not cell:
            colon = ":" * self._label(place)[-1:].isdigit()  # "dice 1: 6 → 3"
            what = [Word(f"{colon} {self.word(before)} → {self.word(after)}")]
        elif after is True:
            what = []
        elif new := tuple(part for part in parts(after) if part not in (*parts(before), None, "")):
            what = [Word(": "), *self.value(new)]
        else:
            return []
        return [{"text": cell or self._label(place)}, *self._parts(self._with_cause(what, change, events))]

    def _label(self, place: Place) -> str:
        if not place.on:
            label = self._wording.label(place.path)
            return (
                label.lower()
                if label == label.capitalize() and not self.is_card_name(place.path[-1])
                else label
            )
        figure = self._wording.attribute(place.name.partition(" ")[0]).removeprefix("current ")
        return f"{plain(self.cards([place.on.design]))}: {figure}"


def _is_lost(move: Move, explained: set[Value]) -> bool:
    """Whether its cards leave play for a reason that the rules have given, and by nobody's hand."""
    leaves = move.source and move.source.name == IN_PLAY and move.target and STACKED.search(move.target.name)
    return bool(leaves) and {*map(SeenCard, move.cards)} <= explained


def _tells(deed: Event, event: Event) -> bool:
    if isinstance(deed, Move) and isinstance(event, Moved):
        return (deed.source, deed.target, deed.cards[0]) == (event.source, event.target, event.card)
    return deed is event


def _hidden_cause(event: Event, events: Sequence[Event]) -> int | None:
    """The card whose text did it, unless that card has plainly just been played or bought."""
    if not isinstance(cause := event.cause, Resolved):
        return None
    arrivals = (each for each in events if isinstance(each, Moved) and each.card == cause.card)
    is_evident = any(each.verb in ("play", "buy") or is_hand(each.source) for each in arrivals)
    return None if is_evident else cause.card


def _rolled_together(events: Sequence[Event]) -> Iterator[Event]:
    """Dice of one kind that are rolled in a row are told as one throw."""

    def throw(event: Event) -> object:
        if isinstance(event, Chance) and event.method == "roll":
            return event.arguments, event.cause
        return event

    for _, group in groupby(events, throw):
        first, *others = run = list(group)
        if others and isinstance(first, Chance):
            yield replace(first, outcome=tuple(each.outcome for each in run if isinstance(each, Chance)))
        else:
            yield from run


def _figure(change: Changed) -> object:
    """The same for a score and for the figure that it counts, such as life."""
    return (change.place.seat, abs(change.after)) if isinstance(change.after, int | float) else change


def _with_you(verb: str) -> str | None:
    if verb in _WITH_YOU or _SAME_WITH_YOU.fullmatch(verb):
        return _WITH_YOU.get(verb, verb)
    if not verb.endswith("s") or verb == "always":
        return None
    return re.sub(r"(ss|sh|ch|x|o)es$|s$", r"\1", re.sub(r"(\w\w)ies$", r"\1y", verb))


def _quoted(word: Word) -> Word:
    return word._replace(text=f"“{word.text}”") if word.style and not word.text.isdigit() else word


def flights(events: Sequence[Event], wording: Wording) -> list[Flight]:
    def name(place: Place | None) -> PileName | None:
        return (
            {"id": place_id(place.path), "seat": seat_of(place)} if place and place is not UNNAMED else None
        )

    moves = [event for event in events if isinstance(event, Moved)]
    return [
        {
            "cards": [None if move.card is None else wording.keys[move.card] for move in group],
            "source": name(source),
            "target": name(target),
        }
        for (source, target), group in groupby(moves, lambda move: (move.source, move.target))
        if name(source) or name(target)
    ]
