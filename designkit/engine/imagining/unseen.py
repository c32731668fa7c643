"""The cards that a seat cannot tell apart, and dealing their faces out afresh."""

from collections import defaultdict
from operator import itemgetter
from random import Random

from designkit.engine.card import has_state
from designkit.engine.game import Player
from designkit.engine.imagining.snapshot import set_face
from designkit.engine.match import GameSpec
from designkit.engine.observation import knows, places_by_id


def unseen_lots(me: Player) -> list[list[int]]:
    """Sets of cards that the player cannot tell apart: shuffled together, or picked from one hidden pile."""
    match = me._match
    in_open = places_by_id(match, me.seat)
    unseen = {}
    for card in match.spec.cards:
        state = card._state
        if state.pile is not None:
            known = knows(me, card)
        else:  # one that left the game before any shuffle was picked out by the rules, in the open
            known = bool(state.seen_by & me._bit) or id(card) in in_open or not state.shuffle_id
        if not known:
            unseen[state.number] = state
    # Unknown cards that are shuffled again tie the two shuffles together: either might hold any of them.
    group = list(range(len(match.shuffles) + 1))
    for lot, shuffled in enumerate(match.shuffles, 1):
        if tied := {group[source] for source, knowers in shuffled.sources if not knowers & me._bit}:
            group = [lot if each in tied else each for each in group]
    lots = defaultdict(list)
    for number, state in unseen.items():
        lots[group[state.shuffle_id]].append(number)
    mixed = [
        list(dict.fromkeys(card._state.number for card in state.candidates if card._state.number in unseen))
        for state in unseen.values()
        if state.candidates
    ]
    return [
        *lots.values(),
        *(among for among in mixed if len({group[unseen[n].shuffle_id] for n in among}) > 1),
    ]


def swap_faces(spec: GameSpec, lots: list[list[int]], luck: Random) -> None:
    """Each card keeps its place, and takes the face and the state of a random one of its lot."""
    draw = luck.random
    for lot in lots:
        cards = [spec.cards[number] for number in lot]
        for card, (_, index, face) in zip(
            cards, sorted([(draw(), c._index, c.__dict__) for c in cards], key=itemgetter(0)), strict=True
        ):
            set_face(card, face, index)
    if spec.with_state:
        spec.with_state = [card for card in spec.cards if has_state(card)]
