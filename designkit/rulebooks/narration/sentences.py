"""The turns of a real game, told in sentences. It knows only piles and cards, so it suits any game."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from designkit.rulebooks.edition import capital
from designkit.rulebooks.narration.names import GameNames, Phrase
from designkit.simulation.logs.game_log import GameLog, Move, Named, Note, Place, Step, Turn
from designkit.text.markup import Span

_EVERYONE = 0


@dataclass(frozen=True)
class Action:
    seat: int | None  # who does it; None for what simply happens
    what: Step | Move

    @property
    def group_key(self) -> object:
        """The same for what several players do alike: answer one question, or each draw a card."""
        if isinstance(self.what, Step):
            return self.what.question
        ends = [
            place and (place.name, place.seat == self.seat) for place in (self.what.source, self.what.target)
        ]
        return (*ends, len(self.what.cards))


def is_shared(turn: Turn) -> bool:
    """Whether the players act at once, so that the turn belongs to none of them."""
    return len(turn.steps) > 1 and any(
        _at_once(*pair) for pair in zip(turn.steps, turn.steps[1:], strict=False)
    )


def describe_turn(phrases: GameNames, turn: Turn, scores: Sequence[float | None]) -> list[Phrase]:
    """What is done in the turn, then the figures that changed. `scores` are those before it."""
    sentences, subject = [], None if is_shared(turn) else turn.seat
    for seat, group in groupby(_clauses(phrases, turn), key=lambda clause: clause[0]):
        clauses = [phrase for _, phrase in group]
        if seat is None:
            sentences += clauses
            continue
        for start in range(0, len(clauses), 2):
            actions = phrases.joined(clauses[start : start + 2])
            if seat == _EVERYONE:
                actions = phrases.say("each player {deeds}", deeds=actions)
            elif seat != subject:  # a player is named only when the story turns to them
                actions = phrases.say("{player} {deeds}", player=phrases.player(seat), deeds=actions)
            sentences.append(actions)
            subject = seat
    sentences += _changes(phrases, turn, scores)
    return [_sentence(phrase) for phrase in sentences or [phrases.say("passes")]]


def describe_ending(phrases: GameNames, log: GameLog) -> list[Phrase]:
    verdicts = ("Nobody wins.", "{players} wins.", "{players} share the win.")
    winners = phrases.joined([phrases.player(seat) for seat in log.winners])
    return [
        phrases.say("The game ends: {reason}.", reason=phrases.say(log.reason)),
        phrases.say(verdicts[min(len(log.winners), 2)], players=winners),
    ]


def _actions(steps: Sequence[Step]) -> list[Action]:
    actions: list[Action] = []
    for index, step in enumerate(steps):
        # A card that only changes places within its pile has not gone anywhere.
        moves = [move for move in step.moves if move.source != move.target]
        idle = step.options == 1 and _is_nothing(step)
        if (
            step.question
            and not idle
            and (not _is_evident(step, moves) or (index and _at_once(steps[index - 1], step)))
        ):
            actions.append(Action(step.seat, step))
        for move in moves:
            last = actions[-1].what if actions else None
            if isinstance(last, Move) and (last.source, last.target) == (move.source, move.target):
                actions[-1] = replace(actions[-1], what=replace(last, cards=last.cards + move.cards))
            else:
                holders = [place.seat for place in (move.source, move.target) if place and place.seat]
                actions.append(Action(step.seat if step.seat in holders else next(iter(holders), None), move))
    return actions


def _clauses(phrases: GameNames, turn: Turn) -> list[tuple[int | None, Phrase]]:
    players = {pile.place.seat for pile in turn.table.piles} - {None}
    clauses: list[tuple[int | None, Phrase]] = []
    chosen = False
    for _, group in groupby(_actions(turn.steps), key=lambda action: action.group_key):
        actions = list(group)
        seats, first = {action.seat for action in actions}, actions[0].what
        alike = len(seats) == len(actions) > 1
        if alike and isinstance(first, Step):
            answers = [
                phrases.say(
                    "{player} {deeds}",
                    player=phrases.player(action.seat),
                    deeds=_choice(phrases, action.what),
                )
                for action in actions
                if action.seat and isinstance(action.what, Step)
            ]
            clauses.append((None, [*_question(phrases, first), Span(": "), *phrases.joined(answers)]))
        elif (
            alike
            and seats == players
            and isinstance(first, Move)
            and _is_routine(first, actions[0].seat, chosen)
        ):
            clauses.append(
                (_EVERYONE, _move(phrases, replace(first, cards=(None,) * len(first.cards)), actions[0].seat))
            )
        else:
            clauses += [(action.seat, _describe_step(phrases, action)) for action in actions]
        chosen = alike and isinstance(first, Step) and all(part.kind == "card" for part in first.answer)
    return clauses


def _describe_step(phrases: GameNames, action: Action) -> Phrase:
    if isinstance(action.what, Move):
        return _move(phrases, action.what, action.seat)
    return [*_choice(phrases, action.what), Span(" ("), *_question(phrases, action.what), Span(")")]


def _question(phrases: GameNames, step: Step) -> Phrase:
    question = [Span(phrases.edition.words(step.question or ""), italic=True)]
    return [*question, Span(" – "), *phrases.option(step.about)] if step.about else question


def _choice(phrases: GameNames, step: Step) -> Phrase:
    if _is_nothing(step):
        return phrases.say("passes")
    answer = phrases.option(step.answer)
    if step.answer[0].kind == "player":
        return phrases.say("chooses {player}", player=answer)
    return phrases.say("chooses {answer}", answer=answer)


def _move(phrases: GameNames, move: Move, seat: int | None) -> Phrase:
    source, target, hand = move.source, move.target, Place("hand", seat)
    cards = phrases.cards(move.cards)
    if source == hand and target == Place("discard"):
        return phrases.say("puts {cards} on the discard pile", cards=cards)
    if source == hand and target and target.name == "hand" and target.seat:
        return phrases.say("gives {cards} to {player}", cards=cards, player=phrases.player(target.seat))
    if source == hand and not target:
        return phrases.say("sets {cards} aside", cards=cards)
    origin = phrases.place("from", source, seat) if source else []
    goal = phrases.place("to", target, seat) if target else phrases.say("out of play")
    if seat is None:
        phrase = "{cards} goes {source} {target}" if len(move.cards) == 1 else "{cards} go {source} {target}"
    elif target == hand:
        phrase = "draws {cards} {source}" if source and source.name == "deck" else "takes {cards} {source}"
    else:
        phrase = "plays {cards} {target}" if source == hand else "moves {cards} {source} {target}"
    return phrases.say(phrase, cards=cards, source=origin, target=goal)


def _changes(phrases: GameNames, turn: Turn, scores: Sequence[float | None]) -> list[Phrase]:
    changes = {note.place: note for step in turn.steps for note in step.changes if phrases.tells(note)}
    for seat, (old, new) in enumerate(zip(scores, turn.scores, strict=False), 1):
        own = {note.text.lstrip("-") for place, note in changes.items() if place.seat == seat}
        if new is not None and new != old and f"{abs(new):g}" not in own:  # not if a figure says as much
            changes[Place("score", seat)] = Note(Place("score", seat), f"{new:g}", "text")
    holders = dict.fromkeys(place.seat for place in changes)
    told = (
        phrases.notes([note for note in changes.values() if note.place.seat == seat], seat)
        for seat in holders
    )
    return list(filter(None, told))


def _sentence(phrase: Phrase) -> Phrase:
    first, *rest = [span for span in phrase if span.text or span.icon] or [Span("")]
    return [first if first.bold else first._replace(text=capital(first.text)), *rest, Span(".")]


def _at_once(step: Step, following: Step) -> bool:
    return step.question == following.question and step.seat != following.seat and not step.moves


def _is_nothing(step: Step) -> bool:
    return all(part.kind == "nothing" for part in step.answer)


def _is_routine(move: Move, seat: int | None, chosen: bool) -> bool:
    """Whether the card's name can be left out: it is drawn, discarded, or was named as a choice."""
    private = all(
        place and place.seat in (None, seat) and place.on is None for place in (move.source, move.target)
    )
    return private and (chosen or (move.target is not None and move.target.name in ("hand", "discard")))


def _is_evident(step: Step, moves: Sequence[Move]) -> bool:
    """Whether the moves that follow a decision already show what was chosen."""
    places = [place for move in moves for place in (move.source, move.target) if place]
    cards = {card for move in moves for card in move.cards} | {place.on for place in places}

    def evident(part: Named) -> bool:
        if part.kind == "pile":
            return any((place.name, place.seat) == (part.text, part.seat) for place in places)
        if part.kind == "player":
            return part.seat != step.seat and any(place.seat == part.seat for place in places)
        if part.kind == "text":
            return part.text.lower() == "draw" and any(place.name == "deck" for place in places)
        return part.kind == "card" and part.card in cards

    return all(map(evident, step.answer))
