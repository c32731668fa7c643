"""The turns of a real game, told in paragraphs. It knows only piles and cards, so it suits any game."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby, pairwise

from designkit.engine.events import Answered, Chance, Changed, Event
from designkit.engine.places import Place, SeenCard
from designkit.results import GameEnding
from designkit.rulebooks.narration.book_narrator import BookNarrator
from designkit.rulebooks.narration.questions import describe_choice
from designkit.simulation.logs.deeds import Move, at_once, deeds, net_changes, parts
from designkit.simulation.logs.game_log import Turn
from designkit.simulation.logs.narrator import Phrase, Word, plain

_EVERYONE = 0
_OPENINGS = ("{player} {deeds}", "then {player} {deeds}", "next, {player} {deeds}")


def is_shared(turn: Turn) -> bool:
    """Whether the players act at once, so that the turn belongs to none of them."""
    return any(at_once(*pair) for pair in pairwise(e for e in turn.events if not isinstance(e, Changed)))


def describe_turn(narrator: BookNarrator, turn: Turn, players: int) -> list[Phrase]:
    """What is done in the turn, then the figures that changed."""
    say, sentences = narrator.say, []
    for seat, group in groupby(_clauses(narrator, turn, players), key=lambda clause: clause[0]):
        clauses = [phrase for _, phrase in group]
        if seat is None:
            sentences += clauses
            continue
        for index, some in enumerate(map(narrator.joined, _in_sentences(clauses))):
            if seat == _EVERYONE:
                sentences.append(say("each player {deeds}", deeds=some))
            else:
                sentences.append(
                    say(_OPENINGS[index and 2 - index % 2], player=narrator.player(seat), deeds=some)
                )
    if not sentences:
        sentences = [narrator.by(turn.seat, say("passes"))]
    return [
        narrator.opened(each) + [Word(".")] * (not plain(each).endswith((".", "!", "?")))
        for each in (*sentences, *_changes(narrator, turn))
    ]


def _in_sentences(clauses: Sequence[Phrase]) -> list[list[Phrase]]:
    """Two or three to a sentence. One with a colon ends its sentence."""
    sentences: list[list[Phrase]] = [[]]
    for clause in clauses:
        if len(sentences[-1]) == 3 or any(
            word.text.endswith(": ") for each in sentences[-1] for word in each
        ):
            sentences.append([])
        sentences[-1].append(clause)
    return sentences


def describe_ending(narrator: BookNarrator, ending: GameEnding) -> list[Phrase]:
    if ending["ending"] is None:
        return []
    verdict = ("Nobody wins.", "{players} wins.", "{players} share the win.")[min(len(ending["winners"]), 2)]
    return [
        narrator.say("The game ends: {reason}.", reason=narrator.say(ending["ending"])),
        narrator.say(verdict, players=narrator.joined([*map(narrator.player, ending["winners"])])),
    ]


def _is_told(event: Event) -> bool:
    """Not a card that only changes places within its pile, nor the rules' own arithmetic with chance."""
    if isinstance(event, Chance):
        return event.method in ("roll", "randint", "choice")
    return not (isinstance(event, Move) and event.source is event.target)


def _kind(event: Event) -> object:
    """The same for what several players do alike: answer one question, or each draw a card."""
    if isinstance(event, Move):
        ends = [place and (place.name, place.seat == event.seat) for place in (event.source, event.target)]
        return (*ends, len(event.cards))
    return event.question if isinstance(event, Answered) else event


def _clauses(narrator: BookNarrator, turn: Turn, players: int) -> Iterator[tuple[int | None, Phrase]]:
    chosen, turned_up = False, set[Place | None]()
    for _, group in groupby(filter(_is_told, deeds(turn.events, turn.seat)), _kind):
        first, *_ = events = list(group)
        told = [*map(narrator.deed, events)]
        alike = len({seat for seat, _ in told}) == len(events) > 1
        if alike and isinstance(first, Answered):
            answers = [narrator.by(seat, deed) for seat, deed in told if seat]
            about = [] if first.about is None else [Word(" – "), *narrator.value(first.about)]
            question = Word(narrator.words(first.question), style="question")
            yield None, [question, *about, Word(": "), *narrator.joined(answers)]
        elif alike and len(events) == players and isinstance(first, Move) and _is_routine(first, chosen):
            yield _EVERYONE, narrator.deed(replace(first, cards=(None,) * len(first.cards)))[1]
        else:
            for event, clause in zip(events, told, strict=True):
                if isinstance(event, Answered):
                    yield event.seat, describe_choice(narrator, event)
                elif isinstance(event, Move) and _is_turned_over(narrator, event) and not is_shared(turn):
                    yield turn.seat, _turning_over(narrator, event, is_first=event.target not in turned_up)
                    turned_up.add(event.target)
                else:
                    yield clause
        chosen = (
            alike
            and isinstance(first, Answered)
            and all(isinstance(p, SeenCard) for p in parts(first.answer))
        )


def _is_turned_over(narrator: BookNarrator, move: Move) -> bool:
    is_shown = move.face_up and move.target is not None and move.target.name != "discard"
    return is_shown and not move.seat and narrator.is_deck(move.source)


def _turning_over(narrator: BookNarrator, move: Move, is_first: bool) -> Phrase:
    """The player whose turn it is does it. Where the cards go is told once."""
    ways = (("from", move.source), ("to", move.target))
    source, target = (narrator.place(way, place, None) if place else [] for way, place in ways)
    phrase = "adds {cards} {source} {target}" if is_first else "turns over {cards}"
    return narrator.say(phrase, cards=narrator.cards(move.cards), source=source, target=target)


def _is_routine(move: Move, chosen: bool) -> bool:
    """Whether the card's name can be left out: it is drawn, discarded, or was named as a choice."""
    private = all(
        place and place.seat in (None, move.seat) and not place.on for place in (move.source, move.target)
    )
    return private and (chosen or (move.target is not None and move.target.name in ("hand", "discard")))


def _changes(narrator: BookNarrator, turn: Turn) -> list[Phrase]:
    """In sentences of three at most."""
    # The figures that a card enters play with are printed on it, and the title gives the turn.
    changes = [
        each
        for each in net_changes(turn.events)
        if narrator.tells(each.place, each.after)
        and each.place.name != "turns"
        and not (each.place.on and each.before is None)
    ]
    changes.sort(key=lambda each: (each.place.seat != turn.seat, not each.place.seat))
    told = [narrator.now(each.place, each.after) for each in changes]
    return [narrator.joined(told[start : start + 3]) for start in range(0, len(told), 3)]
