"""Cutting the log of a game into the plays of its cards.

A play opens when a card is chosen, and lasts while the rules hold that card in a variable. Within it, or
without any question, runs the card's own code: a branch for it, a function from a table, or its text.
"""

import dis
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, field, replace
from functools import lru_cache
from itertools import takewhile
from types import CodeType, FrameType
from typing import Any

from designkit.auditing.chances import Chances
from designkit.auditing.deeds import Deed, Viewpoint, journeys
from designkit.auditing.following import Follower
from designkit.auditing.looking import DozingLog, unseen_state
from designkit.auditing.printed import PrintedCard
from designkit.auditing.seen import CardChoice, Occasion, Play, Seen
from designkit.engine import Card, Match, Pile, Player, Question, design_index, pile_of
from designkit.engine.events import Changed, Event, Moved
from designkit.engine.game import GameOver
from designkit.engine.places import Seat, SeenCard
from designkit.engine.sight import cards_in
from designkit.engine.visible_scores import visible_scores
from designkit.simulation.logs.narrator import Narrator

MOST_IDLE = 12  # runs of a place in the rules that does nothing for a card, before it is passed over
SHORT_DECK = 2  # a play with fewer cards to draw is kept even when there are enough others
PLAYING_VERBS = ("play", "cast")
BUYING_VERBS = ("buy", "purchase", "recruit", "acquire")


@dataclass(eq=False)
class Act:
    """A play that is under way."""

    card: Card
    play: Play
    is_kept: bool
    own: list[Event] = field(default_factory=list)
    rest: list[Event] = field(default_factory=list)
    notes: list[Deed] = field(default_factory=list)  # what is no event
    scores: Sequence[float | None] = ()
    gains: Sequence[float | None] = ()  # the scores after it
    is_singled_out: bool = False
    chained: set[int] = field(default_factory=set)  # the copies that it let a player play


@dataclass(eq=False)
class Stretch:
    """A stretch of the log that belongs to a play."""

    act: Act
    is_own: bool
    is_block: bool  # it ends with a block of the rules, and not when they let go of the card
    frame: FrameType | None
    is_handed_up: bool = False  # its function has returned, and the caller may have the card
    is_resolved: bool = False  # by `play_one` or `react`: only code that names the card is still its


class Plays:
    """Those of one game. `wanted` says whether to keep a design's play on some occasion, at some edge."""

    def __init__(
        self,
        match: Match,
        game: int,
        seen: Seen,
        printed: Sequence[PrintedCard],
        narrator: Narrator,
        wanted: Callable[[int, object, str], bool],
        idle: Counter[object],
        chances: Chances,
        has_private: bool,
    ) -> None:
        self.match, self.game, self.seen, self.printed = match, game, seen, printed
        self.narrator, self.wanted, self.idle, self.chances = narrator, wanted, idle, chances
        self.log = DozingLog(match)
        self.follower = Follower(match)
        self.has_private = has_private
        self.spans: list[Stretch] = []
        self.turn_of = 0
        self.dropped: dict[int | None, int] = {}  # copies that a design's play left in no pile
        self.failed_in: int | None = None  # the design whose own code raised an error
        self._acts: list[Act] = []
        self.chosen: dict[Card, Act] = {}  # in this turn
        self._steps: list[Deed] | None = None
        self._held: list[Event] = []  # steps that wait until a card which is held up has found its pile
        self._last_choice: CardChoice | None = None  # in this turn

    # Turns

    def begin_turn(self, seat: int, with_steps: bool) -> None:
        self.end_turn()
        self.follower.between_turns()
        self.turn_of = seat
        if with_steps:
            self._steps = []
            self.log.wake()

    def end_turn(self) -> None:
        self.settle()
        while self.spans:
            self._close()
        self._flush()
        if self._steps is not None:
            self._note_steps()
            self.seen.steps.append(self._steps)
        self._steps = None
        self.log.doze()
        for act in self._acts:
            self._finish(act)
        self._acts, self.chosen, self._last_choice = [], {}, None

    # Questions

    def answered(
        self,
        question: Question,
        index: int,
        frame: FrameType | None,
        noticed: Collection[Card],
        is_reacting: bool,
    ) -> None:
        """`noticed` are the cards that the rules have picked out since the last question.

        `is_reacting` if it is `react` that asks.
        """
        self.settle()
        if self.spans and self.spans[-1].is_resolved and not _is_still_used(self.spans[-1]):
            self._close()
        player, text, options, _ = question
        offers = [offer for option in options if (offer := offer_of(text, option))]
        from_hand = [card for _, card in offers if pile_of(card) is player.hand]
        for card in cards_in(options):
            self.seen.cards[design_index(card)].was_option = True
        is_play = not is_reacting and any(map(_is_playing, [Occasion(text), *(at for at, _ in offers)]))
        scene = self._scene() if is_play else 0
        is_next_play = any(_asked(span) == text for span in self.spans[scene:][:1])  # it ends the answers
        while self.spans and not self.spans[-1].is_block and (is_next_play or _asked(self.spans[-1]) == text):
            self._close()
        may_pass = 0 < len(from_hand) == len(offers) < len(options)
        is_picked_out = may_pass and (is_reacting or all(card in noticed for card in from_hand))
        is_reaction = len(self.spans) > scene and is_picked_out
        if is_picked_out and not text.lower().startswith("discard"):  # it may answer a roll, or a drawn card
            self.seen.playing.update(occasion for occasion, _ in offers)
        for card in from_hand if is_reaction or is_reacting else ():
            self.seen.cards[design_index(card)].is_reaction = True
        if not is_reaction and (from_hand or text.lower().startswith(BUYING_VERBS)):
            while self.spans and not self.spans[-1].is_block:
                self._close()
        if self._steps is not None and not any(span.is_own for span in self.spans) and options != [None]:
            self._flush()
            self._note_steps()
            self._steps.append(Deed("ask", self._view(self.turn_of).who(player.seat), text))
        if len(self.spans) > scene and not is_reaction:
            return  # a step of the play that is under way
        outer = self.spans[-1].act.play if len(self.spans) > scene else None
        self._count_offers(question, offers, outer)
        if chosen := offer_of(text, options[index]):
            self._choose(chosen[1], player, chosen[0], frame, outer)

    def _scene(self) -> int:
        """How many stretches are only the setting in which cards are played, as a fight with a monster is."""
        return len([*takewhile(lambda span: not (span.is_own or span.act.play.occasion), self.spans)])

    def _count_offers(
        self, question: Question, offers: Sequence[tuple[Occasion, Card]], outer: Play | None
    ) -> None:
        player, cards = question.player, self.seen.cards
        for design in set(map(design_index, player.hand)):
            cards[design].held_at[question.text] += 1
        for occasion, design, is_held in {(o, design_index(c), pile_of(c) is player.hand) for o, c in offers}:
            cards[design].offered[occasion] += 1
            cards[design].offered_in_hand[occasion] += is_held
            if outer:
                cards[design].offered_during[outer.design, outer.seat == player.seat] += 1
                self.seen.reacting.add(occasion)
            if outer or _is_playing(occasion):
                self.seen.playing.add(occasion)
        if not outer:
            self.chances.note(question, offers, self.match)

    def _choose(
        self, card: Card, player: Player, occasion: Occasion, frame: FrameType | None, outer: Play | None
    ) -> None:
        self.seen.cards[design_index(card)].chosen[occasion] += 1
        act = self.chosen[card] = self._act(card, player.seat, occasion)
        act.play.is_together = len(self.match.answers) - 1 in self.match.together
        if not outer:
            self._last_choice = CardChoice(act.play.design, player.seat, occasion)
        if outer:
            act.play.answers = outer.design
            outer.answered_by.append(act.play.design)
            if self.spans[-1].is_own:  # the log has this question under the answer
                asked = Deed("ask", self._view(outer.seat).who(player.seat), occasion.question)
                self.spans[-1].act.notes.append(asked)
        elif occasion in self.seen.playing:
            for design in {design_index(other) for other in player.hand if other is not card}:
                self.seen.cards[design].held_during[act.play.design] += 1
        self._open(Stretch(act, False, False, frame))
        if act.play.is_together and not outer:  # what follows is everybody's, until the rules come to it
            self._close()

    # The rules' own structure

    def played(self, card: Card) -> None:
        """An answer to another card goes on, since what follows it in that play is its effect."""
        self.settle()
        span = self.spans[-1] if self.spans else None
        if span and span.is_own and span.act.card is not card:
            span.act.chained.add(hash(card))
            span.act.notes.append(Deed("sets off", cards=(design_index(card),)))
        elif (
            span
            and span.act.card is card
            and span.frame
            and not span.is_block
            and span.act.play.answers is None
        ):
            span.is_resolved = True
            self._hand_up(span, span.frame)

    def returning(self, frame: FrameType) -> None:
        span = self.spans[-1] if self.spans else None
        if span and span.is_resolved and span.is_handed_up and span.frame is frame and not _holders(span):
            span.frame = frame.f_back  # as in `return self.play_one(player)`
            return
        self.settle()
        if self.spans and (span := self.spans[-1]).frame is frame and not span.is_block:
            self._hand_up(span, frame.f_back)

    def _hand_up(self, span: Stretch, caller: FrameType | None) -> None:
        self._flush()
        span.frame, span.is_handed_up = caller, True
        span.act.gains = self._scores() if span.act.is_kept else ()

    def settle(self) -> None:
        """End a play whose function has returned, unless its caller has taken the card."""
        if self.spans and (span := self.spans[-1]).is_handed_up:
            span.is_handed_up = False
            if not _holders(span):
                self._close(flush=False)

    def is_worth_following(self, card: Card, is_own: bool, site: object) -> bool:
        self.settle()
        if self.spans and self.spans[-1].act.card is card:
            return is_own and not self.spans[-1].is_own
        is_idle = self.idle[site, design_index(card)] > MOST_IDLE and card not in self.chosen
        return bool(self.turn_of) and not is_idle and (is_own or not self.spans)

    @contextmanager
    def block(
        self,
        card: Card,
        seat: int,
        is_own: bool,
        site: object,
        frame: FrameType | None,
        trigger: str = "",
        about: Card | None = None,
    ) -> Iterator[None]:
        """Code that runs for one card. Only a branch has a `frame`."""
        outer = self.spans[-1] if self.spans else None
        act = self.chosen.get(card) if trigger in ("", "play") else None
        if outer and outer.act.card is card and (act or not trigger):
            act = outer.act
        elif act is None or act.is_singled_out or (outer and outer.is_own):
            act = self._act(card, seat, None, trigger, site)
            act.play.is_set_off = bool(outer and outer.is_own)
            act.play.is_by_type, act.play.after = not is_own, self._last_choice
        if is_own:
            act.play.is_by_type = False
            act.play.branches.add(site)
            act.is_singled_out = True
            self.seen.cards[act.play.design].runs += 1
            if act.play.occasion and (outer or not act.play.occasion.question.lower().startswith("discard")):
                self.seen.playing.add(act.play.occasion)
        span = Stretch(act, is_own, True, frame)
        self._open(span)
        self.note_about(about)
        printed = self.printed[act.play.design]
        has_private = self.has_private and not printed.is_trusted
        unseen = unseen_state(self.match, has_private) if act.is_kept and is_own else None
        is_followed = act.is_kept and is_own and not printed.is_trusted
        try:
            with self.follower.around(act.play, printed.text) if is_followed else nullcontext():
                yield
        except GameOver:
            if is_own:
                act.notes.append(self._view(act.play.seat).ending([p.seat for p in self.match.winners]))
            raise
        except Exception:
            self.failed_in = act.play.design if self.failed_in is None and is_own else self.failed_in
            raise
        finally:
            while span in self.spans:
                self._close()
            if unseen:
                order, private = unseen_state(self.match, has_private)
                act.notes += [Deed("order")] * (order != unseen[0])
                act.notes += [Deed("private")] * (private != unseen[1])
            if outer and outer.act is not act:
                self._report_to(outer, span)

    def note_about(self, about: object) -> None:
        """The other card that the code which has just begun is concerned with."""
        act = self.spans[-1].act
        if isinstance(about, Card) and about is not act.card and act.is_kept:
            act.play.about = design_index(about)
            if not act.own:
                act.play.situation = self.log.situation(act.play.seat, act.card, about)

    def _report_to(self, outer: Stretch, inner: Stretch) -> None:
        """A branch that picks out cards to pay or to count is part of the card that is being played."""
        act = inner.act
        moves_itself = all(isinstance(e, Moved) and e.copy == hash(act.card) for e in act.own)
        printed, said = self.printed[act.play.design], self.printed[outer.act.play.design].text
        is_part = inner.frame is outer.frame and (printed.name in said or not inner.is_own)
        is_plain = moves_itself or is_part or not printed.text
        if inner.frame and not act.play.occasion and is_plain:
            (outer.act.own if outer.is_own else outer.act.rest).extend(act.own)
            act.own = []
        elif outer.is_own and (act.own or act.notes):
            outer.act.notes.append(Deed("sets off", cards=(act.play.design,)))
            outer.act.play.set_off_later = bool(outer.act.play.answered_by)

    # Spans

    def _act(
        self, card: Card, seat: int, occasion: Occasion | None, trigger: str = "", site: object = None
    ) -> Act:
        design, match = design_index(card), self.match
        play = Play(design, seat, self.game, match.turns, self.turn_of, occasion, trigger, site=site)
        deck = getattr(match.players[seat - 1], "deck", match.game.deck)
        is_last = match.players[seat - 1].hand == [card]
        edge = "last card" if is_last else "short deck" * (isinstance(deck, Pile) and len(deck) < SHORT_DECK)
        act = Act(card, play, self.wanted(design, occasion or site, edge))
        if act.is_kept:
            act.scores = self._scores()
            self._acts.append(act)
        return act

    def _open(self, span: Stretch) -> None:
        self._flush()
        self.spans.append(span)
        if span.act.is_kept:
            self.log.wake()
            if not span.act.own and (span.is_own or not span.act.play.situation):
                span.act.play.situation = self.log.situation(span.act.play.seat, span.act.card)

    def _close(self, flush: bool = True) -> None:
        if flush:
            self._flush()
        act = self.spans.pop().act
        if act.is_kept and flush:
            act.gains = self._scores()
        if self._steps is None and not any(span.act.is_kept for span in self.spans):
            self.log.doze()

    def _flush(self) -> None:
        if not self.log.is_awake:
            return
        events = self.log.take()
        if self.spans:
            span = self.spans[-1]
            (span.act.own if span.is_own else span.act.rest).extend(events)
            for act in {id(each.act): each.act for each in self.spans}.values():
                act.play.events += events
        if self._steps is not None and not any(span.is_own for span in self.spans):
            self._held = journeys([*self._held, *events])
            if not any(isinstance(event, Moved) and event.target is None for event in self._held):
                self._note_steps()

    def _note_steps(self) -> None:
        events, self._held = self._held, []
        if self._steps is not None:
            self._steps += [deed for deed in self._view(self.turn_of).deeds(events) if deed.is_effect]

    def _scores(self) -> list[float | None]:
        """The rules' own `score` opens no play while it is asked from here."""
        spans, turn_of, self.spans, self.turn_of = self.spans, self.turn_of, [], 0
        try:
            return visible_scores(self.match, None)
        finally:
            self.spans, self.turn_of = spans, turn_of

    def _view(self, seat: int) -> Viewpoint:
        return Viewpoint(self.narrator, len(self.match.players), seat)

    def _was_pointer(self, event: Event) -> bool:
        """A player or a card that the rules noted, and had let go by the end of the turn."""
        if not (isinstance(event, Changed) and isinstance(event.after, Seat | SeenCard)):
            return False
        *_, name = path = event.place.path
        return len(path) == 1 and getattr(self.match.game, name, None) is None

    def _finish(self, act: Act) -> None:
        play = act.play
        view = replace(self._view(play.seat), design=play.design, copy=hash(act.card))
        own, rest = ([e for e in events if not self._was_pointer(e)] for events in (act.own, act.rest))
        own = [e for e in own if not (isinstance(e, Moved) and e.copy in act.chained and _is_played(e))]
        play.own, play.rest = [*view.deeds(own), *dict.fromkeys(act.notes)], view.deeds(rest)
        moves = [event for event in journeys(play.events) if isinstance(event, Moved)]
        if mine := [move for move in moves if move.copy == view.copy]:
            play.journey = view.move(mine[0].source, mine[-1].target, play.design)
        for move in journeys([*act.own, *act.rest]):
            if isinstance(move, Moved) and move.target is None:
                self.dropped[move.copy] = play.design
        placed = [move for move in act.own if isinstance(move, Moved) and move.copy == view.copy]
        if mine:
            play.first_move = (
                play.journey if placed else view.move(mine[0].source, mine[0].target, play.design)
            )
        is_spent = placed and play.occasion and placed[-1].target and placed[-1].target.name == "discard"
        if placed and not is_spent and play.journey:
            play.own.append(replace(play.journey, on="this card"))
        for seat, (before, after) in enumerate(zip(act.scores, act.gains, strict=False), 1):
            if before is not None and after is not None and before != after:
                play.rest.append(Deed("score", view.who(seat), "score", after - before))
        if play.site is not None:
            is_busy = play.acted or play.journey or any(deed.is_effect for deed in play.rest)
            key = play.site, play.design
            self.idle[key] = -(10**9) if is_busy else self.idle[key] + 1
        self.seen.cards[play.design].plays.append(play)
        self.seen.cards[play.design].acted += play.acted


def _is_playing(occasion: Occasion) -> bool:
    return (occasion.label or occasion.question).lower().startswith(PLAYING_VERBS)


def _is_played(move: Moved) -> bool:
    """And not fetched to be played, as by a draw."""
    return move.source is not None and move.source.name == "hand"


def _holders(span: Stretch) -> list[str]:
    """The variables in which the rules have the card."""
    variables = span.frame.f_locals.items() if span.frame else ()
    return [name for name, each in variables if type(each) is not list and span.act.card in cards_in(each)]


def _is_still_used(span: Stretch) -> bool:
    """Whether the rules name the card on the line that they have come to, or on a later one."""
    frame = span.frame
    return frame is not None and any(_last_line(frame.f_code, n) >= frame.f_lineno for n in _holders(span))


@lru_cache(maxsize=256)
def _last_line(code: CodeType, variable: str) -> int:
    return max(
        (
            step.positions.lineno or 0
            for step in dis.get_instructions(code)
            if step.positions and variable in (step.argval if type(step.argval) is tuple else [step.argval])
        ),
        default=0,
    )


def _asked(span: Stretch) -> str | None:
    return span.act.play.occasion.question if span.act.play.occasion else None


def offer_of(question: str, option: Any) -> tuple[Occasion, Card] | None:
    """The card that an option is about, if any."""
    if option.__class__ is Card:
        return Occasion(question), option
    if isinstance(option, tuple | list) and (card := next(cards_in(option), None)):
        return Occasion(question, option[0] if type(option[0]) is str else ""), card
    return None
