"""Put a file of card texts through a kit, to see what each is read as and what it does in a real game.

    python benchmarks/sentences.py KIT FILE [--quiet] [--players N]

Each line is the text of one card called X; `\\n` starts a new line on the card. It may begin with a number
and a bar, as in `1| Death: draw a card.`, to choose the card's other cells; `KIT` alone lists those, and the
plain cards that a text can name. `--quiet` gives the read-backs alone, which takes no games.
"""

import argparse
import contextlib
import re
import sys
import tempfile
from collections import Counter
from dataclasses import replace
from itertools import islice, takewhile
from pathlib import Path

from designkit.engine import Match
from designkit.kits.advice import hint
from designkit.kits.read_back import read_back
from designkit.project import load
from designkit.simulation.logs.game_log import record
from designkit.simulation.logs.transcript import Transcript
from designkit.simulation.rules.card_text import read_card_text
from designkit.simulation.runner import Runner

sys.path.append(str(Path(__file__).resolve().parent.parent / "tests"))
from kit_games import LISTS, kit_game, setup_in

OPTIONS = {"deck-builder": {"life": 30, "actions": 0}, "tricks": {"hand_size": 5}}
SHOWN, GAMES = 3, 12


def moments(spec):
    """From each game's replay, a time that X acted: the table as that turn began, and the turn until then."""
    for seed in range(GAMES):
        log = record(spec, seed, Match(spec, seed).play().answers)
        for turn in log.turns[len(log.turns) // 4 :]:
            story = Transcript(spec.designs, spec.players).story(
                replace(log, set_up=[], table=turn.table, turns=[turn])
            )
            if acts := [at for at, line in enumerate(story) if re.match(r" +X( \(.*\))?:", line)]:
                indent = story[acts[0]].index("X")
                rest = takewhile(
                    lambda line, indent=indent: line[: indent + 1].isspace(), story[acts[0] + 1 :]
                )
                yield [line for line in (*story[1 : acts[0] + 1], *rest) if line.strip()]
                break


def scorings(spec, places):
    """From each game, the last time that there was an X: each player's cards, and their points by X."""
    for seed in range(GAMES):
        match, last = Match(spec, seed), []

        def look(_, game=match.game, last=last):
            held = {p: [card for place in places for card in getattr(p, place)] for p in game.players}
            if every := [card for cards in held.values() for card in cards if card.name == "X"]:
                last.clear()
                for player, cards in held.items():
                    own = [card for card in cards if card in every]
                    points = sum(card.points for card in own) + game.worth(player, own)
                    points += game.worth(player, every, "score_everyone")
                    last.append(f"{player} scores {points} by X, with {dict(Counter(map(str, cards)))}")

        if spec.rules.__name__ == "PushYourLuck":  # its rows are gone by the end of each turn
            match.game.bank = lambda player, bank=match.game.bank, look=look: (look(player), bank(player))
        match.play(look)
        if last:
            yield last


def show(kit, line, quiet, players):
    """Returns whether all of it is played."""
    cells, text = re.fullmatch(r"(?:(\d)\|\s*)?(.*)", line).groups()
    scores = re.search(r"(?i)point|vp", text) and kit == "deck-builder"
    folder = kit_game(kit, {"X": (int(cells or 0), text)}, {} if scores else OPTIONS.get(kit))
    project = load(folder)
    played = read_card_text(project, project.modes[0])
    card = played.designs[-1]
    print(f"\n{line}")
    for said in read_back(played, card):
        print(f"  = {said}")
    for refusal in card.refusals:
        print(f"  NOT PLAYED: {refusal.sentence}  {hint(played, card, refusal)}")
    if not quiet and not card.refusals:
        spec = Runner(setup_in(folder, 2 if kit == "duel" else players)).spec
        is_scored = any(name.startswith("score") for name in card.text.abilities)
        for moment in islice(scorings(spec, played.kit.scored_places) if is_scored else moments(spec), SHOWN):
            print("    |", "\n    | ".join(moment), end="\n\n")
    return not card.refusals


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("kit", choices=LISTS)
    parser.add_argument("file", type=Path, nargs="?")
    parser.add_argument("--quiet", action="store_true")
    parser.add_argument("--players", type=int, default=3)
    given = parser.parse_args()
    plain, cells = LISTS[given.kit]
    if not given.file:
        print(
            *map(str.strip, plain.splitlines()),
            *(f"{n}| X,{each}," for n, each in enumerate(cells)),
            sep="\n",
        )
        return
    lines = [line for line in given.file.read_text("utf-8").splitlines() if line.strip()]
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        whole = sum(show(given.kit, line, given.quiet, given.players) for line in lines)
    print(f"\n{whole} of {len(lines)} play whole.")


if __name__ == "__main__":
    main()
