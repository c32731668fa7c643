"""A seat's events as an entry of the page's log."""

from collections.abc import Callable, Iterator, Sequence
from itertools import groupby

from designkit.engine.events import UNNAMED, Answered, Changed, Event, Moved, Said
from designkit.engine.places import Place, SeenCard
from designkit.simulation.logs.deeds import deeds, is_pass, net_changes, parts
from designkit.simulation.logs.narrator import Narrator, Phrase, Word, plain
from designkit.web.table.view.scene import Scene
from designkit.web.table.view.shapes import Flight, Part, PileName
from designkit.web.table.view.wording import Wording, place_id, seat_of

MOST_LINES = 12

# In English the past tense suits both "you" and a name.
_PAST = {
    "{cards} goes {source} {target}": "{cards} went {source} {target}",
    "{cards} go {source} {target}": "{cards} went {source} {target}",
    "buys {cards}": "bought {cards}",
    "chance picks {outcome}": "chance picked {outcome}",
    "chance picks {outcome}, from {low} to {high}": "chance picked {outcome}, from {low} to {high}",
    "chooses {answer}": "chose {answer}",
    "discards {cards}": "discarded {cards}",
    "draws {cards} {source}": "drew {cards}",
    "gives {cards} to {player}": "gave {cards} to {player}",
    "looks at {cards}": "looked at {cards}",
    "moves {cards} {source} {target}": "moved {cards} {source} {target}",
    "moves {cards} within {whose} {pile}": "moved {cards} within {whose} {pile}",
    "passes": "passed",
    "plays {cards} {target}": "played {cards} {target}",
    "puts {cards} on the discard pile": "put {cards} on the discard pile",
    "returns {cards} {target}": "returned {cards} {target}",
    "sets {cards} aside": "set {cards} aside",
    "shuffles {whose} {pile}": "shuffled {whose} {pile}",
    "takes {cards} {source}": "took {cards} {source}",
    "takes {cards} {source} {target}": "took {cards} {source} {target}",
    "the {pile} is rearranged: {cards}": "the {pile} was rearranged: {cards}",
    "the {pile} is shuffled": "the {pile} was shuffled",
    "turns over {cards}": "turned over {cards}",
}


class TableNarrator(Narrator):
    most_named = 5

    def __init__(self, wording: Wording, viewer: int | None) -> None:
        words, setup = wording.words, wording.setup
        super().__init__(setup.designs, wording.names, words, ["the page knows the name"] * setup.players)
        self._wording = wording
        self._is_translated = not words.is_english and words.find("plays {cards} {target}") is not None
        if not self._is_translated:
            self.reader, self.rewordings = viewer, _PAST

    def lines(
        self, events: Sequence[Event], turn_of: int | None, answer: Callable[[Answered], list[Part]]
    ) -> list[list[Part]]:
        """`answer` words an answer as the buttons did. What the rules say is never cut."""
        lines: list[list[Part]] = []
        left_out = 0
        for event in deeds(events, turn_of):
            if len(lines) >= MOST_LINES and not isinstance(event, Said):
                left_out += 1
            elif isinstance(event, Answered):
                lines.append(self._choice(event, answer(event)))
            else:  # "{} wins the round" needs a name, and not "you"
                lines.append(self._parts(self.sentence(event), by_name=isinstance(event, Said)))
        return lines + [[Part(text=self.words("and {n} more", n=left_out))]] * bool(left_out)

    def _choice(self, event: Answered, answer: list[Part]) -> list[Part]:
        quoted = [
            [Word(f"“{part['text']}”")] if part.keys() == {"text"} else self._phrase(part) for part in answer
        ]
        deed = (
            self.say("passes") if is_pass(event) else self.say("chooses {answer}", answer=self.joined(quoted))
        )
        about = [] if event.about is None else [Word(" – "), *self.value(event.about)]
        asked = [Word(f" ({self._wording.word(event.question)}"), *about, Word(")")]
        return self._parts(self.say("{player} {deeds}", player=self.player(event.seat), deeds=deed + asked))

    def _phrase(self, part: Part) -> Phrase:
        if card := part.get("card"):
            return self.cards([self._wording.keys.index(card)])
        if "seat" not in part:
            return [Word(part["text"])]
        player = self.player(part["seat"])
        return (
            self.say("{player}’s {figure}", player=player, figure=[Word(part["text"])])
            if part["text"]
            else player
        )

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

    def changes(self, events: Sequence[Event], scene: Scene, actor: int | None) -> Iterator[list[Part]]:
        """Those of the actor go without a name. The figures that a card begins with are printed on it."""
        for change in net_changes(events):
            place, before, after = change.place, change.before, change.after
            cell = scene.cell_names.get(place_id(place.path))
            is_card = any(isinstance(part, SeenCard) for part in parts(after))
            if after is False or (is_card and not cell) or (place.on and before is None):
                continue
            label = cell or self._label(change)
            name: Part = (
                {"text": label, "seat": seat}
                if (seat := seat_of(place)) not in (None, actor) and seat
                else {"text": label}
            )
            if type(before) in (int, float, str) and type(after) in (int, float, str) and not cell:
                yield [name, {"text": f" {self.word(before)} → {self.word(after)}"}]
            elif after is True:
                yield [name]
            elif new := tuple(part for part in parts(after) if part not in (*parts(before), None, "")):
                yield [name, *self._parts([Word(": "), *self.value(new)])]

    def _label(self, change: Changed) -> str:
        place = change.place
        if not place.on:
            return self._wording.label(place.path)
        figure = self._wording.step(place.name.partition(" ")[0]).removeprefix("current ")
        return f"{plain(self.cards([place.on.design]))}: {figure}"


def flights(events: Sequence[Event], wording: Wording) -> list[Flight]:
    def name(place: Place | None) -> PileName | None:
        return (
            None
            if place is None or place is UNNAMED
            else {"id": place_id(place.path), "seat": seat_of(place)}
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
