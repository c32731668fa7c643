"""A seat's events as an entry of the page's log."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from designkit.engine.events import UNNAMED, Answered, Changed, Event, Moved, Resolved, Said, Shuffled
from designkit.engine.places import Place, SeenCard, Value
from designkit.simulation.logs.deeds import Move, deeds, is_hand, net_changes, parts
from designkit.simulation.logs.narrator import Narrator, Phrase, Word, plain
from designkit.web.table.view.scene import STACKED, Scene
from designkit.web.table.view.shapes import Flight, LineKind, Part, PileName
from designkit.web.table.view.wording import Wording, place_id, seat_of

MOST_LINES = 12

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
        self, events: Sequence[Event], turn_of: int | None, with_cells: Callable[[Answered], Value]
    ) -> Iterator[tuple[list[Part], LineKind]]:
        """What the rules say is never cut. `with_cells` names the squares of a board in an answer."""
        left_out = 0
        explained = {part for each in events if isinstance(each, Said) for part in parts(each.values)}
        for number, event in enumerate(deeds(events, turn_of)):
            if isinstance(event, Said):
                said = self._with_cause(self.sentence(event), event, events)
                yield self._spoken_to(self._parts(said, by_name=True)), "said"
            elif number >= MOST_LINES:
                left_out += 1
            elif isinstance(event, Answered):
                choice = self.sentence(replace(event, answer=with_cells(event)))
                about = [] if event.about is None else [*self.value(event.about), Word(": ")]
                asked = [Word(" ("), *about, Word(f"{self._wording.word(event.question)})")]
                yield self._parts([*map(_quoted, choice), *asked]), "deed"
            else:
                line = self._parts(self._with_cause(self.sentence(event), event, events))
                yield line, "routine" if self._is_routine(event, explained, turn_of) else "deed"
        if left_out:
            yield [Part(text=self.words("and {n} more", n=left_out))], "routine"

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
            return False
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

    def changes(
        self, events: Sequence[Event], scene: Callable[[], Scene], turn_of: int | None
    ) -> Iterator[tuple[list[Part], LineKind]]:
        """The upkeep of the player whose turn it is, such as paying for a card, is only a detail."""
        changed = [each for each in events if isinstance(each, Changed)]
        worth_telling = {each.place for each in net_changes(changed)}
        scores = {_figure(each) for each in changed if each.place.name == "score"}
        scoring = {each.place for each in changed if _figure(each) in scores}
        for cause, run in groupby(changed, lambda each: _hidden_cause(each, events)):
            for change in net_changes(list(run)):
                place = change.place
                if place not in worth_telling and (cause is None or place.name == "score"):
                    continue
                if place.on:
                    is_news = isinstance(change.cause, Resolved)
                else:
                    is_news = place.seat not in (None, turn_of) or place in scoring or cause is not None
                if told := self._change(change, scene(), events):
                    if place.seat and (is_news or place.seat != turn_of):
                        told[0]["seat"] = place.seat
                    yield told, "change" if is_news else "detail"

    def _change(self, change: Changed, scene: Scene, events: Sequence[Event]) -> list[Part]:
        """Nothing for the figures that a card begins with, which are printed on it."""
        place, before, after = change.place, change.before, change.after
        cell = scene.cell_names.get(place_id(place.path))
        is_card = any(isinstance(part, SeenCard) for part in parts(after))
        if after is False or (is_card and not cell) or (place.on and before is None):
            return []
        if type(before) in (int, float, str) and type(after) in (int, float, str) and not cell:
            what = [Word(f" {self.word(before)} → {self.word(after)}")]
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


def _hidden_cause(event: Event, events: Sequence[Event]) -> int | None:
    """The card whose text did it, unless that card has plainly just been played or bought."""
    if not isinstance(cause := event.cause, Resolved):
        return None
    arrivals = (each for each in events if isinstance(each, Moved) and each.card == cause.card)
    is_evident = any(each.verb in ("play", "buy") or is_hand(each.source) for each in arrivals)
    return None if is_evident else cause.card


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
