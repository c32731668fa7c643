"""The log: its events, their causes, and what each reader gets of them."""

import copy
import pickle
from dataclasses import astuple, replace

import pytest
from kit_games import kit_game, setup_in
from tabletop import plain_table, table_of

from designkit import Game, Pile
from designkit.engine import Match
from designkit.engine.events import Answered, Chance, Changed, Moved, Resolved, Said, Shuffled
from designkit.engine.log import Log
from designkit.simulation.logs.transcript import Transcript
from designkit.simulation.runner import Runner


def one_turn(turn):
    """Seat 1 holds Card 9 and seat 2 holds Card 8; Card 7 is the top of the deck."""

    class Rules(Game):
        def setup(self):
            self.deal(1)
            self.coins = 0

        def turn(self, player):
            turn(self, player, player.opponent)
            self.end("done", winners=[])

    return plain_table(Rules)


def events_of(spec, seat=None, seed=0):
    match = Match(spec, seed)
    log = Log(match, seat)
    match.play()
    return log.take()


def told(turn, seat=None):
    spec = one_turn(turn)
    return [line.strip() for line in Transcript(spec.designs, 2).lines(events_of(spec, seat))[2:]]


def of_kind(kind, events):
    return [event for event in events if isinstance(event, kind)]


@pytest.mark.parametrize("game", ["michu", "berry-bears", "best-spot", "duel", "deck-builder"])
def test_listening_changes_no_game(game):
    spec = table_of(game, players=2) if game not in ("duel", "deck-builder") else kit_spec(game, {})

    def outcome(seed, seats):
        match = Match(spec, seed)
        logs = [Log(match, seat, with_scores=True) for seat in seats]
        match.play()
        assert all(log.take() for log in logs)
        return match.answers, match.option_counts, match.scores, match.game.random.random()

    for seed in range(2):
        assert outcome(seed, [None, 1]) == outcome(seed, [])


def kit_spec(kit, cards):
    return Runner(setup_in(kit_game(kit, cards))).spec


def test_the_moves_lead_to_where_the_cards_lie():
    match = Match(table_of("michu"), 3)
    log = Log(match)
    match.play()
    where = dict.fromkeys(range(len(match.spec.cards)), "deck")
    for move in of_kind(Moved, pickle.loads(pickle.dumps(log.take()))):
        assert where[move.copy] == (move.source and move.source.name)
        where[move.copy] = move.target and move.target.name
    for place, pile in log.table.piles.items():
        assert not pile.cards or place.name in where.values()
    assert [*where.values()].count("won") == sum(len(player.won) for player in match.players)


def test_a_cause_is_the_card_being_resolved_or_else_the_last_answer():
    class Text:
        abilities = ("play",)

        def resolve(self, game, card, player, *_):
            game.coins += player.choose("How many?", [2])

    def turn(game, me, rival):
        game.coins = 10
        me.hand.give(card := me.choose("Play a card", me.hand), game.discard)
        game.coins -= 1
        game.resolve(card, me)
        game.resolve(card, me, "death")
        game.coins *= 2

    spec = one_turn(turn)
    spec.designs = [replace(design, text=Text()) for design in spec.designs]
    events = events_of(spec.copy())
    (played, asked), [resolved] = of_kind(Answered, events), of_kind(Resolved, events)
    changes = [(each.before, each.after, each.cause) for each in of_kind(Changed, events)[1:]]
    assert changes == [(0, 10, None), (10, 9, played), (9, 11, resolved), (11, 22, played)]
    assert (resolved.card, resolved.cause, asked.cause, asked.options) == (9, played, resolved, (2,))


def test_a_figure_follows_its_card_among_copies():
    class Rules(Game):
        def setup(self):
            self.row = Pile(self.deck.take(2), face_up=True)
            self.row[0].health, self.row[1].health = 1, 5

        def turn(self, player):
            self.row.give(self.row[0], self.discard)
            self.row[0].health -= 1
            self.end("done", winners=[])

    spec = plain_table(Rules, cards=1)
    spec.designs = [replace(spec.designs[0], count=2)]
    assert [(each.before, each.after) for each in of_kind(Changed, events_of(spec.copy()))[2:]] == [(5, 4)]


def test_a_card_left_in_no_pile_is_told_but_not_one_on_its_way():
    def turn(game, me, rival):
        card = game.deck.draw()
        game.say("A pause")
        game.discard.append(card)
        game.deck.draw()

    assert told(turn) == [
        "* A pause",
        "Card 7 goes from the deck to the discard pile",
        "Card 6 goes from the deck out of play",
    ]


def test_chance_is_told_once_for_each_call_and_to_no_seat():
    drawn = []

    def turn(game, me, rival):
        drawn[:] = game.random.randint(1, 6), game.random.choices("ab", k=2), game.random.random()
        game.shuffle(game.deck)
        copy.deepcopy(game).random.random()

    events = events_of(one_turn(turn))
    assert [each.outcome for each in of_kind(Chance, events)] == [drawn[0], tuple(drawn[1]), drawn[2]]
    assert told(turn)[::3] == [f"Chance picks {drawn[0]}, from 1 to 6", "The deck is shuffled"]
    assert told(turn, seat=1) == ["The deck is shuffled"] and len(of_kind(Shuffled, events)) == 1


def test_a_sentence_names_only_the_cards_that_its_reader_can_see():
    def turn(game, me, rival):
        game.say("{} holds {}, and {} holds {}", me, me.hand[0], rival, list(rival.hand))
        game.say("{} is next", card := game.deck.draw())
        rival.hand.append(card)

    assert told(turn)[:2] == ["* Seat 1 holds Card 9, and seat 2 holds Card 8", "* Card 7 is next"]
    assert told(turn, seat=1)[:2] == ["* Seat 1 holds Card 9, and seat 2 holds a card", "* A card is next"]


@pytest.mark.parametrize(
    ("arguments", "line"),
    [
        (("{1} before {0}", "a", "b"), "b before a"),
        (("{} and {}", "{}"), "{} and {}"),
        (("{0.__class__} {x} { %s <b>", 1), "{0.__class__} {x} { %s <b>"),
        ((7,), "7"),
    ],
)
def test_a_sentence_is_text_and_never_an_error(arguments, line):
    assert told(lambda game, *_: game.say(*arguments)) == [f"* {line}"]


def test_a_games_own_say_wins():
    def turn(game, me, rival):
        game.say = "cheese"

    assert told(turn) == ["say = cheese"]


def test_a_score_that_speaks_or_rolls_leaves_no_trace():
    class Rules(Game):
        def turn(self, player):
            self.end(str(self.random.random()), winners=[])

        def score(self, player):
            self.say("Counting")
            return self.random.random()

    spec = plain_table(Rules)
    match = Match(spec, 0)
    log = Log(match, with_scores=True)
    assert match.play().reason == Match(spec.copy(), 0).play().reason
    assert len(of_kind(Said, log.take())) == 2  # once for each player, at the end


def test_games_that_differ_in_a_rivals_secrets_give_a_seat_the_same_events():
    def world(holds_block, bid):
        def turn(game, me, rival):
            game.coins += 1
            rival._bid = rival.choose("Your secret bid", [bid])
            if holds_block:
                rival.choose("Block it?", [None])
                rival._roll = game.random.randint(1, 6)
                rival.see(game.deck.top)
            game.coins += 1
            me.hand.append(game.deck.draw())

        return [(type(event), astuple(event)) for event in events_of(one_turn(turn), seat=1)]

    assert world(True, 33) == world(False, 11)


def test_a_spell_is_played_and_a_discard_is_discarded():
    def turn(game, me, rival):
        me.hand.give(me.choose("Play a card", me.hand), game.discard)
        rival.hand.give(rival.choose("Discard a card", rival.hand), game.discard)

    assert told(turn, seat=3) == ["Seat 1 plays Card 9", "Seat 2 discards Card 8"]


@pytest.mark.parametrize("seat", [None, 1])
def test_values_and_moves_are_told_in_the_order_in_which_they_came(seat):
    def turn(game, player, rival):
        card = player.hand[0]
        game.stock = {"wood": 4}
        game.say("Ready.")
        game.coins -= 2
        game.stock["wood"] += 1
        player.hand.give(card, game.discard)
        game.coins += 5
        card.worn = True
        game.weather = "rain"
        player.hand.append(game.deck.draw())
        player.stars = 1

    events = events_of(one_turn(turn), seat)
    after = events[events.index(of_kind(Said, events)[0]) + 1 :]
    names = [e.target.name if isinstance(e, Moved) else (e.place.name, e.before, e.after) for e in after]
    assert set(names[:2]) == {("coins", 0, -2), ("stock wood", 4, 5)} and names[2] == "discard"
    assert set(names[3:6]) == {("coins", -2, 3), ("worn", None, True), ("weather", None, "rain")}
    assert names[6:] == ["hand", ("stars", None, 1)]
