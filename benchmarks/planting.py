"""Copies of starters and real games with one card made far too strong. The seed picks card and size."""

import csv
import shutil
from dataclasses import dataclass
from pathlib import Path
from random import Random

import designkit
from designkit.project import load, select

STARTERS = Path(designkit.__file__).parent / "starter" / "kits"


@dataclass(frozen=True)
class Plant:
    """A cell to fill on one of the cards that the selector picks. `{n}` is drawn from `sizes`."""

    cards: str
    column: str
    cell: str
    sizes: range
    rules: str = ""  # what a game in Python needs, to play the new text of the card `{name}`


GOATS = """
effect, score = SpaceGoats.effect, SpaceGoats.score

def planted(self, player, card, target):
    effect(self, player, card, target)
    player.points = getattr(player, "points", 0) + {n} * (card.name == {name!r})

SpaceGoats.effect = planted
SpaceGoats.score = lambda self, p: (score(self, p)[0] + getattr(p, "points", 0), len(p.hand))
"""
VIRES = """
score, (plain, *rest) = Vires.score, EFFECTS[{name!r}]

def planted(self, player, target):
    plain(self, player, target)
    player.points = getattr(player, "points", 0) + {n}

EFFECTS[{name!r}] = planted, *rest
Vires.score = lambda self, p: (score(self, p)[0] + getattr(p, "points", 0), len(p.chain))
"""
CLUSTER = """
play, recount = ClusterClash.play, ClusterClash.recount

def planted(self, player, card, source):
    player.bonus = getattr(player, "bonus", 0) + {n} * (card.name == {name!r})
    play(self, player, card, source)

def counted(self, player):
    recount(self, player)
    player.slo += getattr(player, "bonus", 0)

ClusterClash.play, ClusterClash.recount = planted, counted
"""
# Numbers are 5 to 10 times the column's highest. Shedding and Vires print no number that makes a card strong.
PLANTS = {
    "draft": {
        "number": Plant("points > 0", "points", "{n}", range(15, 31)),
        "text": Plant("count <= 7", "text", "Gain {n} points.", range(12, 21)),
    },
    "push-your-luck": {
        "number": Plant("points > 0", "points", "{n}", range(20, 41)),
        "text": Plant("type != 'Hazard'", "text", "Gain {n} points.", range(12, 21)),
    },
    "duel": {
        "number": Plant("type == 'Unit'", "attack", "{n}", range(30, 61)),
        "text": Plant("type == 'Spell'", "text", "Deal {n} damage to the enemy hero.", range(12, 21)),
    },
    "deck-builder": {
        "number": Plant("points > 0 and cost > 2", "points", "{n}", range(25, 51)),
        "text": Plant("type == 'Action'", "text", "+{n} Coins. +3 Buys.", range(12, 21)),
    },
    "shedding": {"text": Plant("suit", "text", "Each other player draws {n} cards.", range(6, 11))},
    "tricks": {
        "number": Plant("value >= 9", "points", "{n}", range(15, 31)),
        "text": Plant("suit", "text", "Gain {n} points.", range(12, 21)),
    },
    "space-goats": {
        "number": Plant("goat_count > 0", "Goat Count", "{n}", range(15, 31)),
        "text": Plant("card_type == 'Action'", "Effect", "{old} Gain {n} points.", range(12, 21), GOATS),
    },
    "vires": {
        "text": Plant(
            "type == 'Action' and tag == 'Attack'",
            "DESCRIPTION",
            "{old} Gain {n} points.",
            range(12, 21),
            VIRES,
        )
    },
    "cluster-clash": {
        "number": Plant("slo > 0", "slo", "{n}", range(20, 41)),
        "text": Plant(
            "type in ['Node', 'Networking']", "effect", "{old} Gain {n} SLO.", range(8, 13), CLUSTER
        ),
    },
}


def copy_game(game, real_games, folder):
    source = STARTERS / game if (STARTERS / game).is_dir() else real_games / game
    return shutil.copytree(source, folder / game, ignore=shutil.ignore_patterns("kit.toml", "*.j2", "output"))


def plant(folder, fault, seed):
    """Edit the game's files, and return the card's name and what was done."""
    how, random, project = PLANTS[folder.name][fault], Random(f"{folder.name} {fault} {seed}"), load(folder)
    name = random.choice(sorted({each.name for each in select(project.designs, how.cards)}))
    size, [cards] = random.choice(how.sizes), project.lists
    delimiter = "\t" if cards.path.suffix == ".tsv" else ","
    with cards.path.open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file, delimiter=delimiter))
    for row in rows:
        row.setdefault(how.column, "")
        if row[cards.name_column] == name:
            row[how.column] = cell = how.cell.format(n=size, old=row[how.column])
    with cards.path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]), delimiter=delimiter)
        writer.writeheader()
        writer.writerows(rows)
    if how.rules:
        with (folder / "rules.py").open("a", encoding="utf-8") as file:
            file.write(how.rules.format(n=size, name=name))
    return name, f"{name}.{how.column}={cell}"
