"""Plays a kit's game at random, and checks what its rulebook promises whatever the cards say."""

from collections import Counter
from itertools import pairwise
from random import Random

from designkit.engine import Match, observe
from designkit.engine.events import Moved, Resolved, Said, TurnBegan
from designkit.engine.log import Log
from designkit.simulation.runner import Runner

# The questions that are asked only while no card's text is under way.
AT_REST = (
    "Play a card",
    "Make a move",
    "Attack?",
    "Choose the target of",
    "Buy a card",
    "Draw another card?",
)


def refereed(kit, setup, seed):
    spec, random = Runner(setup).spec, Random(seed)
    at_rest, in_all = RULES[kit]

    def choose(player, question, options, about):
        if question in AT_REST:
            at_rest(match.game, player, question)
        return random.randrange(len(options) > 1 and random.random() < 0.6, len(options))  # seldom passes

    def count_cards(player=None):
        piles = observe(match, None).piles.values()
        assert Counter(design for pile in piles for design in pile.cards) == +printed
        events.extend(log.take())

    match = Match(spec, seed, [choose] * spec.players)
    log, events, printed = Log(match), [], Counter({each.index: each.count for each in setup.designs})
    match.play(count_cards)
    count_cards()
    turns = [at for at, event in enumerate(events) if isinstance(event, TurnBegan)]
    for start, end in pairwise(turns):  # the last turn may have been cut short
        in_all(Turn(events[start:end], setup))
    if match.reason == "hero slain":
        assert match.winners == [player for player in match.players if player.life > 0]
    if match.reason == "hand empty":
        assert match.winners and not any(player.hand for player in match.winners)
    return match


class Turn:
    def __init__(self, events, setup):
        self.events, self.options = events, setup.options
        self.designs = {each.index: each for each in setup.designs}

    def having(self, cards, trigger):
        return Counter(card for card in cards if trigger in self.designs[card].text.abilities)

    def moved(self, sources, targets):
        def is_among(place, names):
            return place is not None and place.name.split()[0] in names.split()

        moves = (each for each in self.events if isinstance(each, Moved))
        return [x.card for x in moves if is_among(x.source, sources) and is_among(x.target, targets)]

    def resolved(self, *triggers):
        return [each.card for each in self.events if isinstance(each, Resolved) and each.trigger in triggers]

    def sets_off(self, trigger, cards):
        """The trigger came once for each of these cards that has it, and for no other."""
        assert Counter(self.resolved(trigger)) == self.having(cards, trigger), trigger


def duel_at_rest(game, player, question):
    def figures():
        return [(unit.current_attack, unit.current_health, sorted(unit.marks)) for unit in game.units()]

    for each in game.players:
        assert each.life > 0 and each.mana >= 0 and len(each.in_play) <= game.options.board
        assert all(0 < unit.current_health <= unit.full_health and unit.health for unit in each.in_play)
        assert not any(card.token for card in (*each.hand, *each.discard, *game.pile(each, "deck")))
    assert not player.opponent.mana and not any(map(game.is_slain, game.units()))
    before = figures()
    game.settle()
    assert figures() == before, "lasting text was out of date"


def duel_turn(turn):
    deaths = [x.values[0].design for x in turn.events if isinstance(x, Said) and x.text == "{} is destroyed"]
    turn.sets_off("death", deaths)
    assert not Counter(turn.moved("in_play", "discard")) - Counter(deaths)
    turn.sets_off("enters", turn.moved("hand deck discard tokens", "in_play"))


def deck_builder_at_rest(game, player, question):
    assert len(game.market) == game.options.market or not game.deck
    assert player.actions >= 0 and player.buys >= 0
    assert all(each.life > 0 for each in game.players if each is not player) or not game.options.life
    waiting = (card for each in game.players if each is not player for card in each.in_play)
    assert all(card.defence or card.on_next_turn for card in waiting)


def deck_builder_turn(turn):
    if "take_into_hand" not in str([each.text for each in turn.designs.values()]):  # which is no gain
        turn.sets_off("gain", turn.moved("supply market trash", "hand deck discard"))
    turn.sets_off("trash", turn.moved("hand deck discard in_play supply market", "trash"))
    laid = turn.having(turn.moved("hand deck discard", "in_play"), "play")
    assert not laid - Counter(turn.resolved("play"))


def tricks_at_rest(game, player, question):
    assert len(game.trick) < len(game.players)
    taken = [(sum(c.points for c in each.won), sum(c.penalty for c in each.won)) for each in game.players]
    assert taken == [(each.taken, each.penalty) for each in game.players]


def tricks_turn(turn):
    turn.sets_off("play", turn.moved("hand", "trick"))
    taken = turn.moved("trick", "won")
    answers = iter(taken)
    assert all(card in answers for card in turn.resolved("win", "lose")), "not in the order of play"
    assert len(turn.resolved("win")) <= 1


def shedding_at_rest(game, player, question):
    top = game.discard[-1]
    assert game.rank == (top.name if top.rank is None else top.rank)
    assert game.suit == top.suit or top.on_play or not top.suit
    assert all(each.hand for each in game.players)


def shedding_turn(turn):
    assert not Counter(turn.resolved("play")) - Counter(turn.moved("hand", "discard"))


def draft_turn(turn):
    turn.sets_off("play", turn.moved("hand market", "in_play"))


def push_your_luck_at_rest(game, player, question):
    row, options = [card for card in player.in_play if not card.safe], game.options
    assert not any(each.in_play for each in game.players if each is not player)
    assert not 0 < options.full_row <= len(player.in_play) and not game.must_draw
    assert options.bust != "hazards" or sum(card.hazard for card in row) < options.limit


def push_your_luck_turn(turn):
    drawn = turn.having(turn.moved("deck", "in_play"), "play")
    busts = sum(isinstance(each, Said) and "bust" in each.text for each in turn.events)
    assert 0 <= drawn.total() - len(turn.resolved("play")) <= busts


RULES = {
    "deck-builder": (deck_builder_at_rest, deck_builder_turn),
    "duel": (duel_at_rest, duel_turn),
    "tricks": (tricks_at_rest, tricks_turn),
    "shedding": (shedding_at_rest, shedding_turn),
    "draft": (None, draft_turn),
    "push-your-luck": (push_your_luck_at_rest, push_your_luck_turn),
}
