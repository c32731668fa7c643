"""Small games on each kit, with given or random card text."""

import csv
import io
import re
from dataclasses import replace
from pathlib import Path
from tempfile import mkdtemp

import tomlkit
from tabletop import Staged, setup_of

from designkit.engine import CardDesign
from designkit.kits.clashes import clashes
from designkit.kits.deals import deal_fault
from designkit.kits.grammar import grammar_of, kit_phrases
from designkit.kits.phrases.patterns import Slot, pattern
from designkit.project import load
from designkit.project.kits import kit_spec
from designkit.simulation.rules.card_text import read_card_text
from designkit.simulation.setup import make_setup

# For each kit: plain cards for text to refer to, and the cells of the cards that carry the text.
LISTS = {
    "deck-builder": (
        """name,count,type,cost,start,faction,defence,text
        Copper,40,Treasure,0,7,,,+1 Coin
        Silver,12,Treasure,3,,,,+2 Coins
        Gold,8,Treasure,6,,,,+3 Coins
        Estate,16,Victory,2,3,,,1 VP
        Curse,8,Curse,0,,,,-1 VP""",
        ["8,Action,1,,Blob,", "8,Action Attack,2,1,,", "8,Treasure,2,,Blob,", "4,Base,2,,Blob,3"],
    ),
    "duel": (
        """name,count,type,cost,attack,health,text
        Wolf,4,Token Beast,0,2,2,
        Bear,6,Beast,3,3,3,
        Imp,6,Demon,1,1,1,
        Wall,4,,2,0,5,Guard""",
        ["6,Spell,0,,", "6,Beast,0,2,4"],
    ),
    "tricks": (
        "name,count,suit,value,text\n"
        + "\n".join(f"{suit} {n},1,{suit},{n}," for suit in ("Heart", "Spade") for n in range(2, 10)),
        ["2,Heart,1", "2,Spade,11", "1,,0"],
    ),
    "shedding": (
        "name,count,suit,rank,text\n"
        + "\n".join(f"{suit} {n},3,{suit},{n}," for suit in ("Red", "Blue") for n in range(1, 6)),
        ["4,Red,", "4,Blue,2", "3,,"],
    ),
    "draft": (
        """name,count,type,points,text
        Rose,12,Flower,1,
        Tulip,12,Flower,2,
        Bee,12,Animal,,""",
        ["10,Tool,", "10,Flower,"],
    ),
    "push-your-luck": (
        """name,count,type,points,text
        Ruby,6,Gem,3,
        Coin,8,Treasure,1,
        Snake,6,Hazard,,""",
        ["3,Tool,", "3,Gem,"],
    ),
}


def kit_game(kit, cards, options=None, **settings):
    """A folder with the kit's plain cards and these: {name: text}, or {name: (which cells, text)}."""
    plain, cells = LISTS[kit]
    rows = list(csv.reader(line.strip() for line in plain.splitlines()))
    for name, text in cards.items():
        which, text = (0, text) if isinstance(text, str) else text
        rows.append([name, *cells[which].split(","), text])
    folder, listed = Path(mkdtemp(dir=".")).resolve(), io.StringIO()
    csv.writer(listed, quoting=csv.QUOTE_ALL).writerows(rows)
    (folder / "cards.csv").write_text(listed.getvalue(), "utf-8", "replace", newline="")
    settings = {"kit": kit, "turn_limit": 60, **settings, "options": options or {}}
    settings["cards"] = {"header": 1, "name": "name", "count": "count", "separator": ",", "encoding": "utf-8"}
    (folder / "game.toml").write_text(tomlkit.dumps(settings), "utf-8")
    return folder


def setup_in(folder, players=2):
    project = load(folder)
    return make_setup(project, project.modes[0], players)


def staged(kit, cards, players=2, options=None, **settings):
    folder = kit_game(kit, cards, options, **settings)
    table = Staged(folder, players=players)
    table.unplayed = [text for texts in setup_of(folder, None, players).unplayed.values() for text in texts]
    return table


def put(table, pile, *wanted):
    """Make a pile hold just these cards, wherever they lay. The last is on top."""
    pile.clear()
    for name in wanted:
        card = next(c for c in table.match.spec.cards if c.name == name and c not in table._placed)
        table._placed.append(card)
        if card._state.pile is not None:
            card._state.pile.remove(card)
        pile.append(card)
    return list(pile)


def duel(cards, mine=(), theirs=(), options=None):
    """Units are 2/4 Beasts. Returns the table, with these units in play and ready."""
    table = staged("duel", cards, options=options)
    assert not table.unplayed
    for player, units in zip(table.players, (mine, theirs), strict=True):
        for unit in put(table, player.hand, *units):
            table.game.enter(player, unit, player.hand)
        player.crystals = 7
    return table


def cast(table, name, *answers):
    me = table.players[0]
    table.answers = list(answers)
    table.game.play(me, put(table, me.hand, name)[0])


def board(player):
    return [f"{unit} {unit.current_attack}/{unit.current_health}" for unit in player.in_play]


_COUNTS = ["a", "2", "all", "up to 2", "any number of", "another", "a random", "each", "your", "target"]
_WHOSE = ["", "", "", "friendly", "enemy", "other", "damaged", "different"]
_WHERE = ["", "", "", "from your hand", "in your discard pile", "in play", "from your deck", "you control"]
_WHERE += ["costing up to 3", "in the market", "from the trash", "in your opponent's hand", "with Guard"]
_WHOLE = ["it", "them", "this", "the rest", "your hand", "the top 2 cards of your deck", "one of them"]
_WORDS = {
    "n": ["0", "1", "2", "3", "a", "12", "that many", "its cost"],
    "who": ["each opponent", "each player", "the next player", "another player", "they", "any player"],
    "keyword": ["Guard", "Charge", "Shield", "Deadly", "Stealth", "Drain", "Windfury"],
    "boost": ["+1/+1", "-1/-2", "+2 attack", "+0/+3", "-3 attack"],
    "attack": ["+1", "-2", "+0"],
    "steps": ["1/3/6", "2, 5, 9"],
    "faction": ["Blob"],
    "condition": ["you have no cards in hand", "you control 2 or more cards", "it is a card"],
    "kinds": ["Rose and Bee", "Rose, Tulip and Bee"],
}
_WORDS |= {"health": _WORDS["attack"]}
_HEROES = ["your hero", "the enemy hero", "any target", "all enemies", "a random enemy", "all characters"]
_JOINED = [
    "{a}", "{a}", "{a}", "{a}. {a}", "{a} and {a}", "{a}, then {a}", "You may {a}", "{who} must {a}",
    "You may {a}. If you do, {a}", "Choose one: {a}; or {a}", "{a} or {a}", "{a} for each {kind} {where}",
    "If you have a {kind} {where}, {a}. Otherwise, {a}", "{a}, twice", "{trigger}: {a}", "{trigger}: {a}",
    "{trigger}: {a}", "{trigger}: {a}", "{trigger}: {a} and {a}", "{trigger}: {a}. {a}",
    "{a} and {a}", "{stated}", "{stated}. {a}", "{a}. If you have no {kind} {where}, {a} instead",
]  # fmt: skip


class RandomText:
    """Card text from a kit's own wordings, joined at random. Much of it makes no sense."""

    def __init__(self, kit, random):
        spec, self.random = kit_spec(kit), random
        grammar = grammar_of(spec, kit_phrases(kit))
        main = [each.pattern for each in grammar.phrases]
        self.wordings = {
            "a": main * 4 + [each.pattern for each in grammar.rewordings],
            "trigger": [pattern(text) for each in spec.triggers.values() for text in each.wordings],
            "stated": [pattern(text) for each in spec.columns.values() for text in each.phrases],
        }
        self.nouns = ["card"] * 4 + list(dict.fromkeys(re.findall(r"\b[A-Z][a-z]+", LISTS[kit][0])))
        self.nouns += ["unit"] * 8 * (kit == "duel")

    def text(self):
        return self._spelt(pattern(self.random.choice(_JOINED).replace(".", " ¶")).parts).replace(" ¶", ".")

    def _spelt(self, parts):
        return " ".join(filter(None, map(self._part, parts)))

    def _part(self, part):
        choose = self.random.choice
        if not isinstance(part, Slot):
            return part if isinstance(part, str) else self._spelt(choose(part))
        name = part.name.removeprefix("second_")
        if name in self.wordings:
            return self._spelt(choose(self.wordings[name]).parts)
        if name in ("cards", "targets", "others", "namesakes"):
            described = f"{choose(_COUNTS)} {choose(_WHOSE)} {choose(self.nouns)} {choose(_WHERE)}"
            return choose([described, described, choose(_WHOLE), *[choose(_HEROES)] * 2 * (name != "cards")])
        return choose({"kind": self.nouns, "where": _WHERE, **_WORDS}.get(name, _WORDS["n"]))

    def options(self, kit):
        chosen = {}
        for name, option in kit_spec(kit).options.items():
            if isinstance(option.default, bool):
                chosen[name] = self.random.random() < 0.5
            elif option.choices:
                chosen[name] = self.random.choice(option.choices)
            elif isinstance(option.default, int):
                usual = [option.default, option.default, option.usual or option.default]
                chosen[name] = max(option.least, self.random.choice([*usual, *usual, 0, 1, 2, 5, 30]))
            else:
                chosen[name] = option.default
        return chosen

    def cards(self, kit, designs):
        """So many random texts that play whole."""
        kinds = range(len(LISTS[kit][1]))
        project = load(kit_game(kit, {f"Card {n}": (n, "") for n in kinds}))
        played, cards = read_card_text(project, project.modes[0]), {}
        readers = [played.reader(each, played.catalogue) for each in played.designs[-len(kinds) :]]
        while len(cards) < designs:
            kind = self.random.choice(kinds)
            text = self.text()
            if not readers[kind].read(text)[2]:
                cards[f"Card {len(cards)}"] = (kind, text)
        return cards

    def setups(self, kit, cards):
        """Endlessly: the game under random options, without the cards that the kit refuses under them."""
        project = load(kit_game(kit, cards))
        read, (fewest, most) = read_card_text(project, project.modes[0]).designs, kit_spec(kit).players
        plain = setup_in(kit_game(kit, {}, {"hand_size": 5} if kit == "draft" else {}))
        while True:
            options, players = self.options(kit), self.random.randint(fewest, min(most, 4))
            needed = [m for key, x in kit_spec(kit).options.items() if not options[key] for m in x.needed_by]
            kept = [each for each in read if each.methods.isdisjoint(needed)]
            while clash := next(clashes(kit, options, players, kept), None):
                kept.remove(clash[0])
            if not deal_fault(kit, options, players, kept):
                designs = tuple(
                    CardDesign(
                        x.index, x.design.name, "cards", x.design.count * (x in kept), x.values, text=x.text
                    )
                    for x in read
                )
                yield replace(plain, designs=designs, options=options, players=players)
