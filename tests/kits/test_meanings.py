"""From a meaning to its wordings and back; and that no word of a sentence is passed over."""
# ruff: noqa: E501

import re
from contextlib import chdir
from dataclasses import replace
from itertools import product

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from kit_games import kit_game

from designkit.kits.phrases.effects import (
    Amount,
    ChooseOne,
    Description,
    ForPlayers,
    Holds,
    If,
    InAll,
    InTurn,
    Limit,
    PhraseCall,
    Repeat,
    Who,
)
from designkit.kits.phrases.playing import CardText
from designkit.kits.phrases.words import stem, stem_set, words
from designkit.kits.read_back import read_back
from designkit.project import load
from designkit.project.kits import KITS, kit_spec
from designkit.simulation.rules.card_text import read_card_text

some = settings(max_examples=25, suppress_health_check=list(HealthCheck), deadline=None)


class Reading:
    def __init__(self, kit):
        named = dict.fromkeys(["Poppy", "Carrot", "Oak", "Pudding"] * (kit == "draft"), "")
        project = load(kit_game(kit, named | {"Zap": (0, ""), "X": (int(kit == "duel"), "")}))
        self.played = read_card_text(project, project.modes[0])
        self.card = self.played.designs[-1]
        self.reader = self.played.reader(self.card, self.played.catalogue)

    def meaning(self, text):
        """None if any of it is refused."""
        reading, _, refused = self.reader.read(text)
        return None if refused else (reading.by_trigger(), dict(reading.columns))

    def said(self, abilities):
        return read_back(self.played, replace(self.card, text=CardText(abilities, ())))


@pytest.fixture(scope="module")
def readings(tmp_path_factory):
    with chdir(tmp_path_factory.mktemp("kits")):
        return {kit: Reading(kit) for kit in KITS}


# A meaning is drawn together with its wordings. The designs are the rows of `kit_games.LISTS`.

numbers = st.sampled_from([(2, ["2", "two"]), (3, ["3", "three"]), (5, ["5", "five"])])


def joined(*parts):
    """Every way to take one from each list."""
    lists = [[part] if isinstance(part, str) else part for part in parts]
    return [" ".join(filter(None, each)) for each in product(*lists)]


def call(method, verb, **arguments):
    return PhraseCall(method, stem(verb), tuple(arguments.items()), gives_cards=method == "draw")


@st.composite
def units(draw):
    designs, nouns = draw(st.sampled_from([({0, 1, 2, 3, 5}, ["unit", "minion"]), ({0, 1, 5}, ["Beast"])]))
    side, before, after = draw(
        st.sampled_from(
            [("", "", ""), ("own", "friendly", "you control"), ("enemy", "enemy", "your opponent controls")]
        )
    )
    count, counts, s = draw(
        st.sampled_from([(1, ["a", "one", "target"], ""), (2, ["two"], "s"), (None, ["all"], "s"), (None, ["each"], "")])
    )  # fmt: skip
    limits, limited = draw(
        st.sampled_from(
            [
                ((), ""),
                ((Limit("attack", None, 3),), ["with 3 or less attack", "with less than 4 attack"]),
                ((Limit("cost", 2, None),), ["costing 2 or more", "that costs at least 2"]),
            ]
        )
    )
    nouns = [noun + s for noun in nouns]
    wordings = joined(counts, before, nouns, limited) + joined(counts, nouns, after, limited)
    return Description(
        frozenset(designs), count=count, side=side, places=("in_play",), limits=limits
    ), wordings


@st.composite
def duel_steps(draw, personal=False):
    (n, said), (cards, named) = draw(numbers), draw(units())
    held = Description(frozenset(range(6)), count=n, side="own", places=("hand",))
    boost = {"cards": cards, "attack": n, "health": 0}
    steps = [
        (call("draw", "draw", n=n), joined("draw", said, "cards")),
        (call("lose_life", "lose", n=n), joined("lose", said, "life")),
        (call("discard_cards", "discard", cards=held), joined("discard", said, "cards")),
        (call("damage", "deal", n=n, targets=cards), joined("deal", said, ["damage to", "to"], named)),
        (call("freeze", "freeze", cards=cards), joined(["freeze", "stun"], named)),
        (call("boost", "give", **boost), joined("give", named, [f"+{n}/+0", f"+{n} attack"])),
        (call("boost_briefly", "give", **boost), joined("give", named, f"+{n}/+0", ["this turn", "until end of turn"])),
    ]  # fmt: skip
    return draw(st.sampled_from(steps[:3] if personal else steps))


@st.composite
def duel_cards(draw):
    (a, first), (b, second), (mine, own) = draw(duel_steps()), draw(duel_steps()), draw(duel_steps(True))
    beasts = Description(frozenset({0, 1, 5}), side="own", places=("in_play",))
    theirs = [text.replace(" ", "s ", 1) for text in own]
    scaled = ("n",) * (mine.method != "discard_cards")
    effect, wordings = draw(
        st.sampled_from(
            [
                (a, first),
                (InTurn((mine, b)), joined(own, [", then", "and", "."], second)),
                (ChooseOne((a, b)), joined("choose one:", first, ["; or", ";"], second)),
                (ChooseOne((mine, None)), joined("you may", own)),
                (If(Holds(beasts, 1, None), a), joined("if you control", ["a Beast,", "1 or more Beasts,"], first)),
                (If(Holds(beasts, 0, 0), mine, b), joined("if you control", ["no", "0"], "Beasts,", own, ". Otherwise,", second)),
                (Repeat(Amount(beasts), mine, scaled), joined(own, ["for each", "per"], ["friendly Beast", "Beast you control"])),
                (ForPlayers(Who("everyone"), mine), joined(["each player", "everyone"], theirs) + joined("both players", own)),
            ]
        )
    )  # fmt: skip
    moment, labels = draw(
        st.sampled_from([("play", ["Play:", "Battlecry:"]), ("death", ["Death:", "Deathrattle:"]), ("dawn", ["Dawn:"])])
    )  # fmt: skip
    return {moment: effect}, joined(labels, wordings)


@st.composite
def deck_builder_cards(draw):
    (n, said), every = draw(numbers), frozenset(range(7))
    designs, noun = draw(st.sampled_from([(every, "card"), (frozenset({0, 1, 2}), "Treasure")]))
    held = Description(designs, count=1, side="own", places=("hand",), optional=True)
    cheap = Description(designs, count=1, places=("supply", "market"), limits=(Limit("cost", None, n),))
    reward, rewards = draw(
        st.sampled_from(
            [
                (call("add_coins", "+", n=n), [f"+{n} Coins", f"+${n}", f"+{n} {{coin}}", *joined("gain", said, "coins")]),
                (call("draw", "draw", n=n), [f"+{n} Cards", *joined("draw", said, "cards")]),
                (call("gain", "gain", cards=cheap), joined("gain a", noun, [f"costing up to {n}", f"that costs {n} or less"])),
            ]
        )
    )  # fmt: skip
    costs = joined("you may", ["trash", "scrap"], "a", noun, ["", "from your hand"])
    paid = InTurn((call("trash_cards", "trash", cards=held), If("done", reward)))
    effect, wordings = draw(
        st.sampled_from([(reward, rewards), (paid, joined(costs, [". If you do,", "to"], rewards))])
    )
    return {"play": effect}, wordings


@st.composite
def draft_cards(draw):
    (n, said), (m, other) = draw(numbers), draw(numbers)
    designs, noun = draw(st.sampled_from([({0, 1}, "Flower"), ({2}, "Bee")]))
    cards = Description(frozenset(designs), side="own", places=("in_play",))
    points = replace(call("points", "worth", n=n), scores="card")
    effect, wordings = draw(
        st.sampled_from(
            [
                (Repeat(Amount(cards), points, ("n",)), joined(["", "Worth"], said, ["points", "VP"], ["for each", "per"], noun)),
                (Repeat(Amount(cards, every=m), points, ("n",)), joined(said, "points for every", other, noun + "s")),
                (If(Holds(cards, m, None), InAll(points)), joined("Worth", said, "points if you have at least", other, noun + "s")),
                (If(Holds(cards, 0, 0), points), joined(f"+{n} points if you", ["have no", "don't have a"], noun)),
            ]
        )
    )  # fmt: skip
    return {"score": effect}, wordings


@st.composite
def tricks_cards(draw):
    n, said = draw(numbers)
    designs, noun = draw(st.sampled_from([({*range(8), 16, 17}, "Heart"), (set(range(8, 16)), "Spade")]))
    taken = Description(frozenset(designs), side="own", places=("won",))
    loss = call("lose_points", "lose", n=n)
    step, wordings = draw(
        st.sampled_from(
            [
                (call("gain_points", "gain", n=n), joined(["gain", "score", "earn"], said, ["points", "VP"])),
                (loss, joined("lose", said, "points")),
                (ForPlayers(Who("others"), loss), joined(["each other player", "everyone else"], "loses", said, "points")),
                (call("lead_next", "lead"), joined(["", "you"], "lead the next trick")),
                (call("change_trumps", "change"), ["change trumps", "change the trump suit", "choose a new trump suit"]),
            ]
        )
    )  # fmt: skip
    worth = Repeat(Amount(taken), replace(call("points", "worth", n=n), scores="card"), ("n",))
    meaning, wordings = draw(
        st.sampled_from(
            [
                ({"play": step}, joined(["When played,", "When you play this,"], wordings)),
                ({"win": step}, joined(["If this wins the trick,", "When you take this trick,"], wordings)),
                ({"lose": step}, joined(["If this loses the trick,", "If you don't win this trick,"], wordings)),
                ({"score": worth}, joined("Worth", said, "points", ["for each", "per"], noun, ["you have taken", "you won"])),
            ]
        )
    )  # fmt: skip
    return meaning, wordings


@st.composite
def shedding_cards(draw):
    n, said = draw(numbers)
    name, players = draw(
        st.sampled_from(
            [
                ("next", ["the next player"]),
                ("previous", ["the previous player"]),
                ("left", ["the player to your left", "the player on your left"]),
                ("opponent", ["an opponent", "another player"]),
            ]
        )
    )
    designs, noun = draw(st.sampled_from([(range(12), "cards"), (range(5, 10), "Blue cards")]))
    held = Description(frozenset(designs), count=n, side="own", places=("hand",))
    who, drawing, skip = Who(name), call("draw", "draw", n=n), call("skip", "skip")
    draws, skips = (
        joined(["draws", "picks up"], said, "cards"),
        joined(["skips", "misses"], "their next turn"),
    )
    effect, wordings = draw(
        st.sampled_from(
            [
                (ForPlayers(who, drawing), joined(players, draws)),
                (ForPlayers(who, skip), joined(players, skips) + joined("skip", players)),
                (ForPlayers(who, InTurn((drawing, skip))), joined(players, draws, "and", skips)),
                (call("swap_hands", "swap", who=who), joined(["swap", "trade"], "hands with", players)),
                (call("give_cards", "give", cards=held, who=who), joined(["give", "pass"], said, noun, "to", players)),
                (InTurn((call("reverse", "reverse"), call("discard_cards", "discard", cards=held))), joined(["reverse", "change direction"], [", then", "."], "discard", said, noun)),
            ]
        )
    )  # fmt: skip
    return {"play": effect}, wordings


@st.composite
def push_your_luck_cards(draw):
    n, said = draw(numbers)
    index, noun = draw(st.sampled_from([(0, "Gem"), (2, "Hazard")]))
    row = Description(frozenset({index}), side="own", places=("in_play",))
    step, wordings = draw(
        st.sampled_from(
            [
                (call("draw_more", "draw", n=n), joined(["draw", "flip", "turn up"], said, "more cards")),
                (call("steal_points", "steal", n=n, who=Who("opponent")), joined(["steal", "take"], said, "points from", ["an opponent", "another player"])),
                (call("stop", "end"), ["end your turn", "your turn ends", "stop"]),
                (replace(call("go_bust", "go"), takes_card=True), ["go bust", "you bust"]),
            ]
        )
    )  # fmt: skip
    paid = call("discard_cards", "discard", cards=replace(row, count=1, optional=True))
    worth = Repeat(Amount(row), replace(call("points", "worth", n=n), scores="card"), ("n",))
    meaning, wordings = draw(
        st.sampled_from(
            [
                ({"play": step}, joined(["", "When you draw this,"], wordings)),
                ({"play": If(Holds(row, 0, 0), step)}, joined("if you", ["have no", "don't have a"], noun, ",", wordings)),
                ({"play": InTurn((paid, If("done", step)))}, joined("you may", ["discard", "remove"], "a", noun, ". If you do,", wordings)),
                ({"score": worth}, joined(said, "points", ["for each", "per"], noun, ["", "in your row"])),
            ]
        )
    )  # fmt: skip
    return meaning, wordings


CARDS = {
    "deck-builder": deck_builder_cards(),
    "duel": duel_cards(),
    "tricks": tricks_cards(),
    "shedding": shedding_cards(),
    "draft": draft_cards(),
    "push-your-luck": push_your_luck_cards(),
}


def typed(text):
    return re.sub(r" (?=[.,;])", "", text) + "."


@pytest.mark.parametrize("kit", KITS)
@some
@given(data=st.data())
def test_every_wording_of_a_meaning_is_read_as_it(readings, kit, data):
    meaning, wordings = data.draw(CARDS[kit])
    for text in data.draw(st.lists(st.sampled_from(wordings), min_size=2, max_size=2)):
        assert readings[kit].meaning(typed(text)) == (meaning, {}), text


@pytest.mark.parametrize("kit", KITS)
@some
@given(data=st.data())
def test_two_meanings_have_two_read_backs(readings, kit, data):
    (one, _), (other, _) = data.draw(CARDS[kit]), data.draw(CARDS[kit])
    assert (readings[kit].said(one) == readings[kit].said(other)) == (one == other)


# The only words that may come or go with no change of meaning, each with what must then stand in the text.
FILLERS = {
    "then and also you must the more card points VP damage": "",
    "a 1": r"(top|each|per|have|control) (a|1) |a (pair|set)",  # "if you have Crackers"
    "all each": r"(all|each) (your|friendly|enemy|pair|set)|(point|VP)s? each",  # "your units" are all of them
    "your friendly": r"you (have|control|don't)|trash|scrap|discard|remove|(give|pass) .* to|hand|row|point|VP",  # which are yours already
    "enemy": "enemy .* your opponent controls",
    "worth this it instead": r"point|VP|worth",  # "this is worth 5 points instead if"
    "deal this": "damage to|deal",
    "draw gain": r"coins|;.* cards",  # "2 coins"; "draw 2 cards; or 3 cards"
    "have taken": "have taken",
    "next": r"next (turn|suit)",
    "or": "; or",
    "suit": "trump",
    "go": "go bust",
    "flip draw": "more cards",
    "a": "an? (opponent|new trump)",
    "each": "per each",
    "when if": "you take this trick",
    "this you": "(this|you) (wins|loses) the trick",
    "skip miss lose": "their next turn",
}  # fmt: skip
SYNONYMS = [
    "a 1 any target",
    "all each every both",
    "your friendly",
    "a another",  # only in "draw another card" and "another player"
    "another other enemy 1 any",  # "each other player", and "swap hands with any player"
    "fewest least",
    "hero you",
    "their a 1",  # "skips a turn"
    "the your a",  # "the deck", "an opponent"
]
OTHERS = (
    "a 1 2 7 no not all each any another other random top up least more less only it this them rest instead"
)
OTHERS += (
    " you your their opponent enemy friendly may if unless or twice next turn hand deck draw lose ( ) {skull}"
)


def changes(text, vocabulary):
    """The text with one word dropped, changed or added, and the words that went and came."""
    old = re.findall(r"\{\w+\}|[\w']+|\S", text)
    for at, word in enumerate([*old, ""]):
        if word.isalnum():
            yield old[:at] + old[at + 1 :], word, ""
            yield from (([*old[:at], new, *old[at + 1 :]], word, new) for new in vocabulary)
        yield from (([*old[:at], new, *old[at:]], "", new) for new in vocabulary if word)


def is_synonym(pair):
    return len(pair) == 2 and any(pair <= stem_set(each) for each in SYNONYMS)


def is_filler(word, text):
    said = (where for each, where in FILLERS.items() if stem_set(word) <= stem_set(each))
    return not word or any(re.search(where, text, re.IGNORECASE) for where in said)


def passed_over(reading, text, vocabulary):
    meaning, found = reading.meaning(text), []
    assert meaning, text
    for changed, old, new in changes(text, vocabulary):
        pair = {stem(words(word)[0]) for word in (old, new) if word}
        is_same_word = len(pair) < bool(old) + bool(new)
        if is_same_word or is_synonym(pair) or (is_filler(old, text) and is_filler(new, " ".join(changed))):
            continue
        if reading.meaning(" ".join(changed)) == meaning:
            found.append((old, new, " ".join(changed)))
    return found


@pytest.mark.slow
@pytest.mark.parametrize("kit", KITS)
@settings(some, max_examples=6)
@given(data=st.data())
def test_no_word_of_a_wording_is_passed_over(readings, kit, data):
    _, wordings = data.draw(CARDS[kit])
    vocabulary = [data.draw(st.sampled_from(OTHERS.split()))]
    assert not passed_over(readings[kit], typed(data.draw(st.sampled_from(wordings))), vocabulary)


@pytest.mark.parametrize("kit", KITS)
@settings(some, max_examples=5)
@given(data=st.data())
def test_no_word_of_a_kit_s_examples_is_passed_over(readings, kit, data):
    text, word = (data.draw(st.sampled_from(each)) for each in (kit_spec(kit).examples, OTHERS.split()))
    assert not passed_over(readings[kit], text, [word])
