"""How much of a list's text a kit plays, and a fuzzer for the reading and playing of text.

    python benchmarks/phrases.py share KIT LIST...
    python benchmarks/phrases.py fuzz SECONDS [SEED]

The fuzzer makes games of random text and options, and plays them under a referee. It then damages
the text in two ways: at random, which must not raise, and with a nonsense word, which must leave it unplayed.
"""

import contextlib
import sys
import tempfile
import time
import traceback
from collections import Counter
from dataclasses import replace
from itertools import islice
from pathlib import Path
from random import Random

from designkit.kits.advice import hint
from designkit.kits.phrases.playing import ENDLESS
from designkit.kits.read_back import read_back
from designkit.project import load
from designkit.project.kits import KITS
from designkit.simulation.rules.card_text import read_card_text

sys.path.append(str(Path(__file__).resolve().parent.parent / "tests"))
from kit_games import RandomText, kit_game
from kit_referee import refereed

MARKS = [*"{}[]()<>*:;,.+-/$'\"\\\n•—²٣½", "{coin}", "{n}", "<b>", "99999", "1,000", " or ", " if ", " and "]


def read(project):
    return read_card_text(project, project.modes[0])


def share(kit, *lists):
    for path in lists:
        designs = read(replace(load(path), kit=kit)).designs
        played, unplayed = (
            sum(len(getattr(each, key)) for each in designs) for key in ("played", "unplayed")
        )
        whole = sum(bool(each.played) and not each.unplayed for each in designs)
        worded = sum(bool(each.played or each.unplayed) for each in designs)
        print(f"{path}: {played} of {played + unplayed} sentences; {whole} of {worded} cards in full")


def damaged(text, random):
    for _ in range(random.randint(1, 4)):
        at = random.randrange(len(text) + 1)
        part = random.choice(
            [random.choice(MARKS), text[random.randrange(at + 1) : at] * random.randint(1, 6)]
        )
        text = text[:at] + part + text[at + random.choice([0, 0, 1, 5]) :]
    return text


def with_nonsense(text, random):
    words = text.split()
    words.insert(random.randint(0, len(words)), "blorp")
    return " ".join(words)


def one_round(kit, random, totals):
    source = RandomText(kit, random)
    cards = source.cards(kit, 16)
    played = read(load(kit_game(kit, cards)))
    designs = played.designs[-len(cards) :]
    assert all(read_back(played, each) for each in designs if each.text.abilities)
    totals["cards"] += len(cards)
    for seed, setup in enumerate(islice(source.setups(kit, cards), 10)):
        totals["games"] += 1
        totals["endless"] += refereed(kit, setup, seed).reason.startswith(ENDLESS)

    texts = [each.design.cells["text"] for each in designs[:8]]
    cards = {f"Bad {n}": damaged(text, random) for n, text in enumerate(texts)}
    cards |= {f"Odd {n}": with_nonsense(text, random) for n, text in enumerate(texts)}
    start, played = time.process_time(), read(load(kit_game(kit, cards)))
    totals["slowest ms"] = max(totals["slowest ms"], round((time.process_time() - start) * 1000))
    totals["damaged"] += len(cards)
    for each in played.designs:
        assert not any("blorp" in sentence for sentence in each.played), each.played
        read_back(played, each)
        for refusal in each.refusals[:1]:
            hint(played, each, refusal)


def fuzz(seconds, seed="0"):
    totals, end, number = Counter(), time.process_time() + float(seconds), int(seed)
    while time.process_time() < end:
        with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
            try:
                one_round(KITS[number % len(KITS)], Random(number), totals)
            except Exception:
                totals["faults"] += 1
                print(f"Seed {number}:", traceback.format_exc(-2), flush=True)
        number += 1
    print(dict(totals), "faults:", totals["faults"], "next seed:", number)


if __name__ == "__main__":
    {"share": share, "fuzz": fuzz}[sys.argv[1]](*sys.argv[2:])
