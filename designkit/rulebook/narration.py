"""The moves of a real game, told in sentences. It knows only piles and cards, so it suits any game."""

import re
from collections.abc import Collection, Sequence
from dataclasses import replace
from itertools import groupby

from designkit.draw import Span
from designkit.lab.story import Move, Named, Note, Place, Step, Story, Turn
from designkit.rulebook.edition import Edition, capital
from designkit.rulebook.words import BLANK

Phrase = list[Span]
Clause = tuple[int | None, Phrase]  # who does it, if anyone, and what

_MOST_NAMED = 3  # more cards than this are only counted
_NOUNS = {"discard": "discard pile", "deck": "deck", "hand": "hand"}
_PARTICIPLE = re.compile(r"\w\w\wed|won|laid|kept|held|taken|spent|drawn|built|bought|lost|seen")


class Narrator:
    def __init__(self, edition: Edition, hidden: Collection[str]) -> None:
        self._edition, self._words, self._hidden = edition, edition.words, hidden

    def shows(self, place: Place) -> bool:
        return place.name not in self._hidden and place.name.rpartition(" ")[0] not in self._hidden

    def player(self, seat: int) -> Phrase:
        return [Span(self._words("Player {n}", n=seat).replace(" ", "\xa0"))]

    def pile_name(self, place: Place) -> str:
        stem, _, key = place.name.partition(" ")
        stem = stem.replace("_", " ")
        name = (
            self._words(_NOUNS[stem]) if stem in _NOUNS and not self._words.find(stem) else self._words(stem)
        )
        name = f"{name} {self._words(key)}" if key else name
        return (
            f"{name} ({self._edition.label(self._edition.designs[place.on])})"
            if place.on is not None
            else name
        )

    def notes(self, notes: Sequence[Note], seat: int | None = None) -> Phrase:
        """`Coins: 3 · Suit: hearts`, or for a seat `Player 1’s coins: 3`."""
        told = []
        for note in filter(self._tells, notes):
            name = self.pile_name(note.place)
            if seat:
                name = self._words("{player}’s {figure}", player=self.player(seat)[0].text, figure=name)
            told.append(f"{capital(name)}: {self._words(note.text)}")
        return [Span(" · ".join(told))] if told else []

    def turn(self, turn: Turn, scores: Sequence[float | None]) -> list[Phrase]:
        """A sentence for each run of things that one player does, or that simply happen.

        Then the figures that have changed, among them the scores where they differ from those given.
        """
        clauses = self._clauses(turn.steps)
        sentences = []
        for seat, group in groupby(clauses, key=lambda clause: clause[0]):
            phrases = [phrase for _, phrase in group]
            if seat is None:
                sentences += [[*phrase, Span(".")] for phrase in phrases]
                continue
            for start in range(0, len(phrases), 2):
                deeds = self._joined(phrases[start : start + 2])
                frame = "{player} then {deeds}." if start else "{player} {deeds}."
                sentences.append(self._say(frame, player=self.player(seat), deeds=deeds))
        changes = {note.place: note for step in turn.steps for note in step.changes if self._tells(note)}
        for seat, (old, new) in enumerate(zip(scores, turn.scores, strict=False), 1):
            own = {note.text.lstrip("-") for place, note in changes.items() if place.seat == seat}
            if new is not None and new != old and f"{abs(new):g}" not in own and "score" not in self._hidden:
                changes[Place("score", seat)] = Note(Place("score", seat), f"{new:g}", "text")
        for holder in dict.fromkeys(place.seat for place in changes):
            figures = self.notes([note for place, note in changes.items() if place.seat == holder], holder)
            sentences.append([*figures, Span(".")])
        return sentences or [
            self._say("{player} {deeds}.", player=self.player(turn.seat), deeds=self._say("passes"))
        ]

    def goes_next(self, seat: int) -> Phrase:
        return self._say("{player} goes next.", player=self.player(seat))

    def ending(self, story: Story) -> Phrase:
        winners = self._joined([self.player(seat) for seat in story.winners])
        verdict = {0: "Nobody wins.", 1: "{players} wins."}.get(
            len(story.winners), "{players} share the win."
        )
        reason = [Span(self._words(story.reason))]
        return [
            *self._say("The game ends: {reason}.", reason=reason),
            Span(" "),
            *self._say(verdict, players=winners),
        ]

    def _tells(self, note: Note) -> bool:
        """Numbers and words are told; flags, lists and remembered cards are the rules' own bookkeeping."""
        dull = note.text in ("", "True", "False") or ", " in note.text
        return self.shows(note.place) and note.kind == "text" and not dull

    def _clauses(self, steps: Sequence[Step]) -> list[Clause]:
        clauses: list[Clause] = []
        last: Move | None = None  # the move that the last clause tells
        for step in steps:
            # A card that only changes places within its pile has not gone anywhere.
            step = replace(step, moves=tuple(move for move in step.moves if move.source != move.target))
            if decision := self._decision(step):
                clauses.append((step.seat, decision))
                last = None
            for move in step.moves:
                if last and (last.source, last.target) == (move.source, move.target):
                    clauses.pop()
                    move = replace(move, cards=last.cards + move.cards)
                clauses.append(self._move(move, step.seat))
                last = move
        return clauses

    def _decision(self, step: Step) -> Phrase:
        if step.question is None or _is_evident(step):
            return []
        question = [Span(self._words(step.question), italic=True)]
        if step.about:
            question += [Span(": "), *self._joined([self._named(part) for part in step.about])]
        if all(part.kind == "nothing" for part in step.answer):
            clause = self._say("passes") if step.options > 1 else []
        else:
            clause = self._say(
                "chooses {answer}", answer=self._joined([self._named(part) for part in step.answer])
            )
        return [*clause, Span(" ("), *question, Span(")")] if clause else []

    def _named(self, named: Named) -> Phrase:
        if named.kind in ("card", "hidden"):
            return self._cards([named.card if named.kind == "card" else None])
        if named.kind == "player" and named.seat:
            return self.player(named.seat)
        if named.kind == "pile":
            name = [Span(self.pile_name(Place(named.text, named.seat, named.card)), bold=True)]
            return [*name, Span(" · "), *self.player(named.seat)] if named.seat else name
        return [Span(self._words("nothing" if named.kind == "nothing" else named.text), bold=True)]

    def _move(self, move: Move, actor: int | None) -> Clause:
        source, target = move.source, move.target
        holders = [place.seat for place in (source, target) if place and place.seat]
        seat = actor if actor in holders else next(iter(holders), None)

        def in_hand(place: Place | None) -> bool:
            return place is not None and (place.name, place.seat) == ("hand", seat)

        if seat is None:
            phrase = (
                "{cards} goes {source} {target}" if len(move.cards) == 1 else "{cards} go {source} {target}"
            )
        elif in_hand(target):
            phrase = (
                "draws {cards} {source}" if source and source.name == "deck" else "takes {cards} {source}"
            )
        elif in_hand(source) and target and target.name == "discard" and not target.seat:
            phrase = "puts {cards} on the discard pile"
        elif in_hand(source) and target and target.name == "hand" and target.seat:
            return seat, self._say(
                "gives {cards} to {player}", cards=self._cards(move.cards), player=self.player(target.seat)
            )
        elif in_hand(source):
            phrase = "plays {cards} {target}" if target else "sets {cards} aside"
        else:
            phrase = "moves {cards} {source} {target}"
        places = (
            {
                "source": self._place("from", source, seat) if source else [],
                "target": self._place("to", target, seat) if target else self._say("out of play"),
            }
            if "{source}" in phrase or "{target}" in phrase
            else {}
        )
        return seat, self._say(phrase, cards=self._cards(move.cards), **places)

    def _place(self, way: str, place: Place, seat: int | None) -> Phrase:
        """`from the deck`. A game may word the whole phrase, so that its article agrees with its noun."""
        if place.on is not None:
            return self._say("from {card}" if way == "from" else "onto {card}", card=self._cards([place.on]))
        whose = "the" if not place.seat else "their" if place.seat == seat else "{player}’s"
        player = self.player(place.seat) if place.seat else []
        noun = _NOUNS.get(place.name, place.name.replace("_", " "))
        if self._words.find(whole := f"{way} {whose} {noun}"):
            return self._say(whole, player=player)
        pile = self.pile_name(place)
        if _PARTICIPLE.fullmatch(pile):  # "their won" is no English
            pile = self._words("{name} pile", name=pile)
        return self._say(f"{way} {whose} {{pile}}", pile=[Span(pile)], player=player)

    def _cards(self, cards: Sequence[int | None]) -> Phrase:
        if len(cards) > _MOST_NAMED or None in cards:
            return [Span(self._edition.so_many_cards(len(cards)))]
        names = [self._edition.name(self._edition.designs[card]) for card in cards if card is not None]
        return self._joined([[span._replace(bold=True) for span in name] for name in names])

    def _joined(self, phrases: Sequence[Phrase]) -> Phrase:
        joined: Phrase = []
        for index, phrase in enumerate(phrases):
            last = index == len(phrases) - 1
            joined += [Span("" if not index else f" {self._words('and')} " if last else ", "), *phrase]
        return joined

    def _say(self, phrase: str, **blanks: Phrase) -> Phrase:
        parts = BLANK.split(self._words(phrase))
        spans = []
        for index, part in enumerate(parts):
            if index % 2:
                spans += blanks.get(part, [Span(f"{{{part}}}")])
            else:  # an empty blank takes the space before it along
                empty = index + 1 < len(parts) and blanks.get(parts[index + 1]) == []
                spans.append(Span(part.rstrip() if empty else part))
        return spans


def _is_evident(step: Step) -> bool:
    """Whether the moves that follow a decision already show what was chosen."""
    places = [place for move in step.moves for place in (move.source, move.target) if place]
    cards = {card for move in step.moves for card in move.cards} | {place.on for place in places}

    def evident(part: Named) -> bool:
        if part.kind == "pile":
            return any((place.name, place.seat) == (part.text, part.seat) for place in places)
        if part.kind == "text":
            return part.text.lower() == "draw" and any(place.name == "deck" for place in places)
        return part.kind == "card" and part.card in cards

    return all(map(evident, step.answer))
