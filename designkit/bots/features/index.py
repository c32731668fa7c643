"""Which features a game has, found by looking at a sample of its decisions."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from designkit.bots.features.card_tables import Columns, choose_columns
from designkit.bots.features.names import (
    ABOUT,
    ANY,
    HAND,
    ME,
    OptionParts,
    card_states,
    place_name,
    pooled_name,
    step_name,
)
from designkit.engine import CardDesign, Observation
from designkit.engine.places import SeenCard

MOST_FACTS = 2000
MOST_OPTION_FACTS = 400
MOST_PILES = 40
MOST_KEYS = 4  # of one option
MOST_APART = 4  # a list of more piles than this is pooled
STEPS = 6
STEPS_IN_ALL = 600


@dataclass(frozen=True)
class FeatureIndex:
    """Plain data, which is stored with the weights. Names are those of `names.py`."""

    players: int
    columns: Columns
    words: list[str]  # the categories' words that the table or an option may show
    piles: list[str]  # those whose cards may be known: first the `long` ones, then those of one card
    long: int
    tops: list[str]  # the long piles whose top card is read apart from the rest
    bottoms: list[str]
    facts: list[str]  # numbers, sizes of piles, and words with the place that shows them
    steps: dict[str, list[float]]  # thresholds for the facts that are numbers
    roles: list[int]
    keys: list[str]
    keys_each: int
    option_facts: list[str]
    unread: list[str]  # what the rules keep or offer that no feature can tell apart


def question_fact(question: str) -> str:
    return f"question/{question}"


def word_facts(name: str, word: str) -> list[str]:
    """A word in a list also counts wherever in the list it stands."""
    return list(dict.fromkeys(f"{each}/={word}" for each in (name, pooled_name(name, ()))))


def survey(
    decisions: Iterable[tuple[str, Observation]],
    designs: Sequence[CardDesign],
    mentioned: Collection[str],
    unplayed: Collection[str],
    players: int,
) -> FeatureIndex:
    found = _Survey(designs, choose_columns(designs, mentioned, unplayed), players)
    for question, observation in decisions:
        found.add(question, observation)
    return found.index()


class _Survey:
    def __init__(self, designs: Sequence[CardDesign], columns: Columns, players: int) -> None:
        self.columns, self.players = columns, players
        self.names = {design.name for design in designs}
        self.category_words = {word for words in columns.categories.values() for word in words}
        self.longest: dict[str, int] = {}  # by pile
        self.facts: Counter[str] = Counter()
        self.numbers: defaultdict[str, list[float]] = defaultdict(list)
        self.option_facts: Counter[str] = Counter()
        self.keys: Counter[str] = Counter()
        self.keys_each = 0
        self.roles: set[int] = set()
        self.words: set[str] = set()
        self.unread: dict[str, None] = {}

    def add(self, question: str, observation: Observation) -> None:
        seat, states = observation.seat or 1, card_states(observation)
        self.facts.update([question_fact(question), f"seat/#{seat}"])
        self.numbers["turn"].append(observation.turn)
        self.unread |= dict.fromkeys(f"what the rules keep in '{place.name}'" for place in observation.unread)
        for place, pile in observation.piles.items():
            name = place_name(place, seat, self.players)
            self.numbers[f"{name}/size"].append(len(pile.cards))
            if (
                pile.unordered
                or pile.cards.count(None) < len(pile.cards)
                or (pile.face_up and name != "discard")
            ):
                self.longest[name] = max(
                    self.longest.get(name, 0), len(pile.cards) or 2 * (name not in self.longest)
                )
        for place, value in observation.values.items():
            name = place_name(place, seat, self.players)
            if isinstance(value, int | float):
                self.numbers[name].append(value)
            elif isinstance(value, SeenCard):
                self.longest.setdefault(name, 1)
            elif value is not None:
                self._add_word(name, word := step_name(value, seat, self.players))
                self.facts.update(word_facts(name, word))
        if observation.about is not None:
            about = OptionParts(observation, self.players, states).add(observation.about)
            for name, amount in about.facts.items():
                self.numbers[f"{ABOUT}/{name}"].append(amount)
            for word in about.keys:
                self._add_word(ABOUT, word)
            if about.cards:
                self.longest.setdefault(ABOUT, 1)
        self._add_options(
            question, [OptionParts(observation, self.players, states).add(o) for o in observation.options]
        )

    def _add_word(self, name: str, word: str) -> None:
        if word in self.category_words:
            self.words.add(word)
        if word in self.category_words or word in self.names:
            self.longest.setdefault(name, 1)

    def _add_options(self, question: str, options: list[OptionParts]) -> None:
        for parts in options:
            self.option_facts.update(parts.facts.keys())
            self.keys.update(parts.keys)
            self.keys_each = max(self.keys_each, len(parts.keys))
            self.roles.update(parts.cards)
            if (
                len(named := [key for key in parts.keys if key in self.category_words or key in self.names])
                == 1
            ):
                self.words.update(self.category_words.intersection(named))
                self.roles.add(min(1, len(parts.cards)))
        first = options[0]
        blank = not first.cards and not first.keys and "is/hidden" not in first.facts
        if blank and len(first.facts) == 1 and all(parts.facts == first.facts for parts in options):
            self.unread[f"the options of '{question}'"] = None

    def index(self) -> FeatureIndex:
        piles = self._pooled_piles()
        long = sorted(name for name, longest in piles.items() if longest > 1)
        self.facts.update({name: len(values) for name, values in self.numbers.items()})
        facts = sorted(name for name, _ in self.facts.most_common(MOST_FACTS))
        varying = [name for name in facts if len(set(self.numbers.get(name, ()))) > 2]
        count = min(STEPS, STEPS_IN_ALL // max(1, len(varying)))
        return FeatureIndex(
            players=self.players,
            columns=self.columns,
            words=sorted(self.words),
            piles=sorted(piles, key=lambda name: (piles[name] < 2, name)),
            long=len(long),
            tops=[
                name for name in long if not name.startswith("seat+") or ANY in name or name.startswith(ME)
            ],
            bottoms=[
                name
                for name in long
                if ANY not in name and name != "discard" and (name == HAND or not name.startswith("seat+"))
            ],
            facts=facts,
            steps={name: _thresholds(self.numbers[name], count) for name in varying},
            roles=sorted(self.roles),
            keys=sorted({*(key for key, _ in self.keys.most_common(MOST_FACTS)), *self.category_words}),
            keys_each=min(self.keys_each, MOST_KEYS) + bool(self.roles and self.category_words),
            option_facts=sorted(name for name, _ in self.option_facts.most_common(MOST_OPTION_FACTS)),
            unread=list(self.unread),
        )

    def _pooled_piles(self) -> dict[str, int]:
        groups = defaultdict(list)
        for name in self.longest:
            groups[pooled_name(name, self.names | self.category_words)].append(name)
        piles = {}
        for pooled, names in groups.items():
            if ANY in pooled and (len(names) > MOST_APART or "#" not in names[0]):
                piles[pooled] = sum(self.longest[name] for name in names)
            else:
                piles |= {name: self.longest[name] for name in names}
        nearest = sorted(piles, key=lambda name: (name.startswith("seat+") and not name.startswith(ME), name))
        return {name: piles[name] for name in nearest[:MOST_PILES]}


def _thresholds(values: list[float], count: int) -> list[float]:
    """Steps between the values seen: at all of them if they are few, or else spread over their range."""
    distinct = np.unique(np.nan_to_num(np.array(values, float)).clip(-1e9, 1e9))
    between = (distinct[1:] + distinct[:-1]) / 2
    chosen = np.linspace(0, len(between) - 1, count + 1)[:-1].round().astype(int)
    return [float(step) for step in (between if len(between) <= count + 2 else between[chosen])][: count + 2]
