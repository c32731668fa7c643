"""A game told in the terminal: for `replay`, `play` and the message of an error in the rules."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from designkit.engine import CardDesign, Observation
from designkit.engine.events import Answered, Chance, Changed, Event, Resolved, Said, TurnBegan
from designkit.engine.places import Place, Value
from designkit.project.translations import Words
from designkit.results import GameEnding
from designkit.simulation.logs.deeds import gathered, net_changes, parts
from designkit.simulation.logs.game_log import GameLog
from designkit.simulation.logs.narrator import Narrator, Phrase, Word

MOST_SHOWN = 12  # of a shared pile's cards, when a person is asked
_TYPED = str.maketrans({"\xa0": " ", "’": "'", "×": "x"})


def _text(phrase: Phrase) -> str:
    return "".join(
        word.text if word.card is not None or word.style else word.text.translate(_TYPED) for word in phrase
    )


class Transcript(Narrator):
    most_named = 14

    def __init__(self, designs: Sequence[CardDesign], players: int) -> None:
        seats = [f"seat {seat}" for seat in range(1, players + 1)]
        super().__init__(designs, [design.name for design in designs], Words(), seats)
        self._turn_of: int | None = None
        self._is_setting_up = True

    def story(self, log: GameLog) -> list[str]:
        set_up = self.lines(log.set_up)
        lines = ["Set-up", *set_up, ""] if set_up else []
        lines += ["After set-up (each pile from bottom to top)", *self._table(log.table)]
        for turn in log.turns:
            lines += self.lines([TurnBegan(turn.number, turn.seat, turn.table), *turn.events])
        return lines + self.ending(log.ending)

    def lines(self, events: Sequence[Event]) -> list[str]:
        """The next events of the game. The deal is left out, since the table shows it."""
        lines: list[str] = []
        turns: list[list[Event]] = [[]]
        for event in events:
            self._is_setting_up &= not isinstance(event, TurnBegan | Answered)
            if isinstance(event, TurnBegan):
                turns.append([])
            if not self._is_setting_up or isinstance(event, Said | Chance):
                turns[-1].append(event)
        for turn in filter(None, turns):
            if isinstance(first := turn[0], TurnBegan):
                self._turn_of, turn = first.seat, turn[1:]
                lines += ["", f"Turn {first.number}, seat {first.seat}"]
            lines += self._turn(gathered(turn, self._turn_of))
        return lines

    def excerpt(self, events: Sequence[Event], turn_of: int) -> list[str]:
        """A part of one turn."""
        return list(
            self._turn(gathered([each for each in events if not isinstance(each, TurnBegan)], turn_of))
        )

    def _turn(self, events: Sequence[Event]) -> Iterator[str]:
        """What a card does stands under its name."""
        named: list[Resolved] = []
        told = [event for event in events if not isinstance(event, Resolved)]
        for (cause, is_change), group in groupby(told, lambda each: (each.cause, isinstance(each, Changed))):
            run, cards = list(group), _cards_behind(cause)
            changes, indent = "; ".join(map(self._change, net_changes(run))), "      " + "    " * len(cards)
            if is_change and not changes:
                continue
            titles = [self._title(card, depth) for depth, card in enumerate(cards) if card not in named]
            named = cards
            if is_change:
                yield from [*titles[:-1], f"{titles[-1]} {changes}" if titles else indent + changes]
            else:
                yield from [*titles, *(self._line(event, indent) for event in run)]

    def _title(self, event: Resolved, depth: int) -> str:
        moment = "" if event.trigger == "play" else f" ({event.trigger.replace('_', ' ')})"
        return f"      {'    ' * depth}{self.names[event.card]}{moment}:"

    def _line(self, event: Event, indent: str) -> str:
        if isinstance(event, Answered):
            return (indent if event.cause else "  ") + self.decision(event)
        return f"{indent}{'* ' * isinstance(event, Said)}{_text(self.sentence(event))}"

    def decision(self, event: Answered) -> str:
        forced = " (no choice)" if len(event.options) == 1 else ""
        return f"{self._asked(event.seat, event.question, event.about)}: {self._option(event.answer)}{forced}"

    def question(self, text: str, seen: Observation) -> list[str]:
        options = [f"  {number}. {self._option(option)}" for number, option in enumerate(seen.options, 1)]
        asked = self._asked(seen.seat, text, seen.about)
        return ["", "On the table", *self._table(seen, MOST_SHOWN), "", asked, *options]

    def ending(self, ending: GameEnding) -> list[str]:
        if ending["ending"] is None:
            return []
        seats = _text(self.joined([[Word(str(seat))] for seat in ending["winners"]]))
        won = ("Nobody wins.", f"Seat {seats} wins.", f"Seats {seats} win.")[min(len(ending["winners"]), 2)]
        scores = ", ".join(f"seat {at}: {n:g}" for at, n in enumerate(ending["scores"], 1) if n is not None)
        return ["", f"The end: {ending['ending']}. {won}", *[f"Scores: {scores}"] * bool(scores)]

    def _asked(self, seat: int | None, question: str, about: Value) -> str:
        return f"Seat {seat}: {question}" + ("" if about is None else f" ({self._option(about)})")

    def _option(self, value: Value) -> str:
        return " + ".join(map(self._words, parts(value) or [None]))

    def _words(self, value: Value) -> str:
        return _text(self.value(value))

    def _change(self, change: Changed) -> str:
        if type(change.before) in (int, float):
            return f"{self._words(change.place)}: {self._words(change.before)} -> {self._words(change.after)}"
        return f"{self._words(change.place)} = {self._words(change.after)}"

    def _table(self, table: Observation, most: int | None = None) -> Iterator[str]:
        for place, pile in sorted(table.piles.items(), key=lambda each: each[0].seat or 0):
            is_cut = most and not place.seat and any(card is not None for card in pile.cards)
            cards = pile.cards[-most:] if most and is_cut else pile.cards
            names = [self.names[card] for card in cards if card is not None]
            if hidden := cards.count(None):
                names.append(f"{hidden} hidden card{'s' * (hidden > 1)}")
            more = f"{len(pile.cards) - len(cards)} more, then " * (len(cards) < len(pile.cards))
            if cards or not place.seat:
                yield f"  {self._words(place)}: {more}{', '.join(names) or 'empty'}"
        if values := [each for each in table.values.items() if not isinstance(each[1], Place | None)]:
            yield "  " + "; ".join(" = ".join(map(self._words, each)) for each in values)


def _cards_behind(cause: Resolved | Answered | None) -> list[Resolved]:
    """The cards being resolved, the outermost first."""
    return [*_cards_behind(cause.cause), cause] if isinstance(cause, Resolved) else []
