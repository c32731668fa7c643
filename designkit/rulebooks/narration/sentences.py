"""The turns of a real game, told in sentences. It knows only piles and cards, so it suits any game."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from designkit.rulebooks.edition import capital
from designkit.rulebooks.narration.choices import describe_choice, is_nothing
from designkit.rulebooks.narration.names import IN_PLAY, GameNames, Phrase
from designkit.simulation.logs.game_log import GameLog, LoggedPlace, Move, Named, Note, Step, TableView, Turn
from designkit.text.markup import Span

_EVERYONE = 0
_OPENINGS = ("{player} {deeds}", "then {player} {deeds}", "next, {player} {deeds}")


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


def describe_turn(
    phrases: GameNames, turn: Turn, before: TableView, scores: Sequence[float | None]
) -> list[Phrase]:
    """What is done in the turn, then the figures that changed. `scores` are those before it."""
    sentences = []
    for seat, group in groupby(_clauses(phrases, turn), key=lambda clause: clause[0]):
        clauses = [phrase for _, phrase in group]
        if seat is None:
            sentences += clauses
            continue
        for index, deeds in enumerate(_in_sentences(clauses)):
            if seat == _EVERYONE:
                sentences.append(phrases.say("each player {deeds}", deeds=phrases.joined(deeds)))
            else:
                phrase = _OPENINGS[index and 2 - index % 2]
                sentences.append(
                    phrases.say(phrase, player=phrases.player(seat), deeds=phrases.joined(deeds))
                )
    if not sentences:
        sentences = [phrases.say(_OPENINGS[0], player=phrases.player(turn.seat), deeds=phrases.say("passes"))]
    return [_sentence(phrase) for phrase in (*sentences, *_changes(phrases, turn, before, scores))]


def _in_sentences(clauses: Sequence[Phrase]) -> list[Sequence[Phrase]]:
    """Two or three to a sentence. One with a colon ends its sentence."""
    sentences: list[list[Phrase]] = [[]]
    for clause in clauses:
        if len(sentences[-1]) == 3 or any(
            span.text.endswith(": ") for each in sentences[-1] for span in each
        ):
            sentences.append([])
        sentences[-1].append(clause)
    return list(sentences)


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
        idle = step.options == 1 and is_nothing(step)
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
    chosen, turned_up = False, set[LoggedPlace | None]()
    face_up = {pile.place for pile in turn.table.piles if pile.face_up and pile.place.name != "discard"}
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
            for action in actions:
                what = action.what
                if isinstance(what, Step):
                    clauses.append((action.seat, describe_choice(phrases, what)))
                elif (
                    action.seat
                    or not phrases.is_deck(what.source)
                    or what.target not in face_up
                    or is_shared(turn)
                ):
                    clauses.append((action.seat, _move(phrases, what, action.seat)))
                else:  # the player whose turn it is turns cards over; where they go is told once
                    origin, goal = (
                        phrases.place(way, place, None) if place else []
                        for way, place in (("from", what.source), ("to", what.target))
                    )
                    phrase = (
                        "turns over {cards}" if what.target in turned_up else "adds {cards} {source} {target}"
                    )
                    clauses.append(
                        (
                            turn.seat,
                            phrases.say(phrase, cards=phrases.cards(what.cards), source=origin, target=goal),
                        )
                    )
                    turned_up.add(what.target)
        chosen = alike and isinstance(first, Step) and all(part.kind == "card" for part in first.answer)
    return clauses


def _question(phrases: GameNames, step: Step) -> Phrase:
    question = [Span(phrases.edition.words(step.question or ""), italic=True)]
    return [*question, Span(" – "), *phrases.option(step.about)] if step.about else question


def _choice(phrases: GameNames, step: Step) -> Phrase:
    if is_nothing(step):
        return phrases.say("passes")
    answer = phrases.option(step.answer)
    if step.answer[0].kind == "player":
        return phrases.say("chooses {player}", player=answer)
    return phrases.say("chooses {answer}", answer=answer)


def _move(phrases: GameNames, move: Move, seat: int | None) -> Phrase:
    source, target, hand = move.source, move.target, LoggedPlace("hand", seat)
    cards = phrases.cards(move.cards)
    if source == hand and target == LoggedPlace("discard"):
        return phrases.say("puts {cards} on the discard pile", cards=cards)
    if source == hand and target and target.name == "hand" and target.seat:
        return phrases.say("gives {cards} to {player}", cards=cards, player=phrases.player(target.seat))
    if source == hand and not target:
        return phrases.say("sets {cards} aside", cards=cards)
    origin = phrases.place("from", source, seat) if source else []
    goal = phrases.place("to", target, seat) if target else phrases.say("out of play")
    if seat and phrases.is_supply(target):
        return phrases.say("returns {cards} {target}", cards=cards, target=goal)
    if seat is None:
        phrase = "{cards} goes {source} {target}" if len(move.cards) == 1 else "{cards} go {source} {target}"
    elif target == hand or phrases.is_supply(source):
        phrase = "draws {cards} {source}" if source and source.name == "deck" else "takes {cards} {source}"
    elif source == hand and target != LoggedPlace("discard", seat):
        phrase, goal = "plays {cards} {target}", [] if target == LoggedPlace(IN_PLAY, seat) else goal
    else:
        phrase = "moves {cards} {source} {target}"
    return phrases.say(phrase, cards=cards, source=origin, target=goal)


def _changes(
    phrases: GameNames, turn: Turn, before: TableView, scores: Sequence[float | None]
) -> list[Phrase]:
    last = {note.place: note for step in turn.steps for note in step.changes}
    changes = [note for note in last.values() if phrases.tells(note) and note not in before.notes]
    # The figures that a card enters play with are printed on it, and the title gives the turn.
    known = {note.place for note in before.notes}
    changes = [n for n in changes if (n.place.on is None or n.place in known) and n.place.name != "turns"]
    for seat, (old, new) in enumerate(zip(scores, turn.scores, strict=False), 1):
        own = {note.text.lstrip("-") for note in changes if note.place.seat == seat}
        if new is not None and new != old and f"{abs(new):g}" not in own:  # not if a figure says as much
            changes += filter(phrases.tells, [Note(LoggedPlace("score", seat), f"{new:g}", "text")])
    return phrases.changes(
        sorted(changes, key=lambda note: (note.place.seat != turn.seat, not note.place.seat))
    )


def _sentence(phrase: Phrase) -> Phrase:
    first, *rest = [span for span in phrase if span.text or span.icon] or [Span("")]
    return [first if first.bold else first._replace(text=capital(first.text)), *rest, Span(".")]


def _at_once(step: Step, following: Step) -> bool:
    return step.question == following.question and step.seat != following.seat and not step.moves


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
